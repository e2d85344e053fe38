/* Statements. Each rule appends to a list, because one declaration makes several statements. */
#include "parse/parser.h"

static void parse_statement(Parser *p, StmtList *into);

static void append(Parser *p, StmtList *into, Stmt *stmt)
{
    VEC_PUSH(p->context, into, stmt);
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
    return check_block_statement(&p->checker, open, statements);
}

static Stmt *parse_scoped_block(Parser *p)
{
    Loc end = NO_LOC;
    scope_push(&p->checker, SCOPE_BLOCK);
    Stmt *block = parse_block(p, &end);
    scope_pop(&p->checker);
    return block;
}

void parse_body(Parser *p, Function *function)
{
    Checker *c = &p->checker;
    Function *outer = c->function;
    BufferBlock *block = c->around.block;
    Loc end = NO_LOC;
    c->around.block = NULL;
    check_begin_body(c, function);
    Stmt *body = parse_block(p, &end);
    check_end_body(c, function, body, end);
    c->around.block = block;
    c->function = outer;
}

static Stmt *as_one(Parser *p, Loc loc, StmtList statements)
{
    if (statements.count == 1 && statements.items[0]->kind != STMT_VARIABLE)
        return statements.items[0];
    return check_block_statement(&p->checker, loc, statements);
}

/* What an `if` or a loop governs, which is a scope even without braces. */
static Stmt *parse_governed(Parser *p)
{
    if (at(p, TOKEN_LEFT_BRACE))
        return parse_scoped_block(p);
    Loc loc = here(p);
    StmtList statements = {0};
    scope_push(&p->checker, SCOPE_BLOCK);
    parse_statement(p, &statements);
    scope_pop(&p->checker);
    return as_one(p, loc, statements);
}

/* condition = expression | specifiers identifier "=" initializer */
static Expr *parse_condition(Parser *p, StmtList *declarations)
{
    if (!starts_type(p))
        return parse_expression(p);
    Declarator d = {0};
    parse_specifiers(p, &d);
    d.loc = here(p);
    d.name = expect_name(p);
    if (!at(p, TOKEN_EQUAL))
        expected(p, "'='");
    Variable *variable = parse_variable(p, &d, check_begin_variable);
    check_variable_statement(&p->checker, variable, declarations);
    return check_condition_variable(&p->checker, variable);
}

static Expr *parse_parenthesized_condition(Parser *p, StmtList *declarations)
{
    Loc open = expect(p, TOKEN_LEFT_PAREN);
    Expr *condition = parse_condition(p, declarations);
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    return condition;
}

/* if = "if" "(" condition ")" statement [ "else" statement ] */
static Stmt *parse_if(Parser *p, StmtList *declarations)
{
    Checker *c = &p->checker;
    Stmt *stmt = stmt_new(c, STMT_IF, advance(p)->loc);
    stmt->branch.condition = check_condition(c, parse_parenthesized_condition(p, declarations));
    stmt->branch.if_true = parse_governed(p);
    if (accept(p, TOKEN_ELSE))
        stmt->branch.if_false = parse_governed(p);
    return stmt;
}

static Stmt *parse_loop_body(Parser *p)
{
    bool was_in_loop = p->checker.around.in_loop;
    p->checker.around.in_loop = true;
    Stmt *body = parse_governed(p);
    p->checker.around.in_loop = was_in_loop;
    return body;
}

/* while = "while" "(" condition ")" statement */
static Stmt *parse_while(Parser *p, StmtList *declarations)
{
    Checker *c = &p->checker;
    Stmt *stmt = stmt_new(c, STMT_LOOP, advance(p)->loc);
    stmt->loop.condition = check_condition(c, parse_parenthesized_condition(p, declarations));
    stmt->loop.body = parse_loop_body(p);
    return stmt;
}

/* do = "do" statement "while" "(" expression ")" ";" */
static Stmt *parse_do(Parser *p)
{
    Checker *c = &p->checker;
    Stmt *stmt = stmt_new(c, STMT_LOOP, advance(p)->loc);
    stmt->loop.tests_last = true;
    stmt->loop.body = parse_loop_body(p);
    expect(p, TOKEN_WHILE);
    Loc open = expect(p, TOKEN_LEFT_PAREN);
    stmt->loop.condition = check_condition(c, parse_expression(p));
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    if (has_rule(p->context, RULE_LOOSE_STATEMENTS))
        accept(p, TOKEN_SEMICOLON);
    else
        expect_semicolon(p);
    return stmt;
}

/* simple-statement = declaration | [ expression ] ";" */
static void parse_simple_statement(Parser *p, const Annotations *notes, bool is_loop_variable,
                                   StmtList *into)
{
    if (starts_declaration(p)) {
        Declarator shared = {.notes = *notes, .is_loop_variable = is_loop_variable};
        parse_declaration(p, &shared, into);
        return;
    }
    check_annotations(&p->checker, notes, SUBJECT_STATEMENT);
    if (accept(p, TOKEN_SEMICOLON))
        return;
    append(p, into, check_expression_statement(&p->checker, parse_expression(p)));
    expect_semicolon(p);
}

/* Before HLSL 2021, what the first clause declares belongs to the scope around the loop. */
static Stmt *parse_for_start(Parser *p, StmtList *declarations)
{
    Checker *c = &p->checker;
    Annotations notes = {0};
    parse_attributes(p, &notes);
    if (has_rule(p->context, RULE_FOR_VARIABLES_LEAK)) {
        Scope *own = c->scope;
        c->scope = own->parent;
        parse_simple_statement(p, &notes, true, declarations);
        c->scope = own;
        return NULL;
    }
    StmtList start = {0};
    parse_simple_statement(p, &notes, false, &start);
    if (start.count <= 1)
        return start.count ? start.items[0] : NULL;
    VEC_FOR (i, &start)
        append(p, declarations, start.items[i]);
    return NULL;
}

/* for = "for" "(" simple-statement [ condition ] ";" [ expression ] ")" statement */
static Stmt *parse_for(Parser *p, StmtList *declarations)
{
    Checker *c = &p->checker;
    Stmt *stmt = stmt_new(c, STMT_LOOP, advance(p)->loc);
    Loc open = expect(p, TOKEN_LEFT_PAREN);
    stmt->loop.start = parse_for_start(p, declarations);
    if (!at(p, TOKEN_SEMICOLON))
        stmt->loop.condition = check_condition(c, parse_condition(p, declarations));
    expect(p, TOKEN_SEMICOLON);
    if (!at(p, TOKEN_RIGHT_PAREN))
        stmt->loop.step = check_settle(c, parse_expression(p));
    expect_closing(p, TOKEN_RIGHT_PAREN, open);
    stmt->loop.body = parse_loop_body(p);
    return stmt;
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
        check_case(&p->checker, open, label->loc,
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
    scope_push(&p->checker, SCOPE_BLOCK);
    Loc brace = expect(p, TOKEN_LEFT_BRACE);
    while (!at(p, TOKEN_RIGHT_BRACE) && !at(p, TOKEN_END))
        parse_switch_item(p, open);
    expect_closing(p, TOKEN_RIGHT_BRACE, brace);
    scope_pop(&p->checker);
    unnest(p);
}

/* switch = "switch" "(" condition ")" ( "{" { switch-item } "}" | switch-item ) */
static Stmt *parse_switch(Parser *p, StmtList *declarations)
{
    Checker *c = &p->checker;
    Loc keyword = advance(p)->loc;
    OpenSwitch *open =
        check_begin_switch(c, keyword, parse_parenthesized_condition(p, declarations));
    bool was_in_switch = c->around.in_switch;
    c->around.in_switch = true;
    if (at(p, TOKEN_LEFT_BRACE))
        parse_switch_block(p, open);
    else if (!p->now.is_lost)
        parse_switch_item(p, open);
    c->around.in_switch = was_in_switch;
    return check_end_switch(c, open, declarations);
}

/* Each of these has a scope for what its header declares; those variables go before it. */
static void parse_control(Parser *p, const Annotations *notes, StmtList *into)
{
    Checker *c = &p->checker;
    Stmt *stmt = NULL;
    scope_push(c, SCOPE_BLOCK);
    switch (p->now.at.kind) {
    case TOKEN_IF: stmt = parse_if(p, into); break;
    case TOKEN_SWITCH: stmt = parse_switch(p, into); break;
    case TOKEN_WHILE: stmt = parse_while(p, into); break;
    case TOKEN_FOR: stmt = parse_for(p, into); break;
    default: stmt = parse_do(p); break;
    }
    scope_pop(c);
    stmt->notes =
        check_annotations(c, notes, stmt->kind == STMT_LOOP ? SUBJECT_LOOP : SUBJECT_BRANCH);
    append(p, into, stmt);
}

/* jump = ( "break" | "continue" | "discard" | "return" [ initializer | expression ] ) ";" */
static Stmt *parse_jump(Parser *p)
{
    Checker *c = &p->checker;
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

static void report_stray_label(Parser *p)
{
    const char *label = token_spelling(p->now.at.token);
    if (p->checker.around.in_switch) {
        diag_error(p->context, here(p), "'%s' inside a nested statement is not supported", label);
        diag_help(p->context, "put every label directly inside the braces of its switch");
    } else {
        diag_error(p->context, here(p), "'%s' is not inside a switch", label);
    }
    get_lost(p);
}

/* statement = attributes ( block | if | switch | while | for | do | jump | simple-statement ) */
static void parse_statement(Parser *p, StmtList *into)
{
    Annotations notes = {0};
    nest(p);
    parse_attributes(p, &notes);
    switch (p->now.at.kind) {
    case TOKEN_IF:
    case TOKEN_SWITCH:
    case TOKEN_WHILE:
    case TOKEN_FOR:
    case TOKEN_DO: parse_control(p, &notes, into); break;
    case TOKEN_LEFT_BRACE:
        check_annotations(&p->checker, &notes, SUBJECT_STATEMENT);
        append(p, into, parse_scoped_block(p));
        break;
    case TOKEN_BREAK:
    case TOKEN_CONTINUE:
    case TOKEN_DISCARD:
    case TOKEN_RETURN:
        check_annotations(&p->checker, &notes, SUBJECT_STATEMENT);
        append(p, into, parse_jump(p));
        break;
    case TOKEN_CASE:
    case TOKEN_DEFAULT: report_stray_label(p); break;
    default: parse_simple_statement(p, &notes, false, into);
    }
    unnest(p);
}
