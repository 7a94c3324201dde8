#include "isel/functions/function_pointers.h"

#include "isel/annotations.h"
#include "isel/functions/calls.h"
#include "isel/functions/escapes.h"
#include "isel/functions/functions.h"
#include "isel/globals/symbols.h"
#include "isel/legalise/flow.h"
#include "isel/select.h"

/* ---- Addresses that are numbers */

/* Spaced out, since C++ keeps a flag in the low bit of a pointer to a member function. */
static uint32_t function_address(const Isel *s, LLVMValueRef function)
{
    return 16 * (global_number(s, function) + 1);
}

static LLVMValueRef function_at(const Isel *s, uint32_t address)
{
    return s->globals.at[address / 16 - 1];
}

/* Switches over the functions of one type whose addresses are taken. The first argument is the
 * address, and `code` is the number of the first such function. */
static Value dispatch(Isel *s, const Op *op)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(s->globals.at[op->code]);
    Builder *b = s->b;
    Body caller = s->body;
    Words cases = {0};

    append_words(&s->scratch, &cases, WORDS(op->args[0].id, new_label(b)));
    for (uint32_t i = op->code + 1; i < s->globals.count; i++)
        if (may_be_called_as(s->globals.at[i], type))
            append_words(&s->scratch, &cases,
                         WORDS(function_address(s, s->globals.at[i]), new_label(b)));
    if (cases.count / 2 > MAX_SWITCH_CASES)
        REFUSE(s, "an indirect call has more than %d possible targets", MAX_SWITCH_CASES);
    emit_void(b, SpvOpSwitch, cases.at, cases.count);

    s->body = (Body){ORDINARY, op->type};
    for (uint32_t i = 2; i < cases.count; i += 2) {
        begin_block(b, cases.at[i + 1]);
        emit_return(s, call_function(s, function_at(s, cases.at[i]), op->args + 1, op->count - 1));
    }
    begin_block(b, cases.at[1]);
    Value result = call_function(s, s->globals.at[op->code], op->args + 1, op->count - 1);
    s->body = caller;
    return result;
}

/* One more than the number of the first function that a call of this type may reach, or 0. */
static uint32_t first_target(Isel *s, LLVMTypeRef type)
{
    uint32_t first = map_get(&s->first_targets, pointer_key(type));

    need_mode(s, WHOLE_MODULE);
    for (uint32_t i = 0; !first && i < s->globals.count; i++)
        first = may_be_called_as(s->globals.at[i], type) ? i + 1 : 0;
    if (first)
        map_put(s->arena, &s->first_targets, pointer_key(type), first);
    return first;
}

/* ---- Real addresses. No cast leads to or from their storage class, so they go through integers.
 */

static bool has_real_addresses(const Isel *s)
{
    return !s->vulkan &&
           (s->mode & REAL_FUNCTION_ADDRESSES || s->target->preferred[SPV_INTEL_function_pointers]);
}

static void need_real_addresses(Isel *s, const char *feature)
{
    require_extension(s->target, SPV_INTEL_function_pointers, feature, s->failure);
    need_mode(s, REAL_FUNCTION_ADDRESSES);
}

/* Even among untyped pointers, it is typed. */
static Id code_pointer_type(Isel *s, Id signature)
{
    return INTERN(s->pool, SpvOpTypePointer, SELF, SpvStorageClassCodeSectionINTEL, signature);
}

static Value real_address(Isel *s, LLVMValueRef function)
{
    Id signature = signature_of(s, function, ORDINARY);
    Id pointer = INTERN(s->pool, SpvOpConstantFunctionPointerINTEL, code_pointer_type(s, signature),
                        SELF, refer_to(s, function, signature, false));

    return legal(s->size_type, EMIT(s->b, SpvOpConvertPtrToU, s->size_type->id, pointer));
}

static Value call_real_address(Isel *s, LLVMValueRef call, const Value *args, uint32_t count)
{
    const Type *result = type_of_value(s, call);
    Id *types = SCRATCH(s, Id, count);
    Id *operands = SCRATCH(s, Id, count);

    for (uint32_t i = 1; i < count; i++) {
        if (find_attribute(s, call, i, ATTRIBUTE_BYVAL))
            REFUSE(s, "a call through a real function pointer has no byval; pass a pointer");
        operands[i] = pack(s, args[i]);
        types[i] = args[i].type->id;
    }

    Id signature = function_type_id(s->pool, result->id, types + 1, count - 1);
    operands[0] = EMIT(s->b, SpvOpConvertUToPtr, code_pointer_type(s, signature), args[0].id);
    return unpack(s, result,
                  emit_value(s->b, SpvOpFunctionPointerCallINTEL, result->id, operands, count));
}

/* ---- Either */

Value address_of_function(Isel *s, LLVMValueRef function)
{
    /* Only the device-side enqueue builtins take a kernel's, and they go by the name. */
    bool is_callable = !is_kernel(function);

    if (has_real_addresses(s) && row_of(s, function))
        REFUSE(s, "the builtin '%s' has no address; wrap it in a function", name_of(function));
    if (is_callable && !has_real_addresses(s) && !s->target->whole_program) {
        need_mode(s, WHOLE_MODULE);
        LLVMValueRef import = import_reached_by(s, function);
        if (import)
            need_real_addresses(
                s, arena_format(&s->scratch,
                                "handing the address of '%s' to '%s', which is not linked in,",
                                name_of(function), name_of(import)));
    }

    Value address = is_callable && has_real_addresses(s)
                        ? real_address(s, function)
                        : integer(s, s->size_type, function_address(s, function));
    return convert(s, LLVMIntToPtr, address, type_of_value(s, function));
}

Value call_indirectly(Isel *s, LLVMValueRef call, Value *args, uint32_t count)
{
    Value pointer = value_of(s, LLVMGetCalledValue(call));

    if (has_real_addresses(s)) {
        args[0] = convert(s, LLVMPtrToInt, pointer, s->size_type);
        return call_real_address(s, call, args, count);
    }

    uint32_t first = first_target(s, LLVMGetCalledFunctionType(call));
    if (!first && s->vulkan)
        REFUSE(s, "an indirect call has no possible target: no function of its type has its "
                  "address taken in this module; link the targets in");
    if (!first)
        need_real_addresses(s, "an indirect call whose targets are not linked in");
    args[0] = convert(s, LLVMPtrToInt, pointer, s->i32);
    return outlined(s, "dispatch", dispatch, &(Op){type_of_value(s, call), args, count, first - 1});
}
