/* SPIR-V types and constants that have exactly the layout of an LLVM type. */
#pragma once

#include "isel/types.h"

/* Fills in `native`, `memory` and `alignment`, given the rest. */
void choose_memory_type(Isel *s, Type *type);

/* The constant of type `type->memory` that holds these members; one of size 0 is ignored. */
Id aggregate_in_memory(Isel *s, const Type *type, const Id *members);

Id bytes_type_id(Isel *s, uint64_t count);
/* A variable has at least one byte. */
Id variable_type_id(Isel *s, const Type *type, uint64_t count);
/* What half* points to. Unlike a half that is computed with, it does not need Float16. */
Id stored_half_type_id(Isel *s);
/* The size of a number, a vector, or arrays of them. Otherwise 0. */
uint64_t plain_size_of(const Pool *pool, Id type);
