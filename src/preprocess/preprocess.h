/* The C preprocessor, with DXC's predefined macros and pragmas. */
#pragma once

#include "preprocess/decode.h"
#include "preprocess/token.h"

typedef struct {
    Buffer contents;      /* as saved; lives as long as the Context, and may be changed */
    const char *path;     /* as it is really spelt */
    const char *identity; /* the same for every path to one file */
    const char *problem;  /* why something that exists cannot be read; otherwise null */
} LoadedFile;

/* Where included files come from. */
typedef struct {
    /* False if there is nothing at the path, in which folders are separated by `/`. */
    bool (*load)(void *user, const char *path, bool ignore_case, LoadedFile *file);
    void *user;
} Loader;

/* The tokens end with TOKEN_END. Adds the path of each included file to `dependencies`, once. */
Tokens preprocess(Context *context, const LoadedFile *main_file, Loader loader,
                  Strings *dependencies);

/* Appends source text that preprocesses to the same tokens on the same lines. */
void tokens_print(Context *context, Tokens tokens, Text *text);
