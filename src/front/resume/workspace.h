/* The inside of a Workspace, which workspace.c creates and snapshot.c fills. */
#pragma once

#include "base/lasting.h"
#include "front/resume/resume.h"

/* The saved work of the jobs that have one value of FrontOptions. Other jobs cannot use it. */
typedef struct Partition {
    struct Partition *next;
    FrontOptions options;
    Map passages;
    struct Snapshot *root; /* of the tree of snapshots; it stands for the empty input */
} Partition;

/* The memory that every compilation of a workspace runs in. A snapshot is a raw copy of the
 * checker's arena, full of pointers into that arena and into the token array. Those stay valid only
 * because each compilation has its arena and its tokens at these same addresses. */
typedef struct {
    char *block; /* one allocation, which holds the parts below */
    char *preprocessing, *parsing;
    /* The first memory that the preprocessor uses, and the first of the Lasting. */
    char *preprocessing_head, *lasting_head;
    Token *tokens;
    size_t parsing_bytes;
    uint32_t token_capacity;
} WorkArea;

/* The pages that hold the snapshots' copies of memory, for all partitions together. */
typedef struct {
    struct Snapshot *newest; /* the list of live snapshots, linked by `older` */
    struct SnapshotPage *free;
    size_t allocated, largest; /* pages in all, and in the largest snapshot so far */
} PagePool;

struct Workspace {
    Allocator allocator;
    Lasting lasting;
    Partition *partitions;
    PagePool pool;
    WorkArea area;
    /* If a compilation overflows the area, it raises one of these, and the next gets a larger
     * area. */
    size_t wanted_parsing_bytes;
    uint32_t wanted_tokens;
    /* Bytes of `lasting` that were in use at the start of this loan, and the most that one
     * compilation has added. */
    size_t used_when_lent, most_added;
    long is_lent; /* atomic, since a job may be destroyed while the next one runs */
};

/* Finds the partition for these options, or adds an empty one. */
Partition *workspace_partition(Workspace *workspace, const FrontOptions *options);
