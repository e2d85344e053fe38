/* Reads a golden file. What an earlier version stored is all there is to compare with, so this
 * grammar is the format's promise, and the dump keeps to it:
 *
 *     file    = format-line { "=== " title { "== " heading { line } } }
 *     record  = id " " label
 *     item    = indent [ "in " | "out " ] place ": " type " " name [ " : " semantic ] traits
 *     traits  = { ", " trait }
 *
 * The indented lines under "linker objects" are items. Under a heading that ends in "from HEADER",
 * each line names a shared record; those of "linker objects from" hold more items. */

#include "programs/cli/golden/golden.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *heading;
    GoldenSection section;
} headings[] = {
    {"== stage and modes", SECTION_INTERFACE},
    {"== linker objects", SECTION_INTERFACE},
    {"== SPIR-V", SECTION_CODE},
    {"== source from ", SECTION_CODE},
    {VALUES_HEADING, SECTION_VALUES},
    {"== errors", SECTION_DIAGNOSTICS},
    {"== warnings", SECTION_DIAGNOSTICS},
    {"== AST from ", SECTION_HEADERS},
    {"== AST", SECTION_AST},
};

/* A heading that is not in the table begins an explanation, or else the one part that --only kept.
 */
static GoldenSection section_under(const char *heading, const GoldenCase *owner, const char *only)
{
    for (uint32_t i = 0; i < COUNT_OF(headings); i++) {
        if (text_starts_with(heading, headings[i].heading))
            return headings[i].section;
    }
    if (!only || text_starts_with(owner->title, "explain"))
        return SECTION_EXPLANATION;
    return strcmp(only, "ast") == 0 ? SECTION_AST : SECTION_CODE;
}

static GoldenCase *add_case(GoldenFile *file, const char *line, size_t length)
{
    size_t start = text_starts_with(line, "=== hlspv ") ? strlen("=== hlspv ") : length;
    file->cases = grow_array(file->cases, file->count, sizeof *file->cases);
    file->cases[file->count] =
        (GoldenCase){.title = format_new("%.*s", (int)(length - start), line + start)};
    return &file->cases[file->count++];
}

/* A header's resources are part of the interface, and so take the place of the line that names
 * them. */
static void add_line(GoldenCase *owner, GoldenSection section, const char *line, size_t length,
                     SharedRecord *record)
{
    if (record) {
        owner->records = grow_array(owner->records, owner->record_count, sizeof(SharedRecord *));
        owner->records[owner->record_count++] = record;
    }
    if (record && section == SECTION_INTERFACE) {
        string_print(&owner->sections[section], "%s", record->text);
    } else {
        string_add(&owner->sections[section], line, length);
        string_add(&owner->sections[section], "\n", 1);
    }
}

GoldenFile golden_read(const char *text, const char *only, const SharedRecords *shared)
{
    char *header = NULL;
    GoldenFile file = {0};
    GoldenCase *current = NULL;
    GoldenSection section = SECTION_EXPLANATION;
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        if (text_starts_with(text, "=== ")) {
            current = add_case(&file, text, length);
        } else if (current && length) {
            if (text_starts_with(text, "== ")) {
                section = section_under(text, current, only);
                free(header);
                header = shared_header_of(text);
            }
            current->is_refused |= text_starts_with(text, "== errors");
            add_line(current, section, text, length,
                     header ? shared_find(shared, header, strtoull(text, NULL, 16)) : NULL);
        }
    }
    free(header);
    return file;
}

void golden_file_free(GoldenFile *file)
{
    for (size_t i = 0; i < file->count; i++) {
        free(file->cases[i].title);
        free(file->cases[i].records);
        for (uint32_t section = 0; section < SECTION_COUNT; section++)
            string_free(&file->cases[i].sections[section]);
    }
    free(file->cases);
}

/* Returns the name in a declaration, which is the last word before the traits. Those begin at the
 * first comma outside a template's angle brackets. */
static char *name_in(const char *declaration)
{
    const char *start = declaration, *end = declaration;
    for (int nesting = 0; *end && (nesting || *end != ','); end++) {
        if (*end == '<')
            nesting++;
        else if (*end == '>')
            nesting--;
        start = *end == ' ' ? end + 1 : start;
    }
    return format_new("%.*s", (int)(end - start), start);
}

/* A line with no place, such as a mode, is its own name. */
static InterfaceLine read_item(const char *text, size_t length, size_t group)
{
    size_t indent = strspn(text, " ");
    InterfaceLine item = {.line = format_new("%.*s", (int)(length - indent), text + indent),
                          .role = "",
                          .group = group};
    const char *place = item.line, *colon = strstr(item.line, ": ");
    if (text_starts_with(place, "in ") || text_starts_with(place, "out ")) {
        item.role = place[0] == 'i' ? "input " : "output ";
        place = strchr(place, ' ') + 1;
    }
    bool has_place = colon && colon > place;
    item.place = format_new("%.*s", has_place ? (int)(colon - place) : 0, place);
    item.declaration = has_place ? colon + 2 : item.line;
    item.name = has_place ? name_in(item.declaration) : format_new("'%s'", item.line);
    return item;
}

InterfaceLines golden_items(const GoldenCase *golden_case)
{
    InterfaceLines items = {0};
    const char *text = string_text(&golden_case->sections[SECTION_INTERFACE]);
    for (size_t length, group = 0; *text; text += length + 1) {
        length = strcspn(text, "\n");
        group += text_starts_with(text, "== ") && !text_starts_with(text, "== linker objects from");
        if (*text != ' ')
            continue;
        items.items = grow_array(items.items, items.count, sizeof *items.items);
        items.items[items.count++] = read_item(text, length, group);
    }
    return items;
}

void golden_items_free(InterfaceLines *items)
{
    for (size_t i = 0; i < items->count; i++) {
        free(items->items[i].line);
        free(items->items[i].place);
        free(items->items[i].name);
    }
    free(items->items);
}

/* That a shader is refused is part of its interface, but the wording is not. Values stay,
 * since no new compiler changes them. */
void golden_keep_interface(String *text)
{
    String kept = {0};
    const char *line = string_text(text);
    if (text_starts_with(line, GOLDEN_MARK))
        string_print(&kept, "%.*s, only interface\n", (int)strcspn(line, "\n"), line);
    bool keeps = false;
    for (size_t length; *line; line += length + (line[length] == '\n')) {
        length = strcspn(line, "\n");
        bool is_case = text_starts_with(line, "=== "), is_heading = text_starts_with(line, "== ");
        if (is_case || is_heading)
            keeps = text_starts_with(line, "== stage") || text_starts_with(line, "== linker") ||
                    text_starts_with(line, VALUES_HEADING);
        if (is_case || (keeps && length) || text_starts_with(line, "== errors"))
            string_print(&kept, "%s%.*s\n", is_case || is_heading ? "\n" : "", (int)length, line);
    }
    string_free(text);
    *text = kept;
}

void remove_carriage_returns(String *text)
{
    const char *first = memchr(string_text(text), '\r', text->length);
    size_t length = first ? (size_t)(first - text->bytes) : text->length;
    for (size_t i = length; i < text->length; i++) {
        if (text->bytes[i] != '\r')
            text->bytes[length++] = text->bytes[i];
    }
    text->length = length;
    string_add(text, "", 0);
}
