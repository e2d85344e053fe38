/* The stages of stages.def, and the questions that code may ask of one. */
#pragma once

#include "base/common.h"

typedef enum {
#define STAGE(id, ...) STAGE_##id,
#include "base/language/stages.def"
#undef STAGE
    STAGE_COUNT
} Stage;

typedef enum {
    /* no entry point has this stage; those of a library have their own */
    STAGE_HAS_NO_CODE = 1 << 0,
    STAGE_DRAWS = 1 << 1,            /* it belongs to a graphics pipeline */
    STAGE_FEEDS_RASTERIZER = 1 << 2, /* it runs before the rasterizer does */
    STAGE_MAKES_MESHES = 1 << 3,     /* it has an NV form and an EXT one */
    STAGE_FOLLOWS_RAYS = 1 << 4,     /* it belongs to a ray tracing pipeline */
    STAGE_TAKES_PAYLOAD = 1 << 5,    /* its first parameter is its caller's memory */
    STAGE_TAKES_HIT = 1 << 6,        /* its second is the attributes of a hit */
} StageTrait;

typedef struct {
    const char *name, *profile, *extension, *glslc;
    uint8_t shader_model, number;
    uint16_t traits;
} StageInfo;

const StageInfo *stage_info(Stage stage);
const char *stage_name(Stage stage);
bool stage_is(Stage stage, StageTrait trait);
