/* Compiles a shader with libhlspv, runs it with libhlspv_run, and prints what it wrote. */
#include <hlspv/hlspv.h>
#include <hlspv/run.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    const char *source = "RWStructuredBuffer<float> data;"
                         "[numthreads(1, 1, 1)] void main() { data[1] = sqrt(data[0]); }";
    const char *arguments[] = {"-T", "cs_6_0", "root.hlsl"};
    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_arguments(job, 3, arguments);
    hlspv_add_file(job, "root.hlsl", source, strlen(source));
    if (hlspv_run(job) != HLSPV_OK)
        return 1;

    const hlspv_module *module = hlspv_module_at(job, 0);
    hlspv_runner *runner = hlspv_runner_create();
    const hlspv_program *program =
        hlspv_runner_load(runner, module->words, module->word_count, NULL, NULL, 0);
    float data[2] = {49};
    hlspv_run_descriptor buffer = {.bytes = data, .size = sizeof data};
    hlspv_run_state state = {.descriptors = &buffer, .descriptor_count = 1};
    if (!program || hlspv_runner_dispatch(runner, program, &state, 1, 1, 1))
        return 1;
    printf("the root is %g\n", data[1]);
    hlspv_runner_destroy(runner);
    hlspv_destroy(job);
    return 0;
}
