/* Spreads variation forwards from a stage's inputs, until a walk finds nothing new. A value varies
 * if an operand does, or if it is the result of a construct that invocations leave by different
 * exits or at different times. */
#include "back/ir/uniformity.h"

#include "back/ir/edit.h"

/* Each walk carries variation once more round a loop. Shaders need two or three. */
enum { MOST_WALKS = 12 };

/* An open construct. */
typedef struct Level {
    const IrInst *construct;
    struct Level *outer;
    const IrInst *split; /* the branch that sends those who entered it different ways, or null */
} Level;

typedef struct {
    IrModule *module;
    Among among;
    Assumption assumption;
    const IrDecoration *group_size; /* null if it is not known */
    Uniformity found;
    Map thinned_loops; /* from a loop to the branch that takes some invocations out of it */
} Analysis;

static bool varies(const Analysis *a, const IrInst *value)
{
    return ir_varies(&a->found, value);
}

static void let_vary(Analysis *a, const IrInst *value)
{
    if (varies(a, value))
        return;
    bitset_add(a->module->context, &a->found.varying, value->id);
    a->found.has_converged = false;
}

static uint32_t builtin_of(const IrInst *variable)
{
    const IrDecoration *stated = ir_decoration_of(variable, SpvDecorationBuiltIn);
    return stated && stated->operands.count ? (uint32_t)stated->operands.items[0]->bits
                                            : SpvBuiltInMax;
}

static bool input_varies(const Analysis *a, const IrInst *input)
{
    switch (builtin_of(input)) {
    case SpvBuiltInBaseInstance:
    case SpvBuiltInBaseVertex:
    case SpvBuiltInDeviceIndex:
    case SpvBuiltInDrawIndex:
    case SpvBuiltInLaunchSizeKHR:
    case SpvBuiltInNumSubgroups:
    case SpvBuiltInNumWorkgroups:
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInViewIndex:
    case SpvBuiltInWorkgroupId: return false;
    case SpvBuiltInSubgroupId: return a->among == AMONG_GROUP;
    case SpvBuiltInFrontFacing:
    case SpvBuiltInLayer:
    case SpvBuiltInPrimitiveId:
    case SpvBuiltInSampleId:
    case SpvBuiltInViewportIndex: return a->among != AMONG_QUAD;
    default: return a->among != AMONG_QUAD || !(input->flags & IR_FLAT);
    }
}

static bool global_varies(const Analysis *a, const IrInst *global)
{
    switch (global->op == SpvOpVariable ? global->type->storage : SpvStorageClassMax) {
    case SpvStorageClassInput: return input_varies(a, global);
    case SpvStorageClassOutput:
    case SpvStorageClassPrivate:
        return a->assumption == ASSUME_VARYING && !(global->flags & IR_PURE);
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassHitAttributeKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassRayPayloadKHR: return true;
    default: return false;
    }
}

/* Whether it gives a thread's number along an axis on which its group is one thread wide. */
static bool is_flat_axis(const Analysis *a, const IrInst *inst)
{
    const IrInst *vector = inst->args[0];
    uint32_t builtin = builtin_of(vector->op == SpvOpLoad ? vector->args[0] : vector);
    const IrInst *axis = inst->args[1];
    return (builtin == SpvBuiltInGlobalInvocationId || builtin == SpvBuiltInLocalInvocationId) &&
           (axis->op == IR_LITERAL || axis->op == SpvOpConstant) && a->group_size &&
           axis->bits < a->group_size->operands.count &&
           a->group_size->operands.items[axis->bits]->bits == 1;
}

static bool any_argument_varies(const Analysis *a, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (varies(a, inst->args[i]))
            return true;
    }
    return false;
}

static bool wave_result_varies(const Analysis *a, const IrInst *inst)
{
    bool differs_by_wave = a->among == AMONG_GROUP && any_argument_varies(a, inst);
    switch (inst->op) {
    case SpvOpGroupNonUniformElect: return true;
    case SpvOpGroupNonUniformPartitionNV:
    case SpvOpGroupNonUniformQuadSwap: return any_argument_varies(a, inst);
    case SpvOpGroupNonUniformQuadBroadcast:
        return a->among != AMONG_QUAD && any_argument_varies(a, inst);
    case SpvOpGroupNonUniformShuffle: return differs_by_wave || varies(a, inst->args[2]);
    default: break;
    }
    bool has_operation =
        inst->op == SpvOpGroupNonUniformBallotBitCount || op_is(inst->op, OP_WAVE_ARITHMETIC);
    return differs_by_wave || (has_operation && inst->args[1]->bits != SpvGroupOperationReduce);
}

static bool result_varies(const Analysis *a, const IrInst *inst)
{
    OpTraits traits = op_traits(inst->op);
    if (traits & OP_WAVE)
        return wave_result_varies(a, inst);
    if ((inst->op == SpvOpCompositeExtract || inst->op == SpvOpAccessChain) &&
        is_flat_axis(a, inst))
        return false;
    if ((inst->op == SpvOpFunctionCall || inst->op == IR_INLINE) && a->assumption == ASSUME_VARYING)
        return true;
    return traits & OP_ATOMIC || inst->op == SpvOpReadClockKHR ||
           inst->op == SpvOpIsHelperInvocationEXT || any_argument_varies(a, inst);
}

/* An invocation's own variables vary as a whole once anything that varies is written to them. */
static void spoil_variables(Analysis *a, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const IrInst *root = ir_pointer_root(inst->args[i]);
        if (is_local(root) ||
            (root->op == SpvOpVariable && root->type->storage == SpvStorageClassPrivate))
            let_vary(a, root);
    }
}

static void pass_on(Analysis *a, const IrInst *giver, const IrList *receivers, bool is_split)
{
    VEC_FOR (i, receivers) {
        if (is_split || varies(a, giver->args[i]))
            let_vary(a, receivers->items[i]);
    }
}

static void thin_loop(Analysis *a, const IrInst *loop, const IrInst *branch)
{
    if (map_get(&a->thinned_loops, loop))
        return;
    map_put(a->module->context, &a->thinned_loops, loop, branch);
    a->found.has_converged = false;
}

static void follow_exit(Analysis *a, const IrInst *exit, Level *level)
{
    const IrInst *split = NULL;
    for (; level; level = level->outer) {
        if (split && level->construct->op == IR_LOOP)
            thin_loop(a, level->construct, split);
        split = split ? split : level->split;
        if (level->construct == exit->target) {
            level->split = level->split ? level->split : split;
            break;
        }
    }
    pass_on(a, exit, &exit->target->construct->results, split != NULL);
}

static const IrInst *cause_at(const Analysis *a, const Level *level)
{
    for (; level; level = level->outer) {
        const IrInst *cause = level->split;
        if (!cause && level->construct->op == IR_LOOP)
            cause = map_get(&a->thinned_loops, level->construct);
        if (cause)
            return cause;
    }
    return NULL;
}

static void spread(Analysis *a, const IrRegion *region, Level *level);

static void spread_in_construct(Analysis *a, const IrInst *inst, Level *outer)
{
    Level level = {.construct = inst, .outer = outer};
    if (inst->op == IR_LOOP)
        pass_on(a, inst, &inst->construct->parameters, false);
    else if (any_argument_varies(a, inst))
        level.split = inst;
    IR_FOR_REGIONS (region, inst)
        spread(a, region, &level);
}

static void spread(Analysis *a, const IrRegion *region, Level *level)
{
    const IrInst *cause = cause_at(a, level);
    IR_FOR (inst, region) {
        a->found.causes[inst->id] = cause;
        if (ir_is_construct(inst)) {
            spread_in_construct(a, inst, level);
            cause = cause_at(a, level);
        } else if (inst->op == IR_EXIT) {
            follow_exit(a, inst, level);
        } else if (inst->op == IR_REPEAT) {
            pass_on(a, inst, &inst->target->construct->parameters, false);
        } else {
            bool is_varying = varies(a, inst) || result_varies(a, inst);
            if (is_varying)
                let_vary(a, inst);
            if ((is_varying || cause) && ir_effect(inst) == EFFECT_CHANGES)
                spoil_variables(a, inst);
        }
    }
}

Uniformity ir_uniformity(IrModule *m, IrFunction *function, Among among, Assumption assumption)
{
    Analysis a = {.module = m, .among = among, .assumption = assumption};
    a.found.causes = NEW_ARRAY(m->context, const IrInst *, m->inst_count);
    VEC_FOR (i, &m->entries) {
        if (m->entries.items[i]->function == function)
            a.group_size =
                ir_find_decoration(&m->entries.items[i]->modes, SpvExecutionModeLocalSize);
    }
    VEC_FOR (i, &m->globals) {
        if (global_varies(&a, m->globals.items[i]))
            let_vary(&a, m->globals.items[i]);
    }
    for (uint32_t i = 0; assumption == ASSUME_VARYING && i < function->parameters.count; i++)
        let_vary(&a, function->parameters.items[i]);

    for (uint32_t walk = 0; walk < MOST_WALKS && !a.found.has_converged; walk++) {
        a.found.has_converged = true;
        spread(&a, &function->body, NULL);
    }
    return a.found;
}
