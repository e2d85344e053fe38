/* The protocol's common values. Its positions count lines and units of UTF-16, from zero. */
#include "lsp/server.h"

#include "base/uri.h"

#include <string.h>

json_t *text_json(Context *context, const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    Text valid = {.context = context};
    text_append_utf8(&valid, text, strlen(text));
    return json_string(text_string(&valid));
}

json_t *array_under(json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        json_object_set_new_nocheck(object, key, json_array());
    return json_object_get(object, key);
}

void append_once(json_t *array, json_t *item)
{
    bool is_new = true;
    for (size_t i = 0; is_new && i < json_array_size(array); i++)
        is_new = !json_equal(json_array_get(array, i), item);
    if (is_new)
        json_array_append(array, item);
    json_decref(item);
}

void replace(json_t **slot, json_t *value)
{
    json_decref(*slot);
    *slot = value;
}

json_t *position_json(const Position *at, uint32_t column)
{
    uint32_t bytes = at->source ? MIN(column - 1, at->line_length) : 0;
    return json_pack("{si si}", "line", (int)MAX(at->line_in_file, 1) - 1, "character",
                     (int)utf16_length(at->line_text, bytes));
}

json_t *range_json(Context *context, Range range)
{
    Position first = source_position(context, range.first);
    Position end = source_position(context, range.end);
    return json_pack("{so so}", "start", position_json(&first, first.column), "end",
                     position_json(&end, end.column));
}

/* An open file keeps the spelling that the editor gave it. */
json_t *uri_json(Server *server, const char *path)
{
    const Document *document = document_at(server, path);
    return json_string(document ? document->uri : uri_from_path(server->scratch, path));
}

json_t *location_json(Server *server, Range range)
{
    Context *context = &server->job->context;
    const char *path = source_full_path(server->job, source_at(context, range.first));
    return json_pack("{so so}", "uri", uri_json(server, path), "range", range_json(context, range));
}

bool position_read(json_t *position, uint32_t *line, uint32_t *column)
{
    json_int_t values[2] = {0};
    if (json_unpack(position, "{sI sI}", "line", &values[0], "character", &values[1]) != 0 ||
        values[0] < 0 || values[1] < 0)
        return false;
    *line = (uint32_t)MIN(values[0], INT32_MAX);
    *column = (uint32_t)MIN(values[1], INT32_MAX);
    return true;
}
