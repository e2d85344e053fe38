/* SPIR-V's numbers. Those newer than the oldest SPIRV-Headers that we build with (1.3.239) are
 * spelt here, under names that cannot clash with a later release's. */
#pragma once

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

enum {
    SPV_OP_GROUP_NON_UNIFORM_QUAD_ALL = 5110,
    SPV_OP_GROUP_NON_UNIFORM_QUAD_ANY = 5111,
    SPV_MODE_QUAD_DERIVATIVES = 5088,
    SPV_MODE_REQUIRE_FULL_QUADS = 5089,
    SPV_MODE_MAXIMALLY_RECONVERGES = 6023,
    SPV_CAPABILITY_QUAD_CONTROL = 5087,
};
