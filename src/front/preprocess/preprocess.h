/* The C preprocessor, with DXC's predefined macros and pragmas. It turns a main file and all that
 * it includes into one array of tokens. preprocessor.h explains how. */
#pragma once

#include "front/preprocess/decode.h"
#include "front/preprocess/landmark.h"
#include "front/preprocess/lexer.h"

/* Asks a Loader for the file at one of the paths that an #include may mean. */
typedef struct {
    const char *path;
    const char *name;     /* as the #include spells it */
    const char *includer; /* null for a main file */
    uint32_t depth;
    bool is_angled, ignore_case;
} FileRequest;

typedef struct {
    FileText text;        /* decoded; lives at least as long as the Context */
    const char *path;     /* in the letter case that the file system has */
    const char *identity; /* the same for every path to one file */
    /* A version stamp, or zero for none. Within one cache, equal stamps mean equal text, which
     * spares comparing the bytes. */
    uint64_t edition;
    const char *problem; /* why something that exists cannot be read; otherwise null */
} LoadedFile;

/* The outcome of one #include or __has_include. */
typedef struct {
    const char *includer, *name;
    const LoadedFile *found; /* null for none, and for a built-in header */
} Inclusion;

/* Where included files come from. */
typedef struct {
    /* False if there is nothing at the path. */
    bool (*load)(void *user, const FileRequest *request, LoadedFile *file);
    void *user;
    /* The loader does its own searching. It is asked once for each #include, with the name as the
     * path, and not once for each folder. */
    bool searches;
    void (*note)(void *user, Inclusion inclusion); /* may be null */
} Loader;

/* Consecutive tokens of the result, from the end of the previous run up to `end`. If they are a
 * passage's, the cache has a copy, and snapshots compare and keep that pointer and not the
 * tokens. */
typedef struct {
    const Token *kept; /* the cache's copy, or null */
    uint32_t end;
    Loc shift; /* what to add to the copy's macro-expansion Locs to get the result's */
} TokenRun;

typedef VEC(TokenRun) TokenRuns;

/* Locs of macro expansions are numbered as they are made, so those of a replayed passage must be
 * renumbered. Locs in files are the same in every compilation of a cache. */
static inline Loc shift_expanded(Loc loc, Loc shift)
{
    return loc < FIRST_EXPANDED_LOC ? loc : loc + shift;
}

/* A point in the result where a file begins or ends, or where the warning pragmas change. The last
 * is past TOKEN_END. The parser's snapshots are taken at seams. Two inputs with equal tokens and
 * seams parse alike. */
typedef struct {
    uint32_t end; /* the number of tokens before it */
    /* The start of the Source that the tokens since the previous seam came from. */
    Loc source_start;
    const Name *warnings_key; /* of the WarningPragma in force before the seam, or null */
    TokenRuns runs; /* they cover the tokens since the previous seam; there is at least one */
} Seam;

typedef VEC(Seam) Seams;

/* A pragma whose effect does not show in the tokens, kept so that -P can print it again. */
typedef struct {
    uint32_t next_token; /* the index in the result of the token that follows the pragma */
    Lexer lexer;         /* just past the word `pragma` */
} Pragma;

typedef VEC(Pragma) Pragmas;

typedef struct {
    Tokens tokens;        /* they end with TOKEN_END */
    Tokens stage_pragmas; /* the word in each `#pragma shader_stage(word)` */
    Seams seams;          /* only with a cache */
    Landmarks landmarks;
    Pragmas pragmas;
} Preprocessed;

/* What a cache lends to the preprocessor. It is all zeros without a cache. */
typedef struct {
    Map *passages;     /* by starting Loc; recorded by compilations with the same FrontOptions */
    Tokens token_area; /* the result is built here if it fits; nothing else may write here */
} PreprocessorCache;

Preprocessed preprocess(Context *context, const LoadedFile *main_file, Loader loader,
                        PreprocessorCache cache);

/* Appends source text that preprocesses to the same tokens and pragmas on the same lines. */
void preprocessed_print(Context *context, const Preprocessed *input, Text *text);
