/* `hlspv compare`: its flags, the run over a list, and where the reports go. Comparisons are
 * printed in the list's order, so the output is the same with any number of threads. */

#include "programs/cli/compare/compare.h"
#include "programs/cli/suite/suite.h"
#include "programs/client/command_list.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: hlspv compare --dxc PATH [FLAGS] LIST [-- COMPILER FLAGS]\n"
    "       hlspv compare [FLAGS] A.spv B.spv\n"
    "\n"
    "Compiles each line of a batch list with DXC and with hlspv, or takes two modules. Says what\n"
    "only one compiles, where their interfaces differ, and whether they compute the same values.\n"
    "It writes none of the outputs that the lines name.\n"
    "\n"
    "  --dxc PATH         DXC's command\n"
    "  --filter PATTERN   only the lines that hold this; * stands for anything\n"
    "  --timeout SECONDS  stop DXC after this long on one line; the default is 120\n"
    "  --into FOLDER      where to keep the modules that differ; the default is LIST.compare\n"
    "  --accept PATTERN   do not fail for a difference of interface whose words hold this\n"
    "  --no-values        compare the interfaces alone\n"
    "  --verbose          print every comparison in full, and not only those that differ\n"
    "  --json             print the report as JSON\n"
    "  --junit FILE       write it as JUnit XML\n"
    "  --html FILE        write it as one page\n"
    "  -j N               use N threads; the default is one for each core\n"
    "\n"
    "The exit status is 1 if anything differs, or if nothing could be compared.\n";

enum { DEFAULT_TIMEOUT = 120, LINES_SHOWN = 12 };

/* Progress is rewritten often on a terminal. In a log it is a line now and then. */
#define TERMINAL_PROGRESS_NANOSECONDS UINT64_C(100000000)
#define LOG_PROGRESS_NANOSECONDS UINT64_C(20000000000)

typedef struct {
    ComparisonSettings settings;
    ComparisonReport report;
    ComparisonTally tally;
    StringList filters;
    const char *timeout, *junit, *html;
    bool is_json, is_verbose, is_on_terminal;
    size_t started, finished;
    uint64_t shown_at;
    ExitStatus status;
} CompareCommand;

static void print_text(CompareCommand *command, String *text)
{
    if (text->length && print_output(text->bytes) != EXIT_OK)
        command->status = EXIT_USAGE;
    string_free(text);
}

static void add_indented(String *text, const char *lines)
{
    for (size_t length; *lines; lines += length + (lines[length] == '\n')) {
        length = strcspn(lines, "\n");
        string_print(text, "%s%.*s\n", length ? "    " : "", (int)length, lines);
    }
}

/* Unchecked values, rounding and harmless differences are common, so they are just counted. */
static bool is_worth_printing(const CompareCommand *command, const Comparison *comparison)
{
    return command->is_verbose || !command->report.list ||
           comparison->outcome != OUTCOME_COMPARED ||
           comparison_grade(comparison) == GRADE_DIFFERENT ||
           comparison->values.verdict > VALUES_ROUNDING;
}

static void print_comparison(CompareCommand *command, const Comparison *comparison)
{
    String text = {0}, details = {0};
    if (command->report.list) {
        string_add_printable(&text, command->report.list, "");
        string_print(&text, ":%" PRIu64 ": ", comparison->line_number);
        string_add_printable(&details, comparison->name, "\t");
        string_print(&details, "\n");
    }
    string_print(&text, "%s: ", grade_word(comparison_grade(comparison)));
    describe_headline(&text, comparison);
    string_print(&text, "\n");
    describe_details(&details, &command->report, comparison,
                     command->is_verbose || !command->report.list ? SIZE_MAX : LINES_SHOWN);
    add_indented(&text, string_text(&details));
    string_print(&text, "\n");
    print_text(command, &text);
    string_free(&details);
}

static void print_progress(CompareCommand *command)
{
    uint64_t now = platform_now();
    if (now - command->shown_at <
        (command->is_on_terminal ? TERMINAL_PROGRESS_NANOSECONDS : LOG_PROGRESS_NANOSECONDS))
        return;
    char *text = format_new("%s%zu of %zu compared, %zu different%s",
                            command->is_on_terminal ? ERASE_LINE : "", command->finished,
                            command->report.count, command->tally.grades[GRADE_DIFFERENT],
                            command->is_on_terminal ? "" : "\n");
    command->shown_at = now;
    print_errors(text);
    free(text);
}

static void *next_task(void *user)
{
    CompareCommand *command = user;
    return command->started < command->report.count ? &command->report.items[command->started++]
                                                    : NULL;
}

static void run_task(void *user, void *task, Worker *worker)
{
    const CompareCommand *command = user;
    compare_line(&command->settings, &command->report, task, worker->cache);
}

static void finish_task(void *user, void *task)
{
    CompareCommand *command = user;
    const Comparison *comparison = task;
    bool is_printed = !command->is_json && is_worth_printing(command, comparison);
    if (command->is_on_terminal && (is_printed || comparison->errors.length)) {
        print_errors(ERASE_LINE);
        command->shown_at = 0;
    }
    /* What is wrong with the environment is usually wrong for every line, so it is said once. */
    if (comparison->errors.length && command->status != EXIT_USAGE) {
        print_errors(comparison->errors.bytes);
        command->status = EXIT_USAGE;
    }
    if (is_printed)
        print_comparison(command, comparison);
    tally_add(&command->tally, comparison);
    command->finished++;
    print_progress(command);
}

static Comparison *add_comparison(ComparisonReport *report, char *name)
{
    report->items = grow_array(report->items, report->count, sizeof *report->items);
    Comparison *comparison = &report->items[report->count++];
    *comparison = (Comparison){0};
    comparison->name = name;
    return comparison;
}

/* The whole list is read first, so that progress has a total. */
static ExitStatus read_list(CompareCommand *command)
{
    ComparisonReport *report = &command->report;
    CommandList list = {.path = report->list};
    String unused = {0}; /* only a list whose outputs are written can have a problem */
    uint64_t previous = 0, permutation = 0;
    for (char *line; (line = command_list_next(&list, &unused)) != NULL;) {
        permutation = list.line_number == previous ? permutation + 1 : 1;
        previous = list.line_number;
        if (filters_select(&command->filters, line)) {
            Comparison *comparison = add_comparison(report, line);
            comparison->line_number = list.line_number;
            comparison->permutation = permutation;
        } else {
            free(line);
        }
    }
    ExitStatus status = list.errors.length ? EXIT_USAGE : EXIT_OK;
    print_errors(string_text(&list.errors));
    command_list_free(&list);
    if (status == EXIT_OK && !report->count)
        return fail_with("'%s' has no line to compare%s", report->list,
                         command->filters.count ? " that --filter selects" : "");
    return status;
}

static ExitStatus compare_list(CompareCommand *command, const Switches *switches)
{
    ComparisonSettings *settings = &command->settings;
    const char *path = switches->operands.items[0];
    command->report = (ComparisonReport){.list = path, .sides = {"DXC", "hlspv"}};
    if (command->timeout && !parse_count(command->timeout, INT32_MAX, &settings->dxc.timeout))
        return fail_with("--timeout takes a number of seconds, not '%s'", command->timeout);
    if (read_list(command) != EXIT_OK || !dxc_greet(&settings->dxc, &command->report.version))
        return EXIT_USAGE;
    char *beside_list = format_new("%s.compare", strcmp(path, "-") == 0 ? "hlspv" : path);
    settings->folder = settings->folder ? settings->folder : beside_list;
    settings->extra = switches->extra;
    command->is_on_terminal = platform_is_terminal(STREAM_ERRORS);
    command->shown_at = platform_now();
    workload_run((Workload){next_task, run_task, finish_task, command}, switches->thread_count);
    print_errors(command->is_on_terminal ? ERASE_LINE : "");
    free(beside_list);
    return EXIT_OK;
}

static ExitStatus compare_files(CompareCommand *command, char *const paths[SIDE_COUNT])
{
    ComparisonReport *report = &command->report;
    Comparison *comparison = add_comparison(report, format_new("%s with %s", paths[0], paths[1]));
    String modules[SIDE_COUNT] = {{0}};
    ExitStatus status = EXIT_OK;
    for (ComparedSide side = 0; side < SIDE_COUNT; side++) {
        const char *problem = read_bytes(paths[side], &modules[side]);
        report->sides[side] = paths[side];
        comparison->files[side] = format_new("%s", paths[side]);
        if (problem)
            status = fail_with("cannot read '%s': %s", paths[side], problem);
    }
    if (status == EXIT_OK) {
        compare_modules(&command->settings, report, comparison, modules);
        tally_add(&command->tally, comparison);
        if (!command->is_json)
            print_comparison(command, comparison);
    }
    string_free(&modules[0]);
    string_free(&modules[1]);
    return status;
}

/* What is not fully checked is a skipped test, and never one that passed. */
static bool write_junit(const ComparisonReport *report, const char *path)
{
    JunitSuite suite = {.command = "compare"};
    for (size_t i = 0; i < report->count; i++) {
        const Comparison *comparison = &report->items[i];
        const char *group = report->list ? report->list : "modules";
        ComparisonGrade grade = comparison_grade(comparison);
        String headline = {0}, details = {0};
        describe_headline(&headline, comparison);
        describe_details(&details, report, comparison, SIZE_MAX);
        if (grade == GRADE_UNCHECKED)
            junit_add_skipped(&suite, group, comparison->name, headline.bytes,
                              string_text(&details));
        else
            junit_add_case(&suite, group, comparison->name,
                           grade == GRADE_DIFFERENT ? headline.bytes : NULL, string_text(&details));
        string_free(&headline);
        string_free(&details);
    }
    bool is_written = junit_write(&suite, path);
    string_free(&suite.cases);
    return is_written;
}

static bool write_html(const ComparisonReport *report, const char *path)
{
    String page = report_as_html(report), errors = {0};
    bool is_written = write_file(path, page.bytes, page.length, &errors);
    print_errors(string_text(&errors));
    string_free(&page);
    string_free(&errors);
    return is_written;
}

static ExitStatus conclude(CompareCommand *command)
{
    const ComparisonReport *report = &command->report;
    String text = command->is_json ? report_as_json(report) : (String){0};
    StringList lines = command->is_json ? (StringList){0} : summary_lines(report);
    for (size_t i = 0; i < lines.count; i++)
        string_print(&text, "%s%s.\n", i ? "- " : "", lines.items[i]);
    list_free(&lines);
    print_text(command, &text);
    if (command->junit && !write_junit(report, command->junit))
        command->status = EXIT_USAGE;
    if (command->html && !write_html(report, command->html))
        command->status = EXIT_USAGE;
    bool passes =
        !command->tally.grades[GRADE_DIFFERENT] && command->tally.outcomes[OUTCOME_COMPARED];
    return MAX(command->status, passes ? EXIT_OK : EXIT_FAILED);
}

/* A forgotten operand, as in `--html a.spv b.spv`, is caught by the count. This catches a repeated
 * one. */
static bool would_overwrite(const char *output, const StringList *inputs)
{
    uint64_t identity = output ? output_identity(output, false) : 0;
    for (size_t i = 0; identity && i < inputs->count; i++) {
        if (output_identity(inputs->items[i], false) == identity) {
            fail_with("the report would overwrite '%s'", inputs->items[i]);
            return true;
        }
    }
    return false;
}

static ExitStatus run_command(CompareCommand *command, const Switches *switches)
{
    const StringList *operands = &switches->operands;
    bool has_list = command->settings.dxc.program != NULL;
    if (operands->count != (has_list ? 1 : SIDE_COUNT))
        return fail_with("'hlspv compare' takes --dxc PATH and one list, or else two modules");
    if (!has_list && (command->filters.count || command->timeout || command->settings.folder ||
                      switches->extra.count))
        return fail_with("--filter, --timeout, --into and the compiler's flags are for a list, "
                         "and not for two modules");
    if (would_overwrite(command->junit, operands) || would_overwrite(command->html, operands))
        return EXIT_USAGE;
    ExitStatus status =
        has_list ? compare_list(command, switches) : compare_files(command, operands->items);
    return status == EXIT_OK ? conclude(command) : status;
}

ExitStatus compare_main(size_t count, char **arguments)
{
    CompareCommand command = {.settings.dxc.timeout = DEFAULT_TIMEOUT};
    const Switch flags[] = {
        {"--dxc", .text = &command.settings.dxc.program},
        {"--filter", .texts = &command.filters},
        {"--timeout", .text = &command.timeout},
        {"--into", .text = &command.settings.folder},
        {"--accept", .texts = &command.settings.accepted},
        {"--no-values", .is_given = &command.settings.skips_values},
        {"--verbose", .is_given = &command.is_verbose},
        {"--json", .is_given = &command.is_json},
        {"--junit", .text = &command.junit},
        {"--html", .text = &command.html},
        {0},
    };
    Switches switches = {.help = help, .switches = flags};
    ExitStatus status;
    if (switches_parse(&switches, count, arguments, &status))
        status = run_command(&command, &switches);
    for (size_t i = 0; i < command.report.count; i++)
        comparison_free(&command.report.items[i]);
    free(command.report.items);
    string_free(&command.report.version);
    list_free(&command.filters);
    list_free(&command.settings.accepted);
    switches_free(&switches);
    return status;
}
