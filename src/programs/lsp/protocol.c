/* Reads and writes the values that many messages share: places, URIs and text. */
#include "programs/lsp/protocol.h"

#include "base/diagnostic/column.h"
#include "base/path.h"
#include "base/uri.h"

#include <string.h>

TextPoint text_point(Context *context, Loc loc)
{
    Position at = source_position(context, loc);
    return (TextPoint){MAX(at.line_in_file, 1) - 1, column_in_utf16(&at, at.column)};
}

TextRange text_range(Context *context, LocRange range)
{
    return (TextRange){text_point(context, range.first), text_point(context, range.end)};
}

bool point_read(json_t *position, TextPoint *point)
{
    json_int_t line = 0, column = 0;
    if (json_unpack(position, "{sI sI}", "line", &line, "character", &column) != 0 || line < 0 ||
        column < 0)
        return false;
    *point = (TextPoint){(uint32_t)MIN(line, INT32_MAX), (uint32_t)MIN(column, INT32_MAX)};
    return true;
}

const char *path_read(Server *server, json_t *uri)
{
    const char *path =
        json_is_string(uri) ? uri_to_path(server->scratch, json_string_value(uri)) : NULL;
    return path ? path_tidy(server->scratch, path) : NULL;
}

/* A text that was never saved gets a path in a folder that does not exist. */
const char *document_path(Server *server, json_t *parameters)
{
    json_t *uri = json_object_get(json_object_get(parameters, "textDocument"), "uri");
    if (!json_is_string(uri)) {
        server_fail(server, FAILURE_PARAMETERS, "there is no textDocument.uri");
        return NULL;
    }
    const char *path = path_read(server, uri);
    if (path)
        return path;
    return path_tidy(server->scratch,
                     string_format(server->scratch, "/(unsaved)/%s", json_string_value(uri)));
}

json_t *point_json(TextPoint point)
{
    return json_pack("{si si}", "line", (int)point.line, "character", (int)point.column);
}

json_t *range_json(TextRange range)
{
    return json_pack("{so so}", "start", point_json(range.start), "end", point_json(range.end));
}

/* An open file keeps the spelling that the editor gave it. */
json_t *uri_json(Server *server, const char *path)
{
    const Document *document = document_at(server, path);
    return json_string(document ? document->uri : uri_from_path(server->scratch, path));
}

json_t *location_json(Server *server, const char *path, TextRange range)
{
    return json_pack("{so so}", "uri", uri_json(server, path), "range", range_json(range));
}

json_t *job_location_json(Server *server, LocRange range)
{
    Context *context = &server->job->context;
    const char *path = source_full_path(server->job, source_at(context, range.first));
    return location_json(server, path, text_range(context, range));
}

json_t *text_json(Context *context, const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    Text valid = {.context = context};
    text_append_utf8(&valid, text, strlen(text));
    return json_string(text_string(&valid));
}

/* Removes the little Markdown that the index writes: fences, code spans, bold and escapes. */
static const char *without_markup(Context *context, const char *markdown)
{
    Text text = {.context = context};
    bool is_fenced = false, is_span = false;
    for (const char *c = markdown; *c; c++) {
        bool is_prose = !is_fenced && !is_span;
        if (c == markdown && text_starts_with(c, "```hlsl\n")) {
            is_fenced = true;
            c += strlen("```hlsl");
        } else if (is_fenced && text_starts_with(c, "\n```")) {
            is_fenced = false;
            c += strlen("```");
        } else if (!is_fenced && *c == '`') {
            is_span = !is_span;
        } else if (is_prose && text_starts_with(c, "**")) {
            c++;
        } else {
            if (is_prose && c[0] == '\\' && c[1])
                c++; /* keep only the character that the backslash escapes */
            text_append_char(&text, *c);
        }
    }
    return text_string(&text);
}

json_t *markup_json(Server *server, const char *markdown)
{
    bool is_rich = server->client.shows_markdown;
    const char *text = is_rich ? markdown : without_markup(server->scratch, markdown);
    return json_pack("{ss so}", "kind", is_rich ? "markdown" : "plaintext", "value",
                     text_json(server->scratch, text));
}

json_t *array_under(json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        json_object_set_new_nocheck(object, key, json_array());
    return json_object_get(object, key);
}
