/* Transform feedback. --stream-output takes Direct3D's text form, one declaration for each stream:
 *
 *     declaration = [ item ] { ";" [ item ] }
 *     item        = [ buffer ":" ] ( semantic | "$SKIP" ) [ "." mask ]
 *
 * Direct3D can capture any components of an output, but Vulkan only whole variables. So an item
 * that covers a whole output decorates that output, and any other gets a new output, a Copy, for
 * each run of consecutive components in its mask. */
#include "mapping/interface/pipeline.h"
#include "mapping/interface/rows.h"

#include <string.h>

typedef struct {
    Context *context;
    Entry *entry;
    uint8_t stream;
    const char *next;
    RowIndex rows; /* of this stream */
    struct {
        bool is_used, has_doubles;
        uint8_t stream;
        uint32_t size;
    } buffers[CAPTURE_BUFFER_COUNT];
} Capturer;

typedef struct {
    uint32_t buffer;
    const Name *name; /* null for a gap */
    uint32_t mask;    /* a bit for each component; zero for all */
} CaptureItem;

static void skip_blanks(Capturer *c)
{
    c->next += strspn(c->next, " \t\r\n");
}

static bool is_name_character(char c)
{
    return (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z') || ascii_is_digit(c) || c == '_' ||
           c == '$';
}

static bool expected(const Capturer *c, const char *what)
{
    if (*c->next)
        diag_error(c->context, NO_LOC, "--stream-output: expected %s at '%s'", what, c->next);
    else
        diag_error(c->context, NO_LOC, "--stream-output: expected %s at the end", what);
    diag_help(c->context, "a declaration looks like \"0:SV_Position; 0:$SKIP.x; 1:TEXCOORD1.xy\"");
    return false;
}

static bool parse_mask(Capturer *c, uint32_t *mask)
{
    static const char letters[] = "xyzwrgba";
    do {
        const char *letter = *c->next ? strchr(letters, ascii_lower(*c->next)) : NULL;
        uint32_t bit = letter ? 1U << (letter - letters) % 4 : 0;
        if (bit <= *mask)
            return expected(c, "components in the order x, y, z, w");
        *mask |= bit;
        c->next++;
    } while (is_name_character(*c->next));
    return true;
}

static bool parse_item(Capturer *c, CaptureItem *item)
{
    if (ascii_is_digit(*c->next)) {
        item->buffer = (uint32_t)(*c->next - '0');
        const char *colon = c->next + 1 + strspn(c->next + 1, " \t");
        if (item->buffer >= CAPTURE_BUFFER_COUNT || *colon != ':')
            return expected(c, "a buffer from 0 to 3 and a colon");
        c->next = colon + 1;
        skip_blanks(c);
    }

    const char *start = c->next;
    while (is_name_character(*c->next))
        c->next++;
    if (c->next == start)
        return expected(c, "a semantic");
    item->name = name_intern(c->context, start, (size_t)(c->next - start));
    if (ascii_equal_any_case(item->name->text, "$SKIP"))
        item->name = NULL;

    if (*c->next == '.') {
        c->next++;
        if (!parse_mask(c, &item->mask))
            return false;
    }
    skip_blanks(c);
    return !*c->next || *c->next == ';' || expected(c, "';'");
}

static void index_rows(Capturer *c)
{
    c->rows = (RowIndex){0};
    VEC_FOR (i, &c->entry->elements) {
        Element *element = c->entry->elements.items[i];
        if (sig_point_is_output(element->point) && element->stream == c->stream)
            row_index_add(c->context, &c->rows, element);
    }
}

static void report_unknown(const Capturer *c, const Name *name)
{
    diag_error(c->context, c->entry->loc,
               "--stream-output captures '%s', which stream %u does not hold", name->text,
               c->stream);
    Speller speller = {.word = name->text};
    VEC_FOR (i, &c->entry->elements) {
        const Element *element = c->entry->elements.items[i];
        if (sig_point_is_output(element->point) && element->semantic.name &&
            element->stream == c->stream)
            speller_offer(&speller, element->semantic.spelling->text);
    }
    diag_suggest(c->context, &speller);
}

/* Whether the element's own variable holds just these components, as the shader wrote them. */
static bool can_capture_in_place(const Capturer *c, const Element *element, uint32_t count)
{
    const Varying *varying = element->varying;
    bool is_flipped =
        varying_is(varying, SpvBuiltInPosition) && c->context->options->varyings.invert_y;
    return count == element->type->leaf_count && count == varying->type->leaf_count &&
           !varying->xfb_buffer.reason && !is_flipped &&
           format_width(type_format(type_innermost(varying->type))) >= 32;
}

/* Adds an output that repeats some of the element's components. As in Direct3D, 16-bit numbers are
 * captured as 32 bits. */
static Varying *add_copy(const Capturer *c, Element *element, uint32_t first, uint32_t count)
{
    const Type *stored = type_innermost(element->varying->type);
    ScalarKind scalar = stored->scalar;
    if (format_width(type_format(stored)) < 32)
        scalar = scalar == SCALAR_FLOAT16 ? SCALAR_FLOAT
                 : scalar == SCALAR_INT16 ? SCALAR_INT
                                          : SCALAR_UINT;

    Varying *varying = entry_add_varying(c->context, c->entry, element->point,
                                         type_scalar_or_vector(c->context, scalar, count));
    varying->element = element;
    varying->ordinary = REASON_ORDINARY_CAPTURE;
    varying->stream = c->stream;
    VEC_PUSH(c->context, &element->copies, (Copy){varying, first});
    return varying;
}

static void capture_run(Capturer *c, uint32_t buffer, Element *element, uint32_t first,
                        uint32_t count)
{
    Varying *varying = can_capture_in_place(c, element, count) ? element->varying
                                                               : add_copy(c, element, first, count);
    uint32_t width = format_width(type_format(type_innermost(varying->type))) / 8;
    uint32_t offset = c->buffers[buffer].size;
    if (offset % width) {
        diag_error(c->context, element->loc,
                   "'%s' would be captured at offset %u, which is no multiple of 8",
                   varying_label(varying), offset);
        diag_help(c->context, "put '$SKIP.x' before it");
    }
    varying->xfb_buffer = (Number){buffer, REASON_CAPTURE_DECLARED, element->loc};
    varying->xfb_offset = (Number){offset, REASON_CAPTURE_DECLARED, element->loc};
    c->buffers[buffer].size += count * width;
    c->buffers[buffer].has_doubles |= width == 8;
}

static void capture(Capturer *c, const CaptureItem *item)
{
    const OutputRow *row = row_find(&c->rows, semantic_parse(c->context, item->name).key);
    if (!row) {
        report_unknown(c, item->name);
        return;
    }

    uint32_t width = row_type(c->context, row->element->type)->leaf_count;
    uint32_t mask = item->mask ? item->mask : (1U << width) - 1;
    if (mask >> width) {
        diag_error(c->context, row->element->loc,
                   "--stream-output captures more of '%s' than a '%s' has", item->name->text,
                   type_spelling(c->context, row_type(c->context, row->element->type)));
        return;
    }
    for (uint32_t start = 0; start < width; start++) {
        uint32_t count = 0;
        while (mask >> (start + count) & 1)
            count++;
        if (count)
            capture_run(c, item->buffer, row->element, row->index * width + start, count);
        start += count;
    }
}

static void apply_item(Capturer *c, const CaptureItem *item)
{
    uint8_t other = c->buffers[item->buffer].stream;
    if (c->buffers[item->buffer].is_used && other != c->stream) {
        diag_error(c->context, NO_LOC, "--stream-output sends streams %u and %u to buffer %u",
                   other, c->stream, item->buffer);
        diag_help(c->context, "a buffer holds one stream; write another's number before each "
                              "semantic, as in '1:COLOR'");
    }
    c->buffers[item->buffer].is_used = true;
    c->buffers[item->buffer].stream = c->stream;

    if (item->name) {
        capture(c, item);
        return;
    }
    for (uint32_t mask = item->mask ? item->mask : 0xF; mask; mask &= mask - 1)
        c->buffers[item->buffer].size += 4;
}

static void apply_declaration(Capturer *c, const char *declaration)
{
    index_rows(c);
    c->next = declaration;
    for (c->next += strspn(c->next, "; \t\r\n"); *c->next; c->next += strspn(c->next, "; \t\r\n")) {
        CaptureItem item = {0};
        if (!parse_item(c, &item))
            return;
        apply_item(c, &item);
        LIMIT_CHECK(c->context, LOCATIONS, c->entry->varyings.count / 2, c->entry->loc);
    }
}

static void choose_stride(const Capturer *c, uint32_t buffer, uint32_t stated)
{
    uint32_t size = c->buffers[buffer].size;
    uint32_t stride = stated ? stated : size;
    uint32_t alignment = c->buffers[buffer].has_doubles ? 8 : 4;
    if (stride < size)
        diag_error(c->context, NO_LOC, "buffer %u has a stride of %u bytes, but a vertex takes %u",
                   buffer, stride, size);
    else if (stride % alignment)
        diag_error(c->context, NO_LOC,
                   "buffer %u has a stride of %u bytes, which is no multiple of %u", buffer, stride,
                   alignment);
    c->entry->xfb_strides[buffer] = size ? stride : 0;
}

static void apply_to_entry(Context *context, Entry *entry)
{
    const VaryingOptions *options = &context->options->varyings;
    if (!options->stream_output[0] || entry_find_mode(entry, SpvExecutionModeXfb))
        return;
    if (entry->stage != STAGE_VERTEX && entry->stage != STAGE_DOMAIN &&
        entry->stage != STAGE_GEOMETRY) {
        diag_error(context, entry->loc,
                   "--stream-output needs a vertex, domain or geometry shader");
        return;
    }

    Capturer c = {.context = context, .entry = entry};
    for (; c.stream < STREAM_COUNT && options->stream_output[c.stream]; c.stream++)
        apply_declaration(&c, options->stream_output[c.stream]);
    for (uint32_t buffer = 0; buffer < CAPTURE_BUFFER_COUNT; buffer++)
        choose_stride(&c, buffer, options->stream_output_strides[buffer]);
    entry_set_flag(context, entry, SpvExecutionModeXfb);
}

void apply_stream_output(Interface *interface)
{
    VEC_FOR (i, &interface->entries)
        apply_to_entry(interface->context, interface->entries.items[i]);
}
