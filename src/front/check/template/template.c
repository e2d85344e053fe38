/* Declares templates and their parameters. template.h explains how templates work. */
#include "front/check/template/template.h"
#include "front/check/declaration/declaration.h"

Template *template_new(Checker *c, TemplateKind kind, const Name *name)
{
    Template *generic = NEW(c->context, Template);
    generic->kind = kind;
    generic->name = generic->full_name = name;
    return generic;
}

Template *template_of_shape(Checker *c, TemplateKind kind)
{
    Template *generic = map_get(&c->shapes, MAP_KEY(kind));
    if (!generic) {
        generic = template_new(c, kind, NULL);
        map_put(c->context, &c->shapes, MAP_KEY(kind), generic);
    }
    return generic;
}

bool template_is_builtin(const Template *generic)
{
    return !generic->declaration.text.token;
}

TemplateForm check_begin_template(Checker *c)
{
    frame_push(c);
    return (TemplateForm){.placeholders = scope_push(c, SCOPE_TEMPLATE),
                          .earlier_omissions = c->omissions};
}

void check_end_template(Checker *c)
{
    frame_pop(c);
}

void check_enter_qualifier(Checker *c, Scope *qualifier)
{
    if (c->scope->kind != SCOPE_TEMPLATE) {
        c->scope = qualifier;
        return;
    }
    Scope *outermost = c->scope;
    while (outermost->parent->kind == SCOPE_TEMPLATE)
        outermost = outermost->parent;
    outermost->parent = qualifier;
}

void check_template_parameter(Checker *c, TemplateForm *form, TemplateParameter parameter)
{
    if (parameter.type &&
        (type_is_unknown(parameter.type) || c->omissions != form->earlier_omissions)) {
        c->omissions += parameter.type->kind == TYPE_ERROR;
        parameter.type = NULL;
    }
    TemplateArgument placeholder = {.type = parameter_placeholder(c, form->parameters.count)};
    VEC_PUSH(c->context, &form->parameters, parameter);
    const Symbol *earlier = parameter.name ? scope_find(c->scope, parameter.name) : NULL;
    if (earlier)
        report_redefinition(c, parameter.name, parameter.loc, earlier->loc);
    c->scope->is_dependent = true;
    template_bind_parameter(c, c->scope, &parameter, &placeholder);
}

/* A replay sees what has been declared so far, the template included, but not the placeholders. */
void form_close(const Checker *c, TemplateForm *form)
{
    form->text = check_defer(c, form->text.token);
    form->text.scope = form->placeholders->parent;
    form->is_whole = c->omissions == form->earlier_omissions;
}

bool forms_have_same_parameters(const TemplateForm *first, const TemplateForm *second)
{
    if (first->parameters.count != second->parameters.count)
        return false;
    VEC_FOR (i, &first->parameters) {
        const TemplateParameter *a = &first->parameters.items[i];
        const TemplateParameter *b = &second->parameters.items[i];
        if (a->kind != b->kind || a->is_pack != b->is_pack ||
            (a->type && b->type && a->type != b->type))
            return false;
    }
    return true;
}

/* Arguments fill the parameters in order, so only the last can be a pack. */
static void check_parameter_order(Checker *c, const TemplateForm *form)
{
    for (uint32_t i = 0; i + 1 < form->parameters.count; i++) {
        if (form->parameters.items[i].is_pack) {
            diag_error(c->context, form->parameters.items[i].loc,
                       "a pack must be the last of this template's parameters");
        }
    }
}

/* Adds the default arguments of a redeclaration. Each remembers its own form, because it must be
 * replayed with the names that the parameters had there. */
static void adopt_defaults(Checker *c, Template *generic, const TemplateForm *form)
{
    const TemplateForm *kept = arena_copy(c->context, form, sizeof *form);
    VEC_FOR (i, &form->parameters) {
        TemplateParameter *parameter = &generic->declaration.parameters.items[i];
        if (form->parameters.items[i].default_token && !parameter->default_token) {
            parameter->default_token = form->parameters.items[i].default_token;
            parameter->default_form = kept;
        }
    }
}

/* For `template <...> struct A::S`, enters the scope of A. Reports it and returns false if A has no
 * such template. */
static bool enter_declaration(Checker *c, const Declarator *d)
{
    const Symbol *symbol = scope_find(d->qualifier, d->name);
    if (!symbol || symbol->kind != SYMBOL_TEMPLATE) {
        report_undeclared(c, d->loc, d->qualifier, d->name, "template");
        return false;
    }
    check_enter_qualifier(c, d->qualifier);
    return true;
}

static void declare_template(Checker *c, TemplateKind kind, const Declarator *d, TemplateForm *form,
                             bool is_definition)
{
    Scope *home = scope_home(c->scope);
    Symbol *symbol = scope_find(home, d->name);
    Template *generic = symbol && symbol->kind == SYMBOL_TEMPLATE ? symbol->generic : NULL;
    if (!generic || generic->kind != kind ||
        !forms_have_same_parameters(&generic->declaration, form) ||
        (is_definition && generic->definition.text.token)) {
        generic = template_new(c, kind, d->name);
        generic->full_name = scope_full_name(c, home, d->name);
        generic->loc = d->loc;
        scope_declare(c, home, SYMBOL_TEMPLATE, d->name, d->loc)->generic = generic;
    }
    if (is_definition && kind != TEMPLATE_VARIABLE) {
        generic->annotations = check_annotations(
            c, &d->annotations, kind == TEMPLATE_STRUCT ? SUBJECT_STRUCT : SUBJECT_TYPE);
    }
    check_parameter_order(c, form);
    form_close(c, form);
    if (!generic->declaration.text.token)
        generic->declaration = *form;
    else
        adopt_defaults(c, generic, form);
    if (is_definition)
        generic->definition = *form;
}

void check_template(Checker *c, TemplateKind kind, const Declarator *d, TemplateForm *form,
                    bool is_definition)
{
    if (form->pattern_token)
        check_specialization(c, kind, d, form, is_definition);
    else if (!form->parameters.count)
        diag_error(c->context, d->loc, "'%s' needs template arguments to be specialized",
                   d->name->text);
    else if (!d->qualifier || enter_declaration(c, d))
        declare_template(c, kind, d, form, is_definition);
}
