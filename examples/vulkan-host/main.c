/* Runs a kernel of a module from spvllc, knowing only what --reflect wrote about it. */
#include "pipeline.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char usage[] =
    "usage: vulkan-host [OPTION...] MODULE.spv REFLECTION.json KERNEL ARGUMENT...\n"
    "  -g X,Y,Z  work-groups                    -l X,Y,Z  work-items in each\n"
    "  -p FILE   saves the printf buffer        -t N      runs N times, and prints the best "
    "seconds\n"
    "An argument is, by its kind:\n"
    "  a buffer    FILE, which is written back if the kernel may change it\n"
    "  plain       an integer, a number with a point, or @FILE\n"
    "  local       the size in bytes\n"
    "  an image    W,H,D,FORMAT,FILE; FORMAT is rgba8, rgba32f, rgba32i, rgba32ui or r32f\n"
    "  a sampler   ADDRESSING,FILTER,NORMALIZED, such as clamp_to_edge,linear,1";

enum { PRINTF_BYTES = 1 << 20 };

/* Memory that the kernel sees, and the file that it goes back to. */
typedef struct Memory {
    Buffer buffer;
    Image image;
    const char *path;
} Memory;

typedef struct Launch {
    Device device;
    Inputs inputs;
    Buffer plain_data;
    Memory memories[MAX_ITEMS];
    uint32_t memory_count;
} Launch;

/* ---- JSON and the command line */

#define GET cJSON_GetObjectItemCaseSensitive

static uint32_t number(const cJSON *object, const char *key)
{
    return GET(object, key) ? (uint32_t)GET(object, key)->valuedouble : 0;
}

static const char *text(const cJSON *object, const char *key)
{
    return cJSON_IsString(GET(object, key)) ? GET(object, key)->valuestring : "";
}

/* The position of a name in a list that ends with null. */
static int choose(const char *name, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    die("'%s' is not known here\n%s", name, usage);
}
#define CHOOSE(name, ...) choose(name, (const char *const[]){__VA_ARGS__, nullptr})

/* Up to three numbers, each with a comma after it. Returns what follows. */
static const char *read_size(const char *list, uint32_t size[3])
{
    char *end = nullptr;

    for (int i = 0; i < 3 && *list; i++, list = end + (*end == ','))
        size[i] = (uint32_t)strtoul(list, &end, 0);
    return list;
}

/* ---- Resources */

static void set_constant(Launch *launch, uint32_t id, uint32_t value)
{
    specialise(&launch->inputs, id, &value, sizeof value);
}

static Descriptor *describe(Launch *launch, const cJSON *resource)
{
    /* In the order of VkDescriptorType. */
    VkDescriptorType type =
        CHOOSE(text(resource, "kind"), "sampler", "combined", "sampled_image", "storage_image",
               "uniform_texel_buffer", "storage_texel_buffer", "uniform_buffer", "storage_buffer");

    return add_descriptor(&launch->inputs, number(resource, "set"), number(resource, "binding"),
                          type);
}

static void bind_buffer(Launch *launch, const cJSON *resource, Buffer buffer)
{
    describe(launch, resource)->buffer = (VkDescriptorBufferInfo){buffer.handle, 0, VK_WHOLE_SIZE};
}

static Memory *load_memory(Launch *launch, const cJSON *argument, const char *path)
{
    Memory *memory = &launch->memories[launch->memory_count++];

    memory->buffer = load_buffer(&launch->device, path);
    memory->path = cJSON_IsFalse(GET(argument, "written")) ? nullptr : path;
    return memory;
}

static void bind_sampler(Launch *launch, const cJSON *resource, const char *addressing,
                         const char *filter, bool normalized)
{
    static const VkSamplerAddressMode modes[] = {
        VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, VK_SAMPLER_ADDRESS_MODE_REPEAT,
        VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
    VkSamplerAddressMode mode =
        modes[CHOOSE(addressing, "none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat")];
    VkFilter kind = CHOOSE(filter, "nearest", "linear");

    CHECK(vkCreateSampler(launch->device.handle,
                          INFO(SamplerCreateInfo, SAMPLER_CREATE_INFO, .magFilter = kind,
                               .minFilter = kind, .addressModeU = mode, .addressModeV = mode,
                               .addressModeW = mode, .unnormalizedCoordinates = !normalized),
                          nullptr, &describe(launch, resource)->image.sampler));
}

static void bind_image(Launch *launch, const cJSON *argument, const char *value)
{
    static const struct {
        VkFormat vulkan;
        uint32_t size, opencl_order, opencl_type;
    } formats[] = {{VK_FORMAT_R8G8B8A8_UNORM, 4, 0x10B5, 0x10D2},
                   {VK_FORMAT_R32G32B32A32_SFLOAT, 16, 0x10B5, 0x10DE},
                   {VK_FORMAT_R32G32B32A32_SINT, 16, 0x10B5, 0x10D9},
                   {VK_FORMAT_R32G32B32A32_UINT, 16, 0x10B5, 0x10DC},
                   {VK_FORMAT_R32_SFLOAT, 4, 0x10B0, 0x10DE}};
    uint32_t size[3] = {};
    const char *rest = read_size(value, size);
    VkExtent3D extent = {size[0], size[1], size[2]};
    char name[16];
    int length = 0;

    if (sscanf(rest, "%15[^,],%n", name, &length) < 1 || !length)
        die("'%s' is no image\n%s", value, usage);
    int format = CHOOSE(name, "rgba8", "rgba32f", "rgba32i", "rgba32ui", "r32f");
    Memory *memory = load_memory(launch, argument, rest + length);
    Descriptor *descriptor = describe(launch, argument);
    if (memory->buffer.size !=
        (size_t)formats[format].size * extent.width * extent.height * extent.depth)
        die("%s is not of the image's size", rest + length);
    if (GET(argument, "channel_order_offset")) {
        memcpy(launch->plain_data.bytes + number(argument, "channel_order_offset"),
               &formats[format].opencl_order, 4);
        memcpy(launch->plain_data.bytes + number(argument, "channel_type_offset"),
               &formats[format].opencl_type, 4);
    }
    if (!GET(argument, "view")) {
        descriptor->texels =
            make_texel_view(&launch->device, memory->buffer, formats[format].vulkan);
        return;
    }
    /* In the order of VkImageViewType. */
    VkImageViewType view =
        CHOOSE(text(argument, "view"), "1d", "2d", "3d", "cube", "1d_array", "2d_array");
    bool is_sampled = descriptor->type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    memory->image =
        make_image(&launch->device, view, formats[format].vulkan, extent,
                   is_sampled ? VK_IMAGE_USAGE_SAMPLED_BIT : VK_IMAGE_USAGE_STORAGE_BIT);
    descriptor->image =
        (VkDescriptorImageInfo){nullptr, memory->image.view, VK_IMAGE_LAYOUT_GENERAL};
}

static void set_plain(Launch *launch, const cJSON *argument, const char *value)
{
    unsigned char *place = launch->plain_data.bytes + number(argument, "offset");
    size_t size = number(argument, "size");
    size_t given = size;

    if (*value == '@') {
        Buffer data = load_buffer(&launch->device, value + 1);
        given = data.size;
        memcpy(place, data.bytes, given < size ? given : size);
    } else if (strchr(value, '.') && (size == 4 || size == 8)) {
        memcpy(place,
               size == 4 ? (void *)&(float){strtof(value, nullptr)}
                         : &(double){strtod(value, nullptr)},
               size);
    } else if (size <= 8) {
        memcpy(place, &(unsigned long long){strtoull(value, nullptr, 0)}, size);
    } else {
        given = 0;
    }
    if (given != size)
        die("'%s' does not give %zu bytes", value, size);
}

static void set_argument(Launch *launch, const cJSON *argument, const char *value)
{
    const char *kind = text(argument, "kind");
    char addressing[32];
    char filter[32];
    char normalized = 0;

    if (strcmp(kind, "storage_buffer") == 0) {
        bind_buffer(launch, argument, load_memory(launch, argument, value)->buffer);
    } else if (strcmp(kind, "device_address") == 0) {
        VkBuffer buffer = load_memory(launch, argument, value)->buffer.handle;
        VkDeviceAddress address = vkGetBufferDeviceAddress(
            launch->device.handle,
            INFO(BufferDeviceAddressInfo, BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer));
        memcpy(launch->plain_data.bytes + number(argument, "offset"), &address, sizeof address);
    } else if (strcmp(kind, "plain") == 0) {
        set_plain(launch, argument, value);
    } else if (strcmp(kind, "local") == 0) {
        uint32_t element = number(argument, "element_size");
        set_constant(launch, number(argument, "spec_id"),
                     ((uint32_t)strtoul(value, nullptr, 0) + element - 1) / element);
    } else if (strcmp(kind, "sampler") != 0) {
        bind_image(launch, argument, value);
    } else if (sscanf(value, "%31[^,],%31[^,],%c", addressing, filter, &normalized) == 3) {
        bind_sampler(launch, argument, addressing, filter, normalized == '1');
    } else {
        die("'%s' is no sampler\n%s", value, usage);
    }
}

static void set_arguments(Launch *launch, const cJSON *kernel, char **values, int count)
{
    const cJSON *plain_data = GET(kernel, "plain_data");
    const cJSON *dynamic = GET(kernel, "dynamic_local_memory");
    const cJSON *argument = nullptr;
    int wanted = cJSON_GetArraySize(GET(kernel, "arguments")) + (dynamic != nullptr);

    if (count != wanted)
        die("the kernel takes %d arguments", wanted);
    launch->plain_data = make_buffer(&launch->device, number(plain_data, "size"));
    if (GET(plain_data, "binding"))
        bind_buffer(launch, plain_data, launch->plain_data);
    else
        launch->inputs.push_constants = launch->plain_data;
    cJSON_ArrayForEach (argument, GET(kernel, "arguments"))
        set_argument(launch, argument, *values++);
    if (dynamic)
        set_argument(launch, dynamic, *values);
}

static void bind_module_resources(Launch *launch, const cJSON *module, const char *printf_path)
{
    const cJSON *variables = GET(module, "variables");
    const cJSON *sampler = nullptr;

    if (variables) {
        Buffer buffer = make_buffer(&launch->device, number(variables, "size"));
        const char *hex = text(variables, "data");
        for (size_t i = 0; hex[2 * i]; i++)
            buffer.bytes[i] =
                (unsigned char)strtoul((char[3]){hex[2 * i], hex[2 * i + 1]}, nullptr, 16);
        bind_buffer(launch, variables, buffer);
    }
    if (GET(module, "printf")) {
        Buffer buffer = make_buffer(&launch->device, PRINTF_BYTES);
        launch->memories[launch->memory_count++] = (Memory){buffer, .path = printf_path};
        bind_buffer(launch, GET(module, "printf"), buffer);
    }
    cJSON_ArrayForEach (sampler, GET(module, "samplers"))
        bind_sampler(launch, sampler, text(sampler, "addressing"), text(sampler, "filter"),
                     cJSON_IsTrue(GET(sampler, "normalized")));
}

static void set_workgroup_size(Launch *launch, const cJSON *kernel, const uint32_t chosen[3])
{
    const cJSON *ids = GET(kernel, "workgroup_size_spec_ids");
    const cJSON *required = GET(kernel, "workgroup_size");

    for (int i = 0; i < 3 && ids; i++)
        set_constant(launch, (uint32_t)cJSON_GetArrayItem(ids, i)->valueint,
                     required ? (uint32_t)cJSON_GetArrayItem(required, i)->valueint : chosen[i]);
}

/* ---- The run */

static VkPipeline make_pipeline(Launch *launch, const char *path, const cJSON *kernel)
{
    const Device *device = &launch->device;
    VkPipelineShaderStageCreateInfo stage =
        make_stage(device, &launch->inputs, VK_SHADER_STAGE_COMPUTE_BIT, text(kernel, "name"),
                   load_buffer(device, path));
    void *subgroup = INFO(PipelineShaderStageRequiredSubgroupSizeCreateInfo,
                          PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
                          .requiredSubgroupSize = number(kernel, "subgroup_size"));

    stage.pNext = GET(kernel, "subgroup_size") ? subgroup : nullptr;
    make_layout(device, &launch->inputs);
    return make_compute_pipeline(device, &launch->inputs, stage);
}

static double seconds()
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Returns the shortest time. */
static double dispatch(const Launch *launch, VkPipeline pipeline, const uint32_t groups[3],
                       unsigned long runs)
{
    double best = 0;

    for (unsigned long run = 0; run < runs; run++) {
        VkCommandBuffer commands =
            record_dispatch(&launch->device, &launch->inputs, pipeline, groups);
        double start = seconds();
        submit_and_wait(&launch->device, commands);
        double time = seconds() - start;
        best = run && best < time ? best : time;
    }
    return best;
}

static void copy_images(const Launch *launch, bool to_device)
{
    VkCommandBuffer commands = begin_commands(&launch->device);

    for (const Memory *m = launch->memories; m < launch->memories + launch->memory_count; m++) {
        if (m->image.handle && to_device)
            vkCmdCopyBufferToImage(commands, m->buffer.handle, m->image.handle,
                                   VK_IMAGE_LAYOUT_GENERAL, 1, &m->image.region);
        else if (m->image.handle)
            vkCmdCopyImageToBuffer(commands, m->image.handle, VK_IMAGE_LAYOUT_GENERAL,
                                   m->buffer.handle, 1, &m->image.region);
    }
    submit_and_wait(&launch->device, commands);
}

static const cJSON *find_kernel(const cJSON *module, const char *name)
{
    const cJSON *kernel = nullptr;

    cJSON_ArrayForEach (kernel, GET(module, "kernels"))
        if (strcmp(text(kernel, "name"), name) == 0)
            return kernel;
    die("the reflection has no kernel '%s'", name);
}

int main(int argc, char **argv)
{
    static Launch launch;
    uint32_t groups[3] = {1, 1, 1};
    uint32_t items[3] = {1, 1, 1};
    const char *printf_path = nullptr;
    unsigned long timed_runs = 0;

    for (int option; (option = getopt(argc, argv, "+g:l:p:t:")) != -1;) {
        switch (option) {
        case 'g': read_size(optarg, groups); break;
        case 'l': read_size(optarg, items); break;
        case 'p': printf_path = optarg; break;
        case 't': timed_runs = strtoul(optarg, nullptr, 0); break;
        default: die("%s", usage);
        }
    }
    if (argc - optind < 3)
        die("%s", usage);
    if (argc > MAX_ITEMS)
        die("there are more than %d arguments", MAX_ITEMS);

    launch.device = open_device();
    Buffer json = load_buffer(&launch.device, argv[optind + 1]);
    const cJSON *module = cJSON_ParseWithLength((const char *)json.bytes, json.size);
    const cJSON *kernel = find_kernel(module, argv[optind + 2]);
    set_arguments(&launch, kernel, argv + optind + 3, argc - optind - 3);
    bind_module_resources(&launch, module, printf_path);
    set_workgroup_size(&launch, kernel, items);

    VkPipeline pipeline = make_pipeline(&launch, argv[optind], kernel);
    copy_images(&launch, true);
    double best = dispatch(&launch, pipeline, groups, timed_runs ? timed_runs : 1);
    copy_images(&launch, false);
    for (uint32_t i = 0; i < launch.memory_count; i++)
        if (launch.memories[i].path)
            save_buffer(launch.memories[i].buffer, launch.memories[i].path);
    if (timed_runs)
        printf("%.9f %s\n", best, launch.device.properties.deviceName);
    return 0;
}
