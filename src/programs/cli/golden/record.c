/* Runs a shader's cases, and makes the text of its golden file. */

#include "base/byte_order.h"
#include "programs/cli/golden/golden.h"
#include "programs/client/project_flags.h"

#include <stdlib.h>
#include <string.h>

static bool exists_in(const char *folder, const char *path, size_t length)
{
    char *full = format_new("%s%.*s", folder, (int)length, path);
    bool exists = platform_examine(full).kind != FILE_MISSING;
    free(full);
    return exists;
}

/* A reader that picks the folder in which each file is sought. A case runs in its shader's folder,
 * but a path in the flags after `--` was typed in the working folder. So such a path is taken from
 * there if the shader's folder lacks it. For a search in any letter case, only the file's folder
 * has to exist. */
hlspv_answer golden_choose_folder(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    const char *folder = user, *path = request->joined_path;
    size_t length = request->ignores_case ? (size_t)(path_name(path) - path) : strlen(path);
    bool is_from_flag = !request->includer || strlen(path) > strlen(request->name);
    bool is_typed = is_from_flag && !exists_in(folder, path, length) && exists_in("", path, length);
    hlspv_set_folder(job, is_typed ? "" : folder);
    return HLSPV_FILE_ON_DISK;
}

static hlspv_job *start_case(const Suite *suite, const char *flags, GoldenForm form)
{
    hlspv_job *job = hlspv_create(NULL);
    bool explains = text_starts_with(flags, "explain");
    if (text_starts_with(flags, "link ") || text_starts_with(flags, "dump "))
        flags += strlen("link ");
    hlspv_add_command_line(job, explains ? "" : "dump");
    hlspv_add_command_line(job, flags);
    hlspv_add_arguments(job, suite->extra.count, (const char *const *)suite->extra.items);
    if (form.only && !explains)
        hlspv_add_arguments(job, 2, (const char *[]){"--only", form.only});
    if (!form.is_whole && !explains)
        hlspv_add_defaults(job, "--by-file");
    return job;
}

/* A case from a comment runs in its shader's folder, so that no message depends on where the tree
 * is. Its flags do not name the shader, unless they are a pipeline's. */
static void place_case(const Suite *suite, hlspv_job *job, char *folder, const char *file,
                       const char *flags)
{
    hlspv_set_folder(job, folder);
    if (suite->extra.count)
        hlspv_set_reader(job, golden_choose_folder, folder);
    if (!strstr(flags, "--stage ") && !strstr(flags, "--semantic"))
        hlspv_add_arguments(job, 2, (const char *[]){"--", file});
}

static void save_modules(const Suite *suite, const hlspv_job *job, const char *name, size_t number,
                         String *errors)
{
    const hlspv_module *module;
    for (size_t i = 0; suite->modules && (module = hlspv_module_at(job, i)) != NULL; i++) {
        char *path = format_new("%s/%s.%zu.%s.spv", suite->modules, name, number, module->stage);
        size_t size = module->word_count * sizeof *module->words;
        void *bytes = must_reallocate(NULL, size);
        copy_le(bytes, module->words, module->word_count, sizeof *module->words);
        write_file(path, bytes, size, errors);
        free(bytes);
        free(path);
    }
}

static const hlspv_diagnostic *first_error_in(const hlspv_job *job)
{
    const hlspv_diagnostic *d = hlspv_diagnostic_at(job, 0);
    for (size_t i = 1; d->severity != HLSPV_ERROR; i++)
        d = hlspv_diagnostic_at(job, i);
    return d;
}

static void note_header_error(const hlspv_job *job, GoldenRecording *recording)
{
    const hlspv_diagnostic *d = first_error_in(job);
    const char *source;
    for (size_t i = 0; d->path && (source = hlspv_source_at(job, i)) != NULL; i++) {
        if (strcmp(path_name(source), path_name(d->path)) == 0)
            return;
    }
    if (d->path && d->path[0] != '<')
        list_add(&recording->header_errors, format_new("%s:%u:%u: error: %s", path_name(d->path),
                                                       d->line, d->column, d->message));
}

/* Returns null if the job succeeded, and otherwise a line, to be freed. */
static char *first_error_of(hlspv_job *job)
{
    if (hlspv_run(job) == HLSPV_OK)
        return NULL;
    const hlspv_diagnostic *d = first_error_in(job);
    if (!d->path)
        return format_new("error: %s\n", d->message);
    return format_new("%s:%u:%u: error: %s\n", d->path, d->line, d->column, d->message);
}

/* Says which cases fail, and which succeed though they are marked not to. */
static void judge_case(const char *name, const char *flags, const char *error,
                       GoldenRecording *recording)
{
    bool is_refused = error != NULL, must_fail = command_must_fail(flags);
    if (!is_refused && !must_fail)
        return;
    const char *verb = command_after(flags, "run") ? "run" : "compile";
    String line = {0};
    string_print(&line, *flags ? "%s: case '%s' " : "%s: ", name, flags);
    if (is_refused)
        string_print(&line, "does not %s: %s", verb, error);
    else
        string_print(&line, "%ss, and is marked not to\n", verb);
    string_add(is_refused == must_fail ? &recording->expected : &recording->unexpected, line.bytes,
               line.length);
    recording->refused_count += is_refused;
    recording->marked_count += is_refused && must_fail;
    string_free(&line);
}

static void record_job(hlspv_job *job, String *text, String *errors)
{
    hlspv_status status = hlspv_run(job);
    const char *messages = hlspv_messages(job);
    if (status == HLSPV_OUT_OF_MEMORY)
        string_print(errors, "%s", messages);
    if (*messages)
        string_print(text, "\n== %s\n%s", status ? "errors" : "warnings", messages);

    const hlspv_output *output;
    for (size_t i = 0; (output = hlspv_output_at(job, i)) != NULL; i++) {
        if (output->path || memchr(output->bytes, '\0', output->size))
            continue;
        bool has_heading = output->size > 3 && memcmp(output->bytes, "== ", 3) == 0;
        string_print(text, "\n%s", has_heading ? "" : "== output\n");
        string_add(text, output->bytes, output->size);
    }
}

/* A line of a list is a whole command, and so takes no flags from hlspv.flags. */
static ProjectFlags flags_of_project(const char *folder, String *errors)
{
    ProjectFlags project =
        folder ? project_flags_read(folder, RUNS_BESIDE_SHADER) : (ProjectFlags){0};
    string_print(errors, "%s", string_text(&project.errors));
    return project;
}

typedef struct {
    char *title;
    size_t number; /* among the cases as they were given, from 1 */
} TitledCase;

/* What the cases of one shader have in common. */
typedef struct {
    Suite suite;
    GoldenForm form;
    const char *name;
    char *folder; /* null under --list */
    ProjectFlags project;
    hlspv_cache *cache;
} ShaderRecorder;

static void record_case(const ShaderRecorder *r, TitledCase titled, GoldenRecording *recording)
{
    const char *title = titled.title, *file = path_name(r->name);
    char *flags = project_flags_apply(string_text(&r->project.line), title), *error;
    String text = {0};
    string_print(&text, "\n=== hlspv%s%s\n", *title ? " " : "", title);
    const char *run_flags = command_after(flags, "run");
    if (run_flags) {
        error = golden_record_values(&r->suite, run_flags, r->folder, file, r->cache, &text);
    } else {
        hlspv_job *job = start_case(&r->suite, flags, r->form);
        if (r->folder)
            place_case(&r->suite, job, r->folder, file, flags);
        hlspv_set_cache(job, r->cache);
        record_job(job, &text, &recording->errors);
        error = first_error_of(job);
        if (error && !command_must_fail(title))
            note_header_error(job, recording);
        save_modules(&r->suite, job, r->name, titled.number, &recording->errors);
        hlspv_destroy(job);
    }
    judge_case(r->name, title, error, recording);
    remove_carriage_returns(&text);
    if (r->form.only && strcmp(r->form.only, "interface") == 0)
        golden_keep_interface(&text);
    if (!r->form.is_whole) {
        sources_set_apart(&text, file);
        shared_extract(&recording->records, &text);
    }
    string_add(&recording->text, text.bytes, text.length);
    string_free(&text);
    free(error);
    free(flags);
}

static int compare_titles(const void *left, const void *right)
{
    const TitledCase *a = left, *b = right;
    int order = strcmp(a->title, b->title);
    return order ? order : a->number < b->number ? -1 : 1;
}

/* A build may write its list in any order, so the cases of a list are sorted. Format 1 has them as
 * they were written. */
static TitledCase *title_cases(const ShaderRecorder *r, const HashMap *folders,
                               const StringList *cases)
{
    bool is_portable = r->suite.list && !r->form.is_whole;
    TitledCase *titled = must_allocate_zeros(cases->count, sizeof *titled);
    for (size_t i = 0; i < cases->count; i++) {
        const char *flags = cases->items[i];
        titled[i] = (TitledCase){
            is_portable ? portable_line(folders, flags) : format_new("%s", flags), i + 1};
    }
    if (is_portable)
        qsort(titled, cases->count, sizeof *titled, compare_titles);
    return titled;
}

GoldenRecording golden_record(const Suite *suite, const char *name, const StringList *cases,
                              GoldenForm form, hlspv_cache *cache)
{
    GoldenRecording recording = {0};
    string_print(&recording.text, "%s%s%s\n", form.is_whole ? WHOLE_FORMAT : GOLDEN_FORMAT,
                 form.only ? ", only " : "", form.only ? form.only : "");
    if (cases->count > MOST_CASES) {
        string_print(&recording.errors,
                     "hlspv: error: '%s' has more than %d cases, which is the limit\n", name,
                     MOST_CASES);
        return recording;
    }
    ShaderRecorder r = {.suite = *suite, .form = form, .name = name, .cache = cache};
    if (suite->tests)
        r.folder = format_new("%s/%.*s", suite->tests, (int)(path_name(name) - name), name);
    r.project = flags_of_project(r.folder, &recording.errors);
    HashMap folders = form.is_whole ? (HashMap){0} : portable_folders(r.folder ? r.folder : ".");
    r.suite.extra = portable_arguments(&folders, &suite->extra);
    TitledCase *titled = title_cases(&r, &folders, cases);
    for (size_t i = 0; i < cases->count; i++) {
        record_case(&r, titled[i], &recording);
        free(titled[i].title);
    }
    free(titled);
    list_free(&r.suite.extra);
    hash_map_free(&folders);
    project_flags_free(&r.project);
    free(r.folder);
    return recording;
}

void recording_free(GoldenRecording *recording)
{
    string_free(&recording->text);
    shared_free(&recording->records);
    list_free(&recording->header_errors);
    string_free(&recording->errors);
    string_free(&recording->expected);
    string_free(&recording->unexpected);
}
