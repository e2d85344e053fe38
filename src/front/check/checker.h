/* The checker's state, and what the files at the top of check/ offer the rest of the checker.
 * Each folder has a header of its own, and check.h has what the parser calls. */
#pragma once

#include "base/lasting.h"
#include "front/check/scope.h"

/* The constructs around the current position that decide what may be written there. */
typedef struct {
    BufferBlock *block; /* the cbuffer being declared, or null */
    bool in_loop, in_switch;
    bool in_leaking_for; /* in the first clause of a `for` whose variables outlive it */
} EnclosingSyntax;

/* What a check_begin_X saves and its check_end_X restores. */
typedef struct {
    Scope *scope;
    Function *function;
    EnclosingSyntax enclosure;
} CheckerFrame;

/* The state that belongs to one pass over a range of tokens. A replay saves it, starts with a
 * fresh one, and restores it afterwards. */
typedef struct {
    /* A template must not see what was declared after it. So each symbol has a serial number,
     * Symbol.order, and the members of namespaces whose number is above the horizon are hidden.
     * Outside a replay the horizon is UINT32_MAX. */
    uint32_t horizon;
    /* How many struct bodies are open. The bodies of their methods wait in `methods` until the
     * outermost closes, so that they see every member. */
    uint32_t open_structs;
    FunctionList methods;
    /* A struct template is being instantiated, so a method's body waits until it is used. */
    bool in_instance;
    /* A dependent name has been looked up since the latest struct began. */
    bool has_named_dependent;
    uint32_t unevaluated; /* how many operands of `sizeof` and `decltype` are open */
} Surroundings;

/* A variable that has a value for the length of a `constexpr` call, and the value to restore
 * afterwards. */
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

    /* `unknown` is the scope that a qualifier names if it is dependent or in error. */
    Scope *global, *unknown;
    /* The first three give out Symbol.order, Scope.last_search and FunctionState.last_join. */
    uint32_t symbol_count, search_count, join_count, unnamed_members;
    /* By name id: the symbol of that name that the source declared last, in any scope, or else
     * the predeclared one. See find_latest in lookup.c. */
    VEC(Symbol *) latest;
    Fields spare_fields;
    Map predeclared;     /* the symbols of the language, as each name is first met */
    VEC(Scope *) search; /* the scopes that one lookup has yet to visit */
    struct IntrinsicIndex *intrinsics;
    Set intrinsic_matches; /* a cache, keyed by the name and the arguments' types */
    Set signatures, instances;
    Set mentions;              /* instances again, by their arguments as they were written */
    uint32_t failed_instances; /* of functions whose signatures are not valid */
    /* These are counted against the limits of limits.def. */
    uint32_t template_depth, matched_components, weighed_overloads;
    uint32_t omissions;         /* counts the parts that patterns have left out */
    Map shapes;                 /* the templates that have no name, by their kind */
    TemplateArguments deduced;  /* room for one deduction */
    VEC(NamedPack) named_packs; /* that have yet to meet a `...` */
    Map deferred_defaults;      /* by the expression that stands for each */
    /* Instances and methods that are used, and whose bodies are checked at the end of the file. */
    FunctionList wanted;
    VariableList undefined_statics; /* members that were declared without a value */
    Map defined_statics;
    Map buffer_members;    /* of the cbuffers inside namespaces, by name */
    Map builtin_variables; /* the attribute that declared each SPIR-V built-in, by its number */
    Map extension_types;   /* vk::ext_type, by its number */
    const Name *this_name;
    /* The name of the variable whose initializer is being read, if glslang's rules keep an outer
     * variable of that name visible until the initializer ends. */
    const Name *awaited_name;
    /* An editor wants sightings: see sighting.h. */
    bool keeps_index;
    const struct Sighting *sightings; /* a list, with the latest first */
    uint32_t sighting_count;
    const Type *answers[2];      /* what `std::is_same` gives, for false and true */
    VEC(BoundVariable) bindings; /* of the `constexpr` calls that are being evaluated */
    uint32_t constant_depth, constant_steps;
    /* Counts the reads, by `evaluate`, of `const` objects that a method may yet change. See
     * `fold`. */
    uint32_t provisional_reads;
    const Scalar *previous; /* what EXPR_PREVIOUS stands for while a sequence is evaluated */
};

static inline Symbol *latest_symbol(const Checker *c, const Name *name)
{
    return name->id < c->latest.capacity ? c->latest.items[name->id] : NULL;
}

/* Whether the source has declared the name so far, in any scope. */
static inline bool is_declared(const Checker *c, const Name *name)
{
    return latest_symbol(c, name) && latest_symbol(c, name)->home;
}

static inline bool expr_failed(const Expr *expr)
{
    return expr->type->kind == TYPE_ERROR;
}

/* Whether the type is an error or a template's placeholder. No diagnostic is reported about
 * either. */
static inline bool type_is_unknown(const Type *type)
{
    return type->kind == TYPE_ERROR || type->kind == TYPE_PLACEHOLDER;
}

static inline const char *spelling_of(const Checker *c, const Type *type)
{
    return type_spelling(c->context, type);
}

/* unit.c */

bool is_in_main_file(const Checker *c, Loc loc);
/* Saves the current scope, function and enclosing constructs. */
void frame_push(Checker *c);
/* Restores what the matching frame_push saved. */
void frame_pop(Checker *c);
/* Records a token, with the current scope and horizon, so that parsing can start there later. */
Deferred check_defer(const Checker *c, uint32_t token);
/* Has the parser read deferred tokens, in the scope and under the horizon that they were
 * deferred with. */
void check_replay(Checker *c, Deferred text, Replay *replay);

/* name.c */

/* The `this` of the method being checked, or null. */
Variable *check_this(Checker *c);

/* statement.c */

Stmt *stmt_new(Checker *c, StmtKind kind, Loc loc);

/* reachability.c */

/* Whether control can reach the end of the statement. */
bool statement_can_finish(Checker *c, const Stmt *stmt);

/* predeclared.c */

/* The symbol that the language predeclares under this full name, or null. */
Symbol *predeclared_find(Checker *c, const Name *name);
/* A scope that holds the predeclared names which begin with `name::`. */
Scope *predeclared_scope(Checker *c, const Name *name);
void predeclared_offer_names(Checker *c, Speller *speller);
/* A struct that the language predeclares, such as "RayDesc". */
const Type *check_builtin_struct(Checker *c, const char *name);
