/* Carries IR_NON_UNIFORM forwards from each index that NonUniformResourceIndex marked.
 *
 * One walk in program order flags all that is computed from a flagged value. But an index can also
 * get to code that the walk has passed, through a "carrier": a local or static variable, a
 * parameter of a loop or a function, or a function's result. A carrier is flagged as a whole, and
 * the code is walked again until no new carrier is flagged. */
#include "back/passes/interprocedural/interprocedural.h"
#include "back/passes/pass.h"

/* After this many walks every carrier is flagged, which is safe and keeps the time linear. */
enum { MOST_CAREFUL_WALKS = 8 };

typedef struct {
    IrFunction *function;
    bool flags_all_carriers;
    bool has_new_carrier;
} Spreader;

static bool is_non_uniform(const IrInst *inst)
{
    return inst->flags & IR_NON_UNIFORM;
}

/* Flags a carrier, given by its `flags`, if it receives a non-uniform value. */
static void carry(Spreader *s, uint16_t *flags, bool is_given_index)
{
    if ((is_given_index || s->flags_all_carriers) && !(*flags & IR_NON_UNIFORM)) {
        *flags |= IR_NON_UNIFORM;
        s->has_new_carrier = true;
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

/* Pointers, images and arithmetic take the flag from their operands. Data that is read from a
 * resource does not. */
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

void spread_non_uniform(IrModule *m, const IrFunctions *functions)
{
    Spreader s = {.has_new_carrier =
                      census_has_op(&m->census, SpvOpCopyObject)}; /* which marks an index */
    for (uint32_t walk = 0; s.has_new_carrier; walk++) {
        s = (Spreader){.flags_all_carriers = walk >= MOST_CAREFUL_WALKS};
        VEC_FOR (i, functions) {
            s.function = functions->items[i];
            IR_WALK (at, m, &s.function->body)
                spread(&s, at.inst);
        }
    }
}
