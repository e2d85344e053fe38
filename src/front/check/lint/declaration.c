/* Warnings about declarations whose qualifiers, precision or packing may not do what they seem
 * to. */
#include "front/check/declaration/declaration.h"
#include "front/check/lint/lint.h"

void lint_qualifiers(Checker *c, const Declarator *d, Subject subject)
{
    Qualifiers qualifiers = d->qualifiers;
    if ((qualifiers & QUALIFIER_CENTROID) && (qualifiers & QUALIFIER_SAMPLE) &&
        lint_is_on(c, WARNING_SPECIFIER_OVERRIDE, d->loc))
        diag_warning(c->context, WARNING_SPECIFIER_OVERRIDE, d->loc,
                     "'sample' overrides 'centroid'");
    if (subject == SUBJECT_PARAMETER && (qualifiers & QUALIFIER_GROUPSHARED) &&
        !has_rule(c->context, RULE_202X_WITHOUT_WARNING) &&
        lint_is_on(c, WARNING_GROUPSHARED_202X, d->loc)) {
        diag_warning(c->context, WARNING_GROUPSHARED_202X, d->loc,
                     "a 'groupshared' parameter belongs to HLSL 202x");
    }
    if (subject == SUBJECT_FIELD && (qualifiers & QUALIFIER_COHERENT) &&
        !has_rule(c->context, RULE_LOOSE_QUALIFIERS) &&
        lint_is_on(c, WARNING_IGNORED_ATTRIBUTES, d->loc)) {
        diag_warning(c->context, WARNING_IGNORED_ATTRIBUTES, d->loc,
                     "DXC ignores 'globallycoherent' on a struct's member, though hlspv heeds it");
    }
}

void lint_precision(Checker *c, Loc loc, const Type *type)
{
    if ((type->scalar == SCALAR_MIN10FLOAT || type->scalar == SCALAR_MIN12INT) &&
        lint_is_on(c, WARNING_PROMOTED_PRECISION, loc)) {
        diag_warning(c->context, WARNING_PROMOTED_PRECISION, loc,
                     "'%s' has 16 bits or more, like '%s'", scalar_kind_name(type->scalar),
                     type->scalar == SCALAR_MIN12INT ? "min16int" : "min16float");
    }
}

void lint_packoffsets(Checker *c, const BufferBlock *block)
{
    const Variable *stated = NULL;
    const Variable *unstated = NULL;
    VEC_FOR (i, &block->members) {
        const Variable *member = block->members.items[i];
        if (member->annotations && member->annotations->packoffset_loc)
            stated = member;
        else if (type_holds_only_numbers(member->type) && !unstated)
            unstated = member;
    }
    if (stated && unstated && lint_is_on(c, WARNING_PACKOFFSET_MIX, block->loc)) {
        diag_warning(c->context, WARNING_PACKOFFSET_MIX, block->loc,
                     "only some members of this buffer have a 'packoffset'");
        diag_note(c->context, unstated->loc, "'%s' has none", unstated->name->text);
    }
}
