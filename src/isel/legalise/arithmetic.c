/* Binary operations, comparisons and choices, by the rows of instructions.def. */
#include "isel/builtins/builtins.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"
#include "isel/legalise/wide.h"

typedef struct Row {
    uint16_t numbers, bools; /* SpvOp */
    uint8_t left, right;     /* HighBits */
} Row;

static const Row binary_rows[] = {
#define BINARY(llvm, numbers, bools, left, right)                                                  \
    [LLVM##llvm] = {SpvOp##numbers, SpvOp##bools, left, right},
#include "isel/instructions.def"
};

static const Row compare_rows[] = {
#define COMPARE(llvm, numbers, bools, both)                                                        \
    [LLVM##llvm] = {SpvOp##numbers, SpvOp##bools, both, both},
#include "isel/instructions.def"
};

Value extend_in_place(Isel *s, Value value, unsigned bits, HighBits need)
{
    unsigned spare = value.type->bits - bits;

    if (need == ANY || !spare)
        return value;
    if (need == ZEXT)
        return AND(value, INT(value, low_bits(bits)));
    return ASHR(shift_left(s, value, spare), INT(value, spare));
}

Value in_register(Isel *s, Value value, HighBits need)
{
    if (is_bool(value.type))
        return as_width(s, value, 32, need);
    if (value.type->form == LEGAL)
        return value;
    return extend_in_place(s, retype(value, value.type->part), value.type->bits, need);
}

static int64_t as_signed(uint64_t bits, unsigned width)
{
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

static bool evaluate(LLVMOpcode opcode, uint64_t a, uint64_t b, unsigned width, uint64_t *result)
{
    switch (opcode) {
    case LLVMAdd: *result = a + b; return true;
    case LLVMSub: *result = a - b; return true;
    case LLVMMul: *result = a * b; return true;
    case LLVMAnd: *result = a & b; return true;
    case LLVMOr: *result = a | b; return true;
    case LLVMXor: *result = a ^ b; return true;
    case LLVMURem: *result = b ? a % b : 0; return true;
    case LLVMShl: *result = a << b % width; return true;
    case LLVMLShr: *result = a >> b % width; return true;
    case LLVMAShr: *result = (uint64_t)(as_signed(a, width) >> b % width); return true;
    default: return false;
    }
}

static bool is_shift(LLVMOpcode opcode)
{
    return opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
}

/* Expansions are written for the general case, and lean on this where an operand is known. */
static bool fold(Isel *s, LLVMOpcode opcode, Value left, Value right, Value *result)
{
    uint64_t a = 0;
    uint64_t b = 0;
    uint64_t bits;
    bool knows_a = constant_bits(s->pool, left.id, &a);
    bool knows_b = constant_bits(s->pool, right.id, &b);
    bool joins = opcode == LLVMAdd || opcode == LLVMOr || opcode == LLVMXor;
    bool shifts = is_shift(opcode);
    bool scales = opcode == LLVMMul || opcode == LLVMAnd;

    if (knows_a && knows_b && evaluate(opcode, a, b, left.type->bits, &bits))
        *result = INT(left, bits);
    else if ((knows_b && !b && (joins || shifts || opcode == LLVMSub)) ||
             (knows_b && b == 1 && opcode == LLVMMul) || (knows_a && !a && (shifts || scales)))
        *result = left;
    else if ((knows_a && !a && joins) || (knows_b && !b && scales))
        *result = right;
    else
        return false;
    return true;
}

static Value apply_binary(Isel *s, const Op *op)
{
    return binary(s, op->code, op->args[0], op->args[1]);
}

static Value legalise_binary(Isel *s, LLVMOpcode opcode, Value left, Value right)
{
    const Type *type = left.type;
    const Row *row = &binary_rows[opcode];
    Op op = {type, VALUES(left, right), opcode};

    switch (type->form) {
    case PIECES: return by_pieces(s, apply_binary, &op);
    case SOFT: return through_float(s, apply_binary, &op);
    case LIMBS: return wide_binary(s, opcode, left, right);
    default:
        left = in_register(s, left, row->left);
        right = in_register(s, right, row->right);
        return resize(s, binary(s, opcode, left, right), type, ANY);
    }
}

/* Vulkan leaves OpSRem undefined for negative numbers, lets OpFRem be inexact, and may fuse and
 * reorder floating-point operations unless it is told not to. */
static Value shader_binary(Isel *s, SpvOp op, Value left, Value right)
{
    if (op == SpvOpSRem)
        return SUB(left, MUL(binary(s, LLVMSDiv, left, right), right));
    if (op == SpvOpFRem && !(s->fast_math & LLVMFastMathApproxFunc))
        return CALL(fmod, left, right);
    if (op == SpvOpFRem)
        return FSUB(left, FMUL(CALL(trunc, FDIV(left, right)), right));

    Value result = legal(left.type, EMIT(s->b, op, left.type->id, left.id, right.id));
    if (left.type->kind == FLOAT && !(s->fast_math & LLVMFastMathAllowContract))
        DECORATE(s->b, result.id, SpvDecorationNoContraction);
    return result;
}

Value binary(Isel *s, LLVMOpcode opcode, Value left, Value right)
{
    const Type *type = left.type;
    SpvOp op = is_bool(type) ? binary_rows[opcode].bools : binary_rows[opcode].numbers;
    Value folded;

    if (type->form != LEGAL || op == SpvOpNop)
        return legalise_binary(s, opcode, left, right);
    if (!is_local(left.id & right.id) && type->kind == INTEGER &&
        fold(s, opcode, left, right, &folded))
        return folded;
    if (s->mode & NO_POISON && is_shift(opcode))
        right = AND(right, INT(right, type->bits - 1));
    if (s->vulkan)
        return shader_binary(s, op, left, right);
    return legal(type, EMIT(s->b, op, type->id, left.id, right.id));
}

static Value apply_comparison(Isel *s, const Op *op)
{
    return compare(s, op->code, op->args[0], op->args[1]);
}

/* OpOrdered and OpUnordered are for kernels only. */
static Value compare_for_nan(Isel *s, const Op *op)
{
    Id type = op->type->id;
    Value unordered = legal(op->type, EMIT(s->b, SpvOpIsNan, type, op->args[0].id));

    if (op->args[1].id != op->args[0].id)
        unordered = OR(unordered, legal(op->type, EMIT(s->b, SpvOpIsNan, type, op->args[1].id)));
    return op->code == LLVMRealUNO ? unordered : invert(s, unordered);
}

Value compare(Isel *s, Predicate predicate, Value left, Value right)
{
    const Type *type = left.type;
    const Row *row = &compare_rows[predicate];
    Op op = {shaped_like(s, s->i1, type), VALUES(left, right), predicate};
    SpvOp instruction = is_bool(type) ? row->bools : row->numbers;

    if (predicate == LLVMRealPredicateFalse || predicate == LLVMRealPredicateTrue)
        return integer(s, op.type, predicate == LLVMRealPredicateTrue);
    if (type->form == PIECES)
        return by_pieces(s, apply_comparison, &op);
    if (type->form == SOFT)
        return through_float(s, apply_comparison, &op);
    if (type->form == LIMBS)
        return wide_compare(s, predicate, left, right);
    if (type->kind == POINTER) {
        left = bits_of(s, left);
        return compare(s, predicate, left, bits_of(s, right));
    }
    if (type->form == WIDENED || instruction == SpvOpNop) {
        left = in_register(s, left, row->left);
        return compare(s, predicate, left, in_register(s, right, row->right));
    }
    if (s->vulkan && (predicate == LLVMRealORD || predicate == LLVMRealUNO))
        return compare_for_nan(s, &op);
    return legal(op.type, EMIT(s->b, instruction, op.type->id, left.id, right.id));
}

static Value apply_choice(Isel *s, const Op *op)
{
    return choose(s, op->args[0], op->args[1], op->args[2]);
}

Value choose(Isel *s, Value condition, Value if_true, Value if_false)
{
    const Type *type = if_true.type;
    uint64_t known;

    if (is_constant(s, condition, &known))
        return known ? if_true : if_false;
    if (type->form == PIECES)
        return by_pieces(s, apply_choice, &(Op){type, VALUES(condition, if_true, if_false)});
    if (type->form == SOFT || type->form == WIDENED)
        return retype(CHOOSE(condition, retype(if_true, type->part), retype(if_false, type->part)),
                      type);
    if (type->form == LIMBS) {
        Value *limbs = SCRATCH(s, Value, type->part_count);
        for (uint32_t i = 0; i < type->part_count; i++)
            limbs[i] = CHOOSE(condition, if_true.parts[i], if_false.parts[i]);
        return from_parts(type, limbs);
    }
    /* Before 1.4 OpSelect takes no aggregate, and it never takes an image. */
    if (is_aggregate(type) || type->kind == HANDLE)
        return end_if(s, begin_if(s, condition), if_true, if_false);

    Id result_type = type->kind == POINTER ? type_of_id(s->b, if_true.id) : type->id;
    if (type->kind == POINTER)
        if_false.id = emit_pointer_cast(s->b, if_false.id, result_type);
    condition = splat(s, condition, type);
    return legal(type, EMIT(s->b, SpvOpSelect, result_type, condition.id, if_true.id, if_false.id));
}

static Value apply_negation(Isel *s, const Op *op)
{
    return negate(s, op->args[0]);
}

Value negate(Isel *s, Value number)
{
    const Type *type = number.type;

    if (type->kind == INTEGER)
        return SUB(zero(s, type), number);
    if (type->form == PIECES)
        return by_pieces(s, apply_negation, &(Op){type, VALUES(number)});
    if (type->form == SOFT)
        return retype(XOR(retype(number, type->part), sign_bit(s, type->part)), type);
    return legal(type, EMIT(s->b, SpvOpFNegate, type->id, number.id));
}
