#include "isel/dynamic_arrays.h"

#include "input/walk.h"
#include "isel/annotations.h"
#include "isel/blocks.h"
#include "isel/builtins/builtins.h"
#include "isel/memory_types.h"
#include "isel/select.h"

/* An array has at least one element, by default too. */
static bool is_specialised_length(const Isel *s, Value count)
{
    const Word *words = definition_of(s->pool, is_local(count.id) ? 0 : count.id);
    return count.type->form == LEGAL && opcode_of(words) == SpvOpSpecConstant && words[3];
}

static Id allocate_on_stack(Isel *s, Id element, Value count)
{
    /* Even among untyped pointers, the type is what says what the elements are. */
    Id type = INTERN(s->pool, SpvOpTypePointer, SELF, SpvStorageClassFunction, element);
    Id length = resize(s, count, s->size_type, ZEXT).id;

    if (s->vulkan)
        REFUSE(s, "Vulkan has no alloca of a run-time size; give the array a constant size");
    require_extension(s->target, SPV_INTEL_variable_length_array, "an alloca of a run-time size",
                      s->failure);
    return EMIT(s->b, SpvOpVariableLengthArrayINTEL, type, length);
}

Value allocate_dynamically(Isel *s, LLVMValueRef alloca)
{
    Value count = operand(s, alloca, 0);
    Id element = variable_type_id(s, type_of(s, LLVMGetAllocatedType(alloca)), 1);
    const Type *type = type_of_value(s, alloca);
    Id memory = !s->vulkan && !may_repeat(s) && is_specialised_length(s, count)
                    ? emit_variable(s->b, INTERN(s->pool, SpvOpTypeArray, SELF, element, count.id))
                    : allocate_on_stack(s, element, count);

    DECORATE(s->b, memory, SpvDecorationAlignment, alignment_of(alloca));
    if (s->pool->untyped_pointers)
        memory =
            emit_pointer_cast(s->b, memory, pointer_type_id(s->pool, SpvStorageClassFunction, 0));
    return legal(type, cast_storage(s, memory, type->storage));
}

static bool has_dynamic_alloca(LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (inst, function)
        if (LLVMIsAAllocaInst(inst) && !LLVMIsAConstantInt(LLVMGetOperand(inst, 0)))
            return true;
    return false;
}

/* Without such an array there is no stack to save or restore. */
Value select_stack_mark(Isel *s, const Op *op)
{
    Id type = pointer_type_id(s->pool, SpvStorageClassFunction, s->byte_id);

    if (!s->body.stack_is_known)
        s->body.has_stack = !s->vulkan && s->target->allowed[SPV_INTEL_variable_length_array] &&
                            has_dynamic_alloca(s->symbol);
    s->body.stack_is_known = true;
    if (!s->body.has_stack)
        return select_constant(s, op);
    if (!op->count)
        return legal(op->type,
                     cast_storage(s, emit_value(s->b, SpvOpSaveMemoryINTEL, type, nullptr, 0),
                                  op->type->storage));

    Id mark = cast_storage(s, op->args[0].id, SpvStorageClassFunction);
    EMIT_VOID(s->b, SpvOpRestoreMemoryINTEL, emit_pointer_cast(s->b, mark, type));
    return nothing(s);
}
