/* Statements and function bodies. Every jump is an exit from a construct around it. */
#include "back/lower/lowerer.h"

static void lower_statement(Lowerer *l, const Stmt *stmt);

static bool list_has_jump(const StmtList *list, StmtKind jump, bool is_last);

/* Whether the statement has a `continue` of the loop around it, or a `return` that skips code.
 * `is_last` says that nothing in the function runs after the statement. */
static bool has_jump(const Stmt *stmt, StmtKind jump, bool is_last)
{
    if (!stmt)
        return false;
    switch (stmt->kind) {
    case STMT_BLOCK: return list_has_jump(&stmt->block, jump, is_last);
    case STMT_IF:
        VEC_FOR (i, &stmt->branch.arms) {
            if (has_jump(stmt->branch.arms.items[i].body, jump, is_last))
                return true;
        }
        return has_jump(stmt->branch.otherwise, jump, is_last);
    case STMT_LOOP: return jump == STMT_RETURN && has_jump(stmt->loop.body, jump, false);
    case STMT_SWITCH:
        VEC_FOR (i, &stmt->selection.cases) {
            if (list_has_jump(&stmt->selection.cases.items[i].body, jump, false))
                return true;
        }
        return false;
    default: return stmt->kind == jump && !is_last;
    }
}

static bool list_has_jump(const StmtList *list, StmtKind jump, bool is_last)
{
    VEC_FOR (i, list) {
        if (has_jump(list->items[i], jump, is_last && i + 1 == list->count))
            return true;
    }
    return false;
}

static bool list_always_jumps(const StmtList *list);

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

static void apply_hints(IrInst *construct, const Annotations *annotations)
{
    if (!annotations)
        return;
    VEC_FOR (i, &annotations->attributes) {
        const Attribute *hint = &annotations->attributes.items[i];
        bool is_loop = construct->op == IR_LOOP;
        if (construct->flags & (IR_UNROLL | IR_DONT_UNROLL | IR_FLATTEN | IR_DONT_FLATTEN))
            return; /* hints exclude one another, and the first wins */
        if (is_loop && hint->kind == ATTRIBUTE_UNROLL) {
            construct->flags |= IR_UNROLL;
        } else if (is_loop && (hint->kind == ATTRIBUTE_LOOP || hint->kind == ATTRIBUTE_FASTOPT)) {
            construct->flags |= IR_DONT_UNROLL;
        } else if (!is_loop && hint->kind == ATTRIBUTE_FLATTEN) {
            construct->flags |= IR_FLATTEN;
        } else if (!is_loop && hint->kind == ATTRIBUTE_BRANCH) {
            construct->flags |= IR_DONT_FLATTEN;
        }
    }
}

static void lower_block(Lowerer *l, const Stmt *stmt)
{
    uint32_t outer = debug_enter_block(l, stmt->loc);
    VEC_FOR (i, &stmt->block)
        lower_statement(l, stmt->block.items[i]);
    l->builder.scope = outer;
}

/* Opens the `if` of an arm, and lowers its body there. */
static IrOpen open_arm(Lowerer *l, const Arm *arm, IrInst *condition)
{
    l->builder.loc = arm->loc;
    IrOpen branch = ir_open(&l->builder, IR_IF, condition);
    apply_hints(branch.inst, arm->annotations);
    ir_enter(&l->builder, &branch);
    lower_statement(l, arm->body);
    return branch;
}

/* Each arm from `first` on stands in the `else` of the one before. */
static void lower_nested_arms(Lowerer *l, const Stmt *stmt, uint32_t first)
{
    if (first == stmt->branch.arms.count) {
        lower_statement(l, stmt->branch.otherwise);
        return;
    }
    if (first)
        lower_descend(l, stmt->loc);
    const Arm *arm = &stmt->branch.arms.items[first];
    IrInst *condition = lower_value(l, arm->condition);
    if (condition->op != SpvOpConstant) {
        IrOpen branch = open_arm(l, arm, condition);
        ir_enter(&l->builder, &branch);
        lower_nested_arms(l, stmt, first + 1);
        ir_close(&l->builder, &branch);
    } else if (condition->bits) {
        lower_statement(l, arm->body);
    } else {
        lower_nested_arms(l, stmt, first + 1);
    }
    if (first)
        lower_ascend(l);
}

/* Each arm ends by leaving the block around them all. */
static void lower_arms_in_a_row(Lowerer *l, const Stmt *stmt, IrInst *block)
{
    VEC_FOR (i, &stmt->branch.arms) {
        const Arm *arm = &stmt->branch.arms.items[i];
        IrInst *condition = lower_value(l, arm->condition);
        if (condition->op != SpvOpConstant) {
            IrOpen branch = open_arm(l, arm, condition);
            ir_exit(&l->builder, block);
            ir_close(&l->builder, &branch);
        } else if (condition->bits) {
            lower_statement(l, arm->body);
            return;
        }
    }
    lower_statement(l, stmt->branch.otherwise);
}

static void lower_if(Lowerer *l, const Stmt *stmt)
{
    /* SPIR-V bounds nesting, and drivers walk it by recursion. */
    enum { MOST_NESTED_ARMS = 32 };
    if (stmt->branch.arms.count <= MOST_NESTED_ARMS) {
        lower_nested_arms(l, stmt, 0);
        return;
    }
    IrOpen block = ir_open(&l->builder, IR_BLOCK, NULL);
    ir_enter(&l->builder, &block);
    lower_arms_in_a_row(l, stmt, block.inst);
    ir_close(&l->builder, &block);
}

static void leave_unless(Lowerer *l, const Expr *expr, IrInst *loop)
{
    if (!expr)
        return;
    IrInst *condition = lower_value(l, expr);
    if (condition->op == SpvOpConstant) {
        if (!condition->bits)
            ir_exit(&l->builder, loop);
        return;
    }
    IrOpen test = ir_open(&l->builder, IR_IF, condition);
    ir_enter(&l->builder, &test);
    ir_enter(&l->builder, &test);
    ir_exit(&l->builder, loop);
    ir_close(&l->builder, &test);
}

static void lower_loop_body(Lowerer *l, const Stmt *body, IrInst *loop)
{
    Frame *frame = l->core->routine.frame;
    IrInst *outer_break = frame->break_target;
    IrInst *outer_continue = frame->continue_target;
    frame->break_target = loop;
    if (has_jump(body, STMT_CONTINUE, false)) {
        IrOpen block = ir_open(&l->builder, IR_BLOCK, NULL);
        ir_enter(&l->builder, &block);
        frame->continue_target = block.inst;
        lower_statement(l, body);
        ir_close(&l->builder, &block);
    } else {
        lower_statement(l, body);
    }
    frame->break_target = outer_break;
    frame->continue_target = outer_continue;
}

static NEVER_INLINE void lower_loop(Lowerer *l, const Stmt *stmt)
{
    lower_statement(l, stmt->loop.start);
    l->builder.loc = stmt->loc;
    IrOpen loop = ir_open(&l->builder, IR_LOOP, NULL);
    apply_hints(loop.inst, stmt->annotations);
    ir_enter(&l->builder, &loop);
    if (!stmt->loop.tests_last)
        leave_unless(l, stmt->loop.condition, loop.inst);
    lower_loop_body(l, stmt->loop.body, loop.inst);
    if (stmt->loop.step)
        lower_effects(l, stmt->loop.step);
    if (stmt->loop.tests_last)
        leave_unless(l, stmt->loop.condition, loop.inst);
    l->builder.loc = stmt->loc;
    ir_close(&l->builder, &loop);
}

/* Cases that fall into one another. They share a region of the switch, where each but the last
 * runs under an `if`: this is flat however many there are, and no case is entered from another. */
typedef struct {
    const SwitchCase *cases;
    uint32_t count;
    uint32_t default_index; /* or `count` */
} Chain;

static Chain chain_at(const Stmt *stmt, uint32_t first)
{
    Chain chain = {&stmt->selection.cases.items[first], 1, 0};
    while (first + chain.count < stmt->selection.cases.count &&
           !list_always_jumps(&chain.cases[chain.count - 1].body))
        chain.count++;
    while (chain.default_index < chain.count && !chain.cases[chain.default_index].is_default)
        chain.default_index++;
    return chain;
}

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

/* Before the default, a case runs if it or an earlier one matches; from there on, unless a later
 * one does. */
static IrInst **chain_conditions(Lowerer *l, Chain chain, IrInst *selector)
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

static void lower_chain(Lowerer *l, IrOpen *selection, Chain chain, IrInst *selector)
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

static NEVER_INLINE void lower_switch(Lowerer *l, const Stmt *stmt)
{
    IrInst *selector = lower_value(l, stmt->selection.selector);
    l->builder.loc = stmt->loc;
    if (selector->type->format == FORMAT_BOOL)
        selector = ir_convert(&l->builder, selector, FORMAT_U32);
    allocate_case_variables(l, stmt);

    Frame *frame = l->core->routine.frame;
    IrInst *outer_break = frame->break_target;
    IrOpen selection = ir_open(&l->builder, IR_SWITCH, selector);
    apply_hints(selection.inst, stmt->annotations);
    frame->break_target = selection.inst;
    Chain fallback = {0};
    for (uint32_t first = 0; first < stmt->selection.cases.count;) {
        Chain chain = chain_at(stmt, first);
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
    ir_close(&l->builder, &selection);
    frame->break_target = outer_break;
}

/* Whether what it returns can be read when the caller needs it. */
static bool returns_in_place(const Lowerer *l, const Expr *expr)
{
    const Frame *frame = l->core->routine.frame;
    return expr && type_is_aggregate(expr->type) && l->builder.depth == frame->depth &&
           !(frame->function->qualifiers & QUALIFIER_PRECISE);
}

static void return_value(Lowerer *l, const Type *type, IrInst *value)
{
    Frame *frame = l->core->routine.frame;
    if (frame->function->qualifiers & QUALIFIER_PRECISE)
        mark_value(value, IR_PRECISE);
    if (l->builder.depth == frame->depth) {
        *frame->outcome = place_of_value(value, type);
        return;
    }
    if (!frame->result)
        frame->result = ir_local(&l->builder, value->type, NULL);
    store_in_local(l, frame->result, type, value);
}

static void lower_return(Lowerer *l, const Stmt *stmt)
{
    const Frame *frame = l->core->routine.frame;
    IrInst *value = NULL;
    if (returns_in_place(l, stmt->expr)) {
        lower_place_into(l, stmt->expr, frame->outcome);
        if (!frame->outcome->is_read_only)
            value = place_load(l, frame->outcome);
    } else if (stmt->expr) {
        value = lower_value(l, stmt->expr);
    }
    l->builder.loc = stmt->loc;
    if (value)
        return_value(l, stmt->expr->type, value);
    if (frame->block)
        ir_exit(&l->builder, frame->block);
}

void lower_discard(Lowerer *l)
{
    if (l->stage != STAGE_PIXEL && l->stage != STAGE_LIBRARY) {
        ir_refuse(&l->builder, NULL, "only a pixel shader can discard");
        return;
    }
    const Options *options = l->context->options;
    bool demotes = options->vulkan >= 13 || options->spirv >= SPIRV_VERSION(1, 6) ||
                   l->core->has_asked_if_helper ||
                   options_name_extension(options, "SPV_EXT_demote_to_helper_invocation");
    ir_emit(&l->builder, demotes ? SpvOpDemoteToHelperInvocationEXT : SpvOpKill, NULL, IR_NO_ARGS);
}

static void lower_statement(Lowerer *l, const Stmt *stmt)
{
    if (!stmt || !ir_is_reachable(&l->builder))
        return;
    const Frame *frame = l->core->routine.frame;
    lower_descend(l, stmt->loc);
    switch (stmt->kind) {
    case STMT_BLOCK: lower_block(l, stmt); break;
    case STMT_EXPRESSION: lower_effects(l, stmt->expr); break;
    case STMT_VARIABLE: variable_define(l, stmt->variable); break;
    case STMT_IF: lower_if(l, stmt); break;
    case STMT_LOOP: lower_loop(l, stmt); break;
    case STMT_SWITCH: lower_switch(l, stmt); break;
    case STMT_BREAK: ir_exit(&l->builder, frame->break_target); break;
    case STMT_CONTINUE: ir_exit(&l->builder, frame->continue_target); break;
    case STMT_RETURN: lower_return(l, stmt); break;
    case STMT_DISCARD: lower_discard(l); break;
    }
    lower_ascend(l);
}

void lower_body(Lowerer *l, const Function *function, Place *result)
{
    FunctionFacts *facts = &l->core->functions[function->id];
    if (!facts->is_known) {
        /* Its nodes lie just before its block, and left the processor's caches long ago. */
        enum { USUAL_BYTES = 2048 };
        prefetch(function->body + 1, -USUAL_BYTES, USUAL_BYTES);
        facts->is_known = true;
        facts->returns_early = has_jump(function->body, STMT_RETURN, true);
    }
    Routine *routine = &l->core->routine;
    Frame *caller = routine->frame;
    Frame frame = {.function = function, .outcome = result, .depth = l->builder.depth};
    result->kind = NULL;
    routine->frame = &frame;

    IrOpen block = {0};
    if (facts->returns_early) {
        block = ir_open(&l->builder, IR_BLOCK, NULL);
        ir_enter(&l->builder, &block);
        frame.block = block.inst;
    }
    VEC_FOR (i, &function->body->block)
        lower_statement(l, function->body->block.items[i]);
    if (facts->returns_early)
        ir_close(&l->builder, &block);
    routine->frame = caller;

    const Type *type = function->result;
    if (frame.result || (!result->kind && type->kind != TYPE_VOID)) {
        IrInst *value = frame.result ? ir_load(&l->builder, frame.result)
                                     : ir_undefined(l->module, lower_type(l, type));
        *result = place_of_value(value, type);
    }
}
