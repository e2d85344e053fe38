/* Writes output files, so that no reader ever sees part of one. */
#pragma once

#include "hlspv/hlspv.h"
#include "programs/client/strings.h"

/* Whether the path names a file descriptor, as /dev/stdout and /dev/fd/3 do. A null path means
 * standard output. */
bool names_descriptor(const char *path, uint32_t *descriptor);
/* Follows the path for as long as it is a symbolic link, and returns the end of the chain, to be
 * freed. Returns null if the links form a loop. */
char *follow_links(const char *path);
/* Returns a hash that all paths to one output file share, whether or not the file exists yet. It is
 * zero for a descriptor or a device, which several outputs may share. */
uint64_t output_identity(const char *path, bool makes_folders);
/* Replaces all the files. If one cannot be written, it adds the reason to `errors` and changes
 * none. Missing folders are made if `makes_folders` is set. */
bool write_files(const hlspv_output *files, size_t count, bool makes_folders, String *errors);
bool write_file(const char *path, const void *bytes, size_t size, String *errors);
void make_parent_folders(char *path);
/* Calls write_files with all of a job's outputs. */
bool write_outputs(const hlspv_job *job, bool makes_folders, String *errors);
