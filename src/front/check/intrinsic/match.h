/* Fits the arguments of a call to one row of intrinsics.def. */
#pragma once

#include "front/ast/intrinsic.h"
#include "front/check/expression/expression.h"

/* From the furthest from a match to the nearest. */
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
    const Type *object, *t;
    Mismatch mismatch;
    uint32_t culprit;
    ConversionCost cost;
    bool reads_values; /* of literals, so arguments of the same types may match otherwise */
} IntrinsicMatch;

IntrinsicMatch match_row(Checker *c, uint32_t row, TemplateArguments given, ExprList arguments);
/* The type that an argument is converted to or, if it is `out`, from. Null if nothing would do. */
const Type *match_parameter_type(Checker *c, const IntrinsicMatch *match, uint32_t argument);
/* Converts the arguments of a match, and builds its node. */
Expr *match_build(Checker *c, Loc loc, IntrinsicMatch *match);
/* A node whose arguments are ready. */
Expr *intrinsic_node(Checker *c, Loc loc, uint32_t row, const Type *type, ExprList arguments);
/* Such as "an integer scalar or vector". */
const char *type_class_description(TypeClass type_class);
