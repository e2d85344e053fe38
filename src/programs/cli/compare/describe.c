/* Puts one comparison into words, for the terminal, JUnit and the page alike. */

#include "programs/cli/compare/compare.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *word;
    ComparisonGrade grade;
} outcomes[OUTCOME_COUNT] = {
    [OUTCOME_UNCHECKED] = {"unchecked", GRADE_UNCHECKED},
    [OUTCOME_NEITHER] = {"neither", GRADE_UNCHECKED},
    [OUTCOME_ONLY_DXC] = {"only-dxc", GRADE_DIFFERENT},
    [OUTCOME_ONLY_HLSPV] = {"only-hlspv", GRADE_DIFFERENT},
    [OUTCOME_CRASHED] = {"dxc-crashed", GRADE_DIFFERENT},
    [OUTCOME_TIMED_OUT] = {"dxc-timed-out", GRADE_DIFFERENT},
    [OUTCOME_DAMAGED] = {"damaged", GRADE_DIFFERENT},
    [OUTCOME_COMPARED] = {"compared", GRADE_SAME},
};

static const struct {
    const char *word, *phrase;
    ComparisonGrade grade;
} verdicts[] = {
    [VALUES_UNCHECKED] = {"unchecked", "the values are unchecked", GRADE_UNCHECKED},
    [VALUES_EQUAL] = {"equal", "the values are equal", GRADE_SAME},
    [VALUES_ROUNDING] = {"rounding", "the values differ only by rounding", GRADE_SAME},
    [VALUES_UNDEFINED] = {"undefined", "the values differ where the source leaves them undefined",
                          GRADE_UNCHECKED},
    [VALUES_DIFFERENT] = {"different", "the values differ", GRADE_DIFFERENT},
};

ComparisonGrade comparison_grade(const Comparison *comparison)
{
    if (comparison->outcome != OUTCOME_COMPARED)
        return outcomes[comparison->outcome].grade;
    return count_weighing(&comparison->differences, WEIGHT_FULL)
               ? GRADE_DIFFERENT
               : verdicts[comparison->values.verdict].grade;
}

const char *grade_word(ComparisonGrade grade)
{
    static const char *const words[GRADE_COUNT] = {
        [GRADE_SAME] = "same", [GRADE_UNCHECKED] = "unchecked", [GRADE_DIFFERENT] = "different"};
    return words[grade];
}

const char *outcome_word(ComparisonOutcome outcome)
{
    return outcomes[outcome].word;
}

const char *verdict_word(ValueVerdict verdict)
{
    return verdicts[verdict].word;
}

const char *weight_word(DifferenceWeight weight)
{
    static const char *const words[WEIGHT_COUNT] = {
        [WEIGHT_FULL] = "full", [WEIGHT_HARMLESS] = "harmless", [WEIGHT_ACCEPTED] = "accepted"};
    return words[weight];
}

void describe_headline(String *text, const Comparison *comparison)
{
    if (comparison->shader.length) {
        string_add_printable(text, comparison->shader.bytes, "");
        string_print(text, ": ");
    }
    if (comparison->outcome != OUTCOME_COMPARED)
        string_add_printable(text, string_text(&comparison->reason), "");
    else
        string_print(text, "the interfaces %s, and %s",
                     count_weighing(&comparison->differences, WEIGHT_FULL) ? "differ"
                     : comparison->differences.count                       ? "agree"
                                                                           : "are the same",
                     verdicts[comparison->values.verdict].phrase);
}

/* Appends ` with DXC`, or ` in a.spv`. */
static void add_side(String *text, const ComparisonReport *report, ComparedSide side)
{
    string_print(text, report->list ? " with " : " in ");
    string_add_printable(text, report->sides[side], "");
}

static void add_both(String *text, const ComparisonReport *report, const char *const values[2])
{
    for (ComparedSide side = 0; side < SIDE_COUNT; side++) {
        string_print(text, side ? ", but " : " is ");
        string_add_printable(text, values[side] ? values[side] : "absent", "");
        add_side(text, report, side);
    }
}

void describe_difference(String *text, const ComparisonReport *report,
                         const InterfaceDifference *difference)
{
    string_print(text, "%s", difference->subject);
    if (difference->trait) {
        string_print(text, ": %s", difference->trait);
        add_both(text, report, (const char *const *)difference->values);
        return;
    }
    ComparedSide side = difference->values[SIDE_DXC] ? SIDE_DXC : SIDE_HLSPV;
    if (*difference->values[side])
        string_print(text, " (%s)", difference->values[side]);
    string_print(text, ": only");
    add_side(text, report, side);
}

/* Quotes the argument for the system's shell, unless it is plain. */
static void add_argument(String *text, const char *argument)
{
    bool is_plain = *argument != '\0', is_posix = NATIVE_SEPARATOR == '/';
    for (const char *c = argument; *c; c++)
        is_plain &= ascii_is_word(*c) || strchr("-./,=:+", *c);
    const char *quote = is_plain ? "" : is_posix ? "'" : "\"";
    String quoted = {0};
    for (const char *c = argument; *c; c++) {
        if (*c == *quote)
            string_print(&quoted, is_posix ? "'\\''" : "\"\"");
        else
            string_add(&quoted, c, 1);
    }
    string_print(text, " %s", quote);
    string_add_printable(text, string_text(&quoted), "");
    string_print(text, "%s", quote);
    string_free(&quoted);
}

void describe_command(String *text, const Comparison *comparison, ComparedSide side)
{
    const StringList *arguments = &comparison->values.arguments[side];
    string_print(text, "hlspv run");
    for (size_t i = 0; i < arguments->count; i++)
        add_argument(text, arguments->items[i]);
    add_argument(text, comparison->files[side]);
}

static void add_values(String *text, const ComparisonReport *report, const Comparison *comparison)
{
    const ValueComparison *values = &comparison->values;
    if (values->verdict > VALUES_EQUAL) {
        string_add_printable(text, string_text(&values->output), "");
        add_both(
            text, report,
            (const char *[]){string_text(&values->values[0]), string_text(&values->values[1])});
        string_print(text, "\n");
    }
    if (values->reason.length) {
        string_print(text, "values: ");
        string_add_printable(text, values->reason.bytes, "");
        string_print(text, "\n");
    }
    for (ComparedSide side = 0; values->verdict > VALUES_EQUAL && side < SIDE_COUNT; side++) {
        describe_command(text, comparison, side);
        string_print(text, "\n");
    }
    if (values->verdict == VALUES_UNCHECKED)
        return;
    string_print(text, "%" PRIu32 " run%s reached", values->run_count,
                 values->run_count == 1 ? "" : "s");
    for (ComparedSide side = 0; side < SIDE_COUNT; side++) {
        string_print(text, "%s %" PRIu32 " of %" PRIu32 "%s", side ? ", and" : "",
                     values->reached[side], values->total[side], side ? "" : " instructions");
        add_side(text, report, side);
    }
    string_print(text, "\n");
}

/* Each line is marked with the compiler that printed it. */
static void add_messages(String *text, const char *side, const char *lines, size_t most)
{
    for (size_t length; *(lines += strspn(lines, "\r\n")) && most; lines += length, most--) {
        length = strcspn(lines, "\r\n");
        bool is_marked = text_starts_with(lines, side) && lines[strlen(side)] == ':';
        char *line = format_new("%s%s%.*s", is_marked ? "" : side, is_marked ? "" : ": ",
                                (int)length, lines);
        string_add_printable(text, line, "\t");
        string_print(text, "\n");
        free(line);
    }
}

static void add_differences(String *text, const ComparisonReport *report,
                            const InterfaceDifferences *differences, size_t most)
{
    size_t shown = 0;
    for (DifferenceWeight weight = 0; weight < WEIGHT_COUNT; weight++) {
        for (size_t i = 0; i < differences->count && shown < most; i++) {
            if (differences->items[i].weight != weight)
                continue;
            if (weight != WEIGHT_FULL)
                string_print(text, "%s: ", weight_word(weight));
            describe_difference(text, report, &differences->items[i]);
            string_print(text, "\n");
            shown++;
        }
    }
    if (shown < differences->count)
        string_print(text, "and %zu more, which --verbose lists\n", differences->count - shown);
}

void describe_details(String *text, const ComparisonReport *report, const Comparison *comparison,
                      size_t most_lines)
{
    for (ComparedSide side = 0; side < SIDE_COUNT; side++)
        add_messages(text, report->sides[side], string_text(&comparison->messages[side]),
                     most_lines);
    add_differences(text, report, &comparison->differences, most_lines);
    if (comparison->outcome == OUTCOME_COMPARED)
        add_values(text, report, comparison);
    if (comparison->is_preprocessed)
        string_print(text, "DXC was given the source as hlspv preprocessed it\n");
}
