/* The start and the end of checking one file, and the replay of tokens that had to wait. */
#include "check/template.h"

void check_begin_unit(Checker *c, Context *context)
{
    c->context = context;
    c->unit = NEW(context, Unit);
    c->global = c->scope = scope_new(c, SCOPE_NAMESPACE, NULL);
    c->unknown = scope_new(c, SCOPE_UNKNOWN, c->global);
    c->around.horizon = UINT32_MAX;
}

Unit *check_end_unit(Checker *c)
{
    VEC_FOR (i, &c->wanted) /* which grows as these bodies use further instances */
        check_instantiate_body(c, c->wanted.items[i]);
    VEC_FOR (i, &c->undefined_statics) {
        Variable *variable = c->undefined_statics.items[i];
        if (!map_get(&c->defined_statics, variable))
            VEC_PUSH(c->context, &c->unit->globals, variable);
    }
    return c->unit;
}

void check_language(Checker *c, Loc loc, Rule rule, const char *feature)
{
    if (has_rule(c->context, rule))
        return;
    uint32_t year = language_year(rule_first_language(rule));
    diag_error(c->context, loc, "%s need HLSL %u, and this is HLSL %u", feature, year,
               language_year(c->context->options->language));
    diag_help(c->context, "compile with -HV 2021");
}

Deferred check_defer(const Checker *c, uint32_t token)
{
    return (Deferred){token, MIN(c->around.horizon, c->symbol_count), c->scope};
}

void check_replay(Checker *c, Deferred text, Replay *replay)
{
    Scope *scope = c->scope;
    Function *function = c->function;
    Surroundings around = c->around;

    c->scope = text.scope;
    c->function = NULL;
    c->around = (Surroundings){.horizon = text.horizon,
                               .in_instance =
                                   replay->kind == REPLAY_STRUCT || replay->kind == REPLAY_MEMBER};
    replay->token = text.token;
    c->replay(c, replay);

    c->scope = scope;
    c->function = function;
    c->around = around;
}
