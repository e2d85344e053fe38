/* Indexes the names in templates. The checker reads a template only to make an instance, so the
 * editor would know nothing of one that has none.
 *
 * Each template of the file is therefore read once more, with the error type for its parameters.
 * Whatever depends on them stays unknown and draws no message, and every other name is sighted. */
#include "programs/index/index.h"

#include "front/check/declaration/declaration.h"
#include "front/check/template/template.h"

static Deferred bind_to_error_type(Checker *c, const TemplateForm *form)
{
    Deferred text = form->text;
    text.scope = scope_new(c, SCOPE_TEMPLATE, text.scope);
    VEC_FOR (i, &form->parameters)
        template_bind_parameter(c, text.scope, &form->parameters.items[i],
                                &(TemplateArgument){.type = type_error()});
    return text;
}

static void read_body(Checker *c, Function *function)
{
    if (function && !function->body && function->state->body.token)
        check_replay_body(c, function);
}

/* The checker puts off an instance's methods and inner structs until their first use. */
static void read_members(Checker *c, const Scope *scope)
{
    for (const Symbol *member = scope->latest; member; member = member->previous) {
        for (uint32_t i = 0; member->kind == SYMBOL_FUNCTIONS && i < member->functions.count; i++)
            read_body(c, member->functions.items[i]);
        if (member->kind == SYMBOL_TYPE && member->is_tag && member->type->kind == TYPE_STRUCT) {
            check_instantiate(c, member->loc, member->type);
            read_members(c, member->type->record->scope);
        }
    }
}

typedef struct {
    Checker *checker;
    const Sighting *sighting;
} TemplateReading;

static void read_template(Context *context, void *data)
{
    const TemplateReading *reading = data;
    Checker *c = reading->checker;
    const SightedTemplate *generic = reading->sighting->generic;
    Deferred text = bind_to_error_type(c, &generic->form);
    Replay replay = {.kind = generic->replay};
    (void)context;
    if (replay.kind == REPLAY_STRUCT)
        replay.argument.type = struct_new(c, text.scope, generic->name, reading->sighting->loc);
    check_replay(c, text, &replay);
    read_body(c, replay.function);
    if (replay.kind == REPLAY_STRUCT)
        read_members(c, replay.argument.type->record->scope);
}

void index_read_templates(const Index *index, Checker *c)
{
    Map seen = {0};
    /* Reading a struct declares its member templates, so the list grows as it is walked. */
    for (const Sighting *done = NULL, *latest; (latest = c->sightings) != done; done = latest) {
        for (const Sighting *sighting = latest; sighting != done; sighting = sighting->earlier) {
            if (sighting->kind != SIGHTING_TEMPLATE || map_get(&seen, MAP_KEY(sighting->loc)) ||
                !index_holds(index, index_spelling(index, source_use(c->context, sighting->loc))))
                continue;
            map_put(c->context, &seen, MAP_KEY(sighting->loc), sighting);
            if (!context_guard(c->context, read_template, &(TemplateReading){c, sighting}))
                return; /* a limit was met, and what has been sighted will do */
        }
    }
}
