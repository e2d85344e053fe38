/* Turns a buffer's Layout into host structs of plain arrays and explicit padding.
 *
 * An element of an array or a matrix normally takes its whole stride, padding included. But
 * Direct3D's layout may put the next member in the padding of the last element, as `b` is in
 * `float3 a[3]; float b;`. That last element then becomes a shorter member of its own, `a_last`. A
 * struct whose padding is used in this way gets a shorter variant. */
#include "report/host/host.h"

#include <stdlib.h>
#include <string.h>

/* The list of host structs for one HLSL name, which needs one for each layout and size that it
 * occurs in. */
typedef struct Variant {
    const Layout *layout;
    const HostStruct *record;
    const struct Variant *next;
} Variant;

/* A struct that is being made. */
typedef struct {
    Host *host;
    HostStruct *record;
    Map names;
} StructDraft;

static const HostStruct *struct_of(Host *host, const char *name, const char *remark,
                                   const Layout *layout, uint32_t size);

static bool is_repeated(const Layout *layout)
{
    return layout->type->kind == TYPE_ARRAY ||
           (layout->type->kind == TYPE_MATRIX && layout->stride);
}

static uint32_t repetitions(const Layout *layout)
{
    const Type *type = layout->type;
    return type->kind == TYPE_ARRAY ? type_default_count(type)
                                    : type_component_count(type) / layout_vector_length(layout);
}

/* The layout's size, with the padding at its end. */
static uint32_t full_size(const Layout *layout)
{
    if (is_repeated(layout))
        return repetitions(layout) * layout->stride;
    bool is_struct = layout->type->kind == TYPE_STRUCT;
    return is_struct ? (uint32_t)round_up(layout->size, layout->alignment) : layout->size;
}

static void wrap_in_array(Host *host, HostMember *member, uint32_t length)
{
    Words lengths = {0};
    VEC_PUSH(host->context, &lengths, length);
    VEC_FOR (i, &member->lengths)
        VEC_PUSH(host->context, &lengths, member->lengths.items[i]);
    member->lengths = lengths;
    member->size *= length;
}

static HostMember numbers(Host *host, ScalarFormat format, uint32_t count)
{
    HostMember member = {.format = format == FORMAT_BOOL ? FORMAT_U32 : format};
    member.size = format_width(member.format) / 8;
    if (count > 1)
        wrap_in_array(host, &member, count);
    return member;
}

static const char *type_word(Host *host, const Type *type)
{
    bool is_unnamed = type->kind == TYPE_STRUCT && !type->record->name;
    return is_unnamed ? "unnamed" : type_spelling(host->context, type);
}

static HostMember record_member(Host *host, const Layout *layout, uint32_t size)
{
    const char *name = type_word(host, layout->type);
    if (layout->type->kind != TYPE_STRUCT)
        name = string_format(host->context, "%s in %u", name, size);
    return (HostMember){.record = struct_of(host, name, NULL, layout, size), .size = size};
}

static HostMember whole_member(Host *host, const Layout *layout);

/* One element of an array, or one stored vector of a matrix, as long as the stride. */
static HostMember repeated_part(Host *host, const Layout *layout)
{
    const Type *type = layout->type;
    if (type->kind == TYPE_MATRIX)
        return numbers(host, type_format(type), layout->stride / layout_component_size(type));
    if (full_size(layout->element) == layout->stride)
        return whole_member(host, layout->element);
    return record_member(host, layout->element, layout->stride);
}

static HostMember whole_member(Host *host, const Layout *layout)
{
    const Type *type = layout->type;
    if (is_repeated(layout)) {
        HostMember member = repeated_part(host, layout);
        wrap_in_array(host, &member, repetitions(layout));
        return member;
    }
    if (type->kind == TYPE_STRUCT)
        return record_member(host, layout, full_size(layout));
    if (type_is_numeric(type))
        return numbers(host, type_format(type), type_component_count(type));
    if (!type_is_family(type, FAMILY_POINTER))
        return numbers(host, FORMAT_U8, layout->size);
    if (type->element->kind == TYPE_STRUCT)
        VEC_PUSH(host->context, &host->pointees,
                 layout_of(host->layouts, type->element, type->element_qualifiers, MEMORY_STORAGE));
    return numbers(host, FORMAT_U64, 1);
}

static void pad_to(StructDraft *d, uint32_t offset)
{
    HostStruct *record = d->record;
    if (offset <= record->size)
        return;
    HostMember padding = {.format = FORMAT_U8, .offset = record->size, .size = 1};
    wrap_in_array(d->host, &padding, offset - record->size);
    padding.name = host_claim_name(
        d->host, &d->names, string_format(d->host->context, "padding_at_%u", padding.offset));
    VEC_PUSH(d->host->context, &record->members, padding);
    record->size = offset;
}

/* Appends a member that has the name, offset and remark of `header`, and the type of `member`. */
static void append(StructDraft *d, HostMember header, HostMember member)
{
    HostStruct *record = d->record;
    LIMIT_CHECK(d->host->context, REPORTED_MEMBERS, ++d->host->member_count, NO_LOC);
    pad_to(d, header.offset);
    member.name = header.name;
    member.offset = header.offset;
    member.remark = header.remark;
    VEC_PUSH(d->host->context, &record->members, member);
    record->size += member.size;
    record->alignment = MAX(record->alignment, member.record ? member.record->alignment
                                                             : format_width(member.format) / 8);
}

/* Adds a member that must fit in `room` bytes, and splits off its last element if its padding does
 * not. */
static void add_member(StructDraft *d, HostMember header, const Layout *layout, uint32_t room)
{
    Host *host = d->host;
    if (full_size(layout) <= room) {
        append(d, header, whole_member(host, layout));
        return;
    }
    if (!is_repeated(layout)) {
        append(d, header, record_member(host, layout, layout->size));
        return;
    }

    HostMember last = header;
    uint32_t leading = repetitions(layout) - 1;
    if (leading) {
        HostMember member = repeated_part(host, layout);
        wrap_in_array(host, &member, leading);
        append(d, header, member);
        last.name =
            host_claim_name(host, &d->names, string_format(host->context, "%s_last", header.name));
        last.offset += member.size;
        last.remark = "its last element, whose padding the next member uses";
        room -= member.size;
    }
    if (layout->element)
        add_member(d, last, layout->element, room);
    else
        append(d, last, numbers(host, type_format(layout->type), layout_vector_length(layout)));
}

static const char *remark_on(Host *host, const Layout *layout)
{
    const char *type = type_word(host, layout->type);
    while (layout->element)
        layout = layout->element;
    if (is_repeated(layout))
        return string_format(host->context, "%s, as %s", type,
                             layout->is_row_major ? "[row][column]" : "[column][row]");
    return type;
}

/* Bit fields share one integer, which has the first one's name. */
static void add_bit_constants(StructDraft *d, const Field *field)
{
    const char *subject =
        string_format(d->host->context, "%s_%s", d->record->name + strlen(d->host->prefix),
                      field->name ? field->name->text : "unnamed");
    host_add_constant(d->host, subject, "SHIFT", field->bit_offset);
    host_add_constant(d->host, subject, "BITS", field->bit_width);
}

typedef struct {
    HostMember header;
    const Layout *layout;
} PendingMember;

static int compare_offsets(const void *left, const void *right)
{
    uint32_t a = ((const PendingMember *)left)->header.offset,
             b = ((const PendingMember *)right)->header.offset;
    return (a > b) - (a < b);
}

/* The names from the shader are claimed first, so that a generated name, such as that of padding,
 * never forces one of them to change. */
static void add_fields(StructDraft *d, const Layout *layout, uint32_t size)
{
    const Record *record = layout->type->record;
    VEC(PendingMember) pending = {0};
    VEC_FOR (i, &record->fields) {
        const Field *field = &record->fields.items[i];
        const LayoutField *stored = &layout->fields[i];
        if (field->bit_width)
            add_bit_constants(d, field);
        if (!stored->layout || !stored->layout->size ||
            stored->offset.reason == REASON_OFFSET_BIT_FIELD)
            continue;
        bool is_base = i == 0 && record->has_base;
        HostMember header = {
            .name = is_base
                        ? NULL
                        : host_claim_name(d->host, &d->names, field->name ? field->name->text : ""),
            .offset = stored->offset.value,
            .remark = field->bit_width ? "bit fields" : remark_on(d->host, stored->layout)};
        VEC_PUSH(d->host->context, &pending, (PendingMember){header, stored->layout});
    }
    if (pending.count && !pending.items[0].header.name)
        pending.items[0].header.name = host_claim_name(d->host, &d->names, "base");
    if (pending.count)
        qsort(pending.items, pending.count, sizeof(PendingMember), compare_offsets);
    VEC_FOR (i, &pending) {
        const PendingMember *member = &pending.items[i];
        uint32_t end = i + 1 < pending.count ? member[1].header.offset : size;
        add_member(d, member->header, member->layout, end - member->header.offset);
    }
}

/* Finds or makes the host struct of `size` bytes for a layout. If the layout is not a struct's, it
 * becomes a single member named `value`. */
static const HostStruct *struct_of(Host *host, const char *name, const char *remark,
                                   const Layout *layout, uint32_t size)
{
    Context *context = host->context;
    const Name *key = name_of(context, name);
    for (const Variant *known = map_get(&host->known, key); known; known = known->next) {
        if (known->record->size == size && layout_is_same(known->layout, layout))
            return known->record;
    }

    StructDraft d = {.host = host, .record = NEW(context, HostStruct)};
    const char *full = string_format(context, "%s%s", host->prefix, host_identifier(context, name));
    *d.record = (HostStruct){host_claim_name(host, &host->names, full), remark, .alignment = 1};
    if (layout->type->kind == TYPE_STRUCT)
        add_fields(&d, layout, size);
    else
        add_member(&d, (HostMember){.name = "value", .remark = remark_on(host, layout)}, layout,
                   size);
    pad_to(&d, size);
    d.record->is_packed = size % d.record->alignment;
    if (d.record->is_packed)
        d.record->alignment = size & (0 - size); /* the lowest set bit */

    Variant variant = {layout, d.record, map_get(&host->known, key)};
    map_put(context, &host->known, key, arena_copy(context, &variant, sizeof variant));
    VEC_PUSH(context, &host->structs, d.record);
    return d.record;
}

void host_add_buffer(Host *host, const char *name, const char *remark, const Layout *layout)
{
    bool repeats = layout->type->kind == TYPE_ARRAY;
    const Layout *contents = repeats ? layout->element : layout;
    if (contents->size)
        struct_of(host, name, remark, contents, repeats ? layout->stride : full_size(layout));
    while (host->pointees.count) {
        const Layout *pointee = VEC_POP(&host->pointees);
        if (pointee->size)
            whole_member(host, pointee);
    }
}
