/* The Interface as the text of golden files: one line for each mode, variable and member. */
#include "report/interface_text.h"

#include "mapping/interface/entry.h"
#include "mapping/interface/resource.h"

#include <string.h>

static void print_mode(Text *text, const Mode *mode)
{
    text_append(text, "  ");
    for (uint32_t i = 0; i < mode->count; i++)
        text_format(text, "%u %s", mode->operands[i], i + 1 < mode->count ? "x " : "");
    if (mode->count == 1 && mode->operands[0] == 1)
        text_append(text, mode->kind == SpvExecutionModeInvocations      ? "invocation"
                          : mode->kind == SpvExecutionModeOutputVertices ? "vertex"
                                                                         : "primitive");
    else
        text_append(text, mode_words(mode->kind));
    text_append_char(text, '\n');
}

void interface_print_modes(const Interface *interface, Text *text)
{
    VEC_FOR (i, &interface->entries) {
        const Entry *entry = interface->entries.items[i];
        text_format(text, "%s shader %s\n", stage_name(entry->stage), entry->name->text);
        VEC_FOR (m, &entry->modes)
            print_mode(text, &entry->modes.items[m]);
    }
}

static bool is_patch_step(SigPoint point)
{
    return point == SIG_PATCH_IN || point == SIG_PATCH_OUT;
}

/* Prints a line for each parameter or result that the wrapper reads or writes. The elements of one
 * parameter are consecutive, and their paths all begin with its name. */
static void print_wrapper_copies(Text *text, const Entry *entry, bool outputs, bool of_patch)
{
    const char *previous = "";
    size_t previous_length = 0;
    VEC_FOR (i, &entry->elements) {
        const Element *element = entry->elements.items[i];
        size_t length = strcspn(element->path, ".[");
        if (sig_point_is_output(element->point) != outputs ||
            is_patch_step(element->point) != of_patch ||
            (length == previous_length && memcmp(element->path, previous, length) == 0))
            continue;
        text_format(text, "%s  %s %.*s%s\n", of_patch ? "  " : "", outputs ? "write" : "read",
                    (int)length, element->path,
                    element->point == SIG_GEOMETRY_OUT ? " at each Append" : "");
        previous = element->path;
        previous_length = length;
    }
}

void interface_print_wrappers(const Interface *interface, Text *text)
{
    VEC_FOR (i, &interface->entries) {
        const Entry *entry = interface->entries.items[i];
        text_format(text, "wrapper %s\n", entry->name->text);
        print_wrapper_copies(text, entry, false, false);
        if (entry->function)
            text_format(text, "  call %s\n", entry->function->text);
        print_wrapper_copies(text, entry, true, false);
        if (!entry->patch_function)
            continue;
        text_append(text, "  barrier\n  in invocation 0\n");
        print_wrapper_copies(text, entry, false, true);
        text_format(text, "    call %s\n", entry->patch_function->text);
        print_wrapper_copies(text, entry, true, true);
    }
}

static void print_if(Text *text, bool condition, const char *words)
{
    if (condition)
        text_format(text, ", %s", words);
}

static void print_slot(Text *text, const Varying *varying)
{
    const BuiltinInfo *info = builtin_info((SpvBuiltIn)varying->builtin.value);
    text_append(text, varying_is_output(varying) ? "  out " : "  in ");
    if (varying_is_builtin(varying) && info)
        text_append(text, info->name);
    else if (varying_is_builtin(varying))
        text_format(text, "built-in %u", varying->builtin.value);
    else if (varying->location.reason)
        text_format(text, "location %u", varying->location.value);
    else
        text_append(text, "nowhere");
    if (varying->component.value)
        text_format(text, " component %u", varying->component.value);
    if (varying->blend_index.reason)
        text_format(text, " index %u", varying->blend_index.value);
}

static void print_traits(Text *text, const Entry *entry, const Varying *varying)
{
    if (varying->vertex_count)
        text_format(text, ", for each of %u", varying->vertex_count);
    print_if(text, varying->is_patch, "per patch");
    print_if(text, varying->is_per_primitive, "per primitive");
    print_if(text, varying->is_per_vertex, "per vertex");
    print_if(text, varying->interpolation & QUALIFIER_NOINTERPOLATION, "flat");
    print_if(text, varying->interpolation & QUALIFIER_NOPERSPECTIVE, "noperspective");
    print_if(text, varying->interpolation & QUALIFIER_CENTROID, "centroid");
    print_if(text, varying->interpolation & QUALIFIER_SAMPLE, "sample");
    if (varying->stream)
        text_format(text, ", stream %u", varying->stream);
    if (varying->xfb_buffer.reason)
        text_format(text, ", captured to buffer %u at offset %u, stride %u",
                    varying->xfb_buffer.value, varying->xfb_offset.value,
                    entry->xfb_strides[varying->xfb_buffer.value]);
    print_if(text, !varying->is_live, varying->is_dropped ? "dropped" : "unused");
}

static void print_element(Text *text, const Element *element)
{
    text_append(text, element->path);
    if (element->semantic.name)
        text_format(text, " : %s", element->semantic.spelling->text);
}

static void print_varying(Text *text, const Entry *entry, const Varying *varying)
{
    bool is_packed = varying_is_packed(varying);
    print_slot(text, varying);
    text_format(text, ": %s", type_spelling(text->context, varying->type));
    if (varying->element && !is_packed) {
        text_append(text, varying->ordinary == REASON_ORDINARY_CAPTURE ? " copy from " : " ");
        print_element(text, varying->element);
    }
    print_traits(text, entry, varying);
    text_append_char(text, '\n');

    for (uint32_t i = 0; is_packed && i < entry->elements.count; i++) {
        const Element *element = entry->elements.items[i];
        if (element->varying != varying)
            continue;
        text_format(text, "    from %u: %s ", element->offset,
                    type_spelling(text->context, element->type));
        print_element(text, element);
        text_append_char(text, '\n');
    }
}

static void print_entry(Text *text, const Entry *entry)
{
    for (int outputs = 0; outputs < 2; outputs++) {
        VEC_FOR (i, &entry->varyings) {
            if (varying_is_output(entry->varyings.items[i]) == outputs)
                print_varying(text, entry, entry->varyings.items[i]);
        }
    }
    if (entry->payload)
        text_format(text, "  payload: %s\n", type_spelling(text->context, entry->payload));
}

static void print_strides(Text *text, const Layout *layout)
{
    for (; layout; layout = layout->element) {
        if (layout->stride)
            text_format(text, ", %s stride %u",
                        layout->element        ? "array"
                        : layout->is_row_major ? "row"
                                               : "column",
                        layout->stride);
    }
}

/* To keep the text short, a struct's members are shown only where it first appears in a
 * resource. */
static void print_members(Text *text, const Layout *layout, uint32_t depth, Map *shown)
{
    while (layout->element)
        layout = layout->element;
    if (layout->type->kind != TYPE_STRUCT || map_get(shown, layout))
        return;
    map_put(text->context, shown, layout, layout);

    VEC_FOR (i, &layout->type->record->fields) {
        const Field *field = &layout->type->record->fields.items[i];
        const LayoutField *placed = &layout->fields[i];
        if (!placed->layout)
            continue;
        text_repeat(text, ' ', 2 * depth);
        text_format(text, "offset %u: %s %s", placed->offset.value,
                    type_spelling(text->context, field->type),
                    field->name ? field->name->text : "");
        print_strides(text, placed->layout);
        text_append_char(text, '\n');
        print_members(text, placed->layout, depth + 1, shown);
    }
}

static void print_resource(Text *text, const Resource *resource, bool is_unused)
{
    text_append(text, "  ");
    if (resource->binding.reason)
        text_format(text, "set %u binding %u: ", resource->set.value, resource->binding.value);
    text_format(text, "%s %s", resource_kind_name(resource->kind), resource->name->text);
    if (resource->type && type_innermost(resource->type)->kind == TYPE_OBJECT)
        text_format(text, ", %s", type_spelling(text->context, resource->type));
    if (resource->format.value)
        text_format(text, ", format %s", image_format_name(resource->format.value));
    if (resource->attachment_index.reason)
        text_format(text, ", attachment %u", resource->attachment_index.value);
    print_strides(text, resource->layout);
    print_if(text, is_unused, "unused");
    text_append_char(text, '\n');

    Map shown = {0};
    if (resource->layout)
        print_members(text, resource->layout, 2, &shown);
}

static void print_constant(Text *text, const SpecConstant *constant, bool is_unused)
{
    text_format(text, "  constant %u: %s %s = ", constant->id,
                type_spelling(text->context, constant->type), constant->name->text);
    scalar_print(text, constant->value);
    print_if(text, is_unused, "unused");
    text_append_char(text, '\n');
}

static const char *header_of(const Context *context, Loc loc, const char *main_path)
{
    return main_path ? source_header_name(context, loc, main_path) : NULL;
}

/* $Globals gathers uniforms from any file, and a heap's views are made where they are used. */
static const char *header_of_resource(const Context *context, const Resource *resource,
                                      const char *main_path)
{
    bool is_declared = resource->origin == ORIGIN_VARIABLE || resource->origin == ORIGIN_BLOCK;
    return is_declared ? header_of(context, resource->loc, main_path) : NULL;
}

void interface_print_objects(const Interface *interface, const char *main_path, Text *text)
{
    VEC_FOR (i, &interface->entries) {
        const Entry *entry = interface->entries.items[i];
        text_format(text, "varyings of %s\n", entry->name->text);
        print_entry(text, entry);
    }
    if (interface->resources.count || interface->constants.count)
        text_append(text, "resources\n");
    VEC_FOR (i, &interface->resources) {
        const Resource *resource = interface->resources.items[i];
        if (!resource_is_listed(resource))
            continue;
        if (!header_of_resource(text->context, resource, main_path))
            print_resource(text, resource, !resource->is_live);
        else if (resource->is_live)
            text_format(text, "  uses %s\n", resource->name->text);
    }
    VEC_FOR (i, &interface->constants) {
        const SpecConstant *constant = interface->constants.items[i];
        if (!header_of(text->context, constant->loc, main_path))
            print_constant(text, constant, !constant->is_live);
        else if (constant->is_live)
            text_format(text, "  uses %s\n", constant->name->text);
    }
}

static Text *resources_of(HeaderTexts *headers, const char *name)
{
    Text *text = header_text(headers, name);
    text_append(text, text->length ? "" : "resources\n");
    return text;
}

void interface_print_header_objects(const Interface *interface, const char *main_path,
                                    HeaderTexts *headers)
{
    VEC_FOR (i, &interface->resources) {
        const Resource *resource = interface->resources.items[i];
        const char *name = header_of_resource(headers->context, resource, main_path);
        if (name && resource_is_listed(resource))
            print_resource(resources_of(headers, name), resource, false);
    }
    VEC_FOR (i, &interface->constants) {
        const SpecConstant *constant = interface->constants.items[i];
        const char *name = header_of(headers->context, constant->loc, main_path);
        if (name)
            print_constant(resources_of(headers, name), constant, false);
    }
}
