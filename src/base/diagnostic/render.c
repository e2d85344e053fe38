/* Diagnostics as text: the message, the source line, and a caret under the place. */
#include "base/diagnostic/render.h"

#include "base/unicode.h"

#include <string.h>

static const struct {
    const char *label, *colour;
} severities[] = {
    [SEVERITY_ERROR] = {"error", "\033[1;31m"},
    [SEVERITY_WARNING] = {"warning", "\033[1;35m"},
    [SEVERITY_NOTE] = {"note", "\033[1;36m"},
    [SEVERITY_HELP] = {"help", "\033[1;32m"},
};

#define BOLD "\033[1m"
#define CARET "\033[1;32m"
#define PLAIN "\033[0m"

/* How much of a long line is shown on each side of the caret. */
enum { MARGIN = 100 };

typedef struct {
    Text *text;
    bool for_visual_studio, colour;
} Renderer;

const char *severity_name(Severity severity)
{
    return severities[severity].label;
}

static uint32_t token_length(const char *text, uint32_t available)
{
    uint32_t length = 1;
    if (ascii_is_word(text[0])) {
        while (length < available &&
               (ascii_is_word(text[length]) || (ascii_is_digit(text[0]) && text[length] == '.')))
            length++;
    } else if (text[0] == '"') {
        const char *closing = memchr(text + 1, '"', available - 1);
        length = closing ? (uint32_t)(closing - text) + 1 : available;
    } else if (text[0] && strchr("+-*/%&|^<>=!:", text[0])) {
        /* An operator may be doubled, and may end in `=`, as `<<=` does both. */
        if (length < available && text[length] == text[0])
            length++;
        if (length < available && text[length] == '=')
            length++;
    } else {
        length = MAX(utf8_length(text, available), 1);
    }
    return length;
}

uint32_t diag_end_column(const Position *at)
{
    if (!at->source || at->column > at->line_length)
        return at->column;
    uint32_t before = at->column - 1;
    return at->column + token_length(at->line_text + before, at->line_length - before);
}

static void paint(const Renderer *r, const char *escape)
{
    if (r->colour)
        text_append(r->text, escape);
}

static bool continues_character(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

/* A control character in a shader must not reach the terminal. */
static void append_visible(Text *text, char c)
{
    bool is_control = ((unsigned char)c < ' ' && c != '\t') || c == 0x7F;
    text_append_char(text, (char)(is_control ? ' ' : c));
}

static void append_words(Text *text, const char *words)
{
    for (; *words; words++)
        append_visible(text, *words);
}

static void render_excerpt(const Renderer *r, const Position *at)
{
    Text *text = r->text;
    uint32_t caret = MIN(at->column - 1, at->line_length);
    uint32_t start = caret > MARGIN ? caret - MARGIN : 0;
    uint32_t end = MIN(at->line_length, caret + MARGIN);
    while (start < caret && continues_character(at->line_text[start]))
        start++;
    while (end > caret && end < at->line_length && continues_character(at->line_text[end]))
        end--;

    uint32_t line_start = text->length;
    text_format(text, "%5u | %s", at->line, start ? "..." : "");
    uint32_t gutter = text->length - line_start - (start ? 5 : 2);
    for (uint32_t i = start; i < end; i++)
        append_visible(text, at->line_text[i]);
    text_append(text, end < at->line_length ? "...\n" : "\n");

    text_repeat(text, ' ', gutter);
    text_append(text, start ? "|    " : "| ");
    for (uint32_t i = start; i < caret; i++) {
        if (!continues_character(at->line_text[i]))
            text_append_char(text, at->line_text[i] == '\t' ? '\t' : ' ');
    }
    paint(r, CARET);
    text_append_char(text, '^');
    paint(r, PLAIN);
    text_append_char(text, '\n');
}

static void render_heading(const Renderer *r, const Diagnostic *diagnostic, const Position *at)
{
    Text *text = r->text;
    bool is_main = !diag_is_note(diagnostic);
    paint(r, BOLD);
    if (at->source) {
        append_words(text, at->path);
        text_format(text, r->for_visual_studio ? "(%u,%u): " : ":%u:%u: ", at->line, at->column);
    } else {
        text_append(text, is_main ? "hlspv: " : "  ");
    }
    paint(r, severities[diagnostic->severity].colour);
    text_format(text, "%s: ", severities[diagnostic->severity].label);
    paint(r, is_main ? PLAIN BOLD : PLAIN);
    append_words(text, diagnostic->message);
    if (diagnostic->group)
        text_format(text, " [-W%s]", diagnostic->group);
    paint(r, PLAIN);
    text_append_char(text, '\n');
}

void diag_render(Text *text, DiagnosticList diagnostics, bool for_visual_studio, bool colour)
{
    Renderer r = {text, for_visual_studio, colour};
    VEC_FOR (i, &diagnostics) {
        Position at = source_position(text->context, diagnostics.items[i].loc);
        render_heading(&r, &diagnostics.items[i], &at);
        if (at.source)
            render_excerpt(&r, &at);
    }
}
