/* The command line that debug information records, with which a debugger can compile an edited
 * shader again. Flags that only say where to write are left out, so that a module's bytes do not
 * depend on its own file name. */
#include "base/quoting.h"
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

bool flag_sets_output(const Flag *flag)
{
    size_t outputs = offsetof(Command, outputs);
    return (flag->field >= outputs && flag->field < outputs + sizeof(OutputRequest)) ||
           flag->field == offsetof(Command, in_colour);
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
    return !flag_sets_output(flag) &&
           flag->field != offsetof(Command, options.front.warnings.are_dxcs) &&
           !is_among(heading->operands, other_topics, COUNT_OF(other_topics)) &&
           !(command->options.syntax == SYNTAX_DXC &&
             is_among(flag->name, restated, COUNT_OF(restated)));
}

void append_argument(Text *text, const char *argument)
{
    char *quoted = arena_allocate_raw(text->context, argument_quoted_size(argument));
    text_append_char(text, ' ');
    text_append(text, argument_quote(quoted, argument));
}

const char *recorded_command_line(const Command *command, const Options *options)
{
    if (options->replay.flags)
        return options->replay.flags;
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
