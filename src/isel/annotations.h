/* Reading what LLVM attaches to things: attributes and metadata. */
#pragma once

#include "isel/context.h"

typedef enum Attribute {
    ATTRIBUTE_ALIGN,
    ATTRIBUTE_ALWAYSINLINE,
    ATTRIBUTE_BYREF,
    ATTRIBUTE_BYVAL,
    ATTRIBUTE_CAPTURES,
    ATTRIBUTE_NOALIAS,
    ATTRIBUTE_NOINLINE,
    ATTRIBUTE_OPTNONE,
    ATTRIBUTE_READNONE,
    ATTRIBUTE_READONLY,
    ATTRIBUTE_SIGNEXT,
    ATTRIBUTE_SRET,
    ATTRIBUTE_ZEROEXT,
    ATTRIBUTE_COUNT
} Attribute;

/* `holder` is a function or a call. Index 0 is the result, and parameters count from 1. */
LLVMAttributeRef find_attribute(Isel *s, LLVMValueRef holder, LLVMAttributeIndex index,
                                Attribute attribute);
/* The type in byval(T) or sret(T), or null. */
const Type *attribute_type(Isel *s, LLVMValueRef holder, LLVMAttributeIndex index,
                           Attribute attribute);
/* The stated alignment of a pointer parameter or argument, or 0. */
uint32_t stated_alignment(Isel *s, LLVMValueRef holder, LLVMAttributeIndex index);

/* Of an alloca or an access. The optimiser gives one through null 2^32, which the C API makes 0. */
static inline uint32_t alignment_of(LLVMValueRef inst)
{
    uint32_t alignment = LLVMGetAlignment(inst);
    return alignment ? alignment : 1U << 31;
}

static inline unsigned metadata_kind(LLVMContextRef context, const char *name)
{
    return LLVMGetMDKindIDInContext(context, name, (unsigned)strlen(name));
}

/* The node that an instruction, function or variable has under this name, or null. */
LLVMValueRef find_metadata(Isel *s, LLVMValueRef holder, const char *name);
LLVMValueRef attached_node(LLVMContextRef context, LLVMValueRef holder, const char *name);
/* Each operand of the module's `!name`. */
LLVMValueRef *named_metadata(Isel *s, const char *name, unsigned *count);
/* These take a node or null, and give null, "" or 0 for an operand that is not there. */
unsigned metadata_count(LLVMValueRef node);
LLVMValueRef metadata_operand(LLVMValueRef node, unsigned index);
const char *metadata_string(Isel *s, LLVMValueRef node, unsigned index);
uint64_t metadata_integer(LLVMValueRef node, unsigned index);
