/* The commands that make buffers, images and samplers, and that fill and read them. */
#include "vkrun.h"

#include <string.h>
#include <vulkan/vulkan_core.h>

/* The scripts' texel buffers have one to four channels of 16, 32 or 64 bits. */
static uint32_t buffer_texel_size(uint32_t format)
{
    if (format >= VK_FORMAT_R16_UNORM && format <= VK_FORMAT_R16G16B16A16_SFLOAT)
        return 2 * (1 + (format - VK_FORMAT_R16_UNORM) / 7);
    if (format >= VK_FORMAT_R32_UINT && format <= VK_FORMAT_R32G32B32A32_SFLOAT)
        return 4 * (1 + (format - VK_FORMAT_R32_UINT) / 3);
    if (format >= VK_FORMAT_R64_UINT && format <= VK_FORMAT_R64G64B64A64_SFLOAT)
        return 8 * (1 + (format - VK_FORMAT_R64_UINT) / 3);
    die("no script has a texel buffer of the format %u", format);
}

/* buffer ID FORMAT VIEW_SIZE DATA
 * Its address is its id times 2^32. */
void play_buffer(ScriptPlayer *p)
{
    ScriptObject *object = next_object(p);
    uint32_t format = next_number(p);
    uint32_t view_size = next_number(p);
    ScriptData data = next_data(p);
    *object =
        (ScriptObject){.kind = OBJECT_BUFFER,
                       .memory = {memcpy(allocate(data.size), data.bytes, data.size), data.size},
                       .view_size = below(view_size, data.size + 1)};
    p->regions[below(p->settings.region_count++, MOST_OBJECTS)] =
        (hlspv_run_region){(uint64_t)(object - p->objects) << 32, object->memory.bytes, data.size};
    if (format != VK_FORMAT_UNDEFINED) {
        uint32_t width = view_size / buffer_texel_size(format);
        object->image =
            (hlspv_run_image){object->memory.bytes, view_size, format, width, 1, 1, 1, 1};
    }
}

static size_t level_side(uint32_t side, uint32_t level)
{
    return side >> level ? side >> level : 1;
}

static size_t texel_count(const hlspv_run_image *image)
{
    size_t count = 0;
    for (uint32_t level = 0; level < image->levels; level++)
        count += level_side(image->width, level) * level_side(image->height, level) *
                 level_side(image->depth, level) * image->layers;
    return count;
}

/* image ID FORMAT TEXEL_SIZE TYPE FLAGS WIDTH HEIGHT DEPTH LAYERS LEVELS SAMPLES
 * The runner takes an image's type and flags from the shader that uses it. */
void play_image(ScriptPlayer *p)
{
    ScriptObject *object = next_object(p);
    hlspv_run_image *image = &object->image;
    object->kind = OBJECT_IMAGE;
    image->format = next_number(p);
    object->texel_size = next_number(p);
    next_number(p);
    next_number(p);
    image->width = next_number(p);
    image->height = next_number(p);
    image->depth = next_number(p);
    image->layers = next_number(p);
    image->levels = (uint32_t)below(next_number(p), 32);
    if (next_number(p) != 1)
        refuse("multisampling");
    object->memory.size = image->size = texel_count(image) * object->texel_size;
    image->texels = object->memory.bytes = allocate(image->size);
}

/* sampler ID MIN MAG MIP U V W COMPARES COMPARE_OP MIN_LOD MAX_LOD BIAS */
void play_sampler(ScriptPlayer *p)
{
    ScriptObject *object = next_object(p);
    hlspv_run_sampler *sampler = &object->sampler;
    object->kind = OBJECT_SAMPLER;
    sampler->border_colour = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
    sampler->min_filter = next_number(p);
    sampler->mag_filter = next_number(p);
    sampler->mipmap_mode = next_number(p);
    for (int i = 0; i < 3; i++)
        sampler->address_modes[i] = next_number(p);
    sampler->compares = next_number(p) != 0;
    sampler->compare_op = next_number(p);
    sampler->min_lod = next_float(p);
    sampler->max_lod = next_float(p);
    sampler->lod_bias = next_float(p);
}

static ScriptObject *next_resource(ScriptPlayer *p)
{
    ScriptObject *object = next_object(p);
    if (!object->memory.bytes)
        die("object %d is no buffer and no image", (int)(object - p->objects));
    return object;
}

/* write ID DATA: the start of a buffer, or a whole image, level after level */
void play_write(ScriptPlayer *p)
{
    const ScriptObject *object = next_resource(p);
    ScriptData data = next_data(p);
    if (object->kind == OBJECT_IMAGE && data.size > object->memory.size)
        data.size = object->memory.size;
    memcpy(object->memory.bytes, data.bytes, below(data.size, object->memory.size + 1));
}

static bool has_32_bit_channels(uint32_t format)
{
    return format == VK_FORMAT_D32_SFLOAT ||
           (format >= VK_FORMAT_R32_UINT && format <= VK_FORMAT_R32G32B32A32_SFLOAT);
}

/* clear IMAGE DATA: the sixteen bytes of a VkClearValue */
void play_clear(ScriptPlayer *p)
{
    static const uint8_t zeros[sizeof(VkClearValue)];
    const ScriptObject *object = next_resource(p);
    uint8_t value[sizeof zeros] = {0};
    next_data_into(p, value, sizeof value);
    if (!memcmp(value, zeros, sizeof zeros)) {
        memset(object->memory.bytes, 0, object->memory.size);
        return;
    }
    if (object->kind != OBJECT_IMAGE || !has_32_bit_channels(object->image.format))
        die("only an image with channels of 32 bits can be cleared to other than zero");
    for (size_t at = 0; at < object->memory.size; at += object->texel_size)
        memcpy(object->memory.bytes + at, value, below(object->texel_size, sizeof value + 1));
}

/* copy FROM_IMAGE TO_IMAGE: the first layer of the first level */
void play_copy(ScriptPlayer *p)
{
    const ScriptObject *from = next_resource(p);
    const ScriptObject *to = next_resource(p);
    if (from->image.width != to->image.width || from->image.height != to->image.height)
        die("a copy needs two images of one size");
    size_t size =
        (size_t)from->image.width * from->image.height * from->image.depth * from->texel_size;
    memmove(to->memory.bytes, from->memory.bytes, below(size, to->memory.size + 1));
}

/* read ID LAYER FIRST_ROW ROWS: a buffer is always read whole */
void play_read(ScriptPlayer *p)
{
    const ScriptObject *object = next_resource(p);
    size_t layer = next_number(p);
    size_t first_row = next_number(p);
    size_t rows = next_number(p);
    ScriptData part = object->memory;
    if (object->kind == OBJECT_IMAGE) {
        const hlspv_run_image *image = &object->image;
        size_t row_size = (size_t)image->width * object->texel_size;
        below(first_row + rows, (size_t)image->height + 1);
        part.bytes += (below(layer, image->layers) * image->height + first_row) * row_size;
        part.size = rows * row_size;
    }
    uint32_t size = (uint32_t)part.size;
    if (fwrite(&size, sizeof size, 1, p->results) != 1 ||
        fwrite(part.bytes, 1, size, p->results) != size)
        die("cannot write the results");
}
