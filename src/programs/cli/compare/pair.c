/* One comparison: of a line's two compilations, and of the two modules. */

#include "base/byte_order.h"
#include "platform/process.h"
#include "programs/cli/compare/compare.h"
#include "programs/client/command_list.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static ValueModule words_of(String *bytes)
{
    uint32_t *words = (uint32_t *)(void *)bytes->bytes;
    size_t count = bytes->length % sizeof *words ? 0 : bytes->length / sizeof *words;
    module_to_host_order(words, count);
    return (ValueModule){words, count, NULL};
}

void compare_modules(const ComparisonSettings *settings, const ComparisonReport *report,
                     Comparison *comparison, String modules[SIDE_COUNT])
{
    ValueModule words[SIDE_COUNT];
    InterfacePart roots[SIDE_COUNT];
    comparison->outcome = OUTCOME_COMPARED;
    for (ComparedSide side = 0; side < SIDE_COUNT; side++) {
        words[side] = words_of(&modules[side]);
        const char *problem =
            interface_read(words[side].words, words[side].word_count, &roots[side]);
        if (problem && comparison->outcome == OUTCOME_COMPARED) {
            comparison->outcome =
                problem == interface_too_large ? OUTCOME_UNCHECKED : OUTCOME_DAMAGED;
            string_print(&comparison->reason, "%s%s cannot be read: %s", report->sides[side],
                         report->list ? "'s module" : "", problem);
        }
    }
    if (comparison->outcome == OUTCOME_COMPARED) {
        comparison->differences = interface_compare(roots);
        weigh_differences(settings, report, &comparison->differences);
        /* DXC keeps unused reads and unset values that hlspv's module is better without. */
        bool is_against_dxc = report->list != NULL;
        if (settings->skips_values)
            string_print(&comparison->values.reason, "--no-values was given");
        else
            comparison->values = values_compare(words, is_against_dxc);
    }
    interface_free(&roots[SIDE_DXC]);
    interface_free(&roots[SIDE_HLSPV]);
}

/* The job's outputs stay in memory. Returns whether it gave a module. */
static bool compile_own(const ComparisonSettings *settings, Comparison *comparison,
                        hlspv_cache *cache, String *module)
{
    uint64_t start = platform_thread_time();
    hlspv_job *job = command_job(comparison->name, &settings->extra);
    hlspv_set_cache(job, cache);
    const hlspv_module *made = hlspv_run(job) == HLSPV_OK ? hlspv_module_at(job, 0) : NULL;
    if (made)
        string_add(module, (const char *)made->words, made->word_count * sizeof *made->words);
    else
        string_print(&comparison->messages[SIDE_HLSPV], "%s", hlspv_messages(job));
    hlspv_destroy(job);
    comparison->cpu_time[SIDE_HLSPV] = platform_thread_time() - start;
    return made != NULL;
}

/* Saves both modules, for the commands that show a difference, and for a disassembler. */
static void keep_modules(const ComparisonSettings *settings, Comparison *comparison,
                         const String modules[SIDE_COUNT])
{
    static const char *const endings[SIDE_COUNT] = {"dxc.spv", "hlspv.spv"};
    hlspv_output files[SIDE_COUNT];
    for (ComparedSide side = 0; side < SIDE_COUNT; side++) {
        String path = {0};
        string_print(&path, "%s/%" PRIu64, settings->folder, comparison->line_number);
        if (comparison->permutation > 1)
            string_print(&path, "-%" PRIu64, comparison->permutation);
        string_print(&path, ".%s", endings[side]);
        comparison->files[side] = path.bytes;
        files[side] = (hlspv_output){path.bytes, string_text(&modules[side]), modules[side].length,
                                     HLSPV_OUTPUT_MODULE};
    }
    write_files(files, SIDE_COUNT, true, &comparison->errors);
}

static void compile_both(const ComparisonSettings *settings, const ComparisonReport *report,
                         Comparison *comparison, const DxcLine *line, hlspv_cache *cache)
{
    String modules[SIDE_COUNT] = {{0}};
    bool has_theirs = dxc_compile(&settings->dxc, line, comparison, &modules[SIDE_DXC]);
    bool is_tried = has_theirs || comparison->outcome != OUTCOME_UNCHECKED;
    bool has_ours = is_tried && compile_own(settings, comparison, cache, &modules[SIDE_HLSPV]);
    comparison->is_preprocessed = is_tried && line->source;
    if (has_theirs && has_ours) {
        compare_modules(settings, report, comparison, modules);
        if (comparison_grade(comparison) == GRADE_DIFFERENT ||
            comparison->values.verdict > VALUES_EQUAL)
            keep_modules(settings, comparison, modules);
    } else if (has_theirs || (has_ours && comparison->outcome == OUTCOME_NEITHER)) {
        comparison->outcome = has_theirs ? OUTCOME_ONLY_DXC : OUTCOME_ONLY_HLSPV;
        string_print(&comparison->reason, "only %s compiles it", has_theirs ? "DXC" : "hlspv");
    } else if (comparison->outcome == OUTCOME_NEITHER) {
        string_print(&comparison->reason, "neither compiles it");
    } else if (is_tried) {
        string_print(&comparison->reason, "; hlspv %s it", has_ours ? "compiles" : "refuses");
    }
    string_free(&modules[SIDE_DXC]);
    string_free(&modules[SIDE_HLSPV]);
}

void compare_line(const ComparisonSettings *settings, const ComparisonReport *report,
                  Comparison *comparison, hlspv_cache *cache)
{
    DxcLine line = dxc_line_make(comparison->name, &settings->extra);
    string_print(&comparison->shader, "%s", line.shader);
    if (line.obstacle.length)
        string_print(&comparison->reason, "%s", line.obstacle.bytes);
    else
        compile_both(settings, report, comparison, &line, cache);
    dxc_line_free(&line);
}

void comparison_free(Comparison *comparison)
{
    free(comparison->name);
    string_free(&comparison->shader);
    string_free(&comparison->reason);
    string_free(&comparison->errors);
    interface_differences_free(&comparison->differences);
    value_comparison_free(&comparison->values);
    for (ComparedSide side = 0; side < SIDE_COUNT; side++) {
        string_free(&comparison->messages[side]);
        free(comparison->files[side]);
    }
}
