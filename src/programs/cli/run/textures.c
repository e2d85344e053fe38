/* Makes the images of a run: textures, texel buffers and render targets. A texture that is read
 * starts as a test pattern or a PNG, and one that is written starts as zeros. */

#include "programs/cli/run/session.h"

#include <string.h>

enum { LEAST_PATTERN = 64, PATTERN_SQUARE = 8, PATTERN_LAYERS = 4, CUBE_FACES = 6 };
enum { LEAST_SEEDED = 16, MOST_TEXTURE_SIDE = 1 << 16 };

static bool is_sampled(const RunResource *resource)
{
    hlspv_run_variable_kind kind = resource->variable->kind;
    return kind == HLSPV_RUN_SAMPLED_IMAGE || kind == HLSPV_RUN_COMBINED_IMAGE;
}

static bool is_target(const RunResource *resource)
{
    return resource->variable->kind == HLSPV_RUN_OUTPUT;
}

static const ChannelLayout *stated_layout(const RunResource *resource)
{
    return is_target(resource) ? NULL : channel_layout(resource->variable->format);
}

/* The layout that the runner sees, or null if it sees the resource's own bytes. */
static const ChannelLayout *narrow_layout(const RunResource *resource)
{
    const ChannelLayout *layout = stated_layout(resource);
    return layout && layout->bits[0] < 32 ? layout : NULL;
}

static void choose_texel(RunResource *resource)
{
    const hlspv_run_type *scalar = resource->variable->type;
    uint32_t count = 1;
    for (; !type_is_number(scalar) && scalar->element; scalar = scalar->element)
        count = MIN(MAX(scalar->count, 1), 4);
    const ChannelLayout *layout = stated_layout(resource);
    if (layout) {
        count = channel_count(layout);
        scalar = channel_type(layout->is_normalized ? HLSPV_RUN_FLOAT : layout->kind,
                              layout->bits[0] / 8U);
    } else {
        if (!is_target(resource))
            count = scalar->size == 8
                        ? 1
                        : declared_channels(resource->shader, resource->variable->name);
        scalar = channel_type(scalar->kind, scalar->size);
    }
    resource->texel = (hlspv_run_type){HLSPV_RUN_VECTOR, count * scalar->size, count, scalar->size,
                                       .element = scalar};
    /* Images of three wide channels are rare on GPUs, so these get a fourth that is not shown. */
    uint32_t stored = count == 3 ? 4 : count;
    resource->type = (hlspv_run_type){.kind = HLSPV_RUN_ARRAY,
                                      .stride = stored * scalar->size,
                                      .element = count == 1 ? scalar : &resource->texel};
    resource->image.format = layout ? layout->vulkan_format : plain_format(scalar, stored);
}

static void set_extent(RunResource *resource, const uint32_t extent[3])
{
    const hlspv_run_variable *variable = resource->variable;
    uint32_t dimension = is_target(resource) ? RUN_DIM_2D : variable->dimension;
    bool is_arrayed = !is_target(resource) && variable->is_arrayed;
    hlspv_run_image *image = &resource->image;
    image->width = extent[0];
    image->height = dimension == RUN_DIM_1D ? 1 : extent[1];
    image->depth = dimension == RUN_DIM_3D ? extent[2] : 1;
    image->layers = !is_arrayed ? 1 : extent[dimension == RUN_DIM_1D ? 1 : 2];
    if (dimension == RUN_DIM_CUBE) {
        image->width = image->height = MAX(image->width, image->height);
        image->layers *= CUBE_FACES;
    }
}

/* Where nothing says otherwise, a texture is large enough for a load at each thread's place. */
static bool choose_extent(RunSession *session, RunResource *resource, const PngPicture *picture)
{
    const uint32_t *size = session->request.size;
    uint32_t extent[3] = {size[0], size[1], size[2]};
    if (is_sampled(resource)) {
        /* Seeded textures differ in size, so that one which is taken for another shows. */
        bool is_seeded = session->request.seed_count;
        uint32_t luck = is_seeded ? (uint32_t)(resource_luck(session, resource) >> 32) : 0;
        extent[0] = MAX(extent[0], is_seeded ? LEAST_SEEDED : LEAST_PATTERN) + luck % 3;
        extent[1] = MAX(extent[1], is_seeded ? LEAST_SEEDED : LEAST_PATTERN) + luck / 3 % 3;
        extent[2] = MAX(extent[2], is_seeded ? 2 : PATTERN_LAYERS);
    }
    const RunSetting *given = length_setting(session, resource);
    if (given && !parse_extent(given->value, 1, extent))
        return run_refuse(session, "the size of '%s' must be like 64x32, not '%s'", given->name,
                          given->value);
    if (picture->pixels) {
        extent[0] = picture->width;
        extent[1] = picture->height;
    }
    if (MAX(MAX(extent[0], extent[1]), extent[2]) > MOST_TEXTURE_SIDE)
        return run_refuse(session, "'%s' would have a side of more than %d texels", resource->name,
                          MOST_TEXTURE_SIDE);
    set_extent(resource, extent);
    if (picture->pixels &&
        (resource->image.width != extent[0] || resource->image.height > extent[1]))
        return run_refuse(session, "'%s' is a cube, so its PNG must be square", resource->name);
    return true;
}

static uint64_t texel_count(const hlspv_run_image *image)
{
    return (uint64_t)image->width * image->height * image->depth * image->layers;
}

/* Red rises to the right and green downwards, and blue is a chequerboard that each layer shifts. */
static void pattern_colour(const hlspv_run_image *image, size_t index, unsigned char colour[4])
{
    size_t x = index % image->width, row = index / image->width, y = row % image->height;
    colour[0] = (unsigned char)(255 * x / MAX(image->width - 1, 1));
    colour[1] = (unsigned char)(255 * y / MAX(image->height - 1, 1));
    colour[2] = (x / PATTERN_SQUARE + y / PATTERN_SQUARE + row / image->height) % 2 ? 255 : 0;
    colour[3] = 255;
}

/* Every layer gets the whole picture. */
static void paint_texels(RunResource *resource, const PngPicture *picture)
{
    const hlspv_run_image *image = &resource->image;
    const hlspv_run_type *scalar = resource->texel.element;
    double scale = scalar->kind == HLSPV_RUN_FLOAT ? 255 : 1;
    for (size_t i = 0; i < texel_count(image); i++) {
        unsigned char colour[4], *texel = resource->bytes + i * resource->type.stride;
        if (picture->pixels)
            memcpy(colour, picture->pixels + i % ((size_t)image->width * image->height) * 4, 4);
        else
            pattern_colour(image, i, colour);
        for (size_t c = 0; c < resource->texel.count; c++)
            number_store(scalar, texel + c * scalar->size, colour[c] / scale);
    }
}

bool texture_make(RunSession *session, RunResource *resource)
{
    choose_texel(resource);
    resource->image.levels = 1;
    if (!resource_is_picture(resource)) {
        if (!resource_allocate(session, resource))
            return false;
        uint32_t length = (uint32_t)MIN(resource->size / resource->type.stride, UINT32_MAX);
        resource->image.width = length;
        resource->image.height = resource->image.depth = resource->image.layers = 1;
        return true;
    }
    const RunSetting *setting = whole_setting(session, resource);
    PngPicture picture = {0};
    if (setting && setting->value[0] == '@' && !picture_read(session, setting->value + 1, &picture))
        return false;
    if (!choose_extent(session, resource, &picture))
        return false;
    uint64_t count = texel_count(&resource->image);
    resource->bytes = run_allocate(session, resource->name, count, resource->type.stride);
    resource->size = (size_t)count * resource->type.stride;
    if (resource->bytes &&
        (picture.pixels || (is_sampled(resource) && !session->request.seed_count)))
        paint_texels(resource, &picture);
    return resource->bytes != NULL;
}

/* ---- Mip levels ---- */

static hlspv_run_image halved(hlspv_run_image level)
{
    level.width = MAX(level.width / 2, 1);
    level.height = MAX(level.height / 2, 1);
    level.depth = MAX(level.depth / 2, 1);
    return level;
}

/* The index in `above` of one of the eight texels that make the texel `index` of the next level. */
static size_t parent_texel(const hlspv_run_image *above, size_t index, uint32_t corner)
{
    hlspv_run_image level = halved(*above);
    size_t row = index / level.width, slice = row / level.height;
    size_t x = MIN(index % level.width * 2 + (corner & 1), above->width - 1);
    size_t y = MIN(row % level.height * 2 + (corner >> 1 & 1), above->height - 1);
    size_t z = MIN(slice % level.depth * 2 + (corner >> 2), above->depth - 1);
    return ((slice / level.depth * above->depth + z) * above->height + y) * above->width + x;
}

/* Floats are averaged. An integer may be an identifier, so those are picked. */
static void reduce_level(const RunResource *resource, const hlspv_run_image *above,
                         const unsigned char *from, unsigned char *to)
{
    const hlspv_run_type *scalar = resource->texel.element;
    hlspv_run_image level = halved(*above);
    size_t stride = resource->type.stride;
    uint32_t corners = above->depth > 1 ? 8 : 4;
    for (size_t i = 0; i < texel_count(&level); i++, to += stride) {
        memcpy(to, from + parent_texel(above, i, 0) * stride, stride);
        for (size_t at = 0; scalar->kind == HLSPV_RUN_FLOAT && at < stride; at += scalar->size) {
            double sum = 0;
            for (uint32_t corner = 0; corner < corners; corner++)
                sum += number_load(scalar, from + parent_texel(above, i, corner) * stride + at);
            number_store(scalar, to + at, sum / corners);
        }
    }
}

static bool add_levels(RunSession *session, RunResource *resource)
{
    hlspv_run_image *image = &resource->image, level = *image;
    uint64_t count = texel_count(&level);
    for (; level.width > 1 || level.height > 1 || level.depth > 1; image->levels++) {
        level = halved(level);
        count += texel_count(&level);
    }
    unsigned char *texels = run_allocate(session, resource->name, count, resource->type.stride);
    if (!texels)
        return false;
    image->texels = memcpy(texels, resource->bytes, resource->size);
    image->size = (size_t)count * resource->type.stride;
    level = *image;
    for (uint32_t i = 1; i < image->levels; i++, level = halved(level)) {
        unsigned char *next = texels + texel_count(&level) * resource->type.stride;
        reduce_level(resource, &level, texels, next);
        texels = next;
    }
    return true;
}

/* ---- To the runner and back ---- */

bool texture_upload(RunSession *session, RunResource *resource)
{
    hlspv_run_image *image = &resource->image;
    image->texels = resource->bytes;
    image->size = resource->size;
    if (is_sampled(resource) && resource_is_picture(resource) && !add_levels(session, resource))
        return false;
    const ChannelLayout *layout = narrow_layout(resource);
    if (!layout)
        return true;
    size_t count = image->size / resource->type.stride, size = packed_size(layout);
    const unsigned char *wide = image->texels;
    unsigned char *packed = run_allocate(session, resource->name, count, size);
    for (size_t i = 0; packed && i < count; i++)
        channels_pack(layout, wide + i * resource->type.stride, packed + i * size);
    image->texels = packed;
    image->size = count * size;
    return packed != NULL;
}

void texture_download(RunResource *resource)
{
    const ChannelLayout *layout = narrow_layout(resource);
    const unsigned char *packed = resource->image.texels;
    for (size_t i = 0; layout && i < texel_count(&resource->image); i++)
        channels_unpack(layout, packed + i * packed_size(layout),
                        resource->bytes + i * resource->type.stride);
}

void *texture_to_png(RunSession *session, const RunResource *resource, size_t *size)
{
    const hlspv_run_type *scalar = resource->texel.element;
    size_t count = (size_t)resource->image.width * resource->image.height;
    PngPicture picture = {run_allocate(session, resource->name, count, 4), resource->image.width,
                          resource->image.height};
    double scale = scalar->kind == HLSPV_RUN_FLOAT ? 255 : 1;
    for (size_t i = 0; picture.pixels && i < count; i++) {
        const unsigned char *texel = resource->bytes + i * resource->type.stride;
        picture.pixels[4 * i + 3] = 255;
        for (size_t c = 0; c < resource->texel.count; c++) {
            double value = number_load(scalar, texel + c * scalar->size) * scale + 0.5;
            picture.pixels[4 * i + c] = (unsigned char)(value > 0 ? MIN(value, 255) : 0);
        }
    }
    return picture.pixels ? picture_encode(session, &picture, size) : NULL;
}
