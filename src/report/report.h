/* The reports on finished modules: reflection, host headers and explanations. Each takes one
 * module, or the stages of a pipeline in order. */
#pragma once

#include "mapping/interface/interface.h"

typedef struct {
    const Interface *interface;
    Words words;
} Module;

typedef VEC(Module) Modules;

/* The JSON that docs/reflection.md describes. `locs` is as for explain_text. */
void reflect_json(Context *context, const Modules *modules, Text *text, Words *locs);

/* The structs and constants that docs/host-headers.md describes, in the language that the path's
 * ending names. A null path is standard output, and gets C. */
void host_header(Context *context, const Modules *modules, const char *path, Text *text);

/* Why each built-in, location, binding and offset is what it is. Unless `locs` is null, it gets for
 * each line of text the place in the source that the line is about, or NO_LOC. */
void explain_text(Context *context, const Modules *modules, Text *text, Words *locs);
/* That explanation as one page with a diagram, which loads nothing and runs nothing. */
void explain_html(Context *context, const Modules *modules, Text *text);
/* What a semantic becomes at every signature point, as text or as a page. Reports one that does not
 * exist. */
void explain_semantic(Context *context, const char *semantic, bool is_html, Text *text);
