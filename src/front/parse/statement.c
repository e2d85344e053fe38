/* Statements. Each rule appends to a list, because one declaration makes several statements. */
#include "front/parse/parser.h"

static void parse_statement(Parser *p, StmtList *into);

static void append(Parser *p, StmtList *into, Stmt *stmt)
{
    PUSH_IMMUTABLE(p->context, into, stmt);
}

static void parse_recovering(Parser *p, StmtList *into)
{
    const Token *start = p->now.at.token;
    parse_statement(p, into);
    recover(p, start);
}

/* block = "{" { statement } "}" */
static Stmt *parse_block(Parser *p, Loc *end)
{
    StmtList statements = {0};
    Loc open = expect(p, TOKEN_LEFT_BRACE);
    while (!at(p, TOKEN_RIGHT_BRACE) && !at(p, TOKEN_END))
        parse_recovering(p, &statements);
    *end = expect_closing(p, TOKEN_RIGHT_BRACE, open);
    return check_block_statement(p->checker, open, statements);
}

static Stmt *parse_scoped_block(Parser *p)
{
    Loc end = NO_LOC;
    check_begin_scope(p->checker);
    Stmt *block = parse_block(p, &end);
    check_end_scope(p->checker);
    return block;
}

void parse_body(Parser *p, Function *function)
{
    Loc end = NO_LOC;
    check_begin_body(p->checker, function);
    Stmt *body = parse_block(p, &end);
    check_end_body(p->checker, function, body, end);
}

/* The body of an `if` or a loop, which is a scope even without braces. */
static Stmt *parse_substatement(Parser *p)
{
    if (at(p, TOKEN_LEFT_BRACE))
        return parse_scoped_block(p);
    Loc loc = here(p);
    StmtList statements = {0};
    check_begin_scope(p->checker);
    parse_statement(p, &statements);
    check_end_scope(p->checker);
    return check_governed(p->checker, loc, statements);
}

static Expr *parse_test(Parser *p)
{
    Expr *test = parse_expression(p);
    lint_condition(p, test);
    return test;
}

/* condition = expression | specifiers identifier "=" initializer */
static Expr *parse_condition(Parser *p, StmtList *declarations)
{
    if (!starts_type(p))
        return parse_test(p);
    Declarator d = {0};
    parse_specifiers(p, &d);
    d.loc = here(p);
    d.name = expect_name(p);
    if (!at(p, TOKEN_EQUAL))
        expected(p, "'='");
    Variable *variable = parse_variable(p, &d, check_begin_variable);
    check_variable_statement(p->checker, variable, declarations);
    return check_condition_variable(p->checker, variable);
}

static Expr *parse_parenthesized_condition(Parser *p, StmtList *declarations)
{
    Loc open = expect(p, TOKEN_LEFT_PAREN);
    Expr *condition = parse_condition(p, declarations);
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    return condition;
}

/* Takes an `else` if an `if` follows it, with or without attributes. */
static bool accept_else_if(Parser *p)
{
    if (!at(p, TOKEN_ELSE))
        return false;
    const Token *token = p->now.at.token + 1;
    for (int depth = 0; token->kind == TOKEN_LEFT_BRACKET || (depth && token->kind != TOKEN_END);
         token++) {
        if (token->kind == TOKEN_LEFT_BRACKET)
            depth++;
        else if (token->kind == TOKEN_RIGHT_BRACKET)
            depth--;
    }
    return token->kind == TOKEN_IF && accept(p, TOKEN_ELSE);
}

/* Skips a statement that `if constexpr` discards, unchecked, since it may make no sense for this
 * instance. */
static void skip_statement(Parser *p)
{
    Annotations ignored = {0};
    nest(p);
    parse_attributes(p, &ignored);
    TokenKind kind = p->now.at.kind;
    if (kind == TOKEN_IF || kind == TOKEN_FOR || kind == TOKEN_WHILE || kind == TOKEN_SWITCH) {
        while (!at(p, TOKEN_LEFT_PAREN) && !at(p, TOKEN_END))
            advance(p);
        skip_brackets(p);
        skip_statement(p);
        if (kind == TOKEN_IF && accept(p, TOKEN_ELSE))
            skip_statement(p);
    } else if (accept(p, TOKEN_DO)) {
        skip_statement(p);
        skip_declaration(p);
    } else if (kind == TOKEN_LEFT_BRACE) {
        skip_brackets(p);
    } else {
        skip_declaration(p);
    }
    unnest(p);
}

/* The body of an `if constexpr`. If the condition holds, this also skips the `else`. */
static Stmt *parse_constexpr_branch(Parser *p, const Expr *condition)
{
    if (!check_constant_condition(p->checker, condition)) {
        skip_statement(p);
        return check_block_statement(p->checker, condition->loc, (StmtList){0});
    }
    Stmt *body = parse_substatement(p);
    if (accept(p, TOKEN_ELSE))
        skip_statement(p);
    return body;
}

/* arm = "if" "(" condition ")" statement
 * What a condition declares is in scope to the end of the chain: `scopes` counts those it opens. */
static Arm parse_arm(Parser *p, const Annotations *annotations, uint32_t *scopes,
                     StmtList *declarations)
{
    Checker *c = p->checker;
    Arm arm = {.annotations = check_arm_attributes(c, annotations), .loc = expect(p, TOKEN_IF)};
    bool is_constexpr = at_constexpr(p);
    if (is_constexpr)
        check_language(c, advance(p)->loc, RULE_CONSTEXPR, "'constexpr' conditions");
    Loc open = expect(p, TOKEN_LEFT_PAREN);
    if (starts_type(p)) {
        check_begin_scope(c);
        ++*scopes;
    }
    arm.condition = check_condition(c, parse_condition(p, declarations));
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    lint_empty_body(p, false);
    const Token *first = p->now.at.token;
    arm.body = is_constexpr ? parse_constexpr_branch(p, arm.condition) : parse_substatement(p);
    lint_dangling_else(p, first, arm.body);
    return arm;
}

/* if = arm { "else" attributes arm } [ "else" statement ] */
static Stmt *parse_if(Parser *p, const Annotations *annotations, StmtList *declarations)
{
    Checker *c = p->checker;
    uint32_t scopes = 0;
    Stmt *stmt = check_if(c, parse_arm(p, annotations, &scopes, declarations));
    while (accept_else_if(p)) {
        Annotations own = {0};
        parse_attributes(p, &own);
        check_else_if(c, stmt, parse_arm(p, &own, &scopes, declarations));
    }
    if (accept(p, TOKEN_ELSE))
        check_else(stmt, parse_substatement(p));
    for (; scopes; scopes--)
        check_end_scope(c);
    return stmt;
}

/* while = "while" "(" condition ")" statement */
static Stmt *parse_while(Parser *p, StmtList *declarations)
{
    Checker *c = p->checker;
    Loc keyword = advance(p)->loc;
    LoopParts loop = {0};
    check_begin_loop(c);
    loop.condition = check_condition(c, parse_parenthesized_condition(p, declarations));
    lint_empty_body(p, true);
    loop.body = parse_substatement(p);
    return check_end_loop(c, keyword, loop);
}

/* do = "do" statement "while" "(" expression ")" ";" */
static Stmt *parse_do(Parser *p)
{
    Checker *c = p->checker;
    Loc keyword = advance(p)->loc;
    LoopParts loop = {.tests_last = true};
    check_begin_loop(c);
    loop.body = parse_substatement(p);
    expect(p, TOKEN_WHILE);
    Loc open = expect(p, TOKEN_LEFT_PAREN);
    loop.condition = check_condition(c, parse_test(p));
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    if (has_rule(p->context, RULE_LOOSE_STATEMENTS))
        accept(p, TOKEN_SEMICOLON);
    else
        expect_semicolon(p);
    return check_end_loop(c, keyword, loop);
}

/* simple-statement = declaration | [ expression ] ";" */
static void parse_simple_statement(Parser *p, const Annotations *annotations, StmtList *into)
{
    if (starts_declaration(p)) {
        Declarator shared = {.annotations = *annotations};
        parse_declaration(p, &shared, into);
        return;
    }
    check_statement_attributes(p->checker, NULL, annotations);
    if (accept(p, TOKEN_SEMICOLON))
        return;
    append(p, into, check_expression_statement(p->checker, parse_expression(p)));
    expect_semicolon(p);
}

static Stmt *parse_for_start(Parser *p, StmtList *declarations)
{
    Annotations annotations = {0};
    StmtList start = {0};
    parse_attributes(p, &annotations);
    check_begin_for_start(p->checker);
    parse_simple_statement(p, &annotations, &start);
    return check_end_for_start(p->checker, start, declarations);
}

/* for = "for" "(" simple-statement [ condition ] ";" [ expression ] ")" statement */
static Stmt *parse_for(Parser *p, StmtList *declarations)
{
    Checker *c = p->checker;
    Loc keyword = advance(p)->loc;
    LoopParts loop = {0};
    check_begin_loop(c);
    Loc open = expect(p, TOKEN_LEFT_PAREN);
    loop.start = parse_for_start(p, declarations);
    if (!at(p, TOKEN_SEMICOLON))
        loop.condition = check_condition(c, parse_condition(p, declarations));
    expect(p, TOKEN_SEMICOLON);
    if (!at(p, TOKEN_RIGHT_PAREN))
        loop.step = check_default_type(c, parse_expression(p));
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    lint_empty_body(p, true);
    loop.body = parse_substatement(p);
    return check_end_loop(c, keyword, loop);
}

/* Whether the block that starts here has labels of the switch around it. */
static bool block_has_label(const Parser *p)
{
    uint32_t depth = 0;
    for (const Token *token = p->now.at.token; token->kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_LEFT_BRACE)
            depth++;
        else if (token->kind == TOKEN_RIGHT_BRACE && !--depth)
            break;
        else if (depth == 1 && (token->kind == TOKEN_CASE || token->kind == TOKEN_DEFAULT))
            return true;
    }
    return false;
}

static void parse_switch_block(Parser *p, OpenSwitch *open);

/* switch-item = { ( "case" conditional | "default" ) ":" } statement */
static void parse_switch_item(Parser *p, OpenSwitch *open)
{
    const Token *start = p->now.at.token;
    while (at(p, TOKEN_CASE) || at(p, TOKEN_DEFAULT)) {
        const Token *label = advance(p);
        check_case(p->checker, open, label->loc,
                   label->kind == TOKEN_CASE ? parse_conditional(p) : NULL);
        expect(p, TOKEN_COLON);
    }
    if (at(p, TOKEN_LEFT_BRACE) && block_has_label(p)) {
        parse_switch_block(p, open);
    } else if (!at(p, TOKEN_RIGHT_BRACE)) {
        parse_statement(p, check_switch_body(open));
    } else if (!has_rule(p->context, RULE_LOOSE_STATEMENTS)) {
        diag_error(p->context, here(p), "the last label of a switch needs a statement after it");
        diag_help(p->context, "add 'break;'");
    }
    recover(p, start);
}

static void parse_switch_block(Parser *p, OpenSwitch *open)
{
    nest(p);
    check_begin_scope(p->checker);
    Loc brace = expect(p, TOKEN_LEFT_BRACE);
    while (!at(p, TOKEN_RIGHT_BRACE) && !at(p, TOKEN_END))
        parse_switch_item(p, open);
    expect_closing(p, TOKEN_RIGHT_BRACE, brace);
    check_end_scope(p->checker);
    unnest(p);
}

/* switch = "switch" "(" condition ")" ( "{" { switch-item } "}" | switch-item ) */
static Stmt *parse_switch(Parser *p, StmtList *declarations)
{
    Checker *c = p->checker;
    Loc keyword = advance(p)->loc;
    OpenSwitch *open =
        check_begin_switch(c, keyword, parse_parenthesized_condition(p, declarations));
    if (at(p, TOKEN_LEFT_BRACE))
        parse_switch_block(p, open);
    else if (!p->now.in_panic)
        parse_switch_item(p, open);
    return check_end_switch(c, open, declarations);
}

/* A loop or a `switch`. Each has a scope for the variables that its header declares, and their
 * declarations go into the list ahead of it. */
static void parse_control(Parser *p, const Annotations *annotations, StmtList *into)
{
    Checker *c = p->checker;
    Stmt *stmt = NULL;
    check_begin_scope(c);
    switch (p->now.at.kind) {
    case TOKEN_SWITCH: stmt = parse_switch(p, into); break;
    case TOKEN_WHILE: stmt = parse_while(p, into); break;
    case TOKEN_FOR: stmt = parse_for(p, into); break;
    default: stmt = parse_do(p); break;
    }
    check_end_scope(c);
    check_statement_attributes(c, stmt, annotations);
    append(p, into, stmt);
}

/* jump = ( "break" | "continue" | "discard" | "return" [ initializer | expression ] ) ";" */
static Stmt *parse_jump(Parser *p)
{
    Checker *c = p->checker;
    const Token *keyword = advance(p);
    Stmt *stmt = NULL;
    if (keyword->kind != TOKEN_RETURN) {
        StmtKind kind = keyword->kind == TOKEN_BREAK ? STMT_BREAK : STMT_CONTINUE;
        stmt = check_jump(c, keyword->kind == TOKEN_DISCARD ? STMT_DISCARD : kind, keyword->loc);
    } else if (at(p, TOKEN_SEMICOLON)) {
        stmt = check_return(c, keyword->loc, NULL);
    } else {
        Expr *value = at(p, TOKEN_LEFT_BRACE) ? parse_initializer(p) : parse_expression(p);
        stmt = check_return(c, keyword->loc, value);
    }
    expect_semicolon(p);
    return stmt;
}

/* statement = attributes ( block | if | switch | while | for | do | jump | simple-statement ) */
static void parse_statement(Parser *p, StmtList *into)
{
    Annotations annotations = {0};
    nest(p);
    parse_attributes(p, &annotations);
    switch (p->now.at.kind) {
    case TOKEN_IF: append(p, into, parse_if(p, &annotations, into)); break;
    case TOKEN_SWITCH:
    case TOKEN_WHILE:
    case TOKEN_FOR:
    case TOKEN_DO: parse_control(p, &annotations, into); break;
    case TOKEN_LEFT_BRACE:
        check_statement_attributes(p->checker, NULL, &annotations);
        append(p, into, parse_scoped_block(p));
        break;
    case TOKEN_BREAK:
    case TOKEN_CONTINUE:
    case TOKEN_DISCARD:
    case TOKEN_RETURN:
        check_statement_attributes(p->checker, NULL, &annotations);
        append(p, into, parse_jump(p));
        break;
    case TOKEN_CASE:
    case TOKEN_DEFAULT:
        report_stray_label(p->checker, here(p), token_spelling(p->now.at.token));
        begin_panic(p);
        break;
    default: parse_simple_statement(p, &annotations, into);
    }
    unnest(p);
}
