/* What the files of `hlspv compare` share. A comparison has two sides: DXC and hlspv for a line of
 * a list, or else two files. Every pair in this folder is in that order. */
#pragma once

#include "programs/cli/compare/interface/interface.h"
#include "programs/cli/compare/values/values.h"

typedef enum { SIDE_DXC, SIDE_HLSPV, SIDE_COUNT } ComparedSide;

typedef enum {
    OUTCOME_UNCHECKED, /* the line was not given to both compilers */
    OUTCOME_NEITHER,   /* both refuse it */
    OUTCOME_ONLY_DXC,
    OUTCOME_ONLY_HLSPV,
    OUTCOME_CRASHED, /* DXC did */
    OUTCOME_TIMED_OUT,
    OUTCOME_DAMAGED,  /* a module cannot be read */
    OUTCOME_COMPARED, /* only now do the differences and the values mean anything */
    OUTCOME_COUNT
} ComparisonOutcome;

typedef struct {
    char *name;           /* the command line, or the two files */
    uint64_t line_number; /* zero for two files */
    uint64_t permutation; /* of that line, from 1 */
    String shader;        /* the name of the line's source file, which a long line buries */
    ComparisonOutcome outcome;
    String reason;               /* a line about any outcome but the last */
    String messages[SIDE_COUNT]; /* of each compiler that failed */
    bool is_preprocessed;        /* DXC was given the source as hlspv preprocessed it */
    InterfaceDifferences differences;
    ValueComparison values;
    char *files[SIDE_COUNT];       /* where the modules are; null if they were not kept */
    uint64_t cpu_time[SIDE_COUNT]; /* in nanoseconds */
    String errors;                 /* of the environment, such as a folder that cannot be written */
} Comparison;

typedef struct {
    const char *list; /* null for two files */
    const char *sides[SIDE_COUNT];
    String version; /* DXC's own words; empty if it gave none */
    Comparison *items;
    size_t count;
} ComparisonReport;

/* ---- dxc_line.c: what DXC must be given to do a line's compilation ---- */

typedef struct {
    StringList arguments; /* with no program, and no flag that names an output */
    char *shader;         /* the source file's name, or empty */
    char *source;         /* only if DXC must be given this preprocessed text, and no other file */
    String obstacle;      /* if this is not empty, it says why DXC cannot do the line */
} DxcLine;

DxcLine dxc_line_make(const char *command, const StringList *extra);
void dxc_line_free(DxcLine *line);

/* ---- dxc.c: DXC as a process ---- */

typedef struct {
    const char *program;
    uint32_t timeout; /* in seconds */
} DxcCommand;

/* Asks for its version. Returns false, having printed why, if it cannot be started. */
bool dxc_greet(const DxcCommand *dxc, String *version);
/* Returns whether it gave a module. If not, the comparison has the outcome and the messages; where
 * DXC merely refused the shader, that is OUTCOME_NEITHER. */
bool dxc_compile(const DxcCommand *dxc, const DxcLine *line, Comparison *comparison,
                 String *module);

/* ---- pair.c: one comparison ---- */

typedef struct {
    DxcCommand dxc;
    StringList extra;    /* flags for both compilers */
    const char *folder;  /* for the modules that differ */
    StringList accepted; /* the patterns of --accept */
    bool skips_values;
} ComparisonSettings;

/* These only read the report, for the names of its sides. */
void compare_line(const ComparisonSettings *settings, const ComparisonReport *report,
                  Comparison *comparison, hlspv_cache *cache);
/* The modules are bytes, in either order. */
void compare_modules(const ComparisonSettings *settings, const ComparisonReport *report,
                     Comparison *comparison, String modules[SIDE_COUNT]);
void comparison_free(Comparison *comparison);

/* ---- weigh.c: which differences count ---- */

void weigh_differences(const ComparisonSettings *settings, const ComparisonReport *report,
                       InterfaceDifferences *differences);
size_t count_weighing(const InterfaceDifferences *differences, DifferenceWeight weight);

/* ---- describe.c: one comparison in words ---- */

typedef enum {
    GRADE_SAME,      /* in the interface, and in the values that were reached */
    GRADE_UNCHECKED, /* in all or in part, with no difference in the rest */
    GRADE_DIFFERENT,
    GRADE_COUNT
} ComparisonGrade;

ComparisonGrade comparison_grade(const Comparison *comparison);
/* These are words for programs too, such as "only-dxc". */
const char *grade_word(ComparisonGrade grade);
const char *outcome_word(ComparisonOutcome outcome);
const char *verdict_word(ValueVerdict verdict);
const char *weight_word(DifferenceWeight weight);
/* Each of these appends printable text. The headline is a phrase, and the details are lines. */
void describe_headline(String *text, const Comparison *comparison);
void describe_difference(String *text, const ComparisonReport *report,
                         const InterfaceDifference *difference);
void describe_details(String *text, const ComparisonReport *report, const Comparison *comparison,
                      size_t most_lines);
/* The `hlspv run` that shows one side's value. */
void describe_command(String *text, const Comparison *comparison, ComparedSide side);

/* ---- summary.c: the closing lines ---- */

typedef struct {
    size_t grades[GRADE_COUNT], outcomes[OUTCOME_COUNT], verdicts[VALUES_DIFFERENT + 1];
    size_t interfaces[WEIGHT_COUNT]; /* those that differ, by their gravest difference */
    size_t preprocessed;
    uint64_t reached[SIDE_COUNT], total[SIDE_COUNT], cpu_time[SIDE_COUNT];
} ComparisonTally;

void tally_add(ComparisonTally *tally, const Comparison *comparison);
ComparisonTally tally_all(const ComparisonReport *report);
/* Returns a title and then a line for each subject. */
StringList summary_lines(const ComparisonReport *report);

/* ---- json.c and html.c ---- */

String report_as_json(const ComparisonReport *report);
String report_as_html(const ComparisonReport *report);
