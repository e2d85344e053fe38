/* Changing code that has been built: what the builder and the passes share. */
#pragma once

#include "back/ir/builder.h"
#include "back/ir/effects.h"
#include "back/ir/module.h"
#include "back/ir/walk.h"

/* Inserts an instruction in front of `before`, or at the region's end if that is null. */
static inline void ir_place(IrRegion *region, IrInst *before, IrInst *inst)
{
    inst->next = before;
    inst->prev = before ? before->prev : region->last;
    *(inst->prev ? &inst->prev->next : &region->first) = inst;
    *(before ? &before->prev : &region->last) = inst;
}

/* The instruction keeps its `next`, so a walk can go on from it. */
static inline void ir_remove(IrRegion *region, IrInst *inst)
{
    *(inst->prev ? &inst->prev->next : &region->first) = inst->next;
    *(inst->next ? &inst->next->prev : &region->last) = inst->prev;
}

/* Removes an instruction in favour of a value. Its users still name it, until ir_follow_args is
 * called on them. */
static inline void ir_replace(IrRegion *region, IrInst *inst, IrInst *value)
{
    inst->replacement = value;
    ir_remove(region, inst);
}

/* The value at the end of a chain of replacements. */
static inline IrInst *ir_follow(IrInst *value)
{
    for (; value->replacement; value = value->replacement) {
        if (value->replacement->replacement) /* path halving, as in union-find */
            value->replacement = value->replacement->replacement;
    }
    return value;
}

static inline void ir_follow_args(IrInst *inst)
{
    for (IrInst **arg = inst->args, **end = arg + inst->arg_count; arg < end; arg++) {
        if ((*arg)->replacement)
            *arg = ir_follow(*arg);
    }
}

/* A mark that is greater than every one given before. A pass can thus number instructions, and tell
 * its own marks from older ones, without first clearing them. */
static inline uint32_t ir_next_mark(IrModule *m)
{
    return ++m->mark_count;
}

/* Applies ir_follow_args to everything in the region, however deep. */
void ir_follow_region(IrModule *m, IrRegion *region);
/* Rebuilds the list of exits of each construct in the region. An exit that leaves the region is
 * appended to its target's list, which is not cleared first. */
void ir_find_exits(IrModule *m, IrRegion *region);
/* Moves the instructions from `first` to the end of `from`. */
void ir_move_tail(IrRegion *from, IrInst *first, IrRegion *to, IrInst *before);
/* Drops what follows `last` in its region. */
void ir_truncate(IrRegion *region, IrInst *last);
/* Changes an instruction's opcode and arguments in place, so that its uses stay valid. The
 * arguments are copied into a new array. */
void ir_rewrite(IrModule *m, IrInst *inst, uint32_t op, uint32_t count, IrInst *const *args);
void ir_append_args(IrModule *m, IrInst *inst, uint32_t count, IrInst *const *args);
/* The copy is in no region, and has the same arguments. A construct's copy has no regions yet. */
IrInst *ir_copy(IrModule *m, const IrInst *inst);
IrRegion *ir_add_region(IrModule *m, IrInst *construct);
/* The caller adds an argument to each exit, or to the loop and its repeat. */
IrInst *ir_add_result(IrModule *m, IrInst *construct, const IrType *type);
IrInst *ir_add_loop_parameter(IrModule *m, IrInst *loop, const IrType *type);

/* The flags that at least one of the values has. */
static inline uint16_t ir_flags_of_any(const IrList *values)
{
    uint16_t flags = 0;
    VEC_FOR (i, values)
        flags |= values->items[i]->flags;
    return flags;
}

static inline bool is_local(const IrInst *inst)
{
    return inst->op == SpvOpVariable && inst->type->storage == SpvStorageClassFunction;
}

/* The local that an instruction stores into, or null. */
static inline IrInst *stored_local(const IrInst *inst)
{
    IrInst *root = inst->op == SpvOpStore ? ir_pointer_root(inst->args[0]) : NULL;
    return root && is_local(root) ? root : NULL;
}

/* Whether it is a shared or static variable. No other shader sees these, unless a decoration gives
 * them a meaning. */
static inline bool is_internal(const IrInst *global)
{
    return global->op == SpvOpVariable && !(global->flags & IR_KEEP) &&
           !(global->details && global->details->decorations.count) &&
           (global->type->storage == SpvStorageClassWorkgroup ||
            global->type->storage == SpvStorageClassPrivate);
}

/* As stored_local, but also for a confined variable: one that only this function names. */
static inline IrInst *stored_unseen(const IrInst *inst)
{
    IrInst *root = inst->op == SpvOpStore ? ir_pointer_root(inst->args[0]) : NULL;
    return root && (is_local(root) || (root->details && root->details->is_confined)) ? root : NULL;
}

/* Whether a value of this type refers to data and is no data itself: a pointer to a variable, an
 * image or a sampler. */
static inline bool is_reference(const IrType *type)
{
    if (type->op == SpvOpTypePointer)
        return type->storage != SpvStorageClassPhysicalStorageBuffer;
    return op_is(type->op, OP_DESCRIPTOR_TYPE);
}

/* A builder that inserts in front of an instruction, and gives its source location to what it
 * builds. */
static inline IrBuilder builder_before(IrModule *m, IrRegion *region, IrInst *inst)
{
    return (IrBuilder){
        .module = m, .region = region, .before = inst, .loc = inst->loc, .scope = inst->scope};
}
