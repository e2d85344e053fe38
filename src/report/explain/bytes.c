/* Divides a buffer's layout into spans of bytes for `hlspv explain`: its members, their parts, and
 * the padding at every depth. The layout is walked in order of offset, and any gap between the end
 * of one span and the start of the next becomes padding. */
#include "report/explain/explanation.h"

#include <stdlib.h>

/* An array of more than MOST_SHOWN_ELEMENTS shows its first element, and one span for the rest.
 * Once a report has LONG_REPORT spans, every array is shortened in that way. */
enum { MOST_SHOWN_ELEMENTS = 4, LONG_REPORT = 1024 };

typedef struct {
    Context *context;
    ExplainedItem *item;
    uint32_t end;    /* the first byte that no span covers yet */
    uint32_t *total; /* of spans, in the whole report */
} ByteSurvey;

static void survey(ByteSurvey *s, const Layout *layout, ByteSpan span);

static void pad_to(ByteSurvey *s, uint32_t offset, uint32_t depth)
{
    if (offset <= s->end)
        return;
    VEC_PUSH(s->context, &s->item->spans,
             (ByteSpan){.offset = s->end, .size = offset - s->end, .depth = depth});
    s->end = offset;
}

static void add_span(ByteSurvey *s, ByteSpan span)
{
    LIMIT_CHECK(s->context, REPORTED_MEMBERS, ++*s->total, span.loc);
    pad_to(s, span.offset, span.depth);
    if (span.size)
        VEC_PUSH(s->context, &s->item->spans, span);
    if (!span.is_divided)
        s->end = MAX(s->end, span.offset + span.size);
}

static const char *stored_type(Context *context, const Layout *layout)
{
    const char *type = type_spelling(context, layout->type);
    if (layout->type->kind == TYPE_ARRAY)
        return string_format(context, "%s, an element every %u bytes", type, layout->stride);
    if (layout->type->kind == TYPE_MATRIX && layout->stride)
        return string_format(context, "%s, a %s every %u bytes", type,
                             layout->is_row_major ? "row" : "column", layout->stride);
    return type;
}

/* Whether the layout holds a struct or padding, and so is worth dividing into smaller spans. */
static bool has_parts_to_show(const Layout *layout)
{
    const Type *type = layout->type;
    if (type->kind == TYPE_ARRAY)
        return layout->stride > layout->element->size || has_parts_to_show(layout->element);
    if (type->kind == TYPE_MATRIX)
        return layout->stride > layout_vector_length(layout) * layout_component_size(type);
    return type->kind == TYPE_STRUCT;
}

static ByteSpan part_of(ByteSpan whole, uint32_t offset, const char *member)
{
    return (ByteSpan){.offset = whole.offset + offset,
                      .member = member,
                      .loc = whole.loc,
                      .depth = whole.depth + (*whole.member != '\0')};
}

static int compare_offsets(const void *left, const void *right)
{
    const LayoutField *a = *(const LayoutField *const *)left;
    const LayoutField *b = *(const LayoutField *const *)right;
    if (a->offset.value != b->offset.value)
        return a->offset.value < b->offset.value ? -1 : 1;
    return (a > b) - (a < b);
}

/* packoffset may put the fields in any order. */
static void survey_fields(ByteSurvey *s, const Layout *layout, ByteSpan whole)
{
    const Record *record = layout->type->record;
    const LayoutField **order = NEW_ARRAY(s->context, const LayoutField *, record->fields.count);
    VEC_FOR (i, &record->fields)
        order[i] = &layout->fields[i];
    qsort((void *)order, record->fields.count, sizeof *order, compare_offsets);
    VEC_FOR (i, &record->fields) {
        const LayoutField *place = order[i];
        const Field *field = &record->fields.items[place - layout->fields];
        if (!place->layout || !field->name)
            continue;
        ByteSpan span = part_of(whole, place->offset.value,
                                string_format(s->context, "%s%s%s", whole.member,
                                              *whole.member ? "." : "", field->name->text));
        bool follows_padding = s->item->spans.count && !VEC_LAST(&s->item->spans).member;
        span.reason = place->offset.reason == REASON_OFFSET_NEXT && follows_padding
                          ? REASON_OFFSET_PAST_PADDING
                          : place->offset.reason;
        span.loc = field->loc;
        survey(s, place->layout, span);
    }
}

static void survey_elements(ByteSurvey *s, const Layout *layout, ByteSpan whole)
{
    uint32_t count = type_default_count(layout->type);
    uint32_t shown = count <= MOST_SHOWN_ELEMENTS && *s->total < LONG_REPORT ? count : 1;
    for (uint32_t i = 0; i < shown; i++)
        survey(s, layout->element,
               part_of(whole, i * layout->stride,
                       string_format(s->context, "%s[%u]", whole.member, i)));
    if (shown >= count)
        return;
    ByteSpan rest = part_of(whole, layout->stride,
                            string_format(s->context, "%s[1 to %u]", whole.member, count - 1));
    rest.size = layout->size - layout->stride;
    rest.type = "each like the first";
    add_span(s, rest);
}

static void survey_vectors(ByteSurvey *s, const Layout *layout, ByteSpan whole)
{
    const Type *type = layout->type;
    uint32_t length = layout_vector_length(layout);
    for (uint32_t i = 0; i < type_component_count(type) / length; i++) {
        ByteSpan vector = part_of(whole, i * layout->stride,
                                  string_format(s->context, "%s, %s %u", whole.member,
                                                layout->is_row_major ? "row" : "column", i));
        vector.size = length * layout_component_size(type);
        vector.type =
            type_spelling(s->context, type_scalar_or_vector(s->context, type->scalar, length));
        add_span(s, vector);
    }
}

/* The buffer's own struct has an empty name, and no span. */
static void survey(ByteSurvey *s, const Layout *layout, ByteSpan span)
{
    span.size = layout->size;
    span.type = stored_type(s->context, layout);
    span.is_divided = has_parts_to_show(layout);
    if (*span.member)
        add_span(s, span);
    if (!span.is_divided)
        return;
    if (layout->type->kind == TYPE_STRUCT)
        survey_fields(s, layout, span);
    else if (layout->type->kind == TYPE_ARRAY)
        survey_elements(s, layout, span);
    else
        survey_vectors(s, layout, span);
    pad_to(s, span.offset + span.size, part_of(span, 0, NULL).depth);
}

/* Of an unsized array, one element is shown. */
void explain_bytes(Context *context, ExplainedItem *item, const Layout *layout, uint32_t *total)
{
    ByteSurvey s = {.context = context, .item = item, .total = total};
    bool repeats = layout->type->kind == TYPE_ARRAY;
    survey(&s, repeats ? layout->element : layout,
           (ByteSpan){.member = repeats ? "[i]" : "", .loc = item->loc});
    if (repeats)
        pad_to(&s, layout->stride, 0);
}
