/* Itanium mangling of overloaded functions, as clang does it for OpenCL C. */
#pragma once

#include "support/arena.h"

/* A parameter's type, mangled without substitutions, outermost first, with '|' before each inner
 * type: "P|U3AS1K|Dv4_|f" is `const global float4 *`. A pointer's target always has a layer of
 * qualifiers, as the private address space takes a substitution although it prints nothing. */
typedef struct Spelling {
    char text[128];
} Spelling;

enum { MAX_MANGLED_PARAMETERS = 32 };

/* Replaces `out` with the name, and ends it with a NUL that it does not count. */
void mangle(Arena *arena, Text *out, const char *name, const Spelling *parameters, size_t count);
