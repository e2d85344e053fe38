/* Deduces a template's arguments by matching patterns against types, and orders templates by how
 * specialized they are. */
#include "check/template.h"

typedef struct {
    Checker *checker;
    TemplateArguments bound; /* one for each parameter, with no type until it is known */
    uint32_t given;          /* this many were written, and are not deduced */
} Deduction;

static Deduction begin_deduction(Checker *c, const TemplateForm *form, TemplateArguments given)
{
    uint32_t count = form->parameters.count;
    Deduction d = {c, {NEW_ARRAY(c->context, TemplateArgument, count), count, count}, given.count};
    VEC_FOR (i, &given)
        d.bound.items[i] = given.items[i];
    return d;
}

static const Instance *instance_of(const Type *type)
{
    if (type->kind == TYPE_PLACEHOLDER)
        return type->placeholder;
    return type->kind == TYPE_STRUCT ? type->record->instance : NULL;
}

static uint32_t parameter_index(const Instance *parameter)
{
    return (uint32_t)parameter->arguments.items[0].value.bits;
}

static bool same_argument(const TemplateArgument *a, const TemplateArgument *b)
{
    if (a->is_value && b->is_value)
        return scalar_integer(a->value) == scalar_integer(b->value);
    return a->is_value == b->is_value && a->type == b->type;
}

static bool match(Deduction *d, TemplateArgument pattern, TemplateArgument actual);

/* A pattern leaves out the arguments that it takes the defaults of. */
static bool match_all(Deduction *d, TemplateArguments patterns, TemplateArguments actuals)
{
    if (patterns.count > actuals.count)
        return false;
    VEC_FOR (i, &patterns) {
        if (!match(d, patterns.items[i], actuals.items[i]))
            return false;
    }
    return true;
}

static bool match(Deduction *d, TemplateArgument pattern, TemplateArgument actual)
{
    if (pattern.type->kind == TYPE_ERROR)
        return true;
    if (pattern.qualifiers & QUALIFIER_CONST & ~actual.qualifiers)
        return false;
    actual.qualifiers &= ~pattern.qualifiers;
    if (pattern.type->kind != TYPE_PLACEHOLDER)
        return same_argument(&pattern, &actual);

    const Instance *shape = pattern.type->placeholder;
    if (!shape->generic) {
        uint32_t index = parameter_index(shape);
        if (index >= d->bound.count)
            return false;
        TemplateArgument *bound = &d->bound.items[index];
        if (!bound->type)
            *bound = actual;
        return same_argument(bound, &actual);
    }
    if (actual.is_value)
        return false;
    const Instance *instance = instance_of(actual.type);
    if (instance)
        return instance->generic == shape->generic &&
               match_all(d, shape->arguments, instance->arguments);
    TemplateArgument parts[3];
    TemplateArguments arguments = {.items = parts};
    return builtin_template_arguments(d->checker, shape->generic, actual.type, parts,
                                      &arguments.count) &&
           match_all(d, shape->arguments, arguments);
}

static bool match_types(Deduction *d, const Type *pattern, const Type *actual)
{
    return match(d, (TemplateArgument){.type = pattern}, (TemplateArgument){.type = actual});
}

/* Whether the pattern mentions a parameter that was not given, or one that is not yet known. */
static bool mentions(const Deduction *d, const Type *pattern, bool only_unknown)
{
    if (pattern->kind != TYPE_PLACEHOLDER)
        return false;
    const Instance *shape = pattern->placeholder;
    if (!shape->generic) {
        uint32_t index = parameter_index(shape);
        return index >= d->given && index < d->bound.count &&
               !(only_unknown && d->bound.items[index].type);
    }
    VEC_FOR (i, &shape->arguments) {
        if (mentions(d, shape->arguments.items[i].type, only_unknown))
            return true;
    }
    return false;
}

static bool is_literal(const Type *type)
{
    return type_is_numeric(type) &&
           (type->scalar == SCALAR_LITERAL_INT || type->scalar == SCALAR_LITERAL_FLOAT);
}

/* The struct itself, or the base of it that comes from the pattern's template. */
static const Type *nearest_instance(const Type *pattern, const Type *actual)
{
    const Template *generic = instance_of(pattern)->generic;
    while (generic && actual->kind == TYPE_STRUCT && actual->record->has_base &&
           !(actual->record->instance && actual->record->instance->generic == generic))
        actual = actual->record->fields.items[0].type;
    return actual;
}

/* Literals come second, and decide only what nothing else has: in `max3(x, y, 0)`, zero converts.
 */
static bool match_call(Deduction *d, VariableList parameters, ExprList arguments, bool literals)
{
    VEC_FOR (i, &arguments) {
        const Type *pattern = parameters.items[i]->type;
        const Type *actual = arguments.items[i]->type;
        if (arguments.items[i]->kind == EXPR_BRACES || is_literal(actual) != literals ||
            !mentions(d, pattern, literals))
            continue;
        if (literals) {
            ScalarKind scalar = actual->scalar == SCALAR_LITERAL_INT ? SCALAR_INT : SCALAR_FLOAT;
            actual = type_with_scalar(d->checker->context, actual, scalar);
        }
        if (!match_types(d, pattern, nearest_instance(pattern, actual)))
            return false;
    }
    return true;
}

Function *check_deduce(Checker *c, Function *pattern, TemplateArguments given, ExprList arguments)
{
    const TemplateForm *form = &pattern->generic->declaration;
    VariableList parameters = function_written_parameters(pattern);
    if (given.count > form->parameters.count || arguments.count > parameters.count)
        return NULL;
    Deduction d = begin_deduction(c, form, given);
    if (!match_call(&d, parameters, arguments, false) ||
        !match_call(&d, parameters, arguments, true))
        return NULL;
    return check_instantiate_signature(c, pattern, d.bound);
}

Function *deduce_from_signature(Checker *c, Function *pattern, TemplateArguments given,
                                const Function *signature)
{
    const TemplateForm *form = &pattern->generic->declaration;
    VariableList parameters = function_written_parameters(pattern);
    VariableList actuals = function_written_parameters(signature);
    if (given.count > form->parameters.count || actuals.count != parameters.count)
        return NULL;
    Deduction d = begin_deduction(c, form, given);
    VEC_FOR (i, &actuals)
        match_types(&d, parameters.items[i]->type, actuals.items[i]->type);
    match_types(&d, pattern->result, signature->result);

    Function *instance = check_instantiate_signature(c, pattern, d.bound);
    if (!instance || instance->result != signature->result)
        return NULL;
    parameters = function_written_parameters(instance);
    VEC_FOR (i, &actuals) {
        if (parameters.items[i]->type != actuals.items[i]->type)
            return NULL;
    }
    return instance;
}

/* What a pattern leaves out is checked by parsing it again with the parameters bound. */
static bool reproduces(Checker *c, const Template *generic, const TemplateForm *form,
                       TemplateArguments arguments, TemplateArguments *deduced)
{
    Deferred text = template_bind(c, generic, form, generic->loc, deduced);
    if (!text.scope || !form->pattern_token)
        return text.scope;
    Replay replay = {.kind = REPLAY_ARGUMENTS};
    text.token = form->pattern_token;
    check_replay(c, text, &replay);
    return template_bind(c, generic, &generic->declaration, generic->loc, &replay.arguments)
               .scope &&
           arguments_equal(replay.arguments, arguments);
}

bool deduce_specialization(Checker *c, const Template *generic, const TemplateForm *form,
                           TemplateArguments arguments, TemplateArguments *deduced)
{
    Deduction d = begin_deduction(c, form, (TemplateArguments){0});
    if (!match_all(&d, form->pattern, arguments))
        return false;
    *deduced = d.bound;
    LIMIT_CHECK(c->context, TEMPLATE_DEPTH, ++c->template_depth, generic->loc);
    uint32_t trial = diag_begin_trial(c->context);
    bool fits = reproduces(c, generic, form, arguments, deduced);
    c->template_depth--;
    return diag_end_trial(c->context, trial) && fits;
}

static bool form_covers(Checker *c, const TemplateForm *general, const TemplateForm *specific)
{
    Deduction d = begin_deduction(c, general, (TemplateArguments){0});
    return match_all(&d, general->pattern, specific->pattern);
}

bool form_is_more_specialized(Checker *c, const TemplateForm *form, const TemplateForm *other)
{
    return form_covers(c, other, form) && !form_covers(c, form, other);
}

static bool pattern_covers(Checker *c, const Function *general, const Function *specific)
{
    VariableList patterns = function_written_parameters(general);
    VariableList actuals = function_written_parameters(specific);
    Deduction d = begin_deduction(c, &general->generic->declaration, (TemplateArguments){0});
    for (uint32_t i = 0; i < MIN(patterns.count, actuals.count); i++) {
        if (!match_types(&d, patterns.items[i]->type, actuals.items[i]->type))
            return false;
    }
    return true;
}

bool check_is_preferred(Checker *c, const Function *function, const Function *other)
{
    const Function *first = function->state->pattern;
    const Function *second = other->state->pattern;
    if (!first || !second)
        return second;
    return pattern_covers(c, second, first) && !pattern_covers(c, first, second);
}
