/* What a declaration's registers and attributes state about a resource, or a member of a block. */
#include "mapping/collect/resource_collector.h"

static bool is_for_stage(const Name *profile, Stage stage)
{
    return stage != STAGE_LIBRARY && ascii_lower(profile->text[0]) == stage_info(stage)->profile[0];
}

/* Finds the `c` register if `offset` is set, and otherwise the register that gives a binding. One
 * for this stage's profile, as in `register(ps, t0)`, is preferred to the first. */
static const RegisterAnnotation *find_register(const ResourceCollector *c,
                                               const Annotations *annotations, bool offset)
{
    const RegisterAnnotation *first = NULL;
    for (uint32_t i = 0; annotations && i < annotations->registers.count; i++) {
        const RegisterAnnotation *annotation = &annotations->registers.items[i];
        if ((annotation->kind == 'c') != offset)
            continue;
        if (has_rule(c->context, RULE_FIRST_REGISTER) ||
            (annotation->profile && is_for_stage(annotation->profile, c->options->stage)))
            return annotation;
        if (!first)
            first = annotation;
    }
    return first;
}

Number attribute_number(const ResourceCollector *c, const Attribute *attribute, uint32_t index,
                        Reason reason)
{
    int64_t value = attribute_integer(attribute, index);
    if (value < 0 || value > UINT32_MAX)
        diag_error(c->context, attribute->loc, "[[%s]] takes a number from 0 to %u",
                   attribute_name(attribute->kind), UINT32_MAX);
    return (Number){(uint32_t)value, reason, attribute->loc};
}

void read_binding(const ResourceCollector *c, Resource *resource, const Annotations *annotations)
{
    const RegisterAnnotation *annotation = find_register(c, annotations, false);
    if (annotation) {
        resource->reg.loc = annotation->loc;
        resource->reg.has_number = annotation->kind != 0;
        resource->reg.has_space = annotation->has_space;
        resource->reg.number = annotation->number;
        resource->reg.space = annotation->space;
        if (annotation->kind)
            resource->reg.kind = annotation->kind;
    }

    const Attribute *binding = attribute_find(annotations, ATTRIBUTE_BINDING);
    if (!binding)
        return;
    if (!binding->omits_binding)
        resource->binding = attribute_number(c, binding, 0, REASON_BINDING_ATTRIBUTE);
    if (binding->arguments.count > 1)
        resource->set = attribute_number(c, binding, 1, REASON_SET_ATTRIBUTE);
    else if (!binding->omits_set && has_rule(c->context, RULE_GLSLANG_SETS))
        resource->set = (Number){0, REASON_SET_OMITTED, binding->loc};
}

void read_format(const ResourceCollector *c, Resource *resource, const Annotations *annotations)
{
    const Attribute *attribute = attribute_find(annotations, ATTRIBUTE_IMAGE_FORMAT);
    if (!attribute)
        return;

    const char *name = attribute_string(attribute, 0)->text;
    const Type *image = type_innermost(resource->type);
    bool has_format = image_has_format(c->options, image);
    uint32_t format;
    if (!image_format_find(name, &format)) {
        diag_error(c->context, attribute->loc, "unknown image format '%s'", name);
        Speller speller = {.word = name};
        for (uint32_t i = 0; image_format_name(i); i++)
            speller_offer(&speller, image_format_name(i));
        diag_suggest(c->context, &speller);
    } else if (has_format && image_format_fits(format, image)) {
        resource->format = (Number){format, REASON_FORMAT_ATTRIBUTE, attribute->loc};
    } else if (object_info(image->object)->traits & TRAIT_WRITABLE) {
        diag_error(c->context, resource->loc, "an image of format '%s' cannot hold texels of '%s'",
                   name, type_spelling(c->context, image->element));
    } else if (has_format) {
        /* A read-only buffer needs no format, so one that does not fit its texels is dropped. */
        resource->format = (Number){.reason = REASON_FORMAT_MISFIT, .loc = attribute->loc};
    }
}

void read_attachment(const ResourceCollector *c, Resource *resource, const Annotations *annotations)
{
    const Attribute *index = attribute_find(annotations, ATTRIBUTE_INPUT_ATTACHMENT_INDEX);
    if (index) {
        resource->attachment_index = attribute_number(c, index, 0, REASON_ATTACHMENT_ATTRIBUTE);
        return;
    }
    diag_warning(c->context, WARNING_MISSING_ATTACHMENT_INDEX, resource->loc,
                 "'%s' does not say which attachment it reads", resource->name->text);
    diag_help(c->context, "put [[vk::input_attachment_index(N)]] before it");
}

void read_combination(const ResourceCollector *c, Resource *resource,
                      const Annotations *annotations)
{
    bool is_forced =
        c->options->resources.combined_samplers && has_rule(c->context, RULE_ALL_TEXTURES_COMBINE);
    resource->is_paired = attribute_find(annotations, ATTRIBUTE_COMBINED_IMAGE_SAMPLER) != NULL;
    if (resource->kind == RESOURCE_SAMPLED_IMAGE && (resource->is_paired || is_forced))
        resource->kind = RESOURCE_COMBINED_IMAGE_SAMPLER;
}

void read_offset(const ResourceCollector *c, Field *field, const Variable *variable)
{
    const Annotations *annotations = variable->annotations;
    const Attribute *attribute = attribute_find(annotations, ATTRIBUTE_OFFSET);
    const RegisterAnnotation *row = variable->block ? NULL : find_register(c, annotations, true);
    field->has_offset = true;
    if (attribute)
        field->offset = attribute_number(c, attribute, 0, REASON_OFFSET_STATED).value;
    else if (annotations && annotations->packoffset_loc)
        field->offset = annotations->packoffset;
    else if (row)
        field->offset = MIN(row->number, UINT32_MAX / 16) * 16;
    else
        field->has_offset = false;

    TypeKind kind = field->type->kind;
    bool starts_row = kind == TYPE_MATRIX || kind == TYPE_ARRAY || kind == TYPE_STRUCT;
    if (!attribute && starts_row && field->offset % 16) {
        diag_error(c->context, annotations->packoffset_loc,
                   "'%s' is a '%s', so it must start a register", variable->name->text,
                   type_spelling(c->context, field->type));
        field->has_offset = false;
    }
}
