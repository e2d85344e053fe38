/* Command lines as `hlspv batch` and `hlspv golden` take them: in a list, and with permutations. */
#pragma once

#include "programs/client/client.h"

/* ---- permutations.c ---- */

/* A macro with several values, as in `-D QUALITY={0,1,2}`. */
typedef struct {
    char *name; /* in braces, as the rest of the line refers to it */
    StringList values;
    size_t start, end; /* of the braces around its values, in the line */
    size_t chosen;
} Axis;

/* All zeros has none. */
typedef struct {
    const char *line; /* not its own */
    Axis *axes;
    size_t axis_count;
    bool has_more;
} Permutations;

void permutations_start(Permutations *p, const char *line);
/* The next command line, to be freed, or null after the last. */
char *permutations_next(Permutations *p);
void permutations_free(Permutations *p);

/* ---- list.c ---- */

typedef struct {
    const char *path;
    bool writes; /* the commands' outputs will be written */
    String buffer;
    size_t position; /* in the buffer */
    uint64_t offset; /* in the file */
    bool is_all_read;
    String line;
    uint64_t line_number;
    Permutations permutations; /* of the line */
    String errors;             /* of reading */
} CommandList;

/* The next command line, to be freed, or null after the last. If the line is wrong, `problem` says
 * how. */
char *command_list_next(CommandList *list, String *problem);
void command_list_free(CommandList *list);

/* The line without the program's name, which it may begin with. */
const char *command_arguments(const char *command);
/* A job that has the line's arguments, and then the extra ones. */
hlspv_job *command_job(const char *command, const StringList *extra);
/* Whether --must-fail is among its arguments. */
bool command_must_fail(const char *command);
