/* Templates. Each keeps its tokens, and is parsed again for every instance with its parameters
 * bound. Signatures and partial specializations are also parsed once with placeholders for their
 * parameters; the patterns that result serve only to deduce arguments. In a pattern, the error type
 * stands for whatever nothing can be deduced from, such as `typename T::type` or `N + 1`. */
#pragma once

#include "check/checker.h"

typedef struct Instance Instance;

struct Template {
    TemplateKind kind;
    const Name *name, *full_name;
    Loc loc;
    ObjectKind object;
    const Annotations *notes;
    TemplateForm declaration; /* the one that has the default arguments */
    TemplateForm definition;  /* its token is zero until there is one */
    VEC(TemplateForm *) partials;
    VEC(TemplateForm *) members; /* of a struct, defined outside it */
    VEC(Instance *) instances;   /* of a struct, once they are complete */
};

/* A template with its arguments. If they hold placeholders it is a pattern, and its type is a
 * placeholder that points back here. So is a parameter: it has no template, and its index is its
 * one argument. */
struct Instance {
    Template *generic;
    TemplateArguments arguments;
    Deferred text;                      /* the declaration, with its parameters bound */
    const TemplateForm *specialization; /* a full one */
    bool is_started;
    const Type *type;
    Qualifiers qualifiers;
    Function *function;
    Variable *variable;
};

/* Instantiating (instance.c) */

Instance *instance_intern(Checker *c, Template *generic, TemplateArguments arguments);
/* The type of a pattern or of a parameter. */
const Type *instance_placeholder(Checker *c, Template *generic, TemplateArguments arguments);
bool arguments_equal(TemplateArguments first, TemplateArguments second);
/* Converts the arguments to the parameters' types, and adds the defaults. An argument with no type
 * is missing. Returns the text with the parameters bound, whose scope is null after an error. */
Deferred template_bind(Checker *c, const Template *generic, const TemplateForm *form, Loc loc,
                       TemplateArguments *arguments);
/* Gives the named template its arguments, and so makes it a type or a variable. */
void check_apply_template(Checker *c, Named *named, TemplateArguments arguments);
/* Defines a struct template's instance if it can be, and does nothing to any other type. */
void check_instantiate(Checker *c, Loc loc, const Type *type);
void check_instantiate_member(Checker *c, const Instance *instance, const TemplateForm *member);
/* Null if the arguments do not suit the signature. */
Function *check_instantiate_signature(Checker *c, Function *pattern, TemplateArguments arguments);
void check_instantiate_body(Checker *c, Function *function);

/* Deducing (deduce.c) */

/* The arguments of the form's own parameters that make its pattern equal these arguments. */
bool deduce_specialization(Checker *c, const Template *generic, const TemplateForm *form,
                           TemplateArguments arguments, TemplateArguments *deduced);
bool form_is_more_specialized(Checker *c, const TemplateForm *form, const TemplateForm *other);
/* The instance of the pattern that has this signature, or null. */
Function *deduce_from_signature(Checker *c, Function *pattern, TemplateArguments given,
                                const Function *signature);

/* Built-in templates (builtin_template.c) */

Template *template_new(Checker *c, TemplateKind kind, const Name *name);
const Type *builtin_template_apply(Checker *c, const Template *generic, Loc loc,
                                   TemplateArguments arguments, Qualifiers *qualifiers);
/* The arguments that would make this type of a built-in template; false if none would. */
bool builtin_template_arguments(Checker *c, const Template *generic, const Type *type,
                                TemplateArgument arguments[3], uint32_t *count);
