/* Parses the flags of `batch`, `golden` and `test`. The compiler's own flags are parsed by the
 * library. */

#include "programs/cli/cli.h"

#include <string.h>

/* Returns the value in `--name=VALUE` or `-j4`, or an empty string if the value is the next
 * argument. Returns null if the argument is not this flag. */
static const char *joined_value(const char *argument, const char *name)
{
    if (!text_starts_with(argument, name))
        return NULL;
    const char *rest = argument + strlen(name);
    return *rest == '=' ? rest + 1 : !*rest || name[1] != '-' ? rest : NULL;
}

size_t switch_apply(const Switch *flag, size_t count, char *const *arguments)
{
    if (flag->is_given) {
        bool matches = strcmp(arguments[0], flag->name) == 0;
        *flag->is_given |= matches;
        return matches;
    }
    const char *value = joined_value(arguments[0], flag->name);
    if (!value || (!*value && count < 2))
        return 0;
    size_t taken = *value ? 1 : 2;
    value = *value ? value : arguments[1];
    if (flag->text)
        *flag->text = value;
    else
        list_add(flag->texts, format_new("%s", value));
    return taken;
}

bool switches_parse(Switches *switches, size_t count, char **arguments, ExitStatus *status)
{
    const char *threads = NULL;
    for (size_t i = 0, taken; i < count; i += taken) {
        const char *argument = arguments[i];
        if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            *status = print_output(switches->help);
            return false;
        }
        if (strcmp(argument, "--") == 0) {
            while (++i < count)
                list_add(&switches->extra, format_new("%s", arguments[i]));
            break;
        }
        taken = switch_apply(&(Switch){"-j", NULL, &threads, NULL}, count - i, arguments + i);
        for (const Switch *flag = switches->switches; flag->name && !taken; flag++)
            taken = switch_apply(flag, count - i, arguments + i);
        if (!taken && argument[0] == '-' && argument[1] && !switches->keeps_other_flags) {
            *status = fail_with("'%s' is not a flag of this command, or lacks its value\n"
                                "  help: --help lists them; the compiler's flags go after '--'",
                                argument);
            return false;
        }
        if (!taken) {
            list_add(&switches->operands, format_new("%s", argument));
            taken = 1;
        }
    }
    switches->thread_count = platform_core_count();
    if (threads && !parse_count(threads, MOST_THREADS, &switches->thread_count)) {
        *status = fail_with("-j takes a number from 1 to %d, not '%s'", MOST_THREADS, threads);
        return false;
    }
    return true;
}

void switches_free(Switches *switches)
{
    list_free(&switches->operands);
    list_free(&switches->extra);
}
