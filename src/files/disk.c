/* Reads a file from disk, in whatever letter case it is really named. */

#include "base/path.h"
#include "files/files.h"

#include <inttypes.h>
#include <string.h>

/* About what compiling real shaders takes, for each byte of their source. */
enum { MEMORY_FOR_A_BYTE = 12 };

const char *disk_path(Context *context, const char *folder, const char *path)
{
    return folder && !path_is_absolute(path) ? string_format(context, "%s%s", folder, path) : path;
}

typedef struct {
    char *name; /* becomes the match */
    bool is_found;
} CaseSearch;

/* Of several matches the first in byte order wins, since a listing has no order of its own. */
static void match_any_case(void *user, const char *name)
{
    CaseSearch *search = user;
    if (ascii_equal_any_case(name, search->name) &&
        (!search->is_found || strcmp(name, search->name) < 0)) {
        memcpy(search->name, name, strlen(name));
        search->is_found = true;
    }
}

/* Respells each part of the path that does not exist as it stands. Null if one has no match. */
static const char *correct_case(Context *context, const char *folder, const char *path)
{
    char *corrected = arena_string(context, path, strlen(path));
    for (char *part = corrected + strspn(corrected, "/"); *part; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        char after = part[length];
        part[length] = '\0';
        if (platform_examine(disk_path(context, folder, corrected)).kind == FILE_MISSING) {
            const char *parent =
                string_format(context, "%.*s.", (int)(part - corrected), corrected);
            CaseSearch search = {part, false};
            platform_list(disk_path(context, folder, parent), match_any_case, &search);
            if (!search.is_found)
                return NULL;
        }
        part += length;
        *part = after;
    }
    return corrected;
}

static const char *problem_with(FileFacts facts)
{
    if (facts.kind == FILE_FOLDER)
        return "it is a folder";
    if (facts.kind == FILE_DEVICE)
        return "it is a device or a pipe, not a file";
    return facts.size > MOST_SOURCE_BYTES ? "it is larger than the limit on source text" : NULL;
}

/* Some network file systems number no files. */
const char *disk_identity(Context *context, FileFacts facts)
{
    return facts.number
               ? string_format(context, "\n%" PRIx64 " %" PRIx64, facts.volume, facts.number)
               : NULL;
}

bool disk_find(Context *context, const char *folder, const FileRequest *request, LoadedFile *file)
{
    const char *path = request->path;
    if (request->ignore_case && (path = correct_case(context, folder, path)) == NULL)
        return false;
    FileFacts facts = platform_examine(disk_path(context, folder, path));
    if (facts.kind == FILE_MISSING)
        return false;

    *file = (LoadedFile){.path = arena_string(context, path, strlen(path)),
                         .problem = problem_with(facts)};
    const char *identity = disk_identity(context, facts);
    file->identity = identity ? identity : file->path;
    file->text.length = file->problem ? 0 : (size_t)facts.size;
    return true;
}

void disk_read(Context *context, const char *folder, LoadedFile *file)
{
    if (file->problem)
        return;
    size_t size = file->text.length;
    arena_expect(context, (context->source_bytes + size) * MEMORY_FOR_A_BYTE);
    char *bytes = arena_allocate_raw(context, size + 1);
    file->problem = platform_read(disk_path(context, folder, file->path), 0, bytes, &size);
    bytes[size] = '\0';
    file->text = file->problem ? (Buffer){0} : decode_text(context, (Buffer){bytes, size});
}
