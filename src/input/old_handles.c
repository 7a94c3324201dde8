/* Finds every value that is, or leads to, one of the handles that are known. */
#include "input/old_handles.h"

bool holds_only_pointers(LLVMTypeRef type)
{
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        type = LLVMGetElementType(type);
    return is_llvm_pointer(type);
}

static void add(Handles *h, LLVMValueRef value, LLVMTypeRef type, unsigned levels)
{
    if (levels > MAX_HANDLE_LEVELS || find_handle(h, value))
        return;
    PUSH(h->arena, &h->list, {value, type, levels});
    map_put(h->arena, &h->index, pointer_key(value), h->list.count);
}

void add_handle(Handles *h, LLVMValueRef value, LLVMTypeRef type, unsigned levels)
{
    if (is_llvm_pointer(LLVMTypeOf(value)) && !LLVMIsAConstant(value))
        add(h, value, type, levels);
}

bool passes_on(LLVMValueRef inst, unsigned levels)
{
    switch (LLVMGetInstructionOpcode(inst)) {
    case LLVMPHI:
    case LLVMSelect:
    case LLVMFreeze:
    case LLVMBitCast:
    case LLVMAddrSpaceCast: return true;
    case LLVMGetElementPtr: return levels && holds_only_pointers(LLVMGetGEPSourceElementType(inst));
    default: return false;
    }
}

static void follow_result(Handles *h, Handle function)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function.value); use; use = LLVMGetNextUse(use))
        if (called_function(LLVMGetUser(use)) == function.value)
            add_handle(h, LLVMGetUser(use), function.type, function.levels);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function.value); block;
         block = LLVMGetNextBasicBlock(block))
        if (LLVMIsAReturnInst(LLVMGetLastInstruction(block)))
            add_handle(h, LLVMGetOperand(LLVMGetLastInstruction(block), 0), function.type,
                       function.levels);
}

static void follow_parameter(Handles *h, Handle parameter)
{
    LLVMValueRef function = LLVMGetParamParent(parameter.value);
    unsigned index = 0;

    while (LLVMGetParam(function, index) != parameter.value)
        index++;
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (called_function(LLVMGetUser(use)) == function &&
            index < LLVMGetNumArgOperands(LLVMGetUser(use)))
            add_handle(h, LLVMGetOperand(LLVMGetUser(use), index), parameter.type,
                       parameter.levels);
}

static bool returns_pointer(LLVMValueRef function)
{
    return is_llvm_pointer(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
}

static void follow_origin(Handles *h, Handle x)
{
    LLVMValueRef callee = called_function(x.value);

    if (LLVMIsAArgument(x.value))
        follow_parameter(h, x);
    else if (LLVMIsALoadInst(x.value))
        add_handle(h, LLVMGetOperand(x.value, 0), x.type, x.levels + 1);
    else if (callee && returns_pointer(callee) && (!x.levels || !LLVMIsDeclaration(callee)))
        add(h, callee, x.type, x.levels);
    else if (passes_on(x.value, x.levels))
        for (int i = 0; i < LLVMGetNumOperands(x.value); i++)
            add_handle(h, LLVMGetOperand(x.value, (unsigned)i), x.type, x.levels);
}

static void follow_use(Handles *h, Handle x, LLVMValueRef user)
{
    LLVMValueRef callee = called_function(user);

    if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == x.value)
        add_handle(h, LLVMGetOperand(user, 1), x.type, x.levels + 1);
    else if (LLVMIsAStoreInst(user) && x.levels)
        add_handle(h, LLVMGetOperand(user, 0), x.type, x.levels - 1);
    else if (LLVMIsALoadInst(user) && x.levels)
        add_handle(h, user, x.type, x.levels - 1);
    else if (LLVMIsAReturnInst(user))
        add(h, LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)), x.type, x.levels);
    else if (passes_on(user, x.levels))
        add_handle(h, user, x.type, x.levels);

    /* Such a declaration as memcpy takes the addresses of all manner of things. */
    if (!callee || LLVMGetIntrinsicID(callee) || (x.levels && LLVMIsDeclaration(callee)))
        return;
    for (unsigned i = 0; i < MIN(LLVMCountParams(callee), LLVMGetNumArgOperands(user)); i++)
        if (LLVMGetOperand(user, i) == x.value)
            add_handle(h, LLVMGetParam(callee, i), x.type, x.levels);
}

void follow_handles(Handles *h)
{
    for (uint32_t i = 0; i < h->list.count; i++) {
        Handle x = h->list.at[i];
        if (LLVMIsAFunction(x.value)) {
            follow_result(h, x);
            continue;
        }
        follow_origin(h, x);
        for (LLVMUseRef use = LLVMGetFirstUse(x.value); use; use = LLVMGetNextUse(use))
            follow_use(h, x, LLVMGetUser(use));
    }
}
