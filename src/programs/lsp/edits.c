/* Keeps each document's text equal to the editor's, from its opening to its closing. */
#include "programs/lsp/protocol.h"

#include "base/unicode.h"

#include <string.h>

/* Makes stale the document at the path, and each one whose compilation involves that file. */
static void note_change(Server *server, const char *path)
{
    store_clear(&server->recipes);
    for (size_t i = 0; i < server->document_count; i++) {
        Document *document = &server->documents[i];
        document->is_stale |=
            strcmp(document->path, path) == 0 || document_sought(server, document, path);
    }
}

static void splice(String *text, size_t start, size_t end, const char *bytes, size_t length)
{
    String changed = {0};
    string_add(&changed, string_text(text), start);
    string_add(&changed, bytes, length);
    string_add(&changed, string_text(text) + end, text->length - end);
    string_free(text);
    *text = changed;
}

/* The compiler drops a byte-order mark, but an editor that sends one counts it as a column. A blank
 * in its place keeps the two in step. */
static void finish_change(Document *document, json_t *identifier)
{
    static const char mark[] = "\xEF\xBB\xBF";
    if (text_starts_with(string_text(&document->text), mark))
        splice(&document->text, 0, strlen(mark), " ", 1);
    document->version = json_integer_value(json_object_get(identifier, "version"));
}

json_t *handle_did_open(Server *server, json_t *parameters)
{
    const char *path = document_path(server, parameters);
    json_t *item = json_object_get(parameters, "textDocument");
    json_t *text = json_object_get(item, "text");
    if (!path || !json_is_string(text))
        return server_fail(server, FAILURE_PARAMETERS, "a document needs a uri and a text");
    Document *document = document_at(server, path);
    if (document) {
        document_free(document);
    } else {
        server->documents = grow_array(server->documents, server->document_count, sizeof *document);
        document = &server->documents[server->document_count++];
    }
    *document = (Document){format_new("%s", json_string_value(json_object_get(item, "uri"))),
                           .path = format_new("%s", path)};
    string_add(&document->text, json_string_value(text), json_string_length(text));
    finish_change(document, item);
    project_admit(server, path);
    guess_forget(server, path);
    note_change(server, path);
    return NULL;
}

/* If the parameters name no open document, the message fails and the result is null. */
static Document *named_document(Server *server, json_t *parameters)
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

/* Returns the byte offset of a point. A point past the end of its line, or of the text, means that
 * end. A point between the halves of a surrogate pair has no offset in UTF-8, so that character is
 * first replaced by two U+FFFD. */
static size_t offset_of(String *text, TextPoint point)
{
    static const char halves[] = "\xEF\xBF\xBD\xEF\xBF\xBD";
    enum { PAIR_BYTES = 4, HALF_BYTES = 3 };
    size_t line = 0;
    for (; point.line && line < text->length; point.line--) {
        line += line_length(text, line);
        line += text_starts_with(text->bytes + line, "\r\n") ? 2 : line < text->length;
    }
    size_t at = line + utf16_skip(string_text(text) + line, line_length(text, line), point.column);
    if (utf16_length(string_text(text) + line, at - line) <= point.column)
        return at;
    splice(text, at - PAIR_BYTES, at, halves, strlen(halves));
    return at - PAIR_BYTES + HALF_BYTES;
}

/* A change with no range replaces the whole text. Returns false if the change is malformed. */
static bool apply_change(String *text, json_t *change)
{
    json_t *inserted = json_object_get(change, "text"), *range = json_object_get(change, "range");
    size_t start = 0, end = text->length;
    if (json_is_object(range)) {
        TextRange replaced = {0};
        if (!point_read(json_object_get(range, "start"), &replaced.start) ||
            !point_read(json_object_get(range, "end"), &replaced.end))
            return false;
        start = offset_of(text, replaced.start);
        end = offset_of(text, replaced.end);
    }
    if (!json_is_string(inserted) || start > end)
        return false;
    splice(text, start, end, json_string_value(inserted), json_string_length(inserted));
    return true;
}

json_t *handle_did_change(Server *server, json_t *parameters)
{
    Document *document = named_document(server, parameters);
    if (!document)
        return NULL;
    json_t *changes = json_object_get(parameters, "contentChanges");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        if (!apply_change(&document->text, json_array_get(changes, i)))
            server_fail(server, FAILURE_PARAMETERS, "a change needs a text, and a range in order");
    }
    finish_change(document, json_object_get(parameters, "textDocument"));
    analysis_note_edit(server, document->text.length);
    note_change(server, document->path);
    return NULL;
}

/* A save rescans the workspace, since an editor that watches no files gives no other sign that
 * there may be new ones. */
json_t *handle_did_save(Server *server, json_t *parameters)
{
    if (named_document(server, parameters))
        documents_invalidate(server);
    return NULL;
}

json_t *handle_did_close(Server *server, json_t *parameters)
{
    Document *document = named_document(server, parameters);
    if (!document)
        return NULL;
    diagnostics_withdraw(server, document);
    note_change(server, document->path);
    document_free(document);
    *document = server->documents[--server->document_count];
    return NULL;
}
