/* Varyings as places. A struct of varyings exists only in the source: in SPIR-V each leaf is a
 * variable of its own, whose type may differ from the leaf's. The kinds of place here hide that:
 *
 * - CONVERTED, PACKED and WRITE_ONLY wrap the variable of one leaf.
 * - PARTS and SLOTS are a struct or an array of structs.
 * - VERTICES is an array of vertices, which SPIR-V has as an array for each leaf.
 * - ABSENT is a built-in that this stage cannot read. */
#include "back/lower/stage/stage.h"

/* A leaf whose variable has another type, such as a bool, or a uint2 of a uint3 built-in. */

typedef struct {
    Place stored;
    bool flips_y;      /* -fvk-invert-y */
    IrInst *component; /* its index, if this is one component of a vector; or null */
} Converted;

static IrInst *flip_y(Lowerer *l, const Converted *converted, IrInst *value)
{
    IrBuilder *b = &l->builder;
    if (!converted->flips_y)
        return value;
    if (!converted->component)
        return ir_insert(b, value, 1, ir_unary(b, OPERATOR_NEGATE, ir_extract(b, value, 1)));
    IrInst *index = ir_convert(b, converted->component, FORMAT_U32);
    IrInst *is_y = ir_binary(b, OPERATOR_EQUAL, index, ir_uint(l->module, 1));
    return ir_select(b, is_y, ir_unary(b, OPERATOR_NEGATE, value), value);
}

static IrInst *load_converted(Lowerer *l, const Place *place)
{
    const Converted *converted = place->data;
    IrInst *value = flip_y(l, converted, place_load(l, &converted->stored));
    return lower_convert(l, value, converted->stored.type, place->type);
}

static void store_converted(Lowerer *l, const Place *place, IrInst *value)
{
    const Converted *converted = place->data;
    value = lower_convert(l, value, place->type, converted->stored.type);
    place_store(l, &converted->stored, flip_y(l, converted, value));
}

static Place index_converted(Lowerer *l, const Place *place, IrInst *index)
{
    const Converted *whole = place->data;
    if (whole->stored.type->kind == TYPE_SCALAR) /* declared as an array of one */
        return part_index(l, place, index);
    Converted *part = NEW(l->context, Converted);
    *part = (Converted){place_index(l, &whole->stored, index), whole->flips_y, index};
    return (Place){
        .kind = place->kind, .type = type_indexed(l->context, place->type), .data = part};
}

static const PlaceKind CONVERTED = {load_converted, store_converted, NULL, index_converted, NULL};

/* A packed leaf is a run of scalars in a built-in array, as SV_ClipDistance1 is in ClipDistance.
 * `data` is the array's place, and `value` is the index of the first scalar. */

static Place packed_scalar(Lowerer *l, const Place *place, uint32_t index)
{
    IrInst *offset = place->value;
    if (index)
        offset = ir_binary(&l->builder, OPERATOR_ADD, offset, ir_uint(l->module, index));
    return place_index(l, place->data, offset);
}

static IrInst *load_packed(Lowerer *l, const Place *place)
{
    IrInst **leaves = NEW_ARRAY(l->context, IrInst *, place->type->leaf_count);
    for (uint32_t i = 0; i < place->type->leaf_count; i++) {
        Place scalar = packed_scalar(l, place, i);
        leaves[i] = place_load(l, &scalar);
    }
    IrInst *const *next = leaves;
    return lower_unflatten(l, place->type, &next);
}

static void store_packed(Lowerer *l, const Place *place, IrInst *value)
{
    IrList leaves = {0};
    lower_flatten(l, value, place->type, &leaves);
    VEC_FOR (i, &leaves) {
        Place scalar = packed_scalar(l, place, i);
        place_store(l, &scalar, ir_convert(&l->builder, leaves.items[i], type_format(scalar.type)));
    }
}

static Place index_packed(Lowerer *l, const Place *place, IrInst *index)
{
    IrBuilder *b = &l->builder;
    Place part = *place;
    part.type = type_indexed(l->context, place->type);
    IrInst *skipped = ir_binary(b, OPERATOR_MULTIPLY, ir_convert(b, index, FORMAT_U32),
                                ir_uint(l->module, part.type->leaf_count));
    part.value = ir_binary(b, OPERATOR_ADD, place->value, skipped);
    return part;
}

static const PlaceKind PACKED = {load_packed, store_packed, NULL, index_packed, NULL};

/* A mesh shader's output, which Vulkan does not let it read. `data` is the place in memory. */

static IrInst *refuse_load(Lowerer *l, const Place *place)
{
    return ir_refuse(&l->builder, lower_type(l, place->type),
                     "a mesh shader cannot read its own outputs");
}

static void store_write_only(Lowerer *l, const Place *place, IrInst *value)
{
    place_store(l, place->data, value);
}

static Place index_write_only(Lowerer *l, const Place *place, IrInst *index)
{
    Place part = place_index(l, place->data, index);
    return (Place){
        .kind = place->kind, .type = part.type, .data = arena_copy(l->context, &part, sizeof part)};
}

static const PlaceKind WRITE_ONLY = {refuse_load, store_write_only, NULL, index_write_only, NULL};

/* Leaves */

/* The variable of a varying. One that linking has dropped gets a local, so that its stores die. */
static Place memory_place(Lowerer *l, const Varying *varying, IrInst *vertex)
{
    if (varying->is_dropped)
        return place_new_local(l, varying->type, NULL);
    IrInst *pointer = varying_variable(l, varying);
    if (varying->vertex_count)
        pointer = ir_access(&l->builder, pointer, vertex);
    return place_in_memory(pointer, varying->type, NULL);
}

static Place stored_place(Lowerer *l, const Varying *varying, IrInst *vertex)
{
    Place place = memory_place(l, varying, vertex);
    if (l->stage != STAGE_MESH || !varying_is_output(varying))
        return place;
    return (Place){.kind = &WRITE_ONLY,
                   .type = place.type,
                   .data = arena_copy(l->context, &place, sizeof place),
                   .is_write_only = true};
}

/* Gives Direct3D's value of a built-in input in place of Vulkan's, where a flag asks for that. */
static Place adjusted_input(Lowerer *l, const Varying *varying, Place stored)
{
    IrBuilder *b = &l->builder;
    const VaryingOptions *options = &l->context->options->varyings;
    IrInst *value = NULL;
    if (options->dx_position_w && varying_is(varying, SpvBuiltInFragCoord)) {
        value = place_load(l, &stored);
        IrInst *w = ir_extract(b, value, 3);
        value = ir_insert(b, value, 3,
                          ir_binary(b, OPERATOR_DIVIDE, ir_number(l->module, w->type, 1), w));
    } else if (options->nonzero_base_vertex && varying_is(varying, SpvBuiltInVertexIndex)) {
        value = place_load(l, &stored);
        value = ir_binary(b, OPERATOR_SUBTRACT, value, load_builtin(l, SpvBuiltInBaseVertex));
    } else if (options->nonzero_base_instance && varying_is(varying, SpvBuiltInInstanceIndex)) {
        value = place_load(l, &stored);
        value = ir_binary(b, OPERATOR_SUBTRACT, value, load_builtin(l, SpvBuiltInBaseInstance));
    }
    return value ? place_of_value(value, stored.type) : stored;
}

static Place leaf_place(Lowerer *l, const Element *element, IrInst *vertex)
{
    const Varying *varying = element->varying;
    Place stored = adjusted_input(l, varying, stored_place(l, varying, vertex));
    stored.is_precise = element->qualifiers & QUALIFIER_PRECISE;
    bool flips_y = l->context->options->varyings.invert_y && l->stage != STAGE_HULL &&
                   varying_is_output(varying) && varying_is(varying, SpvBuiltInPosition);
    if (varying_is_packed(varying))
        return (Place){.kind = &PACKED,
                       .type = element->type,
                       .value = ir_uint(l->module, element->offset),
                       .data = arena_copy(l->context, &stored, sizeof stored)};
    if (stored.type == element->type && !flips_y)
        return stored;

    Converted *converted = NEW(l->context, Converted);
    *converted = (Converted){stored, flips_y, NULL};
    return (Place){.kind = &CONVERTED, .type = element->type, .data = converted};
}

static void store_element(Lowerer *l, const Element *element, IrInst *vertex, IrInst *value)
{
    Place place = leaf_place(l, element, vertex);
    place_store(l, &place, value);
    if (element->copies.count == 0)
        return;

    IrList leaves = {0};
    lower_flatten(l, value, element->type, &leaves);
    VEC_FOR (i, &element->copies) {
        const Copy *copy = &element->copies.items[i];
        IrInst *const *next = leaves.items + copy->first;
        ir_store(&l->builder, varying_variable(l, copy->varying),
                 lower_unflatten(l, copy->varying->type, &next));
    }
}

/* A struct, or an array of structs. `data` is its VaryingTree, and `value` its vertex or null. */

static bool has_own_bit_field(const Record *record)
{
    VEC_FOR (i, &record->fields) {
        if (record->fields.items[i].bit_width)
            return true;
    }
    return false;
}

/* Loads a struct whose bit fields are separate varyings. Storing each to a local packs them. */
static IrInst *load_through_copy(Lowerer *l, const Place *place)
{
    Place copy = place_new_local(l, place->type, NULL);
    place_store(l, &copy, ir_zero(l->module, lower_type(l, place->type)));
    for (uint32_t i = 0; i < type_part_count(place->type); i++) {
        Place from = place_member(l, place, i);
        Place to = place_member(l, &copy, i);
        place_store(l, &to, place_load(l, &from));
    }
    return place_load(l, &copy);
}

static IrInst *load_parts(Lowerer *l, const Place *place)
{
    if (place->type->kind == TYPE_STRUCT && has_own_bit_field(place->type->record))
        return load_through_copy(l, place);

    uint32_t count = type_part_count(place->type);
    IrInst **values = NEW_ARRAY(l->context, IrInst *, count);
    for (uint32_t i = 0; i < count; i++) {
        Place part = place_part(l, place, i);
        values[i] = place_load(l, &part);
    }
    return ir_construct(&l->builder, lower_type(l, place->type), count, values);
}

static void store_parts(Lowerer *l, const Place *place, IrInst *value)
{
    varyings_store(l, place->data, place->value, value);
}

static Place member_of_parts(Lowerer *l, const Place *place, uint32_t field)
{
    const VaryingTree *whole = place->data;
    return varyings_place(l, &whole->parts[field], place->value);
}

static Place index_of_parts(Lowerer *l, const Place *place, IrInst *index)
{
    if (index->op == SpvOpConstant)
        return member_of_parts(l, place, (uint32_t)index->bits);
    Place *items = NEW_ARRAY(l->context, Place, place->type->count);
    for (uint32_t i = 0; i < place->type->count; i++)
        items[i] = member_of_parts(l, place, i);
    return chosen_place(l, items, place->type->count, index);
}

static const PlaceKind PARTS = {load_parts, store_parts, member_of_parts, index_of_parts, NULL};

/* Loads a struct that has a varying for each slot. */

static IrInst *load_slots(Lowerer *l, const Place *place)
{
    const VaryingTree *whole = place->data;
    uint32_t count = place->type->record->slot_count;
    IrInst **slots = NEW_ARRAY(l->context, IrInst *, count);
    for (uint32_t i = 0; i < count; i++) {
        Place slot = varyings_place(l, &whole->parts[i], place->value);
        slots[i] = place_load(l, &slot);
    }
    return ir_construct(&l->builder, lower_type(l, place->type), count, slots);
}

static Place member_of_slots(Lowerer *l, const Place *place, uint32_t index)
{
    const Field *field = &place->type->record->fields.items[index];
    return field->bit_width ? part_member(l, place, index) : member_of_parts(l, place, field->slot);
}

/* The kind for a struct with one varying for each slot, so that bit fields share theirs. */
static const PlaceKind SLOTS = {load_slots, store_parts, member_of_slots, NULL, NULL};

static IrInst *refuse_absent(Lowerer *l, const Place *place)
{
    return ir_refuse(&l->builder, lower_type(l, place->type),
                     "only the rasterizer reads this built-in, and a pixel shader cannot");
}

static const PlaceKind ABSENT = {.load = refuse_absent};

Place varyings_place(Lowerer *l, const VaryingTree *part, IrInst *vertex)
{
    const PlaceKind *kind = part->is_absent ? &ABSENT : part->is_by_slot ? &SLOTS : &PARTS;
    Place place = {.kind = kind, .type = part->type, .value = vertex, .data = part};
    if (part->element)
        place = leaf_place(l, part->element, vertex);
    else if (part->is_zero)
        place = place_of_value(ir_zero(l->module, lower_type(l, part->type)), part->type);
    place.is_read_only = part->is_input;
    place.is_write_only = l->stage == STAGE_MESH && !part->is_input;
    return place;
}

void varyings_store(Lowerer *l, const VaryingTree *part, IrInst *vertex, IrInst *value)
{
    if (part->element) {
        store_element(l, part->element, vertex, value);
        return;
    }
    if (part->is_by_slot) {
        for (uint32_t i = 0; i < part->type->record->slot_count; i++)
            varyings_store(l, &part->parts[i], vertex, ir_extract(&l->builder, value, i));
        return;
    }
    Place whole = place_of_value(value, part->type);
    for (uint32_t i = 0; i < type_part_count(part->type); i++) {
        Place from = place_part(l, &whole, i);
        varyings_store(l, &part->parts[i], vertex, place_load(l, &from));
    }
}

/* An array of vertices or primitives. `data` is the VaryingTree of one. */

static void store_vertices(Lowerer *l, const Place *place, IrInst *value)
{
    for (uint32_t i = 0; i < place->type->count; i++)
        varyings_store(l, place->data, ir_uint(l->module, i), ir_extract(&l->builder, value, i));
}

static Place index_vertices(Lowerer *l, const Place *place, IrInst *index)
{
    return varyings_place(l, place->data, index);
}

static const PlaceKind VERTICES = {load_parts, store_vertices, NULL, index_vertices, NULL};

Place vertices_place(const VaryingTree *part, const Type *type)
{
    return (Place){.kind = &VERTICES, .type = type, .data = part};
}

bool place_is_vertices(const Place *place)
{
    return place->kind == &VERTICES;
}
