/* Reads a list of command lines, as `hlspv batch`, `hlspv golden --list` and the language server
 * take it. Start one as `CommandList list = {.path = path}`. */
#pragma once

#include "hlspv/hlspv.h"
#include "programs/client/permutations.h"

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

/* Returns the next command line, to be freed, or null after the last. A line with permutations
 * gives one command for each. If the line is wrong, `problem` says how. */
char *command_list_next(CommandList *list, String *problem);
void command_list_free(CommandList *list);

/* Returns the line without the word `hlspv`, which it may begin with. */
const char *command_arguments(const char *command);
/* Returns what follows the first argument if that is this word, and otherwise null. */
const char *command_after(const char *command, const char *word);
/* A job that has the line's arguments, and then the extra ones. */
hlspv_job *command_job(const char *command, const StringList *extra);
/* Whether --must-fail is among the command's arguments. */
bool command_must_fail(const char *command);
