/* A module for each entry point of a library. */
#pragma once

#include "base/context.h"

typedef struct {
    const char *entry;
    Words words;
} EntryModule;

typedef VEC(EntryModule) EntryModules;

/* In the library's order. Each has only what its entry point reaches, with ids from 1 up, and no
 * text of the source. All have the library's capabilities and extensions. */
EntryModules spirv_split(Context *context, const Words *library);
