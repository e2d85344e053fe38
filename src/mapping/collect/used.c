/* Finds the resources that glslang counts as used, since only those get a binding from
 * --auto-map-bindings. glslang goes by the source: a resource is used if any function that the
 * entry reaches names it, outside branches that a constant condition rules out. The IR cannot
 * answer this, because lowering removes more code, and the bindings would then differ from
 * glslang's. */
#include "front/ast/intrinsic.h"
#include "mapping/collect/entries.h"
#include "mapping/collect/resources.h"

typedef struct {
    Context *context;
    Collected *collected;
    Map seen; /* functions and static variables */
    /* Work lists, since a chain of calls or of initializers can be too long to recurse on. */
    VEC(const Stmt *) bodies;
    VEC(const Expr *) initializers;
} UseSearch;

static bool is_new(UseSearch *s, const void *item)
{
    if (map_get(&s->seen, item))
        return false;
    map_put(s->context, &s->seen, item, item);
    return true;
}

static void add_function(UseSearch *s, const Function *function)
{
    if (function && function->body && is_new(s, function))
        VEC_PUSH(s->context, &s->bodies, function->body);
}

static void use_tree(const UseSearch *s, const ResourceTree *tree, const Type *type)
{
    if (tree->resource)
        tree->resource->is_used_in_text = true;
    for (uint32_t i = 0; tree->parts && i < type_part_count(type); i++)
        use_tree(s, &tree->parts[i], type_part(s->context, type, i));
}

static const UniformOrigin *origin_of(const UseSearch *s, const Variable *variable)
{
    return map_get(&s->collected->resources->uniforms, variable);
}

static void use_variable(UseSearch *s, const Variable *variable)
{
    const UniformOrigin *origin = origin_of(s, variable);
    if (origin && origin->block)
        origin->block->is_used_in_text = true;
    if (origin)
        use_tree(s, &origin->resources, variable->type);
    else if (variable->storage == STORAGE_STATIC && variable->initializer && is_new(s, variable))
        VEC_PUSH(s->context, &s->initializers, variable->initializer);
}

/* The part of a uniform that a path of members and constant indices names, or null. */
static const ResourceTree *tree_of(const UseSearch *s, const Expr *expr)
{
    if (!(expr->type->holds & HOLDS_RESOURCE))
        return NULL;
    if (expr->kind == EXPR_VARIABLE) {
        const UniformOrigin *origin = origin_of(s, expr->variable);
        return origin ? &origin->resources : NULL;
    }
    bool is_element = expr->kind == EXPR_INDEX && expr->binary.right->kind == EXPR_CONSTANT;
    if (!is_element && expr->kind != EXPR_MEMBER)
        return NULL;
    const Expr *base = expr_operand(expr, 0);
    const ResourceTree *whole = tree_of(s, base);
    uint64_t index = is_element ? expr->binary.right->values[0].bits : expr->member.field;
    bool has_part = whole && whole->parts && index < type_part_count(base->type);
    return has_part ? &whole->parts[index] : NULL;
}

/* Marks the counter that a call uses, if any. Returns whether the call uses only the counter, and
 * not the buffer. */
static bool use_counter(const UseSearch *s, const Expr *call)
{
    uint32_t row = call->intrinsic.row;
    bool only_counts = row == INTRINSIC_INCREMENT_COUNTER || row == INTRINSIC_DECREMENT_COUNTER;
    if (!only_counts && row != INTRINSIC_APPEND && row != INTRINSIC_CONSUME)
        return false;
    const ResourceTree *buffer = tree_of(s, expr_operand(call, 0));
    if (!buffer || !buffer->resource || !buffer->resource->counter)
        return false;
    buffer->resource->counter->is_used_in_text = true;
    collect_counter(s->collected, buffer->resource->counter);
    return only_counts;
}

static bool is_known(const Expr *condition)
{
    return condition->kind == EXPR_CONSTANT && condition->type->leaf_count == 1;
}

static void search_expr(UseSearch *s, const Expr *expr)
{
    if (!expr || (expr->kind == EXPR_INTRINSIC && use_counter(s, expr)))
        return;
    const ResourceTree *tree = expr->kind == EXPR_VARIABLE ? NULL : tree_of(s, expr);
    bool is_choice = expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_SELECT;
    if (tree) {
        use_tree(s, tree, expr->type);
    } else if (expr->kind == EXPR_VARIABLE) {
        use_variable(s, expr->variable);
    } else if (is_choice && is_known(expr->choice.condition)) {
        search_expr(s,
                    expr_operand(expr, scalar_is_true(expr->choice.condition->values[0]) ? 1 : 2));
    } else {
        if (expr->kind == EXPR_CALL)
            add_function(s, expr->call.function);
        for (uint32_t i = 0; expr_operand(expr, i); i++)
            search_expr(s, expr_operand(expr, i));
    }
}

static void search_stmt(UseSearch *s, const Stmt *stmt);

static void search_if(UseSearch *s, const Stmt *stmt)
{
    VEC_FOR (i, &stmt->branch.arms) {
        const Arm *arm = &stmt->branch.arms.items[i];
        bool is_taken = is_known(arm->condition) && scalar_is_true(arm->condition->values[0]);
        search_expr(s, arm->condition);
        if (is_taken || !is_known(arm->condition))
            search_stmt(s, arm->body);
        if (is_taken)
            return;
    }
    search_stmt(s, stmt->branch.otherwise);
}

/* The index of the case that a constant selector chooses, or the number of cases if it matches
 * none. */
static uint32_t chosen_case(const Stmt *stmt)
{
    uint32_t chosen = stmt->selection.cases.count;
    VEC_FOR (i, &stmt->selection.cases) {
        const SwitchCase *label = &stmt->selection.cases.items[i];
        VEC_FOR (k, &label->values) {
            if (label->values.items[k].bits == stmt->selection.selector->values[0].bits)
                return i;
        }
        if (label->is_default)
            chosen = i;
    }
    return chosen;
}

/* With a constant selector, glslang keeps the statements from the chosen case up to the next
 * `break` that is not inside braces. */
static void search_switch(UseSearch *s, const Stmt *stmt)
{
    bool is_constant = is_known(stmt->selection.selector);
    search_expr(s, stmt->selection.selector);
    for (uint32_t i = is_constant ? chosen_case(stmt) : 0; i < stmt->selection.cases.count; i++) {
        const StmtList *body = &stmt->selection.cases.items[i].body;
        VEC_FOR (k, body) {
            if (is_constant && body->items[k]->kind == STMT_BREAK)
                return;
            search_stmt(s, body->items[k]);
        }
    }
}

static void search_stmt(UseSearch *s, const Stmt *stmt)
{
    if (!stmt)
        return;
    switch (stmt->kind) {
    case STMT_BLOCK:
        VEC_FOR (i, &stmt->block)
            search_stmt(s, stmt->block.items[i]);
        break;
    case STMT_EXPRESSION:
    case STMT_RETURN: search_expr(s, stmt->expr); break;
    case STMT_VARIABLE:
        if (stmt->variable->storage != STORAGE_STATIC)
            search_expr(s, stmt->variable->initializer);
        break;
    case STMT_IF: search_if(s, stmt); break;
    case STMT_SWITCH: search_switch(s, stmt); break;
    case STMT_LOOP:
        search_stmt(s, stmt->loop.start);
        search_expr(s, stmt->loop.condition);
        search_expr(s, stmt->loop.step);
        search_stmt(s, stmt->loop.body);
        break;
    case STMT_BREAK:
    case STMT_CONTINUE:
    case STMT_DISCARD: break;
    }
}

void collect_used_in_text(Collected *collected)
{
    UseSearch s = {.context = collected->interface->context, .collected = collected};
    VariableList parameters = collected_uniform_parameters(collected);
    VEC_FOR (i, &parameters)
        use_variable(&s, parameters.items[i]);
    VEC_FOR (i, &collected->entries->list) {
        add_function(&s, collected->entries->list.items[i]->main.function);
        add_function(&s, collected->entries->list.items[i]->patch_constants.function);
    }
    while (s.bodies.count || s.initializers.count) {
        if (s.bodies.count)
            search_stmt(&s, VEC_POP(&s.bodies));
        else
            search_expr(&s, VEC_POP(&s.initializers));
    }
}
