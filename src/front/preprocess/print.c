/* Prints the preprocessed tokens as source text, for -P. Blank lines and #line directives keep each
 * token on its original line, and pragmas are written out again, so that the text compiles as the
 * original does. */

#include "front/preprocess/preprocessor.h"
#include "front/preprocess/scan.h"

#include <string.h>

enum { PACKING = TOKEN_PACKS_ROWS | TOKEN_PACKS_COLUMNS, MOST_BLANK_LINES = 8 };

typedef struct {
    Text *text;
    const char *path;
    uint32_t line, matrix_order;
    uint32_t previous; /* where the line's latest token begins in the text */
    bool is_line_empty;
} TokenPrinter;

static void end_line(TokenPrinter *printer)
{
    text_append_char(printer->text, '\n');
    printer->line++;
    printer->is_line_empty = true;
}

/* Moves the output to a source line: with blank lines if that is near, and otherwise with #line. */
static void move_to(TokenPrinter *printer, Position position)
{
    bool is_near = printer->path && strcmp(printer->path, position.path) == 0 &&
                   position.line - printer->line <= MOST_BLANK_LINES;
    while (is_near ? printer->line < position.line : !printer->is_line_empty)
        end_line(printer);
    if (!is_near) {
        text_format(printer->text, "#line %u %s\n", position.line,
                    string_literal(printer->text->context, position.path)->text);
        printer->path = position.path;
        printer->line = position.line;
    }
    if (printer->is_line_empty)
        text_append_bytes(printer->text, position.line_text, strspn(position.line_text, " \t"));
}

static void print_matrix_order(TokenPrinter *printer, uint32_t matrix_order)
{
    if (!printer->is_line_empty)
        end_line(printer);
    text_format(printer->text, "#pragma pack_matrix(%s)\n",
                matrix_order == TOKEN_PACKS_ROWS ? "row_major" : "column_major");
    printer->matrix_order = matrix_order;
    printer->path = NULL;
}

/* Keeps apart two tokens that would read as something else, as `-` and `-` from a macro would. */
static void print_token(TokenPrinter *printer, const Token *token)
{
    Text *text = printer->text;
    uint32_t start = text->length;
    bool needs_space = !printer->is_line_empty && token->flags & TOKEN_FOLLOWS_SPACE;
    if (!printer->is_line_empty && !needs_space) {
        const char *end;
        text_append(text, token_spelling(token));
        scan(text_string(text) + printer->previous, &end);
        needs_space = end != text->bytes + start;
        text->length = start;
    }
    if (needs_space)
        text_append_char(text, ' ');
    printer->previous = text->length;
    printer->is_line_empty = false;
    text_append(text, token_spelling(token));
}

static void print_pragma(TokenPrinter *printer, Lexer words)
{
    Text *text = printer->text;
    if (!printer->is_line_empty)
        end_line(printer);
    move_to(printer, source_position(text->context, lexer_loc(&words)));
    text_append(text, "#pragma");
    words.flags = TOKEN_FOLLOWS_SPACE;
    for (Token word; (word = lexer_next_in_line(&words)).kind != TOKEN_END;) {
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
            print_pragma(&printer, pragmas->items[printed++].words);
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
