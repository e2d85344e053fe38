/* The --locations file, which fixes locations by semantic for stages that are compiled apart:
 *
 *     TEXCOORD0 3      # a comment
 *     patch BULGE 8    # a patch constant, where a control point has the same semantic
 */
#include "mapping/interface/locations.h"
#include "mapping/interface/pipeline.h"

#include <string.h>

typedef struct {
    Context *context;
    const Source *file;
    const char *next;
    /* From a semantic's key to its Number. [1] has the lines that begin with `patch`. */
    Map numbers[2];
    BitSet listed; /* every location that the file names */
} LocationFile;

typedef struct {
    const char *text;
    uint32_t length;
    Loc loc;
} LocationWord;

/* Ctrl-Z, a form feed and other control characters count as blanks. */
static bool is_blank(char c)
{
    return (unsigned char)c <= ' ';
}

static bool at_line_end(const LocationFile *r)
{
    return r->next == r->file->bytes + r->file->length || *r->next == '\n' || *r->next == '\r';
}

/* Reads the line's next word, which is empty at the end of the line. */
static LocationWord read_word(LocationFile *r)
{
    while (!at_line_end(r) && is_blank(*r->next))
        r->next++;
    if (*r->next == '#') {
        while (!at_line_end(r))
            r->next++;
    }
    LocationWord word = {r->next, 0, r->file->start + (uint32_t)(r->next - r->file->bytes)};
    for (; !is_blank(*r->next) && *r->next != '#'; r->next++)
        word.length++;
    return word;
}

static bool parse_location(LocationWord word, uint32_t *location)
{
    uint64_t value;
    const char *end = read_decimal(word.text, &value);
    *location = (uint32_t)value;
    return end == word.text + word.length && value < MOST_LOCATIONS;
}

static void read_line(LocationFile *r)
{
    Context *context = r->context;
    LocationWord words[3];
    uint32_t count = 0;
    for (LocationWord word = read_word(r); word.length; word = read_word(r))
        words[MIN(count, 2)] = word, count++;
    if (count == 0)
        return;

    bool is_patch =
        count == 3 &&
        ascii_equal_any_case(arena_string(context, words[0].text, words[0].length), "patch");
    const LocationWord *name = &words[is_patch];
    Number *number = NEW(context, Number);
    *number = (Number){0, REASON_LOCATION_FILE, name->loc};
    if (count != 2U + is_patch || !parse_location(name[1], &number->value)) {
        diag_error(context, words[0].loc,
                   "expected a semantic and a location below %d, as in 'TEXCOORD0 3'",
                   MOST_LOCATIONS);
        return;
    }

    Semantic semantic = semantic_parse(context, name_intern(context, name->text, name->length));
    const Number *earlier = map_get(&r->numbers[is_patch], semantic.key);
    if (earlier) {
        diag_error(context, name->loc, "'%s' is listed twice", semantic.spelling->text);
        diag_note(context, earlier->loc, "here is the first");
    }
    map_put(context, &r->numbers[is_patch], semantic.key, number);
    bitset_add(context, &r->listed, number->value);
}

static const Number *find_listed(const LocationFile *r, const Varying *varying, uint32_t row)
{
    Semantic semantic = varying->element->semantic;
    if (!semantic.name || varying->ordinary == REASON_ORDINARY_CAPTURE)
        return NULL;
    const Name *key = semantic_advance(r->context, semantic, row).key;
    const Number *number = varying->is_patch ? map_get(&r->numbers[1], key) : NULL;
    return number ? number : map_get(&r->numbers[0], key);
}

/* Gives the varying its listed location, unless it states one, and reports any row that then
 * differs from the file. The rows of an array or a matrix must be consecutive. */
static void apply_listed(const LocationFile *r, Varying *varying, const Number *listed)
{
    if (!varying->location.reason)
        varying->location = *listed;
    uint32_t rows = row_count(varying->type);
    for (uint32_t row = 0; row < rows; row++) {
        const Number *wanted = find_listed(r, varying, row);
        uint32_t actual = varying->location.value + row * (location_count(varying->type) / rows);
        if (wanted && wanted->value != actual) {
            Semantic semantic = semantic_advance(r->context, varying->element->semantic, row);
            diag_error(r->context, varying->element->loc, "'%s' puts '%s' at location %u",
                       varying->element->path, semantic.spelling->text, actual);
            diag_note(r->context, wanted->loc, "but it is listed at location %u", wanted->value);
            return;
        }
    }
}

/* Applies the file to an entry's inputs or outputs. An output that is not listed avoids every
 * listed location, so that the next stage cannot read it by mistake. */
static void apply_to_side(const LocationFile *r, const Entry *entry, bool outputs)
{
    VaryingList list = located_varyings(r->context, entry, outputs);
    VEC_FOR (i, &list) {
        Varying *varying = list.items[i];
        const Number *listed = find_listed(r, varying, 0);
        if (listed) {
            apply_listed(r, varying, listed);
        } else if (!outputs && !varying->location.reason && entry->stage != STAGE_VERTEX) {
            diag_error(r->context, varying->element->loc, "'%s' has no location in '%s'",
                       varying_label(varying), r->file->path);
            diag_help(r->context,
                      "list it there, so that the stage before writes it to the same place");
        }
    }
    if (!outputs || diag_failed(r->context))
        return;

    Locations locations = {.context = r->context, .used = r->listed};
    locations.used.items =
        arena_copy(r->context, r->listed.items, r->listed.capacity * sizeof(uint64_t));
    locations_claim(&locations, &list);
    locations_fill(&locations, &list, REASON_LOCATION_UNLISTED);
}

void apply_location_map(Interface *interface, const Source *file)
{
    LocationFile r = {.context = interface->context, .file = file, .next = file->bytes};
    if (strncmp(r.next, "\xEF\xBB\xBF", 3) == 0)
        r.next += 3;
    for (; r.next < file->bytes + file->length; r.next++)
        read_line(&r);

    for (uint32_t i = 0; i < interface->entries.count && !diag_failed(r.context); i++) {
        const Entry *entry = interface->entries.items[i];
        apply_to_side(&r, entry, false);
        if (entry->stage != STAGE_PIXEL)
            apply_to_side(&r, entry, true);
    }
}
