/* Promote: turns each local that is only loaded and stored whole into SSA values, as LLVM's mem2reg
 * does. Where that makes a phi, this makes a result of a construct or a parameter of a loop.
 *
 * Instructions are numbered in program order, and a load finds its value from the stores nearest to
 * it in that order, looking outwards from its own region:
 *
 * - if the previous store is in the region at hand, the load gets the stored value;
 * - if that store is inside a construct there, the load gets a new result of the construct;
 * - if the region is a loop's body and holds the next store, the load gets a new loop parameter.
 *
 * Each exit that leads to a new result or parameter then finds its argument in the same way. These
 * are made only when a load asks, so the cost follows the size of the outcome, rather than the
 * number of variables times the number of branches.
 *
 * The walk that puts the values in place of the loads is that of `fold`, which is due anyway. */
#include "back/ir/fold/fold.h"
#include "back/passes/pass.h"

/* Each of many variables may need a value at each of many exits, which is quadratic. Once the new
 * arguments exceed this many for each instruction, the remaining locals stay in memory, unless they
 * hold handles. */
enum { ARGUMENTS_FOR_EACH_INSTRUCTION = 16 };

typedef struct ConstructInfo ConstructInfo;

/* A region, the construct that owns it, and the position at which it starts. */
typedef struct {
    IrRegion *region;
    ConstructInfo *owner; /* null for the function's body */
    uint32_t start;
} RegionInfo;

/* An instruction, its region, and its position in program order. */
typedef struct NumberedInst {
    IrInst *inst;
    const RegionInfo *within;
    uint32_t position;
    struct NumberedInst *next; /* in its list, which runs backwards */
} NumberedInst;

/* An instruction that passes values to a construct's results or parameters. */
typedef struct JumpSite {
    NumberedInst site;
    IrList new_args;
    struct JumpSite *next;
} JumpSite;

/* Where paths join: the end of a construct, or the start of a loop. `value` is the result or
 * parameter that has been made there for `local`, which is the latest variable to ask for one. */
typedef struct {
    const IrInst *local;
    IrInst *value;
    JumpSite *jumps;
} JoinPoint;

struct ConstructInfo {
    const NumberedInst *site;
    uint32_t end;
    JoinPoint result, parameter;
};

typedef struct {
    NumberedInst *loads, *stores;
    uint32_t store_count;
    bool escapes; /* its address has a use other than a load or a store of the whole */
} LocalAccesses;

typedef struct {
    IrModule *module;
    IrTable table; /* a local's LocalAccesses, a construct's ConstructInfo */
    uint32_t position, argument_count;
    VEC(JumpSite *) jumps;
    /* These are for the variable being promoted. */
    const IrInst *local;
    VEC(const NumberedInst *) stores;
    VEC(JoinPoint *) unfilled;
} Promoter;

static JumpSite *add_jump(Promoter *p, JoinPoint *join, NumberedInst site)
{
    JumpSite *jump = NEW(p->module->context, JumpSite);
    jump->site = site;
    jump->next = join->jumps;
    join->jumps = jump;
    VEC_PUSH(p->module->context, &p->jumps, jump);
    return jump;
}

static void note_use(Promoter *p, LocalAccesses *variable, NumberedInst site, uint32_t arg)
{
    bool is_store = site.inst->op == SpvOpStore;
    if (arg || !(is_store || site.inst->op == SpvOpLoad)) {
        variable->escapes = true;
        return;
    }
    NumberedInst **list = is_store ? &variable->stores : &variable->loads;
    site.next = *list;
    *list = NEW(p->module->context, NumberedInst);
    **list = site;
    variable->store_count += is_store;
}

static void survey(Promoter *p, IrRegion *region, ConstructInfo *owner);

static void survey_construct(Promoter *p, NumberedInst site)
{
    ConstructInfo *owner = NEW(p->module->context, ConstructInfo);
    owner->site = &add_jump(p, &owner->parameter, site)->site;
    ir_table_put(&p->table, site.inst, owner);
    IR_FOR_REGIONS (region, site.inst)
        survey(p, region, owner);
    owner->end = ++p->position;
}

static void survey(Promoter *p, IrRegion *region, ConstructInfo *owner)
{
    RegionInfo *within = NEW(p->module->context, RegionInfo);
    *within = (RegionInfo){region, owner, ++p->position};
    IR_FOR (inst, region) {
        NumberedInst site = {inst, within, ++p->position, NULL};
        if (ir_only_computes(inst))
            continue;
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            if (is_local(inst->args[i]))
                note_use(p, ir_table_get(&p->table, inst->args[i]), site, i);
        }
        if (ir_is_construct(inst)) {
            survey_construct(p, site);
        } else if (inst->op == IR_EXIT || inst->op == IR_REPEAT) {
            ConstructInfo *target = ir_table_get(&p->table, inst->target);
            add_jump(p, inst->op == IR_EXIT ? &target->result : &target->parameter, site);
        }
    }
}

/* Tells a debugger the value that the variable has where paths join, since no store does. A trace
 * would list that as an assignment, so --keep-faults leaves it out. */
static void add_debug_value(Promoter *p, const NumberedInst *construct, IrInst *value)
{
    const IrDetails *details = p->local->details;
    if (!details || !details->debug_variable || p->module->context->options->keeps_faults)
        return;
    IrBuilder b = builder_before(p->module, construct->within->region, construct->inst);
    if (value->op == IR_PARAMETER)
        b.region = construct->inst->construct->regions.items[0];
    b.before = value->op == IR_PARAMETER ? b.region->first : construct->inst->next;
    IrInst *report = ir_emit(&b, IR_DEBUG_VALUE, NULL, IR_ARGS(value));
    report->debug_variable = details->debug_variable;
    ir_append_args(p->module, report, details->debug_path.count, details->debug_path.items);
}

static IrInst *join_value(Promoter *p, ConstructInfo *owner, JoinPoint *join)
{
    if (join->local != p->local) {
        join->local = p->local;
        join->value = (join == &owner->result ? ir_add_result : ir_add_loop_parameter)(
            p->module, owner->site->inst, p->local->type->element);
        join->value->flags |= p->local->flags & IR_RELAXED;
        add_debug_value(p, owner->site, join->value);
        VEC_PUSH(p->module->context, &p->unfilled, join);
    }
    return join->value;
}

static uint32_t count_stores_before(const Promoter *p, uint32_t position)
{
    uint32_t low = 0;
    for (uint32_t high = p->stores.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (p->stores.items[middle]->position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The variable's value in the region `within`, after a store that is in that region or nested in
 * it. */
static IrInst *value_after(Promoter *p, const NumberedInst *store, const RegionInfo *within)
{
    if (store->within == within)
        return store->inst->args[1];
    ConstructInfo *owner = store->within->owner;
    while (owner->site->within != within)
        owner = owner->site->within->owner;
    return join_value(p, owner, &owner->result);
}

/* The value that the variable being promoted has at a site, found as the top of this file
 * describes. */
static IrInst *value_at(Promoter *p, const NumberedInst *site)
{
    uint32_t count = count_stores_before(p, site->position);
    for (const RegionInfo *within = site->within;; within = site->within) {
        uint32_t before = count ? p->stores.items[count - 1]->position : 0;
        if (before > within->start)
            return value_after(p, p->stores.items[count - 1], within);

        ConstructInfo *owner = within->owner;
        if (!owner)
            return ir_undefined(p->module, p->local->type->element);
        site = owner->site;
        if (site->inst->op == IR_LOOP && count < p->stores.count &&
            p->stores.items[count]->position < owner->end)
            return join_value(p, owner, &owner->parameter);
        if (before > site->position) /* that store is in another of the construct's regions */
            count = count_stores_before(p, site->position);
    }
}

static void keep_precise(const Promoter *p, const IrInst *access, IrInst *value)
{
    if ((access->flags | p->local->flags) & IR_PRECISE)
        ir_follow(value)->flags |= IR_PRECISE;
}

/* Gives every jump to a new result or parameter its argument, which may make further ones. */
static void fill_joins(Promoter *p)
{
    VEC_FOR (i, &p->unfilled) {
        for (JumpSite *jump = p->unfilled.items[i]->jumps; jump; jump = jump->next) {
            IrInst *value = value_at(p, &jump->site);
            VEC_PUSH(p->module->context, &jump->new_args, value);
            /* Four arguments take about the room of one instruction. */
            LIMIT_CHECK(p->module->context, INSTRUCTIONS, ++p->argument_count / 4, p->local->loc);
        }
    }
    p->unfilled.count = 0;
}

static void promote(Promoter *p, const IrInst *local, const LocalAccesses *variable)
{
    p->local = local;
    VEC_RESERVE(p->module->context, &p->stores, variable->store_count);
    uint32_t left = p->stores.count = variable->store_count;
    for (const NumberedInst *store = variable->stores; store; store = store->next) {
        p->stores.items[--left] = store;
        keep_precise(p, store->inst, store->inst->args[1]);
        ir_remove(store->within->region, store->inst);
    }
    for (const NumberedInst *load = variable->loads; load; load = load->next) {
        ir_replace(load->within->region, load->inst, value_at(p, load));
        keep_precise(p, load->inst, load->inst);
    }
    fill_joins(p);
}

bool pass_promote(IrModule *m, IrFunction *function)
{
    IrList *locals = &function->locals;
    if (!locals->count)
        return false;
    Promoter p = {.module = m, .table = ir_table_begin(m)};
    LocalAccesses *variables = NEW_ARRAY(m->context, LocalAccesses, locals->count);
    VEC_FOR (i, locals)
        ir_table_put(&p.table, locals->items[i], &variables[i]);
    survey(&p, &function->body, NULL);

    uint32_t kept = 0;
    VEC_FOR (i, locals) {
        bool is_too_costly = p.argument_count > ARGUMENTS_FOR_EACH_INSTRUCTION * p.position &&
                             !locals->items[i]->type->element->holds_handle;
        if (variables[i].escapes || is_too_costly || !is_plain_local(locals->items[i]))
            locals->items[kept++] = locals->items[i];
        else
            promote(&p, locals->items[i], &variables[i]);
    }
    if (kept == locals->count)
        return false;
    locals->count = kept;

    VEC_FOR (i, &p.jumps) {
        const JumpSite *jump = p.jumps.items[i];
        ir_append_args(m, jump->site.inst, jump->new_args.count, jump->new_args.items);
    }
    ir_fold_region(m, &function->body);
    return true;
}
