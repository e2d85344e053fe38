/* Decides which files are shaders to test, and finds their cases: in the comments of a tree's
 * files, or in the lines of a list. */

#include "programs/cli/golden/golden.h"
#include "programs/client/project_flags.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A tree of shaders may hold textures and meshes too, which are not worth searching. */
enum { LARGEST_UNKNOWN_FILE = 1 << 20 };

/* Whether a flag that every case of the shader gets names a profile. A mistake in hlspv.flags may
 * hide one, and must be reported, or the shader would pass for gone and lose its golden file. */
static bool has_profile(const Suite *suite, const char *path, String *errors)
{
    ProjectFlags project = project_flags_read(path, RUNS_BESIDE_SHADER);
    bool is_named = project.names_profile;
    string_print(errors, "%s", string_text(&project.errors));
    project_flags_free(&project);
    for (size_t i = 0; i < suite->extra.count; i++)
        is_named |= is_profile_flag(suite->extra.items[i]);
    return is_named && !errors->length;
}

/* A comment that begins with `test` is for `hlspv test`. */
static StringList cases_in_text(const char *text)
{
    StringList comments = {0}, cases = {0};
    cases_in_comments(text, &comments);
    for (size_t i = 0; i < comments.count; i++) {
        if (!command_after(comments.items[i], "test"))
            list_add(&cases, format_new("%s", comments.items[i]));
    }
    list_free(&comments);
    return cases;
}

StringList golden_cases_in_file(const Suite *suite, const char *name, String *errors)
{
    StringList cases = {0};
    char *path = format_new("%s/%s", suite->tests, name);
    bool is_hlsl = text_ends_with(name, ".hlsl"), is_staged = names_stage(name);
    if (is_hlsl || is_staged || platform_examine(path).size <= LARGEST_UNKNOWN_FILE) {
        String ignored = {0};
        char *text = read_text(path, is_hlsl || is_staged ? errors : &ignored);
        cases = cases_in_text(text ? text : "");
        free(text);
        string_free(&ignored);
    }
    if (!cases.count && !errors->length &&
        (is_staged || (is_hlsl && has_profile(suite, path, errors))))
        list_add(&cases, format_new("%s", ""));
    free(path);
    return cases;
}

/* Returns the name of a shader's golden file, which is its path made safe to put under the folder
 * of results. So `../a.hlsl` becomes `__/a.hlsl`, and `C:/a.hlsl` becomes `C_/a.hlsl`. */
static char *golden_name(const char *source)
{
    char *tidy = path_tidy_new(source), *part = tidy;
    for (; text_starts_with(part, "../"); part += strlen("../"))
        part[0] = part[1] = '_';
    if (tidy[0] && tidy[1] == ':')
        tidy[1] = '_';
    char *name = format_new("%s", tidy + strspn(tidy, "/"));
    free(tidy);
    return name;
}

/* The search for golden files passes over hidden names, and would take the records of such a file
 * for stale. So `.cache/a.hlsl` becomes `_cache/a.hlsl`. */
static char *unhide(char *name)
{
    for (char *at = name; *at; at++) {
        if (*at == '.' && (at == name || at[-1] == '/'))
            *at = '_';
    }
    return name;
}

typedef struct {
    char *name, *former_name, *command;
    size_t order;
} ListedCase;

static int compare_listed(const void *left, const void *right)
{
    const ListedCase *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : a->order < b->order ? -1 : 1;
}

/* Null, with the reason in the list's errors, if the line names no shader. */
static char *source_of_line(const Suite *suite, CommandList *list, const char *command)
{
    hlspv_job *plan = command_job(command, &suite->extra);
    hlspv_plan(plan);
    const char *source = hlspv_source_at(plan, 0);
    char *name = source ? format_new("%s", source) : NULL;
    if (!name)
        string_print(&list->errors,
                     "%s%s:%" PRIu64 ":1: error: this line names no shader to test\n",
                     hlspv_messages(plan), list->path, list->line_number);
    hlspv_destroy(plan);
    return name;
}

static void group_by_name(ListedCase *lines, size_t count, StringList *names,
                          ListedShader **shaders)
{
    if (count)
        qsort(lines, count, sizeof *lines, compare_listed);
    *shaders = must_allocate_zeros(count, sizeof **shaders);
    for (size_t i = 0; i < count; i++) {
        if (names->count && strcmp(names->items[names->count - 1], lines[i].name) == 0) {
            free(lines[i].name);
            free(lines[i].former_name);
        } else {
            (*shaders)[names->count].former_name = lines[i].former_name;
            list_add(names, lines[i].name);
        }
        list_add(&(*shaders)[names->count - 1].cases, lines[i].command);
    }
}

bool golden_cases_in_list(const Suite *suite, StringList *names, ListedShader **shaders)
{
    HashMap folders = portable_folders(".");
    CommandList list = {.path = suite->list};
    ListedCase *lines = NULL;
    size_t count = 0;
    String unused = {0};
    for (char *command; (command = command_list_next(&list, &unused)) != NULL; free(command)) {
        char *source = source_of_line(suite, &list, command);
        if (!source)
            continue;
        StringList portable = portable_arguments(&folders, &(StringList){&source, 1});
        lines = grow_array(lines, count, sizeof *lines);
        lines[count] =
            (ListedCase){unhide(golden_name(portable.count ? portable.items[0] : source)),
                         golden_name(source), format_new("%s", command_arguments(command)), count};
        count++;
        list_free(&portable);
        free(source);
    }
    group_by_name(lines, count, names, shaders);
    hash_map_free(&folders);
    print_errors(string_text(&list.errors));
    bool is_ok = !list.errors.length;
    command_list_free(&list);
    free(lines);
    return is_ok;
}
