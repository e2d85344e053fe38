/* Adds what the preprocessor knows to the index: macros, includes and inactive lines. The
 * preprocessor does not record where it expands a macro. It need not, since an identifier that
 * names a macro, and that the checker never saw, can only have been expanded. */
#include "programs/index/index.h"

#include <string.h>

static uint32_t line_of(const Index *index, Loc loc)
{
    return source_position(index->context, loc).line_in_file;
}

Entity entity_of_macro(const Index *index, const Landmark *definition)
{
    return (Entity){ENTITY_MACRO, definition->name, .loc = index_spelling(index, definition->loc)};
}

/* Walks the file's words and the landmarks together, so that each word meets the definition that is
 * in force there. */
typedef struct {
    Index *index;
    const Token *next;
    BitSet inactive;
    Map definitions; /* by name, the Landmark of the definition in force */
    Map seen;        /* the places where the checker saw a name */
} MacroWalk;

static void add_uses_before(MacroWalk *walk, Loc end)
{
    Index *index = walk->index;
    for (; walk->next->kind != TOKEN_END && walk->next->loc < end; walk->next++) {
        const Token *word = walk->next;
        const Landmark *definition = word->text ? map_get(&walk->definitions, word->text) : NULL;
        if (!definition || map_get(&walk->seen, MAP_KEY(word->loc)) ||
            bitset_has(&walk->inactive, line_of(index, word->loc) - 1))
            continue;
        Entity macro = entity_of_macro(index, definition);
        VEC_PUSH(index->context, &index->occurrences,
                 (Occurrence){word->loc, macro, macro.loc == word->loc});
    }
}

void index_add_macros(Index *index, const Landmarks *marks)
{
    Context *context = index->context;
    MacroWalk walk = {index, index->tokens.items, .inactive = index_inactive_lines(index)};
    VEC_FOR (i, &index->sightings) {
        if (index->sightings.items[i].sighting->name)
            map_put(context, &walk.seen, MAP_KEY(index->sightings.items[i].loc), index);
    }
    /* An include guard, or a macro in another's body, may be named before it is defined. Such a
     * word means the first definition. */
    for (uint32_t i = marks->count; i-- > 0;) {
        if (marks->items[i].kind == LANDMARK_DEFINITION)
            map_put(context, &walk.definitions, marks->items[i].name, &marks->items[i]);
    }
    VEC_FOR (i, marks) {
        const Landmark *mark = &marks->items[i];
        Loc loc = index_spelling(index, mark->loc);
        if (index_holds(index, loc))
            add_uses_before(&walk, loc);
        if (mark->kind == LANDMARK_DEFINITION)
            map_put(context, &walk.definitions, mark->name, mark);
    }
}

static Loc start_of_file(const Index *index, const Name *path)
{
    VEC_FOR (i, &index->context->sources) {
        const Source *source = index->context->sources.items[i];
        if (name_is(path, source->path))
            return index_spelling(index, source->start);
    }
    return NO_LOC;
}

Loc index_include_at(const Index *index, Loc loc)
{
    VEC_FOR (i, &index->landmarks) {
        const Landmark *mark = &index->landmarks.items[i];
        Loc at = mark->kind == LANDMARK_INCLUDE ? index_spelling(index, mark->loc) : NO_LOC;
        if (index_holds(index, at) && line_of(index, at) == line_of(index, loc))
            return start_of_file(index, mark->name);
    }
    return NO_LOC;
}

/* A line is inactive only if it was skipped each time that the file was read. */
BitSet index_inactive_lines(const Index *index)
{
    Context *context = index->context;
    uint32_t line_count = line_of(index, index->source->start + index->source->length);
    uint32_t *skips = NEW_ARRAY(context, uint32_t, line_count);
    uint32_t readings = 0;
    VEC_FOR (i, &context->sources)
        readings += index->first_sources[i] == index->source;
    VEC_FOR (i, &index->landmarks) {
        const Landmark *mark = &index->landmarks.items[i];
        if (mark->kind != LANDMARK_INACTIVE ||
            !index_holds(index, index_spelling(index, mark->loc)))
            continue;
        uint32_t end = line_of(index, mark->end);
        for (uint32_t line = line_of(index, mark->loc); line + 1 < end; line++)
            skips[line]++;
    }
    BitSet lines = {0};
    for (uint32_t line = 0; line < line_count; line++) {
        if (skips[line] >= readings)
            bitset_add(context, &lines, line);
    }
    return lines;
}
