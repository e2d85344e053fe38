/* Resolve: ties each use of a handle to a global variable, and joins each run of access chains into
 * one. A handle is a resource as a value: a global, and its indices if that is an array. SPIR-V has
 * no such value, and cannot select an image or a buffer.
 *
 * Most uses take an IR_HANDLE directly, and become an access to its global. The rest take a
 * "merge": a handle that is a select, a result or a loop parameter. Merges that flow into one
 * another form a group, and the globals that flow into the group are its choices. Each merge is
 * replaced by integers, its "parts": the number of the choice, and the indices. With one choice,
 * only the indices matter. With several, the instruction that finally uses the resource is repeated
 * in a switch, so that the first of these lines becomes the second:
 *
 *     (c ? a : b).Load(p)
 *     switch (c ? 0 : 1) { case 0: a.Load(p); default: b.Load(p); }
 *
 * An index that a divergent branch chose is marked as non-uniform, since the author had no index to
 * mark. The replaced handles are left for `dead` to remove. */
#include "back/ir/uniformity.h"
#include "back/passes/pass.h"

typedef struct HandleGroup {
    struct HandleGroup *parent; /* for union-find: null in the group's representative */
    IrList choices;
    Map numbers;    /* from a choice to its number, as a constant */
    uint32_t depth; /* the most indices that a choice takes */
} HandleGroup;

/* A handle that is a select, a result or a parameter. */
typedef struct {
    HandleGroup group;
    IrInst **parts; /* the number of its choice, and then its indices */
    bool may_vary;
} HandleMerge;

/* An IR_HANDLE that flows into a merge. */
typedef struct {
    HandleMerge *merge;
    const IrInst *handle;
} HandleInflow;

typedef struct {
    IrModule *module;
    /* From a merge to its HandleMerge. Also from a deferred pointer or image, which depends on a
     * merge with several choices, to that merge. */
    IrTable table;
    VEC(HandleInflow) inflows;
    IrList merges; /* the handles that have a HandleMerge */
    bool is_changed;
} Resolver;

static bool is_handle(const IrInst *value)
{
    return value->type && value->type->op == IR_TYPE_HANDLE;
}

static HandleGroup *group_of(HandleMerge *merge)
{
    HandleGroup *group = &merge->group;
    for (; group->parent; group = group->parent) {
        if (group->parent->parent)
            group->parent = group->parent->parent;
    }
    return group;
}

static HandleMerge *merge_of(Resolver *r, IrInst *handle)
{
    if (handle->op != SpvOpSelect && handle->op != IR_RESULT && handle->op != IR_PARAMETER)
        return NULL;
    if (!ir_table_get(&r->table, handle)) {
        ir_table_put(&r->table, handle, NEW(r->module->context, HandleMerge));
        VEC_PUSH(r->module->context, &r->merges, handle);
    }
    return ir_table_get(&r->table, handle);
}

static void note_flow(Resolver *r, IrInst *from, IrInst *to)
{
    HandleMerge *target = merge_of(r, to);
    HandleMerge *source = merge_of(r, from);
    if (from->op == IR_HANDLE)
        VEC_PUSH(r->module->context, &r->inflows, (HandleInflow){target, from});
    else if (source && group_of(source) != group_of(target))
        group_of(target)->parent = group_of(source);
}

/* Where the arguments of an exit, a repeat or a loop go. Null for other instructions. */
static const IrList *receivers_of(const IrInst *inst)
{
    if (inst->op == IR_EXIT)
        return &inst->target->construct->results;
    if (inst->op == IR_REPEAT)
        return &inst->target->construct->parameters;
    return inst->op == IR_LOOP ? &inst->construct->parameters : NULL;
}

static void find_flows(Resolver *r, IrInst *inst)
{
    const IrList *receivers = receivers_of(inst);
    for (uint32_t i = 0; (receivers || inst->op == SpvOpSelect) && i < inst->arg_count; i++) {
        if (is_handle(inst->args[i]))
            note_flow(r, inst->args[i], receivers ? receivers->items[i] : inst);
    }
}

static void list_choices(Resolver *r)
{
    VEC_FOR (i, &r->inflows) {
        HandleGroup *group = group_of(r->inflows.items[i].merge);
        const IrInst *handle = r->inflows.items[i].handle;
        if (map_get(&group->numbers, handle->args[0]))
            continue;
        map_put(r->module->context, &group->numbers, handle->args[0],
                ir_uint(r->module, group->choices.count));
        VEC_PUSH(r->module->context, &group->choices, handle->args[0]);
        group->depth = MAX(group->depth, handle->arg_count - 1);
    }
}

static void find_varying_indices(Resolver *r, IrFunction *function)
{
    Uniformity uniformity = {0};
    VEC_FOR (i, &r->merges) {
        HandleMerge *merge = merge_of(r, r->merges.items[i]);
        if (!group_of(merge)->depth)
            continue;
        if (!uniformity.causes)
            uniformity = ir_uniformity(r->module, function, AMONG_GROUP, ASSUME_VARYING);
        merge->may_vary = !uniformity.has_converged || ir_varies(&uniformity, r->merges.items[i]);
    }
}

/* One part of a handle that flows into this group: 0 for the number of its choice, or an index. */
static IrInst *part_of(Resolver *r, IrBuilder *b, const HandleGroup *group, IrInst *handle,
                       uint32_t part)
{
    const HandleMerge *merge = merge_of(r, handle);
    if (merge)
        return merge->parts[part];
    if (handle->op != IR_HANDLE || part >= handle->arg_count)
        return ir_uint(r->module, 0);
    return part ? ir_convert(b, handle->args[part], FORMAT_U32)
                : map_get(&group->numbers, handle->args[0]);
}

static uint32_t allocate_parts(Resolver *r, HandleMerge *merge)
{
    uint32_t count = 1 + group_of(merge)->depth;
    merge->parts = NEW_ARRAY(r->module->context, IrInst *, count);
    return count;
}

static void select_integers(Resolver *r, IrBuilder *b, IrInst *select)
{
    HandleMerge *merge = merge_of(r, select);
    for (uint32_t i = 0, count = allocate_parts(r, merge); i < count; i++) {
        IrInst *if_true = part_of(r, b, group_of(merge), select->args[1], i);
        IrInst *if_false = part_of(r, b, group_of(merge), select->args[2], i);
        merge->parts[i] = ir_select(b, select->args[0], if_true, if_false);
    }
}

static void add_part_receivers(Resolver *r, IrInst *construct, const IrList *receivers,
                               IrInst *add(IrModule *, IrInst *, const IrType *))
{
    VEC_FOR (i, receivers) {
        if (!is_handle(receivers->items[i]))
            continue;
        HandleMerge *merge = merge_of(r, receivers->items[i]);
        for (uint32_t j = 0, count = allocate_parts(r, merge); j < count; j++)
            merge->parts[j] = add(r->module, construct, ir_scalar_type(r->module, FORMAT_U32));
    }
}

static void append_part_arguments(Resolver *r, IrBuilder *b, IrInst *jump, const IrList *receivers)
{
    IrList parts = {0};
    for (uint32_t i = 0; i < jump->arg_count; i++) {
        if (!is_handle(jump->args[i]))
            continue;
        const HandleGroup *group = group_of(merge_of(r, receivers->items[i]));
        for (uint32_t j = 0; j <= group->depth; j++)
            VEC_PUSH(r->module->context, &parts, part_of(r, b, group, jump->args[i], j));
    }
    ir_append_args(r->module, jump, parts.count, parts.items);
}

/* The IR_HANDLE that a merge stands for when its choice is this global. */
static IrInst *chosen_handle(IrBuilder *b, const HandleMerge *merge, IrInst *global)
{
    uint32_t count = 1;
    for (const IrType *type = global->type->element; ir_is_array(type); type = type->element)
        count++;
    IrInst **args = arena_copy(b->module->context, (void *)merge->parts, count * sizeof *args);
    args[0] = global;
    for (uint32_t i = 1; i < count && merge->may_vary; i++)
        args[i] = ir_non_uniform(b, args[i]);
    return ir_emit(b, IR_HANDLE, ir_handle_type(b->module), count, args);
}

/* Joins an access chain with the one that it is based on. The base may also turn out to be in
 * another storage class than its HLSL type suggested. */
static void join_chains(IrModule *m, IrInst *chain)
{
    const IrInst *base = chain->args[0];
    if (base->type->storage != chain->type->storage)
        chain->type = ir_pointer_type(m, base->type->storage, chain->type->element);
    if (base->op != SpvOpAccessChain || base->details)
        return;
    uint32_t count = chain->arg_count - 1;
    IrInst *const *indices = chain->args + 1;
    chain->args = base->args;
    chain->arg_count = base->arg_count;
    ir_append_args(m, chain, count, indices);
}

/* What a use of a known handle becomes: a pointer into its global or its counter, or a load from
 * there. */
static IrInst *open_handle(IrBuilder *b, const IrInst *use, const IrInst *handle)
{
    IrInst *pointer = handle->args[0];
    if (use->op == IR_HANDLE_COUNTER)
        pointer = pointer->details->counter;
    if (!pointer)
        return ir_refuse(b, use->type, "this buffer has no counter");
    for (uint32_t i = 1; i < handle->arg_count; i++) {
        pointer = ir_access(b, pointer, handle->args[i]);
        join_chains(b->module, pointer);
    }
    if (use->op != IR_HANDLE_LOAD)
        return pointer;

    const IrType *held = pointer->type->element;
    if (held->op != SpvOpTypeSampledImage || use->type->op == SpvOpTypeSampledImage)
        return ir_load(b, pointer);
    if (use->type->op == SpvOpTypeSampler)
        return ir_undefined(b->module, use->type); /* it comes with the texture */
    return ir_emit(b, SpvOpImage, held->element, IR_ARGS(ir_load(b, pointer)));
}

static IrInst *refuse_use(IrBuilder *b, const IrInst *use, bool is_unassigned)
{
    if (!is_unassigned)
        return ir_refuse(b, use->type, "cannot tell which global resource this is");
    IrInst *refusal = ir_refuse(b, use->type, "this resource is used before one is assigned to it");
    refusal->flags |= IR_UNASSIGNED;
    return refusal;
}

static void resolve_use(Resolver *r, IrBuilder *b, IrInst *use)
{
    IrInst *handle = use->args[0];
    HandleMerge *merge = merge_of(r, handle);
    const IrList *choices = merge ? &group_of(merge)->choices : &(IrList){0};
    if (choices->count > 1) {
        ir_table_put(&r->table, use, handle);
        return;
    }
    if (choices->count)
        handle = chosen_handle(b, merge, choices->items[0]);

    b->flags = use->flags;
    ir_replace(b->region, use,
               handle->op == IR_HANDLE ? open_handle(b, use, handle)
                                       : refuse_use(b, use, handle->op == SpvOpUndef || merge));
}

/* A combined image sampler needs no OpSampledImage. Any other gets the type of the image that it
 * now has. */
static void resolve_sampled_image(IrBuilder *b, IrInst *inst)
{
    const IrInst *image = inst->args[0];
    IrInst *sampler = inst->args[1];
    const IrDetails *details =
        sampler->op == SpvOpLoad ? ir_pointer_root(sampler->args[0])->details : NULL;
    bool has_sampler = sampler->op != SpvOpUndef && !(details && details->is_combined);
    if (image->op == SpvOpImage && !has_sampler)
        ir_replace(b->region, inst, image->args[0]);
    else if (sampler->op == SpvOpUndef && image->op != IR_REFUSAL)
        ir_replace(b->region, inst,
                   ir_refuse(b, inst->type,
                             "a combined sampler can sample only the texture it is combined with"));
    else
        inst->type = ir_sampled_image_type(b->module, image->type);
}

/* DXC lets a buffer that was never assigned be read, so that alone is only a warning. */
static void resolve_load(IrBuilder *b, IrInst *load)
{
    const IrInst *root = ir_pointer_root(load->args[0]);
    if (root->op != IR_REFUSAL || !(root->flags & IR_UNASSIGNED))
        return;
    diag_warning(b->module->context, WARNING_UNINITIALIZED, load->loc, "%s", root->text->text);
    ir_replace(b->region, load, ir_undefined(b->module, load->type));
}

static IrInst *merge_deferred_on(const Resolver *r, const IrInst *value)
{
    return is_handle(value) ? NULL : ir_table_get(&r->table, value);
}

/* Copies an instruction, and the deferred ones between it and the merge, with `chosen` in place of
 * the merge. */
static IrInst *copy_use(Resolver *r, IrBuilder *b, const IrInst *inst, const IrInst *handle,
                        IrInst *chosen)
{
    IrInst *copy = ir_copy(r->module, inst);
    for (uint32_t i = 0; i < copy->arg_count; i++) {
        if (copy->args[i] == handle)
            copy->args[i] = chosen;
        else if (merge_deferred_on(r, copy->args[i]))
            copy->args[i] = copy_use(r, b, copy->args[i], handle, chosen);
    }
    ir_place(b->region, NULL, copy);
    return copy;
}

static void resolve_region(Resolver *r, IrRegion *region);

/* Replaces an instruction by a switch, with a copy of the instruction for each choice of the merge.
 */
static void branch_around(Resolver *r, IrBuilder *b, IrInst *inst, IrInst *handle)
{
    HandleMerge *merge = merge_of(r, handle);
    const IrList *choices = &group_of(merge)->choices;
    bool has_value = inst->type && inst->type->op != SpvOpTypeVoid;
    IrOpen branch = ir_open(b, IR_SWITCH, merge->parts[0]);
    VEC_FOR (i, choices) {
        IrRegion *region = ir_enter(b, &branch);
        if (i + 1 < choices->count)
            VEC_PUSH(r->module->context, &region->values, i);
        IrInst *copy = copy_use(r, b, inst, handle, chosen_handle(b, merge, choices->items[i]));
        ir_emit(b, IR_EXIT, NULL, has_value, &copy)->target = branch.inst;
    }
    ir_close(b, &branch);
    ir_replace(b->region, inst,
               has_value ? ir_add_result(r->module, branch.inst, inst->type) : NULL);
    IR_FOR_REGIONS (region, branch.inst)
        resolve_region(r, region);
}

/* Handles an instruction that uses a deferred value, and returns false for any other. One that
 * gives a pointer or an image is deferred too, and any other is repeated in a switch. */
static bool defer_or_branch(Resolver *r, IrBuilder *b, IrInst *inst)
{
    IrInst *handle = NULL;
    for (uint32_t i = 0; i < inst->arg_count && !handle; i++)
        handle = merge_deferred_on(r, inst->args[i]);
    if (handle && inst->type && is_reference(inst->type))
        ir_table_put(&r->table, inst, handle);
    else if (handle)
        branch_around(r, b, inst, handle);
    return handle != NULL;
}

static void resolve_inst(Resolver *r, IrBuilder *b, IrInst *inst)
{
    if (r->inflows.count && defer_or_branch(r, b, inst))
        return;
    if (receivers_of(inst))
        append_part_arguments(r, b, inst, receivers_of(inst));
    else if (op_is(inst->op, OP_OPENS_HANDLE))
        resolve_use(r, b, inst);
    else if (inst->op == SpvOpAccessChain)
        join_chains(r->module, inst);
    else if (inst->op == SpvOpLoad)
        resolve_load(b, inst);
    else if (inst->op == SpvOpSampledImage)
        resolve_sampled_image(b, inst);
    else if (inst->op == SpvOpSelect && is_handle(inst))
        select_integers(r, b, inst);
}

static void resolve_region(Resolver *r, IrRegion *region)
{
    IR_WALK (at, r->module, region) {
        IrInst *inst = at.inst;
        ir_follow_args(inst);
        if (ir_only_computes(inst) && !is_handle(inst))
            continue;
        IrBuilder b = builder_before(r->module, at.region, inst);
        IrInst *const *old_args = inst->args; /* a rewrite gives the instruction a new array */
        resolve_inst(r, &b, inst);
        r->is_changed |= inst->replacement || inst->args != old_args;
        if (ir_is_construct(inst)) {
            add_part_receivers(r, inst, &inst->construct->parameters, ir_add_loop_parameter);
            add_part_receivers(r, inst, &inst->construct->results, ir_add_result);
        }
    }
}

bool pass_resolve(IrModule *m, IrFunction *function)
{
    Resolver r = {.module = m, .table = ir_table_begin(m)};
    IR_WALK (at, m, &function->body)
        find_flows(&r, at.inst);
    list_choices(&r);
    find_varying_indices(&r, function);
    resolve_region(&r, &function->body);
    return r.is_changed || r.merges.count;
}
