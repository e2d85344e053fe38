/* The records that golden files share, in memory, and how they are taken out of a dump. */

#include "programs/cli/golden/shared.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_KEY = 120, LONGEST_LABEL = 160 };

/* A name that begins with a dot would be hidden from the search for golden files. */
static void make_key(char key[LONGEST_KEY + 1], const char *name)
{
    size_t i = 0;
    for (; name[i] && i < LONGEST_KEY; i++) {
        char c = ascii_lower(name[i]);
        bool is_safe = (c >= 'a' && c <= 'z') || ascii_is_digit(c) || (i && strchr(".-", c));
        key[i] = (char)(is_safe ? c : '_');
    }
    key[i] = '\0';
}

static uint64_t record_key(const SharedHeader *header, uint64_t id)
{
    return hash_add(hash_text(header->key), &id, sizeof id);
}

static SharedHeader *find_header(const SharedRecords *shared, const char *name)
{
    char key[LONGEST_KEY + 1];
    make_key(key, name);
    uint64_t place = hash_map_get(&shared->places, hash_text(key));
    return place ? shared->headers[place - 1] : NULL;
}

static SharedHeader *add_header(SharedRecords *shared, const char *name)
{
    char key[LONGEST_KEY + 1];
    make_key(key, name);
    SharedHeader *header = must_allocate_zeros(1, sizeof *header);
    header->name = format_new("%s", name);
    header->key = format_new("%s", key);
    shared->headers = grow_array(shared->headers, shared->count, sizeof(SharedHeader *));
    shared->headers[shared->count++] = header;
    hash_map_put(&shared->places, hash_text(key), shared->count);
    return header;
}

SharedRecord *shared_find(const SharedRecords *shared, const char *header, uint64_t id)
{
    const SharedHeader *found = find_header(shared, header);
    uint64_t place = found ? hash_map_get(&shared->places, record_key(found, id)) : 0;
    return place ? found->records[place - 1] : NULL;
}

/* The first line, without a struct's members, a semantic, a register or attributes. */
static char *label_of(const char *text)
{
    size_t length = 0, most = MIN(strcspn(text, "\n"), LONGEST_LABEL);
    while (length < most && !(text[length] == ' ' && strchr("{[:", text[length + 1])))
        length++;
    return format_new("%.*s", (int)length, text);
}

const SharedRecord *shared_add(SharedRecords *shared, const char *header, const char *text,
                               size_t length)
{
    uint64_t id = hash_add(EMPTY_HASH, text, length);
    SharedRecord *record = shared_find(shared, header, id);
    if (record)
        return record;
    SharedHeader *owner = find_header(shared, header);
    owner = owner ? owner : add_header(shared, header);
    record = must_allocate_zeros(1, sizeof *record);
    record->header = owner;
    record->id = id;
    record->text = memcpy(must_allocate_zeros(length + 1, 1), text, length);
    record->label = label_of(record->text);
    owner->records = grow_array(owner->records, owner->count, sizeof(SharedRecord *));
    owner->records[owner->count++] = record;
    hash_map_put(&shared->places, record_key(owner, id), owner->count);
    shared->unsaved_size += length + (owner->is_unsaved ? 0 : owner->size);
    owner->size += length;
    owner->is_unsaved = true;
    return record;
}

const SharedRecord *shared_find_missing(const SharedRecords *shared, const SharedRecords *wanted)
{
    for (size_t h = 0; h < wanted->count; h++) {
        const SharedHeader *header = wanted->headers[h];
        for (size_t i = 0; i < header->count; i++) {
            if (!shared_find(shared, header->key, header->records[i]->id))
                return header->records[i];
        }
    }
    return NULL;
}

void shared_add_all(SharedRecords *shared, const SharedRecords *more)
{
    for (size_t h = 0; h < more->count; h++) {
        const SharedHeader *header = more->headers[h];
        for (size_t i = 0; i < header->count; i++) {
            const SharedRecord *record = header->records[i];
            if (!shared_find(shared, header->key, record->id))
                shared_add(shared, header->key, record->text, strlen(record->text));
        }
    }
}

void shared_free(SharedRecords *shared)
{
    for (size_t h = 0; h < shared->count; h++) {
        SharedHeader *header = shared->headers[h];
        for (size_t i = 0; i < header->count; i++) {
            free(header->records[i]->text);
            free(header->records[i]->label);
            free(header->records[i]);
        }
        free(header->records);
        free(header->name);
        free(header->key);
        free(header);
    }
    free(shared->headers);
    hash_map_free(&shared->places);
    *shared = (SharedRecords){0};
}

char *shared_header_of(const char *line)
{
    static const char *const starts[] = {"== AST from ", "== linker objects from ",
                                         "== source from "};
    for (uint32_t i = 0; i < COUNT_OF(starts); i++) {
        if (text_starts_with(line, starts[i])) {
            const char *name = line + strlen(starts[i]);
            return format_new("%.*s", (int)strcspn(name, "\n"), name);
        }
    }
    return NULL;
}

static size_t line_length(const char *text)
{
    size_t length = strcspn(text, "\n");
    return length + (text[length] == '\n');
}

size_t shared_record_length(const char *text)
{
    size_t length = line_length(text);
    while (text[length] == ' ')
        length += line_length(text + length);
    return length;
}

/* Returns what follows the part. Its heading gets the header's key, since the letter case of a name
 * depends on the file system. */
static const char *extract_part(SharedRecords *shared, const char *heading, const char *header,
                                String *kept)
{
    char key[LONGEST_KEY + 1];
    make_key(key, header);
    string_print(kept, "%.*s%s\n", (int)(strcspn(heading, "\n") - strlen(header)), heading, key);
    const char *text = heading + line_length(heading);
    for (size_t length; *text && *text != '\n' && *text != '='; text += length) {
        length = shared_record_length(text);
        const SharedRecord *record = shared_add(shared, header, text, length);
        string_print(kept, "%016" PRIx64 " %s\n", record->id, record->label);
    }
    return text;
}

void shared_extract(SharedRecords *shared, String *text)
{
    String kept = {0};
    for (const char *line = string_text(text); *line;) {
        char *header = *line == '=' ? shared_header_of(line) : NULL;
        if (header) {
            line = extract_part(shared, line, header, &kept);
        } else {
            size_t length = line_length(line);
            string_add(&kept, line, length);
            line += length;
        }
        free(header);
    }
    string_free(text);
    *text = kept;
}
