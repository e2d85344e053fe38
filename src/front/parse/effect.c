/* The annotations of Direct3D's effect framework: `float gloss < string label = "Gloss"; > = 1;`.
 *
 * DXC skips whatever stands between the angle brackets, and tools put their own types there. So
 * nothing in them is an error: an item that reads as a constant is kept for reflection, and any
 * other is passed over. */
#include "front/parse/parser.h"

void skip_effect_annotations(Parser *p)
{
    Loc open = advance(p)->loc;
    for (uint32_t depth = 0; !at(p, TOKEN_END) && (depth || !at(p, TOKEN_GREATER)); advance(p)) {
        depth += at(p, TOKEN_LESS);
        depth -= at(p, TOKEN_GREATER);
        if (at(p, TOKEN_GREATER_EQUAL) && !depth)
            break;
    }
    expect_closing_angle(p, open);
}

/* The framework ignored letter case, so a string's type is spelled in many ways. */
static const Type *parse_item_type(Parser *p)
{
    if (peek(p, 2) != TOKEN_EQUAL || peek(p, 3) != TOKEN_STRING)
        return starts_type(p) ? parse_type_name(p).type : type_error();
    advance(p);
    return type_string();
}

/* effect-item = type-name identifier dimensions "=" initializer */
static void try_item(Parser *p, Declarator *d, const Token *start)
{
    ParseState before = p->now;
    p->now = (ParseState){.at = {start, (TokenKind)start->kind}, .stops_at_greater = true};
    uint32_t trial = diag_begin_trial(p->context);

    Declarator item = {.loc = here(p), .type = parse_item_type(p)};
    item.name = expect_name(p);
    parse_dimensions(p, &item);
    expect(p, TOKEN_EQUAL);
    Expr *value = parse_initializer(p);
    if (p->now.in_panic)
        diag_end_trial(p->context, p->now.panic_trial);
    else if (at(p, TOKEN_SEMICOLON) || at(p, TOKEN_GREATER) || at(p, TOKEN_GREATER_EQUAL))
        check_effect_annotation(p->checker, d, item.name, item.type, value);

    diag_end_trial(p->context, trial);
    p->peeked.from = NULL;
    p->now = before;
}

/* Whether reading this token would outlast the trial, by declaring a type or by asking for an
 * instance of a template, whose errors are reported later. */
static bool leaves_trace(const Parser *p, const Token *token)
{
    if (token->kind == TOKEN_STRUCT || token->kind == TOKEN_CLASS || token->kind == TOKEN_ENUM)
        return true;
    bool is_applied = token[1].kind == TOKEN_LEFT_PAREN || token[1].kind == TOKEN_LESS;
    return is_applied && token_is_word(token) && check_names_own_code(p->checker, token->text);
}

static bool may_try_item(const Parser *p, const Token *start)
{
    for (const Token *token = start; token < p->now.at.token && token->kind != TOKEN_SEMICOLON;
         token++) {
        if (leaves_trace(p, token))
            return false;
    }
    return token_is_word(start);
}

/* effect-annotations = "<" { effect-item ";" } ">" */
void parse_effect_annotations(Parser *p, Declarator *d)
{
    const Token *open = p->now.at.token;
    skip_effect_annotations(p);
    for (const Token *token = open; !p->now.in_panic && token + 1 < p->now.at.token; token++) {
        if ((token == open || token->kind == TOKEN_SEMICOLON) && may_try_item(p, token + 1))
            try_item(p, d, token + 1);
    }
}
