/* Access chains, which is where indices are checked. A chain of constants from a variable is worked
 * out while decoding, and needs no step. */
#include "runner/machine/decoding.h"
#include "runner/machine/registers.h"

#include <string.h>

/* The base, the constants and the indices of a quick chain each add less than QUICK_REACH. */
enum { QUICK_REACH = 1 << 28, MOST_QUICK_LINKS = 8 };

typedef struct {
    RunRegister index;
    const RunType *indexed; /* null for the first index of an OpPtrAccessChain */
    uint32_t stride;
    uint32_t quick_count; /* an index below this is within bounds, and leads no great way */
    bool is_descriptor, is_constant;
} ChainLink;

typedef struct {
    uint64_t offset; /* of the constant indices together */
    ChainLink *links;
    uint32_t link_count;
    bool is_physical, is_quick;
    bool has_near_base; /* a constant one, whose offset is below QUICK_REACH */
    const char *name;   /* of the variable, or null */
} RunChain;

static int64_t signed_index(const Wave *wave, RunRegister index, uint32_t lane)
{
    ScalarFormat format = format_of(CLASS_SIGNED, format_width(index.type->shape.format));
    return scalar_integer(
        (Scalar){format, lane_read(wave_row(wave, index.row), index.type->rows == 2, lane)});
}

static NEVER_INLINE void report_index(Wave *wave, const RunChain *chain, const ChainLink *link,
                                      uint32_t lane)
{
    if (lanes_have(wave->helpers, lane))
        return;
    RunRegister index = link->index;
    Scalar value = {index.type->shape.format,
                    lane_read(wave_row(wave, index.row), index.type->rows == 2, lane)};
    if (chain->name && !strcmp(chain->name, MISALIGNMENT_NAME)) {
        wave_fault(wave, lane, HLSPV_FAULT_INDEX,
                   "an address in a byte-address buffer is misaligned by %lld",
                   (long long)scalar_integer(value));
        return;
    }
    uint32_t op = link->indexed->op;
    const char *kind = op == SpvOpTypeVector   ? "a vector"
                       : op == SpvOpTypeMatrix ? "a matrix"
                                               : "an array";
    wave_fault(wave, lane, HLSPV_FAULT_INDEX, "index %lld is out of the bounds of %s of %u%s%s%s",
               (long long)scalar_integer(value), kind,
               link->indexed->count ? link->indexed->count : HANDLE_ELEMENT_MASK + 1u,
               chain->name ? ", in '" : "", chain->name ? chain->name : "", chain->name ? "'" : "");
}

/* Moves a pointer that is no buffer address by less than 2^63. Its offset never wraps. */
static inline uint64_t add_offset(uint64_t pointer, uint64_t distance)
{
    uint64_t offset = (uint32_t)pointer;
    return offset >= OFFSET_FAR ? pointer : pointer - offset + MIN(offset + distance, OFFSET_FAR);
}

static void follow_link(Wave *wave, const RunChain *chain, const ChainLink *link,
                        uint32_t *pointers)
{
    const uint32_t *indices = wave_row(wave, link->index.row);
    bool is_wide = link->index.type->rows == 2;
    uint64_t count = link->indexed ? link->indexed->count : 0, stride = link->stride;
    if (link->is_descriptor && !count)
        count = (HANDLE_ELEMENT_MASK + 1u) / stride;
    uint32_t lane;
    FOR_LANES (lane, wave->active) {
        uint64_t index = lane_read(indices, is_wide, lane),
                 pointer = lane_read(pointers, true, lane);
        if (count && index >= count) {
            report_index(wave, chain, link, lane);
            pointer = OFFSET_VOID;
        } else if (link->is_descriptor) {
            pointer += index * stride << 32;
        } else if (!chain->is_physical) {
            pointer = add_offset(pointer, MIN(index, UINT32_MAX) * stride);
        } else if (pointer != OFFSET_VOID) {
            pointer += (count ? index : (uint64_t)signed_index(wave, link->index, lane)) * stride;
        }
        lane_write(pointers, true, lane, pointer);
    }
}

/* The usual case, in loops that become vectors: each index is set, small and within bounds, so that
 * offsets add up in 32 bits. False if that is not so. */
static bool follow_quickly(Wave *wave, const RunStep *step, const RunChain *chain)
{
    const uint32_t *selector = wave_selector(wave), *bases = wave_row(wave, step->operands[0].row);
    uint32_t offsets[MOST_LANES], unfit = wave->has_unset[step->operands[0].row];
    size_t count = wave->lane_count;
    for (size_t lane = 0; lane < count; lane++)
        offsets[lane] = (uint32_t)chain->offset;
    for (size_t lane = 0; !chain->has_near_base && lane < count; lane++)
        unfit |= (uint32_t)lane_read(bases, true, lane) & selector[lane] & (0u - QUICK_REACH);
    for (uint32_t i = 0; i < chain->link_count; i++) {
        const ChainLink *link = &chain->links[i];
        const uint32_t *indices = wave_row(wave, link->index.row);
        uint32_t stride = link->stride, bound = link->quick_count;
        unfit |= wave->has_unset[link->index.row];
        for (size_t lane = 0; lane < count; lane++) {
            unfit |= (uint32_t)(indices[lane] >= bound) & selector[lane];
            offsets[lane] += indices[lane] * stride;
        }
    }
    if (unfit)
        return false;
    uint32_t *pointers = wave_row(wave, step->result.row);
    for (size_t lane = 0; lane < count; lane++)
        lane_write(pointers, true, lane, lane_read(bases, true, lane) + offsets[lane]);
    wave_mark_set(wave, step->result.row, 2);
    return true;
}

static void run_chain(Wave *wave, const RunStep *step)
{
    const RunChain *chain = step->data;
    uint32_t *pointers = wave_row(wave, step->result.row), lane;
    if (chain->is_quick && follow_quickly(wave, step, chain))
        return;
    wave_copy(wave, step->result.row, step->operands[0].row, 2);
    if (chain->offset) {
        FOR_LANES (lane, wave->active) {
            uint64_t pointer = lane_read(pointers, true, lane);
            bool wraps = chain->is_physical && pointer != OFFSET_VOID;
            lane_write(pointers, true, lane,
                       wraps ? pointer + chain->offset : add_offset(pointer, chain->offset));
        }
    }
    for (uint32_t i = 0; i < chain->link_count && wave->status == WAVE_RUNNING; i++) {
        const ChainLink *link = &chain->links[i];
        if (!wave_require_set(wave, link->index.row, link->index.type->rows, "an index"))
            return;
        follow_link(wave, chain, link, pointers);
        if (link->is_descriptor && !link->is_constant && wave->machine->hooks.descriptor_index)
            wave->machine->hooks.descriptor_index(wave, step, link->index);
    }
}

static void run_array_length(Wave *wave, const RunStep *step)
{
    const hlspv_run_member *member = step->data;
    const uint32_t *pointers = wave_row(wave, step->operands[0].row);
    uint32_t lane;
    FOR_LANES (lane, wave->active) {
        uint32_t handle = (uint32_t)(lane_read(pointers, true, lane) >> 32);
        uint64_t size = machine_descriptor(wave->machine, handle)->size;
        wave_row(wave, step->result.row)[lane] =
            size > member->offset ? (uint32_t)((size - member->offset) / member->type->stride) : 0;
    }
    wave_mark_unset(wave, step->result.row, 1, wave_unset_lanes(wave, step->operands[0].row, 2));
}

/* ---- Decoding ---- */

const RunType *decode_pointer_type(Decoder *decoder, uint32_t index)
{
    const RunId *id = load_id(decoder->loader, decoder->words, index);
    decode_require(decoder, id->type && !id->is_type && id->type->op == SpvOpTypePointer);
    decode_use_global(decoder, index);
    return id->type;
}

uint32_t decode_pointer_root(Decoder *decoder, uint32_t index)
{
    decode_use_global(decoder, index);
    return decoded_id(decoder, index)->root;
}

const hlspv_run_type *decode_pointee_layout(Decoder *decoder, uint32_t index)
{
    const RunType *pointee = decode_pointer_type(decoder, index)->element;
    const hlspv_run_type *layout = decoded_id(decoder, index)->layout;
    layout = layout ? layout : module_layout(decoder->loader, pointee);
    decode_require(decoder, layout != NULL);
    return layout;
}

static bool same_strides(const hlspv_run_type *a, const hlspv_run_type *b)
{
    return a == b || (a && b && a->stride == b->stride && same_strides(a->element, b->element));
}

RunRegister decode_plain_operand(Decoder *decoder, uint32_t index)
{
    RunRegister value = decode_operand(decoder, index);
    const hlspv_run_type *layout = decoded_id(decoder, index)->layout;
    if (layout && !same_strides(layout, module_layout(decoder->loader, value.type->element)))
        load_refuse(decoder->loader,
                    "the runner does not run a variable pointer into a buffer's matrix");
    return value;
}

/* How far a chain has come. */
typedef struct {
    RunChain *chain;
    uint32_t storage;
    const RunType *type;
    const hlspv_run_type *layout; /* null in registers, and among descriptors */
} ChainCursor;

static void find_layout(Decoder *decoder, ChainCursor *cursor)
{
    if (cursor->layout || storage_is_rows(cursor->storage) ||
        cursor->storage == SpvStorageClassUniformConstant ||
        decode_is_descriptor_array(decoder, cursor->storage, cursor->type))
        return;
    cursor->layout = module_layout(decoder->loader, cursor->type);
    decode_require(decoder, cursor->layout != NULL);
}

static uint32_t count_descriptors(Decoder *decoder, const RunType *type)
{
    uint64_t count = 1;
    for (; run_type_is_array(type); type = type->element) {
        count *= type->count;
        decode_require(decoder, count && count <= HANDLE_ELEMENT_MASK);
    }
    return (uint32_t)count;
}

static void enter_member(Decoder *decoder, ChainCursor *cursor, uint32_t index)
{
    const RunType *type = cursor->type;
    uint32_t member = load_integer(decoder->loader, decoder->words, index);
    decode_require(decoder, member < type->count);
    cursor->chain->offset +=
        cursor->layout ? cursor->layout->members[member].offset : type->member_rows[member];
    cursor->layout = cursor->layout ? cursor->layout->members[member].type : NULL;
    cursor->type = type->members[member];
}

static void enter_element(Decoder *decoder, ChainCursor *cursor, uint32_t index)
{
    RunChain *chain = cursor->chain;
    const RunType *type = cursor->type;
    decode_require(decoder, type->count || type->op == SpvOpTypeRuntimeArray);
    ChainLink link = {.indexed = type,
                      .stride = cursor->layout ? cursor->layout->stride : type->element->rows};
    link.is_constant = load_id(decoder->loader, decoder->words, index)->constant != NULL;
    link.is_descriptor = !cursor->layout && !storage_is_rows(cursor->storage);
    if (link.is_descriptor)
        link.stride = count_descriptors(decoder, type->element);
    uint32_t value =
        link.is_constant ? load_integer(decoder->loader, decoder->words, index) : UINT32_MAX;
    if (!link.is_descriptor && (value < type->count || (!type->count && value <= INT8_MAX))) {
        chain->offset += (uint64_t)value * link.stride;
    } else {
        link.index = decode_index(decoder, index);
        chain->links[chain->link_count++] = link;
    }
    cursor->layout = cursor->layout ? cursor->layout->element : NULL;
    cursor->type = type->element;
}

static void judge_quickness(RunChain *chain)
{
    chain->is_quick =
        !chain->is_physical && chain->offset < QUICK_REACH && chain->link_count <= MOST_QUICK_LINKS;
    for (uint32_t i = 0; chain->is_quick && i < chain->link_count; i++) {
        ChainLink *link = &chain->links[i];
        uint32_t most = QUICK_REACH / MAX(link->stride, 1);
        link->quick_count = link->indexed->count ? MIN(link->indexed->count, most) : most;
        chain->is_quick = !link->is_descriptor && link->index.type->rows == 1;
    }
}

static void decode_chain(Decoder *decoder, bool steps_over_pointee)
{
    RunLoader *loader = decoder->loader;
    const RunType *from = decode_pointer_type(decoder, 3),
                  *to = load_type(loader, decoder->words, 1);
    const DecodedId *base = decoded_id(decoder, 3);
    uint32_t length = instruction_length(decoder->words);
    RunChain *chain = load_allocate(loader, 1, sizeof *chain);
    chain->links = load_allocate(loader, length - 4, sizeof *chain->links);
    chain->is_physical = from->storage == SpvStorageClassPhysicalStorageBuffer;
    chain->name = loader->module->ids[base->root].name;
    chain->name = chain->name && *chain->name ? chain->name : NULL;
    if (steps_over_pointee) {
        const RunDecoration *stride =
            module_decoration(loader->module, from->id, NO_MEMBER, SpvDecorationArrayStride);
        if (!chain->is_physical || !stride)
            load_refuse_instruction(loader, decoder->words);
        RunRegister element = decode_index(decoder, 4);
        chain->links[chain->link_count++] = (ChainLink){.index = element, .stride = stride->value};
    }
    ChainCursor cursor = {chain, from->storage, from->element, base->layout};
    for (uint32_t i = steps_over_pointee ? 5 : 4; i < length; i++) {
        find_layout(decoder, &cursor);
        (cursor.type->members ? enter_member : enter_element)(decoder, &cursor, i);
    }
    decode_require(decoder, to->op == SpvOpTypePointer && to->storage == from->storage &&
                                to->element == cursor.type);

    DecodedId *result = decoded_id(decoder, 2);
    if (base->is_fixed && !chain->link_count) {
        result->address = add_offset(base->address, chain->offset);
        result->is_fixed = true;
    } else {
        RunRegister operand = decode_operand(decoder, 3), pointer = decode_result(decoder);
        judge_quickness(chain);
        chain->has_near_base = base->is_fixed && (uint32_t)base->address < QUICK_REACH;
        RunStep *step = decode_step(decoder, run_chain, chain);
        step->result = pointer;
        step->operands[0] = operand;
    }
    result->root = base->root;
    result->layout = cursor.layout;
}

static void decode_array_length(Decoder *decoder)
{
    const hlspv_run_type *block = decode_pointee_layout(decoder, 3);
    uint32_t member = load_word(decoder->loader, decoder->words, 4);
    RunRegister pointer = decode_operand(decoder, 3), result = decode_result(decoder);
    decode_require(decoder, block->kind == HLSPV_RUN_STRUCT && member < block->count &&
                                block->members[member].type->stride && result.type->rows == 1);
    RunStep *step = decode_step(decoder, run_array_length, &block->members[member]);
    step->result = result;
    step->operands[0] = pointer;
}

bool decode_pointer(Decoder *decoder)
{
    switch (instruction_op(decoder->words)) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: decode_chain(decoder, false); return true;
    case SpvOpPtrAccessChain: decode_chain(decoder, true); return true;
    case SpvOpArrayLength: decode_array_length(decoder); return true;
    default: return false;
    }
}
