/* Private arrays whose length is a specialisation constant, or is known only at run time. */
#pragma once

#include "isel/legalise/value.h"

Value allocate_dynamically(Isel *s, LLVMValueRef alloca);
