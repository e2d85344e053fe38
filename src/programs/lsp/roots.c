/* The folders in which the server looks for shaders and for lists of commands. */
#include "programs/lsp/server.h"

#include <stdlib.h>
#include <string.h>

void roots_remove(Server *server, const char *folder)
{
    size_t kept = 0;
    for (size_t i = 0; i < server->root_count; i++) {
        if (strcmp(server->roots[i].path, folder) == 0)
            free(server->roots[i].path);
        else
            server->roots[kept++] = server->roots[i];
    }
    server->root_count = kept;
}

void roots_add(Server *server, const char *folder, bool is_workspace)
{
    roots_remove(server, folder);
    server->roots = grow_array(server->roots, server->root_count, sizeof(SearchRoot));
    server->roots[server->root_count++] = (SearchRoot){format_new("%s", folder), is_workspace};
}

bool roots_is_in_workspace(const Server *server, const char *path)
{
    for (size_t i = 0; i < server->root_count; i++) {
        if (server->roots[i].is_workspace && path_is_under(path, server->roots[i].path))
            return true;
    }
    return false;
}
