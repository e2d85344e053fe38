/* What can follow an operand: members, method calls, subscripts, `++` and `--`. Throughout, `start`
 * is the first token of the whole postfix expression, by which enclosed.c recognizes a callee in
 * parentheses such as `(box.min)()`. */
#include "front/parse/parser.h"

/* After `object.name`, whether `<` opens template arguments rather than comparing. */
static bool template_arguments_follow(Parser *p, const Expr *object, const Name *name)
{
    if (!at(p, TOKEN_LESS))
        return false;
    if (object->type->kind == TYPE_STRUCT)
        return check_find_methods(p->checker, object->type, name).count;
    if (object->type->kind != TYPE_OBJECT && object->type->kind != TYPE_ERROR)
        return false;
    Cursor less = p->now.at;
    advance(p);
    bool follows = starts_type(p);
    rewind_to(p, less);
    return follows;
}

/* Whether a `.` is followed by `Base::` or `Base<...>::`. */
static bool at_base_name(Parser *p, const Expr *object)
{
    if (!is_name(p->now.at.kind) || peek(p, 1) != TOKEN_LESS)
        return is_name(p->now.at.kind) && peek(p, 1) == TOKEN_COLON_COLON;
    return object->type->kind == TYPE_STRUCT &&
           !check_is_data_member(p->checker, object->type, p->now.at.token->text) &&
           at_template_qualifier(p);
}

static bool at_method_arguments(const Parser *p, const Token *start)
{
    return at(p, TOKEN_LEFT_PAREN) || at_enclosed_arguments(p, start);
}

static ExprList parse_method_arguments(Parser *p, const Token *start)
{
    return at_enclosed_arguments(p, start) ? parse_enclosed_arguments(p) : parse_arguments(p);
}

static Expr *parse_qualified_member(Parser *p, const Token *start, Expr *object)
{
    Named named;
    parse_name(p, &named);
    if (check_names_data(&named) || !at_method_arguments(p, start))
        return check_qualified_member(p->checker, object, &named, NULL);
    ExprList arguments = parse_method_arguments(p, start);
    return check_qualified_member(p->checker, object, &named, &arguments);
}

static TemplateArguments parse_method_template_arguments(Parser *p)
{
    Dependence outer = begin_dependence(p);
    TemplateArguments arguments = parse_template_arguments(p);
    if (end_dependence(p, outer, DEPENDS_NOT))
        add_dependence(p, DEPENDS_IN_TYPE);
    return arguments;
}

/* member = "." [ "template" ] name [ arguments ] */
static NEVER_INLINE Expr *parse_member(Parser *p, const Token *start, Expr *object)
{
    Checker *c = p->checker;
    if (at_base_name(p, object))
        return parse_qualified_member(p, start, object);
    bool is_template = accept(p, TOKEN_TEMPLATE);
    Callee callee = {.loc = here(p), .object = object};
    callee.name = parse_plain_name(p);
    callee.needs_template =
        (is_template && at(p, TOKEN_LESS)) || template_arguments_follow(p, object, callee.name);
    if (callee.needs_template)
        callee.template_arguments = parse_method_template_arguments(p);
    else if (!at_method_arguments(p, start) || check_is_data_member(c, object->type, callee.name))
        return check_data_member(c, callee.loc, object, callee.name);
    return check_method_call(c, &callee, parse_method_arguments(p, start));
}

static Expr *parse_object_call(Parser *p, Expr *object)
{
    Callee callee = {.loc = here(p), .name = name_of(p->context, "operator()"), .object = object};
    return check_method_call(p->checker, &callee, parse_arguments(p));
}

static Expr *parse_subscript(Parser *p, Expr *base)
{
    Loc open = advance(p)->loc;
    Expr *index = parse_expression(p);
    expect_closing(p, TOKEN_RIGHT_BRACKET, open);
    bool ends_path = !at(p, TOKEN_DOT) && !at(p, TOKEN_LEFT_BRACKET);
    return check_index(p->checker, open, base, index, ends_path);
}

/* postfix = ( primary | "(" expression ")" ) { member | "[" expression "]" | arguments | "++" |
 * "--" }
 * `start` is the first token of `expr`. */
Expr *parse_postfix(Parser *p, const Token *start, Expr *expr)
{
    for (;;) {
        Loc loc = here(p);
        switch (p->now.at.kind) {
        case TOKEN_ARROW:
            diag_error(p->context, loc, "HLSL has no pointers; reach a member with '.'");
            diag_fix(p->context, loc, "->", ".");
            advance(p);
            expr = parse_member(p, start, expr);
            break;
        case TOKEN_DOT:
            advance(p);
            check_sight_dot(p->checker, loc, expr, here(p),
                            is_name(p->now.at.kind) ? p->now.at.token->text : NULL);
            expr = parse_member(p, start, expr);
            break;
        case TOKEN_LEFT_BRACKET: expr = parse_subscript(p, expr); break;
        case TOKEN_LEFT_PAREN:
            if (!skip_enclosed_arguments(p))
                expr = parse_object_call(p, expr);
            break;
        case TOKEN_PLUS_PLUS:
        case TOKEN_MINUS_MINUS:
            expr = check_increment(p->checker, loc, increment_operator(advance(p)), true, expr);
            break;
        default: return expr;
        }
    }
}
