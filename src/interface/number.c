/* The sentences of the reasons. */
#include "interface/number.h"

const char *reason_sentence(Reason reason)
{
    static const char *const sentences[] = {
        [REASON_NONE] = "nothing has decided it",
#define REASON(id, sentence) [REASON_##id] = (sentence),
#include "interface/resource_reasons.def"
#include "interface/varying_reasons.def"
#undef REASON
    };
    return sentences[reason];
}
