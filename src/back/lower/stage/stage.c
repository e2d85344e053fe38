/* Builds the wrapper of each entry: its execution modes, a place for each parameter of the author's
 * function, the inlined body, and the stores to its outputs. Inputs are not copied at the start,
 * but loaded where the function uses them. */
#include "back/lower/stage/stage.h"
#include "back/lower/resource/resource.h"

static SpvExecutionModel execution_model(const Entry *entry)
{
    static const SpvExecutionModel models[] = {
#define STAGE(id, name, profile, extension, glslc, since, number, model, input, output, traits) \
    SpvExecutionModel##model,
#include "base/language/stages.def"
#undef STAGE
    };
    if (entry->is_nv_mesh)
        return entry->stage == STAGE_MESH ? SpvExecutionModelMeshNV : SpvExecutionModelTaskNV;
    return models[entry->stage];
}

/* Emits LocalSizeId, for a [numthreads] that depends on specialization constants. */
static void lower_specialized_threads(Lowerer *l, const EntryOrigin *origin, const Mode *mode)
{
    IrInst *sizes[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const Formula *formula = &origin->thread_formulas[axis];
        sizes[axis] =
            formula->expr ? lower_formula(l, formula) : ir_uint(l->module, mode->operands[axis]);
        if (sizes[axis]->op ==
            SpvOpSpecConstantOp) /* the emitter needs the default, to pick a quad mode */
            sizes[axis]->bits = mode->operands[axis];
    }
    ir_add_decoration(l->module, &l->ir_entry->modes, SpvExecutionModeLocalSizeId, 3, sizes);
}

static void lower_modes(Lowerer *l, const EntryOrigin *origin)
{
    const Formula *threads = origin->thread_formulas;
    VEC_FOR (i, &l->entry->modes) {
        const Mode *mode = &l->entry->modes.items[i];
        if (mode->kind == SpvExecutionModeLocalSize &&
            (threads[0].expr || threads[1].expr || threads[2].expr)) {
            lower_specialized_threads(l, origin, mode);
            continue;
        }
        IrInst *operands[COUNT_OF(mode->operands)];
        for (uint32_t n = 0; n < mode->count; n++)
            operands[n] = ir_literal(l->module, mode->operands[n]);
        ir_add_decoration(l->module, &l->ir_entry->modes, mode->kind, mode->count, operands);
    }

    const Annotations *annotations =
        origin->main.function ? origin->main.function->annotations : NULL;
    if (l->stage == STAGE_PIXEL &&
        attribute_find(annotations, ATTRIBUTE_WAVE_OPS_INCLUDE_HELPER_LANES)) {
        ir_add_decoration(l->module, &l->ir_entry->modes, SPV_MODE_MAXIMALLY_RECONVERGES,
                          IR_NO_ARGS);
        ir_add_decoration(l->module, &l->ir_entry->modes, SPV_MODE_REQUIRE_FULL_QUADS, IR_NO_ARGS);
    }
    for (uint32_t i = 0; annotations && i < annotations->attributes.count; i++) {
        const Attribute *attribute = &annotations->attributes.items[i];
        if (attribute->kind == ATTRIBUTE_SPVEXECUTIONMODE)
            ir_add_decoration(l->module, &l->ir_entry->modes,
                              (uint32_t)attribute_integer(attribute, 0), IR_NO_ARGS);
    }
}

/* A payload or callable data is used in place, and not copied in and out, since the caller must see
 * the writes even if the shader ends early with IgnoreHit. */
static Place ray_place(Lowerer *l, const Variable *parameter, SpvStorageClass storage)
{
    IrInst *variable =
        ir_global(l->module, storage, lower_type(l, parameter->type), parameter->name);
    variable->loc = parameter->loc;
    Place place = place_in_memory(variable, parameter->type, NULL);
    place.is_read_only = storage == SpvStorageClassHitAttributeKHR;
    place.is_shared = !place.is_read_only;
    place.global = parameter;
    return place;
}

static Place local_copy(Lowerer *l, const Variable *parameter, const Place *input)
{
    Place local = place_new_local(l, parameter->type, parameter->name);
    place_store(l, &local, place_load(l, input));
    return local;
}

/* The place of an ordinary parameter. An output is a local, which wrapper_call stores at the
 * end. */
static Place value_place(Lowerer *l, const Variable *parameter, const EntryParameter *source)
{
    if (!source->input)
        return place_new_local(l, parameter->type, parameter->name);
    Place input = varyings_place(l, source->input, NULL);
    return parameter->qualifiers & QUALIFIER_OUT ? local_copy(l, parameter, &input) : input;
}

/* Incoming vertices are read-only even if marked `inout`, so a function that writes them gets a
 * copy. */
static Place vertices_in_place(Lowerer *l, const Variable *parameter, const EntryParameter *source)
{
    Place input = vertices_place(source->input, parameter->type);
    input.is_read_only = true;
    bool is_changed = parameter->qualifiers & QUALIFIER_OUT && parameter->is_written;
    return is_changed ? local_copy(l, parameter, &input) : input;
}

static Place parameter_place(Lowerer *l, const Variable *parameter, const EntryParameter *source)
{
    switch (source->role) {
    case PARAMETER_UNIFORM: return resource_place(l, parameter);
    case PARAMETER_VERTICES_IN: return vertices_in_place(l, parameter, source);
    case PARAMETER_MESH_OUT: {
        /* SPV_NV_mesh_shader's indices are one flat array, not an array of primitives. */
        bool is_flat = source->output->type == parameter->type;
        Place place = is_flat ? varyings_place(l, source->output, NULL)
                              : vertices_place(source->output, parameter->type);
        place.is_shared = true;
        place.global = parameter;
        return place;
    }
    case PARAMETER_STREAM: return stream_place(source, parameter->type);
    case PARAMETER_NODE_PORT: return node_port_place(l, source->port, parameter->type);
    case PARAMETER_TASK_PAYLOAD: return task_payload_place(l, parameter->type);
    case PARAMETER_RAY_PAYLOAD:
        return ray_place(l, parameter, SpvStorageClassIncomingRayPayloadKHR);
    case PARAMETER_HIT_ATTRIBUTES: return ray_place(l, parameter, SpvStorageClassHitAttributeKHR);
    case PARAMETER_CALLABLE_DATA:
        return ray_place(l, parameter, SpvStorageClassIncomingCallableDataKHR);
    default: return value_place(l, parameter, source);
    }
}

/* The function's `return`, if it has only one, and otherwise its name. It has been lowered. */
static Loc result_loc(const Lowerer *l, const Function *function)
{
    const StmtList *body = function->body ? &function->body->block : NULL;
    bool has_one = body && body->count > 0 && VEC_LAST(body)->kind == STMT_RETURN &&
                   !l->core->functions[function->id].returns_early;
    return has_one ? VEC_LAST(body)->loc : function->loc;
}

/* The runner reports an unset output at its store, so --keep-faults puts each store where the
 * author gave the value. A debugger is better served by one last stop, at the function's name. */
static void store_output(Lowerer *l, const VaryingTree *output, IrInst *vertex, IrInst *value,
                         Loc given)
{
    if (l->context->options->keeps_faults)
        l->builder.loc = given;
    varyings_store(l, output, vertex, value);
}

void wrapper_call(Lowerer *l, const EntryFunction *source, IrInst *vertex)
{
    const Function *function = source->function;
    Place *arguments = NEW_ARRAY(l->context, Place, function->parameters.count);
    l->builder.loc = function->loc;
    refuse_specialized(l, function->result, "an output");
    VEC_FOR (i, &function->parameters) {
        const Variable *parameter = function->parameters.items[i];
        const Type *type = parameter->type;
        if (source->parameters[i].input || source->parameters[i].output ||
            source->parameters[i].role == PARAMETER_STREAM)
            refuse_specialized(l, type->kind == TYPE_OBJECT ? type->element : type,
                               "an input or an output");
        arguments[i] = parameter_place(l, parameter, &source->parameters[i]);
    }

    IrInst *result = lower_inline(l, function, arguments, function->loc);
    if (source->result)
        store_output(l, source->result, vertex, result, result_loc(l, function));
    VEC_FOR (i, &function->parameters) {
        const EntryParameter *parameter = &source->parameters[i];
        if (parameter->role == PARAMETER_VALUE && parameter->output)
            store_output(l, parameter->output, vertex, place_load(l, &arguments[i]),
                         function->parameters.items[i]->loc);
    }
}

static void lower_entry(Lowerer *l, const EntryOrigin *origin)
{
    Entry *entry = origin->entry;
    uint32_t first_function = l->module->functions.count;
    IrFunction *function =
        ir_new_function(l->module, entry->name, entry->loc, ir_void_type(l->module));
    l->entry = entry;
    l->stage = entry->stage;
    l->ir_entry = ir_new_entry(l->module, execution_model(entry), entry->name, function);

    Wrapper *wrapper = NEW(l->context, Wrapper);
    *wrapper = (Wrapper){.origin = origin};
    l->stages->current = wrapper;
    VEC_PUSH(l->context, &l->stages->wrappers, wrapper);
    declare_varyings(l);

    lower_begin_function(l, function);
    lower_modes(l, origin);
    if (entry->node)
        lower_node_modes(l, entry->node);
    if (entry->stage == STAGE_HULL)
        wrap_hull(l, origin);
    else
        wrapper_call(l, &origin->main, NULL);
    if (entry->stage == STAGE_AMPLIFICATION)
        finish_amplification(l);
    lower_end_function(l);
    for (uint32_t i = first_function; i < l->module->functions.count; i++)
        VEC_PUSH(l->context, &wrapper->functions, l->module->functions.items[i]);
}

void lower_entries(Lowerer *l)
{
    l->stages = NEW(l->context, struct StageState);
    VEC_FOR (i, &l->collected->entries->list)
        lower_entry(l, l->collected->entries->list.items[i]);
    l->stages->current = NEW(l->context, Wrapper);
}
