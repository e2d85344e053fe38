/* Appends instructions to a region, folding what it can, so any result may be a constant or an
 * earlier value. After a terminator, what is built is dropped: callers need not check. */
#pragma once

#include "back/ir/module.h"

typedef struct {
    IrModule *module;
    IrFunction *function;
    IrRegion *region;
    IrInst *before; /* where in the region to insert; null for its end */
    /* Given to each instruction that is built. */
    Loc loc;
    uint32_t scope;
    uint16_t flags;

    uint16_t depth; /* of the open constructs */
} IrBuilder;

/* Use as `ir_emit(b, SpvOpFAdd, type, IR_ARGS(x, y))`. The type is null if there is no result. */
IrInst *ir_emit(IrBuilder *b, uint32_t op, const IrType *type, uint32_t count, IrInst *const *args);
IrInst *ir_glsl(IrBuilder *b, uint32_t op, const IrType *type, uint32_t count, IrInst *const *args);
/* Makes a refusal, which stands for code that cannot be compiled. Its message becomes an error only
 * if the refusal survives `dead`: that is, if it is reachable and, when it has a type, used. */
IrInst *ir_refuse(IrBuilder *b, const IrType *type, const char *message);

/* One of HLSL's unary operators, on a scalar or a vector; the type chooses the opcode. */
IrInst *ir_unary(IrBuilder *b, Operator op, IrInst *operand);
/* One of HLSL's binary operators, on scalars or vectors of one type. A shift's count may have
 * another format, and is taken modulo the width. */
IrInst *ir_binary(IrBuilder *b, Operator op, IrInst *left, IrInst *right);
/* Turns an OpSRem, which Vulkan leaves undefined for a negative operand, into `a - a / b * b`,
 * which even a specialization constant can compute. The builder stands in front of it. */
void ir_expand_remainder(IrBuilder *b, IrInst *remainder);
/* A scalar or a vector times a scalar of its format. */
IrInst *ir_scale(IrBuilder *b, IrInst *value, IrInst *scalar);
/* Converts each component of a scalar or vector by value, to and from bool too. */
IrInst *ir_convert(IrBuilder *b, IrInst *value, ScalarFormat format);
IrInst *ir_bitcast(IrBuilder *b, IrInst *value, const IrType *type);
/* Selects between values of any type, by a scalar condition or by one for each component. The
 * result is legal in every version of SPIR-V. */
IrInst *ir_select(IrBuilder *b, IrInst *condition, IrInst *if_true, IrInst *if_false);

/* A copy of an index into descriptors, marked as differing between invocations. */
IrInst *ir_non_uniform(IrBuilder *b, IrInst *index);

/* A vector may be constructed of shorter vectors. */
IrInst *ir_construct(IrBuilder *b, const IrType *type, uint32_t count, IrInst *const *parts);
/* A vector with the scalar in each component, or the scalar itself if the count is 1. */
IrInst *ir_splat(IrBuilder *b, IrInst *scalar, uint32_t count);
/* These three take a scalar too, as a vector of one component. */
IrInst *ir_extract(IrBuilder *b, IrInst *composite, uint32_t index);
IrInst *ir_insert(IrBuilder *b, IrInst *composite, uint32_t index, IrInst *part);
IrInst *ir_swizzle(IrBuilder *b, IrInst *vector, uint32_t count, const uint8_t *components);
/* The swizzle of `count` consecutive components. */
IrInst *ir_slice(IrBuilder *b, IrInst *vector, uint32_t start, uint32_t count);

/* A variable of the function, undefined until it is stored to. The name may be null. */
IrInst *ir_local(IrBuilder *b, const IrType *type, const Name *name);
/* A pointer one level into what `pointer` points to. A struct's index is a constant. */
IrInst *ir_access(IrBuilder *b, IrInst *pointer, IrInst *index);
/* The emitter adds Aligned to accesses through a PhysicalStorageBuffer pointer that lack it. */
IrInst *ir_load(IrBuilder *b, IrInst *pointer);
void ir_store(IrBuilder *b, IrInst *pointer, IrInst *value);

/* A construct is built by opening it, entering each of its regions in turn, and closing it:
 *
 *     IrOpen branch = ir_open(b, IR_IF, condition);
 *     ir_enter(b, &branch);    ...what runs if it is true...
 *     ir_enter(b, &branch);    ...and if it is false...
 *     ir_close(b, &branch);
 *
 * A region left without a terminator exits its construct or, in a loop, repeats. An IR_IF's second
 * region may be left out. Values are passed out through locals, which `promote` turns to results.
 */
typedef struct {
    IrInst *inst;
    IrRegion *outer;
    IrInst *before;
} IrOpen;

/* The argument is null for a loop or a block. */
IrOpen ir_open(IrBuilder *b, uint32_t op, IrInst *argument);
IrRegion *ir_enter(IrBuilder *b, IrOpen *open);
void ir_close(IrBuilder *b, IrOpen *open);
void ir_exit(IrBuilder *b, IrInst *construct);
/* False once the region has its terminator. */
bool ir_is_reachable(const IrBuilder *b);

/* A value with more scalars than this is too large to be copied by an instruction for each. */
enum { MOST_UNROLLED_LEAVES = 128 };

/* Whether an array of `count` elements, and of `leaf_count` scalars in all, is copied by a loop. */
static inline bool ir_is_moved_by_loop(uint32_t count, uint64_t leaf_count)
{
    return count > 1 && leaf_count > MOST_UNROLLED_LEAVES;
}

/* A loop whose `index` counts from zero to just below `count`. Its body is what is built between
 * ir_open_count and ir_close_count. */
typedef struct {
    IrOpen loop;
    IrInst *index;
} IrCount;

IrCount ir_open_count(IrBuilder *b, IrInst *count);
void ir_close_count(IrBuilder *b, IrCount *counting);
