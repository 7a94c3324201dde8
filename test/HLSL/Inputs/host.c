/* Dispatches a compute shader, or draws triangles off screen, for support/hlsl.py. It reads
 * commands from standard input, and changes the files of buffers and targets in place. Enumerants
 * are numbers.
 *
 *     descriptor SET BINDING TYPE FORMAT FILE    again with the same binding for an array
 *     push FILE            constant ID FILE      attribute LOCATION FORMAT FILE
 *     target FILE          shader STAGE ENTRY FILE
 *     dispatch X Y Z       draw WIDTH HEIGHT VERTICES */
#include "pipeline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ATTACHED = 64 };
constexpr VkFormat TARGET_FORMAT = VK_FORMAT_R32G32B32A32_SFLOAT;

typedef struct File {
    const char *path;
    Buffer buffer;
} File;

typedef struct Job {
    Device device;
    Inputs inputs;
    File files[MAX_ITEMS];
    Buffer targets[MAX_ATTACHED], attributes[MAX_ATTACHED];
    VkVertexInputAttributeDescription attribute_formats[MAX_ATTACHED];
    VkPipelineShaderStageCreateInfo stages[2];
    uint32_t file_count, target_count, attribute_count, stage_count;
} Job;

/* Null at the end. */
static char *word()
{
    char text[4096];
    return scanf("%4095s", text) == 1 ? strdup(text) : nullptr;
}

static uint32_t number()
{
    return (uint32_t)strtoul(word(), nullptr, 10);
}

static Buffer load_file(Job *job)
{
    const char *path = word();

    if (job->file_count == MAX_ITEMS)
        die("there are more than %d files", MAX_ITEMS);
    job->files[job->file_count] = (File){path, load_buffer(&job->device, path)};
    return job->files[job->file_count++].buffer;
}

static void add_buffer(Job *job)
{
    uint32_t set = number();
    uint32_t binding = number();
    Descriptor *descriptor = add_descriptor(&job->inputs, set, binding, number());
    VkFormat format = number();
    Buffer buffer = load_file(job);

    descriptor->buffer = (VkDescriptorBufferInfo){buffer.handle, 0, buffer.size};
    if (format)
        descriptor->texels = make_texel_view(&job->device, buffer, format);
}

static void add_constant(Job *job)
{
    uint32_t id = number();
    Buffer value = load_file(job);

    specialise(&job->inputs, id, value.bytes, value.size);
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
    VkShaderStageFlagBits kind = number();
    const char *entry = word();

    job->stages[job->stage_count++] =
        make_stage(&job->device, &job->inputs, kind, entry, load_file(job));
}

static void dispatch(Job *job)
{
    uint32_t groups[3];

    for (int i = 0; i < 3; i++)
        groups[i] = number();
    make_layout(&job->device, &job->inputs);

    VkPipeline pipeline = make_compute_pipeline(&job->device, &job->inputs, job->stages[0]);
    submit_and_wait(&job->device, record_dispatch(&job->device, &job->inputs, pipeline, groups));
}

static VkPipeline make_graphics_pipeline(const Job *job, VkRect2D area, uint32_t vertices)
{
    VkVertexInputBindingDescription strides[MAX_ATTACHED];
    VkPipelineColorBlendAttachmentState blends[MAX_ATTACHED];
    VkFormat formats[MAX_ATTACHED];
    VkViewport viewport = {0, 0, (float)area.extent.width, (float)area.extent.height, 0, 1};
    VkPipeline pipeline;

    for (uint32_t i = 0; i < MAX_ATTACHED; i++) {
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
        .pVertexInputState = INFO(
            PipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0,
            job->attribute_count, strides, job->attribute_count, job->attribute_formats),
        .pInputAssemblyState =
            INFO(PipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                 .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = INFO(PipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                               nullptr, 0, 1, &viewport, 1, &area),
        .pRasterizationState = INFO(PipelineRasterizationStateCreateInfo,
                                    PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
        .pMultisampleState =
            INFO(PipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                 .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
        .pColorBlendState =
            INFO(PipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                 .attachmentCount = job->target_count, .pAttachments = blends),
        .layout = job->inputs.layout,
    };
    CHECK(vkCreateGraphicsPipelines(job->device.handle, nullptr, 1, &info, nullptr, &pipeline));
    return pipeline;
}

/* The targets are cleared to zero. */
static void draw(Job *job)
{
    VkRect2D area = {.extent.width = number()};
    VkRenderingAttachmentInfo attachments[MAX_ATTACHED];
    Image images[MAX_ATTACHED];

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
    make_layout(&job->device, &job->inputs);
    bind_inputs(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, &job->inputs);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      make_graphics_pipeline(job, area, vertices));
    for (uint32_t i = 0; i < job->attribute_count; i++)
        vkCmdBindVertexBuffers(commands, i, 1, &job->attributes[i].handle, &(VkDeviceSize){});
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
    job->inputs.push_constants = load_file(job);
}

static void add_target(Job *job)
{
    job->targets[job->target_count++] = load_file(job);
}

int main()
{
    static const struct {
        const char *name;
        void (*run)(Job *);
    } commands[] = {{"descriptor", add_buffer}, {"push", set_push_constants},
                    {"constant", add_constant}, {"attribute", add_attribute},
                    {"target", add_target},     {"shader", add_shader},
                    {"dispatch", dispatch},     {"draw", draw}};
    static Job job;

    job.device = open_device();
    for (const char *name; (name = word());)
        for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
            if (strcmp(commands[i].name, name) == 0)
                commands[i].run(&job);
    for (uint32_t i = 0; i < job.file_count; i++)
        save_buffer(job.files[i].buffer, job.files[i].path);
    return 0;
}
