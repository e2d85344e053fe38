/* The least Vulkan that runs one compute shader over some buffers. A failure ends the program. */
#pragma once

#include <vulkan/vulkan.h>

enum { MOST_BUFFERS = 8 };

typedef struct {
    VkPhysicalDevice physical;
    VkInstance instance;
    VkDevice device;
    uint32_t queue_family, buffer_count;
    VkDescriptorSetLayoutBinding bindings[MOST_BUFFERS];
    VkBuffer buffers[MOST_BUFFERS];
    VkDeviceMemory memories[MOST_BUFFERS];
} Gpu;

_Noreturn void fail(const char *what, const char *detail);

Gpu gpu_open(void);
/* Adds a buffer to descriptor set 0, and returns its memory. */
void *gpu_add_buffer(Gpu *gpu, uint32_t binding, VkDescriptorType type, size_t size);
void gpu_dispatch(Gpu *gpu, const uint32_t *words, size_t word_count, const char *entry,
                  uint32_t groups_across, uint32_t groups_down);
void gpu_close(Gpu *gpu);
