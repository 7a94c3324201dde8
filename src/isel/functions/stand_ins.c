#include "isel/functions/stand_ins.h"

#include "input/walk.h"
#include "isel/builtins/friendly.h"
#include "isel/legalise/access.h"

static bool is_generic_pointer(Isel *s, LLVMValueRef value)
{
    const Type *type = type_of_value(s, value);
    return type->kind == POINTER && !type->is_vector && type->storage == SpvStorageClassGeneric;
}

static bool is_offset(LLVMValueRef value)
{
    return operation_of(value) == LLVMGetElementPtr;
}

static bool ends_at(Isel *s, LLVMValueRef user, LLVMValueRef pointer)
{
    return LLVMIsALoadInst(user) || LLVMIsAMemIntrinsic(user) ||
           (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer) ||
           (LLVMIsAAddrSpaceCastInst(user) && is_generic_pointer(s, user));
}

static bool is_only_accessed(Isel *s, LLVMValueRef pointer)
{
    Vec(LLVMValueRef) derived = {};

    PUSH(&s->scratch, &derived, pointer);
    for (uint32_t i = 0; i < derived.count; i++) {
        for (LLVMUseRef use = LLVMGetFirstUse(derived.at[i]); use; use = LLVMGetNextUse(use)) {
            if (is_offset(LLVMGetUser(use)))
                PUSH(&s->scratch, &derived, LLVMGetUser(use));
            else if (!ends_at(s, LLVMGetUser(use), derived.at[i]))
                return false;
        }
    }
    return true;
}

/* Looks at this one instruction's use, since other functions' bodies may not have been read. */
static bool accesses_variable(Isel *s, LLVMValueRef inst, LLVMValueRef variable)
{
    bool found = false;

    for (int i = 0; inst && i < LLVMGetNumOperands(inst); i++) {
        LLVMValueRef used = LLVMGetOperand(inst, (unsigned)i);
        LLVMValueRef base = used;
        bool is_made_generic = false;

        for (; LLVMIsAConstantExpr(base); base = LLVMGetOperand(base, 0))
            is_made_generic = !is_offset(base) ? is_generic_pointer(s, base) : is_made_generic;
        if (base != variable)
            continue;
        found = true;
        if (!is_made_generic &&
            !(is_offset(inst) ? is_only_accessed(s, inst) : ends_at(s, inst, used)))
            return false;
    }
    return found;
}

Value stand_in_for_variable(Isel *s, LLVMValueRef variable)
{
    const Builtin *row = friendly_variable(variable);

    if (!row)
        return (Value){};
    if (!accesses_variable(s, s->instruction, variable))
        REFUSE(s, "the builtin variable '%s' has no address; only load from it", name_of(variable));

    const Type *type = type_of(s, LLVMGlobalGetValueType(variable));
    Value value = read_variable(s, row, type);
    Access access = {MAX(LLVMGetAlignment(variable), (uint32_t)type->size)};
    Value copy = new_variable(s, type, 1, access.alignment);
    store(s, copy, value, access);
    return copy;
}

Value stand_in_for_parameter(Isel *s, LLVMValueRef parameter, Id copy)
{
    const Type *type = type_of_value(s, parameter);

    if (type->space != SPACE_PRIVATE && type->space != SPACE_GENERIC && !s->vulkan) {
        if (!is_only_accessed(s, parameter))
            REFUSE(s,
                   "an argument passed by value is private, so its address cannot be in "
                   "address space %u; copy it first",
                   type->space);
        type = pointer_type(s, SPACE_PRIVATE);
    }
    return legal(type, cast_storage(s, copy, type->storage));
}
