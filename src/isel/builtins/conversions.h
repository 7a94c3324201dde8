/* OpenCL C's convert_*, which SPIR-V-friendly IR has other spellings for. */
#pragma once

#include "isel/legalise/value.h"

typedef struct Conversion {
    HighBits from, to; /* the signedness of those that are integers */
    bool saturates;
    SpvFPRoundingMode rounding; /* SpvFPRoundingModeMax for the cast's own */
} Conversion;

/* With what a suffix such as "4_sat_rte" asks for. */
Conversion conversion_for(HighBits from, HighBits to, const char *suffix);
Value convert_number(Isel *s, Value x, const Type *type, Conversion how);
