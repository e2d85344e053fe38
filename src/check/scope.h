/* Scopes, the symbols in them, and lookup. */
#pragma once

#include "check/expression.h"

typedef struct Template Template;

typedef enum {
    SYMBOL_VARIABLE,
    SYMBOL_FUNCTIONS,
    SYMBOL_CONSTANT, /* an enumerator, or a template's value parameter */
    SYMBOL_FIELD,
    SYMBOL_TYPE,
    SYMBOL_TEMPLATE, /* of a struct, an alias or a variable; also `vector` and object types */
    SYMBOL_NAMESPACE,
    SYMBOL_INTRINSIC,   /* an intrinsic function */
    SYMBOL_PREDECLARED, /* see check_builtin_value */
    SYMBOL_EFFECT_TYPE, /* of effects or subobjects, whose declarations are ignored */
    SYMBOL_NOTHING,     /* records that a name is not predeclared */
} SymbolKind;

typedef struct Symbol Symbol;
struct Symbol {
    SymbolKind kind;
    const Name *name; /* a predeclared one has its namespace too */
    Loc loc;
    uint32_t order;   /* see Surroundings.horizon */
    bool is_tag;      /* a struct's or an enum's own name, which a variable or function may hide */
    bool may_repeat;  /* the variable of a `for`, which outlives its loop before HLSL 2021 */
    Symbol *previous; /* in its scope */
    Symbol *hidden;   /* the tag that it hides */
    /* Of a type or a constant; the struct of a field; what a template's name means inside one of
     * its own instances. */
    const Type *type;
    Qualifiers qualifiers;
    union {
        struct {
            Variable *variable;
            Function *owner; /* of a local variable */
        };
        FunctionList functions;
        Scalar value;
        struct {
            uint32_t field;
            const Name *through; /* the unnamed struct member that really holds it, or null */
        };
        const Annotations *notes; /* of an alias */
        Template *generic;
        Scope *scope;
    };
};

typedef enum {
    SCOPE_NAMESPACE,
    SCOPE_STRUCT,
    SCOPE_ENUM,
    SCOPE_BLOCK,
    SCOPE_TEMPLATE, /* holds a template's parameters and nothing else */
    SCOPE_UNKNOWN,  /* of a placeholder or an error: what it holds cannot be told */
} ScopeKind;

struct Scope {
    ScopeKind kind;
    Scope *parent;
    const Name *name; /* in full; null for the global scope and for blocks */
    const Type *type; /* of a struct or an enum */
    bool is_interface, is_defined;
    uint32_t count, last_search;
    Symbol *latest;
    Map index;            /* by name, once there are too many symbols to walk */
    VEC(Scope *) imports; /* a struct's base, or the namespaces named by `using namespace` */
};

Scope *scope_new(Checker *c, ScopeKind kind, Scope *parent);
Scope *scope_push(Checker *c, ScopeKind kind);
void scope_pop(Checker *c);
/* Where a declaration made here belongs: the nearest scope that is not a template's. */
Scope *scope_home(Scope *scope);
const Name *scope_full_name(Checker *c, const Scope *scope, const Name *name);

/* In this scope alone, without bases or imports. */
Symbol *scope_find(const Scope *scope, const Name *name);
/* Adds a symbol, which hides any earlier one of its name. */
Symbol *scope_add(Checker *c, Scope *scope, SymbolKind kind, const Name *name, Loc loc);
/* The same, and reports a clash. */
Symbol *scope_declare(Checker *c, Scope *scope, SymbolKind kind, const Name *name, Loc loc);
void report_redefinition(Checker *c, const Name *name, Loc loc, Loc earlier);

typedef enum {
    LOOKUP_ANY,
    LOOKUP_TYPE, /* before `::` and after `struct`, where variables and functions are passed over */
} LookupKind;

/* In the qualifier if it is not null, and otherwise from the current scope outwards. */
Symbol *scope_lookup(Checker *c, Scope *qualifier, const Name *name, LookupKind kind);
/* `what` is "type" or "name". Suggests a near one. */
void report_undeclared(Checker *c, Loc loc, Scope *qualifier, const Name *name, const char *what);

/* What the language itself gives this name, or null. */
Symbol *predeclared_find(Checker *c, const Name *name);
void predeclared_offer_names(Checker *c, Speller *speller);

/* A name that has been looked up, with any template arguments applied. */
typedef struct {
    Loc loc;
    const Name *name;
    Scope *qualifier;
    Symbol *symbol; /* null if there is none */
    /* The error type means that something was reported, or depends on a placeholder. */
    const Type *type; /* null unless it names a type */
    Qualifiers qualifiers;
    const Annotations *notes;    /* of an alias */
    Variable *variable;          /* the instance of a variable template */
    TemplateArguments arguments; /* given to a function */
} Named;

/* The scope that `named::` opens. */
Scope *check_qualifier(Checker *c, const Named *named);
/* The name as a value. */
Expr *check_name(Checker *c, const Named *named);
/* Whether `name(...)` calls a function of that name, and not the `operator()` of a value. */
bool check_names_callee(Checker *c, Named *named);
Expr *check_named_call(Checker *c, const Named *named, ExprList arguments);
/* As check_member, and also reaches into members that are unnamed structs. */
Expr *check_data_member(Checker *c, Loc loc, Expr *object, const Name *name);
/* Whether the name is a field or a static member of the type or of one of its bases. */
bool check_is_data_member(Checker *c, const Type *type, const Name *name);
Expr *check_method_call(Checker *c, const Callee *callee, ExprList arguments);
/* `object.Base::name`, called if `arguments` is not null. */
Expr *check_qualified_member(Checker *c, Expr *object, const Named *named,
                             const ExprList *arguments);

void check_begin_namespace(Checker *c, Loc loc, const Name *name);
void check_using_namespace(Checker *c, const Named *named);
void check_namespace_alias(Checker *c, Loc loc, const Name *alias, const Named *named);
void check_using_name(Checker *c, const Named *named);
