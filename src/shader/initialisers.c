/* The initial contents of a pack: a constant, or for a large table a function that looks it up. */
#include "shader/lowering.h"

enum { ROW_BITS = 6, ROW_WORDS = 1 << ROW_BITS, MAX_INDEX_BITS = 20 };

static uint64_t address_in_kernel(Shader *s, Id variable)
{
    uint32_t offset = 0;
    const Object *object = object_of_variable(s, variable, &offset);

    return address_with(s, tag_of_object(s, object), object->base + offset);
}

/* False if nothing in the pack has an initialiser. */
static bool gather_bytes(Shader *s, const Object *pack, Bytes *bytes)
{
    bool is_initialised = false;

    for (const Object *member = pack; member; member = next_member(s, member)) {
        if (member->source && member->source->initialiser) {
            write_initialiser(s, member->source, address_in_kernel, bytes, member->base);
            is_initialised = true;
        }
    }
    return is_initialised;
}

static Id unit_constant(Shader *s, Id type, const Bytes *bytes, uint32_t position)
{
    Id lane = lane_type_of(s, type);
    uint32_t count = lane_count_of(s, type);
    uint32_t size = flat_size_of(s, lane);
    Id lanes[4] = {};

    for (uint32_t i = 0; i < count; i++, position += size) {
        uint64_t bits = 0;
        if (position < bytes->count)
            memcpy(&bits, bytes->at + position, MIN(size, bytes->count - position));
        lanes[i] = constant_id(s->pool, lane, bits);
    }
    return count == 1 ? lanes[0] : composite_id(s->pool, type, lanes, count);
}

Id initial_value(Shader *s, const Object *pack, Id type)
{
    Bytes bytes = {};

    if (!gather_bytes(s, pack, &bytes))
        return 0;
    if (!bytes.count)
        return null_id(s->pool, type);

    Id *units = NEW(s->arena, Id, pack->unit_count);
    for (uint32_t i = 0; i < pack->unit_count; i++)
        units[i] = unit_constant(s, pack->unit, &bytes, i * flat_size_of(s, pack->unit));
    return pack->is_array ? composite_id(s->pool, type, units, pack->unit_count) : units[0];
}

/* `bits` are those of the index, as conditions. */
static Id select_in_row(Shader *s, const Bytes *bytes, uint32_t first, const Id *bits)
{
    Id words[ROW_WORDS];

    for (uint32_t i = 0; i < ROW_WORDS; i++)
        words[i] = unit_constant(s, s->u32, bytes, 4 * (first + i));
    for (size_t bit = 0; bit < ROW_BITS; bit++)
        for (size_t i = 0; i < ROW_WORDS / 2U >> bit; i++)
            words[i] = words[2 * i] == words[2 * i + 1] ? words[2 * i]
                                                        : EMIT(s->b, SpvOpSelect, s->u32, bits[bit],
                                                               words[2 * i + 1], words[2 * i]);
    return words[0];
}

/* The word among the 2^`depth` from `first` on. A tree of branches stays shallow, where lavapipe
 * would nest the cases of a switch past its limit. */
static Id look_up(Shader *s, const Bytes *bytes, uint32_t first, uint32_t depth, const Id *bits)
{
    Builder *b = s->b;

    if (4 * first >= bytes->count)
        return u32_id(s->pool, 0);
    if (depth == ROW_BITS)
        return select_in_row(s, bytes, first, bits);

    Id low = new_label(b);
    Id high = new_label(b);
    Id merge = new_label(b);
    EMIT_VOID(b, SpvOpSelectionMerge, merge, SpvSelectionControlMaskNone);
    branch(b, bits[--depth], high, low, low);
    Id low_word = look_up(s, bytes, first, depth, bits);
    low = b->block;
    jump(b, merge, high);
    Id high_word = look_up(s, bytes, first + (1U << depth), depth, bits);
    high = b->block;
    jump(b, merge, merge);
    return EMIT(b, SpvOpPhi, s->u32, low_word, low, high_word, high);
}

Id lookup_function(Shader *s, const Object *pack)
{
    Id type = function_type_id(s->pool, s->u32, WORDS(s->u32));
    Bytes bytes = {};
    Helper helper;

    if (!begin_helper(s->b, &helper, type, "table", WORDS(s->kernel_number, pack->pack)))
        return helper.id;
    gather_bytes(s, pack, &bytes);
    if (pack->unit_count > 1U << MAX_INDEX_BITS)
        fail(here(s),
             "the constant '%s' is past the limit of %d MiB in a module; pass it in a buffer",
             pack->name, 4 << MAX_INDEX_BITS >> 20);

    Id bits[MAX_INDEX_BITS] = {};
    uint32_t depth = 0;
    for (; 1U << depth < pack->unit_count; depth++)
        bits[depth] = EMIT(s->b, SpvOpINotEqual, s->boolean,
                           word_op_with(s, SpvOpBitwiseAnd, parameter_id(0), 1U << depth),
                           u32_id(s->pool, 0));
    EMIT_VOID(s->b, SpvOpReturnValue, look_up(s, &bytes, 0, depth, bits));
    end_helper(s->b, &helper);
    return helper.id;
}
