/* SPIR-V-friendly IR: instructions and builtin variables as declarations named __spirv_*. */
#pragma once

#include "isel/builtins/builtins.h"

/* Gives the callee, whose name has been demangled, a row if it is one of them. */
void find_friendly(Isel *s, LLVMValueRef declaration, Callee *callee);

/* The row that reads the builtin variable which a declaration stands for, or null. */
const Builtin *friendly_variable(LLVMValueRef variable);
/* All of it, as a value of that type. */
Value read_variable(Isel *s, const Builtin *row, const Type *type);

/* The first row that is this instruction in OpenCL, or null. */
const Builtin *row_that_becomes(uint32_t native);
/* Selects the call by another row, with its first `count` arguments. */
Value apply_row(Isel *s, const Builtin *row, const Op *op, uint32_t count);
