/* The `switch` statement. A region of the IR's switch cannot fall into the next, so cases that fall
 * through share one region, where each but the last is guarded by an `if`:
 *
 *     case 1: a();                case 1, 2:
 *     case 2: b(); break;   ->        if (x == 1) a();
 *                                     b();
 *
 * This copies no code, and stays flat however many cases there are. */
#include "back/lower/lowerer.h"

static bool list_always_jumps(const StmtList *list);

/* Whether control never reaches the end of a statement, so that its case does not fall through. */
static bool always_jumps(const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_BLOCK: return list_always_jumps(&stmt->block);
    case STMT_IF:
        VEC_FOR (i, &stmt->branch.arms) {
            if (!always_jumps(stmt->branch.arms.items[i].body))
                return false;
        }
        return stmt->branch.otherwise && always_jumps(stmt->branch.otherwise);
    default:
        return stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE || stmt->kind == STMT_RETURN;
    }
}

static bool list_always_jumps(const StmtList *list)
{
    for (uint32_t i = list->count; i-- > 0;) {
        if (always_jumps(list->items[i]))
            return true;
    }
    return false;
}

/* A run of cases, each of which falls into the next. */
typedef struct {
    const SwitchCase *cases;
    uint32_t count;
    uint32_t default_index; /* `count` if none of them is the default */
} CaseChain;

static CaseChain chain_at(const Stmt *stmt, uint32_t first)
{
    CaseChain chain = {&stmt->selection.cases.items[first], 1, 0};
    while (first + chain.count < stmt->selection.cases.count &&
           !list_always_jumps(&chain.cases[chain.count - 1].body))
        chain.count++;
    while (chain.default_index < chain.count && !chain.cases[chain.default_index].is_default)
        chain.default_index++;
    return chain;
}

/* Returns `so_far || selector == v` over the values of one case. `so_far` may be null. */
static IrInst *or_matches(Lowerer *l, IrInst *so_far, IrInst *selector, const SwitchCase *label)
{
    VEC_FOR (i, &label->values) {
        Scalar value = scalar_convert(label->values.items[i], selector->type->format);
        IrInst *matches =
            ir_binary(&l->builder, OPERATOR_EQUAL, selector, ir_constant(l->module, value));
        so_far = so_far ? ir_binary(&l->builder, OPERATOR_OR, so_far, matches) : matches;
    }
    return so_far;
}

/* The guard of each case but the last. A case before the default runs if it or an earlier one
 * matches. The default and the cases after it run unless a later one matches. */
static IrInst **chain_conditions(Lowerer *l, CaseChain chain, IrInst *selector)
{
    IrInst **conditions = NEW_ARRAY(l->context, IrInst *, chain.count);
    IrInst *earlier = NULL;
    IrInst *later = NULL;
    for (uint32_t i = 0; i < MIN(chain.default_index, chain.count - 1); i++)
        conditions[i] = earlier = or_matches(l, earlier, selector, &chain.cases[i]);
    for (uint32_t i = chain.count - 1; i > chain.default_index; i--) {
        later = or_matches(l, later, selector, &chain.cases[i]);
        conditions[i - 1] = ir_unary(&l->builder, OPERATOR_NOT, later);
    }
    return conditions;
}

/* Lowers the statements of one case. allocate_case_variables has made its variables already. */
static void lower_case(Lowerer *l, const StmtList *body)
{
    VEC_FOR (i, body) {
        const Stmt *stmt = body->items[i];
        if (stmt->kind == STMT_VARIABLE && stmt->variable->storage == STORAGE_LOCAL)
            variable_initialize(l, stmt->variable);
        else
            lower_statement(l, stmt);
    }
}

/* Lowers a chain as the next region. One that has the default lists no values. */
static void lower_chain(Lowerer *l, IrOpen *selection, CaseChain chain, IrInst *selector)
{
    IrRegion *region = ir_enter(&l->builder, selection);
    for (uint32_t i = 0; i < chain.count && chain.default_index == chain.count; i++) {
        VEC_FOR (j, &chain.cases[i].values)
            VEC_PUSH(l->context, &region->values, chain.cases[i].values.items[j].bits);
    }
    IrInst **conditions = chain_conditions(l, chain, selector);
    for (uint32_t i = 0; i + 1 < chain.count; i++) {
        IrOpen branch = ir_open(&l->builder, IR_IF, conditions[i]);
        ir_enter(&l->builder, &branch);
        lower_case(l, &chain.cases[i].body);
        ir_close(&l->builder, &branch);
    }
    lower_case(l, &chain.cases[chain.count - 1].body);
}

/* A variable declared in one case is in scope in those after it. */
static void allocate_case_variables(Lowerer *l, const Stmt *stmt)
{
    VEC_FOR (i, &stmt->selection.cases) {
        const StmtList *body = &stmt->selection.cases.items[i].body;
        VEC_FOR (j, body) {
            const Stmt *item = body->items[j];
            if (item->kind == STMT_VARIABLE && item->variable->storage == STORAGE_LOCAL)
                variable_allocate(l, item->variable);
        }
    }
}

/* The last region of the IR's switch is its default, so that chain is lowered last. */
NEVER_INLINE void lower_switch(Lowerer *l, const Stmt *stmt)
{
    IrInst *selector = lower_value(l, stmt->selection.selector);
    l->builder.loc = stmt->loc;
    if (selector->type->format == FORMAT_BOOL)
        selector = ir_convert(&l->builder, selector, FORMAT_U32);
    allocate_case_variables(l, stmt);

    BodyFrame *frame = l->core->current.frame;
    IrInst *outer_break = frame->break_target;
    IrOpen selection = ir_open(&l->builder, IR_SWITCH, selector);
    apply_control_hints(selection.inst, stmt->annotations);
    frame->break_target = selection.inst;
    lower_descend(l, stmt->loc); /* a switch takes twice the stack of another statement */
    CaseChain fallback = {0};
    for (uint32_t first = 0; first < stmt->selection.cases.count;) {
        CaseChain chain = chain_at(stmt, first);
        if (chain.default_index < chain.count)
            fallback = chain;
        else
            lower_chain(l, &selection, chain, selector);
        first += chain.count;
    }
    if (fallback.count)
        lower_chain(l, &selection, fallback, selector);
    else
        ir_enter(&l->builder, &selection);
    lower_ascend(l);
    ir_close(&l->builder, &selection);
    frame->break_target = outer_break;
}
