/* LLVM's types, each classified once: how the target holds a value, and how it lies in memory. */
#pragma once

#include "spirv/pool.h"
#include "target/target.h"

#include <llvm-c/Core.h>

typedef struct Isel Isel;

enum { MAX_INTEGER_BITS = 16384, MAX_LANES = 4096 };

/* A vector has its element's kind. Tokens and metadata are VOID. */
typedef enum Kind { VOID, INTEGER, FLOAT, POINTER, HANDLE, ARRAY, STRUCT } Kind;

/* How a value is made of what the target has. */
typedef enum Form {
    LEGAL,   /* one id; an aggregate holds its members packed */
    WIDENED, /* an integer in a wider one, the `part`, whose high bits are unspecified */
    SOFT,    /* a float as its bits, in the integer `part` */
    LIMBS,   /* an integer in several, lowest first; the last one's high bits are unspecified */
    PIECES,  /* a vector in scalars or in shorter vectors */
} Form;

typedef struct Type Type;
struct Type {
    Kind kind;
    Form form;
    uint32_t bits;  /* of a scalar, or of a vector's element */
    uint32_t lanes; /* 1 for a scalar */
    Id id;          /* holds a whole value: see `pack` */
    bool is_vector;
    bool holds_matrix; /* a cooperative one, which only private memory can hold */
    uint8_t fraction_bits;
    const Type *scalar; /* itself, unless it is a vector */
    const Type *part;
    uint32_t part_count; /* of LIMBS or PIECES */
    AddressSpace space;
    SpvStorageClass storage;

    /* Memory always has LLVM's byte layout. Where SPIR-V's own type has it too, the type is native:
     * one instruction loads it, and an access chain indexes it. */
    bool native;
    Id memory;          /* has exactly that layout; 0 if the size is 0 */
    uint32_t alignment; /* that SPIR-V gives to `memory` */
    uint32_t depth;
    uint64_t size; /* with padding, as an array's stride */

    uint64_t count;       /* of an aggregate's members */
    const Type **members; /* an array has one */
    uint64_t *offsets;    /* a struct's */
    LLVMTypeRef llvm;
};

/* For `type_of`, which knows whether the type is new. */
const Type *add_type(Isel *s, LLVMTypeRef llvm);
const Type *int_type(Isel *s, unsigned bits);
const Type *float_type(Isel *s, unsigned bits);
const Type *pointer_type(Isel *s, AddressSpace space);
const Type *vector_of(Isel *s, const Type *scalar, unsigned lanes);
/* The scalar, in as many lanes as `shape` has. */
const Type *shaped_like(Isel *s, const Type *scalar, const Type *shape);
const Type *int_like(Isel *s, unsigned bits, const Type *shape);

static inline bool is_bool(const Type *type)
{
    return type->kind == INTEGER && type->bits == 1;
}

static inline bool is_aggregate(const Type *type)
{
    return type->kind == ARRAY || type->kind == STRUCT;
}

static inline const Type *member_type(const Type *type, uint64_t index)
{
    return type->members[type->kind == STRUCT ? index : 0];
}

static inline uint64_t member_offset(const Type *type, uint64_t index)
{
    return type->kind == STRUCT ? type->offsets[index] : index * type->members[0]->size;
}

/* The bytes that a store writes. */
static inline uint64_t stored_size(const Type *type)
{
    return is_aggregate(type) ? type->size : ((uint64_t)type->bits * type->lanes + 7) / 8;
}

const char *type_name(Isel *s, const Type *type);
