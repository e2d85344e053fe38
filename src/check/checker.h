/* The checker's state, and what declarations offer to expressions. The parser reads syntax and
 * calls `check_*` to build every node; none of those returns null. */
#pragma once

#include "ast/ast.h"

typedef struct Scope Scope;

/* A type, or a constant scalar of that type. */
typedef struct {
    Loc loc;
    const Type *type;
    Qualifiers qualifiers;
    bool is_value;
    Scalar value;
} TemplateArgument;

typedef VEC(TemplateArgument) TemplateArguments;

/* Where the checker stands. A replay starts from a fresh one. */
typedef struct {
    BufferBlock *block;    /* the cbuffer being declared, or null */
    uint32_t horizon;      /* names that namespaces got later than this are hidden */
    uint32_t open_structs; /* the methods of these wait in `methods` for the last closing brace */
    FunctionList methods;
    bool in_instance; /* of a struct template, whose methods wait until they are used */
    bool in_loop, in_switch;
} Surroundings;

typedef struct Checker Checker;
typedef struct Replay Replay;

struct Checker {
    Context *context;
    Unit *unit;
    Scope *scope;
    Function *function; /* whose body is being checked, or null */

    Surroundings around;
    Scope *global, *unknown, *vulkan;
    bool sees_vulkan; /* namespace vk has been opened, or named by `using` */
    uint32_t symbol_count, search_count, unnamed_members;
    BitSet declared;     /* by name id: what the author has declared anywhere */
    Map predeclared;     /* the symbols of the language, as each name is first met */
    VEC(Scope *) search; /* the scopes that one lookup has yet to visit */
    Set signatures, instances;
    Set mentions; /* instances again, by their arguments as they were written */
    uint32_t template_depth, matched_components;
    struct Template *array_template;
    FunctionList wanted;            /* used, with bodies to be checked at the end of the file */
    VariableList undefined_statics; /* members that were declared without a value */
    Map defined_statics;
    Map builtin_variables; /* the attribute that declared each SPIR-V built-in, by its number */
    Map extension_types;   /* vk::ext_type, by its number */
    const Name *this_name;
    /* Parses tokens again. This is the only call from the checker back to the parser. */
    void (*replay)(Checker *c, Replay *replay);
};

/* Instantiates the type if it must, and reports it if it is still incomplete. */
bool check_complete(Checker *c, Loc loc, const Type *type);

/* The methods of this name in the struct, or else in its nearest base that has any. Operators are
 * named like `operator+`, `operator[]` and `operator()`. */
FunctionList check_find_methods(Checker *c, const Type *type, const Name *name);
/* The index of the struct's own field of this name, not a base's, in constant time. */
bool check_find_field(const Type *type, const Name *name, uint32_t *index);
/* The static data member of this name in the struct or a base, or null. */
Variable *check_find_static(Checker *c, const Type *type, const Name *name);
/* The functions of this name that are visible here. */
FunctionList check_find_functions(Checker *c, const Name *name);
/* The overload declared beside `sibling` whose `in` parameters have exactly the types of these
 * arguments, or null. It takes constant time, and finds no template. */
Function *check_find_exact(Checker *c, const Function *sibling, ExprList arguments);
/* The `this` of the method being checked, or null. */
Variable *check_this(Checker *c);

/* The instance of a function template that fits these arguments (without `this`), or null, in
 * silence. Only its signature exists until check_use_function is called. */
Function *check_deduce(Checker *c, Function *pattern, TemplateArguments given, ExprList arguments);
/* Breaks a tie between two candidates: a plain function beats a template's instance, and the
 * instance of a more specialized template beats that of a more general one. */
bool check_is_preferred(Checker *c, const Function *function, const Function *other);
/* Records that overload resolution chose this function. */
void check_use_function(Checker *c, Loc loc, Function *function);

/* A struct that the language predeclares, such as "RayDesc". */
const Type *check_builtin_struct(Checker *c, const char *name);
