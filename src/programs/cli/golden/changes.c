/* Puts the difference between two golden files into words, case by case. */

#include "programs/cli/golden/golden.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SENTENCES = 24 };

typedef struct {
    Changes changes;
    String *details;
    size_t sentence_count;
    bool has_one_case; /* which then needs no name */
    bool has_modules;  /* some case that both files have holds its SPIR-V */
} GoldenComparison;

/* Adds a sentence to the details, unless another case has added the same one. */
PRINTF_LIKE(2, 3) static void say(GoldenComparison *c, const char *format, ...)
{
    String sentence = {0};
    va_list arguments;
    va_start(arguments, format);
    string_print_list(&sentence, format, arguments);
    va_end(arguments);
    if (c->sentence_count <= MOST_SENTENCES && !strstr(string_text(c->details), sentence.bytes))
        string_print(c->details, "%s",
                     c->sentence_count++ < MOST_SENTENCES ? sentence.bytes : "  and more\n");
    string_free(&sentence);
}

/* Pairs the item with an unpaired one of `others` that has the same line, if `by_line` is set, or
 * else the same name. The search begins at `guess`, where the item would be if it had not moved. */
static const InterfaceLine *pair_item(InterfaceLine *item, const InterfaceLines *others,
                                      size_t guess, bool by_line)
{
    for (size_t i = 0; i < others->count && !item->is_paired; i++) {
        InterfaceLine *other = &others->items[(guess + i) % others->count];
        if (other->is_paired || other->group != item->group ||
            strcmp(other->role, item->role) != 0 ||
            (by_line ? strcmp(other->line, item->line) : strcmp(other->name, item->name)) != 0)
            continue;
        item->is_paired = other->is_paired = true;
        return other;
    }
    return NULL;
}

/* Drops the word that two places share, for a sentence such as "moved from location 2 to 3". */
static const char *shortened(const char *place, const char *earlier)
{
    const char *space = strchr(place, ' ');
    bool is_short = space && !strchr(space + 1, ' ') &&
                    strncmp(place, earlier, (size_t)(space + 1 - place)) == 0;
    return is_short ? space + 1 : place;
}

static void describe_item(GoldenComparison *c, const InterfaceLine *old, const InterfaceLine *now)
{
    if (strcmp(old->place, now->place) != 0)
        say(c, "  %s%s moved from %s to %s\n", old->role, old->name, old->place,
            shortened(now->place, old->place));
    else
        say(c, "  %s%s changed from '%s' to '%s'\n", old->role, old->name, old->declaration,
            now->declaration);
}

static void describe_lone_item(GoldenComparison *c, const InterfaceLine *item, const char *verb)
{
    if (!item->is_paired)
        say(c, "  %s%s was %s%s%s\n", item->role, item->name, verb, *item->place ? " at " : "",
            item->place);
}

static void compare_interfaces(GoldenComparison *c, const GoldenCase *old_case,
                               const GoldenCase *new_case)
{
    InterfaceLines old = golden_items(old_case), now = golden_items(new_case);
    for (size_t i = 0; i < old.count; i++)
        pair_item(&old.items[i], &now, i, true);
    for (size_t i = 0; i < old.count; i++) {
        const InterfaceLine *partner = pair_item(&old.items[i], &now, 0, false);
        if (partner)
            describe_item(c, &old.items[i], partner);
        describe_lone_item(c, &old.items[i], "removed");
    }
    for (size_t i = 0; i < now.count; i++)
        describe_lone_item(c, &now.items[i], "added");
    golden_items_free(&old);
    golden_items_free(&now);
}

/* That a case began or ceased to compile is always said, even past the limit on sentences. */
static void describe_verdict(GoldenComparison *c, const GoldenCase *now)
{
    const char *when = now->is_refused ? "no longer" : "now";
    const char *verb = command_after(now->title, "run") ? "runs" : "compiles";
    c->changes.is_mended |= !now->is_refused;
    c->changes.verdict = c->changes.sections[SECTION_DIAGNOSTICS] = true;
    if (c->has_one_case)
        string_print(c->details, "  it %s %s\n", when, verb);
    else
        string_print(c->details, "  case '%s' %s %s\n", now->title, when, verb);
}

static void add_record_change(GoldenComparison *c, const SharedRecord *old, const SharedRecord *now)
{
    Changes *changes = &c->changes;
    if (!old && !now)
        return;
    changes->records = grow_array(changes->records, changes->record_count, sizeof(RecordChange));
    changes->records[changes->record_count++] = (RecordChange){old, now};
}

static uint64_t key_of(const SharedRecord *record, bool by_label)
{
    uint64_t header = hash_text(record->header->key);
    return by_label ? hash_add(header, record->label, strlen(record->label))
                    : hash_add(header, &record->id, sizeof record->id);
}

/* Pairs each record of the old case with the first of the new that has the same id, or else the
 * same label. `old` and `now` lose the records that are paired. */
static void pair_records(GoldenComparison *c, GoldenCase *old, GoldenCase *now, bool by_label)
{
    HashMap first = {0}; /* for each key, an index into `now`, plus one; `next` chains the rest */
    size_t *next = must_allocate_zeros(now->record_count, sizeof *next);
    for (size_t i = now->record_count; i-- > 0;) {
        if (now->records[i]) {
            next[i] = (size_t)hash_map_get(&first, key_of(now->records[i], by_label));
            hash_map_put(&first, key_of(now->records[i], by_label), i + 1);
        }
    }
    for (size_t i = 0; i < old->record_count; i++) {
        uint64_t key = old->records[i] ? key_of(old->records[i], by_label) : 0;
        size_t place = old->records[i] ? (size_t)hash_map_get(&first, key) : 0;
        if (!place)
            continue;
        hash_map_put(&first, key, next[place - 1]);
        if (by_label)
            add_record_change(c, old->records[i], now->records[place - 1]);
        old->records[i] = now->records[place - 1] = NULL;
    }
    hash_map_free(&first);
    free(next);
}

/* Whether the record is of what the compiler puts in place where it is used. */
static bool is_substituted(const SharedRecord *record)
{
    return text_starts_with(record->label, "macro ") ||
           text_starts_with(record->label, "global const static ");
}

/* That a shader reaches other declarations than before is its own doing if its own code changed. */
static void compare_records(GoldenComparison *c, GoldenCase *old, GoldenCase *now)
{
    size_t first = c->changes.record_count;
    pair_records(c, old, now, false);
    pair_records(c, old, now, true);
    const char *old_ast = string_text(&old->sections[SECTION_AST]);
    const char *new_ast = string_text(&now->sections[SECTION_AST]);
    if (strcmp(old_ast, new_ast) != 0) {
        while (first < c->changes.record_count && !is_substituted(c->changes.records[first].now))
            first++;
        if (first == c->changes.record_count) {
            c->changes.is_own = true;
        } else {
            string_print(&c->changes.own_ast[0], "%s", old_ast);
            string_print(&c->changes.own_ast[1], "%s", new_ast);
        }
        return;
    }
    for (size_t i = 0; i < old->record_count; i++)
        add_record_change(c, old->records[i], NULL);
    for (size_t i = 0; i < now->record_count; i++)
        add_record_change(c, NULL, now->records[i]);
}

static void compare_cases(GoldenComparison *c, GoldenCase *old, GoldenCase *now)
{
    old->is_paired = now->is_paired = true;
    if (old->is_refused != now->is_refused) {
        describe_verdict(c, now);
        return;
    }
    if (strcmp(old->title, now->title) == 0) /* other flags make a header read otherwise */
        compare_records(c, old, now);
    c->has_modules |= text_starts_with(string_text(&now->sections[SECTION_CODE]), "== SPIR-V");
    for (uint32_t i = 0; i < SECTION_COUNT; i++) {
        if (strcmp(string_text(&old->sections[i]), string_text(&now->sections[i])) == 0)
            continue;
        c->changes.sections[i] = true;
        if (i == SECTION_VALUES && !c->has_one_case)
            say(c, "  case '%s' writes other values\n", now->title);
        if (i == SECTION_INTERFACE)
            compare_interfaces(c, old, now);
    }
}

/* Cases are paired by their flags. If the files have as many cases, and both have an unpaired one
 * at some position, that is taken for one case whose flags were edited. */
static void compare_files(GoldenComparison *c, const GoldenFile *old, const GoldenFile *now)
{
    for (size_t i = 0; i < now->count; i++) {
        for (size_t step = 0; step < old->count && !now->cases[i].is_paired; step++) {
            GoldenCase *earlier = &old->cases[(i + step) % old->count];
            if (earlier->is_paired || strcmp(earlier->title, now->cases[i].title) != 0)
                continue;
            c->changes.cases |= step != 0;
            compare_cases(c, earlier, &now->cases[i]);
        }
    }
    for (size_t i = 0; i < MAX(old->count, now->count); i++) {
        bool is_removed = i < old->count && !old->cases[i].is_paired;
        bool is_added = i < now->count && !now->cases[i].is_paired;
        c->changes.cases |= is_removed || is_added;
        if (is_removed && is_added && old->count == now->count) {
            say(c, "  case '%s' is now '%s'\n", old->cases[i].title, now->cases[i].title);
            compare_cases(c, &old->cases[i], &now->cases[i]);
            continue;
        }
        if (is_removed)
            say(c, "  case '%s' was removed\n", old->cases[i].title);
        if (is_added)
            say(c, "  case '%s' was added\n", now->cases[i].title);
    }
}

/* The AST and the explanation follow from the rest, and are named only if the modules are the same.
 */
static void write_headline(const GoldenComparison *c, String *headline)
{
    static const char *const section_names[SECTION_COUNT] = {
        "the interface", "the code",        "the values",      "the diagnostics",
        "the AST",       "the explanation", "the headers' AST"};
    const bool *differs = c->changes.sections;
    bool modules_differ = differs[SECTION_INTERFACE] || differs[SECTION_CODE] || c->changes.verdict;
    const char *names[SECTION_COUNT + 1] = {"the spacing"};
    uint32_t count = 0;
    for (uint32_t i = 0; i < SECTION_COUNT; i++) {
        if (differs[i] && !(modules_differ && i >= SECTION_AST))
            names[count++] = section_names[i];
    }
    if (c->changes.cases)
        names[count++] = "the list of cases";
    for (uint32_t i = 0; i < MAX(count, 1); i++)
        string_print(headline, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " and ", names[i]);
    string_print(headline, " changed%s",
                 c->has_modules && !modules_differ && !differs[SECTION_VALUES]
                     ? "; the modules are the same"
                     : "");
}

Changes golden_describe_changes(GoldenText old_text, GoldenText new_text, const char *only,
                                String *headline, String *details)
{
    GoldenFile old = golden_read(old_text.text, only, old_text.records);
    GoldenFile now = golden_read(new_text.text, only, new_text.records);
    GoldenComparison c = {.details = details, .has_one_case = old.count == 1 && now.count == 1};
    compare_files(&c, &old, &now);
    write_headline(&c, headline);
    golden_file_free(&old);
    golden_file_free(&now);
    return c.changes;
}

void changes_free(Changes *changes)
{
    free(changes->records);
    string_free(&changes->own_ast[0]);
    string_free(&changes->own_ast[1]);
}
