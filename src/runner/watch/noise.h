/* Disturbs the results that Vulkan leaves open, so that a caller can see which outputs follow. */
#pragma once

#include "runner/machine/decode.h"

/* If the program is to heed noise, decodes the instruction with a step that may disturb its result.
 */
InstructionDecoder decode_noisy;
