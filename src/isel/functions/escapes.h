/* Whether a function's address can reach another module's code. */
#pragma once

#include "isel/context.h"

/* An import that may be handed the address, itself or in memory, or NULL. Needs every body.
 * What one search has been through, the next does not look at again. */
LLVMValueRef import_reached_by(Isel *s, LLVMValueRef function);
