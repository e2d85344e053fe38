/* Source files, laid end to end in one space of offsets so that a location is 32 bits. */
#pragma once

#include "base/vector.h"

typedef struct {
    uint32_t offset; /* of the first line it applies to */
    uint32_t line;
    const char *path;
} LineMark;

typedef struct {
    const char *path;
    const char *bytes; /* followed by a zero byte */
    uint32_t length;
    uint32_t index;    /* among the Context's sources */
    Loc start;         /* byte i is at start + i */
    Words line_starts; /* found on first use */
    VEC(LineMark) marks;
} Source;

/* A location as people read it. Lines and columns count from 1; NO_LOC gives all zeros. */
typedef struct {
    const Source *source;
    const char *path; /* this and `line` obey #line */
    uint32_t line, line_in_file, column;
    const char *line_text;
    uint32_t line_length;
} Position;

/* Neither the path nor the bytes are copied. */
Source *source_add(Context *context, const char *path, const char *bytes, size_t length);
/* Records a #line: the line that begins at `loc` has this number and, unless null, this path.
 * A mark at or before the file's latest is ignored, as when a file is included again. */
void source_mark_line(Context *context, Loc loc, uint32_t line, const char *path);
Position source_position(Context *context, Loc loc);
