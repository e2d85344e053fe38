/* The command line that debug information records, with which a debugger can compile an edited
 * shader again. Flags that only say where to write are left out, so that a module's bytes do not
 * depend on its own file name. */
#include "driver/command/flag.h"

#include <string.h>

static bool is_among(const char *word, const char *const *list, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(word, list[i]) == 0)
            return true;
    }
    return false;
}

/* Whether a flag is copied as it was written. -T, -E and -spirv are not, since the line begins with
 * their final values. */
static bool is_recorded(const Command *command, const Flag *flag)
{
    static const char *const other_topics[] = {"output", "accepted", "link", "dump", "explain"};
    static const char *const restated[] = {"-T", "-E", "-spirv"};
    const Flag *heading = flag;
    while (heading->name)
        heading--;
    size_t outputs = offsetof(Command, outputs);
    bool is_output = flag->field >= outputs && flag->field < outputs + sizeof(OutputRequest);
    return !is_output && flag->field != offsetof(Command, in_colour) &&
           flag->field != offsetof(Command, options.front.warnings.are_dxcs) &&
           !is_among(heading->operands, other_topics, COUNT_OF(other_topics)) &&
           !(command->options.syntax == SYNTAX_DXC &&
             is_among(flag->name, restated, COUNT_OF(restated)));
}

/* Appends a space and the argument, quoted so that base/quoting.h reads it back unchanged. */
static void append_argument(Text *text, const char *argument)
{
    bool is_plain = *argument && !strchr("#'", *argument) && !strpbrk(argument, " \t\"");
    text_append(text, is_plain ? " " : " \"");
    for (const char *c = argument; *c; c++) {
        size_t backslashes = strspn(c, "\\");
        bool precedes_quote = c[backslashes] == '"' || (!c[backslashes] && !is_plain);
        text_repeat(text, '\\', precedes_quote && (*c == '\\' || *c == '"'));
        text_append_char(text, *c);
    }
    text_append(text, is_plain ? "" : "\"");
}

const char *recorded_command_line(const Command *command, const Options *options)
{
    Text text = {.context = command->context};
    if (command->options.syntax == SYNTAX_DXC) {
        if (options->stage != STAGE_LIBRARY) {
            text_append(&text, " -E");
            append_argument(&text, options->entry);
        }
        text_format(&text, " -T %s_6_%u", stage_info(options->stage)->profile,
                    options->shader_model - 60);
        text_append(&text, command->asks_for_spirv ? " -spirv" : "");
    }
    VEC_FOR (i, &command->applied) {
        AppliedFlag applied = command->applied.items[i];
        for (uint32_t k = 0; k < applied.count && is_recorded(command, applied.flag); k++)
            append_argument(&text, applied.arguments[k]);
    }
    return text_string(&text);
}
