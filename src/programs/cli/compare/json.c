/* The report as one JSON object, with a line for each comparison. docs/compare.md lists the keys.
 */

#include "programs/cli/compare/compare.h"

#include <inttypes.h>

/* Appends `before`, which ends with a key or a comma, and then the string or null. */
static void add_string(String *json, const char *before, const char *text)
{
    string_print(json, "%s%s", before, text ? "" : "null");
    if (text)
        string_add_json(json, text);
}

static void add_pair(String *json, const char *before, const char *first, const char *second)
{
    string_print(json, "%s", before);
    add_string(json, "[", first);
    add_string(json, ", ", second);
    string_print(json, "]");
}

static void add_seconds(String *json, const uint64_t times[SIDE_COUNT])
{
    string_print(json, "\"cpuSeconds\": [%.6f, %.6f]", (double)times[0] / 1e9,
                 (double)times[1] / 1e9);
}

static void add_differences(String *json, const InterfaceDifferences *differences)
{
    string_print(json, ", \"interface\": [");
    for (size_t i = 0; i < differences->count; i++) {
        const InterfaceDifference *difference = &differences->items[i];
        add_string(json, i ? ", {\"subject\": " : "{\"subject\": ", difference->subject);
        add_string(json, ", \"kind\": ", difference->kind);
        add_string(json, ", \"trait\": ", difference->trait);
        add_pair(json, ", \"values\": ", difference->values[0], difference->values[1]);
        add_string(json, ", \"weight\": ", weight_word(difference->weight));
        string_print(json, "}");
    }
    string_print(json, "]");
}

static void add_values(String *json, const Comparison *comparison)
{
    const ValueComparison *values = &comparison->values;
    add_string(json, ", \"values\": {\"verdict\": ", verdict_word(values->verdict));
    add_string(json, ", \"reason\": ", string_text(&values->reason));
    if (values->verdict > VALUES_EQUAL) {
        String commands[SIDE_COUNT] = {{0}};
        for (ComparedSide side = 0; side < SIDE_COUNT; side++)
            describe_command(&commands[side], comparison, side);
        add_string(json, ", \"output\": ", string_text(&values->output));
        add_pair(json, ", \"values\": ", string_text(&values->values[0]),
                 string_text(&values->values[1]));
        add_pair(json, ", \"commands\": ", commands[0].bytes, commands[1].bytes);
        string_free(&commands[0]);
        string_free(&commands[1]);
    }
    string_print(json,
                 ", \"runs\": %" PRIu32 ", \"reached\": [%" PRIu32 ", %" PRIu32
                 "], \"instructions\": [%" PRIu32 ", %" PRIu32 "]}",
                 values->run_count, values->reached[0], values->reached[1], values->total[0],
                 values->total[1]);
}

static void add_comparison(String *json, const Comparison *comparison)
{
    add_string(json, "    {\"name\": ", comparison->name);
    string_print(json, ", \"line\": %" PRIu64, comparison->line_number);
    add_string(json, ", \"result\": ", grade_word(comparison_grade(comparison)));
    add_string(json, ", \"outcome\": ", outcome_word(comparison->outcome));
    if (comparison->outcome == OUTCOME_COMPARED) {
        add_differences(json, &comparison->differences);
        add_values(json, comparison);
    } else {
        add_string(json, ", \"reason\": ", string_text(&comparison->reason));
        add_pair(json, ", \"messages\": ", string_text(&comparison->messages[0]),
                 string_text(&comparison->messages[1]));
    }
    add_pair(json, ", \"modules\": ", comparison->files[0], comparison->files[1]);
    string_print(json, ", \"preprocessed\": %s, ", comparison->is_preprocessed ? "true" : "false");
    add_seconds(json, comparison->cpu_time);
    string_print(json, "}");
}

String report_as_json(const ComparisonReport *report)
{
    String json = {0};
    ComparisonTally tally = tally_all(report);
    StringList summary = summary_lines(report);
    add_pair(&json, "{\n  \"sides\": ", report->sides[0], report->sides[1]);
    for (ComparisonGrade grade = 0; grade < GRADE_COUNT; grade++)
        string_print(&json, ",\n  \"%s\": %zu", grade_word(grade), tally.grades[grade]);
    string_print(&json, ",\n  ");
    add_seconds(&json, tally.cpu_time);
    for (size_t i = 0; i < summary.count; i++)
        add_string(&json, i ? ",\n    " : ",\n  \"summary\": [\n    ", summary.items[i]);
    string_print(&json, "\n  ],\n  \"comparisons\": [\n");
    for (size_t i = 0; i < report->count; i++) {
        add_comparison(&json, &report->items[i]);
        string_print(&json, i + 1 < report->count ? ",\n" : "\n");
    }
    string_print(&json, "  ]\n}\n");
    list_free(&summary);
    return json;
}
