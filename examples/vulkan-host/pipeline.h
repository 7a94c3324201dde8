/* What a pipeline is given: descriptors, push constants and specialisation constants. */
#pragma once

#include "device.h"

enum { MAX_SETS = 4, MAX_ITEMS = 1024 };

/* Its type says which of the last three counts. */
typedef struct Descriptor {
    uint32_t set, binding, element;
    VkDescriptorType type;
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
    VkBufferView texels;
} Descriptor;

/* Starts zeroed. */
typedef struct Inputs {
    Descriptor descriptors[MAX_ITEMS];
    uint32_t descriptor_count;
    Buffer push_constants;
    VkSpecializationMapEntry constants[MAX_ITEMS];
    uint64_t constant_values[MAX_ITEMS];
    VkSpecializationInfo specialisation;

    /* From make_layout. */
    VkPipelineLayout layout;
    VkDescriptorSet sets[MAX_SETS];
} Inputs;

/* The same binding twice in a row makes an array. */
Descriptor *add_descriptor(Inputs *inputs, uint32_t set, uint32_t binding, VkDescriptorType type);
/* The value has at most 8 bytes. */
void specialise(Inputs *inputs, uint32_t id, const void *value, size_t size);
/* Call it once all descriptors are filled in. */
void make_layout(const Device *device, Inputs *inputs);
void bind_inputs(VkCommandBuffer commands, VkPipelineBindPoint point, const Inputs *inputs);

VkPipelineShaderStageCreateInfo make_stage(const Device *device, const Inputs *inputs,
                                           VkShaderStageFlagBits kind, const char *entry,
                                           Buffer code);
VkPipeline make_compute_pipeline(const Device *device, const Inputs *inputs,
                                 VkPipelineShaderStageCreateInfo stage);
VkCommandBuffer record_dispatch(const Device *device, const Inputs *inputs, VkPipeline pipeline,
                                const uint32_t groups[3]);
