/* Which remainder `%` takes in glslang's dialect. Its modules give the sign of the divisor, but its
 * front end folds two constant integers as C does, with the sign of the dividend. */
#include "front/ast/intrinsic.h"
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"

#include <string.h>

static bool glslang_folds_intrinsic(const Expr *call)
{
    static const char *const names[] = {
        "abs",       "acos",  "all",        "any",     "asfloat",     "asin",  "asint", "asuint",
        "atan",      "atan2", "ceil",       "clamp",   "cos",         "cosh",  "cross", "degrees",
        "distance",  "dot",   "exp",        "exp2",    "faceforward", "floor", "fmod",  "frac",
        "isinf",     "isnan", "length",     "lerp",    "log",         "log2",  "max",   "min",
        "normalize", "pow",   "radians",    "reflect", "refract",     "round", "rsqrt", "sign",
        "sin",       "sinh",  "smoothstep", "sqrt",    "step",        "tan",   "tanh",  "trunc"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(names[i], intrinsic_name(call->intrinsic.row)) == 0)
            return true;
    }
    return false;
}

/* Whether glslang would fold the expression. The budget bounds the walk, which could be
 * exponential, since constants can name one another many times over. */
static bool folds_within(const Expr *expr, int *budget)
{
    if (--*budget < 0)
        return false;
    switch (expr->kind) {
    case EXPR_VARIABLE: {
        const Variable *variable = expr->variable;
        bool is_constant =
            (variable->qualifiers & QUALIFIER_CONST) && variable->initializer &&
            (variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_STATIC);
        return variable->constant || (is_constant && folds_within(variable->initializer, budget));
    }
    case EXPR_COMMA:
    case EXPR_ASSIGN:
    case EXPR_UPDATE:
    case EXPR_CALL: return false;
    case EXPR_INTRINSIC:
        if (!glslang_folds_intrinsic(expr))
            return false;
        break;
    default: break;
    }
    for (uint32_t i = 0; expr_operand(expr, i); i++) {
        if (!folds_within(expr_operand(expr, i), budget))
            return false;
    }
    return true;
}

static bool glslang_folds(const Expr *left, const Expr *right)
{
    int budget = 1024;
    return folds_within(left, &budget) && folds_within(right, &budget);
}

Operator remainder_operator(Checker *c, Loc loc, const Expr *left, const Expr *right)
{
    ScalarClass scalar_class = type_scalar_class(right->type);
    if (!has_rule(c->context, RULE_FLOORED_REMAINDERS) || scalar_class == CLASS_UNSIGNED)
        return OPERATOR_REMAINDER;
    if (glslang_folds(left, right)) {
        if (scalar_class != CLASS_FLOAT)
            return OPERATOR_REMAINDER;
        diag_warning(c->context, WARNING_NOT_GLSLANG, loc,
                     "glslang folds '%%' of two constant reals to the dividend or to 0, and hlspv "
                     "takes the remainder");
        diag_help(c->context, "write 'fmod(a, b)', on which the two agree");
    }
    lint_floored_remainder(c, loc, left, right);
    return OPERATOR_MODULO;
}
