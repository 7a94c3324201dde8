/* An index into an array of resources must be marked if invocations may disagree on it. The source
 * says so with NonUniformResourceIndex, but that is not enough: LLVM merges the accesses on two
 * sides of a branch into one, with an index that depends on the side. */
#include "shader/hlsl/prepare.h"

#include "isel/context.h"

#define MARKER "llvm.spv.resource.nonuniformindex"

static bool is_loop_counter(LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef next = LLVMIsABinaryOperator(LLVMGetIncomingValue(phi, i));
        if (next && LLVMGetOperand(next, 0) == phi)
            return true;
    }
    return false;
}

/* Values are not followed through variables and calls, where a marked one may hide. */
static bool starts_to_differ(LLVMValueRef inst, bool has_markers)
{
    static const char *const sources[] = {MARKER,
                                          "llvm.spv.thread.id",
                                          "llvm.spv.flattened.thread.id",
                                          "llvm.spv.subgroup.",
                                          "llvm.spv.wave.is.first.lane",
                                          "llvm.spv.resource.updatecounter",
                                          "__hlsl_wave_get_lane_index"};

    if (LLVMIsAPHINode(inst))
        return !is_loop_counter(inst);
    if (LLVMIsALoadInst(inst)) {
        unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(inst, 0)));
        return space == SPACE_INPUT ||
               (has_markers && (space == SPACE_PRIVATE || space == SPACE_STATIC));
    }
    for (size_t i = 0; i < LENGTH(sources); i++)
        if (calls(inst, sources[i]))
            return true;
    return has_markers && LLVMIsACallInst(inst) && !LLVMIsAIntrinsicInst(inst);
}

void find_non_uniform_values(Arena *arena, LLVMModuleRef module, Map *found)
{
    LLVMValueRef marker = LLVMGetNamedFunction(module, MARKER);
    bool has_markers = marker && LLVMGetFirstUse(marker);
    Vec(LLVMValueRef) pending = {};

    for (LLVMValueRef f = LLVMGetFirstFunction(module); f && has_markers;
         f = LLVMGetNextFunction(f))
        for (unsigned i = 0; i < LLVMCountParams(f); i++)
            PUSH(arena, &pending, LLVMGetParam(f, i));
    FOR_EACH_IN_MODULE (inst, module)
        if (starts_to_differ(inst, has_markers))
            PUSH(arena, &pending, inst);
    while (pending.count) {
        LLVMValueRef value = pending.at[--pending.count];
        if (map_get(found, pointer_key(value)))
            continue;
        map_put(arena, found, pointer_key(value), 1);
        for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
            PUSH(arena, &pending, LLVMGetUser(use));
    }
}
