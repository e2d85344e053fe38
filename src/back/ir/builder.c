/* Appending instructions: the general case, composites, memory and constructs. */
#include "back/ir/builder.h"

#include "back/ir/edit.h"
#include "back/ir/effects.h"
#include "back/ir/fold/fold.h"

bool ir_is_reachable(const IrBuilder *b)
{
    return b->before || !b->region->last || !ir_is_terminator(b->region->last);
}

static IrInst *append(IrBuilder *b, uint32_t op, const IrType *type, uint32_t count,
                      IrInst *const *args)
{
    LIMIT_CHECK(b->module->context, INSTRUCTIONS, b->module->inst_count, b->loc);
    IrInst *inst = ir_new_inst(b->module, op, type, count, args);
    inst->flags = b->flags;
    inst->loc = b->loc;
    inst->scope = b->scope;
    if (ir_is_reachable(b))
        ir_place(b->region, b->before, inst);
    return inst;
}

/* The instruction is first folded as a draft on the stack, so that one which folds away is never
 * allocated. */
IrInst *ir_emit(IrBuilder *b, uint32_t op, const IrType *type, uint32_t count, IrInst *const *args)
{
    IrInst draft = {.op = (uint16_t)op, .flags = b->flags, .type = type, .arg_count = count};
    draft.args = (IrInst **)args;
    IrInst *value = ir_fold_away(b->module, &draft);
    return value ? value : append(b, draft.op, type, draft.arg_count, draft.args);
}

IrInst *ir_glsl(IrBuilder *b, uint32_t op, const IrType *type, uint32_t count, IrInst *const *args)
{
    IrInst *all[4] = {ir_literal(b->module, op)};
    assert(count < COUNT_OF(all));
    for (uint32_t i = 0; i < count; i++)
        all[i + 1] = args[i];
    bool interpolates = op == GLSLstd450InterpolateAtCentroid ||
                        op == GLSLstd450InterpolateAtSample || op == GLSLstd450InterpolateAtOffset;
    return ir_emit(b, interpolates ? IR_INTERPOLATE : IR_GLSL, type, count + 1, all);
}

IrInst *ir_refuse(IrBuilder *b, const IrType *type, const char *message)
{
    IrInst *refusal = ir_emit(b, IR_REFUSAL, type, IR_NO_ARGS);
    refusal->text = name_of(b->module->context, message);
    return refusal;
}

IrInst *ir_non_uniform(IrBuilder *b, IrInst *index)
{
    IrInst *copy = ir_emit(b, SpvOpCopyObject, index->type, IR_ARGS(index));
    copy->flags |= IR_NON_UNIFORM;
    return copy;
}

static bool is_scalar(const IrType *type)
{
    return ir_is_scalar_or_vector(type) && type->op != SpvOpTypeVector;
}

IrInst *ir_construct(IrBuilder *b, const IrType *type, uint32_t count, IrInst *const *parts)
{
    if (count == 1 && parts[0]->type == type)
        return parts[0];
    return ir_emit(b, SpvOpCompositeConstruct, type, count, parts);
}

IrInst *ir_splat(IrBuilder *b, IrInst *scalar, uint32_t count)
{
    const IrType *type = ir_vector_type(b->module, scalar->type->format, count);
    return ir_construct(b, type, count, ir_repeat(b->module, scalar, count));
}

IrInst *ir_extract(IrBuilder *b, IrInst *composite, uint32_t index)
{
    if (is_scalar(composite->type))
        return composite;
    return ir_emit(b, SpvOpCompositeExtract, ir_part_type(composite->type, index),
                   IR_ARGS(composite, ir_literal(b->module, index)));
}

IrInst *ir_insert(IrBuilder *b, IrInst *composite, uint32_t index, IrInst *part)
{
    if (is_scalar(composite->type))
        return part;
    return ir_emit(b, SpvOpCompositeInsert, composite->type,
                   IR_ARGS(part, composite, ir_literal(b->module, index)));
}

IrInst *ir_swizzle(IrBuilder *b, IrInst *vector, uint32_t count, const uint8_t *components)
{
    if (count == 1 || is_scalar(vector->type))
        return ir_splat(b, ir_extract(b, vector, components[0]), count);

    IrInst *args[6] = {vector, vector};
    for (uint32_t i = 0; i < count; i++)
        args[2 + i] = ir_literal(b->module, components[i]);
    const IrType *type = ir_vector_type(b->module, vector->type->format, count);
    return ir_emit(b, SpvOpVectorShuffle, type, 2 + count, args);
}

IrInst *ir_slice(IrBuilder *b, IrInst *vector, uint32_t start, uint32_t count)
{
    static const uint8_t in_order[] = {0, 1, 2, 3};
    return ir_swizzle(b, vector, count, in_order + start);
}

IrInst *ir_local(IrBuilder *b, const IrType *type, const Name *name)
{
    IrModule *m = b->module;
    const IrType *pointer = ir_pointer_type(m, SpvStorageClassFunction, type);
    LIMIT_CHECK(m->context, INSTRUCTIONS, m->inst_count, b->loc);
    IrInst *local = ir_new_inst(m, SpvOpVariable, pointer, IR_NO_ARGS);
    local->loc = b->loc;
    local->scope = b->scope;
    if (name)
        ir_details(m, local)->name = name;
    VEC_PUSH(m->context, &b->function->locals, local);
    return local;
}

IrInst *ir_access(IrBuilder *b, IrInst *pointer, IrInst *index)
{
    const IrType *whole = pointer->type->element;
    if (is_scalar(whole))
        return pointer;
    const IrType *part =
        ir_part_type(whole, index->op == SpvOpConstant ? (uint32_t)index->bits : 0);
    return ir_emit(b, SpvOpAccessChain, ir_pointer_type(b->module, pointer->type->storage, part),
                   IR_ARGS(pointer, index));
}

IrInst *ir_load(IrBuilder *b, IrInst *pointer)
{
    return ir_emit(b, SpvOpLoad, pointer->type->element, 1, &pointer);
}

void ir_store(IrBuilder *b, IrInst *pointer, IrInst *value)
{
    assert(pointer->type->element == value->type);
    ir_emit(b, SpvOpStore, NULL, IR_ARGS(pointer, value));
}

IrOpen ir_open(IrBuilder *b, uint32_t op, IrInst *argument)
{
    b->depth++;
    LIMIT_CHECK(b->module->context, CONSTRUCT_DEPTH, b->depth, b->loc);
    IrInst *inst = ir_emit(b, op, NULL, argument != NULL, &argument);
    inst->construct = NEW(b->module->context, IrConstruct);
    b->region->construct_count++;
    return (IrOpen){inst, b->region, b->before};
}

static void finish_region(IrBuilder *b, const IrOpen *open)
{
    if (!open->inst->construct->regions.count)
        return;
    b->region->is_finished = true;
    if (ir_is_reachable(b))
        ir_emit(b, open->inst->op == IR_LOOP ? IR_REPEAT : IR_EXIT, NULL, IR_NO_ARGS)->target =
            open->inst;
}

IrRegion *ir_enter(IrBuilder *b, IrOpen *open)
{
    finish_region(b, open);
    b->region = ir_add_region(b->module, open->inst);
    b->region->loop = open->inst->op == IR_LOOP ? open->inst : open->outer->loop;
    b->before = NULL;
    return b->region;
}

void ir_close(IrBuilder *b, IrOpen *open)
{
    while (open->inst->construct->regions.count < (open->inst->op == IR_IF ? 2U : 1U))
        ir_enter(b, open);
    finish_region(b, open);
    b->region = open->outer;
    b->before = open->before;
    b->depth--;
}

void ir_exit(IrBuilder *b, IrInst *construct)
{
    ir_emit(b, IR_EXIT, NULL, IR_NO_ARGS)->target = construct;
}

IrCount ir_open_count(IrBuilder *b, IrInst *count)
{
    IrInst *zero = ir_uint(b->module, 0);
    IrCount counting = {.loop = ir_open(b, IR_LOOP, zero)};
    counting.index = ir_add_loop_parameter(b->module, counting.loop.inst, zero->type);
    ir_enter(b, &counting.loop);
    IrOpen done = ir_open(b, IR_IF, ir_binary(b, OPERATOR_EQUAL, counting.index, count));
    ir_enter(b, &done);
    ir_exit(b, counting.loop.inst);
    ir_close(b, &done);
    return counting;
}

void ir_close_count(IrBuilder *b, IrCount *counting)
{
    IrInst *next = ir_binary(b, OPERATOR_ADD, counting->index, ir_uint(b->module, 1));
    ir_emit(b, IR_REPEAT, NULL, IR_ARGS(next))->target = counting->loop.inst;
    ir_close(b, &counting->loop);
}
