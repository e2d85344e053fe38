/* A message that advises a flag must spell it as the user's command line does, which may be DXC's,
 * glslang's or glslc's. The spellings are in advice.def. */
#pragma once

#include "base/common.h"

typedef enum {
#define ADVICE(id, dxc, glslang, glslc) ADVICE_##id,
#include "base/diagnostic/advice.def"
#undef ADVICE
} Advice;

const char *advised_flag(const Context *context, Advice advice);
/* The flags that this command line must add to get SPV_EXT_mesh_shader. */
const char *advised_mesh_flags(Context *context);
