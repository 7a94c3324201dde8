/* llvm.trap ends the invocation. SPIR-V has no instruction for that, and OpUnreachable would let a
 * driver delete the check before it, so each function returns in turn and tells its caller why. */
#pragma once

#include "isel/context.h"

/* Needs WHOLE_MODULE mode. */
void find_trapping_functions(Isel *s);

static inline bool may_trap(const Isel *s, LLVMValueRef function)
{
    return map_get(&s->trapping, pointer_key(function));
}

/* What to pass to a function that may trap, and what to do after the call. */
Id trap_flag(Isel *s);
void leave_if_trapped(Isel *s);
