/* The trace: each value that one thread gives a variable of the source. A variable that became SSA
 * values has a DebugValue for each, and one that lies in memory has stores. Either may give only a
 * part, which is named as the source would name it: `lights[2].colour.x`. */
#include "runner/watch/watcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PATH_LENGTH = 16, MOST_NAME_BYTES = 256, MOST_TRACED_BYTES = 1 << 20 };

typedef struct {
    const char *member; /* null for an element */
    RunRegister index;
    bool is_component; /* of a vector of at most four */
    bool is_column;    /* of a matrix that is stored as an array of them */
} TracedPart;

typedef struct {
    const char *name;
    const hlspv_run_type *layout;
    const hlspv_run_type *shown; /* the same bytes, as the source sees them */
    RunRegister value;
    uint32_t path_length;
    TracedPart path[];
} TracedAssignment;

typedef struct {
    TracedPart parts[MOST_PATH_LENGTH];
    uint32_t length;
} TracedPath;

/* ---- Running ---- */

typedef struct {
    const Wave *wave;
    uint32_t lane;
    unsigned char *bytes;
    uint64_t size;
} TracedBytes;

static void put_scalar(const TracedBytes *out, uint64_t offset, uint32_t size, uint64_t bits)
{
    for (uint32_t i = 0; i < MIN(size, 8u) && offset + i < out->size; i++)
        out->bytes[offset + i] = (unsigned char)(bits >> 8 * i);
}

static void put_value(const TracedBytes *out, uint64_t offset, const hlspv_run_type *layout,
                      RunRegister value)
{
    const RunType *type = value.type;
    if (layout->kind == HLSPV_RUN_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++)
            put_value(out, offset + layout->members[i].offset, layout->members[i].type,
                      (RunRegister){type->members[i], value.row + type->member_rows[i]});
    } else if (layout->kind >= HLSPV_RUN_VECTOR && layout->kind <= HLSPV_RUN_ARRAY) {
        for (uint32_t i = 0; type->element->rows && i < type->count; i++)
            put_value(out, offset + (uint64_t)i * layout->stride, layout->element,
                      (RunRegister){type->element, value.row + i * type->element->rows});
    } else {
        put_scalar(out, offset, layout->size,
                   lane_bits(out->wave, value.row, type->shape.format, out->lane));
    }
}

static void spell_target(char name[MOST_NAME_BYTES], const TracedAssignment *assignment,
                         const Wave *wave, uint32_t lane)
{
    snprintf(name, MOST_NAME_BYTES, "%s", assignment->name);
    for (uint32_t i = 0; i < assignment->path_length; i++) {
        const TracedPart *part = &assignment->path[i];
        uint64_t index = lane_bits(wave, part->index.row, part->index.type->shape.format, lane);
        size_t length = strlen(name), room = MOST_NAME_BYTES - length;
        if (part->member)
            snprintf(name + length, room, "%s%s", length && *part->member ? "." : "", part->member);
        else if (part->is_component && index < 4)
            snprintf(name + length, room, ".%c", "xyzw"[index]);
        else
            snprintf(name + length, room, "[%llu]", (unsigned long long)index);
    }
}

static void report(Wave *wave, const TracedAssignment *assignment, uint32_t lane)
{
    const hlspv_run_state *state = &wave->machine->state;
    const hlspv_run_type *layout = assignment->layout;
    TracedBytes out = {wave, lane, calloc((size_t)layout->size + 1, 1), layout->size};
    if (!out.bytes) {
        wave_fault(wave, lane, HLSPV_FAULT_LIMIT, "there is no memory for the trace");
        return;
    }
    char name[MOST_NAME_BYTES];
    spell_target(name, assignment, wave, lane);
    put_value(&out, 0, layout, assignment->value);
    state->trace(state->user, &(hlspv_run_assignment){wave_site(wave, lane), name,
                                                      assignment->shown, out.bytes});
    free(out.bytes);
}

static void run_trace(Wave *wave, const RunStep *step)
{
    const hlspv_run_state *state = &wave->machine->state;
    if (!state->trace)
        return;
    uint32_t lane;
    FOR_LANES (lane, lanes_without(wave->active, wave->helpers)) {
        if (!memcmp(wave->threads[lane], state->traced_thread, sizeof state->traced_thread))
            report(wave, step->data, lane);
    }
}

/* ---- Decoding ---- */

static void add_assignment(Decoder *decoder, const TracedAssignment *head, const TracedPath *path)
{
    size_t path_size = path->length * sizeof(TracedPart);
    TracedAssignment *assignment = load_allocate(decoder->loader, 1, sizeof *head + path_size);
    *assignment = *head;
    assignment->path_length = path->length;
    memcpy(assignment->path, path->parts, path_size);
    decode_step(decoder, run_trace, assignment);
}

/* The value is word `index` of the instruction in hand. Bit fields that share a member are stored
 * together, so each of them is listed. */
static void add_trace_step(Decoder *decoder, const char *name, TracedPath *path, uint32_t index)
{
    RunRegister value = decode_operand(decoder, index);
    if (value.type->op == SpvOpTypePointer &&
        value.type->storage != SpvStorageClassPhysicalStorageBuffer)
        return;
    const hlspv_run_type *layout = module_layout(decoder->loader, value.type);
    if (!layout || layout->size > MOST_TRACED_BYTES)
        return;
    const hlspv_run_type *shown = module_source_layout(decoder->loader, value.type);
    TracedPart *last = path->length ? &path->parts[path->length - 1] : NULL;
    if (!last || !last->member) {
        add_assignment(decoder, &(TracedAssignment){name, layout, shown, .value = value}, path);
        return;
    }
    hlspv_run_member fields[MOST_BIT_FIELDS];
    uint32_t count =
        module_member_fields(decoder->loader, (hlspv_run_member){last->member, shown, 0}, fields);
    for (uint32_t i = 0; i < count; i++) {
        last->member = fields[i].name;
        add_assignment(decoder, &(TracedAssignment){name, layout, fields[i].type, .value = value},
                       path);
    }
}

/* Adds the index at a word of any instruction. Null if the path cannot hold it. */
static TracedPart *add_part(Decoder *decoder, TracedPath *path, const uint32_t *words, uint32_t at)
{
    Decoder there = *decoder;
    there.words = words;
    RunRegister index = decode_operand(&there, at);
    if (path->length == MOST_PATH_LENGTH || index.type->op != SpvOpTypeInt)
        return NULL;
    path->parts[path->length] = (TracedPart){.index = index};
    return &path->parts[path->length++];
}

/* Names the part of a debug type that an index picks, and returns that part's debug type. */
static const uint32_t *enter_debug_type(RunLoader *loader, const uint32_t *type, const RunId *index,
                                        TracedPart *part)
{
    enum { FIRST_MEMBER = 9, MEMBER_NAME = 0, MEMBER_TYPE = 1 };
    const RunModule *module = loader->module;
    part->is_component = is_debug_info(module, type, DEBUG_INFO(DebugTypeVector));
    if (is_debug_info(module, type, DEBUG_INFO(DebugTypeArray)) ||
        is_debug_info(module, type, DEBUG_INFO(DebugTypeMatrix)))
        return debug_operand(loader, type, 0);
    if (!is_debug_info(module, type, DEBUG_INFO(DebugTypeComposite)) || !index->constant ||
        (uint64_t)EXTENDED_OPERANDS + FIRST_MEMBER + *index->constant >= instruction_length(type))
        return NULL;
    const uint32_t *member = debug_operand(loader, type, FIRST_MEMBER + *index->constant);
    if (!is_debug_info(module, member, DEBUG_INFO(DebugTypeMember)))
        return NULL;
    part->member = debug_text(loader, member, MEMBER_NAME);
    return debug_operand(loader, member, MEMBER_TYPE);
}

static void trace_debug_value(Decoder *decoder)
{
    enum { VARIABLE, VALUE, EXPRESSION, FIRST_INDEX };
    RunLoader *loader = decoder->loader;
    const uint32_t *words = decoder->words;
    const uint32_t *variable = debug_operand(loader, words, VARIABLE);
    const RunId *value = load_id(loader, words, EXTENDED_OPERANDS + VALUE);
    if (!is_debug_info(loader->module, variable, DEBUG_INFO(DebugLocalVariable)) || !value->type ||
        value->type->op == SpvOpTypeVoid || instruction_op(value->words) == SpvOpUndef)
        return;
    /* DXC restates a variable where paths join, on no line. That is no assignment. */
    if (instruction_op(value->words) == SpvOpPhi && !decoder->place.file)
        return;
    TracedPath path = {0};
    const uint32_t *type = debug_operand(loader, variable, 1);
    for (uint32_t i = EXTENDED_OPERANDS + FIRST_INDEX; i < instruction_length(words); i++) {
        TracedPart *part = add_part(decoder, &path, words, i);
        if (!part)
            return;
        type = enter_debug_type(loader, type, load_id(loader, words, i), part);
    }
    add_trace_step(decoder, debug_text(loader, variable, 0), &path, EXTENDED_OPERANDS + VALUE);
}

/* Names the part of a type that an index picks, and returns that part's type, or null. */
static const RunType *enter_type(const RunModule *module, const RunType *type, const RunId *index,
                                 TracedPart *part)
{
    part->is_component = type->op == SpvOpTypeVector && type->count <= 4;
    part->is_column = module_holds_columns(module, type);
    if (type->op != SpvOpTypeStruct)
        return type->element;
    if (!index->constant || *index->constant >= type->count)
        return NULL;
    const RunDecoration *name =
        module_decoration(module, type->id, *index->constant, SpvDecorationMax);
    part->member = name && name->name ? name->name : "";
    return type->members[*index->constant];
}

/* Appends the indices from a pointer's variable to the pointer, and returns its pointee, or null.
 */
static const RunType *follow_pointer(Decoder *decoder, const RunId *pointer, TracedPath *path,
                                     uint32_t depth)
{
    RunLoader *loader = decoder->loader;
    const uint32_t *words = pointer->words;
    if (!words || !pointer->type || depth > MOST_PATH_LENGTH)
        return NULL;
    if (instruction_op(words) != SpvOpAccessChain &&
        instruction_op(words) != SpvOpInBoundsAccessChain)
        return pointer->type->element;
    const RunType *type = follow_pointer(decoder, load_id(loader, words, 3), path, depth + 1);
    for (uint32_t i = 4; type && i < instruction_length(words); i++) {
        TracedPart *part = add_part(decoder, path, words, i);
        type = part ? enter_type(loader->module, type, load_id(loader, words, i), part) : NULL;
    }
    return type;
}

/* The source names a matrix's row first, however it is stored. */
static void put_row_first(TracedPath *path)
{
    if (path->length < 2 || !path->parts[path->length - 2].is_column)
        return;
    TracedPart *last = &path->parts[path->length - 2];
    RunRegister column = last[0].index;
    last[0].index = last[1].index;
    last[1].index = column;
}

/* Null for a temporary of the compiler's. */
static const char *name_of_variable(const Decoder *decoder, uint32_t id)
{
    const WatchedProgram *watched = decoder->program->watch;
    const RunId *variable = &decoder->loader->module->ids[id];
    if (watched->ids[id].source_name || !variable->type)
        return watched->ids[id].source_name;
    bool is_local = variable->type->storage == SpvStorageClassFunction;
    return is_local && watched->has_source_names ? NULL : variable->name;
}

static void trace_store(Decoder *decoder)
{
    const char *name = name_of_variable(decoder, decode_pointer_root(decoder, 1));
    TracedPath path = {0};
    /* Such a store only makes a variable unset, where it begins. */
    const uint32_t *value = load_id(decoder->loader, decoder->words, 2)->words;
    if (value && instruction_op(value) == SpvOpUndef)
        return;
    if (!name || !follow_pointer(decoder, load_id(decoder->loader, decoder->words, 1), &path, 0))
        return;
    put_row_first(&path);
    add_trace_step(decoder, name, &path, 2);
}

bool decode_traced(Decoder *decoder)
{
    if (is_debug_info(decoder->loader->module, decoder->words, DEBUG_INFO(DebugValue))) {
        trace_debug_value(decoder);
        return true;
    }
    if (instruction_op(decoder->words) != SpvOpStore || !decode_core(decoder))
        return false;
    trace_store(decoder);
    return true;
}
