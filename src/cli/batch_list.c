/* Reads a batch list, and expands each line into its permutations. Only a piece of the list and one
 * permutation are in memory at a time. */

#include "base/quoting.h"
#include "cli/batch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE = 16 << 10, MOST_VALUES = 65536 };

#define LINE_ENDS "\r\n\x1A"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* UTF-16 is left to the library, which takes the file whole. */
static void skip_mark(BatchList *list)
{
    const char *start = string_text(&list->buffer);
    if (text_starts_with(start, "\xEF\xBB\xBF"))
        list->position = 3;
    if (!text_starts_with(start, "\xFF\xFE") && !text_starts_with(start, "\xFE\xFF"))
        return;
    char *text = read_text(list->path, &list->errors);
    string_free(&list->buffer);
    string_print(&list->buffer, "%s", text ? text : "");
    list->is_all_read = true;
    free(text);
}

static void read_piece(BatchList *list)
{
    char piece[PIECE];
    size_t size = sizeof piece;
    const char *problem = strcmp(list->path, "-") == 0
                              ? platform_read_input(piece, &size)
                              : platform_read(list->path, list->offset, piece, &size);
    if (problem) {
        string_print(&list->errors, "hlspv: error: cannot read '%s': %s\n", list->path, problem);
        size = 0;
    }
    list->buffer.length = list->position = 0;
    string_add(&list->buffer, piece, size);
    list->is_all_read = size < sizeof piece;
    if (list->offset == 0)
        skip_mark(list);
    list->offset += size;
}

/* Null at the end of the list. */
static const char *unread_text(BatchList *list)
{
    if (list->position == list->buffer.length && !list->is_all_read)
        read_piece(list);
    return list->position < list->buffer.length ? list->buffer.bytes + list->position : NULL;
}

static bool read_line(BatchList *list)
{
    list->line.length = 0;
    list->line_number++;
    if (!unread_text(list))
        return false;
    for (const char *text; (text = unread_text(list)) != NULL;) {
        size_t length = strcspn(text, LINE_ENDS);
        string_add(&list->line, text, length);
        list->position += length;
        if (list->position == list->buffer.length)
            continue;
        list->position++;
        if (text[length] == '\r' && (text = unread_text(list)) != NULL && *text == '\n')
            list->position++;
        break;
    }
    return true;
}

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

static void add_axis(BatchList *list, size_t open, size_t close)
{
    const char *line = list->line.bytes;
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
    list->axes = grow_array(list->axes, list->axis_count, sizeof axis);
    list->axes[list->axis_count++] = axis;
}

static void free_axes(BatchList *list)
{
    for (size_t i = 0; i < list->axis_count; i++) {
        free(list->axes[i].name);
        list_free(&list->axes[i].values);
    }
    free(list->axes);
    list->axes = NULL;
    list->axis_count = 0;
}

/* Braces inside quotes are the macro's own. */
static void find_axes(BatchList *list)
{
    const char *line = list->line.bytes;
    free_axes(list);
    for (ArgumentReader reader = {.next = line}; argument_begin(&reader);) {
        for (ArgumentPiece piece; argument_next_piece(&reader, &piece);) {
            bool opens = !reader.quote && text_starts_with(piece.bytes, "={") && piece.length;
            const char *close = opens ? strchr(reader.next, '}') : NULL;
            if (close) {
                add_axis(list, (size_t)(reader.next - line), (size_t)(close - line));
                reader.next = close + 1;
            }
        }
    }
}

/* Permutations that wrote to one file would leave whichever came last. */
static void check_outputs_differ(const BatchList *list, String *problem)
{
    const char *line = list->line.bytes;
    bool writes = (strstr(line, "-F") || strstr(line, "-o ")) && !strstr(line, "/dev/null");
    for (size_t i = 0; writes && i < list->axis_count && !problem->length; i++) {
        const Axis *axis = &list->axes[i];
        if (axis->values.count > 1 && !strstr(line, axis->name))
            string_print(problem,
                         "the permutations would overwrite one another\n"
                         "  help: put %s in the name of the output",
                         axis->name);
    }
}

static char *spell_permutation(const BatchList *list)
{
    const char *line = list->line.bytes;
    String command = {0};
    for (size_t at = 0, length; line[at]; at += length) {
        const char *value = NULL;
        length = 1 + strcspn(line + at + 1, "{");
        for (size_t i = 0; i < list->axis_count && !value; i++) {
            const Axis *axis = &list->axes[i];
            if (at != axis->start && !text_starts_with(line + at, axis->name))
                continue;
            value = axis->values.items[axis->chosen];
            length = at == axis->start ? axis->end - at : strlen(axis->name);
        }
        string_add(&command, value ? value : line + at, value ? strlen(value) : length);
    }
    return command.bytes;
}

/* The last macro changes fastest. False after the last permutation. */
static bool choose_next(BatchList *list)
{
    for (size_t i = list->axis_count; i-- > 0;) {
        if (++list->axes[i].chosen < list->axes[i].values.count)
            return true;
        list->axes[i].chosen = 0;
    }
    return false;
}

char *batch_list_next(BatchList *list, String *problem)
{
    while (!list->has_permutation) {
        if (!read_line(list))
            return NULL;
        char first = list->line.bytes[strspn(list->line.bytes, " \t\f")];
        if (first == '\0' || first == '#')
            continue;
        find_axes(list);
        check_outputs_differ(list, problem);
        list->has_permutation = true;
    }
    char *command = spell_permutation(list);
    list->has_permutation = !problem->length && choose_next(list);
    return command;
}

void batch_list_free(BatchList *list)
{
    free_axes(list);
    string_free(&list->buffer);
    string_free(&list->line);
    string_free(&list->errors);
}
