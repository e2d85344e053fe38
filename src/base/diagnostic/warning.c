/* Decides whether a warning is ignored, reported or an error: from its row, the flags and the
 * pragmas, each overriding the one before. */
#include "base/context.h"
#include "base/diagnostic/warning_traits.h"

#include <string.h>

static const struct {
    const char *name;
    uint8_t within, traits;
} rows[] = {
#define WARNING(id, name, within, traits, summary) {name, WARNING_##within, traits},
#include "base/diagnostic/warnings.def"
#undef WARNING
};

const char *warning_name(Warning warning)
{
    return rows[warning].name;
}

/* DXC's groups, separated by spaces. Builds name them, whether or not hlspv has a row for them. */
static const char *const dxc_groups[] = {
#include "base/diagnostic/dxc_warnings.def"
};

void warning_check_group(Context *context, Loc loc, const char *group)
{
    for (Warning warning = 0; warning < WARNING_COUNT; warning++) {
        if (strcmp(group, rows[warning].name) == 0)
            return;
    }
    for (uint32_t i = 0; i < COUNT_OF(dxc_groups); i++) {
        for (const char *name = dxc_groups[i]; *name; name += *name == ' ') {
            size_t length = strcspn(name, " ");
            if (strncmp(name, group, length) == 0 && !group[length])
                return;
            name += length;
        }
    }
    diag_warning(context, WARNING_UNKNOWN_OPTION, loc, "there is no group of warnings named '%s'",
                 group);
    Speller speller = {.word = group};
    for (Warning warning = 0; warning < WARNING_COUNT; warning++)
        speller_offer(&speller, rows[warning].name);
    diag_suggest(context, &speller);
}

static bool is_within(Warning warning, const char *group)
{
    for (; strcmp(rows[warning].name, group) != 0; warning = rows[warning].within) {
        if (warning == WARNING_EVERYTHING)
            return false;
    }
    return true;
}

void warnings_request(WarningOptions *options, const char *group, WarningRequest request)
{
    for (Warning warning = 0; warning < WARNING_COUNT; warning++) {
        if (!is_within(warning, group))
            continue;
        if (request != REQUEST_NO_ERROR)
            options->choices[warning].is_on = request == REQUEST_OFF ? CHOICE_NO : CHOICE_YES;
        if (rows[warning].traits & ERROR_BY_NAME && strcmp(rows[warning].name, group) != 0)
            continue;
        if (request == REQUEST_ERROR || request == REQUEST_NO_ERROR)
            options->choices[warning].is_error = request == REQUEST_ERROR ? CHOICE_YES : CHOICE_NO;
    }
}

static bool choose(WarningChoice choice, bool otherwise)
{
    return choice == CHOICE_UNSTATED ? otherwise : choice == CHOICE_YES;
}

/* Whether the warning is an error by default. glslang accepts what DXC treats as FATAL, and a
 * missing return is the rule that stands for that. */
static bool is_fatal(const FrontOptions *options, uint32_t traits)
{
    return ((traits & FATAL) == FATAL &&
            !language_has_rule(options->language, RULE_MISSING_RETURN)) ||
           (traits & UNUSABLE && persona_has(options->persona, REFUSES_UNUSABLE));
}

static WarningLevel level_from_flags(const FrontOptions *options, Warning warning)
{
    const WarningOptions *flags = &options->warnings;
    uint32_t traits = rows[warning].traits;
    /* When only DXC's warnings are wanted, hlspv's own are off. `#pragma message` is the exception:
     * DXC prints it too, and it is marked OWN only because -WX does not promote it. */
    bool are_dxcs = flags->are_dxcs || persona_has(options->persona, DXC_WARNINGS);
    bool is_withheld =
        are_dxcs && traits & OWN && warning != WARNING_PRAGMA_MESSAGE && !is_fatal(options, traits);
    if (!choose(flags->choices[warning].is_on, traits & ON && !is_withheld) ||
        (traits & DXC_REFUSES && !language_has_rule(options->language, RULE_DXC_REFUSALS)))
        return LEVEL_IGNORED;
    /* Under -WX, only warnings that the replaced compiler gives too become errors. */
    bool is_peers = language_has_rule(options->language, RULE_GLSLANG_WARNINGS)
                        ? traits & GLSLANG_TOO
                        : !(traits & OWN);
    bool is_promoted = flags->are_errors && !flags->are_silenced && is_peers;
    bool is_error =
        choose(flags->choices[warning].is_error, is_promoted || is_fatal(options, traits));
    return is_error ? LEVEL_ERROR : LEVEL_WARNING;
}

void warning_mark_pragma(Context *context, Source *source, Loc loc, const WarningPragma *pragma)
{
    if (pragma != (source->pragmas.count ? VEC_LAST(&source->pragmas).pragma : NULL))
        VEC_PUSH(context, &source->pragmas, (PragmaMark){loc, pragma});
    context->has_warning_pragmas |= pragma != NULL;
}

static const WarningPragma *pragma_at(const Context *context, Warning warning, Loc loc)
{
    if (!context->has_warning_pragmas || loc == NO_LOC)
        return NULL;
    const Source *source = source_at(context, loc);
    uint32_t marks = source->pragmas.count;
    while (marks && source->pragmas.items[marks - 1].loc > source_use(context, loc))
        marks--;
    const WarningPragma *pragma = marks ? source->pragmas.items[marks - 1].pragma : NULL;
    while (pragma && !is_within(warning, pragma->group))
        pragma = pragma->earlier;
    return pragma;
}

WarningLevel warning_level(const Context *context, Warning warning, Loc loc)
{
    static const FrontOptions no_flags;
    const FrontOptions *options = context->options ? front_options(context) : &no_flags;
    const WarningPragma *pragma = pragma_at(context, warning, loc);
    WarningLevel level = pragma ? pragma->level : level_from_flags(options, warning);
    return level == LEVEL_WARNING && options->warnings.are_silenced ? LEVEL_IGNORED : level;
}

bool warning_is_on(const Context *context, Warning warning, Loc loc)
{
    return !context->diagnostics.trial_depth &&
           warning_level(context, warning, loc) != LEVEL_IGNORED;
}
