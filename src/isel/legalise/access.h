/* Addresses, loads and stores for any type. Memory always has LLVM's byte layout. */
#pragma once

#include "isel/legalise/value.h"

typedef struct Access {
    uint32_t alignment;
    bool is_volatile, nontemporal;
} Access;

/* What holds `offset` bytes further on. */
static inline Access access_at(Access access, uint64_t offset)
{
    offset |= access.alignment;
    access.alignment = (uint32_t)(offset & -offset);
    return access;
}

Value load(Isel *s, const Type *type, Value pointer, Access access);
void store(Isel *s, Value pointer, Value value, Access access);
/* Writes the memory operands, at most two, and returns how many. */
size_t memory_operands(Access access, Word *operands);

/* The pointer's id, cast if it points to another type. */
Id pointer_to(Isel *s, Value pointer, Id pointee);
/* Likewise, for an instruction that writes through it. */
Id written_pointer_to(Isel *s, Value pointer, Id pointee);
/* The indices start with the one that steps over whole `base_type`s, and lead to a `pointee`. */
Value access_chain(Isel *s, Value pointer, Id base_type, const Id *indices, size_t count,
                   Id pointee, bool in_bounds);
/* The index is signed. */
Value add_index(Isel *s, Value pointer, Value index, uint64_t stride, bool in_bounds);
Value add_offset(Isel *s, Value pointer, int64_t bytes, bool in_bounds);

/* A pointer to new private memory. */
Value new_variable(Isel *s, const Type *type, uint64_t count, uint32_t alignment);

/* llvm.memcpy, llvm.memmove and llvm.memset. */
void copy_memory(Isel *s, Value to, Value from, Value size, Access access);
void move_memory(Isel *s, Value to, Value from, Value size, Access access);
void fill_memory(Isel *s, Value to, Value byte, Value size, Access access);
void clear_memory(Isel *s, Value to, const Type *type, uint64_t count, Access access);
