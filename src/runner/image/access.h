/* An instruction on an image, as instructions.c decodes it and the steps run it. Each shape has
 * been checked, but what a handle leads to is known only at run time. */
#pragma once

#include "runner/image/texel.h"
#include "runner/machine/machine.h"

typedef enum {
    IMAGE_COORDINATE,
    IMAGE_REFERENCE,
    IMAGE_COMPONENT,
    IMAGE_BIAS,
    IMAGE_LOD,
    IMAGE_ALONG_X,
    IMAGE_ALONG_Y,
    IMAGE_OFFSET,
    IMAGE_OFFSETS, /* a gather's four pairs */
    IMAGE_MIN_LOD,
    IMAGE_STORED, /* this one and the next do not choose the texel */
    IMAGE_COMPARATOR,
    IMAGE_ROLE_COUNT
} ImageRole;

/* Scalars in consecutive rows. An operand that is absent has a count of zero. */
typedef struct {
    uint32_t row, count;
    ScalarFormat format;
} ImageOperand;

typedef struct {
    uint32_t op;
    /* Of the image's handle, which a sampler's follows; or of the pointer that holds the handle. */
    uint32_t handle_row;
    bool is_by_pointer;
    uint32_t axis_count; /* a cube has 3 */
    bool is_cube, is_arrayed, is_projected;
    ScalarFormat texel_format; /* the image's sampled type */
    ImageOperand operands[IMAGE_ROLE_COUNT], result;
    ImageOperand residency; /* the code that a sparse instruction gives too */
} RunImageAccess;

/* ---- Steps, whose data is an RunImageAccess ---- */

StepFunction image_step_sample, image_step_gather, image_step_query_lod;
StepFunction image_step_read, image_step_write, image_step_pointer, image_step_atomic;
StepFunction image_step_query_size, image_step_query_levels, image_step_is_resident;

/* ---- What the steps share ---- */

static inline uint32_t operand_rows(ImageOperand operand)
{
    return operand.count * (format_width(operand.format) == 64 ? 2 : 1);
}

/* A scalar that the operand lacks is zero. */
Scalar lane_scalar(const Wave *wave, ImageOperand operand, uint32_t index, uint32_t lane);
float lane_real(const Wave *wave, ImageOperand operand, uint32_t index, uint32_t lane);
int64_t lane_integer(const Wave *wave, ImageOperand operand, uint32_t index, uint32_t lane);
/* These convert to the operand's format, and drop a scalar that it lacks. */
void lane_put(Wave *wave, ImageOperand operand, uint32_t index, uint32_t lane, Scalar value);
void lane_put_texel(Wave *wave, const RunImageAccess *access, uint32_t lane, const Texel *texel);

/* Walks the active lanes, with each one's image. */
typedef struct {
    Wave *wave;
    const RunImageAccess *access;
    LaneMask left;
    LaneMask unset; /* the lanes whose result will be unset */
    uint32_t lane, handle;
    const hlspv_run_image *image; /* fit for the access, or null for a null descriptor */
} ImageLanes;

/* Raises a fault if an operand that chooses the texel is unset. */
ImageLanes image_lanes(Wave *wave, const RunStep *step);
/* At the end, or once the wave has a fault, it marks what is unset in the result and is false. */
bool image_lanes_next(ImageLanes *lanes);
const char *image_lanes_name(const ImageLanes *lanes);
