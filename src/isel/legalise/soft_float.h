/* Conversions that the target has no instruction for, done on the bits. All take scalars. */
#pragma once

#include "isel/legalise/value.h"

/* To a format with fewer fraction bits; `code` is an SpvFPRoundingMode. */
Handler narrow_float;
/* To a format that holds every value of the source. */
Handler widen_float;
/* From an integer of any width to a legal float. `code` is ZEXT or SEXT, and ROUND_TO_ODD keeps
 * what a second, narrower rounding needs. */
Handler round_integer;
enum { ROUND_TO_ODD = 4 };
/* From a legal float to an integer of any width. */
Handler truncate_float;

static inline unsigned exponent_bias(const Type *type)
{
    return (1U << (type->bits - type->fraction_bits - 2)) - 1;
}

/* The bits of infinity in `format`, as a constant of the integer type. */
Value infinity_bits(Isel *s, const Type *format, const Type *type);
