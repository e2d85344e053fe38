/* Compiles a shader with the library, runs it, and saves the picture:
 *
 *     render beads.hlsl picture.png
 *
 * No binding, offset, stride or group size is written here. Each comes from reflection, by name. */

#include "gpu.h"

#include <hlspv/hlspv.h>
#include <jansson.h>
#include <png.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 1200, HEIGHT = 400, COLUMNS = 23, ROWS = 7 };

/* clang-format off */
static const char lettering[ROWS][COLUMNS + 1] = {
    "o    o                 ",
    "o    o                 ",
    "ooo  o   ooo ooo  o   o",
    "o  o o  o    o  o o   o",
    "o  o o   oo  ooo   o o ",
    "o  o o     o o     o o ",
    "o  o o  ooo  o      o  ",
};
/* clang-format on */

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static uint32_t number_of(const json_t *object, const char *key)
{
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

/* The item with this name in one of an object's lists. */
static const json_t *find(const json_t *object, const char *list, const char *name)
{
    const json_t *items = json_object_get(object, list);
    for (size_t i = 0; i < json_array_size(items); i++) {
        if (strcmp(text_of(json_array_get(items, i), "name"), name) == 0)
            return json_array_get(items, i);
    }
    fail("the shader has no", name);
}

/* Some mapped memory, and how the shader lays it out. */
typedef struct {
    char *bytes;
    const json_t *layout;
} Block;

/* Adds a resource to the descriptor set. `count` is that of a structured buffer's elements. */
static Block bind(Gpu *gpu, const json_t *module, const char *name, size_t count)
{
    const json_t *resource = find(module, "resources", name);
    const json_t *layout = json_object_get(resource, "layout");
    bool is_uniform = strcmp(text_of(resource, "kind"), "uniform buffer") == 0;
    if (!layout || number_of(resource, "set") != 0)
        fail("this example binds only buffers in set 0, and so not", name);
    VkDescriptorType type =
        is_uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    size_t size = number_of(layout, "size") + count * number_of(layout, "stride");
    return (Block){gpu_add_buffer(gpu, number_of(resource, "binding"), type, size), layout};
}

static Block element(Block buffer, size_t index)
{
    return (Block){buffer.bytes + index * number_of(buffer.layout, "stride"),
                   json_object_get(buffer.layout, "element")};
}

static void set_member(Block block, const char *name, const float *values, size_t size)
{
    const json_t *member = find(block.layout, "members", name);
    if (number_of(member, "size") != size)
        fail("the shader has another size for", name);
    memcpy(block.bytes + number_of(member, "offset"), values, size);
}

#define SET(block, name, ...) \
    set_member(block, name, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}))

/* Returns how many there are. */
static size_t place_beads(Block beads)
{
    size_t count = 0;
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            if (lettering[row][column] == ' ')
                continue;
            Block bead = element(beads, count++);
            SET(bead, "centre", column - (COLUMNS - 1) / 2.0F, ROWS - row - 0.5F, 0);
            SET(bead, "radius", 0.5F);
            SET(bead, "hue", 0.7F * column / COLUMNS - 0.01F * row);
        }
    }
    return count;
}

static uint32_t groups_for(const json_t *entry, size_t axis, uint32_t threads)
{
    const json_t *sizes = json_object_get(find(entry, "modes", "LocalSize"), "operands");
    uint32_t size = (uint32_t)json_integer_value(json_array_get(sizes, axis));
    return (threads + size - 1) / size;
}

static void render(const hlspv_module *code, const json_t *module, const char *path)
{
    Gpu gpu = gpu_open();
    Block scene = bind(&gpu, module, "Scene", 0);
    Block beads = bind(&gpu, module, "beads", ROWS * COLUMNS);
    Block picture = bind(&gpu, module, "picture", WIDTH * HEIGHT);
    SET(scene, "beadCount", place_beads(beads));
    SET(scene, "eye", -6, 8, -38);
    SET(scene, "target", -0.3F, 2.6F, 0);
    SET(scene, "size", WIDTH, HEIGHT);

    const json_t *entry = find(module, "entries", code->entry);
    gpu_dispatch(&gpu, code->words, code->word_count, code->entry, groups_for(entry, 0, WIDTH),
                 groups_for(entry, 1, HEIGHT));

    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&image, path, 0, picture.bytes, 0, NULL))
        fail("the picture is not saved:", image.message);
    gpu_close(&gpu);
}

int main(int count, char **arguments)
{
    if (count != 3)
        fail("give two files:", "SHADER.hlsl PICTURE.png");

    /* b0, t0 and u0 would all be binding 0, as with DXC, but for --bindings=unique. */
    const char *flags[] = {"-T", "cs_6_0", "--bindings=unique", "--", arguments[1]};
    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_arguments(job, sizeof flags / sizeof *flags, flags);
    hlspv_status status = hlspv_run(job);
    fputs(hlspv_messages(job), stderr);

    if (status == HLSPV_OK) {
        json_error_t error;
        json_t *reflection = json_loads(hlspv_text(job, HLSPV_TEXT_REFLECTION, 0), 0, &error);
        if (!reflection)
            fail("the reflection cannot be read:", error.text);
        const json_t *module = json_array_get(json_object_get(reflection, "modules"), 0);
        render(hlspv_module_at(job, 0), module, arguments[2]);
        json_decref(reflection);
    }
    hlspv_destroy(job);
    return status != HLSPV_OK;
}
