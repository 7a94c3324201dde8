/* The initial contents of a pack: a constant, or for a large table a function that looks it up. */
#include "shader/lowering.h"

enum { ROW_BITS = 6, ROW_WORDS = 1 << ROW_BITS };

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
    Id lanes[4] = {0};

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
    Bytes bytes = {0};

    if (!gather_bytes(s, pack, &bytes))
        return 0;
    if (pack->kind == OBJECT_WORKGROUP && (bytes.count || s->target->max_version < VERSION_LAST))
        fail(here(s),
             "the work-group variable '%s' has an initialiser, which Vulkan allows only from 1.3 "
             "on and only if it is zero; assign it in the kernel",
             pack->name);
    if (!bytes.count)
        return null_id(s->pool, type);

    Id *units = NEW(s->arena, Id, pack->unit_count);
    for (uint32_t i = 0; i < pack->unit_count; i++)
        units[i] = unit_constant(s, pack->unit, &bytes, i * flat_size_of(s, pack->unit));
    return pack->is_array ? composite_id(s->pool, type, units, pack->unit_count) : units[0];
}

/* `bits` are those of the index within the row, as conditions. */
static Id select_in_row(Shader *s, const Bytes *bytes, uint32_t row, const Id *bits)
{
    Id words[ROW_WORDS];

    for (uint32_t i = 0; i < ROW_WORDS; i++)
        words[i] = unit_constant(s, s->u32, bytes, 4 * (row * ROW_WORDS + i));
    for (size_t bit = 0; bit < ROW_BITS; bit++)
        for (size_t i = 0; i < ROW_WORDS / 2U >> bit; i++)
            words[i] = words[2 * i] == words[2 * i + 1] ? words[2 * i]
                                                        : EMIT(s->b, SpvOpSelect, s->u32, bits[bit],
                                                               words[2 * i + 1], words[2 * i]);
    return words[0];
}

static void write_lookup(Shader *s, const Bytes *bytes)
{
    Builder *b = s->b;
    uint32_t rows = (uint32_t)(round_up(bytes->count, 4 * ROW_WORDS) / ROW_WORDS / 4);
    Id row = word_op_with(s, SpvOpShiftRightLogical, parameter_id(0), ROW_BITS);
    Id bits[ROW_BITS];
    Words operands = {0};

    for (uint32_t i = 0; i < ROW_BITS; i++)
        bits[i] =
            EMIT(b, SpvOpINotEqual, s->boolean,
                 word_op_with(s, SpvOpBitwiseAnd, parameter_id(0), 1U << i), u32_id(s->pool, 0));

    Id past_the_end = new_label(b);
    append_words(s->arena, &operands, WORDS(row, past_the_end));
    for (uint32_t i = 0; i < rows; i++)
        append_words(s->arena, &operands, WORDS(i, new_label(b)));
    EMIT_VOID(b, SpvOpSelectionMerge, past_the_end, SpvSelectionControlMaskNone);
    emit_void(b, SpvOpSwitch, operands.at, operands.count);
    for (uint32_t i = 0; i < rows; i++) {
        begin_block(b, past_the_end + 1 + i);
        EMIT_VOID(b, SpvOpReturnValue, select_in_row(s, bytes, i, bits));
    }
    begin_block(b, past_the_end);
    EMIT_VOID(b, SpvOpReturnValue, u32_id(s->pool, 0));
}

Id lookup_function(Shader *s, const Object *pack)
{
    Id type = function_type_id(s->pool, s->u32, WORDS(s->u32));
    Bytes bytes = {0};
    Helper helper;

    if (!begin_helper(s->b, &helper, type, "table", WORDS(s->kernel_number, pack->pack)))
        return helper.id;
    gather_bytes(s, pack, &bytes);
    if (bytes.count > 4 * ROW_WORDS * MAX_SWITCH_CASES)
        fail(here(s),
             "the constant '%s' is too large for a module, whose limit is %d bytes; pass it "
             "in a buffer",
             pack->name, 4 * ROW_WORDS * MAX_SWITCH_CASES);
    write_lookup(s, &bytes);
    end_helper(s->b, &helper);
    return helper.id;
}
