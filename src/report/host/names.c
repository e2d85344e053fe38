/* Turns the shader's names into unique identifiers that C, C++ or Rust accepts. */
#include "report/host/host.h"

#include <string.h>

const char *host_identifier(Context *context, const char *text)
{
    Text name = {.context = context};
    for (bool is_gap = false; *text; text++) {
        bool is_letter = (ascii_lower(*text) >= 'a' && ascii_lower(*text) <= 'z') || *text == '_';
        if (!is_letter && !ascii_is_digit(*text)) {
            is_gap = name.length;
            continue;
        }
        if (is_gap || (!name.length && !is_letter))
            text_append_char(&name, '_');
        text_append_char(&name, *text);
        is_gap = false;
    }
    return name.length ? text_string(&name) : "unnamed";
}

const char *host_upper_case(Context *context, const char *text)
{
    char *copy = arena_string(context, text, strlen(text));
    for (char *c = copy; *c; c++)
        *c = ascii_upper(*c);
    return copy;
}

bool host_is_among(const char *word, const char *list)
{
    for (const char *at = list; (at = strstr(at, word)) != NULL; at++) {
        if (at[-1] == ' ' && at[strlen(word)] == ' ')
            return true;
    }
    return false;
}

const char *host_claim_name(const Host *host, Map *scope, const char *text)
{
    Context *context = host->context;
    const char *word = host_identifier(context, text);
    const Name *wanted =
        name_format(context, "%s%s", word, host_is_among(word, host->reserved) ? "_" : "");
    const Name *name = wanted;
    uint32_t *count = map_get(scope, wanted);
    while (map_get(scope, name))
        name = name_format(context, "%s_%u", word, ++*count);
    map_put(context, scope, name, arena_copy(context, &(uint32_t){1}, sizeof(uint32_t)));
    return name->text;
}
