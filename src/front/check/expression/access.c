/* Parts of a value: fields, bases, swizzles and subscripts. A part of a place (an lvalue) is a
 * place, and is read-only if the whole is. */
#include "base/diagnostic/advice.h"
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/intrinsic/intrinsic.h"
#include "front/check/lint/lint.h"

static Expr *part_of(Expr *part, const Expr *whole)
{
    part->is_place = whole->is_place;
    part->is_read_only = whole->is_read_only;
    return part;
}

Expr *select_field(Checker *c, Loc loc, Expr *base, uint32_t index)
{
    const Field *field = &base->type->record->fields.items[index];
    if (field->type->kind == TYPE_ERROR)
        return expr_error(c, loc);
    Expr *expr = part_of(expr_new(c, EXPR_MEMBER, loc, field->type), base);
    expr->is_read_only |= (field->qualifiers & QUALIFIER_CONST) != 0;
    if ((field->qualifiers & QUALIFIER_MUTABLE) && root_variable(base))
        expr->is_read_only = root_variable(base)->storage == STORAGE_UNIFORM;
    expr->member.base = base;
    expr->member.field = index;
    expr_adopt(c, expr, base);
    return expr;
}

Expr *check_base(Checker *c, Loc loc, Expr *derived, const Type *base)
{
    derived = expr_contents(c, derived);
    if (expr_failed(derived) || derived->type == base)
        return derived;
    if (!type_base_distance(derived->type, base)) {
        return expr_reject(c, loc, "'%s' is not a base of '%s'", spelling_of(c, base),
                           spelling_of(c, derived->type));
    }
    /* A struct's base is its first field. */
    while (derived->type != base)
        derived = select_field(c, loc, derived, 0);
    return derived;
}

static Expr *reject_member(Checker *c, Loc loc, const Type *type, const Name *name)
{
    if (check_find_methods(c, type, name).count)
        return expr_reject(c, loc, "'%s' is a method, and must be called", name->text);

    Speller speller = {.word = name->text};
    for (const Type *owner = type; owner; owner = type_base(owner)) {
        const Record *record = owner->record;
        for (uint32_t i = record->has_base; i < record->fields.count; i++) {
            if (record->fields.items[i].name)
                speller_offer(&speller, record->fields.items[i].name->text);
        }
    }
    diag_error(c->context, loc, "'%s' has no member named '%s'", spelling_of(c, type), name->text);
    diag_suggest(c->context, &speller);
    return expr_error(c, loc);
}

static Expr *member_of_struct(Checker *c, Loc loc, Expr *base, const Name *name)
{
    if (!base->type->record->scope->is_defined && !check_complete(c, loc, base->type))
        return expr_error(c, loc);
    for (const Type *owner = base->type; owner; owner = type_base(owner)) {
        uint32_t index;
        if (!check_find_field(owner, name, &index))
            continue;
        Expr *holder = owner == base->type ? base : check_base(c, loc, base, owner);
        return select_field(c, loc, holder, index);
    }
    Variable *shared = check_find_static(c, base->type, name);
    return shared ? check_variable(c, loc, shared) : reject_member(c, loc, base->type, name);
}

typedef struct {
    uint32_t count;
    uint8_t components[4];
} Swizzle;

/* These two read a swizzle's name, and return what is wrong with it or null. */
static const char *read_vector_swizzle(const Checker *c, const Type *type, const char *text,
                                       Swizzle *swizzle)
{
    /* A letter's entry is its set, which is a multiple of 4, plus its component. */
    enum { POSITION = 4, COLOUR = 8, TEXTURE = 12 };
    static const uint8_t letters[256] = {
        ['x'] = POSITION, ['y'] = POSITION + 1, ['z'] = POSITION + 2, ['w'] = POSITION + 3,
        ['r'] = COLOUR,   ['g'] = COLOUR + 1,   ['b'] = COLOUR + 2,   ['a'] = COLOUR + 3,
        ['s'] = TEXTURE,  ['t'] = TEXTURE + 1,  ['p'] = TEXTURE + 2,  ['q'] = TEXTURE + 3};
    if (type_is_long_vector(type))
        return "the components of a long vector are reached with '[]'";
    for (uint32_t set = letters[(uint8_t)*text] / 4; *text; text++) {
        uint8_t letter = letters[(uint8_t)*text];
        if (!letter || (letter / 4 == TEXTURE / 4 && !has_rule(c->context, RULE_TEXTURE_SWIZZLES)))
            return "the components are 'xyzw' or 'rgba'";
        if (letter / 4 != set)
            return "it mixes 'xyzw' with 'rgba'";
        if (letter % 4 >= type->columns)
            return "it reaches past the last component";
        if (swizzle->count == 4)
            return "it has more than four components";
        swizzle->components[swizzle->count++] = letter % 4;
    }
    return NULL;
}

static const char *read_matrix_swizzle(const Type *type, const char *text, Swizzle *swizzle)
{
    bool from_zero = text[1] == 'm';
    char first = from_zero ? '0' : '1';
    while (*text) {
        if (text[0] == '_' && (text[1] == 'm') != from_zero)
            return "it mixes the forms '_m00' and '_11'";
        const char *digits = text + 1 + from_zero;
        if (text[0] != '_' || !ascii_is_digit(digits[0]) || !ascii_is_digit(digits[1]))
            return "an element is written like '_m00' or '_11'";
        int row = digits[0] - first;
        int column = digits[1] - first;
        if (row < 0 || row >= type->rows || column < 0 || column >= type->columns)
            return "it names an element outside the matrix";
        if (swizzle->count == 4)
            return "it has more than four components";
        swizzle->components[swizzle->count++] = (uint8_t)(row * 4 + column);
        text = digits + 2;
    }
    return NULL;
}

static Expr *check_swizzle(Checker *c, Loc loc, Expr *base, const Name *name)
{
    Swizzle swizzle = {0};
    const char *problem = base->type->kind == TYPE_MATRIX
                              ? read_matrix_swizzle(base->type, name->text, &swizzle)
                              : read_vector_swizzle(c, base->type, name->text, &swizzle);
    if (problem) {
        return expr_reject(c, loc, "'%s' is not a swizzle of '%s': %s", name->text,
                           spelling_of(c, base->type), problem);
    }

    const Type *type = type_scalar_or_vector(c->context, base->type->scalar, swizzle.count);
    Expr *expr = part_of(expr_new(c, EXPR_SWIZZLE, loc, derived_type(c, type)), base);
    expr->swizzle.base = base;
    expr->swizzle.count = (uint8_t)swizzle.count;
    /* A swizzle that repeats a component, such as `.xx`, cannot be assigned to. */
    uint32_t seen = 0;
    for (uint32_t i = 0; i < swizzle.count; i++) {
        uint32_t bit = 1U << swizzle.components[i];
        if (seen & bit)
            expr->is_place = false;
        seen |= bit;
        expr->swizzle.components[i] = swizzle.components[i];
    }
    expr_adopt(c, expr, base);
    return base->kind == EXPR_CONSTANT ? fold_node(c, expr) : expr;
}

static Expr *check_array_length(Checker *c, Loc loc, const Type *array)
{
    if (!has_rule(c->context, RULE_ARRAY_LENGTH)) {
        diag_error(c->context, loc, "an array's 'Length' was removed after HLSL 2016");
        diag_help(c->context, "name the length with a 'static const', or compile with -HV 2016%s",
                  advised_flag(c->context, ADVICE_ONLY_DXC));
        return expr_error(c, loc);
    }
    diag_warning(c->context, WARNING_DEPRECATED, loc,
                 "an array's 'Length' is removed after HLSL 2016");
    return expr_constant(c, loc, type_scalar(c->context, SCALAR_UINT),
                         (Scalar){FORMAT_U32, type_written_count(array)});
}

Expr *check_member(Checker *c, Loc loc, Expr *base, const Name *name)
{
    base = expr_contents(c, base);
    switch (base->type->kind) {
    case TYPE_ERROR: return base;
    case TYPE_STRUCT: return member_of_struct(c, loc, base, name);
    case TYPE_SCALAR:
    case TYPE_VECTOR:
    case TYPE_MATRIX: return check_swizzle(c, loc, base, name);
    default: break;
    }
    bool is_patch = type_is_family(base->type, FAMILY_PATCH);
    if (base->type->kind == TYPE_OBJECT && !is_patch)
        return check_object_member(c, loc, base, name);
    if (!type_is_unsized(base->type) && base->type->element && name_is(name, "Length")) {
        if (base->type->length)
            return expr_reject(c, loc, "its length is specialized: write '%s'",
                               base->type->length->spelling->text);
        return is_patch ? expr_constant(c, loc, type_scalar(c->context, SCALAR_UINT),
                                        (Scalar){FORMAT_U32, base->type->count})
                        : check_array_length(c, loc, base->type);
    }
    return expr_reject(c, loc, "'%s' has no member named '%s'", spelling_of(c, base->type),
                       name->text);
}

static Expr *check_subscript(Checker *c, Expr *index)
{
    const Type *type = index->type;
    if (!type_is_numeric(type) ||
        (type->leaf_count > 1 && !has_rule(c->context, RULE_VECTOR_INDEX))) {
        return expr_reject(c, index->loc, "an index must be a scalar, not '%s'",
                           spelling_of(c, type));
    }
    if (type->kind == TYPE_SCALAR && type_scalar_class(type) == CLASS_FLOAT &&
        index->kind == EXPR_CONSTANT)
        lint_conversion(c, index, type_scalar(c->context, SCALAR_UINT));
    index = check_default_type(c, index);
    ScalarClass scalar_class = type_scalar_class(index->type);
    bool is_integer = scalar_class == CLASS_SIGNED || scalar_class == CLASS_UNSIGNED;
    ScalarKind scalar = is_integer ? index->type->scalar : SCALAR_UINT;
    /* SPIR-V reads every index as signed, and lowering multiplies some, so 16 bits are too few. */
    if (format_width(scalar_kind_format(scalar)) < 32)
        scalar = scalar_class == CLASS_SIGNED ? SCALAR_INT : SCALAR_UINT;
    return convert_to(c, index, type_scalar(c->context, scalar));
}

/* A last member `T name[1]` stands in C for an array of any length. */
static bool is_open_ended(const Expr *array)
{
    return array->kind == EXPR_MEMBER && array->type->count == 1 &&
           array->member.field + 1 == array->member.base->type->record->fields.count;
}

/* DXC lets a constant index pass the end of an open-ended array, and of any array where a member
 * or another subscript follows, as in `a[9].x`. */
static bool may_overrun(const Expr *array, bool ends_path)
{
    return array->type->kind == TYPE_ARRAY && (!ends_path || is_open_ended(array));
}

/* Reports a constant index that is out of bounds, and returns false if that is an error. */
static bool check_bounds(Checker *c, const Expr *base, const Expr *index, bool ends_path)
{
    const Scalar *known = evaluate(c, index);
    int64_t position = known ? scalar_integer(*known) : 0;
    uint32_t count = base->type->length ? 0 : type_index_count(base->type);
    if (position >= 0 && (position < count || !count))
        return true;
    const char *message = string_format(c->context, "index %lld is out of bounds for '%s'",
                                        (long long)position, spelling_of(c, base->type));
    if (position < 0 || !may_overrun(base, ends_path)) {
        diag_error(c->context, index->loc, "%s", message);
        return false;
    }
    diag_warning(c->context, is_open_ended(base) ? WARNING_OPEN_ENDED_ARRAY : WARNING_ARRAY_BOUNDS,
                 index->loc, "%s", message);
    return true;
}

Expr *check_index(Checker *c, Loc loc, Expr *base, Expr *index, bool ends_path)
{
    base = expr_contents(c, base);
    if (expr_failed(base) || expr_failed(index))
        return expr_error(c, loc);
    const Type *type = base->type;
    bool is_patch = type_is_family(type, FAMILY_PATCH);
    if (type->kind == TYPE_OBJECT && !is_patch)
        return check_object_index(c, loc, base, index);
    Expr *overloaded = type->kind == TYPE_STRUCT ? call_operator(c, loc, "[]", base, index) : NULL;
    if (overloaded)
        return overloaded;
    if (!is_patch && type->kind != TYPE_ARRAY && type->kind != TYPE_VECTOR &&
        type->kind != TYPE_MATRIX)
        return expr_reject(c, loc, "'%s' cannot be indexed", spelling_of(c, type));

    index = check_subscript(c, index);
    if (expr_failed(index) || !check_bounds(c, base, index, ends_path))
        return expr_error(c, loc);
    Expr *expr = expr_binary(c, EXPR_INDEX, loc, type_indexed(c->context, type), base, index);
    return base->kind == EXPR_CONSTANT ? fold_node(c, expr) : part_of(expr, base);
}
