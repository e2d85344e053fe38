/* What the files of `hlspv test` share. A file is compiled once, which gives a module
 * for each of its tests. A check that fails prints a report, which is caught here. */
#pragma once

#include "programs/cli/run/run.h"
#include "programs/cli/suite/suite.h"

/* ---- test/sources.c ---- */

/* One compilation of a file. */
typedef struct {
    char *path, *flags;  /* the flags are those of a comment, or empty */
    char *project_flags; /* those of hlspv.flags, or empty */
    char *label;         /* the path, and the flags too if the file is tested with several */
    bool is_named;       /* by an argument, and not found in a folder */
} TestSource;

typedef struct {
    TestSource *items;
    size_t count;
    HashMap identities; /* of the files */
} TestSources;

/* Adds a file, or those of a folder that may have tests. What cannot be read is in `errors`. */
void test_sources_add(TestSources *sources, const char *path, String *errors);
/* Whether a test that is written in the file `home` is left to that file's own compilation. */
bool test_belongs_elsewhere(const TestSources *sources, const TestSource *source, const char *home);
void test_sources_free(TestSources *sources);

/* ---- test/entries.c ---- */

typedef struct {
    const hlspv_module *module;
    const char *file;
    char *name; /* as the source has it; to be freed */
    bool is_group;
} TestEntry;

TestEntry test_entry_read(const hlspv_module *module);

/* ---- test/report.c ---- */

/* What one test has said. */
typedef struct {
    const TestEntry *test;
    String text;
    char *failure;      /* the headline of the first, or null if the test passed */
    HashMap by_site;    /* how often each check has failed */
    uint64_t unshown;   /* failures past the limit for one check */
    uint64_t printings; /* calls of the author's own printf */
} TestLog;

/* A callback for the runner's `print`, with a TestLog. */
void test_log_print(void *user, const hlspv_run_site *site, const char *text);
/* Ends the log, with the fault that stopped the test if there was one. */
void test_log_finish(TestLog *log, const hlspv_fault *fault);
void test_log_free(TestLog *log);

/* ---- test/execute.c ---- */

/* Runs one test on resources of its own. `settings` has the wave's size and the limits. */
TestLog test_execute(const TestEntry *test, const hlspv_run_state *settings);
