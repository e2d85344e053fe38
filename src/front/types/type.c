/* Interns types, and answers questions about them. Short numeric types are found in an array by
 * their shape, and the other structural types in a hash set. Structs, enums and placeholders are
 * nominal: each declaration makes a new one. */
#include "front/types/type.h"

/* A scalar, four vectors and sixteen matrices. */
enum { NUMERIC_SHAPES = 1 + 4 + 16 };

typedef struct TypeTable {
    const Type *numeric[SCALAR_COUNT][NUMERIC_SHAPES]; /* each is made on first use */
    /* Arrays, objects, long vectors and SPIR-V types. */
    Set composed;
} TypeTable;

static TypeTable *table_of(Context *context)
{
    if (!context->types)
        context->types = NEW(context, TypeTable);
    return context->types;
}

const Type *type_error(void)
{
    static const Type type = {.kind = TYPE_ERROR};
    return &type;
}

const Type *type_void(void)
{
    static const Type type = {.kind = TYPE_VOID};
    return &type;
}

const Type *type_string(void)
{
    static const Type type = {.kind = TYPE_STRING, .holds = HOLDS_OTHER, .leaf_count = 1};
    return &type;
}

static Type numeric_fields(TypeKind kind, ScalarKind scalar, uint32_t rows, uint32_t columns)
{
    return (Type){.kind = kind,
                  .scalar = scalar,
                  .rows = (uint16_t)rows,
                  .columns = (uint16_t)columns,
                  .holds = HOLDS_NUMBERS,
                  .leaf_count = rows * columns};
}

static const Type *intern(Context *context, const Type *wanted);

static uint32_t shape_index(TypeKind kind, uint32_t rows, uint32_t columns)
{
    assert(rows >= 1 && rows <= 4 && columns >= 1 && columns <= 4);
    return kind == TYPE_SCALAR ? 0 : kind == TYPE_VECTOR ? columns : rows * 4 + columns;
}

/* Out of line, so that `numeric`, which runs for nearly every expression, stays small. */
static NEVER_INLINE const Type *new_numeric(Context *context, TypeKind kind, ScalarKind scalar,
                                            uint32_t rows, uint32_t columns)
{
    Type fields = numeric_fields(kind, scalar, rows, columns);
    if (type_is_long_vector(&fields))
        return intern(context, &fields);
    const Type **slot = &table_of(context)->numeric[scalar][shape_index(kind, rows, columns)];
    return *slot = arena_copy(context, &fields, sizeof fields);
}

static inline const Type *numeric(Context *context, TypeKind kind, ScalarKind scalar, uint32_t rows,
                                  uint32_t columns)
{
    const Type *type = context->types && columns <= SHORT_VECTOR_LENGTH
                           ? context->types->numeric[scalar][shape_index(kind, rows, columns)]
                           : NULL;
    return type ? type : new_numeric(context, kind, scalar, rows, columns);
}

const Type *type_scalar(Context *context, ScalarKind scalar)
{
    return numeric(context, TYPE_SCALAR, scalar, 1, 1);
}

const Type *type_vector(Context *context, ScalarKind scalar, uint32_t columns)
{
    return numeric(context, TYPE_VECTOR, scalar, 1, columns);
}

const Type *type_matrix(Context *context, ScalarKind scalar, uint32_t rows, uint32_t columns)
{
    return numeric(context, TYPE_MATRIX, scalar, rows, columns);
}

const Type *type_scalar_or_vector(Context *context, ScalarKind scalar, uint32_t count)
{
    return numeric(context, count == 1 ? TYPE_SCALAR : TYPE_VECTOR, scalar, 1, count);
}

const Type *type_with_scalar(Context *context, const Type *shape, ScalarKind scalar)
{
    assert(type_is_numeric(shape));
    if (shape->kind == TYPE_ENUM)
        return type_scalar(context, scalar);
    return shape->scalar == scalar
               ? shape
               : numeric(context, shape->kind, scalar, shape->rows, shape->columns);
}

static bool same_spirv(const SpirvType *a, const SpirvType *b)
{
    if (a->opcode != b->opcode || a->size != b->size || a->alignment != b->alignment ||
        a->operand_count != b->operand_count)
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++) {
        const SpirvOperand *x = &a->operands[i];
        const SpirvOperand *y = &b->operands[i];
        if (x->kind != y->kind || x->type != y->type || x->value.bits != y->value.bits)
            return false;
    }
    return true;
}

static const Name *length_identity(const Type *type)
{
    return type->length ? type->length->identity : NULL;
}

static bool same_composed(const void *item, const void *key)
{
    const Type *a = item;
    const Type *b = key;
    return a->kind == b->kind && a->object == b->object && a->element == b->element &&
           a->element_qualifiers == b->element_qualifiers && a->count == b->count &&
           a->is_empty_array == b->is_empty_array && length_identity(a) == length_identity(b) &&
           a->scalar == b->scalar && a->columns == b->columns &&
           (a->kind != TYPE_SPIRV || same_spirv(a->spirv, b->spirv));
}

static const SpirvType *copy_spirv(Context *context, const SpirvType *spirv)
{
    SpirvType *copy = arena_copy(context, spirv, sizeof *spirv);
    copy->operands =
        arena_copy(context, spirv->operands, spirv->operand_count * sizeof *spirv->operands);
    return copy;
}

static const Type *intern(Context *context, const Type *wanted)
{
    uint32_t hash = hash_combine(wanted->object, (uintptr_t)wanted->element);
    hash = hash_combine(hash, wanted->count + wanted->columns);
    for (uint32_t i = 0; wanted->spirv && i < wanted->spirv->operand_count; i++) {
        const SpirvOperand *operand = &wanted->spirv->operands[i];
        hash = hash_combine(hash, (uintptr_t)operand->type ^ operand->value.bits);
    }

    Set *composed = &table_of(context)->composed;
    const Type *found = set_find(composed, hash, same_composed, wanted);
    if (found)
        return found;
    Type *type = arena_copy(context, wanted, sizeof *wanted);
    if (wanted->spirv)
        type->spirv = copy_spirv(context, wanted->spirv);
    set_add(context, composed, hash, type);
    return type;
}

/* The limits on leaves bound the time of a walk over a type, but an empty struct has no leaves, so
 * a huge array of them would escape those limits. This bounds the excess of empty structs over
 * leaves. */
static uint32_t limit_empties(Context *context, uint64_t empty_count, uint64_t leaf_count, Loc loc)
{
    if (empty_count > leaf_count)
        LIMIT_CHECK(context, VALUE_COMPONENTS, empty_count - leaf_count, loc);
    return (uint32_t)empty_count;
}

const Type *type_array(Context *context, const Type *element, uint32_t count, Loc loc)
{
    if (element->kind == TYPE_ERROR)
        return element;
    uint64_t leaf_count = (uint64_t)count * element->leaf_count;
    LIMIT_CHECK(context, ARRAY_LENGTH, count, loc);
    LIMIT_CHECK(context, TYPE_COMPONENTS, leaf_count, loc);
    LIMIT_CHECK(context, TYPE_DEPTH, element->depth + 1, loc);
    uint32_t empty_count =
        limit_empties(context, (uint64_t)count * element->empty_count, leaf_count, loc);
    return intern(context, &(Type){.kind = TYPE_ARRAY,
                                   .holds = element->holds,
                                   .is_specialized = element->is_specialized,
                                   .has_empty_array = element->has_empty_array,
                                   .depth = (uint8_t)(element->depth + 1),
                                   .element = element,
                                   .count = count,
                                   .leaf_count = (uint32_t)leaf_count,
                                   .empty_count = empty_count});
}

const Type *type_empty_array(Context *context, const Type *element, Loc loc)
{
    Type wanted = *type_array(context, element, 1, loc);
    if (wanted.kind == TYPE_ERROR)
        return element;
    wanted.is_empty_array = wanted.has_empty_array = true;
    if (type_holds_only_numbers(element)) {
        wanted.leaf_count = 0;
        wanted.empty_count = MAX(wanted.empty_count, 1);
    }
    return intern(context, &wanted);
}

const Type *type_specialized_array(Context *context, const Type *element, const Formula *length,
                                   Loc loc)
{
    Type wanted = *type_array(context, element, (uint32_t)length->value, loc);
    if (wanted.kind == TYPE_ERROR)
        return element;
    wanted.is_specialized = true;
    wanted.count = wanted.empty_count = 0;
    wanted.leaf_count = 1;
    wanted.length = arena_copy(context, length, sizeof *length);
    return intern(context, &wanted);
}

static uint8_t object_holds(ObjectKind object, const Type *element)
{
    switch (object_info(object)->family) {
    case FAMILY_PATCH: return HOLDS_PATCH | (element ? element->holds : 0);
    case FAMILY_POINTER: return HOLDS_POINTER;
    case FAMILY_STREAM:
    case FAMILY_NODE:
    case FAMILY_RAY_QUERY: return HOLDS_OPAQUE;
    case FAMILY_HIT: return HOLDS_OPAQUE | HOLDS_HIT;
    default: return HOLDS_RESOURCE;
    }
}

const Type *type_object(Context *context, ObjectKind object, const Type *element,
                        Qualifiers element_qualifiers, uint32_t count)
{
    Type wanted = {.kind = TYPE_OBJECT,
                   .holds = object_holds(object, element),
                   .object = object,
                   .element = element,
                   .element_qualifiers = element_qualifiers,
                   .count = count,
                   .leaf_count = 1};
    if (element) {
        if (element->kind == TYPE_ERROR)
            return element;
        LIMIT_CHECK(context, TYPE_DEPTH, element->depth + 1, NO_LOC);
        wanted.holds |= element->holds & HOLDS_PLACEHOLDER;
        wanted.depth = (uint8_t)(element->depth + 1);
    }
    return intern(context, &wanted);
}

const Type *type_spirv(Context *context, const SpirvType *spirv)
{
    Type wanted = {.kind = TYPE_SPIRV,
                   .holds = spirv->size ? HOLDS_OTHER : HOLDS_OPAQUE,
                   .count = spirv->opcode,
                   .leaf_count = 1,
                   .spirv = spirv};
    for (uint32_t i = 0; i < spirv->operand_count; i++) {
        const Type *operand = spirv->operands[i].type;
        if (!operand)
            continue;
        LIMIT_CHECK(context, TYPE_DEPTH, operand->depth + 1, NO_LOC);
        wanted.holds |= operand->holds & HOLDS_PLACEHOLDER;
        wanted.depth = (uint8_t)MAX(wanted.depth, operand->depth + 1);
    }
    return intern(context, &wanted);
}

const Type *type_new_placeholder(Context *context, const void *placeholder)
{
    Type *type = NEW(context, Type);
    type->kind = TYPE_PLACEHOLDER;
    type->holds = HOLDS_PLACEHOLDER;
    type->placeholder = placeholder;
    return type;
}

static Record *new_record(Context *context, const Name *name, Loc loc)
{
    Record *record = NEW(context, Record);
    record->name = name;
    record->loc = loc;
    return record;
}

const Type *type_new_enum(Context *context, const Name *name, Loc loc, ScalarKind underlying)
{
    Type *type = NEW(context, Type);
    *type = numeric_fields(TYPE_ENUM, underlying, 1, 1);
    type->record = new_record(context, name, loc);
    type->record->is_complete = true;
    return type;
}

void type_set_underlying(const Type *type, ScalarKind underlying)
{
    ((Type *)type)->scalar = underlying;
}

const Type *type_new_struct(Context *context, const Name *name, Loc loc)
{
    Type *type = NEW(context, Type);
    type->kind = TYPE_STRUCT;
    type->record = new_record(context, name, loc);
    return type;
}

/* Whether a bit field fits in the bits that the previous field leaves free in its slot. Only fields
 * of one format share a slot. */
static bool shares_slot(const Field *previous, const Field *field)
{
    if (!previous->bit_width || previous->closes_slot || !field->bit_width)
        return false;
    uint32_t width = format_width(type_stored_format(field->type));
    return type_stored_format(field->type) == type_stored_format(previous->type) &&
           (uint32_t)previous->bit_offset + previous->bit_width + field->bit_width <= width;
}

/* Records whether the struct holds a matrix at any depth, and whether any has an explicit
 * `row_major` or `column_major`. */
static void note_matrices(Record *record, const Field *field)
{
    if (!type_has_matrix(field->type))
        return;
    const Record *inner = type_innermost(field->type)->record;
    record->has_matrix = true;
    record->states_order |= field->states_order || (inner && inner->states_order);
}

/* The last field of a slot gathers the bits, and hands them back to the others. */
static void find_named_bits(Record *record)
{
    Field *fields = record->fields.items;
    VEC_FOR (i, &record->fields) {
        if (fields[i].bit_width && !fields[i].is_padding)
            fields[i].named_bits = UINT64_MAX >> (64 - fields[i].bit_width) << fields[i].bit_offset;
        if (fields[i].bit_offset)
            fields[i].named_bits |= fields[i - 1].named_bits;
    }
    for (uint32_t i = record->fields.count; i-- > 1;) {
        if (fields[i].bit_offset)
            fields[i - 1].named_bits = fields[i].named_bits;
    }
}

void type_complete(Context *context, const Type *type)
{
    Type *completed = (Type *)type; /* type_new_struct made it, so it is not const */
    Record *record = type->record;
    uint64_t leaf_count = 0;
    uint64_t empty_count = record->fields.count == 0;
    VEC_FOR (i, &record->fields) {
        Field *field = &record->fields.items[i];
        if (i > 0 && shares_slot(field - 1, field)) {
            field->slot = field[-1].slot;
            field->bit_offset = (uint8_t)(field[-1].bit_offset + field[-1].bit_width);
        } else {
            field->slot = record->slot_count++;
        }
        const Type *inner = type_innermost(field->type);
        record->has_bool_bit_field |=
            field->bit_width ? type_format(inner) == FORMAT_BOOL
                             : inner->kind == TYPE_STRUCT && inner->record->has_bool_bit_field;
        field->first_leaf = (uint32_t)leaf_count;
        leaf_count += field->type->leaf_count;
        empty_count += field->type->empty_count;
        LIMIT_CHECK(context, TYPE_COMPONENTS, leaf_count, field->loc);
        LIMIT_CHECK(context, TYPE_DEPTH, field->type->depth + 1, field->loc);
        completed->holds |= field->type->holds;
        completed->is_specialized |= field->type->is_specialized;
        completed->has_empty_array |= field->type->has_empty_array;
        record->has_mutable |=
            (field->qualifiers & QUALIFIER_MUTABLE) || type_has_mutable(field->type);
        note_matrices(record, field);
        completed->depth = (uint8_t)MAX(type->depth, field->type->depth + 1);
    }
    find_named_bits(record);
    completed->leaf_count = (uint32_t)leaf_count;
    completed->empty_count = limit_empties(context, empty_count, leaf_count, record->loc);
    record->is_complete = true;
}

ScalarFormat type_format(const Type *type)
{
    assert(type_is_numeric(type));
    return scalar_kind_format(type->scalar);
}

ScalarClass type_scalar_class(const Type *type)
{
    return format_class(type_format(type));
}

bool type_is_family(const Type *type, ObjectFamily family)
{
    return type->kind == TYPE_OBJECT && object_info(type->object)->family == family;
}

bool type_is_patches(const Type *type)
{
    return type_is_family(type_innermost(type), FAMILY_PATCH);
}

bool type_lacks_size(const Type *type)
{
    return type->kind == TYPE_VOID || type->kind == TYPE_STRING || type_is_unsized(type) ||
           type->holds & (HOLDS_RESOURCE | HOLDS_OPAQUE | HOLDS_PATCH);
}

bool type_is_resource(const Type *type)
{
    return type->kind == TYPE_OBJECT && object_is_resource(type->object);
}

bool type_differs_by_bound(const Type *first, const Type *second)
{
    return first->kind == TYPE_ARRAY && second->kind == TYPE_ARRAY &&
           first->element == second->element && type_is_unsized(first) != type_is_unsized(second) &&
           type_is_resource(type_innermost(first));
}

bool type_holds_long_vector(const Type *type)
{
    type = type_innermost(type);
    if (type->kind != TYPE_STRUCT ||
        (type->leaf_count <= SHORT_VECTOR_LENGTH && !type->is_specialized))
        return type_is_long_vector(type);
    VEC_FOR (i, &type->record->fields) {
        if (type_holds_long_vector(type->record->fields.items[i].type))
            return true;
    }
    return false;
}

const Type *type_innermost(const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

bool type_has_matrix(const Type *type)
{
    type = type_innermost(type);
    return type->kind == TYPE_MATRIX || (type->kind == TYPE_STRUCT && type->record->has_matrix);
}

bool type_has_mutable(const Type *type)
{
    const Record *record = type_innermost(type)->record;
    return record && record->has_mutable;
}

const Type *type_indexed(Context *context, const Type *type)
{
    if (type->kind == TYPE_MATRIX)
        return type_vector(context, type->scalar, type->columns);
    if (type->kind == TYPE_VECTOR)
        return type_scalar(context, type->scalar);
    return type->element;
}

uint32_t type_index_count(const Type *type)
{
    assert(!type->length);
    if (type->kind == TYPE_MATRIX)
        return type->rows;
    return type->kind == TYPE_VECTOR ? type->columns : type->count;
}

uint32_t type_written_count(const Type *type)
{
    return type->is_empty_array ? 0 : type_index_count(type);
}

uint32_t type_default_count(const Type *type)
{
    return type->length ? (uint32_t)type->length->value : type_index_count(type);
}

uint32_t type_part_count(const Type *type)
{
    return type->kind == TYPE_STRUCT ? type->record->fields.count : type_index_count(type);
}

const Type *type_part(Context *context, const Type *type, uint32_t index)
{
    return type->kind == TYPE_STRUCT ? type->record->fields.items[index].type
                                     : type_indexed(context, type);
}

bool type_has_sign_bit(const Type *type)
{
    return type_scalar_class(type) == CLASS_SIGNED &&
           !(type->kind == TYPE_ENUM && type->record->is_unsigned_enum);
}

ScalarFormat type_stored_format(const Type *type)
{
    ScalarFormat format = type_format(type);
    return format == FORMAT_BOOL ? FORMAT_U32 : format;
}

const Type *type_base(const Type *type)
{
    return type->record->has_base ? type->record->fields.items[0].type : NULL;
}

uint32_t type_base_distance(const Type *derived, const Type *base)
{
    for (uint32_t distance = 1; derived->kind == TYPE_STRUCT && derived->record->has_base;
         distance++) {
        derived = derived->record->fields.items[0].type;
        if (derived == base)
            return distance;
    }
    return 0;
}
