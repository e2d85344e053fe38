/* What the files of this folder share. */
#pragma once

#include "base/lasting.h"
#include "front/resume/resume.h"

/* What has been kept under one set of the options that the front end reads. */
typedef struct Shelf {
    struct Shelf *next;
    FrontOptions options;
    Map passages;
    struct Snapshot *root; /* of the snapshots; it has no tokens */
} Shelf;

/* A snapshot is full of pointers, so it is put back where it was taken, and the tokens that it
 * points to are always in the same place too. */
typedef struct {
    char *block; /* holds the three parts */
    char *preprocessing, *parsing;
    Token *tokens;
    size_t parsing_bytes;
    uint32_t token_capacity;
} Bench;

/* The pieces of memory that all the shelves' snapshots are made of. */
typedef struct {
    struct Snapshot *newest; /* of those that have pieces */
    struct Piece *free;
    size_t made, largest; /* pieces in all, and in the largest snapshot */
} Stock;

struct Workspace {
    Allocator allocator;
    Lasting lasting;
    Shelf *shelves;
    Stock stock;
    Bench bench;
    size_t wanted_parsing_bytes; /* these two make the bench larger for the next compilation */
    uint32_t wanted_tokens;
    size_t total_when_lent, most_added; /* of the lasting memory */
    long is_lent; /* atomic, since a job may be destroyed while the next one runs */
};

/* workspace.c */
/* The shelf for these options, which may be a new one. */
Shelf *workspace_shelf(Workspace *workspace, const FrontOptions *options);
