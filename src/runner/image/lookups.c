/* The steps that go through a sampler. Each turns a lane's operands into a lookup for sample.c. */
#include "runner/image/access.h"
#include "runner/image/sample.h"

static float operand_real(const ImageLanes *lanes, ImageRole role, uint32_t index)
{
    return lane_real(lanes->wave, lanes->access->operands[role], index, lanes->lane);
}

static int32_t operand_integer(const ImageLanes *lanes, ImageRole role, uint32_t index)
{
    return (int32_t)lane_integer(lanes->wave, lanes->access->operands[role], index, lanes->lane);
}

static float projected(const ImageLanes *lanes, uint32_t lane, float value)
{
    const RunImageAccess *access = lanes->access;
    if (!access->is_projected)
        return value;
    return value /
           lane_real(lanes->wave, access->operands[IMAGE_COORDINATE], access->axis_count, lane);
}

static float coordinate_in(const ImageLanes *lanes, uint32_t lane, uint32_t axis)
{
    ImageOperand coordinate = lanes->access->operands[IMAGE_COORDINATE];
    return projected(lanes, lane, lane_real(lanes->wave, coordinate, axis, lane));
}

/* `lookup` starts as zeros, or is that of another lane of the same step. */
static void find_lookup(TextureLookup *lookup, const ImageLanes *lanes)
{
    static const hlspv_run_sampler null_sampler;
    const RunImageAccess *access = lanes->access;
    uint32_t handle = wave_row(lanes->wave, access->handle_row + 1)[lanes->lane];
    const hlspv_run_sampler *sampler = machine_descriptor(lanes->wave->machine, handle)->sampler;
    lookup->image = lanes->image;
    lookup->sampler = sampler ? sampler : &null_sampler;
    lookup->axis_count = access->axis_count;
    lookup->is_cube = access->is_cube;
    lookup->compares = access->operands[IMAGE_REFERENCE].count != 0;
    if (access->is_arrayed)
        lookup->layer = operand_real(lanes, IMAGE_COORDINATE, access->axis_count);
    if (lookup->compares)
        lookup->reference = projected(lanes, lanes->lane, operand_real(lanes, IMAGE_REFERENCE, 0));
    for (uint32_t i = 0; i < access->axis_count; i++)
        lookup->coordinate[i] = coordinate_in(lanes, lanes->lane, i);
    for (uint32_t i = 0; access->operands[IMAGE_OFFSET].count && i < access->axis_count; i++)
        lookup->offset[i] = operand_integer(lanes, IMAGE_OFFSET, i);
}

/* ---- The level of detail ---- */

/* A quad's lanes differ by 1 along x, and by 2 along y. */
enum { QUAD_X = 1, QUAD_Y = 2, QUAD_LANES = 4 };

/* The coarse derivative: that of the quad's first row or column. Vulkan leaves it undefined if the
 * quad has diverged, and what an inactive lane holds is stale, so it is then that of the other row
 * or column, or else zero. */
static void implicit_gradient(ImageLanes *lanes, uint32_t along, float gradient[3])
{
    uint32_t quad = lanes->lane - lanes->lane % QUAD_LANES, across = along ^ (QUAD_X | QUAD_Y);
    for (uint32_t from = quad; from <= quad + across; from += across) {
        uint32_t to = from + along;
        if (!lanes_have(lanes->wave->active, from) || !lanes_have(lanes->wave->active, to))
            continue;
        for (uint32_t i = 0; i < lanes->access->axis_count; i++)
            gradient[i] = coordinate_in(lanes, to, i) - coordinate_in(lanes, from, i);
        if (lanes_have(lanes->unset, from) || lanes_have(lanes->unset, to))
            lanes_add(&lanes->unset, lanes->lane);
        return;
    }
}

static float unclamped_lod(ImageLanes *lanes, const TextureLookup *lookup)
{
    const ImageOperand *operands = lanes->access->operands;
    if (operands[IMAGE_LOD].count)
        return lod_biased(lookup, operand_real(lanes, IMAGE_LOD, 0), 0);
    float along_x[3], along_y[3];
    for (uint32_t i = 0; i < 3; i++) {
        along_x[i] = operand_real(lanes, IMAGE_ALONG_X, i);
        along_y[i] = operand_real(lanes, IMAGE_ALONG_Y, i);
    }
    if (!operands[IMAGE_ALONG_X].count) {
        implicit_gradient(lanes, QUAD_X, along_x);
        implicit_gradient(lanes, QUAD_Y, along_y);
    }
    return lod_biased(lookup, lod_of_gradients(lookup, along_x, along_y),
                      operand_real(lanes, IMAGE_BIAS, 0));
}

static float clamped_lod(ImageLanes *lanes, const TextureLookup *lookup)
{
    const hlspv_run_sampler *sampler = lookup->sampler;
    if (lookup->image->levels == 1 && sampler->min_filter == sampler->mag_filter)
        return 0;
    bool has_minimum = lanes->access->operands[IMAGE_MIN_LOD].count != 0;
    return lod_clamped(lookup, unclamped_lod(lanes, lookup),
                       has_minimum ? operand_real(lanes, IMAGE_MIN_LOD, 0) : sampler->min_lod);
}

/* ---- Steps ---- */

void image_step_sample(Wave *wave, const RunStep *step)
{
    TextureLookup lookup = {0};
    for (ImageLanes lanes = image_lanes(wave, step); image_lanes_next(&lanes);) {
        Texel texel = {.bits = {0}};
        if (lanes.image) {
            find_lookup(&lookup, &lanes);
            texel = sample_filtered(&lookup, clamped_lod(&lanes, &lookup));
        }
        lane_put_texel(wave, lanes.access, lanes.lane, &texel);
    }
}

/* With four offsets, each picks the first texel of a gather of its own, which is the last corner.
 */
static Texel gather(const ImageLanes *lanes)
{
    TextureLookup lookup = {0};
    find_lookup(&lookup, lanes);
    uint32_t component = (uint32_t)operand_integer(lanes, IMAGE_COMPONENT, 0) % 4;
    if (!lanes->access->operands[IMAGE_OFFSETS].count)
        return sample_gathered(&lookup, component);
    Texel gathered;
    for (uint32_t i = 0; i < GATHERED_TEXELS; i++) {
        for (uint32_t axis = 0; axis < 2; axis++)
            lookup.offset[axis] = operand_integer(lanes, IMAGE_OFFSETS, 2 * i + axis);
        gathered.bits[i] = sample_gathered(&lookup, component).bits[GATHERED_TEXELS - 1];
    }
    return gathered;
}

void image_step_gather(Wave *wave, const RunStep *step)
{
    for (ImageLanes lanes = image_lanes(wave, step); image_lanes_next(&lanes);) {
        Texel texel = lanes.image ? gather(&lanes) : (Texel){.bits = {0}};
        lane_put_texel(wave, lanes.access, lanes.lane, &texel);
    }
}

void image_step_query_lod(Wave *wave, const RunStep *step)
{
    TextureLookup lookup = {0};
    for (ImageLanes lanes = image_lanes(wave, step); image_lanes_next(&lanes);) {
        Texel answer = {.bits = {0}};
        if (lanes.image) {
            find_lookup(&lookup, &lanes);
            float lod = unclamped_lod(&lanes, &lookup);
            answer.reals[0] =
                lod_level(&lookup, lod_clamped(&lookup, lod, lookup.sampler->min_lod));
            answer.reals[1] = lod;
        }
        lane_put_texel(wave, lanes.access, lanes.lane, &answer);
    }
}
