/* Gives each object its place, its tag and the type that it is an array of. */
#include "shader/lowering.h"

/* Some drivers copy a constant array for each invocation, an element at a time. */
enum { MAX_NARROW_TABLE_BYTES = 1 << 10, MAX_TABLE_BYTES = 1 << 16 };

enum { VARIABLES_TAG = 1, FIRST_FREE_TAG };
/* No device has an address with these high bits. */
constexpr uint32_t TAGS_AMONG_ADDRESSES = 0x7F000000U;

static uint32_t tag_value(const Shader *s, uint32_t number)
{
    return number + (s->target->device_addresses ? TAGS_AMONG_ADDRESSES : 0);
}

uint32_t tag_of_object(const Shader *s, const Object *object)
{
    return tag_value(s, s->objects.at[object->pack].tag);
}

/* Reserves room at the end of something that has `*size` bytes, and returns where. */
static uint32_t allot(Shader *s, uint32_t *size, uint32_t more, uint32_t alignment)
{
    uint64_t start = round_up(*size, alignment);
    uint64_t end = start + MAX(more, 1);

    if (end > INT32_MAX)
        fail(here(s), "variables that share an array have 2 GiB or more, the limit for Vulkan");
    *size = (uint32_t)end;
    return (uint32_t)start;
}

/* ---- Mutable program-scope variables */

static uint64_t address_in_buffer(Shader *s, Id id)
{
    Variable *variable = variable_of(s, id);

    if (variable->storage != SpvStorageClassCrossWorkgroup && !variable->is_constant)
        fail(here(s),
             "a program-scope variable starts with the address of '%s', which is not in global "
             "memory; assign it in a kernel",
             variable->name);
    if (!variable->in_buffer) {
        variable->in_buffer = true;
        variable->buffer_offset =
            allot(s, &s->interface->variables.size, variable->size, variable->alignment);
        PUSH(s->arena, &s->buffer_members, id);
    }
    return address_with(s, tag_value(s, VARIABLES_TAG), variable->buffer_offset);
}

/* Constants that they point to join them, so that an address means the same to every kernel. */
void place_program_variables(Shader *s)
{
    for (Id id = 1; id < s->type_count; id++) {
        const Word *words = definition_of(s->pool, id);
        bool is_variable =
            opcode_of(words) == SpvOpSymbol || opcode_of(words) == SpvOpUntypedVariableKHR;
        if (is_variable && is_pointer_type(s->pool, words[1]) &&
            storage_of(s->pool, words[1]) == SpvStorageClassCrossWorkgroup &&
            !variable_of(s, id)->is_constant)
            address_in_buffer(s, id);
    }
    for (uint32_t i = 0; i < s->buffer_members.count; i++) {
        const Variable *variable = variable_of(s, s->buffer_members.at[i]);
        write_initialiser(s, variable, address_in_buffer, &s->interface->initial_bytes,
                          variable->buffer_offset);
    }
    s->interface->variables.size = (uint32_t)round_up(s->interface->variables.size, 4);
}

/* ---- Layout */

/* Any access can be made of words, but an atomic one cannot be split. */
static Id choose_unit(const Shader *s, const Object *object)
{
    const Usage *usage = &object->usage;

    if (is_known(usage->type))
        return usage->type;
    if (is_known(usage->lane))
        return usage->lane;
    bool is_shared = object->kind != OBJECT_PRIVATE && object->kind != OBJECT_CONSTANT;
    return int_type_id(s->pool, is_shared && usage->flags & WIDE_ATOMIC ? 64 : 32);
}

static uint32_t place_members(Shader *s, Object *pack)
{
    uint32_t size = 0;

    for (Object *member = pack; member; member = next_member(s, member))
        member->base =
            allot(s, &size, member->size, MAX(member->alignment, flat_size_of(s, pack->unit)));
    return size;
}

static void lay_out_pack(Shader *s, Object *pack)
{
    uint32_t owner = pack->owner;

    pack->unit = choose_unit(s, pack);
    uint32_t size = place_members(s, pack);
    pack->is_lookup = pack->kind == OBJECT_CONSTANT && size > MAX_TABLE_BYTES;
    if (pack->is_lookup || (pack->kind == OBJECT_CONSTANT && size > MAX_NARROW_TABLE_BYTES &&
                            flat_size_of(s, pack->unit) < 4)) {
        pack->unit = s->u32;
        size = place_members(s, pack);
    }
    pack->unit_count = (size - 1) / flat_size_of(s, pack->unit) + 1;
    pack->is_array = pack->unit_count > 1;
    for (const Object *member = pack; member; member = next_member(s, member))
        owner = member->owner == owner ? owner : MIXED;
    /* There is no recursion, so an alloca that other functions reach can be a Private variable. */
    bool stays_local = owner != MIXED && pack->usage.function == owner;
    pack->storage = pack->kind == OBJECT_WORKGROUP ? SpvStorageClassWorkgroup
                    : stays_local                  ? SpvStorageClassFunction
                                                   : SpvStorageClassPrivate;
}

/* Image formats go after the arguments, and then the size tells where it all fits. */
static void lay_out_plain_data(Shader *s)
{
    Object *object = &s->objects.at[s->plain_data];
    Resource *data = object->resource;

    FOR_EACH (image, &s->objects) {
        if (image->kind == OBJECT_HANDLE && image->usage.flags & FORMAT_QUERIED) {
            image->resource->has_format = true;
            image->resource->format_offset = allot(s, &data->size, 8, 4);
        }
    }
    data->kind = data->size <= MAX_PUSH_CONSTANT_BYTES ? RESOURCE_PUSH_CONSTANTS
                 : data->size <= MAX_UNIFORM_BYTES     ? RESOURCE_UNIFORM_BUFFER
                                                       : RESOURCE_STORAGE_BUFFER;
    data->size = (uint32_t)round_up(data->size, data->kind == RESOURCE_UNIFORM_BUFFER ? 16 : 4);
    data->is_restrict = true;
    object->usage.flags |= READ;
    if (data->kind == RESOURCE_STORAGE_BUFFER)
        object->kind = OBJECT_BUFFER;
}

static void lay_out_block(Shader *s, Object *block)
{
    bool is_uniform = block->resource->kind == RESOURCE_UNIFORM_BUFFER;

    /* An array in a uniform buffer has a stride of at least 16. */
    block->storage = is_uniform ? SpvStorageClassUniform : SpvStorageClassPushConstant;
    block->unit = vector_type_id(s->pool, s->u32, is_uniform ? 4 : 1);
    block->unit_count = block->resource->size / flat_size_of(s, block->unit);
    block->is_array = true;
}

static bool is_shared_buffer(const Object *object)
{
    return object->kind == OBJECT_BUFFER && !object->resource->is_restrict && object->usage.flags;
}

/* Arguments may be one buffer unless they are `noalias`, and a buffer's views always are. */
static void describe_buffers(Shader *s)
{
    uint32_t shared_count = 0;
    uint32_t shared_flags = 0;

    FOR_EACH (object, &s->objects) {
        shared_count += is_shared_buffer(object);
        shared_flags |= is_shared_buffer(object) ? object->usage.flags : 0;
    }
    FOR_EACH (object, &s->objects) {
        bool may_overlap = is_shared_buffer(object) && shared_count > 1;
        bool changes = (may_overlap ? shared_flags : object->usage.flags) & WRITTEN;
        object->is_aliased = changes && (may_overlap || object->usage.type == MIXED);
        object->is_coherent = (changes && s->orders_buffers) || object->usage.flags & VOLATILE;
    }
}

/* Those whose pointers become bits get the low tags, which fit in a 32-bit pointer. */
static void assign_tags(Shader *s)
{
    const Node *escaped = &s->nodes.at[s->escaped];
    uint32_t next = FIRST_FREE_TAG;
    uint32_t arrays = 0;

    FOR_EACH (object, &s->objects) {
        if (object->resource == &s->interface->variables)
            object->tag = VARIABLES_TAG;
        else if (is_descriptor_array(object))
            object->tag = ++arrays * TAGS_PER_ARRAY;
    }
    if (arrays > UINT32_MAX / TAGS_PER_ARRAY)
        fail(here(s), "it uses more than %u arrays of resources; merge some",
             UINT32_MAX / TAGS_PER_ARRAY);
    for (uint32_t i = 0; i < escaped->target_count; i++)
        if (!target_of(s, escaped, i)->tag)
            target_of(s, escaped, i)->tag = next++;
    if (s->interface->pointer_size == 4 && next > 1U << (32 - s->interface->offset_bits))
        fail(here(s),
             "pointers to %u objects are kept in memory or integers, which 32 bits cannot "
             "tell apart; compile 64-bit IR",
             next);
    FOR_EACH (object, &s->objects)
        if (!object->tag && object == &s->objects.at[object->pack])
            object->tag = next++;
}

static void lay_out_object(Shader *s, Object *object)
{
    switch (object->kind) {
    case OBJECT_BUFFER: object->storage = SpvStorageClassStorageBuffer; break;
    case OBJECT_HANDLE: object->storage = SpvStorageClassUniformConstant; break;
    case OBJECT_TEXELS:
        object->storage = SpvStorageClassUniformConstant;
        object->unit = texel_unit(s, &object->resource->texel);
        break;
    case OBJECT_BLOCK: lay_out_block(s, object); break;
    case OBJECT_STAGE: lay_out_stage_variable(s, object); break;
    case OBJECT_DEVICE_MEMORY: object->storage = SpvStorageClassPhysicalStorageBuffer; break;
    case OBJECT_NOWHERE: break;
    case OBJECT_LOCAL_ARGUMENT:
        object->storage = SpvStorageClassWorkgroup;
        object->unit = choose_unit(s, object);
        object->is_array = true;
        object->resource->size = flat_size_of(s, object->unit);
        break;
    default: lay_out_pack(s, object);
    }
    if (object->resource) {
        object->resource->is_read |= object->usage.flags & READ;
        object->resource->is_written |= (object->usage.flags & WRITTEN) != 0;
    }
}

void lay_out_objects(Shader *s)
{
    map_clear(&s->views);
    for (uint32_t i = s->objects.count; --i;) {
        Object *pack = &s->objects.at[s->objects.at[i].pack];
        if (pack != &s->objects.at[i]) {
            s->objects.at[i].next_member = pack->next_member;
            pack->next_member = i;
        }
    }
    lay_out_plain_data(s);
    for (uint32_t i = 1; i < s->objects.count; i++)
        if (s->objects.at[i].pack == i)
            lay_out_object(s, &s->objects.at[i]);
    describe_buffers(s);
    assign_tags(s);
}
