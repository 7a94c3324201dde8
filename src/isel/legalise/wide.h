/* Integers in limbs. */
#pragma once

#include "isel/legalise/value.h"

Value wide_binary(Isel *s, LLVMOpcode opcode, Value left, Value right);
Value wide_compare(Isel *s, Predicate predicate, Value left, Value right);
/* At least one of the two types is in limbs, and neither is bool. */
Value wide_resize(Isel *s, Value value, const Type *type, HighBits extension);

/* Reads a row of scalar integers of one type as one number, lowest first, and returns its bits
 * from `offset` on. Those outside the row are 0. */
Value bits_at(Isel *s, const Value *fields, size_t count, int64_t offset, const Type *type);

/* The high half of the unsigned product of two legal integers. */
Value multiply_high(Isel *s, Value left, Value right);
