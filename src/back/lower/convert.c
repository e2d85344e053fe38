/* Conversions, constructors and constants. Each builds a value of one type from a sequence of
 * leaves, which are scalars or objects: `float4(v.xy, 0, 1)` and `(S)array` alike. So one function,
 * `assemble`, walks the type of the result, and a LeafSupply says where the leaves come from: a
 * constant's scalars, a list of values, one scalar repeated, or the pending operands.
 *
 * Operands are taken apart only as far as the result's shape demands, so a struct or a vector that
 * fits is reused whole. */
#include "back/lower/lowerer.h"

/* Where `assemble` gets its parts. `whole` is optional: it supplies an aggregate at once if it can,
 * and otherwise returns null. `leaves` supplies a scalar, a vector or an object. */
typedef struct LeafSupply LeafSupply;
struct LeafSupply {
    IrInst *(*whole)(Lowerer *l, LeafSupply *supply, const Type *type);
    IrInst *(*leaves)(Lowerer *l, LeafSupply *supply, const Type *type);
    bool fills_words; /* the filler goes into a word of bit fields, and not into each field */
    union {
        const Scalar *scalars;
        IrInst *const *values;
        IrInst *filler;
    };
};

/* Whether `assemble` builds the type from parts. An array whose length is a specialization constant
 * has no known parts, so it counts as a leaf. */
static bool is_aggregate(const Type *type)
{
    return type->kind == TYPE_STRUCT || (type->kind == TYPE_ARRAY && !type->length) ||
           type_is_family(type, FAMILY_PATCH) || has_pieces(type);
}

static IrInst *assemble(Lowerer *l, LeafSupply *supply, const Type *type);

static IrInst *assemble_struct(Lowerer *l, LeafSupply *supply, const Type *type)
{
    const Record *record = type->record;
    const IrType *result = lower_type(l, type);
    IrInst **slots = NEW_ARRAY(l->context, IrInst *, record->slot_count);
    VEC_FOR (i, &record->fields) {
        const Field *field = &record->fields.items[i];
        IrInst *value = assemble(l, supply, field->type);
        if (field->bit_width && supply->fills_words) {
            value =
                ir_convert(&l->builder, supply->filler, ir_part_type(result, field->slot)->format);
        } else if (field->bit_width) {
            IrInst *slot = slots[field->slot];
            if (!slot)
                slot = ir_zero(l->module, ir_part_type(result, field->slot));
            value = bit_field_insert(l, slot, field, value);
        }
        slots[field->slot] = value;
    }
    return ir_construct(&l->builder, result, record->slot_count, slots);
}

static IrInst *assemble(Lowerer *l, LeafSupply *supply, const Type *type)
{
    lower_count_step(l);
    if (!is_aggregate(type))
        return supply->leaves(l, supply, type);
    if (type->leaf_count == 0)
        return ir_zero(l->module, lower_type(l, type));
    IrInst *whole = supply->whole ? supply->whole(l, supply, type) : NULL;
    if (whole)
        return whole;
    if (type->kind == TYPE_STRUCT)
        return assemble_struct(l, supply, type);

    uint32_t count = type_index_count(type);
    const Type *element = type_indexed(l->context, type);
    IrInst *few[4];
    IrInst **parts = count <= COUNT_OF(few) ? few : NEW_ARRAY(l->context, IrInst *, count);
    LIMIT_CHECK(l->context, VALUE_COMPONENTS, count, l->builder.loc);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = assemble(l, supply, element);
    return join_parts(l, type, count, parts);
}

static IrInst *vector_of(Lowerer *l, const Type *type, uint32_t count, IrInst *const *parts)
{
    return count == 1 ? parts[0] : ir_construct(&l->builder, lower_type(l, type), count, parts);
}

static IrInst *constant_leaves(Lowerer *l, LeafSupply *supply, const Type *type)
{
    IrInst *parts[4];
    uint32_t count = type_component_count(type);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = ir_constant(l->module, *supply->scalars++);
    return count == 1 ? parts[0] : ir_constant_composite(l->module, lower_type(l, type), parts);
}

IrInst *lower_constant(Lowerer *l, const Type *type, const Scalar *leaves)
{
    if (type->kind == TYPE_SCALAR)
        return ir_constant(l->module, *leaves);
    LeafSupply supply = {.leaves = constant_leaves, .scalars = leaves};
    IrInst *value = assemble(l, &supply, type);
    assert(ir_is_constant(value)); /* a static's is made once, and used anywhere */
    return value;
}

static IrInst *listed_leaves(Lowerer *l, LeafSupply *supply, const Type *type)
{
    if (!type_is_numeric(type))
        return *supply->values++;
    IrInst *parts[4];
    uint32_t count = type_component_count(type);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = ir_convert(&l->builder, *supply->values++, type_format(type));
    return vector_of(l, type, count, parts);
}

IrInst *lower_unflatten(Lowerer *l, const Type *type, IrInst *const **next)
{
    LeafSupply supply = {.leaves = listed_leaves, .values = *next};
    IrInst *value = assemble(l, &supply, type);
    *next = supply.values;
    return value;
}

static IrInst *filled_whole(Lowerer *l, LeafSupply *supply, const Type *type)
{
    bool is_zero = supply->filler->op == SpvOpConstant && supply->filler->bits == 0;
    if (is_zero && type->holds == HOLDS_NUMBERS)
        return ir_zero(l->module, lower_type(l, type));
    return NULL;
}

/* SPIR-V has no null constant for a buffer address. A cast from two words, unlike one from a 64-bit
 * zero, needs no Int64 capability. */
static IrInst *null_pointer(Lowerer *l, const Type *type)
{
    IrInst *words = ir_zero(l->module, ir_vector_type(l->module, FORMAT_U32, 2));
    return ir_emit(&l->builder, SpvOpBitcast, lower_type(l, type), IR_ARGS(words));
}

/* The checker lets only a zero fill a pointer, or an array whose length is specialized. */
static IrInst *filled_leaves(Lowerer *l, LeafSupply *supply, const Type *type)
{
    if (type_is_family(type, FAMILY_POINTER))
        return null_pointer(l, type);
    if (type->length && (type->holds & HOLDS_POINTER))
        refuse_specialized(l, type, "filled with null pointers");
    if (type->length)
        return ir_zero(l->module, lower_type(l, type));
    IrInst *scalar = ir_convert(&l->builder, supply->filler, type_format(type));
    return ir_splat(&l->builder, scalar, type_component_count(type));
}

/* The number of an aggregate's parts, or zero if it has no leaves to take. */
static uint32_t part_count(const Type *type)
{
    return type->leaf_count ? type_part_count(type) : 0;
}

static TypedValue part_of(Lowerer *l, TypedValue whole, uint32_t index)
{
    lower_count_step(l);
    if (whole.type->kind == TYPE_STRUCT) {
        return (TypedValue){value_member(l, whole.value, whole.type, index),
                            whole.type->record->fields.items[index].type};
    }
    return (TypedValue){value_index(l, whole.value, whole.type, ir_uint(l->module, index)),
                        type_indexed(l->context, whole.type)};
}

void lower_flatten(Lowerer *l, IrInst *value, const Type *type, IrList *leaves)
{
    if (is_aggregate(type)) {
        for (uint32_t i = 0; i < part_count(type); i++) {
            TypedValue part = part_of(l, (TypedValue){value, type}, i);
            lower_flatten(l, part.value, part.type, leaves);
        }
    } else if (type_is_numeric(type)) {
        for (uint32_t i = 0; i < type_component_count(type); i++)
            VEC_PUSH(l->context, leaves, ir_extract(&l->builder, value, i));
    } else {
        VEC_PUSH(l->context, leaves, value);
    }
}

/* Replaces the top of the stack of pending values by its parts, with the first on top. */
static void open_pending(Lowerer *l)
{
    TypedValue whole = VEC_POP(&l->core->pending);
    for (uint32_t i = part_count(whole.type); i-- > 0;)
        VEC_PUSH(l->context, &l->core->pending, part_of(l, whole, i));
}

/* Takes the next pending value if it, or a leading part of it, has exactly this type. */
static IrInst *pending_whole(Lowerer *l, LeafSupply *supply, const Type *type)
{
    (void)supply;
    while (is_aggregate(VEC_LAST(&l->core->pending).type)) {
        const Type *next = VEC_LAST(&l->core->pending).type;
        if (next == type)
            return VEC_POP(&l->core->pending).value;
        if (next->leaf_count < type->leaf_count)
            break;
        open_pending(l);
    }
    return NULL;
}

/* Takes the next scalar or object, or up to `most` components of the next vector. */
static IrInst *take_pending(Lowerer *l, uint32_t most)
{
    while (is_aggregate(VEC_LAST(&l->core->pending).type))
        open_pending(l);
    TypedValue *next = &VEC_LAST(&l->core->pending);
    if (!type_is_numeric(next->type) || type_component_count(next->type) <= most)
        return VEC_POP(&l->core->pending).value;

    uint32_t rest = type_component_count(next->type) - most;
    IrInst *taken = ir_slice(&l->builder, next->value, 0, most);
    next->value = ir_slice(&l->builder, next->value, most, rest);
    next->type = type_scalar_or_vector(l->context, next->type->scalar, rest);
    return taken;
}

static IrInst *pending_leaves(Lowerer *l, LeafSupply *supply, const Type *type)
{
    (void)supply;
    if (!type_is_numeric(type))
        return take_pending(l, 1);
    IrInst *parts[4];
    uint32_t count = 0;
    for (uint32_t missing = type_component_count(type); missing > 0; count++) {
        parts[count] = ir_convert(&l->builder, take_pending(l, missing), type_format(type));
        missing -= ir_component_count(parts[count]->type);
    }
    return vector_of(l, type, count, parts);
}

/* Builds a value from the pending values above `base`, and drops those that are left over. */
static IrInst *assemble_pending(Lowerer *l, uint32_t base, const Type *type)
{
    LeafSupply supply = {.whole = pending_whole, .leaves = pending_leaves};
    IrInst *value = assemble(l, &supply, type);
    l->core->pending.count = base;
    return value;
}

IrInst *lower_construct(Lowerer *l, const Expr *expr)
{
    uint32_t base = l->core->pending.count;
    uint32_t count = expr->list.count;
    VEC_RESERVE(l->context, &l->core->pending, base + count);
    l->core->pending.count += count;
    for (uint32_t i = 0; i < count; i++) {
        const Expr *item = expr->list.items[i];
        IrInst *value = lower_value(l, item);
        l->core->pending.items[base + count - 1 - i] = (TypedValue){value, item->type};
    }
    l->builder.loc = expr->loc;
    return assemble_pending(l, base, expr->type);
}

/* Truncates a matrix to its first rows and columns. */
static IrInst *top_left(Lowerer *l, IrInst *value, const Type *from, const Type *to)
{
    IrInst *rows[4];
    for (uint32_t i = 0; i < to->rows; i++) {
        IrInst *row = value_index(l, value, from, ir_uint(l->module, i));
        row = ir_slice(&l->builder, row, 0, to->columns);
        rows[i] = ir_convert(&l->builder, row, type_format(to));
    }
    return vector_of(l, to, to->rows, rows);
}

static IrInst *convert_pieces(Lowerer *l, IrInst *value, const Type *from, const Type *to)
{
    IrInst **pieces = new_pieces(l, to);
    for (uint32_t i = 0; i < piece_count(l, to); i++)
        pieces[i] = ir_convert(&l->builder, piece_of(l, value, from, i), type_format(to));
    return join_pieces(l, to, pieces);
}

/* The first leaf of an aggregate or, if that is a bit field, the whole word that it is in. */
static TypedValue first_word(Lowerer *l, TypedValue whole)
{
    while (type_is_aggregate(whole.type)) {
        uint32_t index = 0;
        if (whole.type->kind == TYPE_STRUCT) {
            const Field *fields = whole.type->record->fields.items;
            while (fields[index].type->leaf_count == 0)
                index++;
            if (fields[index].bit_width) {
                const Type *type = fields[index].type;
                return (TypedValue){
                    ir_extract(&l->builder, whole.value, fields[index].slot),
                    type_format(type) == FORMAT_BOOL ? type_scalar(l->context, SCALAR_UINT) : type};
            }
        }
        whole = part_of(l, whole, index);
    }
    return whole;
}

IrInst *lower_convert(Lowerer *l, IrInst *value, const Type *from, const Type *to)
{
    if (from == to)
        return value;
    if (to->kind == TYPE_VOID)
        return NULL;
    if (from->kind == to->kind && (to->kind == TYPE_SCALAR || to->kind == TYPE_VECTOR) &&
        from->columns == to->columns && !has_pieces(to))
        return ir_convert(&l->builder, value, type_format(to));
    if (type_is_numeric(from) && type_component_count(from) == 1) {
        LeafSupply supply = {
            .whole = filled_whole, .leaves = filled_leaves, .fills_words = true, .filler = value};
        return assemble(l, &supply, to);
    }
    if (type_is_long_vector(from) && to->kind == TYPE_VECTOR && to->columns == from->columns)
        return convert_pieces(l, value, from, to);
    if (from->kind == TYPE_MATRIX && to->kind == TYPE_MATRIX && to->rows <= from->rows &&
        to->columns <= from->columns)
        return top_left(l, value, from, to);

    TypedValue source = {value, from};
    if (type_is_numeric(to) && to->leaf_count == 1)
        source = first_word(l, source);
    uint32_t base = l->core->pending.count;
    VEC_PUSH(l->context, &l->core->pending, source);
    if (from->leaf_count == 1 && to->leaf_count > 1) {
        LeafSupply supply = {.leaves = filled_leaves, .filler = take_pending(l, 1)};
        l->core->pending.count = base;
        return assemble(l, &supply, to);
    }
    return assemble_pending(l, base, to);
}
