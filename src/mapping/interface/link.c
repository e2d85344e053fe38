/* Links two neighbouring stages, a producer and a consumer, by matching semantics as Direct3D does,
 * and then gives both ends the same locations, which is how Vulkan matches them. Rows are matched
 * one by one, so `float4 uv[2] : TEXCOORD0` may feed separate inputs TEXCOORD0 and TEXCOORD1, or
 * the reverse, and the order and nesting of the structs do not matter. */
#include "mapping/interface/choice.h"
#include "mapping/interface/locations.h"
#include "mapping/interface/pipeline.h"
#include "mapping/interface/rows.h"

#include <string.h>

typedef struct {
    Context *context;
    Entry *producer, *consumer;
    RowIndex rows[2]; /* the producer's outputs, indexed by `is_patch` */
} Linker;

static const char *row_label(Context *context, const Element *element, uint32_t row)
{
    if (!element->semantic.name)
        return element->path;
    return semantic_advance(context, element->semantic, row).spelling->text;
}

static void report_unwritten(const Linker *k, const Element *input, uint32_t row)
{
    const char *label = row_label(k->context, input, row);
    const char *stage = stage_name(k->producer->stage);
    diag_error(k->context, input->loc,
               "the %s shader reads '%s', which the %s shader does not write",
               stage_name(k->consumer->stage), label, stage);
    diag_note(k->context, k->producer->loc, "here is the %s shader", stage);

    Speller speller = {.word = label};
    VEC_FOR (i, &k->producer->elements) {
        const Element *output = k->producer->elements.items[i];
        if (!sig_point_is_output(output->point) || !output->semantic.name)
            continue;
        if (output->semantic.key != input->semantic.key)
            speller_offer(&speller, output->semantic.spelling->text);
        else if (output->stream)
            diag_note(k->context, output->loc,
                      "only stream 0 reaches the rasterizer, and this is in stream %u",
                      output->stream);
        else
            diag_note(k->context, output->loc, "it has that semantic as a %s",
                      sig_point_name(output->point));
    }
    diag_suggest(k->context, &speller);
}

/* As in Direct3D, an input may read only the first components of an output. Vulkan wants the same
 * type at both ends, so the input's variable grows to the output's width. Returns whether it
 * did. */
static bool widen_input(const Linker *k, const Feed *feed)
{
    const Type *written = row_type(k->context, feed->from->type), *read = feed->to->type;
    Varying *input = feed->to->varying;
    if (read != row_type(k->context, read) || type_format(written) != type_format(read) ||
        read->leaf_count >= written->leaf_count)
        return false;
    input->type = type_with_scalar(k->context, written, input->type->scalar);
    return true;
}

static bool check_row_types(const Linker *k, const Feed *feed)
{
    Context *context = k->context;
    const Type *written = row_type(context, feed->from->type);
    const Type *read = row_type(context, feed->to->type);
    if (type_format(written) == type_format(read) && written->leaf_count == read->leaf_count)
        return true;
    diag_error(context, feed->to->loc, "the %s shader reads '%s' as a '%s'",
               stage_name(k->consumer->stage), row_label(context, feed->to, feed->to_row),
               type_spelling(context, read));
    diag_note(context, feed->from->loc, "but the %s shader writes a '%s'",
              stage_name(k->producer->stage), type_spelling(context, written));
    return false;
}

/* An output such as SV_RenderTargetArrayIndex is a built-in only if the rasterizer reads it. A
 * later shader stage reads it from a location. */
static void make_ordinary(Varying *output, const Varying *input)
{
    output->builtin = (Number){0};
    output->ordinary = REASON_ORDINARY_LINKED;
    output->type = input->type;
}

static void match_ordinary(const Linker *k, const Element *input)
{
    Varying *varying = input->varying;
    const Element *previous = NULL;
    for (uint32_t i = 0; i < row_count(input->type); i++) {
        const OutputRow *row = NULL;
        if (input->semantic.name)
            row = row_find(&k->rows[varying->is_patch],
                           semantic_advance(k->context, input->semantic, i).key);
        if (!row || varying_is_packed(row->element->varying)) {
            report_unwritten(k, input, i);
            return;
        }
        if (row->element == previous)
            continue;

        Feed feed = {row->element, input, row->index, i};
        if (!widen_input(k, &feed) && !check_row_types(k, &feed))
            return;
        if (varying_is_builtin(row->element->varying))
            make_ordinary(row->element->varying, varying);
        varying->is_per_primitive = row->element->varying->is_per_primitive;
        VEC_PUSH(k->context, &k->consumer->feeds, feed);
        previous = row->element;
    }
}

/* The consumer may declare only some of the clip or cull distances, so its variable takes the type
 * and offsets of the producer's array. */
static void match_distance(const Linker *k, Element *input)
{
    const OutputRow *row = row_find(&k->rows[0], input->semantic.key);
    if (!row || !varying_is(row->element->varying, (SpvBuiltIn)input->varying->builtin.value)) {
        report_unwritten(k, input, 0);
        return;
    }
    const Element *output = row->element;
    Feed feed = {output, input, row->index, 0};
    if (!check_row_types(k, &feed))
        return;
    if (row->index + row_count(input->type) > row_count(output->type)) {
        report_unwritten(k, input, row_count(output->type) - row->index);
        return;
    }
    input->offset = output->offset + row->index * row_type(k->context, output->type)->leaf_count;
    input->varying->type = output->varying->type;
    VEC_PUSH(k->context, &k->consumer->feeds, feed);
}

/* Whether the producer must write this built-in for the consumer to read it. The pipeline supplies
 * the others, or a default for them. */
static bool must_be_written(const Linker *k, SpvBuiltIn builtin)
{
    Stage stage = k->producer->stage;
    if (builtin == SpvBuiltInPrimitiveId)
        return stage == STAGE_GEOMETRY || stage == STAGE_MESH;
    return builtin == SpvBuiltInPosition || builtin == SpvBuiltInPointSize ||
           builtin == SpvBuiltInTessLevelOuter || builtin == SpvBuiltInTessLevelInner;
}

static void match_builtin(const Linker *k, Element *input)
{
    SpvBuiltIn builtin = (SpvBuiltIn)input->varying->builtin.value;
    if (builtin == SpvBuiltInClipDistance || builtin == SpvBuiltInCullDistance) {
        match_distance(k, input);
        return;
    }
    const Varying *output = entry_find_builtin(
        k->producer, true, builtin == SpvBuiltInFragCoord ? SpvBuiltInPosition : builtin);
    if (output && output->element)
        VEC_PUSH(k->context, &k->consumer->feeds, (Feed){output->element, input, 0, 0});
    else if (!output && must_be_written(k, builtin))
        report_unwritten(k, input, 0);
}

/* Checks that a hull and a domain shader agree, and copies the tessellation modes to the domain
 * shader. A pipeline accepts them in either stage, but VK_EXT_shader_object wants them there. */
static void share_tessellation(const Linker *k)
{
    Context *context = k->context;
    const Entry *hull = k->producer;
    Entry *domain = k->consumer;
    const Mode *made = chosen_mode(hull, CHOICE_DOMAIN);
    const Mode *taken = chosen_mode(domain, CHOICE_DOMAIN);
    if (made && taken && made->kind != taken->kind) {
        diag_error(context, domain->loc,
                   "the domain shader's [domain] differs from the hull shader's");
        diag_note(context, hull->loc, "here is the hull shader");
    }

    uint32_t written = hull->vertex_counts[SIG_HULL_POINT_OUT];
    uint32_t read = domain->vertex_counts[SIG_DOMAIN_POINT_IN];
    if (read && read != written) {
        diag_error(context, domain->loc, "the domain shader takes patches of %u control points",
                   read);
        diag_note(context, hull->loc, "but the hull shader makes %u", written);
    }
    VEC_FOR (i, &hull->modes)
        entry_set_mode(context, domain, hull->modes.items[i]);
}

static void check_primitive(const Linker *k)
{
    const Entry *domain = k->producer;
    bool makes_points = entry_find_mode(domain, SpvExecutionModePointMode) != NULL;
    bool makes_lines = entry_find_mode(domain, SpvExecutionModeIsolines) != NULL;
    SpvExecutionMode needed = makes_points  ? SpvExecutionModeInputPoints
                              : makes_lines ? SpvExecutionModeInputLines
                                            : SpvExecutionModeTriangles;
    if (entry_find_mode(k->consumer, needed))
        return;
    const char *word = makes_points ? "point" : makes_lines ? "line" : "triangle";
    diag_error(k->context, k->consumer->loc, "the geometry shader must take a '%s'", word);
    diag_note(k->context, domain->loc, "the tessellator makes %ss for this domain shader", word);
}

void link_match(Context *context, Entry *producer, Entry *consumer)
{
    Linker k = {.context = context, .producer = producer, .consumer = consumer};
    VEC_FOR (i, &producer->elements) {
        Element *output = producer->elements.items[i];
        if (sig_point_is_output(output->point) && output->stream == 0)
            row_index_add(context, &k.rows[output->varying->is_patch], output);
    }
    VEC_FOR (i, &consumer->elements) {
        Element *input = consumer->elements.items[i];
        if (sig_point_is_output(input->point))
            continue;
        if (varying_is_builtin(input->varying))
            match_builtin(&k, input);
        else
            match_ordinary(&k, input);
    }
    if (producer->stage == STAGE_HULL)
        share_tessellation(&k);
    if (producer->stage == STAGE_DOMAIN && consumer->stage == STAGE_GEOMETRY)
        check_primitive(&k);
}

/* Whether something other than the consumer's inputs reads an output: transform feedback, the patch
 * constant function, or a fixed-function stage. */
static bool has_other_reader(const Entry *producer, const Entry *consumer, const Varying *output)
{
    if (output->xfb_buffer.reason || (producer->reads_outputs && !output->is_patch))
        return true;
    /* The rasterizer and the tessellator read built-ins. */
    return varying_is_builtin(output) &&
           (consumer->stage == STAGE_PIXEL || output->is_patch || !output->element);
}

void link_drop_unread(Context *context, Entry *producer, const Entry *consumer)
{
    if (context->options->varyings.preserve)
        return;
    VEC_FOR (i, &producer->varyings) {
        Varying *varying = producer->varyings.items[i];
        varying->is_dropped =
            varying_is_output(varying) && !has_other_reader(producer, consumer, varying);
    }
    VEC_FOR (i, &consumer->feeds) {
        const Feed *feed = &consumer->feeds.items[i];
        if (feed->to->varying->is_live)
            feed->from->varying->is_dropped = false;
    }
}

static bool has_same_structure(const Type *a, const Type *b)
{
    if (a->kind != b->kind || a->leaf_count != b->leaf_count)
        return false;
    if (a->kind == TYPE_ARRAY)
        return has_same_structure(a->element, b->element);
    if (a->kind == TYPE_OBJECT) /* pointers match, whatever they point to */
        return true;
    if (a->kind != TYPE_STRUCT)
        return a->rows == b->rows && type_format(a) == type_format(b);
    if (a->leaf_count == 0)
        return true;
    if (a->record->fields.count != b->record->fields.count)
        return false;
    VEC_FOR (i, &a->record->fields) {
        if (!has_same_structure(a->record->fields.items[i].type, b->record->fields.items[i].type))
            return false;
    }
    return true;
}

static void check_payload(Context *context, const Entry *producer, const Entry *consumer)
{
    if (!consumer->payload ||
        (producer->payload && has_same_structure(producer->payload, consumer->payload)))
        return;
    diag_error(context, consumer->payload_loc, "the mesh shader takes a payload of type '%s'",
               type_spelling(context, consumer->payload));
    if (producer->payload)
        diag_note(context, producer->payload_loc,
                  "but the amplification shader passes a '%s' with other members",
                  type_spelling(context, producer->payload));
    else
        diag_note(context, producer->loc,
                  "but the amplification shader never calls 'DispatchMesh'");
}

static uint32_t row_offset(const Varying *varying, uint32_t row)
{
    return row * (location_count(varying->type) / row_count(varying->type));
}

/* Unless `to` has a location, gives it the one that puts its row `to_row` where row `from_row` of
 * `from` is. */
static void align_location(const Varying *from, uint32_t from_row, Varying *to, uint32_t to_row,
                           Reason reason)
{
    uint32_t location = from->location.value + row_offset(from, from_row);
    if (from->location.reason && !to->location.reason && location >= row_offset(to, to_row))
        to->location = (Number){location - row_offset(to, to_row), reason, from->location.loc};
    if (!to->component.reason)
        to->component = from->component;
}

static void check_feed(Context *context, const Feed *feed)
{
    const Varying *output = feed->from->varying;
    const Varying *input = feed->to->varying;
    uint32_t written = output->location.value + row_offset(output, feed->from_row);
    uint32_t read = input->location.value + row_offset(input, feed->to_row);
    if (written == read || !input->is_live || varying_is_builtin(input))
        return;
    diag_error(context, feed->to->loc, "'%s' is read at location %u",
               row_label(context, feed->to, feed->to_row), read);
    diag_note(context, feed->from->loc, "but it is written at location %u", written);
    diag_help(context, "state its location in only one of the stages");
}

/* Sorts by signature point, semantic name and index. TEXCOORD0 and TEXCOORD1 then get consecutive
 * locations, as an input array that spans both needs. */
static int compare_semantics(const void *left, const void *right)
{
    const Varying *a = *(Varying *const *)left;
    const Varying *b = *(Varying *const *)right;
    const Semantic *first = &a->element->semantic;
    const Semantic *second = &b->element->semantic;
    if (a->point != b->point)
        return a->point < b->point ? -1 : 1;
    if (first->name != second->name)
        return strcmp(first->name ? first->name->text : "", second->name ? second->name->text : "");
    if (first->index != second->index)
        return first->index < second->index ? -1 : 1;
    return a->id < b->id ? -1 : 1;
}

void link_locations(Context *context, Entry *producer, Entry *consumer)
{
    if (producer->stage == STAGE_AMPLIFICATION)
        check_payload(context, producer, consumer);
    /* First, a location that the consumer states is passed back to the producer. */
    VEC_FOR (i, &consumer->feeds) {
        const Feed *feed = &consumer->feeds.items[i];
        align_location(feed->to->varying, feed->to_row, feed->from->varying, feed->from_row,
                       REASON_LOCATION_LINKED_STATED);
    }

    /* Then the producer's other outputs are numbered. */
    Locations locations = {.context = context};
    VaryingList outputs = located_varyings(context, producer, true);
    locations_claim(&locations, &outputs);
    sort_varyings(&outputs, compare_semantics);
    locations_fill(&locations, &outputs, REASON_LOCATION_LINKED_OUTPUT);
    VEC_FOR (i, &outputs) {
        Varying *output = outputs.items[i];
        if (output->location.reason == REASON_LOCATION_LINKED_OUTPUT &&
            output->point != outputs.items[0]->point)
            output->location.reason = REASON_LOCATION_LINKED_LATER;
    }

    /* Last, each input takes the location of the output that feeds it. */
    VEC_FOR (i, &consumer->feeds) {
        const Feed *feed = &consumer->feeds.items[i];
        align_location(feed->from->varying, feed->from_row, feed->to->varying, feed->to_row,
                       REASON_LOCATION_LINKED_INPUT);
        check_feed(context, feed);
    }
}
