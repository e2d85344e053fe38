/* What the parser calls to declare variables, functions and types. */
#pragma once

#include "check/scope.h"

/* Prepares a checker that is all zeros but for its `replay`. */
void check_begin_unit(Checker *c, Context *context);
/* Checks the bodies that waited for the end of the file. */
Unit *check_end_unit(Checker *c);

/* Reports a feature, named in the plural, that is newer than the language in use. */
void check_language(Checker *c, Loc loc, Rule rule, const char *feature);

/* An error or a placeholder: nothing can be said about it, and nothing should be. */
static inline bool type_is_unknown(const Type *type)
{
    return type->kind == TYPE_ERROR || type->kind == TYPE_PLACEHOLDER;
}

/* Tokens to be parsed later, and what they may see. */
typedef struct {
    uint32_t token; /* zero for none */
    uint32_t horizon;
    Scope *scope;
} Deferred;

Deferred check_defer(const Checker *c, uint32_t token);

/* One declared name, with the type and the specifiers that it shares with its neighbours. */
typedef struct {
    Loc loc;          /* of the name, or else of the type */
    const Name *name; /* may be null */
    Scope *qualifier; /* of `A::name` */
    const Type *type;
    Qualifiers qualifiers;
    bool is_auto, is_typedef;
    bool is_loop_variable; /* one that stays in scope after its `for` */
    Annotations notes;
} Declarator;

/* Qualifiers */

#define ORIENTATIONS (QUALIFIER_ROW_MAJOR | QUALIFIER_COLUMN_MAJOR)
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
/* Reports those that do not suit the subject, the type or each other, and returns the rest. */
Qualifiers check_qualifiers(Checker *c, const Declarator *d, Subject subject);
/* Gives a matrix that has no orientation the default one. */
Qualifiers check_orient(const Checker *c, const Type *type, Qualifiers qualifiers);

/* Attributes */

bool attribute_kind_find(const char *name, AttributeKind *kind);
void report_unknown_attribute(Checker *c, Loc loc, const char *name);
/* Adds the attribute if its arguments suit its row. */
void check_attribute(Checker *c, Annotations *notes, Attribute attribute);
/* Reports what does not suit the subject, and returns a lasting copy of the rest, or null. */
const Annotations *check_annotations(Checker *c, const Annotations *notes, Subject subject);

/* Variables */

/* The expression as one EXPR_CONSTANT if it is a constant, and otherwise as it is. */
Expr *check_fold(Checker *c, Expr *expr);
Variable *variable_new(Checker *c, const Declarator *d, Storage storage);
/* Reports a type that no variable, field or parameter can have, and returns the error type. */
const Type *check_value_type(Checker *c, const Declarator *d);
/* A variable that is in no scope, as a variable template's instance is. */
Variable *check_new_variable(Checker *c, const Declarator *d);
Variable *check_begin_variable(Checker *c, const Declarator *d);
/* The initializer may be null. */
void check_end_variable(Checker *c, const Declarator *d, Variable *variable, Expr *initializer);
BufferBlock *check_block(Checker *c, const Declarator *d, bool is_texture);
void check_typedef(Checker *c, const Declarator *d);

/* Functions */

typedef struct FunctionState {
    Scope *home;
    bool is_const; /* a method marked `const` */
    bool is_listed, is_defined;
    Loc first_use;
    Deferred body;
    struct Instance *instance; /* these two if it came from a function template */
    Function *pattern;
} FunctionState;

Variable *check_parameter(Checker *c, const Declarator *d, Expr *default_value);
/* A function that is in no scope yet. The declarator's type is its result. */
Function *check_signature(Checker *c, const Declarator *d, VariableList parameters, bool is_const);
/* The parameters that the author wrote, which leaves out `this`. */
VariableList function_written_parameters(const Function *function);
/* Adds a function, or a template's pattern, to the overloads of its name. */
void check_add_overload(Checker *c, Function *function);
/* Returns the function that the signature declares, which may be an earlier one. */
Function *check_declare_function(Checker *c, const Declarator *d, Function *signature,
                                 bool has_body);
/* Makes a later signature, with its parameters' names, the one that defines the function. */
void check_adopt_signature(Checker *c, Function *function, const Function *signature);
/* Says whether the body that starts at this token must wait, and if so arranges its replay. */
bool check_defer_body(Checker *c, Function *function, uint32_t token);
void check_replay_body(Checker *c, Function *function);
/* The second restores the scope, but the caller restores `c->function`. */
void check_begin_body(Checker *c, Function *function);
void check_end_body(Checker *c, Function *function, Stmt *body, Loc end);
/* Moves into the scope of `A::name`, keeping any template parameters in view. */
void check_enter_qualifier(Checker *c, Scope *qualifier);

/* Structs and enums */

typedef enum {
    TAG_MENTIONED, /* `struct S s;` */
    TAG_DECLARED,  /* `struct S;` */
    TAG_DEFINED,
} TagUse;

/* A struct that is in no scope. Its own scope lies inside `parent`. */
const Type *struct_new(Checker *c, Scope *parent, const Name *full_name, Loc loc);
/* The struct that `struct name` means here. The name may be null. */
const Type *check_struct_tag(Checker *c, Loc loc, Scope *qualifier, const Name *name, TagUse use);
/* Enters the struct's scope, which the caller leaves after check_end_struct. */
void check_begin_struct(Checker *c, const Type *type);
void check_inherit(Checker *c, const Type *type, Loc loc, const Type *base);
/* The width is null unless it is a bit field. */
void check_field(Checker *c, const Declarator *d, Expr *width);
/* `struct { ... };` inside a struct, whose fields are named as if they were the outer one's. */
void check_unnamed_member(Checker *c, Declarator d);
void check_end_struct(Checker *c, const Type *type);

/* The declarator's type is the underlying one, or null. */
const Type *check_enum(Checker *c, const Declarator *d, bool is_scoped);
/* Takes the value that it has if `value` is null, and returns that of the next one. */
int64_t check_enumerator(Checker *c, const Type *type, const Declarator *d, Expr *value,
                         int64_t next);
void check_end_enum(const Type *type);

/* A call of a [[vk::ext_type_def]] function defines a type and does nothing at run time. Any other
 * expression is returned as it is. */
Expr *check_extension_type_call(Checker *c, Expr *call);
