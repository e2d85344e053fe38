/* The passes, each in the file of its name, and the little that they share. */
#pragma once

#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/effects.h"

/* Those with a result say whether they may have changed anything. */
bool pass_split(IrModule *m, IrFunction *function);
void pass_promote(IrModule *m, IrFunction *function);
void pass_fold(IrModule *m, IrRegion *region);
bool pass_unroll(IrModule *m, IrFunction *function);
void pass_combine(IrModule *m, IrFunction *function);
void pass_resolve(IrModule *m, IrFunction *function);
bool pass_tails(IrModule *m, IrFunction *function);
void pass_number(IrModule *m, IrFunction *function);
void pass_images(IrModule *m, IrFunction *function);
void pass_precise(IrModule *m, IrFunction *function);
void pass_non_uniform(IrFunction *function);
void pass_dead(IrModule *m, IrFunction *function);
void pass_report(IrModule *m, IrFunction *function);
void pass_exits(IrModule *m, IrFunction *function);

/* In flatten.c. The if's list of exits must be complete. */
void flatten_branch(IrModule *m, IrRegion *region, IrInst *branch);

/* In images.c. Whether it has a texel offset that Vulkan wants constant, and that is not yet. */
bool has_variable_offset(const IrInst *inst);

/* In sources.c. Sets the flag on each root, and on all that decides its value or whether it runs:
 * operands, stores to the locals it reads, and the constructs around it with their exits. */
void flag_sources(IrModule *m, IrFunction *function, uint16_t flag, bool is_root(const IrInst *));

/* Whether any instruction in the region, however deep, passes the test. */
static inline bool region_has(const IrRegion *region, bool test(const IrInst *))
{
    IR_FOR (inst, region) {
        if (test(inst))
            return true;
        if (!ir_is_construct(inst))
            continue;
        IR_FOR_REGIONS (inner, inst) {
            if (region_has(inner, test))
                return true;
        }
    }
    return false;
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

/* A local with an initializer or a decoration has been asked to stay as it is. */
static inline bool is_plain_local(const IrInst *local)
{
    return !local->arg_count && !(local->details && local->details->decorations.count);
}

/* Whether it only leads to data, as a pointer to a variable, an image or a sampler does. */
static inline bool is_reference(const IrType *type)
{
    if (type->op == SpvOpTypePointer)
        return type->storage != SpvStorageClassPhysicalStorageBuffer;
    return (type->op >= SpvOpTypeImage && type->op <= SpvOpTypeSampledImage) ||
           type->op == SpvOpTypeAccelerationStructureKHR;
}

/* Builds in front of an instruction, as if on its line. */
static inline IrBuilder builder_before(IrModule *m, IrRegion *region, IrInst *inst)
{
    return (IrBuilder){
        .module = m, .region = region, .before = inst, .loc = inst->loc, .scope = inst->scope};
}

/* What a pass knows of instructions, found by their marks. One table is in use at a time. */
typedef struct {
    IrModule *module;
    uint32_t base;
    VEC(void *) items;
} Table;

static inline Table table_begin(IrModule *m)
{
    return (Table){.module = m, .base = m->mark_count};
}

static inline void *table_get(const Table *table, const IrInst *inst)
{
    return inst->mark > table->base ? table->items.items[inst->mark - table->base - 1] : NULL;
}

static inline void table_put(Table *table, IrInst *inst, void *item)
{
    inst->mark = ir_next_mark(table->module);
    VEC_PUSH(table->module->context, &table->items, item);
}
