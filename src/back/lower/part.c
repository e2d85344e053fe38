/* Reads and replaces the parts of an SSA value: members, elements and bit fields. With those it
 * makes the fallback for a place that cannot address its own parts, such as a texel: `image[p].x =
 * 1` loads the whole texel, replaces x, and stores it back. */
#include "back/lower/lowerer.h"

static IrInst *integer_like(Lowerer *l, const IrInst *like, uint64_t value)
{
    return ir_constant(l->module, scalar_from_integer(like->type->format, (int64_t)value));
}

static IrInst *with_constant(Lowerer *l, Operator op, IrInst *left, uint64_t right)
{
    return ir_binary(&l->builder, op, left, integer_like(l, left, right));
}

/* Shifts the field to the top of its word and back down, which also extends a sign. */
IrInst *bit_field_extract(Lowerer *l, IrInst *slot, const Field *field)
{
    uint32_t width = format_width(slot->type->format);
    bool is_signed = type_has_sign_bit(field->type);
    IrInst *bits =
        ir_convert(&l->builder, slot, format_of(is_signed ? CLASS_SIGNED : CLASS_UNSIGNED, width));
    bits =
        with_constant(l, OPERATOR_SHIFT_LEFT, bits, width - field->bit_offset - field->bit_width);
    bits = with_constant(l, OPERATOR_SHIFT_RIGHT, bits, width - field->bit_width);
    return ir_convert(&l->builder, bits, type_format(field->type));
}

/* An operation that changes nothing, and tells the runner that these bits need not be set. See
 * runner/machine/padding.c. */
static IrInst *mark_bits(Lowerer *l, IrInst *slot, uint64_t bits)
{
    return ir_binary(&l->builder, OPERATOR_BIT_OR, slot,
                     with_constant(l, OPERATOR_BIT_AND, slot, bits));
}

IrInst *mark_padding(Lowerer *l, IrInst *slot, const Field *field)
{
    if (!field->bit_width || !l->context->options->keeps_faults)
        return slot;
    /* A mask of all ones would be folded away. */
    if (!field->named_bits)
        return mark_bits(l, mark_bits(l, slot, 1), ~(uint64_t)1);
    return mark_bits(l, slot, ~field->named_bits);
}

IrInst *bit_field_insert(Lowerer *l, IrInst *slot, const Field *field, IrInst *value)
{
    uint64_t mask = UINT64_MAX >> (64 - field->bit_width) << field->bit_offset;
    IrInst *bits = ir_convert(&l->builder, value, slot->type->format);
    bits = with_constant(l, OPERATOR_SHIFT_LEFT, bits, field->bit_offset);
    bits = with_constant(l, OPERATOR_BIT_AND, bits, mask);
    /* An operation on an undefined value would leave all its bits undefined. */
    if (slot->op == SpvOpUndef)
        return bits;
    IrInst *others = with_constant(l, OPERATOR_BIT_AND, mark_padding(l, slot, field), ~mask);
    return ir_binary(&l->builder, OPERATOR_BIT_OR, others, bits);
}

IrInst *value_member(Lowerer *l, IrInst *value, const Type *type, uint32_t field)
{
    const Field *member = &type->record->fields.items[field];
    IrInst *slot = ir_extract(&l->builder, value, member->slot);
    return member->bit_width ? bit_field_extract(l, slot, member) : slot;
}

static IrInst *with_member(Lowerer *l, IrInst *value, const Field *field, IrInst *part)
{
    if (field->bit_width)
        part = bit_field_insert(l, ir_extract(&l->builder, value, field->slot), field, part);
    return ir_insert(&l->builder, value, field->slot, part);
}

IrInst *value_index(Lowerer *l, IrInst *value, const Type *type, IrInst *index)
{
    if (is_own_part(type))
        return value;
    if (index->op == SpvOpConstant && type_is_long_vector(type))
        return long_vector_component(l, value, (uint32_t)index->bits);
    if (index->op == SpvOpConstant && !type->length)
        return ir_extract(&l->builder, value, (uint32_t)index->bits);
    if (value->type->op == SpvOpTypeVector) {
        return ir_emit(&l->builder, SpvOpVectorExtractDynamic, value->type->element,
                       IR_ARGS(value, index));
    }
    Place whole = place_of_value(value, type);
    Place element = place_index(l, &whole, index);
    return place_load(l, &element);
}

static IrInst *with_element(Lowerer *l, IrInst *value, const Type *type, IrInst *index,
                            IrInst *part)
{
    if (is_own_part(type))
        return part;
    if (index->op == SpvOpConstant && !type->length && !type_is_long_vector(type))
        return ir_insert(&l->builder, value, (uint32_t)index->bits, part);
    if (value->type->op == SpvOpTypeVector) {
        return ir_emit(&l->builder, SpvOpVectorInsertDynamic, value->type,
                       IR_ARGS(value, part, index));
    }
    Place copy = place_in_memory(ir_local(&l->builder, value->type, NULL), type, NULL);
    place_store(l, &copy, value);
    Place element = place_index(l, &copy, index);
    place_store(l, &element, part);
    return place_load(l, &copy);
}

/* The `data` of a part's place. Its `value` is the index of an element, or null for a member. */
typedef struct {
    Place whole;
    uint32_t field;
} PartOfWhole;

static IrInst *load_part(Lowerer *l, const Place *place)
{
    const PartOfWhole *part = place->data;
    IrInst *whole = place_load(l, &part->whole);
    if (place->value)
        return value_index(l, whole, part->whole.type, place->value);
    return value_member(l, whole, part->whole.type, part->field);
}

static void store_part(Lowerer *l, const Place *place, IrInst *value)
{
    const PartOfWhole *part = place->data;
    const Type *type = part->whole.type;
    if (!place->value) {
        value = with_member(l, place_load(l, &part->whole),
                            &type->record->fields.items[part->field], value);
    } else if (!is_own_part(type)) {
        value = with_element(l, place_load(l, &part->whole), type, place->value, value);
    }
    place_store(l, &part->whole, value);
}

static IrInst *pointer_to_part(Lowerer *l, const Place *place)
{
    const PartOfWhole *part = place->data;
    return is_own_part(part->whole.type) ? place_pointer(l, &part->whole) : NULL;
}

static const PlaceKind PART = {load_part, store_part, NULL, NULL, pointer_to_part};

static Place new_part(Lowerer *l, const Type *type, PartOfWhole part, IrInst *index)
{
    const PartOfWhole *data = arena_copy(l->context, &part, sizeof part);
    return (Place){.kind = &PART, .type = type, .value = index, .data = data};
}

Place part_member(Lowerer *l, const Place *whole, uint32_t field)
{
    return new_part(l, whole->type->record->fields.items[field].type, (PartOfWhole){*whole, field},
                    NULL);
}

Place part_index(Lowerer *l, const Place *whole, IrInst *index)
{
    return new_part(l, type_indexed(l->context, whole->type), (PartOfWhole){*whole, 0}, index);
}
