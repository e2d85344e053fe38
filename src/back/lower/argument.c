/* How the arguments of a call reach its parameters.
 *
 * HLSL passes by value: a parameter is a copy of its argument, and an `out` or `inout` one is
 * copied back when the function returns. Copies of large structs and arrays are costly, so a
 * parameter is an alias of its argument's place wherever no shader could tell the difference.
 * may_alias_argument lists those cases. */
#include "back/lower/footprint.h"
#include "back/lower/stage/stage.h"

static bool is_output(const Variable *parameter)
{
    return parameter->qualifiers & QUALIFIER_OUT;
}

bool parameter_asks_for_reference(const Variable *parameter)
{
    return (parameter->qualifiers & QUALIFIER_GROUPSHARED) ||
           attribute_find(parameter->annotations, ATTRIBUTE_EXT_REFERENCE);
}

bool parameter_is_reference(Lowerer *l, const Variable *parameter)
{
    /* A ray query or a stream is a name for its state, whereas a hit object is a value. */
    bool holds_values = parameter->type->holds & (HOLDS_HIT | HOLDS_NUMBERS);
    return parameter_asks_for_reference(parameter) ||
           (is_uncopyable(l, parameter->type) && (is_output(parameter) || !holds_values));
}

bool parameter_starts_unset(const Lowerer *l, const Variable *parameter)
{
    return is_output(parameter) && !(parameter->qualifiers & QUALIFIER_IN) &&
           shows_unset(l, parameter);
}

bool writes_reach_argument(const Variable *parameter, const Place *argument)
{
    return is_output(parameter) && !argument->is_read_only && !argument->is_rvalue;
}

/* Evaluating */

/* Whether an argument may stay a place, for may_alias_argument to judge, and not be loaded now.
 * That spares the copy of an aggregate, and lets a stage input reach EvaluateAttributeAtSample.
 * `effects_follow` says that a later argument has side effects, which might change the place. */
static bool may_defer_load(Lowerer *l, const Variable *parameter, const Expr *argument,
                           const Place *place, bool effects_follow)
{
    if (writes_reach_argument(parameter, place) || parameter_asks_for_reference(parameter) ||
        is_uncopyable(l, parameter->type))
        return true;
    if (effects_follow && !place->is_rvalue && !(parameter->qualifiers & QUALIFIER_CONST) &&
        has_rule(l->context, RULE_ARGUMENTS_READ_LAST))
        return true;
    if (type_is_numeric(argument->type))
        return place->is_read_only && !place->layout && expr_lies_in_parameter(argument);
    return place->is_read_only || (!effects_follow && (place->local || is_output(parameter)));
}

static void push_argument(Lowerer *l, const Variable *parameter, const Expr *argument,
                          bool effects_follow)
{
    Place place;
    lower_place_into(l, argument, &place);
    if (!may_defer_load(l, parameter, argument, &place, effects_follow))
        place = place_of_value(place_load(l, &place), argument->type);
    VEC_PUSH(l->context, &l->core->arguments, place);
}

void push_arguments(Lowerer *l, const Expr *call)
{
    const ExprList *arguments = &call->call.arguments;
    uint32_t last_effect = arguments->count;
    while (last_effect > 1 && !expr_has_effects(arguments->items[last_effect - 1]))
        last_effect--;
    VEC_FOR (i, arguments) {
        push_argument(l, call->call.function->parameters.items[i], arguments->items[i],
                      i + 1 < last_effect);
    }
    l->builder.loc = call->loc;
}

/* Deciding */

/* Whether the language itself passes this argument by reference, as it does `this`. */
static bool is_by_reference(Lowerer *l, const Function *function, uint32_t index,
                            const Place *argument)
{
    const Variable *parameter = function->parameters.items[index];
    bool is_this = function->has_this && index == 0;
    return (is_this && writes_reach_argument(parameter, argument)) ||
           parameter_is_reference(l, parameter);
}

/* Counts, for each local variable, the arguments that lie in it, as two do in `f(s.a, s.b)`. */
static void count_arguments_in_locals(Lowerer *l, const Function *function, const Place *arguments)
{
    VEC_FOR (i, &function->parameters) {
        if (arguments[i].local)
            *arguments[i].local = (Local){0};
    }
    VEC_FOR (i, &function->parameters) {
        if (arguments[i].local) {
            arguments[i].local->arguments++;
            arguments[i].local->references += is_by_reference(l, function, i, &arguments[i]);
        }
    }
}

/* Whether this parameter is the function's only way to the argument's memory: no other argument
 * overlaps it, and the function does not name it as a global. */
static bool is_exclusive(Lowerer *l, const Function *function, const Place *arguments,
                         const Place *argument)
{
    if (argument->local)
        return argument->local->arguments == 1;
    if (!argument->is_shared && !argument->global)
        return false;
    VEC_FOR (i, &function->parameters) {
        const Place *other = &arguments[i];
        lower_count_step(l);
        if (other != argument && (other->is_shared || other->global) &&
            globals_may_overlap(other->global, argument->global))
            return false;
    }
    return !function_may_reach(l, function, argument->global);
}

/* Whether the parameter may be an alias of its argument's place, and not a copy of it. */
static bool may_alias_argument(Lowerer *l, const Function *function, const Place *arguments,
                               uint32_t index)
{
    const Variable *parameter = function->parameters.items[index];
    const Place *argument = &arguments[index];
    if (argument->type != parameter->type)
        return false;
    if (is_by_reference(l, function, index, argument))
        return true;

    /* An input may be an alias if neither the parameter nor the place changes during the call. An
     * object that cannot be copied is an alias even if it is written; place_store refuses the
     * write. */
    if (!writes_reach_argument(parameter, argument)) {
        bool needs_copy = parameter->is_written || (parameter->qualifiers & QUALIFIER_PRECISE);
        if (needs_copy && !is_uncopyable(l, parameter->type))
            return false;
        return argument->is_read_only || (argument->local && !argument->local->references) ||
               is_exclusive(l, function, arguments, argument);
    }

    /* A mesh shader cannot read its outputs to copy them in, and its threads each fill a part. */
    if (argument->is_write_only || place_is_vertices(argument))
        return (parameter->qualifiers & QUALIFIER_IN) || place_is_vertices(argument);
    /* A place that is not plain memory may alter what is stored, as a bit field truncates it. */
    if (!place_is_plain(argument))
        return false;
    /* A debugger is to see the parameter as a variable of its own. */
    if (!argument->is_shared && l->context->options->debug.rich)
        return false;
    /* A barrier or an atomic operation would mean nothing on a copy. */
    if (argument->is_shared && function_synchronizes(l, function))
        return true;
    return !parameter_starts_unset(l, parameter) && is_exclusive(l, function, arguments, argument);
}

/* Binding */

/* An `out` parameter starts as its argument too, so that one which is left unwritten has the same
 * effect whether it was copied or not. The language promises no value, so --keep-faults gives none.
 */
void bind_copy(Lowerer *l, const Variable *parameter, const Place *argument)
{
    if (parameter_starts_unset(l, parameter)) {
        variable_allocate(l, parameter);
        variable_unset(l, parameter);
        return;
    }
    IrInst *value = NULL;
    if (parameter->qualifiers & QUALIFIER_IN ||
        (argument->type == parameter->type && !argument->is_write_only))
        value = lower_convert(l, place_load(l, argument), argument->type, parameter->type);
    Place copy = variable_allocate(l, parameter);
    if (value)
        place_store(l, &copy, value);
}

/* Whether an argument is a value that no variable of the source holds. The value of a hit object is
 * a load from its variable, and only a named variable has `details`. */
static bool is_temporary(const Place *argument)
{
    const IrInst *value = argument->value;
    return place_is_value(argument) && (value->op != SpvOpLoad || !value->args[0]->details);
}

void bind_reference(Lowerer *l, const Variable *parameter, const Place *argument)
{
    /* By the language's rules a call reads its `inout` argument, and -O0 keeps unused loads. */
    if (l->context->options->no_optimization && argument->is_shared && !argument->is_write_only &&
        (parameter->qualifiers & QUALIFIER_IN) && type_is_numeric(argument->type))
        place_load(l, argument);
    Place *binding = binding_of(l, parameter);
    *binding = *argument;
    binding->is_rvalue = false; /* nothing changes it for as long as the parameter lasts */
    binding->is_precise |= (parameter->qualifiers & QUALIFIER_PRECISE) != 0;
    binding->is_borrowed |= !is_output(parameter) && is_uncopyable(l, parameter->type) &&
                            !parameter_is_reference(l, parameter) && !is_temporary(argument);
}

NEVER_INLINE void bind_arguments(Lowerer *l, const Function *function, Place *arguments)
{
    count_arguments_in_locals(l, function, arguments);
    VEC_FOR (i, &function->parameters) {
        const Variable *parameter = function->parameters.items[i];
        bool is_alias = may_alias_argument(l, function, arguments, i);
        if (is_alias)
            bind_reference(l, parameter, &arguments[i]);
        else
            bind_copy(l, parameter, &arguments[i]);
        if (is_alias || !writes_reach_argument(parameter, &arguments[i]))
            arguments[i].kind = NULL;
    }
}

void copy_out(Lowerer *l, const Place *copy, const Place *argument)
{
    place_store(l, argument, lower_convert(l, place_load(l, copy), copy->type, argument->type));
}
