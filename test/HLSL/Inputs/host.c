/* Dispatches a compute shader, or draws triangles off screen, for support/hlsl.py. It reads
 * commands from standard input, and changes the files of buffers and targets in place. Enumerants
 * are numbers.
 *
 *     descriptor SET BINDING TYPE FORMAT FILE    again with the same binding for an array
 *     push FILE            constant ID FILE      attribute LOCATION FORMAT FILE
 *     target FILE          shader STAGE ENTRY FILE
 *     dispatch X Y Z       draw WIDTH HEIGHT VERTICES */
#include "device.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SETS = 4, MAX_ITEMS = 64 };
#define TARGET_FORMAT VK_FORMAT_R32G32B32A32_SFLOAT

typedef struct File {
    void *bytes;
    Buffer buffer;
} File;

typedef struct Descriptor {
    uint32_t set, binding, element;
    VkDescriptorType type;
    VkDescriptorBufferInfo buffer;
    VkBufferView texels;
} Descriptor;

typedef struct Job {
    Device device;
    File files[4 * MAX_ITEMS];
    Descriptor descriptors[MAX_ITEMS];
    Buffer push_constants, targets[MAX_ITEMS], attributes[MAX_ITEMS];
    VkVertexInputAttributeDescription attribute_formats[MAX_ITEMS];
    VkSpecializationMapEntry constants[MAX_ITEMS];
    uint64_t constant_values[MAX_ITEMS];
    VkSpecializationInfo specialisation;
    VkPipelineShaderStageCreateInfo stages[2];
    uint32_t file_count, descriptor_count, target_count, attribute_count, stage_count;
} Job;

/* NULL at the end. */
static char *word(void)
{
    char text[4096];
    return scanf("%4095s", text) == 1 ? strdup(text) : NULL;
}

static uint32_t number(void)
{
    return (uint32_t)strtoul(word(), NULL, 10);
}

static Buffer load_file(Job *job)
{
    const char *path = word();
    int descriptor = open(path, O_RDWR);
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    File file = {mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)};

    if (file.bytes == MAP_FAILED || job->file_count == 4 * MAX_ITEMS)
        die("cannot load %s", path);
    file.buffer = make_buffer(&job->device, size);
    memcpy(file.buffer.bytes, file.bytes, size);
    job->files[job->file_count++] = file;
    return file.buffer;
}

static void add_descriptor(Job *job)
{
    Descriptor *d = &job->descriptors[job->descriptor_count++];

    d->set = number();
    d->binding = number();
    d->type = number();
    if (d > job->descriptors && d[-1].set == d->set && d[-1].binding == d->binding)
        d->element = d[-1].element + 1;

    VkFormat format = number();
    Buffer buffer = load_file(job);
    d->buffer = (VkDescriptorBufferInfo){buffer.handle, 0, buffer.size};
    if (format)
        CHECK(vkCreateBufferView(job->device.handle,
                                 INFO(BufferViewCreateInfo, BUFFER_VIEW_CREATE_INFO,
                                      .buffer = buffer.handle, .format = format,
                                      .range = buffer.size),
                                 NULL, &d->texels));
}

static void add_constant(Job *job)
{
    uint32_t i = job->specialisation.mapEntryCount++;
    uint32_t id = number();
    Buffer value = load_file(job);

    job->constants[i] = (VkSpecializationMapEntry){id, i * sizeof(uint64_t), value.size};
    memcpy(&job->constant_values[i], value.bytes, value.size);
}

static void add_attribute(Job *job)
{
    uint32_t i = job->attribute_count++;

    job->attribute_formats[i] =
        (VkVertexInputAttributeDescription){.location = number(), .binding = i};
    job->attribute_formats[i].format = number();
    job->attributes[i] = load_file(job);
}

static void add_shader(Job *job)
{
    VkPipelineShaderStageCreateInfo *stage = &job->stages[job->stage_count++];

    *stage = *INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
                   .stage = number(), .pSpecializationInfo = &job->specialisation);
    stage->pName = word();

    Buffer code = load_file(job);
    CHECK(vkCreateShaderModule(job->device.handle,
                               INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                                    .codeSize = code.size, .pCode = (uint32_t *)code.bytes),
                               NULL, &stage->module));
}

static VkDescriptorSet make_set(const Job *job, uint32_t index, VkDescriptorSetLayout *layout)
{
    VkDevice device = job->device.handle;
    const Descriptor *end = job->descriptors + job->descriptor_count;
    VkDescriptorSetLayoutBinding bindings[MAX_ITEMS] = {0};
    VkDescriptorPoolSize sizes[MAX_ITEMS] = {0};
    uint32_t count = 0;

    for (const Descriptor *d = job->descriptors; d < end; d++) {
        if (d->set != index)
            continue;
        count += !d->element;
        sizes[count - 1] = (VkDescriptorPoolSize){d->type, d->element + 1};
        bindings[count - 1] = (VkDescriptorSetLayoutBinding){d->binding, d->type, d->element + 1,
                                                             VK_SHADER_STAGE_ALL};
    }
    VkDescriptorSet set = allocate_set(&job->device, bindings, sizes, count, layout);
    for (const Descriptor *d = job->descriptors; d < end; d++)
        vkUpdateDescriptorSets(device, d->set == index,
                               INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set,
                                    .dstBinding = d->binding, .dstArrayElement = d->element,
                                    .descriptorCount = 1, .descriptorType = d->type,
                                    .pBufferInfo = &d->buffer, .pTexelBufferView = &d->texels),
                               0, NULL);
    return set;
}

static VkPipelineLayout bind_resources(const Job *job, VkCommandBuffer commands,
                                       VkPipelineBindPoint point)
{
    VkDescriptorSetLayout set_layouts[SETS];
    VkDescriptorSet sets[SETS];
    VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, (uint32_t)job->push_constants.size};
    VkPipelineLayout layout;

    for (uint32_t i = 0; i < SETS; i++)
        sets[i] = make_set(job, i, &set_layouts[i]);
    CHECK(vkCreatePipelineLayout(job->device.handle,
                                 INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                      .setLayoutCount = SETS, .pSetLayouts = set_layouts,
                                      .pushConstantRangeCount = range.size > 0,
                                      .pPushConstantRanges = &range),
                                 NULL, &layout));
    vkCmdBindDescriptorSets(commands, point, layout, 0, SETS, sets, 0, NULL);
    if (range.size)
        vkCmdPushConstants(commands, layout, range.stageFlags, 0, range.size,
                           job->push_constants.bytes);
    return layout;
}

static void dispatch(Job *job)
{
    VkCommandBuffer commands = begin_commands(&job->device);
    VkPipelineLayout layout = bind_resources(job, commands, VK_PIPELINE_BIND_POINT_COMPUTE);
    VkPipeline pipeline;
    uint32_t x = number();
    uint32_t y = number();

    CHECK(vkCreateComputePipelines(job->device.handle, NULL, 1,
                                   INFO(ComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = job->stages[0], .layout = layout),
                                   NULL, &pipeline));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(commands, x, y, number());
    submit_and_wait(&job->device, commands);
}

static VkPipeline make_graphics_pipeline(const Job *job, VkPipelineLayout layout, VkRect2D area,
                                         uint32_t vertices)
{
    VkVertexInputBindingDescription strides[MAX_ITEMS];
    VkPipelineColorBlendAttachmentState blends[MAX_ITEMS];
    VkFormat formats[MAX_ITEMS];
    VkViewport viewport = {0, 0, (float)area.extent.width, (float)area.extent.height, 0, 1};
    VkPipeline pipeline;

    for (uint32_t i = 0; i < MAX_ITEMS; i++) {
        strides[i] =
            (VkVertexInputBindingDescription){i, (uint32_t)job->attributes[i].size / vertices};
        blends[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF};
        formats[i] = TARGET_FORMAT;
    }

    const VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        INFO(PipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO,
             .colorAttachmentCount = job->target_count, .pColorAttachmentFormats = formats),
        .stageCount = job->stage_count,
        .pStages = job->stages,
        .pVertexInputState =
            INFO(PipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, NULL,
                 0, job->attribute_count, strides, job->attribute_count, job->attribute_formats),
        .pInputAssemblyState =
            INFO(PipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                 .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = INFO(PipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                               NULL, 0, 1, &viewport, 1, &area),
        .pRasterizationState = INFO(PipelineRasterizationStateCreateInfo,
                                    PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
        .pMultisampleState =
            INFO(PipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                 .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
        .pColorBlendState =
            INFO(PipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                 .attachmentCount = job->target_count, .pAttachments = blends),
        .layout = layout,
    };
    CHECK(vkCreateGraphicsPipelines(job->device.handle, NULL, 1, &info, NULL, &pipeline));
    return pipeline;
}

/* The targets are cleared to zero. */
static void draw(Job *job)
{
    VkRect2D area = {.extent.width = number()};
    VkRenderingAttachmentInfo attachments[MAX_ITEMS];
    Image images[MAX_ITEMS];

    area.extent.height = number();
    for (uint32_t i = 0; i < job->target_count; i++) {
        images[i] = make_image(&job->device, VK_IMAGE_VIEW_TYPE_2D, TARGET_FORMAT,
                               (VkExtent3D){area.extent.width, area.extent.height, 1},
                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
        attachments[i] =
            *INFO(RenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO, .imageView = images[i].view,
                  .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR);
    }

    uint32_t vertices = number();
    VkCommandBuffer commands = begin_commands(&job->device);
    VkPipelineLayout layout = bind_resources(job, commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      make_graphics_pipeline(job, layout, area, vertices));
    for (uint32_t i = 0; i < job->attribute_count; i++)
        vkCmdBindVertexBuffers(commands, i, 1, &job->attributes[i].handle, &(VkDeviceSize){0});
    vkCmdBeginRendering(commands, INFO(RenderingInfo, RENDERING_INFO, .renderArea = area,
                                       .layerCount = 1, .colorAttachmentCount = job->target_count,
                                       .pColorAttachments = attachments));
    vkCmdDraw(commands, vertices, 1, 0, 0);
    vkCmdEndRendering(commands);
    full_barrier(commands);
    for (uint32_t i = 0; i < job->target_count; i++)
        vkCmdCopyImageToBuffer(commands, images[i].handle, VK_IMAGE_LAYOUT_GENERAL,
                               job->targets[i].handle, 1, &images[i].region);
    submit_and_wait(&job->device, commands);
}

static void set_push_constants(Job *job)
{
    job->push_constants = load_file(job);
}

static void add_target(Job *job)
{
    job->targets[job->target_count++] = load_file(job);
}

int main(void)
{
    static const struct {
        const char *name;
        void (*run)(Job *);
    } commands[] = {{"descriptor", add_descriptor}, {"push", set_push_constants},
                    {"constant", add_constant},     {"attribute", add_attribute},
                    {"target", add_target},         {"shader", add_shader},
                    {"dispatch", dispatch},         {"draw", draw}};
    static Job job = {
        .specialisation = {0, job.constants, sizeof job.constant_values, job.constant_values}};

    job.device = open_device();
    for (const char *name; (name = word());)
        for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
            if (strcmp(commands[i].name, name) == 0)
                commands[i].run(&job);
    for (uint32_t i = 0; i < job.file_count; i++)
        memcpy(job.files[i].bytes, job.files[i].buffer.bytes, job.files[i].buffer.size);
    return 0;
}
