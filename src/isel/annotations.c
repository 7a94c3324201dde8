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

static_assert(ATTRIBUTE_COUNT <= LENGTH(((Isel *)0)->attribute_kinds), "each kind has a place");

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
    return found ? type_of(s, LLVMGetTypeAttributeValue(found)) : nullptr;
}

uint32_t stated_alignment(Isel *s, LLVMValueRef holder, LLVMAttributeIndex index)
{
    LLVMAttributeRef found = find_attribute(s, holder, index, ATTRIBUTE_ALIGN);
    return found ? (uint32_t)MIN(LLVMGetEnumAttributeValue(found), 1U << 31) : 0;
}

static LLVMValueRef find_among(LLVMContextRef context, Attachments attachments, const char *name)
{
    unsigned kind = attachments.count ? metadata_kind(context, name) : 0;

    for (unsigned i = 0; i < attachments.count; i++)
        if (LLVMValueMetadataEntriesGetKind(attachments.entries, i) == kind)
            return LLVMMetadataAsValue(context,
                                       LLVMValueMetadataEntriesGetMetadata(attachments.entries, i));
    return nullptr;
}

static Attachments copy_attachments(LLVMValueRef global)
{
    Attachments attachments = {global};

    attachments.entries = LLVMGlobalCopyAllMetadata(global, &attachments.count);
    return attachments;
}

LLVMValueRef attached_node(LLVMContextRef context, LLVMValueRef holder, const char *name)
{
    if (LLVMIsAInstruction(holder))
        return LLVMGetMetadata(holder, metadata_kind(context, name));

    Attachments attachments = copy_attachments(holder);
    LLVMValueRef node = find_among(context, attachments, name);
    LLVMDisposeValueMetadataEntries(attachments.entries);
    return node;
}

/* LLVM copies and sorts a global's whole list for each question, and a kernel is asked many. */
LLVMValueRef find_metadata(Isel *s, LLVMValueRef holder, const char *name)
{
    if (holder != s->symbol)
        return attached_node(s->context, holder, name);
    if (s->attachments.holder != holder) {
        LLVMDisposeValueMetadataEntries(s->attachments.entries);
        s->attachments = copy_attachments(holder);
    }
    return find_among(s->context, s->attachments, name);
}

LLVMValueRef *named_metadata(Isel *s, const char *name, unsigned *count)
{
    *count = LLVMGetNamedMetadataNumOperands(s->module, name);

    LLVMValueRef *nodes = SCRATCH(s, LLVMValueRef, *count);
    LLVMGetNamedMetadataOperands(s->module, name, nodes);
    return nodes;
}

unsigned metadata_count(LLVMValueRef node)
{
    return node && LLVMIsAMDNode(node) ? LLVMGetMDNodeNumOperands(node) : 0;
}

LLVMValueRef metadata_operand(LLVMValueRef node, unsigned index)
{
    return index < metadata_count(node) ? LLVMGetOperand(node, index) : nullptr;
}

const char *metadata_string(Isel *s, LLVMValueRef node, unsigned index)
{
    LLVMValueRef operand = metadata_operand(node, index);
    unsigned length = 0;
    const char *text = operand ? LLVMGetMDString(operand, &length) : nullptr;

    return arena_string(&s->scratch, text, length);
}

uint64_t metadata_integer(LLVMValueRef node, unsigned index)
{
    LLVMValueRef operand = metadata_operand(node, index);
    return operand && LLVMIsAConstantInt(operand) ? LLVMConstIntGetZExtValue(operand) : 0;
}
