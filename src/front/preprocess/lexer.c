/* Drives the scanner over spaces, comments and splices. Most bytes of a real shader are comments,
 * inactive regions and bodies of unused macros, so those are skipped with the C library's block
 * searches and never become tokens. */

#include "front/preprocess/lexer.h"

#include "base/text.h"
#include "base/unicode.h"
#include "front/preprocess/quick.h"
#include "front/preprocess/scan.h"

#include <string.h>

static Loc loc_of(const Lexer *lexer, const char *at)
{
    if (lexer->fixed_loc)
        return lexer->fixed_loc;
    return lexer->start + (Loc)(at - lexer->bytes);
}

const uint8_t quick_bytes[256] = {
    [' '] = QUICK_BLANK,
    ['\t'] = QUICK_BLANK,
    ['\r'] = QUICK_BLANK,
    ['('] = QUICK_ALONE | TOKEN_LEFT_PAREN,
    [')'] = QUICK_ALONE | TOKEN_RIGHT_PAREN,
    ['['] = QUICK_ALONE | TOKEN_LEFT_BRACKET,
    [']'] = QUICK_ALONE | TOKEN_RIGHT_BRACKET,
    ['{'] = QUICK_ALONE | TOKEN_LEFT_BRACE,
    ['}'] = QUICK_ALONE | TOKEN_RIGHT_BRACE,
    [','] = QUICK_ALONE | TOKEN_COMMA,
    [';'] = QUICK_ALONE | TOKEN_SEMICOLON,
    ['?'] = QUICK_ALONE | TOKEN_QUESTION,
    ['~'] = QUICK_ALONE | TOKEN_TILDE,
    ['!'] = TOKEN_BANG,
    ['%'] = TOKEN_PERCENT,
    ['^'] = TOKEN_CARET,
    ['&'] = QUICK_CONTINUES | TOKEN_AMPERSAND,
    ['*'] = QUICK_CONTINUES | TOKEN_STAR,
    ['+'] = QUICK_CONTINUES | TOKEN_PLUS,
    ['-'] = QUICK_CONTINUES | TOKEN_MINUS,
    ['.'] = QUICK_CONTINUES | TOKEN_DOT,
    ['/'] = QUICK_CONTINUES | TOKEN_SLASH,
    [':'] = QUICK_CONTINUES | TOKEN_COLON,
    ['<'] = QUICK_CONTINUES | TOKEN_LESS,
    ['='] = QUICK_CONTINUES | TOKEN_EQUAL,
    ['>'] = QUICK_CONTINUES | TOKEN_GREATER,
    ['|'] = QUICK_CONTINUES | TOKEN_BAR,
    ['#'] = QUICK_CONTINUES | TOKEN_HASH,
    ['\\'] = QUICK_CONTINUES,
};

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

const char *skip_splices(const char *at)
{
    for (const char *end; *at == '\\' && scan(at, &end) == SCAN_SPLICE;)
        at = end;
    return at;
}

/* Whether a backslash, at or after `start`, joins this line feed to the next line. */
static bool is_spliced(const char *start, const char *line_feed)
{
    while (line_feed > start && is_blank(line_feed[-1]))
        line_feed--;
    return line_feed > start && line_feed[-1] == '\\';
}

/* Whether the backslash may really be the second byte of a letter in Shift-JIS, GBK or Big5. That
 * is so if it follows a byte outside ASCII, and the comment is not valid UTF-8. */
static bool may_end_a_letter(const char *comment, const char *backslash)
{
    if ((unsigned char)backslash[-1] <= 0x80)
        return false;
    for (uint32_t length; comment < backslash; comment += length) {
        if ((length = utf8_length(comment, (size_t)(backslash - comment))) == 0)
            return true;
    }
    return false;
}

/* Warns that a splice makes the line after `line_feed` part of a `//` comment. A plain backslash is
 * reported only in active code. One that the author probably cannot see is reported in directives
 * and inactive regions too. */
static void lint_swallowed_line(const Lexer *lexer, const char *comment, const char *line_feed,
                                bool is_in_code)
{
    Context *context = lexer->context;
    const char *next = line_feed + 1 + strspn(line_feed + 1, " \t\r"), *backslash = line_feed;
    if (!*next || *next == '\n' || strncmp(next, "//", 2) == 0)
        return;
    while (*backslash != '\\')
        backslash--;
    if (backslash[1] == ' ' || backslash[1] == '\t') {
        diag_warning(context, WARNING_SPACED_BACKSLASH, loc_of(lexer, backslash),
                     "this backslash makes the next line part of the comment, though space "
                     "follows it");
    } else if (may_end_a_letter(comment, backslash)) {
        diag_warning(context, WARNING_BACKSLASH_IN_LETTER, loc_of(lexer, backslash),
                     "this comment is not UTF-8, and its last byte is either half of a letter, as "
                     "in Shift-JIS, or a backslash that makes the next line part of the comment");
        diag_help(context, "save the file as UTF-8, or end the comment with a full stop");
    } else if (is_in_code) {
        diag_warning(context, WARNING_SPLICED_COMMENT, loc_of(lexer, next),
                     "the backslash above makes this line part of a comment");
    }
}

static const char *skip_line_comment(const Lexer *lexer, const char *at, bool is_in_code)
{
    for (;;) {
        const char *line_feed = memchr(at, '\n', (size_t)(lexer->end - at));
        if (!line_feed)
            return lexer->end;
        if (!is_spliced(at, line_feed))
            return line_feed;
        lint_swallowed_line(lexer, at, line_feed, is_in_code);
        at = line_feed + 1;
    }
}

static const char *skip_block_comment(const Lexer *lexer, const char *opening, const char *at,
                                      bool is_in_code)
{
    while ((at = memchr(at, '*', (size_t)(lexer->end - at))) != NULL) {
        if (at[-1] == '/' && at[1] != '/' && at - 1 > opening + 1 && is_in_code)
            diag_warning(lexer->context, WARNING_NESTED_COMMENT, loc_of(lexer, at - 1),
                         "comments do not nest, so this opens none");
        while (*at == '*')
            at++;
        at = skip_splices(at);
        if (*at == '/')
            return at + 1;
    }
    diag_error(lexer->context, loc_of(lexer, opening), "this comment is never closed");
    diag_help(lexer->context, "end it with '*/'");
    return lexer->end;
}

/* Copies up to `room` bytes, leaving out splices, and returns where it stopped in the source. */
static const char *unsplice(const char *at, char *copy, size_t room)
{
    for (; room && *(at = skip_splices(at)); room--)
        *copy++ = *at++;
    *copy = '\0';
    return at;
}

/* Scans a token that may have a splice inside. The scanner knows nothing of those, so it runs on a
 * copy without them, which is doubled until it holds the whole token. */
static int scan_spliced(Context *context, const char *start, const char **end, const Name **text)
{
    enum { LOOKAHEAD = 8 };
    char small[64], *copy = small;
    for (size_t room = sizeof small - 1;; room *= 2, copy = arena_allocate(context, room + 1)) {
        bool is_whole = *unsplice(start, copy, room) == '\0' || strchr(copy, '\n');
        const char *copy_end;
        int kind = scan(copy, &copy_end);
        size_t length = (size_t)(copy_end - copy);
        if (is_whole || length + LOOKAHEAD < room) {
            *text = name_intern(context, copy, length);
            *end = unsplice(start, copy, length);
            return kind;
        }
    }
}

static bool may_hold_splice(int kind, const char *start, const char *end)
{
    if (kind == TOKEN_STRING || kind == TOKEN_CHARACTER)
        return memchr(start, '\n', (size_t)(end - start)) != NULL;
    return scan_is_token(kind) && *end == '\\';
}

static Token make_token(Lexer *lexer, int kind, const char *start, const Name *text)
{
    Token token = {(uint16_t)kind, lexer->flags, loc_of(lexer, start), NULL};
    if (!token_kind_is_punctuator(kind)) {
        token.text =
            text ? text : name_intern(lexer->context, start, (size_t)(lexer->cursor - start));
        /* With its kind remembered, quick.h can lex this spelling next time without the scanner. */
        ((Name *)token.text)->token_kind = (uint16_t)kind;
    }
    lexer->flags = 0;
    return token;
}

Token lexer_scan(Lexer *lexer, bool stops_at_line_end)
{
    const char *start = lexer->cursor, *end;
    const Name *text = NULL;
    int kind = scan(start, &end);
    if (may_hold_splice(kind, start, end))
        kind = scan_spliced(lexer->context, start, &end, &text);
    bool is_end =
        kind == SCAN_NEWLINE ? stops_at_line_end : !scan_is_token(kind) && start == lexer->end;
    if (is_end)
        return (Token){TOKEN_END, 0, loc_of(lexer, start), NULL};
    lexer->cursor = end;
    if (scan_is_token(kind) || kind == SCAN_ZERO_BYTE)
        return make_token(lexer, kind == SCAN_ZERO_BYTE ? TOKEN_STRAY : kind, start, text);

    if (kind == SCAN_LINE_COMMENT)
        lexer->cursor = skip_line_comment(lexer, end, !stops_at_line_end);
    else if (kind == SCAN_BLOCK_COMMENT)
        lexer->cursor = skip_block_comment(lexer, start, end, !stops_at_line_end);
    else if (kind == SCAN_NEWLINE)
        lexer->flags |= TOKEN_STARTS_LINE;
    if (kind != SCAN_SPLICE)
        lexer->flags |= TOKEN_FOLLOWS_SPACE;
    return (Token){.kind = SCAN_SPACE};
}

#ifndef NDEBUG
bool quick_agrees_with_scanner(QuickLexer before, QuickLexer after, bool stops_at_line_end,
                               Token token)
{
    Lexer lexer = {before.context, before.bytes, before.cursor, before.end,
                   before.start,   before.flags, NO_LOC};
    Token scanned;
    do
        scanned = lexer_scan(&lexer, stops_at_line_end);
    while (scanned.kind == SCAN_SPACE);
    return scanned.kind == token.kind && scanned.flags == token.flags && scanned.loc == token.loc &&
           scanned.text == token.text && lexer.cursor == after.cursor && lexer.flags == after.flags;
}
#endif

static Token lex(Lexer *lexer, bool stops_at_line_end)
{
    for (Token token;;) {
        QuickLexer quick = quick_begin(lexer);
        bool is_lexed = !lexer->fixed_loc && quick_next(&quick, stops_at_line_end, &token);
        quick_end(&quick, lexer);
        if (is_lexed || (token = lexer_scan(lexer, stops_at_line_end)).kind != SCAN_SPACE)
            return token;
    }
}

Lexer lexer_start(Context *context, const Source *source)
{
    return (Lexer){.context = context,
                   .bytes = source->bytes,
                   .cursor = source->bytes,
                   .end = source->bytes + source->length,
                   .start = source->start,
                   .flags = TOKEN_STARTS_LINE};
}

Loc lexer_loc(const Lexer *lexer)
{
    return loc_of(lexer, lexer->cursor);
}

void lexer_return_to(Lexer *lexer, Token token)
{
    lexer->cursor = lexer->bytes + (token.loc - lexer->start);
    lexer->flags = token.flags;
}

Token lexer_next(Lexer *lexer)
{
    return lex(lexer, false);
}

Token lexer_next_in_line(Lexer *lexer)
{
    return lex(lexer, true);
}

void lexer_skip_space(Lexer *lexer)
{
    const char *at = lexer->cursor;
    for (;;) {
        while (is_blank(*at) || *at == '\f' || *at == '\v')
            at++;
        if (at[0] == '/' && at[1] == '*')
            at = skip_block_comment(lexer, at, at + 2, false);
        else if (*at == '\\' && skip_splices(at) != at)
            at = skip_splices(at);
        else
            break;
    }
    lexer->cursor = at;
}

void lexer_skip_line(Lexer *lexer)
{
    const char *start = lexer->cursor, *at = start;
    if (*at == '\n')
        return;
    while (at += strcspn(at, "\n/\"'"), at != lexer->end) {
        if (*at == '\n' && !is_spliced(start, at))
            break;
        if (at[0] == '/' && at[1] == '/') {
            at = skip_line_comment(lexer, at, false);
            break;
        }
        if (at[0] == '/' && at[1] == '*')
            at = skip_block_comment(lexer, at, at + 2, false);
        else if (*at == '"' || *at == '\'')
            scan(at, &at);
        else
            at++;
    }
    lexer->cursor = at;
}

/* From the start of a line, skips whole lines that have no `#` and open no block comment, since
 * they can neither be a directive nor hide one. */
static const char *skip_plain_lines(const char *start)
{
    const char *at = start;
    at += strcspn(at, "#/");
    while (at[0] == '/' && at[1] != '*')
        at += 1 + strcspn(at + 1, "#/");
    /* Go back to the start of the line that holds what was found. */
    while (at > start && (at[-1] != '\n' || is_spliced(start, at - 1)))
        at--;
    return at;
}

bool lexer_skip_to_directive(Lexer *lexer)
{
    for (;;) {
        lexer_skip_line(lexer);
        if (lexer->cursor == lexer->end)
            return false;
        lexer->cursor++;
        if (*lexer->cursor != '#')
            lexer->cursor = skip_plain_lines(lexer->cursor);
        lexer_skip_space(lexer);
        if (*lexer->cursor == '#') {
            lexer->cursor++;
            return true;
        }
    }
}
