#include "isel/memory_types.h"

#include "isel/context.h"

/* No instruction could hold a constant of a longer array, so those are cut into rows. */
enum { MAX_ARRAY_LENGTH = MAX_INSTRUCTION_WORDS - 3, ROW_LENGTH = 32768 };

Id bytes_type_id(Isel *s, uint64_t count)
{
    return count == 1 ? s->byte_id : array_type_id(s->pool, s->byte_id, count);
}

Id variable_type_id(Isel *s, const Type *type, uint64_t count)
{
    if (!type->size || !count)
        return s->byte_id;
    return count == 1 ? type->memory : array_type_id(s->pool, type->memory, count);
}

Id stored_half_type_id(Isel *s)
{
    uint32_t start = s->pool->draft.count;

    DRAFT(s->pool, SpvOpTypeFloat, SELF, 16);
    DRAFT(s->pool, SpvOpCapability, SpvCapabilityFloat16Buffer);
    return intern_draft(s->pool, start);
}

uint64_t plain_size_of(const Pool *pool, Id type)
{
    const Word *words = definition_of(pool, type);
    uint64_t length = 0;

    switch (opcode_of(words)) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat: return words[2] / 8;
    case SpvOpTypeVector: return plain_size_of(pool, words[2]) * (words[3] == 3 ? 4 : words[3]);
    case SpvOpTypeArray:
        constant_bits(pool, words[3], &length);
        return plain_size_of(pool, words[2]) * length;
    default: return 0;
    }
}

/* Types and constants are laid out by the same code: an item is either. */
static Id packed_struct(Isel *s, const Id *items, size_t count, bool constants)
{
    if (count > MAX_STRUCT_MEMBERS) {
        size_t groups = (count + MAX_STRUCT_MEMBERS - 1) / MAX_STRUCT_MEMBERS;
        Id *grouped = SCRATCH(s, Id, groups);
        for (size_t i = 0, first = 0; i < groups; i++, first += MAX_STRUCT_MEMBERS)
            grouped[i] =
                packed_struct(s, items + first, MIN(count - first, MAX_STRUCT_MEMBERS), constants);
        return packed_struct(s, grouped, groups, constants);
    }
    if (!constants)
        return struct_type_id(s->pool, items, count, true);

    Id *types = SCRATCH(s, Id, count);
    for (size_t i = 0; i < count; i++)
        types[i] = type_of_id(s->b, items[i]);
    return composite_id(s->pool, packed_struct(s, types, count, false), items, count);
}

static Id padded_struct(Isel *s, const Type *type, const Id *members, bool constants)
{
    Id *items = SCRATCH(s, Id, 2 * type->count + 1);
    size_t count = 0;
    uint64_t end = 0;

    for (uint64_t i = 0; i <= type->count; i++) {
        uint64_t offset = i < type->count ? type->offsets[i] : type->size;
        if (offset > end) {
            Id padding = bytes_type_id(s, offset - end);
            items[count++] = constants ? null_id(s->pool, padding) : padding;
            end = offset;
        }
        if (i < type->count && type->members[i]->size) {
            items[count++] = constants ? members[i] : type->members[i]->memory;
            end += type->members[i]->size;
        }
    }
    return packed_struct(s, items, count, constants);
}

/* `members` is null for the type. */
static Id long_array(Isel *s, const Type *type, const Id *members)
{
    Pool *pool = s->pool;
    Id element = type->members[0]->memory;
    uint64_t row_count = (type->count - 1) / ROW_LENGTH;
    uint64_t rest = type->count - row_count * ROW_LENGTH;
    Id row = array_type_id(pool, element, ROW_LENGTH);
    Id items[] = {array_type_id(pool, row, row_count), array_type_id(pool, element, rest)};

    if (members) {
        Id *rows = SCRATCH(s, Id, row_count);
        for (uint64_t i = 0; i < row_count; i++)
            rows[i] = composite_id(pool, row, members + i * ROW_LENGTH, ROW_LENGTH);
        items[0] = composite_id(pool, items[0], rows, row_count);
        items[1] = composite_id(pool, items[1], members + row_count * ROW_LENGTH, rest);
    }
    return packed_struct(s, items, 2, members != nullptr);
}

Id aggregate_in_memory(Isel *s, const Type *type, const Id *members)
{
    if (type->kind == STRUCT && !type->native)
        return padded_struct(s, type, members, true);
    if (type->count > MAX_ARRAY_LENGTH)
        return long_array(s, type, members);
    return composite_id(s->pool, type->memory, members, type->count);
}

static void lay_out_struct(Isel *s, Type *type)
{
    bool packed = LLVMIsPackedStruct(type->llvm);
    Id *members = SCRATCH(s, Id, type->count);
    uint32_t alignment = 1;
    uint64_t end = 0;

    type->native = type->count <= MAX_STRUCT_MEMBERS;
    for (uint64_t i = 0; i < type->count; i++) {
        const Type *member = type->members[i];
        uint32_t step = packed ? 1 : member->alignment;
        type->native &= member->native && round_up(end, step) == type->offsets[i];
        alignment = MAX(alignment, step);
        end = type->offsets[i] + member->size;
        members[i] = member->memory;
    }
    type->native &= round_up(end, alignment) == type->size;
    type->alignment = type->native ? alignment : 1;
    type->memory = type->native ? struct_type_id(s->pool, members, type->count, packed)
                                : padded_struct(s, type, nullptr, false);
}

static void lay_out_array(Isel *s, Type *type)
{
    const Type *element = type->members[0];

    if (type->count > MAX_ARRAY_LENGTH) {
        type->memory = long_array(s, type, nullptr);
        return;
    }
    type->native = element->native;
    type->alignment = element->alignment;
    type->memory = array_type_id(s->pool, element->memory, type->count);
}

static void lay_out_simple(Isel *s, Type *type)
{
    uint64_t natural = (uint64_t)type->bits / 8 * (type->lanes == 3 ? 4 : type->lanes);

    type->native = type->form == LEGAL && !is_bool(type) && natural == type->size;
    if (type->native) {
        bool is_half = type->kind == FLOAT && type->size == 2;
        type->memory = is_half && !s->vulkan ? stored_half_type_id(s) : type->id;
        type->alignment = (uint32_t)type->size;
    } else if (type->kind == POINTER) {
        type->memory = array_type_id(s->pool, type->scalar->id, type->size / type->scalar->size);
        type->alignment = type->scalar->alignment;
    } else {
        type->memory = bytes_type_id(s, type->size);
    }
}

void choose_memory_type(Isel *s, Type *type)
{
    type->alignment = 1;
    if (!type->size)
        return;
    if (type->kind == STRUCT)
        lay_out_struct(s, type);
    else if (type->kind == ARRAY)
        lay_out_array(s, type);
    else
        lay_out_simple(s, type);
    if (type->native && is_aggregate(type))
        type->id = type->memory;
}
