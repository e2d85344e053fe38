/* What built-in objects have besides methods: subscripts, members and conversions. Also the values
 * that the language predeclares. */
#include "front/check/expression/expression.h"
#include "front/check/intrinsic/intrinsic.h"
#include "front/check/intrinsic/match.h"

#include <string.h>

static ExprList appended(Checker *c, ExprList list, Expr *last)
{
    ExprList copy = {0};
    VEC_FOR (i, &list)
        VEC_PUSH(c->context, &copy, list.items[i]);
    VEC_PUSH(c->context, &copy, last);
    return copy;
}

static ExprList only(Checker *c, Expr *expr)
{
    return appended(c, (ExprList){0}, expr);
}

/* `texture.mips`, `texture.mips[level]` and the heaps gather arguments for what completes them. */
static Expr *unfinished(Checker *c, Loc loc, ObjectKind kind, ExprList arguments)
{
    const Type *type = type_object(c->context, kind, NULL, 0, 0);
    return intrinsic_node(c, loc, INTRINSIC_UNFINISHED, type, arguments);
}

/* The arguments gathered so far. It can have none by passing through an operator. */
static bool gathered(Checker *c, const Expr *expr, ExprList *arguments)
{
    if (expr->kind != EXPR_INTRINSIC || expr->intrinsic.row != INTRINSIC_UNFINISHED) {
        diag_error(c->context, expr->loc, "'%s' must be used where it is named",
                   type_spelling(c->context, expr->type));
        return false;
    }
    *arguments = expr->intrinsic.arguments;
    return true;
}

static Expr *subscript(Checker *c, Loc loc, uint32_t row, ExprList arguments)
{
    IntrinsicMatch match = match_row(c, row, (TemplateArguments){0}, arguments);
    const Type *object = arguments.items[0]->type;
    if (match.mismatch == MISMATCH_OBJECT) {
        diag_error(c->context, loc, "'%s' cannot be indexed", type_spelling(c->context, object));
        return expr_error(c, loc);
    }
    if (match.mismatch == MISMATCH_NONE)
        return match_build(c, loc, &match);
    const Type *own = arguments.items[match.culprit]->type;
    const Type *wanted = match_parameter_type(c, &match, match.culprit);
    diag_error(c->context, loc, "'%s' is indexed by '%s', not by '%s'",
               type_spelling(c->context, object), type_spelling(c->context, wanted),
               type_spelling(c->context, own));
    return expr_error(c, loc);
}

static Expr *index_unfinished(Checker *c, Loc loc, Expr *object, Expr *index)
{
    ExprList so_far;
    if (!gathered(c, object, &so_far))
        return expr_error(c, loc);
    ObjectKind kind = object->type->object;
    if (kind == OBJECT_RESOURCE_HEAP || kind == OBJECT_SAMPLER_HEAP) {
        index = check_convert(c, index, type_scalar(c->context, SCALAR_UINT));
        kind = kind == OBJECT_RESOURCE_HEAP ? OBJECT_HEAP_RESOURCE : OBJECT_HEAP_SAMPLER;
        return unfinished(c, loc, kind, only(c, index));
    }
    ExprList arguments = appended(c, so_far, index);
    if (arguments.count == 2)
        return unfinished(c, loc, kind, arguments);
    return subscript(c, loc, kind == OBJECT_MIPS ? INTRINSIC_MIP_TEXEL : INTRINSIC_SAMPLE_TEXEL,
                     arguments);
}

static bool awaits_subscript(ObjectKind kind)
{
    switch (kind) {
    case OBJECT_MIPS:
    case OBJECT_SAMPLES:
    case OBJECT_RESOURCE_HEAP:
    case OBJECT_SAMPLER_HEAP: return true;
    default: return false;
    }
}

static uint32_t subscript_row(const Type *object)
{
    if (type_is_family(object, FAMILY_NODE))
        return receivers_include(ON_NODES, object) ? INTRINSIC_NODE_AT : INTRINSIC_RECORD_AT;
    return type_is_family(object, FAMILY_IMAGE) ? INTRINSIC_TEXEL : INTRINSIC_ELEMENT;
}

Expr *check_object_index(Checker *c, Loc loc, Expr *object, Expr *index)
{
    if (index->type->kind == TYPE_ERROR)
        return expr_error(c, loc);
    if (awaits_subscript(object->type->object))
        return index_unfinished(c, loc, object, index);
    return subscript(c, loc, subscript_row(object->type), appended(c, only(c, object), index));
}

Expr *check_object_contents(Checker *c, Expr *object)
{
    IntrinsicMatch match =
        match_row(c, INTRINSIC_CONTENTS, (TemplateArguments){0}, only(c, object));
    return match_build(c, object->loc, &match);
}

Expr *check_object_member(Checker *c, Loc loc, Expr *object, const Name *name)
{
    const Type *type = object->type;
    if (receivers_include(ON_CONSTANTS, type))
        return check_member(c, loc, check_object_contents(c, object), name);
    if (name_is(name, "mips") && receivers_include(ON_MIPPED, type))
        return unfinished(c, loc, OBJECT_MIPS, only(c, object));
    if (name_is(name, "sample") && receivers_include(ON_MULTISAMPLED, type))
        return unfinished(c, loc, OBJECT_SAMPLES, only(c, object));
    diag_error(c->context, loc, "'%s' has no member named '%s'", type_spelling(c->context, type),
               name->text);
    if (receivers_include(ON_POINTER, type))
        diag_help(c->context, "reach what it points to with '.Get()'");
    return expr_error(c, loc);
}

bool heap_element_fits(const Type *from, const Type *to)
{
    /* As in DXC, either heap may hold any object. */
    return from->kind == TYPE_OBJECT && type_is_resource(to) &&
           (from->object == OBJECT_HEAP_SAMPLER || from->object == OBJECT_HEAP_RESOURCE);
}

Expr *check_heap_element(Checker *c, Expr *element, const Type *to)
{
    if (element->kind == EXPR_CONDITIONAL) {
        Expr *if_true = check_heap_element(c, element->choice.if_true, to);
        Expr *if_false = check_heap_element(c, element->choice.if_false, to);
        return check_conditional(c, element->loc, element->choice.condition, if_true, if_false);
    }
    ExprList index;
    if (!gathered(c, element, &index))
        return expr_error(c, element->loc);
    uint32_t row = element->type->object == OBJECT_HEAP_SAMPLER ? INTRINSIC_HEAP_SAMPLER
                                                                : INTRINSIC_HEAP_RESOURCE;
    return intrinsic_node(c, element->loc, row, to, index);
}

static bool is_integer_scalar(const Type *type)
{
    return type->kind == TYPE_SCALAR &&
           (type_scalar_class(type) == CLASS_SIGNED || type_scalar_class(type) == CLASS_UNSIGNED);
}

bool pointer_casts_to(const Type *from, const Type *to)
{
    return type_is_family(from, FAMILY_POINTER) && to->kind == TYPE_SCALAR &&
           (to->scalar == SCALAR_UINT64 || to->scalar == SCALAR_BOOL);
}

Expr *check_pointer_conversion(Checker *c, Loc loc, const Type *to, Expr *operand)
{
    const Type *address = type_scalar(c->context, SCALAR_UINT64);
    if (type_is_family(to, FAMILY_POINTER) && is_integer_scalar(operand->type)) {
        ExprList arguments = only(c, check_convert(c, operand, address));
        return intrinsic_node(c, loc, INTRINSIC_REINTERPRET_CAST, to, arguments);
    }
    if (pointer_casts_to(operand->type, to)) {
        Expr *number =
            intrinsic_node(c, loc, INTRINSIC_REINTERPRET_CAST, address, only(c, operand));
        return check_cast(c, loc, to, number);
    }
    return NULL;
}

static const struct {
    const char *name;
    uint32_t value;
} constants[] = {
    {"RAY_FLAG_NONE", 0},
    {"RAY_FLAG_FORCE_OPAQUE", 0x1},
    {"RAY_FLAG_FORCE_NON_OPAQUE", 0x2},
    {"RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4},
    {"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8},
    {"RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10},
    {"RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20},
    {"RAY_FLAG_CULL_OPAQUE", 0x40},
    {"RAY_FLAG_CULL_NON_OPAQUE", 0x80},
    {"RAY_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"RAY_FLAG_FORCE_OMM_2_STATE", RAY_FLAG_FORCE_MICROMAP_2_STATE},
    {"RAYQUERY_FLAG_NONE", 0},
    {"RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", QUERY_FLAG_ALLOW_MICROMAPS},
    {"RAYTRACING_PIPELINE_FLAG_NONE", 0},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS", 0x400},
    {"CLUSTER_ID_INVALID", UINT32_MAX},
    {"HIT_KIND_NONE", 0},
    {"HIT_KIND_TRIANGLE_FRONT_FACE", 0xFE},
    {"HIT_KIND_TRIANGLE_BACK_FACE", 0xFF},
    {"COMMITTED_NOTHING", 0},
    {"COMMITTED_TRIANGLE_HIT", 1},
    {"COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2},
    {"CANDIDATE_NON_OPAQUE_TRIANGLE", 0},
    {"CANDIDATE_PROCEDURAL_PRIMITIVE", 1},
    {"UAV_MEMORY", BARRIER_UAV_MEMORY},
    {"GROUP_SHARED_MEMORY", BARRIER_GROUP_SHARED_MEMORY},
    {"NODE_INPUT_MEMORY", BARRIER_NODE_INPUT_MEMORY},
    {"NODE_OUTPUT_MEMORY", BARRIER_NODE_OUTPUT_MEMORY},
    {"ALL_MEMORY", BARRIER_ALL_MEMORY},
    {"GROUP_SYNC", BARRIER_GROUP_SYNC},
    {"GROUP_SCOPE", BARRIER_GROUP_SCOPE},
    {"DEVICE_SCOPE", BARRIER_DEVICE_SCOPE},
    {"REORDER_SCOPE", BARRIER_REORDER_SCOPE},
    {"vk::CrossDeviceScope", 0},
    {"vk::DeviceScope", 1},
    {"vk::WorkgroupScope", 2},
    {"vk::SubgroupScope", 3},
    {"vk::InvocationScope", 4},
    {"vk::QueueFamilyScope", 5},
};

void builtin_value_offer_names(Speller *speller)
{
    speller_offer(speller, "ResourceDescriptorHeap");
    speller_offer(speller, "SamplerDescriptorHeap");
    for (uint32_t i = 0; i < COUNT_OF(constants); i++)
        speller_offer(speller, constants[i].name);
}

Expr *check_builtin_value(Checker *c, Loc loc, const Name *name)
{
    if (name_is(name, "ResourceDescriptorHeap"))
        return unfinished(c, loc, OBJECT_RESOURCE_HEAP, (ExprList){0});
    if (name_is(name, "SamplerDescriptorHeap"))
        return unfinished(c, loc, OBJECT_SAMPLER_HEAP, (ExprList){0});
    for (uint32_t i = 0; i < COUNT_OF(constants); i++) {
        if (constants[i].name[0] == name->text[0] && strcmp(constants[i].name, name->text) == 0) {
            return expr_constant(c, loc, type_scalar(c->context, SCALAR_UINT),
                                 scalar_from_integer(FORMAT_U32, constants[i].value));
        }
    }
    return NULL;
}
