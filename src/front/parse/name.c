/* Names, with their qualifiers and template arguments. A name is looked up as it is read, because
 * the syntax after it depends on what it is: `a<b>(c)` is a call only if `a` is a template. */
#include "front/parse/parser.h"

/* The `>` may be the first half of `>>`, `>=` or `>>=`. The cursor then stays on that token, with
 * the kind of its remainder. */
void expect_closing_angle(Parser *p, Loc open)
{
    switch (p->now.at.kind) {
    case TOKEN_GREATER_GREATER:
        if (!has_rule(p->context, RULE_JOINED_ANGLES))
            diag_warning(p->context, WARNING_NOT_DXC, here(p),
                         "before HLSL 202x, this '>>' must be written '> >'");
        p->now.at.kind = TOKEN_GREATER;
        break;
    case TOKEN_GREATER_EQUAL: p->now.at.kind = TOKEN_EQUAL; break;
    case TOKEN_GREATER_GREATER_EQUAL: p->now.at.kind = TOKEN_GREATER_EQUAL; break;
    default: expect_closing(p, TOKEN_GREATER, open);
    }
}

static bool ends_argument(TokenKind kind)
{
    return kind == TOKEN_COMMA || kind == TOKEN_GREATER || kind == TOKEN_GREATER_GREATER ||
           kind == TOKEN_ELLIPSIS;
}

/* In a pattern, reads an argument that is just a value parameter, such as the `N` of `T[N]`, and
 * returns its placeholder. For anything else it reads nothing, and the result has no type. */
static TemplateArgument parse_lone_parameter(Parser *p)
{
    TokenKind next = TOKEN_END;
    const Type *placeholder =
        at(p, TOKEN_IDENTIFIER) ? check_value_placeholder(peek_name(p, &next)) : NULL;
    if (!placeholder || !(ends_argument(next) || next == TOKEN_RIGHT_BRACKET))
        return (TemplateArgument){0};
    Named named;
    parse_name(p, &named);
    return (TemplateArgument){.loc = named.loc, .type = placeholder};
}

TemplateArgument parse_value_argument(Parser *p, const char *what)
{
    TemplateArgument parameter = parse_lone_parameter(p);
    if (parameter.type)
        return parameter;
    Expr *value = parse_conditional(p);
    if (p->now.stops_at_greater)
        lint_dxc_template_value(p->checker, value);
    return check_value_argument(p->checker, value, what);
}

TemplateArgument parse_array_length(Parser *p, const Formula **formula)
{
    TemplateArgument parameter = parse_lone_parameter(p);
    return parameter.type ? parameter
                          : check_length_argument(p->checker, parse_conditional(p), formula);
}

static TemplateArgument parse_any_argument(Parser *p)
{
    bool is_type = starts_type(p);
    if (p->peeked.from == p->now.at.token && p->peeked.named.is_bare_template) {
        Named named;
        parse_name(p, &named);
        return check_template_as_argument(&named);
    }
    return is_type ? parse_type_name(p) : parse_value_argument(p, "a template's argument");
}

/* template-argument = name | type-name | conditional */
TemplateArgument parse_template_argument(Parser *p)
{
    bool stopped = p->now.stops_at_greater;
    p->now.stops_at_greater = true;
    nest(p);
    TemplateArgument argument = parse_any_argument(p);
    unnest(p);
    p->now.stops_at_greater = stopped;
    return argument;
}

/* template-arguments = "<" [ template-argument { "," template-argument } ] ">" */
TemplateArguments parse_template_arguments(Parser *p)
{
    TemplateArguments arguments = {0};
    Loc open = expect(p, TOKEN_LESS);
    if (!at(p, TOKEN_GREATER) && !at(p, TOKEN_GREATER_GREATER)) {
        do
            parse_listed_argument(p, parse_template_argument, &arguments);
        while (accept(p, TOKEN_COMMA));
    }
    expect_closing_angle(p, open);
    return arguments;
}

/* operator-name = "operator" ( operator | "(" ")" | "[" "]" ) */
static const Name *parse_operator_name(Parser *p)
{
    Loc keyword = expect(p, TOKEN_OPERATOR);
    check_language(p->checker, keyword, RULE_OPERATOR_OVERLOADING, "overloaded operators");
    TokenKind kind = p->now.at.kind;
    if (kind == TOKEN_LEFT_PAREN || kind == TOKEN_LEFT_BRACKET) {
        Loc open = advance(p)->loc;
        expect_closing(p, kind == TOKEN_LEFT_PAREN ? TOKEN_RIGHT_PAREN : TOKEN_RIGHT_BRACKET, open);
        return name_of(p->context, kind == TOKEN_LEFT_PAREN ? "operator()" : "operator[]");
    }
    if (kind == TOKEN_PLUS_PLUS || kind == TOKEN_MINUS_MINUS || is_assignment_operator(kind)) {
        diag_error(p->context, keyword, "HLSL does not let '%s' be overloaded",
                   token_kind_spelling(kind));
    } else if (!is_binary_operator(kind) && kind != TOKEN_TILDE && kind != TOKEN_BANG) {
        expected(p, "an operator");
    }
    advance(p);
    return name_format(p->context, "operator%s", token_kind_spelling(kind));
}

const Name *parse_plain_name(Parser *p)
{
    if (is_name(p->now.at.kind))
        return advance(p)->text;
    return at(p, TOKEN_OPERATOR) ? parse_operator_name(p) : expect_name(p);
}

/* DXC has keywords for all the modifiers. These it never accepts as names; the others it does,
 * except after `::`. */
static bool is_never_a_name(ContextualWord word)
{
    switch (word) {
    case WORD_LINEAR:
    case WORD_CENTROID:
    case WORD_NOPERSPECTIVE:
    case WORD_POINT:
    case WORD_LINE:
    case WORD_TRIANGLE:
    case WORD_LINEADJ:
    case WORD_TRIANGLEADJ:
    case WORD_SHARED: return true;
    default: return false;
    }
}

void lint_dxc_qualified_modifier(Parser *p, const Named *named)
{
    if (named->qualifier && word_is_modifier(word_of(p, named->name))) {
        diag_warning(p->context, WARNING_NOT_DXC, named->loc,
                     "to DXC '%s' is a keyword, which cannot follow '::'", named->name->text);
    }
}

void lint_dxc_cxx_keyword(Parser *p, ContextualWord word)
{
    if (current_word(p) == word && !has_rule(p->context, RULE_CXX_KEYWORDS))
        lint_dxc_extension(p->checker, here(p),
                           string_format(p->context, "'%s'", p->now.at.token->text->text));
}

const Name *parse_new_name(Parser *p)
{
    const Name *name = p->now.at.token->text;
    if (is_never_a_name(current_word(p)))
        diag_warning(p->context, WARNING_NOT_DXC, here(p), "DXC keeps the name '%s' for itself",
                     name->text);
    if (at(p, TOKEN_NUMERIC_TYPE) && !has_rule(p->context, RULE_TYPE_NAMES_ARE_FREE) &&
        (name_is(name, "float") || name_is(name, "int") || name_is(name, "bool") ||
         name_is(name, "double")))
        expected(p, "a name");
    return parse_plain_name(p);
}

/* name-part = [ "template" ] ( identifier | operator-name ) [ template-arguments ] */
static void parse_name_part(Parser *p, Scope *qualifier, Named *named)
{
    Checker *c = p->checker;
    bool is_template = qualifier && accept(p, TOKEN_TEMPLATE);
    *named = (Named){.loc = here(p), .qualifier = qualifier};
    named->name = parse_plain_name(p);
    if (p->now.in_panic) {
        named->type = type_error();
        return;
    }
    is_template |= check_lookup(c, named, at(p, TOKEN_COLON_COLON) ? LOOKUP_TYPE : LOOKUP_ANY);
    if (is_template && at(p, TOKEN_LESS)) {
        Dependence outer = begin_dependence(p);
        TemplateArguments arguments = parse_template_arguments(p);
        if (end_dependence(p, outer, DEPENDS_NOT))
            named->dependence = DEPENDS_IN_TYPE;
        check_resolve(c, named, &arguments, false);
    } else {
        check_resolve(c, named, NULL, p->now.stops_at_greater && ends_argument(p->now.at.kind));
    }
}

bool at_decltype(Parser *p)
{
    return peek(p, 1) == TOKEN_LEFT_PAREN &&
           (at_unshadowed_word(p, WORD_DECLTYPE) || at_unshadowed_word(p, WORD_CLANG_DECLTYPE));
}

/* decltype = ( "decltype" | "__decltype" ) "(" expression ")" */
static Named parse_decltype(Parser *p)
{
    lint_dxc_cxx_keyword(p, WORD_DECLTYPE);
    advance(p);
    Loc open = expect(p, TOKEN_LEFT_PAREN);
    Cursor start = p->now.at;
    bool is_parenthesized = at(p, TOKEN_LEFT_PAREN);
    if (is_parenthesized) {
        skip_brackets(p);
        is_parenthesized = at(p, TOKEN_RIGHT_PAREN);
        rewind_to(p, start);
    }
    check_begin_unevaluated(p->checker);
    Dependence outer = begin_dependence(p);
    Expr *operand = parse_expression(p);
    bool is_dependent = end_dependence(p, outer, DEPENDS_NOT) == DEPENDS_IN_TYPE;
    check_end_unevaluated(p->checker);
    OperandForm form = p->now.at.token[-2].kind == TOKEN_DOT ? OPERAND_AFTER_DOT : OPERAND_PLAIN;
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    Named named =
        check_decltype(p->checker, operand, is_parenthesized ? OPERAND_PARENTHESIZED : form);
    named.dependence = is_dependent ? DEPENDS_IN_TYPE : DEPENDS_NOT;
    return named;
}

/* name = ( decltype | [ "::" ] name-part ) { "::" name-part } */
static NEVER_INLINE Named read_any_name(Parser *p)
{
    Named named;
    if (at_decltype(p))
        named = parse_decltype(p);
    else if (accept(p, TOKEN_COLON_COLON))
        parse_name_part(p, check_global_scope(p->checker), &named);
    else
        parse_name_part(p, NULL, &named);
    while (accept(p, TOKEN_COLON_COLON)) {
        Dependence of_qualifier = named.dependence;
        parse_name_part(p, check_qualifier(p->checker, &named), &named);
        named.dependence = MAX(named.dependence, of_qualifier);
    }
    return named;
}

static ALWAYS_INLINE void read_name(Parser *p, Named *named)
{
    const Token *token = p->now.at.token;
    if (p->peeked.from == token && p->peeked.scope == check_current_scope(p->checker)) {
        p->peeked.from = NULL;
        rewind_to(p, p->peeked.to);
        *named = p->peeked.named;
        return;
    }
    /* The fast path for a lone identifier, which most names are. Debug builds check its lookup
     * against the full search. */
    *named = (Named){.loc = token->loc, .name = token->text};
    if (is_name(p->now.at.kind) && token[1].kind != TOKEN_COLON_COLON &&
        token[1].kind != TOKEN_LESS && check_plain_name(p->checker, named))
        advance(p);
    else
        *named = read_any_name(p);
}

void parse_name(Parser *p, Named *named)
{
    read_name(p, named);
    add_dependence(p, named->dependence);
}

const Named *peek_name(Parser *p, TokenKind *next)
{
    Cursor start = p->now.at;
    Named named;
    read_name(p, &named);
    p->peeked.named = named;
    p->peeked.from = p->now.in_panic ? NULL : start.token;
    p->peeked.scope = check_current_scope(p->checker);
    p->peeked.to = p->now.at;
    *next = p->now.at.kind;
    rewind_to(p, start);
    return &p->peeked.named;
}

bool at_template_qualifier(const Parser *p)
{
    int32_t angles = 0;
    uint32_t parentheses = 0;
    for (uint32_t ahead = 1;; ahead++) {
        switch (peek(p, ahead)) {
        case TOKEN_LEFT_PAREN: parentheses++; break;
        case TOKEN_RIGHT_PAREN: parentheses--; break;
        case TOKEN_LESS: angles += parentheses ? 0 : 1; break;
        case TOKEN_GREATER: angles -= parentheses ? 0 : 1; break;
        case TOKEN_GREATER_GREATER: angles -= parentheses ? 0 : 2; break;
        case TOKEN_SEMICOLON:
        case TOKEN_LEFT_BRACE:
        case TOKEN_END: return false;
        default: break;
        }
        if (angles <= 0)
            return peek(p, ahead + 1) == TOKEN_COLON_COLON;
    }
}

bool at_enclosed_name(const Parser *p)
{
    return at(p, TOKEN_LEFT_PAREN) && peek(p, 1) == TOKEN_IDENTIFIER &&
           peek(p, 2) == TOKEN_RIGHT_PAREN;
}

/* Whether the `(name)` here, after a type, declares a variable. C++ takes `T (x);` for a
 * declaration even if x is already a variable. Here that stays a conversion of x. */
static bool at_enclosed_variable(const Parser *p)
{
    TokenKind next = peek(p, 3);
    bool may_follow = next == TOKEN_SEMICOLON || next == TOKEN_COMMA || next == TOKEN_LEFT_BRACKET;
    return at_enclosed_name(p) &&
           (next == TOKEN_EQUAL ||
            (may_follow && !check_is_plain_variable(p->checker, p->now.at.token[1].text)));
}

bool at_enclosed_local(Parser *p)
{
    TokenKind next = at(p, TOKEN_COLON_COLON) ? TOKEN_COLON_COLON : peek(p, 1);
    bool may_be = next == TOKEN_COLON_COLON || next == TOKEN_LESS ||
                  (next == TOKEN_LEFT_PAREN && peek(p, 3) == TOKEN_RIGHT_PAREN);
    if (!may_be || !(is_name(p->now.at.kind) || at(p, TOKEN_COLON_COLON)) ||
        !check_names_type(peek_name(p, &next)))
        return false;
    Cursor start = p->now.at;
    rewind_to(p, p->peeked.to);
    bool found = at_enclosed_variable(p);
    rewind_to(p, start);
    return found;
}

/* declarator-name = declared-name | "(" identifier ")" */
Owner parse_declarator_name(Parser *p, Declarator *d)
{
    if (!at_enclosed_name(p))
        return parse_declared_name(p, d);
    advance(p);
    Owner owner = parse_declared_name(p, d);
    advance(p);
    return owner;
}

/* declared-name = [ "::" ] { name-part "::" } ( identifier | operator-name ) */
Owner parse_declared_name(Parser *p, Declarator *d)
{
    Owner owner = {0};
    d->qualifier = accept(p, TOKEN_COLON_COLON) ? check_global_scope(p->checker) : NULL;
    while (is_name(p->now.at.kind) && (peek(p, 1) == TOKEN_COLON_COLON ||
                                       (peek(p, 1) == TOKEN_LESS && at_template_qualifier(p)))) {
        Named named;
        uint32_t token = token_index(p) + 1;
        parse_name_part(p, d->qualifier, &named);
        expect(p, TOKEN_COLON_COLON);
        if (named.type && named.type->kind == TYPE_PLACEHOLDER)
            owner = (Owner){named.type, token};
        d->qualifier = check_qualifier(p->checker, &named);
    }
    d->loc = here(p);
    d->name = parse_new_name(p);
    check_sight_mention(p->checker, d);
    return owner;
}
