/* The report as one HTML page, which has no script and needs no other file. The differences come
 * first and are open; the rest are folded. */

#include "programs/cli/compare/compare.h"
#include "programs/cli/suite/suite.h"

#include <inttypes.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>hlspv compare</title>\n<style>\n"
    ":root { color-scheme: light dark; }\n"
    "body { font: 15px/1.5 system-ui, sans-serif; max-width: 72em; margin: 2em auto; "
    "padding: 0 1em; }\n"
    ".same { --tint: #2e9e57; } .unchecked { --tint: #c9921a; } .different { --tint: #d9483b; }\n"
    ".bar { display: flex; gap: 2px; height: 14px; }\n"
    ".bar div { background: var(--tint); min-width: 4px; border-radius: 3px; }\n"
    "h2 { border-bottom: 3px solid var(--tint); margin-top: 1.6em; }\n"
    "details { border-left: 4px solid var(--tint); padding: 0.2em 0.8em; margin: 0.5em 0; }\n"
    ".harmless, .accepted { opacity: 0.6; }\n"
    "summary { cursor: pointer; }\n"
    "code, pre, td { font: 13px/1.5 ui-monospace, monospace; overflow-wrap: anywhere; }\n"
    "summary code { display: block; opacity: 0.7; }\n"
    "pre { white-space: pre-wrap; background: #8881; padding: 0.6em; margin: 0.5em 0; }\n"
    "table { border-collapse: collapse; margin: 0.5em 0; }\n"
    "th, td { text-align: left; padding: 0.1em 1.5em 0.1em 0; border-bottom: 1px solid #8884; }\n"
    "</style>\n<h1>hlspv compare</h1>\n";

static const char *const headings[GRADE_COUNT] = {[GRADE_SAME] = "The same",
                                                  [GRADE_UNCHECKED] = "Not fully checked",
                                                  [GRADE_DIFFERENT] = "Different"};

static void add_element(String *page, const char *tag, const char *text)
{
    string_print(page, "<%s>", tag);
    markup_add_text(page, text);
    string_print(page, "</%s>", tag);
}

static void add_summary(String *page, const ComparisonReport *report, const ComparisonTally *tally)
{
    StringList lines = summary_lines(report);
    add_element(page, "p", lines.items[0]);
    string_print(page, "\n<div class=\"bar\">");
    for (ComparisonGrade grade = 0; grade < GRADE_COUNT; grade++) {
        if (tally->grades[grade])
            string_print(page, "<div class=\"%s\" style=\"flex: %zu\" title=\"%s: %zu\"></div>",
                         grade_word(grade), tally->grades[grade], headings[grade],
                         tally->grades[grade]);
    }
    string_print(page, "</div>\n<ul>");
    for (size_t i = 1; i < lines.count; i++)
        add_element(page, "li", lines.items[i]);
    string_print(page, "</ul>\n");
    list_free(&lines);
}

static void add_row(String *page, const InterfaceDifference *difference)
{
    string_print(page, "<tr class=\"%s\">", weight_word(difference->weight));
    add_element(page, "td", difference->subject);
    add_element(page, "td", difference->trait ? difference->trait : "");
    for (ComparedSide side = 0; side < SIDE_COUNT; side++) {
        const char *value = difference->values[side];
        add_element(page, "td", !value ? "absent" : *value ? value : "present");
    }
    add_element(page, "td",
                difference->weight == WEIGHT_FULL ? "" : weight_word(difference->weight));
    string_print(page, "</tr>\n");
}

static void add_table(String *page, const ComparisonReport *report,
                      const InterfaceDifferences *differences)
{
    string_print(page, "<table><tr><th>part</th><th>trait</th>");
    for (ComparedSide side = 0; side < SIDE_COUNT; side++)
        add_element(page, "th", report->sides[side]);
    string_print(page, "<th></th></tr>\n");
    for (DifferenceWeight weight = 0; weight < WEIGHT_COUNT; weight++) {
        for (size_t i = 0; i < differences->count; i++) {
            if (differences->items[i].weight == weight)
                add_row(page, &differences->items[i]);
        }
    }
    string_print(page, "</table>\n");
}

static void add_comparison(String *page, const ComparisonReport *report,
                           const Comparison *comparison)
{
    String headline = {0}, details = {0};
    Comparison rest = *comparison; /* what the table does not show */
    rest.differences.count = 0;
    if (report->list)
        string_print(&headline, "Line %" PRIu64 ", ", comparison->line_number);
    describe_headline(&headline, comparison);
    describe_details(&details, report, &rest, SIZE_MAX);
    string_print(page, "<details%s><summary>",
                 comparison_grade(comparison) == GRADE_DIFFERENT ? " open" : "");
    markup_add_text(page, string_text(&headline));
    add_element(page, "code", comparison->name);
    string_print(page, "</summary>\n");
    if (comparison->differences.count)
        add_table(page, report, &comparison->differences);
    if (details.length)
        add_element(page, "pre", details.bytes);
    string_print(page, "</details>\n");
    string_free(&headline);
    string_free(&details);
}

String report_as_html(const ComparisonReport *report)
{
    String page = {0};
    ComparisonTally tally = tally_all(report);
    string_print(&page, "%s", head);
    add_summary(&page, report, &tally);
    for (ComparisonGrade grade = GRADE_COUNT; grade--;) {
        if (!tally.grades[grade])
            continue;
        string_print(&page, "<section class=\"%s\"><h2>%s: %zu</h2>\n", grade_word(grade),
                     headings[grade], tally.grades[grade]);
        for (size_t i = 0; i < report->count; i++) {
            if (comparison_grade(&report->items[i]) == grade)
                add_comparison(&page, report, &report->items[i]);
        }
        string_print(&page, "</section>\n");
    }
    string_print(&page, "</html>\n");
    return page;
}
