/* Calls. A body is lowered anew at each call, with its parameters bound to places or values. */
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
    l->core->functions[function->id].is_running = true;
    lower_body(l, function, result);
    l->core->functions[function->id].is_running = false;
    l->builder.scope = outer;
    l->builder.loc = call;
}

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

static bool can_run(Lowerer *l, const Function *function, Loc call)
{
    const char *name = function->full_name->text;
    if (!function->body) {
        diag_error(l->context, call, "'%s' is called but never defined", name);
        diag_note(l->context, function->loc, "it is declared here");
        return false;
    }
    if (l->core->functions[function->id].is_running) {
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
    if (!can_run(l, function, call))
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

static void count_copy(Lowerer *l, const Function *function, uint32_t size, bool is_pinned)
{
    FunctionFacts *facts = &l->core->functions[function->id];
    facts->copies++;
    facts->copied_size += size;
    facts->must_inline |= is_pinned;
}

static void set_result(Place *result, IrInst *value, const Type *type)
{
    *result = value ? place_of_value(value, type) : (Place){0};
}

/* Leaves a gap for the call, to be filled once the stack is empty again. Returns its result. */
static NEVER_INLINE IrInst *leave_gap(Lowerer *l, const Function *function, uint32_t base)
{
    Gap *gap = NEW(l->context, Gap);
    gap->arguments = NEW_ARRAY(l->context, Place, function->parameters.count);
    VEC_FOR (i, &function->parameters)
        gap->arguments[i] = *argument_at(l, base + i);
    if (function->result->kind != TYPE_VOID)
        gap->result = ir_local(&l->builder, lower_type(l, function->result), NULL);
    IrBuilder outside = l->builder;
    gap->block = ir_open(&l->builder, IR_BLOCK, NULL);
    ir_enter(&l->builder, &gap->block);
    gap->builder = l->builder;
    l->builder = outside;
    VEC_PUSH(l->context, &l->core->root.postponed,
             (Postponed){function, NULL, gap, l->core->calls});
    return gap->result ? ir_load(&l->builder, gap->result) : NULL;
}

bool fill_gap(Lowerer *l, const Function *function, Gap *gap)
{
    IrBuilder builder = l->builder;
    uint32_t pins = l->core->pins;
    uint32_t base = l->core->arguments.count;
    l->builder = gap->builder;
    l->core->routine = (Routine){0};
    VEC_FOR (i, &function->parameters)
        VEC_PUSH(l->context, &l->core->arguments, gap->arguments[i]);
    Place result;
    inline_call(l, function, base, l->builder.loc, &result);
    if (gap->result)
        store_in_local(l, gap->result, function->result, place_load(l, &result));
    ir_close(&l->builder, &gap->block);
    l->core->arguments.count = base;
    l->builder = builder;
    return pins == l->core->pins || gap->builder.function == l->core->root.function;
}

void lower_call(Lowerer *l, const Expr *call, Place *result)
{
    const Function *function = call->call.function;
    if (function->annotations && is_inline_spirv(function)) {
        l->core->pins++; /* its operands may have to be constants */
        set_result(result, lower_inline_spirv_call(l, call), call->type);
        return;
    }
    if (!can_run(l, function, call->loc)) {
        set_result(result, no_result(l, function), call->type);
        return;
    }

    uint32_t base = l->core->arguments.count;
    push_arguments(l, call);
    LIMIT_CHECK(l->context, CALL_DEPTH, ++l->core->calls, call->loc);
    IrFunction *real = real_function(l, function, base);
    if (real) {
        set_result(result, real_call(l, function, real, base), call->type);
    } else if (is_stack_deep(l) && !(function->result->holds & HOLDS_OPAQUE)) {
        set_result(result, leave_gap(l, function, base), call->type);
    } else {
        uint32_t first_id = l->module->inst_count;
        uint32_t pins = l->core->pins;
        inline_call(l, function, base, call->loc, result);
        count_copy(l, function, l->module->inst_count - first_id, pins != l->core->pins);
    }
    l->core->calls--;
    l->core->arguments.count = base;
}
