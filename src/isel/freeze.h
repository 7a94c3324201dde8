/* SPIR-V has poison and undefined values as LLVM does, but only a provisional extension can freeze
 * one, and drivers see through volatile memory. So `freeze` is no instruction, and what it is given
 * must be defined already.
 *
 * The usual freeze, of integer arithmetic on a work-item's ids, only costs that its wrap flags. For
 * any other, selection starts again in NO_POISON mode, where nothing is left undefined. */
#pragma once

#include "isel/context.h"

/* Takes nsw, nuw and inbounds from what may reach a freeze. Call it after the function's last
 * block, in that mode or if it has `s->body.frozen`. */
void drop_frozen_flags(Isel *s, LLVMValueRef function);
