/* Translates HLSL's types to the IR's. A type has one value type, which lowerer.h describes, and a
 * storage type for each layout. A storage type has offsets and strides, holds each bool as a uint,
 * and has no member for a field that takes no memory. */
#include "back/lower/intrinsic/intrinsic.h"
#include "back/lower/resource/resource.h"
#include "base/module_words.h"

typedef struct {
    const IrType *type;
    uint32_t *members; /* of a struct: the member that holds each field */
} StorageType;

bool is_own_part(const Type *type)
{
    return type_is_numeric(type) && type_index_count(type) == 1;
}

bool is_bound_by_name(const Type *type)
{
    return type_is_family(type, FAMILY_RAY_QUERY) || type_is_family(type, FAMILY_NODE);
}

bool is_uncopyable(Lowerer *l, const Type *type)
{
    if (!(type->holds & HOLDS_OPAQUE))
        return false;
    lower_count_step(l);
    type = type_innermost(type);
    if (type->kind != TYPE_STRUCT)
        return type->kind == TYPE_OBJECT;
    VEC_FOR (i, &type->record->fields) {
        if (is_uncopyable(l, type->record->fields.items[i].type))
            return true;
    }
    return false;
}

static const IrType *numeric_type(Lowerer *l, const Type *type, ScalarFormat format)
{
    if (type_is_long_vector(type))
        return long_vector_type(l, type);
    if (type->rows == 1 || type->columns == 1)
        return ir_vector_type(l->module, format, type_component_count(type));
    const IrType *row = ir_vector_type(l->module, format, type->columns);
    if (format_class(format) == CLASS_FLOAT)
        return ir_matrix_type(l->module, row, type->rows);
    return ir_array_type(l->module, row, type->rows, 0);
}

bool opens_slot(const Record *record, uint32_t field)
{
    return field == 0 || record->fields.items[field].slot != record->fields.items[field - 1].slot;
}

/* Names the slot that begins at a field for the runner: see BIT_FIELDS_PREFIX. */
static const Name *list_bit_fields(Lowerer *l, const Record *record, uint32_t first)
{
    const Name *list = name_of(l->context, BIT_FIELDS_PREFIX);
    for (uint32_t i = first; i < record->fields.count && (i == first || !opens_slot(record, i));
         i++) {
        const Field *field = &record->fields.items[i];
        bool is_signed = format_class(type_format(field->type)) == CLASS_SIGNED;
        if (!field->is_padding)
            list = name_format(l->context, "%s%s:%c%u+%u;", list->text,
                               unqualified_name(l->context, field->name)->text,
                               is_signed ? 's' : 'u', field->bit_offset, field->bit_width);
    }
    return list;
}

/* The member that holds a base struct has no name. */
static const Name *member_name(Lowerer *l, const Record *record, uint32_t field)
{
    if (record->fields.items[field].bit_width && l->context->options->keeps_faults)
        return list_bit_fields(l, record, field);
    bool is_base = field == 0 && record->has_base;
    return is_base ? NULL : unqualified_name(l->context, record->fields.items[field].name);
}

static void state_precision(Lowerer *l, IrMember *member, const Type *type)
{
    if (scalar_kind_is_relaxed(type_innermost(type)->scalar))
        ir_add_decoration(l->module, &member->decorations, SpvDecorationRelaxedPrecision,
                          IR_NO_ARGS);
}

/* Applies a field's [[vk::ext_decorate]]. SPIR-V allows AliasedPointer and RestrictPointer only on
 * a variable, so those two are dropped. */
static void decorate_as_written(Lowerer *l, IrMember *member, const Field *field)
{
    if (!field->annotations)
        return;
    IrDecorations stated = {0};
    lower_inline_spirv_annotations(l, field->annotations, &stated);
    VEC_FOR (i, &stated) {
        uint32_t kind = stated.items[i].kind;
        if (kind != SpvDecorationAliasedPointer && kind != SpvDecorationRestrictPointer)
            VEC_PUSH(l->context, &member->decorations, stated.items[i]);
    }
}

static const IrType *struct_value_type(Lowerer *l, const Type *type)
{
    const Record *record = type->record;
    IrType *result = ir_new_struct_type(l->module, unqualified_name(l->context, record->name),
                                        record->slot_count);
    map_put(l->context, &l->core->value_types, type, result);
    lower_inline_spirv_annotations(l, record->annotations, NULL);
    VEC_FOR (i, &record->fields) {
        const Field *field = &record->fields.items[i];
        if (!opens_slot(record, i))
            continue;
        const IrType *member = field->bit_width
                                   ? ir_scalar_type(l->module, type_stored_format(field->type))
                                   : lower_type(l, field->type);
        ir_set_member(result, field->slot, member, member_name(l, record, i));
        result->members[field->slot].loc = field->loc;
        if (!field->bit_width)
            state_precision(l, &result->members[field->slot], field->type);
        decorate_as_written(l, &result->members[field->slot], field);
    }
    return result;
}

static const IrType *object_value_type(Lowerer *l, const Type *type)
{
    switch (object_info(type->object)->family) {
    case FAMILY_PATCH:
        return ir_array_type(l->module, lower_type(l, type->element), type->count, 0);
    case FAMILY_STREAM: return ir_new_struct_type(l->module, NULL, 0);
    case FAMILY_NODE: return ir_scalar_type(l->module, FORMAT_U32); /* a placeholder: see node.c */
    case FAMILY_HIT: return ir_opaque_type(l->module, (SpvOp)SPV_OP_TYPE_HIT_OBJECT);
    case FAMILY_RAY_QUERY: return ir_opaque_type(l->module, SpvOpTypeRayQueryKHR);
    case FAMILY_POINTER: {
        const Layout *target = layout_of(l->collected->interface->layouts, type->element,
                                         type->element_qualifiers, MEMORY_STORAGE);
        return ir_pointer_type(l->module, SpvStorageClassPhysicalStorageBuffer,
                               lower_storage_type(l, target));
    }
    default: return ir_handle_type(l->module);
    }
}

static const IrType *new_value_type(Lowerer *l, const Type *type)
{
    switch (type->kind) {
    case TYPE_ARRAY: return lower_array_type(l, type, lower_type(l, type->element), 0);
    case TYPE_STRUCT: return struct_value_type(l, type);
    case TYPE_OBJECT: return object_value_type(l, type);
    case TYPE_SPIRV: return lower_inline_spirv_type(l, type);
    default: return ir_void_type(l->module);
    }
}

const IrType *lower_type(Lowerer *l, const Type *type)
{
    if (type_is_numeric(type))
        return numeric_type(l, type, type_format(type));
    const IrType *result = map_get(&l->core->value_types, type);
    if (!result) {
        lower_descend(l, l->builder.loc); /* pointers chain types without nesting them */
        result = new_value_type(l, type);
        lower_ascend(l);
        map_put(l->context, &l->core->value_types, type, result);
    }
    return result;
}

void lower_set_stored_member(Lowerer *l, IrType *block, uint32_t index, const Name *name,
                             const Layout *layout, uint32_t offset)
{
    ir_set_member(block, index, lower_storage_type(l, layout), name);
    IrDecorations *decorations = &block->members[index].decorations;
    ir_set_offset(l->module, &block->members[index], offset);

    while (layout->type->kind == TYPE_ARRAY)
        layout = layout->element;
    if (layout->type->kind != TYPE_MATRIX || lower_storage_type(l, layout)->op != SpvOpTypeMatrix)
        return;
    ir_add_word_decoration(l->module, decorations, SpvDecorationMatrixStride, layout->stride);
    /* An HLSL row is a SPIR-V column. */
    ir_add_decoration(l->module, decorations,
                      layout->is_row_major ? SpvDecorationColMajor : SpvDecorationRowMajor,
                      IR_NO_ARGS);
}

/* Maps each field to its member of the storage type, and returns the number of members. */
static uint32_t number_members(const Layout *layout, uint32_t *members)
{
    const Record *record = layout->type->record;
    uint32_t count = 0;
    VEC_FOR (i, &record->fields) {
        count += layout->fields[i].layout && opens_slot(record, i);
        members[i] = count - 1;
    }
    return count;
}

/* An offset is a literal, so no member may follow one whose size depends on a specialization
 * constant. */
static void check_room_to_grow(Lowerer *l, const Layout *layout, uint32_t index)
{
    const Record *record = layout->type->record;
    const Field *field = &record->fields.items[index];
    for (uint32_t i = 0; field->type->is_specialized && i < record->fields.count; i++) {
        if (layout->fields[i].layout &&
            layout->fields[i].offset.value > layout->fields[index].offset.value) {
            l->builder.loc = field->loc;
            refuse_specialized(l, field->type, "followed by another member of a buffer");
        }
    }
}

/* SPIR-V has no array of length zero, and leaving the member out would hide what is most likely a
 * wrong length. */
static void refuse_empty_array(Lowerer *l, const Type *type, Loc loc)
{
    if (!type->has_empty_array)
        return;
    diag_error(l->context, loc, "a buffer cannot hold '%s', since an array cannot be empty",
               type_spelling(l->context, type));
    context_abandon(l->context);
}

static void set_stored_members(Lowerer *l, IrType *type, const Layout *layout,
                               const uint32_t *members)
{
    const Record *record = layout->type->record;
    VEC_FOR (i, &record->fields) {
        const Field *field = &record->fields.items[i];
        const LayoutField *stored = &layout->fields[i];
        if (!stored->layout || field->type->is_empty_array)
            refuse_empty_array(l, field->type, field->loc);
        if (!stored->layout || !opens_slot(record, i))
            continue;
        check_room_to_grow(l, layout, i);
        type->members[members[i]].loc = field->loc;
        decorate_as_written(l, &type->members[members[i]], field);
        lower_set_stored_member(l, type, members[i], member_name(l, record, i), stored->layout,
                                stored->offset.value);
        if (!field->bit_width)
            state_precision(l, &type->members[members[i]], field->type);
    }
}

/* The storage type of a matrix that cannot be an OpTypeMatrix, such as one of integers: an array of
 * its rows, its columns or its scalars. */
static const IrType *matrix_array_type(Lowerer *l, const Layout *layout)
{
    const Type *type = layout->type;
    uint32_t width = layout->is_row_major ? type->columns : type->rows;
    if (type->rows == 1 || type->columns == 1)
        width = 1;
    const IrType *vector = ir_vector_type(l->module, type_stored_format(type), width);
    const IrType *array =
        ir_array_type(l->module, vector, type_component_count(type) / width, layout->stride);
    if (width == 1 || layout->is_row_major || !l->context->options->keeps_faults)
        return array;
    return ir_named_array_type(l->module, array, name_of(l->context, COLUMNS_TYPE_NAME));
}

static const StorageType *storage_type(Lowerer *l, const Layout *layout)
{
    StorageType *storage = map_get(&l->core->storage_types, layout);
    if (storage)
        return storage;

    const Type *type = layout->type;
    storage = NEW(l->context, StorageType);
    if (type->kind == TYPE_STRUCT) {
        storage->members = NEW_ARRAY(l->context, uint32_t, type->record->fields.count);
        IrType *result =
            ir_new_struct_type(l->module, unqualified_name(l->context, type->record->name),
                               number_members(layout, storage->members));
        storage->type = result;
        /* Registered before its members are lowered, since one may be a pointer to this struct. */
        map_put(l->context, &l->core->storage_types, layout, storage);
        set_stored_members(l, result, layout, storage->members);
        return storage;
    }
    if (type->is_empty_array)
        refuse_empty_array(l, type, l->builder.loc);
    if (layout->element) {
        refuse_specialized(l, layout->element->type, "an element in a buffer");
        storage->type =
            lower_array_type(l, type, lower_storage_type(l, layout->element), layout->stride);
    } else if (layout->is_matrix_array) {
        storage->type = matrix_array_type(l, layout);
    } else if (type_is_numeric(type)) {
        storage->type = numeric_type(l, type, type_stored_format(type));
    } else {
        storage->type = lower_type(l, type);
    }
    map_put(l->context, &l->core->storage_types, layout, storage);
    return storage;
}

const IrType *lower_storage_type(Lowerer *l, const Layout *layout)
{
    return storage_type(l, layout)->type;
}

uint32_t storage_member_index(Lowerer *l, const Layout *layout, uint32_t field)
{
    return storage_type(l, layout)->members[field];
}

IrType *lower_block_type(Lowerer *l, const Layout *layout, const Name *name)
{
    const StorageType *storage = storage_type(l, layout);
    IrType *block = ir_new_struct_type(l->module, name, storage->type->count);
    set_stored_members(l, block, layout, storage->members);
    return block;
}
