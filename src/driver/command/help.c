/* --help and the manual page, both written from the flag tables. */

#include "driver/command/flag.h"

#include <string.h>

/* The releases whose flags and mapping are followed. */
#define GLSLANG_VERSION "11:16.6.0"
#define SHADERC_VERSION "2026.3"

enum { HELP_COLUMN = 30, PAGE_WIDTH = 100 };

static const struct {
    const char *usage, *help;
} commands[] = {
    {"hlspv FLAGS FILE", "compile, with DXC's flags; the file - is standard input"},
    {"hlspv link FLAGS --stage PROFILE ENTRY FILE ... -Fo STEM", "compile a pipeline"},
    {"hlspv dump FLAGS FILE", "print the AST, the interface and the SPIR-V"},
    {"hlspv explain FLAGS FILE", "say why each location and binding is what it is"},
    {"hlspv run FLAGS FILE", "run HLSL or a .spv on the CPU, and print what it wrote"},
    {"hlspv run FLAGS --stage PROFILE ENTRY FILE ...", "draw with a vertex and a pixel shader"},
    {"hlspv test FLAGS FILE_OR_FOLDER", "run each TEST of <hlspv/test.h> on the CPU"},
    {"hlspv golden [--update] TESTS RESULTS", "compare dumps with golden files"},
    {"hlspv golden [--update] --list LIST RESULTS", "the same for the lines of a batch list"},
    {"hlspv batch [-j N] [--shard I/N] LIST", "compile many shaders on all cores"},
    {"hlspv compare --dxc PATH LIST", "compile a batch list with DXC too, and say what differs"},
    {"hlspv compare A.spv B.spv", "compare the interfaces and values of two modules"},
    {"hlspv as-dxc ARGUMENTS", "act as DXC, which needs -spirv"},
    {"hlspv glslang ARGUMENTS", "act as glslang"},
    {"hlspv glslc ARGUMENTS", "act as glslc"},
};

static const Flag *const tables[] = {dxc_flags, own_flags, glslang_flags, glslc_flags};

static const char closing[] =
    "@FILE reads more arguments from a file. The exit status is 0 for success, 1 if a shader is\n"
    "wrong, and 2 if the command line or the environment is.\n";

typedef struct {
    Text *text;
    bool is_manual; /* the manual page, in roff, and not --help */
} HelpPage;

static void print_escaped(Text *text, const char *words)
{
    text_append(text, "\\&");
    for (; *words; words++) {
        if (*words == '-' || *words == '\\')
            text_append_char(text, '\\');
        text_append_char(text, *words);
    }
    text_append_char(text, '\n');
}

static void print_heading(HelpPage page, const char *title)
{
    text_append(page.text, page.is_manual ? ".SS\n" : "\n");
    if (page.is_manual)
        print_escaped(page.text, title);
    else
        text_format(page.text, "%s:\n", title);
}

/* Continues a line that has reached `column`, wrapping to `indent`. Returns the new column. */
static uint32_t print_wrapped(Text *text, const char *words, uint32_t column, uint32_t indent)
{
    for (uint32_t length; *words; words += length + (words[length] == ' ')) {
        length = (uint32_t)strcspn(words, " ");
        if (column + 1 + length > PAGE_WIDTH) {
            text_append_char(text, '\n');
            column = 0;
        }
        uint32_t gap = column < indent ? indent - column : 1;
        text_repeat(text, ' ', gap);
        text_append_bytes(text, words, length);
        column += gap + length;
    }
    return column;
}

static void print_item(HelpPage page, const char *term, const char *help)
{
    if (page.is_manual) {
        text_append(page.text, ".TP\n.B\n");
        print_escaped(page.text, term);
        print_escaped(page.text, help);
        return;
    }
    uint32_t column = print_wrapped(page.text, term, 0, 2);
    if (column + 2 > HELP_COLUMN) {
        text_append_char(page.text, '\n');
        column = 0;
    }
    print_wrapped(page.text, help, column, HELP_COLUMN);
    text_append_char(page.text, '\n');
}

static void print_topic(HelpPage page, const Flag *heading)
{
    print_heading(page, heading->help);
    for (const Flag *flag = heading + 1; flag->name;) {
        const char *help = flag->help;
        Text term = {.context = page.text->context};
        do {
            const Flag *next = flag + 1;
            bool has_more = next->name && !next->help;
            bool shares_operands = has_more && strcmp(next->operands, flag->operands) == 0;
            text_append(&term, flag->name);
            if (flag->operands[0] && !shares_operands)
                text_format(&term, "%s%s", strchr(flag->name, '\0')[-1] == '-' ? "" : " ",
                            flag->operands);
            text_append(&term, has_more ? ", " : "");
        } while ((++flag)->name && !flag->help);
        print_item(page, text_string(&term), help);
    }
}

/* Prints one topic, or all if `topic` is null, and returns whether any was found. Appends the name
 * of every topic to `names`. */
static bool print_topics(HelpPage page, const char *topic, Text *names)
{
    bool is_found = false;
    for (uint32_t i = 0; i < COUNT_OF(tables); i++) {
        for (const Flag *flag = tables[i]; flag->operands; flag++) {
            if (flag->name)
                continue;
            text_format(names, "%s, ", flag->operands);
            if (!topic || strcmp(topic, flag->operands) == 0) {
                print_topic(page, flag);
                is_found = true;
            }
        }
    }
    text_append(names, "golden, batch, compare, all");
    return is_found;
}

static void print_commands(HelpPage page)
{
    print_heading(page, "Commands");
    for (uint32_t i = 0; i < COUNT_OF(commands); i++)
        print_item(page, commands[i].usage, commands[i].help);
}

/* The usage of the command that a topic is about, if there is one. */
static void print_usage(Text *text, const char *topic)
{
    const char *start = string_format(text->context, "hlspv %s ", topic), *gap = "\n";
    for (uint32_t i = 0; i < COUNT_OF(commands); i++) {
        if (strncmp(commands[i].usage, start, strlen(start)) == 0) {
            text_format(text, "%s  %s\n", gap, commands[i].usage);
            gap = "";
        }
    }
}

static void print_manual(Text *text, Text *names)
{
    HelpPage page = {text, true};
    text_append(text, ".TH HLSPV 1 \"\" \"hlspv " HLSPV_VERSION "\"\n"
                      ".SH NAME\nhlspv \\- compile HLSL to SPIR\\-V for Vulkan\n.SH SYNOPSIS\n");
    print_commands(page);
    text_format(text, ".SH DESCRIPTION\n%s", closing);
    print_escaped(text,
                  "golden, batch and compare list their own flags, as in 'hlspv golden --help'.");
    text_append(text, ".SH OPTIONS\n");
    print_topics(page, NULL, names);
}

static const char *default_topic(const Command *command)
{
    static const char *const syntaxes[] = {[SYNTAX_GLSLANG] = "glslang", [SYNTAX_GLSLC] = "glslc"};
    static const char *const verbs[] = {
        [VERB_COMPILE] = "",  [VERB_DUMP] = "dump", [VERB_EXPLAIN] = "explain",
        [VERB_LINK] = "link", [VERB_RUN] = "run",   [VERB_TEST] = "test"};
    return command->options.syntax == SYNTAX_DXC ? verbs[command->verb]
                                                 : syntaxes[command->options.syntax];
}

void help_print(const Command *command, Text *text)
{
    HelpPage page = {text, false};
    Text names = {.context = command->context};
    const char *topic = command->help_topic[0] ? command->help_topic : default_topic(command);
    bool is_all = strcmp(topic, "all") == 0;
    if (strcmp(topic, "man") == 0) {
        print_manual(text, &names);
        return;
    }
    text_append(text, "hlspv " HLSPV_VERSION " compiles HLSL to SPIR-V for Vulkan.\n");
    if (!topic[0] || is_all) {
        text_append(text, "\n  hlspv -T ps_6_0 -E main shader.hlsl -Fo shader.spv\n");
        print_commands(page);
    }
    print_usage(text, topic);
    if (!topic[0])
        print_topic(page, dxc_flags);
    if (!print_topics(page, is_all ? NULL : topic[0] ? topic : "output", &names)) {
        diag_error(command->context, NO_LOC, "there is no help on '%s'", topic);
        diag_help(command->context, "the topics are %s", text_string(&names));
    }
    text_format(text, "\n%s'hlspv --help TOPIC' says more:\n", closing);
    print_wrapped(text, text_string(&names), 0, 2);
    text_append_char(text, '\n');
}

const char *help_version(const Command *command)
{
    static const char own[] = "hlspv " HLSPV_VERSION;
    Context *context = command->context;
    if (command->prints_only_number)
        return GLSLANG_VERSION "\n";
    if (command->options.syntax == SYNTAX_GLSLANG)
        return string_format(context, "Glslang Version: %s (%s)\n", GLSLANG_VERSION, own);
    if (command->options.syntax == SYNTAX_GLSLC)
        return string_format(context, "shaderc v%s (%s)\n", SHADERC_VERSION, own);
    if (persona_has(command->options.front.persona, DXC_PROGRAM))
        return string_format(context, "dxc %d.%d.%d (%s)\n", HLSPV_DXC_MAJOR, HLSPV_DXC_MINOR,
                             HLSPV_DXC_RELEASE, own);
    return string_format(context, "%s\n", own);
}
