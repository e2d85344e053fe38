/* Saves the texts that were not on disk. Each has a folder that is named by its hash, and holds
 * that one file. The file has the name by which it was first included, so that -I can find it. */

#include "programs/recorder/recorder.h"

#include "base/path.h"
#include "programs/client/hashes.h"
#include "programs/client/write.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LONGEST_NAME = 120, MOST_FOLDERS = 16 };

char *recorder_safe_name(const char *name, size_t length)
{
    size_t skipped = length > LONGEST_NAME ? length - LONGEST_NAME : 0;
    while (skipped < length && skipped && (name[skipped] & 0xC0) == 0x80)
        skipped++; /* to the start of a character */
    length -= skipped;
    char *safe = length ? format_new("%.*s", (int)length, name + skipped) : format_new("_");
    for (char *c = safe; *c; c++) {
        bool is_at_edge = (*c == '.' && c == safe) || (strchr(". ", *c) && !c[1]);
        if (is_at_edge || (unsigned char)*c < ' ' || strchr("<>:\"|?*", *c))
            *c = '_';
    }
    return safe;
}

/* Appends the name's parts, but for those such as `..`, which would lead out of the folder. */
static void add_parts(String *path, const char *name)
{
    size_t start = path->length;
    for (uint32_t count = 0; *name && count < MOST_FOLDERS; count++) {
        size_t length = strcspn(name, PATH_SEPARATORS);
        if (strspn(name, ".") < length) {
            char *part = recorder_safe_name(name, length);
            string_print(path, "/%s", part);
            free(part);
        }
        name += length + strspn(name + length, PATH_SEPARATORS);
    }
    if (path->length == start)
        string_print(path, "/_");
}

/* A name that begins with a dot is a temporary file that a killed process left. */
static void note_entry(void *user, const char *name)
{
    if (name[0] != '.')
        list_add(user, format_new("%s", name));
}

static bool has_text(const char *path, const char *text, size_t size)
{
    size_t found = size + 1;
    char *bytes = must_reallocate(NULL, found);
    bool is_same =
        !platform_read(path, 0, bytes, &found) && found == size && memcmp(bytes, text, size) == 0;
    free(bytes);
    return is_same;
}

/* The file at or beneath the path that has the text, to be freed; or null. */
static char *find_saved(const char *path, const char *text, size_t size, uint32_t depth)
{
    StringList entries = {0};
    if (depth > MOST_FOLDERS || !platform_list(path, note_entry, &entries))
        return has_text(path, text, size) ? format_new("%s", path) : NULL;
    list_sort(&entries);
    char *found = NULL;
    for (size_t i = 0; i < entries.count && !found; i++) {
        char *inner = format_new("%s/%s", path, entries.items[i]);
        found = find_saved(inner, text, size, depth + 1);
        free(inner);
    }
    list_free(&entries);
    return found;
}

char *recorder_save_source(const char *folder, const char *name, const char *text, size_t size,
                           uint32_t copy, String *errors)
{
    String path = {0};
    string_print(&path, "%s/sources/%016" PRIx64, folder, hash_add(EMPTY_HASH, text, size));
    if (copy)
        string_print(&path, "-%" PRIu32, copy);
    char *saved = find_saved(path.bytes, text, size, 0);
    add_parts(&path, name);
    if (!saved && write_file(path.bytes, text, size, errors))
        saved = format_new("%s", path.bytes);
    string_free(&path);
    return saved;
}
