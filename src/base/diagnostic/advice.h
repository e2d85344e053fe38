/* The flags that messages name, as the user's command line takes them. */
#pragma once

#include "base/common.h"

typedef enum {
#define ADVICE(id, dxc, glslang, glslc) ADVICE_##id,
#include "base/diagnostic/advice.def"
#undef ADVICE
} Advice;

const char *advised_flag(const Context *context, Advice advice);
/* What this command line lacks for SPV_EXT_mesh_shader. */
const char *advised_mesh_flags(Context *context);
