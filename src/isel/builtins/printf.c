#include "isel/builtins/builtins.h"
#include "isel/globals/symbols.h"
#include "isel/legalise/atomic.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"
#include "isel/select.h"
#include "spirv/flat.h"

/* The array of characters that the pointer names, or null. */
static LLVMValueRef literal_at(LLVMValueRef pointer)
{
    LLVMValueRef variable = strip_casts(pointer);
    LLVMValueRef text = LLVMIsAGlobalVariable(variable) && LLVMIsGlobalConstant(variable)
                            ? LLVMGetInitializer(variable)
                            : nullptr;
    bool is_string = text && LLVMIsAConstantDataArray(text) && LLVMIsConstantString(text);

    return is_string || (text && LLVMIsAConstantAggregateZero(text)) ? text : nullptr;
}

/* OpenCL wants printf's strings in constant memory. One that lies elsewhere, as in HIP, SYCL and C,
 * is copied there if it is a literal. Returns 0 otherwise. */
static Id literal_in_constant_memory(Isel *s, LLVMValueRef pointer)
{
    LLVMValueRef text = literal_at(pointer);

    if (!text)
        return 0;

    uint32_t start = s->pool->draft.count;
    Id initialiser = constant_in_memory(s, text, strip_casts(pointer));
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

/* ---- On Vulkan the host prints, from records in a buffer; see flat.h */

static const char *literal_text(Isel *s, LLVMValueRef pointer)
{
    LLVMValueRef text = literal_at(pointer);
    size_t length = 0;

    if (!text)
        REFUSE(s, "on Vulkan, printf's format and the strings that it prints must be literals");
    const char *data = LLVMIsAConstantDataArray(text) ? LLVMGetAsString(text, &length) : "";
    return arena_string(&s->scratch, data, length);
}

/* Moves past the format's next conversion, and returns its letter. */
static char next_conversion(const char **format)
{
    char letter = '%';

    while (letter == '%' && strchr(*format, '%')) {
        *format = strchr(*format, '%') + 1;
        *format += strcspn(*format, "diouxXfFeEgGaAcsp%");
        letter = **format;
        *format += letter != '\0';
    }
    return letter;
}

/* A string is printed as a format without arguments. */
static Value string_number(Isel *s, LLVMValueRef pointer)
{
    if (LLVMIsASelectInst(pointer) && literal_at(LLVMGetOperand(pointer, 1)) &&
        literal_at(LLVMGetOperand(pointer, 2))) {
        Value first = string_number(s, LLVMGetOperand(pointer, 1));
        Value second = string_number(s, LLVMGetOperand(pointer, 2));
        return CHOOSE(operand(s, pointer, 0), first, second);
    }
    return legal(s->i32, EMIT(s->b, SpvOpPrintfFormat, s->i32->id,
                              string_id(s->pool, literal_text(s, pointer))));
}

static Value recorded_argument(Isel *s, const Op *op, uint32_t index, char conversion)
{
    Value value = op->args[index];

    if (value.type->kind == POINTER)
        return conversion == 's' ? string_number(s, LLVMGetOperand(op->call, index))
                                 : bits_of(s, value);
    if (value.type->kind != INTEGER && value.type->kind != FLOAT)
        REFUSE(s, "printf cannot print %s", type_name(s, value.type));
    return value;
}

Value expand_printf(Isel *s, const Op *op)
{
    const char *format = literal_text(s, LLVMGetOperand(op->call, 0));
    Value *fields = SCRATCH(s, Value, op->count);
    Word *description = SCRATCH(s, Word, op->count);
    const Type *global = pointer_type(s, SPACE_GLOBAL);
    uint64_t bytes = sizeof(Word);

    description[0] = string_id(s->pool, format);
    for (uint32_t i = 1; i < op->count; i++) {
        fields[i] = recorded_argument(s, op, i, next_conversion(&format));
        description[i] = (Word)fields[i].type->size;
        bytes += round_up(description[i], sizeof(Word));
    }
    fields[0] =
        legal(s->i32, emit_value(s->b, SpvOpPrintfFormat, s->i32->id, description, op->count));

    Value buffer = legal(global, EMIT(s->b, SpvOpProvided, global->id, PROVIDED_PRINTF_BUFFER));
    Value room = legal(s->i32, EMIT(s->b, SpvOpProvided, s->i32->id, PROVIDED_PRINTF_WORDS));
    Value words = INT(room, bytes / sizeof(Word));
    Value taken = update_atomically(s, LLVMAtomicRMWBinOpAdd, buffer, words,
                                    (Ordering){scope_id(s, SpvScopeDevice), u32_id(s->pool, 0)});
    Value fits = ICMP(ULT, taken, CALL(u_sub_sat, room, words));

    If branching = begin_if(s, fits);
    Value place = add_index(s, buffer, ADD(taken, INT(taken, 1)), sizeof(Word), true);
    for (uint32_t i = 0; i < op->count; i++) {
        store(s, place, fields[i], (Access){sizeof(Word)});
        place = add_offset(s, place, (int64_t)round_up(fields[i].type->size, sizeof(Word)), true);
    }
    return end_if(s, branching, zero(s, op->type), integer(s, op->type, -1));
}
