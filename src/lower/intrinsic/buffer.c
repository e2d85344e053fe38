/* Buffers: their elements and counters, the raw bytes of byte-address buffers, and memory that is
 * reached by its address. */
#include "lower/intrinsic/intrinsic.h"
#include "lower/resource/resource.h"

IrInst *lower_non_uniform(Lowerer *l, const Call *call)
{
    IrBuilder marking = l->builder;
    marking.flags |= IR_NON_UNIFORM;
    return ir_emit(&marking, SpvOpCopyObject, call->type, IR_ARGS(call->values[0]));
}

IrInst *lower_heap_element(Lowerer *l, const Call *call)
{
    return resource_from_heap(l, call->expr->type, call->values[0], call->variant);
}

/* Structured and constant buffers. */

Place contents_place(Lowerer *l, const Call *call)
{
    return resource_contents(l, call->values[0], call_argument_type(call, 0));
}

static Place element_at(Lowerer *l, const Call *call, IrInst *index)
{
    Place contents = contents_place(l, call);
    return place_index(l, &contents, index);
}

static void refuse_status(Lowerer *l, const Call *call)
{
    if (call->count > 2) {
        diag_error(l->context, call->expr->loc,
                   "SPIR-V gives a residency status only for textures and typed buffers");
    }
}

Place element_place(Lowerer *l, const Call *call)
{
    refuse_status(l, call);
    return element_at(l, call, call->values[1]);
}

IrInst *lower_structured_size(Lowerer *l, const Call *call)
{
    call->values[1] = resource_length(l, call->values[0], call_argument_type(call, 0));
    call->values[2] = ir_uint(l->module, contents_place(l, call).layout->stride);
    return NULL;
}

/* The index of the element that is added or removed. */
static IrInst *step_counter(Lowerer *l, const Call *call, Operator op)
{
    IrInst *step = ir_int(l->module, op == OPERATOR_ADD ? 1 : -1);
    IrInst *index = atomic_update(l, SpvOpAtomicIAdd, resource_counter(l, call->values[0]), step);
    if (op == OPERATOR_SUBTRACT)
        index = ir_binary(&l->builder, OPERATOR_ADD, index, step);
    return ir_convert(&l->builder, index, FORMAT_U32);
}

IrInst *lower_count(Lowerer *l, const Call *call)
{
    return step_counter(l, call, (Operator)call->variant);
}

IrInst *lower_append(Lowerer *l, const Call *call)
{
    Place element = element_at(l, call, step_counter(l, call, OPERATOR_ADD));
    place_store(l, &element, call->values[1]);
    return NULL;
}

Place consumed_place(Lowerer *l, const Call *call)
{
    return element_at(l, call, step_counter(l, call, OPERATOR_SUBTRACT));
}

/* Raw memory is read and written a scalar at a time, each at the offset that its layout gives. */

typedef struct {
    IrInst *address;    /* a byte of the buffer or, if there is none, of the device */
    IrInst *first_word; /* the index of the buffer's word that holds that byte */
    Place words;
} Raw;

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

Place bytes_word(Lowerer *l, const Call *call, IrInst *address)
{
    return element_at(l, call, word_index(l, address));
}

/* The word that holds the byte at this offset. Only a 16-bit value can be in the middle of one. */
static Place raw_word(Lowerer *l, const Raw *raw, uint32_t offset, uint32_t width)
{
    IrInst *index = width == 16 ? word_index(l, with_uint(l, OPERATOR_ADD, raw->address, offset))
                                : with_uint(l, OPERATOR_ADD, raw->first_word, offset / 4);
    return place_index(l, &raw->words, index);
}

static IrInst *half_word_shift(Lowerer *l, const Raw *raw, uint32_t offset)
{
    IrInst *byte = with_uint(l, OPERATOR_ADD, raw->address, offset);
    return with_uint(l, OPERATOR_SHIFT_LEFT, with_uint(l, OPERATOR_BIT_AND, byte, 2), 3);
}

static IrInst *pointer_from(Lowerer *l, IrInst *address, const IrType *target)
{
    const IrType *type = ir_pointer_type(l->module, SpvStorageClassPhysicalStorageBuffer, target);
    return ir_emit(&l->builder, SpvOpConvertUToPtr, type, IR_ARGS(address));
}

static IrInst *read_bits(Lowerer *l, const Raw *raw, uint32_t offset, const IrType *type)
{
    IrBuilder *b = &l->builder;
    if (!raw->first_word)
        return ir_load(b, pointer_from(l, with_uint(l, OPERATOR_ADD, raw->address, offset), type));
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

/* Atomically, because another invocation may be writing the word's other half. */
static void write_half_word(Lowerer *l, const Raw *raw, uint32_t offset, IrInst *value)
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

static void write_bits(Lowerer *l, const Raw *raw, uint32_t offset, IrInst *value)
{
    IrBuilder *b = &l->builder;
    uint32_t width = format_width(value->type->format);
    if (!raw->first_word) {
        IrInst *address = with_uint(l, OPERATOR_ADD, raw->address, offset);
        ir_store(b, pointer_from(l, address, value->type), value);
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

/* Of a numeric type's leaf, counted row by row. */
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

static bool starts_slot(const Record *record, uint32_t field)
{
    return !field || record->fields.items[field].slot != record->fields.items[field - 1].slot;
}

/* False for what has no bytes, and for an inline SPIR-V type, which is reported. */
static bool is_raw_data(Lowerer *l, const Type *type)
{
    if (type->kind == TYPE_SPIRV) {
        diag_error(l->context, l->builder.loc, "'%s' cannot be taken apart into words",
                   type_spelling(l->context, type));
    }
    return type->kind != TYPE_SPIRV && type->leaf_count;
}

static IrInst *read_numeric(Lowerer *l, const Raw *raw, uint32_t offset, const Layout *layout)
{
    ScalarFormat format = type_format(layout->type);
    const IrType *stored = ir_scalar_type(l->module, format == FORMAT_BOOL ? FORMAT_U32 : format);
    IrInst *leaves[16];
    for (uint32_t i = 0; i < type_component_count(layout->type); i++) {
        IrInst *bits = read_bits(l, raw, offset + component_offset(layout, i), stored);
        leaves[i] = ir_convert(&l->builder, bits, format);
    }
    IrInst *const *next = leaves;
    return lower_unflatten(l, layout->type, &next);
}

static IrInst *read_value(Lowerer *l, const Raw *raw, uint32_t offset, const Layout *layout)
{
    const Type *type = layout->type;
    if (type_is_numeric(type))
        return read_numeric(l, raw, offset, layout);
    const IrType *value_type = lower_type(l, type);
    if (!is_raw_data(l, type))
        return ir_zero(l->module, value_type);
    if (type->kind == TYPE_OBJECT) {
        IrInst *address = read_bits(l, raw, offset, ir_scalar_type(l->module, FORMAT_U64));
        return ir_emit(&l->builder, SpvOpConvertUToPtr, value_type, IR_ARGS(address));
    }
    IrList parts = {0};
    if (type->kind == TYPE_ARRAY) {
        for (uint32_t i = 0; i < type->count; i++)
            VEC_PUSH(l->context, &parts,
                     read_value(l, raw, offset + i * layout->stride, layout->element));
    } else {
        VEC_FOR (i, &type->record->fields) {
            const LayoutField *field = &layout->fields[i];
            const Type *field_type = type->record->fields.items[i].type;
            if (!field->layout)
                VEC_PUSH(l->context, &parts, ir_zero(l->module, lower_type(l, field_type)));
            else if (starts_slot(type->record, i))
                VEC_PUSH(l->context, &parts,
                         read_value(l, raw, offset + field->offset.value, field->layout));
        }
    }
    return ir_construct(&l->builder, value_type, parts.count, parts.items);
}

static void write_value(Lowerer *l, const Raw *raw, uint32_t offset, const Layout *layout,
                        IrInst *value)
{
    IrBuilder *b = &l->builder;
    const Type *type = layout->type;
    if (!is_raw_data(l, type))
        return;
    if (type_is_numeric(type)) {
        IrList leaves = {0};
        lower_flatten(l, value, type, &leaves);
        ScalarFormat format = type_format(type) == FORMAT_BOOL ? FORMAT_U32 : type_format(type);
        VEC_FOR (i, &leaves)
            write_bits(l, raw, offset + component_offset(layout, i),
                       ir_convert(b, leaves.items[i], format));
    } else if (type->kind == TYPE_ARRAY) {
        for (uint32_t i = 0; i < type->count; i++)
            write_value(l, raw, offset + i * layout->stride, layout->element,
                        ir_extract(b, value, i));
    } else if (type->kind == TYPE_STRUCT) {
        VEC_FOR (i, &type->record->fields) {
            if (layout->fields[i].layout && starts_slot(type->record, i)) {
                write_value(l, raw, offset + layout->fields[i].offset.value,
                            layout->fields[i].layout,
                            ir_extract(b, value, type->record->fields.items[i].slot));
            }
        }
    } else {
        const IrType *address = ir_scalar_type(l->module, FORMAT_U64);
        write_bits(l, raw, offset, ir_emit(b, SpvOpConvertPtrToU, address, IR_ARGS(value)));
    }
}

static const Layout *layout_in(Lowerer *l, const Type *type, Qualifiers qualifiers, MemoryKind kind)
{
    if (!(qualifiers & (QUALIFIER_ROW_MAJOR | QUALIFIER_COLUMN_MAJOR)))
        qualifiers |= l->context->options->row_major ? QUALIFIER_ROW_MAJOR : QUALIFIER_COLUMN_MAJOR;
    return layout_of(l->collected->interface->layouts, type, qualifiers, kind);
}

static const Layout *raw_layout(Lowerer *l, const Call *call, const Type *type, MemoryKind kind)
{
    LIMIT_CHECK(l->context, VALUE_COMPONENTS, type->leaf_count, call->expr->loc);
    return layout_in(l, type, 0, kind);
}

static Raw raw_bytes(Lowerer *l, const Call *call)
{
    IrInst *first_word = word_index(l, call->values[1]);
    return (Raw){call->values[1], first_word, contents_place(l, call)};
}

IrInst *lower_bytes_size(Lowerer *l, const Call *call)
{
    IrInst *words = resource_length(l, call->values[0], call_argument_type(call, 0));
    call->values[1] = with_uint(l, OPERATOR_MULTIPLY, words, 4);
    return NULL;
}

IrInst *lower_bytes_load(Lowerer *l, const Call *call)
{
    refuse_status(l, call);
    Raw raw = raw_bytes(l, call);
    return read_value(l, &raw, 0, raw_layout(l, call, call->expr->type, MEMORY_RAW));
}

IrInst *lower_bytes_store(Lowerer *l, const Call *call)
{
    Raw raw = raw_bytes(l, call);
    write_value(l, &raw, 0, raw_layout(l, call, call_argument_type(call, 2), MEMORY_RAW),
                call->values[2]);
    return NULL;
}

/* Addresses */

/* SPIR-V states a matrix's stride on the member that holds it, and a bare one has none. */
static bool is_bare_matrix(const Layout *layout)
{
    return type_innermost(layout->type)->kind == TYPE_MATRIX;
}

/* The call's first argument is the address, and the one at `last`, if it has it, the alignment. */
static Place place_at(Lowerer *l, const Call *call, uint32_t last, const Layout *layout)
{
    IrInst *pointer = pointer_from(l, call->values[0], lower_storage_type(l, layout));
    Place place = place_in_memory(pointer, layout->type, layout);
    if (last < call->count)
        place.alignment = (uint32_t)call->values[last]->bits;
    return place;
}

IrInst *lower_address_load(Lowerer *l, const Call *call)
{
    const Layout *layout = raw_layout(l, call, call->expr->type, MEMORY_STORAGE);
    if (is_bare_matrix(layout))
        return read_value(l, &(Raw){.address = call->values[0]}, 0, layout);
    Place place = place_at(l, call, 1, layout);
    return place_load(l, &place);
}

IrInst *lower_address_store(Lowerer *l, const Call *call)
{
    const Layout *layout = raw_layout(l, call, call_argument_type(call, 1), MEMORY_STORAGE);
    if (is_bare_matrix(layout)) {
        write_value(l, &(Raw){.address = call->values[0]}, 0, layout, call->values[1]);
    } else {
        Place place = place_at(l, call, 2, layout);
        place_store(l, &place, call->values[1]);
    }
    return NULL;
}

Place target_place(Lowerer *l, const Call *call)
{
    const Type *pointer = call_argument_type(call, 0);
    const Layout *layout =
        layout_in(l, pointer->element, pointer->element_qualifiers, MEMORY_STORAGE);
    Place place = place_in_memory(call->values[0], pointer->element, layout);
    place.alignment = pointer->count ? pointer->count : layout->alignment;
    place.is_shared = true;
    return place;
}

/* Between two pointers, or between a pointer and its address. */
IrInst *lower_pointer_cast(Lowerer *l, const Call *call)
{
    IrInst *value = call->values[0];
    if (value->type == call->type)
        return value;
    SpvOp op = value->type->op != SpvOpTypePointer  ? SpvOpConvertUToPtr
               : call->type->op != SpvOpTypePointer ? SpvOpConvertPtrToU
                                                    : SpvOpBitcast;
    return ir_emit(&l->builder, op, call->type, IR_ARGS(value));
}
