/* Buffers, images and samplers. */
#include "player.h"

#include <stdio.h>
#include <string.h>

static Object objects[16384];
static uint32_t object_count = 1; /* object 0 is nothing */

Object *new_object(void)
{
    printf("%u", object_count);
    return APPEND(objects, object_count);
}

Object *read_object(void)
{
    uint32_t number = read_number();
    if (number >= object_count)
        die("no such object", "was it made by an earlier player?");
    return &objects[number];
}

/* Lavapipe's first type of memory is visible to the host and fit for everything. */
static VkDeviceMemory allocate_memory(VkDeviceSize size)
{
    VkMemoryAllocateFlagsInfo flags = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO),
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .pNext = &flags,
                                 .allocationSize = size};
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(gpu.device, &info, NULL, &memory));
    return memory;
}

static VkBufferUsageFlags every_buffer_usage(void)
{
    VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
        VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
        VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
        VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT |
        VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT;
    if (is_enabled("VK_KHR_ray_tracing_pipeline"))
        usage |= VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR |
                 VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                 VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR;
#ifdef VK_EXT_descriptor_heap
    if (is_enabled("VK_EXT_descriptor_heap"))
        usage |= VK_BUFFER_USAGE_DESCRIPTOR_HEAP_BIT_EXT;
#endif
    return usage;
}

Buffer new_buffer(Data contents)
{
    Buffer buffer = {.mapped.size = contents.size};
    VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = contents.size,
                               .usage = every_buffer_usage()};
    CHECK(vkCreateBuffer(gpu.device, &info, NULL, &buffer.handle));

    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu.device, buffer.handle, &needs);
    VkDeviceMemory memory = allocate_memory(needs.size);
    CHECK(vkBindBufferMemory(gpu.device, buffer.handle, memory, 0));
    CHECK(vkMapMemory(gpu.device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&buffer.mapped.bytes));
    if (contents.bytes)
        memcpy(buffer.mapped.bytes, contents.bytes, contents.size);
    else
        memset(buffer.mapped.bytes, 0, contents.size);

    VkBufferDeviceAddressInfo address = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = buffer.handle};
    buffer.address = vkGetBufferDeviceAddress(gpu.device, &address);
    return buffer;
}

void make_buffer(void)
{
    VkFormat format = (VkFormat)read_number();
    Buffer buffer = new_buffer(read_data());
    VkBufferView view = VK_NULL_HANDLE;
    VkBufferViewCreateInfo info = {TYPE(BUFFER_VIEW_CREATE_INFO), .buffer = buffer.handle,
                                   .format = format, .range = VK_WHOLE_SIZE};
    if (format)
        CHECK(vkCreateBufferView(gpu.device, &info, NULL, &view));
    *new_object() = (Object){.buffer = buffer, .buffer_view = view, .format = format};
    printf(" %llu", (unsigned long long)buffer.address);
}

static VkImageCreateInfo read_image_info(VkImageViewType shape)
{
    VkImageCreateInfo info = {
        TYPE(IMAGE_CREATE_INFO),
        .imageType = VK_IMAGE_TYPE_2D,
        .mipLevels = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 VK_IMAGE_USAGE_SAMPLED_BIT,
    };
    info.format = (VkFormat)read_number();
    info.extent.width = read_number();
    info.extent.height = read_number();
    uint32_t third = read_number();
    info.extent.depth = shape == VK_IMAGE_VIEW_TYPE_3D ? third : 1;
    info.arrayLayers = shape == VK_IMAGE_VIEW_TYPE_3D ? 1 : third;

    if (shape == VK_IMAGE_VIEW_TYPE_3D)
        info.imageType = VK_IMAGE_TYPE_3D;
    if (shape == VK_IMAGE_VIEW_TYPE_1D || shape == VK_IMAGE_VIEW_TYPE_1D_ARRAY)
        info.imageType = VK_IMAGE_TYPE_1D;
    if (shape == VK_IMAGE_VIEW_TYPE_CUBE || shape == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY)
        info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    info.usage |= info.format == VK_FORMAT_D32_SFLOAT
                      ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                      : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    return info;
}

static void upload(const Object *image, VkImageSubresourceRange range)
{
    VkImageMemoryBarrier barrier = {
        TYPE(IMAGE_MEMORY_BARRIER),
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .image = image->image,
        .subresourceRange = range,
    };
    begin_commands();
    vkCmdPipelineBarrier(gpu.commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    vkCmdCopyBufferToImage(gpu.commands, image->buffer.handle, image->image,
                           VK_IMAGE_LAYOUT_GENERAL, 1, &image->whole);
    finish_commands();
}

void make_image(void)
{
    VkImageViewType shape = (VkImageViewType)read_number();
    VkImageCreateInfo info = read_image_info(shape);
    VkImageAspectFlags aspect =
        info.format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    Object image = {
        .buffer = new_buffer(read_data()),
        .format = info.format,
        .whole = {.imageSubresource = {aspect, 0, 0, info.arrayLayers}, .imageExtent = info.extent},
    };
    CHECK(vkCreateImage(gpu.device, &info, NULL, &image.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu.device, image.image, &needs);
    CHECK(vkBindImageMemory(gpu.device, image.image, allocate_memory(needs.size), 0));

    image.view_info = (VkImageViewCreateInfo){
        TYPE(IMAGE_VIEW_CREATE_INFO),
        .image = image.image,
        .viewType = shape,
        .format = info.format,
        .subresourceRange = {aspect, 0, 1, 0, info.arrayLayers},
    };
    CHECK(vkCreateImageView(gpu.device, &image.view_info, NULL, &image.view));
    upload(&image, image.view_info.subresourceRange);
    *new_object() = image;
}

void make_sampler(void)
{
    VkSamplerCreateInfo info = {TYPE(SAMPLER_CREATE_INFO)};
    info.magFilter = info.minFilter = (VkFilter)read_number();
    info.compareOp = (VkCompareOp)read_number();
    info.compareEnable = info.compareOp != VK_COMPARE_OP_NEVER;
    VkSampler sampler;
    CHECK(vkCreateSampler(gpu.device, &info, NULL, &sampler));
    *new_object() = (Object){.sampler = sampler, .sampler_info = info};
}

void print_object(void)
{
    const Object *object = read_object();
    if (object->image) {
        begin_commands();
        vkCmdCopyImageToBuffer(gpu.commands, object->image, VK_IMAGE_LAYOUT_GENERAL,
                               object->buffer.handle, 1, &object->whole);
        finish_commands();
    }
    print_data(object->buffer.mapped);
}
