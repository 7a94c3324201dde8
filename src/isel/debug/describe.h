/* What the files of this folder share. A node is LLVM's metadata, wrapped as a value.
 *
 * OpenCL.DebugInfo.100 and NonSemantic.Shader.DebugInfo.100 number their instructions and flags
 * alike. The second has a constant wherever the first has a literal, and no forward references. */
#pragma once

#include "isel/annotations.h"
#include "isel/debug/debug.h"

#include <llvm-c/DebugInfo.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#define DEBUG(name) NonSemanticShaderDebugInfo100##name

typedef LLVMValueRef Node;

typedef struct Debug {
    Isel *s;
    Id set, void_type; /* 0 if only lines are wanted */
    bool is_opencl;
    Node first_unit;
    Map paths, types, units;
    Map open_composites; /* whose members are being described */
    unsigned depth, composite_depth;

    /* Of the function being selected. */
    Node subprogram;
    Map locals;    /* scopes, call sites and variables */
    Map variables; /* ids that OpVariable defines */
    uint32_t variables_seen;
    Map stored_records; /* by alloca: one more than its position in `records` */
    Vec(LLVMDbgRecordRef) records;
    Id block, scope, call_site; /* what the last instructions said, and in which block */
    Word line[3];
    uint32_t line_end; /* of the last OpLine, in the code */
} Debug;

/* Deeper types and scopes lose their detail, so that no metadata can exhaust the stack. */
enum { MAX_DEBUG_DEPTH = 128 };

/* ---- nodes.c */

static inline LLVMMetadataRef metadata_of(Node node)
{
    return LLVMValueAsMetadata(node);
}

static inline Node node_of(const Debug *d, LLVMMetadataRef metadata)
{
    return metadata ? LLVMMetadataAsValue(d->s->context, metadata) : nullptr;
}

static inline bool is_node(Node node, LLVMMetadataKind kind)
{
    return node && LLVMGetMetadataKind(metadata_of(node)) == kind;
}

/* Many fields have no getter in LLVM-C. They are read from the node as LLVM prints it. */
const char *print_node(Debug *d, Node node);
/* The rest of the text from the field's value on, or "". */
const char *field_of(const char *printed, const char *name);
Word number_of(const char *printed, const char *name);

Id name_id(Debug *d, Node node, unsigned operand);
Id path_id(Debug *d, LLVMMetadataRef file);
Id source_id(Debug *d, Node file);
Word literal(Debug *d, Word value);

/* An instruction in the pool, and one in the code. */
Id describe_with(Debug *d, Word instruction, const Word *operands, size_t count);
void draft_description(Debug *d, Id result, Word instruction, const Word *operands, size_t count);
#define DESCRIBE(d, name, ...) describe_with(d, DEBUG(Debug##name), WORDS(__VA_ARGS__))
#define ANNOUNCE(d, name, ...) announce(d, DEBUG(Debug##name), WORDS(__VA_ARGS__))
void announce(Debug *d, Word instruction, const Word *operands, size_t count);

static inline Id describe_nothing(Debug *d)
{
    return describe_with(d, DEBUG(DebugInfoNone), nullptr, 0);
}

static inline bool is_described_as(const Debug *d, Id type, Word instruction)
{
    return definition_of(d->s->pool, type)[4] == instruction;
}

/* ---- types.c, scopes.c, variables.c, lines.c */

Id describe_type(Debug *d, Node type);

Id describe_scope(Debug *d, Node scope);
/* The namespace or unit that the scope lies in. */
Id describe_outer_scope(Debug *d, Node scope);
Id describe_call_site(Debug *d, LLVMMetadataRef location);

void find_stored_variables(Debug *d, LLVMValueRef function);
void emit_variable_records(Debug *d, LLVMValueRef inst);

Debug *debug_of(Isel *s);
void enter_scope(Debug *d, LLVMMetadataRef location);
