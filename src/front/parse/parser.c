/* The parser's entry points, and what every rule uses: expecting tokens, reporting syntax errors,
 * and recovering from them. */
#include "front/parse/parser.h"

#include "front/parse/parse.h"

#include <string.h>

static const struct {
    const char *spelling;
    Qualifiers qualifiers;
} word_table[] = {
    {"", 0}, /* WORD_NONE */
#define WORD(id, spelling, qualifiers) {spelling, qualifiers},
#include "front/parse/words.def"
#undef WORD
};

/* Fills `p->words`, the map from names to contextual keywords, so that testing a token takes no
 * string comparison. The vector is used up to its capacity, and its other items are zero, or
 * WORD_NONE. */
static void mark_words(Parser *p)
{
    for (uint32_t row = WORD_NONE + 1; row < COUNT_OF(word_table); row++) {
        uint32_t id = name_of(p->context, word_table[row].spelling)->id;
        VEC_RESERVE(p->context, &p->words, id + 1);
        p->words.items[id] = (uint8_t)row;
    }
}

Qualifiers word_qualifiers(ContextualWord word)
{
    return word_table[word].qualifiers;
}

/* `center` and `shared` are accepted as modifiers, and have no effect. */
bool word_is_modifier(ContextualWord word)
{
    return word_table[word].qualifiers || word == WORD_CENTER || word == WORD_SHARED;
}

void rewind_to(Parser *p, Cursor cursor)
{
    if (!p->now.in_panic)
        p->now.at = cursor;
}

void begin_panic(Parser *p)
{
    if (p->now.in_panic)
        return;
    p->now.in_panic = true;
    p->now.panic_trial = diag_begin_trial(p->context);
    p->now.at.kind = TOKEN_END;
}

static void report_expected(Parser *p, Loc loc, const char *what)
{
    if (at(p, TOKEN_END))
        diag_error(p->context, loc, "expected %s at the end of the file", what);
    else
        diag_error(p->context, loc, "expected %s before '%s'", what,
                   token_spelling(p->now.at.token));
    explain_foreign_form(p);
}

/* The Loc just after the previous token, or that token's own Loc if a macro made it. */
static Loc previous_end(Parser *p)
{
    return p->now.at.token == p->tokens ? here(p) : token_end(p->context, p->now.at.token - 1);
}

void expected(Parser *p, const char *what)
{
    if (!p->now.in_panic)
        report_expected(p, at(p, TOKEN_END) ? previous_end(p) : here(p), what);
    begin_panic(p);
}

static const char *quoted(Parser *p, TokenKind kind)
{
    return string_format(p->context, "'%s'", token_kind_spelling(kind));
}

/* For an editor, the checker records which scope is in force after each `{`, and in `recover`,
 * after each statement or declaration. */
Loc expect(Parser *p, TokenKind kind)
{
    Loc loc = here(p);
    if (!accept(p, kind))
        expected(p, quoted(p, kind));
    else if (kind == TOKEN_LEFT_BRACE)
        check_sight_scope(p->checker, loc);
    return loc;
}

static void report_unclosed(Parser *p, TokenKind kind, Loc open)
{
    report_expected(p, at(p, TOKEN_END) ? previous_end(p) : here(p), quoted(p, kind));
    diag_note(p->context, open, "to close this");
    if (at(p, TOKEN_SEMICOLON))
        diag_fix(p->context, here(p), "", token_kind_spelling(kind));
    begin_panic(p);
}

Loc expect_closing(Parser *p, TokenKind kind, Loc open)
{
    Loc loc = here(p);
    if (!accept(p, kind) && !p->now.in_panic)
        report_unclosed(p, kind, open);
    return loc;
}

/* A semicolon that is missing at the end of a line or before a `}` is reported, and parsing goes on
 * as if it were there. */
void expect_semicolon(Parser *p)
{
    if (accept(p, TOKEN_SEMICOLON) || p->now.in_panic)
        return;
    report_expected(p, previous_end(p), "';'");
    if (p->now.at.token->flags & TOKEN_STARTS_LINE || at(p, TOKEN_RIGHT_BRACE))
        diag_fix(p->context, previous_end(p), "", ";");
    else
        begin_panic(p);
}

const Name *expect_name(Parser *p)
{
    if (is_name(p->now.at.kind))
        return advance(p)->text;
    if (!p->now.in_panic && token_is_word(p->now.at.token)) {
        diag_error(p->context, here(p), "'%s' is a keyword, and cannot be used as a name",
                   token_spelling(p->now.at.token));
        begin_panic(p);
    }
    expected(p, "a name");
    return name_of(p->context, "?");
}

/* The token after the statement or declaration that begins at `start` and holds `error`. The scan
 * starts at `start` so that it knows which braces are open. The statement goes on past a `;` or `}`
 * that `else` follows, and past a `}` that `;` or `,` follows, as in `int a[] = {1}, b;`. */
static const Token *synchronization_point(const Token *start, const Token *error)
{
    uint32_t braces = 0;
    bool in_header = false;   /* of a `for`, whose semicolons end nothing */
    uint32_t parentheses = 0; /* those that are open in that header */
    const Token *token = start;
    for (; token->kind != TOKEN_END; token++) {
        switch (token->kind) {
        case TOKEN_FOR: in_header = braces == 0; break;
        case TOKEN_LEFT_PAREN:
            if (in_header)
                parentheses++;
            break;
        case TOKEN_RIGHT_PAREN:
            if (parentheses)
                parentheses--;
            in_header = parentheses > 0;
            break;
        case TOKEN_LEFT_BRACE:
            braces++;
            in_header = false;
            break;
        case TOKEN_RIGHT_BRACE:
            /* Leave the enclosing list its `}`, but never go back to before the error. */
            if (!braces)
                return MAX(token, error);
            braces--;
            if (!braces && token >= error && token[1].kind != TOKEN_ELSE &&
                token[1].kind != TOKEN_SEMICOLON && token[1].kind != TOKEN_COMMA)
                return token + 1;
            break;
        case TOKEN_SEMICOLON:
            if (!braces && !in_header && token >= error && token[1].kind != TOKEN_ELSE)
                return token + 1;
            break;
        default: break;
        }
    }
    return token;
}

static void resynchronize(Parser *p, const Token *start)
{
    const Token *token = synchronization_point(start, p->now.at.token);
    p->now.at.token = token;
    if (token->kind == TOKEN_END)
        return; /* stay in panic mode, or every open brace would be reported too */
    diag_end_trial(p->context, p->now.panic_trial);
    p->now = (ParseState){.at = {token, (TokenKind)token->kind}};
}

void recover(Parser *p, const Token *start)
{
    if (p->now.in_panic)
        resynchronize(p, start);
    if (p->now.at.token > start && !p->now.in_panic)
        check_sight_scope(p->checker, p->now.at.token[-1].loc);
}

void skip_brackets(Parser *p)
{
    if (p->now.in_panic)
        return;
    TokenKind opening = p->now.at.kind;
    TokenKind closing = opening == TOKEN_LEFT_BRACE ? TOKEN_RIGHT_BRACE : TOKEN_RIGHT_PAREN;
    Loc open = advance(p)->loc;
    const Token *token = p->now.at.token;
    for (uint32_t depth = 1; token->kind != TOKEN_END; token++) {
        if (token->kind == opening)
            depth++;
        else if (token->kind == closing)
            depth--;
        if (depth == 0)
            break;
    }
    rewind_to(p, (Cursor){token, (TokenKind)token->kind});
    expect_closing(p, closing, open);
}

void skip_declaration(Parser *p)
{
    while (!at(p, TOKEN_SEMICOLON) && !at(p, TOKEN_RIGHT_BRACE) && !at(p, TOKEN_END)) {
        if (at(p, TOKEN_LEFT_PAREN)) {
            skip_brackets(p);
        } else if (at(p, TOKEN_LEFT_BRACE)) {
            skip_brackets(p);
            if (!at(p, TOKEN_COMMA) && !at(p, TOKEN_SEMICOLON))
                return;
        } else {
            advance(p);
        }
    }
    expect_semicolon(p);
}

static void read_from(Parser *p, Tokens tokens, uint32_t index)
{
    p->tokens = tokens.items;
    p->last = &VEC_LAST(&tokens);
    p->now.at = (Cursor){&tokens.items[index], (TokenKind)tokens.items[index].kind};
}

Parser *parse_begin(Context *context, Tokens tokens)
{
    Parser *p = NEW(context, Parser);
    p->context = context;
    read_from(p, tokens, 0);
    mark_words(p);
    p->checker = check_begin_unit(context, (Replayer){p, parse_replay});
    return p;
}

/* Accepts the end of the input, and what usually begins a declaration: a word, or the `[` of an
 * attribute. Some other punctuators can continue a declaration past its `;` or `}`. To refuse too
 * much is safe, since it only forgoes a snapshot. */
static bool may_pause_at(const Token *token)
{
    return token_is_word(token) || token->kind == TOKEN_LEFT_BRACKET || token->kind == TOKEN_END;
}

bool parse_may_pause_at(Tokens tokens, uint32_t index)
{
    return index == tokens.count || may_pause_at(&tokens.items[index]);
}

static void finish_unit(Parser *p)
{
    if (p->now.in_panic)
        diag_end_trial(p->context, p->now.panic_trial);
    p->unit = check_end_unit(p->checker);
}

bool parse_up_to(Parser *p, uint32_t index)
{
    while (token_index(p) < index && !at(p, TOKEN_END)) {
        if (at(p, TOKEN_RIGHT_BRACE))
            diag_error(p->context, advance(p)->loc, "this '}' closes nothing");
        else
            parse_outer_declaration(p);
    }
    if (index <= (uint32_t)(p->last - p->tokens))
        return token_index(p) == index && !p->now.in_panic && may_pause_at(p->now.at.token);
    if (!p->unit)
        finish_unit(p);
    return !p->now.in_panic;
}

void parse_move(Parser *p, Context *context, Tokens tokens)
{
    assert(p->tokens == tokens.items);
    p->context = context;
    read_from(p, tokens, token_index(p));
    check_move(p->checker, context);
}

Unit *parse_end(Parser *p)
{
    parse_up_to(p, UINT32_MAX);
    return p->unit;
}
