/* Expressions, by precedence climbing. postfix.c has members, subscripts and method calls. */
#include "front/parse/parser.h"

typedef struct {
    uint8_t precedence; /* zero unless it is a binary operator */
    bool assigns;
    Operator op;
} OperatorRow;

static const OperatorRow operators[TOKEN_KIND_COUNT] = {
    [TOKEN_BAR_BAR] = {1, false, OPERATOR_OR},
    [TOKEN_AMPERSAND_AMPERSAND] = {2, false, OPERATOR_AND},
    [TOKEN_BAR] = {3, false, OPERATOR_BIT_OR},
    [TOKEN_CARET] = {4, false, OPERATOR_BIT_XOR},
    [TOKEN_AMPERSAND] = {5, false, OPERATOR_BIT_AND},
    [TOKEN_EQUAL_EQUAL] = {6, false, OPERATOR_EQUAL},
    [TOKEN_BANG_EQUAL] = {6, false, OPERATOR_NOT_EQUAL},
    [TOKEN_LESS] = {7, false, OPERATOR_LESS},
    [TOKEN_LESS_EQUAL] = {7, false, OPERATOR_LESS_EQUAL},
    [TOKEN_GREATER] = {7, false, OPERATOR_GREATER},
    [TOKEN_GREATER_EQUAL] = {7, false, OPERATOR_GREATER_EQUAL},
    [TOKEN_LESS_LESS] = {8, false, OPERATOR_SHIFT_LEFT},
    [TOKEN_GREATER_GREATER] = {8, false, OPERATOR_SHIFT_RIGHT},
    [TOKEN_PLUS] = {9, false, OPERATOR_ADD},
    [TOKEN_MINUS] = {9, false, OPERATOR_SUBTRACT},
    [TOKEN_STAR] = {10, false, OPERATOR_MULTIPLY},
    [TOKEN_SLASH] = {10, false, OPERATOR_DIVIDE},
    [TOKEN_PERCENT] = {10, false, OPERATOR_REMAINDER},

    [TOKEN_EQUAL] = {0, true, OPERATOR_COUNT},
    [TOKEN_PLUS_EQUAL] = {0, true, OPERATOR_ADD},
    [TOKEN_MINUS_EQUAL] = {0, true, OPERATOR_SUBTRACT},
    [TOKEN_STAR_EQUAL] = {0, true, OPERATOR_MULTIPLY},
    [TOKEN_SLASH_EQUAL] = {0, true, OPERATOR_DIVIDE},
    [TOKEN_PERCENT_EQUAL] = {0, true, OPERATOR_REMAINDER},
    [TOKEN_AMPERSAND_EQUAL] = {0, true, OPERATOR_BIT_AND},
    [TOKEN_BAR_EQUAL] = {0, true, OPERATOR_BIT_OR},
    [TOKEN_CARET_EQUAL] = {0, true, OPERATOR_BIT_XOR},
    [TOKEN_LESS_LESS_EQUAL] = {0, true, OPERATOR_SHIFT_LEFT},
    [TOKEN_GREATER_GREATER_EQUAL] = {0, true, OPERATOR_SHIFT_RIGHT},
};

bool is_binary_operator(TokenKind kind)
{
    return operators[kind].precedence;
}

bool is_assignment_operator(TokenKind kind)
{
    return operators[kind].assigns;
}

static Expr *parse_unary(Parser *p);

/* Records how an expression was written, for the warnings that need it after folding. */
static Expr *written_as(Form form, Expr *expr)
{
    expr->form = (uint8_t)form;
    expr->is_parenthesized = false;
    return expr;
}

/* arguments = "(" [ assignment { "," assignment } ] ")" */
ExprList parse_arguments(Parser *p)
{
    ExprList arguments = {0};
    bool stopped = p->now.stops_at_greater;
    p->now.stops_at_greater = false;
    Loc open = expect(p, TOKEN_LEFT_PAREN);
    if (!at(p, TOKEN_RIGHT_PAREN)) {
        do
            parse_listed_expression(p, parse_assignment, &arguments);
        while (accept(p, TOKEN_COMMA));
    }
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    p->now.stops_at_greater = stopped;
    return arguments;
}

static Expr *join_in_fold(Parser *p, const Token *op, Expr *left, Expr *right)
{
    return op->kind == TOKEN_COMMA
               ? check_comma(p->checker, op->loc, left, right)
               : check_binary(p->checker, op->loc, operators[op->kind].op, left, right);
}

static Expr *fold_of_nothing(Parser *p, const Token *op)
{
    if (op->kind != TOKEN_AMPERSAND_AMPERSAND && op->kind != TOKEN_BAR_BAR &&
        op->kind != TOKEN_COMMA)
        diag_error(p->context, op->loc, "the pack is empty, so this fold with '%s' has no value",
                   token_spelling(op));
    return expr_constant(p->checker, op->loc, type_scalar(p->context, SCALAR_BOOL),
                         scalar_from_integer(FORMAT_BOOL, op->kind == TOKEN_AMPERSAND_AMPERSAND));
}

/* fold = assignment operator "..." [ operator assignment ] | "..." operator assignment
 * `first` is null in the second form. */
static Expr *parse_fold(Parser *p, ListElement element, Expr *first)
{
    ExprList operands = {0};
    bool from_right = first && add_fold_operands(p, element, first, &operands);
    const Token *op = first ? advance(p) : p->now.at.token + 1;
    Loc ellipsis = advance(p)->loc;
    if (!is_binary_operator((TokenKind)op->kind) && op->kind != TOKEN_COMMA) {
        expected(p, "a binary operator beside the '...'");
        return expr_error(p->checker, ellipsis);
    }
    bool from_left = false;
    if (accept(p, (TokenKind)op->kind)) {
        element = begin_element(p);
        from_left = add_fold_operands(p, element, parse_assignment(p), &operands);
    }
    if (from_left == from_right)
        diag_error(p->context, ellipsis, "a fold needs a pack on one side of its '...'");
    if (!operands.count)
        return fold_of_nothing(p, op);
    uint32_t last = operands.count - 1;
    Expr *result = operands.items[from_right ? last : 0];
    for (uint32_t i = 1; i <= last; i++) {
        result = from_right ? join_in_fold(p, op, operands.items[last - i], result)
                            : join_in_fold(p, op, result, operands.items[i]);
    }
    return result;
}

static Expr *parse_parenthesized(Parser *p, Loc open, ListElement element)
{
    bool stopped = p->now.stops_at_greater;
    p->now.stops_at_greater = false;
    Expr *expr = at(p, TOKEN_ELLIPSIS) ? NULL : parse_expression(p);
    if (!expr || (!at(p, TOKEN_RIGHT_PAREN) && !at(p, TOKEN_END) && peek(p, 1) == TOKEN_ELLIPSIS))
        expr = parse_fold(p, element, expr);
    p->now.stops_at_greater = stopped;
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    expr->is_parenthesized = true;
    return expr;
}

static Expr *parse_construction(Parser *p, Loc loc, const Type *type)
{
    type = check_expression_type(p->checker, loc, type);
    Dependence outer = begin_dependence(p);
    ExprList arguments = parse_arguments(p);
    end_dependence(p, outer, DEPENDS_IN_VALUE);
    return written_as(FORM_CAST, check_construct(p->checker, loc, type, arguments));
}

/* static-cast = "static_cast" "<" type-name ">" "(" expression ")" */
static NEVER_INLINE Expr *parse_static_cast(Parser *p)
{
    Loc loc = advance(p)->loc;
    lint_dxc_extension(p->checker, loc, "'static_cast'");
    Loc open = expect(p, TOKEN_LESS);
    const Type *type = check_expression_type(p->checker, loc, parse_type_name(p).type);
    expect_closing_angle(p, open);
    open = expect(p, TOKEN_LEFT_PAREN);
    Dependence outer = begin_dependence(p);
    Expr *operand = parse_parenthesized(p, open, begin_element(p));
    end_dependence(p, outer, DEPENDS_IN_VALUE);
    return written_as(FORM_CAST, check_cast(p->checker, loc, type, operand));
}

static Expr *parse_named_call(Parser *p, Named *named)
{
    if (named->type)
        return parse_construction(p, named->loc, named->type);
    if (!check_names_callee(p->checker, named))
        return check_name(p->checker, named);
    Dependence outer = begin_dependence(p);
    add_dependence(p, named->dependence);
    ExprList arguments = named->is_enclosed ? parse_enclosed_arguments(p) : parse_arguments(p);
    bool is_dependent = end_dependence(p, outer, DEPENDS_IN_TYPE) == DEPENDS_IN_TYPE;
    return check_named_call(p->checker, named, arguments, is_dependent);
}

static NEVER_INLINE Expr *parse_named(Parser *p)
{
    if (peek(p, 1) == TOKEN_LESS && at_unshadowed_word(p, WORD_STATIC_CAST))
        return parse_static_cast(p);
    const Token *start = p->now.at.token;
    Named named;
    parse_name(p, &named);
    lint_dxc_qualified_modifier(p, &named);
    /* In `(name)(x)`, an unknown name is more likely the misspelt type of a cast than a
     * function. */
    named.is_enclosed = named.symbol && !named.type && at_enclosed_arguments(p, start);
    bool is_called = at(p, TOKEN_LEFT_PAREN) || named.is_enclosed;
    return is_called ? parse_named_call(p, &named) : check_name(p->checker, &named);
}

static Expr *parse_number(Parser *p)
{
    const Token *number = advance(p);
    return written_as(FORM_NUMBER, check_number(p->checker, number->loc, number->text));
}

static Expr *parse_strings(Parser *p)
{
    Loc loc = here(p);
    Text text = {.context = p->context};
    while (at(p, TOKEN_STRING))
        append_string_literal(&text, advance(p)->text);
    return expr_string(p->checker, loc, text_string(&text), text.length);
}

static Expr *parse_keyword_construction(Parser *p)
{
    TemplateArgument type = parse_type_name(p);
    return parse_construction(p, type.loc, type.type);
}

/* primary = literal | "this" | name [ arguments ] | type arguments | static-cast */
static Expr *parse_primary(Parser *p)
{
    Checker *c = p->checker;
    Loc loc = here(p);
    switch (p->now.at.kind) {
    case TOKEN_NUMBER: return parse_number(p);
    case TOKEN_IDENTIFIER:
    case TOKEN_NUMERIC_TYPE:
    case TOKEN_COLON_COLON:
    case TOKEN_OPERATOR: return parse_named(p);
    case TOKEN_CHARACTER: return check_character(c, loc, advance(p)->text);
    case TOKEN_STRING: return parse_strings(p);
    case TOKEN_THIS:
        add_dependence(p, DEPENDS_IN_TYPE);
        return check_this_value(c, advance(p)->loc);
    case TOKEN_TRUE:
    case TOKEN_FALSE:
        return expr_constant(c, loc, type_scalar(p->context, SCALAR_BOOL),
                             scalar_from_integer(FORMAT_BOOL, advance(p)->kind == TOKEN_TRUE));
    case TOKEN_TYPENAME:
    case TOKEN_UNSIGNED: return parse_keyword_construction(p);
    default: expected(p, "an expression"); return expr_error(c, loc);
    }
}

static Expr *parse_operand(Parser *p)
{
    nest(p);
    Expr *operand = parse_unary(p);
    unnest(p);
    return operand;
}

static const Type *parse_parenthesized_type(Parser *p, Loc open)
{
    nest(p);
    const Type *type = parse_type_name(p).type;
    unnest(p);
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    return check_expression_type(p->checker, open, type);
}

/* sizeof = "sizeof" ( "(" type-name ")" | unary ) */
static Expr *parse_size(Parser *p)
{
    Loc loc = advance(p)->loc;
    if (at(p, TOKEN_ELLIPSIS)) {
        add_dependence(p, DEPENDS_IN_VALUE);
        return parse_pack_size(p);
    }
    Cursor start = p->now.at;
    if (accept(p, TOKEN_LEFT_PAREN) && starts_type(p))
        return check_sizeof(p->checker, loc, parse_parenthesized_type(p, start.token->loc));
    rewind_to(p, start);
    check_begin_unevaluated(p->checker);
    const Type *type = parse_operand(p)->type;
    check_end_unevaluated(p->checker);
    return check_sizeof(p->checker, loc, type);
}

static Expr *parse_sizeof(Parser *p)
{
    Dependence outer = begin_dependence(p);
    Expr *size = parse_size(p);
    end_dependence(p, outer, DEPENDS_IN_VALUE);
    return size;
}

static Form form_of_unary(Operator op, const Expr *operand)
{
    if (op == OPERATOR_NEGATE && operand->form == FORM_NUMBER)
        return FORM_NEGATIVE_NUMBER;
    bool is_number = operand->type->kind == TYPE_SCALAR && operand->type->scalar != SCALAR_BOOL;
    return op == OPERATOR_NOT && is_number ? FORM_NOT_OF_NUMBER : FORM_OTHER;
}

static Expr *parse_group(Parser *p, const Token *open, ListElement element)
{
    OpenParentheses outer = p->now.parentheses;
    p->now.parentheses = (OpenParentheses){open + 1, outer.first == open ? outer.depth + 1 : 1};
    Expr *expr = parse_parenthesized(p, open->loc, element);
    p->now.parentheses = outer;
    return expr;
}

static Expr *parse_cast_or_parentheses(Parser *p)
{
    const Token *open = advance(p);
    ListElement element = begin_element(p);
    if (!starts_type(p))
        return parse_postfix(p, open, parse_group(p, open, element));
    const Type *type = parse_parenthesized_type(p, open->loc);
    Dependence outer = begin_dependence(p);
    Expr *operand = parse_operand(p);
    end_dependence(p, outer, DEPENDS_IN_VALUE);
    return written_as(FORM_CAST, check_cast(p->checker, open->loc, type, operand));
}

/* unary = ( prefix-operator | "(" type-name ")" ) unary | sizeof | postfix */
static Expr *parse_unary(Parser *p)
{
    Checker *c = p->checker;
    const Token *start = p->now.at.token;
    Loc loc = start->loc;
    Operator op = OPERATOR_PLUS;
    switch (p->now.at.kind) {
    case TOKEN_PLUS: break;
    case TOKEN_MINUS: op = OPERATOR_NEGATE; break;
    case TOKEN_TILDE: op = OPERATOR_COMPLEMENT; break;
    case TOKEN_BANG: op = OPERATOR_NOT; break;
    case TOKEN_PLUS_PLUS:
    case TOKEN_MINUS_MINUS:
        op = increment_operator(advance(p));
        return check_increment(c, loc, op, false, parse_operand(p));
    case TOKEN_SIZEOF: return parse_sizeof(p);
    case TOKEN_LEFT_PAREN: return parse_cast_or_parentheses(p);
    default: return parse_postfix(p, start, parse_primary(p));
    }
    advance(p);
    Expr *operand = parse_operand(p);
    Form form = form_of_unary(op, operand);
    return written_as(form, check_unary(c, loc, op, operand));
}

static uint32_t precedence_here(const Parser *p)
{
    if (p->now.stops_at_greater && (at(p, TOKEN_GREATER) || at(p, TOKEN_GREATER_GREATER)))
        return 0;
    uint32_t precedence = operators[p->now.at.kind].precedence;
    /* `op ...` belongs to a fold. */
    return precedence && peek(p, 1) != TOKEN_ELLIPSIS ? precedence : 0;
}

/* binary = unary { binary-operator unary }
 * Reads only the operators whose precedence is at least `least`. */
static Expr *parse_binary(Parser *p, uint32_t least)
{
    Expr *left = parse_unary(p);
    for (uint32_t precedence; (precedence = precedence_here(p)) >= least;) {
        Operator op = operators[p->now.at.kind].op;
        Loc loc = advance(p)->loc;
        Expr *right = parse_binary(p, precedence + 1);
        lint_precedence(p, loc, op, left, right);
        left = written_as(FORM_BINARY, check_binary(p->checker, loc, op, left, right));
        left->written_operator = (uint8_t)op;
    }
    return left;
}

/* The right side of an `=`, which in glslang's dialect may be an initializer list. */
static Expr *parse_assigned(Parser *p, const Expr *target)
{
    if (!at(p, TOKEN_LEFT_BRACE) || !has_rule(p->context, RULE_ASSIGNED_LISTS))
        return parse_assignment(p);
    const Type *type = target->type;
    return check_initializer(p->checker, &type, parse_initializer(p));
}

/* Reads the rest of an assignment to `target`, if an assignment operator follows. */
static Expr *parse_assignment_to(Parser *p, Expr *target)
{
    const OperatorRow *row = &operators[p->now.at.kind];
    if (!row->assigns)
        return target;
    Loc loc = here(p);
    if (accept(p, TOKEN_EQUAL))
        return check_assign(p->checker, loc, target, parse_assigned(p, target));
    advance(p);
    return check_compound_assign(p->checker, loc, row->op, target, parse_assignment(p));
}

/* Reads `a ? b : c ? d : e` in a loop, and then builds it from the right. Recursion would count
 * each link against the limit on nesting, though the chain is as flat as `else if`. */
static Expr *parse_conditional_chain(Parser *p, Expr *expr)
{
    typedef struct {
        Loc loc;
        Expr *condition, *if_true;
    } Question;

    VEC(Question) questions = {0};
    while (at(p, TOKEN_QUESTION)) {
        Question question = {.loc = advance(p)->loc, .condition = expr};
        lint_conditional_operator(p, question.loc, expr);
        question.if_true = parse_expression(p);
        VEC_PUSH(p->context, &questions, question);
        expect(p, TOKEN_COLON);
        expr = parse_binary(p, 1);
    }
    expr = parse_assignment_to(p, expr);
    while (questions.count) {
        Question question = VEC_POP(&questions);
        expr =
            check_conditional(p->checker, question.loc, question.condition, question.if_true, expr);
    }
    return expr;
}

/* conditional = binary [ "?" expression ":" assignment ] */
Expr *parse_conditional(Parser *p)
{
    Expr *expr = parse_binary(p, 1);
    return at(p, TOKEN_QUESTION) ? parse_conditional_chain(p, expr) : expr;
}

/* assignment = conditional [ assignment-operator assignment ] */
Expr *parse_assignment(Parser *p)
{
    nest(p);
    Expr *expr = parse_assignment_to(p, parse_conditional(p));
    unnest(p);
    return expr;
}

/* expression = assignment { "," assignment } */
Expr *parse_expression(Parser *p)
{
    bool stopped = p->now.stops_at_greater;
    p->now.stops_at_greater = false;
    Expr *expr = parse_assignment(p);
    while (at(p, TOKEN_COMMA) && peek(p, 1) != TOKEN_ELLIPSIS) {
        Loc loc = advance(p)->loc;
        expr = written_as(FORM_COMMA, check_comma(p->checker, loc, expr, parse_assignment(p)));
    }
    p->now.stops_at_greater = stopped;
    return expr;
}

/* initializer = assignment | "{" [ initializer { "," initializer } [ "," ] ] "}" */
Expr *parse_initializer(Parser *p)
{
    if (!at(p, TOKEN_LEFT_BRACE))
        return parse_assignment(p);
    nest(p);
    Loc open = advance(p)->loc;
    ExprList items = {0};
    while (!at(p, TOKEN_RIGHT_BRACE)) {
        parse_listed_expression(p, parse_initializer, &items);
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    expect_closing(p, TOKEN_RIGHT_BRACE, open);
    unnest(p);
    return p->now.in_panic ? expr_error(p->checker, open) : check_braces(p->checker, open, items);
}
