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

typedef struct Checker {
    Context *context;
    Unit *unit;
    Scope *scope;
    Function *function; /* whose body is being checked, or null */
} Checker;

/* Instantiates the type if it must, and reports it if it is still incomplete. */
bool check_complete(Checker *c, Loc loc, const Type *type);

/* The methods of this name in the struct, or else in its nearest base that has any. Operators are
 * named like `operator+`, `operator[]` and `operator()`. */
FunctionList check_find_methods(Checker *c, const Type *type, const Name *name);
/* The static data member of this name in the struct or a base, or null. */
Variable *check_find_static(Checker *c, const Type *type, const Name *name);
/* The functions of this name that are visible here. */
FunctionList check_find_functions(Checker *c, const Name *name);
/* The `this` of the method being checked, or null. */
Variable *check_this(Checker *c);

/* The instance of a function template that fits these arguments (without `this`), or null, in
 * silence. Only its signature exists until check_use_function is called. */
Function *check_deduce(Checker *c, Function *pattern, TemplateArguments given, ExprList arguments);
/* Records that overload resolution chose this function. */
void check_use_function(Checker *c, Loc loc, Function *function);

/* A struct that the language predeclares, such as "RayDesc". */
const Type *check_builtin_struct(Checker *c, const char *name);
