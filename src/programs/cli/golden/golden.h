/* What the files of `hlspv golden` share. A case is one command line for a shader. A shader's
 * golden file holds the dump, the values or the errors of each of its cases. What the dump has from
 * headers is kept apart: see shared.h. */
#pragma once

#include "programs/cli/golden/diff.h"
#include "programs/cli/golden/shared.h"
#include "programs/cli/suite/suite.h"
#include "programs/client/command_list.h"
#include "programs/client/comments.h"

#define VALUES_HEADING "== values"

typedef struct {
    const char *tests, *list; /* one of these is null */
    const char *results;
    const char *only;    /* a part of the dump, or null */
    const char *modules; /* a folder, or null */
    StringList extra;    /* flags for every case */
} Suite;

/* ---- golden/cases.c ---- */

/* Returns the flags of each case of a file in the tree, of which there are none if it is not a
 * shader to test. If its ending is a shader's and it cannot be read, `errors` says why. */
StringList golden_cases_in_file(const Suite *suite, const char *name, String *errors);

typedef struct {
    StringList cases;
    char *former_name; /* in format 1, which kept an absolute path whole */
} ListedShader;

/* Gives the names of the list's shaders, sorted, and a parallel array with the command lines of
 * each. If the list or a line of it cannot be read, this prints why and returns false. */
bool golden_cases_in_list(const Suite *suite, StringList *names, ListedShader **shaders);

/* ---- golden/portable.c ---- */

/* Maps the identity of this folder, and of each above it, to one more than its distance. */
HashMap portable_folders(const char *start);
/* Returns the line, to be freed, without -Fo and with its paths relative to that folder. */
char *portable_line(const HashMap *folders, const char *line);
/* The same for arguments that are already split. */
StringList portable_arguments(const HashMap *folders, const StringList *arguments);

/* ---- golden/record.c ---- */

typedef struct {
    String text;           /* the golden file as it should be */
    SharedRecords records; /* that the text names */
    String errors;         /* of the run itself, such as a lack of memory */
    /* `expected` has a line for each case that fails and is marked --must-fail. `unexpected` has
     * one for each that fails without the mark, or compiles in spite of it. */
    String expected, unexpected;
    StringList header_errors; /* the first error of each unexpected case, if that is in a header */
    size_t refused_count, marked_count; /* cases that fail, and those of them that are marked */
} GoldenRecording;

typedef struct {
    const char *only; /* the part that the file keeps, or null */
    bool is_whole;    /* it has format 1 */
} GoldenForm;

GoldenRecording golden_record(const Suite *suite, const char *name, const StringList *cases,
                              GoldenForm form, hlspv_cache *cache);
void recording_free(GoldenRecording *recording);
/* The reader of a case that runs in the folder `user`, and has flags that were typed elsewhere. */
hlspv_reader golden_choose_folder;

/* ---- golden/values.c ---- */

/* Runs a case whose flags follow the word `run`, and appends its record to the text. The folder is
 * null for a line of a list. Returns null, or the line of its first error, to be freed. */
char *golden_record_values(const Suite *suite, const char *flags, const char *folder,
                           const char *file, hlspv_cache *cache, String *text);

/* ---- golden/file.c ---- */

typedef enum {
    SECTION_INTERFACE,
    SECTION_CODE,
    SECTION_VALUES,
    SECTION_DIAGNOSTICS,
    SECTION_AST,
    SECTION_EXPLANATION,
    SECTION_HEADERS, /* the lines that name the records of the headers' AST */
    SECTION_COUNT
} GoldenSection;

typedef struct {
    char *title; /* its flags */
    String sections[SECTION_COUNT];
    SharedRecord **records; /* that it names, but for any that are lost */
    size_t record_count;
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

/* `only` is the part that the file keeps, or null. Its records are sought in `shared`. */
GoldenFile golden_read(const char *text, const char *only, const SharedRecords *shared);
void golden_file_free(GoldenFile *file);
InterfaceLines golden_items(const GoldenCase *golden_case);
void golden_items_free(InterfaceLines *items);
/* Reduces a golden file that keeps every part, or one case of it, to what --only interface would
 * have recorded. */
void golden_keep_interface(String *text);
void remove_carriage_returns(String *text);

/* ---- golden/changes.c ---- */

/* One of the two is null if the shader reaches the declaration in only one of the files. */
typedef struct {
    const SharedRecord *old, *now;
} RecordChange;

typedef struct {
    bool sections[SECTION_COUNT]; /* which differ, in a case that both files have */
    bool cases;                   /* a case was added or removed, or has other flags */
    bool verdict;                 /* a case compiles in only one of the two files */
    bool is_mended;               /* that file is the new one, for some case */
    bool is_own;       /* a case's own AST changed, and no macro or constant of a header did */
    String own_ast[2]; /* the old and the new, of the cases in which both changed */
    RecordChange *records;
    size_t record_count;
} Changes;

void changes_free(Changes *changes);

/* A golden file, and where its records are. */
typedef struct {
    const char *text;
    const SharedRecords *records;
} GoldenText;

/* Compares two golden files. `headline` gets one line that names the sections which differ, and
 * `details` a line for each case, input, output and resource that changed. */
Changes golden_describe_changes(GoldenText old_text, GoldenText new_text, const char *only,
                                String *headline, String *details);

/* ---- golden/headers.c ---- */

typedef struct ChangedHeader ChangedHeader;

/* All zeros is empty. */
typedef struct {
    ChangedHeader *headers;
    size_t count;
    HashMap places; /* of all that has been added, so that nothing is added twice */
    String diffs;
} HeaderReport;

/* Adds a shader under each header whose records it has changed. */
void header_report_add(HeaderReport *report, const char *name, const Changes *changes,
                       const char *headline, const char *details);
/* Adds a shader under each of these errors. */
void header_report_add_errors(HeaderReport *report, const char *name, const StringList *errors,
                              const char *headline, const char *details);
void header_report_print(const HeaderReport *report, String *text);
void header_report_free(HeaderReport *report);
/* Prints a line for each record that has changed in one shader. */
void header_changes_print(const Changes *changes, String *text);

/* ---- golden/summary.c ---- */

typedef enum { PASSED, CHANGED, NEW, STALE, NOT_A_SHADER, VERDICT_COUNT } Verdict;

/* These count files, unless they say otherwise. */
typedef struct {
    size_t counts[VERDICT_COUNT], failures;
    size_t refused, marked; /* cases that do not compile, and those of them that are meant not to */
    size_t unexpected;      /* that fail because of --must-compile */
    size_t without_cases;   /* that end in .hlsl and have no case */
    size_t whole;           /* that have format 1 */
    size_t moved;           /* that had format 1 until this update */
    size_t code;            /* in which the code changed */
    size_t without_interface; /* that changed, and hold no interface to compare */
    StringList interfaces;    /* the names of those whose interface changed */
    StringList values;        /* the names of those whose shader writes other values */
    StringList verdicts;      /* the names of those with a case that began or ceased to compile */
} GoldenTally;

void tally_print(const GoldenTally *tally, String *text);
