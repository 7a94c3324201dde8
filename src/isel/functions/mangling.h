/* Reads Itanium-mangled names as far as builtins need. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum MangledBase {
    MANGLED_OTHER, /* void, bool, a class or an enumeration */
    MANGLED_SIGNED,
    MANGLED_UNSIGNED,
    MANGLED_FLOAT,
} MangledBase;

/* A parameter, less its qualifiers. */
typedef struct MangledType {
    MangledBase base;
    uint8_t bits, lanes; /* of a number; 1 lane for a scalar */
    uint8_t pointers;    /* levels of indirection to it */
    uint32_t name_length;
    const char *name; /* of a class, such as "ocl_image2d_ro"; not terminated */
} MangledType;

typedef struct Mangled {
    const char *name; /* not terminated */
    size_t name_length;
    MangledType parameters[24];
    unsigned count; /* of those that were understood */
    bool is_template;
    MangledType result; /* only a template's name has it */
} Mangled;

/* False, with the symbol itself as the name, unless it is a mangled function at global scope. */
bool demangle(const char *symbol, Mangled *mangled);
