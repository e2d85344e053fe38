/* Intrinsics and the methods of objects: the last column of intrinsics.def. */
#pragma once

#include "ast/intrinsic.h"
#include "lower/lowerer.h"

/* A call whose arguments have been evaluated, in order. A method's object is the first. */
typedef struct {
    const Expr *expr;
    uint32_t variant; /* the row's argument to its family's function */
    uint32_t count;
    const Signature *signature;
    const IrType *type; /* of the result, or null; in an EACH row, of one row of it */
    /* Null where the row takes the argument by reference or as `out`. The lowering sets those that
     * are only `out`, and they are converted and stored for it. */
    IrInst **values;
    Place *places; /* for those */
} Call;

/* Null if it has no result. */
IrInst *lower_intrinsic(Lowerer *l, const Expr *expr);
/* For one that is a place: a texel, a buffer's element or contents, a pointer's target. */
Place lower_intrinsic_place(Lowerer *l, const Expr *expr);

/* Inline SPIR-V: a call of a function with [[vk::ext_instruction]] or another attribute that stands
 * in for a body, a TYPE_SPIRV, and the vk::ext_ capabilities, extensions and decorations of a
 * declaration. `notes` may be null, and so may `decorations`, to take only the first two. */
bool is_inline_spirv(const Function *function);
IrInst *lower_inline_spirv_call(Lowerer *l, const Expr *call);
const IrType *lower_inline_spirv_type(Lowerer *l, const Type *type);
void lower_inline_spirv_notes(Lowerer *l, const Annotations *notes, IrNotes *decorations);
