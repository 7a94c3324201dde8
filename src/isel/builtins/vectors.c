/* Intrinsics that work across a vector's lanes. */
#include "isel/builtins/builtins.h"
#include "isel/legalise/shorthand.h"

static uint32_t immediate(const Op *op, unsigned index)
{
    return (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(op->call, index));
}

/* In order, from the start value if there is one, as floats require. */
Value select_reduce_by_operator(Isel *s, const Op *op)
{
    Value vector = op->args[op->count - 1];
    Value result = lane(s, op->args[0], 0);

    s->body.forbids_contraction |= op->type->kind == FLOAT;
    for (uint32_t i = op->count == 1; i < vector.type->lanes; i++)
        result = binary(s, op->code, result, lane(s, vector, i));
    return result;
}

Value select_reduce_by_builtin(Isel *s, const Op *op)
{
    Value result = lane(s, op->args[0], 0);

    for (uint32_t i = 1; i < op->args[0].type->lanes; i++)
        result = call_alike(s, op->code, VALUES(result, lane(s, op->args[0], i)));
    return result;
}

/* `count` lanes of a vector, `step` apart. */
static Value slice(Isel *s, Value vector, uint32_t first, uint32_t step, uint32_t count)
{
    uint32_t *mask = SCRATCH(s, uint32_t, count);

    for (uint32_t i = 0; i < count; i++)
        mask[i] = first + i * step;
    return shuffle(s, vector_of(s, vector.type->scalar, count), vector, vector, mask);
}

Value select_partial_reduction(Isel *s, const Op *op)
{
    Value result = op->args[0];

    for (uint32_t i = 0; i < op->args[1].type->lanes; i += op->type->lanes)
        result = binary(s, op->code, result, slice(s, op->args[1], i, 1, op->type->lanes));
    return result;
}

Value select_deinterleave(Isel *s, const Op *op)
{
    uint32_t ways = (uint32_t)op->type->count;
    Value *members = SCRATCH(s, Value, ways);

    for (uint32_t i = 0; i < ways; i++)
        members[i] = slice(s, op->args[0], i, ways, op->args[0].type->lanes / ways);
    return from_members(s, op->type, members);
}

static Value spliced_lane(Isel *s, const Op *op, uint32_t i)
{
    uint32_t lanes = op->type->lanes;
    Value offset = op->args[2];
    uint64_t known;

    offset = op->code == LANES_SPLICED_LEFT ? ADD(INT(offset, i), offset)
                                            : SUB(INT(offset, lanes + i), offset);
    if (is_constant(s, offset, &known))
        return lane(s, op->args[known >= lanes], (uint32_t)(known % lanes));
    Value first = lane_at(s, op->args[0], offset);
    Value second = lane_at(s, op->args[1], offset);
    return CHOOSE(ICMP(ULT, offset, INT(offset, lanes)), first, second);
}

static Value rearranged_lane(Isel *s, const Op *op, uint32_t i)
{
    const Value *x = op->args;

    switch (op->code) {
    case LANES_EXTRACTED: return lane(s, x[0], immediate(op, 1) + i);
    case LANES_INSERTED:
        return i - immediate(op, 2) < x[1].type->lanes ? lane(s, x[1], i - immediate(op, 2))
                                                       : lane(s, x[0], i);
    case LANES_REVERSED: return lane(s, x[0], op->type->lanes - 1 - i);
    case LANES_INTERLEAVED: return lane(s, x[i % op->count], i / op->count);
    case LANES_TRANSPOSED:
        return lane(s, x[0], i % immediate(op, 2) * immediate(op, 1) + i / immediate(op, 2));
    default: return spliced_lane(s, op, i);
    }
}

Value select_rearrange(Isel *s, const Op *op)
{
    Value *lanes = SCRATCH(s, Value, op->type->lanes);

    for (uint32_t i = 0; i < op->type->lanes; i++)
        lanes[i] = rearranged_lane(s, op, i);
    return from_lanes(s, op->type, lanes);
}

/* Matrices lie column by column. */
Value select_matrix_multiply(Isel *s, const Op *op)
{
    uint32_t rows = immediate(op, 2);
    uint32_t inner = immediate(op, 3);
    bool floats = op->type->kind == FLOAT;
    Value *lanes = SCRATCH(s, Value, op->type->lanes);

    s->body.forbids_contraction |= floats;
    for (uint32_t i = 0; i < op->type->lanes; i++) {
        for (uint32_t k = 0; k < inner; k++) {
            Value term = lane(s, op->args[0], k * rows + i % rows);
            term = binary(s, floats ? LLVMFMul : LLVMMul, term,
                          lane(s, op->args[1], i / rows * inner + k));
            lanes[i] = k ? binary(s, floats ? LLVMFAdd : LLVMAdd, lanes[i], term) : term;
        }
    }
    return from_lanes(s, op->type, lanes);
}

static Value lane_numbers(Isel *s, const Type *type)
{
    Value *lanes = SCRATCH(s, Value, type->lanes);

    for (uint32_t i = 0; i < type->lanes; i++)
        lanes[i] = integer(s, type->scalar, i);
    return from_lanes(s, type, lanes);
}

Value select_step_vector(Isel *s, const Op *op)
{
    return lane_numbers(s, op->type);
}

Value select_active_lanes(Isel *s, const Op *op)
{
    Value left = CALL(u_sub_sat, op->args[1], op->args[0]);

    left = splat(s, as_width(s, left, MAX(left.type->bits, 32), ZEXT), op->type);
    return ICMP(ULT, lane_numbers(s, left.type), left);
}

Value select_first_active(Isel *s, const Op *op)
{
    Value first = integer(s, op->type, op->args[0].type->lanes);

    for (uint32_t i = op->args[0].type->lanes; i--;)
        first = CHOOSE(is_nonzero(s, lane(s, op->args[0], i)), INT(first, i), first);
    return first;
}

Value select_last_active(Isel *s, const Op *op)
{
    Value last = op->args[2];

    for (uint32_t i = 0; i < op->args[0].type->lanes; i++) {
        Value candidate = lane(s, op->args[0], i);
        last = CHOOSE(lane(s, op->args[1], i), candidate, last);
    }
    return last;
}

Value select_compress(Isel *s, const Op *op)
{
    Value result = op->args[2];
    Value next = zero(s, s->i32);

    for (uint32_t i = 0; i < op->type->lanes; i++) {
        Value active = lane(s, op->args[1], i);
        result = CHOOSE(active, with_lane_at(s, result, next, lane(s, op->args[0], i)), result);
        next = ADD(next, resize(s, active, s->i32, ZEXT));
    }
    return result;
}
