/* `hlspv batch`: many compilations in one process. */
#pragma once

#include "programs/cli/cli.h"
#include "programs/client/command_list.h"

/* ---- batch/claims.c: which line writes each file ---- */

/* All zeros is empty. Only a thread that is in the workers' monitor may use it. */
typedef struct {
    HashMap outputs;   /* from an output_place to the command and the line that write it */
    HashMap generated; /* from the name of a preprocessed file to the latest task that writes it */
} Claims;

typedef struct {
    const char *command;
    uint64_t line_number, task_number; /* both count from 1 */
} Claimant;

/* Says in `problem` if another command has claimed one of the planned job's outputs. */
void claims_add(Claims *claims, const hlspv_job *plan, Claimant claimant, String *problem);
/* The number of the latest task that may write source text to the path, or zero. */
uint64_t claims_generator(const Claims *claims, const char *path);
void claims_free(Claims *claims);

/* ---- batch/stamps.c: whether a file is as it was ---- */

/* A hash of what a path leads to, which may be nothing. It is never zero. */
typedef uint64_t Stamp;

/* How a job uses a path. Records hold these characters. */
typedef enum { USE_READ = '<', USE_READ_ANY_CASE = '~', USE_WRITE = '>' } PathUse;

/* One task's view of the disk. */
typedef struct {
    Worker *worker;
    const Claims *claims; /* null unless a task so far writes source text */
    uint64_t task_number;
} DiskView;

Stamp stamp_of_facts(FileFacts facts);
/* Call this before the job reads the path, so that the stamp is never newer than the text. */
Stamp stamp_input(const DiskView *view, const char *path, PathUse use);
bool stamp_holds(const DiskView *view, const char *path, PathUse use, Stamp stamp);

/* ---- batch/record.c: what each command last read and wrote, in a folder of small files ---- */

typedef struct {
    DiskView view;
    const char *folder; /* null if nothing is remembered */
    String heading;     /* one line, which says what is run */
    Stamp compiler;
    String files; /* a line for each path that the job has used so far */
} Record;

bool record_is_current(const Record *record);
/* Has the job note in the record each path that it looks at. */
void record_watch(Record *record, hlspv_job *job);
/* The job's outputs have been written. */
void record_save(Record *record, const hlspv_job *job);
void record_free(Record *record);
