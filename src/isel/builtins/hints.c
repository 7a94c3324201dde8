/* Hints that an extension can carry, where it is preferred. */
#include "isel/builtins/instruction.h"
#include "isel/legalise/access.h"

/* Nothing is reassociated across volatile memory either. */
static Value through_memory(Isel *s, Value value)
{
    Access access = {value.type->alignment, .is_volatile = true};
    Value variable = new_variable(s, value.type, 1, access.alignment);

    store(s, variable, value, access);
    return load(s, value.type, variable, access);
}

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
