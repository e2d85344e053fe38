/* Constructors and initializer lists. Both flatten their items to a sequence of leaves (scalars
 * and objects), and fill the leaves of the type in order. The shapes of the items and the inner
 * braces do not matter: `float2x2 m = {1, {2}, float2(3, 4)};` is valid. */
#include "base/language/glslang_values.h"
#include "front/check/expression/expression.h"
#include "front/check/intrinsic/match.h"
#include "front/types/leaves.h"

Expr *check_braces(Checker *c, Loc loc, ExprList items)
{
    if (any_failed(items))
        return expr_error(c, loc);
    Expr *expr = expr_new(c, EXPR_BRACES, loc, type_void());
    expr->list = items;
    VEC_FOR (i, &items)
        expr_adopt(c, expr, items.items[i]);
    return expr;
}

/* Appends the items without their braces, and returns how many leaves they have. */
static uint64_t flatten(Checker *c, ExprList items, const Type *type, ExprList *flat)
{
    uint64_t leaf_count = 0;
    VEC_FOR (i, &items) {
        Expr *item = items.items[i];
        if (item->kind == EXPR_BRACES) {
            leaf_count += flatten(c, item->list, type, flat);
            continue;
        }
        if (!(type->holds & HOLDS_RESOURCE))
            item = expr_contents(c, item);
        VEC_PUSH(c->context, flat, item);
        leaf_count += item->type->leaf_count;
    }
    return leaf_count;
}

static Expr *with_scalar(Checker *c, Expr *item, ScalarKind scalar)
{
    return convert_to(c, item, type_with_scalar(c->context, item->type, scalar));
}

/* Checks an item against the next leaves of the target. One that fills leaves of a single scalar
 * type is converted to it. */
static Expr *fit_item(Checker *c, Expr *item, LeafCursor *targets)
{
    if (item->type->leaf_count == 1 && !type_is_aggregate(item->type)) {
        const Type *target = leaves_next(targets).type;
        if (!type_is_numeric(target) || !type_is_numeric(item->type))
            return check_convert(c, item, target);
        return with_scalar(c, item, target->scalar);
    }

    LeafCursor sources;
    leaves_begin(&sources, item->type);
    ScalarKind scalar = SCALAR_COUNT;
    bool has_one_scalar_type = true;
    for (uint32_t i = 0; i < item->type->leaf_count; i++) {
        const Type *source = leaves_next(&sources).type;
        const Type *target = leaves_next(targets).type;
        if (source != target && !(type_is_numeric(source) && type_is_numeric(target))) {
            return expr_reject(c, item->loc, "cannot convert '%s' to '%s'", spelling_of(c, source),
                               spelling_of(c, target));
        }
        has_one_scalar_type &= i == 0 || scalar == target->scalar;
        scalar = target->scalar;
    }
    if (has_one_scalar_type && type_is_numeric(item->type))
        return with_scalar(c, item, scalar);
    return check_default_type(c, item);
}

/* Makes the EXPR_CONSTRUCT of flattened items, which have `leaf_count` leaves in all. */
static Expr *build_from_items(Checker *c, Loc loc, const Type *type, ExprList items,
                              uint64_t leaf_count)
{
    VEC_FOR (i, &items) {
        if (items.items[i]->type->kind == TYPE_VOID)
            return expr_reject(c, items.items[i]->loc,
                               "this expression is 'void', so it has no value");
    }
    if (leaf_count != type->leaf_count && type->is_specialized) {
        return expr_reject(c, loc,
                           "'%s' has a specialized length, so it cannot be filled from a list",
                           spelling_of(c, type));
    }
    if (leaf_count != type->leaf_count) {
        return expr_reject(c, loc, "too %s components for '%s': it has %u, and %llu %s given",
                           leaf_count < type->leaf_count ? "few" : "many", spelling_of(c, type),
                           type->leaf_count, (unsigned long long)leaf_count,
                           leaf_count == 1 ? "is" : "are");
    }
    LIMIT_CHECK(c->context, MATCHED_COMPONENTS, c->matched_components += type->leaf_count, loc);

    Expr *expr = expr_new(c, EXPR_CONSTRUCT, loc, type);
    const Type *element = type_innermost(type);
    bool has_one_scalar_type = type_is_numeric(element) && !type->is_specialized;
    LeafCursor targets;
    leaves_begin(&targets, type);
    VEC_FOR (i, &items) {
        Expr *item = items.items[i];
        /* If all the leaves have one scalar type, there is no need to walk them. */
        item = items.items[i] = has_one_scalar_type && type_is_numeric(item->type)
                                    ? with_scalar(c, item, element->scalar)
                                    : fit_item(c, item, &targets);
        if (expr_failed(item))
            return item;
        expr_adopt(c, expr, item);
    }
    expr->list = items;
    return fold_node(c, expr);
}

static uint64_t count_leaves(const Expr *item)
{
    if (item->kind != EXPR_BRACES)
        return type_is_family(item->type, FAMILY_CONSTANTS) ? item->type->element->leaf_count
                                                            : item->type->leaf_count;
    uint64_t leaf_count = 0;
    VEC_FOR (i, &item->list)
        leaf_count += count_leaves(item->list.items[i]);
    return leaf_count;
}

/* Whether the item is a list that can give one item to each member, element or row of the type:
 * none has more leaves than the part at its position. */
static bool has_item_per_part(Checker *c, const Type *type, const Expr *item)
{
    if (item->kind != EXPR_BRACES || (!type_is_aggregate(type) && type->kind != TYPE_MATRIX) ||
        (item->list.count > type_part_count(type) && !type_is_unsized(type)))
        return false;
    VEC_FOR (i, &item->list) {
        if (count_leaves(item->list.items[i]) > type_part(c->context, type, i)->leaf_count)
            return false;
    }
    return true;
}

/* As `flatten`, by glslang's rule that a short list is padded with zeros, part by part: `float2
 * a[2] = {1, 2};` gives (1, 0) and (2, 0). */
static uint64_t flatten_padded(Checker *c, Expr *item, const Type *type, ExprList *flat)
{
    uint64_t leaf_count = 0;
    if (has_item_per_part(c, type, item)) {
        VEC_FOR (i, &item->list)
            leaf_count +=
                flatten_padded(c, item->list.items[i], type_part(c->context, type, i), flat);
    } else {
        leaf_count = flatten(c, (ExprList){.items = &item, .count = 1}, type, flat);
    }
    Expr *zero =
        expr_constant(c, item->loc, type_scalar(c->context, SCALAR_INT), (Scalar){FORMAT_I32, 0});
    for (; leaf_count < type->leaf_count; leaf_count++)
        VEC_PUSH(c->context, flat, zero);
    return leaf_count;
}

/* glslang lets a constructor leave the end of its last vector unused. */
static uint64_t drop_excess(Checker *c, Expr **last, uint64_t leaf_count, uint32_t wanted)
{
    const Type *type = (*last)->type;
    if (type->kind != TYPE_VECTOR || leaf_count - wanted >= type->columns)
        return leaf_count;
    uint32_t kept = type->columns - (uint32_t)(leaf_count - wanted);
    *last = convert_to(c, *last, type_scalar_or_vector(c->context, type->scalar, kept));
    return wanted;
}

/* A ray query exists only as a variable, never as a value, so `RayQuery<flags>()` makes a new
 * static variable. */
static Expr *new_ray_query(Checker *c, Loc loc, const Type *type)
{
    Variable *query = NEW(c->context, Variable);
    query->name = query->full_name = name_of(c->context, "query");
    query->type = type;
    query->storage = STORAGE_STATIC;
    query->loc = loc;
    query->id = c->unit->variable_count++;
    query->is_global = query->is_written = true;
    VEC_PUSH(c->context, &c->unit->globals, query);
    return check_variable(c, loc, query);
}

Expr *check_construct(Checker *c, Loc loc, const Type *type, ExprList arguments)
{
    if (type->kind == TYPE_ERROR || any_failed(arguments))
        return expr_error(c, loc);
    bool is_compound = type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX;
    if (arguments.count == 1 && (!is_compound || has_rule(c->context, RULE_LOOSE_CONSTRUCTORS)))
        return check_cast(c, loc, type, arguments.items[0]);
    if (arguments.count == 0 && type_is_family(type, FAMILY_RAY_QUERY))
        return new_ray_query(c, loc, type);
    if (arguments.count == 0 && type_is_family(type, FAMILY_HIT))
        return intrinsic_node(c, loc, INTRINSIC_HIT_NOP, type, arguments);
    if (!type_is_numeric(type) &&
        !(type_is_aggregate(type) && has_rule(c->context, RULE_LOOSE_CONSTRUCTORS))) {
        diag_error(c->context, loc, "'%s' has no constructor", spelling_of(c, type));
        if (type_is_aggregate(type))
            diag_help(c->context, "use a cast, or initialize a variable with a list in braces");
        return expr_error(c, loc);
    }

    ExprList items = {0};
    RESERVE_IMMUTABLE(c->context, &items, arguments.count);
    uint64_t leaf_count = flatten(c, arguments, type, &items);
    if (has_rule(c->context, RULE_LOOSE_CONSTRUCTORS) && leaf_count > type->leaf_count)
        leaf_count = drop_excess(c, &VEC_LAST(&items), leaf_count, type->leaf_count);
    return build_from_items(c, loc, type, items, leaf_count);
}

static bool has_only_zeros(const Expr *item)
{
    if (item->kind != EXPR_BRACES)
        return item->kind == EXPR_CONSTANT && item->type->kind == TYPE_SCALAR &&
               !item->values->bits;
    VEC_FOR (i, &item->list) {
        if (!has_only_zeros(item->list.items[i]))
            return false;
    }
    return true;
}

static Expr *check_list(Checker *c, const Type **type, Expr *braces)
{
    /* A list cannot be padded to a length that is not known until specialization, but `{0}` is
     * the same as a cast of zero. */
    if ((*type)->is_specialized && has_rule(c->context, RULE_SHORT_INITIALIZERS) &&
        has_only_zeros(braces)) {
        const Type *integer = type_scalar(c->context, SCALAR_INT);
        return check_cast(c, braces->loc, *type,
                          expr_constant(c, braces->loc, integer, (Scalar){FORMAT_I32, 0}));
    }
    bool is_padded = has_rule(c->context, RULE_SHORT_INITIALIZERS) && type_is_plain(*type);
    ExprList items = {0};
    RESERVE_IMMUTABLE(c->context, &items, braces->list.count);
    uint64_t leaf_count = flatten(c, braces->list, *type, &items);
    LIMIT_CHECK(c->context, MATCHED_COMPONENTS, leaf_count, braces->loc);
    if (type_is_unsized(*type)) {
        const Type *element = (*type)->element;
        if (leaf_count == 0 || element->leaf_count == 0)
            return expr_reject(c, braces->loc, "this list gives the array no length");
        uint64_t count = round_up(leaf_count, element->leaf_count) / element->leaf_count;
        if (has_rule(c->context, RULE_ITEMS_ARE_ELEMENTS) && is_padded &&
            count != braces->list.count && has_item_per_part(c, *type, braces)) {
            lint_glslang_value(c->context, RULE_ITEMS_ARE_ELEMENTS, braces->loc);
            count = braces->list.count;
        }
        *type = type_array(c->context, element, (uint32_t)count, braces->loc);
    }
    if (is_padded)
        LIMIT_CHECK(c->context, VALUE_COMPONENTS, (*type)->leaf_count, braces->loc);
    if (is_padded && leaf_count < (*type)->leaf_count) {
        items.count = 0;
        leaf_count = flatten_padded(c, braces, *type, &items);
    }
    return build_from_items(c, braces->loc, *type, items, leaf_count);
}

Expr *check_initializer(Checker *c, const Type **type, Expr *initializer)
{
    if (expr_failed(initializer) || (*type)->kind == TYPE_ERROR)
        return expr_error(c, initializer->loc);
    if (initializer->kind == EXPR_BRACES)
        return check_list(c, type, initializer);
    if (type_is_unsized(*type) && initializer->type->kind == TYPE_ARRAY &&
        initializer->type->element == (*type)->element)
        *type = initializer->type;
    return check_convert(c, initializer, *type);
}
