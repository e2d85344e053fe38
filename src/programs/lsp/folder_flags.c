/* Remembers what hlspv.flags gives each folder, and which files would change that. */
#include "programs/lsp/server.h"

#include "base/path.h"

#include <stdlib.h>

static FolderFlags read_flags(Server *server, const char *shader)
{
    Context *memory = store_memory(&server->project.names);
    ProjectFlags read = project_flags_read(shader, RUNS_IN_WORKING_FOLDER);
    for (size_t i = 0; i < read.sought.count; i++) {
        const char *path = path_tidy(server->scratch, read.sought.items[i]);
        if (!table_get(&server->project.flag_files, path))
            *TABLE_AT(memory, &server->project.flag_files, path, FileFacts) =
                platform_examine(path);
    }
    FolderFlags flags = {read.path ? string_copy(memory, read.path) : NULL,
                         string_copy(memory, string_text(&read.line)),
                         string_copy(memory, string_text(&read.errors))};
    project_flags_free(&read);
    return flags;
}

FolderFlags folder_flags_for(Server *server, const char *shader)
{
    FolderFlags *flags = TABLE_AT(store_memory(&server->project.names), &server->project.flags,
                                  folder_of(server->scratch, shader), FolderFlags);
    if (!flags->line)
        *flags = read_flags(server, shader);
    return *flags;
}

const char *folder_flags_apply(Server *server, const char *shader, const char *line)
{
    char *joined = project_flags_apply(folder_flags_for(server, shader).line, line);
    const char *copy = string_copy(server->scratch, joined);
    free(joined);
    return copy;
}
