/* Reads a list of command lines. The file is read a piece at a time, so that memory does not grow
 * with its length. */

#include "programs/client/command_list.h"

#include "base/quoting.h"
#include "platform/platform.h"
#include "programs/client/read.h"

#include <stdlib.h>
#include <string.h>

enum { PIECE = 16 << 10 };

#define LINE_ENDS "\r\n\x1A"

/* Skips the byte-order mark of UTF-8. A list in UTF-16 is instead read whole by the library, which
 * decodes it. */
static void skip_mark(CommandList *list)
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

static void read_piece(CommandList *list)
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
static const char *unread_text(CommandList *list)
{
    if (list->position == list->buffer.length && !list->is_all_read)
        read_piece(list);
    return list->position < list->buffer.length ? list->buffer.bytes + list->position : NULL;
}

static bool read_line(CommandList *list)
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

/* Each macro with several values must appear in the output's name. Otherwise two permutations would
 * write one file, and only the last would be left. */
static void check_outputs_differ(const CommandList *list, String *problem)
{
    const char *line = list->line.bytes;
    bool writes = (strstr(line, "-F") || strstr(line, "-o ")) && !strstr(line, "/dev/null");
    for (size_t i = 0; writes && i < list->permutations.axis_count && !problem->length; i++) {
        const Axis *axis = &list->permutations.axes[i];
        if (axis->values.count > 1 && !strstr(line, axis->name))
            string_print(problem,
                         "the permutations would overwrite one another\n"
                         "  help: put %s in the name of the output",
                         axis->name);
    }
}

char *command_list_next(CommandList *list, String *problem)
{
    while (!list->permutations.has_more) {
        if (!read_line(list))
            return NULL;
        const char *line = list->line.bytes;
        char first = line[strspn(line, " \t\f")];
        if (first == '\0' || first == '#')
            continue;
        permutations_start(&list->permutations, line);
        if (list->writes)
            check_outputs_differ(list, problem);
    }
    char *command = permutations_next(&list->permutations);
    list->permutations.has_more &= !problem->length;
    return command;
}

void command_list_free(CommandList *list)
{
    permutations_free(&list->permutations);
    string_free(&list->buffer);
    string_free(&list->line);
    string_free(&list->errors);
}

const char *command_arguments(const char *command)
{
    command += strspn(command, " \t");
    return command + (text_starts_with(command, "hlspv ") ? strlen("hlspv ") : 0);
}

const char *command_after(const char *command, const char *word)
{
    command = command_arguments(command);
    if (!text_starts_with(command, word) || !strchr(" \t", command[strlen(word)]))
        return NULL;
    command += strlen(word);
    return command + strspn(command, " \t");
}

hlspv_job *command_job(const char *command, const StringList *extra)
{
    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_command_line(job, command_arguments(command));
    hlspv_add_arguments(job, extra->count, (const char *const *)extra->items);
    return job;
}

bool command_must_fail(const char *command)
{
    static const char mark[] = "--must-fail";
    for (ArgumentReader reader = {.next = command}; argument_begin(&reader);) {
        const char *start = reader.next;
        for (ArgumentPiece piece; argument_next_piece(&reader, &piece);)
            continue;
        if (reader.next == start + strlen(mark) && text_starts_with(start, mark))
            return true;
    }
    return false;
}
