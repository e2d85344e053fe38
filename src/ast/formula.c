/* Reads a formula, for its value by default and for a spelling that tells it from any other. */
#include "ast/formula.h"

/* Constants that each name the one before twice would otherwise take for ever. */
enum { MOST_TERMS = 256 };

typedef struct {
    Text spelling;
    uint32_t terms;
    bool is_specialized;
} FormulaReader;

const Expr *formula_definition(const Variable *variable)
{
    return variable->storage == STORAGE_SPECIALIZATION ? NULL : variable->initializer;
}

/* Vulkan can specialize no arithmetic on reals. */
static bool is_word(const Type *type)
{
    if (type->kind != TYPE_SCALAR && type->kind != TYPE_ENUM)
        return false;
    ScalarFormat format = type_format(type);
    return format == FORMAT_BOOL || format == FORMAT_I32 || format == FORMAT_U32;
}

static bool read_term(FormulaReader *r, const Expr *expr, bool is_operand, Scalar *value);

static bool read_variable(FormulaReader *r, const Variable *variable, bool is_operand,
                          Scalar *value)
{
    const Expr *initializer = variable->initializer;
    if (!initializer)
        return false;
    if (formula_definition(variable))
        return variable->qualifiers & QUALIFIER_CONST && variable->storage != STORAGE_UNIFORM &&
               variable->storage != STORAGE_PARAMETER &&
               read_term(r, initializer, is_operand, value);
    r->is_specialized = true;
    text_append(&r->spelling, variable->full_name->text);
    if (initializer->kind == EXPR_CONSTANT)
        *value = initializer->values[0];
    return initializer->kind == EXPR_CONSTANT;
}

static bool read_after(FormulaReader *r, const char *sign, const Expr *expr, Scalar *value)
{
    text_format(&r->spelling, " %s ", sign);
    return read_term(r, expr, true, value);
}

static bool read_operation(FormulaReader *r, const Expr *expr, Scalar *value)
{
    Scalar first;
    Scalar second;
    switch (expr->kind) {
    case EXPR_UNARY:
        text_append(&r->spelling, operator_spelling(expr->unary.op));
        if (!read_term(r, expr->unary.operand, true, &first))
            return false;
        *value = scalar_unary(expr->unary.op, first);
        return true;
    case EXPR_BINARY:
    case EXPR_SHORT_CIRCUIT:
        return read_term(r, expr->binary.left, true, &first) &&
               read_after(r, operator_spelling(expr->binary.op), expr->binary.right, &second) &&
               scalar_binary(expr->binary.op, first, second, value);
    case EXPR_CONDITIONAL:
    case EXPR_SELECT:
        if (!read_term(r, expr->choice.condition, true, &first) ||
            !read_after(r, "?", expr->choice.if_true, value) ||
            !read_after(r, ":", expr->choice.if_false, &second))
            return false;
        *value = scalar_is_true(first) ? *value : second;
        return true;
    default: return false;
    }
}

static bool read_term(FormulaReader *r, const Expr *expr, bool is_operand, Scalar *value)
{
    if (!is_word(expr->type) || ++r->terms > MOST_TERMS)
        return false;
    if (expr->kind == EXPR_CONSTANT) {
        *value = expr->values[0];
        scalar_print(&r->spelling, *value);
        return true;
    }
    if (expr->kind == EXPR_VARIABLE)
        return read_variable(r, expr->variable, is_operand, value);

    bool converts = expr->kind == EXPR_CONVERT;
    if (converts)
        text_append(&r->spelling, scalar_kind_name(expr->type->scalar));
    text_append(&r->spelling, is_operand || converts ? "(" : "");
    if (!(converts ? read_term(r, expr->unary.operand, false, value)
                   : read_operation(r, expr, value)))
        return false;
    text_append(&r->spelling, is_operand || converts ? ")" : "");
    *value = scalar_convert(*value, type_format(expr->type));
    return true;
}

bool formula_read(Context *context, const Expr *expr, Formula *formula)
{
    FormulaReader r = {.spelling = {.context = context}};
    Scalar value;
    if (expr->kind == EXPR_CONSTANT || !read_term(&r, expr, false, &value) || !r.is_specialized ||
        value.format == FORMAT_BOOL)
        return false;
    *formula = (Formula){expr, name_of(context, text_string(&r.spelling)), scalar_integer(value)};
    return true;
}
