/* Atomic operations on any scalar of up to 64 bits. */
#pragma once

#include "isel/legalise/access.h"

/* Ids, since OpenCL C may choose them at run time. */
typedef struct Ordering {
    Id scope, semantics;
    Id failure_semantics; /* of a compare-exchange that only reads */
} Ordering;

Id scope_id(Isel *s, SpvScope scope);
/* `order` is at most one ordering bit. `memories` are the storage bits, spelled as for OpenCL. */
Id semantics_id(Isel *s, SpvMemorySemanticsMask order, SpvMemorySemanticsMask memories);
#define ALL_MEMORIES                                                                               \
    (SpvMemorySemanticsWorkgroupMemoryMask | SpvMemorySemanticsCrossWorkgroupMemoryMask)

/* The work-group waits, and orders those memories. */
void emit_barrier(Isel *s, SpvMemorySemanticsMask memories);

/* Each but the store returns the old value. */
Value load_atomically(Isel *s, const Type *type, Value pointer, Ordering ordering);
void store_atomically(Isel *s, Value pointer, Value value, Ordering ordering);
Value update_atomically(Isel *s, LLVMAtomicRMWBinOp operation, Value pointer, Value value,
                        Ordering ordering);
/* Never fails spuriously. */
Value compare_exchange(Isel *s, Value pointer, Value expected, Value desired, Ordering ordering);
