/* Typed values in untyped memory, as in `buffer.Load<T>(address)`. A byte-address buffer is an
 * array of uints to SPIR-V, so a value is read and written a scalar at a time, each at the offset
 * that its layout gives. Since this is a kind of place, `Load<T>(address).x` reads only x. */
#include "back/lower/intrinsic/raw.h"

#include "back/lower/intrinsic/intrinsic.h"

/* Where a value starts. For a device address, `first_word` is null and `words` is unused. */
typedef struct {
    IrInst *address;    /* in bytes */
    IrInst *first_word; /* the index of the buffer's word that holds that byte */
    Place words;
} RawAddress;

static IrInst *with_uint(Lowerer *l, Operator op, IrInst *left, uint32_t right)
{
    if (!right)
        return left;
    return ir_binary(&l->builder, op, left, ir_number(l->module, left->type, right));
}

static IrInst *word_index(Lowerer *l, IrInst *address)
{
    return with_uint(l, OPERATOR_SHIFT_RIGHT, address, 2);
}

/* The word that holds the byte at this offset. Only a 16-bit value can be in the middle of one. */
static Place raw_word(Lowerer *l, const RawAddress *raw, uint32_t offset, uint32_t width)
{
    IrInst *index = width == 16 ? word_index(l, with_uint(l, OPERATOR_ADD, raw->address, offset))
                                : with_uint(l, OPERATOR_ADD, raw->first_word, offset / 4);
    return place_index(l, &raw->words, index);
}

static IrInst *half_word_shift(Lowerer *l, const RawAddress *raw, uint32_t offset)
{
    IrInst *byte = with_uint(l, OPERATOR_ADD, raw->address, offset);
    return with_uint(l, OPERATOR_SHIFT_LEFT, with_uint(l, OPERATOR_BIT_AND, byte, 2), 3);
}

IrInst *raw_pointer(Lowerer *l, IrInst *address, const IrType *target)
{
    const IrType *type = ir_pointer_type(l->module, SpvStorageClassPhysicalStorageBuffer, target);
    return ir_emit(&l->builder, SpvOpConvertUToPtr, type, IR_ARGS(address));
}

static IrInst *read_bits(Lowerer *l, const RawAddress *raw, uint32_t offset, const IrType *type)
{
    IrBuilder *b = &l->builder;
    if (!raw->first_word)
        return ir_load(b, raw_pointer(l, with_uint(l, OPERATOR_ADD, raw->address, offset), type));
    uint32_t width = format_width(type->format);
    Place word = raw_word(l, raw, offset, width);
    IrInst *bits = place_load(l, &word);
    if (width == 16) {
        bits = ir_binary(b, OPERATOR_SHIFT_RIGHT, bits, half_word_shift(l, raw, offset));
        bits = ir_convert(b, bits, FORMAT_U16);
    } else if (width == 64) {
        word = raw_word(l, raw, offset + 4, width);
        IrInst *high = place_load(l, &word);
        bits = ir_construct(b, ir_vector_type(l->module, FORMAT_U32, 2), IR_ARGS(bits, high));
    }
    return ir_bitcast(b, bits, type);
}

/* Writes 16 bits with two atomics, since another invocation may be writing the word's other
 * half. */
static void write_half_word(Lowerer *l, const RawAddress *raw, uint32_t offset, IrInst *value)
{
    IrBuilder *b = &l->builder;
    Place word = raw_word(l, raw, offset, 16);
    IrInst *pointer = place_pointer(l, &word);
    IrInst *shift = half_word_shift(l, raw, offset);
    IrInst *bits =
        ir_convert(b, ir_bitcast(b, value, ir_scalar_type(l->module, FORMAT_U16)), FORMAT_U32);
    IrInst *mask = ir_binary(b, OPERATOR_SHIFT_LEFT, ir_uint(l->module, UINT16_MAX), shift);
    atomic_update(l, SpvOpAtomicAnd, pointer, ir_unary(b, OPERATOR_COMPLEMENT, mask));
    atomic_update(l, SpvOpAtomicOr, pointer, ir_binary(b, OPERATOR_SHIFT_LEFT, bits, shift));
}

static void write_bits(Lowerer *l, const RawAddress *raw, uint32_t offset, IrInst *value)
{
    IrBuilder *b = &l->builder;
    uint32_t width = format_width(value->type->format);
    if (!raw->first_word) {
        IrInst *address = with_uint(l, OPERATOR_ADD, raw->address, offset);
        ir_store(b, raw_pointer(l, address, value->type), value);
    } else if (width == 16) {
        write_half_word(l, raw, offset, value);
    } else {
        IrInst *bits = ir_bitcast(b, value, ir_vector_type(l->module, FORMAT_U32, width / 32));
        for (uint32_t i = 0; i < width / 32; i++) {
            Place word = raw_word(l, raw, offset + 4 * i, width);
            place_store(l, &word, ir_extract(b, bits, i));
        }
    }
}

/* The offset of a component of a vector or a matrix. `index` counts row by row. */
static uint32_t component_offset(const Layout *layout, uint32_t index)
{
    const Type *type = layout->type;
    uint32_t size = type_format(type) == FORMAT_BOOL ? 4 : format_width(type_format(type)) / 8;
    if (type->rows == 1 || type->columns == 1)
        return index * size;
    uint32_t row = index / type->columns;
    uint32_t column = index % type->columns;
    return layout->is_row_major ? row * layout->stride + column * size
                                : column * layout->stride + row * size;
}

/* Whether the type has bytes to move. An inline SPIR-V type has none that are known, which is an
 * error. */
static bool is_raw_data(Lowerer *l, const Type *type)
{
    if (type->kind == TYPE_SPIRV) {
        diag_error(l->context, l->builder.loc, "'%s' cannot be taken apart into words",
                   type_spelling(l->context, type));
    }
    return type->kind != TYPE_SPIRV && type->leaf_count;
}

static IrInst *read_numeric(Lowerer *l, const RawAddress *raw, uint32_t offset,
                            const Layout *layout)
{
    ScalarFormat format = type_format(layout->type);
    const IrType *stored = ir_scalar_type(l->module, format == FORMAT_BOOL ? FORMAT_U32 : format);
    IrInst **leaves = NEW_ARRAY(l->context, IrInst *, layout->type->leaf_count);
    for (uint32_t i = 0; i < type_component_count(layout->type); i++) {
        IrInst *bits = read_bits(l, raw, offset + component_offset(layout, i), stored);
        leaves[i] = ir_convert(&l->builder, bits, format);
    }
    IrInst *const *next = leaves;
    return lower_unflatten(l, layout->type, &next);
}

/* The `data` of a raw place, which lies a constant number of bytes past an address. */
typedef struct {
    RawAddress raw;
    uint32_t offset;
} RawValue;

static Place place_in(Lowerer *l, const RawAddress *raw, uint32_t offset, const Layout *layout);

static Place index_raw(Lowerer *l, const Place *place, IrInst *index)
{
    const RawValue *whole = place->data;
    const Layout *layout = place->layout;
    if (!layout->element)
        return part_index(l, place, index);
    if (index->op == SpvOpConstant)
        return place_in(l, &whole->raw, whole->offset + (uint32_t)index->bits * layout->stride,
                        layout->element);

    IrBuilder *b = &l->builder;
    RawAddress raw = whole->raw;
    IrInst *steps = ir_convert(b, index, raw.address->type->format);
    raw.address = ir_binary(b, OPERATOR_ADD, raw.address,
                            with_uint(l, OPERATOR_MULTIPLY, steps, layout->stride));
    if (raw.first_word)
        raw.first_word = word_index(l, raw.address);
    return place_in(l, &raw, whole->offset, layout->element);
}

/* The place of a field or, for a bit field, of the whole word that holds it. */
static Place slot_place(Lowerer *l, const Place *place, uint32_t field)
{
    const RawValue *whole = place->data;
    const LayoutField *stored = &place->layout->fields[field];
    const Field *member = &place->type->record->fields.items[field];
    if (!stored->layout)
        return place_of_value(ir_zero(l->module, lower_type(l, member->type)), member->type);
    bool is_bool_slot = member->bit_width && type_format(member->type) == FORMAT_BOOL;
    const Layout *layout = is_bool_slot
                               ? layout_of(l->collected->interface->layouts,
                                           type_scalar(l->context, SCALAR_UINT), 0, MEMORY_RAW)
                               : stored->layout;
    return place_in(l, &whole->raw, whole->offset + stored->offset.value, layout);
}

static Place member_raw(Lowerer *l, const Place *place, uint32_t field)
{
    return place->type->record->fields.items[field].bit_width ? part_member(l, place, field)
                                                              : slot_place(l, place, field);
}

static IrInst *load_parts(Lowerer *l, const Place *place)
{
    const Type *type = place->type;
    bool is_array = type->kind == TYPE_ARRAY;
    IrList parts = {0};
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        if (!is_array && !opens_slot(type->record, i))
            continue;
        Place part =
            is_array ? index_raw(l, place, ir_uint(l->module, i)) : slot_place(l, place, i);
        VEC_PUSH(l->context, &parts, place_load(l, &part));
    }
    return ir_construct(&l->builder, lower_type(l, type), parts.count, parts.items);
}

static IrInst *load_raw(Lowerer *l, const Place *place)
{
    const RawValue *at = place->data;
    const Type *type = place->type;
    lower_count_step(l);
    if (type_is_numeric(type))
        return read_numeric(l, &at->raw, at->offset, place->layout);
    if (!is_raw_data(l, type))
        return ir_zero(l->module, lower_type(l, type));
    if (type->kind == TYPE_OBJECT) {
        IrInst *address = read_bits(l, &at->raw, at->offset, ir_scalar_type(l->module, FORMAT_U64));
        return ir_emit(&l->builder, SpvOpConvertUToPtr, lower_type(l, type), IR_ARGS(address));
    }
    return is_moved_by_loop(type) ? load_by_loop(l, place) : load_parts(l, place);
}

static void write_numeric(Lowerer *l, const RawValue *at, const Layout *layout, IrInst *value)
{
    const Type *type = layout->type;
    IrList leaves = {0};
    lower_flatten(l, value, type, &leaves);
    ScalarFormat format = type_format(type) == FORMAT_BOOL ? FORMAT_U32 : type_format(type);
    VEC_FOR (i, &leaves)
        write_bits(l, &at->raw, at->offset + component_offset(layout, i),
                   ir_convert(&l->builder, leaves.items[i], format));
}

static void store_parts(Lowerer *l, const Place *place, IrInst *value)
{
    const Type *type = place->type;
    bool is_array = type->kind == TYPE_ARRAY;
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        if (!is_array && !(place->layout->fields[i].layout && opens_slot(type->record, i)))
            continue;
        Place part =
            is_array ? index_raw(l, place, ir_uint(l->module, i)) : slot_place(l, place, i);
        const Field *field = is_array ? NULL : &type->record->fields.items[i];
        IrInst *stored = ir_extract(&l->builder, value, field ? field->slot : i);
        place_store(l, &part, field ? mark_padding(l, stored, field) : stored);
    }
}

static void store_raw(Lowerer *l, const Place *place, IrInst *value)
{
    const RawValue *at = place->data;
    const Type *type = place->type;
    lower_count_step(l);
    if (!is_raw_data(l, type))
        return;
    if (type_is_numeric(type)) {
        write_numeric(l, at, place->layout, value);
    } else if (type->kind == TYPE_OBJECT) {
        const IrType *address = ir_scalar_type(l->module, FORMAT_U64);
        write_bits(l, &at->raw, at->offset,
                   ir_emit(&l->builder, SpvOpConvertPtrToU, address, IR_ARGS(value)));
    } else if (is_moved_by_loop(type)) {
        store_by_loop(l, place, value);
    } else {
        store_parts(l, place, value);
    }
}

static const PlaceKind RAW = {
    .load = load_raw, .store = store_raw, .member = member_raw, .index = index_raw};

static Place place_in(Lowerer *l, const RawAddress *raw, uint32_t offset, const Layout *layout)
{
    RawValue *at = NEW(l->context, RawValue);
    *at = (RawValue){*raw, offset};
    return (Place){.kind = &RAW,
                   .type = layout->type,
                   .layout = layout,
                   .data = at,
                   .is_read_only = raw->words.is_read_only};
}

Place raw_place(Lowerer *l, const Place *words, IrInst *address, const Layout *layout)
{
    refuse_specialized(l, layout->type, "loaded or stored as raw bytes");
    RawAddress raw = {.address = address};
    if (words)
        raw = (RawAddress){address, word_index(l, address), *words};
    return place_in(l, &raw, 0, layout);
}
