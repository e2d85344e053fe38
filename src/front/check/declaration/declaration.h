/* Declarations: what the files of this folder offer one another and the rest of the checker. What
 * the parser calls is in check.h. */
#pragma once

#include "front/check/checker.h"

/* qualifier.c */

#define ORIENTATIONS (QUALIFIER_ROW_MAJOR | QUALIFIER_COLUMN_MAJOR)
#define DIRECTIONS (QUALIFIER_IN | QUALIFIER_OUT)
#define SMOOTHINGS \
    (QUALIFIER_LINEAR | QUALIFIER_CENTROID | QUALIFIER_NOPERSPECTIVE | QUALIFIER_SAMPLE)
#define INTERPOLATIONS (SMOOTHINGS | QUALIFIER_NOINTERPOLATION)
#define PRIMITIVES                                                               \
    (QUALIFIER_POINT | QUALIFIER_LINE | QUALIFIER_TRIANGLE | QUALIFIER_LINEADJ | \
     QUALIFIER_TRIANGLEADJ)
#define MESH_ROLES \
    (QUALIFIER_VERTICES | QUALIFIER_INDICES | QUALIFIER_PRIMITIVES | QUALIFIER_PAYLOAD)
#define NORMALIZATIONS (QUALIFIER_UNORM | QUALIFIER_SNORM)
#define TYPE_QUALIFIERS (QUALIFIER_CONST | ORIENTATIONS | NORMALIZATIONS | QUALIFIER_COHERENT)

/* What is being declared, or what an attribute stands before. */
typedef enum {
    SUBJECT_GLOBAL,
    SUBJECT_LOCAL,
    SUBJECT_PARAMETER,
    SUBJECT_FIELD,
    SUBJECT_FUNCTION,
    SUBJECT_TYPE, /* a typedef, a cast's type or a template argument */
    SUBJECT_BLOCK,
    SUBJECT_STRUCT,
    SUBJECT_LOOP,
    SUBJECT_BRANCH,
    SUBJECT_STATEMENT,
} Subject;

const char *subject_description(Subject subject);
/* The lowest bit of a set, or zero. */
Qualifiers first_qualifier(Qualifiers qualifiers);
const char *first_qualifier_spelling(Qualifiers qualifiers);
/* Reports those that do not suit the subject, the type or each other, and returns the rest. */
Qualifiers check_qualifiers(Checker *c, const Declarator *d, Subject subject);
/* Gives a matrix that has no orientation the default one. */
Qualifiers check_orient(const Checker *c, const Type *type, Qualifiers qualifiers);
/* These do so too, and keep what glslang's rules need to know of the declaration. */
void orient_field(const Checker *c, Field *field, const Declarator *d);
void orient_variable(const Checker *c, Variable *variable, const Declarator *d);
/* Adds help if two buffers' types differ only in the order of matrices, which is not spelt. */
void explain_orders(Checker *c, const Type *given, const Type *wanted);
/* The qualifiers that a typedef hands on. */
Qualifiers orient_typedef(Checker *c, const Declarator *d, Qualifiers qualifiers);

/* attribute.c */

/* Reports what does not suit the subject, and returns a lasting copy of the rest, or null. */
const Annotations *check_annotations(Checker *c, const Annotations *annotations, Subject subject);

/* variable.c */

Variable *variable_new(Checker *c, const Declarator *d, Storage storage);
/* Reports a type that no variable, field or parameter can have, and returns the error type. */
const Type *check_value_type(Checker *c, const Declarator *d);
/* Under -Gec a shader may change a uniform: this gives each that it does a static copy. */
void check_written_uniforms(Checker *c);

/* function.c */

typedef struct FunctionState {
    Scope *home;
    bool is_const; /* a method marked `const` */
    bool is_listed, is_defined;
    bool has_twin;      /* an overload whose parameters differ only in `written_scalar` */
    bool is_named;      /* some call has chosen it */
    bool is_bypassed;   /* an intrinsic has taken a call from it, and that has been said */
    VariableList unset; /* its locals that have no initializer */
    bool is_specialized, is_being_checked;
    bool is_constexpr;
    bool deduces_result; /* it is `auto`, and has the error type until its first `return` */
    bool has_returned;
    uint32_t earlier_errors; /* how many there were when its body began */
    uint32_t last_join;      /* see overloads_join */
    const Instantiation *first_use;
    Deferred body;
    Instance *instance; /* null unless it came from a function template */
    Function *pattern;  /* of that template */
} FunctionState;

/* The parameters that the author wrote, which leaves out `this`. */
VariableList function_written_parameters(const Function *function);
/* Whether the written parameters have the same types, and the same ones are outputs. */
bool same_parameters(const Function *first, const Function *second);
/* Adds a function, or a template's pattern, to the overloads of its name. */
void check_add_overload(Checker *c, Function *function);
/* Makes a later signature, with its parameters' names, the one that defines the function. */
void check_adopt_signature(Checker *c, Function *function, const Function *signature);
/* Gives the function being checked what one of its statements requires. `annotations` may be null.
 */
void check_add_function_attributes(Checker *c, const Annotations *annotations);
/* Records that overload resolution chose this function. */
void check_use_function(Checker *c, Loc loc, Function *function);
/* Gives an `auto` function the type of what it returns. The value may be null. */
void check_deduce_result(Checker *c, Loc loc, Expr *value);
void check_replay_body(Checker *c, Function *function);

/* record.c */

/* A struct that is in no scope. Its own scope lies inside `parent`. */
const Type *struct_new(Checker *c, Scope *parent, const Name *full_name, Loc loc);
/* `struct { ... };` inside a struct, whose fields are named as if they were the outer one's. */
void check_unnamed_member(Checker *c, Declarator d);
/* Whether a method could change a value of this type even where it is `const`, as in DXC. */
bool type_can_change_itself(const Type *type);
/* Instantiates the type if it must, and reports it if it is still incomplete. */
bool check_complete(Checker *c, Loc loc, const Type *type);
