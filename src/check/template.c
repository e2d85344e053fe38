/* Declares templates, their specializations, and members that are defined outside them. */
#include "check/template.h"

Template *template_new(Checker *c, TemplateKind kind, const Name *name)
{
    Template *generic = NEW(c->context, Template);
    generic->kind = kind;
    generic->name = generic->full_name = name;
    return generic;
}

TemplateForm check_begin_template(Checker *c)
{
    frame_push(c);
    return (TemplateForm){.placeholders = scope_push(c, SCOPE_TEMPLATE)};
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
    TemplateArgument index = {.type = type_scalar(c->context, SCALAR_UINT),
                              .is_value = true,
                              .value = scalar_from_integer(FORMAT_U32, form->parameters.count)};
    VEC_PUSH(c->context, &form->parameters, parameter);
    if (!parameter.name)
        return;
    Symbol *symbol =
        scope_declare(c, c->scope, parameter.type_token ? SYMBOL_CONSTANT : SYMBOL_TYPE,
                      parameter.name, parameter.loc);
    symbol->type = instance_placeholder(c, NULL, (TemplateArguments){&index, 1, 1});
}

/* A replay sees what has been declared so far, the template included, but not the placeholders. */
static void close_form(const Checker *c, TemplateForm *form)
{
    form->text = check_defer(c, form->text.token);
    form->text.scope = form->placeholders->parent;
}

static bool has_default(const TemplateForm *form)
{
    return form->parameters.count && VEC_LAST(&form->parameters).default_token;
}

static bool same_parameter_kinds(const TemplateForm *first, const TemplateForm *second)
{
    if (first->parameters.count != second->parameters.count)
        return false;
    VEC_FOR (i, &first->parameters) {
        if (!first->parameters.items[i].type_token != !second->parameters.items[i].type_token)
            return false;
    }
    return true;
}

static void add_form(Checker *c, Template *generic, TemplateForm *form, bool is_definition)
{
    close_form(c, form);
    if (!generic->declaration.text.token ||
        (generic->kind != TEMPLATE_FUNCTION && has_default(form)))
        generic->declaration = *form;
    if (is_definition)
        generic->definition = *form;
}

static void declare_template(Checker *c, TemplateKind kind, const Declarator *d, TemplateForm *form,
                             bool is_definition)
{
    Scope *home = scope_home(c->scope);
    Symbol *symbol = scope_find(home, d->name);
    Template *generic = symbol && symbol->kind == SYMBOL_TEMPLATE ? symbol->generic : NULL;
    if (!generic || generic->kind != kind || !same_parameter_kinds(&generic->declaration, form) ||
        (is_definition && generic->definition.text.token)) {
        generic = template_new(c, kind, d->name);
        generic->full_name = scope_full_name(c, home, d->name);
        generic->loc = d->loc;
        scope_declare(c, home, SYMBOL_TEMPLATE, d->name, d->loc)->generic = generic;
    }
    if (is_definition && kind != TEMPLATE_VARIABLE) {
        generic->notes = check_annotations(c, &d->notes,
                                           kind == TEMPLATE_STRUCT ? SUBJECT_STRUCT : SUBJECT_TYPE);
    }
    add_form(c, generic, form, is_definition);
}

static void specialize_fully(Checker *c, Template *generic, const Declarator *d, TemplateForm *form)
{
    if (!template_bind(c, generic, &generic->declaration, d->loc, &form->pattern).scope)
        return;
    Instance *instance = instance_intern(c, generic, form->pattern);
    if (instance->specialization || instance->is_started) {
        diag_error(c->context, d->loc, "'%s' is already %s with these arguments",
                   generic->full_name->text, instance->specialization ? "specialized" : "in use");
        return;
    }
    instance->specialization = form;
}

static void specialize(Checker *c, TemplateKind kind, const Declarator *d, TemplateForm *form,
                       bool is_definition)
{
    const Symbol *symbol = scope_lookup(c, d->qualifier, d->name, LOOKUP_TYPE);
    if (!symbol || symbol->kind != SYMBOL_TEMPLATE || symbol->generic->kind != kind) {
        diag_error(c->context, d->loc, "there is no %s template '%s' to specialize",
                   kind == TEMPLATE_STRUCT ? "struct" : "variable", d->name->text);
        return;
    }
    Template *generic = symbol->generic;
    if (!is_definition)
        return;
    close_form(c, form);
    form = arena_copy(c->context, form, sizeof *form);
    if (form->parameters.count)
        VEC_PUSH(c->context, &generic->partials, form);
    else
        specialize_fully(c, generic, d, form);
}

void check_template(Checker *c, TemplateKind kind, const Declarator *d, TemplateForm *form,
                    bool is_definition)
{
    if (form->pattern_token)
        specialize(c, kind, d, form, is_definition);
    else if (form->parameters.count && !d->qualifier)
        declare_template(c, kind, d, form, is_definition);
    else
        diag_error(c->context, d->loc, "'%s' needs template arguments to be specialized",
                   d->name->text);
}

static bool same_pattern(const Function *first, const Function *second)
{
    VariableList a = function_written_parameters(first);
    VariableList b = function_written_parameters(second);
    if (first->result != second->result || a.count != b.count)
        return false;
    VEC_FOR (i, &a) {
        if (a.items[i]->type != b.items[i]->type)
            return false;
    }
    return true;
}

/* Patterns that are alike may still differ in what they leave out, as two uses of `enable_if` do,
 * so a template is taken for an earlier one only while that lacks a body. */
static Template *find_prototype(const Function *pattern, const TemplateForm *form)
{
    const Symbol *symbol = scope_find(pattern->state->home, pattern->name);
    if (!symbol || symbol->kind != SYMBOL_FUNCTIONS)
        return NULL;
    VEC_FOR (i, &symbol->functions) {
        const Function *earlier = symbol->functions.items[i];
        if (earlier->generic && !earlier->generic->definition.text.token &&
            same_parameter_kinds(&earlier->generic->declaration, form) &&
            same_pattern(earlier, pattern))
            return earlier->generic;
    }
    return NULL;
}

void check_function_template(Checker *c, const Declarator *d, Function *pattern, TemplateForm *form,
                             bool has_body)
{
    Template *generic = has_body ? find_prototype(pattern, form) : NULL;
    if (!generic && d->qualifier) {
        if (d->qualifier != c->unknown) {
            diag_error(c->context, d->loc, "the template '%s' was not declared with this signature",
                       pattern->full_name->text);
        }
        return;
    }
    if (!generic) {
        generic = pattern->generic = template_new(c, TEMPLATE_FUNCTION, d->name);
        generic->full_name = pattern->full_name;
        generic->loc = d->loc;
        check_add_overload(c, pattern);
    }
    add_form(c, generic, form, has_body);
}

void check_member_template(Checker *c, Loc loc, const Type *owner, TemplateForm *form)
{
    const Instance *pattern = owner->placeholder;
    Template *generic = pattern->generic;
    if (!generic || generic->kind != TEMPLATE_STRUCT) {
        diag_error(c->context, loc, "a member can be defined here only for a struct template");
        return;
    }
    form->pattern = pattern->arguments;
    close_form(c, form);
    form = arena_copy(c->context, form, sizeof *form);
    VEC_PUSH(c->context, &generic->members, form);
    for (uint32_t i = 0, count = generic->instances.count; i < count; i++)
        check_instantiate_member(c, generic->instances.items[i], form);
}

Function *check_function_specialization(Checker *c, const Declarator *d, Function *signature,
                                        TemplateArguments given)
{
    const Symbol *symbol = scope_find(signature->state->home, signature->name);
    Function *best = NULL;
    for (uint32_t i = 0; symbol && symbol->kind == SYMBOL_FUNCTIONS && i < symbol->functions.count;
         i++) {
        Function *pattern = symbol->functions.items[i];
        Function *instance =
            pattern->generic ? deduce_from_signature(c, pattern, given, signature) : NULL;
        if (instance && (!best || check_is_preferred(c, instance, best)))
            best = instance;
    }
    if (best && best->state->is_defined) {
        report_redefinition(c, best->full_name, d->loc, best->loc);
        return signature;
    }
    if (best) {
        check_adopt_signature(c, best, signature);
        best->state->is_defined = true;
        return best;
    }
    if (d->qualifier) /* a plain method of a struct template's instance */
        return check_declare_function(c, d, signature, true);
    diag_error(c->context, d->loc, "no function template '%s' has this signature", d->name->text);
    return signature;
}
