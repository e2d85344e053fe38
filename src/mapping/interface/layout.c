/* Lays out types in buffers. The packing rules of Vulkan, Direct3D and glslang differ in only a few
 * traits, so one algorithm serves them all, and each set of rules is an item of `schemes`.
 *
 * A "row" here is 16 bytes, one of Direct3D's constant registers. In a struct, the members with a
 * stated offset are placed first, and each of the others goes at the first offset that the traits
 * allow. Layouts are interned, so each struct is laid out once for each scheme and matrix order. */
#include "mapping/interface/layout.h"

#include "base/diagnostic/advice.h"

#include <stdlib.h>

/* One of Direct3D's constant registers. */
enum { ROW = 16 };

typedef enum {
    SCHEME_STD140,
    SCHEME_STD430,
    SCHEME_RELAXED_140,
    SCHEME_RELAXED_430,
    SCHEME_DIRECT3D,
    SCHEME_SCALAR,
    SCHEME_GLSLANG_140,
    SCHEME_GLSLANG_430,
    SCHEME_GLSLANG_GLOBALS,
    SCHEME_GLSLANG_PUSH,
} SchemeId;

enum {
    STARTS_ROWS = 1 << 0,    /* arrays, matrices and structs start a row */
    LOOSE_VECTORS = 1 << 1,  /* a vector member may start anywhere that keeps it within a row */
    SCALAR_ALIGNED = 1 << 2, /* a vector is aligned only as its components are */
    OPEN_ARRAYS = 1 << 3,  /* the next member may use the end of an array's or matrix's last row */
    OPEN_STRUCTS = 1 << 4, /* a struct's size is not rounded up to its alignment */
    /* As in glslang, an array or matrix of 16-bit numbers ends half a row after its last element
     * does. */
    LATE_HALVES = 1 << 5,
};

typedef struct {
    const char *name;
    uint32_t traits;
    SchemeId nested; /* the scheme for a member that is a struct */
    SchemeId sizing; /* a struct is at least as large as this scheme would make it */
} Scheme;

/* clang-format off */
static const Scheme schemes[] = {
    [SCHEME_STD140]          = {"std140", STARTS_ROWS, SCHEME_STD140, SCHEME_STD140},
    [SCHEME_STD430]          = {"std430", 0, SCHEME_STD430, SCHEME_STD430},
    [SCHEME_RELAXED_140]     = {"relaxed std140", STARTS_ROWS | LOOSE_VECTORS, SCHEME_RELAXED_140, SCHEME_RELAXED_140},
    [SCHEME_RELAXED_430]     = {"relaxed std430", LOOSE_VECTORS, SCHEME_RELAXED_430, SCHEME_RELAXED_430},
    [SCHEME_DIRECT3D]        = {"Direct3D constant buffer",
                                STARTS_ROWS | LOOSE_VECTORS | SCALAR_ALIGNED | OPEN_ARRAYS | OPEN_STRUCTS,
                                SCHEME_DIRECT3D, SCHEME_DIRECT3D},
    [SCHEME_SCALAR]          = {"scalar", SCALAR_ALIGNED, SCHEME_SCALAR, SCHEME_SCALAR},
    [SCHEME_GLSLANG_140]     = {"glslang's std140", STARTS_ROWS | LOOSE_VECTORS | OPEN_ARRAYS | LATE_HALVES,
                                SCHEME_GLSLANG_140, SCHEME_STD140},
    [SCHEME_GLSLANG_430]     = {"glslang's std430", LOOSE_VECTORS, SCHEME_GLSLANG_430, SCHEME_STD430},
    [SCHEME_GLSLANG_GLOBALS] = {"std140", STARTS_ROWS, SCHEME_GLSLANG_140, SCHEME_STD140},
    [SCHEME_GLSLANG_PUSH]    = {"std430", 0, SCHEME_GLSLANG_430, SCHEME_STD430},
};

/* The scheme for each kind of memory. The columns are the values of Packing (no flag, then
 * -fvk-use-dx-layout, -gl-layout and -scalar-layout), and last glslang's dialect with no flag. */
enum { GLSLANG_PACKING = 4 };
static_assert(PACKING_DEFAULT == 0 && PACKING_DX == 1 && PACKING_GL == 2 && PACKING_SCALAR == 3,
              "the columns below are in this order");
static const SchemeId schemes_by_memory[MEMORY_KIND_COUNT][GLSLANG_PACKING + 1] = {
    [MEMORY_UNIFORM] = {SCHEME_RELAXED_140, SCHEME_DIRECT3D, SCHEME_STD140, SCHEME_SCALAR, SCHEME_GLSLANG_140},
    [MEMORY_GLOBALS] = {SCHEME_RELAXED_140, SCHEME_DIRECT3D, SCHEME_STD140, SCHEME_SCALAR, SCHEME_GLSLANG_GLOBALS},
    [MEMORY_TEXTURE] = {SCHEME_RELAXED_430, SCHEME_DIRECT3D, SCHEME_STD430, SCHEME_SCALAR, SCHEME_GLSLANG_430},
    [MEMORY_STORAGE] = {SCHEME_RELAXED_430, SCHEME_SCALAR,   SCHEME_STD430, SCHEME_SCALAR, SCHEME_GLSLANG_430},
    [MEMORY_PUSH]    = {SCHEME_RELAXED_430, SCHEME_SCALAR,   SCHEME_STD430, SCHEME_SCALAR, SCHEME_GLSLANG_PUSH},
    [MEMORY_RAW]     = {SCHEME_SCALAR,      SCHEME_SCALAR,   SCHEME_SCALAR, SCHEME_SCALAR, SCHEME_SCALAR},
};
/* clang-format on */

/* How far the matrix order in a struct's key reaches: which of the matrices inside take that order
 * in place of their own. */
typedef enum {
    REACH_NONE,
    REACH_UNSTATED, /* those in structs where no member states an order */
    REACH_MEMBERS,  /* those, and the struct's direct members, whatever they state */
    REACH_ALL,      /* every one, as in a byte-address buffer */
} OrderReach;

/* Everything that a layout depends on. */
typedef struct {
    const Type *type;
    SchemeId rule;
    uint8_t reach; /* an OrderReach */
    bool is_row_major;
    bool is_trimmed; /* see matrix_end */
} LayoutKey;

typedef struct {
    Layout layout;
    LayoutKey key;
    /* Vulkan counts a row-major matrix as filling the whole stride of its last row, while Direct3D
     * may put the next member in that row's padding. This is the offset at which Vulkan considers
     * the last such matrix to end, or zero if there is none. A matrix that the next member would
     * overlap in that way is "trimmed": stored as an array of its rows, since an array ends at its
     * last component. */
    uint64_t matrix_end;
    uint32_t widest_scalar; /* the size of the largest scalar within */
} InternedLayout;

struct Layouts {
    Context *context;
    const Options *options;
    Set interned;
    /* Use Direct3D's rules whatever the options say, and report nothing: these layouts are only for
     * comparison. */
    bool is_direct3d;
};

static const Layout *intern(Layouts *layouts, LayoutKey key);

static bool has_trait(LayoutKey key, uint32_t trait)
{
    return schemes[key.rule].traits & trait;
}

bool layout_takes_memory(const Type *type)
{
    if (type->has_empty_array && !type->leaf_count)
        return false;
    const Type *inner = type_innermost(type);
    if ((inner->holds & HOLDS_NUMBERS) || type_is_family(inner, FAMILY_POINTER))
        return true;
    if (inner->kind == TYPE_SPIRV)
        return inner->spirv->size > 0;
    if (inner->kind == TYPE_STRUCT && inner->leaf_count)
        VEC_FOR (i, &inner->record->fields)
            if (layout_takes_memory(inner->record->fields.items[i].type))
                return true;
    return false;
}

uint32_t layout_component_size(const Type *type)
{
    ScalarFormat format = type_format(type);
    return format == FORMAT_BOOL ? 4 : format_width(format) / 8;
}

uint32_t layout_vector_length(const Layout *matrix)
{
    return matrix->is_row_major ? matrix->type->columns : matrix->type->rows;
}

static uint32_t checked_size(const Layouts *layouts, uint64_t size, const Type *type)
{
    LIMIT_CHECK(layouts->context, BUFFER_BYTES, size,
                type_innermost(type)->record ? type_innermost(type)->record->loc : NO_LOC);
    return (uint32_t)size;
}

/* The part's `straddles`, as seen from the start of a type that holds it at this offset: a rotation
 * of the 16 bits. */
static uint16_t straddles_at(const Layout *part, uint64_t offset)
{
    uint32_t twice = (uint32_t)part->straddles << ROW | part->straddles;
    return (uint16_t)(twice >> offset % ROW);
}

static void lay_out_vector(Layout *layout, LayoutKey key, uint32_t count)
{
    uint32_t component = layout_component_size(key.type);
    layout->size = count * component;
    layout->alignment =
        has_trait(key, SCALAR_ALIGNED) ? component : component * (count == 3 ? 4 : count);
    if (count > 1 && has_trait(key, LOOSE_VECTORS))
        layout->straddles = (uint16_t)(0xFFFEU << (ROW - MIN(layout->size, ROW)));
}

static bool is_row_of_halves(const Type *whole, Layout item)
{
    const Type *inner = type_innermost(whole);
    return !item.stride && type_is_numeric(inner) && layout_component_size(inner) == 2;
}

/* Lays out `count` consecutive items, as the elements of an array or the vectors of a matrix are. A
 * count of zero is an unsized array. If the natural stride would make some item's vector cross a
 * row, the stride is rounded up to whole rows. */
static void repeat(Layouts *layouts, Layout *layout, LayoutKey key, Layout item, uint32_t count)
{
    layout->alignment = has_trait(key, STARTS_ROWS) ? MAX(item.alignment, ROW) : item.alignment;
    layout->stride = (uint32_t)round_up(MAX(item.size, 1), layout->alignment);
    for (;;) {
        layout->straddles = 0;
        for (uint32_t i = 0; i < MIN(count, ROW); i++)
            layout->straddles |= straddles_at(&item, (uint64_t)i * layout->stride);
        if (!(layout->straddles & 1) || layout->stride % ROW == 0)
            break;
        layout->stride = (uint32_t)round_up(layout->stride, ROW);
    }

    uint64_t size = (uint64_t)layout->stride * count;
    if (count && has_trait(key, OPEN_ARRAYS))
        size -= layout->stride - item.size;
    if (count && has_trait(key, LATE_HALVES) && is_row_of_halves(key.type, item))
        size += ROW / 2;
    layout->size = checked_size(layouts, size, key.type);
}

static void lay_out_matrix(Layouts *layouts, Layout *layout, LayoutKey key)
{
    const Type *type = key.type;
    uint32_t vectors = key.is_row_major ? type->rows : type->columns;
    uint32_t length = layout_vector_length(layout);
    bool is_thin = type->rows == 1 || type->columns == 1;
    if (is_thin && (vectors == 1 || !has_trait(key, OPEN_ARRAYS))) {
        lay_out_vector(layout, key, type_component_count(type));
        return;
    }

    Layout vector = {0};
    lay_out_vector(&vector, key, length);
    vector.straddles = 0;
    repeat(layouts, layout, key, vector, vectors);
    layout->is_matrix_array = is_thin || key.is_trimmed || type_scalar_class(type) != CLASS_FLOAT;
}

static void lay_out_array(Layouts *layouts, Layout *layout, LayoutKey key)
{
    LayoutKey element = key;
    element.type = type_indexed(layouts->context, key.type);
    layout->element = intern(layouts, element);
    repeat(layouts, layout, key, *layout->element, type_default_count(key.type));
}

static uint64_t matrix_end(const Layout *layout)
{
    return ((const InternedLayout *)layout)->matrix_end;
}

static uint64_t find_matrix_end(const Layout *layout)
{
    const Type *type = layout->type;
    if (type->kind == TYPE_MATRIX && layout->is_row_major && !layout->is_matrix_array)
        return (uint64_t)type->rows * layout->stride;
    if (type->kind == TYPE_ARRAY && !type_is_unsized(type) && matrix_end(layout->element))
        return (uint64_t)(type_default_count(type) - 1) * layout->stride +
               matrix_end(layout->element);

    uint64_t end = 0;
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++) {
        const LayoutField *field = &layout->fields[i];
        if (field->layout && matrix_end(field->layout))
            end = MAX(end, field->offset.value + matrix_end(field->layout));
    }
    return end;
}

static uint32_t widest_scalar(const Layout *layout)
{
    return layout ? ((const InternedLayout *)layout)->widest_scalar : 1;
}

static uint32_t find_widest_scalar(const Layout *layout)
{
    const Type *type = layout->type;
    if (type->kind == TYPE_ARRAY)
        return widest_scalar(layout->element);
    if (type->kind != TYPE_STRUCT)
        return type_is_numeric(type) ? layout_component_size(type) : layout->alignment;
    uint32_t size = 1;
    VEC_FOR (i, &type->record->fields)
        size = MAX(size, widest_scalar(layout->fields[i].layout));
    return size;
}

static const Layout *trimmed(Layouts *layouts, const Layout *layout)
{
    LayoutKey key = ((const InternedLayout *)layout)->key;
    key.is_trimmed = true;
    return intern(layouts, key);
}

static void report_overruled(Context *context, LayoutKey key, const Field *field)
{
    diag_warning(context, WARNING_IGNORED_ATTRIBUTES, field->loc,
                 "as in glslang, '%s' is %s-major because it is directly inside a ConstantBuffer",
                 field->name->text, key.is_row_major ? "row" : "column");
    diag_help(context, "to make it %s-major, declare it in a cbuffer",
              key.is_row_major ? "column" : "row");
}

/* Turns a struct's key into one with the matrix order and reach that apply to this field. */
static LayoutKey order_field(const Layouts *layouts, LayoutKey key, const Field *field)
{
    bool is_row_major = field->qualifiers & QUALIFIER_ROW_MAJOR;
    if (key.reach == REACH_MEMBERS && field->states_order && is_row_major != key.is_row_major)
        report_overruled(layouts->context, key, field);
    bool is_fixed = field->states_order || (key.type->record->states_order &&
                                            type_innermost(field->type)->kind == TYPE_MATRIX);
    if (key.reach == REACH_NONE || (key.reach == REACH_UNSTATED && is_fixed))
        key.is_row_major = is_row_major;
    if (key.reach == REACH_MEMBERS || (key.reach == REACH_NONE && field->states_order))
        key.reach = REACH_UNSTATED;
    return key;
}

static const Layout *field_layout(Layouts *layouts, LayoutKey key, const Field *field)
{
    if (field->type->kind == TYPE_SCALAR || field->type->kind == TYPE_VECTOR)
        return intern(layouts, (LayoutKey){.type = field->type, .rule = key.rule});
    if (!layout_takes_memory(field->type))
        return NULL;
    if (type_is_patches(field->type))
        diag_error(layouts->context, field->loc, "'%s' cannot be stored in a buffer",
                   type_spelling(layouts->context, field->type));

    key = order_field(layouts, key, field);
    key.type = field->type;
    if (type_innermost(field->type)->kind == TYPE_STRUCT)
        key.rule = schemes[key.rule].nested;
    key.is_trimmed = false;
    return intern(layouts, key);
}

static bool is_vector_like(const Layout *layout)
{
    return type_is_numeric(layout->type) && !layout->stride;
}

/* Rounds up, and avoids a division for a power of two. Only inline SPIR-V gives any other
 * alignment. */
static uint32_t aligned(uint32_t offset, uint32_t alignment)
{
    uint32_t below = alignment - 1;
    return alignment & below ? (uint32_t)round_up(offset, alignment) : (offset + below) & ~below;
}

/* The first offset at or after `end` that the member may have. `follows_rows` says that the member
 * before it is an array, matrix or struct whose last row may have room left. */
static Number next_offset(LayoutKey key, const Layout *member, uint32_t end, bool follows_rows)
{
    uint32_t alignment = member->alignment;
    if (has_trait(key, LOOSE_VECTORS) && is_vector_like(member) &&
        layout_component_size(member->type) <= 4)
        alignment = layout_component_size(member->type);

    uint32_t offset = aligned(end, alignment);
    if (straddles_at(member, offset) & 1)
        return (Number){.value = (uint32_t)round_up(offset, ROW), .reason = REASON_OFFSET_STRADDLE};

    Reason reason = end ? REASON_OFFSET_NEXT : REASON_OFFSET_FIRST;
    if (offset > end)
        reason = has_trait(key, STARTS_ROWS) && !is_vector_like(member) ? REASON_OFFSET_NEW_ROW
                                                                        : REASON_OFFSET_ALIGNED;
    else if (follows_rows && offset % ROW)
        reason = REASON_OFFSET_TAIL;
    return (Number){.value = offset, .reason = reason};
}

static void check_stated_offset(Context *context, LayoutKey key, const Field *field,
                                const Layout *member)
{
    bool is_loose =
        has_trait(key, SCALAR_ALIGNED) || (is_vector_like(member) && has_trait(key, LOOSE_VECTORS));
    uint32_t alignment = is_loose ? widest_scalar(member) : member->alignment;
    if (field->offset % alignment)
        diag_error(context, field->loc, "'%s' is at offset %u, which is not a multiple of %u",
                   field->name->text, field->offset, alignment);
    else if (straddles_at(member, field->offset) & 1)
        diag_error(context, field->loc, "at offset %u, '%s' would cross a 16-byte boundary",
                   field->offset, field->name->text);
}

static int compare_offsets(const void *left, const void *right)
{
    const LayoutField *a = *(LayoutField *const *)left;
    const LayoutField *b = *(LayoutField *const *)right;
    if (a->offset.value != b->offset.value)
        return a->offset.value < b->offset.value ? -1 : 1;
    return a < b ? -1 : a > b;
}

static void report_overlap(Context *context, LayoutKey key, const Layout *layout,
                           const LayoutField *earlier, const LayoutField *later)
{
    const Field *fields = key.type->record->fields.items;
    diag_error(context, later->offset.loc, "at offset %u, '%s' overlaps another member",
               later->offset.value, fields[later - layout->fields].name->text);
    diag_note(context, earlier->offset.loc, "'%s' takes bytes %u to %u",
              fields[earlier - layout->fields].name->text, earlier->offset.value,
              earlier->offset.value + earlier->layout->size - 1);
    if (has_trait(key, STARTS_ROWS) && !has_trait(key, OPEN_ARRAYS) &&
        !is_vector_like(earlier->layout))
        diag_help(context, "to put a member in the padding of another, pass -fvk-use-dx-layout%s",
                  advised_flag(context, ADVICE_ONLY_DXC));
}

/* Reports members that overlap, and trims a matrix that the next member overlaps only in Vulkan's
 * view (see matrix_end). */
static void check_overlaps(Layouts *layouts, Layout *layout, LayoutKey key, LayoutField *fields)
{
    VEC(LayoutField *) sorted = {0};
    VEC_FOR (i, &key.type->record->fields)
        if (fields[i].layout && fields[i].offset.reason != REASON_OFFSET_BIT_FIELD)
            VEC_PUSH(layouts->context, &sorted, &fields[i]);
    if (!sorted.count)
        return;
    qsort((void *)sorted.items, sorted.count, sizeof(LayoutField *), compare_offsets);

    for (uint32_t i = 1; i < sorted.count; i++) {
        LayoutField *earlier = sorted.items[i - 1];
        uint32_t room = sorted.items[i]->offset.value - earlier->offset.value;
        if (room < earlier->layout->size && !layouts->is_direct3d)
            report_overlap(layouts->context, key, layout, earlier, sorted.items[i]);
        else if (room < matrix_end(earlier->layout))
            earlier->layout = trimmed(layouts, earlier->layout);
    }
    if (key.is_trimmed)
        VEC_LAST(&sorted)->layout = trimmed(layouts, VEC_LAST(&sorted)->layout);
}

/* Places the members whose offsets are stated, and returns where they end. */
static uint32_t place_stated(Layouts *layouts, LayoutKey key, LayoutField *fields)
{
    uint64_t end = 0;
    VEC_FOR (i, &key.type->record->fields) {
        const Field *field = &key.type->record->fields.items[i];
        if (!field->has_offset || !fields[i].layout)
            continue;
        if (!layouts->is_direct3d)
            check_stated_offset(layouts->context, key, field, fields[i].layout);
        fields[i].offset = (Number){field->offset, REASON_OFFSET_STATED, field->loc};
        end = MAX(end, (uint64_t)field->offset + fields[i].layout->size);
    }
    return checked_size(layouts, end, key.type);
}

/* Where the next member may start, after a field that takes no memory. In a constant buffer, DXC
 * starts an empty struct on a new row, and gives a row to each element of an array of empty
 * structs. */
static uint32_t skip_empty(const Layouts *layouts, LayoutKey key, const Field *field,
                           uint32_t start)
{
    const Type *type = field->type;
    if (!has_trait(key, STARTS_ROWS) || type->holds || type->has_empty_array || field->has_offset ||
        type_innermost(type)->kind != TYPE_STRUCT ||
        has_rule(layouts->context, RULE_GLSLANG_PACKING))
        return start;
    uint64_t size = type->kind == TYPE_ARRAY ? ROW : 0;
    for (; type->kind == TYPE_ARRAY; type = type->element)
        size = checked_size(layouts, size * type_default_count(type), key.type);
    return checked_size(layouts, round_up(start, ROW) + size, key.type);
}

/* Places the other members from `end` on, and returns where they all end. */
static uint32_t place_rest(Layouts *layouts, LayoutKey key, LayoutField *fields, uint32_t end)
{
    const Record *record = key.type->record;
    const Layout *previous = NULL;
    /* Where the next member may start. Empty structs move this, but not `end`. */
    uint32_t start = end;
    VEC_FOR (i, &record->fields) {
        const Field *field = &record->fields.items[i];
        LayoutField *placed = &fields[i];
        if (!placed->layout) {
            start = skip_empty(layouts, key, field, start);
            continue;
        }
        if (i && field->bit_width && field->slot == field[-1].slot) {
            placed->offset = (Number){placed[-1].offset.value, REASON_OFFSET_BIT_FIELD, field->loc};
            continue;
        }
        if (!field->has_offset) {
            bool follows_rows =
                previous && has_trait(key, OPEN_ARRAYS) && !is_vector_like(previous);
            placed->offset = next_offset(key, placed->layout, start, follows_rows);
            placed->offset.loc = field->loc;
            if (start > end)
                placed->offset.reason = REASON_OFFSET_AFTER_EMPTY;
            else if (!previous && end)
                placed->offset.reason = REASON_OFFSET_AFTER_STATED;
        }
        uint64_t own_end = (uint64_t)placed->offset.value + placed->layout->size;
        start = end = checked_size(layouts, MAX(end, own_end), key.type);
        previous = placed->layout;
    }
    return end;
}

static void lay_out_struct(Layouts *layouts, Layout *layout, LayoutKey key)
{
    const Record *record = key.type->record;
    LayoutField *fields = NEW_ARRAY(layouts->context, LayoutField, record->fields.count);
    layout->fields = fields;
    VEC_FOR (i, &record->fields)
        fields[i].layout = field_layout(layouts, key, &record->fields.items[i]);

    /* In $Globals, members with no register go after all that have one. In any other struct, a
     * member follows the one declared before it. */
    uint32_t stated_end = place_stated(layouts, key, fields);
    uint32_t end = place_rest(layouts, key, fields, record->is_globals ? stated_end : 0);
    if (stated_end || (has_trait(key, OPEN_ARRAYS) && (key.is_trimmed || find_matrix_end(layout))))
        check_overlaps(layouts, layout, key, fields);

    layout->alignment = has_trait(key, STARTS_ROWS) ? ROW : 1;
    VEC_FOR (i, &record->fields) {
        if (!fields[i].layout)
            continue;
        layout->alignment = MAX(layout->alignment, fields[i].layout->alignment);
        layout->straddles |= straddles_at(fields[i].layout, fields[i].offset.value);
    }
    if (schemes[key.rule].sizing != key.rule && !stated_end) {
        LayoutKey sizing = {.type = key.type,
                            .rule = schemes[key.rule].sizing,
                            .reach = key.reach == REACH_NONE ? REACH_NONE : REACH_UNSTATED,
                            .is_row_major = key.is_row_major};
        end = MAX(end, intern(layouts, sizing)->size);
    }
    layout->size = has_trait(key, OPEN_STRUCTS) ? end : (uint32_t)round_up(end, layout->alignment);
}

static void lay_out(Layouts *layouts, Layout *layout, LayoutKey key)
{
    switch (type_is_long_vector(key.type) ? TYPE_ARRAY : key.type->kind) {
    case TYPE_SCALAR:
    case TYPE_VECTOR:
    case TYPE_ENUM: lay_out_vector(layout, key, key.type->columns); break;
    case TYPE_MATRIX: lay_out_matrix(layouts, layout, key); break;
    case TYPE_ARRAY: lay_out_array(layouts, layout, key); break;
    case TYPE_STRUCT: lay_out_struct(layouts, layout, key); break;
    case TYPE_SPIRV:
        layout->size = key.type->spirv->size;
        layout->alignment = MAX(key.type->spirv->alignment, 1);
        break;
    default: layout->size = layout->alignment = 8; /* a buffer pointer */
    }
}

static bool has_key(const void *item, const void *wanted)
{
    const LayoutKey *a = &((const InternedLayout *)item)->key;
    const LayoutKey *b = wanted;
    return a->type == b->type && a->rule == b->rule && a->is_row_major == b->is_row_major &&
           a->reach == b->reach && a->is_trimmed == b->is_trimmed;
}

static const Layout *intern(Layouts *layouts, LayoutKey key)
{
    /* Clear what cannot affect this type, so that equal layouts have equal keys. */
    TypeKind inner = type_innermost(key.type)->kind;
    if (inner != TYPE_STRUCT || (key.reach != REACH_ALL && !type_has_matrix(key.type)))
        key.reach = REACH_NONE;
    key.is_row_major &= key.reach != REACH_NONE || inner == TYPE_MATRIX;

    uint32_t hash = hash_combine(key.rule, (uintptr_t)key.type);
    InternedLayout *found = set_find(&layouts->interned, hash, has_key, &key);
    if (found)
        return &found->layout;

    found = NEW(layouts->context, InternedLayout);
    found->key = key;
    found->layout.type = key.type;
    found->layout.rule = schemes[key.rule].name;
    found->layout.is_row_major = key.is_row_major && inner == TYPE_MATRIX;
    lay_out(layouts, &found->layout, key);
    found->matrix_end = find_matrix_end(&found->layout);
    found->widest_scalar = find_widest_scalar(&found->layout);
    set_add(layouts->context, &layouts->interned, hash, found);
    return &found->layout;
}

Layouts *layouts_new(Context *context)
{
    Layouts *layouts = NEW(context, Layouts);
    layouts->context = context;
    layouts->options = context->options;
    return layouts;
}

Layouts *layouts_of_direct3d(Context *context)
{
    Layouts *layouts = layouts_new(context);
    layouts->is_direct3d = true;
    return layouts;
}

static LayoutKey key_of(const Layouts *layouts, const Type *type, Qualifiers qualifiers,
                        MemoryKind kind)
{
    uint32_t packing = layouts->is_direct3d ? PACKING_DX : layouts->options->resources.packing;
    if (packing == PACKING_DEFAULT && has_rule(layouts->context, RULE_GLSLANG_PACKING))
        packing = GLSLANG_PACKING;
    return (LayoutKey){.type = type,
                       .rule = schemes_by_memory[kind][packing],
                       .is_row_major = qualifiers & QUALIFIER_ROW_MAJOR};
}

const Layout *layout_of(Layouts *layouts, const Type *type, Qualifiers qualifiers, MemoryKind kind)
{
    LayoutKey key = key_of(layouts, type, qualifiers, kind);
    /* In a byte-address buffer one flag decides the order of every matrix. */
    if (kind == MEMORY_RAW) {
        key.is_row_major = layouts->options->resources.legacy_matrix_order;
        key.reach = REACH_ALL;
    }
    return intern(layouts, key);
}

const Layout *layout_of_contents(Layouts *layouts, const Type *contents, const Type *buffer,
                                 MemoryKind kind)
{
    LayoutKey key = key_of(layouts, contents, buffer->element_qualifiers, kind);
    if (has_rule(layouts->context, RULE_INHERITED_ORDER))
        key.reach = type_is_family(buffer, FAMILY_CONSTANTS) ? REACH_MEMBERS : REACH_UNSTATED;
    return intern(layouts, key);
}

static bool are_same_fields(const Layout *a, const Layout *b)
{
    const Record *left = a->type->record;
    const Record *right = b->type->record;
    if (left->fields.count != right->fields.count)
        return false;
    VEC_FOR (i, &left->fields)
        if (left->fields.items[i].name != right->fields.items[i].name ||
            a->fields[i].offset.value != b->fields[i].offset.value ||
            !layout_is_same(a->fields[i].layout, b->fields[i].layout))
            return false;
    return true;
}

bool layout_is_same(const Layout *a, const Layout *b)
{
    if (!a || !b || a == b)
        return a == b;
    if (a->type->kind != b->type->kind || a->size != b->size || a->stride != b->stride ||
        a->is_row_major != b->is_row_major)
        return false;
    if (a->type->kind == TYPE_STRUCT)
        return are_same_fields(a, b);
    if (a->type->kind == TYPE_ARRAY)
        return layout_is_same(a->element, b->element);
    return a->type->scalar == b->type->scalar && a->type->rows == b->type->rows;
}
