/* Promote: turns each local that is only loaded and stored whole into SSA values.
 *
 * Instructions are numbered in program order. A load then finds its value from the stores just
 * before and after it: that of the one before, if its region encloses the load; a result of the
 * construct which hides that store; or a parameter of a loop which holds the one after. Results and
 * parameters are made only when a load asks, so the cost follows the size of the outcome rather
 * than the product of variables and branches. */
#include "back/passes/pass.h"

/* Each of many variables may need a value at each of many exits. Past this many arguments for each
 * instruction, the rest stay in memory, unless they hold handles. */
enum { ARGUMENTS_FOR_EACH_INSTRUCTION = 16 };

typedef struct Nest Nest;

/* A region, where it stands. */
typedef struct {
    IrRegion *region;
    Nest *nest; /* null for the function's body */
    uint32_t start;
} Stretch;

/* An instruction, where it stands. */
typedef struct Site {
    IrInst *inst;
    const Stretch *stretch;
    uint32_t position;
    struct Site *next; /* in its list, which runs backwards */
} Site;

/* An instruction that passes values to a construct's results or parameters. */
typedef struct Jump {
    Site site;
    IrList new_args;
    struct Jump *next;
} Jump;

/* A result or a parameter, and the variable whose value it has. */
typedef struct {
    const IrInst *local;
    IrInst *value;
    Jump *jumps;
} Join;

struct Nest {
    const Site *site;
    uint32_t end;
    Join result, parameter;
};

typedef struct {
    Site *loads, *stores;
    uint32_t store_count;
    bool escapes;
} Accesses;

typedef struct {
    IrModule *module;
    IrTable table; /* a local's Accesses, a construct's Nest */
    uint32_t position, argument_count;
    VEC(Jump *) jumps;
    /* These are for the variable being promoted. */
    const IrInst *local;
    VEC(const Site *) stores;
    VEC(Join *) unfilled;
} Promoter;

static Jump *add_jump(Promoter *p, Join *join, Site site)
{
    Jump *jump = NEW(p->module->context, Jump);
    jump->site = site;
    jump->next = join->jumps;
    join->jumps = jump;
    VEC_PUSH(p->module->context, &p->jumps, jump);
    return jump;
}

static void note_use(Promoter *p, Accesses *variable, Site site, uint32_t arg)
{
    bool is_store = site.inst->op == SpvOpStore;
    if (arg || !(is_store || site.inst->op == SpvOpLoad)) {
        variable->escapes = true;
        return;
    }
    Site **list = is_store ? &variable->stores : &variable->loads;
    site.next = *list;
    *list = NEW(p->module->context, Site);
    **list = site;
    variable->store_count += is_store;
}

static void survey(Promoter *p, IrRegion *region, Nest *nest);

static void survey_construct(Promoter *p, Site site)
{
    Nest *nest = NEW(p->module->context, Nest);
    nest->site = &add_jump(p, &nest->parameter, site)->site;
    ir_table_put(&p->table, site.inst, nest);
    IR_FOR_REGIONS (region, site.inst)
        survey(p, region, nest);
    nest->end = ++p->position;
}

static void survey(Promoter *p, IrRegion *region, Nest *nest)
{
    Stretch *stretch = NEW(p->module->context, Stretch);
    *stretch = (Stretch){region, nest, ++p->position};
    IR_FOR (inst, region) {
        Site site = {inst, stretch, ++p->position, NULL};
        if (ir_only_computes(inst))
            continue;
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            if (is_local(inst->args[i]))
                note_use(p, ir_table_get(&p->table, inst->args[i]), site, i);
        }
        if (ir_is_construct(inst)) {
            survey_construct(p, site);
        } else if (inst->op == IR_EXIT || inst->op == IR_REPEAT) {
            Nest *target = ir_table_get(&p->table, inst->target);
            add_jump(p, inst->op == IR_EXIT ? &target->result : &target->parameter, site);
        }
    }
}

/* No store tells a debugger of the value that a variable has where paths join. */
static void report_join(Promoter *p, const Site *construct, IrInst *value)
{
    const IrDetails *details = p->local->details;
    if (!details || !details->debug_variable)
        return;
    IrBuilder b = builder_before(p->module, construct->stretch->region, construct->inst);
    if (value->op == IR_PARAMETER)
        b.region = construct->inst->construct->regions.items[0];
    b.before = value->op == IR_PARAMETER ? b.region->first : construct->inst->next;
    IrInst *report = ir_emit(&b, IR_DEBUG_VALUE, NULL, IR_ARGS(value));
    report->debug_variable = details->debug_variable;
    ir_append_args(p->module, report, details->debug_path.count, details->debug_path.items);
}

static IrInst *join_value(Promoter *p, Nest *nest, Join *join)
{
    if (join->local != p->local) {
        join->local = p->local;
        join->value = (join == &nest->result ? ir_add_result : ir_add_loop_parameter)(
            p->module, nest->site->inst, p->local->type->element);
        join->value->flags |= p->local->flags & IR_RELAXED;
        report_join(p, nest->site, join->value);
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

/* What the variable holds in `stretch`, after a store that is somewhere within that stretch. */
static IrInst *value_after(Promoter *p, const Site *store, const Stretch *stretch)
{
    if (store->stretch == stretch)
        return store->inst->args[1];
    Nest *nest = store->stretch->nest;
    while (nest->site->stretch != stretch)
        nest = nest->site->stretch->nest;
    return join_value(p, nest, &nest->result);
}

static IrInst *value_at(Promoter *p, const Site *site)
{
    uint32_t count = count_stores_before(p, site->position);
    for (const Stretch *stretch = site->stretch;; stretch = site->stretch) {
        uint32_t before = count ? p->stores.items[count - 1]->position : 0;
        if (before > stretch->start)
            return value_after(p, p->stores.items[count - 1], stretch);

        Nest *nest = stretch->nest;
        if (!nest)
            return ir_undefined(p->module, p->local->type->element);
        site = nest->site;
        if (site->inst->op == IR_LOOP && count < p->stores.count &&
            p->stores.items[count]->position < nest->end)
            return join_value(p, nest, &nest->parameter);
        if (before > site->position) /* that store is in another of the construct's regions */
            count = count_stores_before(p, site->position);
    }
}

static void keep_precise(const Promoter *p, const IrInst *access, IrInst *value)
{
    if ((access->flags | p->local->flags) & IR_PRECISE)
        ir_follow(value)->flags |= IR_PRECISE;
}

static void fill_joins(Promoter *p)
{
    VEC_FOR (i, &p->unfilled) {
        for (Jump *jump = p->unfilled.items[i]->jumps; jump; jump = jump->next) {
            IrInst *value = value_at(p, &jump->site);
            VEC_PUSH(p->module->context, &jump->new_args, value);
            /* Four arguments take about the room of one instruction. */
            LIMIT_CHECK(p->module->context, INSTRUCTIONS, ++p->argument_count / 4, p->local->loc);
        }
    }
    p->unfilled.count = 0;
}

static void promote(Promoter *p, const IrInst *local, const Accesses *variable)
{
    p->local = local;
    VEC_RESERVE(p->module->context, &p->stores, variable->store_count);
    uint32_t left = p->stores.count = variable->store_count;
    for (const Site *store = variable->stores; store; store = store->next) {
        p->stores.items[--left] = store;
        keep_precise(p, store->inst, store->inst->args[1]);
        ir_remove(store->stretch->region, store->inst);
    }
    for (const Site *load = variable->loads; load; load = load->next) {
        ir_replace(load->stretch->region, load->inst, value_at(p, load));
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
    Accesses *variables = NEW_ARRAY(m->context, Accesses, locals->count);
    VEC_FOR (i, locals)
        ir_table_put(&p.table, locals->items[i], &variables[i]);
    survey(&p, &function->body, NULL);

    uint32_t kept = 0;
    VEC_FOR (i, locals) {
        bool is_too_dear = p.argument_count > ARGUMENTS_FOR_EACH_INSTRUCTION * p.position &&
                           !locals->items[i]->type->element->holds_handle;
        if (variables[i].escapes || is_too_dear || !is_plain_local(locals->items[i]))
            locals->items[kept++] = locals->items[i];
        else
            promote(&p, locals->items[i], &variables[i]);
    }
    if (kept == locals->count)
        return false;
    locals->count = kept;

    VEC_FOR (i, &p.jumps) {
        const Jump *jump = p.jumps.items[i];
        ir_append_args(m, jump->site.inst, jump->new_args.count, jump->new_args.items);
    }
    ir_follow_region(m, &function->body);
    return true;
}
