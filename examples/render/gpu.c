/* Vulkan's part of the example. Nothing here knows about hlspv. */

#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define CHECK(call) ((call) < 0 ? fail("a call failed:", #call) : (void)0)

void fail(const char *what, const char *detail)
{
    fprintf(stderr, "render: %s %s\n", what, detail);
    exit(1);
}

static uint32_t find_compute_family(VkPhysicalDevice physical)
{
    VkQueueFamilyProperties families[16];
    uint32_t count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)
            return i;
    }
    fail("the device has no queue for", "compute shaders");
}

Gpu gpu_open(void)
{
    Gpu gpu = {0};
    VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo instance = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
    CHECK(vkCreateInstance(&instance, NULL, &gpu.instance));
    uint32_t count = 1;
    CHECK(vkEnumeratePhysicalDevices(gpu.instance, &count, &gpu.physical));
    if (!count)
        fail("there is no device;", "lavapipe will do");

    gpu.queue_family = find_compute_family(gpu.physical);
    VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO),
                                     .queueFamilyIndex = gpu.queue_family, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue};
    CHECK(vkCreateDevice(gpu.physical, &device, NULL, &gpu.device));
    return gpu;
}

static uint32_t find_mappable_memory(const Gpu *gpu, uint32_t allowed)
{
    VkMemoryPropertyFlags wanted =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
        if (allowed >> i & 1 && (memory.memoryTypes[i].propertyFlags & wanted) == wanted)
            return i;
    }
    fail("the device has no memory that", "can be mapped");
}

void *gpu_add_buffer(Gpu *gpu, uint32_t binding, VkDescriptorType type, size_t size)
{
    if (gpu->buffer_count == MOST_BUFFERS)
        fail("there are too many", "buffers");
    uint32_t i = gpu->buffer_count++;
    gpu->bindings[i] =
        (VkDescriptorSetLayoutBinding){binding, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};

    VkBufferCreateInfo buffer = {TYPE(BUFFER_CREATE_INFO), .size = size,
                                 .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                          VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    CHECK(vkCreateBuffer(gpu->device, &buffer, NULL, &gpu->buffers[i]));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, gpu->buffers[i], &needs);
    VkMemoryAllocateInfo memory = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size,
                                   .memoryTypeIndex =
                                       find_mappable_memory(gpu, needs.memoryTypeBits)};
    CHECK(vkAllocateMemory(gpu->device, &memory, NULL, &gpu->memories[i]));
    CHECK(vkBindBufferMemory(gpu->device, gpu->buffers[i], gpu->memories[i], 0));
    void *bytes;
    CHECK(vkMapMemory(gpu->device, gpu->memories[i], 0, VK_WHOLE_SIZE, 0, &bytes));
    return bytes;
}

typedef struct {
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} Pass;

static void make_descriptors(const Gpu *gpu, Pass *pass)
{
    VkDescriptorSetLayoutCreateInfo layout = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                              .bindingCount = gpu->buffer_count,
                                              .pBindings = gpu->bindings};
    CHECK(vkCreateDescriptorSetLayout(gpu->device, &layout, NULL, &pass->set_layout));

    VkDescriptorPoolSize sizes[MOST_BUFFERS];
    for (uint32_t i = 0; i < gpu->buffer_count; i++)
        sizes[i] = (VkDescriptorPoolSize){gpu->bindings[i].descriptorType, 1};
    VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                       .poolSizeCount = gpu->buffer_count, .pPoolSizes = sizes};
    CHECK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &pass->pool));
    VkDescriptorSetAllocateInfo set = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                       .descriptorPool = pass->pool, .descriptorSetCount = 1,
                                       .pSetLayouts = &pass->set_layout};
    CHECK(vkAllocateDescriptorSets(gpu->device, &set, &pass->set));

    for (uint32_t i = 0; i < gpu->buffer_count; i++) {
        VkDescriptorBufferInfo buffer = {gpu->buffers[i], 0, VK_WHOLE_SIZE};
        VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET),
                                      .dstSet = pass->set,
                                      .dstBinding = gpu->bindings[i].binding,
                                      .descriptorCount = 1,
                                      .descriptorType = gpu->bindings[i].descriptorType,
                                      .pBufferInfo = &buffer};
        vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    }
}

static void make_pipeline(const Gpu *gpu, Pass *pass, const VkShaderModuleCreateInfo *code,
                          const char *entry)
{
    VkPipelineLayoutCreateInfo layout = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
                                         .pSetLayouts = &pass->set_layout};
    CHECK(vkCreatePipelineLayout(gpu->device, &layout, NULL, &pass->layout));
    VkComputePipelineCreateInfo pipeline = {TYPE(COMPUTE_PIPELINE_CREATE_INFO),
                                            .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                                      .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                      .pName = entry},
                                            .layout = pass->layout};
    CHECK(vkCreateShaderModule(gpu->device, code, NULL, &pipeline.stage.module));
    CHECK(
        vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &pipeline, NULL, &pass->pipeline));
    vkDestroyShaderModule(gpu->device, pipeline.stage.module, NULL);
}

static void record(VkCommandBuffer commands, const Pass *pass, uint32_t across, uint32_t down)
{
    CHECK(vkBeginCommandBuffer(commands,
                               &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pass->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pass->layout, 0, 1,
                            &pass->set, 0, NULL);
    vkCmdDispatch(commands, across, down, 1);
    VkMemoryBarrier to_host = {TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &to_host, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(commands));
}

static void run(const Gpu *gpu, const Pass *pass, uint32_t across, uint32_t down)
{
    VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO),
                                    .queueFamilyIndex = gpu->queue_family};
    VkCommandBufferAllocateInfo one = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandBufferCount = 1};
    VkCommandBuffer commands;
    CHECK(vkCreateCommandPool(gpu->device, &pool, NULL, &one.commandPool));
    CHECK(vkAllocateCommandBuffers(gpu->device, &one, &commands));
    record(commands, pass, across, down);

    VkQueue queue;
    vkGetDeviceQueue(gpu->device, gpu->queue_family, 0, &queue);
    VkSubmitInfo work = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
    CHECK(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
    vkDestroyCommandPool(gpu->device, one.commandPool, NULL);
}

void gpu_dispatch(Gpu *gpu, const uint32_t *words, size_t word_count, const char *entry,
                  uint32_t groups_across, uint32_t groups_down)
{
    VkShaderModuleCreateInfo code = {TYPE(SHADER_MODULE_CREATE_INFO),
                                     .codeSize = word_count * sizeof *words, .pCode = words};
    Pass pass;
    make_descriptors(gpu, &pass);
    make_pipeline(gpu, &pass, &code, entry);
    run(gpu, &pass, groups_across, groups_down);

    vkDestroyPipeline(gpu->device, pass.pipeline, NULL);
    vkDestroyPipelineLayout(gpu->device, pass.layout, NULL);
    vkDestroyDescriptorPool(gpu->device, pass.pool, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, pass.set_layout, NULL);
}

void gpu_close(Gpu *gpu)
{
    for (uint32_t i = 0; i < gpu->buffer_count; i++) {
        vkDestroyBuffer(gpu->device, gpu->buffers[i], NULL);
        vkFreeMemory(gpu->device, gpu->memories[i], NULL);
    }
    vkDestroyDevice(gpu->device, NULL);
    vkDestroyInstance(gpu->instance, NULL);
}
