/* Runtimes ignore the initialiser of a work-group variable, so each kernel that reaches such a
 * variable begins by storing it. */
#pragma once

#include "isel/context.h"

bool is_filled_by_kernels(const Isel *s, LLVMValueRef variable);
void plan_local_memory(Isel *s);
/* For the start of a kernel. */
void fill_local_memory(Isel *s, LLVMValueRef kernel);
