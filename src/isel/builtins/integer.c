/* Integer builtins and intrinsics for any width, in terms of simpler operations. */
#include "isel/builtins/builtins.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"
#include "isel/legalise/wide.h"

static Value again(Isel *s, const Op *op, const Value *args, size_t count)
{
    return op->row->select(s, &(Op){args[0].type, args, (uint32_t)count, op->code, op->row});
}

static Value shift_down(Isel *s, const Op *op, Value x, Value count)
{
    return binary(s, signedness_of(op) == SEXT ? LLVMAShr : LLVMLShr, x, count);
}

static Value doubled(Isel *s, const Op *op, Value x)
{
    return as_width(s, x, 2 * x.type->bits, signedness_of(op));
}

Value expand_abs(Isel *s, const Op *op)
{
    Value x = op->args[0];
    return signedness_of(op) == SEXT ? negate_if(s, is_negative(s, x), x) : x;
}

Value expand_min(Isel *s, const Op *op)
{
    return CHOOSE(less(s, op->args[0], op->args[1], signedness_of(op)), op->args[0], op->args[1]);
}

Value expand_max(Isel *s, const Op *op)
{
    return CHOOSE(less(s, op->args[0], op->args[1], signedness_of(op)), op->args[1], op->args[0]);
}

Value expand_clamp(Isel *s, const Op *op)
{
    if (signedness_of(op) == SEXT)
        return CALL(s_min, CALL(s_max, op->args[0], op->args[1]), op->args[2]);
    return CALL(u_min, CALL(u_max, op->args[0], op->args[1]), op->args[2]);
}

Value expand_abs_diff(Isel *s, const Op *op)
{
    Value difference = SUB(op->args[0], op->args[1]);
    return negate_if(s, less(s, op->args[0], op->args[1], signedness_of(op)), difference);
}

static Value halved_difference(Isel *s, const Op *op)
{
    return shift_down(s, op, XOR(op->args[0], op->args[1]), integer(s, op->type, 1));
}

Value expand_hadd(Isel *s, const Op *op)
{
    Value half = halved_difference(s, op);
    return ADD(AND(op->args[0], op->args[1]), half);
}

Value expand_rhadd(Isel *s, const Op *op)
{
    Value half = halved_difference(s, op);
    return SUB(OR(op->args[0], op->args[1]), half);
}

Value expand_multiply_add(Isel *s, const Op *op)
{
    Value product = MUL(op->args[0], op->args[1]);
    return op->count > 2 ? ADD(product, op->args[2]) : product;
}

static Value high_product(Isel *s, const Op *op)
{
    return call_alike(s, signedness_of(op) == SEXT ? BUILTIN_s_mul_hi : BUILTIN_u_mul_hi, op->args,
                      2);
}

Value expand_mul_hi(Isel *s, const Op *op)
{
    Value a = op->args[0];
    Value b = op->args[1];

    if (!is_all_legal(op) || op->type->bits < 32) {
        a = doubled(s, op, a);
        return resize(s, shift_right(s, MUL(a, doubled(s, op, b)), op->type->bits), op->type, ANY);
    }

    /* Read as unsigned, a negative factor adds the other one to the high half. */
    Value high = multiply_high(s, a, b);
    for (int i = 0; i < 2 && signedness_of(op) == SEXT; i++)
        high = SUB(high, CHOOSE(is_negative(s, op->args[i]), op->args[1 - i], INT(a, 0)));
    return high;
}

Value expand_mad_hi(Isel *s, const Op *op)
{
    return ADD(high_product(s, op), op->args[2]);
}

Value expand_mad_sat(Isel *s, const Op *op)
{
    Value exact = doubled(s, op, op->args[0]);

    exact = MUL(exact, doubled(s, op, op->args[1]));
    exact = ADD(exact, doubled(s, op, op->args[2]));
    return saturate(s, exact, signedness_of(op), op->type, signedness_of(op));
}

Value expand_upsample(Isel *s, const Op *op)
{
    Value high = shift_left(s, resize(s, op->args[0], op->type, ANY), op->args[0].type->bits);
    return OR(high, resize(s, op->args[1], op->type, ZEXT));
}

static Value overflows(Isel *s, const Op *op, LLVMOpcode opcode, Value result)
{
    Value a = op->args[0];
    Value b = op->args[1];

    if (opcode == LLVMMul) {
        Value high = high_product(s, op);
        return ICMP(NE, high,
                    signedness_of(op) == SEXT ? ASHR(result, INT(a, a.type->bits - 1)) : INT(a, 0));
    }
    if (signedness_of(op) == ZEXT)
        return opcode == LLVMAdd ? ICMP(ULT, result, a) : ICMP(ULT, a, b);

    Value changed_sign = XOR(a, result);
    return is_negative(s, AND(changed_sign, XOR(b, opcode == LLVMAdd ? result : a)));
}

Value select_overflow(Isel *s, const Op *op)
{
    Value result = binary(s, op->code, op->args[0], op->args[1]);
    return from_members(s, op->type, (Value[]){result, overflows(s, op, op->code, result)});
}

/* The end of the signed range that lies on x's side. */
static Value signed_limit(Isel *s, Value x)
{
    return XOR(ASHR(x, INT(x, x.type->bits - 1)), greatest(s, x.type, SEXT));
}

static Value saturating(Isel *s, const Op *op, LLVMOpcode opcode)
{
    Value a = op->args[0];
    Value result = binary(s, opcode, a, op->args[1]);
    Value limit =
        signedness_of(op) == SEXT ? signed_limit(s, a) : INT(a, opcode == LLVMAdd ? -1 : 0);

    return CHOOSE(overflows(s, op, opcode, result), limit, result);
}

Value expand_add_sat(Isel *s, const Op *op)
{
    return saturating(s, op, LLVMAdd);
}

Value expand_sub_sat(Isel *s, const Op *op)
{
    return saturating(s, op, LLVMSub);
}

Value select_saturating_shift(Isel *s, const Op *op)
{
    Value x = op->args[0];
    Value result = SHL(x, op->args[1]);
    Value limit = signedness_of(op) == SEXT ? signed_limit(s, x) : INT(x, -1);

    return CHOOSE(ICMP(NE, shift_down(s, op, result, op->args[1]), x), limit, result);
}

/* In a type wide enough to hold it, rounded towards minus infinity. */
static Value exact_fixed_point(Isel *s, const Op *op)
{
    unsigned scale = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(op->call, 2));
    unsigned bits = op->code == LLVMMul ? 2 * op->type->bits : op->type->bits + scale + 1;
    Value a = as_width(s, op->args[0], bits, signedness_of(op));
    Value b = as_width(s, op->args[1], bits, signedness_of(op));

    if (op->code == LLVMMul)
        return shift_down(s, op, MUL(a, b), INT(a, scale));

    a = shift_left(s, a, scale);
    Value quotient = binary(s, op->code, a, b);
    if (op->code == LLVMUDiv)
        return quotient;
    Value inexact = ICMP(NE, MUL(quotient, b), a);
    return SUB(quotient, resize(s, AND(inexact, is_negative(s, XOR(a, b))), a.type, ZEXT));
}

Value select_fixed_point(Isel *s, const Op *op)
{
    return resize(s, exact_fixed_point(s, op), op->type, ANY);
}

Value select_saturating_fixed_point(Isel *s, const Op *op)
{
    return saturate(s, exact_fixed_point(s, op), signedness_of(op), op->type, signedness_of(op));
}

Value select_three_way(Isel *s, const Op *op)
{
    Value above = resize(s, less(s, op->args[1], op->args[0], signedness_of(op)), op->type, ZEXT);
    return CHOOSE(less(s, op->args[0], op->args[1], signedness_of(op)), INT(above, -1), above);
}

/* ---- Bits */

typedef struct Halves {
    Value low, high;
} Halves;

/* The low part is a power of two wide, so that splitting ends at legal types. */
static Halves split(Isel *s, Value x)
{
    unsigned low = 1U << (31 - __builtin_clz(x.type->bits - 1));
    Value high = as_width(s, shift_right(s, x, low), x.type->bits - low, ANY);

    return (Halves){as_width(s, x, low, ANY), high};
}

static Value count_in(Isel *s, const Op *op, Value part)
{
    return as_width(s, again(s, op, &part, 1), 32, ZEXT);
}

Value expand_popcount(Isel *s, const Op *op)
{
    if (op->type->bits < 32)
        return resize(s, count_in(s, op, as_width(s, op->args[0], 32, ZEXT)), op->type, ANY);

    Halves x = split(s, op->args[0]);
    Value count = count_in(s, op, x.low);
    return resize(s, ADD(count, count_in(s, op, x.high)), op->type, ZEXT);
}

static Value count_zeros_across(Isel *s, const Op *op, Value first, Value second)
{
    Value count = count_in(s, op, first);
    Value more = CHOOSE(is_nonzero(s, first), INT(count, 0), count_in(s, op, second));

    return resize(s, ADD(count, more), op->type, ZEXT);
}

/* GLSL's searches give -1 for zero. */
static Value find_bit(Isel *s, enum GLSLstd450 search, Value x)
{
    return legal(x.type, emit_extended(s->b, SET_GLSL, search, x.type->id, WORDS(x.id)));
}

Value expand_clz(Isel *s, const Op *op)
{
    Value x = op->args[0];

    if (x.type->bits > 32) {
        Halves halves = split(s, x);
        return count_zeros_across(s, op, halves.high, halves.low);
    }
    if (x.type->bits == 32)
        return SUB(INT(x, 31), find_bit(s, GLSLstd450FindUMsb, x));
    Value count = count_in(s, op, as_width(s, x, 32, ZEXT));
    return resize(s, SUB(count, INT(count, 32 - x.type->bits)), op->type, ANY);
}

Value expand_ctz(Isel *s, const Op *op)
{
    Value x = op->args[0];

    if (x.type->bits > 32) {
        Halves halves = split(s, x);
        return count_zeros_across(s, op, halves.low, halves.high);
    }
    if (x.type->bits == 32)
        return CALL(u_min, find_bit(s, GLSLstd450FindILsb, x), INT(x, 32));
    x = as_width(s, x, 32, ANY);
    return resize(s, count_in(s, op, OR(x, INT(x, 1U << op->type->bits))), op->type, ANY);
}

static Value swap_bytes(Isel *s, const Op *op)
{
    Value x = op->args[0];
    uint32_t count = x.type->bits / 8;
    uint32_t *mask = SCRATCH(s, uint32_t, count);

    if (count == 1)
        return x;
    x = reinterpret(s, x, vector_of(s, int_type(s, 8), count));
    for (uint32_t i = 0; i < count; i++)
        mask[i] = count - 1 - i;
    return reinterpret(s, shuffle(s, x.type, x, x, mask), op->type);
}

/* Exchanges neighbouring groups of `size` bits, and of each smaller size down to `smallest`. */
static Value swap_groups(Isel *s, Value x, unsigned size, unsigned smallest)
{
    for (; size >= smallest; size /= 2) {
        Value mask =
            integer_from_words(s, x.type, nullptr, 0, UINT64_MAX / ((UINT64_C(1) << size) + 1));
        Value up = shift_left(s, AND(x, mask), size);
        x = OR(up, AND(shift_right(s, x, size), mask));
    }
    return x;
}

Value select_byte_swap(Isel *s, const Op *op)
{
    /* Shifts spare a shader the Int8 capability. */
    if (s->vulkan && (op->type->bits == 16 || op->type->bits == 32 || op->type->bits == 64))
        return swap_groups(s, op->args[0], op->type->bits / 2, 8);
    return by_lanes(s, swap_bytes, op);
}

Value expand_bit_reverse(Isel *s, const Op *op)
{
    unsigned bits = op->type->bits;

    if (bits < 32) {
        Value reversed = again(s, op, VALUES(as_width(s, op->args[0], 32, ANY)));
        return resize(s, shift_right(s, reversed, 32 - bits), op->type, ANY);
    }
    if (bits == 32)
        return swap_groups(s, op->args[0], 16, 1);

    Halves x = split(s, op->args[0]);
    Value low = resize(s, again(s, op, &x.high, 1), op->type, ZEXT);
    return OR(low,
              shift_left(s, resize(s, again(s, op, &x.low, 1), op->type, ANY), x.high.type->bits));
}

static Value funnel(Isel *s, LLVMOpcode direction, Value high, Value low, Value amount)
{
    unsigned bits = high.type->bits;
    uint64_t known;

    if (bits & (bits - 1))
        amount = binary(s, LLVMURem, amount, INT(amount, bits));
    else
        amount = AND(amount, INT(amount, bits - 1));
    if (is_constant(s, amount, &known) && known) {
        unsigned left = (unsigned)(direction == LLVMShl ? known : bits - known);
        high = shift_left(s, high, left);
        return OR(high, shift_right(s, low, bits - left));
    }

    /* In two steps, since one shift by the whole width would be undefined. */
    Value rest = SUB(INT(amount, bits - 1), amount);
    high = direction == LLVMShl ? SHL(high, amount) : SHL(shift_left(s, high, 1), rest);
    return OR(high, direction == LLVMShl ? LSHR(shift_right(s, low, 1), rest) : LSHR(low, amount));
}

Value expand_rotate(Isel *s, const Op *op)
{
    return funnel(s, LLVMShl, op->args[0], op->args[0], op->args[1]);
}

Value select_funnel_shift(Isel *s, const Op *op)
{
    const Value *x = op->args;

    if (is_all_legal(op) && x[0].id == x[1].id)
        return CALL(rotate, x[0], op->code == LLVMShl ? x[2] : negate(s, x[2]));
    return funnel(s, op->code, x[0], x[1], x[2]);
}

Value select_carryless_multiply(Isel *s, const Op *op)
{
    Loop loop = begin_loop(
        s, VALUES(integer(s, s->i32, op->type->bits), zero(s, op->type), op->args[0], op->args[1]));
    Value left = loop.state[0];
    Value product = loop.state[1];

    continue_while(s, &loop, is_nonzero(s, left));
    Value term = CHOOSE(as_width(s, loop.state[3], 1, ANY), loop.state[2], INT(product, 0));
    end_loop(s, &loop,
             VALUES(SUB(left, INT(left, 1)), XOR(product, term), shift_left(s, loop.state[2], 1),
                    shift_right(s, loop.state[3], 1)));
    return product;
}

Value expand_bitselect(Isel *s, const Op *op)
{
    Value a = bits_of(s, op->args[0]);
    Value differences = XOR(a, bits_of(s, op->args[1]));

    return reinterpret(s, XOR(a, AND(differences, bits_of(s, op->args[2]))), op->type);
}
