/* A variable index into an array of structs of varyings. Each element is a separate set of SPIR-V
 * variables, and no pointer can choose among those. So a load reads every element and selects one,
 * and a store has an `if` for each. */
#include "back/lower/stage/stage.h"

/* The `data` of a chosen place, whose `value` is the index. */
typedef struct {
    const Place *places;
    uint32_t count;
} Choices;

static IrInst *is_chosen(Lowerer *l, const Place *place, uint32_t index)
{
    return ir_binary(&l->builder, OPERATOR_EQUAL, place->value, ir_uint(l->module, index));
}

static IrInst *load_chosen(Lowerer *l, const Place *place)
{
    const Choices *choices = place->data;
    IrInst *value = place_load(l, &choices->places[0]);
    for (uint32_t i = 1; i < choices->count; i++) {
        IrInst *other = place_load(l, &choices->places[i]);
        value = ir_select(&l->builder, is_chosen(l, place, i), other, value);
    }
    return value;
}

static void store_chosen(Lowerer *l, const Place *place, IrInst *value)
{
    const Choices *choices = place->data;
    for (uint32_t i = 0; i < choices->count; i++) {
        IrOpen branch = ir_open(&l->builder, IR_IF, is_chosen(l, place, i));
        ir_enter(&l->builder, &branch);
        place_store(l, &choices->places[i], value);
        ir_close(&l->builder, &branch);
    }
}

static Place member_of_chosen(Lowerer *l, const Place *place, uint32_t field)
{
    const Choices *choices = place->data;
    Place *members = NEW_ARRAY(l->context, Place, choices->count);
    for (uint32_t i = 0; i < choices->count; i++)
        members[i] = place_member(l, &choices->places[i], field);
    return chosen_place(l, members, choices->count, place->value);
}

static Place index_of_chosen(Lowerer *l, const Place *place, IrInst *index)
{
    const Choices *choices = place->data;
    Place *items = NEW_ARRAY(l->context, Place, choices->count);
    for (uint32_t i = 0; i < choices->count; i++)
        items[i] = place_index(l, &choices->places[i], index);
    return chosen_place(l, items, choices->count, place->value);
}

static const PlaceKind CHOSEN = {load_chosen, store_chosen, member_of_chosen, index_of_chosen,
                                 NULL};

Place chosen_place(Lowerer *l, const Place *places, uint32_t count, IrInst *index)
{
    Choices *choices = NEW(l->context, Choices);
    *choices = (Choices){places, count};
    return (Place){.kind = &CHOSEN,
                   .type = places->type,
                   .value = ir_convert(&l->builder, index, FORMAT_U32),
                   .data = choices};
}
