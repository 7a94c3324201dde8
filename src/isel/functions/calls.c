#include "isel/functions/calls.h"

#include "isel/annotations.h"
#include "isel/blocks.h"
#include "isel/builtins/friendly.h"
#include "isel/functions/function_pointers.h"
#include "isel/functions/functions.h"
#include "isel/functions/traps.h"
#include "isel/globals/symbols.h"
#include "isel/legalise/access.h"
#include "isel/legalise/shorthand.h"
#include "isel/select.h"

static Callee *callee_of(Isel *s, LLVMValueRef function)
{
    uint32_t position = map_get(&s->callee_index, pointer_key(function));
    if (position)
        return s->callees.at[position - 1];

    Callee callee = {};
    if (LLVMIsDeclaration(function))
        find_builtin(s, function, &callee);
    if (LLVMIsDeclaration(function) && !callee.row)
        find_friendly(s, function, &callee);
    PUSH(s->arena, &s->callees, arena_copy(s->arena, &callee, sizeof callee));
    map_put(s->arena, &s->callee_index, pointer_key(function), s->callees.count);
    return s->callees.at[s->callees.count - 1];
}

const Builtin *row_of(Isel *s, LLVMValueRef value)
{
    return LLVMIsAFunction(value) ? callee_of(s, value)->row : nullptr;
}

static uint32_t abi_alignment(const Isel *s, const Type *type)
{
    return LLVMABIAlignmentOfType(s->layout, type->llvm);
}

/* Extra arguments lie one after another, each at its own alignment, where va_arg finds them. */
static Value pack_extra_arguments(Isel *s, LLVMValueRef call, const Value *args, uint32_t first,
                                  uint32_t count)
{
    const Type **copied = SCRATCH(s, const Type *, count);
    uint64_t *offsets = SCRATCH(s, uint64_t, count);
    Access access = {8};
    uint64_t size = 0;

    for (uint32_t i = first; i < count; i++) {
        copied[i] = attribute_type(s, call, i + 1, ATTRIBUTE_BYVAL);
        const Type *type = copied[i] ? copied[i] : args[i].type;
        access.alignment = MAX(access.alignment, abi_alignment(s, type));
        offsets[i] = round_up(size, abi_alignment(s, type));
        size = offsets[i] + type->size;
    }

    Value buffer = new_variable(s, int_type(s, 8), size, access.alignment);
    for (uint32_t i = first; i < count; i++) {
        Value place = add_offset(s, buffer, (int64_t)offsets[i], true);
        if (copied[i])
            copy_memory(s, place, args[i], integer(s, s->size_type, (int64_t)copied[i]->size),
                        (Access){1});
        else
            store(s, place, args[i], access_at(access, offsets[i]));
    }
    return buffer;
}

/* A va_list is one pointer, of the address space that it is itself reached through. */
Value select_va_start(Isel *s, const Op *op)
{
    Value list = op->args[0];

    store(s, list, legal(list.type, cast_storage(s, s->body.extra_arguments, list.type->storage)),
          (Access){abi_alignment(s, list.type)});
    return nothing(s);
}

Value select_va_copy(Isel *s, const Op *op)
{
    Access access = {abi_alignment(s, op->args[0].type)};

    store(s, op->args[0], load(s, op->args[0].type, op->args[1], access), access);
    return nothing(s);
}

Value select_next_argument(Isel *s, LLVMValueRef inst)
{
    const Type *type = type_of_value(s, inst);
    Value list = operand(s, inst, 0);
    Access access = {abi_alignment(s, list.type)};
    Value next = load(s, list.type, list, access);
    Value address = convert(s, LLVMPtrToInt, next, s->i32);

    next = add_index(s, next, AND(negate(s, address), INT(address, abi_alignment(s, type) - 1)), 1,
                     true);
    store(s, list, add_offset(s, next, (int64_t)type->size, true), access);
    return load(s, type, next, (Access){abi_alignment(s, type)});
}

static Id pass_argument(Isel *s, LLVMValueRef function, uint32_t index, Value value, Id type)
{
    if (value.type->kind != POINTER || value.type->is_vector)
        return pack(s, value);

    /* Only a byval parameter differs in storage from its argument, and that must be private. */
    SpvStorageClass storage = storage_of(s->pool, type);
    if (storage != value.type->storage ||
        (s->vulkan && find_attribute(s, function, index + 1, ATTRIBUTE_BYVAL))) {
        const Type *copied = attribute_type(s, function, index + 1, ATTRIBUTE_BYVAL);
        Access access = {MAX(stated_alignment(s, function, index + 1), 1)};
        Value copy = new_variable(s, copied, 1, access.alignment);
        copy_memory(s, copy, value, integer(s, s->size_type, (int64_t)copied->size), access);
        value.id = cast_storage(s, copy.id, storage);
    }
    return emit_pointer_cast(s->b, value.id, type);
}

static Value call_exactly(Isel *s, LLVMValueRef function, const Value *args, uint32_t count)
{
    Callee *callee = callee_of(s, function);
    bool traps = may_trap(s, function);
    bool inner = traps || (is_kernel(function) && !LLVMIsDeclaration(function));
    Id ids[MAX_PARAMETERS];

    if (inner)
        need_mode(s, WHOLE_MODULE);
    if (!callee->id) {
        callee->id =
            refer_to(s, function, signature_of(s, function, inner ? INNER : ORDINARY), inner);
        callee->result = type_of(s, LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    }

    const Word *parameters = definition_of(s->pool, type_of_id(s->b, callee->id)) + 3;
    for (uint32_t i = 0; i < count; i++)
        ids[i] = pass_argument(s, function, i, args[i], parameters[i]);
    if (traps)
        ids[count++] = trap_flag(s);

    Id result = emit_call(s->b, callee->id, ids, count);
    if (traps)
        leave_if_trapped(s);
    return unpack(s, callee->result, result);
}

/* Returns the number of arguments that are left. */
static uint32_t gather_extra_arguments(Isel *s, LLVMValueRef call, Value *args, uint32_t count)
{
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    uint32_t fixed = LLVMCountParamTypes(type);

    if (!LLVMIsFunctionVarArg(type))
        return count;
    args[fixed] = pack_extra_arguments(s, call, args, fixed, count);
    return fixed + 1;
}

Value call_function(Isel *s, LLVMValueRef function, const Value *args, uint32_t count)
{
    const Callee *callee = callee_of(s, function);

    if (!callee->row)
        return call_exactly(s, function, args, count);
    return callee->row->select(s, &(Op){callee->result, args, count, code_of(s, callee->row),
                                        callee->row, callee, s->instruction});
}

Value call_as_import(Isel *s, LLVMValueRef call)
{
    uint32_t count = LLVMGetNumArgOperands(call);
    Value *args = SCRATCH(s, Value, count + 1);

    for (uint32_t i = 0; i < count; i++)
        args[i] = operand(s, call, i);
    return call_exactly(s, LLVMGetCalledValue(call), args,
                        gather_extra_arguments(s, call, args, count));
}

Value select_call(Isel *s, LLVMValueRef inst)
{
    LLVMValueRef target = LLVMGetCalledValue(inst);
    LLVMValueRef function = LLVMIsAFunction(target) ? target : LLVMIsAFunction(strip_casts(target));
    uint32_t count = LLVMGetNumArgOperands(inst);
    Value few[10];
    Value *args = 1 + (count + 2 <= LENGTH(few) ? few : SCRATCH(s, Value, count + 2));

    if (!function && LLVMIsAInlineAsm(target))
        REFUSE(s, "SPIR-V has no inline assembly");
    if (function && LLVMGetCalledFunctionType(inst) != LLVMGlobalGetValueType(function))
        REFUSE(s, "'%s' is called with another type than it is declared with", name_of(function));
    if (s->vulkan)
        keep_in_loop_of_token(s, inst);
    for (uint32_t i = 0; i < count; i++)
        args[i] = operand(s, inst, i);
    if (!function || !callee_of(s, function)->row)
        count = gather_extra_arguments(s, inst, args, count);
    return function ? call_function(s, function, args, count)
                    : call_indirectly(s, inst, args - 1, count + 1);
}
