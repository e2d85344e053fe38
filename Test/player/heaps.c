/* Compute with VK_EXT_descriptor_heap, whose pipelines have no layout and no sets. */
#include "player.h"

#ifdef VK_EXT_descriptor_heap

enum { HEAP_BYTES = 1 << 16, RESERVED_OFFSET = HEAP_BYTES / 2 };

typedef struct {
    Buffer buffer;
    VkDeviceSize stride;
} Heap;

/* The stride is the next number, unless that is zero. */
static Heap read_heap(VkDeviceSize default_stride)
{
    uint32_t stride = read_number();
    return (Heap){new_buffer((Data){.size = HEAP_BYTES}), stride ? stride : default_stride};
}

static VkHostAddressRangeEXT slot_of(const Heap *heap, uint32_t index)
{
    if ((index + 1) * heap->stride > RESERVED_OFFSET)
        die("no such slot", "raise the player's limits");
    return (VkHostAddressRangeEXT){heap->buffer.mapped.bytes + index * heap->stride, heap->stride};
}

static VkDeviceAddressRangeEXT range_of(const Buffer *buffer)
{
    return (VkDeviceAddressRangeEXT){buffer->address, buffer->mapped.size};
}

static void write_resource(VkDescriptorType type, const Object *object, VkHostAddressRangeEXT slot)
{
    VkDeviceAddressRangeEXT range = range_of(&object->buffer);
    VkImageDescriptorInfoEXT image = {TYPE(IMAGE_DESCRIPTOR_INFO_EXT), .pView = &object->view_info,
                                      .layout = VK_IMAGE_LAYOUT_GENERAL};
    VkTexelBufferDescriptorInfoEXT texels = {TYPE(TEXEL_BUFFER_DESCRIPTOR_INFO_EXT),
                                             .format = object->format, .addressRange = range};
    VkResourceDescriptorInfoEXT info = {TYPE(RESOURCE_DESCRIPTOR_INFO_EXT), .type = type};
    if (object->image)
        info.data.pImage = &image;
    else if (object->buffer_view)
        info.data.pTexelBuffer = &texels;
    else
        info.data.pAddressRange = &range;
    CHECK(EXTENSION(vkWriteResourceDescriptorsEXT)(gpu.device, 1, &info, &slot));
}

static void read_descriptor(const Heap *resources, const Heap *samplers)
{
    uint32_t index = read_number();
    VkDescriptorType type = (VkDescriptorType)read_number();
    const Object *object = read_object();
    VkHostAddressRangeEXT slot = slot_of(object->sampler ? samplers : resources, index);
    if (object->sampler)
        CHECK(EXTENSION(vkWriteSamplerDescriptorsEXT)(gpu.device, 1, &object->sampler_info, &slot));
    else
        write_resource(type, object, slot);
}

static void bind_heap(PFN_vkCmdBindResourceHeapEXT bind, const Heap *heap, VkDeviceSize reserved)
{
    bind(gpu.commands, &(VkBindHeapInfoEXT){
                           TYPE(BIND_HEAP_INFO_EXT), .heapRange = range_of(&heap->buffer),
                           .reservedRangeOffset = RESERVED_OFFSET, .reservedRangeSize = reserved});
}

static VkPipeline make_pipeline(void)
{
    VkPipelineCreateFlags2CreateInfo flags = {TYPE(PIPELINE_CREATE_FLAGS_2_CREATE_INFO),
                                              .flags =
                                                  VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT};
    VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .pNext = &flags,
                                        .stage = job.stages[0]};
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(gpu.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

void run_with_heaps(void)
{
    VkPhysicalDeviceDescriptorHeapPropertiesEXT device = {
        TYPE(PHYSICAL_DEVICE_DESCRIPTOR_HEAP_PROPERTIES_EXT)};
    vkGetPhysicalDeviceProperties2(
        gpu.physical,
        &(VkPhysicalDeviceProperties2){TYPE(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = &device});
    bool are_images_larger = device.imageDescriptorSize > device.bufferDescriptorSize;
    Heap resources =
        read_heap(are_images_larger ? device.imageDescriptorSize : device.bufferDescriptorSize);
    Heap samplers = read_heap(device.samplerDescriptorSize);
    for (uint32_t left = read_number(); left; left--)
        read_descriptor(&resources, &samplers);

    begin_commands();
    bind_heap(EXTENSION(vkCmdBindResourceHeapEXT), &resources, device.minResourceHeapReservedRange);
    bind_heap(EXTENSION(vkCmdBindSamplerHeapEXT), &samplers, device.minSamplerHeapReservedRange);
    vkCmdBindPipeline(gpu.commands, VK_PIPELINE_BIND_POINT_COMPUTE, make_pipeline());
    vkCmdDispatch(gpu.commands, 1, 1, 1);
    finish_run();
}

#else

void run_with_heaps(void)
{
    die("these Vulkan headers have no descriptor heaps", "run tools/install --tests");
}

#endif
