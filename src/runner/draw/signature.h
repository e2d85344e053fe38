/* A stage's inputs or outputs, as a flat list of scalars. Each has a slot, which stands for a
 * component of a location or of a built-in, and stages meet by slot whatever their types. */
#pragma once

#include "runner/draw/raster.h"
#include "runner/machine/machine.h"

enum { MOST_LOCATIONS = 64 };

/* A component's slot is four times its location, plus the component. The built-ins follow. */
enum {
    SLOT_POSITION = 4 * MOST_LOCATIONS,
    SLOT_POINT_SIZE = SLOT_POSITION + 4,
    SLOT_CLIP_DISTANCE,
    SLOT_CULL_DISTANCE = SLOT_CLIP_DISTANCE + MOST_DISTANCES,
    SLOT_LAYER = SLOT_CULL_DISTANCE + MOST_DISTANCES,
    CARRIED_SLOT_COUNT, /* a vertex carries the slots before this */

    SLOT_VERTEX = CARRIED_SLOT_COUNT,
    SLOT_INSTANCE,
    SLOT_FIRST_VERTEX,
    SLOT_FIRST_INSTANCE,
    SLOT_PRIMITIVE,
    SLOT_IS_FRONT,
    SLOT_IS_HELPER,
    SLOT_COVERAGE,
    SLOT_ZERO,
    SLOT_DEPTH,
    SLOT_SAMPLE_POSITION,
    SLOT_PIXEL_POSITION = SLOT_SAMPLE_POSITION + 2,

    /* Each of a triangle's planes has a slot. The first two are the z and w of a pixel's position.
     */
    SLOT_PLANES = SLOT_PIXEL_POSITION + 2,
    SLOT_WEIGHTS = SLOT_PLANES + LINEAR_WEIGHTS_OVER_W,
    SLOT_LINEAR_WEIGHTS = SLOT_PLANES + LINEAR_WEIGHTS,
    SLOT_POINT_COORDINATES = SLOT_PLANES + LINEAR_POINT_COORDINATES,
    SLOT_COUNT = SLOT_PLANES + LINEAR_COUNT
};

/* With one sample in a pixel, `centroid` and `sample` both mean its centre. */
typedef enum { BLEND_PERSPECTIVE, BLEND_LINEAR, BLEND_FLAT } VertexBlend;

typedef struct {
    const RunVariable *variable;
    uint32_t slot, row;
    ScalarFormat format;
    uint32_t index; /* in its vector */
    VertexBlend blend;
    uint32_t vertex; /* of the primitive, from which a flat input comes */
    bool is_member;  /* of a struct or a block */
} SignatureScalar;

typedef struct {
    SignatureScalar scalars[SLOT_COUNT];
    uint32_t count;
} StageSignature;

/* `kind` is HLSPV_RUN_INPUT or HLSPV_RUN_OUTPUT. Returns false, with a fault, if one is refused. */
bool signature_read(StageSignature *signature, Machine *machine, hlspv_run_variable_kind kind);

/* Null if no scalar has the slot. */
const SignatureScalar *signature_find(const StageSignature *signature, uint32_t slot);
/* A variable's name for a message. */
const char *signature_name(const SignatureScalar *scalar);
/* Where the shader writes an output. Compilers of HLSL store each once; of more, it is the last. */
hlspv_run_site signature_site(const hlspv_program *program, const SignatureScalar *scalar,
                              const uint32_t thread[3]);
/* Raises a fault if an output is unset in one of the lanes, and then returns false. */
bool signature_require_set(const Wave *wave, const SignatureScalar *scalar, LaneMask lanes,
                           const char *destination);

static inline uint32_t signature_rows(const SignatureScalar *scalar)
{
    return scalar->format == FORMAT_F64 || scalar->format == FORMAT_I64 ||
                   scalar->format == FORMAT_U64
               ? 2
               : 1;
}

uint64_t signature_get(const Wave *wave, const SignatureScalar *scalar, uint32_t lane);
void signature_put(const Wave *wave, const SignatureScalar *scalar, uint32_t lane, uint64_t bits);
