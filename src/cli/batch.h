/* `hlspv batch`: many compilations in one process. */
#pragma once

#include "cli/cli.h"

/* ---- batch_list.c: the command lines of a list, which is read a piece at a time ---- */

/* A macro with several values, as in `-D QUALITY={0,1,2}`. */
typedef struct {
    char *name;
    StringList values;
    size_t start, end; /* of the braces, in the line */
    size_t chosen;
} Axis;

typedef struct {
    const char *path;
    String buffer;
    size_t position; /* in the buffer */
    uint64_t offset; /* in the file */
    bool is_all_read;
    String line;
    uint64_t line_number;
    Axis *axes;
    size_t axis_count;
    bool has_permutation; /* the line has more to give */
    String errors;        /* of reading */
} BatchList;

/* The next command line, to be freed, or null after the last. If the line is wrong, `problem` says
 * how. */
char *batch_list_next(BatchList *list, String *problem);
void batch_list_free(BatchList *list);

/* ---- batch_record.c: what each command last read and wrote, in a folder of small files ---- */

bool record_is_current(const char *folder, const char *command);
/* Keeps none if an input changed after `since`, for the job may have seen it as it was before. */
void record_save(const char *folder, const char *command, const hlspv_job *job, uint64_t since);
