/* `==` on two arrays whose length is a specialization constant, which glslang's dialect allows. The
 * checker expands the comparison of any other aggregate part by part, but this one needs a loop. */
#include "back/lower/lowerer.h"

static IrInst *both(Lowerer *l, IrInst *first, IrInst *second)
{
    return ir_binary(&l->builder, OPERATOR_AND, first, second);
}

static IrInst *numbers_equal(Lowerer *l, const Type *type, IrInst *left, IrInst *right)
{
    IrList components = {0};
    lower_flatten(l, lower_binary(l, OPERATOR_EQUAL, type, left, right),
                  type_with_scalar(l->context, type, SCALAR_BOOL), &components);
    IrInst *all = components.items[0];
    for (uint32_t i = 1; i < components.count; i++)
        all = both(l, all, components.items[i]);
    return all;
}

static IrInst *values_equal(Lowerer *l, const Type *type, IrInst *left, IrInst *right)
{
    lower_count_step(l);
    if (type->kind == TYPE_ARRAY)
        return arrays_equal(l, type, left, right);
    if (type->kind != TYPE_STRUCT)
        return numbers_equal(l, type, left, right);
    IrInst *all = ir_bool(l->module, true);
    VEC_FOR (i, &type->record->fields) {
        IrInst *first = value_member(l, left, type, i);
        IrInst *second = value_member(l, right, type, i);
        all = both(l, all, values_equal(l, type->record->fields.items[i].type, first, second));
    }
    return all;
}

static Place copy_of(Lowerer *l, const Type *type, IrInst *value)
{
    Place copy = place_new_local(l, type, NULL);
    place_store(l, &copy, value);
    return copy;
}

static IrInst *element_of(Lowerer *l, const Place *array, IrInst *index)
{
    Place element = place_index(l, array, index);
    return place_load(l, &element);
}

IrInst *arrays_equal(Lowerer *l, const Type *type, IrInst *left, IrInst *right)
{
    Place first = copy_of(l, type, left);
    Place second = copy_of(l, type, right);
    Place all = copy_of(l, type_scalar(l->context, SCALAR_BOOL), ir_bool(l->module, true));
    IrCount each = ir_open_count(&l->builder, lower_length(l, type));
    IrInst *element = element_of(l, &first, each.index);
    IrInst *equal = values_equal(l, type->element, element, element_of(l, &second, each.index));
    place_store(l, &all, both(l, place_load(l, &all), equal));
    ir_close_count(&l->builder, &each);
    return place_load(l, &all);
}
