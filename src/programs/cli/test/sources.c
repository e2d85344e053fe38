/* Finds the files that may have tests, and the flags with which each is compiled. */

#include "programs/cli/test/test.h"
#include "programs/client/command_list.h"
#include "programs/client/comments.h"
#include "programs/client/project_flags.h"

#include <stdlib.h>
#include <string.h>

static bool has_hlsl_ending(const char *path)
{
    static const char *const endings[] = {".hlsl", ".hlsli", ".fx",    ".fxh",
                                          ".usf",  ".ush",   ".cginc", ".compute"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (text_ends_with(path, endings[i]))
            return true;
    }
    return names_stage(path);
}

static bool has_test_line(const char *text)
{
    for (; *(text += strspn(text, " \t\r\n")); text += strcspn(text, "\r\n")) {
        size_t length = text_starts_with(text, "TEST_GROUP") ? strlen("TEST_GROUP")
                        : text_starts_with(text, "TEST")     ? strlen("TEST")
                                                             : 0;
        if (length && text[length + strspn(text + length, " \t")] == '(')
            return true;
    }
    return false;
}

/* A file that ends in .h may be C++, whose test frameworks have a TEST too. */
static bool may_have_tests(const char *path, const char *text)
{
    return strstr(text, "hlspv/test.h") || (has_hlsl_ending(path) && has_test_line(text));
}

/* Those of each `test` comment, or else of the first comment that compiles the file alone. */
static StringList flags_for_tests(const char *text)
{
    StringList cases = {0}, chosen = {0};
    cases_in_comments(text, &cases);
    for (size_t i = 0; i < cases.count; i++) {
        const char *flags = command_after(cases.items[i], "test");
        if (flags)
            list_add(&chosen, format_new("%s", flags));
    }
    for (size_t i = 0; i < cases.count && !chosen.count; i++) {
        const char *flags = cases.items[i];
        if (flags[0] == '-' && !command_must_fail(flags))
            list_add(&chosen, format_new("%s", flags));
    }
    if (!chosen.count)
        list_add(&chosen, format_new("%s", ""));
    list_free(&cases);
    return chosen;
}

/* Some file systems have no inodes, and then a path must do. */
static uint64_t identity_of(const char *path)
{
    FileFacts facts = platform_examine(path);
    char *tidy = path_tidy_new(path);
    uint64_t identity = facts.number ? hash_identity(facts) : hash_text(tidy);
    free(tidy);
    return identity;
}

static void add_file(TestSources *sources, const char *path, bool is_named, String *errors)
{
    uint64_t identity = identity_of(path);
    char *text = hash_map_get(&sources->identities, identity) ? NULL : read_text(path, errors);
    if (text && (is_named || may_have_tests(path, text))) {
        hash_map_put(&sources->identities, identity, 1);
        StringList cases = flags_for_tests(text);
        if (cases.count > MOST_CASES)
            string_print(errors, "hlspv: error: '%s' has more than %d cases, which is the limit\n",
                         path, MOST_CASES);
        ProjectFlags project = project_flags_read(path, RUNS_IN_WORKING_FOLDER);
        string_print(errors, "%s", string_text(&project.errors));
        for (size_t i = 0; i < cases.count; i++) {
            const char *flags = cases.items[i];
            char *label = format_new(cases.count > 1 ? "%s (%s)" : "%s", path, flags);
            sources->items = grow_array(sources->items, sources->count, sizeof *sources->items);
            sources->items[sources->count++] =
                (TestSource){format_new("%s", path), format_new("%s", flags),
                             format_new("%s", string_text(&project.line)), label, is_named};
        }
        project_flags_free(&project);
        list_free(&cases);
    }
    free(text);
}

void test_sources_add(TestSources *sources, const char *path, String *errors)
{
    if (platform_examine(path).kind != FILE_FOLDER) {
        add_file(sources, path, true, errors);
        return;
    }
    FileTree tree = file_tree_list(path);
    if (!tree.exists)
        string_print(errors, "hlspv: error: cannot list the folder '%s'\n", path);
    print_errors(string_text(&tree.left_out));
    for (size_t i = 0; i < tree.files.count; i++) {
        char *file = format_new("%s%s%s", strcmp(path, ".") == 0 ? "" : path,
                                strcmp(path, ".") == 0 || text_ends_with(path, "/") ? "" : "/",
                                tree.files.items[i]);
        if (has_hlsl_ending(file) || text_ends_with(file, ".h"))
            add_file(sources, file, false, errors);
        free(file);
    }
    file_tree_free(&tree);
}

bool test_belongs_elsewhere(const TestSources *sources, const TestSource *source, const char *home)
{
    if (strcmp(home, source->path) == 0)
        return false;
    uint64_t identity = identity_of(home);
    return identity != identity_of(source->path) && hash_map_get(&sources->identities, identity);
}

void test_sources_free(TestSources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        free(sources->items[i].path);
        free(sources->items[i].flags);
        free(sources->items[i].project_flags);
        free(sources->items[i].label);
    }
    free(sources->items);
    hash_map_free(&sources->identities);
}
