/* Instruction selection for one module on one thread, a symbol at a time. */
#pragma once

#include "isel/context.h"

/* The module's own, unless it has none or the target's pointers are of another size. The caller
 * disposes of it. */
LLVMTargetDataRef choose_data_layout(const Target *target, LLVMModuleRef module);

/* `s` starts zeroed, and is disposed of even if this fails. */
void isel_init(Isel *s, Arena *arena, const Target *target, LLVMModuleRef module, Mode mode);
void isel_dispose(Isel *s);

/* Both add the symbols that they need to `s->requested`; the preamble adds the module's roots. */
Code select_preamble(Isel *s);
Symbol select_symbol(Isel *s, uint32_t symbol);

/* Adds to a failure where in the IR it happened. */
void locate_failure(Isel *s);
