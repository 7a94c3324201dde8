#include "spirv/pool.h"

typedef struct PoolSlot {
    uint32_t hash;
    Id id;
} PoolSlot;

void pool_init(Pool *pool, Arena *arena)
{
    static const Word nothing[4] = {1U << SpvWordCountShift | SpvOpNop};

    *pool = (Pool){.arena = arena, .table_size = 512};
    pool->table = NEW(arena, PoolSlot, pool->table_size);
    RESERVE(arena, &pool->entries, 128);
    PUSH(arena, &pool->entries, {.words = nothing});
}

static void grow_table(Pool *pool)
{
    PoolSlot *old = pool->table;
    uint32_t old_size = pool->table_size;

    pool->table_size *= 2;
    pool->table = NEW(pool->arena, PoolSlot, pool->table_size);
    for (uint32_t i = 0; i < old_size; i++) {
        uint32_t slot = old[i].hash;
        while (old[i].id && pool->table[slot &= pool->table_size - 1].id)
            slot++;
        if (old[i].id)
            pool->table[slot] = old[i];
    }
    arena_release(pool->arena, old, old_size * sizeof *old);
}

Id intern_words(Pool *pool, const Word *words, uint32_t count)
{
    uint64_t mixed = 0;
    for (uint32_t i = 0; i < count; i++)
        mixed = ((mixed << 5 | mixed >> 59) ^ words[i]) * UINT64_C(0x9E3779B97F4A7C15);

    uint32_t hash = (uint32_t)(mixed >> 32);
    uint32_t slot = hash;
    for (Id id; (id = pool->table[slot &= pool->table_size - 1].id); slot++) {
        const Entry *entry = &pool->entries.at[id];
        if (pool->table[slot].hash == hash && entry->count == count &&
            memcmp(entry->words, words, count * sizeof *words) == 0)
            return id;
    }

    Id id = pool->entries.count;
    pool->table[slot] = (PoolSlot){hash, id};
    PUSH(pool->arena, &pool->entries,
         {.words = arena_copy(pool->arena, words, count * sizeof *words),
          .count = count,
          .type = words[1] == SELF ? 0 : words[1]});
    if (id >= pool->table_size / 2)
        grow_table(pool);
    return id;
}

Id intern_draft(Pool *pool, uint32_t start)
{
    uint32_t count = pool->draft.count - start;
    pool->draft.count = start;
    return intern_words(pool, pool->draft.at + start, count);
}

Id intern_instruction(Pool *pool, SpvOp op, const Word *operands, size_t count)
{
    uint32_t start = pool->draft.count;
    append_instruction(pool->arena, &pool->draft, op, operands, count);
    return intern_draft(pool, start);
}

static void draft_list(Pool *pool, SpvOp op, const Word *head, size_t head_count, const Id *list,
                       size_t count)
{
    Word *words = append_blank(pool->arena, &pool->draft, op, 1 + head_count + count) + 1;

    memcpy(words, head, head_count * sizeof *head);
    for (size_t i = 0; i < count; i++)
        words[head_count + i] = list[i];
}

Id void_type_id(Pool *pool)
{
    return INTERN(pool, SpvOpTypeVoid, SELF);
}

Id bool_type_id(Pool *pool)
{
    return INTERN(pool, SpvOpTypeBool, SELF);
}

Id int_type_id(Pool *pool, unsigned bits)
{
    uint32_t start = pool->draft.count;

    DRAFT(pool, SpvOpTypeInt, SELF, bits, 0);
    if (bits == 8 || bits == 16)
        DRAFT(pool, SpvOpCapability, bits == 8 ? SpvCapabilityInt8 : SpvCapabilityInt16);
    if (bits == 64)
        DRAFT(pool, SpvOpCapability, SpvCapabilityInt64);
    return intern_draft(pool, start);
}

Id float_type_id(Pool *pool, unsigned bits)
{
    uint32_t start = pool->draft.count;

    DRAFT(pool, SpvOpTypeFloat, SELF, bits);
    if (bits != 32)
        DRAFT(pool, SpvOpCapability, bits == 16 ? SpvCapabilityFloat16 : SpvCapabilityFloat64);
    return intern_draft(pool, start);
}

Id vector_type_id(Pool *pool, Id element, unsigned lanes)
{
    uint32_t start = pool->draft.count;

    if (lanes == 1)
        return element;
    DRAFT(pool, SpvOpTypeVector, SELF, element, lanes);
    if (lanes > 4)
        DRAFT(pool, SpvOpCapability, SpvCapabilityVector16);
    return intern_draft(pool, start);
}

Id array_type_id(Pool *pool, Id element, uint64_t count)
{
    Id length = constant_id(pool, int_type_id(pool, count > INT32_MAX ? 64 : 32), count);
    return INTERN(pool, SpvOpTypeArray, SELF, element, length);
}

Id struct_type_id(Pool *pool, const Id *members, size_t count, bool packed)
{
    uint32_t start = pool->draft.count;

    draft_list(pool, SpvOpTypeStruct, WORDS(SELF), members, count);
    if (packed)
        DRAFT(pool, SpvOpDecorate, SELF, SpvDecorationCPacked);
    return intern_draft(pool, start);
}

Id pointer_type_id(Pool *pool, SpvStorageClass storage, Id pointee)
{
    if (pool->untyped_pointers)
        return INTERN(pool, SpvOpTypeUntypedPointerKHR, SELF, storage);

    Id pointer = pool->entries.at[pointee].pointer;
    if (!pointer || storage_of(pool, pointer) != storage)
        pointer = INTERN(pool, SpvOpTypePointer, SELF, storage, pointee);
    return pool->entries.at[pointee].pointer = pointer;
}

Id function_type_id(Pool *pool, Id result, const Id *parameters, size_t count)
{
    uint32_t start = pool->draft.count;

    if (count > MAX_PARAMETERS)
        fail(pool->arena->failure,
             "a function has %zu parameters, and SPIR-V's limit is %d; pass them in a struct",
             count, MAX_PARAMETERS);
    draft_list(pool, SpvOpTypeFunction, WORDS(SELF, result), parameters, count);
    return intern_draft(pool, start);
}

Id constant_id(Pool *pool, Id type, uint64_t bits)
{
    const Word *definition = definition_of(pool, type);

    if (opcode_of(definition) == SpvOpTypeBool)
        return INTERN(pool, bits & 1 ? SpvOpConstantTrue : SpvOpConstantFalse, type, SELF);
    if (opcode_of(definition) == SpvOpTypeVector) {
        Id lanes[16];
        Id lane = constant_id(pool, definition[2], bits);
        for (size_t i = 0; i < LENGTH(lanes); i++)
            lanes[i] = lane;
        return bits ? composite_id(pool, type, lanes, definition[3]) : null_id(pool, type);
    }
    if (definition[2] == 64)
        return INTERN(pool, SpvOpConstant, type, SELF, (Word)bits, (Word)(bits >> 32));
    return INTERN(pool, SpvOpConstant, type, SELF, (Word)(bits & low_bits(definition[2])));
}

Id u32_id(Pool *pool, uint32_t value)
{
    if (!pool->u32_type)
        pool->u32_type = int_type_id(pool, 32);
    return INTERN(pool, SpvOpConstant, pool->u32_type, SELF, value);
}

Id null_id(Pool *pool, Id type)
{
    return INTERN(pool, SpvOpConstantNull, type, SELF);
}

Id undef_id(Pool *pool, Id type)
{
    return INTERN(pool, SpvOpUndef, type, SELF);
}

Id composite_id(Pool *pool, Id type, const Id *members, size_t count)
{
    uint32_t start = pool->draft.count;
    SpvOp op = SpvOpConstantComposite;

    for (size_t i = 0; i < count; i++) {
        SpvOp member = opcode_of(definition_of(pool, members[i]));
        if (member >= SpvOpSpecConstantTrue && member <= SpvOpSpecConstantOp)
            op = SpvOpSpecConstantComposite;
    }
    draft_list(pool, op, WORDS(type, SELF), members, count);
    return intern_draft(pool, start);
}

bool constant_bits(const Pool *pool, Id id, uint64_t *bits)
{
    if (is_local(id))
        return false;

    const Word *constant = definition_of(pool, id);
    switch (opcode_of(constant)) {
    case SpvOpConstantNull:
    case SpvOpConstantFalse: *bits = 0; return true;
    case SpvOpConstantTrue: *bits = 1; return true;
    case SpvOpConstant:
        *bits = constant[3] | (length_of(constant) > 4 ? (uint64_t)constant[4] << 32 : 0);
        return true;
    case SpvOpConstantComposite:
        for (uint32_t i = 4; i < length_of(constant); i++)
            if (constant[i] != constant[3])
                return false;
        return opcode_of(definition_of(pool, constant[1])) == SpvOpTypeVector &&
               constant_bits(pool, constant[3], bits);
    default: return false;
    }
}

Id string_id(Pool *pool, const char *text)
{
    uint32_t start = pool->draft.count;
    append_with_string(pool->arena, &pool->draft, SpvOpString, WORDS(SELF), text, nullptr, 0);
    return intern_draft(pool, start);
}

Id extended_set_id(Pool *pool, ExtendedSet set)
{
    uint32_t start = pool->draft.count;

    if (pool->sets[set])
        return pool->sets[set];
    append_with_string(pool->arena, &pool->draft, SpvOpExtInstImport, WORDS(SELF),
                       extended_sets[set].name, nullptr, 0);
    if (set == SET_SHADER_DEBUG)
        append_with_string(pool->arena, &pool->draft, SpvOpExtension, nullptr, 0,
                           extension_names[SPV_KHR_non_semantic_info], nullptr, 0);
    return pool->sets[set] = intern_draft(pool, start);
}

ExtendedSet extended_set_of(const Pool *pool, const Word *instruction)
{
    ExtendedSet set = 0;
    while (set < SET_UNKNOWN && pool->sets[set] != instruction[3])
        set++;
    return set;
}
