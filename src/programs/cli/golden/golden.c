/* `hlspv golden`: compares the dump of each shader in a tree or a list with its golden file. */

#include "programs/cli/golden/session.h"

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
    "What the shaders reach in their headers is kept once, in RESULTS/headers.\n"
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

static GoldenForm form_of(const String *golden)
{
    const char *text = string_text(golden);
    GoldenForm form = {.is_whole = text_starts_with(text, WHOLE_FORMAT "\n") ||
                                   text_starts_with(text, WHOLE_FORMAT ",")};
    const char *start = form.is_whole ? WHOLE_FORMAT ", only " : GOLDEN_FORMAT ", only ";
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (text_starts_with(text, start) && text_starts_with(text + strlen(start), parts[i]))
            form.only = parts[i];
    }
    return form;
}

static bool may_record(const GoldenRun *run, const GoldenTest *test)
{
    return run->updates && !test->errors.length && !test->recording.errors.length &&
           !golden_breaks_must_compile(run, test);
}

static void compare(const GoldenRun *run, GoldenTest *test, const char *path, const String *golden,
                    const char *only)
{
    const char *actual = string_text(&test->recording.text);
    const SharedRecords *records = &test->recording.records;
    const SharedRecord *lost = shared_find_missing(&run->stored.records, records);
    if (!golden->bytes) {
        test->verdict = NEW;
        string_print(&test->headline, "new, %s%s",
                     may_record(run, test) ? "recorded" : "and its golden file is missing",
                     test->recording.refused_count ? " (it does not compile)" : "");
    } else if (strncmp(golden->bytes, actual, strcspn(actual, "\n") + 1) != 0) {
        test->verdict = CHANGED;
        string_print(&test->headline, "its golden file has another format, or keeps another part");
    } else if (strcmp(golden->bytes, actual) != 0) {
        test->verdict = CHANGED;
        test->changes = golden_describe_changes((GoldenText){golden->bytes, &run->stored.records},
                                                (GoldenText){actual, records}, only,
                                                &test->headline, &test->details);
        test->has_compared_interface = !only || strcmp(only, "interface") == 0;
        Diff diff = diff_texts(golden->bytes, actual);
        diff_print_unified(&diff, path, test->name, &test->diff);
        free(diff.lines);
    } else if (lost) {
        char *shared_path = store_path(&run->stored, lost->header);
        test->verdict = CHANGED;
        test->has_compared_interface = !only || strcmp(only, "interface") == 0;
        string_print(&test->headline, "its record of '%s' is missing from %s", lost->label,
                     shared_path);
        free(shared_path);
    }
}

/* Returns the path of the golden file to compare with, to be freed. */
static char *choose_golden_file(const GoldenRun *run, GoldenTest *test)
{
    char *path = golden_path(run, test->name);
    char *former = test->former_name ? golden_path(run, test->former_name) : NULL;
    bool is_former = former && platform_examine(path).kind == FILE_MISSING &&
                     platform_examine(former).kind != FILE_MISSING &&
                     !list_has(&run->names, test->former_name);
    test->former_name = is_former ? test->former_name : NULL;
    free(is_former ? path : former);
    return is_former ? former : path;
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
    char *path = choose_golden_file(run, test);
    String golden = golden_read_text(path, &test->errors);
    GoldenForm form = form_of(&golden);
    const char *only = run->suite.only;
    if (only && strcmp(only, "interface") == 0 && !run->updates && golden.bytes && !form.only)
        golden_keep_interface(&golden);
    form.only = only ? only : form.only;
    test->is_whole = form.is_whole;

    GoldenRecording *recording = &test->recording;
    *recording = golden_record(&run->suite, test->name, &test->cases, form, worker->cache);
    compare(run, test, path, &golden, form.only);
    if (run->updates && form.is_whole) { /* it is compared in its own format, and then moves on */
        form.is_whole = false;
        recording_free(recording);
        *recording = golden_record(&run->suite, test->name, &test->cases, form, worker->cache);
    }
    string_print(&test->errors, "%s", string_text(&recording->errors));
    test->is_written = may_record(run, test) && (test->verdict != PASSED || test->is_whole);

    /* These go now, since the test may wait long for its turn to finish. */
    if (!test->is_written)
        string_free(&recording->text);
    if (!test->is_written && !test->changes.record_count)
        shared_free(&recording->records);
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
            if (run->listed) {
                test->cases = run->listed[run->next - 1].cases;
                test->former_name = run->listed[run->next - 1].former_name;
                run->listed[run->next - 1].cases = (StringList){0};
            }
            return test;
        }
    }
    run->has_started_all = true;
    golden_flush_if_ending(run);
    return NULL;
}

static bool open_stores(GoldenRun *run)
{
    String errors = {0};
    run->stored.results = run->updated.results = run->suite.results;
    store_read(&run->stored, &errors);
    if (run->updates && !errors.length)
        store_read(&run->updated, &errors);
    run->knows_named = store_mark_named(&run->stored);
    bool is_ok = !errors.length;
    golden_note_errors(run, &errors);
    return is_ok;
}

static bool find_shaders(GoldenRun *run)
{
    FileTree tree = file_tree_list(run->suite.tests);
    run->names = tree.files;
    run->unseen = tree.unseen;
    golden_say(run, string_text(&tree.left_out));
    string_free(&tree.left_out);
    return tree.exists;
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
    if (suite->list && !golden_cases_in_list(suite, &run->names, &run->listed))
        return EXIT_USAGE;
    if (suite->tests && !find_shaders(run))
        return fail_with("cannot list the folder '%s'", suite->tests);
    if (!open_stores(run))
        return EXIT_USAGE;

    workload_run((Workload){next_test, run_test, golden_finish_test, run}, switches->thread_count);
    /* With no shader at all the folder is likely the wrong one, and nothing should be removed. */
    if (run->shaders.count || run->filters.count) {
        golden_find_stale_files(run);
        golden_find_stale_records(run);
    }
    if (!run->shaders.count && !run->tally.counts[STALE])
        return fail_with("there is no shader to test in '%s'\n  help: %s",
                         suite->list ? suite->list : suite->tests,
                         run->filters.count ? "none matches the filter"
                         : suite->list
                             ? "each line holds the arguments of one compilation"
                             : "begin each with a comment such as '// hlspv: -T ps_6_0 -E main'");
    return golden_conclude(run);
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
    for (size_t i = 0; run.listed && i < run.names.count; i++) {
        list_free(&run.listed[i].cases);
        free(run.listed[i].former_name);
    }
    free(run.listed);
    store_free(&run.stored);
    store_free(&run.updated);
    header_report_free(&run.headers);
    string_free(&run.folded_diff);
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
