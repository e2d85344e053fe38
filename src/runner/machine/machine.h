/* A machine runs one program on one thread of the host, a wave at a time.
 *
 * Beside each register lies a shadow, with a bit for each bit that nothing has set. What a register
 * holds is never trusted: each pointer, index and handle is checked where it is used. */
#pragma once

#include "runner/machine/lanes.h"
#include "runner/machine/program.h"

/* A fault, with the storage that its pointers lead to. */
typedef struct {
    bool is_raised;
    hlspv_fault fault;
    hlspv_run_site site, other;
    char message[FAULT_MESSAGE_SIZE];
} FaultRecord;

struct hlspv_runner {
    hlspv_program *programs;
    FaultRecord record;
    bool expects_noise;
};

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC } MemoryAccessKind;

/* One scalar's access by each of some lanes, all within bounds. */
typedef struct {
    MemoryAccessKind kind;
    uint32_t
        storage;   /* Workgroup, StorageBuffer (for a BufferBlock too) or PhysicalStorageBuffer */
    uint32_t size; /* in bytes */
    LaneMask lanes;
    unsigned char *const *places; /* in the host's memory, by lane */
    const uint64_t *pointers;     /* by lane; a buffer's has its handle in the high 32 bits */
    const void *stored;           /* the lanes of the scalar that a write stores */
} LaneAccess;

typedef struct Machine Machine;

/* Each may be null, and may raise a fault. */
typedef struct {
    void (*begin_group)(Machine *machine);
    /* Called before the access. Uniform buffers and push constants are left out. */
    void (*access)(Wave *wave, const RunStep *step, const LaneAccess *access);
    /* The active lanes reach an OpControlBarrier or an OpMemoryBarrier, of any scope. */
    void (*barrier)(Wave *wave, const RunStep *step);
    /* Each wave of the group has ended or waits at `wave->step`, and at least one waits. */
    void (*release)(Machine *machine);
    /* The access chain `step->words` indexes an array of descriptors with what is no constant. */
    void (*descriptor_index)(Wave *wave, const RunStep *step, RunRegister index);
    void (*destroy)(Machine *machine);
} MachineHooks;

/* The descriptors of one variable, by element. Any may be null. */
typedef struct {
    const hlspv_run_descriptor **elements;
    uint32_t count;
} BoundDescriptors;

struct Machine {
    const hlspv_program *program;
    hlspv_run_state state; /* with the defaults filled in */
    FaultRecord *record;
    RunPool pool; /* limited to state.most_bytes */
    BoundDescriptors *bound;
    hlspv_run_descriptor push_constants;
    uint64_t work_done, work_total; /* for state.progress */

    /* Of a compute shader. If it has no barriers, one Wave serves for each wave in turn. */
    Wave **waves;
    uint32_t wave_count;
    uint32_t group[3], group_counts[3];
    uint32_t (*local_ids)[3]; /* of each lane of each wave */
    unsigned char *shared, *shared_unset;

    struct Drawing *drawing; /* of a vertex or pixel shader */

    MachineHooks hooks;
    void *watch; /* the hooks' own state */
};

typedef enum { WAVE_RUNNING, WAVE_WAITING, WAVE_ENDED, WAVE_FAULTED } WaveStatus;

struct Wave {
    Machine *machine;
    uint32_t lane_count;
    uint32_t index; /* in its group: a lane's thread there is index * lane_count + lane */
    uint32_t *rows, *unset_rows;
    uint8_t
        *has_unset; /* by row; where it is zero, the row's shadow is stale and counts as clear */

    LaneMask launched, active;
    LaneMask helpers;                /* they write no memory; a demoted lane joins them */
    LaneMask killed;                 /* by OpKill, OpTerminateInvocation or a demotion */
    uint32_t threads[MOST_LANES][3]; /* each lane's name in a fault */
    WaveStatus status;
    const RunStep *step, *next; /* the step in hand, and the one to follow */

    /* Control flow's own. */
    LaneMask terminated;
    LaneMask *waiting;        /* the lanes at the door of each block */
    uint64_t *waiting_blocks; /* a bit for each block that has some */
    struct CallFrame *frames;
    uint64_t steps_taken, steps_to_check;

    /* A mask as a row, with all ones in each of its lanes. */
    LaneMask selected;
    uint32_t selector[MOST_LANES];
};

/* ---- Faults ---- */

/* The first fault stays. Either site may be null. */
void fault_raise(FaultRecord *record, hlspv_fault_kind kind, const hlspv_run_site *site,
                 const hlspv_run_site *other, const char *format, ...) PRINTF_LIKE(5, 6);
/* Null if none was raised. */
const hlspv_fault *fault_of(const FaultRecord *record);

static inline bool machine_allows(const Machine *machine, hlspv_fault_kind kind)
{
    return machine->state.allowed >> kind & 1;
}

hlspv_run_site wave_site(const Wave *wave, uint32_t lane);
/* Blames a lane at the step in hand, and stops the wave once that step returns. If the kind is
 * allowed, it does nothing and returns false. */
bool wave_fault(Wave *wave, uint32_t lane, hlspv_fault_kind kind, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* ---- Machines and waves ---- */

/* These return null, with a fault, if the state is invalid or memory runs out. The caller of a
 * machine has reset the floating-point state. */
Machine *machine_create(const hlspv_program *program, const hlspv_run_state *state,
                        FaultRecord *record);
void *machine_allocate(Machine *machine, uint64_t count, uint64_t size);
Wave *wave_create(Machine *machine);
/* Frees its waves too. Null is ignored. */
void machine_destroy(Machine *machine);

/* Calls state.progress, as a wave does too after each STEPS_BETWEEN_REPORTS of its steps. False,
 * with a fault, if that cancels the run. */
bool machine_report_progress(Machine *machine);
enum { STEPS_BETWEEN_REPORTS = 1 << 20 };

/* Readies a wave to run from the start, and fills the Subgroup built-ins that name or mask a lane.
 * The caller fills `threads` and the other inputs, which count as set. */
void wave_start(Wave *wave, LaneMask launched, LaneMask helpers);
/* Runs until it ends, faults, or in a compute shader waits at a barrier. */
WaveStatus wave_run(Wave *wave);
/* Runs one group of a compute shader, of `machine->group_counts`. False if there is a fault. */
bool machine_run_group(Machine *machine, const uint32_t group[3]);

/* ---- Registers ---- */

static inline uint32_t *wave_row(const Wave *wave, uint32_t row)
{
    return wave->rows + (size_t)row * wave->lane_count;
}

static inline LaneValue wave_value(const Wave *wave, RunRegister value)
{
    return (LaneValue){wave_row(wave, value.row), value.type->shape};
}

/* The lanes in which any bit of some rows is unset. The rows hold whole scalars. */
LaneMask wave_unset_lanes(const Wave *wave, uint32_t row, uint32_t count);
/* Makes the rows wholly unset in those lanes, and set in all others. */
void wave_mark_unset(Wave *wave, uint32_t row, uint32_t count, LaneMask lanes);
/* Raises "an unset value decides WHAT" if the rows are unset in an active lane that is no helper.
 * False if that stopped the wave. */
bool wave_require_set(Wave *wave, uint32_t row, uint32_t count, const char *what);

/* ---- Descriptors ---- */

/* A handle is the index of a variable plus one, above the index of an element. A pointer to a
 * descriptor, or into a buffer, has the handle in its high 32 bits. */
enum { HANDLE_ELEMENT_BITS = 20, HANDLE_ELEMENT_MASK = (1 << HANDLE_ELEMENT_BITS) - 1 };

/* Never null: what is not bound is all zeros. */
const hlspv_run_descriptor *machine_descriptor(const Machine *machine, uint32_t handle);
/* The name of a handle's variable, for a message. */
const char *machine_handle_name(const Machine *machine, uint32_t handle);
