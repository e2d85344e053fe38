/* Calls of the author's functions. A call is inlined by binding each parameter to a place, and
 * lowering the body's AST anew; so constants and resources reach the body with no pass to propagate
 * them. argument.c does the binding, and function.c decides which calls are not inlined. */
#include "back/lower/intrinsic/intrinsic.h"
#include "back/lower/lowerer.h"

static Place *argument_at(const Lowerer *l, uint32_t index)
{
    return &l->core->arguments.items[index];
}

void inline_body(Lowerer *l, const Function *function, Loc call, Place *result)
{
    uint32_t outer = debug_enter_function(l, function, call);
    if (function->annotations)
        lower_inline_spirv_annotations(l, function->annotations, NULL);
    note_coherence(l, function->result, function->qualifiers);
    VEC_FOR (i, &function->parameters) {
        const Variable *parameter = function->parameters.items[i];
        note_coherence(l, parameter->type, parameter->qualifiers);
        debug_declare(l, parameter, binding_of(l, parameter), i + 1);
    }
    l->core->functions[function->id].is_being_lowered = true;
    lower_body(l, function, result);
    l->core->functions[function->id].is_being_lowered = false;
    l->builder.scope = outer;
    l->builder.loc = call;
}

/* Copies back the `out` arguments. bind_arguments has cleared the kind of all the others. */
static NEVER_INLINE void copy_outputs(Lowerer *l, const Function *function, uint32_t base)
{
    VEC_FOR (i, &function->parameters) {
        if (argument_at(l, base + i)->kind) {
            copy_out(l, binding_of(l, function->parameters.items[i]), argument_at(l, base + i));
        }
    }
}

static void inline_call(Lowerer *l, const Function *function, uint32_t base, Loc call,
                        Place *result)
{
    if (function->parameters.count)
        bind_arguments(l, function, argument_at(l, base));
    inline_body(l, function, call, result);
    copy_outputs(l, function, base);
}

/* Reports a function that has no body, or that is recursive. */
static bool can_call(Lowerer *l, const Function *function, Loc call)
{
    const char *name = function->full_name->text;
    if (!function->body) {
        diag_error(l->context, call, "'%s' is called but never defined", name);
        diag_note(l->context, function->loc, "it is declared here");
        return false;
    }
    if (l->core->functions[function->id].is_being_lowered) {
        diag_error(l->context, function->loc, "'%s' is recursive, which a shader cannot be", name);
        diag_note(l->context, call, "it is called again here");
        diag_help(l->context, "use a loop, with an array for a stack if it needs one");
        return false;
    }
    return true;
}

static IrInst *no_result(Lowerer *l, const Function *function)
{
    if (function->result->kind == TYPE_VOID)
        return NULL;
    return ir_undefined(l->module, lower_type(l, function->result));
}

IrInst *lower_inline(Lowerer *l, const Function *function, const Place *arguments, Loc call)
{
    if (!can_call(l, function, call))
        return no_result(l, function);
    VEC_FOR (i, &function->parameters) {
        const Variable *parameter = function->parameters.items[i];
        if (parameter->is_written && !(parameter->qualifiers & QUALIFIER_OUT) &&
            !parameter_is_reference(l, parameter))
            bind_copy(l, parameter, &arguments[i]);
        else
            bind_reference(l, parameter, &arguments[i]);
    }
    Place result;
    inline_body(l, function, call, &result);
    return load_result(l, &result);
}

/* The size of all that has been lowered, in instructions. A use of a tracked local counts as one,
 * so that tracking does not sway which functions are outlined. */
static uint32_t lowered_size(const Lowerer *l)
{
    return l->module->inst_count + l->core->tracked_uses;
}

/* Records what one inlined call cost, for function.c to decide about later ones. */
static void count_inlined_copy(Lowerer *l, const Function *function, uint32_t size,
                               bool must_inline)
{
    FunctionFacts *facts = &l->core->functions[function->id];
    facts->copies++;
    facts->inlined_size += size;
    facts->must_inline |= must_inline;
}

static void set_result(Place *result, IrInst *value, const Type *type)
{
    *result = value ? place_of_value(value, type) : (Place){0};
}

void lower_call(Lowerer *l, const Expr *call, Place *result)
{
    const Function *function = call->call.function;
    if (function->annotations && is_inline_spirv(function)) {
        l->core->inline_only_count++; /* its operands may have to be constants */
        set_result(result, lower_inline_spirv_call(l, call), call->type);
        return;
    }
    if (!can_call(l, function, call->loc)) {
        set_result(result, no_result(l, function), call->type);
        return;
    }

    uint32_t base = l->core->arguments.count;
    push_arguments(l, call);
    LIMIT_CHECK(l->context, CALL_DEPTH, ++l->core->calls, call->loc);
    IrFunction *outlined = outlined_function(l, function, base);
    if (outlined) {
        set_result(result, call_outlined(l, function, outlined, base), call->type);
    } else {
        uint32_t size_before = lowered_size(l);
        uint32_t inline_only_count = l->core->inline_only_count;
        inline_call(l, function, base, call->loc, result);
        count_inlined_copy(l, function, lowered_size(l) - size_before,
                           inline_only_count != l->core->inline_only_count);
    }
    l->core->calls--;
    l->core->arguments.count = base;
}
