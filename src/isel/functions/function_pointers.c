#include "isel/functions/function_pointers.h"

#include "isel/annotations.h"
#include "isel/functions/calls.h"
#include "isel/functions/escapes.h"
#include "isel/functions/functions.h"
#include "isel/globals/symbols.h"
#include "isel/legalise/flow.h"
#include "isel/select.h"

/* ---- What an indirect call may reach */

/* Functions whose addresses are taken, chained by type. Each is one more than its number. */
typedef struct Targets {
    Map first;
    uint32_t *next;
} Targets;

bool has_address_taken(LLVMValueRef function)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsACallInst(user) ||
            use != LLVMGetOperandUse(user, (unsigned)LLVMGetNumOperands(user) - 1))
            return true;
    }
    return false;
}

LLVMValueRef first_target(Isel *s, LLVMTypeRef type)
{
    if (!s->targets) {
        need_mode(s, WHOLE_MODULE);
        s->targets = NEW(s->arena, Targets, 1);
        s->targets->next = NEW(s->arena, uint32_t, s->globals.count + 1);
        for (uint32_t i = s->globals.count; i && LLVMIsAFunction(s->globals.at[i - 1]); i--) {
            if (!has_address_taken(s->globals.at[i - 1]))
                continue;
            uint64_t key = pointer_key(LLVMGlobalGetValueType(s->globals.at[i - 1]));
            s->targets->next[i] = map_get(&s->targets->first, key);
            map_put(s->arena, &s->targets->first, key, i);
        }
    }

    uint32_t first = map_get(&s->targets->first, pointer_key(type));
    return first ? s->globals.at[first - 1] : nullptr;
}

/* ---- Addresses that are numbers */

/* C++ keeps a flag in the low bit of a pointer to a member function. */
enum { SPACING = 16 };

/* Switches over the functions of one type whose addresses are taken. The first argument is the
 * address, and `code` is the number of the first such function. */
static Value dispatch(Isel *s, const Op *op)
{
    Builder *b = s->b;
    Body caller = s->body;
    Words cases = {};

    append_words(&s->scratch, &cases, WORDS(op->args[0].id, new_label(b)));
    for (uint32_t i = s->targets->next[op->code + 1]; i; i = s->targets->next[i])
        append_words(&s->scratch, &cases, WORDS(SPACING * i, new_label(b)));
    if (cases.count / 2 > MAX_SWITCH_CASES)
        REFUSE(s, "an indirect call has more than %d possible targets", MAX_SWITCH_CASES);
    emit_void(b, SpvOpSwitch, cases.at, cases.count);

    s->body = (Body){ORDINARY, op->type};
    for (uint32_t i = 2; i < cases.count; i += 2) {
        LLVMValueRef function = s->globals.at[cases.at[i] / SPACING - 1];
        begin_block(b, cases.at[i + 1]);
        emit_return(s, call_function(s, function, op->args + 1, op->count - 1));
    }
    begin_block(b, cases.at[1]);
    Value result = call_function(s, s->globals.at[op->code], op->args + 1, op->count - 1);
    s->body = caller;
    return result;
}

/* ---- Real addresses. Their storage class has no casts, so they go through integers. */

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

/* `use` says what is done with the address. */
static void check_stays_inside(Isel *s, LLVMValueRef address, const char *use)
{
    if (has_real_addresses(s) || s->target->whole_program)
        return;
    need_mode(s, WHOLE_MODULE);

    LLVMValueRef border = border_crossed_by(s, address);
    if (border)
        need_real_addresses(
            s, arena_format(&s->scratch,
                            "%s may cross to or from another module through '%s'; unless both are "
                            "compiled together, each",
                            use, name_of(border)));
}

Value address_of_function(Isel *s, LLVMValueRef function)
{
    /* Only the device-side enqueue builtins take a kernel's, and they go by the name. No one calls
     * the address that a block holds. */
    bool is_callable = !is_kernel(function);
    bool is_variadic = LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));

    if (row_of(s, function) && (is_variadic || has_real_addresses(s)))
        REFUSE(s, "the builtin '%s' has no address; wrap it in a function", name_of(function));
    if (is_callable && !is_block(function))
        check_stays_inside(s, function,
                           arena_format(&s->scratch, "the address of '%s'", name_of(function)));

    Value address = is_callable && has_real_addresses(s)
                        ? real_address(s, function)
                        : integer(s, s->size_type, SPACING * (global_number(s, function) + 1LL));
    return convert(s, LLVMIntToPtr, address, type_of_value(s, function));
}

Value call_indirectly(Isel *s, LLVMValueRef call, Value *args, uint32_t count)
{
    Value pointer = value_of(s, LLVMGetCalledValue(call));

    if (has_real_addresses(s)) {
        args[0] = convert(s, LLVMPtrToInt, pointer, s->size_type);
        return call_real_address(s, call, args, count);
    }

    LLVMValueRef first = first_target(s, LLVMGetCalledFunctionType(call));
    if (!first && s->vulkan)
        REFUSE(s, "an indirect call has no possible target: no function of its type has its "
                  "address taken in this module; link the targets in");
    if (!first)
        need_real_addresses(s, "an indirect call whose targets are not linked in");
    check_stays_inside(s, LLVMGetCalledValue(call), "the address that is called");
    args[0] = convert(s, LLVMPtrToInt, pointer, s->i32);
    return outlined(s, "dispatch", dispatch,
                    &(Op){type_of_value(s, call), args, count, global_number(s, first)});
}
