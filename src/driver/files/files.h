/* The files that a job can see: those in memory, then its reader's, then the disk's. */
#pragma once

#include "front/preprocess/preprocess.h"
#include "hlspv/hlspv.h"
#include "platform/platform.h"

struct hlspv_cache {
    Context context;
    Map files;                 /* from the name of a path */
    struct CachedFile *newest; /* the same files, as a list */
    size_t forgotten_bytes;
    uint64_t editions;           /* one for each file that it has ever read */
    struct Workspace *workspace; /* null until a job compiles */
};

/* Paths in the order in which they were met, each once. */
typedef struct {
    Strings paths;
    Map seen;
} FileList;

typedef struct {
    Context *context;
    hlspv_job *job;
    NameTable names;             /* of the keys of its maps */
    Map memory, memory_any_case; /* from the name of a tidy path to a MemoryFile */
    const LoadedFile *first_added, *last_added;
    hlspv_reader *reader;
    void *reader_user;
    bool reader_searches; /* it is a resolver */
    hlspv_cache *cache;
    const char *folder; /* null, or ends in a separator */
    FileList dependencies, missing;
    FileList *shader_dependencies; /* unless null, it gets each dependency too */
    Map from_disk;                 /* by identity, the files that did not come through the cache */
    bool has_read_disk;
} Files;

LoadedFile *files_add(Files *files, const char *path, const void *bytes, size_t size);
Loader files_loader(Files *files);
/* For a file that an argument names. Reports one that cannot be read, and abandons the job. */
LoadedFile files_require(Files *files, const char *path);
/* Adds a file that was read to the list, unless that is null. */
void files_note(Files *files, FileList *list, const LoadedFile *file);
bool files_exist(Files *files, const char *path);
/* Whether the path leads to one of the dependencies, by whatever way. */
bool files_were_read(Files *files, const char *path);

/* cache.c: as disk_find and disk_read, through the job's cache. */
bool cache_load(const Files *files, const FileRequest *request, LoadedFile *file);
/* Forgets the files with the path's last part for a name, in any letter case; or with null, all. */
void cache_forget(hlspv_cache *cache, const char *path);
/* Drops all its files if they take too much memory. No job of the cache may be reading one. */
void cache_trim(hlspv_cache *cache);

/* disk.c: the path is relative to `folder`, which may be null. */
const char *disk_path(Context *context, const char *folder, const char *path);
/* What all paths to a file have in common. Null if there is none, or its file system cannot say. */
const char *disk_identity(Context *context, FileFacts facts);
/* False if there is nothing. Until disk_read, the file has the length of its text but no bytes. */
bool disk_find(Context *context, const char *folder, const FileRequest *request, LoadedFile *file);
/* Leaves alone a file that has a problem. */
void disk_read(Context *context, const char *folder, LoadedFile *file);
