/* Exits: SPIR-V lets a branch leave only the innermost loop or switch, and a block is emitted as a
 * switch. An exit that goes further is made to leave that inner construct first, with a flag and
 * its values as extra results. A test of the flag then follows the construct:
 *
 *     block @1                        block @1
 *       loop @2                         %far = loop @2
 *         if %a: exit @1       to         if %a: exit @2 true
 *         if %b: exit @2                  if %b: exit @2 false
 *                                       if %far: exit @1
 *
 * The new exit may be too far as well, and is then rerouted in the same way. */
#include "back/passes/pass.h"

/* The innermost constructs that can be left from here. Outer ones have lesser marks. */
typedef struct {
    IrInst *loop;
    IrInst *any; /* a loop, a switch or a block */
} InnermostTargets;

/* The construct that an exit to this target must leave first. A branch may leave the innermost loop
 * from within a switch, so an exit to that loop or beyond goes straight there. */
static IrInst *first_step(IrInst *target, InnermostTargets innermost)
{
    if (target->op == IR_IF)
        return target;
    return innermost.loop && innermost.loop->mark >= target->mark ? innermost.loop : innermost.any;
}

/* The outer constructs that are named by the exits which leave this one. */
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

/* Appends a value for each result of `target`: the exit's own if it names that target, and
 * otherwise undefined ones. */
static void append_exit_values(IrModule *m, IrList *args, const IrInst *exit, const IrInst *target)
{
    const IrList *results = &target->construct->results;
    VEC_FOR (i, results)
        VEC_PUSH(m->context, args,
                 exit->target == target ? exit->args[i] : ir_undefined(m, results->items[i]->type));
}

/* Makes every exit name the construct. Its arguments become the construct's own values, and then a
 * flag and values for each far target. */
static void redirect_exits(IrModule *m, IrInst *construct, const IrList *targets,
                           uint32_t flag_count)
{
    IrList args = {0};
    VEC_FOR (i, &construct->construct->exits) {
        IrInst *exit = construct->construct->exits.items[i];
        args.count = 0;
        append_exit_values(m, &args, exit, construct);
        VEC_FOR (j, targets) {
            if (j < flag_count)
                VEC_PUSH(m->context, &args, ir_bool(m, exit->target == targets->items[j]));
            append_exit_values(m, &args, exit, targets->items[j]);
        }
        m->inst_count += args.count / 4; /* four arguments take the room of one instruction */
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
    /* If no exit named the construct itself, the code after it is unreachable, and the last far
     * target needs no test. */
    uint32_t flag_count = is_target_itself ? targets.count : targets.count - 1;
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

static bool route_region(IrModule *m, IrRegion *region, InnermostTargets innermost)
{
    bool is_changed = false;
    IR_FOR (inst, region) {
        if (inst->op == IR_EXIT)
            VEC_PUSH(m->context, &first_step(inst->target, innermost)->construct->exits, inst);
        if (!ir_is_construct(inst))
            continue;
        inst->mark = ir_next_mark(m);
        inst->construct->exits.count = 0;
        InnermostTargets within = {inst->op == IR_LOOP ? inst : innermost.loop,
                                   inst->op == IR_IF ? innermost.any : inst};
        IR_FOR_REGIONS (inner, inst)
            is_changed |= route_region(m, inner, within);
        is_changed |= reroute(m, region, inst);
    }
    return is_changed;
}

bool pass_exits(IrModule *m, IrFunction *function)
{
    const IrCensus *census = &m->census;
    if (!census_has_op(census, IR_LOOP) && !census_has_op(census, IR_SWITCH) &&
        !census_has_op(census, IR_BLOCK))
        return false;
    return route_region(m, &function->body, (InnermostTargets){0});
}
