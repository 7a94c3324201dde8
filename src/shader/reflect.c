/* The interface as JSON; docs/vulkan.md describes it. */
#include "shader/interface.h"
#include "shader/json.h"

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

    json_open(json, key, "{");
    if (!key)
        json_string(json, "name", resource->name);
    json_string(json, "kind", kinds[resource->kind]);
    if (has_descriptor(resource)) {
        json_number(json, "set", resource->set);
        json_number(json, "binding", resource->binding);
    }
    if (is_plain(resource))
        json_number(json, "offset", resource->offset);
    if (resource->kind == RESOURCE_LOCAL)
        json_number(json, "spec_id", resource->spec_id);
    if (resource->size || is_plain(resource))
        json_number(json, resource->kind == RESOURCE_LOCAL ? "element_size" : "size",
                    resource->size);
}

static void add_argument(Json *json, const char *key, const Resource *argument)
{
    open_resource(json, key, argument);
    if (!key && has_descriptor(argument) && argument->kind != RESOURCE_SAMPLER) {
        json_flag(json, "read", argument->is_read);
        json_flag(json, "written", argument->is_written);
    }
    if (argument->view)
        json_string(json, "view", argument->view);
    if (argument->has_format) {
        json_number(json, "channel_order_offset", argument->format_offset);
        json_number(json, "channel_type_offset", argument->format_offset + 4);
    }
    json_close(json, "}");
}

static void add_members(Json *json, const Resource *resource)
{
    json_open(json, "members", "[");
    FOR_EACH (member, &resource->members) {
        json_open(json, nullptr, "{");
        if (member->name)
            json_string(json, "name", member->name);
        json_number(json, "offset", member->offset);
        json_close(json, "}");
    }
    json_close(json, "]");
}

static void add_declared(Json *json, const Resource *resource)
{
    open_resource(json, nullptr, resource);
    if (resource->count)
        json_number(json, "count", resource->count == UNBOUNDED ? 0 : resource->count);
    json_flag(json, "written", resource->is_written);
    if (resource->stride)
        json_number(json, "stride", resource->stride);
    if (resource->texel.format)
        json_string(json, "format", resource->texel.format->name);
    if (resource->members.count)
        add_members(json, resource);
    json_close(json, "}");
}

static void add_shader(Json *json, const Kernel *shader)
{
    json_open(json, nullptr, "{");
    json_string(json, "name", shader->name);
    json_string(json, "stage", stage_names[shader->stage]);
    if (shader->stage == STAGE_COMPUTE)
        json_numbers(json, "workgroup_size", shader->workgroup_size, 3);
    json_open(json, "resources", "[");
    FOR_EACH (resource, &shader->resources)
        add_declared(json, *resource);
    json_close(json, "]");
    for (unsigned i = 0; i < 2 && shader->stage != STAGE_COMPUTE; i++) {
        json_open(json, i ? "outputs" : "inputs", "[");
        FOR_EACH (variable, &shader->stage_variables[i]) {
            json_open(json, nullptr, "{");
            if (variable->built_in) {
                json_string(json, "builtin", variable->built_in);
            } else {
                json_string(json, "name", variable->name);
                json_number(json, "location", variable->location);
            }
            json_string(json, "type", variable->type);
            json_close(json, "}");
        }
        json_close(json, "]");
    }
    json_close(json, "}");
}

static void add_kernel(Json *json, const Interface *interface, const Kernel *kernel)
{
    json_open(json, nullptr, "{");
    json_string(json, "name", kernel->name);
    if (*kernel->workgroup_size)
        json_numbers(json, "workgroup_size", kernel->workgroup_size, 3);
    if (has_chosen_size(interface, kernel))
        json_numbers(json, "workgroup_size_spec_ids",
                     WORDS(SPEC_WORKGROUP_SIZE, SPEC_WORKGROUP_SIZE + 1, SPEC_WORKGROUP_SIZE + 2));
    if (kernel->subgroup_size)
        json_number(json, "subgroup_size", kernel->subgroup_size);
    if (kernel->plain_data.size)
        add_argument(json, "plain_data", &kernel->plain_data);
    if (kernel->dynamic_memory.name)
        add_argument(json, "dynamic_local_memory", &kernel->dynamic_memory);
    json_open(json, "arguments", "[");
    FOR_EACH (argument, &kernel->arguments)
        add_argument(json, nullptr, argument);
    json_close(json, "]");
    json_close(json, "}");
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

    json_open(json, "samplers", "[");
    FOR_EACH (sampler, &interface->samplers) {
        open_resource(json, nullptr, &sampler->resource);
        json_string(json, "addressing", addressing[sampler->constant[3] % LENGTH(addressing)]);
        json_flag(json, "normalized", sampler->constant[4]);
        json_string(json, "filter", sampler->constant[5] ? "linear" : "nearest");
        json_close(json, "}");
    }
    json_close(json, "]");
}

static void add_printf(Json *json, const Interface *interface)
{
    open_resource(json, "printf", &interface->printf_buffer);
    json_open(json, "formats", "[");
    FOR_EACH (format, &interface->formats) {
        json_open(json, nullptr, "{");
        json_string(json, "text", string_at(definition_of(interface->pool, (*format)[3]) + 2));
        json_numbers(json, "argument_sizes", *format + 4, length_of(*format) - 4);
        json_close(json, "}");
    }
    json_close(json, "]");
    json_close(json, "}");
}

static void add_needs(Json *json, const char *key, SpvOp op, Module module)
{
    json_open(json, key, "[");
    FOR_EACH_INSTRUCTION (inst, module.words + HEADER_WORDS, module.count - HEADER_WORDS) {
        if (opcode_of(inst) == SpvOpMemoryModel)
            break;
        if (opcode_of(inst) == op)
            json_string(json, nullptr,
                        op == SpvOpCapability ? find_enumerant(KIND_Capability, inst[1])->name
                                              : string_at(inst + 1));
    }
    json_close(json, "]");
}

static void add_spec_ids(Json *json, Module module)
{
    Words ids = {};

    FOR_EACH_INSTRUCTION (inst, module.words + HEADER_WORDS, module.count - HEADER_WORDS)
        if (opcode_of(inst) == SpvOpDecorate && inst[2] == SpvDecorationSpecId)
            PUSH(json->arena, &ids, inst[3]);
    json_numbers(json, "spec_ids", ids.at, ids.count);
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

    json_open(json, nullptr, "{");
    add_needs(json, "capabilities", SpvOpCapability, module);
    add_needs(json, "extensions", SpvOpExtension, module);
    json_number(json, "max_buffer_size", max_buffer_size(interface));
    if (interface->target->hlsl)
        add_spec_ids(json, module);
    if (interface->uses_global_offset)
        json_numbers(json, "global_offset_spec_ids",
                     WORDS(SPEC_GLOBAL_OFFSET, SPEC_GLOBAL_OFFSET + 1, SPEC_GLOBAL_OFFSET + 2));
    if (interface->uses_work_dimensions)
        json_number(json, "work_dimensions_spec_id", SPEC_WORK_DIMENSIONS);
    if (interface->variables.size) {
        open_resource(json, "variables", &interface->variables);
        json_string(json, "data", initial_bytes_in_hex(interface, interface->initial_bytes.count));
        json_close(json, "}");
    }
    if (interface->samplers.count)
        add_samplers(json, interface);
    if (interface->formats.count)
        add_printf(json, interface);
    json_open(json, interface->target->hlsl ? "shaders" : "kernels", "[");
    FOR_EACH (kernel, &interface->kernels) {
        if (interface->target->hlsl)
            add_shader(json, kernel);
        else
            add_kernel(json, interface, kernel);
    }
    json_close(json, "]");
    json_close(json, "}");
    return json_text(arena, json);
}
