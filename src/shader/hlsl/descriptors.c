/* Arrays of descriptors, typed buffers, and the length of a buffer. */
#include "shader/lowering.h"

#include "isel/handles.h"

/* ---- Arrays of descriptors */

Id descriptor_array_type(Shader *s, const Object *object, Id element)
{
    Pool *pool = s->pool;
    uint32_t start = pool->draft.count;

    if (object->resource->count != UNBOUNDED && object->resource->count > TAGS_PER_ARRAY)
        fail(here(s), "'%s' has more than %d descriptors; split it", object->name, TAGS_PER_ARRAY);
    if (object->resource->count != UNBOUNDED)
        return array_type_id(pool, element, object->resource->count);
    DRAFT(pool, SpvOpTypeRuntimeArray, SELF, element);
    DRAFT(pool, SpvOpCapability, SpvCapabilityRuntimeDescriptorArray);
    return intern_draft(pool, start);
}

Id object_tag_in(Shader *s, Pointer pointer)
{
    const Node *node = &s->nodes.at[pointer.node];
    bool has_arrays = false;

    for (uint32_t i = 0; i < node->target_count; i++)
        has_arrays |= is_descriptor_array(target_of(s, node, i));
    if (!has_arrays)
        return pointer.tag;

    Id array = word_op_with(s, SpvOpBitwiseAnd, pointer.tag, -TAGS_PER_ARRAY);
    Id is_other = EMIT(s->b, SpvOpIEqual, s->boolean, array, u32_id(s->pool, 0));
    return EMIT(s->b, SpvOpSelect, s->u32, is_other, pointer.tag, array);
}

static bool is_dynamic(const Shader *s, Pointer pointer)
{
    return pointer.tag ? is_local(pointer.tag)
                       : pointer.element && !constant_bits(s->pool, pointer.element, &(uint64_t){});
}

/* Handles that were merged may differ, although the index of each was uniform. */
static bool is_non_uniform(const Shader *s, Place place)
{
    return is_descriptor_array(place.object) && is_dynamic(s, place.pointer) &&
           (place.pointer.tag || place.object->resource->is_non_uniform);
}

Id descriptor_index(Shader *s, Place place)
{
    static const SpvCapability capabilities[][2] = {
        [RESOURCE_STORAGE_BUFFER] = {SpvCapabilityStorageBufferArrayDynamicIndexing,
                                     SpvCapabilityStorageBufferArrayNonUniformIndexing},
        [RESOURCE_UNIFORM_BUFFER] = {SpvCapabilityUniformBufferArrayDynamicIndexing,
                                     SpvCapabilityUniformBufferArrayNonUniformIndexing},
        [RESOURCE_UNIFORM_TEXEL_BUFFER] = {SpvCapabilityUniformTexelBufferArrayDynamicIndexing,
                                           SpvCapabilityUniformTexelBufferArrayNonUniformIndexing},
        [RESOURCE_STORAGE_TEXEL_BUFFER] = {SpvCapabilityStorageTexelBufferArrayDynamicIndexing,
                                           SpvCapabilityStorageTexelBufferArrayNonUniformIndexing},
    };
    Pointer pointer = place.pointer;

    if (is_dynamic(s, pointer))
        need_capability(s->b, capabilities[place.object->resource->kind][is_non_uniform(s, place)]);
    if (pointer.tag)
        return word_op_with(s, SpvOpBitwiseAnd, pointer.tag, TAGS_PER_ARRAY - 1);
    return pointer.element ? pointer.element : u32_id(s->pool, 0);
}

Id marked_if_non_uniform(Shader *s, Place place, Id id)
{
    if (is_non_uniform(s, place))
        DECORATE(s->b, id, SpvDecorationNonUniform);
    return id;
}

/* A pointer to the block or image that the place is in. */
static Id descriptor_pointer(Shader *s, Place place, Id view)
{
    Id variable = variable_for(s, place.object, view);

    if (!is_descriptor_array(place.object))
        return variable;

    Id element = definition_of(s->pool, pointee_of(s->pool, type_of_id(s->b, variable)))[2];
    Id type = pointer_type_id(s->pool, place.object->storage, element);
    return marked_if_non_uniform(
        s, place, EMIT(s->b, SpvOpAccessChain, type, variable, descriptor_index(s, place)));
}

/* ---- Typed buffers */

static Id number_type(Shader *s, const Texel *texel, uint32_t bits)
{
    return (texel->is_float ? float_type_id : int_type_id)(s->pool, bits);
}

Id texel_unit(Shader *s, const Texel *texel)
{
    return vector_type_id(s->pool, number_type(s, texel, texel->bits), texel->bits == 64 ? 2 : 4);
}

/* An image instruction moves four channels of at least 32 bits. */
static Id channel_type(Shader *s, const Texel *texel)
{
    return number_type(s, texel, MAX(texel->bits, 32));
}

static Id sampled_type(Shader *s, const Texel *texel)
{
    return texel->is_signed ? INTERN(s->pool, SpvOpTypeInt, SELF, MAX(texel->bits, 32), 1)
                            : channel_type(s, texel);
}

static bool is_storage(const Resource *buffer)
{
    return buffer->kind == RESOURCE_STORAGE_TEXEL_BUFFER;
}

static Id load_image(Shader *s, Place place)
{
    const Resource *buffer = place.object->resource;
    Id sampled = sampled_type(s, &buffer->texel);
    uint32_t start = s->pool->draft.count;

    DRAFT(s->pool, SpvOpTypeImage, SELF, sampled, SpvDimBuffer, 0, 0, 0, is_storage(buffer) ? 2 : 1,
          buffer->texel.format->value);
    if (is_storage(buffer))
        DRAFT(s->pool, SpvOpCapability, SpvCapabilityImageBuffer);
    if (buffer->texel.bits == 64) {
        DRAFT(s->pool, SpvOpCapability, SpvCapabilityInt64);
        DRAFT(s->pool, SpvOpCapability, SpvCapabilityInt64ImageEXT);
    }

    Id type = intern_draft(s->pool, start);
    return marked_if_non_uniform(s, place,
                                 EMIT(s->b, SpvOpLoad, type, descriptor_pointer(s, place, type)));
}

static Id read_texel(Shader *s, Place place, Id image)
{
    const Resource *buffer = place.object->resource;
    const Texel *texel = &buffer->texel;

    if (is_storage(buffer) && texel->format->value == SpvImageFormatUnknown)
        need_capability(s->b, SpvCapabilityStorageImageReadWithoutFormat);

    Id value = EMIT(s->b, is_storage(buffer) ? SpvOpImageRead : SpvOpImageFetch,
                    vector_type_id(s->pool, sampled_type(s, texel), 4), image,
                    unit_index(s, place.pointer, TEXEL_SIZE));
    return texel->is_signed
               ? EMIT(s->b, SpvOpBitcast, vector_type_id(s->pool, channel_type(s, texel), 4), value)
               : value;
}

static Id first_channel(Shader *s, Place place)
{
    uint32_t size = place.object->resource->texel.bits / 8;
    Id bytes = place.alignment >= TEXEL_SIZE ? u32_id(s->pool, 0)
                                             : bytes_into_unit(s, place.pointer, TEXEL_SIZE);

    return word_op_with(s, SpvOpShiftRightLogical, bytes, (uint32_t)__builtin_ctz(size));
}

static Id convert_channel(Shader *s, const Texel *texel, Id type, Id value)
{
    if (type_of_id(s->b, value) == type)
        return value;
    return EMIT(s->b,
                texel->is_float    ? SpvOpFConvert
                : texel->is_signed ? SpvOpSConvert
                                   : SpvOpUConvert,
                type, value);
}

Id load_texel(Shader *s, Place place, Id type)
{
    const Texel *texel = &place.object->resource->texel;
    Id channel = channel_type(s, texel);
    Id all = read_texel(s, place, load_image(s, place));
    Id first = first_channel(s, place);
    uint32_t count = lane_count_of(s, type);
    uint64_t known = 0;
    Id lanes[4];

    if (count == 4)
        return convert_channel(s, texel, type, all);
    for (uint32_t i = 0; i < count; i++) {
        Id index = word_op_with(s, SpvOpIAdd, first, i);
        lanes[i] = constant_bits(s->pool, index, &known)
                       ? emit_extract(s->b, channel, all, known % 4)
                       : EMIT(s->b, SpvOpVectorExtractDynamic, channel, all, index);
        lanes[i] = convert_channel(s, texel, lane_type_of(s, type), lanes[i]);
    }
    return count == 1 ? lanes[0] : emit_composite(s->b, type, lanes, count);
}

/* At most. */
static uint32_t count_channels(const Texel *texel)
{
    const char *name = texel->format->name;
    return starts_with(name, "R32") || starts_with(name, "R64") ? 1
           : starts_with(name, "Rg32")                          ? 2
                                                                : 4;
}

/* The four channels to write. Those that the store leaves alone are read first. */
static Id updated_texel(Shader *s, Place place, Id image, Id type, Id value)
{
    const Texel *texel = &place.object->resource->texel;
    Id channel = channel_type(s, texel);
    Id four = vector_type_id(s->pool, channel, 4);
    uint32_t count = lane_count_of(s, type);
    uint64_t known = 0;

    if (count == 4)
        return convert_channel(s, texel, four, value);

    Id first = first_channel(s, place);
    Id all = count >= count_channels(texel) ? null_id(s->pool, four) : read_texel(s, place, image);
    for (uint32_t i = 0; i < count; i++) {
        Id index = word_op_with(s, SpvOpIAdd, first, i);
        Id lane = count == 1 ? value : emit_extract(s->b, lane_type_of(s, type), value, i);
        lane = convert_channel(s, texel, channel, lane);
        all = constant_bits(s->pool, index, &known)
                  ? EMIT(s->b, SpvOpCompositeInsert, four, lane, all, known % 4)
                  : EMIT(s->b, SpvOpVectorInsertDynamic, four, all, lane, index);
    }
    return all;
}

void store_texel(Shader *s, Place place, Id type, Id value)
{
    const Texel *texel = &place.object->resource->texel;

    if (!is_storage(place.object->resource))
        return;

    Id image = load_image(s, place);
    Id all = updated_texel(s, place, image, type, value);
    if (texel->is_signed)
        all = EMIT(s->b, SpvOpBitcast, vector_type_id(s->pool, sampled_type(s, texel), 4), all);
    if (texel->format->value == SpvImageFormatUnknown)
        need_capability(s->b, SpvCapabilityStorageImageWriteWithoutFormat);
    EMIT_VOID(s->b, SpvOpImageWrite, image, unit_index(s, place.pointer, TEXEL_SIZE), all);
}

/* ---- Lengths */

Id resource_length(Shader *s, Place place, uint32_t stride)
{
    Object *object = place.object;

    if (object->kind == OBJECT_TEXELS) {
        need_capability(s->b, SpvCapabilityImageQuery);
        return EMIT(s->b, SpvOpImageQuerySize, s->u32, load_image(s, place));
    }
    if (object->kind != OBJECT_BUFFER)
        return u32_id(s->pool, 1);

    /* A byte-address buffer has whole words, as has any buffer without 16-bit storage. */
    Id view = object->usage.type;
    if (!is_known(view) || lowered_type(s, view) != view || stride % flat_size_of(s, view) ||
        flat_size_of(s, lane_type_of(s, view)) < 4)
        view = s->u32;
    if (stride % 4 == 2 && target_has(s->target, SpvCapabilityStorageBuffer16BitAccess)) {
        need_capability(s->b, SpvCapabilityStorageBuffer16BitAccess);
        view = INTERN(s->pool, SpvOpTypeInt, SELF, 16, 0);
    } else if (stride == 2) {
        fail(here(s),
             "the elements of '%s' are smaller than a word, so the target cannot count them; pass "
             "the length in a constant",
             object->name);
    }

    uint32_t size = flat_size_of(s, view);
    Id length = EMIT(s->b, SpvOpArrayLength, s->u32, descriptor_pointer(s, place, view), 0);
    if (stride == size)
        return length;
    return EMIT(s->b, SpvOpUDiv, s->u32, word_op_with(s, SpvOpIMul, length, size),
                u32_id(s->pool, stride));
}
