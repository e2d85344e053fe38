/* Source files and locations. All the files of a compilation are laid end to end in one space of
 * offsets, so that a Loc is 32 bits. The upper half of that space is for tokens from macro bodies:
 * there a Loc is an index into the Context's expansions. */
#pragma once

#include "base/vector.h"

#include <string.h>

typedef struct {
    uint32_t offset; /* of the first line it applies to */
    uint32_t line;
    const char *path;
} LineMark;

/* From here on, this pragma about warnings is in force, or none. */
typedef struct {
    Loc loc;
    const struct WarningPragma *pragma;
} PragmaMark;

typedef struct {
    const char *path;
    const char *bytes; /* followed by a zero byte */
    uint32_t length;
    uint32_t index;          /* among the Context's sources */
    Loc start;               /* byte i is at start + i */
    Words line_starts;       /* found on first use */
    Words *kept_line_starts; /* the same for all the compilations of a cache, or null */
    VEC(LineMark) marks;
    VEC(PragmaMark) pragmas;
    Loc included_at; /* the #include that read it, if one did */
    bool is_repeat;  /* a file has a Source for each time that it is read */
} Source;

/* False for the generated text that defines the built-in macros and those of -D. */
static inline bool source_is_file(const Source *source)
{
    return strcmp(source->path, "<command line>") != 0;
}

/* A token that came from a macro's body has a Loc of its own, from FIRST_EXPANDED_LOC on. */
typedef struct {
    Loc spelling; /* the token, in the body */
    Loc outer;    /* the macro's name where it is used, which may itself be an expansion */
    Loc use;      /* the end of that chain, in a file */
} Expansion;

#define FIRST_EXPANDED_LOC ((Loc)1 << 31)
/* Past this many expansions, a token just gets the Loc of its macro's use. */
enum { MOST_EXPANSIONS = 1 << 20 };

/* A location as people read it. Lines and columns count from 1; NO_LOC gives all zeros. */
typedef struct {
    const Source *source;
    const char *path; /* this and `line` obey #line */
    uint32_t line, line_in_file, column;
    const char *line_text;
    uint32_t line_length;
} Position;

/* The path and the bytes must live as long as the Context. */
Source *source_add(Context *context, const char *path, const char *bytes, size_t length);
/* Adds a source that is read by the #include at `at`. `edition` is a version stamp, or zero for
 * none: a cache takes texts with equal stamps to be equal without comparing them. */
Source *source_include(Context *context, const char *path, const char *bytes, size_t length,
                       uint64_t edition, Loc at);
/* The source that holds a place, or the use of the macro that it came from. */
Source *source_at(const Context *context, Loc loc);
/* The file name, without folders, of the header that holds a place. Null if the place is in the
 * main file, or in none. */
const char *source_header_name(const Context *context, Loc loc, const char *main_path);
/* Records a #line: the line that begins at `loc` has this number and, unless null, this path.
 * A mark at or before the source's latest is ignored. */
void source_mark_line(Context *context, Loc loc, uint32_t line, const char *path);
/* A new Loc, for a token that the macro named at `outer` produced. */
Loc source_expand(Context *context, Loc spelling, Loc outer);
/* Null for a place in a file. */
const Expansion *source_expansion(const Context *context, Loc loc);
/* The place in a file that a Loc stands for. */
Loc source_use(const Context *context, Loc loc);
/* Where the token is written: for one of a macro, in the macro's body. */
Loc source_spelling(const Context *context, Loc loc);
/* The file, line and column of a Loc. For a token from a macro's body, those of the macro's use. */
Position source_position(Context *context, Loc loc);
