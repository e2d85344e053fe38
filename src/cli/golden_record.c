/* Finds a shader's cases, and makes the text of its golden file. */

#include "cli/golden.h"

#include <stdlib.h>
#include <string.h>

/* A tree of shaders may hold textures and meshes too, which are not worth searching. */
enum { LARGEST_UNKNOWN_FILE = 1 << 20 };

static bool names_stage(const char *name)
{
    static const char endings[][6] = {".vert", ".tesc", ".tese", ".geom",
                                      ".frag", ".comp", ".task", ".mesh"};
    size_t length = strlen(name) - (text_ends_with(name, ".hlsl") ? strlen(".hlsl") : 0);
    size_t ending = sizeof *endings - 1;
    for (size_t i = 0; length >= ending && i < sizeof endings / sizeof *endings; i++) {
        if (memcmp(name + length - ending, endings[i], ending) == 0)
            return true;
    }
    return false;
}

/* Looks through the comments that come before the first line of code. */
static void find_cases(const char *text, StringList *cases)
{
    while (text += strspn(text, " \t\r\n\f"),
           text[0] == '/' && (text[1] == '/' || text[1] == '*')) {
        if (text[1] == '*') {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : "";
            continue;
        }
        text += strspn(text, "/ \t");
        bool is_case = text_starts_with(text, "hlspv:");
        text += is_case ? strlen("hlspv:") : 0;
        text += strspn(text, " \t");
        size_t length = strcspn(text, "\r\n");
        while (length && (text[length - 1] == ' ' || text[length - 1] == '\t'))
            length--;
        if (is_case)
            list_add(cases, format_new("%.*s", (int)length, text));
        text += length;
    }
}

static bool has_profile(const StringList *flags)
{
    for (size_t i = 0; i < flags->count; i++) {
        if (text_starts_with(flags->items[i], "-T"))
            return true;
    }
    return false;
}

StringList golden_cases(const Suite *suite, const char *name)
{
    StringList cases = {0};
    char *path = format_new("%s/%s", suite->tests, name);
    bool is_hlsl = text_ends_with(name, ".hlsl"), is_staged = names_stage(name);
    if (is_hlsl || is_staged || platform_examine(path).size <= LARGEST_UNKNOWN_FILE) {
        String ignored = {0};
        char *text = read_text(path, &ignored);
        find_cases(text ? text : "", &cases);
        free(text);
        string_free(&ignored);
    }
    if (!cases.count && (is_staged || (is_hlsl && has_profile(&suite->extra))))
        list_add(&cases, format_new("%s", ""));
    free(path);
    return cases;
}

/* The job runs in the shader's folder, so that no message depends on where the tree is. */
static hlspv_job *start_case(const Suite *suite, const char *name, const char *flags,
                             const char *only)
{
    hlspv_job *job = hlspv_create(NULL);
    const char *file = path_name(name);
    char *folder = format_new("%s/%.*s", suite->tests, (int)(file - name), name);
    hlspv_set_folder(job, folder);
    free(folder);

    bool explains = text_starts_with(flags, "explain");
    if (text_starts_with(flags, "link ") || text_starts_with(flags, "dump "))
        flags += strlen("link ");
    hlspv_add_command_line(job, explains ? "" : "dump");
    hlspv_add_command_line(job, flags);
    hlspv_add_arguments(job, suite->extra.count, (const char *const *)suite->extra.items);
    if (only && !explains)
        hlspv_add_arguments(job, 2, (const char *[]){"--only", only});
    if (!strstr(flags, "--stage ") && !strstr(flags, "--semantic"))
        hlspv_add_arguments(job, 2, (const char *[]){"--", file});
    return job;
}

static void save_modules(const Suite *suite, const hlspv_job *job, const char *stem, String *errors)
{
    const hlspv_module *module;
    for (size_t i = 0; (module = hlspv_module_at(job, i)) != NULL; i++) {
        char *path = format_new("%s/%s.%s.spv", suite->modules, stem, module->stage);
        write_file(path, module->words, module->word_count * sizeof *module->words, errors);
        free(path);
    }
}

static void record_job(hlspv_job *job, Recording *recording)
{
    hlspv_status status = hlspv_run(job);
    const char *messages = hlspv_messages(job);
    recording->is_refused |= status != HLSPV_OK;
    if (status == HLSPV_OUT_OF_MEMORY)
        string_print(&recording->errors, "%s", messages);
    if (*messages)
        string_print(&recording->text, "\n== %s\n%s", status ? "errors" : "warnings", messages);

    const hlspv_output *output;
    for (size_t i = 0; (output = hlspv_output_at(job, i)) != NULL; i++) {
        if (output->path || memchr(output->bytes, '\0', output->size))
            continue;
        bool has_heading = output->size > 3 && memcmp(output->bytes, "== ", 3) == 0;
        string_print(&recording->text, "\n%s", has_heading ? "" : "== output\n");
        string_add(&recording->text, output->bytes, output->size);
    }
}

Recording golden_record(const Suite *suite, const char *name, const StringList *cases,
                        const char *only, hlspv_cache *cache)
{
    Recording recording = {0};
    string_print(&recording.text, GOLDEN_FORMAT "%s%s\n", only ? ", only " : "", only ? only : "");
    for (size_t i = 0; i < cases->count; i++) {
        const char *flags = cases->items[i];
        string_print(&recording.text, "\n=== hlspv%s%s\n", *flags ? " " : "", flags);
        hlspv_job *job = start_case(suite, name, flags, only);
        hlspv_set_cache(job, cache);
        record_job(job, &recording);
        if (suite->modules) {
            char *stem = format_new("%s.%zu", name, i + 1);
            save_modules(suite, job, stem, &recording.errors);
            free(stem);
        }
        hlspv_destroy(job);
    }
    remove_carriage_returns(&recording.text);
    if (only && strcmp(only, "interface") == 0)
        golden_keep_interface(&recording.text);
    return recording;
}

/* That a shader is refused is part of its interface, but the wording is not. */
void golden_keep_interface(String *text)
{
    String kept = {0};
    string_print(&kept, GOLDEN_FORMAT ", only interface\n");
    bool keeps = false;
    const char *line = string_text(text);
    for (size_t length; *line; line += length + (line[length] == '\n')) {
        length = strcspn(line, "\n");
        bool is_case = text_starts_with(line, "=== "), is_heading = text_starts_with(line, "== ");
        if (is_case || is_heading)
            keeps = text_starts_with(line, "== stage") || text_starts_with(line, "== linker");
        if (is_case || (keeps && length) || text_starts_with(line, "== errors"))
            string_print(&kept, "%s%.*s\n", is_case || is_heading ? "\n" : "", (int)length, line);
    }
    string_free(text);
    *text = kept;
}

void remove_carriage_returns(String *text)
{
    size_t length = 0;
    for (size_t i = 0; i < text->length; i++) {
        if (text->bytes[i] != '\r')
            text->bytes[length++] = text->bytes[i];
    }
    text->length = length;
    string_add(text, "", 0);
}
