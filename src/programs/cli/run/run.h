/* What `hlspv run` offers to the other commands: a whole run in memory, the flags that steer the
 * runner, and the text of values and faults. */
#pragma once

#include "hlspv/run.h"
#include "programs/cli/cli.h"

/* ---- run.c ---- */

/* The owner frees both strings. */
typedef struct {
    ExitStatus status;
    String output, errors; /* what the command would print to each stream */
} RunOutcome;

/* Compiles and runs on the caller's thread, and writes no file. `line` is split as a response file
 * is, and lacks the word `run`; the `extra` arguments follow it. Relative paths start from
 * `folder`. The compiler's reader gets the folder as its `user`. Those three may be null. */
RunOutcome run_in_memory(const char *line, const StringList *extra, const char *folder,
                         hlspv_reader *reader, hlspv_cache *cache);

/* ---- flags.c ---- */

/* The compiler's flags with which a module keeps the source's meaning, lines and names, for
 * hlspv_add_defaults. */
extern const char run_compiler_defaults[];

/* The values of --wave-size, --allow, --max-steps and --max-memory. Each may be null or empty. */
typedef struct {
    const char *wave_size, *most_steps, *most_memory;
    StringList allowed;
} RunnerFlags;

/* Sets those fields of the state. If a value is wrong, it says why in `errors`. */
bool runner_flags_apply(const RunnerFlags *flags, hlspv_run_state *state, String *errors);

/* ---- faults.c ---- */

/* Shows a fault as the compiler shows an error, with the source's line, which is sought from
 * `folder` if that is not null. `thread` is the word for who is to blame, such as "pixel". */
void fault_print(String *text, const hlspv_fault *fault, const char *thread, const char *folder,
                 bool has_colour);

/* ---- values.c ---- */

/* Prints a value on one line, as `1.5`, `(1, 2)` or `{a = 1, b = [2, 3]}`. The `size` bounds an
 * array of no fixed length. */
void value_print(String *text, const hlspv_run_type *type, const void *bytes, size_t size);

/* ---- session.c ---- */

/* Whether the path has this ending, in any letter case. */
bool path_has_ending(const char *path, const char *ending);
