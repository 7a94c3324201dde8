/* A module before layout: definitions that refer to one another by index and to the pools of the
 * threads that made them. */
#pragma once

#include "spirv/pool.h"

typedef struct Symbol {
    const char *name;
    Code code; /* without words if nothing needs the symbol */
} Symbol;

typedef struct Program {
    Symbol *symbols;
    Pool **pools;
    uint32_t symbol_count, pool_count;
    Code preamble; /* the memory model, the source language and the like */
} Program;

/* Its type is a pointer type for a variable, and a function type for a function. */
static inline Id symbol_id(Pool *pool, Id type, uint32_t index)
{
    return INTERN(pool, SpvOpSymbol, type, SELF, index);
}

static inline bool is_function(const Code *code)
{
    return code->words && opcode_of(code->words) == SpvOpFunction;
}
