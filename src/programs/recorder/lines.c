/* Adds a line to the list, once. So that a long list need not be read for each new line, the index
 * has a small file for each, which says where it begins. The list has the last word: a user may
 * edit it or remove it, and a process may be killed between any two writes. */

#include "programs/recorder/recorder.h"

#include "programs/client/command_list.h"
#include "programs/client/hashes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool has_at(const char *list, uint64_t offset, const char *text)
{
    size_t length = strlen(text), size = length;
    char *bytes = must_reallocate(NULL, size);
    bool is_there = !platform_read(list, offset, bytes, &size) && size == length &&
                    memcmp(bytes, text, length) == 0;
    free(bytes);
    return is_there;
}

static bool has_anywhere(const char *path, const char *line)
{
    CommandList list = {.path = path};
    String problem = {0};
    size_t length = strlen(line) - 1;
    bool is_there = false;
    for (char *command; !is_there && (command = command_list_next(&list, &problem)); free(command))
        is_there = strncmp(command, line, length) == 0 && !command[length];
    string_free(&problem);
    command_list_free(&list);
    return is_there;
}

/* The line is written as a comment, and then its first byte is put right. So one that is cut short,
 * by a kill or a full disk, stays a comment. */
static const char *write_line(FileLock lock, uint64_t offset, const char *line)
{
    char *comment = format_new("#%s", line + 1);
    const char *problem = platform_write_at(lock, offset, comment, strlen(comment));
    free(comment);
    return problem ? problem : platform_write_at(lock, offset, line, 1);
}

/* The entry is written first, since a line that had none would be listed again. */
static const char *append(const char *list, FileLock lock, const char *entry, const char *line)
{
    uint64_t end = platform_examine(list).size;
    const char *problem = NULL;
    if (end && !has_at(list, end - 1, "\n"))
        problem = platform_write_at(lock, end++, "\n", 1);
    if (!problem && entry) {
        platform_remove(entry);
        problem = platform_create(entry, &end, sizeof end);
    }
    return problem ? problem : write_line(lock, end, line);
}

static bool is_listed(const char *list, const char *entry, const char *line)
{
    uint64_t offset = 0;
    if (entry && platform_read(entry, 0, &offset, &(size_t){sizeof offset}) == platform_absent)
        return false;
    return has_at(list, offset, line) || has_anywhere(list, line);
}

/* An index is only begun with its list, so that it never lacks a line. */
const char *recorder_add_line(const char *folder, const char *list, FileLock lock, const char *line)
{
    char *index = format_new("%s/index", folder), *entry = NULL;
    if (platform_examine(list).size == 0)
        platform_make_folder(index);
    if (platform_examine(index).kind == FILE_FOLDER)
        entry = format_new("%s/%016" PRIx64, index, hash_text(line));
    const char *problem = is_listed(list, entry, line) ? NULL : append(list, lock, entry, line);
    free(entry);
    free(index);
    return problem;
}
