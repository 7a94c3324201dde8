/* Derives a module's version, extensions and capabilities from the tokens that it uses, and
 * refuses those that the target does not have. */
#pragma once

#include "target/target.h"

typedef struct Requirements {
    const Target *target;
    Arena *arena;
    Version version;
    Words capabilities, extensions;             /* their instructions */
    uint8_t declared[CAPABILITY_LIMIT / 8 + 1]; /* a bit each, implied ones too */
    bool extended[EXTENSION_COUNT];
} Requirements;

void declare_needs(Requirements *r, const Token *token);
void declare_enumerant(Requirements *r, OperandKind kind, Word value);
/* `user` is what needs it, for the diagnostic. */
void declare_capability(Requirements *r, SpvCapability capability, const char *user);
void declare_extension(Requirements *r, Extension extension, const char *user);
void declare_version(Requirements *r, Version version, const char *user);
