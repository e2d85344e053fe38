/* A streaming JSON writer, which puts each member on a line of its own. */
#include "report/json.h"

#include "base/json_text.h"

#include <string.h>

/* Deeper levels are indented no further, or spaces would make up most of a large report. */
enum { DEEPEST_INDENT = 16 };

static void new_line(Json *json)
{
    text_append_char(json->text, '\n');
    text_repeat(json->text, ' ', 2 * MIN(json->depth, DEEPEST_INDENT));
}

static void begin_item(Json *json, const char *key)
{
    if (json->has_items)
        text_append_char(json->text, ',');
    if (json->depth)
        new_line(json);
    if (key)
        text_format(json->text, "\"%s\": ", key);
    json->has_items = true;
}

void json_open(Json *json, const char *key, char bracket)
{
    begin_item(json, key);
    text_append_char(json->text, bracket);
    json->depth++;
    json->has_items = false;
}

void json_close(Json *json, char bracket)
{
    json->depth--;
    if (json->has_items)
        new_line(json);
    text_append_char(json->text, bracket);
    json->has_items = true;
    if (!json->depth)
        text_append_char(json->text, '\n');
}

void json_add_string(Json *json, const char *key, const char *value)
{
    begin_item(json, key);
    if (!value) {
        text_append(json->text, "null");
        return;
    }
    text_append_char(json->text, '"');
    for (const char *end = value + strlen(value); value < end;) {
        char spelling[JSON_CHARACTER_SIZE];
        value += json_spell_character(value, (size_t)(end - value), spelling);
        text_append(json->text, spelling);
    }
    text_append_char(json->text, '"');
}

void json_add_scalar(Json *json, const char *key, Scalar value)
{
    double real = scalar_real(value);
    bool is_finite = real * 0 == 0;
    const char *quote = is_finite ? "" : "\"";
    begin_item(json, key);
    text_append(json->text, quote);
    scalar_print(json->text, value);
    text_append(json->text, quote);
}

void json_add_number(Json *json, const char *key, uint32_t value)
{
    json_add_scalar(json, key, (Scalar){FORMAT_U32, value});
}

void json_add_boolean(Json *json, const char *key, bool value)
{
    json_add_scalar(json, key, (Scalar){FORMAT_BOOL, value});
}
