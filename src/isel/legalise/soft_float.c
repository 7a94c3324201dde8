#include "isel/legalise/soft_float.h"

#include "isel/builtins/builtins.h"
#include "isel/legalise/shorthand.h"

Value infinity_bits(Isel *s, const Type *format, const Type *type)
{
    return shift_left(s, integer(s, type, 2 * exponent_bias(format) + 1), format->fraction_bits);
}

Value narrow_float(Isel *s, const Op *op)
{
    const Type *from = op->args[0].type;
    const Type *to = op->type;
    unsigned dropped = from->fraction_bits - to->fraction_bits;
    unsigned rebias = exponent_bias(from) - exponent_bias(to);
    Value x = bits_of(s, op->args[0]);
    Value one = INT(x, 1);
    Value negative = is_negative(s, x);
    Value magnitude = AND(x, greatest(s, x.type, SEXT));

    /* Taking the exponent down to the target's leaves a normal number's bits in place. Where that
     * would go below 1, the result is subnormal and the significand is shifted further instead. */
    Value exponent = CALL(u_max, shift_right(s, magnitude, from->fraction_bits), one);
    Value lowered = CALL(u_min, SUB(exponent, one), INT(x, rebias));
    Value kept = SUB(magnitude, shift_left(s, lowered, from->fraction_bits));
    Value shift = SUB(INT(x, dropped + rebias), lowered);
    shift = CALL(u_min, shift, INT(x, from->fraction_bits + 2));

    Value below = SUB(SHL(one, shift), one);
    Value outwards = integer(s, s->i1, op->code == SpvFPRoundingModeRTE);
    if (op->code == SpvFPRoundingModeRTN || op->code == SpvFPRoundingModeRTP)
        outwards = op->code == SpvFPRoundingModeRTN ? negative : invert(s, negative);
    Value increment = CHOOSE(outwards, below, INT(x, 0));
    if (op->code == SpvFPRoundingModeRTE) {
        Value odd = AND(LSHR(kept, shift), one);
        increment = ADD(shift_right(s, below, 1), odd);
    }

    Value infinity = infinity_bits(s, to, x.type);
    Value source_infinity = infinity_bits(s, from, x.type);
    Value may_overflow = OR(outwards, ICMP(EQ, magnitude, source_infinity));
    Value limit = CHOOSE(may_overflow, infinity, SUB(infinity, one));
    Value result = CALL(u_min, LSHR(ADD(kept, increment), shift), limit);
    Value nan = OR(shift_right(s, magnitude, dropped), shift_right(s, infinity, 1));
    nan = OR(nan, infinity);
    result = as_width(s, CHOOSE(ICMP(UGT, magnitude, source_infinity), nan, result), to->bits, ANY);
    result = AND(result, greatest(s, result.type, SEXT));
    return reinterpret(s, CHOOSE(negative, OR(result, sign_bit(s, result.type)), result), to);
}

Value widen_float(Isel *s, const Op *op)
{
    const Type *from = op->args[0].type;
    const Type *to = op->type;
    unsigned added = to->fraction_bits - from->fraction_bits;
    unsigned rebias = exponent_bias(to) - exponent_bias(from);
    Value x = as_width(s, bits_of(s, op->args[0]), to->bits, SEXT);

    if (!rebias)
        return reinterpret(s, shift_left(s, x, added), to);

    Value magnitude = AND(x, INT(x, low_bits(from->bits - 1)));
    Value placed = shift_left(s, magnitude, added);
    Value shift = SUB(CALL(clz, placed), INT(x, to->bits - 1 - to->fraction_bits));
    shift = CALL(s_max, shift, INT(x, 0));
    Value exponent = shift_left(s, SUB(INT(x, rebias), shift), to->fraction_bits);
    Value result = ADD(SHL(placed, shift), exponent);
    Value special = OR(placed, infinity_bits(s, to, x.type));
    result = CHOOSE(ICMP(UGE, magnitude, infinity_bits(s, from, x.type)), special, result);
    result = CHOOSE(is_nonzero(s, magnitude), result, magnitude);
    return reinterpret(s, OR(result, AND(x, sign_bit(s, x.type))), to);
}

/* The top bits, with all below them folded into the lowest, round as the whole would. */
Value round_integer(Isel *s, const Op *op)
{
    const Type *type = op->type;
    HighBits signedness = op->code & ~(unsigned)ROUND_TO_ODD;
    unsigned kept = op->code & ROUND_TO_ODD ? type->fraction_bits + 1U : type->bits;
    Value x = as_width(s, op->args[0], MAX(op->args[0].type->bits, type->bits), signedness);
    Value negative = signedness == SEXT ? is_negative(s, x) : integer(s, s->i1, 0);
    Value magnitude = negate_if(s, negative, x);
    Value shift =
        SUB(integer(s, s->i32, x.type->bits - kept), as_width(s, CALL(clz, magnitude), 32, ZEXT));

    shift = CALL(s_max, shift, INT(shift, 0));
    Value amount = resize(s, shift, x.type, ZEXT);
    Value top = LSHR(magnitude, amount);
    Value inexact = ICMP(NE, SHL(top, amount), magnitude);
    top = as_width(s, top, type->bits, ANY);
    top = OR(top, resize(s, inexact, top.type, ZEXT));

    /* In 32-bit halves, both exact, in case the target has doubles but no Int64. */
    Value result = convert(s, LLVMUIToFP, as_width(s, top, 32, ANY), type);
    if (type->bits > 32) {
        Value high = convert(s, LLVMUIToFP, as_width(s, shift_right(s, top, 32), 32, ANY), type);
        result = FADD(FMUL(high, REAL(high, 0x1p32)), result);
    }
    Value bias = INT(shift, exponent_bias(type));
    Value exponent = resize(s, ADD(CALL(u_min, shift, bias), bias), top.type, ZEXT);
    result = FMUL(result, reinterpret(s, shift_left(s, exponent, type->fraction_bits), type));
    return negate_if(s, negative, result);
}

Value truncate_float(Isel *s, const Op *op)
{
    const Type *from = op->args[0].type;
    Value bits = bits_of(s, op->args[0]);
    Value hidden = INT(bits, UINT64_C(1) << from->fraction_bits);
    Value significand = OR(AND(bits, INT(bits, low_bits(from->fraction_bits))), hidden);
    Value exponent = shift_right(s, AND(bits, greatest(s, bits.type, SEXT)), from->fraction_bits);
    Value shift = SUB(exponent, INT(bits, exponent_bias(from) + from->fraction_bits));
    Value right = CALL(s_clamp, negate(s, shift), INT(bits, 0), INT(bits, from->bits - 1));
    Value left = CALL(s_clamp, shift, INT(bits, 0), INT(bits, op->type->bits - 1));
    Value whole = resize(s, LSHR(significand, right), op->type, ZEXT);

    whole = SHL(whole, resize(s, left, op->type, ZEXT));
    return negate_if(s, is_negative(s, bits), whole);
}
