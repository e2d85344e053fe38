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
/* The lowest bit of a set of qualifiers, or zero. */
Qualifiers first_qualifier(Qualifiers qualifiers);
const char *first_qualifier_spelling(Qualifiers qualifiers);
/* Reports the qualifiers that do not suit the subject, the type or each other, and returns the
 * rest. */
Qualifiers check_qualifiers(Checker *c, const Declarator *d, Subject subject);

/* orientation.c */

/* Adds the default orientation, row-major or column-major, if the type is a matrix that has
 * none. */
Qualifiers check_orient(const Checker *c, const Type *type, Qualifiers qualifiers);
/* These orient a field or a variable, and record what glslang's inherited orientation needs. */
void orient_field(const Checker *c, Field *field, const Declarator *d);
void orient_variable(const Checker *c, Variable *variable, const Declarator *d);
/* Adds help to an error if two buffer types differ only in the orientation of their matrices, since
 * the two are then spelt alike. */
void explain_orders(Checker *c, const Type *given, const Type *wanted);
/* The qualifiers that a typedef passes on to the declarations that use it. */
Qualifiers orient_typedef(Checker *c, const Declarator *d, Qualifiers qualifiers);

/* attribute.c */

/* Reports the annotations that do not suit the subject, and returns a copy of the rest in the
 * arena. Null if there were none. */
const Annotations *check_annotations(Checker *c, const Annotations *annotations, Subject subject);
/* Puts the value of a uniform's initializer among its HostNotes. */
void keep_uniform_default(Checker *c, Variable *variable);

/* variable.c */

Variable *variable_new(Checker *c, const Declarator *d, Storage storage);
/* The declarator's type, or the error type after a report if no variable, field or parameter can
 * have it. */
const Type *check_value_type(Checker *c, const Declarator *d);
/* Under -Gec a shader may assign to a uniform. This gives each such uniform a static copy to assign
 * to. */
void check_written_uniforms(Checker *c);

/* function.c */

/* What the checker knows of a function beyond what the AST keeps. */
typedef struct FunctionState {
    Scope *home;    /* the namespace or struct that declares it */
    bool is_const;  /* a method marked `const` */
    bool is_listed; /* it is in Unit.functions; an instance joins on its first use */
    bool is_defined;
    bool has_twin;         /* another overload differs from it only in `written_scalar` */
    bool is_named;         /* some call has chosen it */
    bool is_bypassed;      /* an intrinsic of its name has won a call, which was warned of */
    VariableList unset;    /* its locals that have no initializer */
    bool is_specialized;   /* it has a `template <>` declaration of its own */
    bool is_being_checked; /* its body has begun */
    bool is_constexpr;
    bool deduces_result; /* it is `auto`, and has the error type until its first `return` */
    bool has_returned;
    uint32_t earlier_errors;        /* errors_so_far when its body began */
    uint32_t last_join;             /* see overloads_join */
    const Instantiation *first_use; /* for the notes under an error in its body */
    Deferred body;                  /* its tokens, while they wait to be replayed */
    Instance *instance;             /* null unless it came from a function template */
    Function *pattern;              /* of that template */
} FunctionState;

/* The parameters that the author wrote, which leaves out `this`. */
VariableList function_written_parameters(const Function *function);
/* Whether the written parameters have the same types, and the same ones are outputs. */
bool same_parameters(const Function *first, const Function *second);
/* Adds a function, or a template's pattern, to the overloads of its name. */
void check_add_overload(Checker *c, Function *function);
/* Merges a later declaration into the function, which takes its parameters and so their names.
 * Earlier defaults and attributes are kept. */
void check_adopt_signature(Checker *c, Function *function, const Function *signature);
/* Adds a statement's attributes, such as `vk::ext_capability`, to the function being checked.
 * `annotations` may be null. */
void check_add_function_attributes(Checker *c, const Annotations *annotations);
/* Records that overload resolution chose this function. */
void check_use_function(Checker *c, Loc loc, Function *function);
/* Gives an `auto` function the type of what it returns. The value may be null. */
void check_deduce_result(Checker *c, Loc loc, Expr *value);
void check_replay_body(Checker *c, Function *function);

/* record.c */

/* Makes a struct without declaring its name anywhere. Its own scope lies inside `parent`. */
const Type *struct_new(Checker *c, Scope *parent, const Name *full_name, Loc loc);
/* `struct { ... };` inside a struct, whose fields are named as if they were the outer one's. */
void check_unnamed_member(Checker *c, Declarator d);
/* Whether a method could change a value of this type even where it is `const`, as in DXC. */
bool type_can_change_itself(const Type *type);
/* Instantiates the type if it needs that. Reports it and returns false if it is still
 * incomplete. */
bool check_complete(Checker *c, Loc loc, const Type *type);
