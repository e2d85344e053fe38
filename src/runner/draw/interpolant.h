/* GLSL.std.450's InterpolateAt instructions, which read an input at another place in the pixel. */
#pragma once

#include "runner/machine/decode.h"

bool decode_interpolant(Decoder *decoder);
