/* Templates: reads as much of each as deduction needs, skips the rest, and replays tokens when the
 * checker asks. */
#include "parse/parser.h"

/* `typename T` declares a type, but `typename T::size N` a value. */
static bool at_type_parameter(const Parser *p)
{
    return (at(p, TOKEN_TYPENAME) || at(p, TOKEN_CLASS)) &&
           !(is_name(peek(p, 1)) && (peek(p, 2) == TOKEN_COLON_COLON || peek(p, 2) == TOKEN_LESS));
}

/* template-parameter = ( "typename" | "class" | type-name ) [ identifier ] [ "=" template-argument
 * ] */
static void parse_template_parameter(Parser *p, TemplateForm *form)
{
    TemplateParameter parameter = {.loc = here(p)};
    if (at(p, TOKEN_TEMPLATE)) {
        diag_error(p->context, here(p), "a template cannot be a template's parameter");
        get_lost(p);
    } else if (at_type_parameter(p)) {
        advance(p);
    } else {
        parameter.type_token = token_index(p);
        parse_type_name(p);
    }
    if (at(p, TOKEN_ELLIPSIS)) {
        diag_error(p->context, here(p), "HLSL has no variadic templates");
        get_lost(p);
    }
    if (is_name(p->now.at.kind)) {
        parameter.loc = here(p);
        parameter.name = advance(p)->text;
    }
    if (accept(p, TOKEN_EQUAL)) {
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
    if (!p->now.is_lost)
        check_template(p->checker, kind, d, form, is_definition);
}

static void parse_alias_template(Parser *p, Declarator *d, TemplateForm *form)
{
    advance(p);
    d->loc = here(p);
    d->name = expect_name(p);
    parse_attributes(p, &d->notes);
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
    while (is_definition && !at(p, TOKEN_LEFT_BRACE) && !at(p, TOKEN_SEMICOLON) &&
           !at(p, TOKEN_END))
        advance(p);
    if (at(p, TOKEN_LEFT_BRACE))
        skip_brackets(p);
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
    } else if (form->parameters.count && !p->now.is_lost) {
        check_function_template(c, d, signature, form, has_body);
    } else if (has_body) {
        parse_definition(p, check_function_specialization(c, d, signature, form->pattern));
        return;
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
    parse_attributes(p, &d.notes);
    if (at(p, TOKEN_USING)) {
        parse_alias_template(p, &d, form);
        return;
    }
    bool is_struct = accept(p, TOKEN_STRUCT) || accept(p, TOKEN_CLASS);
    if (is_struct)
        parse_attributes(p, &d.notes);
    else
        parse_specifiers(p, &d);

    const Type *owner = parse_declared_name(p, &d);
    if (owner) {
        skip_declaration(p);
        check_member_template(p->checker, d.loc, owner, outer);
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
        get_lost(p);
        return;
    }
    if (peek(p, 1) != TOKEN_LESS) { /* asks for an instance, but each is made when it is used */
        skip_declaration(p);
        return;
    }
    TemplateForm outer = parse_header(p);
    if (at(p, TOKEN_TEMPLATE)) {
        TemplateForm inner = parse_header(p);
        parse_templated(p, &outer, &inner);
        check_end_template(c);
    } else {
        parse_templated(p, &outer, &outer);
    }
    check_end_template(c);
}

static Function *replay_signature(Parser *p)
{
    Declarator d = {0};
    parse_specifiers(p, &d);
    parse_declared_name(p, &d);
    Function *function = parse_signature(p, &d);
    if (at(p, TOKEN_LEFT_BRACE))
        check_instance_body(p->checker, function, token_index(p));
    return function;
}

static Variable *replay_variable(Parser *p)
{
    Declarator d = {0};
    parse_specifiers(p, &d);
    parse_declared_name(p, &d);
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
    parse_attributes(p, &shared.notes);
    parse_declaration(p, &shared, NULL);
}

void parse_replay(Parser *p, Replay *replay)
{
    Reading before = p->now;
    const Token *start = p->tokens + replay->token;
    p->now = (Reading){.at = {start, (TokenKind)start->kind}};
    p->peeked.from = NULL;
    switch (replay->kind) {
    case REPLAY_TYPE: replay->argument = parse_type_name(p); break;
    case REPLAY_ARGUMENT: replay->argument = parse_template_argument(p); break;
    case REPLAY_ARGUMENTS: replay->arguments = parse_template_arguments(p); break;
    case REPLAY_STRUCT: parse_struct_body(p, replay->argument.type); break;
    case REPLAY_SIGNATURE: replay->function = replay_signature(p); break;
    case REPLAY_VARIABLE: replay->variable = replay_variable(p); break;
    case REPLAY_MEMBER: replay_member(p); break;
    case REPLAY_BODY: parse_body(p, replay->function); break;
    }
    if (p->now.is_lost)
        diag_end_trial(p->context, p->now.lost_trial);
    p->replayed_tokens += (uint32_t)(p->now.at.token - start);
    LIMIT_CHECK(p->context, REPLAYED_TOKENS, p->replayed_tokens, start->loc);
    p->peeked.from = NULL;
    p->now = before;
}
