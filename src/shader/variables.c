/* Declares the variable that an object becomes, with its type and its decorations. */
#include "shader/lowering.h"

Id add_symbol(Shader *s, const char *name, Id type, Code code)
{
    PUSH(s->arena, &s->symbols, {name, code});
    return symbol_id(s->pool, type, s->symbols.count - 1);
}

Id host_constant(Shader *s, uint32_t spec_id, uint32_t value)
{
    uint32_t start = s->pool->draft.count;

    DRAFT(s->pool, SpvOpSpecConstant, s->u32, SELF, value);
    DRAFT(s->pool, SpvOpDecorate, SELF, SpvDecorationSpecId, spec_id);
    return intern_draft(s->pool, start);
}

static uint32_t draft_variable(Shader *s, const Object *object, Id type, Id initialiser)
{
    Pool *pool = s->pool;
    Id whole = is_descriptor_array(object) ? descriptor_array_type(s, object, type) : type;
    uint32_t start = pool->draft.count;
    Word operands[] = {pointer_type_id(pool, object->storage, whole), SELF, object->storage,
                       initialiser};

    append_instruction(s->arena, &pool->draft, SpvOpVariable, operands, initialiser ? 4 : 3);
    if (*object->name && strlen(object->name) < MAX_INSTRUCTION_WORDS)
        append_with_string(s->arena, &pool->draft, SpvOpName, WORDS(SELF), object->name, nullptr,
                           0);
    if (object->resource && has_descriptor(object->resource)) {
        DRAFT(pool, SpvOpDecorate, SELF, SpvDecorationDescriptorSet, object->resource->set);
        DRAFT(pool, SpvOpDecorate, SELF, SpvDecorationBinding, object->resource->binding);
    }
    return start;
}

/* Unlike a pool entry, a symbol is not merged with others that look the same. */
static Id symbol_from_draft(Shader *s, const Object *object, uint32_t start)
{
    uint32_t count = s->pool->draft.count - start;
    const Word *words = arena_copy(s->arena, s->pool->draft.at + start, count * sizeof(Word));

    s->pool->draft.count = start;
    return add_symbol(s, object->name, words[1], (Code){s->pool, words, count, 1});
}

/* Narrow stores may read the word or texel around them. */
static bool is_never_read(const Shader *s, const Object *object)
{
    return !(object->usage.flags & READ) && object->kind != OBJECT_TEXELS &&
           (object->kind == OBJECT_HANDLE ||
            (is_known(object->usage.lane) && flat_size_of(s, object->usage.lane) >= 4));
}

static Id block_type(Shader *s, const Object *object, Id unit)
{
    Pool *pool = s->pool;
    uint32_t start = pool->draft.count;

    if (object->kind == OBJECT_BUFFER)
        DRAFT(pool, SpvOpTypeRuntimeArray, SELF, unit);
    else
        DRAFT(pool, SpvOpTypeArray, SELF, unit, u32_id(pool, object->unit_count));
    DRAFT(pool, SpvOpDecorate, SELF, SpvDecorationArrayStride, flat_size_of(s, unit));
    Id array = intern_draft(pool, start);

    DRAFT(pool, SpvOpTypeStruct, SELF, array);
    DRAFT(pool, SpvOpDecorate, SELF, SpvDecorationBlock);
    DRAFT(pool, SpvOpMemberDecorate, SELF, 0, SpvDecorationOffset, 0);
    if (object->kind == OBJECT_BUFFER && !(object->usage.flags & WRITTEN))
        DRAFT(pool, SpvOpMemberDecorate, SELF, 0, SpvDecorationNonWritable);
    if (object->kind == OBJECT_BUFFER && is_never_read(s, object))
        DRAFT(pool, SpvOpMemberDecorate, SELF, 0, SpvDecorationNonReadable);
    return intern_draft(pool, start);
}

static Id make_view(Shader *s, const Object *object, Id type)
{
    const Word *words = definition_of(s->pool, type);
    bool is_buffer = object->kind == OBJECT_BUFFER;
    bool is_storage = is_buffer || (opcode_of(words) == SpvOpTypeImage && words[7] == 2);
    uint32_t start = draft_variable(s, object, is_buffer ? block_type(s, object, type) : type, 0);
    const struct {
        bool applies;
        SpvDecoration decoration;
    } rows[] = {
        {is_storage && !(object->usage.flags & WRITTEN), SpvDecorationNonWritable},
        {is_storage && is_never_read(s, object), SpvDecorationNonReadable},
        {is_storage && object->is_coherent, SpvDecorationCoherent},
        {is_buffer && object->is_aliased, SpvDecorationAliased},
        {is_buffer && !object->is_aliased && object->usage.type != MIXED, SpvDecorationRestrict},
    };

    for (size_t i = 0; i < LENGTH(rows); i++)
        if (rows[i].applies)
            DRAFT(s->pool, SpvOpDecorate, SELF, rows[i].decoration);
    return intern_draft(s->pool, start);
}

static Id make_pack_variable(Shader *s, const Object *pack)
{
    Id type = pack->is_array ? array_type_id(s->pool, pack->unit, pack->unit_count) : pack->unit;

    if (pack->storage == SpvStorageClassFunction) {
        Id variable = emit_variable(s->b, type);
        emit_name(s->b, variable, pack->name);
        return variable;
    }

    uint32_t start = draft_variable(s, pack, type, initial_value(s, pack, type));
    return pack->kind == OBJECT_CONSTANT ? intern_draft(s->pool, start)
                                         : symbol_from_draft(s, pack, start);
}

static Id make_variable(Shader *s, Object *object, Id type)
{
    switch (object->kind) {
    case OBJECT_BUFFER:
    case OBJECT_TEXELS:
    case OBJECT_HANDLE: return make_view(s, object, type);
    case OBJECT_STAGE: return make_stage_variable(s, object);
    case OBJECT_BLOCK:
        return intern_draft(s->pool, draft_variable(s, object, block_type(s, object, type), 0));
    case OBJECT_LOCAL_ARGUMENT:
        type = INTERN(s->pool, SpvOpTypeArray, SELF, type,
                      host_constant(s, object->resource->spec_id, 1));
        return symbol_from_draft(s, object, draft_variable(s, object, type, 0));
    default: return make_pack_variable(s, object);
    }
}

Id variable_for(Shader *s, Object *object, Id type)
{
    uint64_t key = pair_key(object->pack, type);
    Id variable = map_get(&s->views, key);

    if (!variable)
        map_put(s->arena, &s->views, key, variable = make_variable(s, object, type));
    return variable;
}
