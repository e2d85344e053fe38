/* Graphics pipelines, with vertex or mesh shaders. With no target, nothing is rasterized. */
#include "player.h"

void add_attribute(void)
{
    uint32_t i = next_index(&job.attribute_count, MOST_ITEMS);
    job.attributes[i].binding = job.streams[i].binding = i;
    job.attributes[i].location = read_number();
    job.attributes[i].format = (VkFormat)read_number();
    job.streams[i].stride = read_number();
    job.vertex_buffers[i] = read_object()->buffer.handle;
}

void add_target(void)
{
    const Object *image = read_object();
    if (image->format == VK_FORMAT_D32_SFLOAT)
        job.depth = image;
    else
        *APPEND(job.targets, job.target_count) = image;
}

void add_capture(void)
{
    uint32_t i = next_index(&job.capture_count, COUNT_OF(job.captures));
    job.captures[i] = read_object()->buffer.handle;
    job.capture_counters[i] = read_object()->buffer.handle;
}

static VkRect2D drawn_area(void)
{
    const Object *target = job.target_count ? job.targets[0] : job.depth;
    VkExtent3D extent = target ? target->whole.imageExtent : (VkExtent3D){1, 1, 1};
    return (VkRect2D){.extent = {extent.width, extent.height}};
}

static VkPipeline make_pipeline(VkPipelineLayout layout, VkPrimitiveTopology topology,
                                uint32_t patch_size)
{
    VkFormat formats[COUNT_OF(job.targets)];
    VkPipelineColorBlendAttachmentState blends[COUNT_OF(job.targets)];
    for (uint32_t i = 0; i < job.target_count; i++) {
        formats[i] = job.targets[i]->format;
        blends[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF};
    }
    VkRect2D area = drawn_area();
    VkViewport viewport = {0, 0, (float)area.extent.width, (float)area.extent.height, 0, 1};

    VkPipelineRenderingCreateInfo rendering = {
        TYPE(PIPELINE_RENDERING_CREATE_INFO), .colorAttachmentCount = job.target_count,
        .pColorAttachmentFormats = formats,
        .depthAttachmentFormat = job.depth ? job.depth->format : VK_FORMAT_UNDEFINED};
    VkPipelineVertexInputStateCreateInfo input = {
        TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
        .vertexBindingDescriptionCount = job.attribute_count,
        .pVertexBindingDescriptions = job.streams,
        .vertexAttributeDescriptionCount = job.attribute_count,
        .pVertexAttributeDescriptions = job.attributes};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = topology};
    VkPipelineTessellationStateCreateInfo tessellation = {
        TYPE(PIPELINE_TESSELLATION_STATE_CREATE_INFO), .patchControlPoints = patch_size};
    VkPipelineViewportStateCreateInfo viewports = {TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO),
                                                   .viewportCount = 1, .pViewports = &viewport,
                                                   .scissorCount = 1, .pScissors = &area};
    VkPipelineRasterizationStateCreateInfo rasterization = {
        TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
        .rasterizerDiscardEnable = !job.target_count && !job.depth, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo multisample = {
        TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDepthStencilStateCreateInfo depth = {
        TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO), .depthTestEnable = job.depth != NULL,
        .depthWriteEnable = job.depth != NULL, .depthCompareOp = VK_COMPARE_OP_ALWAYS};
    VkPipelineColorBlendStateCreateInfo blend = {TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO),
                                                 .attachmentCount = job.target_count,
                                                 .pAttachments = blends};

    VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        .pNext = &rendering,
        .stageCount = job.stage_count,
        .pStages = job.stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pTessellationState = patch_size ? &tessellation : NULL,
        .pViewportState = &viewports,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .layout = layout,
    };
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(gpu.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static VkRenderingAttachmentInfo attachment(const Object *image)
{
    return (VkRenderingAttachmentInfo){TYPE(RENDERING_ATTACHMENT_INFO),
                                       .imageView = image ? image->view : VK_NULL_HANDLE,
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
}

static void begin_drawing(VkPrimitiveTopology topology, uint32_t patch_size)
{
    VkPipelineLayout layout = make_layout();
    begin_run(VK_PIPELINE_BIND_POINT_GRAPHICS, make_pipeline(layout, topology, patch_size), layout);

    VkRenderingAttachmentInfo colours[COUNT_OF(job.targets)];
    for (uint32_t i = 0; i < job.target_count; i++)
        colours[i] = attachment(job.targets[i]);
    VkRenderingAttachmentInfo depth = attachment(job.depth);
    VkRenderingInfo info = {
        TYPE(RENDERING_INFO),
        .renderArea = drawn_area(),
        .layerCount = job.target_count ? job.targets[0]->whole.imageSubresource.layerCount : 1,
        .colorAttachmentCount = job.target_count,
        .pColorAttachments = colours,
        .pDepthAttachment = &depth,
    };
    vkCmdBeginRendering(gpu.commands, &info);
}

static void finish_drawing(void)
{
    vkCmdEndRendering(gpu.commands);
    finish_run();
}

void run_draw(void)
{
    static const VkDeviceSize zeros[MOST_ITEMS];
    VkPrimitiveTopology topology = (VkPrimitiveTopology)read_number();
    uint32_t patch_size = read_number();
    uint32_t vertices = read_number();
    uint32_t instances = read_number();

    begin_drawing(topology, patch_size);
    if (job.attribute_count)
        vkCmdBindVertexBuffers(gpu.commands, 0, job.attribute_count, job.vertex_buffers, zeros);
    if (job.capture_count) {
        EXTENSION(vkCmdBindTransformFeedbackBuffersEXT)
        (gpu.commands, 0, job.capture_count, job.captures, zeros, NULL);
        EXTENSION(vkCmdBeginTransformFeedbackEXT)(gpu.commands, 0, 0, NULL, NULL);
    }
    vkCmdDraw(gpu.commands, vertices, instances, 0, 0);
    if (job.capture_count) {
        EXTENSION(vkCmdEndTransformFeedbackEXT)
        (gpu.commands, 0, job.capture_count, job.capture_counters, zeros);
    }
    finish_drawing();
}

void run_mesh(void)
{
    uint32_t x = read_number();
    uint32_t y = read_number();
    uint32_t z = read_number();
    begin_drawing(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, 0);
    EXTENSION(vkCmdDrawMeshTasksEXT)(gpu.commands, x, y, z);
    finish_drawing();
}
