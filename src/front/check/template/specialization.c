/* The specializations of struct and variable templates, and members that are defined outside their
 * struct.
 *
 * A template may have thousands of partial specializations, too many to try in turn, so they are
 * indexed. Those with concrete arguments in the same positions, such as `S<int, T>` and `S<float,
 * T>`, share a PartialShape, and within it are hashed by those arguments. An instance does one
 * lookup for each shape, and runs deduction only on what it finds. */
#include "front/check/template/template.h"

/* The argument's Instance if it comes from a struct template of the shader's own; otherwise
 * null. */
static const Instance *struct_instance_in(const TemplateArgument *argument)
{
    const Instance *instance = instance_of_type(argument->type);
    return instance && instance->generic && instance->generic->kind == TEMPLATE_STRUCT ? instance
                                                                                       : NULL;
}

/* Hashes the arguments in the positions where the pattern is concrete, looking inside nested
 * patterns such as `Box<int, T>`. */
static uint32_t hash_fixed(Checker *c, uint32_t hash, TemplateArguments pattern,
                           TemplateArguments arguments)
{
    for (uint32_t i = 0; i < MIN(pattern.count, arguments.count); i++) {
        const Instance *inner = struct_instance_in(&pattern.items[i]);
        const Instance *actual = struct_instance_in(&arguments.items[i]);
        if (!type_is_unknown(pattern.items[i].type)) {
            hash = argument_hash(hash, &arguments.items[i]);
        } else if (inner && actual) {
            hash = hash_fixed(c, hash_combine(hash, (uintptr_t)actual->generic), inner->arguments,
                              arguments_flatten(c, actual->arguments));
        } else if (expanded_pattern(pattern.items[i].type)) {
            break;
        }
    }
    return hash;
}

static bool have_same_shape(TemplateArguments first, TemplateArguments second)
{
    if (first.count != second.count)
        return false;
    VEC_FOR (i, &first) {
        const Type *a = first.items[i].type;
        const Type *b = second.items[i].type;
        if (type_is_unknown(a) != type_is_unknown(b) ||
            !expanded_pattern(a) != !expanded_pattern(b))
            return false;
        const Instance *x = struct_instance_in(&first.items[i]);
        const Instance *y = struct_instance_in(&second.items[i]);
        if (type_is_unknown(a) && (x && y ? !have_same_shape(x->arguments, y->arguments) : x || y))
            return false;
    }
    return true;
}

static const void *key_of(Checker *c, const PartialShape *shape, TemplateArguments arguments)
{
    return MAP_KEY(hash_fixed(c, 0, shape->pattern, arguments) >> 1);
}

static PartialShape *shape_of(Checker *c, Template *generic, TemplateArguments pattern)
{
    VEC_FOR (i, &generic->partials) {
        if (have_same_shape(generic->partials.items[i].pattern, pattern))
            return &generic->partials.items[i];
    }
    VEC_PUSH(c->context, &generic->partials, (PartialShape){.pattern = pattern});
    return &VEC_LAST(&generic->partials);
}

static void add_partial(Checker *c, Template *generic, TemplateForm *form)
{
    form->pattern = arguments_flatten(c, form->pattern);
    PartialShape *shape = shape_of(c, generic, form->pattern);
    const void *key = key_of(c, shape, form->pattern);
    TemplateForms *forms = map_get(&shape->forms, key);
    if (!forms) {
        forms = NEW(c->context, TemplateForms);
        map_put(c->context, &shape->forms, key, forms);
    }
    VEC_PUSH(c->context, forms, form);
}

static void specialize_fully(Checker *c, Template *generic, Loc loc, const TemplateForm *form)
{
    Instance *instance = instance_find(c, generic, loc, form->pattern);
    if (instance && (instance->specialization || instance->is_started)) {
        diag_error(c->context, loc, "'%s' is already %s with these arguments",
                   generic->full_name->text, instance->is_started ? "in use" : "specialized");
    } else if (instance) {
        instance->specialization = form;
    }
}

void check_specialization(Checker *c, TemplateKind kind, const Declarator *d, TemplateForm *form,
                          bool is_definition)
{
    const Symbol *symbol = scope_lookup(c, d->qualifier, d->name, LOOKUP_TYPE);
    if (!symbol || symbol->kind != SYMBOL_TEMPLATE || symbol->generic->kind != kind) {
        diag_error(c->context, d->loc, "there is no %s template '%s' to specialize",
                   kind == TEMPLATE_STRUCT ? "struct" : "variable", d->name->text);
        return;
    }
    Template *generic = symbol->generic;
    if (!is_definition ||
        (form->parameters.count &&
         !template_bind(c, generic, &generic->declaration, d->loc, &form->pattern).scope))
        return;
    if (d->qualifier)
        check_enter_qualifier(c, d->qualifier);
    form_close(c, form);
    form = arena_copy(c->context, form, sizeof *form);
    if (form->parameters.count)
        add_partial(c, generic, form);
    else
        specialize_fully(c, generic, d->loc, form);
}

/* A partial specialization that matches an instance, and its text with its parameters bound. */
typedef struct {
    const TemplateForm *form;
    Deferred text;
} Fit;

typedef VEC(Fit) Fits;

static Fits find_fitting_partials(Checker *c, const Instance *instance)
{
    const Template *generic = instance->generic;
    TemplateArguments arguments = arguments_flatten(c, instance->arguments);
    Fits fits = {0};
    VEC_FOR (i, &generic->partials) {
        const PartialShape *shape = &generic->partials.items[i];
        const TemplateForms *forms = map_get(&shape->forms, key_of(c, shape, arguments));
        for (uint32_t j = 0; forms && j < forms->count; j++) {
            Fit fit = {forms->items[j],
                       deduce_specialization(c, generic, forms->items[j], arguments)};
            if (fit.text.scope)
                VEC_PUSH(c->context, &fits, fit);
        }
    }
    return fits;
}

static Fit most_specialized(Checker *c, const Instance *instance, Loc loc, Fits fits)
{
    const Template *generic = instance->generic;
    Fit best = fits.items[0];
    for (uint32_t i = 1; i < fits.count; i++) {
        if (form_is_more_specialized(c, generic, fits.items[i].form, best.form))
            best = fits.items[i];
    }
    VEC_FOR (i, &fits) {
        const TemplateForm *other = fits.items[i].form;
        if (other != best.form && !form_is_more_specialized(c, generic, best.form, other)) {
            diag_error(c->context, loc, "several partial specializations fit '%s' equally well",
                       instance_name(c, instance)->text);
            diag_note(c->context, best.form->parameters.items[0].loc, "this is one");
            diag_note(c->context, other->parameters.items[0].loc, "and this is another");
            break;
        }
    }
    return best;
}

Deferred choose_definition(Checker *c, Instance *instance, Loc loc)
{
    const Template *generic = instance->generic;
    TemplateArguments arguments = {0};
    if (instance->specialization)
        return template_bind(c, generic, instance->specialization, loc, &arguments);
    Fits fits = find_fitting_partials(c, instance);
    if (fits.count) {
        Fit best = most_specialized(c, instance, loc, fits);
        instance->specialization = best.form;
        return best.text;
    }
    if (!generic->definition.text.token)
        return (Deferred){0};
    if (generic->definition.text.token == instance->text.token)
        return instance->text;
    arguments = instance->arguments;
    return template_bind(c, generic, &generic->definition, loc, &arguments);
}

/* Whether the pattern is the primary template's own, as `S<T, N>` is: each parameter in its turn.
 */
static bool is_primary_pattern(Checker *c, TemplateArguments pattern)
{
    VEC_FOR (i, &pattern) {
        const TemplateArgument *element = expanded_pattern(pattern.items[i].type);
        element = element ? element : &pattern.items[i];
        if (element->type != parameter_placeholder(c, i) || element->qualifiers)
            return false;
    }
    return true;
}

/* A member belongs to the primary template or to one partial specialization, and to no other. */
static bool belongs_to(Checker *c, const TemplateForm *member, const Instance *instance)
{
    if (!instance->specialization)
        return is_primary_pattern(c, member->pattern);
    return arguments_equal(member->pattern, instance->specialization->pattern);
}

static void instantiate_member(Checker *c, const Instance *instance, const TemplateForm *member)
{
    if (!belongs_to(c, member, instance))
        return;
    const Template *generic = instance->generic;
    Deferred text =
        deduce_specialization(c, generic, member, arguments_flatten(c, instance->arguments));
    if (!text.scope)
        return;
    Replay replay = {.kind = REPLAY_MEMBER};
    const Record *record = instance->type->record;
    replay_definition(c, diag_new_instantiation(c->context, record->loc, record->name), record->loc,
                      text, &replay);
}

void instantiate_members(Checker *c, Instance *instance)
{
    Template *generic = instance->generic;
    VEC_PUSH(c->context, &generic->instances, instance);
    VEC_FOR (i, &generic->members)
        instantiate_member(c, instance, generic->members.items[i]);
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
    if (!template_bind(c, generic, &generic->declaration, loc, &form->pattern).scope)
        return;
    form->pattern = arguments_flatten(c, form->pattern);
    form_close(c, form);
    form = arena_copy(c->context, form, sizeof *form);
    VEC_PUSH(c->context, &generic->members, form);
    for (uint32_t i = 0, count = generic->instances.count; i < count; i++)
        instantiate_member(c, generic->instances.items[i], form);
}
