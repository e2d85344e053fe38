/* Calls of functions, methods and overloaded operators. This decides between the function that
 * overload.c chooses and an intrinsic of the same name, and binds the arguments to the
 * parameters. */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/intrinsic/intrinsic.h"
#include "front/check/lint/lint.h"
#include "front/check/template/template.h"

/* Whether it is known that a function leaves one of its parameters as it was. */
static bool is_never_written(const Function *function, const Variable *parameter)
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
    const Variable *owner = root_variable(object);
    if (!is_const && owner && owner == check_this(c) && (owner->qualifiers & QUALIFIER_CONST)) {
        return expr_reject(c, callee->loc,
                           "a 'const' method cannot call '%s', which is not 'const'",
                           method->full_name->text);
    }
    if ((!is_const || type_has_mutable(parameter->type)) && !is_never_written(method, parameter))
        object = as_method_reference(c, object);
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
        return is_never_written(function, parameter) ? argument : as_method_reference(c, argument);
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

static Expr *build_call(Checker *c, const Callee *callee, Function *function, ExprList arguments)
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

/* Warns once that an intrinsic takes a call which the author most likely meant for this
 * function. A function in a namespace is exempt, since it is often a wrapper that is meant only
 * for qualified calls. */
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

/* Whether the call means an intrinsic and not the chosen function. In DXC a function cannot
 * replace an intrinsic, and only takes the calls that the intrinsic cannot. In glslang the two
 * compete by cost. */
static bool intrinsic_wins(Checker *c, const Callee *callee, ExprList arguments,
                           const OverloadChoice *choice)
{
    if (callee->object || !intrinsic_exists(c, callee->name) ||
        (choice->best && intrinsic_defers_to_functions(callee->name)))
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
    OverloadChoice choice = choose_overload(c, callee, arguments);
    if (intrinsic_wins(c, callee, arguments, &choice))
        return check_intrinsic(c, callee, arguments);
    if (!check_overload_choice(c, callee, arguments, &choice))
        return expr_error(c, callee->loc);
    return build_call(c, callee, choice.best, arguments);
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
    /* The name is a field, so this calls the field's `operator()`. */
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
    OverloadChoice choice = choose_overload(c, callee, arguments);
    return choice.best || intrinsic_wins(c, callee, arguments, &choice);
}

static NEVER_INLINE Expr *call_overloaded_operator(Checker *c, Loc loc, const char *spelling,
                                                   Expr *left, Expr *right)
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
    return choose_overload(c, &callee, arguments).best ? resolve(c, &callee, arguments) : NULL;
}

Expr *call_operator(Checker *c, Loc loc, const char *spelling, Expr *left, Expr *right)
{
    bool has_numbers = type_is_numeric(left->type) && (!right || type_is_numeric(right->type));
    return has_numbers ? NULL : call_overloaded_operator(c, loc, spelling, left, right);
}
