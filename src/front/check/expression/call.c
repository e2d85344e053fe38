/* Calls: finds the candidates, chooses the one whose conversions cost least, binds the arguments.
 */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/intrinsic/intrinsic.h"
#include "front/check/lint/lint.h"
#include "front/check/template/template.h"

typedef struct {
    Function *best;
    ConversionCost cost;
    const Function *rival;  /* as good as the best */
    const Function *second; /* as good as the best to DXC, but not here */
    bool has_const_object;
    ExprList arguments;
} OverloadChoice;

static bool takes_count(VariableList parameters, uint32_t count)
{
    if (count > parameters.count)
        return false;
    for (uint32_t i = count; i < parameters.count; i++) {
        if (!parameters.items[i]->initializer)
            return false;
    }
    return true;
}

static ConversionCost argument_cost(Checker *c, const Expr *argument, const Variable *parameter)
{
    if (parameter->qualifiers & QUALIFIER_OUT)
        return output_cost(c, argument->type, parameter->type,
                           parameter->qualifiers & QUALIFIER_IN);
    return conversion_cost(c, argument->type, parameter->type);
}

static ConversionCost call_cost(Checker *c, const Function *function, ExprList arguments)
{
    VariableList parameters = function_written_parameters(function);
    if (!takes_count(parameters, arguments.count))
        return NO_CONVERSION;
    ConversionCost cost = 0;
    for (uint32_t i = 0; i < arguments.count && cost != NO_CONVERSION; i++)
        cost = cost_sum(cost, argument_cost(c, arguments.items[i], parameters.items[i]));
    return cost;
}

/* Whether some arguments are variables whose types are written as their parameters' are, and none
 * is written otherwise. */
static bool is_written_alike(const Function *function, ExprList arguments)
{
    VariableList parameters = function_written_parameters(function);
    bool has_one = false;
    VEC_FOR (i, &arguments) {
        const Expr *argument = arguments.items[i];
        if (argument->kind != EXPR_VARIABLE || !argument->variable->written_scalar ||
            argument->type != parameters.items[i]->type)
            continue;
        if (argument->variable->written_scalar != parameters.items[i]->written_scalar)
            return false;
        has_one = true;
    }
    return has_one;
}

bool expr_is_groupshared(const Expr *expr)
{
    while (expr_whole(expr))
        expr = expr_whole(expr);
    return expr->kind == EXPR_VARIABLE && (expr->variable->qualifiers & QUALIFIER_GROUPSHARED);
}

/* Whether a `groupshared` parameter would get an argument that is not. */
static bool lacks_shared_argument(const Function *function, ExprList arguments)
{
    VariableList parameters = function_written_parameters(function);
    VEC_FOR (i, &arguments) {
        if ((parameters.items[i]->qualifiers & QUALIFIER_GROUPSHARED) &&
            !expr_is_groupshared(arguments.items[i]))
            return true;
    }
    return false;
}

/* Breaks a tie between candidates whose conversions rank the same. */
static bool beats(Checker *c, const OverloadChoice *choice, const Function *function,
                  const Function *other)
{
    if (function->has_this && other->has_this &&
        function->state->is_const != other->state->is_const)
        return function->state->is_const == choice->has_const_object;
    bool other_lacks = lacks_shared_argument(other, choice->arguments);
    if (other_lacks != lacks_shared_argument(function, choice->arguments))
        return other_lacks;
    if (function->state->has_twin && other->state->has_twin)
        return is_written_alike(function, choice->arguments) &&
               !is_written_alike(other, choice->arguments);
    return check_is_preferred(c, function, other);
}

static void take(OverloadChoice *choice, Function *function, ConversionCost cost,
                 const Function *second)
{
    *choice =
        (OverloadChoice){function, cost, NULL, second, choice->has_const_object, choice->arguments};
}

/* The rank of the conversions decides, then which function is the more specific, and only then
 * what DXC does not see. */
static void consider(Checker *c, OverloadChoice *choice, Function *function, ConversionCost cost)
{
    Function *best = choice->best;
    if (cost == NO_CONVERSION || cost_rank(cost) > cost_rank(choice->cost) || function == best)
        return;
    if (!best || cost_rank(cost) < cost_rank(choice->cost) || beats(c, choice, function, best))
        take(choice, function, cost, NULL);
    else if (beats(c, choice, best, function))
        return;
    else if (cost < choice->cost)
        take(choice, function, cost, best);
    else if (cost > choice->cost)
        choice->second = function;
    else
        choice->rival = function;
}

static bool has_const_object(Checker *c, const Callee *callee)
{
    if (callee->object)
        return callee->object->is_read_only;
    return check_this(c) && c->function->state->is_const;
}

static OverloadChoice choose(Checker *c, const Callee *callee, ExprList arguments)
{
    OverloadChoice choice = {.cost = NO_CONVERSION,
                             .has_const_object = has_const_object(c, callee),
                             .arguments = arguments};
    FunctionList candidates = callee->candidates;
    LIMIT_CHECK(c->context, WEIGHED_OVERLOADS, c->weighed_overloads += candidates.count,
                callee->loc);
    VEC_FOR (i, &candidates) {
        Function *function = candidates.items[i];
        if (function->generic)
            function = check_deduce(c, function, callee->template_arguments, arguments);
        else if (callee->needs_template)
            continue;
        if (function)
            consider(c, &choice, function, call_cost(c, function, arguments));
    }
    return choice;
}

static const char *spell_arguments(Checker *c, ExprList arguments)
{
    Text text = {.context = c->context};
    VEC_FOR (i, &arguments)
        text_format(&text, "%s%s", i ? ", " : "", spelling_of(c, arguments.items[i]->type));
    return text_string(&text);
}

static void explain_mismatch(Checker *c, const Callee *callee, Function *candidate,
                             ExprList arguments)
{
    TemplateArguments given = callee->template_arguments;
    const Function *function =
        candidate->generic ? check_deduce(c, candidate, given, arguments) : candidate;
    if (!function) {
        diag_note(c->context, candidate->loc, "%s",
                  check_explain_deduction(c, candidate, given, arguments));
        return;
    }
    VariableList parameters = function_written_parameters(function);
    if (!takes_count(parameters, arguments.count)) {
        diag_note(c->context, function->loc, "this one takes %u argument%s, not %u",
                  parameters.count, parameters.count == 1 ? "" : "s", arguments.count);
        return;
    }
    VEC_FOR (i, &arguments) {
        const Variable *parameter = parameters.items[i];
        if (argument_cost(c, arguments.items[i], parameter) == NO_CONVERSION) {
            Qualifiers direction = parameter->qualifiers & (QUALIFIER_IN | QUALIFIER_OUT);
            diag_note(c->context, parameter->loc, "this one needs '%s %s' for argument %u",
                      qualifier_spelling(direction), spelling_of(c, parameter->type), i + 1);
            explain_orders(c, arguments.items[i]->type, parameter->type);
            return;
        }
    }
    diag_note(c->context, function->loc, "this one is not a template");
}

static Expr *reject_call(Checker *c, const Callee *callee, ExprList arguments)
{
    enum { MOST_NOTES = 6 };
    diag_error(c->context, callee->loc, "no '%s' takes the arguments (%s)", callee->name->text,
               spell_arguments(c, arguments));
    bool is_on_trial = c->context->diagnostics.trial_depth;
    for (uint32_t i = 0; !is_on_trial && i < MIN(callee->candidates.count, MOST_NOTES); i++)
        explain_mismatch(c, callee, callee->candidates.items[i], arguments);
    return expr_error(c, callee->loc);
}

static Expr *reject_ambiguity(Checker *c, const Callee *callee, ExprList arguments,
                              const OverloadChoice *choice)
{
    diag_error(c->context, callee->loc, "the call '%s(%s)' is ambiguous", callee->name->text,
               spell_arguments(c, arguments));
    diag_note(c->context, choice->best->loc, "it could mean this");
    diag_note(c->context, choice->rival->loc, "or this");
    diag_help(c->context, "cast the arguments to the types of the one you mean");
    return expr_error(c, callee->loc);
}

static void lint_dxc_tie(Checker *c, const Callee *callee, ExprList arguments,
                         const OverloadChoice *choice)
{
    /* Only for these is it known that DXC sees no difference. */
    bool is_certain = false;
    VEC_FOR (i, &arguments) {
        const Type *type = arguments.items[i]->type;
        if (type->kind == TYPE_ENUM)
            return;
        is_certain |=
            type_is_numeric(type) && (type_is_literal(type) || type->scalar == SCALAR_BOOL);
    }
    if (!is_certain)
        return;
    diag_warning(c->context, WARNING_NOT_DXC, callee->loc, "to DXC the call '%s(%s)' is ambiguous",
                 callee->name->text, spell_arguments(c, arguments));
    diag_note(c->context, choice->best->loc, "here it means this");
    diag_note(c->context, choice->second->loc, "and not this");
}

/* Whether it is known that a function leaves one of its parameters as it was. */
static bool leaves_alone(const Function *function, const Variable *parameter)
{
    return function->body && !parameter->is_written;
}

static Expr *bind_this(Checker *c, const Callee *callee, const Function *method)
{
    Expr *object = callee->object;
    if (!object) {
        Variable *self = check_this(c);
        if (!self)
            return expr_reject(c, callee->loc, "the method '%s' needs an object",
                               method->full_name->text);
        object = check_variable(c, callee->loc, self);
    }
    const Variable *parameter = method->parameters.items[0];
    bool is_const = parameter->qualifiers & QUALIFIER_CONST;
    const Variable *owner = variable_below(object);
    if (!is_const && owner && owner == check_this(c) && (owner->qualifiers & QUALIFIER_CONST)) {
        return expr_reject(c, callee->loc,
                           "a 'const' method cannot call '%s', which is not 'const'",
                           method->full_name->text);
    }
    if ((!is_const || type_has_mutable(parameter->type)) && !leaves_alone(method, parameter))
        object = lend_to_method(c, object);
    return check_base(c, callee->loc, object, parameter->type);
}

static Expr *bind_argument(Checker *c, const Function *function, Expr *argument,
                           const Variable *parameter)
{
    if (parameter->qualifiers & QUALIFIER_GROUPSHARED)
        lint_dxc_shared_argument(c, argument, parameter);
    bool is_method = function->state->home->kind == SCOPE_STRUCT;
    bool is_writable = argument->is_place && !argument->is_read_only;
    if ((parameter->qualifiers & QUALIFIER_OUT) && is_method && !is_writable &&
        argument->type == parameter->type)
        return leaves_alone(function, parameter) ? argument : lend_to_method(c, argument);
    if (parameter->qualifiers & QUALIFIER_OUT)
        return check_output(c, argument, parameter->type, parameter->qualifiers & QUALIFIER_IN);
    lint_coherence(c, argument, parameter->qualifiers);
    argument = check_convert(c, argument, parameter->type);
    if (parameter->annotations && attribute_find(parameter->annotations, ATTRIBUTE_EXT_REFERENCE) &&
        !expr_failed(argument)) {
        if (!argument->is_place)
            return expr_reject(c, argument->loc,
                               "a 'vk::ext_reference' parameter needs a variable of its own type");
        mark_written(argument);
    }
    return argument;
}

static Expr *bind(Checker *c, const Callee *callee, Function *function, ExprList arguments)
{
    check_use_function(c, callee->loc, function);
    ExprList bound = {0};
    RESERVE_IMMUTABLE(c->context, &bound, function->parameters.count);
    if (function->has_this)
        VEC_PUSH(c->context, &bound, bind_this(c, callee, function));
    VariableList parameters = function_written_parameters(function);
    VEC_FOR (i, &parameters) {
        const Variable *parameter = parameters.items[i];
        Expr *argument = i < arguments.count ? arguments.items[i]
                                             : check_default_argument(c, callee->loc, parameter);
        VEC_PUSH(c->context, &bound, bind_argument(c, function, argument, parameter));
    }
    if (any_failed(bound) || function->result->kind == TYPE_ERROR)
        return expr_error(c, callee->loc);

    Expr *call = expr_new(c, EXPR_CALL, callee->loc, function->result);
    call->call.function = function;
    call->call.arguments = bound;
    VEC_FOR (i, &bound)
        expr_adopt(c, call, bound.items[i]);
    lint_argument_order(c, call);
    if (function->state->is_constexpr && !c->around.unevaluated)
        call = fold(c, call);
    /* A static method ignores its object, which may still have effects. */
    if (callee->object && !function->has_this && callee->object->kind != EXPR_VARIABLE)
        return check_comma(c, callee->loc, callee->object, call);
    return call;
}

/* The author most likely meant the function, which may do something else. One in a namespace is
 * often a wrapper, meant only for calls that name the namespace. */
static void lint_dxc_bypass(Checker *c, const Callee *callee, const Function *function)
{
    if (function->state->pattern)
        function = function->state->pattern;
    if (function->state->is_bypassed || function->full_name != function->name ||
        !lint_is_on(c, WARNING_BYPASSED_FUNCTION, callee->loc))
        return;
    function->state->is_bypassed = true;
    diag_warning(c->context, WARNING_BYPASSED_FUNCTION, callee->loc,
                 "as in DXC, this calls the intrinsic '%s'", callee->name->text);
    diag_note(c->context, function->loc, "and not this function");
    diag_help(c->context, "give the function another name");
}

/* In DXC a function cannot replace an intrinsic, only take the calls that the intrinsic cannot. */
static bool intrinsic_wins(Checker *c, const Callee *callee, ExprList arguments,
                           const OverloadChoice *choice)
{
    if (callee->object || !intrinsic_exists(c, callee->name) ||
        (choice->best && intrinsic_yields(callee->name)))
        return false;
    ConversionCost cost = intrinsic_cost(c, callee, arguments);
    if (cost < choice->cost)
        return true;
    if (cost == NO_CONVERSION)
        return false;
    if (has_rule(c->context, RULE_FUNCTIONS_RIVAL_INTRINSICS)) {
        lint_glslang_value(c->context, RULE_FUNCTIONS_RIVAL_INTRINSICS, callee->loc);
        return false;
    }
    lint_dxc_bypass(c, callee, choice->best);
    return true;
}

static Expr *resolve(Checker *c, const Callee *callee, ExprList arguments)
{
    OverloadChoice choice = choose(c, callee, arguments);
    if (intrinsic_wins(c, callee, arguments, &choice))
        return check_intrinsic(c, callee, arguments);
    if (!choice.best)
        return reject_call(c, callee, arguments);
    if (choice.rival)
        return reject_ambiguity(c, callee, arguments, &choice);
    if (choice.second)
        lint_dxc_tie(c, callee, arguments, &choice);
    return bind(c, callee, choice.best, arguments);
}

static Expr *call_method(Checker *c, Callee callee, ExprList arguments)
{
    callee.object = expr_contents(c, callee.object);
    const Type *type = callee.object->type;
    if (type->kind == TYPE_ERROR)
        return callee.object;
    if (type->kind == TYPE_OBJECT)
        return check_intrinsic(c, &callee, arguments);
    if (type->kind == TYPE_STRUCT && !callee.candidates.count) {
        if (!check_complete(c, callee.loc, type))
            return expr_error(c, callee.loc);
        callee.candidates = check_find_methods(c, type, callee.name);
    }
    if (callee.candidates.count)
        return resolve(c, &callee, arguments);

    if (name_is(callee.name, "operator()"))
        return expr_reject(c, callee.loc, "'%s' cannot be called", spelling_of(c, type));
    uint32_t field;
    if (type->kind != TYPE_STRUCT || !check_find_field(type, callee.name, &field)) {
        return expr_reject(c, callee.loc, "'%s' has no method named '%s'", spelling_of(c, type),
                           callee.name->text);
    }
    callee.object = check_member(c, callee.loc, callee.object, callee.name);
    callee.name = name_of(c->context, "operator()");
    return call_method(c, callee, arguments);
}

Expr *check_call(Checker *c, const Callee *callee, ExprList arguments)
{
    if (any_failed(arguments))
        return expr_error(c, callee->loc);
    if (callee->object) {
        Callee method = *callee;
        if (!method.name)
            method.name = name_of(c->context, "operator()");
        return call_method(c, method, arguments);
    }
    if (callee->candidates.count)
        return resolve(c, callee, arguments);
    return check_intrinsic(c, callee, arguments);
}

bool check_can_call(Checker *c, const Callee *callee, ExprList arguments)
{
    OverloadChoice choice = choose(c, callee, arguments);
    return choice.best || intrinsic_wins(c, callee, arguments, &choice);
}

static NEVER_INLINE Expr *call_own_operator(Checker *c, Loc loc, const char *spelling, Expr *left,
                                            Expr *right)
{
    Expr *operands[] = {expr_contents(c, left), right};
    uint32_t count = right ? 2 : 1;
    Callee callee = {.loc = loc, .name = name_format(c->context, "operator%s", spelling)};
    if (operands[0]->type->kind == TYPE_STRUCT)
        callee.candidates = check_find_methods(c, operands[0]->type, callee.name);
    if (callee.candidates.count) {
        callee.object = operands[0];
        return resolve(c, &callee, (ExprList){.items = operands + 1, .count = count - 1});
    }
    ExprList arguments = {.items = operands, .count = count};
    callee.candidates = check_find_functions(c, callee.name, arguments);
    return choose(c, &callee, arguments).best ? resolve(c, &callee, arguments) : NULL;
}

Expr *call_operator(Checker *c, Loc loc, const char *spelling, Expr *left, Expr *right)
{
    bool has_numbers = type_is_numeric(left->type) && (!right || type_is_numeric(right->type));
    return has_numbers ? NULL : call_own_operator(c, loc, spelling, left, right);
}
