/* The files that a job can see. A path is looked for among those added in memory, then by asking
 * the caller's reader, then on disk. */
#pragma once

#include "front/preprocess/preprocess.h"
#include "hlspv/hlspv.h"
#include "platform/platform.h"

struct hlspv_cache {
    Context context;
    Map files;                 /* from a request's folder and path, as a Name, to its CachedFile */
    struct CachedFile *newest; /* the same files, as a list */
    size_t forgotten_bytes;    /* still held by files that have been forgotten */
    uint64_t editions;         /* counts the files ever read, so that each read has a new number */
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
    NameTable names;             /* interns the keys of the maps below */
    Map memory, memory_any_case; /* from the name of a tidy path to a MemoryFile */
    const LoadedFile *first_added, *last_added;
    hlspv_reader *reader;
    void *reader_user;
    bool reader_searches; /* the reader was set by hlspv_set_resolver */
    hlspv_cache *cache;
    const char *folder; /* null, or ends in a separator */
    FileList dependencies, missing;
    VEC(Inclusion) inclusions;     /* in order, for a replay */
    FileList *shader_dependencies; /* the current shader's own list, if it has one */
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
/* Whether the path names a file that the job has read, under this or any other name. */
bool files_were_read(Files *files, const char *path);

/* cache.c: as disk_find and disk_read, through the job's cache. */
bool cache_load(const Files *files, const FileRequest *request, LoadedFile *file);
/* Forgets every file whose name, without its folder and in any letter case, is that of `path`. Null
 * forgets all. */
void cache_forget(hlspv_cache *cache, const char *path);
/* Drops all its files if they take too much memory. No job of the cache may be reading one. */
void cache_trim(hlspv_cache *cache);

/* disk.c: the path is relative to `folder`, which may be null. */
const char *disk_path(Context *context, const char *folder, const char *path);
/* A key that is the same for every path to one file, made from its volume and inode. Null if there
 * is no such file, or its file system has no inodes. */
const char *disk_identity(Context *context, FileFacts facts);
/* False if nothing is at the path. Until disk_read, the file has the length of its text but no
 * bytes. */
bool disk_find(Context *context, const char *folder, const FileRequest *request, LoadedFile *file);
/* Reads and decodes a file that disk_find found, unless it already has a `problem`. */
void disk_read(Context *context, const char *folder, LoadedFile *file);
