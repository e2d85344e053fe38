/* Deduces a template's arguments by matching patterns against types: `vector<T, N>` against
 * `float3` binds T to float and N to 3. The same matching orders templates, as in C++: one is more
 * specialized than another if the other's pattern matches its own, and not the reverse.
 *
 * A match that fails usually allocates nothing, since one call may try thousands of candidates. */
#include "front/check/declaration/declaration.h"
#include "front/check/template/template.h"

#include <string.h>

/* A parameter that was deduced in two ways, for the message. It holds copies of both arguments,
 * since the bindings of a failed match may be undone. */
typedef struct {
    const TemplateParameter *parameter; /* null if there is none */
    TemplateArgument first, second;
} Conflict;

typedef struct {
    Checker *checker;
    const TemplateForm *form;
    /* One for each parameter, with no type until it is known. The next deduction overwrites it. */
    TemplateArguments bound;
    uint32_t given;      /* the leading arguments that were explicit, and are not deduced */
    bool skipped_a_part; /* the match alone does not prove that the types agree */
    Conflict conflict;
} Deduction;

static Deduction begin_deduction(Checker *c, const TemplateForm *form)
{
    uint32_t count = form->parameters.count;
    VEC_RESERVE(c->context, &c->deduced, count + 1);
    memset(c->deduced.items, 0, count * sizeof *c->deduced.items);
    return (Deduction){.checker = c, .form = form, .bound = {c->deduced.items, count, count}};
}

/* Binds the arguments that were written in `<...>`. Returns false if there are too many. */
static bool take_explicit_arguments(Deduction *d, TemplateArguments given)
{
    for (; d->given < given.count && d->given < d->bound.count; d->given++) {
        if (d->form->parameters.items[d->given].is_pack) {
            d->bound.items[d->given] =
                argument_of_pack(d->checker, arguments_after(given, d->given));
            d->given++;
            return true;
        }
        d->bound.items[d->given] = given.items[d->given];
    }
    return d->given == given.count;
}

static uint32_t parameter_index(const Instance *parameter)
{
    return (uint32_t)parameter->arguments.items[0].value.bits;
}

static bool bind(Deduction *d, uint32_t index, const TemplateArgument *actual)
{
    if (index >= d->bound.count)
        return false;
    TemplateArgument *bound = &d->bound.items[index];
    if (!bound->type)
        *bound = *actual;
    if (argument_equals(bound, actual))
        return true;
    d->conflict = (Conflict){&d->form->parameters.items[index], *bound, *actual};
    return false;
}

static bool match(Deduction *d, TemplateArgument pattern, TemplateArgument actual);

/* Matches the pattern of an expansion against each of the actuals in turn. Each pack parameter in
 * the pattern is then bound to the list of what it matched. */
static bool match_expansion(Deduction *d, TemplateArgument pattern, TemplateArguments actuals)
{
    Checker *c = d->checker;
    const TemplateParameter *parameters = d->form->parameters.items;
    TemplateArguments before = arguments_copy(c, d->bound);
    TemplateArguments *packs = NEW_ARRAY(c->context, TemplateArguments, before.count);
    d->skipped_a_part = true;
    VEC_FOR (i, &actuals) {
        const TemplateArgument *inner = expanded_pattern(actuals.items[i].type);
        VEC_FOR (j, &before)
            d->bound.items[j] = parameters[j].is_pack ? (TemplateArgument){0} : d->bound.items[j];
        if (!match(d, pattern, inner ? *inner : actuals.items[i]))
            return false;
        VEC_FOR (j, &before) {
            if (parameters[j].is_pack && d->bound.items[j].type)
                VEC_PUSH(c->context, &packs[j], d->bound.items[j]);
        }
    }
    VEC_FOR (j, &before) {
        if (!parameters[j].is_pack)
            continue;
        d->bound.items[j] = before.items[j];
        TemplateArgument pack = argument_of_pack(c, packs[j]);
        if (packs[j].count && !bind(d, j, &pack))
            return false;
    }
    return true;
}

/* The most arguments that an instance may have if it is to match a shorter pattern, the rest being
 * defaults. */
static uint32_t most_with_defaults(const Template *generic)
{
    const TemplateParameters *parameters = &generic->declaration.parameters;
    if (parameters->count)
        return parameters->count - VEC_LAST(parameters).is_pack;
    bool has_fixed_count = generic->kind == TEMPLATE_VECTOR || generic->kind == TEMPLATE_MATRIX ||
                           generic->kind == TEMPLATE_OBJECT;
    return has_fixed_count ? UINT32_MAX : 0;
}

static bool match_all(Deduction *d, const Template *generic, TemplateArguments patterns,
                      TemplateArguments actuals)
{
    VEC_FOR (i, &patterns) {
        const TemplateArgument *expanded = expanded_pattern(patterns.items[i].type);
        if (expanded)
            return match_expansion(d, *expanded, arguments_after(actuals, i));
        if (i == actuals.count || expanded_pattern(actuals.items[i].type) ||
            !match(d, patterns.items[i], actuals.items[i]))
            return false;
    }
    d->skipped_a_part |= patterns.count < actuals.count;
    return patterns.count == actuals.count || actuals.count <= most_with_defaults(generic);
}

/* Matches the pattern `generic<patterns>`. */
static bool match_instance(Deduction *d, const Template *generic, TemplateArguments patterns,
                           TemplateArgument actual)
{
    Checker *c = d->checker;
    const Instance *instance = instance_of_type(actual.type);
    TemplateArgument room[4];
    TemplateArguments parts = {room, 0, COUNT_OF(room)};
    if (instance && instance->generic == generic)
        parts = arguments_flatten(c, instance->arguments);
    else if (instance || !builtin_template_arguments(c, generic, actual.type, &parts))
        return false;
    /* As in C++, the `const` of an array belongs to its elements. */
    if (generic->kind == TEMPLATE_ARRAY && !instance) {
        parts.items[0].qualifiers = actual.qualifiers & ~(Qualifiers)QUALIFIER_ANY_REFERENCE;
        actual.qualifiers &= QUALIFIER_ANY_REFERENCE;
    }
    return !(actual.qualifiers & DISTINGUISHING_QUALIFIERS) &&
           match_all(d, generic, patterns, parts);
}

/* Matches the pattern `Parameter<...>`, where the parameter is a template. */
static bool match_applied(Deduction *d, const Instance *node, TemplateArgument actual)
{
    const Instance *instance = instance_of_type(actual.type);
    Template *generic = instance ? instance->generic : builtin_template_of(d->checker, actual.type);
    if (generic == node->generic)
        return match_instance(d, generic, node->arguments, actual);
    TemplateArgument head = {.kind = ARGUMENT_TEMPLATE, .type = type_void(), .generic = generic};
    return generic && generic->name && match(d, node->arguments.items[0], head) &&
           match_instance(d, generic, arguments_after(node->arguments, 1), actual);
}

static bool match(Deduction *d, TemplateArgument pattern, TemplateArgument actual)
{
    if (pattern.type->kind == TYPE_ERROR) {
        d->skipped_a_part = true;
        return true;
    }
    if (pattern.type->kind != TYPE_PLACEHOLDER)
        return argument_equals(&pattern, &actual);
    if (argument_is_formula(&actual) || (pattern.qualifiers & QUALIFIER_CONST & ~actual.qualifiers))
        return false;
    actual.qualifiers &= ~pattern.qualifiers;

    const Instance *node = pattern.type->placeholder;
    if (!node->generic)
        return bind(d, parameter_index(node), &actual);
    if (actual.kind != ARGUMENT_TYPE)
        return false;
    if (node->generic->kind == TEMPLATE_APPLIED)
        return match_applied(d, node, actual);
    return match_instance(d, node->generic, node->arguments, actual);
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
    const Instance *node = pattern->placeholder;
    if (!node->generic) {
        uint32_t index = parameter_index(node);
        return index >= d->given && index < d->bound.count &&
               !(only_unknown && d->bound.items[index].type);
    }
    VEC_FOR (i, &node->arguments) {
        if (mentions(d, node->arguments.items[i].type, only_unknown))
            return true;
    }
    return false;
}

/* Matches a call's argument, which may also be of a struct that derives from the pattern. */
static bool match_argument(Deduction *d, const Type *pattern, const Type *actual)
{
    if (actual->kind != TYPE_STRUCT || !actual->record->has_base ||
        !instance_of_type(pattern)->generic)
        return match_types(d, pattern, actual);
    TemplateArguments before = arguments_copy(d->checker, d->bound);
    for (const Scope *scope = actual->record->scope; scope; scope = scope->base) {
        if (match_types(d, pattern, scope->type)) {
            d->conflict.parameter = NULL;
            return true;
        }
        memcpy(d->bound.items, before.items, before.count * sizeof *before.items);
    }
    return false;
}

/* The type that deduction sees, which is never that of a literal. */
static const Type *argument_type(Checker *c, const Expr *argument)
{
    const Type *type = argument->type;
    if (!type_is_literal(type))
        return type;
    return type_with_scalar(c->context, type,
                            type->scalar == SCALAR_LITERAL_INT ? SCALAR_INT : SCALAR_FLOAT);
}

static bool match_trailing_arguments(Deduction *d, const Type *pattern, ExprList arguments,
                                     uint32_t first)
{
    TemplateArguments types = {0};
    for (uint32_t i = first; i < arguments.count; i++) {
        TemplateArgument type = {.type = argument_type(d->checker, arguments.items[i])};
        VEC_PUSH(d->checker->context, &types, type);
    }
    return !mentions(d, pattern, true) ||
           match_expansion(d, (TemplateArgument){.type = pattern}, types);
}

static bool match_arguments(Deduction *d, VariableList parameters, ExprList arguments,
                            bool literals)
{
    for (uint32_t i = 0; i < MIN(parameters.count, arguments.count); i++) {
        const Type *pattern = parameters.items[i]->type;
        const TemplateArgument *expanded = expanded_pattern(pattern);
        const Expr *argument = arguments.items[i];
        if (expanded)
            return literals || match_trailing_arguments(d, expanded->type, arguments, i);
        if (argument->kind != EXPR_BRACES && type_is_literal(argument->type) == literals &&
            mentions(d, pattern, literals) &&
            !match_argument(d, pattern, argument_type(d->checker, argument)))
            return false;
    }
    return true;
}

static bool takes_count(VariableList parameters, uint32_t count)
{
    VEC_FOR (i, &parameters) {
        if (expanded_pattern(parameters.items[i]->type))
            return true;
        if (i >= count && !parameters.items[i]->initializer)
            return false;
    }
    return count <= parameters.count;
}

/* Literals are matched in a second pass, and deduce only what no other argument has: in `max3(x, y,
 * 0)`, the zero is converted to the type of x. */
static bool match_call(Deduction *d, VariableList parameters, ExprList arguments)
{
    return match_arguments(d, parameters, arguments, false) &&
           match_arguments(d, parameters, arguments, true);
}

/* The first parameter that has neither an argument nor a default, or null. */
static const TemplateParameter *find_undeduced(const Deduction *d)
{
    VEC_FOR (i, &d->bound) {
        const TemplateParameter *parameter = &d->form->parameters.items[i];
        if (!d->bound.items[i].type && !parameter->default_token && !parameter->is_pack)
            return parameter;
    }
    return NULL;
}

Function *check_deduce(Checker *c, Function *pattern, TemplateArguments given, ExprList arguments)
{
    VariableList parameters = function_written_parameters(pattern);
    Deduction d = begin_deduction(c, &pattern->generic->declaration);
    if (!takes_count(parameters, arguments.count) || !take_explicit_arguments(&d, given) ||
        !match_call(&d, parameters, arguments) || find_undeduced(&d))
        return NULL;
    return check_instantiate_signature(c, pattern, d.bound);
}

static const char *spell(Checker *c, const TemplateArgument *argument)
{
    Text text = {.context = c->context};
    argument_print(&text, argument);
    return text_string(&text);
}

static const char *parameter_spelling(const TemplateParameter *parameter)
{
    return parameter->name ? parameter->name->text : "<unnamed>";
}

static const char *explain_mismatch(const Deduction *d)
{
    Checker *c = d->checker;
    const Conflict *conflict = &d->conflict;
    if (!conflict->parameter)
        return "the arguments do not have the shapes of this template's parameters";
    return string_format(c->context, "in this template, '%s' would be both '%s' and '%s'",
                         parameter_spelling(conflict->parameter), spell(c, &conflict->first),
                         spell(c, &conflict->second));
}

static const char *explain_substitution(const Deduction *d, Function *pattern)
{
    Checker *c = d->checker;
    Text text = {.context = c->context};
    text_append(&text, "this template's signature is not valid");
    const char *separator = " with";
    VEC_FOR (i, &d->bound) {
        if (d->bound.items[i].type) {
            text_format(&text, "%s %s = %s", separator,
                        parameter_spelling(&d->form->parameters.items[i]),
                        spell(c, &d->bound.items[i]));
            separator = ",";
        }
    }
    diag_watch_trial(c->context);
    check_instantiate_signature(c, pattern, d->bound);
    const char *reason = diag_watched_error(c->context);
    if (reason)
        text_format(&text, ": %s", reason);
    return text_string(&text);
}

const char *check_explain_deduction(Checker *c, Function *pattern, TemplateArguments given,
                                    ExprList arguments)
{
    VariableList parameters = function_written_parameters(pattern);
    Deduction d = begin_deduction(c, &pattern->generic->declaration);
    if (!takes_count(parameters, arguments.count)) {
        return string_format(c->context, "this template takes %u argument%s, not %u",
                             parameters.count, parameters.count == 1 ? "" : "s", arguments.count);
    }
    if (!take_explicit_arguments(&d, given))
        return "this template has fewer parameters than were given in '<...>'";
    if (!match_call(&d, parameters, arguments))
        return explain_mismatch(&d);
    const TemplateParameter *undeduced = find_undeduced(&d);
    if (!undeduced)
        return explain_substitution(&d, pattern);
    return string_format(c->context, "nothing in the call says what this template's '%s' is",
                         parameter_spelling(undeduced));
}

static TemplateArguments parameter_types(Checker *c, const Function *function)
{
    VariableList parameters = function_written_parameters(function);
    TemplateArguments types = {0};
    VEC_FOR (i, &parameters)
        VEC_PUSH(c->context, &types, (TemplateArgument){.type = parameters.items[i]->type});
    return types;
}

Function *deduce_from_signature(Checker *c, Function *pattern, TemplateArguments given,
                                const Function *signature)
{
    Deduction d = begin_deduction(c, &pattern->generic->declaration);
    if (!take_explicit_arguments(&d, given))
        return NULL;
    /* The caller compares the signatures, so a part that does not match can be passed over. */
    match_all(&d, pattern->generic, parameter_types(c, pattern), parameter_types(c, signature));
    match_types(&d, pattern->result, signature->result);
    return check_instantiate_signature(c, pattern, d.bound);
}

/* Checks the parts that a pattern omits: parses the specialization's arguments again with its
 * parameters bound, and compares them with the instance's. */
static bool replay_matches(Checker *c, const Template *generic, const TemplateForm *form,
                           Deferred text, TemplateArguments arguments)
{
    Replay replay = {.kind = REPLAY_ARGUMENTS};
    uint32_t errors = errors_so_far(c);
    text.token = form->pattern_token;
    replay_nested(c, generic->loc, text, &replay);
    return errors_so_far(c) == errors &&
           template_bind(c, generic, &generic->declaration, generic->loc, &replay.arguments)
               .scope &&
           arguments_equal(arguments_flatten(c, replay.arguments), arguments);
}

Deferred deduce_specialization(Checker *c, const Template *generic, const TemplateForm *form,
                               TemplateArguments arguments)
{
    Deduction d = begin_deduction(c, form);
    if (!match_all(&d, generic, form->pattern, arguments) || find_undeduced(&d))
        return (Deferred){0};
    TemplateArguments deduced = arguments_copy(c, d.bound);
    uint32_t trial = diag_begin_trial(c->context);
    Deferred text = template_bind(c, generic, form, generic->loc, &deduced);
    bool fits = text.scope && ((form->is_whole && !d.skipped_a_part) ||
                               replay_matches(c, generic, form, text, arguments));
    return diag_end_trial(c->context, trial) && fits ? text : (Deferred){0};
}

static bool form_covers(Checker *c, const Template *generic, const TemplateForm *general,
                        const TemplateForm *specific)
{
    Deduction d = begin_deduction(c, general);
    return match_all(&d, generic, general->pattern, specific->pattern);
}

bool form_is_more_specialized(Checker *c, const Template *generic, const TemplateForm *form,
                              const TemplateForm *other)
{
    return form_covers(c, generic, other, form) && !form_covers(c, generic, form, other);
}

static bool ends_in_pack(VariableList parameters)
{
    return parameters.count && expanded_pattern(VEC_LAST(&parameters)->type);
}

/* Whether any call that fits `specific` fits `general` too. Defaults play no part. */
static bool pattern_covers(Checker *c, const Function *general, const Function *specific)
{
    VariableList patterns = function_written_parameters(general);
    VariableList actuals = function_written_parameters(specific);
    if (ends_in_pack(actuals) && !ends_in_pack(patterns))
        return false;
    Deduction d = begin_deduction(c, &general->generic->declaration);
    for (uint32_t i = 0; i < MIN(patterns.count, actuals.count); i++) {
        const Type *pattern = patterns.items[i]->type;
        const TemplateArgument *expanded = expanded_pattern(pattern);
        if (expanded) {
            return match_expansion(&d, *expanded, arguments_after(parameter_types(c, specific), i));
        }
        if (expanded_pattern(actuals.items[i]->type) ||
            !match_types(&d, pattern, actuals.items[i]->type))
            return false;
    }
    return true;
}

/* A struct's own method hides one with the same parameters that `using` brought from its base. */
static bool hides(const Function *function, const Function *other)
{
    const Type *owner = function->state->home->type;
    const Type *base = other->state->home->type;
    return owner && base && type_base_distance(owner, base) && same_parameters(function, other);
}

bool check_is_preferred(Checker *c, const Function *function, const Function *other)
{
    const Function *first = function->state->pattern;
    const Function *second = other->state->pattern;
    if (!first != !second)
        return second;
    if (!first || hides(function, other))
        return hides(function, other);
    if (instances_are_redeclarations(function, other))
        return first->generic->declaration.text.token < second->generic->declaration.text.token;
    return pattern_covers(c, second, first) && !pattern_covers(c, first, second);
}
