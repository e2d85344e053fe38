/* The checker's state, and what the files of this folder offer one another. */
#pragma once

#include "base/lasting.h"
#include "front/check/scope.h"

/* What a check_begin_X changes and its check_end_X puts back, beside the scope and the function. */
typedef struct {
    BufferBlock *block; /* the cbuffer being declared, or null */
    bool in_loop, in_switch;
    bool in_leaking_for; /* in the start of a `for` whose variables outlive it */
} EnclosingSyntax;

typedef struct {
    Scope *scope;
    Function *function;
    EnclosingSyntax enclosure;
} CheckerFrame;

/* What a replay starts afresh. */
typedef struct {
    uint32_t horizon;      /* names that namespaces got later than this are hidden */
    uint32_t open_structs; /* the methods of these wait in `methods` for the last closing brace */
    FunctionList methods;
    bool in_instance;         /* of a struct template, whose methods wait until they are used */
    bool has_named_dependent; /* since the latest struct began: see Scope.is_dependent */
    uint32_t unevaluated;     /* how many operands of `sizeof` and `decltype` are open */
} Surroundings;

/* A variable that has been given a value for the length of a call, and the one that it had. */
typedef struct {
    Variable *variable;
    const Scalar *outer;
} BoundVariable;

struct Checker {
    Context *context;
    Unit *unit;
    Replayer replayer;
    Scope *scope;
    Function *function; /* whose body is being checked, or null */
    EnclosingSyntax enclosure;
    VEC(CheckerFrame) frames; /* one for each check_begin_X that has not ended */
    Surroundings around;

    Scope *global, *unknown;
    uint32_t symbol_count, search_count, join_count, unnamed_members;
    /* By name id: what the author last declared in a scope that is not forgotten, or else the
     * language's own symbol. */
    VEC(Symbol *) latest;
    Fields spare_fields;
    Map predeclared;     /* the symbols of the language, as each name is first met */
    VEC(Scope *) search; /* the scopes that one lookup has yet to visit */
    struct IntrinsicIndex *intrinsics;
    Set intrinsic_matches; /* by the name and the types of the arguments */
    Set signatures, instances;
    Set mentions;              /* instances again, by their arguments as they were written */
    uint32_t failed_instances; /* of functions whose signatures are not valid */
    uint32_t template_depth, matched_components, weighed_overloads;
    uint32_t omissions;             /* counts the parts that patterns have left out */
    Map shapes;                     /* the templates that have no name, by their kind */
    TemplateArguments deduced;      /* room for one deduction */
    VEC(NamedPack) named_packs;     /* that have yet to meet a `...` */
    Map deferred_defaults;          /* by the expression that stands for each */
    FunctionList wanted;            /* used, with bodies to be checked at the end of the file */
    VariableList undefined_statics; /* members that were declared without a value */
    Map defined_statics;
    Map buffer_members;    /* of the cbuffers inside namespaces, by name */
    Map builtin_variables; /* the attribute that declared each SPIR-V built-in, by its number */
    Map extension_types;   /* vk::ext_type, by its number */
    const Name *this_name;
    const Name *awaited_name; /* of the variable whose initializer is open, if it hides another */
    bool keeps_index;
    const struct Sighting *sightings; /* the latest */
    uint32_t sighting_count;
    const Type *answers[2];      /* what `std::is_same` gives, for false and true */
    VEC(BoundVariable) bindings; /* of the `constexpr` calls that are being evaluated */
    uint32_t constant_depth, constant_steps;
    uint32_t provisional_reads; /* counts what `evaluate` has read that a method may yet change */
    const Scalar *previous;     /* what EXPR_PREVIOUS stands for while a sequence is evaluated */
};

static inline Symbol *latest_symbol(const Checker *c, const Name *name)
{
    return name->id < c->latest.capacity ? c->latest.items[name->id] : NULL;
}

/* Whether the author has declared the name, in any scope that is not forgotten. */
static inline bool is_declared(const Checker *c, const Name *name)
{
    return latest_symbol(c, name) && latest_symbol(c, name)->home;
}

static inline bool expr_failed(const Expr *expr)
{
    return expr->type->kind == TYPE_ERROR;
}

/* An error or a placeholder: nothing can be said about it, and nothing should be. */
static inline bool type_is_unknown(const Type *type)
{
    return type->kind == TYPE_ERROR || type->kind == TYPE_PLACEHOLDER;
}

static inline const char *spelling_of(const Checker *c, const Type *type)
{
    return type_spelling(c->context, type);
}

/* unit.c */

/* Remembers where the checker stands. */
void frame_push(Checker *c);
/* Goes back to where the matching frame_push stood. */
void frame_pop(Checker *c);
Deferred check_defer(const Checker *c, uint32_t token);
void check_replay(Checker *c, Deferred text, Replay *replay);

/* name.c */

/* The `this` of the method being checked, or null. */
Variable *check_this(Checker *c);

/* statement.c */

/* Whether control can reach the end of the statement. */
bool statement_can_finish(Checker *c, const Stmt *stmt);

/* predeclared.c */

/* What the language itself gives this name, or null. */
Symbol *predeclared_find(Checker *c, const Name *name);
/* A scope that holds the predeclared names which begin with `name::`. */
Scope *predeclared_scope(Checker *c, const Name *name);
void predeclared_offer_names(Checker *c, Speller *speller);
/* A struct that the language predeclares, such as "RayDesc". */
const Type *check_builtin_struct(Checker *c, const char *name);
