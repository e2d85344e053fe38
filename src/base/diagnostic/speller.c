/* "Did you mean": picks, among the candidates offered, the one nearest to a misspelt word. A
 * candidate is near enough if it takes at most one edit for every three letters, and at most three.
 */
#include "base/context.h"

#include <string.h>

enum { LONGEST_WORD = 64 };

/* The Damerau-Levenshtein distance, ignoring letter case: the fewest insertions, deletions, changes
 * and swaps of neighbours. It keeps the last three rows of the table, and stops once the distance
 * must exceed `most`, as it soon does for nearly every candidate. */
static uint32_t edit_distance(const char *a, uint32_t a_length, const char *b, uint32_t b_length,
                              uint32_t most)
{
    uint32_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (uint32_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (uint32_t i = 1; i <= a_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i + 2) % 3];
        uint32_t least = row[0] = i;
        for (uint32_t j = 1; j <= b_length; j++) {
            uint32_t changed = above[j - 1] + (ascii_lower(a[i - 1]) != ascii_lower(b[j - 1]));
            row[j] = MIN(changed, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && ascii_lower(a[i - 1]) == ascii_lower(b[j - 2]) &&
                ascii_lower(a[i - 2]) == ascii_lower(b[j - 1]))
                row[j] = MIN(row[j], rows[(i + 1) % 3][j - 2] + 1);
            least = MIN(least, row[j]);
        }
        if (least > most)
            return least;
    }
    return rows[a_length % 3][b_length];
}

void speller_offer(Speller *speller, const char *candidate)
{
    if (speller->collector) {
        VEC_PUSH(speller->collector, &speller->all, candidate);
        return;
    }
    size_t length = strlen(speller->word);
    size_t other = strlen(candidate);
    size_t allowed = MIN(length / 3, 3);
    if (MAX(length, other) > LONGEST_WORD || MAX(length, other) - MIN(length, other) > allowed ||
        !strcmp(speller->word, candidate))
        return;
    uint32_t distance = edit_distance(speller->word, (uint32_t)length, candidate, (uint32_t)other,
                                      (uint32_t)allowed);
    if (distance <= allowed && (!speller->best || distance < speller->best_distance)) {
        speller->best = candidate;
        speller->best_distance = distance;
    }
}
