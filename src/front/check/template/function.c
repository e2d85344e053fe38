/* Function templates: their declarations, specializations, and the instances that calls ask for.
 *
 * Two declarations are "alike" if their patterns are equal. They may still differ in the parts that
 * patterns omit, as two uses of `enable_if` do, so they are kept as separate Templates. Whether
 * they declare one function is decided for each instance, where nothing is omitted: they do if both
 * accept its arguments and give the same signature. */
#include "front/check/declaration/declaration.h"
#include "front/check/template/template.h"

static bool same_signature(const Function *first, const Function *second)
{
    return first->result == second->result && first->state->is_const == second->state->is_const &&
           same_parameters(first, second);
}

static bool has_error(const Function *function)
{
    VEC_FOR (i, &function->parameters) {
        if (function->parameters.items[i]->type->kind == TYPE_ERROR)
            return true;
    }
    return function->result->kind == TYPE_ERROR && !function->state->deduces_result;
}

/* The first template of this name whose pattern equals this one, or null. */
static Template *find_alike(const Function *pattern, const TemplateForm *form)
{
    const Symbol *symbol = scope_find(pattern->state->home, pattern->name);
    if (!symbol || symbol->kind != SYMBOL_FUNCTIONS)
        return NULL;
    VEC_FOR (i, &symbol->functions) {
        const Function *earlier = symbol->functions.items[i];
        if (earlier->generic && earlier->state->home == pattern->state->home &&
            same_signature(earlier, pattern) &&
            forms_have_same_parameters(&earlier->generic->declaration, form))
            return earlier->generic;
    }
    return NULL;
}

static void redeclare(Checker *c, Template *generic, Loc loc, TemplateForm *form, bool has_body)
{
    /* `template <> template <class U> void S<int>::f(U)` replaces what the struct gave. */
    bool may_replace = in_explicit_specialization(form->placeholders->parent);
    if (has_body && generic->definition.text.token && !may_replace)
        report_redefinition(c, generic->full_name, loc, generic->loc);
    else if (has_body)
        generic->definition = *form;
}

void check_function_template(Checker *c, const Declarator *d, Function *pattern, TemplateForm *form,
                             bool has_body)
{
    c->omissions += has_error(pattern);
    form_close(c, form);
    Template *first = find_alike(pattern, form);
    if (first && first->declaration.is_whole && form->is_whole) {
        redeclare(c, first, d->loc, form, has_body);
        return;
    }
    if (!first && d->qualifier) {
        if (d->qualifier != c->unknown) {
            diag_error(c->context, d->loc, "the template '%s' was not declared with this signature",
                       pattern->full_name->text);
        }
        return;
    }
    Template *generic = pattern->generic = template_new(c, TEMPLATE_FUNCTION, d->name);
    generic->full_name = pattern->full_name;
    generic->loc = d->loc;
    generic->first_alike = first ? first : generic;
    VEC_PUSH(c->context, &generic->first_alike->alike, generic);
    if (!d->qualifier)
        check_add_overload(c, pattern);
    form_close(c, form); /* again, so that its body can name the function itself */
    generic->declaration = *form;
    if (has_body)
        generic->definition = *form;
}

bool instances_are_redeclarations(const Function *first, const Function *second)
{
    const Instance *a = first->state->instance;
    const Instance *b = second->state->instance;
    return a->generic->first_alike == b->generic->first_alike &&
           !(a->generic->definition.text.token && b->generic->definition.text.token) &&
           arguments_equal(a->arguments, b->arguments) && same_signature(first, second);
}

static Function *find_specialized(Checker *c, const Function *signature, TemplateArguments given)
{
    const Symbol *symbol = scope_find(signature->state->home, signature->name);
    if (!symbol || symbol->kind != SYMBOL_FUNCTIONS)
        return NULL;
    Function *best = NULL;
    VEC_FOR (i, &symbol->functions) {
        Function *pattern = symbol->functions.items[i];
        Function *instance =
            pattern->generic ? deduce_from_signature(c, pattern, given, signature) : NULL;
        if (instance && same_signature(instance, signature) &&
            (!best || check_is_preferred(c, instance, best)))
            best = instance;
    }
    return best;
}

Function *check_function_specialization(Checker *c, const Declarator *d, Function *signature,
                                        TemplateArguments given, bool has_body)
{
    Function *instance = find_specialized(c, signature, given);
    if (!instance && d->qualifier) /* a plain method of a struct template's instance */
        return check_declare_function(c, d, signature, has_body);
    if (!instance) {
        diag_error(c->context, d->loc, "no function template '%s' has this signature",
                   d->name->text);
        return signature;
    }
    FunctionState *state = instance->state;
    if (state->is_defined) {
        if (has_body)
            report_redefinition(c, instance->full_name, d->loc, instance->loc);
        return signature;
    }
    check_adopt_signature(c, instance, signature);
    state->is_defined = has_body;
    state->is_specialized = true;
    state->body.token = 0;
    return instance;
}

/* Null if the text does not make a valid signature with these arguments. */
static Function *replay_signature(Checker *c, Loc loc, Deferred text)
{
    Replay replay = {.kind = REPLAY_SIGNATURE};
    uint32_t errors = errors_so_far(c);
    replay_nested(c, loc, text, &replay);
    return errors_so_far(c) != errors || has_error(replay.function) ? NULL : replay.function;
}

Function *check_instantiate_signature(Checker *c, Function *pattern, TemplateArguments arguments)
{
    Template *generic = pattern->generic;
    uint32_t trial = diag_begin_trial(c->context);
    Instance *instance = instance_find(c, generic, generic->loc, arguments);
    Function *made =
        instance && !instance->function ? replay_signature(c, generic->loc, instance->text) : NULL;
    diag_end_trial(c->context, trial);
    if (instance && !instance->function && !made && !instance->is_started) {
        instance->is_started = true;
        c->failed_instances++;
    }
    if (made && !instance->function) {
        instance->function = made;
        made->full_name = instance_name(c, instance);
        made->state->instance = instance;
        made->state->pattern = pattern;
    }
    return instance ? instance->function : NULL;
}

/* The signature that `generic`'s definition gives for the function's arguments. Null unless that is
 * the same function. */
static const Function *instantiate_definition(Checker *c, const Function *function,
                                              const Template *generic)
{
    TemplateArguments arguments = function->state->instance->arguments;
    uint32_t trial = diag_begin_trial(c->context);
    Deferred text = template_bind(c, generic, &generic->definition, function->loc, &arguments);
    const Function *defined = text.scope ? replay_signature(c, function->loc, text) : NULL;
    return diag_end_trial(c->context, trial) && defined && same_signature(defined, function)
               ? defined
               : NULL;
}

/* Finds the body of an instance that was made from a prototype. The definition may name its
 * parameters differently, so its signature is replayed too. */
static void find_body(Checker *c, Function *function)
{
    Template *own = function->state->instance->generic;
    const Function *defined =
        own->definition.text.token ? instantiate_definition(c, function, own) : NULL;
    for (uint32_t i = 0; !defined && i < own->first_alike->alike.count; i++) {
        const Template *generic = own->first_alike->alike.items[i];
        if (generic->definition.text.token)
            defined = instantiate_definition(c, function, generic);
    }
    if (defined) {
        check_adopt_signature(c, function, defined);
        function->state->body = defined->state->body;
    }
}

void check_instantiate_body(Checker *c, Function *function)
{
    FunctionState *state = function->state;
    if (function->body || state->is_being_checked)
        return;
    const Instance *instance = state->instance;
    if (instance && !state->is_specialized &&
        instance->generic->definition.text.token != instance->text.token &&
        !attribute_find(function->annotations, ATTRIBUTE_EXT_INSTRUCTION))
        find_body(c, function);
    Replay replay = {.kind = REPLAY_BODY, .function = function};
    if (state->body.token)
        replay_definition(c, state->first_use, function->loc, state->body, &replay);
}

bool check_defers_defaults(const Checker *c)
{
    return c->scope->is_dependent;
}

Expr *check_defer_default(Checker *c, Loc loc, uint32_t token)
{
    Expr *stand_in = expr_error(c, loc);
    Deferred text = check_defer(c, token);
    map_put(c->context, &c->deferred_defaults, stand_in,
            arena_copy(c->context, &text, sizeof text));
    return stand_in;
}

Expr *check_default_argument(Checker *c, Loc loc, const Variable *parameter)
{
    const Deferred *text = map_get(&c->deferred_defaults, parameter->initializer);
    if (!text)
        return parameter->initializer;
    Replay replay = {.kind = REPLAY_DEFAULT};
    const Name *name = name_format(c->context, "the default of %s",
                                   parameter->name ? parameter->name->text : "a parameter");
    const Instantiation *outer =
        diag_set_instantiation(c->context, diag_new_instantiation(c->context, loc, name));
    replay_nested(c, loc, *text, &replay);
    const Type *type = parameter->type;
    Expr *value = check_initializer(c, &type, replay.value);
    diag_set_instantiation(c->context, outer);
    return value;
}
