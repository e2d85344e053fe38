/* The sentence that `hlspv explain` prints for each Reason. */
#include "mapping/interface/number.h"

const char *reason_sentence(Reason reason)
{
    static const char *const sentences[] = {
        [REASON_NONE] = "nothing has decided it",
#define REASON(id, sentence) [REASON_##id] = (sentence),
#include "mapping/interface/resource_reasons.def"
#include "mapping/interface/varying_reasons.def"
#undef REASON
    };
    return sentences[reason];
}
