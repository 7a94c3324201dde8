/* The alignments that clang states for HLSL cannot be used. Structures are packed, so it promises
 * none for a member, which would be moved byte by byte; yet it promises too much for a lane of a
 * member, and in a cbuffer. Every address is a variable's plus some steps, and those tell. */
#include "shader/hlsl/prepare.h"

#include "isel/globals/symbols.h"
#include "isel/handles.h"

enum { WORD_SIZE = 4, LARGEST_ACCESS = 32, MAX_STEPS_FOLLOWED = 8 };

Step step_of(LLVMTargetDataRef layout, LLVMValueRef gep)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    Step step = {};

    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        bool is_known = LLVMIsAConstantInt(index) && LLVMGetIntTypeWidth(LLVMTypeOf(index)) <= 64;
        uint64_t count = is_known ? (uint64_t)LLVMConstIntGetSExtValue(index) : 0;

        if (LLVMGetTypeKind(LLVMTypeOf(index)) == LLVMVectorTypeKind ||
            LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
            return (Step){.strides = 1};
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            step.offset += LLVMOffsetOfElement(layout, type, (unsigned)count);
            type = LLVMStructGetTypeAtIndex(type, (unsigned)count);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        step.offset += count * LLVMABISizeOfType(layout, type);
        step.strides |= is_known ? 0 : LLVMABISizeOfType(layout, type);
    }
    return step;
}

/* In a buffer that holds a structure, the index is a member's. */
static uint64_t bits_of_elements(LLVMTargetDataRef layout, LLVMTypeRef handle, LLVMValueRef index)
{
    if (LLVMIsNull(index))
        return 0;

    bool has_members =
        is_buffer_handle(handle) &&
        LLVMGetTypeKind(LLVMGetTargetExtTypeTypeParam(handle, 0)) == LLVMStructTypeKind;
    return has_members ? 1 : element_size_of(layout, handle);
}

/* The bits of an address that making this pointer may change. */
static uint64_t bits_changed_by(LLVMTargetDataRef layout, LLVMValueRef value)
{
    if (operation_of(value) == LLVMGetElementPtr) {
        Step step = step_of(layout, value);
        return step.offset | step.strides;
    }
    if (calls(value, "llvm.spv.resource.getpointer"))
        return bits_of_elements(layout, LLVMTypeOf(LLVMGetOperand(value, 0)),
                                LLVMGetOperand(value, 1));
    return operation_of(value) == LLVMIntToPtr || calls(value, "llvm.ptrmask");
}

static uint64_t bits_changed_by_constants(LLVMTargetDataRef layout, LLVMValueRef base,
                                          unsigned depth)
{
    uint64_t bits = depth > MAX_STEPS_FOLLOWED;

    for (LLVMUseRef use = LLVMGetFirstUse(base); use && !(bits & 1); use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAConstantExpr(user))
            bits |=
                bits_changed_by(layout, user) | bits_changed_by_constants(layout, user, depth + 1);
    }
    return bits;
}

static unsigned alignment_with(uint64_t bits)
{
    bits |= LARGEST_ACCESS;
    return (unsigned)(bits & -bits);
}

/* `anywhere` has the bits that any address in the module may have. */
static unsigned alignment_at(LLVMTargetDataRef layout, LLVMValueRef pointer, uint64_t anywhere)
{
    uint64_t bits = 0;

    for (unsigned steps = 0; steps < MAX_STEPS_FOLLOWED; steps++) {
        pointer = strip_casts(pointer);
        bits |= bits_changed_by(layout, pointer);
        if (LLVMIsAAllocaInst(pointer) || LLVMIsAGlobalVariable(pointer))
            return alignment_with(bits | LLVMGetAlignment(pointer));
        if (calls(pointer, "llvm.spv.resource.getpointer"))
            return alignment_with(bits);
        if (operation_of(pointer) != LLVMGetElementPtr)
            break;
        pointer = LLVMGetOperand(pointer, 0);
    }
    return alignment_with(anywhere);
}

static void realign(LLVMTargetDataRef layout, LLVMValueRef inst, uint64_t anywhere)
{
    if ((LLVMIsALoadInst(inst) || LLVMIsAStoreInst(inst)) && !LLVMGetOrdering(inst)) {
        LLVMValueRef pointer = LLVMGetOperand(inst, LLVMIsAStoreInst(inst) != nullptr);
        LLVMSetAlignment(inst, alignment_at(layout, pointer, anywhere));
    } else if (LLVMIsAMemIntrinsic(inst)) {
        for (unsigned i = 0; i < (LLVMIsAMemSetInst(inst) ? 1 : 2); i++)
            LLVMSetInstrParamAlignment(inst, i + 1,
                                       alignment_at(layout, LLVMGetOperand(inst, i), anywhere));
    }
}

static void realign_copied_parameters(LLVMValueRef function, uint64_t anywhere)
{
    unsigned byval = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));

    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (LLVMGetEnumAttributeAtIndex(function, i + 1, byval))
            LLVMSetParamAlignment(LLVMGetParam(function, i), alignment_with(anywhere));
}

/* Then only steps can take an address off a word. */
static void align_variable(LLVMTargetDataRef layout, LLVMValueRef variable, LLVMTypeRef type)
{
    unsigned natural = LLVMTypeIsSized(type) ? LLVMABIAlignmentOfType(layout, type) : 1;
    LLVMSetAlignment(variable, MAX(MAX(LLVMGetAlignment(variable), natural), WORD_SIZE));
}

void restate_alignments(LLVMModuleRef module)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    uint64_t anywhere = WORD_SIZE;

    for (LLVMValueRef v = LLVMGetFirstGlobal(module); v; v = LLVMGetNextGlobal(v)) {
        align_variable(layout, v, LLVMGlobalGetValueType(v));
        anywhere |= bits_changed_by_constants(layout, v, 0);
    }
    FOR_EACH_IN_MODULE (inst, module) {
        if (LLVMIsAAllocaInst(inst))
            align_variable(layout, inst, LLVMGetAllocatedType(inst));
        anywhere |= bits_changed_by(layout, inst);
    }
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        realign_copied_parameters(f, anywhere);
    FOR_EACH_IN_MODULE (inst, module)
        realign(layout, inst, anywhere);
}
