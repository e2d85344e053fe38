/* Templates. A declaration is parsed only as far as deduction needs, and its body is skipped. The
 * checker later asks parse_replay to parse parts of it again, with the parameters bound. See
 * front/check/template/template.h. */
#include "front/parse/parser.h"

/* `typename T` declares a type, but `typename T::size N` a value. */
static bool at_type_parameter(const Parser *p)
{
    return (at(p, TOKEN_TYPENAME) || at(p, TOKEN_CLASS)) &&
           !(is_name(peek(p, 1)) && (peek(p, 2) == TOKEN_COLON_COLON || peek(p, 2) == TOKEN_LESS));
}

static TemplateForm parse_header(Parser *p);

/* parameter-kind = "typename" | "class" | template-header ( "typename" | "class" ) | type-name */
static void parse_parameter_kind(Parser *p, TemplateParameter *parameter)
{
    if (at(p, TOKEN_TEMPLATE)) {
        parameter->kind = ARGUMENT_TEMPLATE;
        nest(p);
        parse_header(p);
        unnest(p);
        check_end_template(p->checker);
        if (!accept(p, TOKEN_TYPENAME))
            expect(p, TOKEN_CLASS);
    } else if (at_type_parameter(p)) {
        advance(p);
    } else {
        parameter->kind = ARGUMENT_VALUE;
        parameter->type_token = token_index(p);
        parameter->type = parse_type_name(p).type;
    }
}

/* template-parameter = parameter-kind [ "..." ] [ identifier ] [ "=" template-argument ] */
static void parse_template_parameter(Parser *p, TemplateForm *form)
{
    TemplateParameter parameter = {.loc = here(p)};
    parse_parameter_kind(p, &parameter);
    if (at(p, TOKEN_ELLIPSIS)) {
        check_language(p->checker, advance(p)->loc, RULE_VARIADIC_TEMPLATES, "variadic templates");
        parameter.is_pack = true;
    }
    if (is_name(p->now.at.kind)) {
        parameter.loc = here(p);
        parameter.name = advance(p)->text;
    }
    if (!parameter.is_pack && accept(p, TOKEN_EQUAL)) {
        parameter.default_token = token_index(p);
        parse_template_argument(p);
    }
    check_template_parameter(p->checker, form, parameter);
}

/* template-header = "template" "<" [ template-parameter { "," template-parameter } ] ">" */
static TemplateForm parse_header(Parser *p)
{
    TemplateForm form = check_begin_template(p->checker);
    advance(p);
    Loc open = expect(p, TOKEN_LESS);
    if (!at(p, TOKEN_GREATER)) {
        do
            parse_template_parameter(p, &form);
        while (accept(p, TOKEN_COMMA));
    }
    expect_closing(p, TOKEN_GREATER, open);
    form.text.token = token_index(p);
    return form;
}

static void parse_pattern(Parser *p, TemplateForm *form)
{
    if (at(p, TOKEN_LESS)) {
        form->pattern_token = token_index(p);
        form->pattern = parse_template_arguments(p);
    }
}

static void declare(Parser *p, TemplateKind kind, const Declarator *d, TemplateForm *form,
                    bool is_definition)
{
    static const ReplayKind replays[] = {[TEMPLATE_STRUCT] = REPLAY_STRUCT,
                                         [TEMPLATE_ALIAS] = REPLAY_TYPE,
                                         [TEMPLATE_VARIABLE] = REPLAY_VARIABLE};
    if (p->now.in_panic)
        return;
    check_template(p->checker, kind, d, form, is_definition);
    if (is_definition)
        check_sight_template(p->checker, d, form, replays[kind]);
}

static void parse_alias_template(Parser *p, Declarator *d, TemplateForm *form)
{
    advance(p);
    d->loc = here(p);
    d->name = expect_name(p);
    parse_attributes(p, &d->annotations);
    expect(p, TOKEN_EQUAL);
    form->text.token = token_index(p);
    skip_declaration(p);
    declare(p, TEMPLATE_ALIAS, d, form, true);
}

static void parse_struct_template(Parser *p, Declarator *d, TemplateForm *form)
{
    parse_pattern(p, form);
    form->text.token = token_index(p);
    bool is_definition = !at(p, TOKEN_SEMICOLON);
    if (is_definition && !at(p, TOKEN_COLON) && !at(p, TOKEN_LEFT_BRACE))
        expected(p, "'{'");
    skip_struct_body(p);
    declare(p, TEMPLATE_STRUCT, d, form, is_definition);
    expect_semicolon(p);
}

static void parse_function_template(Parser *p, Declarator *d, TemplateForm *form)
{
    Checker *c = p->checker;
    if (d->qualifier)
        check_enter_qualifier(c, d->qualifier);
    Function *signature = parse_signature(p, d);
    bool has_body = at(p, TOKEN_LEFT_BRACE);
    if (form->parameters.count && form->pattern_token) {
        diag_error(p->context, d->loc, "a function template cannot be partially specialized");
        diag_help(p->context, "leave out the arguments after its name to overload it");
    } else if (form->parameters.count && !p->now.in_panic) {
        check_function_template(c, d, signature, form, has_body);
        check_sight_template(c, d, form, REPLAY_SIGNATURE);
    } else if (!p->now.in_panic) {
        Function *function =
            check_function_specialization(c, d, signature, form->pattern, has_body);
        if (has_body) {
            parse_definition(p, function);
            return;
        }
    }
    if (has_body)
        skip_brackets(p);
    else
        expect_semicolon(p);
}

static void parse_variable_template(Parser *p, Declarator *d, TemplateForm *form)
{
    if (d->qualifier && !form->pattern_token && !form->parameters.count) {
        check_enter_qualifier(p->checker, d->qualifier); /* one instance's static member */
        parse_variable(p, d, check_begin_variable);
        expect_semicolon(p);
        return;
    }
    skip_declaration(p);
    declare(p, TEMPLATE_VARIABLE, d, form, true);
}

/* What follows the header. `outer` is the first of two headers, as on a member template that is
 * defined outside its struct template; otherwise it is `form`. */
static void parse_templated(Parser *p, TemplateForm *outer, TemplateForm *form)
{
    Declarator d = {0};
    parse_attributes(p, &d.annotations);
    if (at(p, TOKEN_USING)) {
        parse_alias_template(p, &d, form);
        return;
    }
    bool is_result = is_name(peek(p, 1)) && is_name(peek(p, 2)); /* `struct S make(...)` */
    bool is_struct = !is_result && (accept(p, TOKEN_STRUCT) || accept(p, TOKEN_CLASS));
    if (is_struct)
        parse_struct_attributes(p, &d.annotations);
    else
        parse_specifiers(p, &d);

    Owner owner = parse_declarator_name(p, &d);
    if (owner.pattern && check_inside(p->checker) != INSIDE_NAMESPACE) {
        diag_error(p->context, d.loc,
                   "a template's member cannot be defined inside another struct");
        skip_declaration(p);
    } else if (owner.pattern) {
        skip_declaration(p);
        outer->pattern_token = owner.token;
        check_member_template(p->checker, d.loc, owner.pattern, outer);
    } else if (is_struct) {
        parse_struct_template(p, &d, form);
    } else {
        parse_pattern(p, form);
        if (at(p, TOKEN_LEFT_PAREN))
            parse_function_template(p, &d, form);
        else
            parse_variable_template(p, &d, form);
    }
}

/* template = template-header [ template-header ] declaration | "template" declaration */
void parse_template(Parser *p)
{
    Checker *c = p->checker;
    check_language(c, here(p), RULE_TEMPLATES, "templates");
    if (check_inside(c) == INSIDE_FUNCTION) {
        diag_error(p->context, here(p), "a template cannot be declared inside a function");
        begin_panic(p);
        return;
    }
    if (peek(p, 1) != TOKEN_LESS) { /* an explicit instantiation; that of a function is ignored */
        advance(p);
        if (accept(p, TOKEN_STRUCT) || accept(p, TOKEN_CLASS))
            check_explicit_instance(c, parse_type_name(p));
        skip_declaration(p);
        return;
    }
    uint32_t mark = check_pack_mark(c);
    TemplateForm outer = parse_header(p);
    if (at(p, TOKEN_TEMPLATE)) {
        TemplateForm inner = parse_header(p);
        parse_templated(p, &outer, &inner);
        check_end_template(c);
    } else {
        parse_templated(p, &outer, &outer);
    }
    check_end_template(c);
    check_packs_expanded(c, mark);
}

/* The comma that starts the parameter whose default begins at this `=`. The search runs backwards
 * because angle brackets are balanced in the parameter's type, and need not be in the expression
 * before it. */
static const Token *comma_before(const Token *equal, const Token *start)
{
    int32_t depth = 0;
    const Token *token = equal;
    for (; token > start && (token->kind != TOKEN_COMMA || depth > 0); token--) {
        TokenKind kind = (TokenKind)token->kind;
        if (kind == TOKEN_GREATER_GREATER)
            depth += 2;
        else if (kind == TOKEN_GREATER || kind == TOKEN_RIGHT_PAREN)
            depth++;
        else if (kind == TOKEN_LESS || kind == TOKEN_LEFT_PAREN)
            depth--;
    }
    return token;
}

/* A comma cannot end the default, since it may be inside `f<a, b>()`. But every later parameter has
 * a default too, so this one ends at the `)` or before the parameter that holds the next `=`. */
void skip_default(Parser *p)
{
    const Token *start = p->now.at.token;
    while (!at(p, TOKEN_RIGHT_PAREN) && !at(p, TOKEN_EQUAL) && !at(p, TOKEN_SEMICOLON) &&
           !at(p, TOKEN_END)) {
        if (at(p, TOKEN_LEFT_PAREN) || at(p, TOKEN_LEFT_BRACE))
            skip_brackets(p);
        else
            advance(p);
    }
    if (at(p, TOKEN_EQUAL)) {
        const Token *comma = comma_before(p->now.at.token, start);
        rewind_to(p, (Cursor){comma, (TokenKind)comma->kind});
    }
}

static Expr *replay_default(Parser *p)
{
    Cursor start = p->now.at;
    skip_default(p);
    const Token *end = p->now.at.token;
    rewind_to(p, start);
    Expr *value = parse_initializer(p);
    if (p->now.at.token != end)
        expected(p, "a default for the next parameter");
    return value;
}

static Function *replay_signature(Parser *p)
{
    Declarator d = {0};
    parse_specifiers(p, &d);
    parse_declarator_name(p, &d);
    Function *function = parse_signature(p, &d);
    if (at(p, TOKEN_LEFT_BRACE))
        check_instance_body(p->checker, function, token_index(p));
    return function;
}

static Variable *replay_variable(Parser *p)
{
    Declarator d = {0};
    parse_specifiers(p, &d);
    parse_declarator_name(p, &d);
    if (at(p, TOKEN_LESS))
        parse_template_arguments(p);
    d.qualifier = NULL;
    Variable *variable = parse_variable(p, &d, check_new_variable);
    expect_semicolon(p);
    return variable;
}

static void replay_member(Parser *p)
{
    Declarator shared = {0};
    parse_attributes(p, &shared.annotations);
    parse_declaration(p, &shared, NULL);
}

void parse_replay(Parser *p, Replay *replay)
{
    ParseState before = p->now;
    const Token *start = p->tokens + replay->token;
    p->now = (ParseState){.at = {start, (TokenKind)start->kind}};
    p->peeked.from = NULL;
    switch (replay->kind) {
    case REPLAY_TYPE: replay->argument = parse_type_name(p); break;
    case REPLAY_ARGUMENT: replay->argument = parse_template_argument(p); break;
    case REPLAY_ARGUMENTS: replay->arguments = parse_template_arguments(p); break;
    case REPLAY_DEFAULT: replay->value = replay_default(p); break;
    case REPLAY_STRUCT: parse_struct_body(p, replay->argument.type); break;
    case REPLAY_SIGNATURE: replay->function = replay_signature(p); break;
    case REPLAY_VARIABLE: replay->variable = replay_variable(p); break;
    case REPLAY_MEMBER: replay_member(p); break;
    case REPLAY_BODY: parse_body(p, replay->function); break;
    }
    if (p->now.in_panic)
        diag_end_trial(p->context, p->now.panic_trial);
    p->replayed_tokens += (uint32_t)(p->now.at.token - start);
    LIMIT_CHECK(p->context, REPLAYED_TOKENS, p->replayed_tokens, start->loc);
    p->peeked.from = NULL;
    p->now = before;
}
