/* LLVM makes array indices and loop counters 64 bits wide, and narrows other integers to 8 or 16.
 * A shader must not need a device feature for that, so those widths are emulated unless its
 * resources have them, or an operation that emulation would make slow or refuse. */
#include "shader/hlsl/prepare.h"

#include "isel/context.h"

enum { HALF = 1 << 30 };

/* The widths of the integers in a type, or-ed together with HALF if it has one. `seen` holds types
 * that were counted. */
static unsigned widths_in(Arena *arena, Map *seen, LLVMTypeRef type, unsigned depth)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    unsigned widths = 0;

    if (kind == LLVMIntegerTypeKind)
        return LLVMGetIntTypeWidth(type);
    if (kind == LLVMHalfTypeKind)
        return HALF;
    if (depth > MAX_NESTING || map_get(seen, pointer_key(type)))
        return 0;
    map_put(arena, seen, pointer_key(type), 1);
    if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind)
        return widths_in(arena, seen, LLVMGetElementType(type), depth + 1);
    if (kind == LLVMTargetExtTypeKind && LLVMGetTargetExtTypeNumTypeParams(type))
        return widths_in(arena, seen, LLVMGetTargetExtTypeTypeParam(type, 0), depth + 1);
    for (unsigned i = 0; kind == LLVMStructTypeKind && i < LLVMCountStructElementTypes(type); i++)
        widths |= widths_in(arena, seen, LLVMStructGetTypeAtIndex(type, i), depth + 1);
    return widths;
}

/* The value whose type the instruction wants the device to have, or null. */
static LLVMValueRef demanding_value(LLVMValueRef inst)
{
    switch (LLVMGetInstructionOpcode(inst)) {
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return inst;
    case LLVMLoad: return LLVMGetOrdering(inst) ? inst : nullptr;
    case LLVMStore: return LLVMGetOrdering(inst) ? LLVMGetOperand(inst, 0) : nullptr;
    case LLVMCall:
        return calls(inst, "llvm.spv.") || calls(inst, "_Z20__spirv_SpecConstant") ? inst : nullptr;
    default: return nullptr;
    }
}

/* Likewise, if that type has 64 bits. */
static LLVMValueRef laborious_value(LLVMValueRef inst)
{
    switch (LLVMGetInstructionOpcode(inst)) {
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
    case LLVMFPToUI:
    case LLVMFPToSI: return inst;
    case LLVMUIToFP:
    case LLVMSIToFP: return LLVMGetOperand(inst, 0);
    default: return nullptr;
    }
}

void avoid_unasked_widths(Arena *arena, Target *target, LLVMModuleRef module)
{
    Map seen[2] = {};
    unsigned widths = 0;

    for (LLVMValueRef v = LLVMGetFirstGlobal(module); v; v = LLVMGetNextGlobal(v))
        if (LLVMIsDeclaration(v))
            widths |= widths_in(arena, &seen[0], LLVMGlobalGetValueType(v), 0);
    FOR_EACH_IN_MODULE (inst, module) {
        if (demanding_value(inst))
            widths |= widths_in(arena, &seen[0], LLVMTypeOf(demanding_value(inst)), 0);
        else if (laborious_value(inst))
            widths |= widths_in(arena, &seen[1], LLVMTypeOf(laborious_value(inst)), 0) & 64;
    }
    rule_out(target, SpvCapabilityInt8);
    rule_out(target, SpvCapabilityStorageBuffer8BitAccess);
    if (!(widths & (16 | HALF)))
        rule_out(target, SpvCapabilityStorageBuffer16BitAccess);
    if (!(widths & 16))
        rule_out(target, SpvCapabilityInt16);
    if (!(widths & 64))
        rule_out(target, SpvCapabilityInt64);
}
