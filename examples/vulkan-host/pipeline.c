#include "pipeline.h"

#include <string.h>

Descriptor *add_descriptor(Inputs *inputs, uint32_t set, uint32_t binding, VkDescriptorType type)
{
    if (inputs->descriptor_count == MAX_ITEMS)
        die("there are more than %d descriptors", MAX_ITEMS);

    Descriptor *d = &inputs->descriptors[inputs->descriptor_count++];
    *d = (Descriptor){set, binding, 0, type};
    if (d > inputs->descriptors && d[-1].set == set && d[-1].binding == binding)
        d->element = d[-1].element + 1;
    return d;
}

void specialise(Inputs *inputs, uint32_t id, const void *value, size_t size)
{
    uint32_t i = inputs->specialisation.mapEntryCount;

    if (i == MAX_ITEMS)
        die("there are more than %d specialisation constants", MAX_ITEMS);
    inputs->constants[i] = (VkSpecializationMapEntry){id, i * sizeof(uint64_t), size};
    memcpy(&inputs->constant_values[i], value, size);
    inputs->specialisation = (VkSpecializationInfo){
        i + 1, inputs->constants, sizeof inputs->constant_values, inputs->constant_values};
}

/* Each set has a pool of its own. */
static VkDescriptorSetLayout make_set(VkDevice device, Inputs *inputs, uint32_t set)
{
    VkDescriptorSetLayoutBinding bindings[MAX_ITEMS] = {};
    VkDescriptorPoolSize sizes[MAX_ITEMS] = {};
    VkDescriptorSetLayout layout;
    VkDescriptorPool pool;
    uint32_t count = 0;

    for (uint32_t i = 0; i < inputs->descriptor_count; i++) {
        const Descriptor *d = &inputs->descriptors[i];
        if (d->set != set)
            continue;
        count += !d->element;
        sizes[count - 1] = (VkDescriptorPoolSize){d->type, d->element + 1};
        bindings[count - 1] = (VkDescriptorSetLayoutBinding){d->binding, d->type, d->element + 1,
                                                             VK_SHADER_STAGE_ALL};
    }
    CHECK(vkCreateDescriptorSetLayout(device,
                                      INFO(DescriptorSetLayoutCreateInfo,
                                           DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count,
                                           .pBindings = bindings),
                                      nullptr, &layout));
    CHECK(vkCreateDescriptorPool(device,
                                 INFO(DescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO,
                                      .maxSets = 1, .poolSizeCount = count, .pPoolSizes = sizes),
                                 nullptr, &pool));
    CHECK(vkAllocateDescriptorSets(device,
                                   INFO(DescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool, .descriptorSetCount = 1,
                                        .pSetLayouts = &layout),
                                   &inputs->sets[set]));
    return layout;
}

void make_layout(const Device *device, Inputs *inputs)
{
    VkDescriptorSetLayout set_layouts[MAX_SETS];
    VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, (uint32_t)inputs->push_constants.size};

    for (uint32_t set = 0; set < MAX_SETS; set++)
        set_layouts[set] = make_set(device->handle, inputs, set);
    for (uint32_t i = 0; i < inputs->descriptor_count; i++) {
        const Descriptor *d = &inputs->descriptors[i];
        vkUpdateDescriptorSets(device->handle, 1,
                               INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET,
                                    .dstSet = inputs->sets[d->set], .dstBinding = d->binding,
                                    .dstArrayElement = d->element, .descriptorCount = 1,
                                    .descriptorType = d->type, .pImageInfo = &d->image,
                                    .pBufferInfo = &d->buffer, .pTexelBufferView = &d->texels),
                               0, nullptr);
    }
    CHECK(vkCreatePipelineLayout(device->handle,
                                 INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                      .setLayoutCount = MAX_SETS, .pSetLayouts = set_layouts,
                                      .pushConstantRangeCount = range.size > 0,
                                      .pPushConstantRanges = &range),
                                 nullptr, &inputs->layout));
}

void bind_inputs(VkCommandBuffer commands, VkPipelineBindPoint point, const Inputs *inputs)
{
    const Buffer *pushed = &inputs->push_constants;

    vkCmdBindDescriptorSets(commands, point, inputs->layout, 0, MAX_SETS, inputs->sets, 0, nullptr);
    if (pushed->size)
        vkCmdPushConstants(commands, inputs->layout, VK_SHADER_STAGE_ALL, 0, (uint32_t)pushed->size,
                           pushed->bytes);
}

VkPipelineShaderStageCreateInfo make_stage(const Device *device, const Inputs *inputs,
                                           VkShaderStageFlagBits kind, const char *entry,
                                           Buffer code)
{
    VkShaderModule module;

    CHECK(vkCreateShaderModule(device->handle,
                               INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                                    .codeSize = code.size, .pCode = (uint32_t *)code.bytes),
                               nullptr, &module));
    return *INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind,
                 .module = module, .pName = entry, .pSpecializationInfo = &inputs->specialisation);
}

VkPipeline make_compute_pipeline(const Device *device, const Inputs *inputs,
                                 VkPipelineShaderStageCreateInfo stage)
{
    VkPipeline pipeline;

    CHECK(vkCreateComputePipelines(device->handle, nullptr, 1,
                                   INFO(ComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = stage, .layout = inputs->layout),
                                   nullptr, &pipeline));
    return pipeline;
}

VkCommandBuffer record_dispatch(const Device *device, const Inputs *inputs, VkPipeline pipeline,
                                const uint32_t groups[3])
{
    VkCommandBuffer commands = begin_commands(device);

    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    bind_inputs(commands, VK_PIPELINE_BIND_POINT_COMPUTE, inputs);
    vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
    return commands;
}
