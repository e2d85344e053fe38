/* Typed expressions. Nothing is implicit: each conversion is a node, an overloaded operator is a
 * call, an inherited member is a path through `$super`, and no literal type is left. */
#pragma once

#include "front/ast/annotation.h"

typedef struct Variable Variable;
typedef struct Function Function;

typedef enum {
    EXPR_ERROR,
    EXPR_CONSTANT, /* `values`: one for each leaf of the type, matrices row by row */
    EXPR_STRING,   /* `string`, without quotes or escapes */
    EXPR_VARIABLE, /* `variable`, which may be a method's `this` */
    EXPR_MEMBER,   /* `member` */
    EXPR_INDEX,    /* `binary`: an array, patch, matrix or vector, and an integer scalar */
    EXPR_SWIZZLE,  /* `swizzle`, of a scalar or vector, or of a matrix as row * 4 + column */
    EXPR_UNARY,    /* `unary` */
    /* `binary`. Both operands have one type, shifts too, and both are evaluated. */
    EXPR_BINARY,
    EXPR_SHORT_CIRCUIT, /* `binary`: && or || of two bool scalars */
    EXPR_COMMA,         /* `binary`; it is a place only where it is written to */
    EXPR_ASSIGN, /* `binary`; the right has the left's type. RULE_TARGETS_FIRST orders them */
    /* `update`: compound assignment, ++ and --. The target's value is converted to the operand's
     * type, combined with it, and converted back. */
    EXPR_UPDATE,
    EXPR_CONDITIONAL, /* `choice`: a bool scalar decides which side is evaluated */
    EXPR_SELECT,      /* `choice`: all are evaluated; the condition has the result's shape */
    /* `unary.operand`, to the node's type. One component fills every leaf; a matrix gives the top
     * left of a matrix; anything else gives its leading leaves in order. Each leaf is converted.
     * To or from one component, the word that bit fields share counts as a single leaf.
     * It is a place only where it is written to, and then no leaf changes its type. */
    EXPR_CONVERT,
    /* `list`: the leaves of all the items, in order, each converted to the matching leaf of the
     * node's type. Constructors and initializer lists, whose braces are gone. */
    EXPR_CONSTRUCT,
    EXPR_BRACES,    /* `list`: an initializer list with no type yet; only in the checker */
    EXPR_CALL,      /* `call` */
    EXPR_INTRINSIC, /* `intrinsic`: also an object's method, subscript or contents */
    /* These keep a long chain of operators shallow, so that no walk of it exhausts the stack. */
    EXPR_SEQUENCE, /* `list`: evaluated in order, and the last gives the value */
    EXPR_PREVIOUS, /* in an item of a sequence, the value of the item before it */
    /* `list`: the chain `a ? b : c ? d : e`, stored from the right as e, d, c, b, a. Only the
     * chosen value is evaluated, as in EXPR_CONDITIONAL. */
    EXPR_CASCADE,
} ExprKind;

/* How an expression was written. Warnings need this, and folding and conversions would hide it. */
typedef enum {
    FORM_OTHER,
    FORM_NUMBER,
    FORM_NEGATIVE_NUMBER,
    FORM_NOT_OF_NUMBER, /* `!x`, where x is a scalar other than a bool */
    FORM_BINARY,
    FORM_COMMA,
    FORM_CAST,
    FORM_SPREAD, /* a scalar that is splatted to a vector or a matrix */
} Form;

/* A node has only the memory that its kind needs: see expr_size. */
struct Expr {
    ExprKind kind;
    bool is_place;     /* names storage, so that it can be passed by reference */
    bool is_read_only; /* a place that cannot be assigned to */
    uint16_t depth;    /* the height of the tree below it, for LIMIT_EXPRESSION_DEPTH */
    Loc loc;
    uint8_t form;             /* a Form */
    uint8_t written_operator; /* of FORM_BINARY */
    bool is_parenthesized;
    const Type *type;
    union {
        const Scalar *values;
        const Name *string;
        Variable *variable;
        ExprList list;
        struct {
            Expr *base;
            uint32_t field;
        } member;
        struct {
            Expr *base;
            uint8_t count, components[4];
        } swizzle;
        struct {
            Operator op;
            Expr *operand;
        } unary;
        struct {
            Operator op;
            Expr *left, *right;
        } binary;
        struct {
            Operator op;
            bool yields_old; /* x++ and x-- */
            bool is_product; /* glslang's `*=` by a square matrix: `mul(operand, target)` */
            Expr *target, *operand;
        } update;
        struct {
            Expr *condition, *if_true, *if_false;
        } choice;
        /* One argument for each parameter, `this` first, defaults filled in. The argument of an
         * `in` parameter has the parameter's type. The argument of an `out` or `inout` parameter is
         * a place, and is converted each way as by EXPR_CONVERT if its type differs. The argument
         * for `this` may also be a value that is not a place. */
        struct {
            Function *function;
            ExprList arguments;
        } call;
        /* A method's object is the first argument. `out` arguments are as in a call. */
        struct {
            uint32_t row;             /* of intrinsics.def */
            const Type *operand_type; /* what the row's T stands for */
            ExprList arguments;
        } intrinsic;
    };
};

#define EXPR_SIZE_WITH(member) (offsetof(Expr, member) + sizeof(((Expr *)0)->member))

/* The bytes to allocate for a node of this kind. Expressions are the largest part of a
 * compilation's memory, and half of them are leaves, so a node gets only its own member of the
 * union. Every node has room to be folded into a constant in place. */
static inline size_t expr_size(ExprKind kind)
{
    switch (kind) {
    case EXPR_CONSTANT:
    case EXPR_VARIABLE: return EXPR_SIZE_WITH(values);
    case EXPR_MEMBER: return EXPR_SIZE_WITH(member);
    case EXPR_SWIZZLE: return EXPR_SIZE_WITH(swizzle);
    case EXPR_UNARY:
    case EXPR_CONVERT: return EXPR_SIZE_WITH(unary);
    case EXPR_CONSTRUCT: return EXPR_SIZE_WITH(list);
    case EXPR_INTRINSIC: return sizeof(Expr);
    default: return MAX(EXPR_SIZE_WITH(choice), MAX(EXPR_SIZE_WITH(call), EXPR_SIZE_WITH(update)));
    }
}

/* The operands of any node, in the order that they are written; null past the last. */
Expr *expr_operand(const Expr *expr, uint32_t index);
/* The expression that a field, an element or a swizzle is part of: `a.b` for `a.b[i]`. Null for
 * anything else. */
Expr *expr_whole(const Expr *part);
/* Follows expr_whole to its end: `a` for `a.b[i].x`, and for `a` itself. */
Expr *expr_root(const Expr *part);
/* Whether the expression is a function's parameter, or a part of one. */
bool expr_lies_in_parameter(const Expr *expr);
