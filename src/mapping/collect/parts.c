/* Flattens a parameter or a result into elements, one for each leaf of its type. A semantic on a
 * struct overrides those of its members, which take consecutive indices: in `Pair p : UV2`, the
 * members are UV2 and UV3. Likewise, a [[vk::location]] on a struct is where its members start,
 * unless they state their own. */
#include "mapping/collect/parts.h"

typedef struct {
    Mapper *mapper;
    SigPoint point;
    uint8_t stream;
    uint32_t part_count;
} Flattener;

/* What a leaf inherits from the declarations around it. The two counters are pointers, since each
 * leaf advances them for the next. */
typedef struct {
    Semantic semantic;
    Loc semantic_loc;
    uint32_t *rows_before; /* how many indices of the semantic are used up; null if there is none */
    Number *location;      /* the next to hand out; null if none is stated */
    Qualifiers qualifiers;
} Inherited;

static Number stated_number(Context *context, const Attribute *attribute, uint32_t argument,
                            Reason reason)
{
    int64_t value = attribute_integer(attribute, argument);
    if (value < 0 || value > INT32_MAX) {
        diag_error(context, attribute->loc, "the number in [[%s]] is out of range",
                   attribute_name(attribute->kind));
        return (Number){0};
    }
    return (Number){(uint32_t)value, reason, attribute->loc};
}

static bool decorates(const Attribute *attribute, SpvDecoration decoration)
{
    return attribute->kind == ATTRIBUTE_EXT_DECORATE && attribute->arguments.count == 2 &&
           attribute_integer(attribute, 0) == decoration;
}

static Stated stated_by(Context *context, const Annotations *annotations)
{
    Stated stated = {0};
    for (uint32_t i = 0; annotations && i < annotations->attributes.count; i++) {
        const Attribute *attribute = &annotations->attributes.items[i];
        if (attribute->kind == ATTRIBUTE_LOCATION) {
            stated.location = stated_number(context, attribute, 0, REASON_LOCATION_ATTRIBUTE);
        } else if (decorates(attribute, SpvDecorationLocation)) {
            stated.location = stated_number(context, attribute, 1, REASON_LOCATION_ATTRIBUTE);
        } else if (decorates(attribute, SpvDecorationComponent)) {
            stated.component = stated_number(context, attribute, 1, REASON_COMPONENT_ATTRIBUTE);
        } else if (decorates(attribute, SpvDecorationBuiltIn)) {
            stated.builtin = stated_number(context, attribute, 1, REASON_BUILTIN_ATTRIBUTE);
        } else if (attribute->kind == ATTRIBUTE_INDEX) {
            stated.blend_index = stated_number(context, attribute, 0, REASON_BLEND_INDEX);
        } else if (attribute->kind == ATTRIBUTE_BUILTIN) {
            stated.builtin_name = attribute_string(attribute, 0);
            stated.builtin.loc = attribute->loc;
        }
    }
    return stated;
}

static Element *add_element(const Flattener *f, const VaryingDeclaration *leaf,
                            const Inherited *inherited, Stated *stated)
{
    Context *context = f->mapper->context;
    Element *element = NEW(context, Element);
    *element = (Element){
        .point = f->point,
        .path = leaf->path,
        .type = leaf->type,
        .loc = leaf->loc,
        .semantic_loc = inherited->rows_before ? inherited->semantic_loc : leaf->loc,
        .qualifiers = inherited->qualifiers,
        .annotations = leaf->annotations,
        .stream = f->stream,
    };
    if (inherited->rows_before) {
        element->semantic = semantic_advance(context, inherited->semantic, *inherited->rows_before);
        *inherited->rows_before += row_count(leaf->type);
    }
    if (inherited->location)
        stated->location = *inherited->location;

    map_element(f->mapper, element, stated);
    if (inherited->location && element->varying && !varying_is_builtin(element->varying)) {
        inherited->location->value += location_count(leaf->type);
        inherited->location->reason = REASON_LOCATION_FOLLOWS;
    }
    return element;
}

static void flatten(Flattener *f, VaryingTree *part, const VaryingDeclaration *declaration,
                    Inherited inherited);

/* Whether a pixel input names a built-in, such as PointSize, that only the rasterizer reads. It is
 * skipped and not refused, because one struct often serves as a vertex shader's output and a pixel
 * shader's input. */
static bool is_for_rasterizer(const Flattener *f, const Stated *stated)
{
    return f->point == SIG_PIXEL_IN && stated->builtin_name &&
           !semantic_named_rule(stated->builtin_name->text, SIG_PIXEL_IN) &&
           semantic_named_rule(stated->builtin_name->text, SIG_VERTEX_OUT);
}

/* A pixel shader may reuse a mesh shader's struct of primitive outputs. Its SV_CullPrimitive is
 * always false, since a culled primitive has no pixels. */
static bool is_always_zero(const Flattener *f, const Inherited *inherited, const Stated *stated)
{
    return inherited->rows_before && !stated->builtin_name && !stated->builtin.reason &&
           !has_rule(f->mapper->context, RULE_ANY_VARYING_PASSES) &&
           semantic_is_zero(inherited->semantic.name->text, f->point);
}

static void flatten_fields(Flattener *f, VaryingTree *part, const char *path,
                           const Inherited *inherited)
{
    Context *context = f->mapper->context;
    const Record *record = part->type->record;
    part->parts = NEW_ARRAY(context, VaryingTree, record->fields.count);
    part->is_by_slot = inherited->rows_before && record->slot_count < record->fields.count;
    VEC_FOR (i, &record->fields) {
        const Field *field = &record->fields.items[i];
        if (part->is_by_slot && field->bit_offset)
            continue;
        VaryingDeclaration member = {
            string_format(context, "%s.%s", path, field->name ? field->name->text : ""),
            field->type, field->qualifiers, field->loc, field->annotations};
        if (part->is_by_slot && field->bit_width && type_format(field->type) == FORMAT_BOOL)
            member.type = type_scalar(context, SCALAR_UINT);
        flatten(f, &part->parts[part->is_by_slot ? field->slot : i], &member, *inherited);
    }
}

static void flatten_items(Flattener *f, VaryingTree *part, const VaryingDeclaration *array,
                          const Inherited *inherited)
{
    Context *context = f->mapper->context;
    LIMIT_CHECK(context, LOCATIONS, array->type->count, array->loc);
    part->parts = NEW_ARRAY(context, VaryingTree, array->type->count);
    for (uint32_t i = 0; i < array->type->count; i++) {
        VaryingDeclaration item = {string_format(context, "%s[%u]", array->path, i),
                                   array->type->element, 0, array->loc, NULL};
        flatten(f, &part->parts[i], &item, *inherited);
    }
}

static void flatten(Flattener *f, VaryingTree *part, const VaryingDeclaration *declaration,
                    Inherited inherited)
{
    Context *context = f->mapper->context;
    const Annotations *annotations = declaration->annotations;
    const Type *type = declaration->type;
    f->part_count++;
    LIMIT_CHECK(context, VALUE_COMPONENTS, f->part_count, declaration->loc);

    uint32_t rows_before = 0;
    if (!inherited.rows_before && annotations && annotations->semantic) {
        inherited.semantic = semantic_parse(context, annotations->semantic);
        inherited.semantic_loc = annotations->semantic_loc;
        inherited.rows_before = &rows_before;
    }
    Stated stated = stated_by(context, annotations);
    Number location = stated.location;
    if (location.reason)
        inherited.location = &location;
    if (declaration->qualifiers & INTERPOLATION_QUALIFIERS)
        inherited.qualifiers &= ~(Qualifiers)INTERPOLATION_QUALIFIERS;
    inherited.qualifiers |=
        declaration->qualifiers & (INTERPOLATION_QUALIFIERS | QUALIFIER_PRECISE);

    part->type = type;
    part->is_input = !sig_point_is_output(f->point);
    const Type *innermost = type_innermost(type);
    if (type->kind == TYPE_ARRAY && type->is_specialized)
        diag_error(context, declaration->loc,
                   "'%s' has a specialized length, so it cannot be an input or an output",
                   type_spelling(context, type));
    else if (type->kind == TYPE_ARRAY && type->has_empty_array)
        diag_error(context, declaration->loc, "an input or an output cannot be an empty array");
    else if (is_for_rasterizer(f, &stated))
        part->is_absent = true;
    else if (type->kind == TYPE_SCALAR && is_always_zero(f, &inherited, &stated))
        part->is_zero = true;
    else if (type_is_numeric(innermost) && type->leaf_count && !type_is_long_vector(innermost))
        part->element = add_element(f, declaration, &inherited, &stated);
    else if (type->kind == TYPE_STRUCT)
        flatten_fields(f, part, declaration->path, &inherited);
    else if (innermost->kind == TYPE_STRUCT && type->count)
        flatten_items(f, part, declaration, &inherited);
    else
        diag_error(context, declaration->loc, "'%s' cannot be passed between stages: it is a '%s'",
                   declaration->path, type_spelling(context, type));
}

const VaryingTree *collect_parts(Mapper *mapper, SigPoint point, uint8_t stream,
                                 const VaryingDeclaration *declaration)
{
    Flattener f = {mapper, point, stream, 0};
    VaryingTree *part = NEW(mapper->context, VaryingTree);
    flatten(&f, part, declaration, (Inherited){0});
    return part;
}
