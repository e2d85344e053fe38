/* Hears from the editor of files that change on disk. An #include may name a file with any ending,
 * so every file is watched, and the server picks out the changes that matter. */
#include "programs/lsp/protocol.h"

#include "base/uri.h"

/* Each folder outside the workspace costs the editor a watch of the operating system's. */
enum { MOST_WATCHED_FOLDERS = 256 };

static void watch(Server *server, json_t *pattern)
{
    server_subscribe(server, "workspace/didChangeWatchedFiles",
                     json_pack("{s[{so}]}", "watchers", "globPattern", pattern));
}

void watch_workspace(Server *server)
{
    if (server->client.watches_files)
        watch(server, json_string("**/*"));
}

static void watch_folder_of(Server *server, const char *path)
{
    Store *watched = &server->watched_folders;
    const char *folder = folder_of(server->scratch, path);
    if (!roots_is_in_workspace(server, path) &&
        watched->table.entries.count < MOST_WATCHED_FOLDERS &&
        table_add(store_memory(watched), &watched->table, folder) &&
        platform_examine(folder).kind == FILE_FOLDER)
        watch(server, json_pack("{ss ss}", "baseUri", uri_from_path(server->scratch, folder),
                                "pattern", "*"));
}

void watch_dependencies(Server *server)
{
    if (!server->client.watches_files || !server->client.watches_any_folder)
        return;
    const char *path;
    for (size_t i = 0; (path = analysis_dependency(server, i)) != NULL; i++)
        watch_folder_of(server, path);
    VEC_FOR (i, &server->project.lists.entries)
        watch_folder_of(server, server->project.lists.entries.items[i]->key);
    VEC_FOR (i, &server->project.flag_files.entries) {
        const TableEntry *file = server->project.flag_files.entries.items[i];
        if (((const FileFacts *)file->value)->kind == FILE_REGULAR)
            watch_folder_of(server, file->key);
    }
}

static bool matters(Server *server, const char *path)
{
    for (size_t i = 0; i < server->document_count; i++) {
        if (document_sought(server, &server->documents[i], path))
            return true;
    }
    return project_note_change(server, path);
}

json_t *handle_file_events(Server *server, json_t *parameters)
{
    json_t *events = json_object_get(parameters, "changes");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const char *path = path_read(server, json_object_get(json_array_get(events, i), "uri"));
        if (path && matters(server, path)) {
            documents_invalidate(server);
            break;
        }
    }
    return NULL;
}
