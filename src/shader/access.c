/* Loads, stores and atomics on an object. An access of the object's own type is one instruction;
 * any other goes through the 32-bit words of the value, in pieces that its alignment allows. */
#include "shader/lowering.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { MAX_VALUE_WORDS = 8 };

static bool is_float(const Shader *s, Id type)
{
    return opcode_of(definition_of(s->pool, type)) == SpvOpTypeFloat;
}

/* Whether it can be seen as an array of any type. */
static bool has_views(const Object *object)
{
    return object->kind == OBJECT_BUFFER || object->kind == OBJECT_DEVICE_MEMORY;
}

static SpvCapability storage_capability(uint32_t size)
{
    return size == 1 ? SpvCapabilityStorageBuffer8BitAccess : SpvCapabilityStorageBuffer16BitAccess;
}

static bool buffers_hold(const Shader *s, uint32_t size)
{
    return size >= 4 || target_has(s->target, storage_capability(size));
}

/* The offset may show more alignment than the access states. It may also show less, as when C
 * points to a member of a packed struct; that is undefined, but works on other targets. */
static Place with_known_alignment(Place place)
{
    uint32_t bits = place.pointer.bytes | (place.pointer.index ? place.pointer.scale : 0) | 32;
    bool is_exact = !place.pointer.index || place.pointer.scale % place.alignment == 0;

    place.alignment =
        is_exact && has_views(place.object) ? bits & -bits : MAX(place.alignment, bits & -bits);
    return place;
}

static Place after(Shader *s, Place place, uint32_t bytes)
{
    if (!bytes)
        return place;
    place.pointer = advance_pointer(s, place.pointer, u32_id(s->pool, bytes), 1);
    place.alignment = MIN(place.alignment, bytes & -bytes);
    return with_known_alignment(place);
}

static Id device_pointer(Shader *s, Place place, Id type)
{
    Id words[2];

    if (!s->target->device_addresses)
        fail(here(s), "a pointer that the host wrote is followed, and bound buffers have no "
                      "addresses; compile with --device-addresses");
    pointer_to_words(s, place.pointer, words);
    if (place.alignment < flat_size_of(s, type))
        words[0] = word_op_with(s, SpvOpBitwiseAnd, words[0], -flat_size_of(s, type));

    /* Only a member of a block can be Coherent. */
    uint32_t start = s->pool->draft.count;
    DRAFT(s->pool, SpvOpTypeStruct, SELF, type);
    DRAFT(s->pool, SpvOpDecorate, SELF, SpvDecorationBlock);
    DRAFT(s->pool, SpvOpMemberDecorate, SELF, 0, SpvDecorationOffset, 0);
    if (place.object->is_coherent)
        DRAFT(s->pool, SpvOpMemberDecorate, SELF, 0, SpvDecorationCoherent);
    Id block_pointer =
        pointer_type_id(s->pool, place.object->storage, intern_draft(s->pool, start));
    Id block = EMIT(s->b, SpvOpBitcast, block_pointer, emit_composite(s->b, s->u32_pair, words, 2));
    return EMIT(s->b, SpvOpAccessChain, pointer_type_id(s->pool, place.object->storage, type),
                block, u32_id(s->pool, 0));
}

/* A pointer to the `type` that the place is in: a view's element, a unit, or a unit's lane. */
static Id element_pointer(Shader *s, Place place, Id type)
{
    Object *object = place.object;
    Id unit = has_views(object) ? type : object->unit;
    uint32_t size = flat_size_of(s, unit);

    if (has_views(object) && flat_size_of(s, lane_type_of(s, type)) < 4)
        need_capability(s->b, storage_capability(flat_size_of(s, lane_type_of(s, type))));
    if (object->kind == OBJECT_DEVICE_MEMORY)
        return device_pointer(s, place, type);

    Id chain[5] = {variable_for(s, object, unit)};
    size_t count = 1;
    if (is_descriptor_array(object))
        chain[count++] = descriptor_index(s, place);
    if (object->kind == OBJECT_BUFFER || object->kind == OBJECT_BLOCK)
        chain[count++] = u32_id(s->pool, 0);
    if (object->kind == OBJECT_BUFFER || object->is_array)
        chain[count++] = unit_index(s, place.pointer, size);
    if (type != unit)
        chain[count++] =
            word_op_with(s, SpvOpShiftRightLogical, bytes_into_unit(s, place.pointer, size),
                         (uint32_t)__builtin_ctz(flat_size_of(s, type)));
    if (count == 1)
        return chain[0];
    type = pointer_type_id(s->pool, object->storage, type);
    return marked_if_non_uniform(s, place, emit_value(s->b, SpvOpAccessChain, type, chain, count));
}

static void emit_access(Shader *s, Place place, Id type, SpvOp op, Word *operands, size_t count)
{
    bool is_physical = place.object->kind == OBJECT_DEVICE_MEMORY;
    Word mask = (place.is_volatile ? SpvMemoryAccessVolatileMask : 0) |
                (is_physical ? SpvMemoryAccessAlignedMask : 0);

    if (mask)
        operands[count++] = mask;
    if (is_physical)
        operands[count++] = flat_size_of(s, type);
    emit_void(s->b, op, operands, count);
}

static Id load_element(Shader *s, Place place, Id type)
{
    if (place.object->kind == OBJECT_TEXELS)
        return load_texel(s, place, type);
    if (place.object->is_boolean)
        return EMIT(s->b, SpvOpSelect, s->u32,
                    EMIT(s->b, SpvOpLoad, s->boolean, variable_for(s, place.object, type)),
                    u32_id(s->pool, 1), u32_id(s->pool, 0));
    if (place.object->is_lookup)
        return emit_call(s->b, lookup_function(s, place.object),
                         WORDS(unit_index(s, place.pointer, 4)));

    Id pointer = element_pointer(s, place, type);
    Id result = new_local(s->b, type);

    emit_access(s, place, type, SpvOpLoad, (Word[5]){type, result, pointer}, 3);
    return result;
}

static void store_element(Shader *s, Place place, Id type, Id value)
{
    if (place.object->kind == OBJECT_TEXELS) {
        store_texel(s, place, type, value);
        return;
    }

    Id pointer = element_pointer(s, place, type);
    emit_access(s, place, type, SpvOpStore, (Word[4]){pointer, value}, 2);
}

static bool is_element(const Shader *s, Place place, Id type)
{
    Id unit = place.object->unit;

    if (place.object->kind == OBJECT_TEXELS && lane_type_of(s, type) == lane_type_of(s, unit))
        return place.alignment >= flat_size_of(s, lane_type_of(s, type));
    if (place.alignment < flat_size_of(s, type) || lowered_type(s, type) != type)
        return false;
    if (has_views(place.object))
        return lane_count_of(s, type) != 3 &&
               buffers_hold(s, flat_size_of(s, lane_type_of(s, type)));
    return type == unit || type == lane_type_of(s, unit);
}

/* Narrow lanes in a buffer are better moved as words. */
static bool goes_by_lane(const Shader *s, Place place, Id type)
{
    Id lane = lane_type_of(s, type);

    return lane != type && is_element(s, place, lane) &&
           (flat_size_of(s, lane) >= 4 || !has_views(place.object));
}

/* ---- Pieces: one, two or four bytes, held in a word */

/* The scalar that memory holds a piece in. */
static Id container_of(Shader *s, const Object *object, uint32_t size)
{
    if (!has_views(object))
        return lane_type_of(s, object->unit);
    /* Storage alone does not need the capability for arithmetic that int_type_id states. */
    return size < 4 && buffers_hold(s, size) ? INTERN(s->pool, SpvOpTypeInt, SELF, 8 * size, 0)
                                             : s->u32;
}

static uint32_t piece_size(Shader *s, Place place, uint32_t bytes_left)
{
    uint32_t size = MIN(place.alignment, bytes_left >= 4 ? 4 : bytes_left >= 2 ? 2 : 1);
    return has_views(place.object)
               ? size
               : MIN(size, flat_size_of(s, lane_type_of(s, place.object->unit)));
}

static Id integer_like(Shader *s, Id type)
{
    return is_float(s, type) ? int_type_id(s->pool, 8 * flat_size_of(s, type)) : type;
}

static Id cast(Shader *s, Id type, Id value)
{
    return type_of_id(s->b, value) == type ? value : EMIT(s->b, SpvOpBitcast, type, value);
}

static Id resize(Shader *s, Id type, Id value)
{
    return type_of_id(s->b, value) == type ? value : EMIT(s->b, SpvOpUConvert, type, value);
}

static Id low_bytes(Shader *s, Id word, uint32_t size)
{
    return word_op_with(s, SpvOpBitwiseAnd, word, (uint32_t)low_bits(8 * size));
}

static Id shift_to_piece(Shader *s, SpvOp op, Id value, Id bit)
{
    Id type = type_of_id(s->b, value);
    return type == s->u32 ? word_op(s, op, value, bit) : EMIT(s->b, op, type, value, bit);
}

static Id first_bit_of(Shader *s, Place place, Id container)
{
    uint32_t size = flat_size_of(s, container);
    Id bytes =
        place.alignment >= size ? u32_id(s->pool, 0) : bytes_into_unit(s, place.pointer, size);

    return word_op_with(s, SpvOpShiftLeftLogical, bytes, 3);
}

static Id load_piece(Shader *s, Place place, uint32_t size)
{
    Id container = container_of(s, place.object, size);
    Id bits = cast(s, integer_like(s, container), load_element(s, place, container));

    if (flat_size_of(s, container) == size)
        return resize(s, s->u32, bits);
    bits = shift_to_piece(s, SpvOpShiftRightLogical, bits, first_bit_of(s, place, container));
    return low_bytes(s, resize(s, s->u32, bits), size);
}

static bool is_shared(const Object *object)
{
    return has_views(object) || object->storage == SpvStorageClassWorkgroup;
}

/* Another invocation may own the rest of the container. */
static void replace_bits_atomically(Shader *s, Place place, Id container, Id kept, Id bits)
{
    Id pointer = element_pointer(s, place, container);
    Id scope = u32_id(s->pool, has_views(place.object) ? SpvScopeDevice : SpvScopeWorkgroup);
    Id relaxed = u32_id(s->pool, SpvMemorySemanticsMaskNone);

    if (container != s->u32)
        need_capability(s->b, SpvCapabilityInt64Atomics);
    EMIT(s->b, SpvOpAtomicAnd, container, pointer, scope, relaxed, kept);
    EMIT(s->b, SpvOpAtomicOr, container, pointer, scope, relaxed, bits);
}

/* The word may have other bits above the piece. */
static void store_piece(Shader *s, Place place, uint32_t size, Id word)
{
    Id container = container_of(s, place.object, size);
    Id integer = integer_like(s, container);

    if (flat_size_of(s, container) == size) {
        store_element(s, place, container, cast(s, container, resize(s, integer, word)));
        return;
    }

    Id bit = first_bit_of(s, place, container);
    Id mask = constant_id(s->pool, integer, low_bits(8 * size));
    Id kept = EMIT(s->b, SpvOpNot, integer, shift_to_piece(s, SpvOpShiftLeftLogical, mask, bit));
    Id bits =
        shift_to_piece(s, SpvOpShiftLeftLogical, resize(s, integer, low_bytes(s, word, size)), bit);
    if (is_shared(place.object)) {
        replace_bits_atomically(s, place, container, kept, bits);
        return;
    }
    Id old = cast(s, integer, load_element(s, place, container));
    bits =
        EMIT(s->b, SpvOpBitwiseOr, integer, EMIT(s->b, SpvOpBitwiseAnd, integer, old, kept), bits);
    store_element(s, place, container, cast(s, container, bits));
}

/* Puts clean bits at a byte position among words that start as 0. */
static void deposit(Shader *s, Id *words, uint32_t position, Id bits)
{
    Id *word = &words[position / 4];

    bits = word_op_with(s, SpvOpShiftLeftLogical, bits, position % 4 * 8);
    *word = *word ? word_op(s, SpvOpBitwiseOr, *word, bits) : bits;
}

static Id bits_from(Shader *s, const Id *words, uint32_t position)
{
    return word_op_with(s, SpvOpShiftRightLogical, words[position / 4], position % 4 * 8);
}

/* A piece stays within one word of the value. */
static uint32_t bytes_left(uint32_t position, uint32_t size)
{
    return MIN(size - position, 4 - position % 4);
}

void load_words(Shader *s, Place place, uint32_t size, Id *words)
{
    for (uint32_t position = 0, step; position < size; position += step) {
        Place piece = after(s, with_known_alignment(place), position);
        step = piece_size(s, piece, bytes_left(position, size));
        deposit(s, words, position, load_piece(s, piece, step));
    }
}

/* A pointer that may lead to such an object does not do so when it is stored through. */
static bool is_read_only(const Object *object)
{
    return object->kind == OBJECT_CONSTANT || object->kind == OBJECT_BLOCK ||
           object->storage == SpvStorageClassInput;
}

void store_words(Shader *s, Place place, uint32_t size, const Id *words)
{
    if (is_read_only(place.object))
        return;
    for (uint32_t position = 0, step; position < size; position += step) {
        Place piece = after(s, with_known_alignment(place), position);
        step = piece_size(s, piece, bytes_left(position, size));
        store_piece(s, piece, step, bits_from(s, words, position));
    }
}

/* ---- Values */

static Id lane_from_words(Shader *s, Id type, const Id *words, uint32_t position)
{
    uint32_t size = flat_size_of(s, type);

    if (size == 8)
        return cast(s, type, emit_composite(s->b, s->u32_pair, words + position / 4, 2));
    if (size == 4)
        return cast(s, type, words[position / 4]);
    if (is_float(s, type))
        return emit_extract(s->b, type,
                            cast(s, vector_type_id(s->pool, type, 2), words[position / 4]),
                            position % 4 / 2);
    if (lowered_type(s, type) == type)
        return resize(s, type, bits_from(s, words, position));
    return bits_from(s, words, position);
}

static void lane_to_words(Shader *s, Id type, Id value, Id *words, uint32_t position)
{
    uint32_t size = flat_size_of(s, type);

    if (size == 8) {
        Id pair = cast(s, s->u32_pair, value);
        words[position / 4] = emit_extract(s->b, s->u32, pair, 0);
        words[position / 4 + 1] = emit_extract(s->b, s->u32, pair, 1);
        return;
    }
    if (size == 2 && is_float(s, type))
        value = emit_composite(s->b, vector_type_id(s->pool, type, 2),
                               WORDS(value, constant_id(s->pool, type, 0)));
    if (is_float(s, type))
        value = cast(s, s->u32, value);
    else
        value =
            lowered_type(s, type) == type ? resize(s, s->u32, value) : low_bytes(s, value, size);
    deposit(s, words, position, value);
}

Id load_from(Shader *s, Place place, Id type)
{
    Id lane = lane_type_of(s, type);
    uint32_t count = lane_count_of(s, type);
    uint32_t size = flat_size_of(s, lane);
    Id words[MAX_VALUE_WORDS] = {};
    Id lanes[4];

    place = with_known_alignment(place);
    if (is_element(s, place, type))
        return load_element(s, place, type);

    bool by_lane = goes_by_lane(s, place, type);
    if (!by_lane)
        load_words(s, place, count * size, words);
    for (uint32_t i = 0; i < count; i++) {
        lanes[i] = by_lane ? load_element(s, after(s, place, i * size), lane)
                           : lane_from_words(s, lane, words, i * size);
        if (lowered_type(s, lane) != lane && i + 1 < count)
            lanes[i] = low_bytes(s, lanes[i], size);
    }
    return count == 1 ? lanes[0] : emit_composite(s->b, lowered_type(s, type), lanes, count);
}

void store_to(Shader *s, Place place, Id type, Id value)
{
    Id lane = lane_type_of(s, type);
    uint32_t count = lane_count_of(s, type);
    uint32_t size = flat_size_of(s, lane);
    Id words[MAX_VALUE_WORDS] = {};

    place = with_known_alignment(place);
    if (is_read_only(place.object))
        return;
    if (is_element(s, place, type)) {
        store_element(s, place, type, value);
        return;
    }

    bool by_lane = goes_by_lane(s, place, type);
    for (uint32_t i = 0; i < count; i++) {
        Id part = count == 1 ? value : emit_extract(s->b, lowered_type(s, lane), value, i);
        if (by_lane)
            store_element(s, after(s, place, i * size), lane, part);
        else
            lane_to_words(s, lane, part, words, i * size);
    }
    if (!by_lane)
        store_words(s, place, count * size, words);
}

/* ---- Atomics */

/* What an atomic instruction leaves in memory that held `old`. */
static Id updated_value(Shader *s, const Word *inst, Id old)
{
    static const struct {
        SpvOp atomic, op;
        enum GLSLstd450 extended;
    } rows[] = {
        {SpvOpAtomicIAdd, SpvOpIAdd},
        {SpvOpAtomicIIncrement, SpvOpIAdd},
        {SpvOpAtomicISub, SpvOpISub},
        {SpvOpAtomicIDecrement, SpvOpISub},
        {SpvOpAtomicAnd, SpvOpBitwiseAnd},
        {SpvOpAtomicOr, SpvOpBitwiseOr},
        {SpvOpAtomicXor, SpvOpBitwiseXor},
        {SpvOpAtomicFAddEXT, SpvOpFAdd},
        {SpvOpAtomicSMin, 0, GLSLstd450SMin},
        {SpvOpAtomicUMin, 0, GLSLstd450UMin},
        {SpvOpAtomicSMax, 0, GLSLstd450SMax},
        {SpvOpAtomicUMax, 0, GLSLstd450UMax},
        {SpvOpAtomicFMinEXT, 0, GLSLstd450NMin},
        {SpvOpAtomicFMaxEXT, 0, GLSLstd450NMax},
    };
    Id type = type_of_id(s->b, old);
    Id operand = length_of(inst) > 6 ? inst[6] : constant_id(s->pool, type, 1);

    if (opcode_of(inst) == SpvOpAtomicLoad)
        return old;
    if (opcode_of(inst) == SpvOpAtomicStore || opcode_of(inst) == SpvOpAtomicExchange)
        return inst[length_of(inst) - 1];
    for (size_t i = 0; i < LENGTH(rows); i++)
        if (rows[i].atomic == opcode_of(inst))
            return rows[i].op
                       ? EMIT(s->b, rows[i].op, type, old, operand)
                       : emit_extended(s->b, SET_GLSL, rows[i].extended, type, WORDS(old, operand));
    return EMIT(s->b, SpvOpSelect, type, EMIT(s->b, SpvOpIEqual, s->boolean, old, inst[8]), inst[7],
                old);
}

/* Vulkan has no atomics on memory that only one invocation sees, and needs none. */
static Id unshared_atomic(Shader *s, Place place, const Word *inst, const Access *access)
{
    Id old = load_from(s, place, access->type);

    if (access->flags & WRITTEN)
        store_to(s, place, access->type, updated_value(s, inst, old));
    return old;
}

/* Work-group memory has one type, so an atomic of another swaps the whole unit in a loop. */
static Id atomic_within_unit(Shader *s, Place place, const Word *inst, const Access *access)
{
    Builder *b = s->b;
    const Word *ordering = inst + (opcode_of(inst) == SpvOpAtomicStore ? 2 : 4);
    Id unit = place.object->unit;
    Id integer = integer_like(s, access->type);
    Id relaxed = u32_id(s->pool, SpvMemorySemanticsMaskNone);
    Id pointer = element_pointer(s, place, unit);
    Id bit = first_bit_of(s, place, unit);
    Id first = EMIT(b, SpvOpAtomicLoad, unit, pointer, ordering[0], relaxed);
    Id before = b->block;
    Id loop = new_label(b);
    Id done = new_label(b);

    jump(b, loop, loop);
    Phi guess = emit_phi(b, unit, 2);
    Id old = resize(s, integer, shift_to_piece(s, SpvOpShiftRightLogical, guess.id, bit));
    Id result = cast(s, access->type, old);
    Id change =
        EMIT(b, SpvOpBitwiseXor, integer, old, cast(s, integer, updated_value(s, inst, result)));
    change = shift_to_piece(s, SpvOpShiftLeftLogical, resize(s, unit, change), bit);
    Id seen = EMIT(b, SpvOpAtomicCompareExchange, unit, pointer, ordering[0], ordering[1], relaxed,
                   EMIT(b, SpvOpBitwiseXor, unit, guess.id, change), guess.id);
    add_incoming(b, &guess, first, before);
    add_incoming(b, &guess, seen, loop);
    branch(b, EMIT(b, SpvOpIEqual, s->boolean, seen, guess.id), done, loop, done);
    if (unit != s->u32)
        need_capability(b, SpvCapabilityInt64Atomics);
    return result;
}

Id atomic_on(Shader *s, Place place, const Word *inst, const Access *access)
{
    Word copy[9];
    bool has_result = opcode_of(inst) != SpvOpAtomicStore;

    if (place.object->kind == OBJECT_TEXELS)
        fail(here(s), "the typed buffer '%s' is accessed atomically; use a structured buffer",
             place.object->name);
    if (!is_shared(place.object))
        return unshared_atomic(s, place, inst, access);
    if (!has_views(place.object) && place.object->unit != access->type)
        return atomic_within_unit(s, place, inst, access);

    memcpy(copy, inst, length_of(inst) * sizeof(Word));
    copy[has_result ? 3 : 1] = element_pointer(s, place, access->type);
    if (has_result)
        copy[2] = new_local(s->b, access->type);
    append_words(s->arena, &s->b->code, copy, length_of(inst));
    return has_result ? copy[2] : 0;
}
