/* Writes output files, so that no reader ever sees part of one. */
#pragma once

#include "hlspv/hlspv.h"
#include "programs/client/strings.h"

/* Whether it is a path such as /dev/stdout, or the null that means the same. */
bool names_descriptor(const char *path, uint32_t *descriptor);
/* Where the path's own symbolic links lead, to be freed. Null if they go round in a loop. */
char *follow_links(const char *path);
/* A hash that all paths to one output share, whether or not it exists yet. Zero for a descriptor or
 * a device, which is written to and never replaced. */
uint64_t output_place(const char *path, bool makes_folders);
/* Replaces the files, or if one cannot be written adds why to `errors` and changes none. No
 * reader ever sees part of one. Missing folders are made if `makes_folders`. */
bool write_files(const hlspv_output *files, size_t count, bool makes_folders, String *errors);
bool write_file(const char *path, const void *bytes, size_t size, String *errors);
void make_parent_folders(char *path);
/* The same for all of a job's outputs. */
bool write_outputs(const hlspv_job *job, bool makes_folders, String *errors);
