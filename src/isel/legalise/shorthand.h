/* Lets an expansion read like the formula that it is. `s` must be in scope. */
#pragma once

#include "isel/legalise/value.h"

#define ADD(a, b) binary(s, LLVMAdd, a, b)
#define SUB(a, b) binary(s, LLVMSub, a, b)
#define MUL(a, b) binary(s, LLVMMul, a, b)
#define AND(a, b) binary(s, LLVMAnd, a, b)
#define OR(a, b) binary(s, LLVMOr, a, b)
#define XOR(a, b) binary(s, LLVMXor, a, b)
#define SHL(a, b) binary(s, LLVMShl, a, b)
#define LSHR(a, b) binary(s, LLVMLShr, a, b)
#define ASHR(a, b) binary(s, LLVMAShr, a, b)
#define FADD(a, b) binary(s, LLVMFAdd, a, b)
#define FSUB(a, b) binary(s, LLVMFSub, a, b)
#define FMUL(a, b) binary(s, LLVMFMul, a, b)
#define FDIV(a, b) binary(s, LLVMFDiv, a, b)
#define ICMP(predicate, a, b) compare(s, LLVMInt##predicate, a, b)
#define FCMP(predicate, a, b) compare(s, LLVMReal##predicate, a, b)
#define CHOOSE(condition, a, b) choose(s, condition, a, b)
/* A constant of the same type as the value `like`. */
#define INT(like, n) integer(s, (like).type, (int64_t)(n))
#define REAL(like, x) real(s, (like).type, x)

static inline Value invert(Isel *s, Value x)
{
    return XOR(x, INT(x, -1));
}

static inline Value shift_left(Isel *s, Value x, unsigned count)
{
    return SHL(x, INT(x, count));
}

static inline Value shift_right(Isel *s, Value x, unsigned count)
{
    return LSHR(x, INT(x, count));
}

static inline Value is_negative(Isel *s, Value x)
{
    return ICMP(SLT, x, INT(x, 0));
}

static inline Value is_nonzero(Isel *s, Value x)
{
    return ICMP(NE, x, INT(x, 0));
}

static inline Value is_nan(Isel *s, Value x)
{
    return FCMP(UNO, x, x);
}

static inline Value sign_bit(Isel *s, const Type *type)
{
    return shift_left(s, integer(s, type, 1), type->bits - 1);
}

static inline Value greatest(Isel *s, const Type *type, HighBits signedness)
{
    return signedness == SEXT ? invert(s, sign_bit(s, type)) : integer(s, type, -1);
}

static inline Value least(Isel *s, const Type *type, HighBits signedness)
{
    return signedness == SEXT ? sign_bit(s, type) : integer(s, type, 0);
}

static inline Value less(Isel *s, Value a, Value b, HighBits signedness)
{
    return signedness == SEXT ? ICMP(SLT, a, b) : ICMP(ULT, a, b);
}

static inline Value negate_if(Isel *s, Value condition, Value x)
{
    return CHOOSE(condition, negate(s, x), x);
}

static inline Value as_width(Isel *s, Value x, unsigned bits, HighBits extension)
{
    return resize(s, x, int_like(s, bits, x.type), extension);
}
