/* What golden files share. A record is the text of one declaration of a header, or of the header's
 * resources, and its id is the hash of that text. A golden file names the records that its shader
 * reaches, and RESULTS/headers/NAME.shared holds those of each header:
 *
 *     == AST from fog.hlsli                          == 8c1f03a2b7d94e60
 *     8c1f03a2b7d94e60 function float fog            function float fog
 *                                                      parameter in float depth
 *
 * A header has several records of one declaration where cases see it with other macros, or where
 * only some shaders have been updated. No record is ever changed, so recording one shader cannot
 * disturb another. */
#pragma once

#include "programs/cli/cli.h"

#define GOLDEN_MARK "hlspv golden file, "
#define GOLDEN_FORMAT GOLDEN_MARK "format 2"
/* That of 0.1.0 and 0.2.0, in which each case holds the whole dump and nothing is shared. */
#define WHOLE_FORMAT GOLDEN_MARK "format 1"

typedef struct SharedHeader SharedHeader;

typedef struct {
    const SharedHeader *header;
    uint64_t id;
    char *text;
    char *label;   /* the start of the text, which says what is declared */
    bool is_named; /* by a golden file, as the latest store_mark_named found */
} SharedRecord;

/* Headers of one name share this, in whatever folder and letter case. */
struct SharedHeader {
    char *name; /* as it was first met */
    char *key;  /* the name in lower case, made safe for any file system */
    SharedRecord **records;
    size_t count, size; /* `size` is the bytes of their texts */
    bool is_unsaved;    /* it has a record that its file lacks */
};

/* All zeros is empty. */
typedef struct {
    SharedHeader **headers;
    size_t count;
    HashMap places; /* of each header among these, and of each record in its header, plus one */
    size_t unsaved_size; /* of the headers that are unsaved */
} SharedRecords;

/* ---- records.c: in memory ---- */

/* Adds the record unless it is there. */
const SharedRecord *shared_add(SharedRecords *shared, const char *header, const char *text,
                               size_t length);
/* Null if there is none. */
SharedRecord *shared_find(const SharedRecords *shared, const char *header, uint64_t id);
/* Returns a record of `wanted` that `shared` lacks, or null. */
const SharedRecord *shared_find_missing(const SharedRecords *shared, const SharedRecords *wanted);
void shared_add_all(SharedRecords *shared, const SharedRecords *more);
void shared_free(SharedRecords *shared);

/* If the line is the heading of a header's part, returns the header's name, to be freed. */
char *shared_header_of(const char *line);
/* The length of the record at the start of the text: a line, and the indented lines below it. */
size_t shared_record_length(const char *text);
/* Moves the headers' parts of a dump into `shared`, and leaves a line that names each record. */
void shared_extract(SharedRecords *shared, String *text);

/* ---- sources.c ---- */

/* Moves the text that a case's modules embed of each file, but for the one named, into a part of
 * its own at the end of the dump. */
void sources_set_apart(String *dump, const char *own_name);

/* ---- store.c: in the folder of results ---- */

/* A golden file that waits to be written. */
typedef struct {
    char *path;
    char *former_path; /* of a file that it replaces, or null */
    String text;
} WaitingFile;

typedef struct {
    const char *results;
    SharedRecords records;
    WaitingFile *waiting;
    size_t waiting_count, waiting_size;
} GoldenStore;

/* Returns the file without carriage returns. The bytes are null if there is no such file. */
String golden_read_text(const char *path, String *errors);
void golden_remove(const char *path, String *errors);

void store_read(GoldenStore *store, String *errors);
/* The path of the header's file, to be freed. */
char *store_path(const GoldenStore *store, const SharedHeader *header);
/* Takes over a golden file, to be written after the records that it names. */
void store_put(GoldenStore *store, WaitingFile file, const SharedRecords *records, String *errors);
/* Writes all that waits. */
void store_flush(GoldenStore *store, String *errors);
/* Sets `is_named` from every golden file in the folder. Returns false if one could not be seen,
 * for then any record may still be needed. */
bool store_mark_named(GoldenStore *store);
/* Rewrites the headers' files with only the records that are named, and removes any with none. */
void store_prune(const GoldenStore *store, String *errors);
void store_free(GoldenStore *store);
