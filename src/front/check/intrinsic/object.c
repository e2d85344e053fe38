/* What built-in objects have besides methods: subscripts, members and conversions. Each becomes
 * a call of a row of intrinsics.def, so that later stages see only EXPR_INTRINSIC. */
#include "front/check/expression/expression.h"
#include "front/check/intrinsic/intrinsic.h"
#include "front/check/intrinsic/match.h"

static ExprList appended(Checker *c, ExprList list, Expr *last)
{
    ExprList copy = {0};
    VEC_FOR (i, &list)
        VEC_PUSH(c->context, &copy, list.items[i]);
    VEC_PUSH(c->context, &copy, last);
    return copy;
}

static ExprList list_of_one(Checker *c, Expr *expr)
{
    return appended(c, (ExprList){0}, expr);
}

/* Some accesses take several steps, as `texture.mips[level][position]` does. Each step before
 * the last gives a node of an internal object type, which only collects the arguments for the
 * last. */
Expr *unfinished_access(Checker *c, Loc loc, ObjectKind kind, ExprList arguments)
{
    const Type *type = type_object(c->context, kind, NULL, 0, 0);
    return intrinsic_node(c, loc, INTRINSIC_UNFINISHED, type, arguments);
}

/* Gets the arguments that an unfinished access has collected. It reports a value of such a type
 * that came out of an operator, as in `(a, texture.mips)`, since its arguments are lost. */
static bool unfinished_arguments(Checker *c, const Expr *expr, ExprList *arguments)
{
    if (expr->kind != EXPR_INTRINSIC || expr->intrinsic.row != INTRINSIC_UNFINISHED) {
        diag_error(c->context, expr->loc,
                   "'%s' must be indexed or converted at once, and cannot pass through an operator",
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
    if (!unfinished_arguments(c, object, &so_far))
        return expr_error(c, loc);
    ObjectKind kind = object->type->object;
    if (kind == OBJECT_RESOURCE_HEAP || kind == OBJECT_SAMPLER_HEAP) {
        index = check_convert(c, index, type_scalar(c->context, SCALAR_UINT));
        kind = kind == OBJECT_RESOURCE_HEAP ? OBJECT_HEAP_RESOURCE : OBJECT_HEAP_SAMPLER;
        return unfinished_access(c, loc, kind, list_of_one(c, index));
    }
    ExprList arguments = appended(c, so_far, index);
    /* The texture and the level or the sample are known, and the position is still to come. */
    if (arguments.count == 2)
        return unfinished_access(c, loc, kind, arguments);
    return subscript(c, loc, kind == OBJECT_MIPS ? INTRINSIC_MIP_TEXEL : INTRINSIC_SAMPLE_TEXEL,
                     arguments);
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
    if (object_awaits_subscript(object->type->object))
        return index_unfinished(c, loc, object, index);
    return subscript(c, loc, subscript_row(object->type),
                     appended(c, list_of_one(c, object), index));
}

Expr *check_object_contents(Checker *c, Expr *object)
{
    IntrinsicMatch match =
        match_row(c, INTRINSIC_CONTENTS, (TemplateArguments){0}, list_of_one(c, object));
    return match_build(c, object->loc, &match);
}

Expr *check_object_member(Checker *c, Loc loc, Expr *object, const Name *name)
{
    const Type *type = object->type;
    if (receivers_include(ON_CONSTANTS, type))
        return check_member(c, loc, check_object_contents(c, object), name);
    if (name_is(name, "mips") && receivers_include(ON_MIPPED, type))
        return unfinished_access(c, loc, OBJECT_MIPS, list_of_one(c, object));
    if (name_is(name, "sample") && receivers_include(ON_MULTISAMPLED, type))
        return unfinished_access(c, loc, OBJECT_SAMPLES, list_of_one(c, object));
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
    if (!unfinished_arguments(c, element, &index))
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
        ExprList arguments = list_of_one(c, check_convert(c, operand, address));
        return intrinsic_node(c, loc, INTRINSIC_REINTERPRET_CAST, to, arguments);
    }
    if (pointer_casts_to(operand->type, to)) {
        Expr *number =
            intrinsic_node(c, loc, INTRINSIC_REINTERPRET_CAST, address, list_of_one(c, operand));
        return check_cast(c, loc, to, number);
    }
    return NULL;
}
