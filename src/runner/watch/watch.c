/* Joins this folder to the decoder and to the machine. */
#include "runner/watch/order.h"
#include "runner/watch/watcher.h"

/* ---- Decoding ---- */

static void survey_instruction(Decoder *decoder, WatchedProgram *watched, const uint32_t *words)
{
    uint32_t op = instruction_op(words);
    if (op == SpvOpTypeInt || op == SpvOpTypeFloat) {
        uint32_t width = load_word(decoder->loader, words, 2);
        watched->unit_shift = MIN(watched->unit_shift, width <= 8 ? 0u : width <= 16 ? 1u : 2u);
    } else if (op == SpvOpMemoryModel) {
        watched->has_vulkan_memory_model =
            load_word(decoder->loader, words, 2) == SpvMemoryModelVulkan;
    } else if (op == SpvOpExtInst) {
        note_source_name(decoder, words);
    }
}

static void survey_module(Decoder *decoder)
{
    const RunModule *module = decoder->loader->module;
    WatchedProgram *watched = load_allocate(decoder->loader, 1, sizeof *watched);
    watched->ids = load_allocate(decoder->loader, module->bound, sizeof(WatchedId));
    watched->unit_shift = 2;
    decoder->program->watch = watched;
    for (const uint32_t *at = module->words + MODULE_HEADER_WORDS; at < module->end;
         at += instruction_length(at))
        survey_instruction(decoder, watched, at);
}

/* The variable that a read or an atomic works on, or zero. One on a texel names its image through
 * another instruction. */
static uint32_t accessed_variable(Decoder *decoder)
{
    Decoder there = *decoder;
    const uint32_t *source = load_id(decoder->loader, decoder->words, 3)->words;
    uint32_t through =
        instruction_op(decoder->words) == SpvOpImageRead ? SpvOpLoad : SpvOpImageTexelPointer;
    if (source && instruction_op(source) == through)
        there.words = source;
    return decode_pointer_root(&there, 3);
}

/* Finds the loads that only look ahead of an atomic, as the first of a compare-and-swap loop does.
 */
static void note_peeks(Decoder *decoder, uint32_t op)
{
    WatchedProgram *watched = decoder->program->watch;
    bool updates = (op >= SpvOpAtomicExchange && op <= SpvOpAtomicXor) ||
                   op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT || op == SpvOpAtomicFAddEXT;
    watched->barrier_count += op == SpvOpControlBarrier;
    if (!is_plain_read(op) && !updates)
        return;
    uint32_t root = accessed_variable(decoder);
    WatchedId *variable = &watched->ids[root];
    if (root && !updates) {
        WatchedId *load = watched_id(decoder, decoder->words, 2);
        load->next_load = variable->next_load;
        load->barriers_before = watched->barrier_count;
        variable->next_load = decoder->words[2];
    }
    while (updates && variable->next_load) {
        WatchedId *load = &watched->ids[variable->next_load];
        load->is_peek = load->barriers_before == watched->barrier_count;
        variable->next_load = load->next_load;
        load->next_load = 0;
    }
}

bool decode_watched(Decoder *decoder)
{
    if (!decoder->program->watch)
        survey_module(decoder);
    uint32_t op = instruction_op(decoder->words);
    note_non_uniform(decoder);
    note_peeks(decoder, op);
    if (op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap)
        decode_step(decoder, races_note_wave_operation, NULL);
    return decode_source_line(decoder) || decode_printf(decoder) || decode_traced(decoder);
}

/* ---- Running ---- */

static void reach_barrier(Wave *wave, const RunStep *step)
{
    check_wave_at_barrier(wave, step);
    if (wave->machine->watch)
        races_note_barrier(wave, step);
}

static void release_barrier(Machine *machine)
{
    check_group_at_barrier(machine);
    if (machine->watch)
        races_note_release(machine);
}

bool watch_machine(Machine *machine)
{
    MachineHooks *hooks = &machine->hooks;
    if (!machine->program->watch)
        return true;
    if (!machine_allows(machine, HLSPV_FAULT_NON_UNIFORM))
        hooks->descriptor_index = check_descriptor_index;
    if (machine->program->module.model != SpvExecutionModelGLCompute)
        return true;
    hooks->barrier = reach_barrier;
    hooks->release = release_barrier;
    if (machine_allows(machine, HLSPV_FAULT_RACE))
        return true;
    hooks->begin_group = races_begin_group;
    hooks->access = races_check;
    return races_begin(machine);
}

bool watch_allows_threads(const Machine *machine)
{
    const WatchedProgram *watched = machine->program->watch;
    return machine->watch && !machine->state.trace && !(machine->state.print && watched->prints);
}

bool watch_finds_conflict(const Machine *a, const void *a_mirror, const Machine *b,
                          const void *b_mirror, uint64_t size)
{
    const ThreadOrder *first = a->watch, *second = b->watch;
    uint32_t shift = ((const WatchedProgram *)a->program->watch)->unit_shift;
    return histories_conflict(&first->history, (uintptr_t)a_mirror >> shift, &second->history,
                              (uintptr_t)b_mirror >> shift, size >> shift);
}
