/* Follows the barriers, atomics and wave operations that order threads. */
#include "runner/watch/order.h"

#include "runner/watch/watcher.h"

#include <string.h>

bool races_begin(Machine *machine)
{
    const hlspv_program *program = machine->program;
    const uint32_t *size = program->group_size;
    ThreadOrder *order = machine_allocate(machine, 1, sizeof *order);
    if (!order)
        return false;
    order->wave_shift = lowest_set_bit(machine->state.wave_size);
    order->wave_count = ((size[0] * size[1] * size[2] - 1) >> order->wave_shift) + 1;
    order->waves = machine_allocate(machine, order->wave_count, sizeof(WaveTimes));
    order->store_progress = machine_allocate(machine, program->step_count, 1);
    order->listed_stores = machine_allocate(machine, program->step_count, sizeof(uint32_t));
    machine->watch = order;
    return order->waves && order->store_progress && order->listed_stores;
}

void races_begin_group(Machine *machine)
{
    ThreadOrder *order = machine->watch;
    const uint32_t *at = machine->group, *counts = machine->group_counts;
    order->group = (at[2] * counts[1] + at[1]) * counts[0] + at[0] + 1;
    order->clock = order->met = 0;
    order->has_used_device_atomic = order->has_open_shared_store = false;
    order->deferred_count = 0;
    memset(order->waves, 0, order->wave_count * sizeof(WaveTimes));
    for (uint32_t i = order->published_count; i < order->listed_count; i++)
        order->store_progress[order->listed_stores[i]] = STORE_UNSEEN;
    order->listed_count = order->fenced_count = order->published_count = 0;
}

/* ---- Events ---- */

static uint32_t constant_or(const RunModule *module, uint32_t id, uint32_t otherwise)
{
    return id < module->bound && module->ids[id].constant ? *module->ids[id].constant : otherwise;
}

void races_note_barrier(Wave *wave, const RunStep *step)
{
    ThreadOrder *order = wave->machine->watch;
    const RunModule *module = &wave->machine->program->module;
    /* Both kinds of barrier end with the scope of their memory, and their semantics. */
    const uint32_t *end = step->words + instruction_length(step->words);
    uint32_t scope = constant_or(module, end[-2], SpvScopeDevice);
    uint32_t semantics = constant_or(module, end[-1], UINT32_MAX);
    WaveTimes *times = &order->waves[wave->index];
    uint32_t now = order_tick(order);
    if (scope == SpvScopeSubgroup) {
        times->wave_operation = now;
        return;
    }
    if (semantics & SpvMemorySemanticsWorkgroupMemoryMask)
        times->fenced[MEMORY_SHARED] = now;
    if (semantics & (SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask)) {
        times->fenced[MEMORY_BUFFER] = now;
        if (scope != SpvScopeWorkgroup)
            order->fenced_count = order->listed_count;
    }
}

void races_note_release(Machine *machine)
{
    ThreadOrder *order = machine->watch;
    order->met = order_tick(order);
    order->deferred_count = 0;
    order->has_open_shared_store = false;
    for (uint32_t i = 0; i < order->wave_count; i++) {
        WaveTimes *times = &order->waves[i];
        for (uint32_t memory = 0; memory < MEMORY_KINDS; memory++) {
            if (times->synced[memory] != times->fenced[memory])
                times->storers[memory] = NO_LANES;
            times->synced[memory] = times->fenced[memory];
        }
        order->has_open_shared_store |= times->shared_store > times->synced[MEMORY_SHARED];
    }
}

void races_note_wave_operation(Wave *wave, const RunStep *step)
{
    ThreadOrder *order = wave->machine->watch;
    (void)step;
    if (order)
        order->waves[wave->index].wave_operation = order_tick(order);
}

void order_note_atomic(ThreadOrder *order, const Wave *wave, RaceMemory memory)
{
    WaveTimes *times = &order->waves[wave->index];
    times->atomic = order->clock;
    memcpy(times->published, times->fenced, sizeof times->published);
    if (memory != MEMORY_BUFFER)
        return;
    order->has_used_device_atomic = true;
    for (; order->published_count < order->fenced_count; order->published_count++)
        order->store_progress[order->listed_stores[order->published_count]] = STORE_PUBLISHED;
}

void order_note_store(ThreadOrder *order, const Wave *wave, const PresentAccess *store,
                      LaneMask lanes)
{
    LaneMask *storers = &order->waves[wave->index].storers[store->memory];
    if (store->kind == ACCESS_WRITE)
        *storers = lanes_or(*storers, lanes);
    if (store->memory == MEMORY_SHARED) {
        order->waves[wave->index].shared_store = store->record.time;
        order->has_open_shared_store = true;
    }
    uint32_t step = store->record.step;
    if (store->memory == MEMORY_BUFFER && order->store_progress[step] == STORE_UNSEEN) {
        order->store_progress[step] = STORE_LISTED;
        order->listed_stores[order->listed_count++] = step;
    }
}

/* ---- Questions ---- */

/* A read has nothing to make visible, and neither has an atomic that is only overwritten, as a
 * counter is by the last thread to reach it. */
static bool needs_no_fence(const PastAccess *past, bool was_read, const PresentAccess *present)
{
    return was_read || (past->is_atomic && present->kind == ACCESS_WRITE);
}

static bool holds_between_groups(const ThreadOrder *order, const PastAccess *past, bool was_read,
                                 const PresentAccess *present)
{
    if (!order->has_used_device_atomic)
        return false;
    return needs_no_fence(past, was_read, present) ||
           (order->store_progress[past->step] == STORE_PUBLISHED &&
            (present->is_coherent || present->kind != ACCESS_READ));
}

bool order_holds_without_meeting(const ThreadOrder *order, const PastAccess *past, bool was_read,
                                 const PresentAccess *present)
{
    if (past->group != order->group)
        return holds_between_groups(order, past, was_read, present);
    const WaveTimes *theirs = &order->waves[past->thread >> order->wave_shift];
    const WaveTimes *ours = &order->waves[present->record.thread >> order->wave_shift];
    uint32_t time = past->time;
    if (theirs == ours && time < MAX(ours->wave_operation, ours->fenced[present->memory]))
        return true;
    if (ours->atomic < time)
        return false;
    return needs_no_fence(past, was_read, present) ? time <= theirs->atomic
                                                   : time < theirs->published[present->memory];
}
