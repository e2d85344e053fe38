/* Overload resolution. Each candidate gets a cost, the sum of the costs of converting its
 * arguments (see rank.c), and the cheapest wins. This is DXC's rule, and differs from that of
 * C++, where the winner must be at least as good in every argument. */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/template/template.h"

/* The state of one overload resolution. */
typedef struct {
    ExprList arguments;
    bool has_const_object;
    OverloadChoice choice; /* among the candidates so far */
} Resolution;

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

/* With -enable-16bit-types, `half` and `min16float` are one type, yet functions may be
 * overloaded on the two, and then the spelling decides. This says whether at least one argument
 * is a variable whose type is spelled as its parameter's is, and none is spelled differently. */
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

/* Breaks a tie between candidates whose conversions rank the same: by the constness of methods,
 * then by `groupshared` parameters, then by the spelling of types or by which template is more
 * specialized. */
static bool beats(Checker *c, const Resolution *r, const Function *function, const Function *other)
{
    if (function->has_this && other->has_this &&
        function->state->is_const != other->state->is_const)
        return function->state->is_const == r->has_const_object;
    bool other_lacks = lacks_shared_argument(other, r->arguments);
    if (other_lacks != lacks_shared_argument(function, r->arguments))
        return other_lacks;
    if (function->state->has_twin && other->state->has_twin)
        return is_written_alike(function, r->arguments) && !is_written_alike(other, r->arguments);
    return check_is_preferred(c, function, other);
}

/* Compares a candidate with the best so far. The rank of the conversions decides, then `beats`,
 * and only then the part of the cost that DXC does not compare. */
static void consider(Checker *c, Resolution *r, Function *function, ConversionCost cost)
{
    OverloadChoice *choice = &r->choice;
    Function *best = choice->best;
    if (cost == NO_CONVERSION || cost_rank(cost) > cost_rank(choice->cost) || function == best)
        return;
    if (!best || cost_rank(cost) < cost_rank(choice->cost) || beats(c, r, function, best))
        *choice = (OverloadChoice){.best = function, .cost = cost};
    else if (beats(c, r, best, function))
        return;
    else if (cost < choice->cost)
        *choice = (OverloadChoice){.best = function, .cost = cost, .tied_in_dxc = best};
    else if (cost > choice->cost)
        choice->tied_in_dxc = function;
    else
        choice->tied = function;
}

static bool has_const_object(Checker *c, const Callee *callee)
{
    if (callee->object)
        return callee->object->is_read_only;
    return check_this(c) && c->function->state->is_const;
}

OverloadChoice choose_overload(Checker *c, const Callee *callee, ExprList arguments)
{
    Resolution r = {arguments, has_const_object(c, callee), {.cost = NO_CONVERSION}};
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
            consider(c, &r, function, call_cost(c, function, arguments));
    }
    return r.choice;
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

static void report_no_overload(Checker *c, const Callee *callee, ExprList arguments)
{
    enum { MOST_NOTES = 6 };
    diag_error(c->context, callee->loc, "no '%s' takes the arguments (%s)", callee->name->text,
               spell_arguments(c, arguments));
    bool is_on_trial = c->context->diagnostics.trial_depth;
    for (uint32_t i = 0; !is_on_trial && i < MIN(callee->candidates.count, MOST_NOTES); i++)
        explain_mismatch(c, callee, callee->candidates.items[i], arguments);
}

static void report_ambiguity(Checker *c, const Callee *callee, ExprList arguments,
                             const OverloadChoice *choice)
{
    diag_error(c->context, callee->loc, "the call '%s(%s)' is ambiguous", callee->name->text,
               spell_arguments(c, arguments));
    diag_note(c->context, choice->best->loc, "it could mean this");
    diag_note(c->context, choice->tied->loc, "or this");
    diag_help(c->context, "cast the arguments to the types of the one you mean");
}

static void lint_dxc_tie(Checker *c, const Callee *callee, ExprList arguments,
                         const OverloadChoice *choice)
{
    /* DXC is known to find the tie only where an argument is an untyped literal or a bool, and
     * none is an enum. */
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
    diag_note(c->context, choice->tied_in_dxc->loc, "and not this");
}

bool check_overload_choice(Checker *c, const Callee *callee, ExprList arguments,
                           const OverloadChoice *choice)
{
    if (!choice->best)
        report_no_overload(c, callee, arguments);
    else if (choice->tied)
        report_ambiguity(c, callee, arguments, choice);
    else if (choice->tied_in_dxc)
        lint_dxc_tie(c, callee, arguments, choice);
    return choice->best && !choice->tied;
}
