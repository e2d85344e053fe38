/* The one place where a shader's pointer becomes the host's. Each scalar is checked against the end
 * of its memory, so that of a vector which straddles the end, the part within is still reached. */
#include "runner/machine/memory.h"

#include "runner/machine/decoding.h"

/* Memory, and the pointer to its first byte. */
typedef struct {
    uint64_t first, size;
    unsigned char *bytes;
} MemoryWindow;

static MemoryWindow find_region(const Machine *machine, uint64_t pointer)
{
    for (size_t i = 0; i < machine->state.region_count; i++) {
        const hlspv_run_region *region = &machine->state.regions[i];
        if (region->bytes && pointer - region->address < region->size)
            return (MemoryWindow){region->address, region->size, region->bytes};
    }
    return (MemoryWindow){0};
}

static MemoryWindow find_buffer(const Machine *machine, MemoryReach *reach, uint64_t pointer)
{
    uint32_t handle = (uint32_t)(pointer >> 32);
    const hlspv_run_descriptor *descriptor = machine_descriptor(machine, handle);
    if (!descriptor->bytes)
        return (MemoryWindow){0};
    const hlspv_run_variable *variable =
        &machine->program->variables[(handle >> HANDLE_ELEMENT_BITS) - 1].description;
    bool is_storage = variable->kind == HLSPV_RUN_STORAGE_BUFFER;
    if (reach->access.kind != ACCESS_READ && !(is_storage && variable->is_written))
        return (MemoryWindow){0};
    reach->is_watched |= is_storage && variable->is_written;
    return (MemoryWindow){(uint64_t)handle << 32, MIN(descriptor->size, OFFSET_FAR),
                          descriptor->bytes};
}

static MemoryWindow find_window(const Machine *machine, MemoryReach *reach, uint64_t pointer)
{
    if (reach->access.storage == SpvStorageClassWorkgroup)
        return (MemoryWindow){0, machine->program->shared_size, machine->shared};
    if (reach->access.storage == SpvStorageClassPhysicalStorageBuffer)
        return find_region(machine, pointer);
    return find_buffer(machine, reach, pointer);
}

/* The usual case, in loops that become vectors: all the lanes of the wave point well within one
 * buffer, or within shared memory. False if that is not so. */
static bool begin_quickly(const Wave *wave, MemoryReach *reach, uint32_t size)
{
    size_t count = wave->lane_count;
    const uint32_t *pointers = reach->pointers;
    uint64_t first = lane_read(pointers, true, 0);
    if (reach->access.storage == SpvStorageClassPhysicalStorageBuffer ||
        !lanes_equal(reach->wanted, lanes_below(wave->lane_count)))
        return false;
    MemoryWindow window = find_window(wave->machine, reach, first);
    if (!window.bytes || window.size < size)
        return false;
    /* An offset that is too great, or that wraps, leaves the highest bit of one of these set. */
    uint64_t last = window.size - size, unfit = 0;
    for (size_t lane = 0; lane < count; lane++) {
        uint64_t offset = lane_read(pointers, true, lane) - window.first;
        unfit |= offset | (last - offset);
    }
    if (unfit >> 63)
        return false;
    for (size_t lane = 0; lane < count; lane++)
        reach->starts[lane] = window.bytes + (lane_read(pointers, true, lane) - window.first);
    reach->least_room = size;
    return true;
}

static void begin_slowly(const Wave *wave, MemoryReach *reach)
{
    uint64_t least = UINT64_MAX;
    MemoryWindow window = {0};
    uint32_t lane;
    FOR_LANES (lane, reach->wanted) {
        uint64_t address = lane_read(reach->pointers, true, lane);
        if (address - window.first >= window.size)
            window = find_window(wave->machine, reach, address);
        uint64_t offset = address - window.first,
                 room = offset < window.size ? window.size - offset : 0;
        reach->starts[lane] = room ? window.bytes + offset : NULL;
        reach->rooms[lane] = room;
        least = MIN(least, room);
    }
    reach->least_room = least;
}

bool memory_begin(Wave *wave, MemoryReach *reach, RunRegister pointer, MemoryAccessKind kind,
                  LaneMask lanes, uint32_t extent)
{
    if (!wave_require_set(wave, pointer.row, 2, "an address"))
        return false;
    uint32_t storage = pointer.type->storage;
    reach->is_watched =
        storage == SpvStorageClassWorkgroup || storage == SpvStorageClassPhysicalStorageBuffer;
    reach->pointers = wave_row(wave, pointer.row);
    reach->access.kind = kind;
    reach->access.storage = reach->is_watched ? storage : SpvStorageClassStorageBuffer;
    reach->access.pointers = (const uint64_t *)reach->pointers;
    reach->wanted = lanes;
    reach->is_whole = begin_quickly(wave, reach, extent);
    if (!reach->is_whole)
        begin_slowly(wave, reach);
    reach->is_watched &= wave->machine->hooks.access != NULL;
    return true;
}

static bool report_outside(Wave *wave, const MemoryReach *reach, uint32_t lane, uint32_t offset)
{
    uint64_t pointer = lane_read(reach->pointers, true, lane);
    if ((uint32_t)pointer == OFFSET_VOID || lanes_have(wave->helpers, lane))
        return false;
    const char *verb = reach->access.kind == ACCESS_READ ? "a read" : "a write";
    if (reach->access.storage != SpvStorageClassStorageBuffer)
        return wave_fault(wave, lane, HLSPV_FAULT_OUTSIDE,
                          "%s at the address 0x%llx is outside all memory", verb,
                          (unsigned long long)pointer + offset);
    uint32_t handle = (uint32_t)(pointer >> 32);
    bool is_far = (uint32_t)pointer == OFFSET_FAR;
    return wave_fault(wave, lane, HLSPV_FAULT_OUTSIDE,
                      "%s %s byte %llu is outside '%s', which has %llu bytes", verb,
                      is_far ? "beyond" : "at",
                      (unsigned long long)(uint32_t)pointer + (is_far ? 0 : offset),
                      machine_handle_name(wave->machine, handle),
                      (unsigned long long)machine_descriptor(wave->machine, handle)->size);
}

static NEVER_INLINE bool drop_outside_lanes(Wave *wave, MemoryReach *reach, uint32_t offset)
{
    uint32_t lane;
    reach->access.lanes = NO_LANES;
    FOR_LANES (lane, reach->wanted) {
        if ((uint64_t)offset + reach->access.size <= reach->rooms[lane])
            lanes_add(&reach->access.lanes, lane);
        else if (report_outside(wave, reach, lane, offset))
            return false;
    }
    return true;
}

bool memory_reach_scalar(Wave *wave, MemoryReach *reach, uint32_t offset, uint32_t size,
                         const void *stored)
{
    LaneAccess *access = &reach->access;
    access->size = size;
    access->stored = stored;
    access->lanes = reach->wanted;
    if ((uint64_t)offset + size > reach->least_room && !drop_outside_lanes(wave, reach, offset))
        return false;
    access->places = offset ? reach->places : reach->starts;
    if (offset) {
        FOR_REACHED_LANES(wave, reach, reach->places[lane] = reach->starts[lane] + offset);
    }
    if (reach->is_watched && lanes_any(access->lanes))
        wave->machine->hooks.access(wave, wave->step, access);
    return wave->status == WAVE_RUNNING;
}
