/* Prints the preprocessed tokens as source text, for -P. Blank lines and #line directives keep each
 * token on its original line, and pragmas are written out again, so that the text compiles as the
 * original does. */

#include "front/preprocess/preprocessor.h"
#include "front/preprocess/scan.h"

#include <string.h>

enum { PACKING = TOKEN_PACKS_ROWS | TOKEN_PACKS_COLUMNS, MOST_BLANK_LINES = 8 };

typedef struct {
    Text *text;
    /* The file and line that a reader of the text would take the current line for. A null path
     * means that they are unknown, and forces a #line. */
    const char *path;
    uint32_t line;
    uint32_t matrix_order;   /* the PACKING flags that the printed pragmas have put in force */
    uint32_t previous_start; /* the offset in the text of the line's latest token */
    bool is_line_empty;
} TokenPrinter;

static void end_line(TokenPrinter *printer)
{
    text_append_char(printer->text, '\n');
    printer->line++;
    printer->is_line_empty = true;
}

static void end_line_unless_empty(TokenPrinter *printer)
{
    if (!printer->is_line_empty)
        end_line(printer);
}

/* Moves the output to a source line: with blank lines if it is a little further on in the same
 * file, and otherwise with #line. A new line gets the indentation that it has in the source. */
static void move_to(TokenPrinter *printer, Position position)
{
    bool is_near = printer->path && strcmp(printer->path, position.path) == 0 &&
                   position.line >= printer->line &&
                   position.line - printer->line <= MOST_BLANK_LINES;
    if (is_near) {
        while (printer->line < position.line)
            end_line(printer);
    } else {
        end_line_unless_empty(printer);
        text_format(printer->text, "#line %u %s\n", position.line,
                    string_literal(printer->text->context, position.path)->text);
        printer->path = position.path;
        printer->line = position.line;
    }
    if (printer->is_line_empty)
        text_append_bytes(printer->text, position.line_text, strspn(position.line_text, " \t"));
}

/* The preprocessor keeps #pragma pack_matrix only as a flag on each later token, so the pragma is
 * printed where that flag changes. No pragma clears the flag, so `matrix_order` is never zero. */
static void print_matrix_order(TokenPrinter *printer, uint32_t matrix_order)
{
    end_line_unless_empty(printer);
    text_format(printer->text, "#pragma pack_matrix(%s)\n",
                matrix_order == TOKEN_PACKS_ROWS ? "row_major" : "column_major");
    printer->matrix_order = matrix_order;
    printer->path = NULL; /* the pragma took a line that the source does not have here */
}

/* Whether the token, with no space before it, would merge with the line's latest, as `-` and `-`
 * from a macro would. The token is appended on trial, to see if the scanner still ends the earlier
 * one at the same place. */
static bool would_merge(TokenPrinter *printer, const Token *token)
{
    Text *text = printer->text;
    uint32_t start = text->length;
    const char *end;
    text_append(text, token_spelling(token));
    scan(text_string(text) + printer->previous_start, &end);
    text->length = start;
    return end != text->bytes + start;
}

static void print_token(TokenPrinter *printer, const Token *token)
{
    Text *text = printer->text;
    if (!printer->is_line_empty &&
        (token->flags & TOKEN_FOLLOWS_SPACE || would_merge(printer, token)))
        text_append_char(text, ' ');
    printer->previous_start = text->length;
    printer->is_line_empty = false;
    text_append(text, token_spelling(token));
}

static void print_pragma(TokenPrinter *printer, Lexer lexer)
{
    Text *text = printer->text;
    end_line_unless_empty(printer);
    move_to(printer, source_position(text->context, lexer_loc(&lexer)));
    text_append(text, "#pragma");
    lexer.flags = TOKEN_FOLLOWS_SPACE; /* a _Pragma's string need not begin with a space */
    for (Token word; (word = lexer_next_in_line(&lexer)).kind != TOKEN_END;) {
        if (word.flags & TOKEN_FOLLOWS_SPACE)
            text_append_char(text, ' ');
        text_append(text, token_spelling(&word));
    }
    end_line(printer);
}

void preprocessed_print(Context *context, const Preprocessed *input, Text *text)
{
    TokenPrinter printer = {.text = text, .is_line_empty = true};
    const Pragmas *pragmas = &input->pragmas;
    for (uint32_t i = 0, printed = 0;; i++) {
        while (printed < pragmas->count && pragmas->items[printed].next_token == i)
            print_pragma(&printer, pragmas->items[printed++].lexer);
        const Token *token = &input->tokens.items[i];
        if (token->kind == TOKEN_END)
            break;
        if ((token->flags & PACKING) != printer.matrix_order)
            print_matrix_order(&printer, token->flags & PACKING);
        if (printer.is_line_empty || token->flags & TOKEN_STARTS_LINE)
            move_to(&printer, source_position(context, token->loc));
        print_token(&printer, token);
    }
    end_line(&printer);
}
