/* Opens lavapipe with every feature it has, under the validation layer. */
#include "player.h"

#include <stdio.h>
#include <string.h>

Gpu gpu;

static const char *enabled[16];
static uint32_t enabled_count;

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT type,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *user)
{
    (void)severity;
    (void)type;
    (void)user;
    die("the validation layer says", data->pMessage);
}

static VkInstance open_instance(bool validates)
{
    VkInstanceCreateInfo info = {
        TYPE(INSTANCE_CREATE_INFO),
        .pApplicationInfo =
            &(VkApplicationInfo){TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3},
        .enabledLayerCount = validates,
        .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME},
    };
    VkInstance instance;
    CHECK(vkCreateInstance(&info, NULL, &instance));

    VkDebugUtilsMessengerCreateInfoEXT listener = {
        TYPE(DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT),
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message,
    };
    PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(instance,
                                                                  "vkCreateDebugUtilsMessengerEXT");
    VkDebugUtilsMessengerEXT messenger;
    CHECK(create(instance, &listener, NULL, &messenger));
    return instance;
}

static VkPhysicalDevice find_lavapipe(VkInstance instance)
{
    VkPhysicalDevice devices[16];
    uint32_t count = COUNT_OF(devices);
    CHECK(vkEnumeratePhysicalDevices(instance, &count, devices));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.vendorID == VK_VENDOR_ID_MESA)
            return devices[i];
    }
    die("lavapipe is not installed", "run tools/install --tests");
}

static bool has_extension(const char *name)
{
    static VkExtensionProperties offered[512];
    uint32_t count = COUNT_OF(offered);
    CHECK(vkEnumerateDeviceExtensionProperties(gpu.physical, NULL, &count, offered));
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(offered[i].extensionName, name) == 0)
            return true;
    return false;
}

/* Enables an extension if the device has it, and adds its features, if any, to the chain. */
static void want(VkPhysicalDeviceFeatures2 *chain, const char *extension, void *features)
{
    if (extension && !has_extension(extension))
        return;
    if (extension)
        *APPEND(enabled, enabled_count) = extension;
    if (features) {
        ((VkBaseOutStructure *)features)->pNext = chain->pNext;
        chain->pNext = features;
    }
}

#define FEATURES(Type, name) (&(VkPhysicalDevice##Type){TYPE(PHYSICAL_DEVICE_##name)})

/* The features of an extension that has one, and that Debian 12's headers predate. */
typedef struct {
    VkStructureType type;
    void *next;
    VkBool32 is_enabled;
} LoneFeature;

typedef struct {
    VkStructureType type;
    void *next;
    VkBool32 are_enabled[2];
} TwoFeatures;

static void create_device(void)
{
    VkPhysicalDeviceFeatures2 *all = FEATURES(Features2, FEATURES_2);
    VkPhysicalDeviceMeshShaderFeaturesEXT *mesh =
        FEATURES(MeshShaderFeaturesEXT, MESH_SHADER_FEATURES_EXT);
    want(all, NULL, FEATURES(Vulkan11Features, VULKAN_1_1_FEATURES));
    want(all, NULL, FEATURES(Vulkan12Features, VULKAN_1_2_FEATURES));
    want(all, NULL, FEATURES(Vulkan13Features, VULKAN_1_3_FEATURES));
    want(all, "VK_EXT_transform_feedback",
         FEATURES(TransformFeedbackFeaturesEXT, TRANSFORM_FEEDBACK_FEATURES_EXT));
    want(all, "VK_KHR_cooperative_matrix", &(TwoFeatures){.type = (VkStructureType)1000506000});
    want(all, "VK_KHR_compute_shader_derivatives",
         &(TwoFeatures){.type = (VkStructureType)1000201000});
    /* With this, a point's size is 1 unless a shader writes it. */
    want(all, "VK_KHR_maintenance5", &(LoneFeature){.type = (VkStructureType)1000470000});
    want(all, "VK_EXT_mesh_shader", mesh);
    want(all, "VK_EXT_shader_stencil_export", NULL);
    want(all, "VK_KHR_deferred_host_operations", NULL);
    want(all, "VK_KHR_acceleration_structure",
         FEATURES(AccelerationStructureFeaturesKHR, ACCELERATION_STRUCTURE_FEATURES_KHR));
    want(all, "VK_KHR_ray_query", FEATURES(RayQueryFeaturesKHR, RAY_QUERY_FEATURES_KHR));
    want(all, "VK_KHR_ray_tracing_pipeline",
         FEATURES(RayTracingPipelineFeaturesKHR, RAY_TRACING_PIPELINE_FEATURES_KHR));
    want(all, "VK_KHR_ray_tracing_position_fetch",
         &(LoneFeature){.type = (VkStructureType)1000481000});
    want(all, "VK_KHR_maintenance8", &(LoneFeature){.type = (VkStructureType)1000574000});
#ifdef VK_EXT_descriptor_heap
    want(all, "VK_KHR_shader_untyped_pointers",
         FEATURES(ShaderUntypedPointersFeaturesKHR, SHADER_UNTYPED_POINTERS_FEATURES_KHR));
    want(all, "VK_EXT_descriptor_heap",
         FEATURES(DescriptorHeapFeaturesEXT, DESCRIPTOR_HEAP_FEATURES_EXT));
#endif
    vkGetPhysicalDeviceFeatures2(gpu.physical, all);
    mesh->primitiveFragmentShadingRateMeshShader = VK_FALSE; /* needs another extension */

    VkDeviceCreateInfo info = {
        TYPE(DEVICE_CREATE_INFO),
        .pNext = all,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                       .pQueuePriorities = &(float){1}},
        .enabledExtensionCount = enabled_count,
        .ppEnabledExtensionNames = enabled,
    };
    CHECK(vkCreateDevice(gpu.physical, &info, NULL, &gpu.device));
}

void open_device(bool validates)
{
    gpu.physical = find_lavapipe(open_instance(validates));
    create_device();
    vkGetDeviceQueue(gpu.device, 0, 0, &gpu.queue);

    VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO),
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    VkCommandBufferAllocateInfo info = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                        .commandBufferCount = 1};
    CHECK(vkCreateCommandPool(gpu.device, &pool, NULL, &info.commandPool));
    CHECK(vkAllocateCommandBuffers(gpu.device, &info, &gpu.commands));
}

void begin_commands(void)
{
    VkCommandBufferBeginInfo info = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
    CHECK(vkBeginCommandBuffer(gpu.commands, &info));
}

void finish_commands(void)
{
    VkSubmitInfo info = {TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                         .pCommandBuffers = &gpu.commands};
    CHECK(vkEndCommandBuffer(gpu.commands));
    CHECK(vkQueueSubmit(gpu.queue, 1, &info, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(gpu.queue));
}

void print_extensions(void)
{
    for (uint32_t i = 0; i < enabled_count; i++)
        printf("%s ", enabled[i]);
}

bool is_enabled(const char *extension)
{
    for (uint32_t i = 0; i < enabled_count; i++)
        if (strcmp(enabled[i], extension) == 0)
            return true;
    return false;
}
