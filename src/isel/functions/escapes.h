/* Whether a function's address can pass between this module and another. */
#pragma once

#include "isel/context.h"

/* For a function, or the target of an indirect call: an import or export through which it may come
 * or go, itself or in memory, or null. Needs every body. */
LLVMValueRef border_crossed_by(Isel *s, LLVMValueRef address);
