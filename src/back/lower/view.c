/* A cast that is written to, as in `(float3x3)m = r`. The operand is flattened into a list of
 * scalar places, and a view presents that list as a place of the cast's type. A store changes those
 * scalars and leaves the rest of the operand alone. */
#include "back/lower/lowerer.h"

/* One leaf of `view[i]`, where i is a variable: it is `first[i * stride]`. The place's `value` is
 * i. A load selects among the alternatives, and a store branches. */
typedef struct {
    const Place *first;
    uint32_t count, stride;
} Alternatives;

static IrInst *load_chosen(Lowerer *l, const Place *place)
{
    const Alternatives *among = place->data;
    IrInst *value = place_load(l, among->first);
    for (uint32_t i = 1; i < among->count; i++) {
        IrInst *is_meant =
            ir_binary(&l->builder, OPERATOR_EQUAL, place->value, ir_uint(l->module, i));
        value = ir_select(&l->builder, is_meant,
                          place_load(l, among->first + (size_t)i * among->stride), value);
    }
    return value;
}

static void store_chosen(Lowerer *l, const Place *place, IrInst *value)
{
    const Alternatives *among = place->data;
    for (uint32_t i = 0; i < among->count; i++) {
        IrInst *is_meant =
            ir_binary(&l->builder, OPERATOR_EQUAL, place->value, ir_uint(l->module, i));
        IrOpen branch = ir_open(&l->builder, IR_IF, is_meant);
        ir_enter(&l->builder, &branch);
        place_store(l, among->first + (size_t)i * among->stride, value);
        ir_close(&l->builder, &branch);
    }
}

static const PlaceKind CHOSEN = {.load = load_chosen, .store = store_chosen};

static Place view_of(const Type *type, const Place *leaves);

static IrInst *load_view(Lowerer *l, const Place *place)
{
    const Place *leaves = place->data;
    IrInst **values = NEW_ARRAY(l->context, IrInst *, place->type->leaf_count);
    for (uint32_t i = 0; i < place->type->leaf_count; i++)
        values[i] = place_load(l, &leaves[i]);
    IrInst *const *next = values;
    return lower_unflatten(l, place->type, &next);
}

static void store_view(Lowerer *l, const Place *place, IrInst *value)
{
    const Place *leaves = place->data;
    IrList values = {0};
    lower_flatten(l, value, place->type, &values);
    VEC_FOR (i, &values)
        place_store(l, &leaves[i], values.items[i]);
}

static Place member_of_view(Lowerer *l, const Place *place, uint32_t field)
{
    (void)l;
    const Place *leaves = place->data;
    const Field *member = &place->type->record->fields.items[field];
    return view_of(member->type, leaves + member->first_leaf);
}

static Place index_view(Lowerer *l, const Place *place, IrInst *index)
{
    const Place *leaves = place->data;
    const Type *type = type_indexed(l->context, place->type);
    if (index->op == SpvOpConstant)
        return view_of(type, leaves + index->bits * type->leaf_count);
    index = ir_convert(&l->builder, index, FORMAT_U32);
    Place *chosen = NEW_ARRAY(l->context, Place, type->leaf_count);
    for (uint32_t i = 0; i < type->leaf_count; i++) {
        Alternatives *among = NEW(l->context, Alternatives);
        *among = (Alternatives){leaves + i, type_index_count(place->type), type->leaf_count};
        chosen[i] = place_within(
            place, (Place){.kind = &CHOSEN, .type = leaves[i].type, .value = index, .data = among});
    }
    return view_of(type, chosen);
}

static const PlaceKind VIEW = {load_view, store_view, member_of_view, index_view, NULL};

/* The `data` of a view is the array of its leaves' places. */
static Place view_of(const Type *type, const Place *leaves)
{
    return type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM
               ? *leaves
               : (Place){.kind = &VIEW, .type = type, .data = leaves};
}

/* Puts the first leaves of a place in `leaves`, at most `room` of them, and returns how many. */
static uint32_t list_leaves(Lowerer *l, const Place *place, Place *leaves, uint32_t room)
{
    const Type *type = place->type;
    lower_count_step(l);
    if (type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM) {
        *leaves = *place;
        return 1;
    }
    uint32_t wanted = MIN(room, type->leaf_count);
    for (uint32_t i = 0, count = 0; count < wanted; i++) {
        Place part = place_part(l, place, i);
        count += list_leaves(l, &part, leaves + count, wanted - count);
    }
    return wanted;
}

Place place_view(Lowerer *l, const Place *whole, const Type *type)
{
    Place *leaves = NEW_ARRAY(l->context, Place, type->leaf_count);
    if (whole->type->kind == TYPE_MATRIX && type->kind == TYPE_MATRIX) {
        for (uint32_t i = 0; i < type->rows; i++) {
            Place row = place_index(l, whole, ir_uint(l->module, i));
            list_leaves(l, &row, leaves + (size_t)i * type->columns, type->columns);
        }
    } else {
        list_leaves(l, whole, leaves, type->leaf_count);
    }
    return place_within(whole, view_of(type, leaves));
}
