/* Exits: SPIR-V lets a branch leave only the innermost loop or switch. An exit that goes further
 * leaves that construct first, with a flag and its values as extra results; a test of the flag then
 * follows the construct, with an exit that is rerouted in its turn. */
#include "back/passes/pass.h"

/* The innermost constructs that can be left from here. Outer ones have lesser marks. */
typedef struct {
    IrInst *loop;
    IrInst *any; /* a loop, a switch or a block */
} Ways;

static IrInst *first_step(IrInst *target, Ways ways)
{
    if (target->op == IR_IF)
        return target;
    return ways.loop && ways.loop->mark >= target->mark ? ways.loop : ways.any;
}

/* The targets other than itself of the exits that leave a construct. */
static IrList far_targets(IrModule *m, const IrInst *construct, bool *is_target_itself)
{
    IrList targets = {0};
    Map seen = {0};
    VEC_FOR (i, &construct->construct->exits) {
        IrInst *target = construct->construct->exits.items[i]->target;
        *is_target_itself |= target == construct;
        if (target == construct || map_get(&seen, target))
            continue;
        map_put(m->context, &seen, target, target);
        VEC_PUSH(m->context, &targets, target);
    }
    return targets;
}

static void give_values(IrModule *m, IrList *args, const IrInst *exit, const IrInst *target)
{
    const IrList *results = &target->construct->results;
    VEC_FOR (i, results)
        VEC_PUSH(m->context, args,
                 exit->target == target ? exit->args[i] : ir_undefined(m, results->items[i]->type));
}

/* Each exit now gives the construct's own values, and then a flag and values for each far target.
 */
static void redirect_exits(IrModule *m, IrInst *construct, const IrList *targets,
                           uint32_t flag_count)
{
    IrList args = {0};
    VEC_FOR (i, &construct->construct->exits) {
        IrInst *exit = construct->construct->exits.items[i];
        args.count = 0;
        give_values(m, &args, exit, construct);
        VEC_FOR (j, targets) {
            if (j < flag_count)
                VEC_PUSH(m->context, &args, ir_bool(m, exit->target == targets->items[j]));
            give_values(m, &args, exit, targets->items[j]);
        }
        m->inst_count += args.count / 4; /* so that their room counts against the limit */
        LIMIT_CHECK(m->context, INSTRUCTIONS, m->inst_count, exit->loc);
        ir_rewrite(m, exit, IR_EXIT, args.count, args.items);
        exit->target = construct;
    }
}

static void exit_onwards(IrBuilder *b, IrInst *construct, IrInst *target)
{
    const IrList *results = &target->construct->results;
    IrInst **values = NEW_ARRAY(b->module->context, IrInst *, results->count);
    VEC_FOR (i, results)
        values[i] = ir_add_result(b->module, construct, results->items[i]->type);
    ir_emit(b, IR_EXIT, NULL, results->count, values)->target = target;
}

static bool reroute(IrModule *m, IrRegion *region, IrInst *construct)
{
    bool is_target_itself = false;
    IrList targets = far_targets(m, construct, &is_target_itself);
    if (!targets.count)
        return false;
    /* If nothing ever came after the construct, the last target needs no test. */
    uint32_t flag_count = targets.count - !is_target_itself;
    redirect_exits(m, construct, &targets, flag_count);

    IrBuilder b = builder_before(m, region, construct);
    b.before = construct->next;
    for (uint32_t i = 0; i < flag_count; i++) {
        IrOpen test =
            ir_open(&b, IR_IF, ir_add_result(m, construct, ir_scalar_type(m, FORMAT_BOOL)));
        ir_enter(&b, &test);
        exit_onwards(&b, construct, targets.items[i]);
        ir_close(&b, &test);
    }
    if (!is_target_itself) {
        exit_onwards(&b, construct, VEC_LAST(&targets));
        ir_truncate(region, b.before->prev);
    }
    return true;
}

static bool route_region(IrModule *m, IrRegion *region, Ways ways)
{
    bool is_changed = false;
    IR_FOR (inst, region) {
        if (inst->op == IR_EXIT)
            VEC_PUSH(m->context, &first_step(inst->target, ways)->construct->exits, inst);
        if (!ir_is_construct(inst))
            continue;
        inst->mark = ir_next_mark(m);
        inst->construct->exits.count = 0;
        Ways within = {inst->op == IR_LOOP ? inst : ways.loop, inst->op == IR_IF ? ways.any : inst};
        IR_FOR_REGIONS (inner, inst)
            is_changed |= route_region(m, inner, within);
        is_changed |= reroute(m, region, inst);
    }
    return is_changed;
}

bool pass_exits(IrModule *m, IrFunction *function)
{
    return route_region(m, &function->body, (Ways){0});
}
