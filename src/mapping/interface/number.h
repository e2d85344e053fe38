/* A location, binding or offset, with the rule that decided it. `hlspv explain` prints these. */
#pragma once

#include "base/common.h"

typedef enum {
    REASON_NONE, /* not decided yet, or does not apply */
#define REASON(id, sentence) REASON_##id,
#include "mapping/interface/resource_reasons.def"
#include "mapping/interface/varying_reasons.def"
#undef REASON
    REASON_COUNT
} Reason;

typedef struct {
    uint32_t value;
    Reason reason;
    Loc loc;
} Number;

/* Completes "... because", so it starts in lower case and has no full stop. */
const char *reason_sentence(Reason reason);
