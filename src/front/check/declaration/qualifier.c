/* Which qualifiers may stand where, and with which types. */
#include "front/check/declaration/declaration.h"
#include "front/check/lint/lint.h"

#define VALUE (TYPE_QUALIFIERS | QUALIFIER_PRECISE | INTERPOLATIONS)

static const struct {
    const char *description;
    Qualifiers allowed;
} subjects[] = {
    [SUBJECT_GLOBAL] = {"a global variable", VALUE | QUALIFIER_STATIC | QUALIFIER_UNIFORM |
                                                 QUALIFIER_EXTERN | QUALIFIER_GROUPSHARED},
    [SUBJECT_LOCAL] = {"a local variable", VALUE | QUALIFIER_STATIC},
    [SUBJECT_PARAMETER] = {"a parameter", VALUE | DIRECTIONS | QUALIFIER_UNIFORM |
                                              QUALIFIER_GROUPSHARED | PRIMITIVES | MESH_ROLES},
    [SUBJECT_FIELD] = {"a struct's member", VALUE | QUALIFIER_MUTABLE},
    [SUBJECT_FUNCTION] = {"a function",
                          VALUE | QUALIFIER_STATIC | QUALIFIER_EXTERN | QUALIFIER_EXPORT},
    [SUBJECT_TYPE] = {"a type", TYPE_QUALIFIERS | QUALIFIER_PRECISE},
    [SUBJECT_BLOCK] = {"a constant buffer", ORIENTATIONS | QUALIFIER_UNIFORM | QUALIFIER_CONST},
    [SUBJECT_STRUCT] = {"a struct", 0},
    [SUBJECT_LOOP] = {"a loop", 0},
    [SUBJECT_BRANCH] = {"a branch", 0},
    [SUBJECT_STATEMENT] = {"this statement", 0},
};

/* No qualifier of a row's first set may be combined with one of its second. */
static const Qualifiers conflicts[][2] = {
    {QUALIFIER_ROW_MAJOR, QUALIFIER_COLUMN_MAJOR},
    {QUALIFIER_UNORM, QUALIFIER_SNORM},
    {QUALIFIER_MUTABLE, QUALIFIER_CONST},
    {QUALIFIER_STATIC, QUALIFIER_UNIFORM | QUALIFIER_EXTERN | QUALIFIER_EXPORT},
    {QUALIFIER_GROUPSHARED, QUALIFIER_UNIFORM},
    {QUALIFIER_OUT, QUALIFIER_UNIFORM},
    {QUALIFIER_NOINTERPOLATION, SMOOTHINGS},
};

const char *subject_description(Subject subject)
{
    return subjects[subject].description;
}

Qualifiers first_qualifier(Qualifiers qualifiers)
{
    return qualifiers & (~qualifiers + 1);
}

const char *first_qualifier_spelling(Qualifiers qualifiers)
{
    return qualifier_spelling(first_qualifier(qualifiers));
}

static Qualifiers unsuited_to_type(const Type *type)
{
    type = type_innermost(type);
    if (type_is_unknown(type))
        return 0;
    Qualifiers unsuited = type->kind == TYPE_MATRIX ? 0 : ORIENTATIONS;
    if (!type_is_numeric(type) || type_scalar_class(type) != CLASS_FLOAT)
        unsuited |= NORMALIZATIONS;
    return unsuited;
}

static void lint_dxc_bool_bit_fields(Checker *c, const Declarator *d, Subject subject)
{
    bool is_private =
        subject == SUBJECT_LOCAL || subject == SUBJECT_PARAMETER ||
        (subject == SUBJECT_GLOBAL && (d->qualifiers & (QUALIFIER_STATIC | QUALIFIER_GROUPSHARED)));
    const Type *type = is_private && d->type ? type_innermost(d->type) : NULL;
    if (type && type->kind == TYPE_STRUCT && type->record->has_bool_bit_field) {
        diag_warning(c->context, WARNING_NOT_DXC, d->loc,
                     "DXC allows a 'bool' bit field, which '%s' has, only in a buffer",
                     type_spelling(c->context, type));
    }
}

/* glslang's dialect drops a wrong qualifier without a word. */
static bool is_strict(const Checker *c)
{
    return !has_rule(c->context, RULE_LOOSE_QUALIFIERS);
}

static Qualifiers drop_misplaced(Checker *c, const Declarator *d, Subject subject,
                                 Qualifiers qualifiers)
{
    Qualifiers misplaced = qualifiers & ~subjects[subject].allowed;
    if (misplaced && (is_strict(c) || (subject == SUBJECT_GLOBAL && (misplaced & DIRECTIONS)))) {
        const char *spelling = qualifier_spelling(misplaced);
        diag_error(c->context, d->loc, "'%s' cannot qualify %s",
                   spelling ? spelling : first_qualifier_spelling(misplaced),
                   subject_description(subject));
    }
    return qualifiers & ~misplaced;
}

static Qualifiers drop_unsuited(Checker *c, const Declarator *d, Qualifiers qualifiers)
{
    Qualifiers unsuited = qualifiers & unsuited_to_type(d->type);
    if (unsuited && is_strict(c)) {
        diag_error(c->context, d->loc, "'%s' needs %s, not '%s'",
                   first_qualifier_spelling(unsuited),
                   unsuited & ORIENTATIONS ? "a matrix" : "a floating-point type",
                   type_spelling(c->context, d->type));
    }
    return qualifiers & ~unsuited;
}

static Qualifiers drop_conflicting(Checker *c, const Declarator *d, Qualifiers qualifiers)
{
    for (uint32_t i = 0; i < COUNT_OF(conflicts); i++) {
        Qualifiers first = qualifiers & conflicts[i][0];
        Qualifiers second = qualifiers & conflicts[i][1];
        if (!first || !second)
            continue;
        if (is_strict(c)) {
            diag_error(c->context, d->loc, "'%s' and '%s' cannot be used together",
                       first_qualifier_spelling(first), first_qualifier_spelling(second));
        }
        qualifiers &= ~second;
    }
    return qualifiers;
}

Qualifiers check_qualifiers(Checker *c, const Declarator *d, Subject subject)
{
    lint_dxc_bool_bit_fields(c, d, subject);
    if (d->is_constexpr && subject != SUBJECT_GLOBAL && subject != SUBJECT_LOCAL &&
        subject != SUBJECT_FUNCTION)
        diag_error(c->context, d->loc, "'constexpr' cannot qualify %s",
                   subject_description(subject));
    if ((d->qualifiers & QUALIFIER_ANY_REFERENCE) && subject == SUBJECT_TYPE)
        return d->qualifiers & QUALIFIER_ANY_REFERENCE;
    if ((d->qualifiers & QUALIFIER_ANY_REFERENCE) &&
        (subject == SUBJECT_FIELD || subject == SUBJECT_LOCAL))
        lint_dxc_extension(c, d->loc, "references, such as this 'decltype' of an lvalue");
    Qualifiers qualifiers = d->qualifiers & ~(Qualifiers)QUALIFIER_ANY_REFERENCE;
    if (!qualifiers)
        return 0;
    qualifiers = drop_misplaced(c, d, subject, qualifiers);
    if (subject != SUBJECT_BLOCK)
        qualifiers = drop_unsuited(c, d, qualifiers);
    qualifiers = drop_conflicting(c, d, qualifiers);
    lint_dxc_qualifiers(c, d, qualifiers, subject);
    lint_qualifiers(c, d, subject);
    return qualifiers;
}

const Type *check_unsigned(Checker *c, Loc loc, const Type *type)
{
    static const ScalarKind pairs[][2] = {{SCALAR_INT, SCALAR_UINT},
                                          {SCALAR_INT16, SCALAR_UINT16},
                                          {SCALAR_INT64, SCALAR_UINT64},
                                          {SCALAR_MIN16INT, SCALAR_MIN16UINT}};
    for (uint32_t i = 0; type_is_numeric(type) && i < COUNT_OF(pairs); i++) {
        if (type->scalar == pairs[i][0] || type->scalar == pairs[i][1])
            return type_with_scalar(c->context, type, pairs[i][1]);
    }
    if (type->kind != TYPE_ERROR)
        diag_error(c->context, loc, "'%s' cannot be unsigned", type_spelling(c->context, type));
    return type_error();
}

TemplateArgument check_unnamed_type(Checker *c, Declarator d)
{
    if (d.is_auto)
        diag_error(c->context, d.loc, "'auto' can only be the type of a variable");
    d.qualifiers &= ~(Qualifiers)QUALIFIER_PRECISE;
    return (TemplateArgument){
        .loc = d.loc, .type = d.type, .qualifiers = check_qualifiers(c, &d, SUBJECT_TYPE)};
}
