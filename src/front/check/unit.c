/* Begins and ends the checking of one file, saves and restores the checker's position in it, and
 * replays deferred tokens. */
#include "base/diagnostic/advice.h"
#include "front/check/declaration/declaration.h"
#include "front/check/lint/lint.h"
#include "front/check/template/template.h"

Checker *check_begin_unit(Context *context, Replayer replayer)
{
    Checker *c = NEW(context, Checker);
    c->context = context;
    c->replayer = replayer;
    c->unit = NEW(context, Unit);
    c->unit->checker = c;
    c->keeps_index = front_options(context)->keeps_index;
    c->global = c->scope = scope_new(c, SCOPE_NAMESPACE, NULL);
    c->unknown = scope_new(c, SCOPE_UNKNOWN, c->global);
    c->around.horizon = UINT32_MAX;
    return c;
}

bool is_in_main_file(const Checker *c, Loc loc)
{
    return loc != NO_LOC && !source_at(c->context, loc)->included_at;
}

void check_move(Checker *c, Context *context)
{
    c->context = context;
}

Unit *check_end_unit(Checker *c)
{
    VEC_FOR (i, &c->wanted) /* the list grows as bodies use further instances */
        check_instantiate_body(c, c->wanted.items[i]);
    VEC_FOR (i, &c->undefined_statics) {
        Variable *variable = c->undefined_statics.items[i];
        if (!map_get(&c->defined_statics, variable))
            VEC_PUSH(c->context, &c->unit->globals, variable);
    }
    if (front_options(c->context)->direct3d9)
        check_written_uniforms(c);
    lint_unused_globals(c);
    return c->unit;
}

bool check_has_several_entries(const Unit *unit)
{
    uint32_t count = 0;
    VEC_FOR (i, &unit->functions) {
        const Function *function = unit->functions.items[i];
        if (!function->state->is_named && !function->has_this)
            count += function->annotations || is_in_main_file(unit->checker, function->loc);
    }
    return count > 1;
}

void check_language(Checker *c, Loc loc, Rule rule, const char *feature)
{
    if (has_rule(c->context, rule))
        return;
    Language needed = rule_first_language(rule);
    diag_error(c->context, loc, "%s need HLSL %s, and this is HLSL %u", feature,
               language_name(needed), language_year(front_options(c->context)->language));
    diag_help(c->context, "compile with -HV %s%s", language_name(needed),
              advised_flag(c->context, ADVICE_ONLY_DXC));
}

void frame_push(Checker *c)
{
    VEC_PUSH(c->context, &c->frames, (CheckerFrame){c->scope, c->function, c->enclosure});
}

void frame_pop(Checker *c)
{
    const CheckerFrame *frame = &c->frames.items[--c->frames.count];
    c->scope = frame->scope;
    c->function = frame->function;
    c->enclosure = frame->enclosure;
}

Inside check_inside(const Checker *c)
{
    switch (scope_home(c->scope)->kind) {
    case SCOPE_BLOCK: return INSIDE_FUNCTION;
    case SCOPE_STRUCT:
    case SCOPE_ENUM: return INSIDE_STRUCT;
    default: return INSIDE_NAMESPACE;
    }
}

const Scope *check_current_scope(const Checker *c)
{
    return c->scope;
}

Scope *check_global_scope(const Checker *c)
{
    return c->global;
}

Deferred check_defer(const Checker *c, uint32_t token)
{
    return (Deferred){token, MIN(c->around.horizon, c->symbol_count), c->scope};
}

void check_replay(Checker *c, Deferred text, Replay *replay)
{
    Surroundings around = c->around;
    frame_push(c);
    c->scope = text.scope;
    c->function = NULL;
    c->enclosure = (EnclosingSyntax){0};
    c->around = (Surroundings){.horizon = text.horizon,
                               .in_instance =
                                   replay->kind == REPLAY_STRUCT || replay->kind == REPLAY_MEMBER};
    replay->token = text.token;
    uint32_t mark = check_pack_mark(c);
    c->replayer.replay(c->replayer.parser, replay);
    check_packs_expanded(c, mark);
    frame_pop(c);
    c->around = around;
}
