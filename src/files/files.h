/* The files that a job can see: those in memory, then its reader's, then the disk's. */
#pragma once

#include "hlspv/hlspv.h"
#include "preprocess/preprocess.h"

struct hlspv_cache {
    Context context;
    Map files; /* from the name of a path */
};

typedef struct {
    Context *context;
    hlspv_job *job;
    Map memory, memory_any_case; /* from the name of a tidy path to a LoadedFile */
    const LoadedFile *first_added, *last_added;
    hlspv_reader *reader;
    void *reader_user;
    hlspv_cache *cache;
    const char *folder; /* null, or ends in a separator */
    Strings dependencies;
    Map seen; /* the identities of the dependencies */
} Files;

void files_add(Files *files, const char *path, const void *bytes, size_t size);
Loader files_loader(Files *files);
/* For a file that an argument names. Reports one that cannot be read, and abandons the job. */
LoadedFile files_require(Files *files, const char *path);
bool files_exist(Files *files, const char *path);

/* disk.c: the path is relative to `folder`, which may be null. */
const char *disk_path(Context *context, const char *folder, const char *path);
bool disk_load(Context *context, const char *folder, const char *path, bool ignore_case,
               LoadedFile *file);
