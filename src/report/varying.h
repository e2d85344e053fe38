/* How reflection and explanations speak of a varying. */
#pragma once

#include "mapping/interface/entry.h"

/* Its name, or its number if only inline SPIR-V can ask for it. */
static inline const char *builtin_words(Context *context, uint32_t builtin)
{
    const BuiltinInfo *info = builtin_info((SpvBuiltIn)builtin);
    return info ? info->name : string_format(context, "%u", builtin);
}

/* Whether the compiler added it, so that no element lists it. */
static inline bool varying_is_added(const Varying *varying)
{
    return !varying->element || varying->element->varying != varying;
}
