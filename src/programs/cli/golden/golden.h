/* What the files of `hlspv golden` share. A case is one command line for a shader. A shader's
 * golden file holds the dump, or the errors, of each of its cases. */
#pragma once

#include "programs/cli/cli.h"
#include "programs/cli/golden/diff.h"
#include "programs/client/comments.h"

#define GOLDEN_MARK "hlspv golden file, "
#define GOLDEN_FORMAT GOLDEN_MARK "format 1"

typedef struct {
    const char *tests, *list; /* one of these is null */
    const char *results;
    const char *only;    /* a part of the dump, or null */
    const char *modules; /* a folder, or null */
    StringList extra;    /* flags for every case */
} Suite;

/* ---- golden/tree.c ---- */

/* The names are relative to the tree's root. */
typedef struct {
    bool exists;
    StringList files;  /* sorted */
    StringList unseen; /* links that lead nowhere, and folders that cannot be listed */
    String left_out;   /* a line for each folder that was not searched */
} FileTree;

/* Lists all files under the root, but for names that begin with a dot. */
FileTree golden_list_tree(const char *root);
void golden_tree_free(FileTree *tree);

/* ---- golden/cases.c ---- */

/* Returns the flags of each case of a file in the tree, of which there are none if it is not a
 * shader to test. If its ending is a shader's and it cannot be read, `errors` says why. */
StringList golden_cases_in_file(const Suite *suite, const char *name, String *errors);
/* Gives the names of the list's shaders, sorted, and a parallel array with the command lines of
 * each. If the list or a line of it cannot be read, this prints why and returns false. */
bool golden_cases_in_list(const Suite *suite, StringList *names, StringList **cases);

/* ---- golden/record.c ---- */

typedef struct {
    String text;   /* the golden file as it should be */
    String errors; /* of the run itself, such as a lack of memory */
    /* `expected` has a line for each case that fails and is marked --must-fail. `unexpected` has
     * one for each that fails without the mark, or compiles in spite of it. */
    String expected, unexpected;
    size_t refused_count, marked_count; /* cases that fail, and those of them that are marked */
} GoldenRecording;

GoldenRecording golden_record(const Suite *suite, const char *name, const StringList *cases,
                              const char *only, hlspv_cache *cache);
void recording_free(GoldenRecording *recording);

/* ---- golden/file.c ---- */

typedef enum {
    SECTION_INTERFACE,
    SECTION_CODE,
    SECTION_DIAGNOSTICS,
    SECTION_AST,
    SECTION_EXPLANATION,
    SECTION_COUNT
} GoldenSection;

typedef struct {
    char *title; /* its flags */
    String sections[SECTION_COUNT];
    bool is_refused;
    bool is_paired; /* for the comparison */
} GoldenCase;

typedef struct {
    GoldenCase *cases;
    size_t count;
} GoldenFile;

/* One line of a case's interface: an input, an output, a resource, a member or a mode. In `in
 * location 0: float2 uv`, the place is `location 0` and the name is `uv`. */
typedef struct {
    char *line, *place, *name;
    const char *declaration; /* the line after its place */
    const char *role;        /* "input ", "output " or nothing */
    size_t group;            /* which heading of which stage it is under */
    bool is_paired;          /* for the comparison */
} InterfaceLine;

typedef struct {
    InterfaceLine *items;
    size_t count;
} InterfaceLines;

/* `only` is the part that the file keeps, or null. */
GoldenFile golden_read(const char *text, const char *only);
void golden_file_free(GoldenFile *file);
InterfaceLines golden_items(const GoldenCase *golden_case);
void golden_items_free(InterfaceLines *items);
/* Reduces the text of a whole golden file to what --only interface would have recorded. */
void golden_keep_interface(String *text);
void remove_carriage_returns(String *text);

/* ---- golden/changes.c ---- */

typedef struct {
    bool sections[SECTION_COUNT]; /* which differ, in a case that both files have */
    bool cases;                   /* a case was added or removed, or has other flags */
    bool verdict;                 /* a case compiles in only one of the two files */
} Changes;

/* Compares two golden files. `headline` gets one line that names the sections which differ, and
 * `details` a line for each case, input, output and resource that changed. */
Changes golden_describe_changes(const char *old_text, const char *new_text, const char *only,
                                String *headline, String *details);

/* ---- golden/summary.c ---- */

typedef enum { PASSED, CHANGED, NEW, STALE, NOT_A_SHADER, VERDICT_COUNT } Verdict;

/* These count files, unless they say otherwise. */
typedef struct {
    size_t counts[VERDICT_COUNT], failures;
    size_t refused, marked; /* cases that do not compile, and those of them that are meant not to */
    size_t unexpected;      /* that fail because of --must-compile */
    size_t without_cases;   /* that end in .hlsl and have no case */
    size_t code;            /* in which the code changed */
    size_t without_interface; /* that changed, and hold no interface to compare */
    StringList interfaces;    /* the names of those whose interface changed */
    StringList verdicts;      /* the names of those with a case that began or ceased to compile */
} GoldenTally;

void tally_print(const GoldenTally *tally, String *text);

/* ---- junit.c ---- */

/* Appends a <testcase> element. `failure` is null for a test that passed. */
void junit_add_case(String *cases, const char *name, const char *failure, const char *details);
void junit_print_suite(String *out, const String *cases, size_t count, size_t failures);
