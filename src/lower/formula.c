/* Formulas as specialization constants. A formula is built as code, in a region of its own, so that
 * it folds and gets its opcodes as any expression does; that code then becomes OpSpecConstantOps.
 */
#include "ast/formula.h"

#include "ir/effects.h"
#include "lower/resource/resource.h"

static IrInst *build(Lowerer *l, IrBuilder *b, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_CONSTANT: return ir_constant(l->module, expr->values[0]);
    case EXPR_CONVERT:
        return ir_convert(b, build(l, b, expr->unary.operand), type_format(expr->type));
    case EXPR_UNARY: return ir_unary(b, expr->unary.op, build(l, b, expr->unary.operand));
    case EXPR_BINARY:
    case EXPR_SHORT_CIRCUIT: {
        IrInst *left = build(l, b, expr->binary.left);
        return ir_binary(b, expr->binary.op, left, build(l, b, expr->binary.right));
    }
    case EXPR_CONDITIONAL:
    case EXPR_SELECT: {
        IrInst *condition = build(l, b, expr->choice.condition);
        IrInst *if_true = build(l, b, expr->choice.if_true);
        return ir_select(b, condition, if_true, build(l, b, expr->choice.if_false));
    }
    default: break;
    }
    if (formula_definition(expr->variable))
        return build(l, b, formula_definition(expr->variable));
    IrInst *constant = resource_place(l, expr->variable).value;
    constant->flags |= IR_KEEP;
    return constant;
}

/* SPIR-V cannot specialize a bitcast, but a sum may change the sign of its type. */
static IrInst *as_constant(IrModule *m, IrInst *value)
{
    if (ir_is_placeless(value))
        return value;
    if (value->op == SpvOpSRem)
        ir_expand_remainder(&(IrBuilder){.module = m, .region = &(IrRegion){0}}, value);
    bool is_bitcast = value->op == SpvOpBitcast;
    IrInst *args[4] = {ir_literal(m, is_bitcast ? SpvOpIAdd : value->op)};
    uint32_t count = 1;
    for (uint32_t i = 0; i < value->arg_count; i++)
        args[count++] = as_constant(m, value->args[i]);
    if (is_bitcast)
        args[count++] = ir_zero(m, value->type);
    return ir_new_inst(m, SpvOpSpecConstantOp, value->type, count, args);
}

IrInst *lower_formula(Lowerer *l, const Formula *formula)
{
    IrInst *value = map_get(&l->core->formulas, formula->spelling);
    if (!value) {
        IrRegion code = {0};
        IrBuilder b = {.module = l->module, .region = &code};
        value = as_constant(l->module, build(l, &b, formula->expr));
        map_put(l->context, &l->core->formulas, formula->spelling, value);
    }
    return value;
}

IrInst *lower_length(Lowerer *l, const Type *array)
{
    if (!array->length)
        return ir_uint(l->module, array->count);
    return ir_convert(&l->builder, lower_formula(l, array->length), FORMAT_U32);
}

const IrType *lower_array_type(Lowerer *l, const Type *array, const IrType *element,
                               uint32_t stride)
{
    if (array->length)
        return ir_specialized_array_type(l->module, element, lower_formula(l, array->length),
                                         stride);
    return ir_array_type(l->module, element, type_index_count(array), stride);
}

void refuse_specialized(Lowerer *l, const Type *type, const char *use)
{
    if (!type->is_specialized)
        return;
    diag_error(l->context, l->builder.loc, "'%s' has a specialized length, so it cannot be %s",
               type_spelling(l->context, type), use);
    context_abandon(l->context);
}
