/* Interprets `constexpr` functions at compile time. As in C++11 they have no assignments or
 * loops, so no memory needs modelling: a parameter or a local variable simply has its
 * Variable.constant set for the length of a call, and `evaluate` does the rest. */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/template/template.h"

/* The steps that each call in the source may take without counting against the limit, so that a
 * table may have any number of small calls. Their time is bounded by the length of the source. */
enum { FREE_STEPS = 256 };

/* How a statement ended. */
typedef struct {
    enum { FALLS_THROUGH, RETURNS, IS_NOT_CONSTANT } kind;
    const Scalar *value;
} StatementOutcome;

static void bind(Checker *c, Variable *variable, const Scalar *value)
{
    VEC_PUSH(c->context, &c->bindings, (BoundVariable){variable, variable->constant});
    variable->constant = value;
}

/* As `evaluate`, but counts the expression's depth against the limit, which protects the stack
 * from recursive functions. */
static const Scalar *evaluate_inside(Checker *c, const Expr *expr)
{
    c->constant_depth += expr->depth;
    LIMIT_CHECK(c->context, CONSTANT_DEPTH, c->constant_depth, expr->loc);
    const Scalar *value = evaluate(c, expr);
    c->constant_depth -= expr->depth;
    return value;
}

static StatementOutcome run(Checker *c, const Stmt *stmt);

static StatementOutcome run_block(Checker *c, StmtList block)
{
    StatementOutcome outcome = {.kind = FALLS_THROUGH};
    for (uint32_t i = 0; i < block.count && outcome.kind == FALLS_THROUGH; i++)
        outcome = run(c, block.items[i]);
    return outcome;
}

static StatementOutcome run_branch(Checker *c, const Stmt *stmt)
{
    VEC_FOR (i, &stmt->branch.arms) {
        const Arm *arm = &stmt->branch.arms.items[i];
        const Scalar *condition = evaluate_inside(c, arm->condition);
        if (!condition)
            return (StatementOutcome){.kind = IS_NOT_CONSTANT};
        if (scalar_is_true(*condition))
            return run(c, arm->body);
    }
    return stmt->branch.otherwise ? run(c, stmt->branch.otherwise)
                                  : (StatementOutcome){.kind = FALLS_THROUGH};
}

static StatementOutcome run_declaration(Checker *c, Variable *variable)
{
    bool has_value = variable->storage == STORAGE_LOCAL && variable->initializer;
    const Scalar *value =
        has_value ? evaluate_inside(c, variable->initializer) : variable->constant;
    bind(c, variable, value);
    return (StatementOutcome){.kind = value ? FALLS_THROUGH : IS_NOT_CONSTANT};
}

static StatementOutcome run(Checker *c, const Stmt *stmt)
{
    StatementOutcome outcome = {.kind = IS_NOT_CONSTANT};
    LIMIT_CHECK(c->context, CONSTANT_STEPS, ++c->constant_steps, stmt->loc);
    c->constant_depth++;
    switch (stmt->kind) {
    case STMT_BLOCK: outcome = run_block(c, stmt->block); break;
    case STMT_IF: outcome = run_branch(c, stmt); break;
    case STMT_VARIABLE: outcome = run_declaration(c, stmt->variable); break;
    case STMT_RETURN:
        outcome = (StatementOutcome){RETURNS, stmt->expr ? evaluate_inside(c, stmt->expr) : NULL};
        break;
    default: break;
    }
    c->constant_depth--;
    return outcome;
}

const Scalar *evaluate_call(Checker *c, const Expr *call)
{
    Function *function = call->call.function;
    const ExprList *arguments = &call->call.arguments;
    if (!function->state->is_constexpr)
        return NULL;
    /* All are evaluated before any is bound, for the function may be calling itself. */
    const Scalar **values = NEW_ARRAY(c->context, const Scalar *, arguments->count);
    VEC_FOR (i, arguments) {
        values[i] = evaluate(c, arguments->items[i]);
        if (!values[i])
            return NULL;
    }
    check_instantiate_body(c, function);
    if (!function->body)
        return NULL;

    uint32_t earlier_steps = c->constant_steps;
    uint32_t outer = c->bindings.count;
    VEC_FOR (i, arguments)
        bind(c, function->parameters.items[i], values[i]);
    StatementOutcome outcome = run(c, function->body);
    while (c->bindings.count > outer) {
        BoundVariable binding = VEC_POP(&c->bindings);
        binding.variable->constant = binding.outer;
    }
    if (!c->constant_depth)
        c->constant_steps -= MIN(c->constant_steps - earlier_steps, FREE_STEPS);
    return outcome.value;
}

void check_constexpr_variable(Checker *c, const Variable *variable)
{
    if (variable->constant || variable->type->kind == TYPE_ERROR)
        return;
    diag_error(c->context, variable->loc, "'%s' is 'constexpr', so it needs a constant value",
               variable->name->text);
    if (variable->initializer && variable->initializer->kind == EXPR_CALL) {
        diag_help(c->context, "a call is constant if its arguments are, and if the function is "
                              "'constexpr' and has no loop or assignment");
    }
}

bool check_constant_condition(Checker *c, const Expr *condition)
{
    const Scalar *value = evaluate(c, condition);
    if (!value && !expr_failed(condition))
        diag_error(c->context, condition->loc, "'if constexpr' needs a constant condition");
    return value && scalar_is_true(*value);
}
