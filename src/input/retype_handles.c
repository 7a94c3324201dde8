/* Gives the handles their types. A value's type cannot change, so each is made anew, at first
 * without operands. */
#include "input/old_handles.h"

#include <llvm-c/DebugInfo.h>

typedef struct Rewriter {
    Handles *h;
    LLVMBuilderRef builder;
    Vec(LLVMValueRef) functions;    /* pairs: the old one and the new */
    Vec(LLVMValueRef) instructions; /* likewise */
    Map seen;
} Rewriter;

static LLVMTypeRef new_type_of(const Rewriter *r, LLVMValueRef value, LLVMTypeRef otherwise)
{
    const Handle *x = find_handle(r->h, value);
    return x && !x->levels ? x->type : otherwise;
}

static void pair(Rewriter *r, LLVMValueRef old, LLVMValueRef new)
{
    Handle *x = find_handle(r->h, old);
    size_t length;
    const char *name = LLVMGetValueName2(old, &length);

    name = arena_string(r->h->arena, name, length);
    LLVMSetValueName2(old, "", 0);
    LLVMSetValueName2(new, name, length);
    if (LLVMIsAInstruction(old)) {
        PUSH(r->h->arena, &r->instructions, old);
        PUSH(r->h->arena, &r->instructions, new);
    }
    if (x)
        x->replacement = new;
    if (LLVMTypeOf(old) == LLVMTypeOf(new) && !LLVMIsAFunction(old))
        LLVMReplaceAllUsesWith(old, new);
}

static void copy_attributes(Rewriter *r, LLVMValueRef old, LLVMValueRef new, LLVMAttributeIndex at)
{
    unsigned count = LLVMGetAttributeCountAtIndex(old, at);
    LLVMAttributeRef *attributes = NEW(r->h->arena, LLVMAttributeRef, count);

    LLVMGetAttributesAtIndex(old, at, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(new, at, attributes[i]);
}

static void remake_call(Rewriter *r, LLVMValueRef call, LLVMValueRef callee)
{
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef *arguments = NEW(r->h->arena, LLVMValueRef, count);

    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetPoison(LLVMTypeOf(
            i < LLVMCountParams(callee) ? LLVMGetParam(callee, i) : LLVMGetOperand(call, i)));
    LLVMPositionBuilderBefore(r->builder, call);
    LLVMValueRef new =
        LLVMBuildCall2(r->builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
    LLVMSetInstructionCallConv(new, LLVMGetInstructionCallConv(call));
    pair(r, call, new);
}

static void move_contents(Rewriter *r, LLVMValueRef old, LLVMValueRef new)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(old, &count);

    for (unsigned i = 0; i < count; i++)
        LLVMGlobalSetMetadata(new, LLVMValueMetadataEntriesGetKind(entries, i),
                              LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    LLVMSetLinkage(new, LLVMGetLinkage(old));
    LLVMSetFunctionCallConv(new, LLVMGetFunctionCallConv(old));
    copy_attributes(r, old, new, LLVMAttributeFunctionIndex);
    if (new_type_of(r, old, nullptr) == nullptr)
        copy_attributes(r, old, new, LLVMAttributeReturnIndex);
    for (unsigned i = 0; i < LLVMCountParams(old); i++) {
        if (new_type_of(r, LLVMGetParam(old, i), nullptr) == nullptr)
            copy_attributes(r, old, new, i + 1);
        pair(r, LLVMGetParam(old, i), LLVMGetParam(new, i));
    }
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(old));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(new, block);
    }
}

static void remake_function(Rewriter *r, LLVMValueRef old)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(old);
    unsigned count = LLVMCountParams(old);

    if (map_get(&r->seen, pointer_key(old)))
        return;
    map_put(r->h->arena, &r->seen, pointer_key(old), true);

    LLVMTypeRef *parameters = NEW(r->h->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        parameters[i] = new_type_of(r, LLVMGetParam(old, i), LLVMTypeOf(LLVMGetParam(old, i)));
    LLVMValueRef new =
        LLVMAddFunction(LLVMGetGlobalParent(old), "",
                        LLVMFunctionType(new_type_of(r, old, LLVMGetReturnType(type)), parameters,
                                         count, LLVMIsFunctionVarArg(type)));
    pair(r, old, new);
    move_contents(r, old, new);
    PUSH(r->h->arena, &r->functions, old);
    PUSH(r->h->arena, &r->functions, new);
    for (LLVMUseRef use = LLVMGetFirstUse(old); use; use = LLVMGetNextUse(use))
        if (called_function(LLVMGetUser(use)) == old &&
            LLVMGetCalledFunctionType(LLVMGetUser(use)) == type)
            remake_call(r, LLVMGetUser(use), new);
}

static LLVMTypeRef with_handles(LLVMTypeRef type, LLVMTypeRef handle, unsigned depth)
{
    if (is_llvm_pointer(type) || depth > MAX_HANDLE_LEVELS)
        return is_llvm_pointer(type) ? handle : type;
    return LLVMArrayType2(with_handles(LLVMGetElementType(type), handle, depth + 1),
                          LLVMGetArrayLength2(type));
}

/* Returns null for an instruction that can stay. */
static LLVMValueRef remake_instruction(Rewriter *r, const Handle *x)
{
    LLVMBuilderRef b = r->builder;
    LLVMValueRef old = x->value;

    LLVMPositionBuilderBefore(b, old);
    if (x->levels == 1 && LLVMIsAAllocaInst(old) && holds_only_pointers(LLVMGetAllocatedType(old)))
        return LLVMBuildArrayAlloca(b, with_handles(LLVMGetAllocatedType(old), x->type, 0),
                                    LLVMGetOperand(old, 0), "");
    if (x->levels == 1 && LLVMIsAGetElementPtrInst(old) && passes_on(old, 1)) {
        unsigned count = LLVMGetNumIndices(old);
        LLVMValueRef *indices = NEW(r->h->arena, LLVMValueRef, count);
        for (unsigned i = 0; i < count; i++)
            indices[i] = LLVMGetOperand(old, 1 + i);
        LLVMValueRef base = LLVMGetOperand(old, 0);
        LLVMTypeRef element = with_handles(LLVMGetGEPSourceElementType(old), x->type, 0);
        return LLVMIsAConstant(base) ? nullptr
                                     : LLVMBuildGEP2(b, element, base, indices, count, "");
    }
    if (x->levels)
        return nullptr;
    if (LLVMIsALoadInst(old))
        return LLVMBuildLoad2(b, x->type, LLVMGetOperand(old, 0), "");
    if (LLVMIsAPHINode(old)) {
        LLVMValueRef phi = LLVMBuildPhi(b, x->type, "");
        for (unsigned i = 0; i < LLVMCountIncoming(old); i++)
            LLVMAddIncoming(phi, (LLVMValueRef[]){LLVMGetPoison(x->type)},
                            (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(old, i)}, 1);
        return phi;
    }
    if (!passes_on(old, 0))
        return nullptr;
    /* A freeze stands for a cast, and keeps the builder from folding a choice. */
    LLVMValueRef frozen = LLVMBuildFreeze(b, LLVMGetPoison(x->type), "");
    return LLVMIsASelectInst(old) ? LLVMBuildSelect(b, LLVMGetOperand(old, 0), frozen, frozen, "")
                                  : frozen;
}

/* OpenCL's null handles are constant pointers of one value or another. */
static LLVMValueRef as_type(const Rewriter *r, LLVMValueRef value, LLVMTypeRef type)
{
    const Handle *x = find_handle(r->h, value);

    if (LLVMTypeOf(value) == type)
        return value;
    if (x && x->replacement)
        return x->replacement;
    if (!LLVMIsAConstant(value))
        return value;
    return LLVMIsUndef(value) || strstr(LLVMGetTargetExtTypeName(type), "Image")
               ? LLVMGetPoison(type)
               : LLVMConstNull(type);
}

static void fill_in(const Rewriter *r, LLVMValueRef old, LLVMValueRef new)
{
    unsigned count =
        called_function(new) ? LLVMGetNumArgOperands(new) : (unsigned)LLVMGetNumOperands(new);

    for (unsigned i = 0; i < count; i++)
        LLVMSetOperand(new, i,
                       as_type(r, LLVMGetOperand(old, i), LLVMTypeOf(LLVMGetOperand(new, i))));
    LLVMInstructionSetDebugLoc(new, LLVMInstructionGetDebugLoc(old));
}

/* Stores and returns have no type of their own, so they only get a new operand. */
static void redirect_stores(const Rewriter *r, const Handle *x)
{
    LLVMValueRef address = x->replacement ? x->replacement : x->value;

    for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
        if (store && LLVMGetOperand(store, 0) != address &&
            is_llvm_pointer(LLVMTypeOf(LLVMGetOperand(store, 0))))
            LLVMSetOperand(store, 0, as_type(r, LLVMGetOperand(store, 0), x->type));
    }
}

static void redirect_returns(const Rewriter *r, const Handle *x)
{
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(x->replacement); block;
         block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef last = LLVMIsAReturnInst(LLVMGetLastInstruction(block));
        if (last)
            LLVMSetOperand(last, 0, as_type(r, LLVMGetOperand(last, 0), x->type));
    }
}

static void refuse_pointer_uses(const Rewriter *r)
{
    FOR_EACH (x, &r->h->list)
        if (!x->levels && !LLVMIsAFunction(x->value) &&
            (!x->replacement || LLVMGetFirstUse(x->value)))
            fail(r->h->arena->failure,
                 "this IR has a pointer where it means a %s, and computes with that pointer; use "
                 "clang 17 or later",
                 LLVMGetTargetExtTypeName(x->type));
}

static void erase_the_old(const Rewriter *r)
{
    for (uint32_t i = 0; i < r->instructions.count; i += 2)
        for (int k = LLVMGetNumOperands(r->instructions.at[i]); k--;)
            LLVMSetOperand(r->instructions.at[i], (unsigned)k, nullptr);
    refuse_pointer_uses(r);
    for (uint32_t i = 0; i < r->instructions.count; i += 2)
        LLVMInstructionEraseFromParent(r->instructions.at[i]);
    for (uint32_t i = 0; i < r->functions.count; i += 2) {
        LLVMValueRef old = r->functions.at[i];
        LLVMReplaceAllUsesWith(old, LLVMConstPointerCast(r->functions.at[i + 1], LLVMTypeOf(old)));
        LLVMDeleteFunction(old);
    }
}

void retype_handles(Handles *h)
{
    Rewriter r = {h, LLVMCreateBuilderInContext(h->context)};

    FOR_EACH (x, &h->list)
        if (!x->levels && !LLVMIsAInstruction(x->value))
            remake_function(&r,
                            LLVMIsAArgument(x->value) ? LLVMGetParamParent(x->value) : x->value);
    FOR_EACH (x, &h->list) {
        LLVMValueRef new =
            LLVMIsAInstruction(x->value) && !x->replacement ? remake_instruction(&r, x) : nullptr;
        if (new)
            pair(&r, x->value, new);
    }
    LLVMDisposeBuilder(r.builder);

    for (uint32_t i = 0; i < r.instructions.count; i += 2)
        fill_in(&r, r.instructions.at[i], r.instructions.at[i + 1]);
    FOR_EACH (x, &h->list) {
        if (LLVMIsAFunction(x->value) && !x->levels)
            redirect_returns(&r, x);
        else if (!LLVMIsAFunction(x->value) && x->levels == 1)
            redirect_stores(&r, x);
    }
    erase_the_old(&r);
}
