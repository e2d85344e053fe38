/* The Interface as JSON. Programs depend on it: keys may be added, but none may change its meaning
 * or go away. docs/reflection.schema.json describes each. */
#include "front/types/host_notes.h"
#include "mapping/interface/resource.h"
#include "report/json.h"
#include "report/needs/needs.h"
#include "report/report.h"
#include "report/varying.h"
#include "report/vertex_format.h"

enum { REFLECTION_VERSION = 1 };

typedef struct {
    Context *context;
    Json json;
    Layouts *layouts; /* of the module being written */
    uint32_t member_count;
    Words *locs;     /* for each line, the declaration that it is about; may be null */
    Loc declaration; /* the innermost that is being written, or NO_LOC */
    uint32_t traced; /* how much of the text `locs` covers */
} Reflector;

/* The lines begun so far belong to the declaration in hand, and those to come to this one. The
 * writer begins each line with the newline before it. */
static void trace_declaration(Reflector *r, Loc next)
{
    for (const Text *text = r->json.text; r->locs && r->traced < text->length; r->traced++) {
        if (text->bytes[r->traced] == '\n')
            VEC_PUSH(r->context, r->locs, r->declaration);
    }
    r->declaration = next;
}

/* Opens the object for a declaration. Returns the one around it, for close_declaration. */
static Loc open_declaration(Reflector *r, Loc loc)
{
    Loc outer = r->declaration;
    trace_declaration(r, loc);
    json_open(&r->json, NULL, '{');
    return outer;
}

static void close_declaration(Reflector *r, Loc outer)
{
    json_close(&r->json, '}');
    trace_declaration(r, outer);
}

static const char *text_of(const Name *name)
{
    return name ? name->text : NULL;
}

/* A number that does not apply is left out. */
static void reflect_number(Reflector *r, const char *key, Number number)
{
    if (number.reason != REASON_NONE)
        json_add_number(&r->json, key, number.value);
}

static void reflect_type(Reflector *r, const Type *type)
{
    json_add_string(&r->json, "type", type_spelling(r->context, type));
}

static void reflect_interpolation(Reflector *r, Qualifiers qualifiers)
{
    const char *kind = qualifiers & QUALIFIER_NOPERSPECTIVE ? "noperspective" : "smooth";
    const char *where = qualifiers & QUALIFIER_CENTROID ? "centroid" : "center";
    json_add_string(&r->json, "interpolation",
                    qualifiers & QUALIFIER_NOINTERPOLATION ? "flat" : kind);
    json_add_string(&r->json, "sampling", qualifiers & QUALIFIER_SAMPLE ? "sample" : where);
}

static void reflect_capture(Reflector *r, const Varying *varying)
{
    if (varying->xfb_buffer.reason == REASON_NONE)
        return;
    json_open(&r->json, "capture", '{');
    reflect_number(r, "buffer", varying->xfb_buffer);
    reflect_number(r, "offset", varying->xfb_offset);
    json_close(&r->json, '}');
}

static void reflect_vertex_format(Reflector *r, const Varying *varying)
{
    VertexFormat format = vertex_format_of(r->context, row_type(r->context, varying->type));
    if (!format.name)
        return;
    json_open(&r->json, "vertexFormat", '{');
    json_add_string(&r->json, "name", format.name);
    json_add_number(&r->json, "value", format.value);
    json_close(&r->json, '}');
}

/* The element is null for a varying that the compiler added. */
static void reflect_varying(Reflector *r, const Varying *varying, const Element *element)
{
    Json *json = &r->json;
    Loc outer = open_declaration(r, element ? element->loc : NO_LOC);
    json_add_string(json, "name", element ? element->path : NULL);
    json_add_string(json, "semantic", element ? text_of(element->semantic.name) : NULL);
    json_add_number(json, "semanticIndex", element ? element->semantic.index : 0);
    reflect_type(r, element && element->varying == varying ? element->type : varying->type);
    json_add_string(json, "point", sig_point_name(varying->point));
    if (varying_is_builtin(varying)) {
        json_add_string(json, "builtin", builtin_words(r->context, varying->builtin.value));
        if (element && varying_is_packed(varying))
            json_add_number(json, "builtinOffset", element->offset);
    } else {
        reflect_number(r, "location", varying->location);
        json_add_number(json, "locationCount", location_count(varying->type));
        if (varying->point == SIG_VERTEX_IN)
            reflect_vertex_format(r, varying);
    }
    reflect_number(r, "component", varying->component);
    reflect_number(r, "blendIndex", varying->blend_index);
    if (varying->point == SIG_PIXEL_IN && !varying_is_builtin(varying))
        reflect_interpolation(r, varying->interpolation);
    if (varying->vertex_count)
        json_add_number(json, "vertexCount", varying->vertex_count);
    if (varying->is_patch || varying->is_per_primitive)
        json_add_string(json, "rate", varying->is_patch ? "patch" : "primitive");
    if (varying->point == SIG_GEOMETRY_OUT)
        json_add_number(json, "stream", varying->stream);
    reflect_capture(r, varying);
    json_add_boolean(json, "live", varying->is_live);
    close_declaration(r, outer);
}

static void reflect_varyings(Reflector *r, const Entry *entry, bool outputs)
{
    json_open(&r->json, outputs ? "outputs" : "inputs", '[');
    VEC_FOR (i, &entry->elements) {
        const Element *element = entry->elements.items[i];
        if (element->varying && sig_point_is_output(element->point) == outputs)
            reflect_varying(r, element->varying, element);
    }
    VEC_FOR (i, &entry->varyings) {
        const Varying *varying = entry->varyings.items[i];
        if (varying_is_added(varying) && varying_is_output(varying) == outputs)
            reflect_varying(r, varying, varying->element);
    }
    json_close(&r->json, ']');
}

static void reflect_modes(Reflector *r, const Entry *entry)
{
    json_open(&r->json, "modes", '[');
    VEC_FOR (i, &entry->modes) {
        const Mode *mode = &entry->modes.items[i];
        json_open(&r->json, NULL, '{');
        json_add_string(&r->json, "name", mode_name(mode->kind));
        json_open(&r->json, "operands", '[');
        for (uint32_t j = 0; j < mode->count; j++)
            json_add_number(&r->json, NULL, mode->operands[j]);
        json_close(&r->json, ']');
        json_close(&r->json, '}');
    }
    json_close(&r->json, ']');
}

static void reflect_node_id(Json *json, const char *key, NodeId id)
{
    json_open(json, key, '{');
    json_add_string(json, "name", text_of(id.name));
    json_add_number(json, "index", id.index);
    json_close(json, '}');
}

static void reflect_layout(Reflector *r, const Layout *layout, const Usage *usage);

static void reflect_port(Reflector *r, const char *key, const NodePort *port)
{
    Json *json = &r->json;
    json_open(json, key, '{');
    json_add_string(json, "name", port->name->text);
    reflect_type(r, port->type);
    if (port->shares_limit_of)
        json_add_string(json, "maxRecordsSharedWith", port->shares_limit_of->name->text);
    else
        json_add_number(json, "maxRecords", port->most_records);
    if (port->target.name) {
        reflect_node_id(json, "target", port->target);
        json_add_number(json, "nodeCount", port->node_count);
        json_add_boolean(json, "sparse", port->is_sparse);
    }
    if (port->record) {
        json_open(json, "layout", '{');
        reflect_layout(r, node_record_layout(r->layouts, port->record), NULL);
        json_close(json, '}');
    }
    json_close(json, '}');
}

static void reflect_node(Reflector *r, const GraphNode *node)
{
    Json *json = &r->json;
    json_open(json, "node", '{');
    reflect_node_id(json, "id", node->id);
    json_add_string(json, "launch", node_launch_name(node->launch));
    if (node->launch == LAUNCH_BROADCASTING) {
        json_open(json, node->has_fixed_grid ? "grid" : "maxGrid", '[');
        for (uint32_t axis = 0; axis < COUNT_OF(node->grid); axis++)
            json_add_number(json, NULL, node->grid[axis]);
        json_close(json, ']');
    }
    json_add_number(json, "maxRecursionDepth", node->recursion_depth);
    if (node->shares_input_of.name)
        reflect_node_id(json, "sharesInputOf", node->shares_input_of);
    if (node->input)
        reflect_port(r, "input", node->input);
    json_open(json, "outputs", '[');
    VEC_FOR (i, &node->outputs)
        reflect_port(r, NULL, node->outputs.items[i]);
    json_close(json, ']');
    json_close(json, '}');
}

static void reflect_entry(Reflector *r, const Entry *entry)
{
    Json *json = &r->json;
    json_open(json, NULL, '{');
    json_add_string(json, "name", entry->name->text);
    json_add_string(json, "stage", stage_name(entry->stage));
    reflect_modes(r, entry);
    if (entry->node)
        reflect_node(r, entry->node);
    reflect_varyings(r, entry, false);
    reflect_varyings(r, entry, true);
    json_open(json, "streamOutput", '[');
    for (uint32_t buffer = 0; buffer < CAPTURE_BUFFER_COUNT; buffer++) {
        if (!entry->xfb_strides[buffer])
            continue;
        json_open(json, NULL, '{');
        json_add_number(json, "buffer", buffer);
        json_add_number(json, "stride", entry->xfb_strides[buffer]);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void reflect_leaves(Reflector *r, const char *key, const Type *type, const Scalar *leaves)
{
    json_open(&r->json, key, '[');
    for (uint32_t i = 0; i < type->leaf_count; i++) {
        LIMIT_CHECK(r->context, REPORTED_MEMBERS, ++r->member_count, NO_LOC);
        json_add_scalar(&r->json, NULL, leaves[i]);
    }
    json_close(&r->json, ']');
}

static void reflect_annotation(Reflector *r, const EffectAnnotation *annotation)
{
    LIMIT_CHECK(r->context, REPORTED_MEMBERS, ++r->member_count, NO_LOC);
    json_open(&r->json, NULL, '{');
    json_add_string(&r->json, "name", annotation->name->text);
    reflect_type(r, annotation->type);
    if (annotation->string)
        json_add_string(&r->json, "value", annotation->string->text);
    else
        reflect_leaves(r, "value", annotation->type, annotation->leaves);
    json_close(&r->json, '}');
}

/* The notes may be null. `type` is that of what they are on. */
static void reflect_notes(Reflector *r, const HostNotes *notes, const Type *type)
{
    if (notes && notes->default_leaves)
        reflect_leaves(r, "default", type, notes->default_leaves);
    if (!notes || !notes->annotations.count)
        return;
    json_open(&r->json, "annotations", '[');
    VEC_FOR (i, &notes->annotations)
        reflect_annotation(r, &notes->annotations.items[i]);
    json_close(&r->json, ']');
}

static void reflect_usage(Reflector *r, const Usage *usage)
{
    json_add_boolean(&r->json, "read", usage->of_some & ACCESS_READ);
    json_add_boolean(&r->json, "written", usage->of_some & ACCESS_WRITE);
}

static Usage usage_of_member(const Usage *whole, uint32_t offset)
{
    const Usage *named = map_get(&whole->members, MAP_KEY(offset));
    Usage usage = named ? *named : (Usage){0};
    usage.of_some |= whole->of_all;
    usage.of_all |= whole->of_all;
    return usage;
}

static void reflect_member(Reflector *r, const Field *field, const LayoutField *place,
                           const Usage *whole)
{
    Json *json = &r->json;
    LIMIT_CHECK(r->context, REPORTED_MEMBERS, ++r->member_count, field->loc);
    Loc outer = open_declaration(r, field->loc);
    json_add_string(json, "name", text_of(field->name));
    json_add_number(json, "offset", place->offset.value);
    if (field->bit_width) {
        json_add_number(json, "bitOffset", field->bit_offset);
        json_add_number(json, "bitWidth", field->bit_width);
    }
    Usage usage = {0};
    if (whole) {
        usage = usage_of_member(whole, place->offset.value);
        reflect_usage(r, &usage);
    }
    reflect_notes(r, field->notes, field->type);
    reflect_layout(r, place->layout, whole ? &usage : NULL);
    close_declaration(r, outer);
}

/* The usage is null for memory that is no resource. */
static void reflect_layout(Reflector *r, const Layout *layout, const Usage *usage)
{
    Json *json = &r->json;
    const Type *type = layout->type;
    reflect_type(r, type);
    json_add_number(json, "size", layout->size);
    if (type->kind == TYPE_MATRIX) {
        json_add_number(json, "matrixStride", layout->stride);
        json_add_boolean(json, "rowMajor", layout->is_row_major);
    } else if (type->kind == TYPE_ARRAY) {
        LIMIT_CHECK(r->context, REPORTED_MEMBERS, ++r->member_count, NO_LOC);
        json_add_number(json, "count", type_default_count(type));
        json_add_number(json, "stride", layout->stride);
        json_open(json, "element", '{');
        reflect_layout(r, layout->element, usage);
        json_close(json, '}');
    } else if (type->kind == TYPE_STRUCT) {
        json_open(json, "members", '[');
        VEC_FOR (i, &type->record->fields) {
            if (layout->fields[i].layout)
                reflect_member(r, &type->record->fields.items[i], &layout->fields[i], usage);
        }
        json_close(json, ']');
    }
}

static void reflect_register(Reflector *r, const Register *reg)
{
    json_open(&r->json, "register", '{');
    json_add_string(&r->json, "class", reg->kind ? (char[]){reg->kind, '\0'} : NULL);
    if (reg->has_number)
        json_add_number(&r->json, "number", reg->number);
    json_add_number(&r->json, "space", reg->space);
    json_close(&r->json, '}');
}

static void reflect_resource(Reflector *r, const Resource *resource)
{
    Json *json = &r->json;
    Loc outer = open_declaration(r, resource->loc);
    json_add_string(json, "name", text_of(resource->name));
    json_add_string(json, "kind", resource_kind_name(resource->kind));
    reflect_type(r, resource->type);
    if (resource_has_descriptor(resource)) {
        reflect_register(r, &resource->reg);
        reflect_number(r, "set", resource->set);
        reflect_number(r, "binding", resource->binding);
        json_add_number(json, "count", resource->count);
    }
    if (resource->format.reason != REASON_NONE) {
        json_add_string(json, "format", image_format_name(resource->format.value));
        json_add_boolean(json, "formatGuessed", resource->format.reason == REASON_FORMAT_GUESSED);
    }
    reflect_number(r, "inputAttachmentIndex", resource->attachment_index);
    if (resource->owner)
        json_add_string(json, "counterOf", text_of(resource->owner->name));
    json_add_boolean(json, "writable", resource->is_writable);
    json_add_boolean(json, "live", resource->is_live);
    reflect_usage(r, &resource->usage);
    reflect_notes(r, resource->notes, resource->type);
    if (resource->layout) {
        json_open(json, "layout", '{');
        reflect_layout(r, resource->layout, &resource->usage);
        json_close(json, '}');
    }
    close_declaration(r, outer);
}

static void reflect_constant(Reflector *r, const SpecConstant *constant)
{
    Loc outer = open_declaration(r, constant->loc);
    json_add_string(&r->json, "name", text_of(constant->name));
    reflect_type(r, constant->type);
    json_add_number(&r->json, "id", constant->id);
    json_add_scalar(&r->json, "default", constant->value);
    json_add_boolean(&r->json, "live", constant->is_live);
    close_declaration(r, outer);
}

static void reflect_strings(Reflector *r, const char *key, Strings strings)
{
    json_open(&r->json, key, '[');
    VEC_FOR (i, &strings)
        json_add_string(&r->json, NULL, strings.items[i]);
    json_close(&r->json, ']');
}

static void reflect_module(Reflector *r, const Module *module)
{
    const Interface *interface = module->interface;
    Json *json = &r->json;
    r->layouts = interface->layouts;
    json_open(json, NULL, '{');
    json_open(json, "entries", '[');
    VEC_FOR (i, &interface->entries)
        reflect_entry(r, interface->entries.items[i]);
    json_close(json, ']');
    json_open(json, "resources", '[');
    VEC_FOR (i, &interface->resources) {
        if (resource_is_listed(interface->resources.items[i]))
            reflect_resource(r, interface->resources.items[i]);
    }
    json_close(json, ']');
    json_open(json, "specializationConstants", '[');
    VEC_FOR (i, &interface->constants)
        reflect_constant(r, interface->constants.items[i]);
    json_close(json, ']');
    reflect_strings(r, "capabilities", declared_capabilities(r->context, &module->words));
    reflect_strings(r, "extensions", declared_extensions(r->context, &module->words));
    json_close(json, '}');
}

void reflect_json(Context *context, const Modules *modules, Text *text, Words *locs)
{
    Reflector r = {.context = context, .json = {.text = text}, .locs = locs};
    if (locs)
        VEC_PUSH(context, locs, NO_LOC);
    json_open(&r.json, NULL, '{');
    json_add_number(&r.json, "version", REFLECTION_VERSION);
    json_open(&r.json, "modules", '[');
    VEC_FOR (i, modules)
        reflect_module(&r, &modules->items[i]);
    json_close(&r.json, ']');
    trace_declaration(&r, NO_LOC);
    json_close(&r.json, '}');
    if (locs)
        VEC_PUSH(context, locs, NO_LOC);
}
