/* Finds the braces that have no partner. Counting shows only that one is missing, and the parser
 * would notice at the end of the file, after reporting every later function as a mistake.
 * Indentation shows where it belongs: a block has ended once a line is indented no deeper than the
 * line that opened it. */
#include "front/parse/parse.h"

typedef struct {
    const Token *token;
    uint32_t indentation; /* of the first line of its statement */
    bool is_flat;         /* what it holds is not indented, so its lines tell nothing */
} OpenBrace;

typedef struct {
    Context *context;
    Tokens mended;
    VEC(OpenBrace) open;
    uint32_t missing, spare; /* how many closing braces are lacking, and how many are surplus */
    const Token *first;      /* the first brace that counting shows to have no partner */
} Mender;

static uint32_t indentation_of(Context *context, const Token *token)
{
    enum { TAB = 4 };
    Position at = source_position(context, token->loc);
    uint32_t width = 0;
    for (const char *c = at.line_text; c && (*c == ' ' || *c == '\t'); c++)
        width = *c == '\t' ? (width / TAB + 1) * TAB : width + 1;
    return width;
}

static void count_braces(Mender *m, Tokens tokens)
{
    const Token *outermost = NULL;
    VEC_FOR (i, &tokens) {
        const Token *token = &tokens.items[i];
        if (token->kind == TOKEN_LEFT_BRACE && m->missing++ == 0)
            outermost = token;
        else if (token->kind == TOKEN_RIGHT_BRACE && m->missing)
            m->missing--;
        else if (token->kind == TOKEN_RIGHT_BRACE && m->spare++ == 0)
            m->first = token;
    }
    m->first = m->missing ? outermost : m->first;
}

/* Whether the indentation shows that the block ended before this token. A line that continues a
 * statement, or is in another file, may be indented in any way. */
static bool has_ended(Context *context, const OpenBrace *open, const Token *token,
                      const Token *statement)
{
    if (token->kind == TOKEN_END)
        return true;
    if (token != statement || !(token->flags & TOKEN_STARTS_LINE) ||
        source_at(context, token->loc) != source_at(context, open->token->loc))
        return false;
    uint32_t indentation = indentation_of(context, token);
    if (token->kind == TOKEN_RIGHT_BRACE)
        return indentation < open->indentation;
    return !open->is_flat && indentation <= open->indentation && token->kind != TOKEN_CASE &&
           token->kind != TOKEN_DEFAULT;
}

static void close_brace(Mender *m, const Token *next)
{
    Context *context = m->context;
    OpenBrace brace = VEC_POP(&m->open);
    Loc end = token_end(context, next - 1);
    if (next->kind == TOKEN_END)
        diag_error(context, end, "expected '}' at the end of the file");
    else
        diag_error(context, end, "expected '}' before '%s'", token_spelling(next));
    diag_note(context, brace.token->loc, "to close this");
    diag_fix(context, end, "", string_format(context, "\n%*s}", (int)brace.indentation, ""));
    if (m->open.count && next->kind != TOKEN_END)
        diag_note(context, m->open.items[0].token->loc, "or else this is never closed");
    VEC_PUSH(context, &m->mended, (Token){TOKEN_RIGHT_BRACE, 0, next->loc, NULL});
    m->missing--;
}

/* Whether a block's contents are not indented. A namespace's often are not. Another block counts as
 * flat if its first line is not indented and is a statement, as opposed to the head of the next
 * function. */
static bool is_flat(Context *context, const Token *statement, const Token *brace,
                    uint32_t indentation)
{
    if (statement->kind == TOKEN_NAMESPACE || source_expansion(context, brace->loc))
        return true;
    const Token *next = brace + 1;
    if (!(next->flags & TOKEN_STARTS_LINE) || indentation_of(context, next) > indentation)
        return false;
    while (next->kind != TOKEN_END && !token_ends_statement(next))
        next++;
    return next->kind == TOKEN_SEMICOLON;
}

/* A `}` that is deeper than the block that it would close was meant for a `{` that is not there. */
static bool is_spare(const Mender *m, const Token *token)
{
    Context *context = m->context;
    return token->kind == TOKEN_RIGHT_BRACE && m->spare && token->flags & TOKEN_STARTS_LINE &&
           m->open.count && source_at(context, token->loc) == source_at(context, m->first->loc) &&
           indentation_of(context, token) > VEC_LAST(&m->open).indentation;
}

static void take_token(Mender *m, const Token *token, const Token *statement)
{
    Context *context = m->context;
    if (is_spare(m, token)) {
        diag_error(context, token->loc, "this '}' closes nothing");
        diag_help(context, "by the indentation, a '{' is missing above it");
        m->spare--;
        return;
    }
    if (token->kind == TOKEN_LEFT_BRACE && (m->spare || token >= m->first)) {
        uint32_t indentation = indentation_of(context, statement);
        VEC_PUSH(context, &m->open,
                 (OpenBrace){token, indentation, is_flat(context, statement, token, indentation)});
    } else if (token->kind == TOKEN_RIGHT_BRACE && m->open.count) {
        m->open.count--;
    }
    VEC_PUSH(context, &m->mended, *token);
}

Tokens parse_mend_braces(Context *context, Tokens tokens)
{
    Mender m = {.context = context};
    count_braces(&m, tokens);
    if (!m.first)
        return (Tokens){0};
    m.spare = m.missing ? 0 : m.spare;
    const Token *statement = tokens.items;
    for (const Token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        while (m.missing && m.open.count &&
               has_ended(context, &VEC_LAST(&m.open), token, statement))
            close_brace(&m, token);
        take_token(&m, token, statement);
        bool is_label = statement->kind == TOKEN_CASE || statement->kind == TOKEN_DEFAULT;
        if (token_ends_statement(token) || (is_label && token->kind == TOKEN_COLON))
            statement = token + 1;
    }
    return m.mended.count == tokens.count ? (Tokens){0} : m.mended;
}
