/* Floating-point builtins and intrinsics that are exact: signs, classes, minima and the like. */
#include "isel/builtins/builtins.h"
#include "isel/legalise/access.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"
#include "isel/legalise/soft_float.h"

static Value magnitude_bits(Isel *s, Value x)
{
    x = bits_of(s, x);
    return AND(x, greatest(s, x.type, SEXT));
}

static Value quiet_nan_bits(Isel *s, const Type *format, const Type *type)
{
    Value infinity = infinity_bits(s, format, type);
    return OR(infinity, shift_right(s, infinity, 1));
}

Value expand_magnitude(Isel *s, const Op *op)
{
    return reinterpret(s, magnitude_bits(s, op->args[0]), op->type);
}

Value expand_copysign(Isel *s, const Op *op)
{
    Value magnitude = magnitude_bits(s, op->args[0]);
    Value sign = AND(bits_of(s, op->args[1]), sign_bit(s, magnitude.type));

    return reinterpret(s, OR(magnitude, sign), op->type);
}

Value expand_nan(Isel *s, const Op *op)
{
    return reinterpret(s, quiet_nan_bits(s, op->type, int_like(s, op->type->bits, op->type)),
                       op->type);
}

/* On the bits, where a device that flushes subnormal numbers cannot confuse them with zero. */
Value expand_nextafter(Isel *s, const Op *op)
{
    Value x = bits_of(s, op->args[0]);
    Value y = bits_of(s, op->args[1]);
    Value x_size = magnitude_bits(s, x);
    Value y_size = magnitude_bits(s, y);
    Value shrinks = ICMP(UGT, x_size, y_size);

    shrinks = OR(shrinks, is_negative(s, XOR(x, y)));
    Value next = ADD(x, CHOOSE(shrinks, INT(x, -1), INT(x, 1)));
    Value smallest = OR(XOR(y, y_size), INT(x, 1));
    next = CHOOSE(is_nonzero(s, x_size), next, smallest);
    Value larger = CALL(u_max, x_size, y_size);
    Value differ = ICMP(NE, x, y);
    next = CHOOSE(AND(differ, is_nonzero(s, larger)), next, y);
    next = CHOOSE(ICMP(UGT, larger, infinity_bits(s, op->type, x.type)),
                  quiet_nan_bits(s, op->type, x.type), next);
    return reinterpret(s, next, op->type);
}

/* Numbers that compare equal can differ only in the sign of zero. */
static Value with_ordered_zeros(Isel *s, const Op *op, BuiltinId plain, LLVMOpcode on_bits)
{
    Value a = op->args[0];
    Value b = op->args[1];
    Value result = call_alike(s, plain, op->args, 2);
    Value a_bits = bits_of(s, a);
    Value merged = reinterpret(s, binary(s, on_bits, a_bits, bits_of(s, b)), op->type);

    return CHOOSE(FCMP(OEQ, a, b), merged, result);
}

static Value unless_nan(Isel *s, const Op *op, Value result)
{
    return CHOOSE(FCMP(UNO, op->args[0], op->args[1]), REAL(result, __builtin_nan("")), result);
}

Value expand_minimumnum(Isel *s, const Op *op)
{
    return with_ordered_zeros(s, op, BUILTIN_fmin, LLVMOr);
}

Value expand_maximumnum(Isel *s, const Op *op)
{
    return with_ordered_zeros(s, op, BUILTIN_fmax, LLVMAnd);
}

Value expand_minimum(Isel *s, const Op *op)
{
    return unless_nan(s, op, expand_minimumnum(s, op));
}

Value expand_maximum(Isel *s, const Op *op)
{
    return unless_nan(s, op, expand_maximumnum(s, op));
}

/* The product of two narrow floats is exact in float, but the sum would be rounded twice. Where it
 * is inexact, its last bit is made odd, so that the second rounding sees that. */
static Value fma_rounded_to_odd(Isel *s, const Op *op)
{
    Value product = FMUL(op->args[0], op->args[1]);
    Value addend = op->args[2];
    Value sum = FADD(product, addend);
    Value taken = FSUB(sum, product);
    Value error = FSUB(product, FSUB(sum, taken));

    error = FADD(error, FSUB(addend, taken));
    Value bits = bits_of(s, sum);
    Value overshot = resize(s, is_negative(s, XOR(bits, bits_of(s, error))), bits.type, ZEXT);
    Value odd = reinterpret(s, OR(SUB(bits, overshot), INT(bits, 1)), op->type);
    return CHOOSE(FCMP(ONE, error, REAL(error, 0)), odd, sum);
}

Value select_fused(Isel *s, const Op *op)
{
    if (op->type->scalar->form == SOFT && op->type->bits == 16)
        return through_float(s, fma_rounded_to_odd, op);
    return select_elementwise(s, op);
}

/* llvm.is.fpclass numbers the classes from the NaNs, through minus infinity, up to infinity. */
Value is_in_classes(Isel *s, Value value, unsigned classes)
{
    const Type *format = value.type;
    Value bits = bits_of(s, value);
    Value magnitude = magnitude_bits(s, bits);
    Value infinity = infinity_bits(s, format, bits.type);
    Value one = INT(bits, 1);
    Value quiet = OR(infinity, shift_left(s, one, format->fraction_bits - 1U));
    /* Where each class of magnitudes begins, and its bits in the mask for either sign. */
    const Value starts[] = {INT(bits, 0),
                            one,
                            shift_left(s, one, format->fraction_bits),
                            infinity,
                            ADD(infinity, one),
                            quiet,
                            sign_bit(s, bits.type)};
    static const unsigned masks[2][6] = {{0x40, 0x80, 0x100, 0x200, 0x1, 0x2},
                                         {0x20, 0x10, 0x8, 0x4, 0x1, 0x2}};
    Value result = integer(s, shaped_like(s, s->i1, format), 0);
    bool symmetric = true;

    for (size_t i = 0; i < 6; i++)
        symmetric &= !(classes & masks[0][i]) == !(classes & masks[1][i]);
    for (int negative = 0; negative <= !symmetric; negative++) {
        Value key = symmetric ? magnitude : negative ? XOR(bits, starts[6]) : bits;
        for (size_t first = 0, end; first < 6; first = end + 1) {
            for (end = first; end < 6 && classes & masks[negative][end];)
                end++;
            if (end > first)
                result =
                    OR(result, ICMP(ULT, SUB(key, starts[first]), SUB(starts[end], starts[first])));
        }
    }
    return result;
}

Value select_float_class(Isel *s, const Op *op)
{
    return is_in_classes(s, op->args[0],
                         (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(op->call, 1)));
}

/* True is 1 for a scalar, and all ones in a vector. */
static Value as_relation(Isel *s, const Op *op, Value truth)
{
    return resize(s, truth, op->type, op->type->is_vector ? SEXT : ZEXT);
}

Value select_float_test(Isel *s, const Op *op)
{
    Value x = op->args[0];
    const Type *truth = shaped_like(s, s->i1, x.type);

    if (x.type->form == LEGAL && has_instruction(s, op))
        return as_relation(s, op, legal(truth, EMIT(s->b, op->code, truth->id, x.id)));
    if (op->code == SpvOpSignBitSet)
        return as_relation(s, op, is_negative(s, bits_of(s, x)));
    return as_relation(s, op,
                       is_in_classes(s, x,
                                     op->code == SpvOpIsNan      ? CLASS_NAN
                                     : op->code == SpvOpIsInf    ? CLASS_INFINITE
                                     : op->code == SpvOpIsNormal ? CLASS_NORMAL
                                                                 : CLASS_FINITE));
}

Value select_relation(Isel *s, const Op *op)
{
    switch (op->code) {
#define COMPARE(llvm, instruction, ...)                                                            \
    case SpvOp##instruction:                                                                       \
        return as_relation(s, op, compare(s, LLVM##llvm, op->args[0], op->args[1]));
#include "isel/instructions.def"
    default: return expand_none(s, op);
    }
}

Value select_named_comparison(Isel *s, const Op *op)
{
    static const char *const reals[] = {"oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                        "uno", "ueq", "ugt", "uge", "ult", "ule", "une"};
    static const char *const integers[] = {"eq",  "ne",  "ugt", "uge", "ult",
                                           "ule", "sgt", "sge", "slt", "sle"};
    bool is_real = op->args[0].type->kind == FLOAT;
    unsigned length;
    const char *name = LLVMGetMDString(LLVMGetOperand(op->call, 2), &length);
    Predicate predicate = is_real ? LLVMRealOEQ : LLVMIntEQ;

    /* The verifier has seen to it that there is one. */
    for (const char *const *next = is_real ? reals : integers; strncmp(*next, name, length) != 0;
         next++)
        predicate++;
    return compare(s, predicate, op->args[0], op->args[1]);
}

/* A stated rounding mode is a promise about the environment, and ours rounds to nearest. */
Value select_binary_operation(Isel *s, const Op *op)
{
    s->body.forbids_contraction |= op->type->kind == FLOAT;
    return binary(s, op->code, op->args[0], op->args[1]);
}

/* Some drivers fold a multiplication by 1, so a NaN is made quiet by hand. */
Value select_canonicalize(Isel *s, const Op *op)
{
    Value x = op->args[0];
    return CHOOSE(is_nan(s, x), REAL(x, __builtin_nan("")), FMUL(x, REAL(x, 1)));
}

Value select_round_to_integer(Isel *s, const Op *op)
{
    return convert(s, LLVMFPToSI, call_alike(s, op->code, op->args, 1), op->type);
}

Value select_with_exponent(Isel *s, const Op *op)
{
    Value exponent = op->args[1];
    return call_alike(
        s, op->code,
        VALUES(op->args[0], saturate(s, exponent, SEXT, int_like(s, 32, exponent.type), SEXT)));
}

/* By squaring, as LLVM's runtime does it, so that exact powers come out exact. */
static Value raise_by_squaring(Isel *s, const Op *op)
{
    Value base = op->args[0];
    Value exponent = op->args[1];
    Loop loop = begin_loop(s, VALUES(CALL(s_abs, exponent), REAL(base, 1), base));
    Value bits = loop.state[0];
    Value power = loop.state[1];
    Value square = loop.state[2];

    continue_while(s, &loop, is_nonzero(s, bits));
    Value next = FMUL(power, square);
    next = CHOOSE(as_width(s, bits, 1, ANY), next, power);
    end_loop(s, &loop, VALUES(shift_right(s, bits, 1), next, FMUL(square, square)));
    next = FDIV(REAL(base, 1), power);
    return CHOOSE(is_negative(s, exponent), next, power);
}

Value select_integer_power(Isel *s, const Op *op)
{
    if (involves_soft_floats(op))
        return through_float(s, select_integer_power, op);
    if (op->args[1].type->is_vector)
        return by_lanes(s, select_integer_power, op);
    return outlined(s, "powi", raise_by_squaring, &(Op){op->type, op->args, 2});
}

/* An intrinsic that returns both results of a builtin that stores its second. */
Value select_result_pair(Isel *s, const Op *op)
{
    const Type *wanted = op->type->members[1];
    const Type *second = wanted->kind == INTEGER ? int_like(s, 32, wanted) : wanted;
    Access access = {LLVMABIAlignmentOfType(s->layout, second->llvm)};
    Value place = new_variable(s, second, 1, access.alignment);
    Value first = call_alike(s, op->code, VALUES(op->args[0], place));

    return from_members(s, op->type,
                        (Value[]){first, resize(s, load(s, second, place, access), wanted, SEXT)});
}

Value select_sine_and_cosine_of_turns(Isel *s, const Op *op)
{
    Value sine = CALL(sinpi, op->args[0]);
    return from_members(s, op->type, (Value[]){sine, CALL(cospi, op->args[0])});
}
