/* Builds an Explanation. This file describes each stage's execution modes, inputs and outputs, and
 * calls its neighbours for nodes, wires and resources. */
#include "report/explain/explanation.h"

#include "mapping/interface/choice.h"

void item_add_fact(Context *context, ExplainedItem *item, const char *what, Reason reason)
{
    if (reason != REASON_NONE)
        VEC_PUSH(context, &item->facts, (Fact){what, reason, false});
}

void item_add_outcome_fact(Context *context, ExplainedItem *item, const char *what, Reason reason)
{
    if (reason != REASON_NONE)
        VEC_PUSH(context, &item->facts, (Fact){what, reason, true});
}

const char *range_text(Context *context, const char *noun, uint32_t first, uint32_t count)
{
    if (count > 1)
        return string_format(context, "%ss %u to %u", noun, first, first + count - 1);
    return string_format(context, "%s %u", noun, first);
}

static void explain_builtin(Context *context, ExplainedItem *item, const Element *element)
{
    const Varying *varying = item->varying;
    const char *name = builtin_words(context, varying->builtin.value);
    item->outcome = string_format(context, "built-in %s", name);
    if (element && varying_is_packed(varying)) {
        item->outcome = string_format(
            context, "%s, %s", item->outcome,
            range_text(context, "element", element->offset, element->type->leaf_count));
    }
    item_add_outcome_fact(context, item, "a built-in", varying->builtin.reason);
}

static void explain_location(Context *context, ExplainedItem *item)
{
    const Varying *varying = item->varying;
    item->outcome = varying->location.reason == REASON_NONE
                        ? "dropped, since nothing reads it"
                        : range_text(context, "location", varying->location.value,
                                     location_count(varying->type));
    item_add_outcome_fact(context, item, "not a built-in", varying->ordinary);
    item_add_outcome_fact(context, item, item->outcome, varying->location.reason);
    item_add_fact(context, item, string_format(context, "component %u", varying->component.value),
                  varying->component.reason);
    item_add_fact(context, item,
                  string_format(context, "blend index %u", varying->blend_index.value),
                  varying->blend_index.reason);
}

static const char *interpolation_words(Context *context, Qualifiers qualifiers)
{
    if (qualifiers & QUALIFIER_NOINTERPOLATION)
        return "flat, with one vertex's value across the primitive";
    const char *where = qualifiers & QUALIFIER_SAMPLE     ? "at each sample"
                        : qualifiers & QUALIFIER_CENTROID ? "at a point that the primitive covers"
                                                          : "at the pixel's centre";
    return string_format(context, "interpolated %s perspective %s",
                         qualifiers & QUALIFIER_NOPERSPECTIVE ? "without" : "with", where);
}

static void explain_interpolation(Context *context, ExplainedItem *item)
{
    const Varying *varying = item->varying;
    Reason reason = varying->interpolation_reason;
    if (varying->is_per_vertex)
        item_add_fact(context, item, "not interpolated", REASON_INTERPOLATION_PER_VERTEX);
    else if (varying->point == SIG_PIXEL_IN && varying->is_per_primitive)
        item_add_fact(context, item, "not interpolated", REASON_INTERPOLATION_PER_PRIMITIVE);
    else if (reason == REASON_INTERPOLATION_IGNORED)
        item_add_fact(context, item, "its modifier changes nothing", reason);
    else if (reason == REASON_INTERPOLATION_DEFAULT)
        item_add_outcome_fact(context, item, interpolation_words(context, 0), reason);
    else
        item_add_fact(context, item, interpolation_words(context, varying->interpolation), reason);
}

/* The element is null for a varying that the compiler added. */
static void add_varying(Context *context, StageView *view, const Varying *varying,
                        const Element *element)
{
    bool is_own = element && element->varying == varying;
    ExplainedItem item = {.type = type_spelling(context, is_own ? element->type : varying->type),
                          .name = element ? element->path : "(added)",
                          .loc = element ? element->loc : NO_LOC,
                          .is_live = varying->is_live,
                          .varying = varying,
                          .element = is_own ? element : NULL};
    if (element && !is_own)
        item.name = string_format(context, "%s (a copy of part)", item.name);
    if (element && element->semantic.spelling)
        item.source = element->semantic.spelling->text;
    if (varying_is_builtin(varying))
        explain_builtin(context, &item, element);
    else
        explain_location(context, &item);
    explain_interpolation(context, &item);
    if (varying->is_patch || varying->is_per_primitive)
        item.outcome = string_format(context, "%s, per %s", item.outcome,
                                     varying->is_patch ? "patch" : "primitive");
    if (varying->stream)
        item.outcome = string_format(context, "%s, stream %u", item.outcome, varying->stream);
    item_add_fact(context, &item,
                  string_format(context, "captured in buffer %u at byte %u",
                                varying->xfb_buffer.value, varying->xfb_offset.value),
                  varying->xfb_offset.reason);
    ExplainedItems *items = varying_is_output(varying) ? &view->outputs : &view->inputs;
    VEC_PUSH(context, items, item);
}

/* SPIR-V uses Triangles both for a tessellator's domain and for a geometry shader's input, and
 * OutputVertices for every kind of vertex count. So the wording depends on the stage. */
static const char *mode_text(Context *context, const Entry *entry, const Mode *mode)
{
    bool tessellates = entry->stage == STAGE_HULL || entry->stage == STAGE_DOMAIN;
    if (tessellates && mode == chosen_mode(entry, CHOICE_DOMAIN))
        return mode->kind == SpvExecutionModeTriangles ? "a triangle domain"
               : mode->kind == SpvExecutionModeQuads   ? "a quad domain"
                                                       : "an isoline domain";
    if (tessellates && mode->kind == SpvExecutionModeOutputVertices)
        return string_format(context, "%u control points", mode->operands[0]);

    Text text = {.context = context};
    for (uint32_t i = 0; i < mode->count; i++)
        text_format(&text, "%u %s", mode->operands[i], i + 1 < mode->count ? "by " : "");
    text_append(&text, mode_words(mode->kind));
    return text_string(&text);
}

static StageView view_of(Context *context, const Entry *entry)
{
    StageView view = {.entry = entry};
    VEC_FOR (i, &entry->modes)
        VEC_PUSH(context, &view.modes, mode_text(context, entry, &entry->modes.items[i]));
    VEC_FOR (i, &entry->elements) {
        const Element *element = entry->elements.items[i];
        if (element->varying)
            add_varying(context, &view, element->varying, element);
    }
    VEC_FOR (i, &entry->varyings) {
        const Varying *varying = entry->varyings.items[i];
        if (varying_is_added(varying))
            add_varying(context, &view, varying, varying->element);
    }
    return view;
}

Explanation explanation_of(Context *context, const Modules *modules)
{
    Explanation explanation = {.needs = {.context = context}};
    uint32_t span_count = 0;
    VEC_FOR (i, modules) {
        const Interface *interface = modules->items[i].interface;
        VEC_FOR (j, &interface->entries) {
            StageView view = view_of(context, interface->entries.items[j]);
            if (view.entry->node)
                explain_node(context, &view, interface->layouts, &span_count);
            VEC_PUSH(context, &explanation.stages, view);
        }
        needs_add_module(&explanation.needs, &modules->items[i]);
    }
    explanation.is_pipeline = explanation.stages.count == modules->count;
    explain_wires(context, &explanation);
    explain_resources(context, modules, &explanation.resources);
    return explanation;
}
