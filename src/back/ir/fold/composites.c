/* Folds the instructions that build composites and take them apart.
 *
 * Each component of a vector is traced back, through constructs, inserts and shuffles, to where it
 * was computed. The vector is then rebuilt from those origins with one instruction, if one is
 * enough. So `float3(v.z, v.y, v.x)` becomes a shuffle of `v`, and `float2(a, b).y` becomes `b`. */
#include "back/ir/edit.h"
#include "back/ir/fold/fold.h"

/* Keeps a fold's cost constant, however long a chain of inserts is. */
enum { MOST_STEPS = 16 };

/* Where a component comes from: a scalar value, a component of another vector, or both, when the
 * scalar was extracted from that vector. With neither, the component is undefined. */
typedef struct {
    IrInst *scalar;
    IrInst *vector;
    uint32_t index; /* in the vector */
} ComponentOrigin;

static uint32_t literal_at(const IrInst *inst, uint32_t index)
{
    return (uint32_t)inst->args[index]->bits;
}

static ComponentOrigin from_scalar(IrInst *scalar)
{
    if (scalar->op == SpvOpUndef)
        return (ComponentOrigin){0};
    if (scalar->op == SpvOpCompositeExtract && scalar->arg_count == 2 &&
        scalar->args[0]->type->op == SpvOpTypeVector && !scalar->args[0]->type->is_inline)
        return (ComponentOrigin){scalar, scalar->args[0], literal_at(scalar, 1)};
    return (ComponentOrigin){.scalar = scalar};
}

static inline ComponentOrigin trace(IrInst *value, uint32_t index, uint32_t steps)
{
    for (; value->type->op == SpvOpTypeVector; steps--) {
        IrInst **args = value->args;
        if (value->op == SpvOpUndef)
            return (ComponentOrigin){0};
        if (!steps)
            return (ComponentOrigin){.vector = value, .index = index};

        if (value->op == SpvOpCompositeConstruct || value->op == SpvOpConstantComposite) {
            for (; index >= ir_component_count((*args)->type); args++)
                index -= ir_component_count((*args)->type);
            value = *args;
        } else if (value->op == SpvOpCompositeInsert) {
            value = args[literal_at(value, 2) == index ? 0 : 1];
        } else if (value->op == SpvOpVectorShuffle) {
            uint32_t first_count = args[0]->type->count;
            index = literal_at(value, 2 + index);
            if (index == UINT32_MAX)
                return (ComponentOrigin){0};
            value = args[index >= first_count];
            index -= index >= first_count ? first_count : 0;
        } else {
            return (ComponentOrigin){.vector = value, .index = index};
        }
    }
    return from_scalar(value);
}

static bool is_constant(const ComponentOrigin *component)
{
    return !component->vector && (!component->scalar || component->scalar->op == SpvOpConstant);
}

/* A vector with the constant components in their places, and zeros in the others. */
static IrInst *gather_constants(IrModule *m, const IrType *type, const ComponentOrigin *components)
{
    IrInst *parts[4];
    for (uint32_t i = 0; i < type->count; i++) {
        bool is_given = is_constant(&components[i]) && components[i].scalar;
        parts[i] = is_given ? components[i].scalar : ir_zero(m, type->element);
    }
    return ir_constant_composite(m, type, parts);
}

/* Whether the components from `start` on begin with the whole of one vector. */
static bool begins_whole_vector(const ComponentOrigin *components, uint32_t start, uint32_t count)
{
    const IrInst *vector = components[start].vector;
    if (!vector || start + vector->type->count > count)
        return false;
    for (uint32_t i = 0; i < vector->type->count; i++) {
        if (components[start + i].vector != vector || components[start + i].index != i)
            return false;
    }
    return true;
}

/* Rewrites the instruction, unless it already has this form. */
static void change(IrModule *m, IrInst *inst, uint32_t op, uint32_t count, IrInst *const *args)
{
    bool is_same = inst->op == op && inst->arg_count == count;
    for (uint32_t i = 0; is_same && i < count; i++)
        is_same = inst->args[i] == args[i];
    if (!is_same)
        ir_rewrite(m, inst, op, count, args);
}

/* Tries to rebuild the vector as a construct of whole vectors and scalars. `may_extract` also
 * allows scalars that were extracted from vectors. */
static bool as_construct(IrModule *m, IrInst *inst, const ComponentOrigin *components,
                         bool may_extract)
{
    IrInst *parts[4];
    uint32_t count = 0;
    for (uint32_t i = 0; i < inst->type->count; i += ir_component_count(parts[count++]->type)) {
        const ComponentOrigin *next = &components[i];
        if (begins_whole_vector(components, i, inst->type->count))
            parts[count] = next->vector;
        else if (next->vector && !(may_extract && next->scalar))
            return false;
        else
            parts[count] = next->scalar ? next->scalar : ir_zero(m, inst->type->element);
    }
    change(m, inst, SpvOpCompositeConstruct, count, parts);
    return true;
}

/* Tries to rebuild the vector as a shuffle of at most two vectors. All its constant components
 * together count as one of them. */
static bool as_shuffle(IrModule *m, IrInst *inst, const ComponentOrigin *components)
{
    IrInst *args[6] = {0};
    for (uint32_t i = 0; i < inst->type->count; i++) {
        ComponentOrigin next = components[i];
        if (!next.vector && !next.scalar) {
            args[2 + i] = ir_literal(m, 0);
            continue;
        }
        if (is_constant(&next))
            next = (ComponentOrigin){.vector = gather_constants(m, inst->type, components),
                                     .index = i};
        uint32_t side = args[0] && args[0] != next.vector;
        if (!next.vector || (args[side] && args[side] != next.vector))
            return false;
        args[side] = next.vector;
        args[2 + i] = ir_literal(m, next.index + (side ? args[0]->type->count : 0));
    }
    if (!args[1])
        args[1] = args[0];
    change(m, inst, SpvOpVectorShuffle, 2 + inst->type->count, args);
    return true;
}

static IrInst *fold_vector(IrModule *m, IrInst *inst)
{
    const IrType *type = inst->type;
    ComponentOrigin components[4];
    IrInst *source = NULL;
    bool is_all_constant = true;
    bool is_copy = true;
    for (uint32_t i = 0; i < type->count; i++) {
        ComponentOrigin next = components[i] = trace(inst, i, MOST_STEPS);
        is_all_constant &= is_constant(&next);
        if (!next.vector && !next.scalar) {
            /* Each rule below would give the undefined component some value. */
            if (m->context->options->keeps_faults)
                return NULL;
            continue;
        }
        source = source ? source : next.vector;
        is_copy &= next.vector && next.vector == source && next.index == i && source->type == type;
    }
    if (is_copy)
        return source ? source : ir_undefined(m, type);
    if (is_all_constant)
        return gather_constants(m, type, components);
    if (!as_construct(m, inst, components, false) && !as_shuffle(m, inst, components))
        as_construct(m, inst, components, true);
    return NULL;
}

static IrInst *extract_component(IrModule *m, IrInst *inst)
{
    ComponentOrigin found = trace(inst->args[0], literal_at(inst, 1), MOST_STEPS);
    if (found.scalar)
        return found.scalar;
    if (!found.vector)
        return ir_undefined(m, inst->type);
    change(m, inst, SpvOpCompositeExtract, IR_ARGS(found.vector, ir_literal(m, found.index)));
    return NULL;
}

static IrInst *fold_extract(IrModule *m, IrInst *inst)
{
    IrInst *whole = inst->args[0];
    if (inst->arg_count != 2 || whole->type->is_inline)
        return NULL;
    uint32_t index = literal_at(inst, 1);
    if (whole->type->op != SpvOpTypeStruct && index >= whole->type->count)
        return ir_undefined(m, inst->type);
    if (whole->type->op == SpvOpTypeVector)
        return extract_component(m, inst);

    /* A handle must be traced however long the chain is, since `resolve` cannot see into
     * composites. */
    for (uint32_t steps = 0; whole->op == SpvOpCompositeInsert && whole->arg_count == 3 &&
                             (steps < MOST_STEPS || whole->type->holds_handle);
         steps++) {
        if (whole->args[2] == inst->args[1])
            return whole->args[0];
        whole = whole->args[1];
    }
    switch (whole->op) {
    case SpvOpCompositeConstruct:
    case SpvOpConstantComposite: return whole->args[index];
    case SpvOpConstantNull: return ir_zero(m, inst->type);
    case SpvOpUndef: return ir_undefined(m, inst->type);
    default: change(m, inst, SpvOpCompositeExtract, IR_ARGS(whole, inst->args[1])); return NULL;
    }
}

/* Folds the construction of a long vector, a matrix, an array or a struct: to a constant, or to the
 * value that all its parts were extracted from. */
static IrInst *fold_construct(IrModule *m, IrInst *inst)
{
    if (inst->arg_count != inst->type->count)
        return NULL;
    if (!inst->arg_count)
        return ir_zero(m, inst->type);

    IrInst *source = inst->args[0]->op == SpvOpCompositeExtract ? inst->args[0]->args[0] : NULL;
    bool is_copy = source && source->type == inst->type;
    bool is_all_constant = true;
    for (uint32_t i = 0; i < inst->arg_count && (is_copy || is_all_constant); i++) {
        const IrInst *part = inst->args[i];
        is_all_constant &= ir_is_constant(part);
        is_copy &= part->op == SpvOpCompositeExtract && part->arg_count == 2 &&
                   part->args[0] == source && literal_at(part, 1) == i;
    }
    if (is_all_constant)
        return ir_constant_composite(m, inst->type, inst->args);
    return is_copy ? source : NULL;
}

/* The index is the last argument. Out of range, either instruction's result is undefined. */
static IrInst *fold_dynamic(IrModule *m, IrInst *inst)
{
    IrInst *vector = inst->args[0];
    IrInst *index = inst->args[inst->arg_count - 1];
    if (index->op != SpvOpConstant || vector->type->is_inline)
        return NULL;
    bool is_extract = inst->op == SpvOpVectorExtractDynamic;
    if (index->bits >= vector->type->count && m->context->options->keeps_faults)
        return NULL;
    if (index->bits >= vector->type->count)
        return is_extract ? ir_undefined(m, inst->type) : vector;

    IrInst *literal = ir_literal(m, (uint32_t)index->bits);
    if (is_extract)
        ir_rewrite(m, inst, SpvOpCompositeExtract, IR_ARGS(vector, literal));
    else
        ir_rewrite(m, inst, SpvOpCompositeInsert, IR_ARGS(inst->args[1], vector, literal));
    return ir_fold_composites(m, inst);
}

IrInst *ir_fold_composites(IrModule *m, IrInst *inst)
{
    if (inst->op == SpvOpVectorExtractDynamic || inst->op == SpvOpVectorInsertDynamic)
        return fold_dynamic(m, inst);
    if (inst->op == SpvOpCompositeExtract)
        return fold_extract(m, inst);
    if (inst->type->op == SpvOpTypeVector && !ir_is_long_vector(inst->type))
        return fold_vector(m, inst);
    return inst->op == SpvOpCompositeConstruct ? fold_construct(m, inst) : NULL;
}
