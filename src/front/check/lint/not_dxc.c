/* For -Wnot-dxc: warns of what hlspv compiles and DXC refuses, so that a shader goes on building
 * with both. Nothing here changes what a program means. */
#include "front/ast/intrinsic.h"
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"

#include <string.h>

void lint_dxc_extension(Checker *c, Loc loc, const char *feature)
{
    diag_warning(c->context, WARNING_NOT_DXC, loc, "DXC does not have %s", feature);
}

/* Qualifiers */

/* DXC refuses each of a row's qualifiers on its subject. */
static const struct {
    Subject subject;
    Qualifiers qualifiers;
} misplaced[] = {
    {SUBJECT_GLOBAL, INTERPOLATIONS},
    {SUBJECT_LOCAL, INTERPOLATIONS},
    {SUBJECT_FIELD, QUALIFIER_CONST},
};

/* DXC lets no qualifier of a row's first set be combined with a different one of its second. */
static const Qualifiers conflicts[][2] = {
    {QUALIFIER_GROUPSHARED, QUALIFIER_EXTERN | DIRECTIONS},
    {QUALIFIER_UNIFORM, INTERPOLATIONS | PRIMITIVES},
    {PRIMITIVES, INTERPOLATIONS | PRIMITIVES},
    {MESH_ROLES, MESH_ROLES},
};

static bool can_be_coherent(const Type *type)
{
    type = type_innermost(type);
    return type_is_unknown(type) ||
           (type->kind == TYPE_OBJECT && (object_info(type->object)->traits & TRAIT_WRITABLE));
}

void lint_dxc_qualifiers(Checker *c, const Declarator *d, Qualifiers qualifiers, Subject subject)
{
    for (uint32_t i = 0; i < COUNT_OF(misplaced); i++) {
        if (misplaced[i].subject == subject && (qualifiers & misplaced[i].qualifiers)) {
            diag_warning(c->context, WARNING_NOT_DXC, d->loc, "DXC does not let '%s' qualify %s",
                         first_qualifier_spelling(qualifiers & misplaced[i].qualifiers),
                         subject_description(subject));
        }
    }
    for (uint32_t i = 0; i < COUNT_OF(conflicts); i++) {
        Qualifiers first = first_qualifier(qualifiers & conflicts[i][0]);
        Qualifiers second = qualifiers & conflicts[i][1] & ~first;
        if (first && second) {
            diag_warning(c->context, WARNING_NOT_DXC, d->loc,
                         "DXC does not let '%s' and '%s' be used together",
                         qualifier_spelling(first), first_qualifier_spelling(second));
        }
    }
    if ((qualifiers & QUALIFIER_COHERENT) && subject != SUBJECT_TYPE && !can_be_coherent(d->type)) {
        diag_warning(c->context, WARNING_NOT_DXC, d->loc,
                     "DXC lets only a writable resource be coherent, not '%s'",
                     spelling_of(c, d->type));
    }
}

/* Declarations */

bool type_needs_flag(const Checker *c, const Type *type)
{
    return !front_options(c->context)->native_16bit && format_width(type_format(type)) == 16;
}

void lint_dxc_numeric_name(Checker *c, const Named *named)
{
    diag_warning(c->context, WARNING_NOT_DXC, named->loc,
                 "DXC has the type '%s' only with -enable-16bit-types", named->name->text);
}

void lint_dxc_bare_object(Checker *c, Loc loc, const ObjectInfo *info)
{
    if ((info->traits & (TRAIT_WRITABLE | TRAIT_MULTISAMPLED)) && !strchr(info->name, ':')) {
        diag_warning(c->context, WARNING_NOT_DXC, loc,
                     "DXC wants the type of the texels, as in '%s<float4>'", info->name);
    }
}

static void lint_dxc_target_index(Checker *c, const Annotations *annotations)
{
    enum { LAST_TARGET = 7 };
    static const char target[] = "SV_Target";
    const Name *semantic = annotations->semantic;
    size_t length = strlen(target);
    uint32_t index = 0;
    if (semantic->length > length && parse_decimal(semantic->text + length, UINT32_MAX, &index) &&
        index > LAST_TARGET &&
        ascii_equal_any_case(arena_string(c->context, semantic->text, length), target)) {
        diag_warning(c->context, WARNING_NOT_DXC, annotations->semantic_loc,
                     "DXC has no render target beyond 'SV_Target%d'", LAST_TARGET);
    }
}

void lint_dxc_semantic(Checker *c, const Annotations *annotations, Subject subject)
{
    if (subject == SUBJECT_TYPE || subject == SUBJECT_LOCAL) {
        diag_warning(c->context, WARNING_NOT_DXC, annotations->semantic_loc,
                     "DXC does not let %s have a semantic", subject_description(subject));
    } else {
        lint_dxc_target_index(c, annotations);
    }
}

/* The register letters that DXC accepts for the type, the usual one first; null if it accepts any.
 * Textures and samplers may use each other's, as in Direct3D 9. */
static const char *register_letters(Checker *c, const Type *type)
{
    type = type_innermost(type);
    if (type_is_numeric(type))
        return "cbi";
    if (!type_is_resource(type) || type_is_family(type, FAMILY_ACCELERATION))
        return NULL;
    const ObjectInfo *info = object_info(type->object);
    if (info->dimension == DIMENSION_SUBPASS || (info->traits & TRAIT_COMBINED))
        return NULL;
    if (info->family == FAMILY_SAMPLER)
        return "st";
    bool is_texture = info->family == FAMILY_IMAGE && info->dimension != DIMENSION_BUFFER;
    return is_texture && info->register_kind == 't'
               ? "ts"
               : arena_string(c->context, &info->register_kind, 1);
}

void lint_dxc_registers(Checker *c, const Declarator *d, const char *letters)
{
    VEC_FOR (i, &d->annotations.registers) {
        const RegisterAnnotation *annotation = &d->annotations.registers.items[i];
        if (annotation->kind && !strchr(letters, annotation->kind)) {
            diag_warning(c->context, WARNING_NOT_DXC, annotation->loc,
                         "DXC wants a '%c' register for '%s', not '%c'", letters[0], d->name->text,
                         annotation->kind);
        }
    }
}

/* DXC declares these in the global scope itself, where hlspv lets the author hide them. */
static bool is_reserved(Checker *c, const Name *name)
{
    ObjectKind object;
    if (name_is(name, "ResourceDescriptorHeap") || name_is(name, "SamplerDescriptorHeap"))
        return front_options(c->context)->model_tier >= MODEL_WITH_HEAPS;
    return object_find(name->text, &object) && object_info(object)->arguments != ARGUMENTS_NONE &&
           object_info(object)->dimension != DIMENSION_SUBPASS;
}

void lint_dxc_variable(Checker *c, const Declarator *d)
{
    const char *letters = d->annotations.registers.count ? register_letters(c, d->type) : NULL;
    if (letters)
        lint_dxc_registers(c, d, letters);
    if (c->scope == c->global && !c->enclosure.block && !(d->qualifiers & QUALIFIER_STATIC) &&
        is_reserved(c, d->name)) {
        diag_warning(c->context, WARNING_NOT_DXC, d->loc, "DXC keeps the name '%s' for itself",
                     d->name->text);
    }
    if (d->type->kind == TYPE_STRING && c->scope != c->global)
        lint_dxc_extension(c, d->loc, "strings outside the global scope");
}

void lint_dxc_parameter(Checker *c, const Declarator *d)
{
    if (type_is_family(d->type, FAMILY_STREAM) && (d->qualifiers & DIRECTIONS) != DIRECTIONS)
        diag_warning(c->context, WARNING_NOT_DXC, d->loc, "DXC wants a stream to be 'inout'");
}

/* Expressions */

static bool is_minimum_signed(ScalarKind scalar)
{
    return scalar == SCALAR_MIN12INT || scalar == SCALAR_MIN16INT;
}

void lint_dxc_operator(Checker *c, Loc loc, Operator op, ScalarKind scalar)
{
    if ((op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER) && is_minimum_signed(scalar))
        lint_dxc_extension(c, loc, "signed division of minimum-precision integers");
    else if (op == OPERATOR_REMAINDER && scalar == SCALAR_DOUBLE)
        lint_dxc_extension(c, loc, "'%' for doubles");
}

static bool takes_component(const Expr *expr)
{
    if (expr->kind == EXPR_BINARY)
        return expr->binary.left->kind == EXPR_SWIZZLE || expr->binary.right->kind == EXPR_SWIZZLE;
    return expr->kind == EXPR_SWIZZLE;
}

void lint_dxc_template_value(Checker *c, const Expr *value)
{
    if (takes_component(value))
        lint_dxc_extension(c, value->loc, "components of vectors as template arguments");
}

void lint_dxc_write(Checker *c, const Expr *place)
{
    for (const Expr *part = place; part; part = expr_whole(part)) {
        if (part->kind == EXPR_INDEX && type_is_family(part->binary.left->type, FAMILY_PATCH)) {
            diag_warning(c->context, WARNING_NOT_DXC, place->loc,
                         "DXC does not let a patch be changed");
        }
    }
}

void lint_dxc_shared_argument(Checker *c, const Expr *argument, const Variable *parameter)
{
    if (!expr_is_groupshared(argument) || argument->type != parameter->type) {
        diag_warning(c->context, WARNING_NOT_DXC, argument->loc,
                     "DXC wants a 'groupshared %s' for this parameter",
                     spelling_of(c, parameter->type));
    }
}

static void lint_dxc_arguments(Checker *c, uint32_t row, ExprList written,
                               bool (*is_refused)(const Type *))
{
    VEC_FOR (i, &written) {
        const Expr *argument = written.items[i];
        if (is_refused(argument->type)) {
            diag_warning(c->context, WARNING_NOT_DXC, argument->loc,
                         "DXC does not convert '%s' for '%s'", spelling_of(c, argument->type),
                         intrinsic_name(row));
        }
    }
}

static bool is_real(const Type *type)
{
    return type_scalar_class(type) == CLASS_FLOAT;
}

static bool is_not_double(const Type *type)
{
    return type->scalar != SCALAR_DOUBLE && !type_is_literal(type);
}

static void lint_dxc_ray_flags(Checker *c, const Expr *start)
{
    const Type *query = start->intrinsic.arguments.items[0]->type;
    const Expr *flags = start->intrinsic.arguments.items[2];
    if (flags->kind == EXPR_CONSTANT && (flags->values[0].bits & RAY_FLAG_FORCE_MICROMAP_2_STATE) &&
        !(query->count & QUERY_ALLOWS_MICROMAPS)) {
        diag_warning(
            c->context, WARNING_NOT_DXC, flags->loc,
            "DXC wants a query with RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS for these flags");
    }
}

void lint_dxc_intrinsic(Checker *c, Expr *call, ExprList written)
{
    uint32_t row = call->intrinsic.row;
    /* Whether the Shader Model has this call matters only if an entry reaches it, which is not
     * known yet. */
    if (c->function && !c->around.unevaluated &&
        (intrinsic_model(row).since || intrinsic_compares_for_level(call)))
        VEC_PUSH(c->context, &c->function->limited_calls, call);
    lint_glslang_intrinsic(c, call, written);
    switch (row) {
    case INTRINSIC_FMA: lint_dxc_arguments(c, row, written, is_not_double); break;
    case INTRINSIC_WAVE_ACTIVE_BIT_AND:
    case INTRINSIC_WAVE_ACTIVE_BIT_OR:
    case INTRINSIC_WAVE_ACTIVE_BIT_XOR: lint_dxc_arguments(c, row, written, is_real); break;
    case INTRINSIC_TRACE_RAY_INLINE: lint_dxc_ray_flags(c, call); break;
    case INTRINSIC_TRACE_RAY:
    case INTRINSIC_HIT_TRACE:
    case INTRINSIC_HIT_INVOKE:
    case INTRINSIC_CALL_SHADER:
    case INTRINSIC_REPORT_HIT: lint_dxc_ray_data(c, call); break;
    default: break;
    }
}
