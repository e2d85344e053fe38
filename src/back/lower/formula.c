/* A formula is an expression of specialization constants, such as the length in `float a[N * 2]`,
 * which the driver evaluates when it makes a pipeline. It is first built as ordinary IR in a
 * scratch region, so that the builder folds it and picks its opcodes. Each instruction that is left
 * then becomes an OpSpecConstantOp. */
#include "front/ast/formula.h"

#include "back/ir/effects.h"
#include "back/lower/resource/resource.h"

/* The maps make each constant and each instruction once, however often a formula names it. */
typedef struct {
    Lowerer *l;
    IrBuilder builder;
    Map variables;    /* from a variable to its code */
    Map constants;    /* from code to its specialization constant */
    IrInst *previous; /* what EXPR_PREVIOUS stands for */
} FormulaBuilder;

static IrInst *build(FormulaBuilder *f, const Expr *expr);

/* The variable is a specialization constant, or a constant that is defined by another formula. */
static IrInst *build_variable(FormulaBuilder *f, const Variable *variable)
{
    if (!formula_definition(variable)) {
        IrInst *constant = resource_place(f->l, variable).value;
        constant->flags |= IR_KEEP;
        return constant;
    }
    IrInst *value = map_get(&f->variables, variable);
    if (!value) {
        value = build(f, formula_definition(variable));
        map_put(f->l->context, &f->variables, variable, value);
    }
    return value;
}

static IrInst *build_cascade(FormulaBuilder *f, const ExprList *list)
{
    IrInst *value = build(f, list->items[0]);
    for (uint32_t i = 1; i < list->count; i += 2) {
        IrInst *condition = build(f, list->items[i + 1]);
        value = ir_select(&f->builder, condition, build(f, list->items[i]), value);
    }
    return value;
}

static IrInst *build_sequence(FormulaBuilder *f, const ExprList *list)
{
    IrInst *outer = f->previous;
    IrInst *value = build(f, list->items[0]);
    for (uint32_t i = 1; i < list->count; i++) {
        f->previous = value;
        value = build(f, list->items[i]);
    }
    f->previous = outer;
    return value;
}

static IrInst *build(FormulaBuilder *f, const Expr *expr)
{
    IrBuilder *b = &f->builder;
    switch (expr->kind) {
    case EXPR_CONSTANT: return ir_constant(b->module, expr->values[0]);
    case EXPR_CONVERT: return ir_convert(b, build(f, expr->unary.operand), type_format(expr->type));
    case EXPR_UNARY: return ir_unary(b, expr->unary.op, build(f, expr->unary.operand));
    case EXPR_BINARY:
    case EXPR_SHORT_CIRCUIT: {
        IrInst *left = build(f, expr->binary.left);
        return ir_binary(b, expr->binary.op, left, build(f, expr->binary.right));
    }
    case EXPR_CONDITIONAL:
    case EXPR_SELECT: {
        IrInst *condition = build(f, expr->choice.condition);
        IrInst *if_true = build(f, expr->choice.if_true);
        return ir_select(b, condition, if_true, build(f, expr->choice.if_false));
    }
    case EXPR_CASCADE: return build_cascade(f, &expr->list);
    case EXPR_SEQUENCE: return build_sequence(f, &expr->list);
    case EXPR_PREVIOUS: return f->previous;
    default: return build_variable(f, expr->variable);
    }
}

/* Turns an instruction and its operands into OpSpecConstantOps. A shader may not use OpBitcast
 * there, so a change between int and uint is written as `x + 0`, whose result may have either
 * sign. */
static IrInst *as_constant(FormulaBuilder *f, IrInst *value)
{
    IrModule *m = f->l->module;
    IrInst *constant = ir_is_placeless(value) ? value : map_get(&f->constants, value);
    if (constant)
        return constant;
    if (value->op == SpvOpSRem)
        ir_expand_remainder(&(IrBuilder){.module = m, .region = &(IrRegion){0}}, value);
    bool is_bitcast = value->op == SpvOpBitcast;
    IrInst *args[4] = {ir_literal(m, is_bitcast ? SpvOpIAdd : value->op)};
    uint32_t count = 1;
    for (uint32_t i = 0; i < value->arg_count; i++)
        args[count++] = as_constant(f, value->args[i]);
    if (is_bitcast)
        args[count++] = ir_zero(m, value->type);
    constant = ir_new_inst(m, SpvOpSpecConstantOp, value->type, count, args);
    map_put(m->context, &f->constants, value, constant);
    return constant;
}

IrInst *lower_formula(Lowerer *l, const Formula *formula)
{
    IrInst *value = map_get(&l->core->formulas, formula->identity);
    if (!value) {
        IrRegion code = {0};
        FormulaBuilder f = {.l = l, .builder = {.module = l->module, .region = &code}};
        value = as_constant(&f, build(&f, formula->expr));
        map_put(l->context, &l->core->formulas, formula->identity, value);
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
