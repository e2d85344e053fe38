/* With debug information, a module holds the whole text of each header. These texts are taken out
 * of the disassembly and set apart by header, so that they are shared as the other parts are. */

#include "programs/cli/golden/shared.h"

#include <stdlib.h>
#include <string.h>

/* An instruction, which is one line unless its string has line breaks. */
typedef struct {
    const char *start, *end;
    const char *string; /* just inside the opening quote, or null */
    size_t string_length;
} ListedInstruction;

static bool starts_with_text(const char *line)
{
    const char *operation = *line == '%' ? line + strcspn(line, " \n") : line;
    return text_starts_with(operation, "OpSource") || text_starts_with(operation, " = OpString ");
}

static ListedInstruction read_instruction(const char *start)
{
    ListedInstruction instruction = {.start = start, .end = start + strcspn(start, "\n")};
    const char *quote = memchr(start, '"', (size_t)(instruction.end - start));
    if (quote && starts_with_text(start)) {
        const char *at = instruction.string = quote + 1;
        while (*at && *at != '"')
            at += at[0] == '\\' && at[1] ? 2 : 1;
        instruction.string_length = (size_t)(at - instruction.string);
        instruction.end = at + strcspn(at, "\n");
    }
    instruction.end += *instruction.end == '\n';
    return instruction;
}

/* Returns the hash of an id, counted from the end of the instruction's operands. */
static uint64_t id_from_end(ListedInstruction instruction, int index)
{
    const char *at = instruction.string ? instruction.string : instruction.end;
    while (at > instruction.start && (*--at != '%' || index-- > 0))
        continue;
    return hash_add(EMPTY_HASH, at, strcspn(at, " \n"));
}

/* Whether the word stands before the instruction's last `count` ids. */
static bool has_before_ids(ListedInstruction instruction, const char *word, int count)
{
    const char *at = instruction.end;
    while (at > instruction.start && (*--at != '%' || --count > 0))
        continue;
    return (size_t)(at - instruction.start) >= strlen(word) &&
           text_starts_with(at - strlen(word), word);
}

/* Gives, for the id of each OpString, where it is in the dump, plus one; and for each that a
 * DebugSource has as its text, the id of the path. */
static void find_strings(const char *dump, const char *end, HashMap *places, HashMap *paths)
{
    uint64_t path = 0;
    for (ListedInstruction next = {.end = dump}; next.end < end;) {
        next = read_instruction(next.end);
        if (next.string && *next.start == '%')
            hash_map_put(places, id_from_end(next, 0), (uint64_t)(next.start - dump) + 1);
        bool begins = has_before_ids(next, " DebugSource ", 2);
        path = begins ? id_from_end(next, 1) : path;
        if (begins || has_before_ids(next, " DebugSourceContinued ", 1))
            hash_map_put(paths, id_from_end(next, 0), path);
    }
}

/* The name of the file whose path is the OpString at this place, to be freed, or null. */
static char *file_at(const char *dump, uint64_t place)
{
    if (!place)
        return NULL;
    ListedInstruction instruction = read_instruction(dump + place - 1);
    char *path = format_new("%.*s", (int)instruction.string_length, instruction.string);
    char *name = strchr(path, '\n') ? NULL : format_new("%s", path_name(path));
    free(path);
    return name;
}

static void add_part(String *parts, const char *header, ListedInstruction instruction)
{
    string_print(parts, "\n== source from %s\nembedded text\n", header);
    const char *line = instruction.string, *end = line + instruction.string_length;
    for (size_t length; line < end; line += length + 1) {
        length = MIN(strcspn(line, "\n"), (size_t)(end - line));
        string_print(parts, "  |%.*s\n", (int)length, line);
    }
}

static void set_module_apart(const char *dump, const char *end, const char *own_name, String *kept,
                             String *parts)
{
    HashMap places = {0}, paths = {0};
    find_strings(dump, end, &places, &paths);
    uint64_t continued = 0; /* the path of the latest OpSource */
    for (ListedInstruction next = {.end = dump}; next.end < end;) {
        next = read_instruction(next.end);
        if (text_starts_with(next.start, "OpSource "))
            continued = id_from_end(next, 0);
        uint64_t path = *next.start == '%' ? hash_map_get(&paths, id_from_end(next, 0)) : continued;
        char *name = next.string && path ? file_at(dump, hash_map_get(&places, path)) : NULL;
        if (name && strcmp(name, own_name) != 0) {
            string_print(kept, "%.*s...\"\n", (int)(next.string - next.start), next.start);
            add_part(parts, name, next);
        } else {
            string_add(kept, next.start, (size_t)(next.end - next.start));
        }
        free(name);
    }
    hash_map_free(&places);
    hash_map_free(&paths);
}

/* Ids mean something only within one module, and a pipeline has several. */
static const char *end_of_module(const char *start)
{
    const char *end = read_instruction(start).end;
    while (*end && !text_starts_with(end, "; SPIR-V "))
        end = read_instruction(end).end;
    return end;
}

void sources_set_apart(String *dump, const char *own_name)
{
    if (!strstr(string_text(dump), " = OpString "))
        return;
    String kept = {0}, parts = {0};
    for (const char *start = dump->bytes, *end; *start; start = end) {
        end = end_of_module(start);
        set_module_apart(start, end, own_name, &kept, &parts);
    }
    string_add(&kept, string_text(&parts), parts.length);
    string_free(&parts);
    string_free(dump);
    *dump = kept;
}
