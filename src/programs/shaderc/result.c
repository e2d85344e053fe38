/* shaderc's results. Each is one block that holds copies, so that the job's memory can go. */

#include "programs/shaderc/shim.h"

#include "base/byte_order.h"

#include <stdlib.h>
#include <string.h>

struct shaderc_compilation_result {
    ShadercStatus status;
    size_t error_count, warning_count, size;
    char *messages;
    uint32_t words[]; /* the output and then the messages, each with a terminator */
};

static ShadercResult *create(ShadercStatus status, hlspv_output output, const char *messages,
                             const char *remark)
{
    size_t length = strlen(messages), remark_length = strlen(remark);
    ShadercResult *result = calloc(1, sizeof *result + output.size + length + remark_length + 2);
    if (!result)
        return NULL;
    result->status = status;
    result->size = output.size;
    result->messages = (char *)result->words + output.size + 1;
    memcpy(result->words, output.bytes, output.size);
    if (output.kind == HLSPV_OUTPUT_MODULE)
        module_to_host_order(result->words, output.size / sizeof *result->words);
    memcpy(result->messages, messages, length + 1);
    memcpy(result->messages + length, remark, remark_length + 1);
    return result;
}

static const hlspv_output no_output = {.bytes = ""};

ShadercResult *hlspv_shaderc_refusal(ShadercStatus status, const char *message)
{
    ShadercResult *result = create(status, no_output, "hlspv: error: ", message);
    if (result)
        result->error_count = 1;
    return result;
}

ShadercResult *hlspv_shaderc_result(hlspv_job *job, ShadercKind kind, const char *remark)
{
    static const ShadercStatus statuses[] = {
        [HLSPV_OK] = STATUS_SUCCESS,
        [HLSPV_SHADER_ERROR] = STATUS_COMPILATION_ERROR,
        [HLSPV_USAGE_ERROR] = STATUS_CONFIGURATION_ERROR,
        [HLSPV_OUT_OF_MEMORY] = STATUS_INTERNAL_ERROR,
    };
    ShadercStatus status = statuses[hlspv_run(job)];
    /* Wrong options are found before the source is read, and a missing pragma after. */
    if (status == STATUS_CONFIGURATION_ERROR && !kind.stage && hlspv_dependency_at(job, 0))
        status = STATUS_INVALID_STAGE;
    const hlspv_output *output = status == STATUS_SUCCESS ? hlspv_output_at(job, 0) : NULL;
    ShadercResult *result =
        create(status, output ? *output : no_output, hlspv_messages(job), remark);

    const hlspv_diagnostic *diagnostic;
    for (size_t i = 0; result && (diagnostic = hlspv_diagnostic_at(job, i)) != NULL; i++) {
        result->error_count += diagnostic->severity == HLSPV_ERROR;
        result->warning_count += diagnostic->severity == HLSPV_WARNING;
    }
    return result;
}

EXPORT void shaderc_result_release(ShadercResult *result)
{
    free(result);
}

EXPORT int shaderc_result_get_compilation_status(const ShadercResult *result)
{
    return (int)result->status;
}

EXPORT const char *shaderc_result_get_bytes(const ShadercResult *result)
{
    return (const char *)result->words;
}

EXPORT size_t shaderc_result_get_length(const ShadercResult *result)
{
    return result->size;
}

EXPORT const char *shaderc_result_get_error_message(const ShadercResult *result)
{
    return result->messages;
}

EXPORT size_t shaderc_result_get_num_errors(const ShadercResult *result)
{
    return result->error_count;
}

EXPORT size_t shaderc_result_get_num_warnings(const ShadercResult *result)
{
    return result->warning_count;
}
