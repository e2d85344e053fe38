/* A Number is a location, binding, offset or the like, together with the rule that decided it and
 * the place in the source that did. `hlspv explain` prints those rules. A `reason` of REASON_NONE
 * (zero) means that there is no number, so code tests `number.reason` to see if one has been
 * assigned. */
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
