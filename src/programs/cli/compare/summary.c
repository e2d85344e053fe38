/* The closing lines of a report. They are a Markdown list, to be pasted into a pull request, and
 * each count that is not zero has its words. */

#include "programs/cli/compare/compare.h"

#include <stdlib.h>
#include <string.h>

enum { COMMONEST_SHOWN = 4 };

static DifferenceWeight gravest_weight(const InterfaceDifferences *differences)
{
    return count_weighing(differences, WEIGHT_FULL)       ? WEIGHT_FULL
           : count_weighing(differences, WEIGHT_ACCEPTED) ? WEIGHT_ACCEPTED
                                                          : WEIGHT_HARMLESS;
}

void tally_add(ComparisonTally *tally, const Comparison *comparison)
{
    bool is_compared = comparison->outcome == OUTCOME_COMPARED;
    bool has_run = is_compared && comparison->values.verdict != VALUES_UNCHECKED;
    tally->grades[comparison_grade(comparison)]++;
    tally->outcomes[comparison->outcome]++;
    tally->verdicts[comparison->values.verdict]++;
    if (comparison->differences.count)
        tally->interfaces[gravest_weight(&comparison->differences)]++;
    tally->preprocessed += comparison->is_preprocessed;
    for (ComparedSide side = 0; side < SIDE_COUNT; side++) {
        tally->reached[side] += has_run ? comparison->values.reached[side] : 0;
        tally->total[side] += has_run ? comparison->values.total[side] : 0;
        tally->cpu_time[side] += is_compared ? comparison->cpu_time[side] : 0;
    }
}

ComparisonTally tally_all(const ComparisonReport *report)
{
    ComparisonTally tally = {0};
    for (size_t i = 0; i < report->count; i++)
        tally_add(&tally, &report->items[i]);
    return tally;
}

static void add_count(String *line, size_t count, const char *words)
{
    if (count)
        string_print(line, "%s %zu %s", text_ends_with(line->bytes, ":") ? "" : ",", count, words);
}

static char *verdicts_line(const ComparisonTally *tally)
{
    static const char *const words[OUTCOME_COUNT] = {
        [OUTCOME_UNCHECKED] = "unchecked",         [OUTCOME_NEITHER] = "by neither",
        [OUTCOME_ONLY_DXC] = "only by DXC",        [OUTCOME_ONLY_HLSPV] = "only by hlspv",
        [OUTCOME_CRASHED] = "where DXC crashed",   [OUTCOME_TIMED_OUT] = "where DXC timed out",
        [OUTCOME_DAMAGED] = "to a damaged module", [OUTCOME_COMPARED] = "by both",
    };
    String line = {0};
    string_print(&line, "Compiled:");
    for (size_t i = OUTCOME_COUNT; i--;)
        add_count(&line, tally->outcomes[i], words[i]);
    if (tally->preprocessed)
        string_print(&line, "; hlspv preprocessed %zu for DXC", tally->preprocessed);
    return line.bytes;
}

typedef struct {
    const char *word; /* a trait, or else the kind of a part that one side lacks */
    size_t count;     /* of comparisons */
    size_t latest;    /* the number of the last that was counted */
} DifferenceKind;

static int order_kinds(const void *left, const void *right)
{
    const DifferenceKind *a = left, *b = right;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->word, b->word);
}

static DifferenceKind *count_kinds(const ComparisonReport *report, DifferenceWeight weight,
                                   size_t *count)
{
    DifferenceKind *kinds = NULL;
    HashMap numbers = {0};
    *count = 0;
    for (size_t i = 0; i < report->count; i++) {
        const InterfaceDifferences *differences = &report->items[i].differences;
        if (gravest_weight(differences) != weight)
            continue;
        for (size_t k = 0; k < differences->count; k++) {
            const InterfaceDifference *difference = &differences->items[k];
            if (difference->weight != weight)
                continue;
            const char *word = difference->trait ? difference->trait : difference->kind;
            size_t number = (size_t)hash_map_get(&numbers, hash_text(word));
            if (!number || !kinds) {
                kinds = grow_array(kinds, *count, sizeof *kinds);
                kinds[*count] = (DifferenceKind){word, 0, 0};
                number = ++*count;
                hash_map_put(&numbers, hash_text(word), number);
            }
            kinds[number - 1].count += kinds[number - 1].latest != i + 1;
            kinds[number - 1].latest = i + 1;
        }
    }
    hash_map_free(&numbers);
    if (kinds)
        qsort(kinds, *count, sizeof *kinds, order_kinds);
    return kinds;
}

/* Appends such as ` (Offset in 3, Binding in 1)`. */
static void add_commonest(String *line, const ComparisonReport *report, DifferenceWeight weight)
{
    size_t count;
    DifferenceKind *kinds = count_kinds(report, weight, &count);
    for (size_t i = 0; i < MIN(count, COMMONEST_SHOWN); i++)
        string_print(line, "%s%s in %zu", i ? ", " : " (", kinds[i].word, kinds[i].count);
    string_print(line, "%s", count > COMMONEST_SHOWN ? ", and more)" : count ? ")" : "");
    free(kinds);
}

static char *interfaces_line(const ComparisonReport *report, const ComparisonTally *tally)
{
    String line = {0};
    const size_t *differing = tally->interfaces;
    size_t compared = tally->outcomes[OUTCOME_COMPARED];
    string_print(&line, "Interfaces:");
    add_count(&line,
              compared - differing[WEIGHT_FULL] - differing[WEIGHT_HARMLESS] -
                  differing[WEIGHT_ACCEPTED],
              "the same");
    add_count(&line, differing[WEIGHT_HARMLESS], "with harmless differences");
    add_commonest(&line, report, WEIGHT_HARMLESS);
    add_count(&line, differing[WEIGHT_ACCEPTED], "with accepted differences");
    add_count(&line, differing[WEIGHT_FULL], "different");
    add_commonest(&line, report, WEIGHT_FULL);
    add_count(&line, report->count - compared, "unchecked");
    return line.bytes;
}

static char *values_line(const ComparisonTally *tally)
{
    String line = {0};
    string_print(&line, "Values:");
    add_count(&line, tally->verdicts[VALUES_EQUAL], "equal");
    add_count(&line, tally->verdicts[VALUES_ROUNDING], "equal but for rounding");
    add_count(&line, tally->verdicts[VALUES_UNDEFINED], "undefined in the source");
    add_count(&line, tally->verdicts[VALUES_DIFFERENT], "different");
    add_count(&line, tally->verdicts[VALUES_UNCHECKED], "unchecked");
    uint64_t total = tally->total[0] + tally->total[1];
    if (total)
        string_print(&line, "; the runs reached %u%% of those shaders' code",
                     (unsigned)((tally->reached[0] + tally->reached[1]) * 100 / total));
    return line.bytes;
}

static char *title_line(const ComparisonReport *report, const ComparisonTally *tally)
{
    String line = {0};
    string_print(&line, "hlspv %s", hlspv_version());
    if (report->list) {
        string_print(&line, " against DXC%s%s%s, on %zu compilation%s of ",
                     report->version.length ? " (" : "", string_text(&report->version),
                     report->version.length ? ")" : "", report->count,
                     report->count == 1 ? "" : "s");
        string_add_printable(&line, report->list, "");
    } else {
        string_print(&line, " compared ");
        string_add_printable(&line, report->items[0].name, "");
    }
    string_print(&line, ":");
    add_count(&line, tally->grades[GRADE_SAME], "the same");
    add_count(&line, tally->grades[GRADE_DIFFERENT], "different");
    add_count(&line, tally->grades[GRADE_UNCHECKED], "not fully checked");
    return line.bytes;
}

StringList summary_lines(const ComparisonReport *report)
{
    StringList lines = {0};
    ComparisonTally tally = tally_all(report);
    list_add(&lines, title_line(report, &tally));
    if (report->list)
        list_add(&lines, verdicts_line(&tally));
    list_add(&lines, interfaces_line(report, &tally));
    list_add(&lines, values_line(&tally));
    if (report->list && tally.outcomes[OUTCOME_COMPARED])
        list_add(&lines, format_new("CPU time for what both compiled: DXC %.3f s, hlspv %.3f s",
                                    (double)tally.cpu_time[SIDE_DXC] / 1e9,
                                    (double)tally.cpu_time[SIDE_HLSPV] / 1e9));
    if (strstr(string_text(&report->version), "(hlspv "))
        list_add(
            &lines,
            format_new(
                "This proves nothing about DXC: --dxc names hlspv itself, or loads its library"));
    return lines;
}
