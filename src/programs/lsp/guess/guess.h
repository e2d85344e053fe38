/* How the server guesses the flags of a shader that has no command. It checks the file as a
 * library, reads the first error, and tries the flags that might remove it, until none is left. */
#pragma once

#include "programs/lsp/server.h"

/* The flags that a guess has settled on, beyond those that every guess has. */
typedef struct {
    const char *language; /* the operand of -HV, or null */
    bool has_16_bits;
    Strings macros; /* each is NAME=VALUE */
} GuessedFlags;

/* What is remembered of a shader, so that a keystroke does not repeat the search. */
typedef struct {
    GuessedFlags flags;
    const char *stated;   /* the user's flags at the last search; null before the first */
    const char *given_up; /* the error for which that search found no remedy, or null */
    bool had_misfit;      /* that search ended with a macro that does not suit the files */
} Guess;

/* Macros to define together. Each is NAME=VALUE. */
typedef VEC(Strings) MacroSets;

/* errors.c: reads the errors of the latest job. */

typedef enum {
    CAUSE_OTHER,
    CAUSE_UNKNOWN_NAME,
    CAUSE_ERROR_DIRECTIVE,
    CAUSE_MISSING_FILE,
    CAUSE_FLAG_MACRO, /* it is in what a -D expanded to */
} ErrorCause;

typedef struct {
    ErrorCause cause;
    const char *key;   /* the place and the message, by which another job's error is the same */
    const char *name;  /* that is unknown */
    bool is_type;      /* that name stands where a type would */
    bool is_macro;     /* it looks like a macro's, and like no misspelling of a known one */
    bool is_near_miss; /* a small change would mend it */
    bool is_in_open_file;
    Loc loc;
    const char *line; /* the start of `key` */
} ProbeError;

typedef VEC(ProbeError) ProbeErrors;

/* The result is in the server's scratch memory. */
ProbeErrors errors_of_job(Server *server);

/* Whether a macro, as NAME=VALUE, does not suit the latest job: no file has its name, or one
 * defines it. */
bool macro_is_misfit(Server *server, const char *macro);

/* conditions.c */

/* Returns the macros under which the latest job's files would declare the unknown name, or would
 * not reach the #error, with the likeliest first. */
MacroSets conditions_against(Server *server, const ProbeError *error);
/* Returns each macro that those files test and that is named for HLSL or Vulkan, as a set of one.
 */
MacroSets conditions_for_target(Server *server);

/* search.c */

/* Returns the shader's flags. The latest job is then a check of the shader with them. */
GuessedFlags search_flags(Server *server, const char *path);

/* recipes.c */

/* The recipe that only checks the file, as a library. */
Recipe guess_probe(Server *server, const char *path, const GuessedFlags *flags);
/* Returns the flags that the user has given for the shader, in hlspv.flags and in the settings, or
 * "" if there is neither. */
const char *guess_stated_flags(Server *server, const char *path);

/* stage.c */

/* Returns the stage that a name such as `blur_cs.hlsl` or `skyPS.hlsl` suggests, or STAGE_NONE. */
Stage stage_from_name(Context *context, const char *path);
