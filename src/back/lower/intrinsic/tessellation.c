/* The Process*TessFactors intrinsics, which SPIR-V lacks. They clamp and round a patch's factors as
 * its partitioning asks, and derive the inside factors from those of the edges. */
#include "back/lower/intrinsic/intrinsic.h"
#include "mapping/collect/entries.h"

typedef struct {
    const char *name;
    uint8_t least, most;
    enum { ROUND_NOT, ROUND_TO_INTEGER, ROUND_TO_POWER } rounding;
} Partitioning;

static const Partitioning partitionings[] = {
    {"integer", 1, 64, ROUND_TO_INTEGER},
    {"pow2", 1, 64, ROUND_TO_POWER},
    {"fractional_even", 2, 64, ROUND_NOT},
    {"fractional_odd", 1, 63, ROUND_NOT},
};

/* Reads the entry's [partitioning], because its execution modes do not tell pow2 from integer. */
static const Partitioning *partitioning_of(const Lowerer *l)
{
    const Attribute *stated = NULL;
    VEC_FOR (i, &l->collected->entries->list) {
        const EntryOrigin *origin = l->collected->entries->list.items[i];
        if (origin->entry == l->entry)
            stated = attribute_find(origin->main.function->annotations, ATTRIBUTE_PARTITIONING);
    }
    for (uint32_t i = 0; stated && i < COUNT_OF(partitionings); i++) {
        if (ascii_equal_any_case(attribute_string(stated, 0)->text, partitionings[i].name))
            return &partitionings[i];
    }
    return &partitionings[0];
}

static IrInst *apply(Lowerer *l, uint32_t op, IrInst *x)
{
    return ir_glsl(&l->builder, op, x->type, IR_ARGS(x));
}

static IrInst *clamped(Lowerer *l, IrInst *x, double least, double most)
{
    IrInst *low = ir_number(l->module, x->type, least);
    IrInst *high = ir_number(l->module, x->type, most);
    return ir_glsl(&l->builder, GLSLstd450NClamp, x->type, IR_ARGS(x, low, high));
}

static IrInst *limited(Lowerer *l, const Partitioning *partitioning, IrInst *factors)
{
    return clamped(l, factors, partitioning->least, partitioning->most);
}

static IrInst *rounded(Lowerer *l, const Partitioning *partitioning, IrInst *factors)
{
    IrBuilder *b = &l->builder;
    factors = limited(l, partitioning, factors);
    if (partitioning->rounding == ROUND_NOT)
        return factors;
    if (partitioning->rounding == ROUND_TO_INTEGER)
        return apply(l, GLSLstd450Ceil, factors);
    /* Rounds up to a power of two. Adding all ones to the float's fraction carries into the
     * exponent unless the fraction was zero, and the fraction is then cleared. */
    const IrType *words = ir_vector_type(l->module, FORMAT_U32, ir_component_count(factors->type));
    IrInst *fraction = ir_number(l->module, words, 0x7FFFFF);
    IrInst *bits = ir_binary(b, OPERATOR_ADD, ir_bitcast(b, factors, words), fraction);
    bits = ir_binary(b, OPERATOR_BIT_AND, bits, ir_unary(b, OPERATOR_COMPLEMENT, fraction));
    return ir_bitcast(b, bits, factors->type);
}

IrInst *lower_isoline_factors(Lowerer *l, const IntrinsicCall *call)
{
    const Partitioning *partitioning = partitioning_of(l);
    call->values[2] = rounded(l, partitioning, call->values[0]);
    call->values[3] = rounded(l, partitioning, call->values[1]);
    return NULL;
}

/* The inside factors: the average, least or greatest of the edges, times the scale. With two scales
 * there are two factors, each from a pair of opposite edges. */
static IrInst *scaled_inside(Lowerer *l, uint32_t fold, IrInst *edges, IrInst *scales)
{
    IrBuilder *b = &l->builder;
    uint32_t width = ir_component_count(scales->type);
    uint32_t parts = ir_component_count(edges->type) / width;
    IrInst *inside = ir_slice(b, edges, 0, width);
    for (uint32_t i = 1; i < parts; i++) {
        IrInst *next = ir_slice(b, edges, i * width, width);
        inside = fold == FOLD_SUM ? ir_binary(b, OPERATOR_ADD, inside, next)
                                  : ir_glsl(b, fold == FOLD_MIN ? GLSLstd450FMin : GLSLstd450FMax,
                                            inside->type, IR_ARGS(inside, next));
    }
    if (fold == FOLD_SUM)
        inside = ir_binary(b, OPERATOR_DIVIDE, inside, ir_number(l->module, inside->type, parts));
    return ir_binary(b, OPERATOR_MULTIPLY, inside, scales);
}

IrInst *lower_patch_factors(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    const Partitioning *partitioning = partitioning_of(l);
    IrInst *edges = limited(l, partitioning, call->values[0]);
    IrInst *scales = clamped(l, call->values[1], 0, 1);
    IrInst *unrounded = scaled_inside(l, call->variant, edges, scales);
    IrInst *inside = rounded(l, partitioning, unrounded);
    if (call->variant == FOLD_SUM && partitioning->most % 2) {
        /* Under fractional_odd, an average below 3 is replaced by the greatest edge, clamped to
         * 3. */
        IrInst *greatest = clamped(l, scaled_inside(l, FOLD_MAX, edges, scales), 1, 3);
        IrInst *is_small =
            ir_binary(b, OPERATOR_LESS, inside, ir_number(l->module, inside->type, 3));
        inside = ir_select(b, is_small, greatest, inside);
    }
    bool is_widened = ir_component_count(edges->type) == 4 && ir_component_count(scales->type) == 1;
    call->values[2] = rounded(l, partitioning, edges);
    call->values[3] = is_widened ? ir_splat(b, inside, 2) : inside;
    call->values[4] = is_widened ? ir_splat(b, unrounded, 2) : unrounded;
    return NULL;
}
