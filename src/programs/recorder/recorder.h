/* HLSPV_RECORD, for the command under the name `dxc` and for libdxcompiler. Its folder holds:
 *
 *     shaders.list        a batch list, with a line for each compilation
 *     sources/HASH/NAME   each text that was not on disk
 *     index/HASH          where each line begins in the list
 *     modules/            what a replay writes
 *
 * Whoever writes any of these holds a lock on the list, which dies with its process. */
#pragma once

#include "hlspv/hlspv.h"
#include "platform/places.h"
#include "programs/client/strings.h"

/* Adds a job that has run to the record, if the variable names a folder. A failure is reported on
 * standard error, once in a process, and has no other effect. */
void recorder_add(hlspv_job *job);

/* The rest is for the recorder's own files. Each function needs the lock, and on a failure says why
 * in `errors`. */

/* sources.c: as an hlspv_saver. The path is to be freed. */
char *recorder_save_source(const char *folder, const char *name, const char *text, size_t size,
                           uint32_t copy, String *errors);
/* A name that every file system takes, made from any other. To be freed. */
char *recorder_safe_name(const char *name, size_t length);

/* lines.c: appends the line, which ends in a line feed, unless the list has it. Returns a problem.
 */
const char *recorder_add_line(const char *folder, const char *list, FileLock lock,
                              const char *line);
