/* Divergence: warns of what needs invocations to agree, where they may not. Runs after `dead`, so
 * that only what reaches the module is judged. */
#include "back/ir/uniformity.h"
#include "back/passes/pass.h"

typedef struct {
    IrModule *module;
    IrFunction *function;
    Uniformity among[AMONG_GROUP + 1]; /* each is found when it is first needed */
} Judge;

static const Uniformity *uniformity(Judge *j, Among among)
{
    if (!j->among[among].causes)
        j->among[among] = ir_uniformity(j->module, j->function, among, ASSUME_UNIFORM);
    return &j->among[among];
}

static bool warn_if_apart(Judge *j, const IrWalk *at, Warning warning, Among among,
                          const char *message)
{
    Context *context = j->module->context;
    if (!at->levels.count || !warning_is_on(context, warning, at->inst->loc))
        return false;
    const IrInst *branch = uniformity(j, among)->causes[at->inst->id];
    if (!branch)
        return false;
    diag_warning(context, warning, at->inst->loc, "%s", message);
    diag_note(context, branch->loc, "they may go different ways here");
    return true;
}

static void judge_derivative(Judge *j, const IrWalk *at)
{
    if (warn_if_apart(
            j, at, WARNING_DIVERGENT_DERIVATIVE, AMONG_QUAD,
            "this takes a derivative, which is undefined unless all four of a quad get here"))
        diag_help(j->module->context,
                  "take it before the branch, or sample with 'SampleLevel' or 'SampleGrad'");
}

static void judge_barrier(Judge *j, const IrWalk *at)
{
    warn_if_apart(j, at, WARNING_DIVERGENT_BARRIER, AMONG_GROUP,
                  "every thread of the group must reach this barrier, and some may not");
}

static bool is_descriptor_array(const IrInst *value)
{
    if (value->op != SpvOpVariable || !ir_is_array(value->type->element))
        return false;
    SpvStorageClass storage = value->type->storage;
    return storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassStorageBuffer;
}

static void judge_index(Judge *j, const IrInst *chain)
{
    Context *context = j->module->context;
    const IrInst *index = chain->args[1];
    if (chain->flags & IR_NON_UNIFORM || ir_is_constant(index) ||
        !warning_is_on(context, WARNING_NON_UNIFORM_INDEX, chain->loc) ||
        !ir_varies(uniformity(j, AMONG_WAVE), index))
        return;
    diag_warning(context, WARNING_NON_UNIFORM_INDEX, chain->loc,
                 "the index into '%s' may differ within a wave, and then some lanes use the wrong "
                 "descriptor",
                 chain->args[0]->details->name->text);
    diag_help(context, "wrap the index in 'NonUniformResourceIndex'");
}

bool pass_divergence(IrModule *m, IrFunction *function)
{
    Judge j = {.module = m, .function = function};
    IR_WALK (at, m, &function->body) {
        const IrInst *inst = at.inst;
        if (inst->op == SpvOpControlBarrier)
            judge_barrier(&j, &at);
        else if (inst->op == SpvOpAccessChain && is_descriptor_array(inst->args[0]))
            judge_index(&j, inst);
        else if (at.levels.count && op_is(inst->op, OP_DERIVATIVE))
            judge_derivative(&j, &at);
    }
    return false;
}
