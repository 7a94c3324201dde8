/* Brings clang's HLSL output into the form that kernels have, before selection. */
#pragma once

#include "input/walk.h"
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

/* Whether the value is a call of a function whose name starts so. */
bool calls(LLVMValueRef value, const char *prefix);

#define MAKES_HANDLE "llvm.spv.resource.handlefrom"
#define MAKES_COUNTER "llvm.spv.resource.counterhandlefrom"

void forward_stored_values(Arena *arena, LLVMModuleRef module);
void find_non_uniform_values(Arena *arena, LLVMModuleRef module, Map *found);
void split_varyings(Arena *arena, LLVMModuleRef module);
void bind_resources(Interface *interface, LLVMModuleRef module);
void avoid_unasked_widths(Arena *arena, Target *target, LLVMModuleRef module);
void restate_alignments(LLVMModuleRef module);
