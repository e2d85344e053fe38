/* Declarations and statements: what is left of a source file once it has been checked.
 * Namespaces, typedefs and templates are gone, and methods are functions with a `this`. */
#pragma once

#include "front/ast/expr.h"

typedef struct Stmt Stmt;
typedef VEC(Stmt *) StmtList;
typedef VEC(Variable *) VariableList;
typedef VEC(Function *) FunctionList;

typedef enum {
    STORAGE_LOCAL,
    STORAGE_PARAMETER,
    STORAGE_STATIC, /* global, local or a member */
    STORAGE_GROUPSHARED,
    STORAGE_UNIFORM, /* any other global: a resource, a buffer's member, a push constant */
    STORAGE_SPECIALIZATION,
} Storage;

/* How a name or an expression depends on the parameters of the template that it is written in, as
 * C++'s value-dependent and type-dependent. These are ordered: each implies the one before, and
 * they are combined with MAX. */
typedef enum { DEPENDS_NOT, DEPENDS_IN_VALUE, DEPENDS_IN_TYPE } Dependence;

/* A cbuffer or a tbuffer. */
typedef struct {
    const Name *name;
    Loc loc;
    bool is_texture;
    Qualifiers orientation; /* of `row_major cbuffer`; its members have been given it */
    const Annotations *annotations;
    VariableList members; /* those with STORAGE_UNIFORM, resources too */
} BufferBlock;

struct Variable {
    const Name *name;      /* null for a parameter that has none */
    const Name *full_name; /* with its namespaces, or with its struct and then unlisted */
    const Type *type;
    Qualifiers qualifiers;
    Storage storage;
    Loc loc;
    uint32_t id;                    /* dense within the Unit */
    const Annotations *annotations; /* may be null */
    Expr *initializer;              /* of the variable's type; for a parameter, its default */
    const Scalar *constant;         /* its leaves, if it is const and they are known */
    BufferBlock *block;
    /* With -enable-16bit-types `min16float` is the same type as `half`, yet a function may be
     * overloaded on the two. This is the ScalarKind that the declaration names; zero if a typedef
     * hides it, or without the flag. */
    uint8_t written_scalar;
    uint8_t dependence; /* a Dependence */
    /* Its `constant` was read out of an object that a method may change. The value is good enough
     * where the language needs a constant, but generated code must run the initializer. */
    bool is_provisional;
    bool is_global;       /* declared outside every function */
    bool is_written;      /* some expression may change it */
    bool is_named;        /* some expression names it */
    bool has_rows_within; /* matrices inside it are row-major unless they state an order */
    bool awaits_type;     /* it is `auto`, and its initializer is being read */
    bool awaits_name;     /* it is not in scope yet, so its initializer sees outer names */
};

struct Function {
    const Name *name, *full_name;
    Loc loc;
    uint32_t id; /* dense within the Unit */
    const Type *result;
    Qualifiers qualifiers;          /* of the function and its result */
    const Annotations *annotations; /* its attributes and its result's semantic; may be null */
    VariableList parameters;
    bool has_this;          /* the first parameter is `this`, which is inout */
    Stmt *body;             /* null if it is only declared */
    FunctionList callees;   /* one for each call in the body */
    ExprList limited_calls; /* its calls of intrinsics that only some profiles have */
    /* These two are the checker's. `generic` is set only on the pattern of a function template,
     * which is in no Unit. */
    struct Template *generic;
    struct FunctionState *state;
};

typedef enum {
    STMT_BLOCK,      /* `block`; the empty statement too */
    STMT_EXPRESSION, /* `expr` */
    STMT_VARIABLE,   /* `variable` */
    STMT_IF,         /* `branch` */
    STMT_LOOP,       /* `loop` */
    STMT_SWITCH,     /* `selection` */
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN, /* `expr`, of the function's result type, or null */
    STMT_DISCARD,
} StmtKind;

/* An `if` or an `else if`. A chain of them is a list, since generators write thousands. */
typedef struct {
    Loc loc;
    const Annotations *annotations; /* may be null */
    Expr *condition;                /* a bool scalar */
    Stmt *body;
} Arm;

/* Labels that stand together, and the statements up to the next label. Control falls through. */
typedef struct {
    VEC(Scalar) values; /* in the selector's format */
    bool is_default;
    StmtList body;
} SwitchCase;

typedef struct {
    Stmt *start;            /* may be null */
    Expr *condition, *step; /* each may be null */
    Stmt *body;
    bool tests_last; /* do ... while */
} LoopParts;

struct Stmt {
    StmtKind kind;
    Loc loc;
    const Annotations *annotations; /* may be null */
    union {
        StmtList block;
        Expr *expr;
        Variable *variable;
        struct {
            VEC(Arm) arms;   /* the first whose condition holds is run */
            Stmt *otherwise; /* may be null */
        } branch;
        LoopParts loop;
        struct {
            Expr *selector; /* an integer scalar */
            VEC(SwitchCase) cases;
        } selection;
    };
};

/* A checked source file. Each list is in the order of declaration. */
typedef struct {
    VEC(const Type *) records;
    VariableList globals; /* with the members of blocks and static members; not static locals */
    VEC(BufferBlock *) blocks;
    FunctionList functions; /* with methods and the instances of templates */
    uint32_t variable_count;
    bool has_inline_spirv;   /* some function has [[vk::ext_instruction]] */
    struct Checker *checker; /* the checker's state, which an editor's queries read */
} Unit;
