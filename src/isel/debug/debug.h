/* Debug information: source lines, and on request scopes, types and variables. */
#pragma once

#include "isel/context.h"

/* Call it in the entry block. It sets `s->body.has_locations`. */
void begin_function_debug_info(Isel *s, LLVMValueRef function);
/* Call it before each instruction of a function that has locations. */
void emit_location(Isel *s, LLVMValueRef inst);
/* Call it after the definition of SELF. */
void describe_global_variable(Isel *s, LLVMValueRef global);
