/* Functions that stay functions: those exported, those marked [noinline], large ones that have
 * been inlined often, and those called too deep to inline. Each entry has its own copy, for it may
 * read that entry's built-ins. */
#include "back/ir/offsets.h"
#include "back/ir/walk.h"
#include "back/lower/intrinsic/intrinsic.h"

/* A call hides from the passes which arguments and results are unused, so what feeds them stays in
 * the interface. That is only worth it where inlining has come to cost this much. */
enum { MANY_COPIES = 8, LARGE_COPY = 64, LARGE_COPIES = 8192, MOST_PASSED_LEAVES = 128 };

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

/* In DXC's libraries, every parameter is a pointer to a variable of the caller. */
static bool is_pointer(const IrFunction *real, const Variable *parameter)
{
    return real->is_exported || parameter->qualifiers & QUALIFIER_OUT;
}

static void bind_parameter(Lowerer *l, IrFunction *real, const Variable *parameter)
{
    const IrType *type = lower_type(l, parameter->type);
    bool is_by_pointer = is_pointer(real, parameter);
    IrInst *value = ir_add_parameter(
        l->module, real,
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
}

static void lower_real_body(Lowerer *l, const Function *function, IrFunction *real)
{
    VEC_FOR (i, &function->parameters)
        bind_parameter(l, real, function->parameters.items[i]);
    lower_inline_spirv_annotations(l, function->annotations, &real->decorations);
    Place result;
    inline_body(l, function, NO_LOC, &result);
    IrInst *value = load_result(l, &result);
    ir_emit(&l->builder, value ? SpvOpReturnValue : SpvOpReturn, NULL, value != NULL, &value);
}

static IrFunction *new_real_function(Lowerer *l, const Function *function)
{
    IrFunction *real = ir_new_function(l->module, function->full_name, function->loc,
                                       lower_type(l, function->result));
    real->is_noinline = attribute_find(function->annotations, ATTRIBUTE_NOINLINE);
    return real;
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
    IrFunction *real = new_real_function(l, function);
    real->is_exported = true;
    lower_begin_function(l, real);
    lower_real_body(l, function, real);
    lower_end_function(l);
}

/* These can be legal only with the caller's constants and inputs in sight. */
static bool needs_its_caller(const IrInst *inst)
{
    return inst->op == IR_REFUSAL || op_is(inst->op, OP_SAMPLES_INPUT) ||
           ir_has_variable_offset(inst);
}

/* False if the body turns out to need inlining. The passes then drop what was made. */
static NEVER_INLINE bool outline(Lowerer *l, const Function *function, IrFunction *real)
{
    IrBuilder builder = l->builder;
    Routine routine = l->core->routine;
    uint32_t pins = l->core->pins;
    l->builder = (IrBuilder){
        .module = l->module, .function = real, .region = &real->body, .loc = function->loc};
    l->core->routine = (Routine){0};
    lower_descend(l, function->loc); /* a real call takes more stack than an inlined one */
    lower_real_body(l, function, real);
    lower_ascend(l);
    l->builder = builder;
    l->core->routine = routine;
    return pins == l->core->pins && !ir_region_has(l->module, &real->body, needs_its_caller);
}

static bool can_pass(Lowerer *l, const Function *function, const Place *arguments)
{
    VEC_FOR (i, &function->parameters) {
        const Variable *parameter = function->parameters.items[i];
        const Place *argument = &arguments[i];
        if (parameter_is_reference(l, parameter) ||
            (argument->is_shared && parameter->qualifiers & QUALIFIER_OUT))
            return false;
        if (function->has_this && i == 0 && !argument->local && takes_changes(parameter, argument))
            return false;
    }
    return !unpassable_type(function);
}

/* A call on constants may fold to one, and a large argument is better read where it lies. */
static bool has_grown_costly(const FunctionFacts *facts, const Function *function,
                             const Place *arguments)
{
    if (facts->copies < MANY_COPIES || facts->copied_size < LARGE_COPIES ||
        facts->copied_size / facts->copies < LARGE_COPY)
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
IrFunction *real_function(Lowerer *l, const Function *function, uint32_t first_argument)
{
    FunctionFacts *facts = &l->core->functions[function->id];
    const Place *arguments =
        function->parameters.count ? &l->core->arguments.items[first_argument] : NULL;
    bool is_wanted = attribute_find(function->annotations, ATTRIBUTE_NOINLINE) ||
                     has_grown_costly(facts, function, arguments);
    if (!is_wanted || facts->must_inline || !can_pass(l, function, arguments))
        return NULL;
    const Root *root = &l->core->root;
    if (facts->real_for == root->function)
        return facts->real;
    facts->real = new_real_function(l, function);
    facts->must_inline = !outline(l, function, facts->real);
    facts->real_for = root->function;
    return facts->must_inline ? NULL : facts->real;
}

NEVER_INLINE IrInst *real_call(Lowerer *l, const Function *function, IrFunction *real,
                               uint32_t first_argument)
{
    const VariableList *parameters = &function->parameters;
    IrInst **operands = NEW_ARRAY(l->context, IrInst *, parameters->count + 1);
    operands[0] = ir_function_operand(l->module, real);
    VEC_FOR (i, parameters) {
        const Place *argument = &l->core->arguments.items[first_argument + i];
        if (is_pointer(real, parameters->items[i])) {
            bind_copy(l, parameters->items[i], argument);
            operands[i + 1] = binding_of(l, parameters->items[i])->value;
        } else {
            operands[i + 1] = lower_convert(l, place_load(l, argument), argument->type,
                                            parameters->items[i]->type);
        }
    }
    IrInst *result =
        ir_emit(&l->builder, SpvOpFunctionCall, real->result, parameters->count + 1, operands);
    VEC_FOR (i, parameters) {
        const Place *argument = &l->core->arguments.items[first_argument + i];
        if (takes_changes(parameters->items[i], argument))
            copy_out(l, binding_of(l, parameters->items[i]), argument);
    }
    return function->result->kind == TYPE_VOID ? NULL : result;
}
