/* Records sightings, the names that the checker meets, for an editor: see sighting.h. */
#include "front/check/sighting.h"

/* Every instance of a template records the template's names again, so the count needs a bound.
 * Those past it are dropped. */
enum { MOST_SIGHTINGS = 2 << 20 };

void sighting_add(Checker *c, const Sighting *sighting)
{
    if (sighting->loc == NO_LOC || c->sighting_count == MOST_SIGHTINGS)
        return;
    Sighting *kept = allocate_immutable(c->context, sizeof *kept);
    *kept = *sighting;
    kept->scope = c->scope;
    kept->earlier = c->sightings;
    c->sightings = kept;
    c->sighting_count++;
}

void check_sight_scope(Checker *c, Loc loc)
{
    SIGHT(c, SIGHTING_SCOPE, .loc = loc);
}

void check_sight_mention(Checker *c, const Declarator *d)
{
    SIGHT(c, SIGHTING_MENTION, d->loc, d->name, .qualifier = d->qualifier);
}

void check_sight_dot(Checker *c, Loc dot, const Expr *object, Loc loc, const Name *name)
{
    SIGHT(c, SIGHTING_DOT, dot, .object = object->type);
    if (name)
        SIGHT(c, SIGHTING_MEMBER, loc, name, .object = object->type);
}

void check_sight_template(Checker *c, const Declarator *d, const TemplateForm *form,
                          ReplayKind replay)
{
    if (!c->keeps_index || !form->text.scope || !form->parameters.count)
        return;
    SightedTemplate *generic = NEW(c->context, SightedTemplate);
    *generic = (SightedTemplate){*form, replay, d->name};
    SIGHT(c, SIGHTING_TEMPLATE, d->loc, .generic = generic);
}
