/* Divergence: warns of a barrier or a derivative that only some invocations may reach, and of an
 * index into descriptors that may differ between them without being marked. Runs after `dead`, so
 * that it warns only of code that is in the module. */
#include "back/ir/uniformity.h"
#include "back/passes/pass.h"

typedef struct {
    IrModule *module;
    IrFunction *function;
    Uniformity among[AMONG_COUNT]; /* each is found when it is first needed */
} DivergenceChecker;

static const Uniformity *uniformity(DivergenceChecker *c, Among among)
{
    if (!c->among[among].causes)
        c->among[among] = ir_uniformity(c->module, c->function, among, ASSUME_UNIFORM);
    return &c->among[among];
}

static bool warn_if_divergent(DivergenceChecker *c, const IrWalk *at, Warning warning, Among among,
                              const char *message)
{
    Context *context = c->module->context;
    if (!at->levels.count || !warning_is_on(context, warning, at->inst->loc))
        return false;
    const IrInst *branch = uniformity(c, among)->causes[at->inst->id];
    if (!branch)
        return false;
    diag_warning(context, warning, at->inst->loc, "%s", message);
    diag_note(context, branch->loc, "they may go different ways here");
    return true;
}

static void check_derivative(DivergenceChecker *c, const IrWalk *at)
{
    if (warn_if_divergent(
            c, at, WARNING_DIVERGENT_DERIVATIVE, AMONG_QUAD,
            "this takes a derivative, which is undefined unless all four of a quad get here"))
        diag_help(c->module->context,
                  "take it before the branch, or sample with 'SampleLevel' or 'SampleGrad'");
}

static void check_barrier(DivergenceChecker *c, const IrWalk *at)
{
    warn_if_divergent(c, at, WARNING_DIVERGENT_BARRIER, AMONG_GROUP,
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

static void check_descriptor_index(DivergenceChecker *c, const IrInst *chain)
{
    Context *context = c->module->context;
    const IrInst *index = chain->args[1];
    if (chain->flags & IR_NON_UNIFORM || ir_is_constant(index) ||
        !warning_is_on(context, WARNING_NON_UNIFORM_INDEX, chain->loc) ||
        !ir_varies(uniformity(c, AMONG_WAVE), index))
        return;
    diag_warning(context, WARNING_NON_UNIFORM_INDEX, chain->loc,
                 "the index into '%s' may differ within a wave, and then some lanes use the wrong "
                 "descriptor",
                 chain->args[0]->details->name->text);
    diag_help(context, "wrap the index in 'NonUniformResourceIndex'");
}

bool pass_divergence(IrModule *m, IrFunction *function)
{
    DivergenceChecker c = {.module = m, .function = function};
    IR_WALK (at, m, &function->body) {
        const IrInst *inst = at.inst;
        if (inst->op == SpvOpControlBarrier)
            check_barrier(&c, &at);
        else if (inst->op == SpvOpAccessChain && is_descriptor_array(inst->args[0]))
            check_descriptor_index(&c, inst);
        else if (at.levels.count && op_is(inst->op, OP_DERIVATIVE))
            check_derivative(&c, &at);
    }
    return false;
}
