/* Conversions that round or saturate. */
#include "isel/builtins/conversions.h"

#include "isel/builtins/builtins.h"
#include "isel/legalise/shorthand.h"
#include "isel/legalise/soft_float.h"

#include <math.h>

static SpvFPRoundingMode find_rounding(const char *text, const char *const names[4])
{
    for (SpvFPRoundingMode mode = SpvFPRoundingModeRTE; mode <= SpvFPRoundingModeRTN; mode++)
        if (strstr(text, names[mode]))
            return mode;
    return SpvFPRoundingModeMax;
}

static const char *const rounding_suffixes[] = {"_rte", "_rtz", "_rtp", "_rtn"};

SpvFPRoundingMode rounding_in(const char *suffix)
{
    return find_rounding(suffix, rounding_suffixes);
}

const char *suffix_for_rounding(SpvFPRoundingMode rounding)
{
    return rounding_suffixes[rounding % LENGTH(rounding_suffixes)];
}

static Value saturate_integer(Isel *s, Value x, HighBits from, const Type *type, HighBits to)
{
    unsigned from_bits = x.type->bits - (from == SEXT);
    unsigned to_bits = type->bits - (to == SEXT);

    if (from == SEXT && (to == ZEXT || to_bits < from_bits))
        x = CALL(s_max, x, resize(s, least(s, type, to), x.type, SEXT));
    if (to_bits < from_bits)
        x = call_alike(s, from == SEXT ? BUILTIN_s_min : BUILTIN_u_min,
                       VALUES(x, resize(s, greatest(s, type, to), x.type, ZEXT)));
    return resize(s, x, type, from);
}

Value saturate(Isel *s, Value value, HighBits from, const Type *type, HighBits to)
{
    if (value.type->kind == INTEGER)
        return saturate_integer(s, value, from, type, to);

    double end = ldexp(1, (int)type->bits - (to == SEXT));
    Value too_high = FCMP(OGE, value, REAL(value, end));
    Value too_low = FCMP(OLE, value, REAL(value, to == SEXT ? -end : 0));
    Value outside = OR(too_high, too_low);
    Value inside = CHOOSE(OR(outside, is_nan(s, value)), REAL(value, 0), value);
    Value result = convert(s, to == SEXT ? LLVMFPToSI : LLVMFPToUI, inside, type);

    result = CHOOSE(too_low, least(s, type, to), result);
    return CHOOSE(too_high, greatest(s, type, to), result);
}

Value select_saturating_cast(Isel *s, const Op *op)
{
    return saturate(s, op->args[0], ANY, op->type, signedness_of(op));
}

static Value narrow_lane(Isel *s, const Op *op)
{
    return outlined(s, "narrow_float", narrow_float, op);
}

/* Rounds to nearest, and then steps to the neighbour if that went the wrong way. */
static Value integer_to_float_directed(Isel *s, LLVMOpcode opcode, Value x, const Type *type,
                                       SpvFPRoundingMode rounding)
{
    HighBits signedness = opcode == LLVMSIToFP ? SEXT : ZEXT;
    Value nearest = convert(s, opcode, x, type);
    Value back = saturate(s, nearest, ANY, x.type, signedness);
    Value too_high =
        FCMP(OGE, nearest, REAL(nearest, ldexp(1, (int)x.type->bits - (signedness == SEXT))));

    too_high = OR(too_high, less(s, x, back, signedness));
    Value too_low = less(s, back, x, signedness);
    Value negative = FCMP(OLT, nearest, REAL(nearest, 0));
    Value wrong = rounding == SpvFPRoundingModeRTP   ? too_low
                  : rounding == SpvFPRoundingModeRTN ? too_high
                                                     : CHOOSE(negative, too_low, too_high);
    Value towards = REAL(nearest, rounding == SpvFPRoundingModeRTP   ? INFINITY
                                  : rounding == SpvFPRoundingModeRTN ? -INFINITY
                                                                     : 0);
    return CHOOSE(wrong, CALL(nextafter, nearest, towards), nearest);
}

static Value round_to_whole(Isel *s, Value x, SpvFPRoundingMode rounding)
{
    switch (rounding) {
    case SpvFPRoundingModeRTE: return CALL(rint, x);
    case SpvFPRoundingModeRTP: return CALL(ceil, x);
    case SpvFPRoundingModeRTN: return CALL(floor, x);
    default: return x;
    }
}

/* Whether a conversion is one instruction that a decoration can modify. */
static bool takes_decorations(const Isel *s, Value value, const Type *type)
{
    return !s->vulkan && is_all_legal(&(Op){type, &value, 1}) && type != value.type &&
           (type->kind == FLOAT || value.type->kind == FLOAT);
}

Value convert_rounded(Isel *s, LLVMOpcode opcode, Value value, const Type *type,
                      SpvFPRoundingMode rounding)
{
    if (rounding == SpvFPRoundingModeMax || opcode == LLVMFPExt)
        return convert(s, opcode, value, type);
    if (takes_decorations(s, value, type)) {
        value = convert(s, opcode, value, type);
        DECORATE(s->b, value.id, SpvDecorationFPRoundingMode, rounding);
        return value;
    }
    if (opcode == LLVMFPTrunc)
        return by_lanes(s, narrow_lane, &(Op){type, &value, 1, rounding});
    if (type->kind == INTEGER)
        return convert(s, opcode, round_to_whole(s, value, rounding), type);
    return rounding == SpvFPRoundingModeRTE
               ? convert(s, opcode, value, type)
               : integer_to_float_directed(s, opcode, value, type, rounding);
}

Value select_rounded_cast(Isel *s, const Op *op)
{
    static const char *const names[] = {"round.tonearest", "towardzero", "upward", "downward"};
    unsigned length;
    const char *mode = LLVMGetMDString(LLVMGetOperand(op->call, 1), &length);

    mode = arena_string(&s->scratch, mode, length);
    if (strstr(mode, "away"))
        REFUSE(s, "SPIR-V has no conversion that rounds ties away from zero");
    return convert_rounded(s, op->code, op->args[0], op->type, find_rounding(mode, names));
}

Value select_from_half_bits(Isel *s, const Op *op)
{
    return resize_float(s, reinterpret(s, op->args[0], float_type(s, 16)), op->type);
}

Value select_to_half_bits(Isel *s, const Op *op)
{
    return bits_of(s, resize_float(s, op->args[0], float_type(s, 16)));
}

Conversion conversion_for(HighBits from, HighBits to, const char *suffix)
{
    return (Conversion){from, to, strstr(suffix, "_sat") != nullptr, rounding_in(suffix)};
}

Value convert_number(Isel *s, Value x, const Type *type, Conversion how)
{
    if (type->kind == FLOAT && x.type->kind == FLOAT)
        return convert_rounded(s, type->bits < x.type->bits ? LLVMFPTrunc : LLVMFPExt, x, type,
                               how.rounding);
    if (type->kind == FLOAT)
        return convert_rounded(s, how.from == SEXT ? LLVMSIToFP : LLVMUIToFP, x, type,
                               how.rounding);
    if (x.type->kind == INTEGER)
        return how.saturates ? saturate(s, x, how.from, type, how.to)
                             : resize(s, x, type, how.from);
    /* Runtimes disagree on what the SaturatedConversion decoration does with NaN. */
    if (how.saturates)
        return saturate(s, round_to_whole(s, x, how.rounding), ANY, type, how.to);
    return convert_rounded(s, how.to == SEXT ? LLVMFPToSI : LLVMFPToUI, x, type, how.rounding);
}

Value select_conversion(Isel *s, const Op *op)
{
    const char *suffix = op->callee->suffix;
    HighBits from = op->callee->mangled.parameters[0].base == MANGLED_SIGNED ? SEXT : ZEXT;

    if (op->type->lanes != op->args[0].type->lanes ||
        (op->type->kind != INTEGER && op->type->kind != FLOAT))
        return expand_none(s, op);
    return convert_number(s, op->args[0], op->type,
                          conversion_for(from, *suffix == 'u' ? ZEXT : SEXT, suffix));
}
