/* The table of names. */
#include "base/context.h"

#include <string.h>

typedef struct {
    const char *text;
    size_t length;
} Spelling;

static bool is_spelt(const void *item, const void *key)
{
    const Name *name = item;
    const Spelling *spelling = key;
    return name->length == spelling->length && !memcmp(name->text, spelling->text, name->length);
}

const Name *name_intern(Context *context, const char *text, size_t length)
{
    uint32_t hash = hash_bytes(text, length);
    Name *name = set_find(&context->names, hash, is_spelt, &(Spelling){text, length});
    if (name)
        return name;
    LIMIT_CHECK(context, NAMES, context->names.count + 1, NO_LOC);
    name = arena_allocate_raw(context, sizeof *name + length + 1);
    name->id = context->names.count;
    name->length = (uint32_t)length;
    memcpy(name->text, text, length);
    name->text[length] = '\0';
    set_add(context, &context->names, hash, name);
    return name;
}

const Name *name_of(Context *context, const char *text)
{
    return name_intern(context, text, strlen(text));
}

const Name *name_format(Context *context, const char *format, ...)
{
    Text text = {.context = context};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return name_intern(context, text_string(&text), text.length);
}

bool name_is(const Name *name, const char *text)
{
    return name && !strcmp(name->text, text);
}
