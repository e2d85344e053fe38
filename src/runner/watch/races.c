/* Finds races: two threads reach one unit of memory, at least one of them writes, and nothing
 * orders them. Each access is compared with the unit's latest writer, and a write with its readers
 * too. */
#include "base/byte_order.h"
#include "runner/watch/order.h"
#include "runner/watch/watcher.h"

#include <string.h>

typedef struct {
    Wave *wave;
    ThreadOrder *order;
    const LaneAccess *access;
    PresentAccess present;
    uint32_t lane;
    uint16_t thread;
    /* The unit in hand, and where it lies within the scalar. */
    HistoryPage *page;
    uintptr_t unit;
    uint32_t unit_size, offset;
} RaceCheck;

/* ---- Reporting ---- */

static hlspv_run_site site_of(const Machine *machine, const PastAccess *past)
{
    const SourcePlace *place = &machine->program->steps[past->step].place;
    hlspv_run_site site = {place->file, place->line, place->column, {0}, false};
    uint32_t group = past->group - 1, thread = past->thread;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t size = machine->program->group_size[i];
        site.thread[i] = group % machine->group_counts[i] * size + thread % size;
        group /= machine->group_counts[i];
        thread /= size;
    }
    return site;
}

static const char *name_of_memory(const RaceCheck *c)
{
    const Machine *machine = c->wave->machine;
    const hlspv_program *program = machine->program;
    if (c->access->storage == SpvStorageClassStorageBuffer)
        return machine_handle_name(machine, (uint32_t)(c->access->pointers[c->lane] >> 32));
    const char *name = NULL;
    for (uint32_t i = 0; c->present.memory == MEMORY_SHARED && i < program->shared_variable_count;
         i++) {
        const SharedVariable *variable = &program->shared_variables[i];
        if (machine->shared + variable->offset <= c->access->places[c->lane])
            name = program->module.ids[variable->id].name;
    }
    return name ? name : "memory";
}

static const char *what_is_missing(const RaceCheck *c, const PastAccess *past)
{
    if (past->group != c->order->group) {
        bool is_published = c->order->has_used_device_atomic &&
                            c->order->store_progress[past->step] == STORE_PUBLISHED;
        return is_published ? ", and it is not globallycoherent" : "";
    }
    if (past->time > c->order->met)
        return ", with no barrier between them";
    return c->present.memory == MEMORY_SHARED ? ", with no barrier for shared memory between them"
                                              : ", with no barrier for device memory between them";
}

static NEVER_INLINE bool report(const RaceCheck *c, const PastAccess *past, bool was_read)
{
    static const char *const verbs[] = {
        [ACCESS_READ] = "read", [ACCESS_WRITE] = "written", [ACCESS_ATOMIC] = "atomically updated"};
    const char *past_verb = was_read ? "read" : past->is_atomic ? "atomically updated" : "wrote";
    Machine *machine = c->wave->machine;
    hlspv_run_site site = wave_site(c->wave, c->lane), other = site_of(machine, past);
    fault_raise(machine->record, HLSPV_FAULT_RACE, &site, &other,
                "a race on '%s': it is %s after %s %s it%s", name_of_memory(c),
                verbs[c->present.kind],
                past->group == c->order->group ? "another thread" : "another group", past_verb,
                what_is_missing(c, past));
    return false;
}

/* ---- One unit. These return false if there is a fault. ---- */

static ALWAYS_INLINE bool is_unordered(const RaceCheck *c, const PastAccess *past, bool was_read)
{
    if (!past || (past->thread == c->thread && past->group == c->order->group))
        return false;
    return !order_holds(c->order, past, was_read, &c->present);
}

static ALWAYS_INLINE bool remember(const RaceCheck *c, HistoryRole role, bool is_agreed)
{
    PastAccess *slot = history_slot(c->wave->machine, c->page, role, c->unit);
    if (slot) {
        *slot = c->present.record;
        slot->thread = c->thread;
        slot->is_agreed = is_agreed;
    }
    return slot != NULL;
}

/* Room for the most that one lane stores at once, which is a texel of four words. */
typedef struct {
    unsigned char bytes[16];
} StoredItem;

/* A lane's value is in the host's order, and this gives it as memory will hold it. */
static const unsigned char *stored_by(const RaceCheck *c, uint32_t lane, StoredItem *room)
{
    size_t item_size = MAX(c->access->size, 4u);
    const unsigned char *item = (const unsigned char *)c->access->stored + lane * item_size;
    if (HOST_IS_BIG_ENDIAN)
        item = copy_le(room->bytes, item, 1, item_size);
    return item + c->offset;
}

/* The hook runs before any lane has stored, so what another lane of this very access stores is not
 * in memory yet. */
static bool stores_same_value(const RaceCheck *c, const PastAccess *writer)
{
    bool is_same_access = writer->group == c->order->group && writer->time == c->order->clock;
    StoredItem our_room, their_room;
    const unsigned char *theirs =
        is_same_access ? stored_by(c, writer->thread % c->wave->lane_count, &their_room)
                       : c->access->places[c->lane] + c->offset;
    return !memcmp(stored_by(c, c->lane, &our_room), theirs, c->unit_size);
}

static bool has_stored(const RaceCheck *c)
{
    return lanes_have(c->order->waves[c->wave->index].storers[c->present.memory], c->lane);
}

static ALWAYS_INLINE bool remember_reader(const RaceCheck *c)
{
    const PastAccess *reader = history_recall(c->page, HISTORY_READER, c->unit);
    return remember(c, is_unordered(c, reader, true) ? HISTORY_OTHER_READER : HISTORY_READER,
                    false);
}

static bool check_read(RaceCheck *c)
{
    const PastAccess *writer = history_recall(c->page, HISTORY_WRITER, c->unit);
    const PastAccess *updater = history_recall(c->page, HISTORY_UPDATER, c->unit);
    if (updater && c->present.record.is_atomic)
        order_note_atomic(c->order, c->wave, c->present.memory);
    else if (is_unordered(c, updater, false))
        return report(c, updater, false);
    if (is_unordered(c, writer, false) && !(writer->is_agreed && has_stored(c)))
        return report(c, writer, false);
    return remember_reader(c);
}

static bool check_readers(const RaceCheck *c)
{
    for (uint32_t role = HISTORY_READER; role < HISTORY_ROLES; role++) {
        const PastAccess *reader = history_recall(c->page, (HistoryRole)role, c->unit);
        if (is_unordered(c, reader, true) && !(reader->is_atomic && c->present.record.is_atomic))
            return report(c, reader, true);
    }
    return true;
}

static bool check_write(const RaceCheck *c)
{
    PastAccess *updater = history_recall(c->page, HISTORY_UPDATER, c->unit);
    if (is_unordered(c, updater, false))
        return report(c, updater, false);
    if (updater)
        *updater = (PastAccess){0};
    const PastAccess *writer = history_recall(c->page, HISTORY_WRITER, c->unit);
    if (!is_unordered(c, writer, false))
        return check_readers(c) && remember(c, HISTORY_WRITER, false);
    return stores_same_value(c, writer) ? remember(c, HISTORY_WRITER, true)
                                        : report(c, writer, false);
}

static bool check_atomic(const RaceCheck *c)
{
    const PastAccess *writer = history_recall(c->page, HISTORY_WRITER, c->unit);
    if (is_unordered(c, writer, false))
        return report(c, writer, false);
    if (instruction_op(c->wave->step->words) == SpvOpAtomicLoad)
        return true;
    return check_readers(c) && remember(c, HISTORY_UPDATER, false);
}

/* ---- One access ---- */

static bool check_lane(RaceCheck *c, uint32_t unit_shift)
{
    c->thread = (uint16_t)(c->present.record.thread + c->lane);
    c->unit = (uintptr_t)c->access->places[c->lane] >> unit_shift;
    for (c->offset = 0; c->offset < c->access->size; c->offset += c->unit_size, c->unit++) {
        c->page = history_page(c->wave->machine, &c->order->history, c->unit);
        bool is_sound = c->page && (c->present.kind == ACCESS_READ    ? check_read(c)
                                    : c->present.kind == ACCESS_WRITE ? check_write(c)
                                                                      : check_atomic(c));
        if (!is_sound)
            return false;
    }
    return true;
}

/* Most writes are the first access to their word, and have nothing to be compared with. */
static ALWAYS_INLINE bool remember_first_write(const RaceCheck *c, uint32_t unit_shift)
{
    uintptr_t unit = (uintptr_t)c->access->places[c->lane] >> unit_shift;
    const HistoryPage *page = c->order->history.latest;
    if (!page || page->number != unit / HISTORY_PAGE_UNITS || !page->accesses[HISTORY_WRITER] ||
        page->accesses[HISTORY_READER] || page->accesses[HISTORY_UPDATER])
        return false;
    PastAccess *slot = &page->accesses[HISTORY_WRITER][unit % HISTORY_PAGE_UNITS];
    if (slot->group)
        return false;
    *slot = c->present.record;
    slot->thread = (uint16_t)(slot->thread + c->lane);
    return true;
}

static bool check_lanes(RaceCheck *c, uint32_t unit_shift)
{
    bool writes_one_unit = c->present.kind == ACCESS_WRITE && c->access->size == c->unit_size;
    for (LaneMask left = c->access->lanes; lanes_take(&left, &c->lane);) {
        if (!(writes_one_unit && remember_first_write(c, unit_shift)) && !check_lane(c, unit_shift))
            return false;
    }
    return true;
}

/* ---- Deferred reads, which order.h explains. These return false if memory runs out. ---- */

enum { MOST_DEFERRED_READS = 1024 };

static bool record_deferred_reads(Wave *wave, ThreadOrder *order, uint32_t unit_shift)
{
    RaceCheck c = {.wave = wave, .order = order, .present.memory = MEMORY_SHARED};
    for (uint32_t i = 0, lane; i < order->deferred_count; i++) {
        const DeferredRead *read = &order->deferred[i];
        c.present.record = read->record;
        FOR_LANES (lane, read->lanes) {
            c.thread = (uint16_t)(read->record.thread + lane);
            c.unit = (uintptr_t)order->deferred_places[i * wave->lane_count + lane] >> unit_shift;
            for (uint32_t at = 0; at < read->size; at += 1u << unit_shift, c.unit++) {
                c.page = history_page(wave->machine, &order->history, c.unit);
                if (!c.page || !remember_reader(&c))
                    return false;
            }
        }
    }
    order->deferred_count = 0;
    return true;
}

static bool defer_read(const RaceCheck *c, uint32_t unit_shift)
{
    ThreadOrder *order = c->order;
    Machine *machine = c->wave->machine;
    size_t size = c->wave->lane_count * sizeof *order->deferred_places;
    if (!order->deferred) {
        order->deferred = machine_allocate(machine, MOST_DEFERRED_READS, sizeof(DeferredRead));
        order->deferred_places = machine_allocate(machine, MOST_DEFERRED_READS, size);
    }
    if (!order->deferred || !order->deferred_places ||
        (order->deferred_count == MOST_DEFERRED_READS &&
         !record_deferred_reads(c->wave, order, unit_shift)))
        return false;
    memcpy((void *)&order->deferred_places[order->deferred_count * c->wave->lane_count],
           (const void *)c->access->places, size);
    order->deferred[order->deferred_count++] =
        (DeferredRead){c->present.record, c->access->lanes, c->access->size};
    return true;
}

/* An atomic on any memory changes what is ordered, so the reads before it are recorded first. */
static bool check_or_defer(RaceCheck *c, uint32_t unit_shift)
{
    bool is_shared = c->present.memory == MEMORY_SHARED, is_atomic = c->present.record.is_atomic;
    if (is_shared && c->present.kind == ACCESS_READ && !is_atomic &&
        !c->order->has_open_shared_store)
        return defer_read(c, unit_shift);
    if ((is_shared || is_atomic) && !record_deferred_reads(c->wave, c->order, unit_shift))
        return false;
    return check_lanes(c, unit_shift);
}

/* ---- The hook ---- */

/* Null if the access is not through a descriptor. */
static const RunVariable *buffer_of(const hlspv_program *program, const LaneAccess *access)
{
    if (access->storage != SpvStorageClassStorageBuffer)
        return NULL;
    uint64_t number = access->pointers[lanes_first(access->lanes)] >> (32 + HANDLE_ELEMENT_BITS);
    return number && number <= program->variable_count ? &program->variables[number - 1] : NULL;
}

/* Under the Vulkan memory model, and through an address, coherence is no property of a variable. */
static bool is_coherent(const hlspv_program *program, const RunVariable *buffer)
{
    const WatchedProgram *watched = program->watch;
    if (!buffer || watched->has_vulkan_memory_model)
        return true;
    const RunType *block = buffer->type;
    while (block->element)
        block = block->element;
    return module_decoration(&program->module, buffer->id, NO_MEMBER, SpvDecorationCoherent) ||
           module_decoration(&program->module, block->id, 0, SpvDecorationCoherent);
}

void races_check(Wave *wave, const RunStep *step, const LaneAccess *access)
{
    const hlspv_program *program = wave->machine->program;
    const WatchedProgram *watched = program->watch;
    ThreadOrder *order = wave->machine->watch;
    if (!lanes_any(access->lanes))
        return;
    const RunVariable *buffer = buffer_of(program, access);
    if ((buffer && !buffer->description.is_written) || order_tick(order) == UINT32_MAX)
        return;

    bool is_shared = access->storage == SpvStorageClassWorkgroup;
    RaceCheck c = {.wave = wave, .order = order, .access = access};
    c.unit_size = MIN(1u << watched->unit_shift, access->size);
    bool is_peek =
        is_plain_read(instruction_op(step->words)) && watched->ids[step->words[2]].is_peek;
    c.present = (PresentAccess){.record = {.group = order->group,
                                           .time = order->clock,
                                           .step = (uint32_t)(step - program->steps),
                                           .thread = (uint16_t)(wave->index * wave->lane_count)},
                                .kind = access->kind,
                                .memory = is_shared ? MEMORY_SHARED : MEMORY_BUFFER,
                                .is_coherent = !is_shared && is_coherent(program, buffer)};
    /* To read coherent memory is how HLSL polls a flag that another thread sets with an atomic. */
    c.present.record.is_atomic =
        access->kind == ACCESS_ATOMIC ||
        (access->kind == ACCESS_READ && (is_peek || c.present.is_coherent));
    if (!check_or_defer(&c, watched->unit_shift)) {
        wave->status = WAVE_FAULTED;
        return;
    }
    if (access->kind != ACCESS_READ)
        order_note_store(order, wave, &c.present, access->lanes);
    if (access->kind == ACCESS_ATOMIC)
        order_note_atomic(order, wave, c.present.memory);
}
