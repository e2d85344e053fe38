/* The steps that name a texel by integers, and those that ask an image's size. Outside an image
 * they raise a fault, or if that is allowed do as Direct3D does: read a texel of zeros, and write
 * nothing. */
#include "base/byte_order.h"
#include "runner/image/access.h"
#include "runner/image/sample.h"
#include "runner/machine/atomic.h"

#include <stdio.h>
#include <string.h>

enum { NUMBERS_TEXT_SIZE = 64 };

/* A pointer to a texel has the image's handle, and below it this or the texel's index. */
#define NO_TEXEL UINT32_MAX

static bool is_helper(const ImageLanes *lanes)
{
    return lanes_have(lanes->wave->helpers, lanes->lane);
}

static int64_t operand_integer(const ImageLanes *lanes, ImageRole role, uint32_t index)
{
    return lane_integer(lanes->wave, lanes->access->operands[role], index, lanes->lane);
}

/* A cube's faces are addressed as the layers of an array. */
static uint32_t spatial_axes(const RunImageAccess *access)
{
    return access->is_cube ? 2 : access->axis_count;
}

static uint32_t addressed_axes(const RunImageAccess *access)
{
    return spatial_axes(access) + (access->is_cube || access->is_arrayed);
}

static void addressed_extents(const RunImageAccess *access, const ImageLevel *level,
                              int64_t sizes[4])
{
    for (uint32_t i = 0; i < 4; i++)
        sizes[i] = i < MIN(spatial_axes(access), 3) ? level->extents[i] : level->layers;
}

static void print_numbers(char *text, const int64_t *numbers, uint32_t count, const char *between)
{
    for (uint32_t i = 0, length = 0; i < count; i++) {
        length += (uint32_t)snprintf(text + length, NUMBERS_TEXT_SIZE - length, "%s%lld",
                                     i ? between : "", (long long)numbers[i]);
    }
}

/* False if the lane names a level that the image lacks. */
static bool find_level(const ImageLanes *lanes, ImageLevel *level)
{
    int64_t lod = operand_integer(lanes, IMAGE_LOD, 0);
    bool is_inside = lod >= 0 && lod < lanes->image->levels;
    if (is_inside) {
        *level = image_level(lanes->image, (uint32_t)lod);
    } else if (!is_helper(lanes)) {
        wave_fault(lanes->wave, lanes->lane, HLSPV_FAULT_OUTSIDE,
                   "mip level %lld is outside '%s', which has %u", (long long)lod,
                   image_lanes_name(lanes), lanes->image->levels);
    }
    return is_inside;
}

/* Null if the texel is outside the image. That is a fault if there is an `action` to blame. */
static uint8_t *find_texel(const ImageLanes *lanes, const char *action)
{
    ImageLevel level;
    if (!lanes->image || !find_level(lanes, &level))
        return NULL;
    uint32_t spatial = spatial_axes(lanes->access), count = addressed_axes(lanes->access);
    int64_t named[4] = {0}, sizes[4];
    uint32_t at[4] = {0};
    for (uint32_t i = 0; i < count; i++) {
        named[i] =
            operand_integer(lanes, IMAGE_COORDINATE, i) + operand_integer(lanes, IMAGE_OFFSET, i);
        at[i < spatial ? i : 3] = named[i] < 0 ? UINT32_MAX : (uint32_t)named[i];
    }
    uint8_t *bytes = image_texel(&level, at[0], at[1], at[2], at[3]);
    if (bytes || !action || is_helper(lanes) ||
        machine_allows(lanes->wave->machine, HLSPV_FAULT_OUTSIDE))
        return bytes;
    char place[NUMBERS_TEXT_SIZE], size[NUMBERS_TEXT_SIZE];
    addressed_extents(lanes->access, &level, sizes);
    print_numbers(place, named, count, ", ");
    print_numbers(size, sizes, count, "x");
    wave_fault(lanes->wave, lanes->lane, HLSPV_FAULT_OUTSIDE,
               "%s of texel (%s) is outside '%s', whose size is %s", action, place,
               image_lanes_name(lanes), size);
    return NULL;
}

/* Shows an access to whatever watches for races, as one to a buffer. That follows whole words, and
 * would take narrower texels for their neighbours. False if it raises a fault. */
static bool watch_texel(const ImageLanes *lanes, MemoryAccessKind kind, uint8_t *bytes,
                        const void *stored)
{
    Wave *wave = lanes->wave;
    uint32_t size = texel_format(lanes->image->format)->size, lane = lanes->lane;
    if (!wave->machine->hooks.access || is_helper(lanes) || (size | (uintptr_t)bytes) % 4)
        return true;
    unsigned char *places[MOST_LANES], values[MOST_LANES * sizeof(Texel)];
    uint64_t pointers[MOST_LANES];
    LaneAccess access = {kind,  SpvStorageClassStorageBuffer, size, NO_LANES, places, pointers,
                         values};
    lanes_add(&access.lanes, lane);
    places[lane] = bytes;
    pointers[lane] = (uint64_t)lanes->handle << 32;
    if (stored)
        copy_le(values + lane * size, stored, 1, size);
    wave->machine->hooks.access(wave, wave->step, &access);
    return wave->status != WAVE_FAULTED;
}

/* ---- Reads and writes ---- */

void image_step_read(Wave *wave, const RunStep *step)
{
    static const Texel zeros;
    for (ImageLanes lanes = image_lanes(wave, step); image_lanes_next(&lanes);) {
        uint8_t *bytes = find_texel(&lanes, "a read");
        if (bytes &&
            (lanes.access->op == SpvOpImageRead || lanes.access->op == SpvOpImageSparseRead))
            watch_texel(&lanes, ACCESS_READ, bytes, NULL);
        Texel texel = zeros;
        if (lanes.image)
            texel = texel_decode(texel_format(lanes.image->format),
                                 bytes ? bytes : (const void *)&zeros);
        lane_put_texel(wave, lanes.access, lanes.lane, &texel);
    }
}

/* A compiler may pad a texel with unset components, so only those that the format keeps count. */
static bool stored_texel(const ImageLanes *lanes, const TexelFormat *format, Texel *texel)
{
    Wave *wave = lanes->wave;
    ImageOperand stored = lanes->access->operands[IMAGE_STORED];
    stored.count = MIN(stored.count, texel_component_count(format));
    if (lanes_have(wave_unset_lanes(wave, stored.row, operand_rows(stored)), lanes->lane) &&
        wave_fault(wave, lanes->lane, HLSPV_FAULT_UNSET, "an unset value is written to '%s'",
                   image_lanes_name(lanes)))
        return false;
    ScalarFormat full = format_of(format_class(stored.format), 32);
    for (uint32_t i = 0; i < 4; i++) {
        Scalar component = lane_scalar(wave, stored, i, lanes->lane);
        texel->bits[i] = (uint32_t)scalar_convert(component, full).bits;
    }
    if (format->widths[0] == 64)
        texel->wide = lane_scalar(wave, stored, 0, lanes->lane).bits;
    return true;
}

void image_step_write(Wave *wave, const RunStep *step)
{
    for (ImageLanes lanes = image_lanes(wave, step); image_lanes_next(&lanes);) {
        uint8_t *bytes = is_helper(&lanes) ? NULL : find_texel(&lanes, "a write");
        const TexelFormat *format = bytes ? texel_format(lanes.image->format) : NULL;
        Texel texel, encoded;
        if (!format || !stored_texel(&lanes, format, &texel))
            continue;
        texel_encode(format, &texel, &encoded);
        if (watch_texel(&lanes, ACCESS_WRITE, bytes, &encoded))
            memcpy(bytes, &encoded, format->size);
    }
}

/* ---- Atomics ---- */

void image_step_pointer(Wave *wave, const RunStep *step)
{
    for (ImageLanes lanes = image_lanes(wave, step); image_lanes_next(&lanes);) {
        const uint8_t *bytes = find_texel(&lanes, NULL);
        uint64_t index = NO_TEXEL;
        if (bytes) {
            index = (uint64_t)(bytes - (const uint8_t *)lanes.image->texels) /
                    texel_format(lanes.image->format)->size;
        }
        lane_put(wave, lanes.access->result, 0, lanes.lane,
                 (Scalar){FORMAT_U64, (uint64_t)lanes.handle << 32 | index});
    }
}

/* Null if the lane's pointer leads to no texel that an atomic operation can change. */
static uint8_t *pointed_texel(const ImageLanes *lanes, uint32_t size)
{
    const hlspv_run_image *image = lanes->image;
    if (!image || is_helper(lanes))
        return NULL;
    const TexelFormat *format = texel_format(image->format);
    if (format->size != size || texel_component_count(format) != 1) {
        wave_fault(lanes->wave, lanes->lane, HLSPV_FAULT_REFUSED,
                   "the image '%s' has the format %s, which has no atomic operations of %u bits",
                   image_lanes_name(lanes), format->name, 8 * size);
        return NULL;
    }
    ImageOperand pointer = {lanes->access->handle_row, 1, FORMAT_U64};
    uint32_t index = (uint32_t)lane_scalar(lanes->wave, pointer, 0, lanes->lane).bits;
    if (index < image->width * image->height * image->depth * image->layers)
        return (uint8_t *)image->texels + (size_t)index * size;
    wave_fault(lanes->wave, lanes->lane, HLSPV_FAULT_OUTSIDE, "an atomic operation is outside '%s'",
               image_lanes_name(lanes));
    return NULL;
}

void image_step_atomic(Wave *wave, const RunStep *step)
{
    const RunImageAccess *access = step->data;
    ImageOperand stored = access->operands[IMAGE_STORED];
    ImageOperand comparator = access->operands[IMAGE_COMPARATOR];
    ScalarFormat format = access->texel_format;
    uint32_t size = format_width(format) / 8;
    wave_require_set(wave, stored.row, operand_rows(stored), "an atomic operation");
    wave_require_set(wave, comparator.row, operand_rows(comparator), "an atomic operation");
    for (ImageLanes lanes = image_lanes(wave, step); image_lanes_next(&lanes);) {
        uint8_t *bytes = pointed_texel(&lanes, size);
        uint64_t old = 0;
        if (bytes && !watch_texel(&lanes, ACCESS_ATOMIC, bytes, NULL))
            continue;
        if (bytes)
            old = load_le(bytes, size);
        if (bytes && access->op != SpvOpAtomicLoad) {
            uint64_t combined = atomic_combine(access->op, format, old,
                                               lane_scalar(wave, stored, 0, lanes.lane).bits,
                                               lane_scalar(wave, comparator, 0, lanes.lane).bits);
            store_le(bytes, size, combined);
        }
        lane_put(wave, access->result, 0, lanes.lane, (Scalar){format, old});
    }
}

/* ---- Queries ---- */

void image_step_query_size(Wave *wave, const RunStep *step)
{
    for (ImageLanes lanes = image_lanes(wave, step); image_lanes_next(&lanes);) {
        int64_t sizes[4] = {0};
        ImageLevel level;
        if (lanes.image && find_level(&lanes, &level))
            addressed_extents(lanes.access, &level, sizes);
        sizes[2] /= lanes.access->is_cube ? CUBE_FACES : 1;
        for (uint32_t i = 0; i < 4; i++)
            lane_put(wave, lanes.access->result, i, lanes.lane,
                     (Scalar){FORMAT_U32, (uint32_t)sizes[i]});
    }
}

void image_step_query_levels(Wave *wave, const RunStep *step)
{
    for (ImageLanes lanes = image_lanes(wave, step); image_lanes_next(&lanes);) {
        lane_put(wave, lanes.access->result, 0, lanes.lane,
                 (Scalar){FORMAT_U32, lanes.image ? lanes.image->levels : 0});
    }
}

/* Every texel is resident, and the code that says so is 1. */
void image_step_is_resident(Wave *wave, const RunStep *step)
{
    const RunImageAccess *access = step->data;
    ImageOperand code = access->residency;
    for (uint32_t lane = 0; lane < wave->lane_count; lane++)
        lane_put(wave, access->result, 0, lane, lane_scalar(wave, code, 0, lane));
    wave_mark_unset(wave, access->result.row, 1,
                    wave_unset_lanes(wave, code.row, operand_rows(code)));
}
