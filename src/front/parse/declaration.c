/* Declarations: variables, functions, typedefs, namespaces and constant buffers. */
#include "front/parse/parser.h"

/* Parses an initializer, and notes how the variable depends on template parameters through it: an
 * initializer can give an `auto` or an unsized array its type, and a constant its value. */
static Expr *parse_value_of(Parser *p, Declarator *d)
{
    Dependence most = DEPENDS_NOT;
    if (d->is_auto || type_is_unsized(d->type))
        most = DEPENDS_IN_TYPE;
    else if (d->is_constexpr || (d->qualifiers & QUALIFIER_CONST))
        most = DEPENDS_IN_VALUE;
    Dependence outer = begin_dependence(p);
    Expr *initializer = parse_initializer(p);
    Dependence inner = end_dependence(p, outer, DEPENDS_NOT);
    d->dependence = MAX(d->dependence, MIN(inner, most));
    return initializer;
}

Variable *parse_variable(Parser *p, Declarator *d,
                         Variable *(*begin)(Checker *, const Declarator *))
{
    parse_dimensions(p, d);
    parse_suffixes(p, d);
    Variable *variable = begin(p->checker, d);
    Expr *initializer = NULL;
    if (at(p, TOKEN_LEFT_BRACE)) { /* an effect's state block */
        if (type_innermost(d->type)->kind != TYPE_OBJECT) {
            diag_warning(p->context, WARNING_EFFECTS_SYNTAX, here(p),
                         "these braces are an effect's state block, and are ignored");
            diag_help(p->context, "to initialize '%s', put '=' before them", d->name->text);
        }
        skip_brackets(p);
    } else if (accept(p, TOKEN_EQUAL)) {
        if (peek(p, 1) == TOKEN_LEFT_BRACE && current_word(p) == WORD_SAMPLER_STATE) {
            advance(p);
            skip_brackets(p);
        } else if (at(p, TOKEN_LEFT_BRACE) && peek(p, 2) == TOKEN_EQUAL &&
                   type_is_family(d->type, FAMILY_SAMPLER)) {
            skip_brackets(p);
        } else {
            initializer = parse_value_of(p, d);
        }
    }
    check_end_variable(p->checker, d, variable, initializer);
    return variable;
}

static Expr *parse_default(Parser *p)
{
    if (!check_defers_defaults(p->checker))
        return parse_initializer(p);
    Expr *stand_in = check_defer_default(p->checker, here(p), token_index(p));
    skip_default(p);
    return stand_in;
}

/* parameter = specifiers [ identifier | "(" identifier ")" ] dimensions suffixes
 *             [ "=" initializer ] */
static void parse_parameter(Parser *p, VariableList *parameters)
{
    Declarator d = {0};
    ListElement element = begin_element(p);
    parse_specifiers(p, &d);
    if (at(p, TOKEN_ELLIPSIS)) {
        parse_parameter_pack(p, element, &d, parameters);
        return;
    }
    if (at(p, TOKEN_AMPERSAND) || at(p, TOKEN_STAR)) {
        diag_error(p->context, advance(p)->loc, "HLSL has no pointers or references");
        diag_help(p->context, "mark the parameter 'inout' to change the caller's variable");
    }
    if (at_enclosed_name(p)) {
        parse_declarator_name(p, &d);
    } else if (!p->now.in_panic && token_is_word(p->now.at.token)) {
        d.loc = here(p);
        d.name = parse_new_name(p);
    }
    parse_dimensions(p, &d);
    parse_suffixes(p, &d);
    Expr *default_value = accept(p, TOKEN_EQUAL) ? parse_default(p) : NULL;
    Variable *parameter = check_parameter(p->checker, &d, default_value);
    VEC_PUSH(p->context, parameters, parameter);
}

static void parse_trailing_result(Parser *p, Declarator *d, VariableList parameters)
{
    check_begin_trailing_result(p->checker, d, parameters);
    TemplateArgument result = parse_type_name(p);
    check_end_scope(p->checker);
    d->is_auto = false;
    d->type = result.type;
    d->qualifiers |= result.qualifiers;
}

/* signature = "(" [ "void" | parameter { "," parameter } ] ")" [ "const" ] [ "->" type-name ]
 *             dimensions suffixes */
Function *parse_signature(Parser *p, Declarator *d)
{
    VariableList parameters = {0};
    Loc open = expect(p, TOKEN_LEFT_PAREN);
    if (at(p, TOKEN_VOID) && peek(p, 1) == TOKEN_RIGHT_PAREN)
        advance(p);
    if (!at(p, TOKEN_RIGHT_PAREN)) {
        do
            parse_parameter(p, &parameters);
        while (accept(p, TOKEN_COMMA));
    }
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    bool is_const = accept(p, TOKEN_CONST);
    if (accept(p, TOKEN_ARROW))
        parse_trailing_result(p, d, parameters);
    parse_dimensions(p, d);
    parse_suffixes(p, d);
    return check_signature(p->checker, d, parameters, is_const);
}

void parse_definition(Parser *p, Function *function)
{
    if (check_defer_body(p->checker, function, token_index(p)))
        skip_brackets(p);
    else
        parse_body(p, function);
}

/* Whether the `(` here, inside a function, opens a prototype's parameters. `T x(1)` and `Struct
 * x()` are more likely C++'s way to initialize a variable, and get an error that says so. */
static bool at_parameters(Parser *p, const Declarator *d)
{
    Cursor start = p->now.at;
    advance(p);
    bool found = at(p, TOKEN_RIGHT_PAREN) ? d->type->kind != TYPE_STRUCT : starts_type(p);
    rewind_to(p, start);
    return found;
}

/* Returns whether it had a body, which ends the declaration. */
static bool parse_function(Parser *p, Declarator *d)
{
    bool is_local = check_inside(p->checker) == INSIDE_FUNCTION;
    if (d->is_typedef || (is_local && !at_parameters(p, d))) {
        diag_error(p->context, d->loc, "a function cannot be declared here");
        diag_help(p->context, "to give the variable '%s' a value, write '%s = ...'", d->name->text,
                  d->name->text);
        begin_panic(p);
        return false;
    }
    Function *signature = parse_signature(p, d);
    bool has_body = at(p, TOKEN_LEFT_BRACE);
    if (is_local && has_body) {
        diag_error(p->context, d->loc, "a function cannot be defined inside another");
        skip_brackets(p);
        return true;
    }
    if (is_local) {
        check_declare_local_function(p->checker, d, signature);
        return false;
    }
    Function *function = check_declare_function(p->checker, d, signature, has_body);
    if (has_body)
        parse_definition(p, function);
    return has_body;
}

/* declarator = declarator-name ( signature [ block ] | dimensions suffixes [ "=" initializer ] )
 * Returns whether it ended the declaration. */
static bool parse_declarator(Parser *p, Declarator d, StmtList *into)
{
    Checker *c = p->checker;
    bool is_field = check_inside(c) == INSIDE_STRUCT && !(d.qualifiers & QUALIFIER_STATIC);
    VEC_COPY(p->context, &d.annotations.attributes);
    if (!is_field || !at(p, TOKEN_COLON))
        parse_declarator_name(p, &d);
    check_begin_declarator(c, &d);

    bool had_body = false;
    if (at(p, TOKEN_LEFT_PAREN)) {
        had_body = parse_function(p, &d);
    } else if (d.is_typedef && d.name) {
        parse_dimensions(p, &d);
        parse_suffixes(p, &d);
        check_typedef(c, &d);
    } else if (is_field) {
        parse_field(p, &d);
    } else {
        Variable *variable = parse_variable(p, &d, check_begin_variable);
        if (into)
            check_variable_statement(c, variable, into);
    }
    check_end_declarator(c);
    return had_body;
}

/* conversion = "operator" type-name signature [ block ] */
static void parse_conversion(Parser *p, Declarator *d)
{
    d->loc = advance(p)->loc;
    check_language(p->checker, d->loc, RULE_OPERATOR_OVERLOADING, "conversion operators");
    lint_dxc_extension(p->checker, d->loc, "conversion operators");
    d->type = parse_type_name(p).type;
    d->name = name_format(p->context, "operator %s", type_spelling(p->context, d->type));
    if (!parse_function(p, d))
        expect_semicolon(p);
}

static void parse_braced_declarations(Parser *p)
{
    Loc open = expect(p, TOKEN_LEFT_BRACE);
    nest(p);
    parse_declarations(p);
    unnest(p);
    expect_closing(p, TOKEN_RIGHT_BRACE, open);
}

static bool expect_namespace_scope(Parser *p)
{
    if (check_inside(p->checker) == INSIDE_NAMESPACE)
        return true;
    diag_error(p->context, here(p), "a %s cannot be declared inside a function or a struct",
               token_spelling(p->now.at.token));
    begin_panic(p);
    return false;
}

/* buffer = modifiers ( "cbuffer" | "tbuffer" ) identifier suffixes "{" { declaration } "}" */
static void parse_buffer(Parser *p, Declarator *d)
{
    Checker *c = p->checker;
    if (!expect_namespace_scope(p))
        return;
    bool is_texture = advance(p)->kind == TOKEN_TBUFFER;
    d->loc = here(p);
    d->name = is_name(p->now.at.kind) || !has_rule(p->context, RULE_UNNAMED_DECLARATIONS)
                  ? expect_name(p)
                  : name_of(p->context, "$Unnamed");
    parse_suffixes(p, d);
    check_begin_buffer(c, d, is_texture);
    parse_braced_declarations(p);
    check_end_buffer(c);
}

/* named-namespace = identifier ( "::" named-namespace | "{" { declaration } "}" ) */
static void parse_named_namespace(Parser *p)
{
    Loc loc = here(p);
    check_begin_namespace(p->checker, loc, expect_name(p));
    if (accept(p, TOKEN_COLON_COLON)) {
        nest(p);
        parse_named_namespace(p);
        unnest(p);
    } else {
        parse_braced_declarations(p);
    }
    check_end_namespace(p->checker);
}

/* namespace = "namespace" ( named-namespace | "{" { declaration } "}" ) */
static void parse_namespace(Parser *p)
{
    if (!expect_namespace_scope(p))
        return;
    advance(p);
    if (at(p, TOKEN_LEFT_BRACE))
        parse_braced_declarations(p);
    else
        parse_named_namespace(p);
}

static Named parse_used_name(Parser *p)
{
    Declarator d = {0};
    parse_declared_name(p, &d);
    Named named = {.loc = d.loc, .name = d.name, .qualifier = d.qualifier};
    check_lookup(p->checker, &named, LOOKUP_ANY);
    return named;
}

/* namespace-alias = "namespace" identifier "=" declared-name ";" */
static void parse_namespace_alias(Parser *p)
{
    advance(p);
    Loc loc = here(p);
    const Name *alias = expect_name(p);
    lint_dxc_extension(p->checker, loc, "namespace aliases");
    expect(p, TOKEN_EQUAL);
    Named named = parse_used_name(p);
    check_namespace_alias(p->checker, loc, alias, &named);
    expect_semicolon(p);
}

/* using = "using" ( identifier attributes "=" type-name | [ "namespace" ] declared-name ) ";" */
static void parse_using(Parser *p, Declarator *d)
{
    advance(p);
    if (peek(p, 1) == TOKEN_EQUAL || peek(p, 1) == TOKEN_LEFT_BRACKET) {
        Loc loc = here(p);
        d->name = expect_name(p);
        parse_attributes(p, &d->annotations);
        expect(p, TOKEN_EQUAL);
        parse_specifiers(p, d);
        d->loc = loc;
        parse_dimensions(p, d);
        check_typedef(p->checker, d);
    } else if (accept(p, TOKEN_NAMESPACE)) {
        Named named = parse_used_name(p);
        check_using_namespace(p->checker, &named);
    } else {
        accept(p, TOKEN_TYPENAME);
        Named named = parse_used_name(p);
        lint_dxc_qualified_modifier(p, &named);
        check_using_name(p->checker, &named);
    }
    expect_semicolon(p);
}

static bool at_static_assert(Parser *p)
{
    return peek(p, 1) == TOKEN_LEFT_PAREN && (at_unshadowed_word(p, WORD_STATIC_ASSERT) ||
                                              at_unshadowed_word(p, WORD_C_STATIC_ASSERT));
}

/* static-assert = "_Static_assert" "(" assignment [ "," string ] ")" ";" */
static void parse_static_assert(Parser *p)
{
    lint_dxc_cxx_keyword(p, WORD_STATIC_ASSERT);
    Loc keyword = advance(p)->loc;
    Loc open = advance(p)->loc;
    Expr *condition = parse_assignment(p);
    const Expr *message = accept(p, TOKEN_COMMA) ? parse_assignment(p) : NULL;
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    check_static_assert(p->checker, keyword, condition, message);
    expect_semicolon(p);
}

static bool is_technique(ContextualWord word)
{
    return word == WORD_TECHNIQUE || word == WORD_CAPITAL_TECHNIQUE || word == WORD_TECHNIQUE10 ||
           word == WORD_TECHNIQUE11;
}

/* Techniques, effect objects and ray tracing's subobjects tell an application how to use shaders,
 * and have no part in any shader. Returns whether one was here. */
static bool skip_effect(Parser *p)
{
    Checker *c = p->checker;
    if (!at(p, TOKEN_IDENTIFIER) || check_inside(c) != INSIDE_NAMESPACE)
        return false;
    NameMeaning meaning = check_meaning(c, p->now.at.token->text, LOOKUP_ANY);
    if (meaning != MEANS_EFFECT_TYPE &&
        !(meaning == MEANS_NOTHING && is_technique(current_word(p))))
        return false;
    while (is_name(p->now.at.kind) || at(p, TOKEN_COLON))
        advance(p);
    if (at(p, TOKEN_LESS))
        skip_effect_annotations(p);
    skip_declaration(p);
    return true;
}

/* Whether a member's type is followed directly by parameters, as in a C++ constructor. */
static bool at_constructor(const Parser *p, const Declarator *d)
{
    return at(p, TOKEN_LEFT_PAREN) && !at_enclosed_name(p) && d->type->kind == TYPE_STRUCT &&
           check_inside(p->checker) == INSIDE_STRUCT;
}

bool starts_declaration(Parser *p)
{
    return at(p, TOKEN_USING) || at(p, TOKEN_TEMPLATE) || at(p, TOKEN_NAMESPACE) ||
           at(p, TOKEN_CBUFFER) || at(p, TOKEN_TBUFFER) || at_static_assert(p) || starts_type(p) ||
           at_enclosed_local(p);
}

/* declaration = namespace | using | template | static-assert | buffer | effect | conversion
 *             | specifiers [ declarator { "," declarator } ] ";" */
void parse_declaration(Parser *p, Declarator *shared, StmtList *into)
{
    switch (p->now.at.kind) {
    case TOKEN_SEMICOLON: advance(p); return;
    case TOKEN_NAMESPACE:
        if (peek(p, 2) == TOKEN_EQUAL)
            parse_namespace_alias(p);
        else
            parse_namespace(p);
        return;
    case TOKEN_USING: parse_using(p, shared); return;
    case TOKEN_TEMPLATE: parse_template(p); return;
    default: break;
    }
    if (at_static_assert(p)) {
        parse_static_assert(p);
        return;
    }
    parse_modifiers(p, shared);
    if (at(p, TOKEN_CBUFFER) || at(p, TOKEN_TBUFFER)) {
        parse_buffer(p, shared);
        return;
    }
    if (at(p, TOKEN_OPERATOR) && check_inside(p->checker) == INSIDE_STRUCT) {
        parse_conversion(p, shared);
        return;
    }
    if (skip_effect(p))
        return;

    parse_specifiers(p, shared);
    if (accept(p, TOKEN_SEMICOLON)) {
        check_lone_specifiers(p->checker, shared);
        return;
    }
    if (at_line_after_brace(p) && (!is_name(p->now.at.kind) || is_name(peek(p, 1)))) {
        expect_semicolon(p); /* reports the one that is missing after a struct */
        return;
    }
    if (at_constructor(p, shared)) {
        diag_error(p->context, shared->loc, "HLSL has no constructors");
        diag_help(p->context, "write a static method that returns the struct");
        begin_panic(p);
        return;
    }
    do {
        if (parse_declarator(p, *shared, into))
            return;
    } while (accept(p, TOKEN_COMMA));
    expect_semicolon(p);
}

void parse_outer_declaration(Parser *p)
{
    const Token *start = p->now.at.token;
    Declarator shared = {0};
    parse_attributes(p, &shared.annotations);
    parse_declaration(p, &shared, NULL);
    recover(p, start);
}

void parse_declarations(Parser *p)
{
    while (!at(p, TOKEN_RIGHT_BRACE) && !at(p, TOKEN_END))
        parse_outer_declaration(p);
}
