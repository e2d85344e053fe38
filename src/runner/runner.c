/* The runner's API for loading: a runner owns its programs, and the latest fault. */
#include "base/arithmetic/float_state.h"
#include "runner/machine/decoding.h"
#include "runner/machine/machine.h"
#include "runner/module/read.h"

#include <stdlib.h>

enum { MOST_PROGRAM_BYTES = 1 << 29 };

hlspv_runner *hlspv_runner_create(void)
{
    return calloc(1, sizeof(hlspv_runner));
}

static void destroy_program(hlspv_program *program)
{
    run_pool_free(&program->pool);
    free(program);
}

void hlspv_runner_destroy(hlspv_runner *runner)
{
    if (!runner)
        return;
    for (hlspv_program *program = runner->programs, *next; program; program = next) {
        next = program->next;
        destroy_program(program);
    }
    free(runner);
}

static NEVER_INLINE bool try_to_load(RunLoader *loader, hlspv_program *program,
                                     const uint32_t *words, size_t word_count, const char *entry)
{
    if (setjmp(loader->escape))
        return false;
    module_read(loader, words, word_count, entry);
    decode_program(loader, program);
    return true;
}

const hlspv_program *hlspv_runner_load(hlspv_runner *runner, const uint32_t *words,
                                       size_t word_count, const char *entry,
                                       const hlspv_specialization *constants, size_t constant_count)
{
    runner->record.is_raised = false;
    hlspv_program *program = calloc(1, sizeof *program);
    if (!program) {
        fault_raise(&runner->record, HLSPV_FAULT_LIMIT, NULL, NULL, "out of memory");
        return NULL;
    }
    program->pool.limit = MOST_PROGRAM_BYTES;
    RunLoader loader = {.module = &program->module,
                        .pool = &program->pool,
                        .constants = constants,
                        .constant_count = constant_count,
                        .adds_noise = runner->expects_noise};
    FloatState kept;
    float_state_reset(&kept);
    bool is_loaded = try_to_load(&loader, program, words, word_count, entry);
    float_state_restore(&kept);
    if (!is_loaded) {
        fault_raise(&runner->record, loader.kind, NULL, NULL, "%s", loader.message);
        destroy_program(program);
        return NULL;
    }
    program->next = runner->programs;
    runner->programs = program;
    return program;
}

void hlspv_runner_expect_noise(hlspv_runner *runner)
{
    runner->expects_noise = true;
}

uint32_t hlspv_program_block_count(const hlspv_program *program)
{
    return program->block_count;
}

uint32_t hlspv_program_block_size(const hlspv_program *program, uint32_t block)
{
    const uint32_t *starts = program->block_steps;
    return block < program->block_count ? starts[block + 1] - starts[block] : 0;
}

uint32_t hlspv_program_model(const hlspv_program *program)
{
    return program->module.model;
}

void hlspv_program_group_size(const hlspv_program *program, uint32_t size[3])
{
    for (int axis = 0; axis < 3; axis++)
        size[axis] = program->group_size[axis];
}

const hlspv_run_variable *hlspv_program_variable_at(const hlspv_program *program, size_t index)
{
    if (index >= program->variable_count)
        return NULL;
    return &program->variables[program->declared_order[index]].description;
}

const hlspv_fault *hlspv_runner_fault(const hlspv_runner *runner)
{
    return fault_of(&runner->record);
}
