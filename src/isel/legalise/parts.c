/* Taking values apart and putting them together. */
#include "isel/legalise/shorthand.h"

static bool is_carried(const Type *type)
{
    return type->form == WIDENED || type->form == SOFT;
}

static Id pack_all(Isel *s, const Type *type, const Value *values, size_t count)
{
    Id *ids = SCRATCH(s, Id, count);

    for (size_t i = 0; i < count; i++)
        ids[i] = pack(s, values[i]);
    return emit_composite(s->b, type->id, ids, count);
}

Id pack(Isel *s, Value value)
{
    const Type *type = value.type;

    if (type->form == LEGAL)
        return type->kind == POINTER ? emit_pointer_cast(s->b, value.id, type->id) : value.id;
    if (is_carried(type))
        return pack(s, retype(value, type->part));
    return type->part_count == 1 ? pack(s, value.parts[0])
                                 : pack_all(s, type, value.parts, type->part_count);
}

static void check_is_value_type(Isel *s, const Type *type)
{
    if (!type->id)
        REFUSE(s, "a struct value has more than %d members, SPIR-V's limit; use llvm.memcpy",
               MAX_STRUCT_MEMBERS);
}

Value unpack(Isel *s, const Type *type, Id id)
{
    check_is_value_type(s, type);
    if (type->form == LEGAL)
        return legal(type, id);
    if (is_carried(type))
        return retype(unpack(s, type->part, id), type);

    Value *parts = SCRATCH(s, Value, type->part_count);
    for (uint32_t i = 0; i < type->part_count; i++)
        parts[i] = unpack(s, type->part,
                          type->part_count == 1 ? id : emit_extract(s->b, type->part->id, id, i));
    return from_parts(type, parts);
}

Value lane(Isel *s, Value vector, uint32_t index)
{
    const Type *type = vector.type;

    if (!type->is_vector)
        return vector;
    if (type->form == PIECES)
        return lane(s, vector.parts[index / type->part->lanes], index % type->part->lanes);
    return legal(type->scalar, emit_extract(s->b, type->scalar->id, vector.id, index));
}

/* SPIR-V leaves an index that is out of range undefined, where LLVM only gives poison. */
static Value safe_index(Isel *s, Value index, const Type *vector)
{
    index = resize(s, index, s->i32, ZEXT);
    return binary(s, LLVMURem, index, INT(index, vector->lanes));
}

Value lane_at(Isel *s, Value vector, Value index)
{
    const Type *type = vector.type;

    index = safe_index(s, index, type);
    if (type->form == LEGAL)
        return legal(type->scalar,
                     EMIT(s->b, SpvOpVectorExtractDynamic, type->scalar->id, vector.id, index.id));

    Value result = lane(s, vector, 0);
    for (uint32_t i = 1; i < type->lanes; i++) {
        Value matches = ICMP(EQ, index, INT(index, i));
        result = CHOOSE(matches, lane(s, vector, i), result);
    }
    return result;
}

Value with_lane(Isel *s, Value vector, uint32_t index, Value element)
{
    const Type *type = vector.type;

    if (!type->is_vector)
        return element;
    if (type->form == LEGAL)
        return legal(type,
                     EMIT(s->b, SpvOpCompositeInsert, type->id, element.id, vector.id, index));

    Value *parts = arena_copy(&s->scratch, vector.parts, type->part_count * sizeof(Value));
    Value *part = &parts[index / type->part->lanes];
    *part = with_lane(s, *part, index % type->part->lanes, element);
    return from_parts(type, parts);
}

Value with_lane_at(Isel *s, Value vector, Value index, Value element)
{
    const Type *type = vector.type;

    index = safe_index(s, index, type);
    if (type->form == LEGAL)
        return legal(
            type, EMIT(s->b, SpvOpVectorInsertDynamic, type->id, vector.id, element.id, index.id));

    Value *lanes = SCRATCH(s, Value, type->lanes);
    for (uint32_t i = 0; i < type->lanes; i++) {
        Value matches = ICMP(EQ, index, INT(index, i));
        lanes[i] = CHOOSE(matches, element, lane(s, vector, i));
    }
    return from_lanes(s, type, lanes);
}

Value from_lanes(Isel *s, const Type *type, const Value *lanes)
{
    if (!type->is_vector)
        return lanes[0];
    if (type->form == LEGAL)
        return legal(type, pack_all(s, type, lanes, type->lanes));

    Value *parts = SCRATCH(s, Value, type->part_count);
    for (size_t i = 0; i < type->part_count; i++)
        parts[i] = from_lanes(s, type->part, lanes + i * type->part->lanes);
    return from_parts(type, parts);
}

Value splat(Isel *s, Value scalar, const Type *shape)
{
    if (!shape->is_vector || scalar.type->is_vector)
        return scalar;

    Value *lanes = SCRATCH(s, Value, shape->lanes);
    for (uint32_t i = 0; i < shape->lanes; i++)
        lanes[i] = scalar;
    return from_lanes(s, vector_of(s, scalar.type, shape->lanes), lanes);
}

Value shuffle(Isel *s, const Type *type, Value first, Value second, const uint32_t *mask)
{
    uint32_t count = first.type->lanes;

    if (type->form == LEGAL && first.type->form == LEGAL) {
        Word operands[2 + 16] = {first.id, second.id};
        for (uint32_t i = 0; i < type->lanes; i++)
            operands[2 + i] = mask[i] == UINT32_MAX && s->mode & NO_POISON ? 0 : mask[i];
        return legal(type,
                     emit_value(s->b, SpvOpVectorShuffle, type->id, operands, 2 + type->lanes));
    }

    Value *lanes = SCRATCH(s, Value, type->lanes);
    for (uint32_t i = 0; i < type->lanes; i++)
        lanes[i] = mask[i] == UINT32_MAX
                       ? zero(s, type->scalar)
                       : lane(s, mask[i] < count ? first : second, mask[i] % count);
    return from_lanes(s, type, lanes);
}

Value member(Isel *s, Value aggregate, uint32_t index)
{
    const Type *type = member_type(aggregate.type, index);
    return unpack(s, type, emit_extract(s->b, type->id, aggregate.id, index));
}

Value from_members(Isel *s, const Type *type, const Value *members)
{
    check_is_value_type(s, type);
    return legal(type, pack_all(s, type, members, type->count));
}

Value zero(Isel *s, const Type *type)
{
    if (type->form == LEGAL && (type->kind == INTEGER || type->kind == FLOAT))
        return legal(type, constant_id(s->pool, type->id, 0));
    if (is_carried(type))
        return retype(zero(s, type->part), type);
    if (type->form == PIECES)
        return splat(s, zero(s, type->scalar), type);

    SpvOp op = opcode_of(definition_of(s->pool, type->id));
    bool has_no_null = op == SpvOpTypeImage || op == SpvOpTypeSampler ||
                       op == SpvOpTypeSampledImage || op == SpvOpTypePipe;
    return unpack(s, type, (has_no_null ? undef_id : null_id)(s->pool, type->id));
}

Value integer_from_words(Isel *s, const Type *type, const uint64_t *words, size_t count,
                         uint64_t fill)
{
    if (type->form == PIECES)
        return splat(s, integer_from_words(s, type->scalar, words, count, fill), type);
    if (type->form == SOFT)
        return retype(integer_from_words(s, type->part, words, count, fill), type);
    if (type->form != LIMBS)
        return legal(
            type, constant_id(s->pool, type->id, (count ? words[0] : fill) & low_bits(type->bits)));

    Value *limbs = SCRATCH(s, Value, type->part_count);
    for (uint32_t i = 0, bit = 0; i < type->part_count; i++, bit += type->part->bits)
        limbs[i] = integer(s, type->part,
                           (int64_t)((bit / 64 < count ? words[bit / 64] : fill) >> bit % 64));
    return from_parts(type, limbs);
}

Value integer(Isel *s, const Type *type, int64_t value)
{
    uint64_t word = (uint64_t)value;
    return integer_from_words(s, type, &word, 1, value < 0 ? UINT64_MAX : 0);
}

Value real(Isel *s, const Type *type, double value)
{
    LLVMValueRef bits = LLVMConstBitCast(LLVMConstReal(type->scalar->llvm, value),
                                         LLVMIntTypeInContext(s->context, type->bits));
    return integer(s, type, (int64_t)LLVMConstIntGetZExtValue(bits));
}

bool is_constant(const Isel *s, Value value, uint64_t *bits)
{
    if ((value.type->form != LEGAL && value.type->form != WIDENED) ||
        !constant_bits(s->pool, value.id, bits))
        return false;
    *bits &= low_bits(value.type->bits);
    return true;
}
