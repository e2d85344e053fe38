/* Shows a fault as the compiler shows an error: the message, the source's line, and a caret. */

#include "programs/cli/run/session.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *word, *help;
} kinds[] = {
    [HLSPV_FAULT_LIMIT] = {NULL, "--max-steps and --max-memory raise the limits"},
    [HLSPV_FAULT_INDEX] = {"index", NULL},
    [HLSPV_FAULT_OUTSIDE] = {"outside", "Direct3D reads zeros there and drops a write, but Vulkan "
                                        "does so only with robust access; if you rely on that, "
                                        "pass --allow outside"},
    [HLSPV_FAULT_UNSET] = {"unset", NULL},
    [HLSPV_FAULT_RACE] = {"race", NULL},
    [HLSPV_FAULT_BARRIER] = {"barrier", NULL},
    [HLSPV_FAULT_DIVISION] = {"division", "Direct3D gives 0xFFFFFFFF if the operands are unsigned, "
                                          "but Vulkan leaves it undefined; to go on, pass --allow "
                                          "division"},
    [HLSPV_FAULT_NON_UNIFORM] = {"non-uniform", NULL},
};

const char *fault_word(hlspv_fault_kind kind)
{
    return kinds[kind].word;
}

void source_lines_free(SourceLines *lines)
{
    free(lines->path);
    free(lines->text);
}

/* A module may name any path as its source, so only a regular file is read. */
static void open_source(SourceLines *lines, const char *path)
{
    source_lines_free(lines);
    bool is_relative = lines->folder && *lines->folder && !path_is_absolute(path);
    char *full = is_relative ? format_new("%s/%s", lines->folder, path) : path_tidy_new(path);
    String ignored = {0};
    lines->path = format_new("%s", path);
    lines->text = platform_examine(full).kind == FILE_REGULAR ? read_text(full, &ignored) : NULL;
    string_free(&ignored);
    free(full);
}

const char *source_line(SourceLines *lines, const hlspv_run_site *site, size_t *length)
{
    if (!site->file || !site->line)
        return NULL;
    if (!lines->path || strcmp(lines->path, site->file) != 0)
        open_source(lines, site->file);
    const char *line = lines->text;
    for (uint32_t number = 1; line && number < site->line; number++) {
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    *length = line ? strcspn(line, "\r\n") : 0;
    return line;
}

typedef struct {
    String *text;
    SourceLines lines;
    const char *thread;
    bool has_colour;
} FaultPrinter;

static const char bold[] = "\033[1m", plain[] = "\033[0m", red[] = "\033[1;31m",
                  green[] = "\033[1;32m", cyan[] = "\033[1;36m";

static void print_coloured(const FaultPrinter *printer, const char *colour, const char *words)
{
    string_print(printer->text, "%s", printer->has_colour ? colour : "");
    print_visible(printer->text, words, strlen(words));
    string_print(printer->text, "%s", printer->has_colour ? plain : "");
}

static void print_excerpt(FaultPrinter *printer, const hlspv_run_site *site)
{
    String *text = printer->text;
    size_t length, start = text->length;
    const char *line = source_line(&printer->lines, site, &length);
    if (!line)
        return;
    string_print(text, "%5u ", site->line);
    int gutter = (int)(text->length - start);
    string_print(text, "| ");
    print_visible(text, line, length);
    string_print(text, "\n");
    if (!site->column)
        return;
    string_print(text, "%*s| ", gutter, "");
    for (size_t i = 0; i < MIN(site->column - 1, length); i++) {
        if (((unsigned char)line[i] & 0xC0) != 0x80)
            string_print(text, line[i] == '\t' ? "\t" : " ");
    }
    print_coloured(printer, green, "^");
    string_print(text, "\n");
}

static void print_thread(String *text, const char *word, const uint32_t id[3])
{
    if (strcmp(word, "vertex") == 0)
        string_print(text, "vertex %u of instance %u", id[0], id[1]);
    else if (strcmp(word, "pixel") == 0)
        string_print(text, "pixel (%u, %u)", id[0], id[1]);
    else
        string_print(text, "%s (%u, %u, %u)", word, id[0], id[1], id[2]);
}

static void print_diagnostic(FaultPrinter *printer, const hlspv_run_site *site, bool is_error,
                             const char *message)
{
    String place = {0}, words = {0};
    if (site && site->file)
        string_print(&place, "%s:%u:%u: ", site->file, site->line, MAX(site->column, 1));
    else
        string_print(&place, is_error ? "hlspv: " : "  ");
    string_print(&words, "%s", message);
    if (site) {
        string_print(&words, ", in ");
        print_thread(&words, site->is_vertex ? "vertex" : printer->thread, site->thread);
    }
    print_coloured(printer, bold, place.bytes);
    print_coloured(printer, is_error ? red : cyan, is_error ? "error: " : "note: ");
    print_coloured(printer, is_error ? bold : "", words.bytes);
    string_print(printer->text, "\n");
    if (site)
        print_excerpt(printer, site);
    string_free(&place);
    string_free(&words);
}

static void print_help(const FaultPrinter *printer, const char *help)
{
    string_print(printer->text, "  ");
    print_coloured(printer, green, "help: ");
    string_print(printer->text, "%s\n", help);
}

void fault_print(String *text, const hlspv_fault *fault, const char *thread, const char *folder,
                 bool has_colour)
{
    FaultPrinter printer = {text, {.folder = folder}, thread, has_colour};
    print_diagnostic(&printer, fault->site, true, fault->message);
    if (fault->other)
        print_diagnostic(&printer, fault->other, false, "the other access is here");
    if (kinds[fault->kind].help)
        print_help(&printer, kinds[fault->kind].help);
    if (fault->site && !fault->site->file)
        print_help(&printer, "the module has no lines; compile it with -fspv-debug=line or -g");
    source_lines_free(&printer.lines);
}
