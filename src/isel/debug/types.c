/* The source language's types. What the instruction sets, or spirv-val, cannot take is described
 * by the nearest thing that has the same bytes. */
#include "isel/debug/describe.h"

#include <stdlib.h>

/* Operands of a type, and DWARF's tags. */
enum { FILE_OF, PARENT, NAME, BASE_TYPE = 5, ELEMENTS };
enum {
    TAG_ARRAY = 0x01,
    TAG_CLASS = 0x02,
    TAG_ENUMERATION = 0x04,
    TAG_MEMBER = 0x0D,
    TAG_POINTER = 0x0F,
    TAG_REFERENCE = 0x10,
    TAG_TYPEDEF = 0x16,
    TAG_UNION = 0x17,
    TAG_INHERITANCE = 0x1C,
    TAG_MEMBER_POINTER = 0x1F,
    TAG_CONST = 0x26,
    TAG_VOLATILE = 0x35,
    TAG_RESTRICT = 0x37,
    TAG_RVALUE_REFERENCE = 0x42,
    TAG_ATOMIC = 0x47,
};

/* Of members, parameters or enumerators: as many as one instruction is sure to hold. */
enum { MAX_ITEMS = 32000 };

static Word bits_of(Node type)
{
    return (Word)MIN(LLVMDITypeGetSizeInBits(metadata_of(type)), UINT32_MAX);
}

static unsigned count_items(Node list)
{
    return MIN(metadata_count(list), MAX_ITEMS);
}

static Id basic_type(Debug *d, Id name, Word bits, Word encoding)
{
    Word operands[] = {name, u32_id(d->s->pool, bits), literal(d, encoding), literal(d, 0)};
    return describe_with(d, DEBUG(DebugTypeBasic), operands, d->is_opencl ? 3 : 4);
}

static Id opaque_type(Debug *d, Node type)
{
    return basic_type(d, name_id(d, type, NAME), bits_of(type), DEBUG(Unspecified));
}

static Id describe_basic(Debug *d, Node type)
{
    static const struct {
        const char *name;
        Word encoding;
    } rows[] = {
        {"DW_ATE_address", DEBUG(Address)},   {"DW_ATE_boolean", DEBUG(Boolean)},
        {"DW_ATE_float", DEBUG(Float)},       {"DW_ATE_signed_char", DEBUG(SignedChar)},
        {"DW_ATE_signed", DEBUG(Signed)},     {"DW_ATE_unsigned_char", DEBUG(UnsignedChar)},
        {"DW_ATE_unsigned", DEBUG(Unsigned)}, {"DW_ATE_UTF", DEBUG(Unsigned)},
    };
    const char *encoding = field_of(print_node(d, type), "encoding");

    for (size_t i = 0; i < LENGTH(rows); i++)
        if (starts_with(encoding, rows[i].name))
            return basic_type(d, name_id(d, type, NAME), bits_of(type), rows[i].encoding);
    return opaque_type(d, type);
}

/* Source, line and column. */
static void put_place(Debug *d, Word *operands, Node type)
{
    operands[0] = source_id(d, metadata_operand(type, FILE_OF));
    operands[1] = literal(d, LLVMDITypeGetLine(metadata_of(type)));
    operands[2] = literal(d, 0);
}

static Id describe_pointer(Debug *d, Node type, Word flags)
{
    Word space = number_of(print_node(d, type), "dwarfAddressSpace");
    SpvStorageClass storage = storage_classes[space <= SPACE_GENERIC ? space : SPACE_PRIVATE];

    /* As an enumerant it would need the capability. */
    if (storage == SpvStorageClassGeneric && d->is_opencl &&
        !target_has(d->s->target, SpvCapabilityGenericPointer))
        storage = SpvStorageClassFunction;
    return DESCRIBE(d, TypePointer, describe_type(d, metadata_operand(type, BASE_TYPE)),
                    literal(d, storage), literal(d, flags));
}

static bool is_data_member(Node element)
{
    if (!is_node(element, LLVMDIDerivedTypeMetadataKind) ||
        LLVMDITypeGetFlags(metadata_of(element)) & (LLVMDIFlagStaticMember | LLVMDIFlagVirtual))
        return false;
    unsigned tag = LLVMGetDINodeTag(metadata_of(element));
    return tag == TAG_MEMBER || tag == TAG_INHERITANCE;
}

typedef struct Member {
    Word operands[9];
    size_t count;
} Member;

/* A base class is a member with the class's name. */
static Member describe_member(Debug *d, Node node)
{
    Node base = metadata_operand(node, BASE_TYPE);
    bool inherits = LLVMGetDINodeTag(metadata_of(node)) == TAG_INHERITANCE &&
                    is_node(base, LLVMDICompositeTypeMetadataKind);
    Member m = {{name_id(d, inherits ? base : node, NAME), describe_type(d, base)}, 5};

    put_place(d, m.operands + 2, node);
    if (d->is_opencl)
        m.operands[m.count++] = SELF;
    m.operands[m.count++] =
        u32_id(d->s->pool, (Word)MIN(LLVMDITypeGetOffsetInBits(metadata_of(node)), UINT32_MAX));
    m.operands[m.count++] = u32_id(d->s->pool, bits_of(inherits ? base : node));
    m.operands[m.count++] = literal(d, 0);
    return m;
}

/* Within itself a structure is only declared, since nothing may refer to what comes later. */
static Id describe_structure(Debug *d, Node type, Id name)
{
    enum { FIXED = 9 };
    Pool *pool = d->s->pool;
    unsigned tag = LLVMGetDINodeTag(metadata_of(type));
    bool is_declared = map_get(&d->open_composites, pointer_key(type)) ||
                       LLVMDITypeGetFlags(metadata_of(type)) & LLVMDIFlagFwdDecl;
    Node elements = is_declared ? nullptr : metadata_operand(type, ELEMENTS);
    Member *members = SCRATCH(d->s, Member, count_items(elements));
    Word *operands = SCRATCH(d->s, Word, FIXED + count_items(elements));
    uint32_t count = 0;

    operands[0] = operands[6] = name;
    operands[1] = literal(d, tag == TAG_UNION   ? DEBUG(Union)
                             : tag == TAG_CLASS ? DEBUG(Class)
                                                : DEBUG(Structure));
    put_place(d, operands + 2, type);
    operands[5] = describe_outer_scope(d, metadata_operand(type, PARENT));
    operands[7] = is_declared ? describe_nothing(d) : u32_id(pool, bits_of(type));
    operands[8] = literal(d, is_declared ? DEBUG(FlagFwdDecl) : 0);
    if (is_declared)
        return describe_with(d, DEBUG(DebugTypeComposite), operands, FIXED);

    map_put(d->s->arena, &d->open_composites, pointer_key(type), true);
    d->composite_depth++;
    for (unsigned i = 0; i < count_items(elements); i++)
        if (is_data_member(metadata_operand(elements, i)))
            members[count++] = describe_member(d, metadata_operand(elements, i));
    d->composite_depth--;
    map_put(d->s->arena, &d->open_composites, pointer_key(type), false);

    /* OpenCL's members name their parent, so they follow it in the same entry. */
    for (uint32_t i = 0; i < count; i++)
        operands[FIXED + i] = d->is_opencl ? SELF + 1 + i
                                           : describe_with(d, DEBUG(DebugTypeMember),
                                                           members[i].operands, members[i].count);
    uint32_t start = pool->draft.count;
    draft_description(d, SELF, DEBUG(DebugTypeComposite), operands, FIXED + count);
    for (uint32_t i = 0; i < count && d->is_opencl; i++)
        draft_description(d, SELF + 1 + i, DEBUG(DebugTypeMember), members[i].operands,
                          members[i].count);
    return intern_draft(pool, start);
}

static Id describe_enumeration(Debug *d, Node type, Id name)
{
    enum { FIXED = 8 };
    Node elements = metadata_operand(type, ELEMENTS);
    Word *operands = SCRATCH(d->s, Word, FIXED + 2 * count_items(elements));
    size_t count = FIXED;

    if (!bits_of(type))
        return opaque_type(d, type);
    operands[0] = name;
    operands[1] = metadata_operand(type, BASE_TYPE)
                      ? describe_type(d, metadata_operand(type, BASE_TYPE))
                      : describe_nothing(d);
    put_place(d, operands + 2, type);
    operands[5] = describe_outer_scope(d, metadata_operand(type, PARENT));
    operands[6] = u32_id(d->s->pool, bits_of(type));
    operands[7] = literal(d, 0);
    for (unsigned i = 0; i < count_items(elements); i++) {
        Node item = metadata_operand(elements, i);
        if (!is_node(item, LLVMDIEnumeratorMetadataKind))
            continue;
        /* A wider constant would need a capability that the code may not. */
        long long value = strtoll(field_of(print_node(d, item), "value"), nullptr, 10);
        if (bits_of(type) > 32 && (value < 0 || value > INT32_MAX))
            continue;
        operands[count++] = u32_id(d->s->pool, (Word)value);
        operands[count++] = name_id(d, item, 0);
    }
    return describe_with(d, DEBUG(DebugTypeEnum), operands, count);
}

/* An unknown length is 1, as old C wrote a flexible array. */
static Id describe_array(Debug *d, Node type)
{
    Node ranges = metadata_operand(type, ELEMENTS);
    unsigned count = MAX(count_items(ranges), 1);
    Word *operands = SCRATCH(d->s, Word, 1 + count);
    Word length = 0;

    operands[0] = describe_type(d, metadata_operand(type, BASE_TYPE));
    for (unsigned i = 0; i < count; i++) {
        uint64_t stated = metadata_integer(metadata_operand(ranges, i), 0);
        length = stated && stated <= UINT32_MAX ? (Word)stated : 1;
        operands[1 + i] = u32_id(d->s->pool, length);
    }
    if (LLVMDITypeGetFlags(metadata_of(type)) & LLVMDIFlagVector && count == 1 && length <= 4 &&
        is_described_as(d, operands[0], DEBUG(DebugTypeBasic)))
        return DESCRIBE(d, TypeVector, operands[0], literal(d, length));
    return describe_with(d, DEBUG(DebugTypeArray), operands, 1 + count);
}

static Id describe_composite(Debug *d, Node type, Id name)
{
    switch (LLVMGetDINodeTag(metadata_of(type))) {
    case TAG_ARRAY: return describe_array(d, type);
    case TAG_ENUMERATION: return describe_enumeration(d, type, name);
    default: return describe_structure(d, type, name);
    }
}

/* spirv-val takes a typedef only of a basic type. A nameless structure gets the name instead. */
static Id describe_typedef(Debug *d, Node type)
{
    Node base = metadata_operand(type, BASE_TYPE);
    Word operands[6] = {name_id(d, type, NAME)};

    if (is_node(base, LLVMDICompositeTypeMetadataKind) && !metadata_operand(base, NAME))
        return describe_composite(d, base, operands[0]);
    operands[1] = describe_type(d, base);
    if (is_described_as(d, operands[1], DEBUG(DebugTypedef)))
        operands[1] = definition_of(d->s->pool, operands[1])[6];
    if (!is_described_as(d, operands[1], DEBUG(DebugTypeBasic)))
        return operands[1];
    put_place(d, operands + 2, type);
    operands[5] = describe_outer_scope(d, metadata_operand(type, PARENT));
    return describe_with(d, DEBUG(DebugTypedef), operands, LENGTH(operands));
}

static Id qualified(Debug *d, Node type, Word qualifier)
{
    return DESCRIBE(d, TypeQualifier, describe_type(d, metadata_operand(type, BASE_TYPE)),
                    literal(d, qualifier));
}

static Id describe_derived(Debug *d, Node type)
{
    switch (LLVMGetDINodeTag(metadata_of(type))) {
    case TAG_POINTER: return describe_pointer(d, type, 0);
    case TAG_REFERENCE: return describe_pointer(d, type, DEBUG(FlagLValueReference));
    case TAG_RVALUE_REFERENCE: return describe_pointer(d, type, DEBUG(FlagRValueReference));
    case TAG_TYPEDEF: return describe_typedef(d, type);
    case TAG_CONST: return qualified(d, type, DEBUG(ConstType));
    case TAG_VOLATILE: return qualified(d, type, DEBUG(VolatileType));
    case TAG_RESTRICT: return qualified(d, type, DEBUG(RestrictType));
    case TAG_ATOMIC: return qualified(d, type, DEBUG(AtomicType));
    case TAG_MEMBER_POINTER: return opaque_type(d, type);
    default: return describe_type(d, metadata_operand(type, BASE_TYPE));
    }
}

/* The list starts with the result, which is null for void. A later null stands for "...". */
static Id describe_signature(Debug *d, Node type)
{
    Node list = metadata_operand(type, BASE_TYPE);
    Node result = metadata_operand(list, 0);
    Word *operands = SCRATCH(d->s, Word, 2 + count_items(list));
    size_t count = 0;

    operands[count++] = literal(d, 0);
    operands[count++] = result ? describe_type(d, result) : d->void_type;
    for (unsigned i = 1; i < count_items(list) && metadata_operand(list, i); i++)
        operands[count++] = describe_type(d, metadata_operand(list, i));
    return describe_with(d, DEBUG(DebugTypeFunction), operands, count);
}

static Id describe_void(Debug *d)
{
    return basic_type(d, string_id(d->s->pool, "void"), 0, DEBUG(Unspecified));
}

static Id describe_new_type(Debug *d, Node type)
{
    switch (LLVMGetMetadataKind(metadata_of(type))) {
    case LLVMDIBasicTypeMetadataKind: return describe_basic(d, type);
    case LLVMDIDerivedTypeMetadataKind: return describe_derived(d, type);
    case LLVMDICompositeTypeMetadataKind:
        return describe_composite(d, type, name_id(d, type, NAME));
    case LLVMDISubroutineTypeMetadataKind: return describe_signature(d, type);
    case LLVMDIStringTypeMetadataKind:
    case LLVMDISubrangeTypeMetadataKind:
    case LLVMDIFixedPointTypeMetadataKind: return opaque_type(d, type);
    default: return describe_void(d);
    }
}

Id describe_type(Debug *d, Node type)
{
    bool is_signature = is_node(type, LLVMDISubroutineTypeMetadataKind);
    if (!type || d->depth >= MAX_DEBUG_DEPTH + (unsigned)is_signature)
        return describe_void(d);

    /* A pointer met within a structure may lead to a mere declaration; others must not share it. */
    bool is_composite = is_node(type, LLVMDICompositeTypeMetadataKind);
    uint64_t key = pointer_key(type) | (d->composite_depth && !is_composite);
    Id id = map_get(&d->types, key);
    if (!id) {
        d->depth++;
        id = describe_new_type(d, type);
        d->depth--;
        map_put(d->s->arena, &d->types, key, id);
    }
    return id;
}
