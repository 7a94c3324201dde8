/* Intrinsics that compute nothing. */
#include "isel/builtins/instruction.h"
#include "isel/legalise/access.h"

Value select_first_argument(Isel *, const Op *op)
{
    return op->args[0];
}

Value select_constant(Isel *s, const Op *op)
{
    if (op->type->kind == VOID)
        return nothing(s);
    return op->type->kind == INTEGER ? integer(s, op->type, op->code) : zero(s, op->type);
}

/* Nothing more is learnt about an object from here on, so its size is "unknown". */
Value select_object_size(Isel *s, const Op *op)
{
    return choose(s, op->args[1], zero(s, op->type), integer(s, op->type, -1));
}

/* Nothing is reassociated across volatile memory either. */
static Value through_memory(Isel *s, Value value)
{
    Access access = {value.type->alignment, .is_volatile = true};
    Value variable = new_variable(s, value.type, 1, access.alignment);

    store(s, variable, value, access);
    return load(s, value.type, variable, access);
}

/* An extension can carry these, where it is preferred. */
Value select_hint(Isel *s, const Op *op)
{
    bool is_void = op->type->kind == VOID;

    if (!s->vulkan && target_has_instruction(s->target, op->code) &&
        (is_void || (op->type->form == LEGAL && !is_bool(op->type))))
        return select_instruction(s, op);
    if (op->code == SpvOpArithmeticFenceEXT && !s->vulkan)
        return through_memory(s, op->args[0]);
    return is_void ? nothing(s) : op->args[0];
}
