/* Implements rasterizer-ordered views with SPV_EXT_fragment_shader_interlock. An invocation must
 * begin and end its critical section exactly once, so both instructions go in the entry's outermost
 * region: just before the first instruction or construct that touches such a view, and at the
 * end. */
#include "mapping/bind/bind.h"

#include "back/ir/edit.h"
#include "back/lower/resource/resource.h"
#include "mapping/interface/entry.h"

typedef struct {
    Lowerer *l;
    /* functions already searched; the search would have ended if one touched a view */
    Map searched;
} ViewSearch;

static bool is_ordered_view(const Lowerer *l, const IrInst *value)
{
    const Resource *resource = map_get(&l->resources->resources, value);
    const Type *type = resource ? type_innermost(resource->type) : NULL;
    return type && type->kind == TYPE_OBJECT && object_info(type->object)->traits & TRAIT_ORDERED;
}

static IrInst *first_to_touch(ViewSearch *s, const IrRegion *region);

static bool function_touches(ViewSearch *s, const IrFunction *function)
{
    if (map_get(&s->searched, function))
        return false;
    map_put(s->l->context, &s->searched, function, function);
    return first_to_touch(s, &function->body) != NULL;
}

static bool touches(ViewSearch *s, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const IrInst *argument = inst->args[i];
        if (argument->op == IR_FUNCTION
                ? function_touches(s, argument->function)
                : argument->op == SpvOpVariable && is_ordered_view(s->l, argument))
            return true;
    }
    for (uint32_t i = 0; ir_is_construct(inst) && i < inst->construct->regions.count; i++) {
        if (first_to_touch(s, inst->construct->regions.items[i]))
            return true;
    }
    return false;
}

static IrInst *first_to_touch(ViewSearch *s, const IrRegion *region)
{
    IR_FOR (inst, region) {
        if (touches(s, inst))
            return inst;
    }
    return NULL;
}

static bool is_interlock_mode(uint32_t mode)
{
    switch (mode) {
    case SpvExecutionModePixelInterlockOrderedEXT:
    case SpvExecutionModePixelInterlockUnorderedEXT:
    case SpvExecutionModeSampleInterlockOrderedEXT:
    case SpvExecutionModeSampleInterlockUnorderedEXT:
    case SpvExecutionModeShadingRateInterlockOrderedEXT:
    case SpvExecutionModeShadingRateInterlockUnorderedEXT: return true;
    default: return false;
    }
}

/* Chooses whether invocations are ordered by pixel, by sample or by coarse fragment, to match how
 * often the shader runs. A mode that inline SPIR-V has set is kept. */
static void set_mode(Lowerer *l, Entry *entry, IrEntry *ir_entry)
{
    SpvExecutionMode mode = SpvExecutionModePixelInterlockOrderedEXT;
    VEC_FOR (i, &ir_entry->modes) {
        if (is_interlock_mode(ir_entry->modes.items[i].kind))
            return;
    }
    if (entry_find_builtin(entry, false, SpvBuiltInShadingRateKHR))
        mode = SpvExecutionModeShadingRateInterlockOrderedEXT;
    VEC_FOR (i, &entry->varyings) {
        const Varying *varying = entry->varyings.items[i];
        if (varying_is(varying, SpvBuiltInSampleId) || varying->interpolation & QUALIFIER_SAMPLE)
            mode = SpvExecutionModeSampleInterlockOrderedEXT;
    }
    ir_add_decoration(l->module, &ir_entry->modes, mode, IR_NO_ARGS);
}

static void insert(Lowerer *l, IrRegion *region, IrInst *before, SpvOp op)
{
    IrInst *inst = ir_new_inst(l->module, op, NULL, IR_NO_ARGS);
    inst->loc = before->loc;
    inst->scope = before->scope;
    ir_place(region, before, inst);
}

static void interlock_entry(Lowerer *l, Entry *entry, IrEntry *ir_entry)
{
    IrRegion *body = &ir_entry->function->body;
    IrInst *first = first_to_touch(&(ViewSearch){.l = l}, body);
    if (!first)
        return;
    if (entry->stage != STAGE_PIXEL) {
        diag_error(l->context, first->loc, "only a pixel shader can use a rasterizer-ordered view");
        return;
    }
    set_mode(l, entry, ir_entry);
    insert(l, body, first, SpvOpBeginInvocationInterlockEXT);
    insert(l, body, body->last, SpvOpEndInvocationInterlockEXT);
}

void interlock_ordered_views(Lowerer *l)
{
    const Interface *interface = l->collected->interface;
    bool has_views = false;
    VEC_FOR (i, &l->module->globals) {
        IrInst *global = l->module->globals.items[i];
        if (global->flags & IR_LIVE && is_ordered_view(l, global)) {
            descriptor_make_coherent(l, global); /* the next pixel must see what this one wrote */
            has_views = true;
        }
    }
    assert(interface->entries.count == l->module->entries.count);
    for (uint32_t i = 0; has_views && i < interface->entries.count; i++)
        interlock_entry(l, interface->entries.items[i], l->module->entries.items[i]);
    ir_verify_module(l->module);
}
