#include "isel/builtins/builtins.h"
#include "isel/select.h"
#include "isel/symbols.h"

/* OpenCL wants printf's strings in constant memory. One that lies elsewhere, as in HIP, SYCL and C,
 * is copied there if it is a literal. Returns 0 otherwise. */
static Id literal_in_constant_memory(Isel *s, LLVMValueRef pointer)
{
    LLVMValueRef variable = strip_casts(pointer);
    LLVMValueRef text = LLVMIsAGlobalVariable(variable) && LLVMIsGlobalConstant(variable)
                            ? LLVMGetInitializer(variable)
                            : NULL;

    if (!text || !LLVMIsAConstantDataArray(text) || !LLVMIsConstantString(text))
        return 0;

    uint32_t start = s->pool->draft.count;
    Id initialiser = constant_in_memory(s, text, variable);
    append_variable(s, &s->pool->draft, SpvStorageClassUniformConstant,
                    type_of_id(s->b, initialiser), initialiser);
    DRAFT(s->pool, SpvOpDecorate, SELF, SpvDecorationConstant);
    return intern_draft(s->pool, start);
}

static Id printf_operand(Isel *s, const Op *op, uint32_t index)
{
    Value value = op->args[index];
    bool is_elsewhere =
        value.type->kind == POINTER && value.type->storage != SpvStorageClassUniformConstant;
    Id copy = is_elsewhere ? literal_in_constant_memory(s, LLVMGetOperand(op->call, index)) : 0;

    if (copy)
        return emit_pointer_cast(
            s->b, copy, pointer_type_id(s->pool, SpvStorageClassUniformConstant, s->byte_id));
    if (is_elsewhere && !index) {
        require_extension(s->target, SPV_EXT_relaxed_printf_string_address_space,
                          "a printf format that is neither a literal nor in constant memory",
                          s->failure);
        need_extension(s->b, SPV_EXT_relaxed_printf_string_address_space);
    }
    /* A device without doubles prints floats. */
    if (value.type->form == SOFT)
        value = resize_float(s, value, float_type(s, 32));
    if (value.type->form == WIDENED)
        value = in_register(s, value, SEXT);
    if (value.type->form != LEGAL)
        REFUSE(s, "the target's printf cannot print %s", type_name(s, value.type));
    return pack(s, value);
}

Value select_printf(Isel *s, const Op *op)
{
    Id *operands = SCRATCH(s, Id, op->count);
    Op call = *op;

    if (!has_instruction(s, op))
        return op->row->expand(s, op);
    for (uint32_t i = 0; i < op->count; i++)
        operands[i] = printf_operand(s, op, i);
    call.type = s->i32;
    return resize(s, emit_instruction(s, &call, operands, op->count), op->type, SEXT);
}
