/* The language of library.def, in which maths that Vulkan lacks is written once for float and
 * double. Running a formula emits its instructions; a formula that it calls is emitted in place. */
#pragma once

#include "isel/legalise/value.h"

enum { MAX_FORMULA_VALUES = 4 };

typedef struct Formula {
    const char *name, *parameters, *body;
} Formula;

extern const Formula formulas[];

/* Null if there is none. */
const Formula *find_formula(const char *name, size_t length);

/* The arguments are scalars. Returns the formula's first result, or, if `type` has lanes or
 * members, as many results as it has. `precision` is what the formula knows as PRECISION. */
Value run_formula(Isel *s, const Formula *formula, const Type *type, const Value *args,
                  uint32_t count, unsigned precision);
