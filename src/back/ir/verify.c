/* Checks the rules that ir.h states, and stops the program at the first that is broken. */
#include "back/ir/edit.h"
#include "back/ir/effects.h"
#include "back/ir/interned.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const IrModule *module;
    BitSet *visible; /* the ids of the values in scope, and of the open constructs */
} Verifier;

static void require(const Verifier *v, bool holds, const IrInst *inst, const char *rule)
{
    if (holds)
        return;
    Position position = source_position(v->module->context, inst ? inst->loc : NO_LOC);
    (void)fprintf(stderr, "%s:%u: internal error: IR opcode %u breaks the rule that %s\n",
                  position.path ? position.path : "", position.line, inst ? inst->op : 0U, rule);
    abort();
}

static void show(Verifier *v, const IrInst *inst)
{
    bitset_add(v->module->context, v->visible, inst->id);
}

static void hide(Verifier *v, const IrInst *inst)
{
    if (bitset_has(v->visible, inst->id))
        v->visible->items[inst->id / 64] ^= (uint64_t)1 << (inst->id % 64);
}

static void for_list(Verifier *v, const IrList *list, void action(Verifier *, const IrInst *))
{
    VEC_FOR (i, list)
        action(v, list->items[i]);
}

static void verify_args(const Verifier *v, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const IrInst *arg = inst->args[i];
        require(v, arg && !arg->replacement, inst, "arguments are present and not replaced");
        require(v, (ir_is_placeless(arg) && !is_local(arg)) || bitset_has(v->visible, arg->id),
                inst, "arguments are visible");
        require(v, !ir_only_computes(inst) || ir_pointer_root(inst->args[i])->op != SpvOpVariable,
                inst, "a computation takes no pointer into a variable");
    }
    const char *rule = ir_broken_type_rule(inst);
    require(v, !rule, inst, rule);
}

static bool is_in_census(const IrCensus *census, const IrInst *inst)
{
    return census_has_op(census, inst->op) &&
           (census->has_precise || !(inst->flags & IR_PRECISE)) &&
           (census_has_op(census, SpvOpCopyObject) || !(inst->flags & IR_NON_UNIFORM));
}

static void verify_passed(const Verifier *v, const IrInst *inst, const IrList *receivers)
{
    require(v, inst->arg_count == receivers->count, inst, "each result or parameter gets a value");
    VEC_FOR (i, receivers)
        require(v, inst->args[i]->type == receivers->items[i]->type, inst,
                "a result or parameter gets a value of its type");
}

static void verify_jump(const Verifier *v, const IrInst *inst, const IrInst *owner)
{
    const IrInst *target = inst->target;
    require(v, target && bitset_has(v->visible, target->id), inst, "an exit is inside its target");
    if (inst->op == IR_REPEAT) {
        require(v, target == owner && target->op == IR_LOOP, inst, "a repeat ends its own loop");
        verify_passed(v, inst, &target->construct->parameters);
    } else {
        require(v, target == owner || target->op != IR_IF, inst, "an exit names only its own if");
        verify_passed(v, inst, &target->construct->results);
    }
}

static void verify_region(Verifier *v, const IrRegion *region, const IrInst *owner);

static void verify_construct(Verifier *v, const IrInst *inst)
{
    const IrConstruct *construct = inst->construct;
    uint32_t count = construct->regions.count;
    require(v, inst->op == IR_SWITCH ? count > 0 : count == (inst->op == IR_IF ? 2 : 1), inst,
            "a construct has its number of regions");
    if (inst->op == IR_LOOP)
        verify_passed(v, inst, &construct->parameters);

    for_list(v, &construct->parameters, show);
    IR_FOR_REGIONS (region, inst)
        verify_region(v, region, inst);
    for_list(v, &construct->parameters, hide);
    hide(v, inst);
    for_list(v, &construct->results, show);
}

static void verify_region(Verifier *v, const IrRegion *region, const IrInst *owner)
{
    require(v, region->first && !region->first->prev, owner, "a region has a first instruction");
    IR_FOR (inst, region) {
        require(v, inst->next ? inst->next->prev == inst : region->last == inst, inst,
                "instructions are linked both ways");
        require(v, ir_is_terminator(inst) == !inst->next, inst, "one terminator ends a region");
        require(v, is_in_census(&v->module->census, inst), inst, "the census has all that is made");
        verify_args(v, inst);
        show(v, inst);
        if (inst->op == IR_EXIT || inst->op == IR_REPEAT)
            verify_jump(v, inst, owner);
        else if (ir_is_construct(inst))
            verify_construct(v, inst);
    }
    IR_FOR (inst, region) {
        hide(v, inst);
        if (ir_is_construct(inst))
            for_list(v, &inst->construct->results, hide);
    }
}

void ir_verify(const IrModule *module, const IrFunction *function)
{
    Verifier v = {module, &module->interned->visible};
    for_list(&v, &function->parameters, show);
    for_list(&v, &function->locals, show);
    verify_region(&v, &function->body, NULL);
    for_list(&v, &function->parameters, hide);
    for_list(&v, &function->locals, hide);
}

uint32_t ir_fingerprint(const IrModule *module, IrFunction *function)
{
    uint32_t hash = function->locals.count;
    IR_WALK (at, module, &function->body) {
        hash = hash_combine(hash, (uint64_t)at.inst->op << 32 | at.inst->id);
        for (uint32_t i = 0; i < at.inst->arg_count; i++)
            hash = hash_combine(hash, at.inst->args[i]->id);
    }
    return hash;
}

void ir_verify_module(const IrModule *module)
{
#ifdef NDEBUG
    (void)module;
#else
    VEC_FOR (i, &module->functions)
        ir_verify(module, module->functions.items[i]);
#endif
}
