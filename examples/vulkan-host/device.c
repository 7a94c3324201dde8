#include "device.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void die(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fputs("vulkan-host: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void check(VkResult result, const char *call)
{
    if (result < 0)
        die("%.*s failed with %d", (int)strcspn(call, "("), call, result);
}

static uint32_t compute_family(VkPhysicalDevice physical)
{
    VkQueueFamilyProperties families[16];
    uint32_t count = 16;

    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)
            return i;
    die("the device cannot compute");
}

Device open_device()
{
    Device device = {};
    VkInstance instance;
    VkApplicationInfo *application =
        INFO(ApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);

    CHECK(vkCreateInstance(
        INFO(InstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application), nullptr,
        &instance));
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &device.physical));
    if (!device.physical)
        die("there is no Vulkan device");
    vkGetPhysicalDeviceProperties(device.physical, &device.properties);

    void *features = INFO(PhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    features = INFO(PhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                    .pNext = features);
    features = INFO(PhysicalDeviceVulkan11Features, PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                    .pNext = features);
    VkPhysicalDeviceFeatures2 *all =
        INFO(PhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2, .pNext = features);
    vkGetPhysicalDeviceFeatures2(device.physical, all);

    uint32_t family = compute_family(device.physical);
    VkDeviceQueueCreateInfo *queue =
        INFO(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family,
             .queueCount = 1, .pQueuePriorities = &(float){1});
    CHECK(vkCreateDevice(device.physical,
                         INFO(DeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = all,
                              .queueCreateInfoCount = 1, .pQueueCreateInfos = queue),
                         nullptr, &device.handle));
    vkGetDeviceQueue(device.handle, family, 0, &device.queue);
    CHECK(vkCreateCommandPool(
        device.handle,
        INFO(CommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family), nullptr,
        &device.commands));
    return device;
}

/* The device's own memory is best, if there is some with the wanted properties. */
static VkDeviceMemory allocate(const Device *device, VkMemoryRequirements needs, VkFlags wanted)
{
    const VkFlags choices[] = {wanted | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, wanted};
    VkPhysicalDeviceMemoryProperties kinds;
    VkDeviceMemory memory;
    VkMemoryAllocateInfo *request =
        INFO(MemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size,
             .pNext = INFO(MemoryAllocateFlagsInfo, MEMORY_ALLOCATE_FLAGS_INFO,
                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT));

    vkGetPhysicalDeviceMemoryProperties(device->physical, &kinds);
    for (int choice = 0; choice < 2; choice++) {
        for (uint32_t i = 0; i < kinds.memoryTypeCount; i++) {
            request->memoryTypeIndex = i;
            if (needs.memoryTypeBits >> i & 1 &&
                !(choices[choice] & ~kinds.memoryTypes[i].propertyFlags) &&
                vkAllocateMemory(device->handle, request, nullptr, &memory) == VK_SUCCESS)
                return memory;
        }
    }
    die("the device is out of memory");
}

Buffer make_buffer(const Device *device, size_t size)
{
    const VkFlags usage =
        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
        VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
        VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
    /* A narrow access may touch the whole word around it. */
    size_t padded = size ? (size + 3) / 4 * 4 : 4;
    Buffer buffer = {.size = size};
    VkMemoryRequirements needs;

    CHECK(vkCreateBuffer(device->handle,
                         INFO(BufferCreateInfo, BUFFER_CREATE_INFO, .size = padded, .usage = usage),
                         nullptr, &buffer.handle));
    vkGetBufferMemoryRequirements(device->handle, buffer.handle, &needs);
    VkDeviceMemory memory = allocate(
        device, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(device->handle, buffer.handle, memory, 0));
    CHECK(vkMapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, (void **)&buffer.bytes));
    memset(buffer.bytes, 0, padded);
    return buffer;
}

Buffer load_buffer(const Device *device, const char *path)
{
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;

    if (size < 0 || fseek(file, 0, SEEK_SET) != 0)
        die("cannot open %s", path);

    Buffer buffer = make_buffer(device, (size_t)size);
    if (fread(buffer.bytes, 1, buffer.size, file) != buffer.size)
        die("cannot read %s", path);
    fclose(file);
    return buffer;
}

void save_buffer(Buffer buffer, const char *path)
{
    FILE *file = fopen(path, "wb");

    if (!file || fwrite(buffer.bytes, 1, buffer.size, file) != buffer.size || fclose(file) != 0)
        die("cannot write %s", path);
}

VkBufferView make_texel_view(const Device *device, Buffer buffer, VkFormat format)
{
    VkBufferView view;

    CHECK(vkCreateBufferView(device->handle,
                             INFO(BufferViewCreateInfo, BUFFER_VIEW_CREATE_INFO,
                                  .buffer = buffer.handle, .format = format, .range = buffer.size),
                             nullptr, &view));
    return view;
}

Image make_image(const Device *device, VkImageViewType type, VkFormat format, VkExtent3D extent,
                 VkImageUsageFlags usage)
{
    VkImageType dimensions = type == VK_IMAGE_VIEW_TYPE_1D_ARRAY   ? VK_IMAGE_TYPE_1D
                             : type == VK_IMAGE_VIEW_TYPE_2D_ARRAY ? VK_IMAGE_TYPE_2D
                                                                   : (VkImageType)type;
    uint32_t *layered = dimensions == VK_IMAGE_TYPE_1D   ? &extent.height
                        : dimensions == VK_IMAGE_TYPE_2D ? &extent.depth
                                                         : &(uint32_t){1};
    uint32_t layers = *layered;
    VkMemoryRequirements needs;

    *layered = 1;
    Image image = {.region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, layers},
                              .imageExtent = extent}};
    CHECK(vkCreateImage(
        device->handle,
        INFO(ImageCreateInfo, IMAGE_CREATE_INFO, .imageType = dimensions, .format = format,
             .extent = extent, .mipLevels = 1, .arrayLayers = layers,
             .samples = VK_SAMPLE_COUNT_1_BIT,
             .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT),
        nullptr, &image.handle));
    vkGetImageMemoryRequirements(device->handle, image.handle, &needs);
    CHECK(vkBindImageMemory(device->handle, image.handle, allocate(device, needs, 0), 0));
    VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, layers};
    CHECK(vkCreateImageView(device->handle,
                            INFO(ImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = image.handle,
                                 .viewType = type, .format = format, .subresourceRange = all),
                            nullptr, &image.view));

    VkCommandBuffer commands = begin_commands(device);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                         INFO(ImageMemoryBarrier, IMAGE_MEMORY_BARRIER,
                              .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image.handle,
                              .subresourceRange = all));
    submit_and_wait(device, commands);
    return image;
}

VkCommandBuffer begin_commands(const Device *device)
{
    VkCommandBuffer commands;

    CHECK(vkAllocateCommandBuffers(device->handle,
                                   INFO(CommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = device->commands, .commandBufferCount = 1),
                                   &commands));
    CHECK(vkBeginCommandBuffer(commands, INFO(CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
    return commands;
}

void full_barrier(VkCommandBuffer commands)
{
    vkCmdPipelineBarrier(
        commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
        INFO(MemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT),
        0, nullptr, 0, nullptr);
}

void submit_and_wait(const Device *device, VkCommandBuffer commands)
{
    full_barrier(commands);
    CHECK(vkEndCommandBuffer(commands));
    CHECK(vkQueueSubmit(
        device->queue, 1,
        INFO(SubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
        nullptr));
    CHECK(vkQueueWaitIdle(device->queue));
}
