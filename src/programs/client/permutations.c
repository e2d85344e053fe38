/* Expands a command line whose macros have several values. Only one permutation is in memory at a
 * time. */

#include "programs/client/permutations.h"
#include "base/quoting.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES = 65536 };

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* `FIRST..LAST` stands for the numbers from one to the other. */
static void add_values(StringList *values, const char *text, size_t length)
{
    uint64_t first, last = UINT64_MAX;
    const char *end = read_decimal(text, &first);
    if (text_starts_with(end, ".."))
        end = read_decimal(end + 2, &last);
    if (end != text + length || last > UINT32_MAX || first > last || last - first >= MOST_VALUES) {
        list_add(values, format_new("%.*s", (int)length, text));
        return;
    }
    for (uint64_t value = first; value <= last; value++)
        list_add(values, format_new("%" PRIu64, value));
}

static void add_axis(Permutations *p, size_t open, size_t close)
{
    const char *line = p->line;
    size_t name = open - 1;
    while (name && strchr(NAME_CHARACTERS, line[name - 1]))
        name--;
    if (name && line[name] == 'D' && (line[name - 1] == '-' || line[name - 1] == '/'))
        name++;

    Axis axis = {.name = format_new("{%.*s}", (int)(open - 1 - name), line + name),
                 .start = open,
                 .end = close + 1};
    for (size_t at = open + 1, length; at <= close; at += length + 1) {
        at += strspn(line + at, " ");
        length = strcspn(line + at, ",}");
        add_values(&axis.values, line + at, length);
    }
    p->axes = grow_array(p->axes, p->axis_count, sizeof axis);
    p->axes[p->axis_count++] = axis;
}

void permutations_free(Permutations *p)
{
    for (size_t i = 0; i < p->axis_count; i++) {
        free(p->axes[i].name);
        list_free(&p->axes[i].values);
    }
    free(p->axes);
    *p = (Permutations){0};
}

/* Finds each `NAME={...}`. Braces inside quotes are part of a macro's value, and make no
 * permutations. */
void permutations_start(Permutations *p, const char *line)
{
    permutations_free(p);
    p->line = line;
    p->has_more = true;
    for (ArgumentReader reader = {.next = line}; argument_begin(&reader);) {
        for (ArgumentPiece piece; argument_next_piece(&reader, &piece);) {
            bool opens = !reader.quote && text_starts_with(reader.next - 1, "={");
            const char *close = opens ? strchr(reader.next, '}') : NULL;
            if (close) {
                add_axis(p, (size_t)(reader.next - line), (size_t)(close - line));
                reader.next = close + 1;
            }
        }
    }
}

static char *spell_permutation(const Permutations *p)
{
    const char *line = p->line;
    String command = {0};
    string_add(&command, "", 0);
    for (size_t at = 0, length; line[at]; at += length) {
        const char *value = NULL;
        length = 1 + strcspn(line + at + 1, "{");
        for (size_t i = 0; i < p->axis_count && !value; i++) {
            const Axis *axis = &p->axes[i];
            if (at != axis->start && !text_starts_with(line + at, axis->name))
                continue;
            value = axis->values.items[axis->chosen];
            length = at == axis->start ? axis->end - at : strlen(axis->name);
        }
        string_add(&command, value ? value : line + at, value ? strlen(value) : length);
    }
    return command.bytes;
}

/* Steps to the next combination as an odometer does, with the last macro changing fastest. Returns
 * false after the last one. */
static bool choose_next(Permutations *p)
{
    for (size_t i = p->axis_count; i-- > 0;) {
        if (++p->axes[i].chosen < p->axes[i].values.count)
            return true;
        p->axes[i].chosen = 0;
    }
    return false;
}

char *permutations_next(Permutations *p)
{
    if (!p->has_more)
        return NULL;
    char *command = spell_permutation(p);
    p->has_more = choose_next(p);
    return command;
}
