/* What a module asks of a device, read from its first instructions. */
#pragma once

#include "base/context.h"

typedef struct {
    const char *name;    /* its number, for one that only inline SPIR-V can ask for */
    const char *feature; /* Vulkan's; empty if every device has it, and null if it is not known */
} Capability;

typedef struct {
    VEC(Capability) capabilities;
    Strings extensions;
} Needs;

Needs module_needs(Context *context, const Words *words);
