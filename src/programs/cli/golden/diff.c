/* Compares texts by Myers's greedy algorithm, and prints the result in the unified format. For each
 * number of edits, the algorithm finds how far along each diagonal k = x - y of the edit graph a
 * path can get, where x counts the old text's lines and y the new text's. It stops at the first
 * path that reaches both ends. */

#include "programs/cli/golden/diff.h"

#include <stdlib.h>
#include <string.h>

/* Past this many edits the search is given up, and all but the texts' common start counts as
 * changed. */
enum { MOST_EDITS = 2000, CONTEXT_LINES = 3 };

typedef struct {
    DiffLine *lines;
    int count;
} Lines;

/* Each line starts with `sign`, as if it had no match. */
static Lines split_lines(const char *text, char sign)
{
    Lines split = {0};
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        split.lines = grow_array(split.lines, (size_t)split.count, sizeof(DiffLine));
        split.lines[split.count++] = (DiffLine){text, (int)length, sign};
    }
    return split;
}

static bool lines_equal(const DiffLine *a, const DiffLine *b)
{
    return a->length == b->length && memcmp(a->text, b->text, (size_t)a->length) == 0;
}

/* reach[edits * edits + edits + k] is how far into `a` that many edits get on diagonal k. */
static int *reach_row(int *reach, int edits)
{
    return reach + (size_t)edits * (size_t)(edits + 1);
}

static bool comes_by_insertion(const int *previous, int edits, int k)
{
    return k == -edits || (k != edits && previous[k - 1] < previous[k + 1]);
}

/* Walks the shortest path back from its end, and marks the lines on its diagonal runs as common. */
static void mark_path(int *reach, int edits, Lines a, Lines b)
{
    for (int x = a.count, k = a.count - b.count; edits >= 0; edits--) {
        const int *previous = reach_row(reach, edits ? edits - 1 : 0);
        bool is_insertion = comes_by_insertion(previous, edits, k);
        int from = is_insertion ? k + 1 : k - 1;
        int deleted = is_insertion ? 0 : 1; /* the lines of `a` that this edit consumes */
        int start = edits ? previous[from] + deleted : 0;
        for (; x > start; x--)
            a.lines[x - 1].sign = b.lines[x - 1 - k].sign = ' ';
        x = start - deleted;
        k = from;
    }
}

/* Gives the sign ' ' to the lines of a longest common subsequence. */
static void mark_common(Lines a, Lines b)
{
    size_t most = a.count + b.count < MOST_EDITS ? (size_t)a.count + (size_t)b.count : MOST_EDITS;
    int *reach = must_reallocate(NULL, (most + 1) * (most + 1) * sizeof *reach);
    for (int edits = 0; edits <= MOST_EDITS; edits++) {
        const int *previous = reach_row(reach, edits ? edits - 1 : 0);
        for (int k = -edits; k <= edits; k += 2) {
            int x = 0;
            if (edits)
                x = comes_by_insertion(previous, edits, k) ? previous[k + 1] : previous[k - 1] + 1;
            while (x < a.count && x - k < b.count && lines_equal(&a.lines[x], &b.lines[x - k]))
                x++;
            reach_row(reach, edits)[k] = x;
            if (x == a.count && x - k == b.count) {
                mark_path(reach, edits, a, b);
                free(reach);
                return;
            }
        }
    }
    free(reach);
    for (int i = 0; i < a.count && i < b.count && lines_equal(&a.lines[i], &b.lines[i]); i++)
        a.lines[i].sign = b.lines[i].sign = ' ';
}

Diff diff_texts(const char *old_text, const char *new_text)
{
    Lines a = split_lines(old_text, '-'), b = split_lines(new_text, '+');
    mark_common(a, b);
    Diff diff = {must_allocate_zeros((size_t)a.count + (size_t)b.count, sizeof(DiffLine)), 0};
    for (int x = 0, y = 0; x < a.count || y < b.count;) {
        if (x < a.count && a.lines[x].sign == '-') {
            diff.lines[diff.count++] = a.lines[x++];
        } else {
            x += b.lines[y].sign == ' ';
            diff.lines[diff.count++] = b.lines[y++];
        }
    }
    free(a.lines);
    free(b.lines);
    return diff;
}

uint64_t diff_hash(const Diff *diff, uint64_t hash)
{
    for (size_t i = 0; i < diff->count; i++) {
        const DiffLine *line = &diff->lines[i];
        size_t indent = strspn(line->text, " ");
        if (line->sign != ' ')
            hash = hash_add(hash_add(hash, &line->sign, 1), line->text + indent,
                            (size_t)line->length - indent);
    }
    return hash;
}

static size_t count_without(const Diff *diff, size_t first, size_t end, char sign)
{
    size_t count = 0;
    for (size_t i = first; i < end; i++)
        count += diff->lines[i].sign != sign;
    return count;
}

/* A hunk takes in the next change if their contexts would touch. */
static size_t hunk_end(const Diff *diff, size_t change)
{
    for (size_t i = change; i < diff->count && i - change <= 2 * CONTEXT_LINES + 1; i++)
        change = diff->lines[i].sign == ' ' ? change : i;
    return change + 1 + CONTEXT_LINES < diff->count ? change + 1 + CONTEXT_LINES : diff->count;
}

void diff_print_unified(const Diff *diff, const char *old_name, const char *new_name, String *out)
{
    string_print(out, "--- %s\n+++ %s\n", old_name, new_name);
    size_t old_lines = 0, new_lines = 0, counted = 0;
    for (size_t i = 0; i < diff->count;) {
        if (diff->lines[i].sign == ' ') {
            i++;
            continue;
        }
        size_t first = i > CONTEXT_LINES ? i - CONTEXT_LINES : 0, end = hunk_end(diff, i);
        old_lines += count_without(diff, counted, first, '+');
        new_lines += count_without(diff, counted, first, '-');
        counted = first;
        size_t old_count = count_without(diff, first, end, '+');
        size_t new_count = count_without(diff, first, end, '-');
        string_print(out, "@@ -%zu,%zu +%zu,%zu @@\n", old_lines + (old_count > 0), old_count,
                     new_lines + (new_count > 0), new_count);
        for (i = first; i < end; i++)
            string_print(out, "%c%.*s\n", diff->lines[i].sign, diff->lines[i].length,
                         diff->lines[i].text);
    }
}
