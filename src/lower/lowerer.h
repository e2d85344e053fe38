/* The state of lowering, and its core: types, expressions, statements and calls.
 *
 * Value types: a vector of one is a scalar, and so is an enum. An HLSL row is a SPIR-V column: a
 * matrix is a SPIR-V matrix of its rows if it is real, and an array of them if not; with one row or
 * column it is a vector. A struct has a member for each slot. A patch is an array, a resource is a
 * handle, and a vk::BufferPointer is a PhysicalStorageBuffer pointer. */
#pragma once

#include "lower/place.h"

struct Lowerer {
    Context *context;
    Collected *collected;
    IrModule *module;
    IrBuilder builder;
    /* What is being lowered; null, null and STAGE_LIBRARY in an exported function. */
    Entry *entry;
    IrEntry *ir_entry;
    Stage stage;
    struct CoreState *core;            /* see core.h */
    struct StageState *stages;         /* see stage.h */
    struct ResourceState *resources;   /* see resource.h */
    struct IntrinsicState *intrinsics; /* see intrinsic.h */
};

const IrType *lower_type(Lowerer *l, const Type *type);
const IrType *lower_storage_type(Lowerer *l, const Layout *layout);
/* A new copy of a struct's storage type, for the caller to decorate as a block. */
IrType *lower_block_type(Lowerer *l, const Layout *layout, const Name *name);
/* Sets a member of a struct in a buffer, with the decorations that its layout calls for. */
void lower_set_stored_member(Lowerer *l, IrType *block, uint32_t index, const Name *name,
                             const Layout *layout, uint32_t offset);

/* Null for a void expression. */
IrInst *lower_value(Lowerer *l, const Expr *expr);
/* Of any expression: one that is no place gives a place_of_value. */
Place lower_place(Lowerer *l, const Expr *expr);
IrInst *lower_constant(Lowerer *l, const Type *type, const Scalar *leaves);
/* As EXPR_CONVERT. */
IrInst *lower_convert(Lowerer *l, IrInst *value, const Type *from, const Type *to);
/* As EXPR_BINARY, for two values of any one numeric type. */
IrInst *lower_binary(Lowerer *l, Operator op, const Type *type, IrInst *left, IrInst *right);
void lower_discard(Lowerer *l);

/* Appends a value's leaves, and builds a value from leaves, converting each and advancing `*next`.
 */
void lower_flatten(Lowerer *l, IrInst *value, const Type *type, IrList *leaves);
IrInst *lower_unflatten(Lowerer *l, const Type *type, IrInst *const **next);

/* A numeric value as the scalars or vectors that SPIR-V's instructions take: a matrix with several
 * rows and columns has a piece for each row, and anything else is one piece. */
uint32_t matrix_piece_count(const Type *type);
const Type *matrix_piece_type(Lowerer *l, const Type *type);
IrInst *matrix_piece(Lowerer *l, IrInst *value, const Type *type, uint32_t index);
IrInst *matrix_from_pieces(Lowerer *l, const Type *type, IrInst *const *pieces);
/* HLSL's mul and transpose, for operands of any shapes and one scalar type. */
IrInst *matrix_multiply(Lowerer *l, const Type *result, IrInst *left, const Type *left_type,
                        IrInst *right, const Type *right_type);
IrInst *matrix_transpose(Lowerer *l, IrInst *value, const Type *type);

/* A wrapper calls the first to begin an entry's function, which initializes the statics, and the
 * second to end it. It sets `entry`, `ir_entry` and `stage` before the first. */
void lower_begin_function(Lowerer *l, IrFunction *function);
void lower_end_function(Lowerer *l);
/* Inlines a function with each parameter bound to its place as it is, with no copy, except that an
 * `in` parameter that the function writes gets its own. Returns its result, or null. */
IrInst *lower_inline(Lowerer *l, const Function *function, const Place *arguments, Loc call);
