/* A call that stands for one SPIR-V instruction. Its arguments are the instruction's operands, and
 * `code` is the opcode. The grammar and signatures.def say what fits; what does not is imported. */
#pragma once

#include "isel/builtins/builtins.h"
#include "isel/opaque_types.h"

#define SIGNATURE(first, last, class, shape, form) Handler apply_##form;
#include "isel/builtins/signatures.def"

bool has_signature(SpvOp opcode);
/* As `op`, but another instruction or other operands. */
Value select_as(Isel *s, const Op *op, SpvOp opcode, const Value *args, size_t count);
/* Calls the function that `op` was taken for as any other that the module does not define. */
Value import_instead(Isel *s, const Op *op);

/* The value of an operand that is known to be a constant. */
Word literal_of(const Isel *s, Value constant);
/* These take what SPIR-V calls a scope and memory semantics, and give what the target allows.
 * `one_way` is all that a plain load or store can be, or 0. */
Id scope_operand(Isel *s, Value scope);
Id semantics_operand(Isel *s, Value semantics, SpvMemorySemanticsMask one_way);

/* True where an integer is not 0. */
Value truth_of(Isel *s, Value integer);
/* A pointer to `pointee` in that storage class, typed even among untyped pointers. */
Id pointer_in(Isel *s, Value pointer, SpvStorageClass storage, Id pointee);

/* Whether memory operands have only what a kernel may say, and a sound alignment. */
static inline bool is_plain_access(Word mask, Word alignment)
{
    return mask <= (SpvMemoryAccessVolatileMask | SpvMemoryAccessAlignedMask |
                    SpvMemoryAccessNontemporalMask) &&
           alignment && !(alignment & (alignment - 1));
}

/* ---- OpenCL's group instructions on Vulkan (shader_groups.c) */

bool is_uniform_collective(SpvOp opcode);
Handler apply_uniform_collective;

/* ---- Cooperative matrices and 8-bit floats (matrices.c) */

Handler convert_matrix, fill_matrix, select_float8_conversion;

/* The scope that a function's name speaks of. */
static inline SpvScope scope_in_name(const char *name)
{
    return strstr(name, "work_group") ? SpvScopeWorkgroup
           : strstr(name, "device")   ? SpvScopeDevice
                                      : SpvScopeSubgroup;
}

static inline SpvGroupOperation operation_in_name(const char *name)
{
    return strstr(name, "inclusive")   ? SpvGroupOperationInclusiveScan
           : strstr(name, "exclusive") ? SpvGroupOperationExclusiveScan
           : strstr(name, "clustered") ? SpvGroupOperationClusteredReduce
                                       : SpvGroupOperationReduce;
}
