/* Turns a line of a list into DXC's arguments. The line's outputs are taken out, so that DXC cannot
 * overwrite what a build made. A flag that only hlspv has is translated, or dropped if it does not
 * change the module; otherwise DXC cannot do the line. */

#include "base/quoting.h"
#include "programs/cli/compare/compare.h"
#include "programs/client/command_list.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RESPONSE_FILES = 256 };

typedef enum {
    FLAG_KEPT,
    FLAG_DROPPED,
    FLAG_FOR_PREPROCESSOR, /* is dropped if hlspv preprocesses the source */
    FLAG_NEEDS_PREPROCESSOR,
    FLAG_MAKES_NO_MODULE,
} FlagTreatment;

typedef struct {
    const char *name; /* a final `*` matches any ending */
    uint32_t operand_count;
    FlagTreatment treatment;
    const char *spelling; /* DXC's, if that differs */
} DxcFlagRule;

/* The first row that matches holds. */
static const DxcFlagRule rules[] = {
    {"-Fo", 1, FLAG_DROPPED, NULL},
    {"-Fc", 1, FLAG_DROPPED, NULL},
    {"-Fh", 1, FLAG_DROPPED, NULL},
    {"-Fe", 1, FLAG_DROPPED, NULL},
    {"-Fd", 1, FLAG_DROPPED, NULL},
    {"-Fi", 1, FLAG_DROPPED, NULL},
    {"-Fre", 1, FLAG_DROPPED, NULL},
    {"-Frs", 1, FLAG_DROPPED, NULL},
    {"-Fsh", 1, FLAG_DROPPED, NULL},
    {"-Vn", 1, FLAG_DROPPED, NULL},
    {"-MD", 0, FLAG_DROPPED, NULL},
    {"-MF", 1, FLAG_DROPPED, NULL},
    {"-MT", 1, FLAG_DROPPED, NULL},
    {"-getprivate", 1, FLAG_DROPPED, NULL},
    {"-ftime-trace*", 0, FLAG_DROPPED, NULL},
    {"--reflect", 1, FLAG_DROPPED, NULL},
    {"--host-header", 1, FLAG_DROPPED, NULL},

    {"-spirv", 0, FLAG_DROPPED, NULL}, /* it is put first */
    {"--must-fail", 0, FLAG_DROPPED, NULL},
    {"--print", 0, FLAG_DROPPED, NULL},
    {"--dxc-warnings", 0, FLAG_DROPPED, NULL},
    {"--all-warnings", 0, FLAG_KEPT, NULL},
    {"-fcolor-diagnostics", 0, FLAG_DROPPED, NULL},
    {"-fno-color-diagnostics", 0, FLAG_DROPPED, NULL},
    {"-fdiagnostics-format", 1, FLAG_DROPPED, NULL},
    {"-ferror-limit", 1, FLAG_DROPPED, NULL},
    {"--replay-name", 2, FLAG_DROPPED, NULL},
    {"--replay-flags", 1, FLAG_DROPPED, NULL},
    {"-w", 0, FLAG_KEPT, "-no-warnings"},
    {"-O", 0, FLAG_KEPT, "-O3"},
    {"-O4", 0, FLAG_KEPT, "-O3"},

    {"-D", 1, FLAG_FOR_PREPROCESSOR, NULL},
    {"-I", 1, FLAG_FOR_PREPROCESSOR, NULL},
    {"-U", 1, FLAG_NEEDS_PREPROCESSOR, NULL},
    {"-include", 1, FLAG_NEEDS_PREPROCESSOR, NULL},
    {"--include-root", 1, FLAG_NEEDS_PREPROCESSOR, NULL},
    {"--replay-include", 3, FLAG_NEEDS_PREPROCESSOR, NULL},

    {"-P", 0, FLAG_MAKES_NO_MODULE, NULL},
    {"-Po", 0, FLAG_MAKES_NO_MODULE, NULL},
    {"-M", 0, FLAG_MAKES_NO_MODULE, NULL},
    {"--check", 0, FLAG_MAKES_NO_MODULE, NULL},
};

/* As in DXC, a flag may begin with a slash, and its operand may be joined to it. `count` is how
 * many arguments it takes. */
static const DxcFlagRule *find_rule(const char *argument, size_t *count)
{
    for (size_t i = 0; (*argument == '-' || *argument == '/') && i < COUNT_OF(rules); i++) {
        size_t length = strcspn(rules[i].name, "*");
        if (strncmp(argument + 1, rules[i].name + 1, length - 1) != 0)
            continue;
        char next = argument[length];
        bool is_joined = rules[i].operand_count == 1 && (length <= 4 || next == '=' || next == ' ');
        *count = next ? 1 : 1 + rules[i].operand_count;
        if (!next || is_joined || rules[i].name[length])
            return &rules[i];
    }
    *count = 1;
    return NULL;
}

static void add_expanded(StringList *arguments, char *argument, uint32_t *file_count);

static void add_split(StringList *arguments, const char *text, uint32_t *file_count)
{
    for (ArgumentReader reader = {.next = text}; argument_begin(&reader);) {
        String argument = {0};
        string_add(&argument, "", 0);
        for (ArgumentPiece piece; argument_next_piece(&reader, &piece);)
            string_add(&argument, piece.bytes, piece.length);
        add_expanded(arguments, argument.bytes, file_count);
    }
}

/* Takes over the argument. A response file may name outputs too, so DXC is never given one. */
static void add_expanded(StringList *arguments, char *argument, uint32_t *file_count)
{
    if (argument[0] != '@') {
        list_add(arguments, argument);
        return;
    }
    String errors = {0};
    char *text = ++*file_count > MOST_RESPONSE_FILES ? NULL : read_text(argument + 1, &errors);
    add_split(arguments, text ? text : "", file_count);
    string_free(&errors);
    free(text);
    free(argument);
}

static bool is_other_command(const char *word)
{
    static const char *const words[] = {"link", "dump",    "explain", "run",
                                        "test", "glslang", "glslc"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcmp(word, words[i]) == 0)
            return true;
    }
    return false;
}

static void obstruct(DxcLine *line, const char *before, const char *word, const char *after)
{
    if (!line->obstacle.length)
        string_print(&line->obstacle, "%s%s%s", before, word, after);
}

typedef struct {
    StringList arguments;
    const char *source;
    bool preprocesses;
} OwnLine;

/* Returns whether the line has a flag for which hlspv must preprocess the source. */
static bool translate(DxcLine *line, const OwnLine *own)
{
    bool needs_preprocessor = false, has_profile = false;
    list_free(&line->arguments);
    list_add(&line->arguments, format_new("-spirv"));
    for (size_t i = 0, count; i < own->arguments.count; i += count) {
        const char *argument = own->arguments.items[i];
        bool is_source = strcmp(argument, own->source) == 0;
        const DxcFlagRule *rule = find_rule(is_source ? "" : argument, &count);
        FlagTreatment treatment = rule ? rule->treatment : FLAG_KEPT;
        if (treatment == FLAG_MAKES_NO_MODULE)
            obstruct(line, "with ", argument, " there is no module");
        else if (!rule && text_starts_with(argument, "--"))
            obstruct(line, "DXC has no flag '", argument, "'");
        needs_preprocessor |= treatment == FLAG_NEEDS_PREPROCESSOR;
        has_profile |= !is_source && (*argument == '-' || *argument == '/') && argument[1] == 'T';
        bool is_kept = treatment == FLAG_KEPT
                           ? !(is_source && own->preprocesses)
                           : treatment == FLAG_FOR_PREPROCESSOR && !own->preprocesses;
        if (i == 0 && strcmp(argument, "as-dxc") == 0)
            continue;
        for (size_t k = i; is_kept && k < MIN(i + count, own->arguments.count); k++)
            list_add(&line->arguments,
                     format_new("%s",
                                rule && rule->spelling ? rule->spelling : own->arguments.items[k]));
    }
    if (!has_profile)
        obstruct(line, "DXC needs a profile, and the line has no ", "-T", "");
    return needs_preprocessor;
}

/* DXC has no -include, --include-root or -U, so it is given the text that they lead to. */
static void preprocess(DxcLine *line, const char *command, const StringList *extra)
{
    hlspv_job *job = command_job(command, extra);
    hlspv_add_command_line(job, "-P");
    bool is_done = hlspv_run(job) == HLSPV_OK;
    const hlspv_output *output;
    for (size_t i = 0; is_done && (output = hlspv_output_at(job, i)) != NULL; i++) {
        if (output->kind == HLSPV_OUTPUT_PREPROCESSED && !line->source)
            line->source = format_new("%.*s", (int)output->size, (const char *)output->bytes);
    }
    const hlspv_diagnostic *first = hlspv_diagnostic_at(job, 0);
    if (!line->source)
        obstruct(line, "the source cannot be preprocessed for DXC: ", first ? first->message : "",
                 "");
    hlspv_destroy(job);
}

/* The table above must know every flag that names an output. The library's own reading of the
 * arguments is the proof that it did. */
static void check_writes_nothing(DxcLine *line)
{
    hlspv_job *plan = hlspv_create(NULL);
    hlspv_add_arguments(plan, line->arguments.count, (const char *const *)line->arguments.items);
    hlspv_plan(plan);
    const hlspv_output *output;
    for (size_t i = 0; (output = hlspv_output_at(plan, i)) != NULL; i++) {
        if (output->path)
            obstruct(line, "DXC would overwrite '", output->path, "'");
    }
    hlspv_destroy(plan);
}

DxcLine dxc_line_make(const char *command, const StringList *extra)
{
    DxcLine line = {0};
    OwnLine own = {0};
    uint32_t file_count = 0;
    add_split(&own.arguments, command_arguments(command), &file_count);
    for (size_t i = 0; i < extra->count; i++)
        add_expanded(&own.arguments, format_new("%s", extra->items[i]), &file_count);

    hlspv_job *plan = command_job(command, extra);
    hlspv_plan(plan);
    own.source = hlspv_source_at(plan, 0) ? hlspv_source_at(plan, 0) : "";
    line.shader = format_new("%s", path_name(own.source));
    if (own.arguments.count && is_other_command(own.arguments.items[0]))
        obstruct(&line, "DXC has no command like 'hlspv ", own.arguments.items[0], "'");
    else if (hlspv_is_for_dxil(plan))
        obstruct(&line, "the line asks for DXIL, since it has no ", "-spirv", "");
    else if (strcmp(own.source, "-") == 0)
        obstruct(&line, "the source is standard input", "", "");
    own.preprocesses = translate(&line, &own);
    if (own.preprocesses && !line.obstacle.length) {
        translate(&line, &own);
        preprocess(&line, command, extra);
    }
    check_writes_nothing(&line);
    hlspv_destroy(plan);
    list_free(&own.arguments);
    return line;
}

void dxc_line_free(DxcLine *line)
{
    list_free(&line->arguments);
    free(line->shader);
    free(line->source);
    string_free(&line->obstacle);
}
