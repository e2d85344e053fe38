/* Decides the role of each parameter of an entry (plain varyings, a patch, a stream, a mesh output,
 * a payload or a uniform) and its signature point, and checks the stage's rules for it. parts.c
 * then flattens each varying parameter into elements. */
#include "base/diagnostic/advice.h"
#include "mapping/collect/parts.h"
#include "mapping/interface/choice.h"

enum {
    PRIMITIVE_QUALIFIERS = QUALIFIER_POINT | QUALIFIER_LINE | QUALIFIER_TRIANGLE |
                           QUALIFIER_LINEADJ | QUALIFIER_TRIANGLEADJ,
    MESH_OUTPUT_QUALIFIERS = QUALIFIER_VERTICES | QUALIFIER_INDICES | QUALIFIER_PRIMITIVES,
};

/* The parameter that first declared a patch, or a kind of mesh output. A function may have only one
 * of each, and a hull shader's two functions share their patches. */
typedef struct {
    const Function *function;
    VaryingDeclaration declaration;
    const VaryingTree *part;
} FirstParameter;

typedef struct {
    Context *context;
    Entry *entry;
    Mapper mapper;
    const Function *function;
    SigPoint input, output; /* of its plain parameters */
    FirstParameter input_patch, output_patch, vertices, primitives, indices;
    bool has_primitive;
} ParameterCollector;

static const struct {
    SigPoint input, output;
} stage_points[] = {
#define STAGE(id, name, profile, extension, glslc, since, number, model, input, output, traits) \
    {SIG_##input, SIG_##output},
#include "base/language/stages.def"
#undef STAGE
};

static const struct {
    Qualifiers qualifier;
    SpvExecutionMode mode;
    uint32_t vertex_count;
} primitives[] = {
    {QUALIFIER_POINT, SpvExecutionModeInputPoints, 1},
    {QUALIFIER_LINE, SpvExecutionModeInputLines, 2},
    {QUALIFIER_TRIANGLE, SpvExecutionModeTriangles, 3},
    {QUALIFIER_LINEADJ, SpvExecutionModeInputLinesAdjacency, 4},
    {QUALIFIER_TRIANGLEADJ, SpvExecutionModeInputTrianglesAdjacency, 6},
};

static VaryingDeclaration declaration_of(const Variable *parameter)
{
    return (VaryingDeclaration){parameter->name ? parameter->name->text : "(unnamed)",
                                parameter->type, parameter->qualifiers, parameter->loc,
                                parameter->annotations};
}

/* Flattens one item of an array, a patch or a stream. */
static const VaryingTree *collect_item(ParameterCollector *c, SigPoint point, uint8_t stream,
                                       VaryingDeclaration whole)
{
    whole.type = whole.type->element;
    return collect_parts(&c->mapper, point, stream, &whole);
}

static void report_second(const ParameterCollector *c, const VaryingDeclaration *d,
                          const FirstParameter *first, const char *what)
{
    diag_error(c->context, d->loc, "a function can have only one '%s' parameter", what);
    diag_note(c->context, first->declaration.loc, "here is the first");
}

/* Patches */

static const VaryingTree *collect_patch(ParameterCollector *c, const VaryingDeclaration *d,
                                        SigPoint point, FirstParameter *shared)
{
    if (!shared->part) {
        c->entry->vertex_counts[point] = d->type->count;
        *shared = (FirstParameter){c->function, *d, collect_item(c, point, 0, *d)};
    } else if (shared->function == c->function) {
        report_second(c, d, shared, object_info(d->type->object)->name);
    } else if (shared->declaration.type != d->type) {
        diag_error(c->context, d->loc, "'%s' must be the hull shader's '%s'", d->path,
                   type_spelling(c->context, shared->declaration.type));
        diag_note(c->context, shared->declaration.loc, "the patch is declared here");
    }
    shared->function = c->function;
    c->entry->reads_outputs |= point == SIG_HULL_POINT_OUT;
    return shared->part;
}

static const VaryingTree *collect_patch_parameter(ParameterCollector *c,
                                                  const VaryingDeclaration *d)
{
    bool is_input = d->type->object == OBJECT_INPUT_PATCH;
    if (d->type->count < 1 || d->type->count > MOST_PATCH_POINTS)
        diag_error(c->context, d->loc, "a patch has from 1 to %d control points",
                   MOST_PATCH_POINTS);
    else if (c->entry->stage == STAGE_HULL && is_input)
        return collect_patch(c, d, SIG_HULL_POINT_IN, &c->input_patch);
    else if (c->input == SIG_PATCH_IN && c->output_patch.part)
        return collect_patch(c, d, SIG_HULL_POINT_OUT, &c->output_patch);
    else if (c->entry->stage == STAGE_DOMAIN &&
             (!is_input || has_rule(c->context, RULE_LOOSE_ENTRY_PARAMETERS)))
        return collect_patch(c, d, SIG_DOMAIN_POINT_IN, &c->input_patch);
    else if (c->entry->stage == STAGE_GEOMETRY && is_input)
        diag_error(c->context, d->loc,
                   "in Vulkan a geometry shader takes points, lines or triangles, and no patch");
    else
        diag_error(c->context, d->loc, "'%s' can be a parameter only of %s",
                   object_info(d->type->object)->name,
                   is_input ? "a hull shader or its patch constant function"
                            : "a domain shader, or of the patch constant function of a hull "
                              "shader that returns control points");
    return NULL;
}

/* Geometry shaders */

static const VaryingTree *collect_primitive(ParameterCollector *c, const VaryingDeclaration *d)
{
    uint32_t *count = &c->entry->vertex_counts[SIG_GEOMETRY_VERTEX_IN];
    for (uint32_t i = 0; i < COUNT_OF(primitives); i++) {
        if (!(d->qualifiers & primitives[i].qualifier))
            continue;
        if (c->has_primitive && *count != primitives[i].vertex_count) {
            diag_error(c->context, d->loc, "a geometry shader takes only one kind of primitive");
            return NULL;
        }
        entry_set_flag(c->context, c->entry, primitives[i].mode);
        *count = primitives[i].vertex_count;
        c->has_primitive = true;
    }

    if (*count == 0 && d->type->kind == TYPE_ARRAY)
        *count = d->type->count;
    if (d->type->kind != TYPE_ARRAY || (d->type->count != *count && d->type->leaf_count)) {
        diag_error(c->context, d->loc, "'%s' must be an array of %u, the primitive's vertices",
                   d->path, *count);
        return NULL;
    }
    return collect_item(c, SIG_GEOMETRY_VERTEX_IN, 0, *d);
}

static EntryParameter collect_stream(ParameterCollector *c, const VaryingDeclaration *d)
{
    Entry *entry = c->entry;
    ObjectKind kind = d->type->object;
    if (entry->stage != STAGE_GEOMETRY) {
        diag_error(c->context, d->loc, "only a geometry shader can have a stream");
        return (EntryParameter){0};
    }
    if (entry->stream_count == STREAM_COUNT) {
        diag_error(c->context, d->loc, "a geometry shader has at most %d streams", STREAM_COUNT);
        return (EntryParameter){0};
    }

    if (entry->stream_count == 0)
        entry_set_flag(c->context, entry,
                       kind == OBJECT_POINT_STREAM  ? SpvExecutionModeOutputPoints
                       : kind == OBJECT_LINE_STREAM ? SpvExecutionModeOutputLineStrip
                                                    : SpvExecutionModeOutputTriangleStrip);
    else if (kind != OBJECT_POINT_STREAM || !entry_find_mode(entry, SpvExecutionModeOutputPoints))
        diag_error(c->context, d->loc, "with several streams, each must be a 'PointStream'");
    uint8_t stream = (uint8_t)entry->stream_count++;
    return (EntryParameter){.role = PARAMETER_STREAM,
                            .output = collect_item(c, SIG_GEOMETRY_OUT, stream, *d),
                            .stream = stream};
}

static void finish_geometry(const ParameterCollector *c)
{
    if (!c->has_primitive) {
        diag_error(c->context, c->entry->loc, "the geometry shader names no input primitive");
        diag_help(c->context, "write 'point', 'line', 'triangle', 'lineadj' or 'triangleadj' "
                              "before its array of vertices");
    }
    if (c->entry->stream_count == 0)
        entry_set_flag(c->context, c->entry, SpvExecutionModeOutputPoints);
}

/* Mesh shaders */

static const VaryingTree *collect_indices(ParameterCollector *c, const VaryingDeclaration *d)
{
    Context *context = c->context;
    const Mode *topology = chosen_mode(c->entry, CHOICE_MESH_TOPOLOGY);
    if (!topology)
        return NULL;
    SpvBuiltIn builtin = SpvBuiltInPrimitiveTriangleIndicesEXT;
    if (topology->kind == SpvExecutionModeOutputPoints)
        builtin = SpvBuiltInPrimitivePointIndicesEXT;
    else if (topology->kind == SpvExecutionModeOutputLinesEXT)
        builtin = SpvBuiltInPrimitiveLineIndicesEXT;
    const Type *type = builtin_type(context, builtin);
    if (d->type->element != type) {
        diag_error(context, d->loc, "for this topology, '%s' must be an array of '%s'", d->path,
                   type_spelling(context, type));
        return NULL;
    }

    Element *element = NEW(context, Element);
    *element =
        (Element){.point = SIG_MESH_PRIMITIVE_OUT, .path = d->path, .type = type, .loc = d->loc};
    VaryingTree *part = NEW(context, VaryingTree);
    *part = (VaryingTree){.type = type, .element = element};
    if (c->entry->is_nv_mesh) {
        builtin = SpvBuiltInPrimitiveIndicesNV;
        element->type = part->type = d->type;
    }
    map_element(&c->mapper, element,
                &(Stated){.builtin = {builtin, REASON_BUILTIN_INDICES, d->loc}});
    element->varying->is_per_primitive = false;
    if (c->entry->is_nv_mesh)
        element->varying->vertex_count = 0;
    return part;
}

static const VaryingTree *collect_mesh_output(ParameterCollector *c, const VaryingDeclaration *d)
{
    bool is_vertices = d->qualifiers & QUALIFIER_VERTICES;
    bool is_indices = d->qualifiers & QUALIFIER_INDICES;
    FirstParameter *shared = is_vertices ? &c->vertices : is_indices ? &c->indices : &c->primitives;
    const char *word = is_vertices ? "vertices" : is_indices ? "indices" : "primitives";
    SigPoint point = is_vertices ? SIG_MESH_VERTEX_OUT : SIG_MESH_PRIMITIVE_OUT;
    uint32_t *count = &c->entry->vertex_counts[point];
    if (shared->function) {
        report_second(c, d, shared, word);
        return NULL;
    }

    *shared = (FirstParameter){c->function, *d, NULL};
    if (d->qualifiers & QUALIFIER_IN) {
        diag_error(c->context, d->loc, "'%s' must be an 'out' parameter", word);
    } else if (d->type->kind != TYPE_ARRAY || !d->type->count ||
               d->type->element->kind == TYPE_ARRAY) {
        diag_error(c->context, d->loc,
                   "'%s' must be an array with one dimension, of constant length", word);
    } else if (*count && *count != d->type->count) {
        diag_error(c->context, c->entry->loc,
                   "'indices' and 'primitives' must have one length, but have %u and %u", *count,
                   d->type->count);
    } else {
        *count = d->type->count;
        return is_indices ? collect_indices(c, d) : collect_item(c, point, 0, *d);
    }
    return NULL;
}

static void finish_mesh(const ParameterCollector *c)
{
    const uint32_t *counts = c->entry->vertex_counts;
    if ((c->indices.function && !c->vertices.function) ||
        (c->primitives.function && !c->indices.function))
        diag_error(c->context, c->entry->loc,
                   "a mesh shader with primitives needs both 'out vertices' and 'out indices'");
    const Varying *rate = entry_find_builtin(c->entry, true, SpvBuiltInPrimitiveShadingRateKHR);
    if (rate && c->entry->is_nv_mesh) {
        diag_error(c->context, rate->builtin.loc,
                   "a mesh shader needs SPV_EXT_mesh_shader to set the shading rate");
        diag_help(c->context, "pass %s", advised_mesh_flags(c->context));
    }
    /* Vulkan wants room for at least one of each. */
    entry_set_mode(
        c->context, c->entry,
        (Mode){SpvExecutionModeOutputVertices, 1, {MAX(counts[SIG_MESH_VERTEX_OUT], 1)}});
    entry_set_mode(
        c->context, c->entry,
        (Mode){SpvExecutionModeOutputPrimitivesEXT, 1, {MAX(counts[SIG_MESH_PRIMITIVE_OUT], 1)}});
}

/* SPV_NV_mesh_shader passes the count of primitives or of mesh groups in a built-in output, where
 * SPV_EXT_mesh_shader has an instruction. */
static void add_nv_count(const ParameterCollector *c)
{
    bool is_mesh = c->entry->stage == STAGE_MESH;
    SpvBuiltIn builtin = is_mesh ? SpvBuiltInPrimitiveCountNV : SpvBuiltInTaskCountNV;
    entry_need_builtin(c->context, c->entry, is_mesh ? SIG_MESH_OUT : SIG_AMPLIFICATION_OUT,
                       (Number){builtin, REASON_BUILTIN_COUNT, c->entry->loc});
}

static void collect_payload(const ParameterCollector *c, const VaryingDeclaration *d)
{
    if (c->entry->payload)
        diag_error(c->context, d->loc, "a function can have only one 'payload' parameter");
    else if (d->type->holds & ~HOLDS_DATA)
        diag_error(c->context, d->loc,
                   "'%s' is a payload, so it can hold only numbers and pointers", d->path);
    c->entry->payload = d->type;
    c->entry->payload_loc = d->loc;
}

/* Ray tracing: parameters are known by their positions. */

static void collect_ray_parameters(const ParameterCollector *c, EntryFunction *source)
{
    const VariableList *parameters = &source->function->parameters;
    Stage stage = c->entry->stage;
    bool has_hit = stage_is(stage, STAGE_TAKES_HIT);
    uint32_t count = (uint32_t)has_hit + stage_is(stage, STAGE_TAKES_PAYLOAD);
    if (parameters->count != count || source->function->result->kind != TYPE_VOID) {
        diag_error(c->context, c->entry->loc, "this %s shader must return 'void' and take %s",
                   stage_name(stage),
                   has_hit ? "a payload and the hit's attributes"
                   : count ? "one 'inout' parameter"
                           : "no parameters");
        return;
    }

    VEC_FOR (i, parameters) {
        VaryingDeclaration d = declaration_of(parameters->items[i]);
        Qualifiers direction = i == 0 ? QUALIFIER_IN | QUALIFIER_OUT : QUALIFIER_IN;
        if ((d.qualifiers & (QUALIFIER_IN | QUALIFIER_OUT)) != direction)
            diag_error(c->context, d.loc, "'%s' must be an '%s' parameter", d.path,
                       i == 0 ? "inout" : "in");
        if (i == 0)
            collect_payload(c, &d);
        else if (d.type->holds & ~HOLDS_DATA)
            diag_error(c->context, d.loc, "a hit's attributes can hold only numbers and pointers");
        source->parameters[i].role = i > 0                     ? PARAMETER_HIT_ATTRIBUTES
                                     : stage == STAGE_CALLABLE ? PARAMETER_CALLABLE_DATA
                                                               : PARAMETER_RAY_PAYLOAD;
    }
}

/* Every stage */

static const VaryingTree *collect_output(ParameterCollector *c, const VaryingDeclaration *d)
{
    if (c->output != SIG_COUNT)
        return collect_parts(&c->mapper, c->output, 0, d);
    if (!has_rule(c->context, RULE_LOOSE_ENTRY_PARAMETERS))
        diag_error(c->context, d->loc, "this %s shader cannot give an output through '%s'",
                   stage_name(c->entry->stage), d->path);
    return NULL;
}

static bool has_semantic(const Annotations *annotations, const Type *type)
{
    if (annotations && annotations->semantic)
        return true;
    type = type_innermost(type);
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++) {
        const Field *field = &type->record->fields.items[i];
        if (has_semantic(field->annotations, field->type))
            return true;
    }
    return false;
}

/* Whether the parameter acts as a global: it holds a resource, or is `uniform`. For DXC, a
 * `uniform` parameter that has a semantic is an input all the same. */
static bool is_uniform(const ParameterCollector *c, const VaryingDeclaration *d)
{
    bool is_input = d->qualifiers & QUALIFIER_UNIFORM &&
                    persona_has(c->context->options->front.persona, SEMANTIC_BEATS_UNIFORM) &&
                    has_semantic(d->annotations, d->type);
    return c->input != SIG_PATCH_IN && !(d->qualifiers & QUALIFIER_OUT) &&
           ((d->qualifiers & QUALIFIER_UNIFORM && !is_input) || d->type->holds & HOLDS_RESOURCE);
}

static EntryParameter collect_parameter(ParameterCollector *c, const VaryingDeclaration *d)
{
    Stage stage = c->entry->stage;
    if (stage == STAGE_MESH && d->qualifiers & QUALIFIER_PAYLOAD) {
        if (d->qualifiers & QUALIFIER_OUT)
            diag_error(c->context, d->loc, "'payload' must be an 'in' parameter");
        collect_payload(c, d);
        return (EntryParameter){.role = PARAMETER_TASK_PAYLOAD};
    }
    if (is_uniform(c, d))
        return (EntryParameter){.role = PARAMETER_UNIFORM};
    if (type_is_family(d->type, FAMILY_STREAM))
        return collect_stream(c, d);
    if (type_is_family(d->type, FAMILY_PATCH))
        return (EntryParameter){.role = PARAMETER_VERTICES_IN,
                                .input = collect_patch_parameter(c, d)};
    if (stage == STAGE_GEOMETRY && d->qualifiers & QUALIFIER_IN &&
        (d->qualifiers & PRIMITIVE_QUALIFIERS || d->type->kind == TYPE_ARRAY))
        return (EntryParameter){.role = PARAMETER_VERTICES_IN, .input = collect_primitive(c, d)};
    if (stage == STAGE_MESH && d->qualifiers & MESH_OUTPUT_QUALIFIERS)
        return (EntryParameter){.role = PARAMETER_MESH_OUT, .output = collect_mesh_output(c, d)};

    EntryParameter parameter = {.role = PARAMETER_VALUE};
    if (d->qualifiers & QUALIFIER_IN)
        parameter.input = collect_parts(&c->mapper, c->input, 0, d);
    if (d->qualifiers & QUALIFIER_OUT)
        parameter.output = collect_output(c, d);
    return parameter;
}

/* The result's elements come before those of the `out` parameters. */
static void collect_function(ParameterCollector *c, EntryFunction *source, SigPoint input,
                             SigPoint output)
{
    const Function *function = source->function;
    c->function = function;
    c->input = input;
    c->output = output;
    uint32_t earlier = c->entry->elements.count;
    /* Only what a geometry shader appends to a stream goes anywhere. */
    if (function->result->kind != TYPE_VOID && c->entry->stage != STAGE_GEOMETRY)
        source->result = collect_output(
            c, &(VaryingDeclaration){function->name->text, function->result, function->qualifiers,
                                     function->loc, function->annotations});
    for (uint32_t i = earlier; i < c->entry->elements.count; i++)
        c->entry->elements.items[i]->is_of_result = true;
    VEC_FOR (i, &function->parameters) {
        const Variable *parameter = function->parameters.items[i];
        VaryingDeclaration declaration = declaration_of(parameter);
        if (c->entry->node && type_is_family(parameter->type, FAMILY_NODE))
            source->parameters[i] =
                (EntryParameter){.role = PARAMETER_NODE_PORT,
                                 .port = collect_port(c->context, c->entry->node, parameter)};
        else
            source->parameters[i] = collect_parameter(c, &declaration);
    }
}

static void collect_patch_constants(ParameterCollector *c, EntryOrigin *origin)
{
    const Function *hull = origin->main.function;
    if (origin->main.result) {
        const Type *patch = type_object(c->context, OBJECT_OUTPUT_PATCH, hull->result, 0,
                                        c->entry->vertex_counts[SIG_HULL_POINT_OUT]);
        c->output_patch =
            (FirstParameter){hull, {.type = patch, .loc = hull->loc}, origin->main.result};
    }
    EntryFunction *source = &origin->patch_constants;
    source->parameters = NEW_ARRAY(c->context, EntryParameter, source->function->parameters.count);
    collect_function(c, source, SIG_PATCH_IN, SIG_PATCH_OUT);
}

void collect_parameters(Context *context, EntryOrigin *origin)
{
    Entry *entry = origin->entry;
    ParameterCollector c = {
        .context = context, .entry = entry, .mapper = {.context = context, .entry = entry}};
    origin->main.parameters =
        NEW_ARRAY(context, EntryParameter, origin->main.function->parameters.count);
    if (stage_is(entry->stage, STAGE_FOLLOWS_RAYS)) {
        collect_ray_parameters(&c, &origin->main);
        return;
    }

    collect_function(&c, &origin->main, stage_points[entry->stage].input,
                     stage_points[entry->stage].output);
    if (origin->patch_constants.function)
        collect_patch_constants(&c, origin);
    if (entry->stage == STAGE_GEOMETRY)
        finish_geometry(&c);
    if (entry->stage == STAGE_MESH)
        finish_mesh(&c);
    if (entry->node)
        finish_node(context, origin);
    if (entry->is_nv_mesh)
        add_nv_count(&c);
    map_finish(&c.mapper);
}
