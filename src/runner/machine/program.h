/* A program is an entry point, decoded to a flat list of steps over registers. Nothing changes it
 * once it is loaded, so the host's threads can share it. */
#pragma once

#include "runner/module/module.h"

typedef struct Wave Wave;
typedef struct RunStep RunStep;
typedef void StepFunction(Wave *wave, const RunStep *step);

typedef struct {
    const char *file; /* null if there is no line information */
    uint32_t line, column;
} SourcePlace;

struct RunStep {
    StepFunction *run;
    const void *data; /* whatever else `run` needs, from load_allocate */
    RunRegister result, operands[2];
    const uint32_t *words; /* the instruction that it came from */
    SourcePlace place;
};

/* A global variable that the entry point uses, or a specialization constant. */
typedef struct {
    hlspv_run_variable description;
    uint32_t id;
    const RunType *type; /* the pointee, with any arrays of descriptors */
    uint32_t built_in;   /* SpvBuiltInMax if it is none */
    RunRegister storage; /* of an input or an output */
} RunVariable;

/* A groupshared variable. */
typedef struct {
    uint32_t id, offset;
    const hlspv_run_type *layout;
} SharedVariable;

/* A constant, which is put in its register when a wave is made. */
typedef struct {
    RunRegister target;
    const uint32_t *words;
} RunConstant;

/* A row between two registers. There are none unless GUARD_ROWS is set. */
typedef struct GuardRow {
    uint32_t row;
    const struct GuardRow *next;
} GuardRow;

struct hlspv_program {
    RunModule module;
    RunPool pool;
    struct hlspv_program *next; /* of the same runner */

    RunStep *steps;
    uint32_t step_count;
    uint32_t *block_steps; /* the first step of each block */
    uint32_t block_count, function_count;
    uint32_t first_step;

    uint32_t row_count;
    uint8_t *is_wide; /* whether a row begins a scalar of 64 bits */
    const GuardRow *guards;
    RunConstant *constants;
    uint32_t constant_count;

    RunVariable *variables;
    uint32_t variable_count;
    uint32_t *declared_order; /* indices of `variables` */
    SharedVariable *shared_variables;
    uint32_t shared_variable_count, shared_size;

    uint32_t group_size[3];
    bool has_square_quads; /* four lanes in a row are two by two threads */
    bool has_barriers;     /* that hold a group's waves */
    bool has_atomics;      /* on memory other than groupshared */
    void *watch;           /* for runner/watch/ to keep what it decodes */
};
