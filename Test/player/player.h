/* The player runs Vulkan work for the tests, with the validation layer on. It reads commands from
 * standard input, each a name and its arguments, and answers each with a line. Numbers are
 * Vulkan's own, and data is "x" followed by hexadecimal bytes. Test/harness/gpu.py speaks for it.
 *
 * It lives for one file of tests, so it frees nothing. Every command waits for the queue, and every
 * image stays in the general layout. Any fault or message of the layer ends the process. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <vulkan/vulkan.h>

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define CHECK(call) check_result(call, #call)
/* A function of an extension. */
#define EXTENSION(name) ((PFN_##name)vkGetDeviceProcAddr(gpu.device, #name))
/* The next free item of an array whose length is in `count`. */
#define APPEND(array, count) (&(array)[next_index(&(count), COUNT_OF(array))])

typedef struct {
    uint8_t *bytes;
    size_t size;
} Data;

typedef struct {
    VkBuffer handle;
    VkDeviceAddress address;
    Data mapped;
} Buffer;

/* Anything that a test can name. An image has a buffer too, through which it is read. */
typedef struct {
    Buffer buffer;
    VkBufferView buffer_view;
    VkImage image;
    VkImageView view;
    VkImageViewCreateInfo view_info;
    VkFormat format;
    VkBufferImageCopy whole;
    VkSampler sampler;
    VkSamplerCreateInfo sampler_info;
    VkAccelerationStructureKHR scene;
} Object;

typedef struct {
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandBuffer commands;
} Gpu;

enum { MOST_SETS = 8, MOST_ITEMS = 64, MOST_CONSTANTS = 1024, PUSH_BYTES = 128 };

/* What the commands since the last run have described. */
typedef struct {
    VkPipelineShaderStageCreateInfo stages[MOST_ITEMS];
    VkWriteDescriptorSet writes[MOST_ITEMS];
    uint32_t write_sets[MOST_ITEMS];
    bool is_unwritten[MOST_ITEMS]; /* the binding is in the layout, but has no descriptor */
    VkSpecializationMapEntry constant_entries[MOST_CONSTANTS];
    uint64_t constants[MOST_CONSTANTS];
    VkSpecializationInfo specialization;
    VkVertexInputAttributeDescription attributes[MOST_ITEMS];
    VkVertexInputBindingDescription streams[MOST_ITEMS];
    VkBuffer vertex_buffers[MOST_ITEMS];
    const Object *targets[8], *depth;
    VkBuffer captures[4], capture_counters[4];
    uint32_t stage_count, write_count, attribute_count, target_count, capture_count;
    uint8_t push[PUSH_BYTES];
    uint32_t repeats;
} Job;

extern Gpu gpu;
extern Job job;

/* main.c */
_Noreturn void die(const char *message, const char *detail);
void check_result(VkResult result, const char *call);
void *allocate(size_t count, size_t size);
uint32_t next_index(uint32_t *count, uint32_t capacity);
char *read_word(void);
uint32_t read_number(void);
Data read_data(void);
void print_data(Data data);

/* device.c */
void open_device(bool validates);
void begin_commands(void);
void finish_commands(void);
void print_extensions(void);
bool is_enabled(const char *extension);

/* objects.c */
Object *new_object(void);
Object *read_object(void);
/* Null bytes give zeros. */
Buffer new_buffer(Data contents);
void make_buffer(void);
void make_image(void);
void make_sampler(void);
void print_object(void);

/* job.c */
void add_shader(void);
void add_binding(void);
void add_constant(void);
void set_push_constants(void);
VkPipelineLayout make_layout(void);
/* Begins the commands of a run, with its pipeline, descriptors and push constants bound. */
void begin_run(VkPipelineBindPoint point, VkPipeline pipeline, VkPipelineLayout layout);
void finish_run(void);
void set_repeats(void);
void run_dispatch(void);

/* draw.c */
void add_attribute(void);
void add_target(void);
void add_capture(void);
void run_draw(void);
void run_mesh(void);

/* heaps.c */
void run_with_heaps(void);

/* rays.c */
void make_scene(void);
void run_trace(void);
