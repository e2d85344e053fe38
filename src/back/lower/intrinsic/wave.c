/* The wave and quad intrinsics. HLSL's wave is SPIR-V's subgroup, so most are one OpGroupNonUniform
 * instruction. */
#include "back/lower/intrinsic/intrinsic.h"

/* An instruction whose first operand is the scope. */
static IrInst *emit_wave(Lowerer *l, uint32_t op, const IrType *type, uint32_t count,
                         IrInst *const *operands)
{
    IrInst *args[4] = {ir_uint(l->module, SpvScopeSubgroup)};
    for (uint32_t i = 0; i < count; i++)
        args[i + 1] = operands[i];
    return ir_emit(&l->builder, op, type, count + 1, args);
}

IrInst *lower_wave(Lowerer *l, const IntrinsicCall *call)
{
    return emit_wave(l, call->variant, call->type, call->count, call->values);
}

/* SPIR-V gives one answer for a whole vector, and HLSL one for each component. */
IrInst *lower_wave_all_equal(Lowerer *l, const IntrinsicCall *call)
{
    const IrType *bool_type = ir_scalar_type(l->module, FORMAT_BOOL);
    uint32_t count = ir_component_count(call->type);
    IrInst **parts = NEW_ARRAY(l->context, IrInst *, count);
    for (uint32_t i = 0; i < count; i++) {
        IrInst *part = ir_extract(&l->builder, call->values[0], i);
        parts[i] = emit_wave(l, SpvOpGroupNonUniformAllEqual, bool_type, IR_ARGS(part));
    }
    return ir_construct(&l->builder, call->type, count, parts);
}

static IrInst *ballot(Lowerer *l, IrInst *condition)
{
    return emit_wave(l, SpvOpGroupNonUniformBallot, ir_vector_type(l->module, FORMAT_U32, 4),
                     IR_ARGS(condition));
}

static IrInst *count_lanes(Lowerer *l, uint32_t operation, IrInst *lanes)
{
    IrInst *literal = ir_literal(l->module, operation);
    return emit_wave(l, SpvOpGroupNonUniformBallotBitCount, lanes->type->element,
                     IR_ARGS(literal, lanes));
}

IrInst *lower_wave_count(Lowerer *l, const IntrinsicCall *call)
{
    return count_lanes(l, call->variant, ballot(l, call->values[0]));
}

IrInst *lower_wave_multi_count(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *lanes =
        ir_binary(&l->builder, OPERATOR_BIT_AND, ballot(l, call->values[0]), call->values[1]);
    return count_lanes(l, SpvGroupOperationExclusiveScan, lanes);
}

#define GROUP(f, s, u)                                                                     \
    {                                                                                      \
        [CLASS_FLOAT] = SpvOpGroupNonUniform##f, [CLASS_SIGNED] = SpvOpGroupNonUniform##s, \
        [CLASS_UNSIGNED] = SpvOpGroupNonUniform##u                                         \
    }
static const uint16_t fold_ops[][CLASS_COUNT] = {
    [FOLD_SUM] = GROUP(FAdd, IAdd, IAdd),
    [FOLD_PRODUCT] = GROUP(FMul, IMul, IMul),
    [FOLD_MIN] = GROUP(FMin, SMin, UMin),
    [FOLD_MAX] = GROUP(FMax, SMax, UMax),
    [FOLD_AND] = GROUP(BitwiseAnd, BitwiseAnd, BitwiseAnd),
    [FOLD_OR] = GROUP(BitwiseOr, BitwiseOr, BitwiseOr),
    [FOLD_XOR] = GROUP(BitwiseXor, BitwiseXor, BitwiseXor),
};

/* A reduction or a scan over the lanes. The multi-prefix forms have a mask as a second argument. */
static IrInst *fold_lanes(Lowerer *l, const IntrinsicCall *call, SpvGroupOperation operation)
{
    IrInst *args[] = {ir_literal(l->module, operation), call->values[0],
                      call->values[call->count - 1]};
    uint32_t op = fold_ops[call->variant][format_class(call->type->format)];
    return emit_wave(l, op, call->type, call->count + 1, args);
}

IrInst *lower_wave_reduce(Lowerer *l, const IntrinsicCall *call)
{
    return fold_lanes(l, call, SpvGroupOperationReduce);
}

IrInst *lower_wave_prefix(Lowerer *l, const IntrinsicCall *call)
{
    bool counts_own = has_rule(l->context, RULE_INCLUSIVE_PREFIXES);
    return fold_lanes(l, call,
                      counts_own ? SpvGroupOperationInclusiveScan : SpvGroupOperationExclusiveScan);
}

IrInst *lower_wave_multi_prefix(Lowerer *l, const IntrinsicCall *call)
{
    return fold_lanes(l, call, SpvGroupOperationPartitionedExclusiveScanNV);
}

IrInst *lower_wave_match(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    const Type *type = call_argument_type(call, 0);
    IrInst *result = NULL;
    for (uint32_t row = 0; row < piece_count(l, type); row++) {
        IrInst *piece = piece_of(l, call->values[0], type, row);
        IrInst *lanes = ir_emit(b, SpvOpGroupNonUniformPartitionNV, call->type, IR_ARGS(piece));
        result = row ? ir_binary(b, OPERATOR_BIT_AND, result, lanes) : lanes;
    }
    return result;
}

static IrInst *swap(Lowerer *l, IrInst *value, uint32_t direction)
{
    IrInst *constant = ir_uint(l->module, direction);
    return emit_wave(l, SpvOpGroupNonUniformQuadSwap, value->type, IR_ARGS(value, constant));
}

IrInst *lower_quad_swap(Lowerer *l, const IntrinsicCall *call)
{
    return swap(l, call->values[0], call->variant);
}

static IrInst *broadcast(Lowerer *l, IrInst *value, IrInst *lane)
{
    return emit_wave(l, SpvOpGroupNonUniformQuadBroadcast, value->type, IR_ARGS(value, lane));
}

/* SPIR-V needs the lane to be uniform in the quad and, before 1.5, a constant. So for a variable
 * lane all four are read, and one is selected. */
IrInst *lower_quad_read(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *value = call->values[0];
    IrInst *lane = call->values[1];
    if (ir_is_constant(lane))
        return broadcast(l, value, lane);
    IrInst *result = broadcast(l, value, ir_uint(l->module, 0));
    for (uint32_t i = 1; i < 4; i++) {
        IrInst *candidate = ir_uint(l->module, i);
        IrInst *is_chosen = ir_binary(&l->builder, OPERATOR_EQUAL, lane, candidate);
        result = ir_select(&l->builder, is_chosen, broadcast(l, value, candidate), result);
    }
    return result;
}

/* QuadAny and QuadAll combine each lane with its horizontal neighbour, and then its vertical
 * one. */
IrInst *lower_quad_vote(Lowerer *l, const IntrinsicCall *call)
{
    IrInst *vote = call->values[0];
    for (uint32_t direction = 0; direction < 2; direction++)
        vote = ir_binary(&l->builder, (Operator)call->variant, vote, swap(l, vote, direction));
    return vote;
}
