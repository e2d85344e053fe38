/* Finds the places where a rename would change what a program means, or damage its text. */
#include "programs/lsp/uses.h"

#include "base/diagnostic/column.h"
#include "base/path.h"

static bool is_member(EntityKind kind)
{
    return kind == ENTITY_FIELD || kind == ENTITY_METHOD;
}

/* A rename can change what an occurrence means in two ways. A use of the target may find a nearer
 * name with the new spelling, or a use of an outer name with that spelling may find the target. */
static bool would_clash(const Index *index, const Occurrence *occurrence,
                        const SearchTarget *target, const char *new_name)
{
    const Entity *entity = &occurrence->entity;
    bool is_own = target_is(target, index, entity);
    const Token *previous = index_token_before(index, occurrence->loc);
    if ((!is_own && (!name_is(entity->name, new_name) || occurrence->is_declaration)) ||
        (previous && previous->kind == TOKEN_DOT))
        return false;
    const Name *name = name_of(index->context, is_own ? new_name : target->name);
    Entity other =
        entity_named(index, index_sighting_before(index, occurrence->loc + 1), NULL, name);
    if (!is_own)
        return target_is(target, index, &other) && !entity->is_local;
    if (target->is_local)
        return other.name && other.is_local;
    return other.name && (!is_member(target->kind) || is_member(other.kind) || other.is_local);
}

static bool is_macro(const Index *index, const char *name)
{
    VEC_FOR (i, &index->landmarks) {
        const Landmark *mark = &index->landmarks.items[i];
        if (mark->kind == LANDMARK_DEFINITION && name_is(mark->name, name))
            return true;
    }
    return false;
}

/* Whether the name is written in the file, or is met in any other that is compiled with it. */
static bool is_in_use(const Index *index, const char *name)
{
    VEC_FOR (i, &index->tokens) {
        if (name_is(index->tokens.items[i].text, name))
            return true;
    }
    VEC_FOR (i, &index->job->compilations) {
        const Unit *unit = index->job->compilations.items[i]->unit;
        const Checker *checker = unit ? unit->checker : NULL;
        for (const Sighting *s = checker ? checker->sightings : NULL; s; s = s->earlier) {
            if (name_is(s->name, name))
                return true;
        }
    }
    return false;
}

/* Macros ignore scopes. If the new name is a macro's, the renamed identifiers would be expanded. If
 * a macro is renamed to a name in use, it would expand that name's other uses. */
static bool macro_would_clash(const Index *index, const SearchTarget *target, const char *new_name)
{
    return is_macro(index, new_name) ||
           (target->kind == ENTITY_MACRO && is_in_use(index, new_name));
}

/* Whether the name comes earlier in the same directive. An identifier in a macro's body must not be
 * renamed to one of the macro's parameters. */
static bool directive_has(const Index *index, Loc loc, const char *name)
{
    for (const Token *token = index_token_before(index, loc + 1);
         token && token->flags & TOKEN_IN_DIRECTIVE; token = index_previous(index, token)) {
        if (name_is(token->text, name))
            return true;
        if (token->flags & TOKEN_STARTS_LINE)
            break;
    }
    return false;
}

/* In a template or a macro, one word may stand for several entities. It cannot be renamed for one
 * of them alone. */
static bool is_shared(const Index *index, const Occurrence *occurrence)
{
    const Occurrences *all = &index->occurrences;
    return (occurrence > all->items && occurrence[-1].loc == occurrence->loc) ||
           (occurrence < &VEC_LAST(all) && occurrence[1].loc == occurrence->loc);
}

static bool follows_ascii(const Index *index, Loc loc)
{
    Position at = source_position(index->context, loc);
    return column_follows_ascii(&at);
}

static const char *obstacle_at(Context *scratch, const Index *index, Loc loc, const char *why)
{
    return string_format(scratch, "at %s:%u, %s", path_name(index->source->path),
                         source_position(index->context, loc).line_in_file, why);
}

/* The editor decodes a closed file in a code page that we cannot know, and would count the columns
 * of an edit in that. Once the file is open, the editor sends its text in Unicode. */
const char *obstacle_to_rename(Context *scratch, const Index *index, const SearchTarget *target,
                               const char *new_name)
{
    bool is_utf8 = source_is_utf8(index->source);
    bool meets_macro = macro_would_clash(index, target, new_name);
    VEC_FOR (i, &index->occurrences) {
        const Occurrence *found = &index->occurrences.items[i];
        if (would_clash(index, found, target, new_name))
            return obstacle_at(scratch, index, found->loc, "the new name already means something");
        if (!target_is(target, index, &found->entity))
            continue;
        if (meets_macro || directive_has(index, found->loc, new_name))
            return obstacle_at(scratch, index, found->loc,
                               "a macro would confuse the new name with another");
        if (is_shared(index, found))
            return obstacle_at(scratch, index, found->loc,
                               "the name also stands for something else");
        if (!is_utf8 && !follows_ascii(index, found->loc))
            return obstacle_at(scratch, index, found->loc,
                               "the name follows text that is not UTF-8; open that file as HLSL, "
                               "and rename again");
    }
    VEC_FOR (i, &index->pasted) {
        const Occurrence *found = &index->pasted.items[i];
        if (target_is(target, index, &found->entity))
            return obstacle_at(scratch, index, found->loc, "a macro makes the name out of pieces");
    }
    return NULL;
}
