/* What must run once before any kernel: constructors, and stores that close cycles among
 * initialisers, since SPIR-V lets a constant refer only to variables declared before it.
 * Not every runtime calls an Initializer entry point, so each kernel starts by making sure. */
#pragma once

#include "isel/context.h"

void plan_startup(Isel *s);
/* Whether this part of the variable's initialiser holds an address that is stored at start-up. */
bool is_set_at_startup(Isel *s, LLVMValueRef constant, LLVMValueRef variable);
bool is_constructor(const Isel *s, LLVMValueRef function);
/* For the start of a kernel. */
void emit_startup(Isel *s);
/* For a module with no kernel. */
void declare_initializer(Isel *s);
