/* The builtin table, by what a row becomes. */
#pragma once

#include "spirv/words.h"

/* isel/builtins/all.def explains the columns. */
typedef struct Row {
    const char *name, *shape, *form;
    uint32_t native[2]; /* by Flavour */
    bool is_unsigned, takes_integers, takes_floats, is_plain;
} Row;

/* Each gives the first row that serves, or null. */
const Row *row_of_instruction(SpvOp op, const char *prefix, const char *suffix);
const Row *row_of_opencl(Word instruction);
const Row *row_of_glsl(Word instruction, bool on_floats);
const Row *row_of_variable(SpvBuiltIn built_in);

/* The first after `previous`, which may be null. */
const Row *next_row_of(SpvOp op, const Row *previous);

/* What the name of a collective function says. */
SpvScope scope_of_row(const Row *row);
SpvGroupOperation operation_of_row(const Row *row);

/* LLVM's intrinsic for the same operation on one type, without "llvm.", or null. */
const char *intrinsic_of_row(const Row *row);
