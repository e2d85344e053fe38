/* What every step on an image does: it reads each lane's operands, finds that lane's image, checks
 * that the shader's type suits it, and writes the lane's result. */
#include "runner/image/access.h"
#include "runner/image/sample.h"

#include <string.h>

static void *scalar_place(const Wave *wave, ImageOperand operand, uint32_t index, uint32_t lane)
{
    uint32_t rows = format_width(operand.format) == 64 ? 2 : 1;
    return wave_row(wave, operand.row + index * rows) + lane * rows;
}

Scalar lane_scalar(const Wave *wave, ImageOperand operand, uint32_t index, uint32_t lane)
{
    if (index >= operand.count)
        return (Scalar){operand.format, 0};
    const void *place = scalar_place(wave, operand, index, lane);
    bool is_wide = format_width(operand.format) == 64;
    return (Scalar){operand.format, is_wide ? *(const uint64_t *)place : *(const uint32_t *)place};
}

float lane_real(const Wave *wave, ImageOperand operand, uint32_t index, uint32_t lane)
{
    float value = 0;
    if (index < operand.count && operand.format == FORMAT_F32)
        memcpy(&value, wave_row(wave, operand.row + index) + lane, sizeof value);
    else if (index < operand.count)
        value = (float)scalar_real(lane_scalar(wave, operand, index, lane));
    return value;
}

/* An integer counts as signed whatever its type, so that an offset can be negative. */
int64_t lane_integer(const Wave *wave, ImageOperand operand, uint32_t index, uint32_t lane)
{
    if (index >= operand.count)
        return 0;
    if (operand.format == FORMAT_I32 || operand.format == FORMAT_U32)
        return (int32_t)wave_row(wave, operand.row + index)[lane];
    Scalar value = lane_scalar(wave, operand, index, lane);
    value.format = format_of(CLASS_SIGNED, format_width(value.format));
    return MAX(MIN(scalar_integer(value), INT32_MAX), INT32_MIN);
}

void lane_put(Wave *wave, ImageOperand operand, uint32_t index, uint32_t lane, Scalar value)
{
    if (index >= operand.count)
        return;
    void *place = scalar_place(wave, operand, index, lane);
    uint64_t bits = scalar_convert(value, operand.format).bits;
    if (format_width(operand.format) == 64)
        *(uint64_t *)place = bits;
    else
        *(uint32_t *)place = (uint32_t)bits;
}

void lane_put_texel(Wave *wave, const RunImageAccess *access, uint32_t lane, const Texel *texel)
{
    ImageOperand result = access->result;
    uint32_t width = format_width(result.format);
    for (uint32_t i = 0; i < result.count; i++) {
        if (width == 32) {
            wave_row(wave, result.row + i)[lane] = texel->bits[i];
        } else if (width == 64) {
            lane_put(wave, result, i, lane, (Scalar){result.format, i ? i == 3 : texel->wide});
        } else {
            ScalarFormat format = format_of(format_class(result.format), 32);
            lane_put(wave, result, i, lane, (Scalar){format, texel->bits[i]});
        }
    }
}

/* ---- Each lane's image ---- */

static bool has_faulted(const Wave *wave)
{
    return wave->status == WAVE_FAULTED;
}

static void require_set(ImageLanes *lanes, uint32_t row, uint32_t count, const char *what)
{
    LaneMask unset = count ? wave_unset_lanes(lanes->wave, row, count) : NO_LANES;
    if (lanes_any(unset)) {
        lanes->unset = lanes_or(lanes->unset, unset);
        wave_require_set(lanes->wave, row, count, what);
    }
}

ImageLanes image_lanes(Wave *wave, const RunStep *step)
{
    static const char *const decided[IMAGE_STORED] = {
        [IMAGE_COORDINATE] = "an image's coordinate",
        [IMAGE_REFERENCE] = "a sampler's comparison",
        [IMAGE_COMPONENT] = "the component that is gathered",
        [IMAGE_BIAS] = "a level of detail",
        [IMAGE_LOD] = "a level of detail",
        [IMAGE_ALONG_X] = "a level of detail",
        [IMAGE_ALONG_Y] = "a level of detail",
        [IMAGE_OFFSET] = "a texel's offset",
        [IMAGE_OFFSETS] = "a texel's offset",
        [IMAGE_MIN_LOD] = "a level of detail",
    };
    const RunImageAccess *access = step->data;
    ImageLanes lanes = {.wave = wave, .access = access, .left = wave->active};
    require_set(&lanes, access->handle_row, access->is_by_pointer ? 2 : 1,
                access->is_by_pointer ? "a texel's address" : "which image is used");
    for (uint32_t role = 0; role < IMAGE_STORED; role++) {
        ImageOperand operand = access->operands[role];
        if (operand.count)
            require_set(&lanes, operand.row, operand_rows(operand), decided[role]);
    }
    return lanes;
}

/* The machine has already refused any image that has a flaw. */
static const char *misfit(const RunImageAccess *access, const hlspv_run_image *image)
{
    if (access->is_cube && (image->width != image->height || image->layers < CUBE_FACES))
        return "is used as a cube, and does not have six square layers";
    const TexelFormat *format = texel_format(image->format);
    bool holds_floats = texel_class(format) == CLASS_FLOAT;
    if (holds_floats != (format_class(access->texel_format) == CLASS_FLOAT)) {
        return holds_floats ? "holds floats, and the shader declares it with integers"
                            : "holds integers, and the shader declares it with floats";
    }
    if ((format->widths[0] == 64) != (format_width(access->texel_format) == 64))
        return "differs from the shader's declaration in whether its texels have 64 bits";
    return NULL;
}

/* The host's threads share what is only read, so a damaged module must not write it. */
static bool writes_what_is_read_only(const ImageLanes *lanes)
{
    const RunVariable *variables = lanes->wave->machine->program->variables;
    return lanes->access->op == SpvOpImageWrite &&
           !variables[(lanes->handle >> HANDLE_ELEMENT_BITS) - 1].description.is_written;
}

static void find_image(ImageLanes *lanes)
{
    Wave *wave = lanes->wave;
    const uint32_t *row = wave_row(wave, lanes->access->handle_row);
    uint32_t handle = lanes->access->is_by_pointer
                          ? (uint32_t)(((const uint64_t *)(const void *)row)[lanes->lane] >> 32)
                          : row[lanes->lane];
    if (handle == lanes->handle)
        return;
    lanes->handle = handle;
    lanes->image = machine_descriptor(wave->machine, handle)->image;
    const char *why = lanes->image ? misfit(lanes->access, lanes->image) : NULL;
    if (lanes->image && writes_what_is_read_only(lanes))
        why = "is written, and the shader declares it only for reading";
    if (why) {
        lanes->image = NULL;
        wave_fault(wave, lanes->lane, HLSPV_FAULT_REFUSED, "the image '%s' %s",
                   image_lanes_name(lanes), why);
    }
}

bool image_lanes_next(ImageLanes *lanes)
{
    Wave *wave = lanes->wave;
    if (!has_faulted(wave) && lanes_take(&lanes->left, &lanes->lane)) {
        find_image(lanes);
        lane_put(wave, lanes->access->residency, 0, lanes->lane, (Scalar){FORMAT_U32, 1});
        return !has_faulted(wave);
    }
    ImageOperand result = lanes->access->result, residency = lanes->access->residency;
    if (result.count)
        wave_mark_unset(wave, result.row, operand_rows(result), lanes->unset);
    if (residency.count)
        wave_mark_unset(wave, residency.row, operand_rows(residency), lanes->unset);
    return false;
}

const char *image_lanes_name(const ImageLanes *lanes)
{
    return machine_handle_name(lanes->wave->machine, lanes->handle);
}
