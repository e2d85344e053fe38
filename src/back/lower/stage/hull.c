/* The wrapper of a hull shader. HLSL has two functions, for control points and for patch constants,
 * and SPIR-V has one. So each invocation stores its own control point and waits at a barrier, and
 * then invocation 0 runs the patch constant function. */
#include "back/lower/resource/resource.h"
#include "back/lower/stage/stage.h"

static void wait_for_control_points(Lowerer *l)
{
    /* Without Vulkan's memory model, a hull shader's barrier implicitly makes its outputs
     * visible. */
    bool is_explicit = l->context->options->vulkan_memory_model;
    uint32_t scope = is_explicit ? SpvScopeWorkgroup : SpvScopeInvocation;
    uint32_t semantics =
        is_explicit ? SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsOutputMemoryMask |
                          SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask
                    : SpvMemorySemanticsMaskNone;
    ir_emit(&l->builder, SpvOpControlBarrier, NULL,
            IR_ARGS(ir_uint(l->module, SpvScopeWorkgroup), ir_uint(l->module, scope),
                    ir_uint(l->module, semantics)));
}

/* The body of a generated passthrough shader. Its elements come in pairs: an input, and the output
 * that repeats it. */
static void copy_control_point(Lowerer *l, IrInst *invocation)
{
    const ElementList *elements = &l->entry->elements;
    for (uint32_t i = 0; i < elements->count; i += 2) {
        VaryingTree input = {.type = elements->items[i]->type, .element = elements->items[i]};
        VaryingTree output = {.type = input.type, .element = elements->items[i + 1]};
        Place from = varyings_place(l, &input, invocation);
        varyings_store(l, &output, invocation, place_load(l, &from));
    }
}

static Place level_place(Lowerer *l, const EntryOrigin *origin, uint32_t index)
{
    if (!origin->pushed_levels)
        return resource_place(l, origin->levels[index]);
    Place levels = resource_place(l, origin->pushed_levels);
    return place_member(l, &levels, index);
}

/* A passthrough shader takes its tessellation levels from uniforms: four outer, then two inner. */
static void store_generated_levels(Lowerer *l, const EntryOrigin *origin)
{
    enum { OUTER_COUNT = 4 };
    IrBuilder *b = &l->builder;
    for (uint32_t i = 0; i < TESS_LEVEL_COUNT; i++) {
        Place level = level_place(l, origin, i);
        SpvBuiltIn builtin = i < OUTER_COUNT ? SpvBuiltInTessLevelOuter : SpvBuiltInTessLevelInner;
        IrInst *levels = varying_variable(l, entry_find_builtin(l->entry, true, builtin));
        IrInst *value = place_load(l, &level);
        ir_store(b, ir_access(b, levels, ir_uint(l->module, i % OUTER_COUNT)), value);
    }
}

void wrap_hull(Lowerer *l, const EntryOrigin *origin)
{
    IrBuilder *b = &l->builder;
    IrInst *invocation = load_builtin(l, SpvBuiltInInvocationId);
    if (origin->main.function)
        wrapper_call(l, &origin->main, invocation);
    else
        copy_control_point(l, invocation);
    if (origin->patch_constants.function)
        wait_for_control_points(l);

    IrOpen first =
        ir_open(b, IR_IF, ir_binary(b, OPERATOR_EQUAL, invocation, ir_uint(l->module, 0)));
    ir_enter(b, &first);
    if (origin->patch_constants.function)
        wrapper_call(l, &origin->patch_constants, NULL);
    else if (!origin->main.function)
        store_generated_levels(l, origin);
    ir_close(b, &first);
}
