/* Reports a change to a header once, with the shaders that it reaches. Each shader's comparison
 * finds the records that it has exchanged for others, and these are gathered here by header. */

#include "programs/cli/golden/golden.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DECLARATIONS = 24 };

/* The shaders on which a header's change has one effect. */
typedef struct {
    char *headline, *details;
    StringList names;
} HeaderEffect;

struct ChangedHeader {
    char *name; /* or an error in it */
    uint64_t key;
    StringList declarations; /* a sentence for each; none under an error */
    HeaderEffect *effects;
    size_t effect_count, shader_count;
};

static bool is_first_time(HeaderReport *report, uint64_t key)
{
    bool is_new = !hash_map_get(&report->places, key);
    if (is_new)
        hash_map_put(&report->places, key, 1);
    return is_new;
}

/* Keeps apart the several kinds of key that the report's one map has for a subject, which is a
 * header's key or an error. */
static uint64_t key_of(const char *subject, const char *kind, const char *text)
{
    return hash_add(hash_add(hash_text(subject), kind, strlen(kind) + 1), text, strlen(text));
}

static ChangedHeader *entry_of(HeaderReport *report, const char *subject, const char *name)
{
    uint64_t key = key_of(subject, "/entry", "");
    if (!hash_map_get(&report->places, key)) {
        report->headers = grow_array(report->headers, report->count, sizeof *report->headers);
        report->headers[report->count++] =
            (ChangedHeader){.name = format_new("%s", name), .key = key};
        hash_map_put(&report->places, key, report->count);
    }
    return &report->headers[hash_map_get(&report->places, key) - 1];
}

/* An edit is shown once, and is known again by its key and the lines that it changes. */
static void add_edit(HeaderReport *report, uint64_t key, const char *name, const char *old_text,
                     const char *new_text)
{
    Diff diff = diff_texts(old_text, new_text);
    if (is_first_time(report, diff_hash(&diff, key))) {
        string_print(&report->diffs, "\n");
        diff_print_unified(&diff, name, name, &report->diffs);
    }
    free(diff.lines);
}

/* Cases with other macros see other texts of one declaration, in which the edit is the same. */
static void add_diff(HeaderReport *report, RecordChange change)
{
    const SharedHeader *header = change.now->header;
    uint64_t ids[] = {change.old->id, change.now->id};
    if (!is_first_time(report, hash_add(key_of(header->key, "/ids", ""), ids, sizeof ids)))
        return;
    char *name = format_new("%s: %s", header->name, change.now->label);
    add_edit(report, key_of(header->key, "/edit", change.now->label), name, change.old->text,
             change.now->text);
    free(name);
}

static void add_effect(HeaderReport *report, ChangedHeader *entry, const char *name,
                       const char *headline, const char *details)
{
    if (!is_first_time(report, entry->key ^ key_of(name, "/shader", "")))
        return;
    uint64_t key = entry->key ^ key_of(headline, "/effect", details);
    if (!hash_map_get(&report->places, key)) {
        entry->effects = grow_array(entry->effects, entry->effect_count, sizeof *entry->effects);
        entry->effects[entry->effect_count++] = (HeaderEffect){
            .headline = format_new("%s", headline), .details = format_new("%s", details)};
        hash_map_put(&report->places, key, entry->effect_count);
    }
    list_add(&entry->effects[hash_map_get(&report->places, key) - 1].names, format_new("%s", name));
    entry->shader_count++;
}

static const SharedRecord *record_of(RecordChange change)
{
    return change.now ? change.now : change.old;
}

static char *sentence_of(RecordChange change)
{
    const SharedRecord *record = record_of(change);
    return format_new("%s %s", record->label,
                      !change.old  ? "came into use"
                      : change.now ? "changed"
                                   : "went out of use");
}

void header_report_add(HeaderReport *report, const char *name, const Changes *changes,
                       const char *headline, const char *details)
{
    for (size_t i = 0; i < changes->record_count; i++) {
        RecordChange change = changes->records[i];
        const SharedHeader *header = record_of(change)->header;
        char *sentence = sentence_of(change);
        ChangedHeader *entry = entry_of(report, header->key, header->name);
        if (is_first_time(report, key_of(header->key, "/sentence", sentence)))
            list_add(&entry->declarations, format_new("%s", sentence));
        free(sentence);
        if (change.old && change.now)
            add_diff(report, change);
        add_effect(report, entry, name, headline, details);
    }
    /* The shader may have been edited as well, and that must not pass unseen. */
    if (changes->own_ast[0].length && !changes->is_own) {
        char *title = format_new("%s: AST", name);
        add_edit(report, hash_text("/own"), title, changes->own_ast[0].bytes,
                 changes->own_ast[1].bytes);
        free(title);
    }
}

void header_report_add_errors(HeaderReport *report, const char *name, const StringList *errors,
                              const char *headline, const char *details)
{
    for (size_t i = 0; i < errors->count; i++)
        add_effect(report, entry_of(report, errors->items[i], errors->items[i]), name, headline,
                   details);
}

void header_changes_print(const Changes *changes, String *text)
{
    for (size_t i = 0; i < MIN(changes->record_count, MOST_DECLARATIONS); i++) {
        char *sentence = sentence_of(changes->records[i]);
        string_print(text, "  in %s, %s\n", record_of(changes->records[i])->header->name, sentence);
        free(sentence);
    }
}

static void print_effect(const HeaderEffect *effect, String *text)
{
    string_print(text, "  %s in %zu:", effect->headline, effect->names.count);
    for (size_t i = 0; i < effect->names.count; i++)
        string_print(text, "%s %s", i ? "," : "", effect->names.items[i]);
    string_print(text, "\n");
    for (const char *line = effect->details; *line; line += strcspn(line, "\n") + 1)
        string_print(text, "  %.*s\n", (int)strcspn(line, "\n"), line);
}

void header_report_print(const HeaderReport *report, String *text)
{
    for (size_t h = 0; h < report->count; h++) {
        const ChangedHeader *header = &report->headers[h];
        string_print(text, "%s%s reaches %zu shader%s\n", header->name,
                     header->declarations.count ? ": this header changed, and" : "\n  this error",
                     header->shader_count, header->shader_count == 1 ? "" : "s");
        for (size_t i = 0; i < MIN(header->declarations.count, MOST_DECLARATIONS + 1); i++)
            string_print(text, "  %s\n",
                         i < MOST_DECLARATIONS ? header->declarations.items[i] : "and more");
        for (size_t i = 0; i < header->effect_count; i++)
            print_effect(&header->effects[i], text);
    }
}

void header_report_free(HeaderReport *report)
{
    for (size_t h = 0; h < report->count; h++) {
        ChangedHeader *header = &report->headers[h];
        for (size_t i = 0; i < header->effect_count; i++) {
            free(header->effects[i].headline);
            free(header->effects[i].details);
            list_free(&header->effects[i].names);
        }
        free(header->effects);
        free(header->name);
        list_free(&header->declarations);
    }
    free(report->headers);
    hash_map_free(&report->places);
    string_free(&report->diffs);
}
