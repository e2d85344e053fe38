/* Loads and stores. What is out of bounds, and allowed to be, reads as zero and is not written. */
#include "runner/machine/decoding.h"
#include "runner/machine/memory.h"

/* One scalar of a value in memory. */
typedef struct {
    uint32_t offset, size;
} StoredScalar;

typedef struct {
    StoredScalar *scalars;
    uint32_t count, extent;    /* of the scalars, and the bytes that they span */
    const RunVariable *buffer; /* null if it is in no buffer, or only the run knows which */
    bool guesses_padding;
} StoredValue;

static void clear_result(Wave *wave, uint32_t row, uint32_t count)
{
    memset(wave_row(wave, row), 0, (size_t)count * wave->lane_count * sizeof(uint32_t));
    wave_mark_set(wave, row, count);
}

/* ---- Registers, by a pointer that only the run knows ---- */

/* A damaged module can point at any row, which does no harm, so a guard must not count as one. */
static bool lies_in_rows(const Wave *wave, uint64_t pointer, uint32_t count)
{
    return pointer <= wave->machine->program->row_count - count &&
           !HAS_FORBIDDEN_MEMORY(wave_row(wave, (uint32_t)pointer),
                                 (size_t)count * wave->lane_count * 4);
}

/* The pointer of all the active lanes, or UINT64_MAX if they differ. */
static uint64_t common_pointer(Wave *wave, const uint32_t *pointers)
{
    const uint32_t *selector = wave_selector(wave);
    uint64_t first = lane_read(pointers, true, lanes_first(wave->active));
    uint32_t differences = 0;
    for (size_t lane = 0, count = wave->lane_count; lane < count; lane++) {
        uint64_t difference = lane_read(pointers, true, lane) ^ first;
        differences |= (uint32_t)(difference | difference >> 32) & selector[lane];
    }
    return differences ? UINT64_MAX : first;
}

static void run_load_rows(Wave *wave, const RunStep *step)
{
    const uint32_t *pointers = wave_row(wave, step->operands[0].row);
    uint32_t target = step->result.row, count = step->result.type->rows, lane;
    if (!wave_require_set(wave, step->operands[0].row, 2, "an address"))
        return;
    uint64_t pointer = common_pointer(wave, pointers);
    if (lies_in_rows(wave, pointer, count)) {
        wave_copy(wave, target, (uint32_t)pointer, count);
        return;
    }
    clear_result(wave, target, count);
    FOR_LANES (lane, wave->active) {
        pointer = lane_read(pointers, true, lane);
        if (lies_in_rows(wave, pointer, count))
            wave_move_lane(wave, target, (uint32_t)pointer, count, lane);
    }
}

static void run_store_rows(Wave *wave, const RunStep *step)
{
    const uint32_t *pointers = wave_row(wave, step->operands[0].row);
    uint32_t source = step->operands[1].row, count = step->operands[1].type->rows, lane;
    if (!wave_require_set(wave, step->operands[0].row, 2, "an address"))
        return;
    uint64_t pointer = common_pointer(wave, pointers);
    if (lies_in_rows(wave, pointer, count)) {
        wave_assign(wave, (uint32_t)pointer, source, count);
        return;
    }
    FOR_LANES (lane, wave->active) {
        pointer = lane_read(pointers, true, lane);
        if (lies_in_rows(wave, pointer, count))
            wave_move_lane(wave, (uint32_t)pointer, source, count, lane);
    }
}

/* ---- Descriptors ---- */

static void run_load_handles(Wave *wave, const RunStep *step)
{
    const RunType *descriptor = step->data;
    const uint32_t *pointers = wave_row(wave, step->operands[0].row);
    for (uint32_t row = 0; row < step->result.type->rows; row++) {
        uint32_t *handles = wave_row(wave, step->result.row + row),
                 element = row / descriptor->rows;
        for (uint32_t lane = 0, count = wave->lane_count; lane < count; lane++)
            handles[lane] = (uint32_t)(lane_read(pointers, true, lane) >> 32) + element;
    }
    wave_mark_unset(wave, step->result.row, step->result.type->rows,
                    wave_unset_lanes(wave, step->operands[0].row, 2));
}

/* ---- Memory ---- */

static ALWAYS_INLINE bool has_unset_place(const Wave *wave, const MemoryReach *reach, uint32_t size)
{
    const Machine *machine = wave->machine;
    unsigned char *const *places = reach->access.places;
    uint64_t unset = 0;
    FOR_REACHED_LANES(wave, reach,
                      unset |= memory_read(memory_shadow(machine, places[lane]), size));
    return unset != 0;
}

static void load_shadow(Wave *wave, const MemoryReach *reach, uint32_t row)
{
    const LaneAccess *access = &reach->access;
    uint32_t size = access->size, lane;
    if (!(size == 4 ? has_unset_place(wave, reach, 4) : has_unset_place(wave, reach, size)))
        return;
    wave_open_shadow(wave, row, size == 8 ? 2 : 1);
    FOR_LANES (lane, access->lanes)
        lane_write(wave_shadow(wave, row), size == 8, lane,
                   memory_read(memory_shadow(wave->machine, access->places[lane]), size));
}

static ALWAYS_INLINE void gather(const Wave *wave, uint32_t *values, const MemoryReach *reach,
                                 uint32_t size)
{
    unsigned char *const *places = reach->access.places;
    FOR_REACHED_LANES(wave, reach,
                      lane_write(values, size == 8, lane, memory_read(places[lane], size)));
}

/* One lane may read for all, if they read the same bytes and nothing writes those. */
static void load_uniformly(Wave *wave, const RunStep *step)
{
    const StoredValue *value = step->data;
    uint32_t row = step->result.row, first = lanes_first(wave->active);
    LaneMask lane = NO_LANES;
    lanes_add(&lane, first);
    MemoryReach reach;
    if (!memory_begin(wave, &reach, step->operands[0], ACCESS_READ, lane, value->extent))
        return;
    for (uint32_t i = 0; i < value->count; i++) {
        StoredScalar scalar = value->scalars[i];
        uint32_t width = scalar.size == 8 ? 2 : 1;
        bool is_inside = (uint64_t)scalar.offset + scalar.size <= reach.least_room;
        if (!is_inside && !memory_reach_scalar(wave, &reach, scalar.offset, scalar.size, NULL))
            return;
        uint64_t bits =
            is_inside ? memory_read(reach.starts[first] + scalar.offset, scalar.size) : 0;
        wave_fill(wave, row, width, (uint32_t[2]){(uint32_t)bits, (uint32_t)(bits >> 32)});
        row += width;
    }
}

static void run_load_memory(Wave *wave, const RunStep *step)
{
    const StoredValue *value = step->data;
    uint32_t row = step->result.row;
    /* A helper is never at fault, so it cannot stand for the others. */
    if (value->buffer && !value->buffer->description.is_written &&
        !lanes_have(wave->helpers, lanes_first(wave->active)) &&
        common_pointer(wave, wave_row(wave, step->operands[0].row)) != UINT64_MAX) {
        load_uniformly(wave, step);
        return;
    }
    MemoryReach reach;
    if (!memory_begin(wave, &reach, step->operands[0], ACCESS_READ, wave->active, value->extent))
        return;
    if (reach.is_whole)
        wave_mark_set(wave, row, step->result.type->rows);
    else
        clear_result(wave, row, step->result.type->rows);
    for (uint32_t i = 0; i < value->count; i++) {
        StoredScalar scalar = value->scalars[i];
        if (!memory_reach_scalar(wave, &reach, scalar.offset, scalar.size, NULL))
            return;
        if (scalar.size == 4)
            gather(wave, wave_row(wave, row), &reach, 4);
        else
            gather(wave, wave_row(wave, row), &reach, scalar.size);
        if (reach.access.storage == SpvStorageClassWorkgroup)
            load_shadow(wave, &reach, row);
        row += scalar.size == 8 ? 2 : 1;
    }
}

static ALWAYS_INLINE void scatter(const Wave *wave, const uint32_t *values,
                                  const MemoryReach *reach, uint32_t size)
{
    unsigned char *const *places = reach->access.places;
    FOR_REACHED_LANES(wave, reach,
                      memory_write(places[lane], size, lane_read(values, size == 8, lane)));
}

static void store_shadow(Wave *wave, const LaneAccess *access, uint32_t row)
{
    const uint32_t *shadow = wave->has_unset[row] ? wave_shadow(wave, row) : NULL;
    uint32_t size = access->size, lane;
    FOR_LANES (lane, access->lanes)
        memory_write(memory_shadow(wave->machine, access->places[lane]), size,
                     shadow ? lane_read(shadow, size == 8, lane) : 0);
}

static bool require_stored_set(Wave *wave, const StoredValue *value, uint32_t row)
{
    for (uint32_t i = 0, width, lane; i < value->count; i++, row += width) {
        uint32_t size = value->scalars[i].size;
        width = size == 8 ? 2 : 1;
        FOR_LANES (lane, lanes_and(wave_unset_lanes(wave, row, width), wave_real_lanes(wave))) {
            uint64_t unset = lane_read(wave_shadow(wave, row), size == 8, lane);
            if (!value->guesses_padding || !looks_like_padding(unset, 8 * size))
                return !wave_fault(wave, lane, HLSPV_FAULT_UNSET,
                                   "an unset value decides what is written to a buffer");
        }
    }
    return true;
}

static void run_store_memory(Wave *wave, const RunStep *step)
{
    const StoredValue *value = step->data;
    uint32_t row = step->operands[1].row;
    bool is_shared = step->operands[0].type->storage == SpvStorageClassWorkgroup;
    MemoryReach reach;
    if (!memory_begin(wave, &reach, step->operands[0], ACCESS_WRITE, wave_real_lanes(wave),
                      value->extent) ||
        (!is_shared && wave_may_be_unset(wave, row, step->operands[1].type->rows) &&
         !require_stored_set(wave, value, row)))
        return;
    for (uint32_t i = 0; i < value->count; i++) {
        StoredScalar scalar = value->scalars[i];
        const uint32_t *values = wave_row(wave, row);
        if (!memory_reach_scalar(wave, &reach, scalar.offset, scalar.size, values))
            return;
        if (scalar.size == 4)
            scatter(wave, values, &reach, 4);
        else
            scatter(wave, values, &reach, scalar.size);
        if (is_shared)
            store_shadow(wave, &reach.access, row);
        row += scalar.size == 8 ? 2 : 1;
    }
}

/* ---- Decoding ---- */

static void list_scalars(StoredValue *value, const RunType *type, const hlspv_run_type *layout,
                         uint32_t offset)
{
    if (!type->rows)
        return;
    if (!type->count)
        value->scalars[value->count++] = (StoredScalar){offset, layout->size};
    for (uint32_t i = 0; i < type->count; i++) {
        if (type->members)
            list_scalars(value, type->members[i], layout->members[i].type,
                         offset + layout->members[i].offset);
        else
            list_scalars(value, type->element, layout->element, offset + i * layout->stride);
    }
}

static StoredValue *describe_pointee(Decoder *decoder, uint32_t index)
{
    const RunType *pointer = decode_pointer_type(decoder, index);
    decode_require(decoder,
                   pointer->storage != SpvStorageClassUniformConstant &&
                       pointer->storage != SpvStorageClassImage &&
                       !decode_is_descriptor_array(decoder, pointer->storage, pointer->element));
    StoredValue *value = load_allocate(decoder->loader, 1, sizeof *value);
    value->scalars = load_allocate(decoder->loader, pointer->element->rows, sizeof *value->scalars);
    value->guesses_padding = !decoder->state->marks_padding;
    list_scalars(value, pointer->element, decode_pointee_layout(decoder, index), 0);
    for (uint32_t i = 0; i < value->count; i++) {
        uint64_t end = (uint64_t)value->scalars[i].offset + value->scalars[i].size;
        value->extent = (uint32_t)MIN(MAX(value->extent, end), UINT32_MAX);
    }
    return value;
}

/* False unless the pointer is known to lead to certain rows. */
static bool find_fixed_rows(Decoder *decoder, uint32_t index, RunRegister *rows)
{
    const RunType *pointer = decode_pointer_type(decoder, index);
    const DecodedId *id = decoded_id(decoder, index);
    *rows = (RunRegister){pointer->element, (uint32_t)id->address};
    return id->is_fixed && storage_is_rows(pointer->storage);
}

static RunVariable *root_variable(Decoder *decoder, uint32_t index)
{
    return decoder->state->ids[decode_pointer_root(decoder, index)].variable;
}

RunRegister decode_load(Decoder *decoder, uint32_t index)
{
    const RunType *type = decode_pointer_type(decoder, index);
    RunRegister result = decode_temporary(decoder, type->element), rows;
    if (find_fixed_rows(decoder, index, &rows)) {
        decode_copy(decoder, result, rows);
        return result;
    }
    RunRegister pointer = decode_operand(decoder, index);
    RunStep *step;
    if (storage_is_rows(type->storage)) {
        step = decode_step(decoder, run_load_rows, NULL);
    } else if (type->storage == SpvStorageClassUniformConstant) {
        const RunType *descriptor = type->element;
        while (run_type_is_array(descriptor))
            descriptor = descriptor->element;
        step = decode_step(decoder, run_load_handles, descriptor);
    } else {
        StoredValue *value = describe_pointee(decoder, index);
        if (type->storage != SpvStorageClassWorkgroup &&
            type->storage != SpvStorageClassPhysicalStorageBuffer)
            value->buffer = root_variable(decoder, index);
        step = decode_step(decoder, run_load_memory, value);
    }
    step->result = result;
    step->operands[0] = pointer;
    return result;
}

void decode_note_write(Decoder *decoder, uint32_t index)
{
    uint32_t storage = decode_pointer_type(decoder, index)->storage;
    RunVariable *variable = root_variable(decoder, index);
    decode_require(decoder, storage != SpvStorageClassPushConstant);
    if (storage != SpvStorageClassUniform && storage != SpvStorageClassStorageBuffer)
        return;
    decode_require(decoder, !variable || variable->description.kind == HLSPV_RUN_STORAGE_BUFFER);
    if (variable)
        variable->description.is_written = true;
    else
        decoder->state->writes_unknown_buffer = true;
}

void decode_store(Decoder *decoder, uint32_t index, RunRegister value)
{
    const RunType *type = decode_pointer_type(decoder, index);
    decode_require(decoder, type->element->rows == value.type->rows);
    RunRegister rows;
    if (find_fixed_rows(decoder, index, &rows)) {
        decode_assign(decoder, rows, value);
        return;
    }
    decode_note_write(decoder, index);
    RunRegister pointer = decode_operand(decoder, index);
    RunStep *step = storage_is_rows(type->storage)
                        ? decode_step(decoder, run_store_rows, NULL)
                        : decode_step(decoder, run_store_memory, describe_pointee(decoder, index));
    step->operands[0] = pointer;
    step->operands[1] = value;
}

bool decode_access(Decoder *decoder)
{
    switch (instruction_op(decoder->words)) {
    case SpvOpLoad: decode_alias(decoder, decode_load(decoder, 3)); return true;
    case SpvOpStore: decode_store(decoder, 1, decode_plain_operand(decoder, 2)); return true;
    case SpvOpCopyMemory: decode_store(decoder, 1, decode_load(decoder, 2)); return true;
    default: return false;
    }
}
