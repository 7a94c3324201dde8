#include "isel/legalise/wide.h"

#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"

#include <spirv/unified1/OpenCL.std.h>

/* A copy of the limbs, with the last one's spare bits as needed. */
static Value *limbs_of(Isel *s, Value value, HighBits need)
{
    const Type *type = value.type;
    uint32_t last = type->part_count - 1;
    Value *limbs = arena_copy(&s->scratch, value.parts, type->part_count * sizeof(Value));

    limbs[last] = extend_in_place(s, limbs[last], type->bits - last * type->part->bits, need);
    return limbs;
}

static Value sign_of(Isel *s, Value limb)
{
    return ASHR(limb, INT(limb, limb.type->bits - 1));
}

Value bits_at(Isel *s, const Value *fields, size_t count, int64_t offset, const Type *type)
{
    int64_t width = fields[0].type->bits;

    if (type->form == LIMBS) {
        Value *limbs = SCRATCH(s, Value, type->part_count);
        for (uint32_t i = 0; i < type->part_count; i++)
            limbs[i] =
                bits_at(s, fields, count, offset + (int64_t)i * type->part->bits, type->part);
        return from_parts(type, limbs);
    }

    Value result = zero(s, type);
    for (int64_t i = MAX(offset, 0) / width; i < (int64_t)count && i * width < offset + type->bits;
         i++) {
        Value field = fields[i];
        int64_t from = offset - i * width;
        if (field.type->form == LIMBS) {
            field = bits_at(s, limbs_of(s, field, ZEXT), field.type->part_count, from, type);
        } else {
            field = resize(s, from > 0 ? shift_right(s, field, (unsigned)from) : field, type, ZEXT);
            field = from < 0 ? shift_left(s, field, (unsigned)-from) : field;
        }
        result = OR(result, field);
    }
    return result;
}

Value wide_resize(Isel *s, Value value, const Type *type, HighBits extension)
{
    if (type->form != LIMBS)
        return resize(s, value.parts[0], type, ANY);
    if (type->bits < value.type->bits)
        return retype(value, type);

    Value *limbs = SCRATCH(s, Value, type->part_count);
    uint32_t count = MAX(value.type->part_count, 1);
    if (value.type->form == LIMBS)
        memcpy(limbs, limbs_of(s, value, extension), count * sizeof(Value));
    else
        limbs[0] = resize(s, value, type->part, extension);

    Value fill = extension == SEXT ? sign_of(s, limbs[count - 1]) : zero(s, type->part);
    while (count < type->part_count)
        limbs[count++] = fill;
    return from_parts(type, limbs);
}

static Value add_or_subtract(Isel *s, LLVMOpcode opcode, Value left, Value right)
{
    Value *limbs = limbs_of(s, left, ANY);
    Value carry = zero(s, left.type->part);

    for (uint32_t i = 0; i < left.type->part_count; i++) {
        Value a = limbs[i];
        Value partial = binary(s, opcode, a, right.parts[i]);
        limbs[i] = binary(s, opcode, partial, carry);
        if (i + 1 == left.type->part_count)
            break;

        Value wrapped = opcode == LLVMAdd ? ICMP(ULT, partial, a) : ICMP(ULT, a, right.parts[i]);
        if (i)
            wrapped = OR(wrapped, opcode == LLVMAdd ? ICMP(ULT, limbs[i], partial)
                                                    : ICMP(ULT, partial, carry));
        carry = resize(s, wrapped, a.type, ZEXT);
    }
    return from_parts(left.type, limbs);
}

Value multiply_high(Isel *s, Value left, Value right)
{
    Id type = left.type->id;

    if (!s->vulkan)
        return legal(left.type, emit_extended(s->b, SET_OPENCL, OpenCLstd_UMul_hi, type,
                                              WORDS(left.id, right.id)));

    Id pair = struct_type_id(s->pool, WORDS(type, type), false);
    Id halves = EMIT(s->b, SpvOpUMulExtended, pair, left.id, right.id);
    return legal(left.type, emit_extract(s->b, type, halves, 1));
}

static bool is_zero(const Isel *s, Value limb)
{
    uint64_t bits;
    return is_constant(s, limb, &bits) && !bits;
}

/* Returns the sum, and adds its carry to `high`, which cannot overflow. */
static Value add_into(Isel *s, Value a, Value b, Value *high)
{
    Value sum = ADD(a, b);

    if (!is_zero(s, a) && !is_zero(s, b))
        *high = ADD(*high, resize(s, ICMP(ULT, sum, a), a.type, ZEXT));
    return sum;
}

static Value multiply(Isel *s, const Op *op)
{
    uint32_t count = op->type->part_count;
    Value *product = limbs_of(s, zero(s, op->type), ANY);

    for (uint32_t i = 0; i < count; i++) {
        Value a = op->args[0].parts[i];
        Value carry = zero(s, a.type);
        for (uint32_t j = 0; i + j + 1 < count; j++) {
            Value b = op->args[1].parts[j];
            Value high = is_zero(s, a) || is_zero(s, b) ? zero(s, a.type) : multiply_high(s, a, b);
            Value low = add_into(s, MUL(a, b), carry, &high);
            product[i + j] = add_into(s, product[i + j], low, &high);
            carry = high;
        }
        carry = ADD(carry, MUL(a, op->args[1].parts[count - 1 - i]));
        product[count - 1] = ADD(product[count - 1], carry);
    }
    return from_parts(op->type, product);
}

/* A bit at a time: the dividend leaves `bits` at the top as the quotient enters below. */
static Value divide(Isel *s, const Op *op)
{
    const Type *type = op->type;
    bool is_signed = op->code == LLVMSDiv || op->code == LLVMSRem;
    Value never = integer(s, s->i1, 0);
    Value dividend_sign = is_signed ? is_negative(s, op->args[0]) : never;
    Value divisor_sign = is_signed ? is_negative(s, op->args[1]) : never;
    Value divisor = negate_if(s, divisor_sign, op->args[1]);
    Value dividend = negate_if(s, dividend_sign, op->args[0]);

    Loop loop = begin_loop(s, VALUES(integer(s, s->i32, type->bits), dividend, zero(s, type)));
    Value left = loop.state[0];
    Value bits = loop.state[1];
    Value remainder = loop.state[2];
    continue_while(s, &loop, is_nonzero(s, left));
    Value trial = shift_left(s, remainder, 1);
    trial = OR(trial, shift_right(s, bits, type->bits - 1));
    Value fits = is_negative(s, remainder);
    fits = OR(fits, ICMP(UGE, trial, divisor));
    Value next_bits = shift_left(s, bits, 1);
    next_bits = OR(next_bits, resize(s, fits, type, ZEXT));
    Value next_remainder = CHOOSE(fits, SUB(trial, divisor), trial);
    end_loop(s, &loop, VALUES(SUB(left, INT(left, 1)), next_bits, next_remainder));

    if (op->code == LLVMURem || op->code == LLVMSRem)
        return negate_if(s, dividend_sign, remainder);
    return negate_if(s, XOR(dividend_sign, divisor_sign), bits);
}

static Value shift_by_constant(Isel *s, LLVMOpcode opcode, Value value, uint32_t amount)
{
    uint32_t count = value.type->part_count;

    if (opcode == LLVMShl)
        return bits_at(s, value.parts, count, -(int64_t)amount, value.type);

    Value *limbs = SCRATCH(s, Value, 2 * count);
    memcpy(limbs, limbs_of(s, value, opcode == LLVMAShr ? SEXT : ZEXT), count * sizeof(Value));
    Value fill = opcode == LLVMAShr ? sign_of(s, limbs[count - 1]) : zero(s, value.type->part);
    for (uint32_t i = 0; i < count; i++)
        limbs[count + i] = fill;
    return bits_at(s, limbs, 2 * (size_t)count, amount, value.type);
}

/* By less than a limb first, and then by whole limbs, a bit of the amount at a time. */
static Value shift_by_variable(Isel *s, const Op *op)
{
    const Type *type = op->type;
    uint32_t width = type->part->bits;
    uint32_t last = type->part_count - 1;
    bool leftwards = op->code == LLVMShl;
    Value amount = op->args[1];
    Value within = AND(amount, INT(amount, width - 1));
    Value complement = XOR(within, INT(amount, width - 1));
    const Value *old = limbs_of(s, op->args[0], op->code == LLVMAShr ? SEXT : ZEXT);
    Value *limbs = SCRATCH(s, Value, type->part_count);

    for (uint32_t i = 0; i <= last; i++) {
        limbs[i] = binary(s, leftwards || i == last ? op->code : LLVMLShr, old[i], within);
        if (leftwards && i > 0)
            limbs[i] = OR(limbs[i], LSHR(shift_right(s, old[i - 1], 1), complement));
        if (!leftwards && i < last)
            limbs[i] = OR(limbs[i], SHL(shift_left(s, old[i + 1], 1), complement));
    }

    Value result = from_parts(type, limbs);
    for (uint32_t step = width; step < type->bits; step *= 2) {
        Value moves = is_nonzero(s, AND(amount, INT(amount, step)));
        result = CHOOSE(moves, shift_by_constant(s, op->code, result, step), result);
    }
    return result;
}

/* Long sequences go in a helper, so that code grows with the input and not with its square. */
static Value inline_if_short(Isel *s, const char *name, Handler *handler, const Op *op)
{
    return op->type->part_count <= 2 ? handler(s, op) : outlined(s, name, handler, op);
}

Value wide_binary(Isel *s, LLVMOpcode opcode, Value left, Value right)
{
    const Type *type = left.type;
    uint64_t amount;

    switch (opcode) {
    case LLVMAdd:
    case LLVMSub: return add_or_subtract(s, opcode, left, right);
    case LLVMMul: return inline_if_short(s, "multiply", multiply, &(Op){type, VALUES(left, right)});
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        if (is_constant(s, right.parts[0], &amount))
            return shift_by_constant(s, opcode, left, (uint32_t)(amount % type->bits));
        return inline_if_short(s, "shift", shift_by_variable,
                               &(Op){type, VALUES(left, right.parts[0]), opcode});
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: {
        Value *limbs = limbs_of(s, left, ANY);
        for (uint32_t i = 0; i < type->part_count; i++)
            limbs[i] = binary(s, opcode, limbs[i], right.parts[i]);
        return from_parts(type, limbs);
    }
    default: return outlined(s, "divide", divide, &(Op){type, VALUES(left, right), opcode});
    }
}

Value wide_compare(Isel *s, Predicate predicate, Value left, Value right)
{
    bool is_signed = predicate >= LLVMIntSGT;
    Predicate as_unsigned = is_signed ? predicate - (LLVMIntSGT - LLVMIntUGT) : predicate;
    const Value *a = limbs_of(s, left, is_signed ? SEXT : ZEXT);
    const Value *b = limbs_of(s, right, is_signed ? SEXT : ZEXT);
    uint32_t last = left.type->part_count - 1;
    Value result = compare(s, as_unsigned, a[0], b[0]);

    /* The highest limb that differs decides. */
    for (uint32_t i = 1; i <= last; i++) {
        Value here = compare(s, i == last ? predicate : as_unsigned, a[i], b[i]);
        if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
            result = binary(s, predicate == LLVMIntEQ ? LLVMAnd : LLVMOr, result, here);
        else
            result = CHOOSE(ICMP(EQ, a[i], b[i]), result, here);
    }
    return result;
}
