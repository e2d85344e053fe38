/* Works out whether control can reach the end of a statement, which tells whether a function may
 * end without returning a value. Each statement gives the set of ways in which control can leave
 * it. Constant conditions are respected, so `while (true) {}` has no way out. */
#include "front/check/expression/expression.h"

/* The ways in which control can leave a statement, other than by returning. */
typedef uint32_t Exits;
enum { EXIT_END = 1, EXIT_BREAK = 2, EXIT_CONTINUE = 4 };

static Exits exits_of(Checker *c, const Stmt *stmt);

static bool is_always(Checker *c, const Expr *condition, bool truth)
{
    const Scalar *value = evaluate(c, condition);
    return value && scalar_is_true(*value) == truth;
}

static Exits exits_of_list(Checker *c, const StmtList *list)
{
    Exits exits = EXIT_END;
    for (uint32_t i = 0; i < list->count && (exits & EXIT_END); i++)
        exits = (exits & ~(Exits)EXIT_END) | exits_of(c, list->items[i]);
    return exits;
}

static Exits exits_of_branch(Checker *c, const Stmt *stmt)
{
    Exits exits = 0;
    VEC_FOR (i, &stmt->branch.arms) {
        const Arm *arm = &stmt->branch.arms.items[i];
        const Scalar *known = evaluate(c, arm->condition);
        if (known && scalar_is_true(*known))
            return exits | exits_of(c, arm->body);
        if (!known)
            exits |= exits_of(c, arm->body);
    }
    return exits | (stmt->branch.otherwise ? exits_of(c, stmt->branch.otherwise) : EXIT_END);
}

static Exits exits_of_loop(Checker *c, const Stmt *stmt)
{
    Exits body = exits_of(c, stmt->loop.body);
    bool reaches_test = !stmt->loop.tests_last || (body & (EXIT_END | EXIT_CONTINUE));
    bool is_endless = !stmt->loop.condition || is_always(c, stmt->loop.condition, true);
    return (body & EXIT_BREAK) || (reaches_test && !is_endless) ? EXIT_END : 0;
}

static Exits exits_of_switch(Checker *c, const Stmt *stmt)
{
    const Expr *selector = stmt->selection.selector;
    const Scalar *known = evaluate(c, selector);
    Exits exits = 0;
    Exits last = EXIT_END;
    uint32_t labels = 0;
    bool is_covered = false;
    VEC_FOR (i, &stmt->selection.cases) {
        const SwitchCase *group = &stmt->selection.cases.items[i];
        last = exits_of_list(c, &group->body);
        exits |= last;
        labels += group->values.count;
        is_covered |= group->is_default;
        VEC_FOR (j, &group->values)
            is_covered |= known && known->bits == group->values.items[j].bits;
    }
    /* A switch with as many labels as its enum has enumerators is taken to cover every value. */
    if (selector->type->kind == TYPE_ENUM && labels >= selector->type->record->scope->count)
        is_covered = true;
    bool ends = !is_covered || (last & EXIT_END) || (exits & EXIT_BREAK);
    return (exits & EXIT_CONTINUE) | (ends ? EXIT_END : 0);
}

static Exits exits_of(Checker *c, const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_BLOCK: return exits_of_list(c, &stmt->block);
    case STMT_IF: return exits_of_branch(c, stmt);
    case STMT_LOOP: return exits_of_loop(c, stmt);
    case STMT_SWITCH: return exits_of_switch(c, stmt);
    case STMT_BREAK: return EXIT_BREAK;
    case STMT_CONTINUE: return EXIT_CONTINUE;
    case STMT_RETURN:
    case STMT_DISCARD: return 0;
    default: return EXIT_END;
    }
}

bool statement_can_finish(Checker *c, const Stmt *stmt)
{
    /* Most bodies end in `return`, and need no walk. */
    if (stmt->kind == STMT_BLOCK && stmt->block.count &&
        VEC_LAST(&stmt->block)->kind == STMT_RETURN) {
        assert(!(exits_of(c, stmt) & EXIT_END));
        return false;
    }
    return exits_of(c, stmt) & EXIT_END;
}
