/* Decides whether a call is inlined, and lowers the functions that are not, which are "outlined".
 *
 * A call is inlined unless its function is marked [noinline], or is large and has been inlined many
 * times already. Even then it is inlined in these cases, since SPIR-V could not express the call:
 *
 * - A parameter or the result holds a resource or an opaque object, or is an unsized array.
 * - An argument must be passed by reference: a `groupshared` or [[vk::ext_reference]] parameter, an
 *   `out` argument that other invocations can see, or a `this` that is written and is no local.
 * - The body calls inline SPIR-V, or uses a static resource or ray query that can change.
 * - The body is legal only with the caller's constants or inputs: see needs_inlining.
 *
 * The last two show only once the body has been lowered. So it is outlined on trial, and if that
 * fails the function is marked `must_inline`.
 *
 * Each entry has its own copy of an outlined function, which may read that entry's built-ins and
 * statics. A function marked `export` is also lowered here, by itself, for a library. */
#include "back/ir/offsets.h"
#include "back/ir/walk.h"
#include "back/lower/intrinsic/intrinsic.h"

/* When a function becomes too costly to inline; the sizes are in instructions. The bar is high
 * since a call hides from the passes which arguments and results are unused, and so keeps the
 * inputs and resources that feed them in the interface. */
enum {
    FEWEST_COPIES = 8,
    LEAST_AVERAGE_SIZE = 64,
    LEAST_TOTAL_SIZE = 8192,
    MOST_PASSED_LEAVES = 128
};

/* The first parameter or result that only inlining can pass, or null. */
static const Type *unpassable_type(const Function *function)
{
    enum { UNPASSABLE = HOLDS_RESOURCE | HOLDS_OPAQUE };
    VEC_FOR (i, &function->parameters) {
        const Type *type = function->parameters.items[i]->type;
        if ((type->holds & UNPASSABLE) || type_is_unsized(type))
            return type;
    }
    return function->result->holds & UNPASSABLE ? function->result : NULL;
}

/* Whether a parameter is passed as a pointer to a variable of the caller. In DXC's libraries every
 * parameter of an exported function is. */
static bool is_pointer(const IrFunction *outlined, const Variable *parameter)
{
    return outlined->is_exported || parameter->qualifiers & QUALIFIER_OUT;
}

static void bind_parameter(Lowerer *l, IrFunction *outlined, const Variable *parameter)
{
    const IrType *type = lower_type(l, parameter->type);
    bool is_by_pointer = is_pointer(outlined, parameter);
    IrInst *value = ir_add_parameter(
        l->module, outlined,
        is_by_pointer ? ir_pointer_type(l->module, SpvStorageClassFunction, type) : type);
    ir_details(l->module, value)->name = parameter->name;
    Place place = is_by_pointer ? place_in_memory(value, parameter->type, NULL)
                                : place_of_value(value, parameter->type);
    bool needs_memory = parameter->is_written || parameter->qualifiers & QUALIFIER_PRECISE ||
                        (!is_by_pointer && type_is_aggregate(parameter->type));
    if (needs_memory && !(parameter->qualifiers & QUALIFIER_OUT))
        bind_copy(l, parameter, &place);
    else
        bind_reference(l, parameter, &place);
    if (parameter_starts_unset(l, parameter))
        variable_unset(l, parameter);
}

static void lower_outlined_body(Lowerer *l, const Function *function, IrFunction *outlined)
{
    VEC_FOR (i, &function->parameters)
        bind_parameter(l, outlined, function->parameters.items[i]);
    lower_inline_spirv_annotations(l, function->annotations, &outlined->decorations);
    Place result;
    inline_body(l, function, NO_LOC, &result);
    IrInst *value = load_result(l, &result);
    ir_emit(&l->builder, value ? SpvOpReturnValue : SpvOpReturn, NULL, value != NULL, &value);
}

static IrFunction *new_ir_function(Lowerer *l, const Function *function)
{
    IrFunction *outlined = ir_new_function(l->module, function->full_name, function->loc,
                                           lower_type(l, function->result));
    outlined->is_noinline = attribute_find(function->annotations, ATTRIBUTE_NOINLINE);
    return outlined;
}

void lower_export(Lowerer *l, const Function *function)
{
    const Type *unpassable = unpassable_type(function);
    if (unpassable) {
        diag_error(l->context, function->loc, "an exported function cannot take or return a '%s'",
                   type_spelling(l->context, unpassable));
        diag_help(l->context, "remove 'export', and the function is inlined where it is called");
        return;
    }
    IrFunction *outlined = new_ir_function(l, function);
    outlined->is_exported = true;
    lower_begin_function(l, outlined);
    lower_outlined_body(l, function, outlined);
    lower_end_function(l);
}

/* Whether an instruction may become legal only by inlining: a refusal that a constant argument may
 * make unreachable, an EvaluateAttribute* that must be traced back to an input, or a texel offset
 * that must become a constant. */
static bool needs_inlining(const IrInst *inst)
{
    return inst->op == IR_REFUSAL || op_is(inst->op, OP_SAMPLES_INPUT) ||
           ir_has_variable_offset(inst);
}

/* Lowers a body as a function of its own. Returns false if it turns out to need inlining; nothing
 * then calls the function, and the passes drop it. */
static NEVER_INLINE bool outline(Lowerer *l, const Function *function, IrFunction *outlined)
{
    IrBuilder builder = l->builder;
    CurrentFunction current = l->core->current;
    uint32_t inline_only_count = l->core->inline_only_count;
    l->builder = (IrBuilder){
        .module = l->module, .function = outlined, .region = &outlined->body, .loc = function->loc};
    l->core->current = (CurrentFunction){0};
    lower_descend(l, function->loc); /* this takes more stack than inlining */
    lower_outlined_body(l, function, outlined);
    lower_ascend(l);
    l->builder = builder;
    l->core->current = current;
    return inline_only_count == l->core->inline_only_count &&
           !ir_region_has(l->module, &outlined->body, needs_inlining);
}

static bool can_pass_arguments(Lowerer *l, const Function *function, const Place *arguments)
{
    VEC_FOR (i, &function->parameters) {
        const Variable *parameter = function->parameters.items[i];
        const Place *argument = &arguments[i];
        if (parameter_is_reference(l, parameter) ||
            (argument->is_shared && parameter->qualifiers & QUALIFIER_OUT))
            return false;
        if (function->has_this && i == 0 && !argument->local &&
            writes_reach_argument(parameter, argument))
            return false;
    }
    return !unpassable_type(function);
}

/* Two kinds of call are inlined whatever they cost: one whose arguments are all constants, since it
 * may fold to a constant, and one with a large argument, which a call would have to copy whole. */
static bool is_costly_to_inline(const FunctionFacts *facts, const Function *function,
                                const Place *arguments)
{
    if (facts->copies < FEWEST_COPIES || facts->inlined_size < LEAST_TOTAL_SIZE ||
        facts->inlined_size / facts->copies < LEAST_AVERAGE_SIZE)
        return false;
    bool may_fold = function->parameters.count && function->result->kind != TYPE_VOID;
    VEC_FOR (i, &function->parameters) {
        if (arguments[i].type->leaf_count > MOST_PASSED_LEAVES)
            return false;
        may_fold = may_fold && place_is_value(&arguments[i]) && ir_is_constant(arguments[i].value);
    }
    return !may_fold && function->parameters.count <= MOST_PARAMETERS;
}

/* [noinline] is a hint, and gives way where a call needs what only inlining can do. */
IrFunction *outlined_function(Lowerer *l, const Function *function, uint32_t first_argument)
{
    FunctionFacts *facts = &l->core->functions[function->id];
    const Place *arguments =
        function->parameters.count ? &l->core->arguments.items[first_argument] : NULL;
    bool is_wanted = attribute_find(function->annotations, ATTRIBUTE_NOINLINE) ||
                     is_costly_to_inline(facts, function, arguments);
    if (!is_wanted || facts->must_inline || !can_pass_arguments(l, function, arguments))
        return NULL;
    const RootFunction *root = &l->core->root;
    if (facts->outlined_for == root->function)
        return facts->outlined;
    facts->outlined = new_ir_function(l, function);
    facts->must_inline = !outline(l, function, facts->outlined);
    facts->outlined_for = root->function;
    return facts->must_inline ? NULL : facts->outlined;
}

NEVER_INLINE IrInst *call_outlined(Lowerer *l, const Function *function, IrFunction *outlined,
                                   uint32_t first_argument)
{
    const VariableList *parameters = &function->parameters;
    IrInst **operands = NEW_ARRAY(l->context, IrInst *, parameters->count + 1);
    operands[0] = ir_function_operand(l->module, outlined);
    VEC_FOR (i, parameters) {
        const Place *argument = &l->core->arguments.items[first_argument + i];
        if (is_pointer(outlined, parameters->items[i])) {
            bind_copy(l, parameters->items[i], argument);
            operands[i + 1] = binding_of(l, parameters->items[i])->value;
        } else {
            operands[i + 1] = lower_convert(l, place_load(l, argument), argument->type,
                                            parameters->items[i]->type);
        }
    }
    IrInst *result =
        ir_emit(&l->builder, SpvOpFunctionCall, outlined->result, parameters->count + 1, operands);
    VEC_FOR (i, parameters) {
        const Place *argument = &l->core->arguments.items[first_argument + i];
        if (writes_reach_argument(parameters->items[i], argument))
            copy_out(l, binding_of(l, parameters->items[i]), argument);
    }
    return function->result->kind == TYPE_VOID ? NULL : result;
}
