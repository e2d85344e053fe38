/* What the files of `hlspv golden` share. */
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
} Tree;

/* Leaves out hidden names. */
Tree golden_list_tree(const char *root);
void golden_tree_free(Tree *tree);

/* ---- golden/cases.c ---- */

/* The flags of each case of a file in the tree; none if it is not a shader to test. If it is
 * named as a shader and cannot be read, `errors` says why. */
StringList golden_cases_in_file(const Suite *suite, const char *name, String *errors);
/* Gives the list's shaders, sorted, and an array with the lines of each. False, after saying why,
 * if the list or a line of it cannot be read. */
bool golden_cases_in_list(const Suite *suite, StringList *names, StringList **cases);

/* ---- golden/record.c ---- */

typedef struct {
    String text;   /* the golden file as it should be */
    String errors; /* that are not the shader's */
    /* A line for each case that does not compile or is marked --must-fail: for those that are both,
     * and for the others. */
    String meant, unmeant;
    size_t refused_count, marked_count; /* the second counts among the first */
} Recording;

Recording golden_record(const Suite *suite, const char *name, const StringList *cases,
                        const char *only, hlspv_cache *cache);
void recording_free(Recording *recording);

/* ---- golden/file.c ---- */

typedef enum {
    SECTION_INTERFACE,
    SECTION_CODE,
    SECTION_DIAGNOSTICS,
    SECTION_AST,
    SECTION_EXPLANATION,
    SECTION_COUNT
} Section;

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

/* An input, an output, a resource, a member or a mode. */
typedef struct {
    char *line, *place, *name;
    const char *declaration; /* the line after its place */
    const char *role;        /* "input ", "output " or nothing */
    size_t group;            /* which heading of which stage it is under */
    bool is_paired;          /* for the comparison */
} Item;

typedef struct {
    Item *items;
    size_t count;
} Items;

/* `only` is the part that the file keeps, or null. */
GoldenFile golden_read(const char *text, const char *only);
void golden_file_free(GoldenFile *file);
Items golden_items(const GoldenCase *golden_case);
void golden_items_free(Items *items);
/* Leaves what --only interface keeps of a golden file. */
void golden_keep_interface(String *text);
void remove_carriage_returns(String *text);

/* ---- golden/changes.c ---- */

typedef struct {
    bool sections[SECTION_COUNT]; /* which differ, in a case that both files have */
    bool cases;                   /* one was added or removed, or has other flags */
    bool verdict;                 /* one compiles in only one of the files */
} Changes;

/* Says in a line what differs, and then how each case, input, output and resource did. */
Changes golden_describe_changes(const char *old_text, const char *new_text, const char *only,
                                String *headline, String *details);

/* ---- golden/summary.c ---- */

typedef enum { PASSED, CHANGED, NEW, STALE, NOT_A_SHADER, VERDICT_COUNT } Verdict;

/* These count files, unless they say otherwise. */
typedef struct {
    size_t counts[VERDICT_COUNT], failures;
    size_t refused, marked; /* cases that do not compile, and those of them that are meant not to */
    size_t unmeant;         /* that --must-compile fails */
    size_t unnamed;         /* that end in .hlsl and have no case */
    size_t code;            /* in which it changed */
    size_t blind;           /* that changed, and hold no interface to compare */
    StringList interfaces;  /* the names of those in which one changed */
    StringList verdicts;    /* the names of those with a case that began or ceased to compile */
} Tally;

void tally_print(const Tally *tally, String *text);

/* ---- junit.c ---- */

/* A null failure is a test that passed. */
void junit_add_case(String *cases, const char *name, const char *failure, const char *details);
void junit_print_suite(String *out, const String *cases, size_t count, size_t failures);
