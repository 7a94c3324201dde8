/* SPIR-V has poison and undefined values as LLVM does, but only a provisional extension can freeze
 * one, and drivers see through volatile memory. So `freeze` is no instruction, and what it is given
 * must be defined already. */
#pragma once

#include "isel/context.h"

/* That is enough for the usual freeze, of integer arithmetic on a work-item's ids. Call it after
 * the last block of a function that has `s->body.frozen`. */
void drop_frozen_wrap_flags(Isel *s);

/* For any other, selection starts again in NO_POISON mode, where it makes undefined constants,
 * lanes and allocas zero, and drops nnan and ninf. This does the rest, by changing the IR. */
void remove_poison(Isel *s, LLVMValueRef function);
