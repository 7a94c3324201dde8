/* SPIR-V has poison and undefined values as LLVM does, but only a provisional extension can freeze
 * one, and drivers see through volatile memory. So `freeze` is no instruction. Instead, what it is
 * given must be defined already: if that is in doubt, selection starts again in NO_POISON mode. */
#pragma once

#include "isel/context.h"

/* For that mode. Rewrites the instructions whose results may reach a freeze to give no poison.
 * Selection itself makes undefined constants, lanes and allocas zero, and drops nnan and ninf. */
void remove_poison(Isel *s);
