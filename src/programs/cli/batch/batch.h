/* What the files of `hlspv batch` share. A batch runs many compilations in one process, and skips
 * those whose inputs and outputs are as it last left them. */
#pragma once

#include "programs/cli/cli.h"
#include "programs/client/command_list.h"

/* ---- batch/claims.c: which line writes each file ---- */

/* The outputs of the lines so far. All zeros is empty. Only a thread that holds the workers'
 * monitor may use it. */
typedef struct {
    HashMap outputs;   /* from an output_identity to the command and the line that write it */
    HashMap generated; /* from the name of a preprocessed file to the latest task that writes it */
} Claims;

typedef struct {
    const char *command;
    uint64_t line_number, task_number; /* both count from 1 */
} Claimant;

/* Claims the outputs of a planned job. If another command has claimed one, `problem` says so. */
void claims_add(Claims *claims, const hlspv_job *plan, Claimant claimant, String *problem);
/* Returns the number of the latest task that may write preprocessed source to the path, or zero. */
uint64_t claims_generator(const Claims *claims, const char *path);
void claims_free(Claims *claims);

/* ---- batch/stamps.c: whether a file is as it was ---- */

/* A hash of a file's size, times and inode, and sometimes of its text, which changes when the file
 * does. A missing file has a stamp too. It is never zero. */
typedef uint64_t Stamp;

/* How a job uses a path. Records hold these characters. */
typedef enum { USE_READ = '<', USE_READ_ANY_CASE = '~', USE_WRITE = '>' } PathUse;

/* One task's view of the disk. */
typedef struct {
    Worker *worker;
    const Claims *claims; /* null unless this task or an earlier one writes source text */
    uint64_t task_number;
} DiskView;

Stamp stamp_of_facts(FileFacts facts);
/* Call this before the job reads the path, so that the stamp is never newer than the text. */
Stamp stamp_input(const DiskView *view, const char *path, PathUse use);
/* Whether the file still has a stamp that an earlier batch recorded. */
bool stamp_holds(const DiskView *view, const char *path, PathUse use, Stamp stamp);

/* ---- batch/record.c: what each command last read and wrote, in a folder of small files ---- */

typedef struct {
    DiskView view;
    const char *folder; /* the cache folder, or null if no records are kept */
    String command;     /* the whole command, on one line */
    Stamp compiler;
    String files; /* a line for each path that the job has used so far */
} BuildRecord;

/* Whether an earlier batch ran this command with this compiler, and no file that it used has
 * changed. */
bool record_is_current(const BuildRecord *record);
/* Sets the job's reader, so that each path that the job tries is added to the record. */
void record_watch(BuildRecord *record, hlspv_job *job);
/* Call this after the job's outputs have been written. */
void record_save(BuildRecord *record, const hlspv_job *job);
void record_free(BuildRecord *record);
