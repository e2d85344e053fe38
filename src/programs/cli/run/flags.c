/* Parses the flags of `hlspv run`. Any argument that is not one of them is the compiler's. */

#include "programs/cli/run/session.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char run_compiler_defaults[] = "-O0 --keep-faults -fspv-debug=line --bindings=unique";

/* ---- The flags that `hlspv test` has too ---- */

static bool parse_limit(const char *flag, const char *text, uint64_t unit, uint64_t *limit,
                        String *errors)
{
    if (!text || !*text)
        return true;
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (!ascii_is_digit(*text) || *end || errno || !value || value > UINT64_MAX / unit) {
        string_print(errors, "hlspv: error: %s takes a number above zero, not '%s'\n", flag, text);
        return false;
    }
    *limit = value * unit;
    return true;
}

static bool allow_kind(const char *word, uint32_t *allowed, String *errors)
{
    uint32_t kinds = 0;
    String words = {0};
    for (hlspv_fault_kind kind = 0; kind <= HLSPV_FAULT_NON_UNIFORM; kind++) {
        if (!fault_word(kind))
            continue;
        string_print(&words, "%s, ", fault_word(kind));
        if (strcmp(word, fault_word(kind)) == 0 || strcmp(word, "all") == 0)
            kinds |= 1U << kind;
    }
    if (!kinds)
        string_print(errors, "hlspv: error: --allow takes %sor all, not '%s'\n", words.bytes, word);
    string_free(&words);
    *allowed |= kinds;
    return kinds != 0;
}

bool runner_flags_apply(const RunnerFlags *flags, hlspv_run_state *state, String *errors)
{
    const char *wave = flags->wave_size;
    if (wave && *wave &&
        (!parse_count(wave, 128, &state->wave_size) || state->wave_size < 4 ||
         state->wave_size & (state->wave_size - 1))) {
        string_print(errors, "hlspv: error: --wave-size takes 4, 8, 16, 32, 64 or 128, not '%s'\n",
                     wave);
        return false;
    }
    bool is_ok = true;
    for (size_t i = 0; i < flags->allowed.count; i++) {
        StringList words = split_values(flags->allowed.items[i]);
        for (size_t j = 0; j < words.count && is_ok; j++)
            is_ok = allow_kind(words.items[j], &state->allowed, errors);
        list_free(&words);
    }
    return is_ok && parse_limit("--max-steps", flags->most_steps, 1, &state->most_steps, errors) &&
           parse_limit("--max-memory", flags->most_memory, 1 << 20, &state->most_bytes, errors);
}

/* ---- The command line ---- */

/* The flags' values, before they are parsed. */
typedef struct {
    RunnerFlags runner;
    StringList values, lengths, images, aliases;
    const char *groups, *size, *traced, *vertices, *instances, *threads, *seeds;
} RunFlagTexts;

bool parse_extent(const char *text, uint32_t least, uint32_t extent[3])
{
    extent[0] = extent[1] = extent[2] = least;
    for (int axis = 0; axis < 3; axis++, text++) {
        uint64_t value;
        text = read_decimal(text, &value);
        if (value < least || value > UINT32_MAX)
            return false;
        extent[axis] = (uint32_t)value;
        if (*text != ',' && *text != 'x')
            return !*text;
    }
    return false;
}

static bool read_extent(RunSession *session, const char *flag, const char *text, uint32_t least,
                        uint32_t extent[3])
{
    return !text || parse_extent(text, least, extent) ||
           run_refuse(session, "%s takes up to three numbers from %u on, as in %s, not '%s'", flag,
                      least, strcmp(flag, "--size") == 0 ? "64x32" : "4,2,1", text);
}

static bool read_count(RunSession *session, const char *flag, const char *text, uint32_t most,
                       uint32_t *count)
{
    return !text || parse_count(text, most, count) ||
           run_refuse(session, "%s takes a number from 1 to %u, not '%s'", flag, most, text);
}

/* A flag that is null may leave out the name. */
static bool read_settings(RunSession *session, const char *flag, const StringList *texts,
                          RunSettings *settings)
{
    for (size_t i = 0; i < texts->count; i++) {
        char *name = run_keep(session, format_new("%s", texts->items[i]));
        char *equals = strchr(name, '=');
        if (flag && (!equals || equals == name || !equals[1]))
            return run_refuse(session, "%s takes NAME=VALUE, not '%s'", flag, name);
        if (equals)
            *equals = '\0';
        settings->items = grow_array(settings->items, settings->count, sizeof *settings->items);
        settings->items[settings->count++] =
            (RunSetting){.name = equals ? name : "", .value = equals ? equals + 1 : name};
    }
    return true;
}

/* A slip that gave --image a shader's name would destroy that file. */
static bool check_image_paths(RunSession *session)
{
    const RunSettings *images = &session->request.images;
    for (size_t i = 0; i < images->count; i++) {
        if (!path_has_ending(images->items[i].value, ".png"))
            return run_refuse(session, "--image writes a PNG, so '%s' must end in .png",
                              images->items[i].value);
    }
    return true;
}

static bool read_texts(RunSession *session, const RunFlagTexts *texts)
{
    RunRequest *request = &session->request;
    hlspv_run_state *state = &session->state;
    if (!runner_flags_apply(&texts->runner, state, &session->outcome.errors)) {
        session->outcome.status = EXIT_USAGE;
        return false;
    }
    request->traces = texts->traced != NULL;
    return read_settings(session, "--set", &texts->values, &request->values) &&
           read_settings(session, "--elements", &texts->lengths, &request->lengths) &&
           read_settings(session, NULL, &texts->images, &request->images) &&
           check_image_paths(session) &&
           read_settings(session, "--seed-as", &texts->aliases, &request->aliases) &&
           (!texts->seeds || run_parse_seeds(session, texts->seeds)) &&
           read_extent(session, "--dispatch", texts->groups, 1, request->groups) &&
           read_extent(session, "--size", texts->size, 1, request->size) &&
           read_extent(session, "--trace", texts->traced, 0, state->traced_thread) &&
           read_count(session, "--vertices", texts->vertices, INT32_MAX, &request->vertex_count) &&
           read_count(session, "--instances", texts->instances, INT32_MAX,
                      &request->instance_count) &&
           read_count(session, "-j", texts->threads, MOST_THREADS, &state->thread_count);
}

/* Returns how many arguments it took, or zero if they are wrong. */
static size_t take_argument(RunSession *session, const Switch *switches, size_t count,
                            char *const *arguments)
{
    RunRequest *request = &session->request;
    for (const Switch *flag = switches; flag->name; flag++) {
        size_t taken = switch_apply(flag, count, arguments);
        if (taken)
            return taken;
        if (strcmp(arguments[0], flag->name) == 0)
            return run_refuse(session, "%s lacks its value", flag->name);
    }
    if (strcmp(arguments[0], "--stage") != 0) {
        list_add(&request->compiler, format_new("%s", arguments[0]));
        return 1;
    }
    if (count < 4)
        return run_refuse(session, "--stage takes PROFILE ENTRY FILE");
    if (request->stage_count == COUNT_OF(request->stages))
        return run_refuse(session, "'hlspv run' draws with one vertex shader and one pixel shader; "
                                   "it runs no hull, domain or geometry shader");
    request->stages[request->stage_count++] = (RunStage){arguments[1], arguments[2], arguments[3]};
    return 4;
}

bool run_parse(RunSession *session, size_t count, char *const *arguments)
{
    RunRequest *request = &session->request;
    RunFlagTexts texts = {0};
    const Switch switches[] = {
        {"--set", .texts = &texts.values},
        {"--elements", .texts = &texts.lengths},
        {"--seed-as", .texts = &texts.aliases},
        {"--seed-by-order", .is_given = &request->seeds_by_order},
        {"--seed", .text = &texts.seeds},
        {"--dispatch", .text = &texts.groups},
        {"--size", .text = &texts.size},
        {"--vertices", .text = &texts.vertices},
        {"--instances", .text = &texts.instances},
        {"--strip", .is_given = &request->is_strip},
        {"--depth", .is_given = &request->tests_depth},
        {"--apart", .is_given = &request->is_apart},
        {"--image", .texts = &texts.images},
        {"--json", .is_given = &request->is_json},
        {"--trace", .text = &texts.traced},
        {"--wave-size", .text = &texts.runner.wave_size},
        {"--allow", .texts = &texts.runner.allowed},
        {"--max-steps", .text = &texts.runner.most_steps},
        {"--max-memory", .text = &texts.runner.most_memory},
        {"-j", .text = &texts.threads},
        {0},
    };
    size_t taken = 1;
    for (size_t i = 0; i < count && taken; i += taken)
        taken = take_argument(session, switches, count - i, arguments + i);
    bool is_ok = taken && read_texts(session, &texts);
    list_free(&texts.values);
    list_free(&texts.lengths);
    list_free(&texts.images);
    list_free(&texts.aliases);
    list_free(&texts.runner.allowed);
    return is_ok;
}
