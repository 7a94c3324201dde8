/* Private copies of what the IR has in another address space: builtin variables, and arguments
 * passed by value. A pointer to one is private whatever its type in the IR, so it may only be
 * accessed, offset, or made generic. */
#pragma once

#include "isel/legalise/value.h"

/* Gives a value without a type unless the variable is one of SPIR-V's builtins. */
Value stand_in_for_variable(Isel *s, LLVMValueRef variable);
/* `copy` points to Function memory. */
Value stand_in_for_parameter(Isel *s, LLVMValueRef parameter, Id copy);
