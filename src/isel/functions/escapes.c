/* One pass puts values in the same group if one may be made from the other, or be stored where the
 * other points. An address can cross only if its group has something that another module sees. */
#include "isel/functions/escapes.h"

#include "input/walk.h"
#include "isel/builtins/friendly.h"
#include "isel/functions/calls.h"
#include "isel/functions/function_pointers.h"
#include "isel/globals/local_memory.h"
#include "isel/globals/symbols.h"

typedef struct Group {
    uint32_t parent;
    bool meets_integers; /* one of its pointers is cast to or from an integer */
    LLVMValueRef border;
} Group;

typedef struct Escapes {
    Vec(Group) groups; /* 0 stands for what cannot lead to an address */
    Map index;
    Vec(LLVMValueRef) constants; /* whose operands are still to be joined to them */
    bool follows_integers;
} Escapes;

static uint32_t root_of(const Escapes *e, uint32_t group)
{
    Group *groups = e->groups.at;

    while (groups[group].parent != group)
        group = groups[group].parent = groups[groups[group].parent].parent;
    return group;
}

/* Returns the group that has both. */
static uint32_t join(const Escapes *e, uint32_t first, uint32_t second)
{
    Group *kept = &e->groups.at[root_of(e, first ? first : second)];
    Group *other = &e->groups.at[root_of(e, second ? second : first)];

    kept->meets_integers |= other->meets_integers;
    kept->border = kept->border ? kept->border : other->border;
    return other->parent = kept->parent;
}

static uint32_t group_at(Isel *s, uint64_t key)
{
    Escapes *e = s->escapes;

    if (!map_get(&e->index, key)) {
        map_put(s->arena, &e->index, key, e->groups.count);
        PUSH(s->arena, &e->groups, {e->groups.count});
    }
    return map_get(&e->index, key);
}

/* Allocators, C++'s type descriptions and LLVM's own lists neither call what they are given nor
 * give anything to call. */
static bool is_inert(LLVMValueRef global)
{
    static const char *const prefixes[] = {"_Znw", "_Zna", "_Zdl", "_Zda", "_ZTI"};
    const char *name = name_of(global);

    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (starts_with(name, prefixes[i]))
            return true;
    return strcmp(name, "malloc") == 0 || strcmp(name, "free") == 0 ||
           LLVMGetLinkage(global) == LLVMAppendingLinkage;
}

static bool may_lead_to_address(const Isel *s, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);

    if (LLVMIsAGlobalValue(value))
        return !is_inert(value);
    if (LLVMIsConstant(value))
        return LLVMGetNumOperands(value) && !LLVMIsABlockAddress(value);
    if (LLVMIsAPtrToIntInst(value))
        return true;
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        type = LLVMGetElementType(type);
    switch (LLVMGetTypeKind(type)) {
    case LLVMPointerTypeKind:
    case LLVMStructTypeKind:
    case LLVMArrayTypeKind: return true;
    case LLVMIntegerTypeKind:
        return s->escapes->follows_integers && LLVMGetIntTypeWidth(type) >= 32;
    default: return false;
    }
}

static uint32_t group_of(Isel *s, LLVMValueRef value)
{
    if (!may_lead_to_address(s, value))
        return 0;
    if (LLVMIsConstant(value) && !LLVMIsAFunction(value) &&
        !map_get(&s->escapes->index, pointer_key(value)))
        PUSH(s->arena, &s->escapes->constants, value);
    return group_at(s, pointer_key(value));
}

/* Of a function's result and of its extra arguments. */
static uint32_t group_of_result(Isel *s, LLVMValueRef function)
{
    return group_at(s, pointer_key(function) | 1);
}

static void join_if_both(const Isel *s, uint32_t first, uint32_t second)
{
    if (first && second)
        join(s->escapes, first, second);
}

/* HIP's optimiser changes a pointer's address space by way of an integer that has no other use. */
static bool casts_pointer_and_integer(LLVMValueRef value)
{
    LLVMOpcode opcode = operation_of(value);
    LLVMUseRef use = opcode == LLVMPtrToInt ? LLVMGetFirstUse(value) : nullptr;

    if (use && !LLVMGetNextUse(use) && LLVMIsAIntToPtrInst(LLVMGetUser(use)))
        return false;
    return opcode == LLVMPtrToInt || opcode == LLVMPtrToAddr ||
           (opcode == LLVMIntToPtr && !LLVMIsAPtrToIntInst(LLVMGetOperand(value, 0)));
}

static void join_operands(Isel *s, LLVMValueRef user, int count)
{
    uint32_t group = group_of(s, user);

    /* An index does not change which object an address is in. */
    for (int i = 0; i < (operation_of(user) == LLVMGetElementPtr ? 1 : count); i++)
        group = join(s->escapes, group, group_of(s, LLVMGetOperand(user, (unsigned)i)));
    if (group && casts_pointer_and_integer(user))
        s->escapes->groups.at[group].meets_integers = true;
}

/* All the targets of an indirect call have been joined to the first. */
static void join_call(Isel *s, LLVMValueRef call)
{
    LLVMValueRef called = LLVMGetCalledValue(call);
    LLVMValueRef callee = LLVMIsAFunction(LLVMIsConstant(called) ? strip_casts(called) : nullptr);
    unsigned count = LLVMGetNumArgOperands(call);

    if (callee && (LLVMGetIntrinsicID(callee) || row_of(s, callee))) {
        join_operands(s, call, (int)count);
        if (starts_with(name_of(callee), "llvm.va_start"))
            join_if_both(
                s, group_of(s, LLVMGetOperand(call, 0)),
                group_of_result(s, LLVMGetBasicBlockParent(LLVMGetInstructionParent(call))));
        return;
    }
    callee = callee ? callee : first_target(s, LLVMGetCalledFunctionType(call));
    if (!callee || (is_inert(callee) && LLVMIsDeclaration(callee)))
        return;
    join_if_both(s, group_of(s, call), group_of_result(s, callee));
    for (unsigned i = 0; i < count; i++)
        join_if_both(s, group_of(s, LLVMGetOperand(call, i)),
                     i < LLVMCountParams(callee) ? group_of(s, LLVMGetParam(callee, i))
                                                 : group_of_result(s, callee));
}

/* The optimiser turns a short memcpy into a load and a store of an integer. */
static void join_copy(Isel *s, LLVMValueRef store)
{
    LLVMValueRef load = LLVMIsALoadInst(LLVMGetOperand(store, 0));

    if (load && LLVMStoreSizeOfType(s->layout, LLVMTypeOf(load)) >= s->size_type->size)
        join_if_both(s, group_of(s, LLVMGetOperand(load, 0)),
                     group_of(s, LLVMGetOperand(store, 1)));
}

static void join_function(Isel *s, LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    LLVMValueRef first = has_address_taken(function) ? first_target(s, type) : function;

    join(s->escapes, group_of_result(s, first), group_of_result(s, function));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        join(s->escapes, group_of(s, LLVMGetParam(first, i)),
             group_of(s, LLVMGetParam(function, i)));
    FOR_EACH_IN_FUNCTION (inst, function) {
        if (LLVMIsACallInst(inst))
            join_call(s, inst);
        else if (LLVMIsAReturnInst(inst) && LLVMGetNumOperands(inst))
            join_if_both(s, group_of(s, LLVMGetOperand(inst, 0)), group_of_result(s, function));
        else
            join_operands(s, inst, LLVMGetNumOperands(inst));
        if (LLVMIsAStoreInst(inst))
            join_copy(s, inst);
    }
}

static void mark_group(const Isel *s, uint32_t group, LLVMValueRef border)
{
    Group *root = &s->escapes->groups.at[root_of(s->escapes, group)];

    if (group && !root->border)
        root->border = border;
}

static void mark_border(Isel *s, LLVMValueRef global)
{
    LLVMValueRef function = LLVMIsAFunction(strip_casts(global));

    mark_group(s, function ? group_of_result(s, function) : group_of(s, global), global);
    for (unsigned i = 0; function && i < LLVMCountParams(function); i++)
        mark_group(s, group_of(s, LLVMGetParam(function, i)), global);
}

static bool is_imported(Isel *s, LLVMValueRef global)
{
    if (!LLVMIsDeclaration(global) || is_inert(global))
        return false;
    if (LLVMIsAFunction(global))
        return !LLVMGetIntrinsicID(global) && !row_of(s, global);
    return !friendly_variable(global) && !is_dynamic_local_memory(s, global);
}

/* A program with a kernel exports whatever its source did not make static, and mostly to no one.
 * It is not refused for that: a module that imported it would be. */
static void mark_borders(Isel *s)
{
    bool are_exports_used = !has_kernel(s) || s->target->allowed[SPV_INTEL_function_pointers];

    FOR_EACH (global, &s->globals)
        if (is_imported(s, *global) ||
            (are_exports_used && must_export(s, *global) && !is_entry_point(s, *global)))
            mark_border(s, *global);
    for (LLVMValueRef a = LLVMGetFirstGlobalAlias(s->module); a; a = LLVMGetNextGlobalAlias(a))
        if (are_exports_used && must_export(s, a))
            mark_border(s, a);
}

static void form_groups(Isel *s, bool follows_integers)
{
    Escapes *e = s->escapes = NEW(s->arena, Escapes, 1);

    e->follows_integers = follows_integers;
    PUSH(s->arena, &e->groups, {});
    FOR_EACH (global, &s->globals) {
        if (LLVMIsAFunction(*global))
            join_function(s, *global);
        else
            group_of(s, *global);
    }
    mark_borders(s);
    for (uint32_t i = 0; i < e->constants.count; i++)
        join_operands(s, e->constants.at[i], LLVMGetNumOperands(e->constants.at[i]));
}

/* Integers would join most groups, so they count only once an address may be one. */
LLVMValueRef border_crossed_by(Isel *s, LLVMValueRef address)
{
    if (!s->escapes)
        form_groups(s, false);

    uint32_t root = root_of(s->escapes, group_of(s, address));
    if (!s->escapes->groups.at[root].meets_integers || s->escapes->follows_integers)
        return s->escapes->groups.at[root].border;
    form_groups(s, true);
    return border_crossed_by(s, address);
}
