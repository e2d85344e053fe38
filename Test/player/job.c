/* What every kind of pipeline has: shaders, descriptors and constants. And compute, which has no
 * more than that. */
#include "player.h"

#include <string.h>

Job job;

static VkDescriptorSetLayout set_layouts[MOST_SETS];

void add_shader(void)
{
    VkPipelineShaderStageCreateInfo *stage = APPEND(job.stages, job.stage_count);
    stage->sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    stage->stage = (VkShaderStageFlagBits)read_number();
    stage->pName = read_word();
    stage->pSpecializationInfo = &job.specialization;

    Data code = read_data();
    VkShaderModuleCreateInfo info = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = code.size,
                                     .pCode = (const void *)code.bytes};
    CHECK(vkCreateShaderModule(gpu.device, &info, NULL, &stage->module));
}

/* Fills in every form of descriptor; Vulkan reads the one that suits the type. A count of zero
 * leaves one descriptor unwritten. */
void add_binding(void)
{
    VkWriteDescriptorSet *write = APPEND(job.writes, job.write_count);
    job.write_sets[job.write_count - 1] = read_number();
    write->sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    write->dstBinding = read_number();
    write->descriptorType = (VkDescriptorType)read_number();
    uint32_t count = read_number();
    write->descriptorCount = count ? count : 1;
    job.is_unwritten[job.write_count - 1] = !count;

    VkDescriptorImageInfo *images = allocate(count, sizeof *images);
    VkDescriptorBufferInfo *buffers = allocate(count, sizeof *buffers);
    VkBufferView *views = allocate(count, sizeof(VkBufferView));
    VkAccelerationStructureKHR *scenes = allocate(count, sizeof(VkAccelerationStructureKHR));
    for (uint32_t i = 0; i < count; i++) {
        const Object *object = read_object();
        images[i] =
            (VkDescriptorImageInfo){read_object()->sampler, object->view, VK_IMAGE_LAYOUT_GENERAL};
        buffers[i] = (VkDescriptorBufferInfo){object->buffer.handle, 0, VK_WHOLE_SIZE};
        views[i] = object->buffer_view;
        scenes[i] = object->scene;
    }
    write->pImageInfo = images;
    write->pBufferInfo = buffers;
    write->pTexelBufferView = views;

    VkWriteDescriptorSetAccelerationStructureKHR *more = allocate(1, sizeof *more);
    *more = (VkWriteDescriptorSetAccelerationStructureKHR){
        TYPE(WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR),
        .accelerationStructureCount = count,
        .pAccelerationStructures = scenes,
    };
    write->pNext = more;
    if (write->descriptorType != VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR)
        write->pNext = NULL;
}

void add_constant(void)
{
    VkSpecializationInfo *info = &job.specialization;
    uint32_t i = next_index(&info->mapEntryCount, MOST_CONSTANTS);
    uint32_t id = read_number();
    Data data = read_data();
    if (data.size > sizeof job.constants[i])
        die("too wide a constant", "it must be one scalar");
    job.constant_entries[i] =
        (VkSpecializationMapEntry){id, i * sizeof job.constants[i], data.size};
    memcpy(&job.constants[i], data.bytes, data.size);
    info->pMapEntries = job.constant_entries;
    info->pData = job.constants;
    info->dataSize = sizeof job.constants;
}

void set_push_constants(void)
{
    Data data = read_data();
    if (data.size > PUSH_BYTES)
        die("too many push constants", "Vulkan promises 128 bytes");
    memcpy(job.push, data.bytes, data.size);
}

static void make_set_layout(uint32_t set)
{
    VkDescriptorSetLayoutBinding bindings[MOST_ITEMS];
    VkDescriptorBindingFlags flags[MOST_ITEMS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < job.write_count; i++) {
        const VkWriteDescriptorSet *write = &job.writes[i];
        if (job.write_sets[i] != set)
            continue;
        flags[count] = job.is_unwritten[i] ? VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT : 0;
        bindings[count++] =
            (VkDescriptorSetLayoutBinding){write->dstBinding, write->descriptorType,
                                           write->descriptorCount, VK_SHADER_STAGE_ALL, NULL};
    }
    VkDescriptorSetLayoutBindingFlagsCreateInfo more = {
        TYPE(DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO), .bindingCount = count,
        .pBindingFlags = flags};
    VkDescriptorSetLayoutCreateInfo info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .pNext = &more,
                                            .bindingCount = count, .pBindings = bindings};
    CHECK(vkCreateDescriptorSetLayout(gpu.device, &info, NULL, &set_layouts[set]));
}

VkPipelineLayout make_layout(void)
{
    for (uint32_t set = 0; set < MOST_SETS; set++)
        make_set_layout(set);

    VkPipelineLayoutCreateInfo info = {
        TYPE(PIPELINE_LAYOUT_CREATE_INFO),
        .setLayoutCount = MOST_SETS,
        .pSetLayouts = set_layouts,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, PUSH_BYTES},
    };
    VkPipelineLayout layout;
    CHECK(vkCreatePipelineLayout(gpu.device, &info, NULL, &layout));
    return layout;
}

static void make_sets(VkDescriptorSet *sets)
{
    VkDescriptorPoolSize sizes[MOST_ITEMS];
    for (uint32_t i = 0; i < job.write_count; i++)
        sizes[i] =
            (VkDescriptorPoolSize){job.writes[i].descriptorType, job.writes[i].descriptorCount};
    VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = MOST_SETS,
                                       .poolSizeCount = job.write_count, .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo info = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                        .descriptorSetCount = MOST_SETS,
                                        .pSetLayouts = set_layouts};
    CHECK(vkCreateDescriptorPool(gpu.device, &pool, NULL, &info.descriptorPool));
    CHECK(vkAllocateDescriptorSets(gpu.device, &info, sets));

    for (uint32_t i = 0; i < job.write_count; i++) {
        job.writes[i].dstSet = sets[job.write_sets[i] % MOST_SETS];
        if (!job.is_unwritten[i])
            vkUpdateDescriptorSets(gpu.device, 1, &job.writes[i], 0, NULL);
    }
}

void begin_run(VkPipelineBindPoint point, VkPipeline pipeline, VkPipelineLayout layout)
{
    begin_commands();
    vkCmdBindPipeline(gpu.commands, point, pipeline);
    vkCmdPushConstants(gpu.commands, layout, VK_SHADER_STAGE_ALL, 0, PUSH_BYTES, job.push);
    if (job.write_count) {
        VkDescriptorSet sets[MOST_SETS];
        make_sets(sets);
        vkCmdBindDescriptorSets(gpu.commands, point, layout, 0, MOST_SETS, sets, 0, NULL);
    }
}

void finish_run(void)
{
    finish_commands();
    memset(&job, 0, sizeof job);
}

void set_repeats(void)
{
    job.repeats = read_number();
}

void run_dispatch(void)
{
    uint32_t x = read_number();
    uint32_t y = read_number();
    uint32_t z = read_number();
    VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .stage = job.stages[0],
                                        .layout = make_layout()};
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(gpu.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    begin_run(VK_PIPELINE_BIND_POINT_COMPUTE, pipeline, info.layout);
    for (uint32_t i = 0; i <= job.repeats; i++)
        vkCmdDispatch(gpu.commands, x, y, z);
    finish_run();
}
