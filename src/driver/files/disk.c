/* Finds and reads files on disk. Shaders that were written on Windows often spell an #include in
 * the wrong letter case, so a request can ask to match names in any case. */

#include "base/path.h"
#include "driver/files/files.h"

#include <inttypes.h>
#include <string.h>

const char *disk_path(Context *context, const char *folder, const char *path)
{
    return folder && !path_is_absolute(path) ? string_format(context, "%s%s", folder, path) : path;
}

/* Null if the path exists in no letter case. */
static const char *correct_case(Context *context, const char *folder, const char *path)
{
    const char *whole = disk_path(context, folder, path);
    char *corrected = arena_string(context, whole, strlen(whole));
    size_t start = strlen(whole) - strlen(path);
    return platform_correct_case(corrected, start) ? corrected + start : NULL;
}

static const char *problem_with(FileFacts facts)
{
    if (facts.kind == FILE_FOLDER)
        return "it is a folder";
    if (facts.kind == FILE_DEVICE)
        return "it is a device or a pipe, not a file";
    return facts.size > MOST_SOURCE_BYTES ? "it is larger than the limit on source text" : NULL;
}

/* Some network file systems give their files no inode numbers. */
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
    char *bytes = arena_allocate_raw(context, size + 1);
    file->problem = platform_read(disk_path(context, folder, file->path), 0, bytes, &size);
    bytes[size] = '\0';
    file->text = file->problem ? (FileText){0} : decode_text(context, (FileText){bytes, size});
}
