#include "isel/context.h"
#include "isel/handles.h"
#include "isel/memory_types.h"
#include "isel/opaque_types.h"

static bool is_legal_width(const Isel *s, unsigned bits)
{
    return bits == 32 || (bits == 8 && !target_lacks(s->target, SpvCapabilityInt8)) ||
           (bits == 16 && !target_lacks(s->target, SpvCapabilityInt16)) ||
           (bits == 64 && !target_lacks(s->target, SpvCapabilityInt64));
}

/* LLVM aborts on a scalable size, so this waits until the type's parts have been accepted. */
static uint64_t size_of(const Isel *s, LLVMTypeRef type)
{
    return LLVMTypeIsSized(type) ? LLVMABISizeOfType(s->layout, type) : 0;
}

static void carry_in(Type *type, Form form, const Type *carrier)
{
    type->form = form;
    type->part = carrier;
    type->id = carrier->id;
}

static void split_into(Isel *s, Type *type, Form form, const Type *part, uint32_t count)
{
    type->form = form;
    type->part = part;
    type->part_count = count;
    type->id = count == 1 ? part->id : array_type_id(s->pool, part->id, count);
}

static void classify_integer(Isel *s, Type *type, unsigned bits)
{
    unsigned widest = is_legal_width(s, 64) ? 64 : 32;

    type->kind = INTEGER;
    type->bits = bits;
    if (bits > MAX_INTEGER_BITS)
        REFUSE(s, "i%u is too wide; the limit is i%d", bits, MAX_INTEGER_BITS);
    if (bits == 1)
        type->id = bool_type_id(s->pool);
    else if (is_legal_width(s, bits))
        type->id = int_type_id(s->pool, bits);
    else if (bits <= widest)
        carry_in(type, WIDENED, int_type(s, bits <= 32 ? 32 : 64));
    else
        split_into(s, type, LIMBS, int_type(s, widest), (bits + widest - 1) / widest);
}

static void classify_float(Isel *s, Type *type, unsigned bits, uint8_t fraction_bits, bool legal)
{
    type->kind = FLOAT;
    type->bits = bits;
    type->fraction_bits = fraction_bits;
    if (legal)
        type->id = float_type_id(s->pool, bits);
    else
        carry_in(type, SOFT, int_type(s, bits));
}

static void classify_pointer(Isel *s, Type *type, unsigned space)
{
    if (space >= SPACE_COUNT)
        REFUSE(s, "address space %u has no SPIR-V storage class", space);
    type->kind = POINTER;
    type->bits = 8 * LLVMPointerSize(s->layout);
    type->space = space;
    type->storage = storage_classes[space];
    if (space == SPACE_PRIVATE && s->mode & PRIVATE_IS_GENERIC)
        type->storage = SpvStorageClassGeneric;
    if (space == SPACE_CONSTANT && s->mode & CONSTANT_IS_GLOBAL)
        type->storage = SpvStorageClassCrossWorkgroup;
    if (!s->vulkan && space > SPACE_STATIC)
        REFUSE(s, "address space %u is for shaders; compile for a Vulkan target", space);
    type->id = pointer_type_id(s->pool, type->storage, s->byte_id);
}

static void classify_vector(Isel *s, Type *type)
{
    const Type *scalar = type_of(s, LLVMGetElementType(type->llvm));
    unsigned lanes = LLVMGetVectorSize(type->llvm);
    unsigned longest = target_has(s->target, SpvCapabilityVector16) ? 16 : 4;
    bool has_vectors = scalar->form == LEGAL && (scalar->kind == INTEGER || scalar->kind == FLOAT);

    if (lanes > MAX_LANES)
        REFUSE(s, "a vector of %u lanes is too long; the limit is %d", lanes, MAX_LANES);
    type->kind = scalar->kind;
    type->bits = scalar->bits;
    type->fraction_bits = scalar->fraction_bits;
    type->space = scalar->space;
    type->storage = scalar->storage;
    type->is_vector = true;
    type->lanes = lanes;
    type->scalar = scalar;
    if (has_vectors && lanes > 1 && lanes <= longest && (lanes <= 4 || lanes % 8 == 0))
        type->id = vector_type_id(s->pool, scalar->id, lanes);
    else if (has_vectors && lanes % longest == 0)
        split_into(s, type, PIECES, vector_of(s, scalar, longest), lanes / longest);
    else
        split_into(s, type, PIECES, scalar, lanes);
}

static void classify_aggregate(Isel *s, Type *type, bool is_struct)
{
    type->kind = is_struct ? STRUCT : ARRAY;
    type->count =
        is_struct ? LLVMCountStructElementTypes(type->llvm) : LLVMGetArrayLength2(type->llvm);

    unsigned distinct = is_struct ? (unsigned)type->count : 1;
    Id *ids = SCRATCH(s, Id, distinct);
    type->members = NEW(s->arena, const Type *, distinct);
    type->offsets = NEW(s->arena, uint64_t, distinct);
    for (unsigned i = 0; i < distinct; i++) {
        type->members[i] = type_of(s, is_struct ? LLVMStructGetTypeAtIndex(type->llvm, i)
                                                : LLVMGetElementType(type->llvm));
        type->depth = MAX(type->depth, type->members[i]->depth + 1);
        type->holds_matrix |= type->members[i]->holds_matrix;
        ids[i] = type->members[i]->id;
    }
    for (unsigned i = 0; is_struct && i < distinct && LLVMTypeIsSized(type->llvm); i++)
        type->offsets[i] = LLVMOffsetOfElement(s->layout, type->llvm, i);
    if (type->depth > MAX_NESTING)
        REFUSE(s, "a type is nested too deeply; the limit is %d levels", MAX_NESTING);

    /* An aggregate that is too large to be a value has no id, but it can still lie in memory. */
    for (unsigned i = 0; i < distinct; i++)
        if (!ids[i] || i >= MAX_STRUCT_MEMBERS)
            return;
    type->id = is_struct || !type->count ? struct_type_id(s->pool, ids, type->count, false)
                                         : array_type_id(s->pool, ids[0], type->count);
}

/* target("spirv.X", types..., integers...) is OpTypeX with those operands. */
static Id handle_type_id(Isel *s, LLVMTypeRef type, const char *name)
{
    const char *op_name = arena_format(&s->scratch, "OpType%s", name);
    const Token *token = find_named_token(&core_instructions, op_name, strlen(op_name));
    unsigned types = LLVMGetTargetExtTypeNumTypeParams(type);
    unsigned count = 1 + types + LLVMGetTargetExtTypeNumIntParams(type);
    Word operands[16] = {SELF};

    if (token && token->value == SpvOpTypeSampledImage) {
        Id image = handle_type_id(s, type, "Image");
        return image ? INTERN(s->pool, SpvOpTypeSampledImage, SELF, image) : 0;
    }
    if (!token || count > token->operand_count ||
        (count < token->operand_count && token->operands[count].quantity == ONE))
        return 0;
    for (unsigned i = 1; i < count; i++) {
        OperandKind kind = token->operands[i].kind;
        if (i <= types) {
            operands[i] = type_of(s, LLVMGetTargetExtTypeTypeParam(type, i - 1))->id;
            continue;
        }
        operands[i] = LLVMGetTargetExtTypeIntParam(type, i - 1 - types);
        if (is_id_kind(kind))
            operands[i] = u32_id(s->pool, operands[i]);
        else if (operand_kinds[kind].enumerants.count && !find_enumerant(kind, operands[i]))
            return 0;
    }
    return opaque_type_id(s, type, token->value, operands, count);
}

/* The gaps in a cbuffer. */
static void classify_padding(Isel *s, Type *type)
{
    type->kind = ARRAY;
    type->count = size_of(s, type->llvm);
    type->members = NEW(s->arena, const Type *, 1);
    type->members[0] = int_type(s, 8);
    type->id = array_type_id(s->pool, type->members[0]->id, MAX(type->count, 1));
}

static void classify_handle(Isel *s, Type *type)
{
    const char *name = LLVMGetTargetExtTypeName(type->llvm);

    if (strcmp(name, "spirv.Padding") == 0) {
        classify_padding(s, type);
        return;
    }

    /* On Vulkan a copy is done when it returns, so its event is only a number. */
    if (s->vulkan && strcmp(name, "spirv.Event") == 0) {
        classify_integer(s, type, 8 * LLVMPointerSize(s->layout));
        return;
    }
    type->kind = HANDLE;
    type->bits = 8 * LLVMPointerSize(s->layout);
    if (s->vulkan && (is_buffer_handle(type->llvm) || is_texel_handle(type->llvm)))
        type->id = INTERN(s->pool, SpvOpTypeResource, SELF, s->types.count);
    else if (starts_with(name, "spirv."))
        type->id = handle_type_id(s, type->llvm, name + strlen("spirv."));
    if (!type->id)
        REFUSE(s, "the type %s is not one of SPIR-V's", type_name(s, type));
    type->holds_matrix = is_matrix(s, type);
}

static void classify(Isel *s, Type *type)
{
    bool has_half = !target_lacks(s->target, SpvCapabilityFloat16);
    bool has_double = !target_lacks(s->target, SpvCapabilityFloat64);

    switch (LLVMGetTypeKind(type->llvm)) {
    case LLVMIntegerTypeKind: classify_integer(s, type, LLVMGetIntTypeWidth(type->llvm)); break;
    case LLVMHalfTypeKind: classify_float(s, type, 16, 10, has_half); break;
    case LLVMBFloatTypeKind: classify_float(s, type, 16, 7, false); break;
    case LLVMFloatTypeKind: classify_float(s, type, 32, 23, true); break;
    case LLVMDoubleTypeKind: classify_float(s, type, 64, 52, has_double); break;
    case LLVMX86_FP80TypeKind: classify_float(s, type, 80, 64, false); break;
    case LLVMFP128TypeKind: classify_float(s, type, 128, 112, false); break;
    case LLVMPointerTypeKind:
        classify_pointer(s, type, LLVMGetPointerAddressSpace(type->llvm));
        break;
    case LLVMVectorTypeKind: classify_vector(s, type); break;
    case LLVMArrayTypeKind: classify_aggregate(s, type, false); break;
    case LLVMStructTypeKind: classify_aggregate(s, type, true); break;
    case LLVMTargetExtTypeKind: classify_handle(s, type); break;
    case LLVMVoidTypeKind:
    case LLVMTokenTypeKind:
    case LLVMMetadataTypeKind: type->id = void_type_id(s->pool); break;
    default: REFUSE(s, "SPIR-V has no type like %s", type_name(s, type));
    }
}

const Type *add_type(Isel *s, LLVMTypeRef llvm)
{
    Type *type = NEW(s->arena, Type, 1);

    *type = (Type){.llvm = llvm, .lanes = 1, .scalar = type};
    go_deeper(s);
    classify(s, type);
    type->size = size_of(s, llvm);
    choose_memory_type(s, type);
    s->depth--;

    PUSH(s->arena, &s->types, type);
    map_put(s->arena, &s->type_index, pointer_key(llvm), s->types.count);
    return type;
}

const Type *int_type(Isel *s, unsigned bits)
{
    return type_of(s, LLVMIntTypeInContext(s->context, bits));
}

const Type *float_type(Isel *s, unsigned bits)
{
    if (bits == 16)
        return type_of(s, LLVMHalfTypeInContext(s->context));
    return type_of(s, (bits == 32 ? LLVMFloatTypeInContext : LLVMDoubleTypeInContext)(s->context));
}

const Type *pointer_type(Isel *s, AddressSpace space)
{
    return type_of(s, LLVMPointerTypeInContext(s->context, space));
}

const Type *vector_of(Isel *s, const Type *scalar, unsigned lanes)
{
    return type_of(s, LLVMVectorType(scalar->llvm, lanes));
}

const Type *shaped_like(Isel *s, const Type *scalar, const Type *shape)
{
    return shape->is_vector ? vector_of(s, scalar, shape->lanes) : scalar;
}

const Type *int_like(Isel *s, unsigned bits, const Type *shape)
{
    return shaped_like(s, int_type(s, bits), shape);
}

const char *type_name(Isel *s, const Type *type)
{
    char name[128];
    char *text = LLVMPrintTypeToString(type->llvm);
    size_t length = MIN(strlen(text), sizeof name);

    memcpy(name, text, length);
    LLVMDisposeMessage(text);
    return arena_string(&s->scratch, name, length);
}
