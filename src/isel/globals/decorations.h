/* The metadata by which IR asks for SPIR-V's own decorations and execution modes. */
#pragma once

#include "isel/legalise/value.h"

/* Sets `s->has_decorations`, so that a module without any does not look for them. */
void find_decorations(Isel *s, bool shares_context);

/* !spirv.Decorations, and a function's !spirv.ParameterDecorations, for SELF. */
void decorate_global(Isel *s, LLVMValueRef global);
/* A shader's input or output keeps all of its own, since they are its interface. */
void decorate_stage_variable(Isel *s, LLVMValueRef variable);
/* Takes the place of `select_operation`. */
Value select_decorated(Isel *s, LLVMValueRef inst);

/* What !spirv.ExecutionMode says of the kernel that SELF is. */
void declare_stated_modes(Isel *s, LLVMValueRef kernel);
