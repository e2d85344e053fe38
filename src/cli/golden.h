/* `hlspv golden`. A golden file is a line that names its format, and then each case of the shader:
 * a line that begins "=== ", and sections whose headings begin "== ". */
#pragma once

#include "cli/diff.h"

#define GOLDEN_MARK "hlspv golden file, "
#define GOLDEN_FORMAT GOLDEN_MARK "format 1"

typedef struct {
    const char *tests, *results;
    const char *only;    /* a part of the dump, or null */
    const char *modules; /* a folder, or null */
    StringList extra;    /* flags for every case */
} Suite;

/* ---- golden_record.c ---- */

/* The flags of each case of a file; none if it is not a shader to test. */
StringList golden_cases(const Suite *suite, const char *name);

typedef struct {
    String text;     /* the golden file as it should be */
    String errors;   /* of writing modules */
    bool is_refused; /* some case does not compile */
} Recording;

Recording golden_record(const Suite *suite, const char *name, const StringList *cases,
                        const char *only, hlspv_cache *cache);
/* What --only interface keeps of a golden file. */
void golden_keep_interface(String *text);
void remove_carriage_returns(String *text);

/* ---- golden_changes.c ---- */

/* Says in a line which parts differ, and then how each input, output and resource moved. */
void golden_describe_changes(const Diff *diff, String *headline, String *details);

/* ---- junit.c ---- */

/* A null failure is a test that passed. */
void junit_add_case(String *cases, const char *name, const char *failure, const char *details);
void junit_print_suite(String *out, const String *cases, size_t count, size_t failures);
