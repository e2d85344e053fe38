/* Scopes, the symbols in them, and lookup. A scope lives as long as the file does, since a
 * template or a method that was deferred inside it may be replayed after its closing brace. */
#pragma once

#include "front/check/check.h"

typedef struct Pack Pack;

typedef enum {
    SYMBOL_VARIABLE,
    SYMBOL_FUNCTIONS,
    SYMBOL_CONSTANT, /* an enumerator, or a template's value parameter */
    SYMBOL_FIELD,
    SYMBOL_TYPE,
    SYMBOL_TEMPLATE, /* of a struct, an alias or a variable; also `vector` and object types */
    SYMBOL_NAMESPACE,
    SYMBOL_PACK,
    SYMBOL_INTRINSIC,   /* an intrinsic function */
    SYMBOL_PREDECLARED, /* see check_builtin_value */
    SYMBOL_EFFECT_TYPE, /* of effects or subobjects, whose declarations are ignored */
    SYMBOL_NOTHING,     /* records that a name is not predeclared */
} SymbolKind;

struct Symbol {
    SymbolKind kind;
    Qualifiers qualifiers;
    const Name *name; /* a predeclared symbol has its full name: `vk::Literal` */
    Scope *home;      /* null for a predeclared one */
    Loc loc;
    uint32_t order; /* a serial number, to compare with the horizon */
    bool is_tag;    /* a struct's or an enum's own name, which a variable or function may hide */
    /* The name may be declared again in this scope, as that of a `for` variable may before HLSL
     * 2021. */
    bool may_repeat;
    /* A typedef or a value parameter whose type does not depend on a template's parameters. */
    bool has_fixed_type;
    Symbol *previous; /* in its scope */
    /* For a type, the type itself. For a constant, its type. For a field, its struct. For a
     * template's name inside one of its own instances, that instance. */
    const Type *type;
    union {
        struct {
            Variable *variable;
            Function *owner; /* of a local variable */
        };
        struct {
            FunctionList functions;
            Words orders; /* the serial number of each function */
        };
        Scalar value;
        struct {
            uint32_t field;
            const Name *through; /* the unnamed struct member that really holds it, or null */
        };
        const Annotations *annotations; /* of an alias */
        Template *generic;
        Scope *scope;
        Pack *pack;
    };
};

/* A parameter pack, of a template or of a function. */
struct Pack {
    VEC(Symbol *) members;
    bool is_known;    /* false in a pattern */
    Symbol *current;  /* the member that is being expanded, or null */
    Symbol *stand_in; /* what its name means outside an expansion: a placeholder */
};

/* A use of a pack's name, which a `...` must expand. */
typedef struct {
    Pack *pack;
    Loc loc;
    Symbol *outer; /* its current member in an expansion around this one */
} NamedPack;

/* A `using namespace`. */
typedef struct {
    Scope *scope;
    uint32_t order;
    Loc loc;
} Import;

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
    /* A Bloom filter: it has the name_bit of every name that a lookup may find here. All bits
     * are set if a base or a `using namespace` can bring in other names. */
    uint64_t name_bits;
    const Name *name;    /* in full; null for the global scope and for blocks */
    const Type *type;    /* of a struct or an enum */
    bool is_predeclared; /* see predeclared_scope */
    bool is_interface, is_defined;
    bool is_dependent; /* it lies within a template's parameters */
    bool has_dependent_base;
    /* The number of symbols, and the Checker.search_count of the last search that visited this
     * scope. */
    uint32_t count, last_search;
    Symbol *latest;
    Map index; /* by name, once there are too many symbols to walk */
    /* By name: the structs and enums that a variable or a function hides, which `struct S` still
     * finds. The hiding symbol cannot point to them, since it may be immutable by then. */
    Map hidden_tags;
    VEC(Import) imports;
    /* Of a struct: */
    bool can_change_itself; /* it or a part of it has a method that is not `const` */
    Scope *base;
    Symbol *own_name; /* the injected class name, which derived structs see too */
    Deferred body;    /* deferred, inside a template, until the struct is needed */
};

static inline uint64_t name_bit(const Name *name)
{
    return (uint64_t)1 << (name->hash >> 26);
}

Scope *scope_new(Checker *c, ScopeKind kind, Scope *parent);
Scope *scope_push(Checker *c, ScopeKind kind);
/* Where a declaration made here belongs: the nearest scope that is not a template's. */
Scope *scope_home(Scope *scope);
/* Whether the scope is that of a `template <>`. */
bool in_explicit_specialization(const Scope *scope);
const Name *scope_full_name(Checker *c, const Scope *scope, const Name *name);
/* The full name of a variable. A struct's static member is no part of the interface, so nothing
 * looks it up by this name, which is unlisted. */
const Name *scope_variable_name(Checker *c, const Scope *scope, const Name *name);

/* In this scope alone, without bases or imports. */
Symbol *scope_find(const Scope *scope, const Name *name);
/* Adds a symbol, which hides any earlier one of its name. */
Symbol *scope_add(Checker *c, Scope *scope, SymbolKind kind, const Name *name, Loc loc);
/* Whether a variable or a function has the name here, so that a new struct or enum of that name
 * would be hidden and would not clash. */
bool scope_would_hide_tag(const Scope *scope, const Name *name);
/* Adds a symbol, and reports a clash with an earlier one. */
Symbol *scope_declare(Checker *c, Scope *scope, SymbolKind kind, const Name *name, Loc loc);
/* Adds a function to the overloads of its name. */
void scope_add_function(Checker *c, Scope *scope, Loc loc, Function *function);
void report_redefinition(Checker *c, const Name *name, Loc loc, Loc earlier);
/* `what` is a noun such as "type" or "function". The error suggests a similar name. */
void report_undeclared(Checker *c, Loc loc, Scope *qualifier, const Name *name, const char *what);
/* Adds help to that error if the name belongs to another language, and returns whether it did. */
bool explain_foreign_name(Context *context, Loc loc, const Name *name);
bool symbol_names_type_or_scope(const Symbol *symbol);
/* Whether two symbols mean one thing, as a name and a `using` of it do. */
bool symbols_agree(const Symbol *first, const Symbol *second);
/* The symbol's functions that are visible under the horizon. */
FunctionList overloads_before(const Symbol *symbol, uint32_t horizon);
/* The first list, followed by what only the second has. Neither is changed. */
FunctionList overloads_join(Checker *c, FunctionList first, FunctionList second);

/* lookup.c */

/* In the qualifier if it is not null, and otherwise from the current scope outwards. */
Symbol *scope_lookup(Checker *c, Scope *qualifier, const Name *name, LookupKind kind);
/* A fast path for scope_lookup_written, for an unqualified name and LOOKUP_ANY. Null means that
 * it takes the full search to tell. */
Symbol *scope_lookup_plain(Checker *c, Named *named);
/* As scope_lookup, for a name in the source, whose dependence it sets. It warns of a meaning that
 * C++ would not give. */
Symbol *scope_lookup_written(Checker *c, Named *named, LookupKind kind);
/* The functions that the name would mean if a template saw what was declared after it. */
FunctionList scope_lookup_later(Checker *c, const Named *named);

/* The index of the struct's own field of this name, not a base's, in constant time. */
bool check_find_field(const Type *type, const Name *name, uint32_t *index);
/* The static data member of this name in the struct or a base, or null. */
Variable *check_find_static(Checker *c, const Type *type, const Name *name);
/* The functions of this name that are visible here, or that these arguments bring. */
FunctionList check_find_functions(Checker *c, const Name *name, ExprList arguments);

/* associated.c */

/* Adds the functions of this name from the namespaces of the arguments' types. As in C++, only a
 * dependent call sees those that are declared after its template. */
FunctionList with_associated_functions(Checker *c, FunctionList functions, const Name *name,
                                       ExprList arguments, bool is_dependent);
