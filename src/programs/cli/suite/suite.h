/* What `hlspv golden`, `test` and `compare` share: finding the files of a suite, choosing among its
 * tests, and writing their results for CI. */
#pragma once

#include "programs/cli/cli.h"

/* ---- tree.c ---- */

/* The names are relative to the tree's root. */
typedef struct {
    bool exists;
    StringList files;  /* sorted */
    StringList unseen; /* links that lead nowhere, and folders that cannot be listed */
    String left_out;   /* a line for each folder that was not searched */
} FileTree;

/* Lists all files under the root, but for names that begin with a dot. */
FileTree file_tree_list(const char *root);
void file_tree_free(FileTree *tree);

/* ---- choose.c ---- */

/* Whether one of the patterns of --filter occurs in the name, or there are none. */
bool filters_select(const StringList *filters, const char *name);
/* Whether the file's ending names a stage, as .frag and .frag.hlsl do. */
bool names_stage(const char *name);

/* ---- junit.c ---- */

typedef struct {
    const char *command; /* such as "golden" */
    String cases;
    size_t count, failures, skipped;
} JunitSuite;

/* Appends text to XML or HTML, as an element's content or an attribute's value. */
void markup_add_text(String *out, const char *text);
/* `failure` is null for a test that passed. */
void junit_add_case(JunitSuite *suite, const char *group, const char *name, const char *failure,
                    const char *details);
void junit_add_skipped(JunitSuite *suite, const char *group, const char *name, const char *reason,
                       const char *details);
/* If the file cannot be written, this prints why and returns false. */
bool junit_write(const JunitSuite *suite, const char *path);
