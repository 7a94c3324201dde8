/* Runtimes ignore the initialiser of a work-group variable, so each kernel that reaches such a
 * variable begins by storing it. */
#pragma once

#include "isel/legalise/value.h"

bool is_filled_by_kernels(const Isel *s, LLVMValueRef variable);
void plan_local_memory(Isel *s);
/* For the start of a kernel. */
void fill_local_memory(Isel *s, LLVMValueRef kernel);

/* CUDA's `extern __shared__` arrays all start at one address. An OpenCL host gives that memory its
 * size by a last, local argument of each kernel that reaches them. */
bool is_dynamic_local_memory(const Isel *s, LLVMValueRef variable);
/* The type of that parameter, or 0 if the kernel has none. */
Id dynamic_memory_parameter(Isel *s, LLVMValueRef kernel);
Value address_of_dynamic_memory(Isel *s);
