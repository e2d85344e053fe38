/* Non-uniform: Vulkan wants NonUniform on the very pointer or image that an access uses, so the
 * flag is carried there from the index that NonUniformResourceIndex marked. On the way the index
 * may lie in an invocation's own variables, each of which is flagged as a whole, and pass through
 * calls. The code is walked until nothing is flagged after a use of it. */
#include "back/passes/pass.h"

/* A walk is needed each time that an index goes backwards in the code. Past this many, whatever can
 * carry one backwards is taken to, which is safe and keeps the time linear. */
enum { MOST_CAREFUL_WALKS = 8 };

typedef struct {
    IrFunction *function;
    bool flags_all_carriers;
    bool is_late; /* something has been flagged whose uses the walk may have passed */
} Spreader;

static bool is_non_uniform(const IrInst *inst)
{
    return inst->flags & IR_NON_UNIFORM;
}

/* A carrier is a variable, a parameter or a function's result. These are its flags. */
static void carry(Spreader *s, uint16_t *flags, bool is_given_index)
{
    if ((is_given_index || s->flags_all_carriers) && !(*flags & IR_NON_UNIFORM)) {
        *flags |= IR_NON_UNIFORM;
        s->is_late = true;
    }
}

static bool is_own_memory(const IrInst *root)
{
    return root->type->op == SpvOpTypePointer && (root->type->storage == SpvStorageClassFunction ||
                                                  root->type->storage == SpvStorageClassPrivate);
}

static void carry_in_memory(Spreader *s, IrInst *pointer, const IrInst *value)
{
    IrInst *root = ir_pointer_root(pointer);
    if (is_own_memory(root))
        carry(s, &root->flags, is_non_uniform(value));
}

static void carry_in_call(Spreader *s, IrInst *call)
{
    const IrFunction *callee = call->args[0]->function;
    VEC_FOR (i, &callee->parameters) {
        IrInst *parameter = callee->parameters.items[i];
        carry(s, &parameter->flags, is_non_uniform(call->args[i + 1]));
        carry_in_memory(s, call->args[i + 1], parameter);
    }
    call->flags |= callee->call_flags & IR_NON_UNIFORM;
}

static void carry_round_loop(Spreader *s, const IrInst *jump, const IrList *parameters)
{
    VEC_FOR (i, parameters)
        carry(s, &parameters->items[i]->flags, is_non_uniform(jump->args[i]));
}

/* References pass it on, and so does arithmetic. Data read from a resource does not. */
static bool passes_flag_on(const IrInst *inst)
{
    if (!inst->type)
        return false;
    if (is_reference(inst->type) || inst->op == SpvOpCopyObject || ir_only_computes(inst))
        return true;
    const IrInst *root = inst->op == SpvOpLoad ? ir_pointer_root(inst->args[0]) : NULL;
    return root && is_own_memory(root) && is_non_uniform(root);
}

static void pass_on(IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (is_non_uniform(inst->args[i]) && inst->op == IR_EXIT)
            inst->target->construct->results.items[i]->flags |= IR_NON_UNIFORM;
        else if (is_non_uniform(inst->args[i]) && passes_flag_on(inst))
            inst->flags |= IR_NON_UNIFORM;
    }
}

static void spread(Spreader *s, IrInst *inst)
{
    switch (inst->op) {
    case SpvOpStore: carry_in_memory(s, inst->args[0], inst->args[1]); break;
    case SpvOpFunctionCall: carry_in_call(s, inst); break;
    case SpvOpReturnValue: carry(s, &s->function->call_flags, is_non_uniform(inst->args[0])); break;
    case IR_LOOP: carry_round_loop(s, inst, &inst->construct->parameters); break;
    case IR_REPEAT: carry_round_loop(s, inst, &inst->target->construct->parameters); break;
    default: pass_on(inst);
    }
}

static void spread_among(IrModule *m, uint32_t count, IrFunction *const *functions)
{
    Spreader s = {.is_late = true};
    for (uint32_t walk = 0; s.is_late; walk++) {
        s = (Spreader){.flags_all_carriers = walk >= MOST_CAREFUL_WALKS};
        for (uint32_t i = 0; i < count; i++) {
            s.function = functions[i];
            IR_WALK (at, m, &s.function->body)
                spread(&s, at.inst);
        }
    }
}

void pass_non_uniform_calls(IrModule *m, const IrFunctions *functions)
{
    uint16_t flag = 0;
    VEC_FOR (i, functions)
        flag |= functions->items[i]->census.flags & IR_NON_UNIFORM;
    VEC_FOR (i, functions)
        functions->items[i]->census.flags |= flag;
    if (flag)
        spread_among(m, functions->count, functions->items);
}

void pass_non_uniform(IrModule *m, IrFunction *function)
{
    if (function->census.flags & IR_NON_UNIFORM)
        spread_among(m, 1, &function);
}
