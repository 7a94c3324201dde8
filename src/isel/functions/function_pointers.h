/* A function's address is a number that only the module's own indirect calls understand. Where it
 * must mean something outside the module, all of them are SPV_INTEL_function_pointers' instead. */
#pragma once

#include "isel/legalise/value.h"

Value address_of_function(Isel *s, LLVMValueRef function);
/* `args[0]` is free for the address. */
Value call_indirectly(Isel *s, LLVMValueRef call, Value *args, uint32_t count);

/* Both need every body. The second gives the first function of a type whose address is taken. */
bool has_address_taken(LLVMValueRef function);
LLVMValueRef first_target(Isel *s, LLVMTypeRef type);
