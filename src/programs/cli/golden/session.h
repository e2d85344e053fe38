/* The state of one run of `hlspv golden`, and of each shader's test in it. */
#pragma once

#include "programs/cli/golden/golden.h"

typedef struct {
    Suite suite;
    bool updates, is_brief, must_compile, has_trouble;
    const char *junit;
    StringList filters, names, shaders;
    StringList unseen;    /* paths in the tree of shaders that could not be read or searched */
    ListedShader *listed; /* of each name, under --list */
    size_t next;
    bool has_started_all;
    bool knows_named; /* which of the stored records the golden files name */
    /* The threads read `stored`, which stays as it was found. Under --update, `updated` begins as a
     * copy of it. */
    GoldenStore stored, updated;
    HeaderReport headers;
    size_t folded_count; /* the shaders that are reported only under their headers */
    String folded_diff;  /* of the first of them */
    GoldenTally tally;
    String diffs;
    JunitSuite results;
} GoldenRun;

typedef struct {
    const char *name;
    const char *former_name; /* null unless the golden file is still under that name */
    StringList cases;
    Verdict verdict;
    Changes changes;
    bool has_compared_interface, is_whole, is_written;
    GoldenRecording recording;
    String headline, details, diff, errors;
} GoldenTest;

/* ---- report.c ---- */

bool golden_breaks_must_compile(const GoldenRun *run, const GoldenTest *test);
/* The path of a shader's golden file, to be freed. */
char *golden_path(const GoldenRun *run, const char *name);
void golden_say(GoldenRun *run, const char *text);
/* Prints the errors, and frees them. */
void golden_note_errors(GoldenRun *run, String *errors);
void golden_flush_if_ending(GoldenRun *run);
/* The `finish` of the workload. It frees the test. */
void golden_finish_test(void *user, void *task);
/* Prints the headers' changes, the diffs and the summary. */
ExitStatus golden_conclude(GoldenRun *run);

/* ---- stale.c ---- */

/* Each reports what is stale, and under --update removes it. They run in this order. */
void golden_find_stale_files(GoldenRun *run);
void golden_find_stale_records(GoldenRun *run);
