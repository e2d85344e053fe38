/* Divergence analysis. It starts from the inputs that differ between invocations, and walks the
 * function until it finds nothing new. A value varies if an operand does, or if it is the result of
 * a construct that invocations leave by different exits or in different iterations. */
#include "back/ir/uniformity.h"

#include "back/ir/edit.h"

/* Each walk follows a loop's back edge once more. Shaders need two or three. */
enum { MOST_WALKS = 12 };

/* A construct that the walk is inside. */
typedef struct OpenConstruct {
    const IrInst *construct;
    struct OpenConstruct *outer;
    const IrInst *divergence; /* the branch at which its invocations diverge, or null */
} OpenConstruct;

typedef struct {
    IrModule *module;
    Among among;
    Assumption assumption;
    const IrDecoration *group_size; /* null if it is not known */
    Uniformity found;
    Map divergent_loops; /* from a loop to the branch at which only some invocations leave it */
} UniformityAnalysis;

static bool varies(const UniformityAnalysis *a, const IrInst *value)
{
    return ir_varies(&a->found, value);
}

static void let_vary(UniformityAnalysis *a, const IrInst *value)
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

static bool input_varies(const UniformityAnalysis *a, const IrInst *input)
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

static bool global_varies(const UniformityAnalysis *a, const IrInst *global)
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

/* Whether the instruction takes a component of a thread's id, on an axis along which the group is
 * one thread wide. That component is the same in the whole group. */
static bool is_constant_axis(const UniformityAnalysis *a, const IrInst *inst)
{
    const IrInst *vector = inst->args[0];
    uint32_t builtin = builtin_of(vector->op == SpvOpLoad ? vector->args[0] : vector);
    const IrInst *axis = inst->args[1];
    return (builtin == SpvBuiltInGlobalInvocationId || builtin == SpvBuiltInLocalInvocationId) &&
           (axis->op == IR_LITERAL || axis->op == SpvOpConstant) && a->group_size &&
           axis->bits < a->group_size->operands.count &&
           a->group_size->operands.items[axis->bits]->bits == 1;
}

static bool any_argument_varies(const UniformityAnalysis *a, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (varies(a, inst->args[i]))
            return true;
    }
    return false;
}

static bool wave_result_varies(const UniformityAnalysis *a, const IrInst *inst)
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

static bool result_varies(const UniformityAnalysis *a, const IrInst *inst)
{
    OpTraits traits = op_traits(inst->op);
    if (traits & OP_WAVE)
        return wave_result_varies(a, inst);
    if ((inst->op == SpvOpCompositeExtract || inst->op == SpvOpAccessChain) &&
        is_constant_axis(a, inst))
        return false;
    if ((inst->op == SpvOpFunctionCall || inst->op == IR_INLINE) && a->assumption == ASSUME_VARYING)
        return true;
    return traits & OP_ATOMIC || inst->op == SpvOpReadClockKHR ||
           inst->op == SpvOpIsHelperInvocationEXT || any_argument_varies(a, inst);
}

/* An invocation's own variables vary as a whole once anything that varies is written to them. */
static void let_variables_vary(UniformityAnalysis *a, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const IrInst *root = ir_pointer_root(inst->args[i]);
        if (is_local(root) ||
            (root->op == SpvOpVariable && root->type->storage == SpvStorageClassPrivate))
            let_vary(a, root);
    }
}

/* Results or loop parameters vary if their arguments do, or if only some invocations take the jump.
 */
static void pass_on(UniformityAnalysis *a, const IrInst *jump, const IrList *receivers,
                    bool is_divergent)
{
    VEC_FOR (i, receivers) {
        if (is_divergent || varies(a, jump->args[i]))
            let_vary(a, receivers->items[i]);
    }
}

static void note_divergent_loop(UniformityAnalysis *a, const IrInst *loop, const IrInst *branch)
{
    if (map_get(&a->divergent_loops, loop))
        return;
    map_put(a->module->context, &a->divergent_loops, loop, branch);
    a->found.has_converged = false;
}

/* An exit that only some invocations take makes its target divergent, along with each loop that it
 * leaves on the way. */
static void follow_exit(UniformityAnalysis *a, const IrInst *exit, OpenConstruct *level)
{
    const IrInst *divergence = NULL;
    for (; level; level = level->outer) {
        if (divergence && level->construct->op == IR_LOOP)
            note_divergent_loop(a, level->construct, divergence);
        divergence = divergence ? divergence : level->divergence;
        if (level->construct == exit->target) {
            level->divergence = level->divergence ? level->divergence : divergence;
            break;
        }
    }
    pass_on(a, exit, &exit->target->construct->results, divergence != NULL);
}

/* The innermost branch that keeps some invocations from this point, or null. */
static const IrInst *cause_at(const UniformityAnalysis *a, const OpenConstruct *level)
{
    for (; level; level = level->outer) {
        const IrInst *cause = level->divergence;
        if (!cause && level->construct->op == IR_LOOP)
            cause = map_get(&a->divergent_loops, level->construct);
        if (cause)
            return cause;
    }
    return NULL;
}

static void spread(UniformityAnalysis *a, const IrRegion *region, OpenConstruct *level);

static void spread_in_construct(UniformityAnalysis *a, const IrInst *inst, OpenConstruct *outer)
{
    OpenConstruct level = {.construct = inst, .outer = outer};
    if (inst->op == IR_LOOP)
        pass_on(a, inst, &inst->construct->parameters, false);
    else if (any_argument_varies(a, inst))
        level.divergence = inst;
    IR_FOR_REGIONS (region, inst)
        spread(a, region, &level);
}

static void spread(UniformityAnalysis *a, const IrRegion *region, OpenConstruct *level)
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
                let_variables_vary(a, inst);
        }
    }
}

Uniformity ir_uniformity(IrModule *m, IrFunction *function, Among among, Assumption assumption)
{
    UniformityAnalysis a = {.module = m, .among = among, .assumption = assumption};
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
