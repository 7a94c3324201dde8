/* Functions that the work-items of a group call together. */
#include "isel/builtins/instruction.h"
#include "isel/legalise/shorthand.h"

/* ---- In SPIR-V's terms */

static uint32_t position_of_value(const Op *op)
{
    const Token *token = find_instruction(op->code);
    return (token->operands[2].kind == KIND_IdScope) +
           (token->operands[3].kind == KIND_GroupOperation);
}

/* The same call on another value, and for a result of its type. */
static Value apply_to(Isel *s, Handler *handler, const Op *op, Value value)
{
    Value *args = arena_copy(&s->scratch, op->args, op->count * sizeof(Value));
    Op other = *op;

    args[position_of_value(op)] = value;
    other.args = args;
    other.type = value.type;
    return handler(s, &other);
}

/* Only bits move, so any value can go part by part. */
Value apply_exchange(Isel *s, const Op *op)
{
    const Type *type = op->type;
    Value value = op->args[position_of_value(op)];
    uint64_t index;

    if (type->kind == POINTER)
        return convert(s, LLVMIntToPtr, apply_to(s, apply_exchange, op, bits_of(s, value)), type);
    if (type->kind != INTEGER && type->kind != FLOAT)
        return import_instead(s, op);
    if (type->form == WIDENED || type->form == SOFT)
        return retype(apply_to(s, apply_exchange, op, retype(value, type->part)), type);
    if (type->form != LEGAL) {
        Value *parts = SCRATCH(s, Value, type->part_count);
        for (uint32_t i = 0; i < type->part_count; i++)
            parts[i] = apply_to(s, apply_exchange, op, value.parts[i]);
        return from_parts(type, parts);
    }
    /* Before 1.5, it is a shuffle that takes its work-item from a variable. */
    if (op->code == SpvOpGroupNonUniformBroadcast && !is_constant(s, op->args[2], &index))
        return select_as(s, op, SpvOpGroupNonUniformShuffle, op->args, op->count);
    return apply_as_is(s, op);
}

/* A narrow integer goes in the high bits, where the identities of min and max keep their meaning,
 * unless it is multiplied. */
static Value reduce_widened(Isel *s, const Op *op)
{
    const Type *carrier = op->type->part;
    bool multiplies = op->code == SpvOpGroupIMulKHR || op->code == SpvOpGroupNonUniformIMul;
    unsigned spare = multiplies ? 0 : carrier->bits - op->type->bits;
    Value raised = shift_left(s, retype(op->args[2], carrier), spare);

    return retype(shift_right(s, apply_to(s, apply_reduction, op, raised), spare), op->type);
}

Value apply_reduction(Isel *s, const Op *op)
{
    Word operation = literal_of(s, op->args[1]);
    bool clustered = op->count == 4;

    if (operation > SpvGroupOperationClusteredReduce ||
        clustered != (operation == SpvGroupOperationClusteredReduce))
        return import_instead(s, op);
    if (op->type->form == PIECES)
        return by_pieces(s, apply_reduction, op);
    if (op->type->form == WIDENED && !strstr(find_instruction(op->code)->name, "Logical"))
        return reduce_widened(s, op);
    if (op->code >= SpvOpGroupNonUniformIAdd && op->code <= SpvOpGroupNonUniformLogicalXor)
        need_capability(s->b, clustered ? SpvCapabilityGroupNonUniformClustered
                                        : SpvCapabilityGroupNonUniformArithmetic);
    return apply_as_is(s, op);
}

Value apply_all_equal(Isel *s, const Op *op)
{
    Value value = op->args[1];

    if (value.type->form != WIDENED)
        return apply_as_is(s, op);
    return select_as(s, op, op->code, VALUES(op->args[0], in_register(s, value, ZEXT)));
}

/* The elements are of the type that the mangled name gives the destination. */
Value apply_group_copy(Isel *s, const Op *op)
{
    const Mangled *mangled = &op->callee->mangled;
    const Type *element = mangled->count > 1 ? mangled_number(s, &mangled->parameters[1]) : nullptr;
    AddressSpace to = op->args[1].type->space;
    AddressSpace from = op->args[2].type->space;
    Value args[6];

    if (!element || !element->native || MIN(to, from) != SPACE_GLOBAL ||
        MAX(to, from) != SPACE_LOCAL)
        return import_instead(s, op);
    memcpy(args, op->args, sizeof args);
    for (int i = 1; i <= 2; i++)
        args[i].id = pointer_in(s, args[i], args[i].type->storage, element->memory);
    return apply_as_is(s, &(Op){op->type, args, LENGTH(args), op->code, op->row});
}

/* ---- From OpenCL C's terms */

Value select_collective(Isel *s, const Op *op)
{
    const Token *token = find_instruction(op->code);
    Value *args = SCRATCH(s, Value, 2 + op->count);
    uint32_t count = 0;

    if (!op->row->native[s->target->flavour])
        return op->row->expand(s, op);
    args[count++] = integer(s, s->i32, scope_in_name(op->row->name));
    if (token->operand_count > 3 && token->operands[3].kind == KIND_GroupOperation)
        args[count++] = integer(s, s->i32, operation_in_name(op->row->name));
    memcpy(args + count, op->args, op->count * sizeof(Value));
    return select_as(s, op, op->code, args, count + op->count);
}

/* The work-item's coordinates come one by one. */
Value select_broadcast(Isel *s, const Op *op)
{
    const Type *index = op->args[1].type;
    Op call = *op;

    for (uint32_t i = 2; i < op->count; i++)
        if (op->args[i].type != index)
            return import_instead(s, op);
    if (op->count > 2)
        index = vector_of(s, index, op->count - 1);
    call.args = (Value[]){op->args[0], from_lanes(s, index, op->args + 1)};
    call.count = 2;
    return select_collective(s, &call);
}

Value select_lane_mask(Isel *s, const Op *op)
{
    if (op->type != vector_of(s, s->i32, 4))
        return import_instead(s, op);
    need_capability(s->b, SpvCapabilityGroupNonUniformBallot);
    return load_built_in(s, op->code, op->type);
}
