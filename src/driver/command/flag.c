/* Matches arguments to the rows of the flag tables, and defines the actions that many rows
 * share. */

#include "driver/command/flag.h"

#include <string.h>

static uint32_t operand_count(const Flag *flag)
{
    uint32_t count = 0;
    for (const char *c = flag->operands; *c && *c != '['; c += strcspn(c, " "), c += *c == ' ')
        count++;
    return count;
}

void *flag_field(const FlagUse *use)
{
    return (char *)use->command + use->flag->field;
}

const char *flag_take(FlagUse *use)
{
    assert(use->rest_count);
    use->rest_count--;
    return *use->rest++;
}

void flag_reject(const FlagUse *use, const char *operand, const char *expected)
{
    diag_error(use->command->context, NO_LOC, "%s takes %s, not '%s'", use->flag->name, expected,
               operand);
}

uint32_t flag_read_number(const FlagUse *use, const char *operand, uint32_t most)
{
    uint32_t number;
    if (!parse_decimal(operand, most, &number))
        flag_reject(use, operand,
                    string_format(use->command->context, "a number from 0 to %u", most));
    return number;
}

uint32_t flag_read_choice(const FlagUse *use, const char *operand, const char *choices)
{
    size_t length = strlen(operand);
    uint32_t index = 0;
    for (const char *choice = choices; *choice; choice += *choice == '|', index++) {
        if (strcspn(choice, "|") == length && strncmp(choice, operand, length) == 0)
            return index;
        choice += strcspn(choice, "|");
    }
    Text list = {.context = use->command->context};
    for (const char *c = choices; *c; c++) {
        if (*c == '|')
            text_append(&list, strchr(c + 1, '|') ? ", " : " or ");
        else
            text_append_char(&list, *c);
    }
    flag_reject(use, operand, text_string(&list));
    return 0;
}

void flag_set(FlagUse *use)
{
    *(bool *)flag_field(use) = use->flag->value;
}

void flag_choose(FlagUse *use)
{
    *(uint32_t *)flag_field(use) = use->flag->value;
}

void flag_string(FlagUse *use)
{
    *(const char **)flag_field(use) = use->operands[0];
}

void flag_append(FlagUse *use)
{
    Strings *list = flag_field(use);
    VEC_PUSH(use->command->context, list, use->operands[0]);
    for (uint32_t i = 1; i < operand_count(use->flag); i++)
        VEC_PUSH(use->command->context, list, use->operands[i]);
}

void flag_number(FlagUse *use)
{
    *(uint32_t *)flag_field(use) = flag_read_number(use, use->operands[0], INT32_MAX);
}

void flag_refuse(FlagUse *use)
{
    diag_error(use->command->context, NO_LOC, "%s is %s", use->flag->name, use->flag->help);
}

void flag_target(FlagUse *use)
{
    use->command->names_target = true;
    if (!options_set_target(&use->command->options, use->operands[0]))
        flag_reject(use, use->operands[0],
                    "vulkan1.0 to vulkan1.4, vulkan1.1spirv1.4 or universal1.5");
}

void flag_debug(FlagUse *use)
{
    DebugOptions *debug = &use->command->options.debug;
    if (debug->is_itemized)
        return;
    debug->lines = debug->source = true;
    debug->tool = use->command->options.syntax == SYNTAX_DXC;
}

void flag_help(FlagUse *use)
{
    use->command->help_topic = use->rest_count && use->rest[0][0] != '-' ? flag_take(use) : "";
}

void flag_warning(FlagUse *use)
{
    warnings_request(&use->command->options.front.warnings, use->operands[0], use->flag->value);
    VEC_PUSH(use->command->context, &use->command->warning_groups, use->operands[0]);
}

typedef struct {
    const Flag *flag;
    const char *joined; /* an operand within the same argument, as in -Tps_6_0; or null */
    size_t length;      /* how much of the argument the name matched */
} FlagMatch;

/* Updates `best` to the row whose name matches the most of the argument; of equal rows, the first
 * wins. The leading character is not compared, since it may be a dash or a slash. */
static void match_table(const Flag *table, const char *argument, FlagMatch *best)
{
    for (const Flag *flag = table; flag->operands && argument[best->length]; flag++) {
        const char *name = flag->name;
        if (!name || name[1] != argument[1])
            continue;
        size_t length = 1;
        while (name[length] && name[length] == argument[length])
            length++;
        const char *rest = argument + length;
        if (length <= best->length || (name[length] && name[length] != '*'))
            continue;
        if (!*rest || name[length] == '*')
            *best = (FlagMatch){flag, NULL, length};
        else if (operand_count(flag) == 1 && *rest == ' ')
            *best = (FlagMatch){flag, rest + strspn(rest, " "), length};
        else if (operand_count(flag) == 1 && (length <= 3 || strchr("-=", name[length - 1])))
            *best = (FlagMatch){flag, rest, length};
        else if (operand_count(flag) == 1 && *rest == '=')
            *best = (FlagMatch){flag, rest + 1, length};
    }
}

/* glslang takes its long flags in any letter case. */
static void match_any_case(const Flag *table, const char *argument, FlagMatch *best)
{
    for (const Flag *flag = table; flag->operands; flag++) {
        if (flag->name && flag->name[1] == '-' && ascii_equal_any_case(flag->name, argument))
            *best = (FlagMatch){flag, NULL, strlen(argument)};
    }
}

static void report_unknown(Command *command, const Flag *table, const char *argument)
{
    Speller speller = {.word = arena_string(command->context, argument, strcspn(argument, "="))};
    const Flag *tables[] = {table, own_flags};
    for (uint32_t i = 0; i < COUNT_OF(tables); i++) {
        for (const Flag *flag = tables[i]; flag->operands; flag++) {
            if (flag->name)
                speller_offer(&speller, flag->name);
        }
    }
    diag_error(command->context, NO_LOC, "unknown flag '%s'", argument);
    diag_suggest(command->context, &speller);
}

static void apply(FlagUse *use, FlagMatch match)
{
    use->flag = match.flag;
    use->operands[0] = match.joined;
    uint32_t needed = match.joined ? 0 : operand_count(match.flag);
    if (needed > use->rest_count) {
        diag_error(use->command->context, NO_LOC, "%s must be followed by %s", match.flag->name,
                   match.flag->operands);
        use->rest_count = 0;
        return;
    }
    for (uint32_t i = 0; i < needed; i++)
        use->operands[i] = flag_take(use);
    if (match.flag->apply)
        match.flag->apply(use);
}

/* DXC takes /Zi for -Zi, but /Data/a.hlsl is more likely a path than a -D. */
static bool is_path(Command *command, const char *argument, FlagMatch match)
{
    bool takes_path =
        strstr(match.flag->operands, "FILE") || strstr(match.flag->operands, "FOLDER");
    if (match.joined && !takes_path && match.joined[strcspn(match.joined, "=/")] == '/')
        return true;
    return files_exist(command->files, argument);
}

void flags_apply(Command *command, const Flag *table, const char *const *arguments, uint32_t count)
{
    FlagUse use = {.command = command, .rest = arguments, .rest_count = count};
    for (bool takes_flags = true; use.rest_count;) {
        const char *argument = flag_take(&use);
        if (takes_flags && strcmp(argument, "--") == 0) {
            takes_flags = false;
            continue;
        }
        bool is_dash = takes_flags && argument[0] == '-' && argument[1];
        bool is_slash = takes_flags && argument[0] == '/' && command->options.syntax == SYNTAX_DXC;
        FlagMatch match = {0};
        if (is_dash || is_slash) {
            match_table(table, argument, &match);
            match_table(own_flags, argument, &match);
            if (command->options.syntax == SYNTAX_GLSLANG)
                match_any_case(table, argument, &match);
        }
        if (match.flag && (is_dash || !is_path(command, argument, match))) {
            const char *const *first = use.rest - 1;
            apply(&use, match);
            VEC_PUSH(command->context, &command->applied,
                     (AppliedFlag){match.flag, first, (uint32_t)(use.rest - first)});
        } else if (is_dash) {
            report_unknown(command, table, argument);
        } else if (*argument || command->options.syntax != SYNTAX_DXC) {
            /* DXC ignores an empty argument. */
            VEC_PUSH(command->context, &command->paths, argument);
        }
    }
}
