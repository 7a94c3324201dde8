/* Hints that an extension can carry. They are dropped unless it is preferred. */
#include "isel/builtins/instruction.h"

Value select_hint(Isel *s, const Op *op)
{
    if (s->vulkan || !target_has_instruction(s->target, op->code) ||
        (op->type->kind != VOID && (op->type->form != LEGAL || is_bool(op->type))))
        return op->type->kind == VOID ? nothing(s) : op->args[0];
    return select_instruction(s, op);
}
