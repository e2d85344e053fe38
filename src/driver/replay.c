/* Writes a finished job as a command line that compiles it again, from any working folder and with
 * files on disk alone. The line is first written plainly, so that DXC could run it too, and is then
 * tried. The --replay flags are added only where that trial differs from the job. */

#include "base/path.h"
#include "driver/command/flag.h"
#include "driver/job.h"

#include <string.h>

typedef struct {
    Context *context;
    hlspv_job *job;
    Homes homes;
    const LoadedFile *source;
    Text line;
} Replay;

static const char *home_of(Replay *r, const LoadedFile *file)
{
    return homes_find(&r->homes, file);
}

static void add(Replay *r, const char *argument)
{
    append_argument(&r->line, argument);
}

/* Whether the flag only makes hlspv or DXC write something, or says how. */
static bool is_about_output(const Flag *flag)
{
    static const char *const starts[] = {"-F", "-ftime-trace", "-encoding"};
    for (uint32_t i = 0; i < COUNT_OF(starts); i++) {
        if (strncmp(flag->name, starts[i], strlen(starts[i])) == 0)
            return true;
    }
    return flag_sets_output(flag);
}

static const char *absolute_root(Replay *r, const char *root)
{
    int prefix = (int)strcspn(root, "=") + 1;
    return string_format(r->context, "%.*s%s", prefix, root,
                         homes_absolute(&r->homes, root + prefix));
}

static void add_flags(Replay *r)
{
    const Command *command = &r->job->command;
    const Options *options = &command->options;
    uint32_t folders = 0, roots = 0;
    VEC_FOR (i, &command->applied) {
        AppliedFlag applied = command->applied.items[i];
        const char *path = NULL;
        if (applied.flag->field == offsetof(Command, options.include_folders))
            path = homes_absolute(&r->homes, options->include_folders.items[folders++]);
        else if (applied.flag->field == offsetof(Command, options.include_roots))
            path = absolute_root(r, options->include_roots.items[roots++]);
        else if (applied.flag->field == offsetof(Command, options.varyings.locations_path))
            path = homes_absolute(&r->homes, options->varyings.locations_path);
        if (path) {
            add(r, applied.flag->name);
            add(r, path);
        }
        for (uint32_t k = 0; k < applied.count && !path && !is_about_output(applied.flag); k++)
            add(r, applied.arguments[k]);
    }
    /* The file's ending gave the stage, and its home may have another. */
    const Options *chosen = &r->job->compilations.items[0]->options;
    if (!options->stage)
        text_format(&r->line, " -T %s_6_%u", stage_info(chosen->stage)->profile,
                    chosen->shader_model - 60);
}

/* The folder in which the name leads to the path, or null if there is none. */
static const Name *folder_with(Replay *r, const char *path, const char *name)
{
    path = path_tidy(r->context, path);
    name = path_tidy(r->context, name);
    size_t length = strlen(path), tail = strlen(name);
    if (length <= tail + 1 || path[length - tail - 1] != '/' ||
        !ascii_equal_any_case(path + length - tail, name))
        return NULL;
    return name_intern(r->context, path, length - tail - 1);
}

/* The path that the line has for the file that holds an #include. */
static const char *includer_of(Replay *r, const Inclusion *inclusion)
{
    const char *home = homes_known(&r->homes, inclusion->includer);
    return home ? home : inclusion->includer;
}

/* Adds an -I for each include that was saved, or was found through the working folder. */
static void add_folders(Replay *r)
{
    Map searched = {0};
    const Strings *given = &r->job->command.options.include_folders;
    VEC_FOR (i, given) {
        const char *folder = path_tidy(r->context, homes_absolute(&r->homes, given->items[i]));
        map_put(r->context, &searched, name_of(r->context, folder), folder);
    }
    VEC_FOR (i, &r->job->files.inclusions) {
        const Inclusion *inclusion = &r->job->files.inclusions.items[i];
        if (!inclusion->found)
            continue;
        const Name *folder = folder_with(r, home_of(r, inclusion->found), inclusion->name);
        const char *includer = includer_of(r, inclusion);
        if (!folder || folder == folder_with(r, includer, path_name(includer)) ||
            map_get(&searched, folder))
            continue;
        map_put(r->context, &searched, folder, folder);
        add(r, "-I");
        add(r, folder->text);
    }
}

/* The trial's working folder is a file, so that it finds nothing by a relative path. */
static const hlspv_job *try_line(Replay *r)
{
    const Allocator *given = &r->context->arena.allocator;
    hlspv_allocator allocator = {given->allocate, given->release, given->user};
    hlspv_destroy(r->job->trial);
    hlspv_job *trial = r->job->trial = hlspv_create(given->allocate ? &allocator : NULL);
    hlspv_set_folder(trial, home_of(r, r->source));
    hlspv_add_command_line(trial, text_string(&r->line));
    if (hlspv_run(trial) == HLSPV_OUT_OF_MEMORY)
        context_abandon(r->context);
    return trial;
}

static bool includes_the_same(Replay *r, const hlspv_job *trial)
{
    if (trial->files.inclusions.count != r->job->files.inclusions.count)
        return false;
    VEC_FOR (i, &trial->files.inclusions) {
        const LoadedFile *wanted = r->job->files.inclusions.items[i].found;
        const LoadedFile *found = trial->files.inclusions.items[i].found;
        if (wanted && found ? !homes_are_one(&r->homes, home_of(r, wanted), found->path)
                            : wanted != found)
            return false;
    }
    return true;
}

static bool makes_the_same(const hlspv_job *job, const hlspv_job *trial)
{
    const hlspv_module *wanted = hlspv_module_at(job, 0), *made = hlspv_module_at(trial, 0);
    if (!wanted || !made)
        return wanted == made;
    return wanted->word_count == made->word_count &&
           memcmp(wanted->words, made->words, made->word_count * sizeof *made->words) == 0;
}

/* Whether this is the first time that the key is met. */
static bool is_new(Replay *r, Map *seen, const char *key)
{
    const Name *name = name_of(r->context, key);
    bool was_met = map_get(seen, name);
    map_put(r->context, seen, name, name);
    return !was_met;
}

static void add_includes(Replay *r)
{
    Map seen = {0};
    VEC_FOR (i, &r->job->files.inclusions) {
        const Inclusion *inclusion = &r->job->files.inclusions.items[i];
        const char *includer = includer_of(r, inclusion);
        if (!is_new(r, &seen, string_format(r->context, "%s\n%s", includer, inclusion->name)))
            continue;
        add(r, "--replay-include");
        add(r, includer);
        add(r, inclusion->name);
        add(r, inclusion->found ? home_of(r, inclusion->found) : "");
    }
}

/* A file keeps the path by which it was first found. */
static void add_name(Replay *r, Map *seen, const LoadedFile *in_trial, const LoadedFile *in_job)
{
    if (!in_trial || !in_job || !is_new(r, seen, in_job->identity) ||
        strcmp(in_trial->path, in_job->path) == 0)
        return;
    add(r, "--replay-name");
    add(r, in_trial->path);
    add(r, in_job->path);
}

static void add_names(Replay *r, const hlspv_job *trial)
{
    Map seen = {0};
    add_name(r, &seen, &(LoadedFile){.path = home_of(r, r->source)}, r->source);
    const Files *tried = &trial->files, *files = &r->job->files;
    for (uint32_t i = 0; i < MIN(tried->inclusions.count, files->inclusions.count); i++)
        add_name(r, &seen, tried->inclusions.items[i].found, files->inclusions.items[i].found);

    const Options *options = &r->job->compilations.items[0]->options;
    const char *locations = options->varyings.locations_path;
    if (locations)
        add_name(r, &seen, &(LoadedFile){.path = homes_absolute(&r->homes, locations)},
                 &(LoadedFile){.path = locations, .identity = locations});
    if (options->debug.command_line) {
        add(r, "--replay-flags");
        add(r, options->debug.command_line);
    }
}

static bool is_replayable(const hlspv_job *job)
{
    const Command *command = &job->command;
    return job->compilations.count == 1 && !job->only_plans && command->verb == VERB_COMPILE &&
           persona_has(command->options.front.persona, DXC_PROGRAM) && !command->is_for_dxil &&
           !command->only_preprocesses && !command->only_lists_dependencies;
}

const hlspv_replay *job_replay(hlspv_job *job, const char *folder, hlspv_saver *save, void *user)
{
    if (!is_replayable(job))
        return NULL;
    Context *context = &job->context;
    Replay r = {context,
                job,
                {context, folder, job->command.options.include_folders, save, user, {0}, {0}, {0}},
                &job->compilations.items[0]->file,
                {.context = context}};
    const char *source = homes_place(&r.homes, r.source, NULL);
    VEC_FOR (i, &job->files.inclusions) {
        const Inclusion *inclusion = &job->files.inclusions.items[i];
        if (inclusion->found)
            homes_place(&r.homes, inclusion->found, inclusion->name);
    }
    text_append(&r.line, persona_info(job->command.options.front.persona)->word);
    add_flags(&r);
    add_folders(&r);
    add(&r, source);

    const hlspv_job *trial = try_line(&r);
    if (!includes_the_same(&r, trial)) {
        add_includes(&r);
        trial = try_line(&r);
    }
    if (!makes_the_same(job, trial)) {
        add_names(&r, trial);
        trial = try_line(&r);
    }
    hlspv_replay replay = {text_string(&r.line), source, makes_the_same(job, trial)};
    return arena_copy(context, &replay, sizeof replay);
}
