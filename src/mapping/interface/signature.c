/* Semantic mapping: decides whether each element becomes a built-in or takes a location, and makes
 * its Varying. An attribute that names a built-in decides first. Otherwise the row of semantics.def
 * for the element's semantic and signature point does. Locations that are not stated are assigned
 * later, in locations.c or link.c. */
#include "mapping/interface/signature.h"

#include <stdlib.h>

static const char *element_label(const Element *element)
{
    return element->semantic.name ? element->semantic.spelling->text : element->path;
}

/* Diagnostics */

static void suggest_points(Context *context, const char *name, uint32_t points)
{
    Text list = {.context = context};
    for (SigPoint point = 0; point < SIG_COUNT; point++) {
        if (points >> point & 1)
            text_format(&list, "%s%s", list.length ? ", " : "", sig_point_name(point));
    }
    diag_help(context, "'%s' can be: %s", name, text_string(&list));
}

/* Lists the signature points at which a system value or a named built-in is valid, or suggests a
 * spelling if there are none. */
static void suggest_use(Context *context, const char *name, bool is_named)
{
    uint32_t count = 0;
    uint32_t points = 0;
    const SemanticRule *rules = semantic_rules(&count);
    Speller speller = {.word = name};
    for (const SemanticRule *rule = rules; rule < rules + count; rule++) {
        if (rule->kind == MEANING_DIRECT3D9 || (rule->kind == MEANING_NAMED) != is_named)
            continue;
        if (ascii_equal_any_case(rule->name, name))
            points |= rule->points;
        speller_offer(&speller, rule->name);
    }
    if (points)
        suggest_points(context, name, points);
    else
        diag_suggest(context, &speller);
}

static void report_misplaced(Context *context, const Element *element)
{
    const Semantic *semantic = &element->semantic;
    diag_error(context, element->semantic_loc, "'%s' is not a valid semantic for this %s",
               semantic->spelling->text, sig_point_name(element->point));

    const SemanticRule *modern = semantic_direct3d9_rule(semantic->name->text, element->point);
    if (semantic_is_system(semantic))
        suggest_use(context,
                    arena_string(context, semantic->spelling->text, semantic->name->length), false);
    else if (modern)
        diag_help(context, "write '%s', or allow Direct3D 9's names with -Gec", modern->name);
    else
        diag_help(context, "only a system value, whose name begins with 'SV_', can stand here");
}

static void report_repeat(Context *context, const Element *element, const Element *earlier)
{
    diag_error(context, element->loc, "the %s '%s' is declared twice",
               sig_point_name(element->point), element_label(element));
    diag_note(context, earlier->loc, "'%s' is already '%s'", earlier->path, element_label(earlier));
}

/* Interpolation */

static bool can_interpolate(const Type *type)
{
    ScalarFormat format = type_format(type_innermost(type));
    return format == FORMAT_F16 || format == FORMAT_F32;
}

static bool faces_rasterizer(SigPoint point)
{
    return point == SIG_VERTEX_OUT || point == SIG_DOMAIN_OUT || point == SIG_GEOMETRY_OUT ||
           point == SIG_MESH_VERTEX_OUT || point == SIG_PIXEL_IN;
}

static Qualifiers interpolation_of(const Element *element)
{
    Qualifiers stated = element->qualifiers & INTERPOLATION_QUALIFIERS & ~QUALIFIER_LINEAR;
    if (!faces_rasterizer(element->point))
        return 0;
    if (!can_interpolate(element->type) || stated & QUALIFIER_NOINTERPOLATION)
        return QUALIFIER_NOINTERPOLATION;
    return stated & QUALIFIER_SAMPLE ? stated & ~QUALIFIER_CENTROID : stated;
}

static Reason interpolation_reason(const Element *element)
{
    bool is_stated = element->qualifiers & INTERPOLATION_QUALIFIERS;
    if (element->point != SIG_PIXEL_IN)
        return is_stated ? REASON_INTERPOLATION_IGNORED : REASON_NONE;
    if (!can_interpolate(element->type))
        return REASON_INTERPOLATION_TYPE;
    return is_stated ? REASON_INTERPOLATION_STATED : REASON_INTERPOLATION_DEFAULT;
}

static void check_interpolation(const Mapper *mapper, const Element *element)
{
    Qualifiers smooth = element->qualifiers & INTERPOLATION_QUALIFIERS & ~QUALIFIER_NOINTERPOLATION;
    if (smooth && element->point == SIG_PIXEL_IN &&
        !has_rule(mapper->context, RULE_LOOSE_QUALIFIERS) &&
        type_scalar_class(type_innermost(element->type)) != CLASS_FLOAT) {
        diag_error(mapper->context, element->loc, "'%s' cannot be interpolated: its type is '%s'",
                   element->path, type_spelling(mapper->context, element->type));
        diag_help(mapper->context, "remove the modifier, or write 'nointerpolation'");
    }
}

/* Ordinary varyings */

static const Type *stored_type(Context *context, const Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return type_array(context, stored_type(context, type->element), type->count, NO_LOC);
    /* Vulkan lets an array start at a component, but not a matrix. */
    if (context->options->varyings.packed && row_count(type) > 1 && type->columns < 4)
        return type_array(context, stored_type(context, row_type(context, type)), type->rows,
                          NO_LOC);
    if (type->kind == TYPE_ENUM)
        type = type_scalar(context, type->scalar);
    return type->scalar == SCALAR_BOOL ? type_with_scalar(context, type, SCALAR_UINT) : type;
}

static void map_to_location(Mapper *mapper, Element *element, const Stated *stated, Reason reason)
{
    Context *context = mapper->context;
    LIMIT_CHECK(context, LOCATIONS, location_count(element->type), element->loc);
    check_interpolation(mapper, element);

    Varying *varying = entry_add_varying(context, mapper->entry, element->point,
                                         stored_type(context, element->type));
    varying->element = element;
    varying->ordinary = reason;
    varying->stream = element->stream;
    varying->interpolation = interpolation_of(element);
    varying->interpolation_reason = interpolation_reason(element);
    varying->location = stated->location;
    varying->component = stated->component;
    varying->blend_index = stated->blend_index;
    bool is_overruled = has_rule(context, RULE_TARGETS_OVERRULE) && !stated->blend_index.reason;
    if (reason == REASON_ORDINARY_TARGET && (!stated->location.reason || is_overruled))
        varying->location = (Number){element->semantic.index, REASON_LOCATION_TARGET, element->loc};
    element->varying = varying;
}

/* Built-ins */

static bool is_distance(SpvBuiltIn builtin)
{
    return builtin == SpvBuiltInClipDistance || builtin == SpvBuiltInCullDistance;
}

/* Whether the element's type can stand for the built-in. An input may take only the first
 * components, and the scalar type is converted as needed. */
static bool fits_builtin(const Element *element, const BuiltinInfo *info)
{
    const Type *type = element->type;
    ScalarClass scalar = type_scalar_class(type_innermost(type));
    if (info->builtin == SpvBuiltInFullyCoveredEXT)
        return type->leaf_count == 1 && scalar == CLASS_UNSIGNED;
    if (info->is_packed && info->count == 0)
        return (scalar == CLASS_FLOAT) == (info->scalar == SCALAR_FLOAT);
    if (info->is_packed)
        return (uint64_t)element->offset + type->leaf_count <= info->count;
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_MATRIX)
        return false;
    if (sig_point_is_output(element->point))
        return type->leaf_count == info->count;
    return type->leaf_count <= info->count;
}

static void report_type(Context *context, const Element *element, const BuiltinInfo *info)
{
    const char *wanted = type_spelling(context, builtin_type(context, info->builtin));
    if (info->builtin == SpvBuiltInFullyCoveredEXT)
        wanted = "uint";
    else if (info->count == 0)
        wanted = type_spelling(context, type_scalar(context, info->scalar));
    diag_error(context, element->semantic_loc, "'%s' cannot have the type '%s'",
               element_label(element), type_spelling(context, element->type));
    diag_help(context, "it is %s '%s'", info->count ? "a" : "any number of", wanted);
}

static Qualifiers builtin_interpolation(const Element *element, SpvBuiltIn builtin)
{
    Qualifiers stated = interpolation_of(element);
    if (builtin == SpvBuiltInBaryCoordKHR || builtin == SpvBuiltInBaryCoordNoPerspKHR)
        return stated & (QUALIFIER_CENTROID | QUALIFIER_SAMPLE);
    return builtin == SpvBuiltInFragCoord ? stated & QUALIFIER_SAMPLE : 0;
}

/* Elements that share a built-in are all interpolated as its one variable says. */
static void check_same_interpolation(const Mapper *mapper, const Element *element,
                                     const Varying *varying, SpvBuiltIn builtin)
{
    Context *context = mapper->context;
    if (builtin_interpolation(element, builtin) == varying->interpolation ||
        has_rule(context, RULE_REPEATED_SEMANTICS))
        return;
    diag_error(context, element->loc, "'%s' and '%s' are one built-in, but differ in interpolation",
               varying->element->path, element->path);
    diag_note(context, varying->element->loc, "'%s' is declared here", varying->element->path);
    diag_help(context, "give both the same 'centroid' or 'sample'");
}

static void map_to_builtin(Mapper *mapper, Element *element, Number builtin)
{
    Context *context = mapper->context;
    if (builtin.value == SpvBuiltInBaryCoordKHR && element->qualifiers & QUALIFIER_NOPERSPECTIVE)
        builtin.value = SpvBuiltInBaryCoordNoPerspKHR;
    /* A built-in that only inline SPIR-V knows takes whatever type the element has. */
    const BuiltinInfo *info = builtin_info((SpvBuiltIn)builtin.value);
    if (!info) {
        element->varying = entry_add_varying(context, mapper->entry, element->point, element->type);
        element->varying->builtin = builtin;
        element->varying->element = element;
        return;
    }

    if (info->is_packed && info->count > 1)
        element->offset = element->semantic.index;
    if (!fits_builtin(element, info)) {
        report_type(context, element, info);
        return;
    }
    if (is_distance(info->builtin))
        builtin.reason = REASON_BUILTIN_DISTANCES;

    Varying *varying = entry_need_builtin(context, mapper->entry, element->point, builtin);
    if (!varying->element) {
        varying->element = element;
        varying->stream = element->stream;
        varying->interpolation = builtin_interpolation(element, info->builtin);
        if (varying->interpolation)
            varying->interpolation_reason = interpolation_reason(element);
    } else if (varying_is_output(varying) && !info->is_packed &&
               !has_rule(mapper->context, RULE_REPEATED_SEMANTICS)) {
        report_repeat(context, element, varying->element);
    } else {
        check_same_interpolation(mapper, element, varying, info->builtin);
    }
    element->varying = varying;
}

static void map_by_name(Mapper *mapper, Element *element, const Stated *stated)
{
    Context *context = mapper->context;
    const char *name = stated->builtin_name->text;
    const SemanticRule *rule = semantic_named_rule(name, element->point);
    Loc loc = stated->builtin.loc;
    if (stated->location.reason == REASON_LOCATION_ATTRIBUTE) {
        diag_error(context, loc, "'%s' is a built-in, so it cannot have a [[vk::location]]",
                   element->path);
    } else if (!rule) {
        diag_error(context, loc, "'%s' is not a valid built-in for this %s", name,
                   sig_point_name(element->point));
        suggest_use(context, name, true);
    } else {
        map_to_builtin(mapper, element, (Number){rule->builtin, REASON_BUILTIN_ATTRIBUTE, loc});
    }
}

static void map_system_value(Mapper *mapper, Element *element, const Stated *stated,
                             const SemanticRule *rule)
{
    Entry *entry = mapper->entry;
    const Varying *taken = element->stream ? entry_find_builtin(entry, true, rule->builtin) : NULL;
    if (taken && taken->stream != element->stream) {
        map_to_location(mapper, element, stated, REASON_ORDINARY_STREAM);
        return;
    }

    Reason reason = semantic_is_system(&element->semantic) ? REASON_BUILTIN_SYSTEM_VALUE
                                                           : REASON_BUILTIN_DIRECT3D9;
    map_to_builtin(mapper, element, (Number){rule->builtin, reason, element->loc});
    if (rule->builtin == SpvBuiltInFragDepth)
        entry_set_flag(mapper->context, entry, SpvExecutionModeDepthReplacing);
    if (rule->mode != SpvExecutionModeMax)
        entry_set_flag(mapper->context, entry, rule->mode);
}

/* Semantics */

static const SemanticRule *rule_of(const Mapper *mapper, const Element *element)
{
    const char *name = element->semantic.name->text;
    const SemanticRule *rule = NULL;
    if (mapper->context->options->front.direct3d9)
        rule = semantic_direct3d9_rule(name, element->point);
    /* glslang runs the patch constant function as a part of the hull shader. */
    if (element->point == SIG_PATCH_IN && has_rule(mapper->context, RULE_HULL_INPUTS_FOR_PATCHES))
        rule = semantic_rule(name, SIG_HULL_IN);
    return rule ? rule : semantic_rule(name, element->point);
}

/* Whether an element with no semantic, or with one that is not valid at this point, takes a
 * location all the same, as it does in glslang. */
static bool passes_anything(const Mapper *mapper, SigPoint point)
{
    return has_rule(mapper->context, RULE_ANY_VARYING_PASSES) &&
           (point == SIG_PIXEL_OUT || semantic_rule("", point));
}

/* Several inputs may have the same system value, unless it is a packed built-in, of which each
 * takes a part. */
static bool may_repeat(const Element *element, const SemanticRule *rule)
{
    if (!rule || rule->kind != MEANING_SYSTEM || sig_point_is_output(element->point))
        return false;
    const BuiltinInfo *info = builtin_info(rule->builtin);
    return info && !info->is_packed;
}

/* Whether the point is one of Direct3D's input signatures. Those are the only inputs among which
 * DXC reports a repeated semantic. */
static bool is_input_signature(SigPoint point)
{
    return point == SIG_VERTEX_IN || point == SIG_HULL_POINT_IN || point == SIG_DOMAIN_POINT_IN ||
           point == SIG_GEOMETRY_VERTEX_IN || point == SIG_PIXEL_IN;
}

static bool declare_once(Mapper *mapper, const Element *element, const SemanticRule *rule)
{
    uint32_t scope = element->stream ? (uint32_t)SIG_COUNT + element->stream : element->point;
    const Element *earlier = map_get(&mapper->declared[scope], element->semantic.key);
    if (earlier && !has_rule(mapper->context, RULE_REPEATED_SEMANTICS)) {
        if (!may_repeat(element, rule)) {
            report_repeat(mapper->context, element, earlier);
            return false;
        }
        if (is_input_signature(element->point))
            diag_warning(mapper->context, WARNING_NOT_DXC, element->loc,
                         "DXC refuses a second %s '%s'", sig_point_name(element->point),
                         element_label(element));
    }
    map_put(mapper->context, &mapper->declared[scope], element->semantic.key, element);
    return true;
}

static void map_by_semantic(Mapper *mapper, Element *element, const Stated *stated)
{
    const SemanticRule *rule = rule_of(mapper, element);
    if (!rule && !passes_anything(mapper, element->point)) {
        report_misplaced(mapper->context, element);
    } else if (!declare_once(mapper, element, rule)) {
        return;
    } else if (!rule || rule->kind == MEANING_PASSED) {
        bool is_system = semantic_is_system(&element->semantic);
        map_to_location(mapper, element, stated,
                        is_system ? REASON_ORDINARY_HERE : REASON_ORDINARY_SEMANTIC);
    } else if (rule->kind == MEANING_TARGET) {
        map_to_location(mapper, element, stated, REASON_ORDINARY_TARGET);
    } else {
        map_system_value(mapper, element, stated, rule);
    }
}

void map_element(Mapper *mapper, Element *element, const Stated *stated)
{
    Context *context = mapper->context;
    VEC_PUSH(context, &mapper->entry->elements, element);
    LIMIT_CHECK(context, LOCATIONS, mapper->entry->elements.count / 2, element->loc);
    if (stated->blend_index.reason && element->point != SIG_PIXEL_OUT)
        diag_error(context, stated->blend_index.loc,
                   "[[vk::index]] applies only to the outputs of a pixel shader");
    else if (stated->blend_index.value > 1)
        diag_error(context, stated->blend_index.loc, "[[vk::index]] must be 0 or 1");

    if (stated->builtin_name) {
        map_by_name(mapper, element, stated);
    } else if (stated->builtin.reason) {
        map_to_builtin(mapper, element, stated->builtin);
    } else if (element->semantic.name) {
        map_by_semantic(mapper, element, stated);
    } else if (passes_anything(mapper, element->point)) {
        map_to_location(mapper, element, stated, REASON_ORDINARY_UNNAMED);
    } else {
        diag_error(context, element->loc, "the %s '%s' has no semantic",
                   sig_point_name(element->point), element->path);
        diag_help(context, "write one after its name, as in ': %s'",
                  element->point == SIG_PIXEL_OUT     ? "SV_Target"
                  : semantic_rule("", element->point) ? "TEXCOORD0"
                                                      : "SV_...");
    }
}

/* Until they are packed, elements hold their order of declaration as their offset. */
static int compare_indices(const void *left, const void *right)
{
    const Element *a = *(Element *const *)left;
    const Element *b = *(Element *const *)right;
    if (a->semantic.index != b->semantic.index)
        return a->semantic.index < b->semantic.index ? -1 : 1;
    return a->offset < b->offset ? -1 : 1;
}

static void pack_by_index(Context *context, const Entry *entry, Varying *varying)
{
    ElementList elements = {0};
    VEC_FOR (i, &entry->elements) {
        Element *element = entry->elements.items[i];
        if (element->varying == varying) {
            element->offset = i;
            VEC_PUSH(context, &elements, element);
        }
    }
    if (elements.count == 0)
        return;
    qsort((void *)elements.items, elements.count, sizeof(Element *), compare_indices);

    uint32_t length = 0;
    VEC_FOR (i, &elements) {
        elements.items[i]->offset = length;
        length += elements.items[i]->type->leaf_count;
        LIMIT_CHECK(context, LOCATIONS, length, elements.items[i]->loc);
    }
    varying->type = type_array(context, varying->type->element, length, NO_LOC);
}

static void need_draw_base(const Mapper *mapper, SpvBuiltIn index, SpvBuiltIn base)
{
    const Varying *varying = entry_find_builtin(mapper->entry, false, index);
    if (varying)
        entry_need_builtin(mapper->context, mapper->entry, SIG_VERTEX_IN,
                           (Number){base, REASON_BUILTIN_DRAW_BASE, varying->builtin.loc});
}

void map_finish(Mapper *mapper)
{
    Context *context = mapper->context;
    Entry *entry = mapper->entry;
    VEC_FOR (i, &entry->varyings) {
        Varying *varying = entry->varyings.items[i];
        if (varying_is_packed(varying) && !builtin_info((SpvBuiltIn)varying->builtin.value)->count)
            pack_by_index(context, entry, varying);
    }
    if (context->options->varyings.nonzero_base_vertex)
        need_draw_base(mapper, SpvBuiltInVertexIndex, SpvBuiltInBaseVertex);
    if (context->options->varyings.nonzero_base_instance)
        need_draw_base(mapper, SpvBuiltInInstanceIndex, SpvBuiltInBaseInstance);
    if (entry->stage == STAGE_HULL)
        entry_need_builtin(
            context, entry, SIG_HULL_IN,
            (Number){SpvBuiltInInvocationId, REASON_BUILTIN_CONTROL_POINT, entry->loc});
}
