/* Resolves EvaluateAttribute* and GetAttributeAtVertex, which sample a pixel shader's input at
 * another position or vertex. In HLSL their argument is a value, which may have been copied,
 * swizzled or passed to a function; SPIR-V needs a pointer to the Input variable.
 *
 * So they are lowered on the value. After the passes have removed the copies, this file traces that
 * value back to the loads of inputs, replaces each load with the sampling instruction, and emits
 * the swizzles and constructors in between again (`redo`). */
#include "back/ir/edit.h"
#include "back/ir/effects.h"
#include "back/lower/stage/stage.h"
#include "mapping/bind/bind.h"

/* Bounds the trace. A real value is only a few swizzles and constructors away from its inputs. */
enum { MOST_STEPS = 256 };

typedef struct {
    IrInst *inst;
    IrRegion *region;
} InstSite;

typedef struct {
    Lowerer *l;
    VEC(InstSite) samples;
    VEC(InstSite) reads; /* the loads of Input variables, and the access chains into them */
    Map varyings;        /* from a variable to its Varying */
    Map vertex_loads;    /* the set of loads that were made here, and already choose a vertex */
    IrBuilder builder;
    const IrInst *sample; /* the one being resolved */
    uint32_t steps;
} InputTracer;

static void find_sites(InputTracer *r, IrRegion *body)
{
    IR_WALK (at, r->l->module, body) {
        IrInst *inst = at.inst;
        if (op_is(inst->op, OP_SAMPLES_INPUT))
            VEC_PUSH(r->l->context, &r->samples, (InstSite){inst, at.region});
        else if ((inst->op == SpvOpLoad || inst->op == SpvOpAccessChain) &&
                 map_get(&r->varyings, inst->args[0]))
            VEC_PUSH(r->l->context, &r->reads, (InstSite){inst, at.region});
    }
}

/* As in DXC, any use of GetAttributeAtVertex turns every 'nointerpolation' input into an array with
 * the value at each of the triangle's three vertices. */
static void widen_inputs(const InputTracer *r, const Wrapper *wrapper)
{
    IrModule *m = r->l->module;
    VEC_FOR (i, &wrapper->origin->entry->varyings) {
        Varying *varying = wrapper->origin->entry->varyings.items[i];
        IrInst *variable = wrapper->variables[i];
        if (varying_is_output(varying) || varying_is_builtin(varying) ||
            !(varying->element->qualifiers & QUALIFIER_NOINTERPOLATION))
            continue;
        varying->is_per_vertex = true;
        varying->vertex_count = 3;
        varying->interpolation = 0;
        variable->type = ir_pointer_type(m, SpvStorageClassInput,
                                         ir_array_type(m, variable->type->element, 3, 0));
    }
}

static IrInst *pointer_at_vertex(InputTracer *r, IrInst *pointer)
{
    if (pointer->op == SpvOpVariable)
        return ir_access(&r->builder, pointer, r->sample->args[1]);
    IrInst *result = pointer_at_vertex(r, pointer->args[0]);
    for (uint32_t i = 1; i < pointer->arg_count; i++)
        result = ir_access(&r->builder, result, pointer->args[i]);
    return result;
}

/* Null if the load is the result of an earlier GetAttributeAtVertex, which is one vertex's value
 * and no longer the input. */
static IrInst *load_at_vertex(InputTracer *r, const IrInst *load)
{
    if (map_get(&r->vertex_loads, load))
        return NULL;
    IrInst *result = ir_load(&r->builder, pointer_at_vertex(r, load->args[0]));
    map_put(r->l->context, &r->vertex_loads, result, result);
    return result;
}

static IrInst *interpolate(InputTracer *r, IrInst *pointer)
{
    IrBuilder *b = &r->builder;
    const IrType *type = pointer->type->element;
    if (type->op == SpvOpTypeFloat || type->op == SpvOpTypeVector) {
        uint32_t count = r->sample->arg_count - 1;
        return ir_glsl(b, (uint32_t)r->sample->args[0]->bits, type, count,
                       (IrInst *[]){pointer, r->sample->args[count]});
    }
    IrInst **parts = NEW_ARRAY(r->l->context, IrInst *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = interpolate(r, ir_access(b, pointer, ir_uint(b->module, i)));
    return ir_construct(b, type, type->count, parts);
}

static bool is_float_input(const IrInst *pointer)
{
    const IrType *type = ir_without_arrays(pointer->type->element);
    return pointer->type->storage == SpvStorageClassInput && type->format == FORMAT_F32;
}

/* The sampled form of a load, or null if it cannot be sampled. A built-in that inline SPIR-V
 * declares has no Varying. */
static IrInst *redo_load(InputTracer *r, IrInst *load)
{
    IrInst *pointer = load->args[0];
    const Varying *varying = map_get(&r->varyings, ir_pointer_root(pointer));
    bool is_per_vertex = varying && varying->is_per_vertex;
    if (r->sample->op == IR_AT_VERTEX)
        return is_per_vertex ? load_at_vertex(r, load) : NULL;
    if (is_per_vertex || (varying && varying->interpolation & QUALIFIER_NOINTERPOLATION))
        return load;
    if (!is_float_input(pointer) || (varying && varying_is(varying, SpvBuiltInFragCoord)))
        return NULL;
    return interpolate(r, pointer);
}

/* Computes the value again from sampled inputs. Null unless it is only a rearrangement or
 * conversion of inputs and constants. */
static IrInst *redo(InputTracer *r, IrInst *value)
{
    if (++r->steps > MOST_STEPS)
        return NULL;
    uint32_t redone = value->arg_count;
    switch (value->op) {
    case SpvOpLoad: return redo_load(r, value);
    case SpvOpVectorExtractDynamic: redone = 1; break;
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle:
    case SpvOpCopyObject:
    case SpvOpFConvert:
    case SpvOpINotEqual: break;
    default: return ir_is_placeless(value) ? value : NULL;
    }

    IrInst **operands =
        arena_copy(r->l->context, (void *)value->args, value->arg_count * sizeof(IrInst *));
    for (uint32_t i = 0; i < redone; i++) {
        bool is_repeat = i > 0 && value->args[i] == value->args[i - 1];
        operands[i] = is_repeat ? operands[i - 1] : redo(r, operands[i]);
        if (!operands[i])
            return NULL;
    }
    return ir_emit(&r->builder, value->op, value->type, value->arg_count, operands);
}

static void resolve_sample(InputTracer *r, InstSite site)
{
    Context *context = r->l->context;
    bool is_at_vertex = site.inst->op == IR_AT_VERTEX;
    r->builder = builder_before(r->l->module, site.region, site.inst);
    r->sample = site.inst;
    r->steps = 0;
    IrInst *value = redo(r, site.inst->args[is_at_vertex ? 0 : 1]);
    if (value)
        ir_rewrite(r->l->module, site.inst, SpvOpCopyObject, IR_ARGS(value));
    else if (is_at_vertex)
        diag_error(context, site.inst->loc,
                   "'GetAttributeAtVertex' needs a 'nointerpolation' input of the pixel shader");
    else
        diag_error(context, site.inst->loc,
                   "only an unmodified 32-bit input of the pixel shader can be evaluated at "
                   "another position");
}

static void resolve_entry(Lowerer *l, const Wrapper *wrapper)
{
    InputTracer r = {.l = l};
    const VaryingList *varyings = &wrapper->origin->entry->varyings;
    VEC_FOR (i, varyings) {
        if (!varying_is_output(varyings->items[i]))
            map_put(l->context, &r.varyings, wrapper->variables[i], varyings->items[i]);
    }
    VEC_FOR (i, &wrapper->functions)
        find_sites(&r, &wrapper->functions.items[i]->body);

    VEC_FOR (i, &r.samples) {
        if (r.samples.items[i].inst->op == IR_AT_VERTEX) {
            widen_inputs(&r, wrapper);
            break;
        }
    }
    VEC_FOR (i, &r.samples)
        resolve_sample(&r, r.samples.items[i]);

    /* An ordinary read of an input that became an array takes the first vertex, which is the
     * provoking one. */
    VEC_FOR (i, &r.reads) {
        IrInst **variable = &r.reads.items[i].inst->args[0];
        const Varying *varying = map_get(&r.varyings, *variable);
        r.builder = builder_before(l->module, r.reads.items[i].region, r.reads.items[i].inst);
        if (varying->is_per_vertex)
            *variable = ir_access(&r.builder, *variable, ir_uint(l->module, 0));
    }
}

void resolve_input_samples(Lowerer *l)
{
    VEC_FOR (i, &l->stages->wrappers) {
        if (l->stages->wrappers.items[i]->samples_inputs)
            resolve_entry(l, l->stages->wrappers.items[i]);
    }
    ir_verify_module(l->module);
}
