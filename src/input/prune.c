#include "input/prune.h"

#include "input/walk.h"
#include "support/map.h"

/* Functions, and the constants that may lead to them. */
typedef struct Reached {
    Arena *arena;
    Vec(LLVMValueRef) list;
    Map seen;
} Reached;

static void reach(Reached *r, LLVMValueRef value)
{
    if (map_get(&r->seen, pointer_key(value)))
        return;
    map_put(r->arena, &r->seen, pointer_key(value), true);
    PUSH(r->arena, &r->list, value);
}

static void reach_operands(Reached *r, LLVMValueRef user)
{
    for (int i = LLVMGetNumOperands(user); i--;) {
        LLVMValueRef operand = LLVMIsAConstant(LLVMGetOperand(user, (unsigned)i));
        if (operand && !LLVMIsAConstantInt(operand) && !LLVMIsAGlobalVariable(operand))
            reach(r, operand);
    }
}

/* No body has been read yet, so a use is by a variable or an alias. */
static void reach_roots(Reached *r, LLVMModuleRef module)
{
    bool is_hlsl = false;

    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        is_hlsl |= LLVMGetStringAttributeAtIndex(f, LLVMAttributeFunctionIndex, "hlsl.shader",
                                                 strlen("hlsl.shader")) != nullptr;
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        if (is_hlsl || is_kernel(f) || LLVMGetFirstUse(f))
            reach(r, f);
}

void prune_module(Arena *arena, LLVMModuleRef module, LLVMPassManagerRef body_reader)
{
    Reached r = {arena};

    reach_roots(&r, module);
    for (uint32_t i = 0; i < r.list.count; i++) {
        LLVMValueRef value = r.list.at[i];
        if (!LLVMIsAFunction(value)) {
            reach_operands(&r, value);
        } else if (!LLVMIsDeclaration(value)) {
            LLVMRunFunctionPassManager(body_reader, value);
            FOR_EACH_IN_FUNCTION (inst, value)
                reach_operands(&r, inst);
        }
    }
    for (LLVMValueRef f = LLVMGetFirstFunction(module), next; f; f = next) {
        next = LLVMGetNextFunction(f);
        if (!map_get(&r.seen, pointer_key(f)) && !LLVMGetFirstUse(f))
            LLVMDeleteFunction(f);
    }
}
