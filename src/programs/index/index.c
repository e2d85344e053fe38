/* Gathers the sightings and the landmarks of one file, and turns them into occurrences. */
#include "programs/index/index.h"

#include "base/path.h"
#include "base/unicode.h"

#include <stdlib.h>
#include <string.h>

const char *source_full_path(hlspv_job *job, const Source *source)
{
    Context *context = &job->context;
    return path_tidy(context, disk_path(context, job->files.folder, source->path));
}

bool source_can_be_opened(const Source *source)
{
    return source->path[0] != '<';
}

/* A file has a Source for each time that it was included. This maps each to the first of its file.
 */
static void find_first_sources(Index *index, const char *path)
{
    Context *context = index->context;
    Map by_path = {0};
    index->first_sources = NEW_ARRAY(context, const Source *, context->sources.count);
    VEC_FOR (i, &context->sources) {
        const Source *source = context->sources.items[i];
        const Name *key = name_of(context, source_full_path(index->job, source));
        if (!map_get(&by_path, key) && source_can_be_opened(source))
            map_put(context, &by_path, key, source);
        index->first_sources[i] = map_get(&by_path, key);
    }
    index->source = map_get(&by_path, name_of(context, path));
}

Loc index_spelling(const Index *index, Loc loc)
{
    if (loc == NO_LOC)
        return NO_LOC;
    loc = source_spelling(index->context, loc);
    const Source *source = source_at(index->context, loc);
    const Source *first = index->first_sources[source->index];
    return first ? first->start + (loc - source->start) : NO_LOC;
}

bool index_holds(const Index *index, Loc spelling)
{
    return spelling >= index->source->start &&
           spelling - index->source->start <= index->source->length;
}

static const char *text_at(const Index *index, Loc spelling)
{
    const Source *source = source_at(index->context, spelling);
    return source->bytes + (spelling - source->start);
}

bool index_spells(const Index *index, Loc spelling, const Name *name)
{
    const char *text = text_at(index, spelling);
    return strncmp(text, name->text, name->length) == 0 && !ascii_is_word(text[name->length]);
}

Loc index_word_end(const Index *index, Loc spelling)
{
    for (const char *c = text_at(index, spelling); ascii_is_word(*c); c++)
        spelling++;
    return spelling;
}

LocRange index_word_at(const Index *index, Loc spelling)
{
    return (LocRange){spelling, index_word_end(index, spelling)};
}

Loc index_loc(const Index *index, uint32_t line, uint32_t column)
{
    const Source *source = index->source;
    source_position(index->context, source->start); /* This fills in `line_starts`. */
    if (line >= source->line_starts.count)
        return source->start + source->length;
    Loc start = source->start + source->line_starts.items[line];
    Position at = source_position(index->context, start);
    return start + utf16_skip(at.line_text, at.line_length, column);
}

/* The checker may note one name several times, as it learns more. A call tells which overload is
 * meant, for example, whereas a use tells only the set of overloads. No two kinds rank the same. */
static int precision_of(SightingKind kind)
{
    switch (kind) {
    case SIGHTING_SIGNATURE: return 8;
    case SIGHTING_CALL: return 7;
    case SIGHTING_DECLARATION: return 6;
    case SIGHTING_USE: return 5;
    case SIGHTING_MEMBER: return 4;
    case SIGHTING_MENTION: return 3;
    case SIGHTING_DOT: return 2;
    case SIGHTING_TEMPLATE: return 1;
    case SIGHTING_SCOPE: break;
    }
    return 0;
}

/* Orders sightings by place. At one place the most precise comes first, and then the earliest. */
static int compare_sightings(const void *left, const void *right)
{
    const LocalSighting *a = left;
    const LocalSighting *b = right;
    if (a->loc != b->loc)
        return a->loc < b->loc ? -1 : 1;
    if (a->sighting->kind != b->sighting->kind)
        return precision_of(b->sighting->kind) - precision_of(a->sighting->kind);
    return a->order > b->order ? -1 : 1;
}

static void gather_sightings(Index *index, Checker *c)
{
    index_read_templates(index, c);
    for (const Sighting *sighting = c->sightings; sighting; sighting = sighting->earlier) {
        LocalSighting local = {index_spelling(index, sighting->loc), index->sightings.count,
                               sighting, c};
        if (index_holds(index, local.loc))
            VEC_PUSH(index->context, &index->sightings, local);
    }
}

static Entity entity_of_sighting(const Index *index, const LocalSighting *local)
{
    const Sighting *s = local->sighting;
    switch (s->kind) {
    case SIGHTING_MENTION: return entity_named(index, local, s->qualifier, s->name);
    case SIGHTING_MEMBER: return entity_member(index, s->object, s->name);
    case SIGHTING_USE:
    case SIGHTING_DECLARATION:
        return entity_of_symbol(index, s->symbol, scope_holding(local, s->symbol));
    case SIGHTING_CALL:
    case SIGHTING_SIGNATURE: return entity_of_function(index, s->function);
    default: return (Entity){0};
    }
}

/* Adds the occurrence, unless its place has the entity already. */
static void add_occurrence(Index *index, Occurrence occurrence, const Name *written)
{
    Occurrences *all = &index->occurrences;
    if (!occurrence.entity.name || !index_holds(index, occurrence.loc))
        return;
    if (!index_spells(index, occurrence.loc, written))
        all = &index->pasted;
    for (uint32_t i = all->count; i-- > 0 && all->items[i].loc == occurrence.loc;) {
        if (all->items[i].entity.loc == occurrence.entity.loc)
            return;
    }
    occurrence.is_declaration |= occurrence.loc == occurrence.entity.loc;
    VEC_PUSH(index->context, all, occurrence);
}

/* Only the most precise kind of sighting at a place counts. */
static void add_sighted(Index *index)
{
    const LocalSighting *best = index->sightings.items;
    VEC_FOR (i, &index->sightings) {
        const LocalSighting *local = &index->sightings.items[i];
        const Sighting *s = local->sighting;
        best = local->loc == best->loc ? best : local;
        if (s->name && s->kind == best->sighting->kind) {
            Occurrence occurrence = {local->loc, entity_of_sighting(index, local),
                                     s->kind == SIGHTING_SIGNATURE};
            add_occurrence(index, occurrence, s->name);
        }
    }
}

/* Two kinds of name are never sighted: a buffer's, which is in no scope, and that of a patch
 * constant function, which an attribute gives as a string. */
static void add_unscoped(Index *index, Checker *c)
{
    VEC_FOR (i, &c->unit->blocks) {
        const BufferBlock *block = c->unit->blocks.items[i];
        Entity buffer = {ENTITY_BUFFER, block->name, index_spelling(index, block->loc),
                         .annotations = block->annotations};
        add_occurrence(index, (Occurrence){buffer.loc, buffer, true}, block->name);
    }
    VEC_FOR (i, &c->unit->functions) {
        const Attribute *attribute =
            attribute_find(c->unit->functions.items[i]->annotations, ATTRIBUTE_PATCHCONSTANTFUNC);
        const Name *name = attribute ? attribute_string(attribute, 0) : NULL;
        const Symbol *symbol = name ? scope_find(c->global, name) : NULL;
        if (symbol) {
            Loc loc = index_spelling(index, attribute->arguments.items[0]->loc) + 1;
            add_occurrence(index, (Occurrence){loc, entity_of_symbol(index, symbol, NULL), false},
                           name);
        }
    }
}

/* Orders occurrences by place. At one place, a macro comes before what it expands to. */
static int compare_occurrences(const void *left, const void *right)
{
    const Occurrence *a = left;
    const Occurrence *b = right;
    if (a->loc != b->loc)
        return a->loc < b->loc ? -1 : 1;
    if ((a->entity.kind == ENTITY_MACRO) != (b->entity.kind == ENTITY_MACRO))
        return a->entity.kind == ENTITY_MACRO ? -1 : 1;
    /* The rest only makes the order total, so that duplicates end up side by side. */
    if (a->entity.kind != b->entity.kind)
        return a->entity.kind > b->entity.kind ? -1 : 1;
    return (a->entity.loc > b->entity.loc) - (a->entity.loc < b->entity.loc);
}

static void sort_occurrences(Occurrences *all)
{
    if (!all->count)
        return;
    qsort(all->items, all->count, sizeof *all->items, compare_occurrences);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < all->count; i++) {
        if (compare_occurrences(&all->items[i], &all->items[kept - 1]) != 0)
            all->items[kept++] = all->items[i];
    }
    all->count = kept;
}

Index *index_new(hlspv_job *job, const char *path)
{
    Index *index = NEW(&job->context, Index);
    *index = (Index){.context = &job->context, .job = job};
    find_first_sources(index, path);
    if (!index->source)
        return NULL;
    job->context.diagnostics.is_muted = true;
    index->tokens = tokens_as_written(index->context, index->source);
    VEC_FOR (i, &job->compilations) {
        Compilation *c = job->compilations.items[i];
        compilation_enter(c);
        VEC_FOR (j, &c->preprocessed.landmarks)
            VEC_PUSH(index->context, &index->landmarks, c->preprocessed.landmarks.items[j]);
        if (c->unit->checker)
            gather_sightings(index, c->unit->checker);
    }
    if (index->sightings.count)
        qsort(index->sightings.items, index->sightings.count, sizeof(LocalSighting),
              compare_sightings);
    add_sighted(index);
    VEC_FOR (i, &job->compilations) {
        const Compilation *c = job->compilations.items[i];
        index_add_macros(index, &c->preprocessed.landmarks);
        if (c->unit->checker)
            add_unscoped(index, c->unit->checker);
    }
    sort_occurrences(&index->occurrences);
    return index;
}

/* Sightings in the bodies of macros are passed over. Each has the scope in which its macro was
 * used, which says nothing about the place where the macro is defined. */
const LocalSighting *index_sighting_before(const Index *index, Loc loc)
{
    const LocalSighting *found = NULL;
    for (uint32_t i = 0; i < index->sightings.count && index->sightings.items[i].loc < loc; i++) {
        const LocalSighting *local = &index->sightings.items[i];
        if (!source_expansion(index->context, local->sighting->loc) &&
            (!found || local->loc > found->loc))
            found = local;
    }
    return found;
}

Occurrence index_occurrence_at(const Index *index, Loc loc)
{
    VEC_FOR (i, &index->occurrences) {
        const Occurrence *occurrence = &index->occurrences.items[i];
        if (occurrence->loc <= loc && loc <= index_word_end(index, occurrence->loc))
            return *occurrence;
    }
    const Token *word = index_token_before(index, loc + 1);
    if (word && word->kind != TOKEN_IDENTIFIER && word->loc == loc)
        word = index_previous(index, word);
    if (!word || word->kind != TOKEN_IDENTIFIER || loc > written_end(word))
        return (Occurrence){0};
    const Token *previous = index_previous(index, word);
    if (previous && (previous->kind == TOKEN_DOT || previous->kind == TOKEN_COLON_COLON))
        return (Occurrence){0};
    Entity entity = entity_named(index, index_sighting_before(index, word->loc), NULL, word->text);
    return (Occurrence){word->loc, entity, false};
}
