/* Spares a whole program the reading of what no kernel reaches. */
#pragma once

#include "support/arena.h"

#include <llvm-c/Core.h>

/* Reads the lazy module's functions that its kernels and variables reach, and deletes the others.
 * Of HLSL it reads them all, since any may bind a resource. */
void prune_module(Arena *arena, LLVMModuleRef module, LLVMPassManagerRef body_reader);
