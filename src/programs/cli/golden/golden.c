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

typedef struct {
    Suite suite;
    bool updates, is_brief, must_compile, has_trouble;
    const char *junit;
    StringList filters, names, shaders;
    StringList unseen;    /* paths in the tree of shaders that could not be read or searched */
    ListedShader *listed; /* of each name, under --list */
    size_t next;
    bool has_started_all;
    bool knows_named; /* which of the stored records the golden files name */
    /* The threads read `stored`, which stays as it was found. Under --update, `updated` begins as a
     * copy of it. */
    GoldenStore stored, updated;
    HeaderReport headers;
    size_t folded_count; /* the shaders that are reported only under their headers */
    String folded_diff;  /* of the first of them */
    GoldenTally tally;
    String diffs;
    JunitSuite results;
} GoldenRun;

typedef struct {
    const char *name;
    const char *former_name; /* null unless the golden file is still under that name */
    StringList cases;
    Verdict verdict;
    Changes changes;
    bool has_compared_interface, is_whole, is_written;
    GoldenRecording recording;
    String headline, details, diff, errors;
} GoldenTest;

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

static bool breaks_must_compile(const GoldenRun *run, const GoldenTest *test)
{
    return run->must_compile && test->recording.unexpected.length;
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
                     run->updates && !breaks_must_compile(run, test)
                         ? "recorded"
                         : "and its golden file is missing",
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

static char *golden_path(const GoldenRun *run, const char *name)
{
    return format_new("%s/%s.out", run->suite.results, name);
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

/* Prints the errors, and frees them. */
static void note_errors(GoldenRun *run, String *errors)
{
    print_errors(string_text(errors));
    run->has_trouble |= errors->length > 0;
    string_free(errors);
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
    test->is_written = run->updates && (test->verdict != PASSED || test->is_whole) &&
                       !test->errors.length && !breaks_must_compile(run, test);

    /* These go now, since the test may wait long for its turn to finish. */
    if (!test->is_written)
        string_free(&recording->text);
    if (!test->is_written && !test->changes.record_count)
        shared_free(&recording->records);
    string_free(&golden);
    free(path);
}

/* An interrupt ends the process with the workload, so the last writes cannot wait until after it.
 */
static void flush_if_ending(GoldenRun *run)
{
    String errors = {0};
    if (run->has_started_all || platform_is_interrupted())
        store_flush(&run->updated, &errors);
    note_errors(run, &errors);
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
    flush_if_ending(run);
    return NULL;
}

static void say(GoldenRun *run, const char *text)
{
    if (!run->has_trouble && print_output(text) != EXIT_OK)
        run->has_trouble = true;
}

/* --update lists every case that does not compile, so that no error is recorded unnoticed. */
static void print_refusals(const GoldenRun *run, const GoldenTest *test, String *text)
{
    const GoldenRecording *recording = &test->recording;
    if (run->updates || run->must_compile || test->changes.verdict)
        string_print(text, "%s", string_text(&recording->unexpected));
    if (run->updates)
        string_print(text, "%s", string_text(&recording->expected));
}

/* Whether cases have ceased to compile, and each that fails has its first error in a header. */
static bool is_broken_by_header(const GoldenTest *test)
{
    const GoldenRecording *recording = &test->recording;
    return test->changes.verdict && !test->changes.is_mended && recording->header_errors.count &&
           recording->header_errors.count == recording->refused_count - recording->marked_count;
}

/* Whether headers explain all that has changed, so that the shader is reported only under them. */
static bool is_folded(const GoldenTest *test)
{
    const Changes *changes = &test->changes;
    return !changes->is_own && !changes->cases &&
           (changes->verdict ? is_broken_by_header(test) : changes->record_count > 0);
}

static void report(GoldenRun *run, GoldenTest *test)
{
    String text = {0};
    bool folds = is_folded(test);
    const char *headline = string_text(&test->headline), *details = string_text(&test->details);
    if (test->verdict != PASSED)
        string_print(&text, "%s: %s\n%s", test->name, headline, details);
    size_t unsaid = folds ? text.length : 0;
    print_refusals(run, test, &text);
    if (!folds || run->updates || run->must_compile)
        say(run, string_text(&text) + unsaid);
    header_report_add(&run->headers, test->name, &test->changes, headline, folds ? details : "");
    if (folds && test->changes.verdict)
        header_report_add_errors(&run->headers, test->name, &test->recording.header_errors,
                                 headline, details);
    run->folded_count += folds;
    if (test->diff.length && !run->updates && !run->is_brief && (!folds || run->folded_count == 1))
        string_print(folds ? &run->folded_diff : &run->diffs, "\n%s", test->diff.bytes);
    header_changes_print(&test->changes, &text);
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
    tally->whole += test->is_whole && !test->is_written;
    tally->moved += test->is_whole && test->is_written;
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

static void write_golden_file(GoldenRun *run, GoldenTest *test)
{
    WaitingFile file = {golden_path(run, test->name),
                        test->former_name ? golden_path(run, test->former_name) : NULL,
                        test->recording.text};
    test->recording.text = (String){0};
    store_put(&run->updated, file, &test->recording.records, &test->errors);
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
    if (test->former_name)
        list_add(&run->shaders, format_new("%s", test->former_name));
    if (test->is_written)
        write_golden_file(run, test);
    note_errors(run, &test->errors);
    flush_if_ending(run);
    changes_free(&test->changes);
    list_free(&test->cases);
    recording_free(&test->recording);
    string_free(&test->headline);
    string_free(&test->details);
    string_free(&test->diff);
    free(test);
}

/* Reports a golden file that has no shader as stale, and under --update removes it. A file that
 * lacks hlspv's first line is somebody else's, and is left alone. */
static void report_stale(GoldenRun *run, const char *name)
{
    char *path = golden_path(run, name);
    GoldenTest *test = must_allocate_zeros(1, sizeof *test);
    String golden = golden_read_text(path, &test->errors);
    test->name = name;
    test->verdict = text_starts_with(string_text(&golden), GOLDEN_MARK) ? STALE : NOT_A_SHADER;
    string_print(&test->headline, "stale, for %s has no shader%s", path,
                 run->updates ? "; removed" : "");
    if (test->verdict == STALE && run->updates)
        golden_remove(path, &test->errors);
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
    list_sort(&run->shaders);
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

/* A record is stale if no golden file named it when the run began, and no case needs it now. */
static void report_stale_records(GoldenRun *run, const SharedHeader *header)
{
    size_t count = 0;
    for (size_t i = 0; i < header->count; i++) {
        const SharedRecord *record = header->records[i];
        const SharedRecord *kept = shared_find(&run->updated.records, header->key, record->id);
        count += !record->is_named && !(kept && kept->is_named);
    }
    if (!count)
        return;
    char *path = store_path(&run->stored, header);
    GoldenTest *test = must_allocate_zeros(1, sizeof *test);
    test->name = header->key;
    test->verdict = STALE;
    string_print(&test->headline, "stale, for %s has %zu record%s that no golden file names%s",
                 path, count, count == 1 ? "" : "s", run->updates ? "; removed" : "");
    finish_test(run, test);
    free(path);
}

/* An update removes records whatever its filter, so that the filter leaves no trace in the files.
 */
static void find_stale_records(GoldenRun *run)
{
    if (run->updates && !store_mark_named(&run->updated))
        return;
    for (size_t i = 0; i < run->stored.records.count; i++) {
        const SharedHeader *header = run->stored.records.headers[i];
        if (run->knows_named && (run->updates || filters_select(&run->filters, header->key)))
            report_stale_records(run, header);
    }
    String errors = {0};
    store_prune(&run->updated, &errors);
    note_errors(run, &errors);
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
    note_errors(run, &errors);
    return is_ok;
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

/* What a header does to the code of each shader would bury the change itself, so that is shown only
 * where there is one such shader. */
static void print_diffs(const GoldenRun *run, String *text)
{
    size_t length = text->length;
    string_print(text, "%s%s%s", string_text(&run->headers.diffs),
                 run->folded_count == 1 ? string_text(&run->folded_diff) : "",
                 string_text(&run->diffs));
    string_print(text, "%s", text->length > length ? "\n" : "");
    if (run->folded_count > 1)
        string_print(text,
                     "for the diff of a shader that a header reaches, name it with --filter\n");
}

static ExitStatus conclude(GoldenRun *run)
{
    String text = {0};
    header_report_print(&run->headers, &text);
    if (!run->updates && !run->is_brief)
        print_diffs(run, &text);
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
    if (suite->list && !golden_cases_in_list(suite, &run->names, &run->listed))
        return EXIT_USAGE;
    if (suite->tests && !find_shaders(run))
        return fail_with("cannot list the folder '%s'", suite->tests);
    if (!open_stores(run))
        return EXIT_USAGE;

    workload_run((Workload){next_test, run_test, finish_test, run}, switches->thread_count);
    /* With no shader at all the folder is likely the wrong one, and nothing should be removed. */
    if (run->shaders.count || run->filters.count) {
        find_stale_files(run);
        find_stale_records(run);
    }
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
