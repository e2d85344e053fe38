/* Reads macros and words out of source text, for the dump of what a shader reaches. */
#include "front/ast/written.h"

#include "base/context.h"

#include <stdlib.h>
#include <string.h>

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (ascii_is_digit(text[length]) || text[length] == '_' ||
           (ascii_lower(text[length]) >= 'a' && ascii_lower(text[length]) <= 'z'))
        length++;
    return length;
}

static size_t splice_length(const char *text)
{
    size_t end = *text == '\\' ? 1 + (text[1] == '\r') : 0;
    return end && text[end] == '\n' ? end + 1 : 0;
}

/* The length of the blank, the splice or the comment that the text begins with, or zero. */
static size_t gap_length(const char *text)
{
    if (text[0] == '/' && text[1] == '/')
        return strcspn(text, "\n");
    if (text[0] == '/' && text[1] == '*') {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end + 2 - text) : strlen(text);
    }
    return *text == ' ' || *text == '\t' || *text == '\r' ? 1 : splice_length(text);
}

static const char *after_gaps(const char *text)
{
    for (size_t length; (length = gap_length(text)) != 0;)
        text += length;
    return text;
}

void written_words(Context *context, const char *text, Map *words)
{
    while (*(text = after_gaps(text))) {
        size_t length = word_length(text);
        if (length) {
            const Name *name = name_intern(context, text, length);
            map_put(context, words, name, name);
        }
        text += MAX(length, 1);
    }
}

/* The start of the line that holds a place, or of the first line that is spliced to it. */
static const char *start_of_line(const char *first, const char *at)
{
    for (; at > first; at--) {
        const char *end = at - 1;
        if (*end != '\n')
            continue;
        end -= end > first && end[-1] == '\r';
        if (end == first || end[-1] != '\\')
            break;
    }
    return at;
}

/* Each gap becomes one space, so that comments and layout do not count. Returns null if the line is
 * not a #define, and otherwise sets `end` to its end. */
static const char *macro_text(Context *context, const char *line, const char **end)
{
    line = after_gaps(line);
    line = *line == '#' ? after_gaps(line + 1) : "";
    if (strncmp(line, "define", strlen("define")) != 0)
        return NULL;
    line = after_gaps(line + strlen("define"));
    Text text = {.context = context};
    text_format(&text, "macro %.*s\n  ", (int)word_length(line), line);
    bool is_first = true;
    for (line += word_length(line);; is_first = false) {
        const char *next = after_gaps(line);
        if (!*next || *next == '\n')
            break;
        text_append(&text, next > line && !is_first ? " " : "");
        text_append_char(&text, *next);
        line = next + 1;
    }
    text_append_char(&text, '\n');
    *end = line;
    return text_string(&text);
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(((const DumpedDeclaration *)left)->text,
                  ((const DumpedDeclaration *)right)->text);
}

void written_macros(Context *context, const char *main_path, DumpedDeclarations *declarations)
{
    DumpedDeclarations macros = {0};
    Map seen = {0}, texts = {0}; /* each Loc of a definition that has been read; each text */
    VEC_FOR (i, &context->expansions) {
        Expansion expansion = context->expansions.items[i];
        Loc loc = source_spelling(context, expansion.spelling);
        if (map_get(&seen, MAP_KEY(loc)) || !source_header_name(context, loc, main_path) ||
            strcmp(source_at(context, expansion.use)->path, main_path) != 0)
            continue;
        const Source *source = source_at(context, loc);
        const char *at = source->bytes + (loc - source->start);
        const char *start = start_of_line(source->bytes, at), *end = at;
        const char *text = macro_text(context, start, &end);
        for (; start <= MAX(at, end); start++)
            map_put(context, &seen, MAP_KEY(source->start + (Loc)(start - source->bytes)), source);
        const Name *name = text ? name_of(context, text) : NULL;
        if (name && !map_get(&texts, name)) {
            map_put(context, &texts, name, name);
            VEC_PUSH(context, &macros, (DumpedDeclaration){loc, text});
        }
    }
    if (macros.count)
        qsort(macros.items, macros.count, sizeof *macros.items, compare_texts);
    VEC_FOR (i, &macros)
        VEC_PUSH(context, declarations, macros.items[i]);
}
