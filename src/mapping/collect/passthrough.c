/* Generates the hull shader of --passthrough-hull. It has no HLSL function: each invocation copies
 * its own control point from input to output. The tessellation levels are specialization constants
 * or push constants, declared in a small made-up Unit so that the later steps treat them as any
 * others. */
#include "mapping/collect/entries.h"
#include "mapping/interface/choice.h"
#include "mapping/interface/signature.h"

#include <string.h>

static const char *const level_names[TESS_LEVEL_COUNT] = {"outer0", "outer1", "outer2",
                                                          "outer3", "inner0", "inner1"};

/* Whether a vertex shader's element is an output that the hull shader copies. A built-in that a
 * hull shader cannot write, such as Layer, is left out. */
static bool passes_through(const Element *element)
{
    const Varying *varying = element->varying;
    if (!sig_point_is_output(element->point))
        return false;
    if (!varying_is_builtin(varying))
        return true;
    uint32_t count = 0;
    const SemanticRule *rules = semantic_rules(&count);
    for (const SemanticRule *rule = rules; rule < rules + count; rule++) {
        if (rule_applies(rule, SIG_HULL_POINT_OUT) && varying_is(varying, rule->builtin))
            return true;
    }
    return false;
}

static void repeat_element(Mapper *mapper, const Element *source, SigPoint point)
{
    Element *element = NEW(mapper->context, Element);
    *element = (Element){.point = point,
                         .path = source->path,
                         .type = source->type,
                         .loc = source->loc,
                         .semantic = source->semantic};
    map_element(mapper, element, &(Stated){.builtin = source->varying->builtin});
}

static void choose_modes(Context *context, Entry *hull, const Entry *domain)
{
    const VaryingOptions *options = &context->options->varyings;
    const Mode *shape = domain ? chosen_mode(domain, CHOICE_DOMAIN) : NULL;
    const char *topology =
        shape && shape->kind == SpvExecutionModeIsolines ? "line" : "triangle_cw";
    if (shape)
        entry_set_mode(context, hull, *shape);
    choose_mode(context, hull, CHOICE_PARTITIONING,
                options->partitioning ? options->partitioning : "integer", NO_LOC);
    choose_mode(context, hull, CHOICE_PATCH_TOPOLOGY,
                options->output_topology ? options->output_topology : topology, NO_LOC);
    if (options->passthrough_points > MOST_PATCH_POINTS)
        diag_error(context, NO_LOC, "a patch has from 1 to %d control points", MOST_PATCH_POINTS);
    entry_set_mode(context, hull,
                   (Mode){SpvExecutionModeOutputVertices, 1, {options->passthrough_points}});
    hull->vertex_counts[SIG_HULL_POINT_IN] = options->passthrough_points;
    hull->vertex_counts[SIG_HULL_POINT_OUT] = options->passthrough_points;
}

static Expr *new_constant(Context *context, ScalarKind scalar, Scalar value)
{
    Expr *constant = NEW(context, Expr);
    constant->kind = EXPR_CONSTANT;
    constant->type = type_scalar(context, scalar);
    constant->values = arena_copy(context, &value, sizeof value);
    return constant;
}

static Variable *declare(Context *context, Unit *unit, const char *name, const Type *type,
                         Attribute attribute)
{
    Annotations *annotations = NEW(context, Annotations);
    VEC_PUSH(context, &annotations->attributes, attribute);
    Variable *variable = NEW(context, Variable);
    variable->name = variable->full_name = name_of(context, name);
    variable->type = type;
    variable->qualifiers = QUALIFIER_CONST;
    variable->storage =
        attribute.kind == ATTRIBUTE_CONSTANT_ID ? STORAGE_SPECIALIZATION : STORAGE_UNIFORM;
    variable->id = unit->variable_count++;
    variable->annotations = annotations;
    variable->is_global = true;
    VEC_PUSH(context, &unit->globals, variable);
    return variable;
}

/* The length of the plain decimal number that the text begins with, which may be zero. */
static size_t number_length(const char *text)
{
    size_t length = strspn(text, "0123456789");
    return length && text[length] == '.' ? length + 1 + strspn(text + length + 1, "0123456789")
                                         : length;
}

static void declare_constants(Context *context, Unit *unit, EntryOrigin *origin, const char *text)
{
    for (uint32_t i = 0; i < TESS_LEVEL_COUNT; i++) {
        size_t length = number_length(text);
        if (!length || text[length] != (i + 1 < TESS_LEVEL_COUNT ? ',' : '\0')) {
            diag_error(context, NO_LOC,
                       "--tess-levels takes six numbers, as in '4,4,4,4,2,2', or 'push:OFFSET'");
            return;
        }
        Scalar level = scalar_parse_real(context, FORMAT_F32, text, length);
        text += length + 1;

        Attribute id = {.kind = ATTRIBUTE_CONSTANT_ID};
        VEC_PUSH(context, &id.arguments,
                 new_constant(context, SCALAR_UINT, scalar_from_integer(FORMAT_U32, i)));
        Variable *variable =
            declare(context, unit, level_names[i], type_scalar(context, SCALAR_FLOAT), id);
        variable->initializer = new_constant(context, SCALAR_FLOAT, level);
        origin->levels[i] = variable;
    }
}

static void declare_pushed(Context *context, Unit *unit, EntryOrigin *origin, const char *text)
{
    enum { MOST_DIGITS = 5, LEVEL_SIZE = 4 };
    size_t length = strspn(text, "0123456789");
    bool is_number = length && length <= MOST_DIGITS && !text[length];
    uint32_t offset =
        is_number ? (uint32_t)scalar_real(scalar_parse_real(context, FORMAT_F64, text, length)) : 0;
    if (!is_number || offset % LEVEL_SIZE) {
        diag_error(context, NO_LOC,
                   "--tess-levels push:OFFSET takes a multiple of 4 bytes, not '%s'", text);
        return;
    }

    const Type *type = type_new_struct(context, name_of(context, "TessLevels"), NO_LOC);
    for (uint32_t i = 0; i < TESS_LEVEL_COUNT; i++)
        VEC_PUSH(context, &type->record->fields,
                 (Field){.name = name_of(context, level_names[i]),
                         .type = type_scalar(context, SCALAR_FLOAT),
                         .has_offset = true,
                         .offset = offset + i * LEVEL_SIZE});
    type_complete(context, type);
    origin->pushed_levels =
        declare(context, unit, "levels", type, (Attribute){.kind = ATTRIBUTE_PUSH_CONSTANT});
}

static const Unit *declare_levels(Context *context, EntryOrigin *origin)
{
    static const char push[] = "push:";
    const char *levels = context->options->varyings.tess_levels;
    Unit *unit = NEW(context, Unit);
    if (levels && strncmp(levels, push, strlen(push)) == 0)
        declare_pushed(context, unit, origin, levels + strlen(push));
    else
        declare_constants(context, unit, origin, levels ? levels : "1,1,1,1,1,1");

    Number outer = {SpvBuiltInTessLevelOuter, REASON_BUILTIN_TESS_LEVELS, NO_LOC};
    Number inner = {SpvBuiltInTessLevelInner, REASON_BUILTIN_TESS_LEVELS, NO_LOC};
    entry_need_builtin(context, origin->entry, SIG_PATCH_OUT, outer);
    entry_need_builtin(context, origin->entry, SIG_PATCH_OUT, inner);
    return unit;
}

void collect_passthrough_hull(Collected *collected, const Entry *vertex, const Entry *domain)
{
    Context *context = collected->interface->context;
    collected->entries = NEW(context, struct EntryOrigins);
    EntryOrigin *origin =
        collect_add_entry(collected, STAGE_HULL, name_of(context, "main"), vertex->loc);
    choose_modes(context, origin->entry, domain);

    Mapper mapper = {.context = context, .entry = origin->entry};
    VEC_FOR (i, &vertex->elements) {
        if (passes_through(vertex->elements.items[i])) {
            repeat_element(&mapper, vertex->elements.items[i], SIG_HULL_POINT_IN);
            repeat_element(&mapper, vertex->elements.items[i], SIG_HULL_POINT_OUT);
        }
    }
    map_finish(&mapper);
    collected->unit = declare_levels(context, origin);
}
