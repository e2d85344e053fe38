/* Takes each shader's result in turn: prints it, counts it, and under --update has it written. */

#include "programs/cli/golden/session.h"

#include <stdlib.h>

bool golden_breaks_must_compile(const GoldenRun *run, const GoldenTest *test)
{
    return run->must_compile && test->recording.unexpected.length;
}

char *golden_path(const GoldenRun *run, const char *name)
{
    return format_new("%s/%s.out", run->suite.results, name);
}

void golden_note_errors(GoldenRun *run, String *errors)
{
    print_errors(string_text(errors));
    run->has_trouble |= errors->length > 0;
    string_free(errors);
}

/* An interrupt ends the process with the workload, so the last writes cannot wait until after it.
 */
void golden_flush_if_ending(GoldenRun *run)
{
    String errors = {0};
    if (run->has_started_all || platform_is_interrupted())
        store_flush(&run->updated, &errors);
    golden_note_errors(run, &errors);
}

void golden_say(GoldenRun *run, const char *text)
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
        golden_say(run, string_text(&text) + unsaid);
    header_report_add(&run->headers, test->name, &test->changes, headline, folds ? details : "");
    if (folds && test->changes.verdict)
        header_report_add_errors(&run->headers, test->name, &test->recording.header_errors,
                                 headline, details);
    run->folded_count += folds;
    if (test->diff.length && !run->updates && !run->is_brief && (!folds || run->folded_count == 1))
        string_print(folds ? &run->folded_diff : &run->diffs, "\n%s", test->diff.bytes);
    header_changes_print(&test->changes, &text);
    string_print(&text, "%s", string_text(&test->diff));
    const char *failure = golden_breaks_must_compile(run, test)
                              ? "a case does not compile as it must"
                          : run->updates ? NULL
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
    tally->unexpected += golden_breaks_must_compile(run, test);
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

void golden_finish_test(void *user, void *task)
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
    golden_note_errors(run, &test->errors);
    golden_flush_if_ending(run);
    changes_free(&test->changes);
    list_free(&test->cases);
    recording_free(&test->recording);
    string_free(&test->headline);
    string_free(&test->details);
    string_free(&test->diff);
    free(test);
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

ExitStatus golden_conclude(GoldenRun *run)
{
    String text = {0};
    header_report_print(&run->headers, &text);
    if (!run->updates && !run->is_brief)
        print_diffs(run, &text);
    tally_print(&run->tally, &text);
    golden_say(run, text.bytes);
    string_free(&text);
    if (run->junit)
        run->has_trouble |= !junit_write(&run->results, run->junit);
    return run->has_trouble ? EXIT_USAGE : run->tally.failures ? EXIT_FAILED : EXIT_OK;
}
