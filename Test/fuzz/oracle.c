/* What every fuzz target checks, besides the sanitizers and the library's own assertions. */
#define _GNU_SOURCE /* NOLINT: for memmem */
#include "oracle.h"

#include "driver/job.h"

#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void fail(const char *what, const char *detail)
{
    fprintf(stderr, "FINDING: %s: %s\n", what, detail);
    abort();
}

Bytes bytes_of(const char *text)
{
    return (Bytes){text, strlen(text)};
}

static hlspv_answer read_file(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    const Trial *trial = user;
    Bytes file = strchr(request->name, '.') ? trial->shader : trial->other;
    if (!file.bytes)
        return HLSPV_FILE_MISSING;
    hlspv_add_file(job, request->path, file.bytes, file.size);
    return HLSPV_FILE_ADDED;
}

/* With these the author writes the instructions, and answers for them. */
static bool has_inline_spirv(Bytes shader)
{
    static const char *const marks[] = {"ext_", "Spirv", "vk/", "spvexecutionmode", "spv::non"};
    for (uint32_t i = 0; i < COUNT_OF(marks); i++) {
        if (memmem(shader.bytes, shader.size, marks[i], strlen(marks[i])))
            return true;
    }
    return false;
}

static void validate(const hlspv_module *module, const Options *options)
{
    spv_target_env target;
    if (!spvParseTargetEnv(module->target, &target))
        fail("unknown target", module->target);

    Packing packing = options->resources.packing;
    spv_validator_options rules = spvValidatorOptionsCreate();
    spvValidatorOptionsSetFriendlyNames(rules, false);
    spvValidatorOptionsSetRelaxBlockLayout(rules, packing != PACKING_GL);
    spvValidatorOptionsSetScalarBlockLayout(rules, packing == PACKING_DX ||
                                                       packing == PACKING_SCALAR ||
                                                       options->front.language == LANGUAGE_GLSLANG);
    spvValidatorOptionsSetAllowOffsetTextureOperand(rules, options->variable_offsets);
    spv_context validator = spvContextCreate(target);
    spv_const_binary_t binary = {module->words, module->word_count};
    spv_diagnostic problem = NULL;
    if (spvValidateWithOptions(validator, rules, &binary, &problem) != SPV_SUCCESS)
        fail("invalid module", problem->error);
    spvDiagnosticDestroy(problem);
    spvContextDestroy(validator);
    spvValidatorOptionsDestroy(rules);
}

static void check_status(const hlspv_job *job, hlspv_status status)
{
    bool has_error = false;
    for (size_t i = 0; hlspv_diagnostic_at(job, i); i++)
        has_error |= hlspv_diagnostic_at(job, i)->severity == HLSPV_ERROR;
    if (status == HLSPV_OUT_OF_MEMORY || has_error != (status != HLSPV_OK))
        fail("the status does not match the messages", hlspv_messages(job));
}

bool run_trial(const Trial *trial)
{
    Trial files = *trial;
    hlspv_job *job = hlspv_create(NULL);
    hlspv_set_reader(job, read_file, &files);
    hlspv_add_command_line(job, trial->command_line);
    hlspv_add_arguments(job, trial->last_argument != NULL, &trial->last_argument);
    hlspv_add_file(job, "shader.hlsl", trial->shader.bytes, trial->shader.size);
    check_status(job, hlspv_run(job));

    size_t count = 0;
    for (; hlspv_module_at(job, count); count++) {
        if (!has_inline_spirv(trial->shader))
            validate(hlspv_module_at(job, count), &job->command.options);
        /* One text a trial, since all of them would take longer than compiling. */
        size_t kind = trial->shader.size + strlen(trial->command_line);
        hlspv_trace(job, (hlspv_text_kind)(kind % (HLSPV_TEXT_EXPLANATION_HTML + 1)), count);
    }
    hlspv_destroy(job);
    return count > 0;
}

char *golden_flags(Bytes shader)
{
    static const char mark[] = "// hlspv:";
    size_t length = strlen(mark);
    bool has_flags = shader.size >= length && memcmp(shader.bytes, mark, length) == 0;
    char *flags =
        has_flags ? strndup(shader.bytes + length, shader.size - length) : strdup("-T ps_6_6");
    flags[strcspn(flags, "\r\n")] = '\0';
    return flags;
}

bool run_golden_shader(Bytes shader)
{
    char *flags = golden_flags(shader);
    bool has_module = run_trial(&(Trial){.command_line = flags, .shader = shader});
    free(flags);
    return has_module;
}
