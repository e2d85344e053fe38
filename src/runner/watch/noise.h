/* Disturbs the results that Vulkan leaves open, so that a caller can see which outputs follow. */
#pragma once

#include "runner/machine/decode.h"

/* Appends a step that may disturb the result of the instruction in hand, after its own steps. */
void decode_noise(Decoder *decoder);
