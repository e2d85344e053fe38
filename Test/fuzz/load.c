/* Loads a module, and checks what the runner says of it. */
#include "load.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Types may share their parts, so a walk over one could otherwise take exponential time. */
enum { MOST_TYPES_READ = 4096 };

void expect(int is_kept, const char *promise)
{
    if (!is_kept) {
        fprintf(stderr, "a broken promise: %s\n", promise);
        abort();
    }
}

void read_text(const char *text)
{
    expect(text && strlen(text) < SIZE_MAX, "a string is not null");
}

void read_fault(const hlspv_fault *fault)
{
    expect(fault && fault->message && *fault->message, "a failure has a message");
    read_text(fault->message);
    if (fault->site && fault->site->file)
        read_text(fault->site->file);
    if (fault->other && fault->other->file)
        read_text(fault->other->file);
}

static void read_type(const hlspv_run_type *type, uint32_t *budget)
{
    if (!type || *budget == 0)
        return;
    --*budget;
    if (type->kind != HLSPV_RUN_STRUCT) {
        read_type(type->element, budget);
        return;
    }
    for (uint32_t i = 0; i < type->count; i++) {
        read_text(type->members[i].name);
        read_type(type->members[i].type, budget);
    }
}

const hlspv_program *load_module(hlspv_runner *runner, const uint8_t *data, size_t size,
                                 const char *entry)
{
    static const hlspv_specialization constants[] = {{1, 3}, {7, UINT64_MAX}};
    /* The copy is freed at once, since the runner promises to keep its own. */
    uint32_t *words = malloc(size + 1);
    expect(runner && words, "there is memory");
    memcpy(words, data, size);
    const hlspv_program *program = hlspv_runner_load(runner, words, size / 4, entry, constants, 2);
    free(words);
    if (!program) {
        read_fault(hlspv_runner_fault(runner));
        return NULL;
    }
    const hlspv_run_variable *variable;
    for (size_t i = 0; (variable = hlspv_program_variable_at(program, i)); i++) {
        read_text(variable->name);
        read_type(variable->type, &(uint32_t){MOST_TYPES_READ});
    }
    return program;
}
