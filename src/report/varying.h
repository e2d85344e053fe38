/* Helpers that reflection and explanations share for describing a varying. */
#pragma once

#include "mapping/interface/entry.h"

/* A built-in's name, or its number if only inline SPIR-V can declare it. */
static inline const char *builtin_words(Context *context, uint32_t builtin)
{
    const BuiltinInfo *info = builtin_info((SpvBuiltIn)builtin);
    return info ? info->name : string_format(context, "%u", builtin);
}

/* Whether the compiler added the varying, so that it is no element's own: a built-in that the
 * wrapper needs, or a copy for transform feedback. */
static inline bool varying_is_added(const Varying *varying)
{
    return !varying->element || varying->element->varying != varying;
}
