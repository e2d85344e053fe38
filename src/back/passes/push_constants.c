/* Push constants: Vulkan allows them only indices that all invocations agree on, and a driver may
 * use one invocation's index for the whole wave. So a load with any other index becomes a loop that
 * reads each element and keeps the one that was asked for.
 *
 * This runs once copies have been forwarded, so it does not matter whether the source indexed the
 * block or a copy of it. The element is kept in a new local, so `promote` and `fold` run again
 * afterwards. */
#include "back/ir/uniformity.h"
#include "back/passes/pass.h"

typedef struct {
    IrBuilder builder;
    Uniformity uniformity;
    IrList indices; /* from the block to what is loaded */
} Gatherer;

static bool may_vary(const Gatherer *g, const IrInst *index)
{
    return !ir_is_placeless(index) &&
           (!g->uniformity.has_converged || ir_varies(&g->uniformity, index));
}

/* Lists the indices of a pointer, and says whether any may vary. */
static bool list_indices(Gatherer *g, const IrInst *pointer)
{
    if (pointer->op != SpvOpAccessChain) {
        g->indices.count = 0;
        return false;
    }
    bool varies = list_indices(g, pointer->args[0]);
    for (uint32_t i = 1; i < pointer->arg_count; i++) {
        VEC_PUSH(g->builder.module->context, &g->indices, pointer->args[i]);
        varies |= may_vary(g, pointer->args[i]);
    }
    return varies;
}

static IrInst *length_of(IrBuilder *b, const IrType *sequence)
{
    return sequence->count ? ir_uint(b->module, sequence->count)
                           : ir_convert(b, sequence->operands.items[0], FORMAT_U32);
}

/* Loads what the indices from `next` on lead to. */
static IrInst *gather(Gatherer *g, IrInst *pointer, uint32_t next)
{
    IrBuilder *b = &g->builder;
    for (; next < g->indices.count && !may_vary(g, g->indices.items[next]); next++)
        pointer = ir_access(b, pointer, ir_follow(g->indices.items[next]));
    if (next == g->indices.count)
        return ir_load(b, pointer);

    IrInst *wanted = ir_convert(b, ir_follow(g->indices.items[next]), FORMAT_U32);
    IrCount each = ir_open_count(b, length_of(b, pointer->type->element));
    each.loop.inst->flags |= IR_UNROLL;
    IrInst *element = gather(g, ir_access(b, pointer, each.index), next + 1);
    IrInst *kept = ir_local(b, element->type, NULL);
    IrOpen match = ir_open(b, IR_IF, ir_binary(b, OPERATOR_EQUAL, each.index, wanted));
    ir_enter(b, &match);
    ir_store(b, kept, element);
    ir_close(b, &match);
    ir_close_count(b, &each);
    return ir_load(b, kept);
}

static bool indexes_push_constants(const IrInst *inst)
{
    return inst->op == SpvOpAccessChain && !ir_is_placeless(inst->args[1]) &&
           is_in_push_constants(inst);
}

bool pass_push_constants(IrModule *m, IrFunction *function)
{
    /* The loop would hide an index that is out of bounds, and the runner takes any index. */
    if (m->context->options->keeps_faults ||
        !census_has_storage(&m->census, SpvStorageClassPushConstant) ||
        !ir_region_has(m, &function->body, indexes_push_constants))
        return false;
    Gatherer g = {.uniformity = ir_uniformity(m, function, AMONG_GROUP, ASSUME_VARYING)};
    bool is_changed = false;
    IR_WALK (at, m, &function->body) {
        IrInst *load = at.inst;
        if (load->op != SpvOpLoad || !is_in_push_constants(load->args[0]))
            continue;
        g.builder = builder_before(m, at.region, load);
        g.builder.function = function;
        if (list_indices(&g, load->args[0])) {
            ir_replace(at.region, load, gather(&g, ir_pointer_root(load->args[0]), 0));
            is_changed = true;
        }
    }
    if (is_changed)
        ir_follow_region(m, &function->body);
    return is_changed;
}
