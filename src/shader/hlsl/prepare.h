/* Brings clang's HLSL output into the form that kernels have, before selection. */
#pragma once

#include "shader/interface.h"
#include "support/map.h"

#include <llvm-c/Target.h>

/* Does nothing to a module without a "hlsl.shader" function. Otherwise each of those becomes a
 * kernel without arguments, and each resource a variable that stands for it. */
void prepare_hlsl(Interface *interface, Target *target, LLVMModuleRef module);
/* Fills in what the attributes of an entry point say. */
void read_stage(Interface *interface, LLVMValueRef function, Kernel *kernel);

/* ---- Shared among the steps */

/* What a GEP adds to its pointer: the offset, and some multiples of the strides. */
typedef struct Step {
    uint64_t offset;
    uint64_t strides; /* or-ed together */
} Step;

Step step_of(LLVMTargetDataRef layout, LLVMValueRef gep);

static inline LLVMOpcode operation_of(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

/* Whether the value is a call of a function whose name starts so. */
bool calls(LLVMValueRef value, const char *prefix);

#define MAKES_HANDLE "llvm.spv.resource.handlefrom"
#define MAKES_COUNTER "llvm.spv.resource.counterhandlefrom"

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes no parentheses. */
#define FOR_EACH_IN_FUNCTION(inst, function)                                                       \
    for (LLVMBasicBlockRef inst##_block = LLVMGetFirstBasicBlock(function); inst##_block;          \
         inst##_block = LLVMGetNextBasicBlock(inst##_block))                                       \
        for (LLVMValueRef inst = LLVMGetFirstInstruction(inst##_block); inst;                      \
             inst = LLVMGetNextInstruction(inst))
#define FOR_EACH_IN_MODULE(inst, module)                                                           \
    for (LLVMValueRef inst##_function = LLVMGetFirstFunction(module); inst##_function;             \
         inst##_function = LLVMGetNextFunction(inst##_function))                                   \
    FOR_EACH_IN_FUNCTION(inst, inst##_function)
/* NOLINTEND(bugprone-macro-parentheses) */

void forward_stored_values(Arena *arena, LLVMModuleRef module);
void find_non_uniform_values(Arena *arena, LLVMModuleRef module, Map *found);
void split_varyings(Arena *arena, LLVMModuleRef module);
void bind_resources(Interface *interface, LLVMModuleRef module);
void avoid_unasked_widths(Arena *arena, Target *target, LLVMModuleRef module);
void restate_alignments(LLVMModuleRef module);
