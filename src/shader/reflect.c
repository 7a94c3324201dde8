/* The interface as JSON; docs/vulkan.md describes it. */
#include "shader/interface.h"

#include <inttypes.h>

typedef struct Json {
    Arena *arena;
    Text text;
    unsigned depth;
    bool needs_comma;
} Json;

static void put(Json *json, const char *text)
{
    append_text(json->arena, &json->text, text, strlen(text));
}

/* The length of the UTF-8 sequence for one character, or 0 if it is malformed. */
static size_t character_length(const unsigned char *text)
{
    size_t length = *text < 0x80 ? 1 : *text < 0xC2 ? 0 : *text < 0xE0 ? 2 : *text < 0xF0 ? 3 : 4;
    unsigned low = *text == 0xE0 ? 0xA0 : *text == 0xF0 ? 0x90 : 0x80;
    unsigned high = *text == 0xED ? 0x9F : *text == 0xF4 ? 0x8F : 0xBF;

    for (size_t i = 1; i < length; i++, low = 0x80, high = 0xBF)
        if (text[i] < low || text[i] > high)
            return 0;
    return *text > 0xF4 ? 0 : length;
}

/* A byte that is not UTF-8 is taken for Latin-1. */
static void put_string(Json *json, const char *text)
{
    put(json, "\"");
    for (size_t length; *text; text += MAX(length, 1)) {
        length = character_length((const unsigned char *)text);
        if (*text == '"' || *text == '\\')
            put(json, "\\");
        if (!length || (unsigned char)*text < ' ')
            put(json, arena_format(json->arena, "\\u%04x", (unsigned char)*text));
        else
            append_text(json->arena, &json->text, text, length);
    }
    put(json, "\"");
}

/* Deep values stay on their parent's line. */
enum { DEEPEST_LINE = 4 };

static void break_line(Json *json, unsigned depth)
{
    put(json, "\n");
    for (unsigned i = 0; i < depth; i++)
        put(json, "  ");
}

/* `key` is NULL in an array. */
static void begin_value(Json *json, const char *key)
{
    put(json, json->needs_comma ? "," : "");
    if (json->depth > DEEPEST_LINE)
        put(json, json->needs_comma ? " " : "");
    else if (json->depth)
        break_line(json, json->depth);
    if (key) {
        put_string(json, key);
        put(json, ": ");
    }
    json->needs_comma = true;
}

static void open_value(Json *json, const char *key, const char *bracket)
{
    begin_value(json, key);
    put(json, bracket);
    json->depth++;
    json->needs_comma = false;
}

static void close_value(Json *json, const char *bracket)
{
    if (json->depth-- <= DEEPEST_LINE && json->needs_comma)
        break_line(json, json->depth);
    put(json, bracket);
    json->needs_comma = true;
}

static void add_string(Json *json, const char *key, const char *value)
{
    begin_value(json, key);
    put_string(json, value);
}

static void add_number(Json *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    put(json, arena_format(json->arena, "%" PRIu64, value));
}

static void add_flag(Json *json, const char *key, bool value)
{
    begin_value(json, key);
    put(json, value ? "true" : "false");
}

static void add_numbers(Json *json, const char *key, const Word *values, size_t count)
{
    begin_value(json, key);
    put(json, "[");
    for (size_t i = 0; i < count; i++)
        put(json, arena_format(json->arena, i ? ", %u" : "%u", values[i]));
    put(json, "]");
}

/* The caller may add to it, and closes it. */
static void open_resource(Json *json, const char *key, const Resource *resource)
{
    static const char *const kinds[] = {
        [RESOURCE_STORAGE_BUFFER] = "storage_buffer",
        [RESOURCE_UNIFORM_BUFFER] = "uniform_buffer",
        [RESOURCE_SAMPLED_IMAGE] = "sampled_image",
        [RESOURCE_STORAGE_IMAGE] = "storage_image",
        [RESOURCE_UNIFORM_TEXEL_BUFFER] = "uniform_texel_buffer",
        [RESOURCE_STORAGE_TEXEL_BUFFER] = "storage_texel_buffer",
        [RESOURCE_SAMPLER] = "sampler",
        [RESOURCE_PUSH_CONSTANTS] = "push_constants",
        [RESOURCE_LOCAL] = "local",
        [RESOURCE_PLAIN] = "plain",
        [RESOURCE_DEVICE_ADDRESS] = "device_address",
    };

    open_value(json, key, "{");
    if (!key)
        add_string(json, "name", resource->name);
    add_string(json, "kind", kinds[resource->kind]);
    if (has_descriptor(resource)) {
        add_number(json, "set", resource->set);
        add_number(json, "binding", resource->binding);
    }
    if (is_plain(resource))
        add_number(json, "offset", resource->offset);
    if (resource->kind == RESOURCE_LOCAL)
        add_number(json, "spec_id", resource->spec_id);
    if (resource->size || is_plain(resource))
        add_number(json, resource->kind == RESOURCE_LOCAL ? "element_size" : "size",
                   resource->size);
}

static void add_argument(Json *json, const char *key, const Resource *argument)
{
    open_resource(json, key, argument);
    if (!key && has_descriptor(argument) && argument->kind != RESOURCE_SAMPLER) {
        add_flag(json, "read", argument->is_read);
        add_flag(json, "written", argument->is_written);
    }
    if (argument->view)
        add_string(json, "view", argument->view);
    if (argument->has_format) {
        add_number(json, "channel_order_offset", argument->format_offset);
        add_number(json, "channel_type_offset", argument->format_offset + 4);
    }
    close_value(json, "}");
}

static void add_members(Json *json, const Resource *resource)
{
    open_value(json, "members", "[");
    FOR_EACH (member, &resource->members) {
        open_value(json, NULL, "{");
        if (member->name)
            add_string(json, "name", member->name);
        add_number(json, "offset", member->offset);
        close_value(json, "}");
    }
    close_value(json, "]");
}

static void add_declared(Json *json, const Resource *resource)
{
    open_resource(json, NULL, resource);
    if (resource->count)
        add_number(json, "count", resource->count == UNBOUNDED ? 0 : resource->count);
    add_flag(json, "written", resource->is_written);
    if (resource->stride)
        add_number(json, "stride", resource->stride);
    if (resource->texel.format)
        add_string(json, "format", resource->texel.format->name);
    if (resource->members.count)
        add_members(json, resource);
    close_value(json, "}");
}

static void add_shader(Json *json, const Kernel *shader)
{
    open_value(json, NULL, "{");
    add_string(json, "name", shader->name);
    add_string(json, "stage", stage_names[shader->stage]);
    if (shader->stage == STAGE_COMPUTE)
        add_numbers(json, "workgroup_size", shader->workgroup_size, 3);
    open_value(json, "resources", "[");
    FOR_EACH (resource, &shader->resources)
        add_declared(json, *resource);
    close_value(json, "]");
    for (unsigned i = 0; i < 2 && shader->stage != STAGE_COMPUTE; i++) {
        open_value(json, i ? "outputs" : "inputs", "[");
        FOR_EACH (variable, &shader->stage_variables[i]) {
            open_value(json, NULL, "{");
            if (variable->built_in) {
                add_string(json, "builtin", variable->built_in);
            } else {
                add_string(json, "name", variable->name);
                add_number(json, "location", variable->location);
            }
            add_string(json, "type", variable->type);
            close_value(json, "}");
        }
        close_value(json, "]");
    }
    close_value(json, "}");
}

static void add_kernel(Json *json, const Interface *interface, const Kernel *kernel)
{
    open_value(json, NULL, "{");
    add_string(json, "name", kernel->name);
    if (*kernel->workgroup_size)
        add_numbers(json, "workgroup_size", kernel->workgroup_size, 3);
    if (has_chosen_size(interface, kernel))
        add_numbers(json, "workgroup_size_spec_ids",
                    WORDS(SPEC_WORKGROUP_SIZE, SPEC_WORKGROUP_SIZE + 1, SPEC_WORKGROUP_SIZE + 2));
    if (kernel->subgroup_size)
        add_number(json, "subgroup_size", kernel->subgroup_size);
    if (kernel->plain_data.size)
        add_argument(json, "plain_data", &kernel->plain_data);
    if (kernel->dynamic_memory.name)
        add_argument(json, "dynamic_local_memory", &kernel->dynamic_memory);
    open_value(json, "arguments", "[");
    FOR_EACH (argument, &kernel->arguments)
        add_argument(json, NULL, argument);
    close_value(json, "]");
    close_value(json, "}");
}

const char *initial_bytes_in_hex(const Interface *interface, uint32_t size)
{
    const Bytes *bytes = &interface->initial_bytes;
    char *text = NEW(interface->arena, char, 2 * (size_t)size + 1);

    for (size_t i = 0; i < 2 * (size_t)size; i++)
        text[i] =
            "0123456789abcdef"[i / 2 < bytes->count ? bytes->at[i / 2] >> (i % 2 ? 0 : 4) & 15 : 0];
    return text;
}

static void add_samplers(Json *json, const Interface *interface)
{
    static const char *const addressing[] = {"none", "clamp_to_edge", "clamp", "repeat",
                                             "mirrored_repeat"};

    open_value(json, "samplers", "[");
    FOR_EACH (sampler, &interface->samplers) {
        open_resource(json, NULL, &sampler->resource);
        add_string(json, "addressing", addressing[sampler->constant[3] % LENGTH(addressing)]);
        add_flag(json, "normalized", sampler->constant[4]);
        add_string(json, "filter", sampler->constant[5] ? "linear" : "nearest");
        close_value(json, "}");
    }
    close_value(json, "]");
}

static void add_printf(Json *json, const Interface *interface)
{
    open_resource(json, "printf", &interface->printf_buffer);
    open_value(json, "formats", "[");
    FOR_EACH (format, &interface->formats) {
        open_value(json, NULL, "{");
        add_string(json, "text", string_at(definition_of(interface->pool, (*format)[3]) + 2));
        add_numbers(json, "argument_sizes", *format + 4, length_of(*format) - 4);
        close_value(json, "}");
    }
    close_value(json, "]");
    close_value(json, "}");
}

static void add_needs(Json *json, const char *key, SpvOp op, Module module)
{
    open_value(json, key, "[");
    FOR_EACH_INSTRUCTION (inst, module.words + HEADER_WORDS, module.count - HEADER_WORDS) {
        if (opcode_of(inst) == SpvOpMemoryModel)
            break;
        if (opcode_of(inst) == op)
            add_string(json, NULL,
                       op == SpvOpCapability ? find_enumerant(KIND_Capability, inst[1])->name
                                             : string_at(inst + 1));
    }
    close_value(json, "]");
}

static void add_spec_ids(Json *json, Module module)
{
    Words ids = {0};

    FOR_EACH_INSTRUCTION (inst, module.words + HEADER_WORDS, module.count - HEADER_WORDS)
        if (opcode_of(inst) == SpvOpDecorate && inst[2] == SpvDecorationSpecId)
            PUSH(json->arena, &ids, inst[3]);
    add_numbers(json, "spec_ids", ids.at, ids.count);
}

static uint32_t max_buffer_size(const Interface *interface)
{
    if (interface->uses_pointer_values && interface->offset_bits < 32)
        return (1U << interface->offset_bits) - ROOM_BEFORE_OBJECT - 1;
    return INT32_MAX;
}

const char *reflect_as_json(Arena *arena, const Interface *interface, Module module)
{
    Json *json = &(Json){interface->arena};

    open_value(json, NULL, "{");
    add_needs(json, "capabilities", SpvOpCapability, module);
    add_needs(json, "extensions", SpvOpExtension, module);
    add_number(json, "max_buffer_size", max_buffer_size(interface));
    if (interface->target->hlsl)
        add_spec_ids(json, module);
    if (interface->uses_global_offset)
        add_numbers(json, "global_offset_spec_ids",
                    WORDS(SPEC_GLOBAL_OFFSET, SPEC_GLOBAL_OFFSET + 1, SPEC_GLOBAL_OFFSET + 2));
    if (interface->uses_work_dimensions)
        add_number(json, "work_dimensions_spec_id", SPEC_WORK_DIMENSIONS);
    if (interface->variables.size) {
        open_resource(json, "variables", &interface->variables);
        add_string(json, "data", initial_bytes_in_hex(interface, interface->initial_bytes.count));
        close_value(json, "}");
    }
    if (interface->samplers.count)
        add_samplers(json, interface);
    if (interface->formats.count)
        add_printf(json, interface);
    open_value(json, interface->target->hlsl ? "shaders" : "kernels", "[");
    FOR_EACH (kernel, &interface->kernels) {
        if (interface->target->hlsl)
            add_shader(json, kernel);
        else
            add_kernel(json, interface, kernel);
    }
    close_value(json, "]");
    close_value(json, "}");
    put(json, "\n");
    return arena_string(arena, json->text.at, json->text.count);
}
