/* Which of a function's pointers are handles, by its name and its kernel metadata. */
#pragma once

#include "input/old_handles.h"

/* Adds them to `h`. Returns whether there is one that today's IR would not have as a pointer. */
bool find_old_handles(Handles *h, LLVMValueRef function);
