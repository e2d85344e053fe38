/* The options that parsing and checking may depend on. Those steps see no others, because they do
 * not include options.h. Jobs whose FrontOptions are equal share their work on headers, whatever
 * their stages, entry points and targets (see front/resume).
 *
 * A cache compares this struct as bytes and keeps it after the job has ended, so it must hold no
 * pointer. Macros and include folders are absent because they reach the parser as tokens. */
#pragma once

#include "base/diagnostic/warning.h"
#include "base/language/persona.h"

/* The Shader Models at which the checker's behaviour changes. */
enum { MODEL_WITH_HEAPS = 66, MODEL_WITH_LONG_VECTORS = 69, MODEL_WITH_MICROMAPS = 69 };

typedef struct {
    Persona persona;
    Language language;
    uint32_t model_tier; /* the Shader Model, rounded down to one of the above or to 6.0 */
    bool native_16bit;   /* -enable-16bit-types */
    bool row_major;      /* -Zpr */
    bool direct3d9;      /* -Gec, --hlsl-dx9-compatible */
    bool ignores_line_directives;
    bool expands_before_pasting; /* -flegacy-macro-expansion */
    bool keeps_index;            /* an editor will ask what each name means, errors or not */
    WarningOptions warnings;
} FrontOptions;
