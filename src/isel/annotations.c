#include "isel/annotations.h"

static const char *const attribute_names[ATTRIBUTE_COUNT] = {
    [ATTRIBUTE_ALIGN] = "align",       [ATTRIBUTE_ALWAYSINLINE] = "alwaysinline",
    [ATTRIBUTE_BYVAL] = "byval",       [ATTRIBUTE_CAPTURES] = "captures",
    [ATTRIBUTE_NOALIAS] = "noalias",   [ATTRIBUTE_NOINLINE] = "noinline",
    [ATTRIBUTE_READNONE] = "readnone", [ATTRIBUTE_READONLY] = "readonly",
    [ATTRIBUTE_SIGNEXT] = "signext",   [ATTRIBUTE_SRET] = "sret",
    [ATTRIBUTE_ZEROEXT] = "zeroext",   [ATTRIBUTE_BYREF] = "byref",
    [ATTRIBUTE_OPTNONE] = "optnone",
};

_Static_assert(ATTRIBUTE_COUNT <= LENGTH(((Isel *)0)->attribute_kinds), "each kind has a place");

LLVMAttributeRef find_attribute(Isel *s, LLVMValueRef holder, LLVMAttributeIndex index,
                                Attribute attribute)
{
    unsigned *kind = &s->attribute_kinds[attribute];
    const char *name = attribute_names[attribute];

    if (!*kind)
        *kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    return LLVMIsAFunction(holder) ? LLVMGetEnumAttributeAtIndex(holder, index, *kind)
                                   : LLVMGetCallSiteEnumAttribute(holder, index, *kind);
}

const Type *attribute_type(Isel *s, LLVMValueRef holder, LLVMAttributeIndex index,
                           Attribute attribute)
{
    LLVMAttributeRef found = find_attribute(s, holder, index, attribute);
    return found ? type_of(s, LLVMGetTypeAttributeValue(found)) : NULL;
}

uint32_t stated_alignment(Isel *s, LLVMValueRef holder, LLVMAttributeIndex index)
{
    LLVMAttributeRef found = find_attribute(s, holder, index, ATTRIBUTE_ALIGN);
    return found ? (uint32_t)MIN(LLVMGetEnumAttributeValue(found), 1U << 31) : 0;
}

LLVMValueRef find_metadata(Isel *s, LLVMValueRef holder, const char *name)
{
    return attached_node(s->context, holder, name);
}

LLVMValueRef attached_node(LLVMContextRef context, LLVMValueRef holder, const char *name)
{
    unsigned kind = LLVMGetMDKindIDInContext(context, name, (unsigned)strlen(name));
    LLVMValueRef node = NULL;
    size_t count;

    if (LLVMIsAInstruction(holder))
        return LLVMGetMetadata(holder, kind);

    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(holder, &count);
    for (unsigned i = 0; i < count && !node; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
            node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node;
}

LLVMValueRef *named_metadata(Isel *s, const char *name, unsigned *count)
{
    *count = LLVMGetNamedMetadataNumOperands(s->module, name);

    LLVMValueRef *nodes = SCRATCH(s, LLVMValueRef, *count);
    LLVMGetNamedMetadataOperands(s->module, name, nodes);
    return nodes;
}

LLVMValueRef metadata_operand(LLVMValueRef node, unsigned index)
{
    if (!node || !LLVMIsAMDNode(node) || index >= LLVMGetMDNodeNumOperands(node))
        return NULL;
    return LLVMGetOperand(node, index);
}

const char *metadata_string(Isel *s, LLVMValueRef node, unsigned index)
{
    LLVMValueRef operand = metadata_operand(node, index);
    unsigned length = 0;
    const char *text = operand ? LLVMGetMDString(operand, &length) : NULL;

    return arena_string(&s->scratch, text, length);
}

uint64_t metadata_integer(LLVMValueRef node, unsigned index)
{
    LLVMValueRef operand = metadata_operand(node, index);
    return operand && LLVMIsAConstantInt(operand) ? LLVMConstIntGetZExtValue(operand) : 0;
}
