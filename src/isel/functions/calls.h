/* Calls: direct, indirect, variadic, and to builtins. */
#pragma once

#include "isel/legalise/value.h"

/* A variadic function's last argument is the buffer of the extra ones, unless it is a builtin. */
Value call_function(Isel *s, LLVMValueRef function, const Value *args, uint32_t count);
/* For a direct call whose callee has the name of a builtin, but is not one. */
Value call_as_import(Isel *s, LLVMValueRef call);

/* The row of a builtin or an intrinsic; null for any other value. */
const struct Builtin *row_of(Isel *s, LLVMValueRef value);
