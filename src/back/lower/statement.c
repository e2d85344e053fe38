/* Statements and function bodies. The IR has no labels, so `break`, `continue` and `return` are all
 * exits from an enclosing construct. Where the source has no such construct, a block is made:
 * around a loop's body for `continue`, and around an inlined body for an early `return`. */
#include "back/lower/lowerer.h"

static bool list_has_jump(const StmtList *list, StmtKind jump, bool is_last);

/* Whether the statement holds a `continue` of the enclosing loop, or a `return` that skips code;
 * `jump` says which to look for. `is_last` says that nothing in the function follows the
 * statement. */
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

void apply_control_hints(IrInst *construct, const Annotations *annotations)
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
    apply_control_hints(branch.inst, arm->annotations);
    ir_enter(&l->builder, &branch);
    lower_statement(l, arm->body);
    return branch;
}

/* Lowers the arms of an `if` and `else if` chain from `first` on, each in the `else` of the one
 * before. An arm whose condition is constant needs no branch. */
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

/* Lowers a long chain without nesting: the arms are consecutive `if`s in a block, and each ends by
 * exiting that block. */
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

/* Emits a loop's test, `if (expr) {} else break;`. A null expression is always true. */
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
    BodyFrame *frame = l->core->current.frame;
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
    bool is_reachable = ir_is_reachable(&l->builder);
    IrOpen loop = ir_open(&l->builder, IR_LOOP, NULL);
    LoopFront front = {loop.outer, is_reachable ? loop.inst : NULL};
    VEC_PUSH(l->context, &l->core->open_loops, front);
    apply_control_hints(loop.inst, stmt->annotations);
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
    l->core->open_loops.count--;
}

/* Whether a `return` may hand the caller the place of a struct or an array, and not a copy. It must
 * stand outside every construct, so that it is the only one that runs. */
static bool returns_in_place(const Lowerer *l, const Expr *expr)
{
    const BodyFrame *frame = l->core->current.frame;
    return expr && type_is_aggregate(expr->type) && l->builder.depth == frame->depth &&
           !(frame->function->qualifiers & QUALIFIER_PRECISE);
}

/* A `return` outside every construct gives the result directly. Others store it in a local. */
static void return_value(Lowerer *l, const Type *type, IrInst *value)
{
    BodyFrame *frame = l->core->current.frame;
    if (frame->function->qualifiers & QUALIFIER_PRECISE)
        mark_precise(l, value);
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
    const BodyFrame *frame = l->core->current.frame;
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

/* Demoting keeps the invocation running as a helper, as Direct3D does. It is used where the target
 * has it, or where the shader needs the extension anyway; elsewhere `discard` is OpKill. */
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

void lower_statement(Lowerer *l, const Stmt *stmt)
{
    if (!stmt || !ir_is_reachable(&l->builder))
        return;
    const BodyFrame *frame = l->core->current.frame;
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
    if (!facts->is_scanned) {
        /* Prefetches the body's nodes, which the parser allocated just before its block. */
        enum { USUAL_BYTES = 2048 };
        prefetch(function->body + 1, -USUAL_BYTES, USUAL_BYTES);
        facts->is_scanned = true;
        facts->returns_early = has_jump(function->body, STMT_RETURN, true);
    }
    CurrentFunction *current = &l->core->current;
    BodyFrame *caller = current->frame;
    BodyFrame frame = {.function = function, .outcome = result, .depth = l->builder.depth};
    result->kind = NULL;
    current->frame = &frame;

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
    current->frame = caller;

    const Type *type = function->result;
    if (frame.result || (!result->kind && type->kind != TYPE_VOID)) {
        IrInst *value = frame.result ? ir_load(&l->builder, frame.result)
                                     : ir_undefined(l->module, lower_type(l, type));
        *result = place_of_value(value, type);
    }
}
