/* The legaliser: operations on values of any LLVM type, in terms of what the target has.
 * Each takes every form, so whatever is written with them is legal too. */
#pragma once

#include "isel/context.h"

static inline Value legal(const Type *type, Id id)
{
    return (Value){.type = type, .id = id};
}

static inline Value from_parts(const Type *type, const Value *parts)
{
    return (Value){.type = type, .parts = parts};
}

/* The same representation under another type. */
static inline Value retype(Value value, const Type *type)
{
    value.type = type;
    return value;
}

/* The result of what has none. */
static inline Value nothing(const Isel *s)
{
    return legal(s->void_type, 0);
}

/* ---- Structure (parts.c) */

/* A whole value as one id of type `type->id`, to be passed, merged or made a member. */
Id pack(Isel *s, Value value);
Value unpack(Isel *s, const Type *type, Id id);

Value lane(Isel *s, Value vector, uint32_t index); /* a scalar is its own every lane */
Value lane_at(Isel *s, Value vector, Value index);
Value with_lane(Isel *s, Value vector, uint32_t index, Value element);
Value with_lane_at(Isel *s, Value vector, Value index, Value element);
Value from_lanes(Isel *s, const Type *type, const Value *lanes);
Value splat(Isel *s, Value scalar, const Type *shape);
/* The mask counts through both vectors; UINT32_MAX is any lane. */
Value shuffle(Isel *s, const Type *type, Value first, Value second, const uint32_t *mask);

Value member(Isel *s, Value aggregate, uint32_t index);
Value from_members(Isel *s, const Type *type, const Value *members);

/* ---- Constants (parts.c); a vector's lanes are all the same */

Value zero(Isel *s, const Type *type);
Value integer(Isel *s, const Type *type, int64_t value);
/* From 64-bit words, lowest first, and `fill` for all above them. */
Value integer_from_words(Isel *s, const Type *type, const uint64_t *words, size_t count,
                         uint64_t fill);
Value real(Isel *s, const Type *type, double value);
/* Whether a value of at most one id is a constant, and its bits if so. */
bool is_constant(const Isel *s, Value value, uint64_t *bits);

/* ---- Applying an operation to types that it does not take (apply.c) */

typedef struct Op {
    const Type *type; /* of the result */
    const Value *args;
    uint32_t count;
    unsigned code;               /* an opcode, a predicate, or the argument in a table's row */
    const struct Builtin *row;   /* if it is a builtin */
    const struct Callee *callee; /* this and the next, if it is a call in the IR */
    LLVMValueRef call;
} Op;

typedef Value Handler(Isel *s, const Op *op);

/* Expands to the `args` and `count` of an Op. */
#define VALUES(...)                                                                                \
    (const Value[]){__VA_ARGS__}, sizeof((const Value[]){__VA_ARGS__}) / sizeof(Value)

bool involves(const Op *op, Form form);
bool involves_soft_floats(const Op *op);
bool is_all_legal(const Op *op);
Value by_pieces(Isel *s, Handler *handler, const Op *op);
Value by_lanes(Isel *s, Handler *handler, const Op *op);
/* Computes in float where the operands or the result are SOFT. */
Value through_float(Isel *s, Handler *handler, const Op *op);
/* Calls a helper function that does the operation. The name and the types must identify it,
 * with `code`. */
Value outlined(Isel *s, const char *name, Handler *handler, const Op *op);

/* ---- Arithmetic (arithmetic.c) */

/* An LLVMIntPredicate or an LLVMRealPredicate; their values do not overlap. */
typedef unsigned Predicate;

/* What an operation needs in the bits above an integer's own. */
typedef enum HighBits { ANY, ZEXT, SEXT } HighBits;

Value binary(Isel *s, LLVMOpcode opcode, Value left, Value right);
Value compare(Isel *s, Predicate predicate, Value left, Value right);
Value choose(Isel *s, Value condition, Value if_true, Value if_false);
Value negate(Isel *s, Value number);
/* Takes the low `bits` of a legal integer, and makes the rest as needed. */
Value extend_in_place(Isel *s, Value value, unsigned bits, HighBits need);
/* A scalar integer of at most one id, in a legal type that is not bool. */
Value in_register(Isel *s, Value value, HighBits need);

/* ---- Conversions (convert.c) */

Value convert(Isel *s, LLVMOpcode opcode, Value value, const Type *type);
Value resize(Isel *s, Value value, const Type *type, HighBits extension);
Value resize_float(Isel *s, Value value, const Type *type);
/* The same bits as another type of the same size; pointers count as integers. */
Value reinterpret(Isel *s, Value value, const Type *type);
Value bits_of(Isel *s, Value value);
/* The pointer in another storage class, with the same pointee. */
Id cast_storage(Isel *s, Id pointer, SpvStorageClass storage);
