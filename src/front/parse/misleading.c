/* Warnings about code that does not parse the way it reads, such as `a & b == c` or `if (x);`. They
 * are in the parser because they depend on parentheses and tokens, which the AST does not keep. */
#include "front/parse/parser.h"

static bool is_on(const Parser *p, Warning warning, Loc loc)
{
    return has_rule(p->context, RULE_LINTS) && warning_is_on(p->context, warning, loc);
}

/* Whether a macro has a part in the statement so far. The tokens of a macro's arguments keep their
 * own locations, so the tokens around them are searched too. */
static bool is_near_macro(const Parser *p)
{
    enum { MOST_TOKENS_SEARCHED = 256 };
    const Token *token = p->now.at.token;
    for (uint32_t i = 0; i < MOST_TOKENS_SEARCHED && token > p->tokens; i++, token--) {
        if (source_expansion(p->context, token->loc))
            return true;
        if (i && (token->kind == TOKEN_SEMICOLON || token->kind == TOKEN_LEFT_BRACE ||
                  token->kind == TOKEN_RIGHT_BRACE))
            break;
    }
    return false;
}

/* The binary operator at the top of an expression with no parentheses, or OPERATOR_COUNT. */
static Operator bare_operator(const Expr *expr)
{
    return expr->form == FORM_BINARY && !expr->is_parenthesized ? (Operator)expr->written_operator
                                                                : OPERATOR_COUNT;
}

static bool is_comparison(Operator op)
{
    return op != OPERATOR_COUNT && operator_is_comparison(op);
}

static bool is_sum(Operator op)
{
    return op == OPERATOR_ADD || op == OPERATOR_SUBTRACT;
}

static void report_order(Parser *p, Warning warning, Loc loc, Operator first, const char *second)
{
    if (!is_on(p, warning, loc))
        return;
    diag_warning(p->context, warning, loc, "'%s' is applied before '%s' here",
                 operator_spelling(first), second);
    diag_help(p->context, "add parentheses to say which is meant");
}

/* `!a == b`, where neither is a bool. */
static bool negates_only_left(const Expr *left, const Expr *right)
{
    return left->form == FORM_NOT_OF_NUMBER && !left->is_parenthesized &&
           right->type->kind == TYPE_SCALAR && right->type->scalar != SCALAR_BOOL;
}

/* Whether an operand of a bitwise operator is a comparison by mistake, as in `a & b == c`. A chain
 * such as `a == b | c == d` is intended. */
static bool hides_comparison(Operator inner, Operator other)
{
    return is_comparison(inner) && !is_comparison(other) && !operator_is_bitwise(other);
}

static void lint_operand(Parser *p, Loc loc, Operator op, const Expr *operand, const Expr *other)
{
    Operator inner = bare_operator(operand);
    Warning warning = WARNING_COUNT;
    if (inner == OPERATOR_COUNT)
        return;
    if (operator_is_bitwise(op) && hides_comparison(inner, bare_operator(other)))
        warning = WARNING_PARENTHESES;
    else if (operator_is_shift(op) && is_sum(inner))
        warning = WARNING_SHIFT_PARENTHESES;
    else if (op == OPERATOR_BIT_OR && inner == OPERATOR_BIT_AND && !is_near_macro(p))
        warning = WARNING_BITWISE_PARENTHESES;
    else if (op == OPERATOR_OR && inner == OPERATOR_AND && !is_near_macro(p))
        warning = WARNING_LOGICAL_PARENTHESES;
    if (warning != WARNING_COUNT)
        report_order(p, warning, loc, inner, operator_spelling(op));
}

/* Whether an operand of `||` is or holds a constant. `a && b || c` can then mean the same however
 * it is grouped. */
static bool has_constant(const Expr *expr)
{
    return expr->kind == EXPR_CONSTANT ||
           (expr->kind == EXPR_VARIABLE && expr->variable->constant) ||
           (bare_operator(expr) == OPERATOR_AND && expr_operand(expr, 1) &&
            (has_constant(expr_operand(expr, 0)) || has_constant(expr_operand(expr, 1))));
}

void lint_precedence(Parser *p, Loc loc, Operator op, const Expr *left, const Expr *right)
{
    if (negates_only_left(left, right) && operator_is_comparison(op))
        report_order(p, WARNING_NOT_PARENTHESES, loc, OPERATOR_NOT, operator_spelling(op));
    if (op == OPERATOR_OR && (has_constant(left) || has_constant(right)))
        return;
    lint_operand(p, loc, op, left, right);
    lint_operand(p, loc, op, right, left);
}

/* Whether the right operand of an arithmetic node was a bool scalar. */
static bool ends_in_bool(const Expr *arithmetic)
{
    if (arithmetic->kind != EXPR_BINARY)
        return false;
    const Expr *right = arithmetic->binary.right;
    return right->kind == EXPR_CONVERT && right->form != FORM_CAST &&
           right->unary.operand->type->kind == TYPE_SCALAR &&
           right->unary.operand->type->scalar == SCALAR_BOOL;
}

void lint_conditional_operator(Parser *p, Loc loc, const Expr *condition)
{
    Operator op = bare_operator(condition);
    bool is_arithmetic = is_sum(op) || operator_is_shift(op) || op == OPERATOR_MULTIPLY ||
                         op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER;
    if (is_arithmetic && ends_in_bool(condition))
        report_order(p, WARNING_PARENTHESES, loc, op, "?:");
}

static bool could_be_assignment(const Expr *condition)
{
    if (condition->kind != EXPR_BINARY || condition->binary.op != OPERATOR_EQUAL ||
        condition->form != FORM_BINARY)
        return false;
    const Expr *left = condition->binary.left;
    return left->kind == EXPR_VARIABLE && !left->is_read_only;
}

void lint_condition(Parser *p, const Expr *condition)
{
    Loc loc = condition->loc;
    if (condition->kind == EXPR_ASSIGN && !condition->is_parenthesized &&
        is_on(p, WARNING_PARENTHESES, loc)) {
        diag_warning(p->context, WARNING_PARENTHESES, loc, "this condition is an assignment");
        diag_help(p->context, "write '==' to compare, or add parentheses to assign");
        diag_fix(p->context, loc, "=", "==");
    } else if (condition->is_parenthesized && could_be_assignment(condition) && !is_near_macro(p) &&
               is_on(p, WARNING_EQUALITY_PARENTHESES, loc)) {
        diag_warning(p->context, WARNING_EQUALITY_PARENTHESES, loc,
                     "this comparison has the second pair of parentheses that marks an assignment");
        diag_help(p->context, "remove them, or write '=' to assign");
    }
}

void lint_empty_body(Parser *p, bool is_loop)
{
    const Token *token = p->now.at.token;
    /* A loop may do all its work in its header, but then no block follows. */
    if (!at(p, TOKEN_SEMICOLON) || peek(p, 1) == TOKEN_ELSE ||
        (is_loop && peek(p, 1) != TOKEN_LEFT_BRACE))
        return;
    /* The `;` must directly follow the `)`. A gap may be a macro that expanded to nothing. */
    if (source_expansion(p->context, token->loc) || token->loc != token[-1].loc + 1 ||
        !is_on(p, WARNING_EMPTY_BODY, token->loc))
        return;
    diag_warning(p->context, WARNING_EMPTY_BODY, token->loc, "this ';' is the whole body of the %s",
                 is_loop ? "loop" : "'if'");
    diag_help(p->context, "remove it, or put it on a line of its own if that is meant");
    diag_fix(p->context, token->loc, ";", "");
}

void lint_dangling_else(Parser *p, const Token *first, const Stmt *body)
{
    if (first->kind == TOKEN_LEFT_BRACE || body->kind != STMT_IF || at(p, TOKEN_ELSE))
        return;
    const Stmt *otherwise = body->branch.otherwise;
    if (!otherwise && body->branch.arms.count == 1)
        return;
    Loc loc = body->branch.arms.count > 1 ? body->branch.arms.items[1].loc : otherwise->loc;
    if (is_on(p, WARNING_DANGLING_ELSE, loc)) {
        diag_warning(p->context, WARNING_DANGLING_ELSE, loc,
                     "this 'else' belongs to the inner of two 'if' statements");
        diag_help(p->context, "add braces to say which is meant");
    }
}
