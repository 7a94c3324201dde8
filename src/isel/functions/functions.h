/* Functions and kernels: their signatures, and everything around their blocks. */
#pragma once

#include "isel/legalise/value.h"

/* It follows from the declaration alone, so that modules link and functions compile apart.
 * After the IR's parameters come a pointer to a variadic function's extra arguments, and then the
 * trap flag of an inner function that may trap, or a kernel's dynamic local memory. */
Id signature_of(Isel *s, LLVMValueRef function, Role role);

/* Whether clang made it of a block: as the block's code, or as a kernel for device-side enqueue. */
bool is_block(LLVMValueRef function);

Code select_function(Isel *s, LLVMValueRef function, Role role);
/* For the preamble. Each is a function that calls its aliasee. */
void export_function_aliases(Isel *s);

/* The scalar or vector that OpenCL C calls `name`, such as "uchar4", or null. Whatever follows the
 * name is left in `rest`. */
const Type *opencl_type_named(Isel *s, const char *name, const char **rest);
