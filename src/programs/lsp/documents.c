/* The files that the editor has open. */
#include "programs/lsp/protocol.h"

#include "programs/client/read.h"

#include <stdlib.h>

Document *document_at(Server *server, const char *path)
{
    for (size_t i = 0; i < server->document_count; i++) {
        if (paths_are_same(server->documents[i].path, path))
            return &server->documents[i];
    }
    return NULL;
}

char *document_text(Server *server, const char *path)
{
    const Document *document = document_at(server, path);
    if (document)
        return format_new("%s", string_text(&document->text));
    if (platform_examine(path).kind != FILE_REGULAR)
        return NULL;
    String ignored = {0};
    char *text = read_text(path, &ignored);
    string_free(&ignored);
    return text;
}

bool document_sought(Server *server, const Document *document, const char *path)
{
    return table_get(&document->sought.table, name_key(server->scratch, path));
}

void documents_invalidate(Server *server)
{
    server->project.is_current = false;
    server->has_outside_change = true;
    analysis_forget(server);
    for (size_t i = 0; i < server->document_count; i++)
        server->documents[i].is_stale = true;
}

void document_free(Document *document)
{
    free(document->uri);
    free(document->path);
    string_free(&document->text);
    json_decref(document->diagnostics);
    store_clear(&document->sought);
    list_free(&document->partners);
}
