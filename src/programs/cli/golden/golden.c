/* `hlspv golden`: compares the dump of each shader in a tree or a list with its golden file. */

#include "programs/cli/golden/golden.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: hlspv golden [FLAGS] TESTS RESULTS [-- COMPILER FLAGS]\n"
    "       hlspv golden [FLAGS] --list LIST RESULTS [-- COMPILER FLAGS]\n"
    "\n"
    "Compares the dump of each shader under TESTS, or its errors, with RESULTS/NAME.out.\n"
    "Each comment '// hlspv: FLAGS' at the top of a file is one case. A file that has none is a "
    "case\n"
    "if its ending names a stage: .vert, .tesc, .tese, .geom, .frag, .comp, .task or .mesh.\n"
    "A case '// hlspv: run FLAGS' records what the shader writes, and not its code.\n"
    "\n"
    "  --update          write the golden files that differ, and remove the stale ones\n"
    "  --list LIST       take the cases from the lines of a batch list\n"
    "  --must-compile    fail if a case does not compile, unless its flags have --must-fail\n"
    "  --filter PATTERN  only the shaders with this in their name; * stands for anything\n"
    "  --only PART       keep only the ast, ir, interface or spirv; a golden file remembers this\n"
    "  --brief           say what changed, without the diff\n"
    "  --junit FILE      write the results as JUnit XML\n"
    "  --modules FOLDER  write the modules too, as NAME.CASE.STAGE.spv\n"
    "  -j N              use N threads; the default is one for each core\n";

static const char *const parts[] = {"ast", "ir", "interface", "spirv"};

typedef struct {
    Suite suite;
    bool updates, is_brief, must_compile, has_trouble;
    const char *junit;
    StringList filters, names, shaders;
    StringList unseen;        /* paths in the tree of shaders that could not be read or searched */
    StringList *listed_cases; /* of each name, under --list */
    size_t next;
    GoldenTally tally;
    String diffs;
    JunitSuite results;
} GoldenRun;

typedef struct {
    const char *name;
    StringList cases;
    Verdict verdict;
    Changes changes;
    bool has_compared_interface;
    GoldenRecording recording;
    String headline, details, diff, errors;
} GoldenTest;

/* Returns an empty String, whose bytes are null, if there is no such file. */
static String read_golden(const char *path, String *errors)
{
    String golden = {0};
    char *text = platform_examine(path).kind == FILE_MISSING ? NULL : read_text(path, errors);
    if (text) {
        string_add(&golden, text, strlen(text));
        remove_carriage_returns(&golden);
    }
    free(text);
    return golden;
}

static const char *recorded_part(const String *golden)
{
    static const char start[] = GOLDEN_FORMAT ", only ";
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (text_starts_with(string_text(golden), start) &&
            text_starts_with(golden->bytes + strlen(start), parts[i]))
            return parts[i];
    }
    return NULL;
}

static bool breaks_must_compile(const GoldenRun *run, const GoldenTest *test)
{
    return run->must_compile && test->recording.unexpected.length;
}

static void compare(const GoldenRun *run, GoldenTest *test, const char *path, const String *golden,
                    const char *only)
{
    const char *actual = string_text(&test->recording.text);
    if (!golden->bytes) {
        test->verdict = NEW;
        string_print(&test->headline, "new, %s%s",
                     run->updates && !breaks_must_compile(run, test)
                         ? "recorded"
                         : "and its golden file is missing",
                     test->recording.refused_count ? " (it does not compile)" : "");
    } else if (strncmp(golden->bytes, actual, strcspn(actual, "\n") + 1) != 0) {
        test->verdict = CHANGED;
        string_print(&test->headline, "its golden file has another format, or keeps another part");
    } else if (strcmp(golden->bytes, actual) != 0) {
        test->verdict = CHANGED;
        test->changes =
            golden_describe_changes(golden->bytes, actual, only, &test->headline, &test->details);
        test->has_compared_interface = !only || strcmp(only, "interface") == 0;
        Diff diff = diff_texts(golden->bytes, actual);
        diff_print_unified(&diff, path, test->name, &test->diff);
        free(diff.lines);
    }
}

static void run_test(void *user, void *task, Worker *worker)
{
    const GoldenRun *run = user;
    GoldenTest *test = task;
    if (run->suite.tests)
        test->cases = golden_cases_in_file(&run->suite, test->name, &test->errors);
    if (!test->cases.count) {
        test->verdict = NOT_A_SHADER;
        return;
    }
    char *path = format_new("%s/%s.out", run->suite.results, test->name);
    String golden = read_golden(path, &test->errors);
    const char *only = run->suite.only ? run->suite.only : recorded_part(&golden);
    if (only && strcmp(only, "interface") == 0 && !run->updates &&
        text_starts_with(string_text(&golden), GOLDEN_FORMAT "\n"))
        golden_keep_interface(&golden);

    GoldenRecording *recording = &test->recording;
    *recording = golden_record(&run->suite, test->name, &test->cases, only, worker->cache);
    string_print(&test->errors, "%s", string_text(&recording->errors));
    compare(run, test, path, &golden, only);
    if (run->updates && test->verdict != PASSED && !test->errors.length &&
        !breaks_must_compile(run, test))
        write_file(path, recording->text.bytes, recording->text.length, &test->errors);

    string_free(&recording->text); /* now, since the test may wait long for its turn to finish */
    string_free(&golden);
    free(path);
}

static void *next_test(void *user)
{
    GoldenRun *run = user;
    while (run->next < run->names.count) {
        const char *name = run->names.items[run->next++];
        if (filters_select(&run->filters, name) && !text_ends_with(name, ".out")) {
            GoldenTest *test = must_allocate_zeros(1, sizeof *test);
            test->name = name;
            if (run->listed_cases) {
                test->cases = run->listed_cases[run->next - 1];
                run->listed_cases[run->next - 1] = (StringList){0};
            }
            return test;
        }
    }
    return NULL;
}

static void say(GoldenRun *run, const char *text)
{
    if (!run->has_trouble && print_output(text) != EXIT_OK)
        run->has_trouble = true;
}

/* --update lists every case that does not compile, so that no error is recorded unnoticed. */
static void print_verdict(const GoldenRun *run, const GoldenTest *test, String *text)
{
    const GoldenRecording *recording = &test->recording;
    if (test->verdict != PASSED)
        string_print(text, "%s: %s\n%s", test->name, test->headline.bytes,
                     string_text(&test->details));
    if (run->updates || run->must_compile || test->changes.verdict)
        string_print(text, "%s", string_text(&recording->unexpected));
    if (run->updates)
        string_print(text, "%s", string_text(&recording->expected));
}

static void report(GoldenRun *run, GoldenTest *test)
{
    String text = {0};
    print_verdict(run, test, &text);
    say(run, string_text(&text));
    if (test->diff.length && !run->updates && !run->is_brief)
        string_print(&run->diffs, "\n%s", test->diff.bytes);
    string_print(&text, "%s", string_text(&test->diff));
    const char *failure = breaks_must_compile(run, test) ? "a case does not compile as it must"
                          : run->updates                 ? NULL
                                                         : test->headline.bytes;
    run->tally.failures += failure != NULL;
    if (run->junit)
        junit_add_case(&run->results, "golden", test->name, failure, text.bytes);
    string_free(&text);
}

static void add_to_tally(GoldenRun *run, const GoldenTest *test)
{
    GoldenTally *tally = &run->tally;
    tally->counts[test->verdict]++;
    tally->refused += test->recording.refused_count;
    tally->marked += test->recording.marked_count;
    tally->unexpected += breaks_must_compile(run, test);
    tally->without_cases += test->verdict == NOT_A_SHADER && text_ends_with(test->name, ".hlsl");
    tally->code += test->changes.sections[SECTION_CODE];
    if (test->changes.sections[SECTION_INTERFACE])
        list_add(&tally->interfaces, format_new("%s", test->name));
    if (test->changes.sections[SECTION_VALUES])
        list_add(&tally->values, format_new("%s", test->name));
    if (test->changes.verdict)
        list_add(&tally->verdicts, format_new("%s", test->name));
    tally->without_interface += test->verdict == CHANGED && !test->has_compared_interface;
}

static bool has_shader(Verdict verdict)
{
    return verdict == PASSED || verdict == CHANGED || verdict == NEW;
}

static void finish_test(void *user, void *task)
{
    GoldenRun *run = user;
    GoldenTest *test = task;
    add_to_tally(run, test);
    if (test->verdict != NOT_A_SHADER)
        report(run, test);
    if (test->verdict == NOT_A_SHADER && test->errors.length)
        list_add(&run->unseen, format_new("%s", test->name));
    if (has_shader(test->verdict))
        list_add(&run->shaders, format_new("%s", test->name));
    print_errors(string_text(&test->errors));
    run->has_trouble |= test->errors.length > 0;
    list_free(&test->cases);
    recording_free(&test->recording);
    string_free(&test->headline);
    string_free(&test->details);
    string_free(&test->diff);
    string_free(&test->errors);
    free(test);
}

/* Reports a golden file that has no shader as stale, and under --update removes it. A file that
 * lacks hlspv's first line is somebody else's, and is left alone. */
static void report_stale(GoldenRun *run, const char *name)
{
    char *path = format_new("%s/%s.out", run->suite.results, name);
    GoldenTest *test = must_allocate_zeros(1, sizeof *test);
    String golden = read_golden(path, &test->errors);
    test->name = name;
    test->verdict = text_starts_with(string_text(&golden), GOLDEN_MARK) ? STALE : NOT_A_SHADER;
    string_print(&test->headline, "stale, for %s has no shader%s", path,
                 run->updates ? "; removed" : "");
    const char *problem = test->verdict == STALE && run->updates ? platform_remove(path) : NULL;
    if (problem)
        string_print(&test->errors, "hlspv: error: cannot remove '%s': %s\n", path, problem);
    finish_test(run, test);
    string_free(&golden);
    free(path);
}

static bool is_unseen(const GoldenRun *run, const char *name)
{
    for (size_t i = 0; i < run->unseen.count; i++) {
        const char *unseen = run->unseen.items[i];
        if (text_starts_with(name, unseen) && strchr("/", name[strlen(unseen)]))
            return true;
    }
    return false;
}

/* A shader that could not be looked for may still be there, so its golden file is kept. */
static void report_unseen(GoldenRun *run, const char *name)
{
    fail_with("cannot see '%s/%s', which has a golden file", run->suite.tests, name);
    run->has_trouble = true;
}

static void find_stale_files(GoldenRun *run)
{
    FileTree tree = file_tree_list(run->suite.results);
    StringList names = tree.files;
    for (size_t i = 0; i < names.count; i++) {
        char *name = names.items[i];
        if (!text_ends_with(name, ".out"))
            continue;
        *strrchr(name, '.') = '\0';
        if (!filters_select(&run->filters, name) || list_has(&run->shaders, name))
            continue;
        if (is_unseen(run, name))
            report_unseen(run, name);
        else
            report_stale(run, name);
    }
    file_tree_free(&tree);
}

static bool find_shaders(GoldenRun *run)
{
    FileTree tree = file_tree_list(run->suite.tests);
    run->names = tree.files;
    run->unseen = tree.unseen;
    say(run, string_text(&tree.left_out));
    string_free(&tree.left_out);
    return tree.exists;
}

static ExitStatus conclude(GoldenRun *run)
{
    String text = {0};
    string_print(&text, "%s%s", string_text(&run->diffs), run->diffs.length ? "\n" : "");
    tally_print(&run->tally, &text);
    say(run, text.bytes);
    string_free(&text);
    if (run->junit)
        run->has_trouble |= !junit_write(&run->results, run->junit);
    return run->has_trouble ? EXIT_USAGE : run->tally.failures ? EXIT_FAILED : EXIT_OK;
}

static bool is_part(const char *word)
{
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (strcmp(word, parts[i]) == 0)
            return true;
    }
    return false;
}

static ExitStatus run_suite(GoldenRun *run, const Switches *switches)
{
    Suite *suite = &run->suite;
    if (switches->operands.count != (suite->list ? 1 : 2))
        return fail_with(
            suite->list ? "'hlspv golden --list LIST' takes one folder, for the golden files"
                        : "'hlspv golden' takes two folders: the shaders, and their golden files");
    if (suite->only && !is_part(suite->only))
        return fail_with("--only takes ast, ir, interface or spirv, not '%s'", suite->only);
    suite->tests = suite->list ? NULL : switches->operands.items[0];
    suite->results = switches->operands.items[suite->list ? 0 : 1];
    suite->extra = switches->extra;
    if (suite->list && !golden_cases_in_list(suite, &run->names, &run->listed_cases))
        return EXIT_USAGE;
    if (suite->tests && !find_shaders(run))
        return fail_with("cannot list the folder '%s'", suite->tests);

    workload_run((Workload){next_test, run_test, finish_test, run}, switches->thread_count);
    /* With no shader at all the folder is likely the wrong one, and nothing should be removed. */
    if (run->shaders.count || run->filters.count)
        find_stale_files(run);
    if (!run->shaders.count && !run->tally.counts[STALE])
        return fail_with("there is no shader to test in '%s'\n  help: %s",
                         suite->list ? suite->list : suite->tests,
                         run->filters.count ? "none matches the filter"
                         : suite->list
                             ? "each line holds the arguments of one compilation"
                             : "begin each with a comment such as '// hlspv: -T ps_6_0 -E main'");
    return conclude(run);
}

ExitStatus golden_main(size_t count, char **arguments)
{
    GoldenRun run = {.results.command = "golden"};
    const Switch flags[] = {
        {"--update", .is_given = &run.updates},
        {"--brief", .is_given = &run.is_brief},
        {"--must-compile", .is_given = &run.must_compile},
        {"--list", .text = &run.suite.list},
        {"--only", .text = &run.suite.only},
        {"--modules", .text = &run.suite.modules},
        {"--junit", .text = &run.junit},
        {"--filter", .texts = &run.filters},
        {0},
    };
    Switches switches = {.help = help, .switches = flags};
    ExitStatus status;
    if (switches_parse(&switches, count, arguments, &status))
        status = run_suite(&run, &switches);
    switches_free(&switches);
    list_free(&run.filters);
    for (size_t i = 0; run.listed_cases && i < run.names.count; i++)
        list_free(&run.listed_cases[i]);
    free(run.listed_cases);
    list_free(&run.names);
    list_free(&run.shaders);
    list_free(&run.unseen);
    list_free(&run.tally.interfaces);
    list_free(&run.tally.values);
    list_free(&run.tally.verdicts);
    string_free(&run.diffs);
    string_free(&run.results.cases);
    return status;
}
