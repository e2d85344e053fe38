/* Fits the arguments of a call to one row of intrinsics.def, and builds the call's node. */
#pragma once

#include "front/ast/intrinsic.h"
#include "front/check/expression/expression.h"

/* Why a row does not fit. These are in the order of the tests, so a greater one came nearer to a
 * match, and its row is the one that an error explains. */
typedef enum {
    MISMATCH_OBJECT,
    MISMATCH_COUNT,
    MISMATCH_TEMPLATE,
    MISMATCH_CLASS,    /* T would be of the wrong class */
    MISMATCH_ARGUMENT, /* `culprit` does not convert */
    MISMATCH_NONE,
} Mismatch;

typedef struct {
    uint32_t row;
    ExprList arguments; /* a method's object is the first */
    Signature signature;
    /* The type of a method's object, or null; and what the signature's T was deduced as. */
    const Type *object, *t;
    Mismatch mismatch;
    /* The index of the argument to blame for a mismatch. */
    uint32_t culprit;
    ConversionCost cost;
    /* The values of untyped literals took part, so another call with the same types may match
     * differently. */
    bool depends_on_values;
} IntrinsicMatch;

IntrinsicMatch match_row(Checker *c, uint32_t row, TemplateArguments given, ExprList arguments);
/* The type that an argument is converted to or, if it is `out`, from. Null if nothing would do. */
const Type *match_parameter_type(Checker *c, const IntrinsicMatch *match, uint32_t argument);
/* Converts the arguments of a match, and builds its node. */
Expr *match_build(Checker *c, Loc loc, IntrinsicMatch *match);
/* A node whose arguments are ready. */
Expr *intrinsic_node(Checker *c, Loc loc, uint32_t row, const Type *type, ExprList arguments);
/* An access that is not complete yet, such as `texture.mips`, with the arguments so far. */
Expr *unfinished_access(Checker *c, Loc loc, ObjectKind kind, ExprList arguments);
/* For a message: a phrase such as "vectors of three". */
const char *type_class_description(TypeClass type_class);
