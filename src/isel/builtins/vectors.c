/* Builtins and intrinsics that work across a vector's lanes. */
#include "isel/builtins/builtins.h"
#include "isel/legalise/shorthand.h"

static uint32_t immediate(const Op *op, unsigned index)
{
    return (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(op->call, index));
}

static Value combine_from(Isel *s, LLVMOpcode opcode, Value result, Value vector, uint32_t first)
{
    s->body.forbids_contraction |= result.type->kind == FLOAT;
    for (uint32_t i = first; i < vector.type->lanes; i++)
        result = binary(s, opcode, result, lane(s, vector, i));
    return result;
}

Value combine_lanes(Isel *s, LLVMOpcode opcode, Value vector)
{
    return combine_from(s, opcode, lane(s, vector, 0), vector, 1);
}

/* In order, from the start value if there is one, as floats require. */
Value select_reduce_by_operator(Isel *s, const Op *op)
{
    return op->count == 1 ? combine_lanes(s, op->code, op->args[0])
                          : combine_from(s, op->code, op->args[0], op->args[1], 0);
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

/* OpenCL's select goes by the top bit of a vector's lanes, but by all of a scalar. */
Value select_blend(Isel *s, const Op *op)
{
    Value mask = op->args[2];
    return CHOOSE(mask.type->is_vector ? is_negative(s, mask) : is_nonzero(s, mask), op->args[1],
                  op->args[0]);
}

Value reduce_truths(Isel *s, const Op *op, Value truths)
{
    Value result = truths.type->is_vector && truths.type->form == LEGAL
                       ? legal(s->i1, EMIT(s->b, op->code, s->i1->id, truths.id))
                       : combine_lanes(s, op->code == SpvOpAny ? LLVMOr : LLVMAnd, truths);
    return resize(s, result, op->type, ZEXT);
}

Value select_any_or_all(Isel *s, const Op *op)
{
    return reduce_truths(s, op, is_negative(s, op->args[0]));
}

/* OpenCL's shuffle and shuffle2, whose mask may be known only at run time. */
Value select_permute(Isel *s, const Op *op)
{
    const Type *source = op->args[0].type;
    Value mask = op->args[op->count - 1];
    Value *lanes = SCRATCH(s, Value, op->type->lanes);

    if (op->type->scalar != source->scalar || !source->is_vector ||
        mask.type != int_like(s, source->bits, op->type))
        return expand_none(s, op);
    if (is_all_legal(op) && has_instruction(s, op) && source->lanes != 3 && op->type->lanes != 3)
        return emit_instruction(s, op, (Word[]){op->args[0].id, op->args[1].id, mask.id},
                                op->count);
    for (uint32_t i = 0; i < op->type->lanes; i++) {
        Value index = as_width(s, lane(s, mask, i), 32, ZEXT);
        lanes[i] = lane_at(s, op->args[0], index);
        if (op->count == 3) {
            Value second = lane_at(s, op->args[1], index);
            lanes[i] =
                CHOOSE(is_nonzero(s, AND(index, INT(index, source->lanes))), second, lanes[i]);
        }
    }
    return from_lanes(s, op->type, lanes);
}
