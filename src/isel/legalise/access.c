#include "isel/legalise/access.h"

#include "isel/legalise/shorthand.h"
#include "isel/legalise/wide.h"
#include "isel/memory_types.h"

static Id current_pointee(const Isel *s, Value pointer)
{
    return pointee_of(s->pool, type_of_id(s->b, pointer.id));
}

Id pointer_to(Isel *s, Value pointer, Id pointee)
{
    if (current_pointee(s, pointer) == pointee || s->pool->untyped_pointers)
        return pointer.id;
    return emit_pointer_cast(s->b, pointer.id,
                             pointer_type_id(s->pool, pointer.type->storage, pointee));
}

Id written_pointer_to(Isel *s, Value pointer, Id pointee)
{
    if (pointer.type->storage == SpvStorageClassUniformConstant)
        need_mode(s, CONSTANT_IS_GLOBAL);
    if (pointer.type->storage == SpvStorageClassInput)
        REFUSE(s, "input variables cannot be written");
    return pointer_to(s, pointer, pointee);
}

Value access_chain(Isel *s, Value pointer, Id base_type, const Id *indices, size_t count,
                   Id pointee, bool in_bounds)
{
    static const SpvOp ops[2][2] = {
        {SpvOpPtrAccessChain, SpvOpInBoundsPtrAccessChain},
        {SpvOpUntypedPtrAccessChainKHR, SpvOpUntypedInBoundsPtrAccessChainKHR}};
    bool untyped = s->pool->untyped_pointers;
    Word operands[MAX_NESTING + 4];

    /* An untyped chain may not step over pointers, but an integer is as long. */
    operands[0] = untyped && is_pointer_type(s->pool, base_type) ? s->size_type->id : base_type;
    operands[1] = pointer_to(s, pointer, base_type);
    memcpy(operands + 2, indices, count * sizeof *indices);
    Id type = pointee == base_type ? type_of_id(s->b, operands[1])
                                   : pointer_type_id(s->pool, pointer.type->storage, pointee);
    return legal(pointer.type, emit_value(s->b, ops[untyped][in_bounds && !s->vulkan], type,
                                          operands + !untyped, count + 1 + untyped));
}

Value add_index(Isel *s, Value pointer, Value index, uint64_t stride, bool in_bounds)
{
    Id element = current_pointee(s, pointer);

    if (!stride)
        return pointer;
    if (s->vulkan)
        element = array_type_id(s->pool, s->byte_id, stride);
    else if (!element || plain_size_of(s->pool, element) != stride)
        element = bytes_type_id(s, stride);
    index = resize(s, index, s->vulkan ? s->i32 : s->size_type, SEXT);
    return access_chain(s, pointer, element, &index.id, 1, element, in_bounds);
}

Value add_offset(Isel *s, Value pointer, int64_t bytes, bool in_bounds)
{
    Id pointee = current_pointee(s, pointer);
    const Word *array = definition_of(s->pool, pointee);
    Id element = opcode_of(array) == SpvOpTypeArray ? array[2] : pointee;
    int64_t size = (int64_t)plain_size_of(s->pool, element);

    if (!bytes)
        return pointer;
    /* Optimised IR has byte offsets into typed objects; keeping the type saves two casts. */
    if (!size || bytes % size != 0)
        return add_index(s, pointer, integer(s, s->size_type, bytes), 1, in_bounds);

    Id index = integer(s, s->size_type, bytes / size).id;
    if (element != pointee && bytes > 0 && (uint64_t)bytes < plain_size_of(s->pool, pointee))
        return access_chain(s, pointer, pointee, WORDS(zero(s, s->size_type).id, index), element,
                            in_bounds);
    return access_chain(s, pointer, element, &index, 1, element, in_bounds);
}

Value new_variable(Isel *s, const Type *type, uint64_t count, uint32_t alignment)
{
    const Type *pointer = pointer_type(s, SPACE_PRIVATE);
    Id variable = emit_variable(s->b, variable_type_id(s, type, count));

    if (alignment > type->alignment || s->vulkan)
        DECORATE(s->b, variable, SpvDecorationAlignment, MAX(alignment, type->alignment));
    return legal(pointer, cast_storage(s, variable, pointer->storage));
}

size_t memory_operands(Access access, Word *operands)
{
    operands[0] = SpvMemoryAccessAlignedMask;
    operands[0] |= access.is_volatile ? SpvMemoryAccessVolatileMask : 0;
    operands[0] |= access.nontemporal ? SpvMemoryAccessNontemporalMask : 0;
    operands[1] = access.alignment;
    return 2;
}

static Id emit_load(Isel *s, Id type, Value pointer, Access access)
{
    Word operands[3] = {pointer_to(s, pointer, type)};
    return emit_value(s->b, SpvOpLoad, type, operands, 1 + memory_operands(access, operands + 1));
}

static void emit_store(Isel *s, Value pointer, Id value, Access access)
{
    Word operands[4] = {written_pointer_to(s, pointer, type_of_id(s->b, value)), value};
    emit_void(s->b, SpvOpStore, operands, 2 + memory_operands(access, operands + 2));
}

/* Vulkan's memory is later taken apart by offset, so it is never accessed as an aggregate. */
static bool is_one_access(const Isel *s, const Type *type)
{
    if (!is_aggregate(type))
        return type->native;
    return !s->vulkan &&
           (type->native || (type->kind == ARRAY && type->size && type->members[0]->native));
}

/* A pointer in memory keeps the type that its place gives it. */
static Id accessed_type(const Isel *s, const Type *type, Value pointer)
{
    Id pointee = type->kind == POINTER ? current_pointee(s, pointer) : 0;
    bool fits = pointee && is_pointer_type(s->pool, pointee) &&
                storage_of(s->pool, pointee) == type->storage;
    return fits ? pointee : type->id;
}

/* The widest integer, of at most `size` bytes, that one access moves. */
static const Type *chunk_type(Isel *s, uint64_t size)
{
    unsigned bits = s->limb->bits;
    while (bits > 8 * size)
        bits /= 2;
    return int_type(s, bits);
}

static Value load_chunk(Isel *s, const Type *type, Value pointer, Access access)
{
    Id id = emit_load(s, int_type_id(s->pool, type->bits), pointer, access);
    return legal(type, type->form == LEGAL ? id : EMIT(s->b, SpvOpUConvert, type->id, id));
}

static void store_chunk(Isel *s, Value pointer, Value value, Access access)
{
    Id type = int_type_id(s->pool, value.type->bits);
    emit_store(s, pointer,
               value.type->form == LEGAL ? value.id : EMIT(s->b, SpvOpUConvert, type, value.id),
               access);
}

static Value load_integer(Isel *s, const Type *type, Value pointer, uint64_t size, Access access)
{
    if (type->form == LIMBS) {
        Value *limbs = SCRATCH(s, Value, type->part_count);
        for (uint64_t i = 0, at = 0; at < size; i++, at += type->part->size)
            limbs[i] = load_integer(s, type->part, add_offset(s, pointer, (int64_t)at, true),
                                    MIN(size - at, type->part->size), access_at(access, at));
        return from_parts(type, limbs);
    }

    Value result = zero(s, type);
    for (uint64_t at = 0; at < size;) {
        const Type *chunk = chunk_type(s, size - at);
        Value loaded =
            load_chunk(s, chunk, add_offset(s, pointer, (int64_t)at, true), access_at(access, at));
        result = OR(result, bits_at(s, &loaded, 1, -8 * (int64_t)at, type));
        at += chunk->bits / 8;
    }
    return result;
}

static void store_integer(Isel *s, Value pointer, Value value, Access access)
{
    for (uint64_t at = 0, size = stored_size(value.type); at < size;) {
        const Type *chunk = chunk_type(s, size - at);
        store_chunk(s, add_offset(s, pointer, (int64_t)at, true),
                    bits_at(s, &value, 1, 8 * (int64_t)at, chunk), access_at(access, at));
        at += chunk->bits / 8;
    }
}

static void check_unrolled_size(Isel *s, const Type *type)
{
    if (type->count > MAX_INSTRUCTION_WORDS - 3 || type->size > 1 << 20)
        REFUSE(s, "%s is too large to load or store as one value; use llvm.memcpy",
               type_name(s, type));
}

/* A vector's lanes are packed, so they have addresses only if they are whole bytes. */
static const Type *addressable_piece(const Type *type)
{
    if (!type->is_vector || type->bits % 8)
        return nullptr;
    return type->form == PIECES ? type->part : type->scalar;
}

Value load(Isel *s, const Type *type, Value pointer, Access access)
{
    if (is_one_access(s, type))
        return legal(type, emit_load(s, accessed_type(s, type, pointer), pointer, access));
    if (!type->size)
        return zero(s, type);

    const Type *piece = addressable_piece(type);
    if (!piece && !is_aggregate(type)) {
        const Type *bits = int_type(s, type->bits * type->lanes);
        return reinterpret(s, load_integer(s, bits, pointer, stored_size(type), access), type);
    }

    check_unrolled_size(s, type);
    uint64_t count = piece ? type->lanes / piece->lanes : type->count;
    Value *items = SCRATCH(s, Value, count);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t at = piece ? i * stored_size(piece) : member_offset(type, i);
        items[i] = load(s, piece ? piece : member_type(type, i),
                        add_offset(s, pointer, (int64_t)at, true), access_at(access, at));
    }
    if (type->form == PIECES)
        return from_parts(type, items);
    return piece ? from_lanes(s, type, items) : from_members(s, type, items);
}

void store(Isel *s, Value pointer, Value value, Access access)
{
    const Type *type = value.type;
    const Type *piece = addressable_piece(type);

    if (is_one_access(s, type)) {
        if (type->kind == POINTER && !s->pool->untyped_pointers)
            value.id = emit_pointer_cast(s->b, value.id, accessed_type(s, type, pointer));
        emit_store(s, pointer, value.id, access);
    } else if (piece) {
        for (uint32_t i = 0, at = 0; i < type->lanes / piece->lanes; i++, at += stored_size(piece))
            store(s, add_offset(s, pointer, at, true),
                  type->form == PIECES ? value.parts[i] : lane(s, value, i), access_at(access, at));
    } else if (is_aggregate(type)) {
        check_unrolled_size(s, type);
        for (uint32_t i = 0; i < type->count && type->size; i++)
            store(s, add_offset(s, pointer, (int64_t)member_offset(type, i), true),
                  member(s, value, i), access_at(access, member_offset(type, i)));
    } else {
        store_integer(s, pointer, reinterpret(s, value, int_type(s, type->bits * type->lanes)),
                      access);
    }
}
