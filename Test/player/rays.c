/* Acceleration structures and ray tracing pipelines. */
#include "player.h"

#include <string.h>

/* Of a shader record, which holds a handle and then the job's push constants. */
enum { RECORD_BYTES = 256, HANDLE_BYTES = 32 };

static VkAccelerationStructureKHR build(VkAccelerationStructureTypeKHR level,
                                        const VkAccelerationStructureGeometryKHR *geometry,
                                        uint32_t count)
{
    VkAccelerationStructureBuildGeometryInfoKHR plan = {
        TYPE(ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR), .type = level, .geometryCount = 1,
        .pGeometries = geometry};
    enum { ALLOW_DATA_ACCESS = 0x800 };
    if (is_enabled("VK_KHR_ray_tracing_position_fetch"))
        plan.flags = ALLOW_DATA_ACCESS;
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        TYPE(ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR)};
    EXTENSION(vkGetAccelerationStructureBuildSizesKHR)
    (gpu.device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &plan, &count, &sizes);

    VkAccelerationStructureCreateInfoKHR info = {
        TYPE(ACCELERATION_STRUCTURE_CREATE_INFO_KHR),
        .buffer = new_buffer((Data){.size = sizes.accelerationStructureSize}).handle,
        .size = sizes.accelerationStructureSize,
        .type = level,
    };
    CHECK(EXTENSION(vkCreateAccelerationStructureKHR)(gpu.device, &info, NULL,
                                                      &plan.dstAccelerationStructure));
    plan.scratchData.deviceAddress = new_buffer((Data){.size = sizes.buildScratchSize}).address;

    const VkAccelerationStructureBuildRangeInfoKHR *range =
        &(VkAccelerationStructureBuildRangeInfoKHR){.primitiveCount = count};
    begin_commands();
    EXTENSION(vkCmdBuildAccelerationStructuresKHR)(gpu.commands, 1, &plan, &range);
    finish_commands();
    return plan.dstAccelerationStructure;
}

static VkDeviceAddress build_triangles(Data vertices)
{
    uint32_t count = (uint32_t)(vertices.size / sizeof(float[3]));
    VkAccelerationStructureGeometryKHR geometry = {
        TYPE(ACCELERATION_STRUCTURE_GEOMETRY_KHR),
        .geometry.triangles =
            {
                TYPE(ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR),
                .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                .vertexData.deviceAddress = new_buffer(vertices).address,
                .vertexStride = sizeof(float[3]),
                .maxVertex = count - 1,
                .indexType = VK_INDEX_TYPE_NONE_KHR,
            },
    };
    VkAccelerationStructureDeviceAddressInfoKHR info = {
        TYPE(ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR),
        .accelerationStructure =
            build(VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, &geometry, count / 3),
    };
    return EXTENSION(vkGetAccelerationStructureDeviceAddressKHR)(gpu.device, &info);
}

/* One instance, not moved, of triangles that are not opaque. */
void make_scene(void)
{
    VkAccelerationStructureInstanceKHR instance = {
        .transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
        .mask = 0xFF,
        .accelerationStructureReference = build_triangles(read_data()),
    };
    VkAccelerationStructureGeometryKHR geometry = {
        TYPE(ACCELERATION_STRUCTURE_GEOMETRY_KHR),
        .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
        .geometry.instances =
            {
                TYPE(ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR),
                .data.deviceAddress =
                    new_buffer((Data){(uint8_t *)&instance, sizeof instance}).address,
            },
    };
    VkAccelerationStructureKHR scene =
        build(VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, &geometry, 1);
    new_object()->scene = scene;
}

/* Group i is for stage i. A closest-hit shader's group also has the any-hit shader, if any. */
static VkRayTracingShaderGroupCreateInfoKHR group_for(uint32_t stage)
{
    VkRayTracingShaderGroupCreateInfoKHR group = {
        TYPE(RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR), .generalShader = VK_SHADER_UNUSED_KHR,
        .closestHitShader = VK_SHADER_UNUSED_KHR,       .anyHitShader = VK_SHADER_UNUSED_KHR,
        .intersectionShader = VK_SHADER_UNUSED_KHR,
    };
    VkShaderStageFlagBits kind = job.stages[stage].stage;
    if (kind != VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR && kind != VK_SHADER_STAGE_ANY_HIT_BIT_KHR) {
        group.generalShader = stage;
        return group;
    }

    group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR;
    if (kind == VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR)
        group.closestHitShader = stage;
    for (uint32_t i = 0; i < job.stage_count; i++)
        if (job.stages[i].stage == VK_SHADER_STAGE_ANY_HIT_BIT_KHR)
            group.anyHitShader = i;
    return group;
}

/* The records of the stages of one kind, in the order they were given. */
static VkStridedDeviceAddressRegionKHR make_table(VkPipeline pipeline, VkShaderStageFlagBits kind)
{
    Buffer table = new_buffer((Data){.size = (size_t)job.stage_count * RECORD_BYTES});
    size_t size = 0;
    for (uint32_t i = 0; i < job.stage_count; i++) {
        if (job.stages[i].stage != kind)
            continue;
        uint8_t *record = table.mapped.bytes + size;
        CHECK(EXTENSION(vkGetRayTracingShaderGroupHandlesKHR)(gpu.device, pipeline, i, 1,
                                                              HANDLE_BYTES, record));
        memcpy(record + HANDLE_BYTES, job.push, PUSH_BYTES);
        size += RECORD_BYTES;
    }
    return (VkStridedDeviceAddressRegionKHR){size ? table.address : 0, size ? RECORD_BYTES : 0,
                                             size};
}

void run_trace(void)
{
    uint32_t width = read_number();
    uint32_t height = read_number();
    VkRayTracingShaderGroupCreateInfoKHR groups[MOST_ITEMS];
    for (uint32_t i = 0; i < job.stage_count; i++)
        groups[i] = group_for(i);

    VkRayTracingPipelineCreateInfoKHR info = {
        TYPE(RAY_TRACING_PIPELINE_CREATE_INFO_KHR),
        .stageCount = job.stage_count,
        .pStages = job.stages,
        .groupCount = job.stage_count,
        .pGroups = groups,
        .maxPipelineRayRecursionDepth = 2,
        .layout = make_layout(),
    };
    VkPipeline pipeline;
    CHECK(EXTENSION(vkCreateRayTracingPipelinesKHR)(gpu.device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1,
                                                    &info, NULL, &pipeline));

    VkStridedDeviceAddressRegionKHR tables[] = {
        make_table(pipeline, VK_SHADER_STAGE_RAYGEN_BIT_KHR),
        make_table(pipeline, VK_SHADER_STAGE_MISS_BIT_KHR),
        make_table(pipeline, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR),
        make_table(pipeline, VK_SHADER_STAGE_CALLABLE_BIT_KHR),
    };
    begin_run(VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline, info.layout);
    EXTENSION(vkCmdTraceRaysKHR)
    (gpu.commands, &tables[0], &tables[1], &tables[2], &tables[3], width, height, 1);
    finish_run();
}
