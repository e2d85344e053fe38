/* The operator `sizeof`. It gives the size that a type has in a byte-address buffer, whatever
 * layout the shader's other buffers use. */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"

static uint32_t size_of_scalar(ScalarKind scalar)
{
    return scalar == SCALAR_BOOL ? 4 : format_width(scalar_kind_format(scalar)) / 8;
}

/* Each number is aligned to its own size. A struct keeps its extent once that is known. */
static Extent extent_of(const Type *type)
{
    if (type->leaf_count == 0 || type->is_empty_array)
        return (Extent){0, 1};
    if (type_is_numeric(type)) {
        uint32_t size = size_of_scalar(type->scalar);
        return (Extent){(uint64_t)size * type->leaf_count, size};
    }
    if (type->kind == TYPE_ARRAY) {
        Extent element = extent_of(type->element);
        return (Extent){element.size * type->count, element.alignment};
    }
    if (type->kind == TYPE_SPIRV)
        return (Extent){type->spirv->size, MAX(type->spirv->alignment, 1)};
    if (type->kind != TYPE_STRUCT)
        return (Extent){8, 8}; /* a buffer pointer */

    if (type->record->extent.alignment)
        return type->record->extent;
    Extent whole = {0, 1};
    VEC_FOR (i, &type->record->fields) {
        const Field *field = &type->record->fields.items[i];
        /* A bit field that shares the word of the one before it takes no room. */
        if (field->bit_offset)
            continue;
        Extent part = extent_of(field->type);
        whole.size = round_up(whole.size, part.alignment) + part.size;
        whole.alignment = MAX(whole.alignment, part.alignment);
    }
    whole.size = round_up(whole.size, whole.alignment);
    type->record->extent = whole;
    return whole;
}

/* A number of minimum precision has four bytes in any buffer. Yet DXC's `sizeof` gives two for
 * such a scalar, and for each element of an array of them, and so does this. */
static uint64_t size_of(const Type *type)
{
    const Type *innermost = type_innermost(type);
    bool is_halved = innermost->kind == TYPE_SCALAR && scalar_kind_is_relaxed(innermost->scalar);
    return extent_of(type).size / (is_halved ? 2 : 1);
}

Expr *check_sizeof(Checker *c, Loc loc, const Type *type)
{
    if (type->kind == TYPE_ERROR || !check_complete(c, loc, type))
        return expr_error(c, loc);
    if (type_is_literal(type))
        return expr_reject(c, loc, "a literal has no size until it has a suffix or a cast");
    if (type_lacks_size(type))
        return expr_reject(c, loc, "'%s' has no size", spelling_of(c, type));
    if (type->is_specialized)
        return expr_reject(c, loc, "the size of '%s' is not known until it is specialized",
                           spelling_of(c, type));
    Scalar size = scalar_from_integer(FORMAT_U32, (int64_t)size_of(type));
    return expr_constant(c, loc, type_scalar(c->context, SCALAR_UINT), size);
}
