/* The files that the editor has open, and the edits to them. */
#include "lsp/server.h"

#include "base/path.h"
#include "base/uri.h"

#include <stdlib.h>
#include <string.h>

Document *document_at(Server *server, const char *path)
{
    for (size_t i = 0; i < server->document_count; i++) {
        if (paths_are_same(server->documents[i].path, path))
            return &server->documents[i];
    }
    return NULL;
}

static const char *uri_of(json_t *parameters)
{
    return json_string_value(json_object_get(json_object_get(parameters, "textDocument"), "uri"));
}

/* A text that was never saved gets a path in a folder that does not exist. */
const char *document_path(Server *server, json_t *parameters)
{
    const char *uri = uri_of(parameters);
    if (!uri) {
        server_fail(server, FAILURE_PARAMETERS, "there is no textDocument.uri");
        return NULL;
    }
    const char *path = uri_to_path(server->scratch, uri);
    return path_tidy(server->scratch,
                     path ? path : string_format(server->scratch, "/(unsaved)/%s", uri));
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

void document_free(Document *document)
{
    free(document->uri);
    free(document->path);
    string_free(&document->text);
    json_decref(document->diagnostics);
    json_decref(document->read);
    json_decref(document->partners);
}

static void note_change(Server *server, const char *path)
{
    json_object_clear(server->recipes);
    for (size_t i = 0; i < server->document_count; i++) {
        Document *document = &server->documents[i];
        document->is_stale |= strcmp(document->path, path) == 0 ||
                              json_object_get(document->read, name_key(server->scratch, path));
    }
}

/* The compiler would drop a byte-order mark, which the editor counts as a column, as it does a
 * blank. */
static void finish_change(Document *document, json_t *parameters)
{
    static const char mark[] = "\xEF\xBB\xBF";
    String *text = &document->text;
    if (text_starts_with(string_text(text), mark)) {
        text->length -= strlen(mark) - 1;
        memmove(text->bytes + 1, text->bytes + strlen(mark), text->length);
        text->bytes[0] = ' ';
    }
    document->version =
        json_integer_value(json_object_get(json_object_get(parameters, "textDocument"), "version"));
}

json_t *document_open(Server *server, json_t *parameters)
{
    const char *path = document_path(server, parameters);
    json_t *text = json_object_get(json_object_get(parameters, "textDocument"), "text");
    if (!path || !json_is_string(text))
        return server_fail(server, FAILURE_PARAMETERS, "a document needs a uri and a text");
    Document *document = document_at(server, path);
    if (document) {
        document_free(document);
    } else {
        server->documents = grow_array(server->documents, server->document_count, sizeof *document);
        document = &server->documents[server->document_count++];
    }
    *document = (Document){format_new("%s", uri_of(parameters)), .path = format_new("%s", path)};
    string_add(&document->text, json_string_value(text), json_string_length(text));
    finish_change(document, parameters);
    project_admit(server, path);
    note_change(server, path);
    return NULL;
}

static Document *open_document(Server *server, json_t *parameters)
{
    const char *path = document_path(server, parameters);
    Document *document = path ? document_at(server, path) : NULL;
    if (path && !document)
        server_fail(server, FAILURE_PARAMETERS, "the document is not open");
    return document;
}

static size_t line_length(const String *text, size_t start)
{
    size_t end = start;
    while (end < text->length && text->bytes[end] != '\n' && text->bytes[end] != '\r')
        end++;
    return end - start;
}

/* A position past the end of its line, or of the text, means that end. */
static bool find_offset(const String *text, json_t *position, size_t *offset)
{
    uint32_t line = 0, column = 0;
    if (!position_read(position, &line, &column))
        return false;
    size_t at = 0;
    for (; line && at < text->length; line--) {
        at += line_length(text, at);
        at += text_starts_with(text->bytes + at, "\r\n") ? 2 : at < text->length;
    }
    *offset = at + utf16_skip(string_text(text) + at, line_length(text, at), column);
    return true;
}

static bool apply_change(String *text, json_t *change)
{
    json_t *inserted = json_object_get(change, "text");
    json_t *range = json_object_get(change, "range");
    size_t start = 0, end = text->length;
    if (json_is_object(range) && !(find_offset(text, json_object_get(range, "start"), &start) &&
                                   find_offset(text, json_object_get(range, "end"), &end)))
        return false;
    if (!json_is_string(inserted) || start > end)
        return false;
    String changed = {0};
    string_add(&changed, string_text(text), start);
    string_add(&changed, json_string_value(inserted), json_string_length(inserted));
    string_add(&changed, string_text(text) + end, text->length - end);
    string_free(text);
    *text = changed;
    return true;
}

json_t *document_change(Server *server, json_t *parameters)
{
    Document *document = open_document(server, parameters);
    if (!document)
        return NULL;
    json_t *changes = json_object_get(parameters, "contentChanges");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        if (!apply_change(&document->text, json_array_get(changes, i)))
            server_fail(server, FAILURE_PARAMETERS, "a change needs a text, and a range in order");
    }
    finish_change(document, parameters);
    analysis_note_edit(server, document->text.length);
    note_change(server, document->path);
    return NULL;
}

json_t *documents_invalidate(Server *server, json_t *parameters)
{
    (void)parameters;
    server->project.is_scanned = false;
    server->has_outside_change = true;
    json_object_clear(server->recipes);
    analysis_forget(server);
    for (size_t i = 0; i < server->document_count; i++)
        server->documents[i].is_stale = true;
    return NULL;
}

/* An editor that watches no files gives no other sign that there are new ones. */
json_t *document_save(Server *server, json_t *parameters)
{
    return open_document(server, parameters) ? documents_invalidate(server, parameters) : NULL;
}

json_t *document_close(Server *server, json_t *parameters)
{
    Document *document = open_document(server, parameters);
    if (!document)
        return NULL;
    diagnostics_withdraw(server, document);
    note_change(server, document->path);
    document_free(document);
    *document = server->documents[--server->document_count];
    return NULL;
}
