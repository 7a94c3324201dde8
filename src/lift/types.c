/* SPIR-V's types as LLVM's: one for values, and one that has the declared layout in memory. */
#include "lift/lifter.h"

#include <stdckdint.h>
#include <stdlib.h>

enum { MAX_LANES = 1024, MAX_INTEGER_BITS = 16384, MAX_LITERAL_STRUCT_PARTS = 64 };

/* OpenCL lets a kernel have more than SPIR-V does. LLVM's attributes take the square of it. */
enum { MAX_DECLARED_PARAMETERS = 2048 };

constexpr uint64_t MAX_TYPE_SIZE = UINT64_C(1) << 48;

const Type *type_named(Lifter *l, Id id)
{
    const Type *type = lifted(l, id)->type;

    if (!type || !find_definition(l->m, id)->is_type)
        REJECT(l, "%%%u must be a type that is defined earlier", id);
    return type;
}

const Type *sized_type(Lifter *l, const Type *type)
{
    if (!type || !type->memory)
        REJECT(l, "it needs a type that has a size");
    return type;
}

const Type *sized_or_void(Lifter *l, Id id)
{
    const Type *type = type_named(l, id);
    return type->op == SpvOpTypeVoid ? type : sized_type(l, type);
}

const Type *pointee_type(Lifter *l, const Type *pointer)
{
    return pointer->op == SpvOpTypePointer ? type_named(l, pointer->inst[3]) : nullptr;
}

const Type *part_type(Lifter *l, const Type *composite, uint64_t index)
{
    if (!composite->element && composite->op != SpvOpTypeStruct)
        REJECT(l, "the type %%%u is not a composite", composite->inst[1]);
    if (index >= composite->count)
        REJECT(l, "index %llu is out of bounds for the type %%%u", (unsigned long long)index,
               composite->inst[1]);
    return composite->element ? composite->element : composite->members[index].type;
}

unsigned address_space(Lifter *l, SpvStorageClass storage)
{
    switch (storage) {
    case SpvStorageClassPhysicalStorageBuffer: return SPACE_GLOBAL;
    case SpvStorageClassDeviceOnlyINTEL: return SPACE_DEVICE;
    case SpvStorageClassHostOnlyINTEL: return SPACE_HOST;
    case SpvStorageClassCodeSectionINTEL: return SPACE_PRIVATE;
    case SpvStorageClassUniform: return l->has_buffer_blocks ? SPACE_STORAGE_BUFFER : SPACE_UNIFORM;
    case SpvStorageClassImage: return SPACE_STORAGE_BUFFER;
    default: break;
    }
    for (unsigned space = 0; space < SPACE_COUNT; space++)
        if (storage_classes[space] == storage)
            return space;
    REJECT(l, "%s storage has no address space in LLVM IR",
           find_enumerant(KIND_StorageClass, storage)->name);
}

static uint64_t size_of(const Lifter *l, LLVMTypeRef type)
{
    return LLVMABISizeOfType(l->layout, type);
}

static LLVMTypeRef padding(const Lifter *l, uint64_t size)
{
    return LLVMArrayType2(l->i8, size);
}

static Type *copy_of(Lifter *l, const Type *type)
{
    return arena_copy(l->arena, type, sizeof *type);
}

static void set_leaf(Lifter *l, Type *type, LLVMTypeRef llvm)
{
    type->llvm = type->memory = llvm;
    type->alignment = LLVMABIAlignmentOfType(l->layout, llvm);
    if (l->is_shader)
        type->alignment = MIN(type->alignment, l->shader_alignment);
}

static void add_parts(Lifter *l, Type *type, const Type *part, uint64_t count)
{
    uint64_t parts;

    if (part->depth >= MAX_NESTING)
        REJECT(l, "types are nested more than %d deep", MAX_NESTING);
    if (ckd_mul(&parts, part->parts, count) || parts > MAX_TYPE_SIZE ||
        (type->parts += parts) > MAX_TYPE_SIZE)
        REJECT(l, "the type has more than 2^48 parts");
    type->holds_image |= part->holds_image;
    type->depth = MAX(type->depth, part->depth + 1);
    type->alignment = MAX(type->alignment, part->alignment);
}

/* ---- Vectors, matrices and arrays */

/* LLVM rounds a vector's size up. Where the next thing lies closer, an array stands in for it. */
static const Type *fitted(Lifter *l, const Type *type, uint64_t room)
{
    if (type->op != SpvOpTypeVector || size_of(l, type->memory) <= room)
        return type;
    Type *tight = copy_of(l, type);
    tight->memory = LLVMArrayType2(type->element->memory, type->count);
    tight->alignment = type->element->alignment;
    return tight;
}

/* A stride of 0 is the natural one. */
static void set_stride(Lifter *l, Type *type, uint64_t stride)
{
    if (stride)
        type->element = fitted(l, type->element, stride);

    LLVMTypeRef slot = type->element->memory;
    uint64_t size = size_of(l, slot);
    type->stride = stride ? stride : size;
    if (type->stride < size)
        REJECT(l, "a stride of %llu is less than the element's %llu bytes",
               (unsigned long long)stride, (unsigned long long)size);
    if (type->stride && type->count > MAX_TYPE_SIZE / type->stride)
        REJECT(l, "the type is larger than 2^48 bytes");
    if (type->stride > size)
        slot = LLVMStructTypeInContext(l->context, (LLVMTypeRef[]){slot, padding(l, stride - size)},
                                       2, true);
    type->memory = LLVMArrayType2(slot, type->count);
}

static void lift_array(Lifter *l, Type *type, uint64_t count)
{
    type->element = sized_type(l, type_named(l, type->inst[2]));
    type->count = count;
    add_parts(l, type, type->element, MAX(count, 1));
    type->llvm = LLVMArrayType2(type->element->llvm, count);
    set_stride(l, type, note_value(l, type->inst[1], SpvDecorationArrayStride, 0));
}

static void lift_vector(Lifter *l, Type *type, uint64_t lanes)
{
    if (!lanes || lanes > MAX_LANES)
        REJECT(l, "a vector must have 1 to %d components", MAX_LANES);
    lift_array(l, type, lanes);
    if (type->element->element || !kind_of(type->element->llvm))
        REJECT(l, "the component type must be a scalar");
    type->op = SpvOpTypeVector;
    type->llvm = LLVMVectorType(type->element->llvm, (unsigned)lanes);
    /* LLVM packs a vector of i1 into bits, which no pointer to a component could reach. */
    if (type->element->op == SpvOpTypeBool)
        return;
    type->memory = type->llvm;
    if (!l->is_shader)
        type->alignment = LLVMABIAlignmentOfType(l->layout, type->llvm);
}

static void lift_matrix_type(Lifter *l, Type *type)
{
    if (type->inst[3] < 2 || type->inst[3] > 4)
        REJECT(l, "a matrix must have 2 to 4 columns");
    lift_array(l, type, type->inst[3]);
    if (type->element->op != SpvOpTypeVector || kind_of(type->element->llvm) != FLOATS ||
        type->element->count < 2 || type->element->count > 4)
        REJECT(l, "a column must be a vector of 2 to 4 floating-point numbers");
}

/* A member's decorations give the layout of the matrices in it, through any arrays. */
static const Type *with_matrix_layout(Lifter *l, const Type *type, Word stride, bool row_major)
{
    if (!type->element || type->op == SpvOpTypeVector)
        return type;

    Type *laid_out = copy_of(l, type);
    spend(l, 1);
    if (type->op != SpvOpTypeMatrix) {
        laid_out->element = with_matrix_layout(l, type->element, stride, row_major);
        set_stride(l, laid_out, type->stride);
    } else if (row_major) {
        Type *column = copy_of(l, type->element);
        if (stride < type->count * size_of(l, column->element->memory))
            REJECT(l, "a MatrixStride of %u is less than the size of a row", stride);
        set_stride(l, column, stride);
        laid_out->element = column;
        laid_out->stride = size_of(l, column->element->memory);
        laid_out->memory = padding(l, column->count * stride);
    } else {
        set_stride(l, laid_out, stride);
    }
    return laid_out;
}

/* ---- Structures */

typedef struct Placement {
    Word offset, matrix_stride;
    bool has_offset, row_major, is_read_only, is_shared;
    uint32_t member;
} Placement;

static Placement *placements_of(Lifter *l, const Type *type)
{
    Placement *placements = NEW(l->arena, Placement, type->count);

    for (uint32_t i = 0; i < type->count; i++)
        placements[i].member = i;
    FOR_EACH_NOTE (note, l, lifted(l, type->inst[1])->member_notes) {
        if (note->member >= type->count)
            continue;
        Placement *placement = &placements[note->member];
        placement->row_major |= note->kind == SpvDecorationRowMajor;
        placement->has_offset |= note->kind == SpvDecorationOffset;
        placement->is_read_only |= note->kind == SpvDecorationNonWritable;
        placement->is_shared |=
            note->kind == SpvDecorationCoherent || note->kind == SpvDecorationVolatile;
        if (note->kind == SpvDecorationOffset)
            placement->offset = note->operands[0];
        if (note->kind == SpvDecorationMatrixStride)
            placement->matrix_stride = note->operands[0];
    }
    return placements;
}

static int by_offset(const void *a, const void *b)
{
    const Placement *x = a;
    const Placement *y = b;
    return pair_key(x->offset, x->member) < pair_key(y->offset, y->member) ? -1 : 1;
}

static LLVMTypeRef make_struct(Lifter *l, const Type *type, const char *suffix, LLVMTypeRef *fields,
                               uint64_t count, bool packed)
{
    const char *name = debug_name(l, type->inst[1]);

    if (!*name && type->parts <= MAX_LITERAL_STRUCT_PARTS)
        return LLVMStructTypeInContext(l->context, fields, (unsigned)count, packed);
    LLVMTypeRef llvm = LLVMStructCreateNamed(
        l->context, arena_format(l->arena, "%s%s", *name ? name : "struct", suffix));
    LLVMStructSetBody(llvm, fields, (unsigned)count, packed);
    return llvm;
}

/* Gives the members the offsets that LLVM would. False if packing misaligns one. */
static bool place_in_order(Lifter *l, const Type *type, Member *members, bool packed)
{
    uint64_t offset = 0;
    bool aligned = true;

    for (uint32_t i = 0; i < type->count; i++) {
        const Type *member = members[i].type;
        if (!packed)
            offset = round_up(offset, LLVMABIAlignmentOfType(l->layout, member->memory));
        aligned &= offset % member->alignment == 0;
        members[i] = (Member){member, offset, i};
        offset += size_of(l, member->memory);
        if (offset > MAX_TYPE_SIZE)
            REJECT(l, "the type is larger than 2^48 bytes");
    }
    return aligned && offset % type->alignment == 0;
}

static LLVMTypeRef place_at_offsets(Lifter *l, const Type *type, Member *members,
                                    Placement *placements)
{
    LLVMTypeRef *fields = NEW(l->arena, LLVMTypeRef, 2 * type->count);
    unsigned count = 0;
    uint64_t end = 0;

    qsort(placements, type->count, sizeof *placements, by_offset);
    for (uint32_t i = 0; i < type->count; i++) {
        Member *member = &members[placements[i].member];
        uint64_t offset = placements[i].offset;
        if (!placements[i].has_offset)
            REJECT(l, "member %u has no Offset, and others have one", placements[i].member);
        if (offset < end)
            REJECT(l, "member %u overlaps the one before it", placements[i].member);
        if (offset > end)
            fields[count++] = padding(l, offset - end);
        uint64_t room = i + 1 < type->count ? placements[i + 1].offset - offset : 0;
        *member = (Member){fitted(l, member->type, room), offset, count};
        fields[count++] = member->type->memory;
        end = offset + size_of(l, member->type->memory);
    }
    return make_struct(l, type, ".layout", fields, count, true);
}

/* Whether LLVM's own layout has these offsets, and no tail that the next object could lie in. */
static bool is_natural(const Lifter *l, const Type *type, const Placement *placements)
{
    const Member *last = &type->members[type->count - 1];
    LLVMTypeRef tail = last->type->memory;

    for (uint32_t i = 0; i < type->count; i++)
        if (!placements[i].has_offset || placements[i].offset != type->members[i].offset ||
            type->members[i].type->memory != type->members[i].type->llvm)
            return false;
    return last->type->op == SpvOpTypeRuntimeArray ||
           size_of(l, type->llvm) <=
               round_up(last->offset + LLVMStoreSizeOfType(l->layout, tail), type->alignment);
}

static void lift_struct(Lifter *l, Type *type)
{
    Words ids = continued_operands(l, type->inst, 2, SpvOpTypeStructContinuedINTEL);
    Member *members = NEW(l->arena, Member, ids.count);
    LLVMTypeRef *values = NEW(l->arena, LLVMTypeRef, ids.count);
    LLVMTypeRef *fields = NEW(l->arena, LLVMTypeRef, ids.count);
    bool has_offsets = false;

    type->count = ids.count;
    type->members = members;
    Placement *placements = placements_of(l, type);
    for (uint32_t i = 0; i < ids.count; i++) {
        const Type *member = sized_type(l, type_named(l, ids.at[i]));
        if (placements[i].matrix_stride)
            member =
                with_matrix_layout(l, member, placements[i].matrix_stride, placements[i].row_major);
        add_parts(l, type, member, 1);
        members[i].type = member;
        values[i] = member->llvm;
        fields[i] = member->memory;
        has_offsets |= placements[i].has_offset;
        type->is_writable |= !placements[i].is_read_only;
        type->is_shared |= placements[i].is_shared;
    }

    /* A shader's structure without offsets has no layout that anything can see. */
    bool packed = find_note(l, type->inst[1], SpvDecorationCPacked);
    if (packed)
        type->alignment = 1;
    else if (l->is_shader && !has_offsets)
        packed = place_in_order(l, type, members, true);
    place_in_order(l, type, members, packed);

    type->llvm = type->memory = make_struct(l, type, "", values, ids.count, packed);
    if (has_offsets && !is_natural(l, type, placements))
        type->memory = place_at_offsets(l, type, members, placements);
    else if (memcmp(values, fields, ids.count * sizeof(LLVMTypeRef)) != 0)
        type->memory = make_struct(l, type, ".layout", fields, ids.count, packed);
}

/* ---- The rest */

static LLVMTypeRef float_type(Lifter *l, const Word *inst)
{
    bool is_plain = length_of(inst) == 3;

    if (is_plain && inst[2] == 16)
        return LLVMHalfTypeInContext(l->context);
    if (is_plain && inst[2] == 32)
        return LLVMFloatTypeInContext(l->context);
    if (is_plain && inst[2] == 64)
        return LLVMDoubleTypeInContext(l->context);
    if (!is_plain && inst[2] == 16 && inst[3] == SpvFPEncodingBFloat16KHR)
        return LLVMBFloatTypeInContext(l->context);
    REJECT(l, "LLVM IR has no floating-point type of this width and encoding");
}

static LLVMTypeRef function_type(Lifter *l, const Word *inst)
{
    uint32_t count = length_of(inst) - 3;
    LLVMTypeRef *parameters = NEW(l->arena, LLVMTypeRef, count);

    if (count > MAX_DECLARED_PARAMETERS)
        REJECT(l, "a function may have at most %d parameters", MAX_DECLARED_PARAMETERS);
    for (uint32_t i = 0; i < count; i++)
        parameters[i] = sized_type(l, type_named(l, inst[3 + i]))->llvm;
    return LLVMFunctionType(sized_or_void(l, inst[2])->llvm, parameters, count, false);
}

/* How SPIR 1.2 and 2.0 had OpenCL's opaque types. */
static LLVMTypeRef handle_as_pointer(const Lifter *l, SpvOp op)
{
    switch (op) {
    case SpvOpTypeImage:
    case SpvOpTypePipe: return LLVMPointerTypeInContext(l->context, SPACE_GLOBAL);
    case SpvOpTypeSampler: return LLVMPointerTypeInContext(l->context, SPACE_CONSTANT);
    case SpvOpTypeEvent:
    case SpvOpTypeDeviceEvent:
    case SpvOpTypeReserveId:
    case SpvOpTypeQueue: return LLVMPointerTypeInContext(l->context, SPACE_PRIVATE);
    default: return nullptr;
    }
}

/* Any other type is target("spirv.NAME", its type operands, its numbers). */
static LLVMTypeRef opaque_type(Lifter *l, Type *type)
{
    const char *name = find_instruction(type->op)->name + strlen("OpType");
    const Word *inst = type->inst;
    LLVMTypeRef types[8];
    unsigned numbers[LENGTH(types)] = {};
    unsigned type_count = 0;
    unsigned number_count = 0;
    OperandWalk walk;
    Operand operand;

    if (type->op == SpvOpTypeSampledImage) {
        inst = type_named(l, inst[2])->inst;
        if (opcode_of(inst) != SpvOpTypeImage)
            REJECT(l, "the operand must be an image type");
    }
    if (length_of(inst) > 2 + LENGTH(types))
        REJECT(l, "the type has too many operands");
    begin_operands(&walk, inst, find_instruction(opcode_of(inst)));
    for (next_operand(&walk, &operand); next_operand(&walk, &operand);) {
        Word word = inst[operand.position];
        if (!is_id_kind(operand.kind)) {
            numbers[number_count++] = word;
        } else if (!find_definition(l->m, word)->is_type) {
            numbers[number_count++] = (unsigned)known_value(l, word);
        } else {
            const Type *parameter = sized_or_void(l, word);
            add_parts(l, type, parameter, 1);
            spend(l, type->parts);
            types[type_count++] = parameter->llvm;
            if (type->op == SpvOpTypeImage && parameter->op == SpvOpTypeInt && parameter->inst[3])
                name = "SignedImage";
        }
    }
    if (opcode_of(inst) == SpvOpTypeImage && !l->is_shader)
        number_count = 7; /* with an access qualifier */

    LLVMTypeRef pointer = l->handles_as_pointers ? handle_as_pointer(l, type->op) : nullptr;
    return pointer
               ? pointer
               : LLVMTargetExtTypeInContext(l->context, arena_format(l->arena, "spirv.%s", name),
                                            types, type_count, numbers, number_count);
}

static void lift_pointer(Lifter *l, Type *type, SpvStorageClass storage)
{
    const Type *declared = lifted(l, type->inst[1])->type;

    set_leaf(l, type, LLVMPointerTypeInContext(l->context, address_space(l, storage)));
    if (declared && declared->llvm != type->llvm)
        REJECT(l, "the storage class is not that of its OpTypeForwardPointer");
}

void lift_type(Lifter *l, const Word *inst)
{
    Type *type = NEW(l->arena, Type, 1);

    *type = (Type){opcode_of(inst), defining(l->m, inst[1]), .parts = 1, .alignment = 1};
    switch (type->op) {
    case SpvOpTypeVoid: type->llvm = l->void_type; break;
    case SpvOpTypeBool: set_leaf(l, type, l->i1); break;
    case SpvOpTypeInt:
        if (inst[2] > MAX_INTEGER_BITS)
            REJECT(l, "an integer may have at most %d bits", MAX_INTEGER_BITS);
        set_leaf(l, type, LLVMIntTypeInContext(l->context, inst[2]));
        break;
    case SpvOpTypeFloat: set_leaf(l, type, float_type(l, inst)); break;
    case SpvOpTypeVector: lift_vector(l, type, inst[3]); break;
    case SpvOpTypeVectorIdEXT: lift_vector(l, type, known_value(l, inst[3])); break;
    case SpvOpTypeMatrix: lift_matrix_type(l, type); break;
    case SpvOpTypeArray: lift_array(l, type, known_value(l, inst[3])); break;
    case SpvOpTypeRuntimeArray: lift_array(l, type, 0); break;
    case SpvOpTypeStruct: lift_struct(l, type); break;
    case SpvOpTypeOpaque:
        type->llvm = LLVMStructCreateNamed(l->context, string_at(inst + 2));
        break;
    case SpvOpTypeFunction: type->llvm = function_type(l, inst); break;
    case SpvOpTypeForwardPointer:
        type->op = opcode_of(type->inst);
        if (!is_pointer(type->inst))
            REJECT(l, "%%%u must be a pointer type", inst[1]);
        lift_pointer(l, type, inst[2]);
        break;
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR: lift_pointer(l, type, inst[2]); break;
    default:
        set_leaf(l, type, opaque_type(l, type));
        type->holds_image = type->op == SpvOpTypeImage;
    }
    lifted(l, inst[1])->type = type;
}
