/* The instructions on images: sampling, fetches, reads, writes, atomics and queries. */
#pragma once

#include "runner/machine/decode.h"

/* An InstructionDecoder. */
bool decode_image(Decoder *decoder);
