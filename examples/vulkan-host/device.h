/* The little of Vulkan that running one kernel takes. Any failure ends the program, which also
 * leaves cleaning up to the system. */
#pragma once

#include <vulkan/vulkan.h>

#define INFO(type, TYPE, ...) (&(Vk##type){.sType = VK_STRUCTURE_TYPE_##TYPE, __VA_ARGS__})
#define CHECK(call) check(call, #call)

typedef struct Device {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkDevice handle;
    VkQueue queue;
    VkCommandPool commands;
} Device;

typedef struct Buffer {
    VkBuffer handle;
    size_t size;
    unsigned char *bytes; /* mapped */
} Buffer;

/* Its pixels are copied from and to a buffer, as `region` says. */
typedef struct Image {
    VkImage handle;
    VkImageView view;
    VkBufferImageCopy region;
} Image;

[[noreturn, gnu::format(printf, 1, 2)]] void die(const char *format, ...);
void check(VkResult result, const char *call);

/* The first device, with every feature that it has. */
Device open_device();
Buffer make_buffer(const Device *device, size_t size);
Buffer load_buffer(const Device *device, const char *path);
void save_buffer(Buffer buffer, const char *path);
VkBufferView make_texel_view(const Device *device, Buffer buffer, VkFormat format);
/* For a layered image, the extent after its last dimension counts the layers. */
Image make_image(const Device *device, VkImageViewType type, VkFormat format, VkExtent3D extent,
                 VkImageUsageFlags usage);

VkCommandBuffer begin_commands(const Device *device);
/* Makes all that came before visible to all that follows, the host included. */
void full_barrier(VkCommandBuffer commands);
void submit_and_wait(const Device *device, VkCommandBuffer commands);
