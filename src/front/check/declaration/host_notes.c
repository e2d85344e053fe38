/* Keeps the effect annotations and the defaults of uniforms, for reflection. */
#include "front/types/host_notes.h"

#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"

static HostNotes *notes_of(Checker *c, Annotations *annotations)
{
    if (!annotations->notes)
        annotations->notes = NEW(c->context, HostNotes);
    return annotations->notes;
}

void check_effect_annotation(Checker *c, Declarator *d, const Name *name, const Type *type,
                             Expr *value)
{
    EffectAnnotation note = {.name = name, .type = type};
    if (value->kind == EXPR_STRING) {
        note.type = value->type;
        note.string = value->string;
    } else {
        note.leaves = evaluate(c, check_initializer(c, &note.type, value));
    }
    if (note.string || note.leaves)
        VEC_PUSH(c->context, &notes_of(c, &d->annotations)->annotations, note);
}

bool check_names_own_code(const Checker *c, const Name *name)
{
    const Symbol *symbol = latest_symbol(c, name);
    return symbol && symbol->home &&
           (symbol->kind == SYMBOL_FUNCTIONS || symbol->kind == SYMBOL_TEMPLATE);
}

void keep_uniform_default(Checker *c, Variable *variable)
{
    const Scalar *leaves = evaluate(c, variable->initializer);
    if (!leaves)
        return;
    Annotations *annotations = NEW(c->context, Annotations);
    if (variable->annotations)
        *annotations = *variable->annotations;
    notes_of(c, annotations)->default_leaves = leaves;
    variable->annotations = annotations;
}
