/* Decides whether matrices are stored by rows or by columns: their orientation, or order. In DXC
 * each matrix gets it where it is declared, from a qualifier, `#pragma pack_matrix` or -Zpr. In
 * glslang (RULE_INHERITED_ORDER) a matrix that states none inherits it from the buffer or the
 * member that holds it. */
#include "front/check/declaration/declaration.h"

Qualifiers check_orient(const Checker *c, const Type *type, Qualifiers qualifiers)
{
    if (type_innermost(type)->kind != TYPE_MATRIX || (qualifiers & ORIENTATIONS))
        return qualifiers;
    return qualifiers |
           (front_options(c->context)->row_major ? QUALIFIER_ROW_MAJOR : QUALIFIER_COLUMN_MAJOR);
}

/* In glslang's dialect a buffer's orientation is part of its type, so that a function that takes
 * the buffer knows its layout. */
static const Type *orient_buffer(Checker *c, const Type *type, Qualifiers order)
{
    bool is_buffer =
        type_is_family(type, FAMILY_CONSTANTS) || type_is_family(type, FAMILY_STRUCTURED);
    if (!is_buffer || !type->element || !type_has_matrix(type->element))
        return type;
    Qualifiers qualifiers =
        (type->element_qualifiers & ~ORIENTATIONS) | (order & QUALIFIER_ROW_MAJOR);
    return type_object(c->context, type->object, type->element,
                       check_orient(c, type->element, qualifiers), type->count);
}

void check_pack_matrix(Checker *c, Declarator *d, Qualifiers packing)
{
    d->states_order = d->qualifiers & ORIENTATIONS;
    d->order = d->states_order ? d->qualifiers & ORIENTATIONS : packing;
    bool is_inherited = has_rule(c->context, RULE_INHERITED_ORDER);
    if ((is_inherited ? type_innermost(d->type) : d->type)->kind == TYPE_MATRIX)
        d->qualifiers |= d->order;
    else if (is_inherited)
        d->type = orient_buffer(c, d->type, d->order);
}

/* Whether the matrices inside a declaration of this type inherit its orientation. */
static bool passes_order_on(const Checker *c, const Type *type)
{
    return type_innermost(type)->kind == TYPE_STRUCT && has_rule(c->context, RULE_INHERITED_ORDER);
}

void orient_field(const Checker *c, Field *field, const Declarator *d)
{
    field->states_order = d->states_order;
    if (d->states_order && passes_order_on(c, field->type))
        field->qualifiers |= d->order;
    field->qualifiers = check_orient(c, field->type, field->qualifiers);
}

void orient_variable(const Checker *c, Variable *variable, const Declarator *d)
{
    Qualifiers of_block = c->enclosure.block ? c->enclosure.block->orientation : 0;
    bool has_own = has_rule(c->context, RULE_INHERITED_ORDER) ? d->states_order
                                                              : variable->qualifiers & ORIENTATIONS;
    bool block_decides = of_block && !has_own;
    Qualifiers order = block_decides ? of_block : d->order;
    if (block_decides && type_innermost(d->type)->kind == TYPE_MATRIX)
        variable->qualifiers = (variable->qualifiers & ~ORIENTATIONS) | of_block;
    variable->has_rows_within = (order & QUALIFIER_ROW_MAJOR) && passes_order_on(c, d->type);
    variable->qualifiers = check_orient(c, variable->type, variable->qualifiers);
}

Qualifiers orient_typedef(Checker *c, const Declarator *d, Qualifiers qualifiers)
{
    if (!has_rule(c->context, RULE_INHERITED_ORDER))
        return qualifiers;
    if (d->states_order && (qualifiers & QUALIFIER_ROW_MAJOR)) {
        diag_warning(c->context, WARNING_IGNORED_ATTRIBUTES, d->loc,
                     "as in glslang, 'row_major' has no effect in a typedef");
        diag_help(c->context,
                  "put it on each declaration, or use '#pragma pack_matrix(row_major)'");
    }
    return qualifiers & ~ORIENTATIONS;
}

void explain_orders(Checker *c, const Type *given, const Type *wanted)
{
    bool are_alike = given->kind == TYPE_OBJECT && wanted->kind == TYPE_OBJECT &&
                     given->object == wanted->object && given->element == wanted->element;
    if (are_alike && (given->element_qualifiers ^ wanted->element_qualifiers) & QUALIFIER_ROW_MAJOR)
        diag_help(c->context, "only one of the two holds row-major matrices; declare both alike");
}
