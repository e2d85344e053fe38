/* Places behind a pointer. In a local or in groupshared memory, a value has its value type and is
 * moved by one load or store. In a buffer it has a layout, and so another type: there a struct or
 * an array is moved part by part, converting each. The loads of the parts that turn out to be
 * unused are then dead code. */
#include "back/lower/lowerer.h"

static IrInst *load_through(Lowerer *l, const Place *place)
{
    IrInst *load = ir_load(&l->builder, place->value);
    if (place->alignment && load->op == SpvOpLoad)
        load->alignment = place->alignment;
    return load;
}

static void store_through(Lowerer *l, const Place *place, IrInst *value)
{
    assert(place->value->type->element == value->type);
    ir_emit(&l->builder, SpvOpStore, NULL, IR_ARGS(place->value, value))->alignment =
        place->alignment;
    debug_stored(l, place->value, value);
}

/* The alignment that is known for a part whose offset in the place is a multiple of `distance`: the
 * lowest bit that is set in either. */
static uint32_t alignment_within(const Place *place, uint32_t distance)
{
    uint32_t both = place->alignment | distance;
    return place->alignment ? both & (0 - both) : 0;
}

static IrInst *load_bit_field(Lowerer *l, const Place *place)
{
    return bit_field_extract(l, ir_load(&l->builder, place->value), place->data);
}

static void store_bit_field(Lowerer *l, const Place *place, IrInst *value)
{
    IrInst *slot = ir_load(&l->builder, place->value);
    store_through(l, place, bit_field_insert(l, slot, place->data, value));
}

/* The `value` of a bit field's place points to its slot, and its `data` is the Field. */
static const PlaceKind BIT_FIELD = {load_bit_field, store_bit_field, NULL, NULL, NULL};

static Place access(Lowerer *l, IrInst *pointer, IrInst *index, const Type *type,
                    const Layout *layout)
{
    return place_in_memory(ir_access(&l->builder, pointer, index), type, layout);
}

static IrInst *slot_pointer(Lowerer *l, const Place *place, uint32_t field)
{
    uint32_t member = place->layout ? storage_member_index(l, place->layout, field)
                                    : place->type->record->fields.items[field].slot;
    return ir_access(&l->builder, place->value, ir_uint(l->module, member));
}

static Place member_in_memory(Lowerer *l, const Place *place, uint32_t index)
{
    const Field *field = &place->type->record->fields.items[index];
    const Layout *layout = place->layout ? place->layout->fields[index].layout : NULL;
    if (place->layout && !layout)
        return place_of_value(ir_undefined(l->module, lower_type(l, field->type)), field->type);

    IrInst *pointer = slot_pointer(l, place, index);
    if (field->bit_width)
        return (Place){.kind = &BIT_FIELD, .type = field->type, .value = pointer, .data = field};
    Place member = place_in_memory(pointer, field->type, layout);
    if (layout)
        member.alignment = alignment_within(place, place->layout->fields[index].offset.value);
    return member;
}

static bool is_matrix_array(const Place *place)
{
    return place->layout && place->type->kind == TYPE_MATRIX && place->layout->is_matrix_array;
}

/* The place of a row whose components are not adjacent: the matrix is stored as an array of its
 * columns or, if it has one row, of scalars. */
static Place scattered_row(Lowerer *l, const Place *matrix, IrInst *row, const Type *type)
{
    const Type *scalar = type_scalar(l->context, type->scalar);
    Place components[4];
    for (uint32_t i = 0; i < matrix->type->columns; i++) {
        components[i] = access(l, matrix->value, ir_uint(l->module, i), scalar, NULL);
        if (matrix->type->rows > 1)
            components[i] = access(l, components[i].value, row, scalar, NULL);
    }
    return place_gather(l, type, components);
}

static Place index_in_memory(Lowerer *l, const Place *place, IrInst *index)
{
    const Type *type = type_indexed(l->context, place->type);
    if (is_matrix_array(place)) {
        if (place->type->columns > 1 && (place->type->rows == 1 || !place->layout->is_row_major))
            return scattered_row(l, place, index, type);
    } else if (is_own_part(place->type)) {
        return place_in_memory(place->value, type, NULL);
    }
    if (type_is_long_vector(place->type) && !place->layout)
        return place_in_memory(long_vector_access(l, place->value, index), type, NULL);
    if (!place->layout || place->type->kind != TYPE_ARRAY)
        return access(l, place->value, index, type, NULL);
    Place element = access(l, place->value, index, type, place->layout->element);
    uint32_t steps = index->op == SpvOpConstant ? (uint32_t)index->bits : 1;
    element.alignment = alignment_within(place, steps * place->layout->stride);
    return element;
}

static void copy_by_loop(Lowerer *l, const Place *to, const Place *from)
{
    IrCount each = ir_open_count(&l->builder, lower_length(l, to->type));
    Place source = place_index(l, from, each.index);
    Place target = place_index(l, to, each.index);
    place_copy(l, &target, &source);
    ir_close_count(&l->builder, &each);
}

/* Whether the storage type has one part for each part of the value type, in the same order. */
static bool mirrors_value(Lowerer *l, const Layout *layout)
{
    lower_count_step(l);
    const Type *type = layout->type;
    if (type->kind == TYPE_ARRAY)
        return type->count && !type->length && mirrors_value(l, layout->element);
    if (type->kind != TYPE_STRUCT)
        return type_is_numeric(type) && !layout->is_matrix_array && !type_is_long_vector(type);
    VEC_FOR (i, &type->record->fields) {
        if (!layout->fields[i].layout || !mirrors_value(l, layout->fields[i].layout))
            return false;
    }
    return true;
}

/* Whether an array in a buffer can be loaded as one IR_READ. The `reads` pass expands that later,
 * when it is known which elements are used. */
static bool is_read_later(Lowerer *l, const Place *place)
{
    return place->layout && place->type->kind == TYPE_ARRAY && !place->alignment &&
           mirrors_value(l, place->layout);
}

bool is_moved_by_loop(const Type *type)
{
    return type->length ||
           (type->kind == TYPE_ARRAY && ir_is_moved_by_loop(type->count, type->leaf_count));
}

IrInst *load_by_loop(Lowerer *l, const Place *place)
{
    Place copy = place_new_local(l, place->type, NULL);
    copy_by_loop(l, &copy, place);
    return place_load(l, &copy);
}

void store_by_loop(Lowerer *l, const Place *place, IrInst *value)
{
    Place copy = place_new_local(l, place->type, NULL);
    place_store(l, &copy, value);
    copy_by_loop(l, place, &copy);
}

/* Two places of one type are either the same or disjoint, so their parts can be copied in any
 * order. */
void place_copy(Lowerer *l, const Place *to, const Place *from)
{
    const Type *type = to->type;
    bool is_large = type->leaf_count > MOST_UNROLLED_LEAVES && (to->layout || from->layout) &&
                    place_is_plain(to) && place_is_plain(from);
    if (is_large && is_moved_by_loop(type) && (to->layout || !is_read_later(l, from))) {
        copy_by_loop(l, to, from);
    } else if (is_large && type->kind == TYPE_STRUCT) {
        VEC_FOR (i, &type->record->fields) {
            Place source = place_member(l, from, i);
            Place target = place_member(l, to, i);
            place_copy(l, &target, &source);
        }
    } else {
        place_store(l, to, place_load(l, from));
    }
}

/* The place of a field or, for a bit field, of its whole slot. */
static Place slot_in_memory(Lowerer *l, const Place *place, uint32_t field)
{
    Place slot = member_in_memory(l, place, field);
    slot.is_read_only |= place->is_read_only;
    if (slot.kind != &BIT_FIELD)
        return slot;
    bool is_bool = type_format(slot.type) == FORMAT_BOOL;
    return place_in_memory(slot.value, is_bool ? type_scalar(l->context, SCALAR_UINT) : slot.type,
                           NULL);
}

static IrInst *load_struct(Lowerer *l, const Place *place)
{
    const Record *record = place->type->record;
    IrInst **slots = NEW_ARRAY(l->context, IrInst *, record->slot_count);
    VEC_FOR (i, &record->fields) {
        IrInst **value = &slots[record->fields.items[i].slot];
        if (!*value) {
            Place slot = slot_in_memory(l, place, i);
            *value = place_load(l, &slot);
        }
    }
    return ir_construct(&l->builder, lower_type(l, place->type), record->slot_count, slots);
}

static void store_struct(Lowerer *l, const Place *place, IrInst *value)
{
    const Record *record = place->type->record;
    uint32_t next = 0;
    VEC_FOR (i, &record->fields) {
        if (record->fields.items[i].slot < next)
            continue;
        Place slot = slot_in_memory(l, place, i);
        IrInst *part = ir_extract(&l->builder, value, next++);
        if (!place_is_value(&slot))
            place_store(l, &slot, mark_padding(l, part, &record->fields.items[i]));
    }
}

static IrInst *load_elements(Lowerer *l, const Place *place)
{
    if (is_read_later(l, place)) {
        IrInst *read =
            ir_emit(&l->builder, IR_READ, lower_type(l, place->type), IR_ARGS(place->value));
        read->flags = place->is_read_only ? IR_PURE : 0;
        return read;
    }
    if (is_moved_by_loop(place->type))
        return load_by_loop(l, place);
    uint32_t count = type_index_count(place->type);
    IrInst **parts = NEW_ARRAY(l->context, IrInst *, count);
    for (uint32_t i = 0; i < count; i++) {
        Place element = index_in_memory(l, place, ir_uint(l->module, i));
        parts[i] = place_load(l, &element);
    }
    if (is_own_part(place->type))
        return parts[0];
    return join_parts(l, place->type, count, parts);
}

static void store_elements(Lowerer *l, const Place *place, IrInst *value)
{
    if (is_moved_by_loop(place->type)) {
        store_by_loop(l, place, value);
        return;
    }
    for (uint32_t i = 0; i < type_index_count(place->type); i++) {
        IrInst *index = ir_uint(l->module, i);
        Place element = index_in_memory(l, place, index);
        place_store(l, &element, value_index(l, value, place->type, index));
    }
}

static bool has_stored_elements(const Place *place)
{
    if (!place->layout)
        return false;
    uint16_t stored = place->value->type->element->op;
    return stored == SpvOpTypeArray || stored == SpvOpTypeRuntimeArray;
}

/* Whether the place holds bools as uints, as a buffer must. */
static bool is_stored_bool(const Place *place)
{
    const IrType *stored = place->value->type->element;
    return type_is_numeric(place->type) && place->type->scalar == SCALAR_BOOL &&
           stored->op != SpvOpTypeArray && stored->format != FORMAT_BOOL;
}

static IrInst *load_memory(Lowerer *l, const Place *place)
{
    if (place->layout && place->type->kind == TYPE_STRUCT)
        return load_struct(l, place);
    if (has_stored_elements(place))
        return load_elements(l, place);
    IrInst *value = load_through(l, place);
    return is_stored_bool(place) ? ir_convert(&l->builder, value, FORMAT_BOOL) : value;
}

static void store_memory(Lowerer *l, const Place *place, IrInst *value)
{
    if (place->layout && place->type->kind == TYPE_STRUCT)
        store_struct(l, place, value);
    else if (has_stored_elements(place))
        store_elements(l, place, value);
    else if (is_stored_bool(place))
        store_through(l, place, ir_convert(&l->builder, value, FORMAT_U32));
    else
        store_through(l, place, value);
}

static IrInst *pointer_to_memory(Lowerer *l, const Place *place)
{
    (void)l;
    return place->value;
}

static const PlaceKind MEMORY = {load_memory, store_memory, member_in_memory, index_in_memory,
                                 pointer_to_memory};

Place place_in_memory(IrInst *pointer, const Type *type, const Layout *layout)
{
    return (Place){.kind = &MEMORY, .type = type, .layout = layout, .value = pointer};
}

bool place_is_plain(const Place *place)
{
    return place_is_memory(place) || place_is_tracked(place);
}

bool place_is_memory(const Place *place)
{
    return place->kind == &MEMORY;
}
