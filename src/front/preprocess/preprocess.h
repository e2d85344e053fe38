/* The C preprocessor, with DXC's predefined macros and pragmas. */
#pragma once

#include "front/preprocess/decode.h"
#include "front/preprocess/landmark.h"
#include "front/preprocess/lexer.h"

/* One place where a file may be. */
typedef struct {
    const char *path;
    const char *name;     /* as the #include spells it */
    const char *includer; /* null for a main file */
    uint32_t depth;
    bool is_angled, ignore_case;
} FileRequest;

typedef struct {
    Buffer text;          /* decoded; lives at least as long as the Context */
    const char *path;     /* as it is really spelt */
    const char *identity; /* the same for every path to one file */
    uint64_t edition;     /* unless zero, the same only for the same text, in one cache */
    const char *problem;  /* why something that exists cannot be read; otherwise null */
} LoadedFile;

/* Where included files come from. */
typedef struct {
    /* False if there is nothing at the path. */
    bool (*load)(void *user, const FileRequest *request, LoadedFile *file);
    void *user;
    bool searches; /* it is asked once at each #include, with the name for the path */
} Loader;

/* Tokens of the result, from the end of the stretch before, of which a cache may have a copy. */
typedef struct {
    const Token *kept; /* or null */
    uint32_t end;
    Loc shift; /* from the Locs of the copy's expansions to the result's */
} Stretch;

typedef VEC(Stretch) Stretches;

static inline Loc shift_expanded(Loc loc, Loc shift)
{
    return loc < FIRST_EXPANDED_LOC ? loc : loc + shift;
}

/* The end of a run of tokens that came from one file, under the same pragmas about warnings. Equal
 * tokens with equal seams mean the same to the parser. */
typedef struct {
    uint32_t end; /* a number of tokens */
    Loc source;
    const Name *warnings; /* the key of the latest WarningPragma, or null */
    Stretches stretches;
} Seam;

typedef VEC(Seam) Seams;

/* A pragma that leaves no trace in the tokens, and that whoever reads them as text may need. */
typedef struct {
    uint32_t next_token;
    Lexer words; /* just past the word `pragma` */
} Pragma;

typedef VEC(Pragma) Pragmas;

typedef struct {
    Tokens tokens;        /* they end with TOKEN_END */
    Tokens stage_pragmas; /* the word in each `#pragma shader_stage(word)` */
    Seams seams;          /* only with a cache */
    Landmarks landmarks;
    Pragmas pragmas;
} Preprocessed;

/* What a cache offers. All zeros is nothing. */
typedef struct {
    Map *passages; /* in the Context's Lasting, and from compilations with the same options */
    Tokens room;   /* where the result goes, if it fits; nothing else may write there */
} Reuse;

Preprocessed preprocess(Context *context, const LoadedFile *main_file, Loader loader, Reuse reuse);

/* Appends source text that preprocesses to the same tokens and pragmas on the same lines. */
void preprocessed_print(Context *context, const Preprocessed *input, Text *text);
