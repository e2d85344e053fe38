/* What threads must agree on: all of a group must reach a barrier that waits, and all of a wave
 * must pick the same descriptor, unless the access is marked NonUniform. */
#include "runner/watch/watcher.h"

/* ---- Descriptors ---- */

/* How many of an instruction's operands, from word 3 on, carry a descriptor to its result. */
static uint32_t count_carriers(const uint32_t *words)
{
    switch (instruction_length(words) < 4 ? SpvOpNop : instruction_op(words)) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpLoad:
    case SpvOpCopyObject:
    case SpvOpImage:
    case SpvOpImageTexelPointer:
    case SpvOpArrayLength: return 1;
    case SpvOpSampledImage: return 2;
    default: return 0;
    }
}

static void mark_non_uniform(Decoder *decoder, const uint32_t *words, uint32_t depth)
{
    enum { MOST_DEPTH = 64 };
    for (uint32_t i = 0; words && depth < MOST_DEPTH && i < count_carriers(words); i++) {
        WatchedId *carrier = watched_id(decoder, words, 3 + i);
        if (carrier->is_non_uniform)
            continue;
        carrier->is_non_uniform = true;
        mark_non_uniform(decoder, load_id(decoder->loader, words, 3 + i)->words, depth + 1);
    }
}

/* Vulkan wants the decoration on the pointer or image that an access uses, which may be several
 * instructions after the chain that picks the descriptor. So this carries it back. */
void note_non_uniform(Decoder *decoder)
{
    const uint32_t *words = decoder->words;
    if (!count_carriers(words) ||
        !module_decoration(decoder->loader->module, words[2], NO_MEMBER, SpvDecorationNonUniform))
        return;
    watched_id(decoder, words, 2)->is_non_uniform = true;
    mark_non_uniform(decoder, words, 0);
}

void check_descriptor_index(Wave *wave, const RunStep *step, RunRegister index)
{
    const hlspv_program *program = wave->machine->program;
    const WatchedProgram *watched = program->watch;
    if (watched->ids[step->words[2]].is_non_uniform)
        return;
    ScalarFormat format = index.type->shape.format;
    LaneMask lanes = lanes_without(wave->active, wave->helpers);
    uint32_t first, lane;
    if (!lanes_take(&lanes, &first))
        return;
    uint64_t expected = lane_bits(wave, index.row, format, first);
    FOR_LANES (lane, lanes) {
        uint64_t found = lane_bits(wave, index.row, format, lane);
        if (found == expected)
            continue;
        const char *name = program->module.ids[step->words[3]].name;
        wave_fault(wave, lane, HLSPV_FAULT_NON_UNIFORM,
                   "the index of '%s' varies within a wave without NonUniformResourceIndex: %llu "
                   "becomes %llu",
                   name ? name : "", (unsigned long long)expected, (unsigned long long)found);
        return;
    }
}

/* ---- Barriers ---- */

static bool holds_group(const RunModule *module, const uint32_t *barrier)
{
    const uint32_t *scope = module->ids[barrier[1]].constant;
    return instruction_op(barrier) == SpvOpControlBarrier && scope && *scope == SpvScopeWorkgroup;
}

/* Blames a thread that is missing, at the barrier where `waiting` stands. */
static void report_missing(const Wave *waiting, const uint32_t missing[3])
{
    Machine *machine = waiting->machine;
    if (machine_allows(machine, HLSPV_FAULT_BARRIER))
        return;
    hlspv_run_site site = wave_site(waiting, lanes_first(waiting->active));
    for (uint32_t i = 0; i < 3; i++)
        site.thread[i] = missing[i];
    fault_raise(machine->record, HLSPV_FAULT_BARRIER, &site, NULL,
                "not all threads of the group reach this barrier: it is missed");
}

void check_wave_at_barrier(Wave *wave, const RunStep *step)
{
    LaneMask missing = lanes_without(wave->launched, wave->active);
    if (!lanes_any(missing) || !holds_group(&wave->machine->program->module, step->words))
        return;
    report_missing(wave, wave->threads[lanes_first(missing)]);
    if (wave->machine->record->is_raised)
        wave->status = WAVE_FAULTED;
}

void check_group_at_barrier(Machine *machine)
{
    const Wave *waiting = NULL;
    for (uint32_t i = 0; !waiting && i < machine->wave_count; i++)
        waiting = machine->waves[i]->status == WAVE_WAITING ? machine->waves[i] : NULL;
    for (uint32_t i = 0; waiting && i < machine->wave_count; i++) {
        const Wave *wave = machine->waves[i];
        if (wave->status != WAVE_WAITING || wave->step != waiting->step) {
            report_missing(waiting, wave->threads[0]);
            return;
        }
    }
}
