/* Calls of functions that the consumer of the IR provides. */
#pragma once

#include "lift/lifter.h"
#include "lift/mangle.h"

/* What C says about an argument's type, and SPIR-V does not. */
enum { AS_UNSIGNED = 1, AS_CONST = 2, AS_VOLATILE = 4, AS_ATOMIC = 8, AS_FRIENDLY = 16 };

typedef enum Effects { NO_EFFECTS, ANY_EFFECTS } Effects;

/* Set `count` to 0 before the first argument; the rest need not be cleared. */
typedef struct Call {
    unsigned count;
    LLVMValueRef values[MAX_MANGLED_PARAMETERS];
    Spelling spellings[MAX_MANGLED_PARAMETERS];
} Call;

void pass_number(Lifter *l, Call *call, LLVMValueRef value, unsigned flags);
void pass_pointer(Lifter *l, Call *call, LLVMValueRef value, LLVMTypeRef pointee, unsigned flags);
/* An argument of an enumeration or another named type. */
void pass_named(Lifter *l, Call *call, LLVMValueRef value, const char *type_name);
void pass_pointer_to_named(Lifter *l, Call *call, LLVMValueRef value, const char *type_name);
LLVMValueRef as_generic(Lifter *l, LLVMValueRef pointer);
/* An argument of any type, spelled as OpenCL C has it. */
void pass_id(Lifter *l, Call *call, Id id, unsigned flags);

LLVMValueRef call_mangled(Lifter *l, const char *name, Call *call, LLVMTypeRef result,
                          Effects effects);
/* Null if the module exports a function of that name, as a library of builtins would. */
LLVMValueRef call_unless_defined(Lifter *l, const char *name, Call *call, LLVMTypeRef result,
                                 Effects effects);
LLVMValueRef call_plain(Lifter *l, const char *name, LLVMTypeRef signature, LLVMValueRef *arguments,
                        unsigned count, Effects effects);
LLVMValueRef call_unmangled(Lifter *l, const char *name, LLVMValueRef *arguments, unsigned count,
                            LLVMTypeRef result, Effects effects);
LLVMValueRef call_intrinsic(Lifter *l, const char *name, LLVMTypeRef *overloads,
                            size_t overload_count, LLVMValueRef *arguments, unsigned count);
/* An intrinsic that is overloaded on the type of its first argument. */
#define INTRINSIC(l, name, first, ...)                                                             \
    call_intrinsic(l, name, (LLVMTypeRef[]){LLVMTypeOf(first)}, 1,                                 \
                   (LLVMValueRef[]){first, __VA_ARGS__},                                           \
                   sizeof((LLVMValueRef[]){first, __VA_ARGS__}) / sizeof(LLVMValueRef))

bool is_opencl_number(const Lifter *l, LLVMTypeRef type);
SpvAccessQualifier access_of(const Type *type);
/* "uint4", or null for a type that OpenCL C lacks. */
const char *number_type_name(Lifter *l, LLVMTypeRef type, bool is_unsigned);
/* "image2d_array" or "sampler", or null for a type that is not one of OpenCL C's opaque ones. */
const char *opaque_type_name(Lifter *l, const Type *type);
/* "_sat_rte", from an id's decorations. */
const char *conversion_suffix(Lifter *l, Id id, bool saturated);
const char *rounding_suffix(Word mode);

/* ---- friendly.c */

/* Any instruction as a SPIR-V-friendly call, made from its grammar. */
Handler call_friendly;
