/* Sampling for one lane, by the formulas of Vulkan's chapter "Image Operations". Nothing here knows
 * of instructions. Any coordinate is safe, be it infinite or a NaN. */
#pragma once

#include "runner/image/texel.h"

enum { CUBE_FACES = 6, GATHERED_TEXELS = 4 };

/* The image has no flaw, and a cube's has square faces and at least six layers. */
typedef struct {
    const hlspv_run_image *image;
    const hlspv_run_sampler *sampler;
    uint32_t axis_count; /* of the coordinate: 1, 2, or 3 for a volume or a cube */
    bool is_cube, compares;
    float coordinate[3], layer, reference;
    int32_t offset[3];
} TextureLookup;

/* The level of detail that the coordinate's changes along the screen's axes call for. */
float lod_of_gradients(const TextureLookup *lookup, const float along_x[3], const float along_y[3]);
/* Adds the sampler's bias and the shader's. */
float lod_biased(const TextureLookup *lookup, float lod, float bias);
/* Clamps to the sampler's range, whose lower end the shader may raise. */
float lod_clamped(const TextureLookup *lookup, float lod, float min_lod);
/* The level that is read at a clamped level of detail. A fraction blends it with the next. */
float lod_level(const TextureLookup *lookup, float lod);

/* `lod` is biased and clamped. The result of a comparison is red. */
Texel sample_filtered(const TextureLookup *lookup, float lod);
/* One component of each of the four texels that a linear filter would blend in the first level, in
 * a gather's order. */
Texel sample_gathered(const TextureLookup *lookup, uint32_t component);
