/* Puts the difference between two golden files into words. It reads the dump's linker objects,
 * whose lines are "PLACE: TYPE NAME[ : SEMANTIC][, TRAITS]". */

#include "cli/golden.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SENTENCES = 24 };

typedef enum { PART_INTERFACE, PART_CODE, PART_DIAGNOSTICS, PART_CASES, PART_COUNT } Part;

/* A line of the interface that is in one file alone. */
typedef struct {
    char *line, *place, *name;
    const char *role; /* "input ", "output " or nothing */
    size_t owner;     /* which stage of which case */
    char sign;
    bool is_paired;
} Item;

typedef struct {
    Item *items;
    size_t count;
} Items;

static Part part_under(const char *heading)
{
    if (text_starts_with(heading, "=== "))
        return PART_CASES;
    if (text_starts_with(heading, "== stage") || text_starts_with(heading, "== linker"))
        return PART_INTERFACE;
    bool is_message =
        text_starts_with(heading, "== errors") || text_starts_with(heading, "== warn");
    return is_message ? PART_DIAGNOSTICS : PART_CODE;
}

/* The last word before the traits. The commas of a template's arguments do not begin those. */
static char *name_in(const char *declaration)
{
    const char *start = declaration, *end = declaration;
    for (int nesting = 0; *end && (nesting || *end != ','); end++) {
        nesting += (*end == '<') - (*end == '>');
        start = *end == ' ' ? end + 1 : start;
    }
    return format_new("%.*s", (int)(end - start), start);
}

static void add_item(Items *items, const DiffLine *line, size_t owner)
{
    int indent = (int)strspn(line->text, " ");
    Item item = {.line = format_new("%.*s", line->length - indent, line->text + indent),
                 .role = "",
                 .owner = owner,
                 .sign = line->sign};
    const char *place = item.line, *colon = strstr(item.line, ": ");
    if (text_starts_with(place, "in ") || text_starts_with(place, "out ")) {
        item.role = place[0] == 'i' ? "input " : "output ";
        place = strchr(place, ' ') + 1;
    }
    bool has_place = colon && colon > place;
    item.place = format_new("%.*s", has_place ? (int)(colon - place) : 0, place);
    item.name = has_place ? name_in(colon + 2) : format_new("'%s'", item.line);
    items->items = grow_array(items->items, items->count, sizeof item);
    items->items[items->count++] = item;
}

/* The same line elsewhere, or else the same name. */
static Item *find_partner(const Items *items, const Item *old)
{
    Item *best = NULL;
    for (size_t i = 0; i < items->count; i++) {
        Item *item = &items->items[i];
        if (item->sign != '+' || item->is_paired || item->owner != old->owner ||
            strcmp(item->role, old->role) != 0 || strcmp(item->name, old->name) != 0)
            continue;
        if (strcmp(item->line, old->line) == 0)
            return item;
        best = best ? best : item;
    }
    return best;
}

/* "location 3" after "location 2" is just "3". */
static const char *shortened(const char *place, const char *earlier)
{
    const char *space = strchr(place, ' ');
    bool is_short = space && !strchr(space + 1, ' ') &&
                    strncmp(place, earlier, (size_t)(space + 1 - place)) == 0;
    return is_short ? space + 1 : place;
}

static void describe_item(const Items *items, Item *item, String *sentence)
{
    Item *now = item->sign == '-' ? find_partner(items, item) : NULL;
    item->is_paired = true;
    if (!now) {
        string_print(sentence, "  %s%s was %s%s%s\n", item->role, item->name,
                     item->sign == '+' ? "added" : "removed", *item->place ? " at " : "",
                     item->place);
        return;
    }
    now->is_paired = true;
    if (strcmp(item->place, now->place) != 0)
        string_print(sentence, "  %s%s moved from %s to %s\n", item->role, item->name, item->place,
                     shortened(now->place, item->place));
    else if (strcmp(item->line, now->line) != 0)
        string_print(sentence, "  %s%s changed from '%s' to '%s'\n", item->role, item->name,
                     strstr(item->line, ": ") + 2, strstr(now->line, ": ") + 2);
}

/* What several cases have in common is said once. */
static void describe_items(const Items *items, String *details)
{
    size_t sentences = 0;
    for (const char *sign = "-+"; *sign; sign++) {
        for (size_t i = 0; i < items->count && sentences <= MOST_SENTENCES; i++) {
            if (items->items[i].sign != *sign || items->items[i].is_paired)
                continue;
            String sentence = {0};
            describe_item(items, &items->items[i], &sentence);
            if (!strstr(string_text(details), string_text(&sentence)))
                string_print(details, "%s",
                             sentences++ < MOST_SENTENCES ? sentence.bytes : "  and more\n");
            string_free(&sentence);
        }
    }
}

static void describe_parts(const bool *differs, String *headline)
{
    static const char names[PART_COUNT][20] = {"the interface", "the code", "the diagnostics",
                                               "the list of cases"};
    int remaining = 0;
    for (int part = 0; part < PART_COUNT; part++)
        remaining += differs[part];
    if (!remaining)
        string_print(headline, "the spacing");
    for (int part = 0; part < PART_COUNT; part++) {
        remaining -= differs[part];
        if (differs[part])
            string_print(headline, "%s%s", names[part],
                         remaining > 1 ? ", "
                         : remaining   ? " and "
                                       : "");
    }
    string_print(headline, " changed");
}

void golden_describe_changes(const Diff *diff, String *headline, String *details)
{
    bool differs[PART_COUNT] = {false}, has_new_verdict = false;
    Part old_part = PART_CASES, new_part = PART_CASES;
    Items items = {0};
    for (size_t i = 0, owner = 0; i < diff->count; i++) {
        const DiffLine *line = &diff->lines[i];
        if (text_starts_with(line->text, "== ") || text_starts_with(line->text, "=== ")) {
            old_part = line->sign == '+' ? old_part : part_under(line->text);
            new_part = line->sign == '-' ? new_part : part_under(line->text);
            owner += line->sign == ' ';
        }
        if (line->sign == ' ' || line->length == 0)
            continue;
        Part part = line->sign == '-' ? old_part : new_part;
        differs[part] = true;
        if (part == PART_INTERFACE && line->text[0] == ' ')
            add_item(&items, line, owner);
        if (text_starts_with(line->text, "== errors") && !has_new_verdict) {
            has_new_verdict = true;
            string_print(details,
                         line->sign == '+' ? "  it no longer compiles\n" : "  it now compiles\n");
        }
    }
    if (has_new_verdict)
        differs[PART_INTERFACE] = differs[PART_CODE] = false;
    describe_parts(differs, headline);
    if (!has_new_verdict && !differs[PART_CASES])
        describe_items(&items, details);

    for (size_t i = 0; i < items.count; i++) {
        free(items.items[i].line);
        free(items.items[i].place);
        free(items.items[i].name);
    }
    free(items.items);
}
