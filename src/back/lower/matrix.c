/* `mul`, `dot` and `transpose`. An HLSL row is a SPIR-V column, so SPIR-V sees the transpose of
 * each matrix, and the operands of a product change sides: `mul(a, b)` is emitted as b * a. */
#include "back/lower/lowerer.h"

/* An operand of a product: a vector is a row on the left and a column on the right. */
typedef struct {
    IrInst *value;
    uint32_t rows, columns;
} Factor;

static IrInst *row_of(Lowerer *l, Factor m, uint32_t row)
{
    return m.rows == 1 ? m.value : ir_extract(&l->builder, m.value, row);
}

static IrInst *element_of(Lowerer *l, Factor m, uint32_t row, uint32_t column)
{
    return ir_extract(&l->builder, row_of(l, m, row), column);
}

static IrInst *scale(Lowerer *l, IrInst *value, const Type *type, IrInst *scalar)
{
    if (value->type->op == SpvOpTypeMatrix)
        return ir_emit(&l->builder, SpvOpMatrixTimesScalar, value->type, IR_ARGS(value, scalar));
    IrInst **pieces = new_pieces(l, type);
    for (uint32_t i = 0; i < piece_count(l, type); i++)
        pieces[i] = ir_scale(&l->builder, piece_of(l, value, type, i), scalar);
    return join_pieces(l, type, pieces);
}

static IrInst *dot_of_pieces(Lowerer *l, IrInst *left, IrInst *right)
{
    IrBuilder *b = &l->builder;
    uint32_t count = ir_component_count(left->type);
    if (count > 1 && format_class(left->type->format) == CLASS_FLOAT)
        return ir_emit(b, SpvOpDot, left->type->element, IR_ARGS(left, right));
    IrInst *products = ir_binary(b, OPERATOR_MULTIPLY, left, right);
    IrInst *sum = ir_extract(b, products, 0);
    for (uint32_t i = 1; i < count; i++)
        sum = ir_binary(b, OPERATOR_ADD, sum, ir_extract(b, products, i));
    return sum;
}

IrInst *dot_product(Lowerer *l, const Type *type, IrInst *left, IrInst *right)
{
    IrInst *sum = NULL;
    for (uint32_t i = 0; i < piece_count(l, type); i++) {
        IrInst *left_piece = piece_of(l, left, type, i);
        IrInst *term = dot_of_pieces(l, left_piece, piece_of(l, right, type, i));
        sum = i ? ir_binary(&l->builder, OPERATOR_ADD, sum, term) : term;
    }
    return sum;
}

/* Writes out a product that SPIR-V has no instruction for, such as one of integers. Each row of the
 * result is a sum of the right operand's rows, weighted by a row of the left. */
static IrInst *multiply_by_rows(Lowerer *l, const IrType *type, Factor left, Factor right)
{
    IrBuilder *b = &l->builder;
    IrInst *rows[4] = {NULL};
    for (uint32_t i = 0; i < left.rows; i++) {
        for (uint32_t k = 0; k < left.columns; k++) {
            IrInst *weight = element_of(l, left, i, k);
            IrInst *term = ir_scale(b, row_of(l, right, k), weight);
            rows[i] = k ? ir_binary(b, OPERATOR_ADD, rows[i], term) : term;
        }
    }
    return left.rows == 1 ? rows[0] : ir_construct(b, type, left.rows, rows);
}

IrInst *matrix_multiply(Lowerer *l, const Type *result, IrInst *left, const Type *left_type,
                        IrInst *right, const Type *right_type)
{
    if (type_component_count(left_type) == 1)
        return scale(l, right, right_type, left);
    if (type_component_count(right_type) == 1)
        return scale(l, left, left_type, right);

    if (type_is_long_vector(left_type))
        return dot_product(l, left_type, left, right);

    Factor a = {left, left_type->rows, left_type->columns};
    Factor b = {right, right_type->rows, right_type->columns};
    if (right_type->kind == TYPE_VECTOR)
        b = (Factor){right, right_type->columns, 1};
    assert(a.columns == b.rows);

    const IrType *type = lower_type(l, result);
    if (type_scalar_class(result) != CLASS_FLOAT || a.columns == 1)
        return multiply_by_rows(l, type, a, b);
    if (a.rows == 1 && b.columns == 1)
        return ir_emit(&l->builder, SpvOpDot, type, IR_ARGS(left, right));
    SpvOp op = SpvOpMatrixTimesMatrix;
    if (a.rows == 1)
        op = SpvOpMatrixTimesVector;
    else if (b.columns == 1)
        op = SpvOpVectorTimesMatrix;
    return ir_emit(&l->builder, op, type, IR_ARGS(right, left));
}

IrInst *matrix_transpose(Lowerer *l, IrInst *value, const Type *type)
{
    if (!has_pieces(type))
        return value;
    const Type *result = type_matrix(l->context, type->scalar, type->columns, type->rows);
    if (value->type->op == SpvOpTypeMatrix && !ir_is_constant(value))
        return ir_emit(&l->builder, SpvOpTranspose, lower_type(l, result), IR_ARGS(value));

    Factor matrix = {value, type->rows, type->columns};
    const IrType *row_type = piece_type(l, result, 0);
    IrInst *rows[4];
    for (uint32_t column = 0; column < type->columns; column++) {
        IrInst *elements[4];
        for (uint32_t row = 0; row < type->rows; row++)
            elements[row] = element_of(l, matrix, row, column);
        rows[column] = ir_construct(&l->builder, row_type, type->rows, elements);
    }
    return join_pieces(l, result, rows);
}
