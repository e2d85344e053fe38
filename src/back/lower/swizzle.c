/* Swizzles as places, so that they can be assigned to and passed as `out`. There are three kinds:
 *
 * - SWIZZLE is some components of a vector's place, such as `v.zx`.
 * - GATHERED is a vector whose components are separate scalar places, such as `m._11_22`.
 * - PICKED is one component of a gathered vector, chosen by a variable index. */
#include "back/lower/lowerer.h"

static IrInst *load_gathered(Lowerer *l, const Place *place)
{
    const Place *components = place->data;
    uint32_t count = type_component_count(place->type);
    IrInst *values[4];
    for (uint32_t i = 0; i < count; i++)
        values[i] = place_load(l, &components[i]);
    return ir_construct(&l->builder, lower_type(l, place->type), count, values);
}

static void store_gathered(Lowerer *l, const Place *place, IrInst *value)
{
    const Place *components = place->data;
    for (uint32_t i = 0; i < type_component_count(place->type); i++)
        place_store(l, &components[i], ir_extract(&l->builder, value, i));
}

/* One of gathered components, by a variable index. `data` is the gathered place. */

/* Enters the case of a switch for one of `count` components. The last is the default. */
static void enter_component(Lowerer *l, IrOpen *selection, uint32_t index, uint32_t count)
{
    IrRegion *region = ir_enter(&l->builder, selection);
    if (index + 1 < count)
        VEC_PUSH(l->context, &region->values, index);
}

/* Loads one component alone, and repeats it to fill a vector. */
static IrInst *load_spread(Lowerer *l, const Place *gathered, IrInst *index)
{
    const Place *components = gathered->data;
    const IrType *type = lower_type(l, gathered->type);
    uint32_t count = type_component_count(gathered->type);
    IrInst *result = ir_local(&l->builder, type, NULL);
    IrOpen selection = ir_open(&l->builder, IR_SWITCH, index);
    for (uint32_t i = 0; i < count; i++) {
        enter_component(l, &selection, i, count);
        IrInst *value = place_load(l, &components[i]);
        IrInst *copies[4] = {value, value, value, value};
        ir_store(&l->builder, result, ir_construct(&l->builder, type, count, copies));
    }
    ir_close(&l->builder, &selection);
    return ir_load(&l->builder, result);
}

/* The `data` of a picked place is the gathered place, and its `value` is the index. To load the
 * other components too is quicker, but the runner would see a race with their writers. */
static IrInst *load_picked(Lowerer *l, const Place *place)
{
    const Place *gathered = place->data;
    IrInst *vector = l->context->options->keeps_faults ? load_spread(l, gathered, place->value)
                                                       : place_load(l, gathered);
    return value_index(l, vector, gathered->type, place->value);
}

/* Switches on the index and stores one component, since another thread may own the others. */
static void store_picked(Lowerer *l, const Place *place, IrInst *value)
{
    const Place *gathered = place->data;
    const Place *components = gathered->data;
    uint32_t count = type_component_count(gathered->type);
    IrOpen selection = ir_open(&l->builder, IR_SWITCH, place->value);
    for (uint32_t i = 0; i < count; i++) {
        enter_component(l, &selection, i, count);
        place_store(l, &components[i], value);
    }
    ir_close(&l->builder, &selection);
}

static const PlaceKind PICKED = {.load = load_picked, .store = store_picked};

static Place index_gathered(Lowerer *l, const Place *place, IrInst *index)
{
    const Place *components = place->data;
    if (index->op == SpvOpConstant)
        return components[index->bits];
    return (Place){.kind = &PICKED,
                   .type = components[0].type,
                   .value = index,
                   .data = arena_copy(l->context, place, sizeof *place)};
}

static const PlaceKind GATHERED = {load_gathered, store_gathered, NULL, index_gathered, NULL};

Place place_gather(Lowerer *l, const Type *type, const Place *components)
{
    size_t size = type_component_count(type) * sizeof *components;
    const Place *data = arena_copy(l->context, components, size);
    return (Place){.kind = &GATHERED, .type = type, .data = data};
}

/* The `data` of a swizzle's place. */
typedef struct {
    Place vector;
    const uint8_t *components;
} Swizzled;

static Place component(Lowerer *l, const Place *vector, uint32_t index)
{
    if (vector->type->kind != TYPE_VECTOR)
        return *vector;
    return place_index(l, vector, ir_uint(l->module, index));
}

/* Whether other threads may be writing the components that the swizzle leaves out. */
static bool has_neighbours(const Place *place)
{
    const Place *vector = &((const Swizzled *)place->data)->vector;
    return place->type->columns < vector->type->columns && !vector->local && vector->kind->index;
}

static IrInst *load_swizzle(Lowerer *l, const Place *place)
{
    const Swizzled *swizzle = place->data;
    uint32_t count = place->type->columns;
    if (!l->context->options->keeps_faults || !has_neighbours(place))
        return ir_swizzle(&l->builder, place_load(l, &swizzle->vector), count, swizzle->components);

    /* The runner would see a race in a load of the whole vector. */
    IrInst *values[4];
    for (uint32_t i = 0; i < count; i++) {
        Place source = component(l, &swizzle->vector, swizzle->components[i]);
        values[i] = place_load(l, &source);
    }
    return ir_construct(&l->builder, lower_type(l, place->type), count, values);
}

static void store_swizzle(Lowerer *l, const Place *place, IrInst *value)
{
    const Swizzled *swizzle = place->data;
    const Place *vector = &swizzle->vector;
    uint32_t count = place->type->columns;
    uint32_t width = vector->type->columns;

    if (has_neighbours(place)) {
        for (uint32_t i = 0; i < count; i++) {
            Place target = component(l, vector, swizzle->components[i]);
            place_store(l, &target, ir_extract(&l->builder, value, i));
        }
        return;
    }
    IrInst *operands[2 + 4] = {count < width ? place_load(l, vector) : value, value};
    for (uint32_t i = 0; i < width; i++)
        operands[2 + i] = ir_literal(l->module, i);
    for (uint32_t i = 0; i < count; i++)
        operands[2 + swizzle->components[i]] = ir_literal(l->module, width + i);
    const IrType *type = operands[0]->type;
    place_store(l, vector, ir_emit(&l->builder, SpvOpVectorShuffle, type, 2 + width, operands));
}

/* Lowers `v.zxy[i]` as `v[table >> 2 * i & 3]`, where the table has two bits for each component. */
static Place index_swizzle(Lowerer *l, const Place *place, IrInst *index)
{
    IrBuilder *b = &l->builder;
    const Swizzled *swizzle = place->data;
    if (swizzle->vector.type->kind != TYPE_VECTOR)
        return swizzle->vector;
    uint32_t table = 0;
    for (uint32_t i = 0; i < place->type->columns; i++)
        table |= (uint32_t)swizzle->components[i] << 2 * i;
    IrInst *shift =
        ir_binary(b, OPERATOR_MULTIPLY, ir_convert(b, index, FORMAT_U32), ir_uint(l->module, 2));
    IrInst *shifted = ir_binary(b, OPERATOR_SHIFT_RIGHT, ir_uint(l->module, table), shift);
    return place_index(l, &swizzle->vector,
                       ir_binary(b, OPERATOR_BIT_AND, shifted, ir_uint(l->module, 3)));
}

static const PlaceKind SWIZZLE = {load_swizzle, store_swizzle, NULL, index_swizzle, NULL};

static Place matrix_elements(Lowerer *l, const Place *matrix, const Expr *expr)
{
    Place elements[4];
    for (uint32_t i = 0; i < expr->swizzle.count; i++) {
        Place row = place_index(l, matrix, ir_uint(l->module, expr->swizzle.components[i] / 4));
        elements[i] = component(l, &row, expr->swizzle.components[i] % 4);
    }
    if (expr->swizzle.count == 1)
        return elements[0];
    return place_within(matrix, place_gather(l, expr->type, elements));
}

Place place_swizzle(Lowerer *l, const Place *base, const Expr *swizzle)
{
    const uint8_t *components = swizzle->swizzle.components;
    uint32_t count = swizzle->swizzle.count;
    if (base->type->kind == TYPE_MATRIX)
        return matrix_elements(l, base, swizzle);
    if (count == 1)
        return component(l, base, components[0]);
    if (place_is_value(base))
        return place_of_value(ir_swizzle(&l->builder, base->value, count, components),
                              swizzle->type);

    Swizzled *data = NEW(l->context, Swizzled);
    *data = (Swizzled){*base, components};
    return place_within(base, (Place){.kind = &SWIZZLE, .type = swizzle->type, .data = data});
}
