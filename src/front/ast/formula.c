/* Reads a formula out of an expression. One walk yields three things: its value with the default
 * constants, a spelling for messages, and an identity, which is a text by which array types are
 * interned.
 *
 * Named constants are replaced by their definitions. In a chain such as `B = A + A; C = B + B;`
 * that doubles the text at every step, so each constant is read once, and long texts are
 * abridged. */
#include "front/ast/formula.h"

#include <string.h>

enum { LONGEST_TEXT = 200 };

/* A subexpression of a formula. The functions that read one return null if the expression cannot be
 * part of a formula. */
typedef struct {
    Scalar value;
    const char *spelling, *identity;
    uint32_t depth;
    bool is_specialized;
    bool needs_parentheses; /* as an operand */
    bool is_abridged;       /* its spelling leaves something out */
} Subformula;

typedef struct {
    Context *context;
    Map constants;              /* from a variable to its Subformula */
    const Subformula *previous; /* what EXPR_PREVIOUS stands for */
    uint32_t depth;
} FormulaReader;

const Expr *formula_definition(const Variable *variable)
{
    return variable->storage == STORAGE_SPECIALIZATION ? NULL : variable->initializer;
}

/* Formulas hold only bools and 32-bit integers: Vulkan has no floating-point arithmetic on
 * specialization constants. */
static bool is_specializable(const Type *type)
{
    if (type->kind != TYPE_SCALAR && type->kind != TYPE_ENUM)
        return false;
    ScalarFormat format = type_format(type);
    return format == FORMAT_BOOL || format == FORMAT_I32 || format == FORMAT_U32;
}

static Subformula *new_term(FormulaReader *r, Scalar value, const char *text)
{
    Subformula term = {.value = value, .spelling = text, .identity = text};
    return arena_copy(r->context, &term, sizeof term);
}

/* Appends an operator's symbol and then an operand. */
static void append(FormulaReader *r, Subformula *term, const char *symbol,
                   const Subformula *operand)
{
    const char *open = operand->needs_parentheses ? "(" : "";
    const char *close = operand->needs_parentheses ? ")" : "";
    term->spelling = string_format(r->context, "%s%s%s%s%s", term->spelling, symbol, open,
                                   operand->spelling, close);
    term->identity =
        string_format(r->context, "%s%s(%s)", term->identity, symbol, operand->identity);
    term->depth = MAX(term->depth, operand->depth + 1);
    term->is_specialized |= operand->is_specialized;
    term->is_abridged |= operand->is_abridged;
}

static const Subformula *finish(FormulaReader *r, Subformula *term, const Expr *expr)
{
    LIMIT_CHECK(r->context, EXPRESSION_DEPTH, term->depth, expr->loc);
    term->value = scalar_convert(term->value, type_format(expr->type));
    term->needs_parentheses = true;
    /* Names are interned, so the address of a Name identifies a long text in a few bytes. */
    if (strlen(term->identity) > LONGEST_TEXT) {
        const void *name = name_of(r->context, term->identity);
        term->identity = string_format(r->context, "#%p", name);
    }
    if (strlen(term->spelling) > LONGEST_TEXT) {
        term->spelling = "...";
        term->is_abridged = true;
    }
    return term;
}

static const Subformula *read_term(FormulaReader *r, const Expr *expr);

static const Subformula *read_constant(FormulaReader *r, Scalar value)
{
    Text text = {.context = r->context};
    scalar_print(&text, value);
    Subformula *term = new_term(r, value, text_string(&text));
    if (value.format == FORMAT_U32)
        term->identity = string_format(r->context, "%su", term->spelling);
    return term;
}

/* Reads a `const` variable as its initializer. If that is too long to spell, messages show the
 * variable's name. */
static const Subformula *read_definition(FormulaReader *r, const Variable *variable)
{
    if (!(variable->qualifiers & QUALIFIER_CONST) || variable->storage == STORAGE_UNIFORM ||
        variable->storage == STORAGE_PARAMETER)
        return NULL;
    const Subformula *definition = read_term(r, variable->initializer);
    if (!definition || !definition->is_abridged)
        return definition;
    Subformula *named = arena_copy(r->context, definition, sizeof *definition);
    named->spelling = variable->full_name->text;
    named->needs_parentheses = named->is_abridged = false;
    return named;
}

static const Subformula *read_specialization_constant(FormulaReader *r, const Variable *variable)
{
    if (variable->initializer->kind != EXPR_CONSTANT)
        return NULL;
    Subformula *term = new_term(r, variable->initializer->values[0], variable->full_name->text);
    term->is_specialized = true;
    return term;
}

static const Subformula *read_variable(FormulaReader *r, const Variable *variable)
{
    const Subformula *term = map_get(&r->constants, variable);
    if (term || !variable->initializer)
        return term;
    term = formula_definition(variable) ? read_definition(r, variable)
                                        : read_specialization_constant(r, variable);
    if (term)
        map_put(r->context, &r->constants, variable, term);
    return term;
}

static const Subformula *read_unary(FormulaReader *r, const Expr *expr)
{
    const Subformula *operand = read_term(r, expr->unary.operand);
    if (!operand)
        return NULL;
    Subformula *term = new_term(r, operand->value, "");
    if (expr->kind == EXPR_CONVERT) {
        Subformula enclosed = *operand;
        enclosed.needs_parentheses = true;
        append(r, term, scalar_kind_name(expr->type->scalar), &enclosed);
    } else {
        term->value = scalar_unary(expr->unary.op, operand->value);
        append(r, term, operator_spelling(expr->unary.op), operand);
    }
    finish(r, term, expr);
    term->needs_parentheses = expr->kind != EXPR_CONVERT;
    return term;
}

static const Subformula *read_binary(FormulaReader *r, const Expr *expr)
{
    const Subformula *left = read_term(r, expr->binary.left);
    const Subformula *right = left ? read_term(r, expr->binary.right) : NULL;
    Scalar value;
    if (!right || !scalar_binary(expr->binary.op, left->value, right->value, &value))
        return NULL;
    Subformula *term = new_term(r, value, "");
    append(r, term, "", left);
    append(r, term, string_format(r->context, " %s ", operator_spelling(expr->binary.op)), right);
    return finish(r, term, expr);
}

static const Subformula *read_choice(FormulaReader *r, const Expr *condition, const Expr *if_true,
                                     const Subformula *otherwise)
{
    const Subformula *test = otherwise ? read_term(r, condition) : NULL;
    const Subformula *chosen = test ? read_term(r, if_true) : NULL;
    if (!chosen)
        return NULL;
    Subformula *term =
        new_term(r, scalar_is_true(test->value) ? chosen->value : otherwise->value, "");
    append(r, term, "", test);
    append(r, term, " ? ", chosen);
    append(r, term, " : ", otherwise);
    return finish(r, term, if_true);
}

static const Subformula *read_cascade(FormulaReader *r, const ExprList *list)
{
    const Subformula *term = read_term(r, list->items[0]);
    for (uint32_t i = 1; term && i < list->count; i += 2)
        term = read_choice(r, list->items[i + 1], list->items[i], term);
    return term;
}

static const Subformula *read_sequence(FormulaReader *r, const ExprList *list)
{
    const Subformula *outer = r->previous;
    const Subformula *term = read_term(r, list->items[0]);
    for (uint32_t i = 1; term && i < list->count; i++) {
        r->previous = term;
        term = read_term(r, list->items[i]);
    }
    r->previous = outer;
    return term;
}

static const Subformula *read_by_kind(FormulaReader *r, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_CONSTANT: return read_constant(r, expr->values[0]);
    case EXPR_VARIABLE: return read_variable(r, expr->variable);
    case EXPR_CONVERT:
    case EXPR_UNARY: return read_unary(r, expr);
    case EXPR_BINARY:
    case EXPR_SHORT_CIRCUIT: return read_binary(r, expr);
    case EXPR_CONDITIONAL:
    case EXPR_SELECT:
        return read_choice(r, expr->choice.condition, expr->choice.if_true,
                           read_term(r, expr->choice.if_false));
    case EXPR_CASCADE: return read_cascade(r, &expr->list);
    case EXPR_SEQUENCE: return read_sequence(r, &expr->list);
    case EXPR_PREVIOUS: return r->previous;
    default: return NULL;
    }
}

static const Subformula *read_term(FormulaReader *r, const Expr *expr)
{
    if (!is_specializable(expr->type))
        return NULL;
    LIMIT_CHECK(r->context, EXPRESSION_DEPTH, ++r->depth, expr->loc);
    const Subformula *term = read_by_kind(r, expr);
    r->depth--;
    return term;
}

bool formula_read(Context *context, const Expr *expr, Formula *formula)
{
    FormulaReader r = {.context = context};
    const Subformula *term = expr->kind == EXPR_CONSTANT ? NULL : read_term(&r, expr);
    if (!term || !term->is_specialized || term->value.format == FORMAT_BOOL)
        return false;
    *formula = (Formula){.expr = expr,
                         .spelling = name_of(context, term->spelling),
                         .identity = name_of(context, term->identity),
                         .value = scalar_integer(term->value)};
    return true;
}
