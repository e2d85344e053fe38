/* Templates. Each keeps its tokens, and is parsed again for every instance with its parameters
 * bound. Signatures and partial specializations are also parsed once with placeholders for their
 * parameters; the patterns that result serve only to deduce arguments. In a pattern, the error type
 * stands for whatever nothing can be deduced from, such as `typename T::type` or `N + 1`. */
#pragma once

#include "front/check/checker.h"

/* `const float` and a reference are other arguments than `float`, but `unorm float` is not. */
#define DISTINGUISHING_QUALIFIERS (QUALIFIER_CONST | QUALIFIER_ANY_REFERENCE)

typedef VEC(TemplateForm *) TemplateForms;

/* The partial specializations that fix the same places among their arguments. */
typedef struct {
    TemplateArguments pattern; /* of the first of them */
    Map forms;                 /* lists, by a hash of what they fix */
} PartialShape;

struct Template {
    TemplateKind kind;
    const Name *name, *full_name;
    Loc loc;
    ObjectKind object;
    const Annotations *annotations;
    TemplateForm declaration; /* the first, with the defaults of all */
    TemplateForm definition;  /* its token is zero until there is one */
    VEC(PartialShape) partials;
    TemplateForms members;     /* of a struct, defined outside it */
    VEC(Instance *) instances; /* of a struct, once they are complete */
    /* Of a function: see template/function.c. */
    Template *first_alike;
    VEC(Template *) alike;
};

/* A template with its arguments. If they hold placeholders it is a pattern, and its type is a
 * placeholder that points back here. So is a parameter: it has no template, and its index is its
 * one argument. */
struct Instance {
    Template *generic;
    TemplateArguments arguments;        /* one for each parameter; a pattern has them as written */
    Deferred text;                      /* the declaration, with its parameters bound */
    const TemplateForm *specialization; /* the full or partial one that defines it, if any */
    bool is_started;
    const Type *type;
    Qualifiers qualifiers;
    Function *function;
    Variable *variable;
};

/* Grows with each error, on trial or not. */
static inline uint32_t errors_so_far(const Checker *c)
{
    return c->context->diagnostics.error_count + c->context->diagnostics.trial_errors;
}

/* Declaring (template.c) */

Template *template_new(Checker *c, TemplateKind kind, const Name *name);
/* The one template of a kind that has no name. */
Template *template_of_shape(Checker *c, TemplateKind kind);
/* Whether the language provides it, and not the author. */
bool template_is_builtin(const Template *generic);
/* Fixes what a replay of the form will see. */
void form_close(const Checker *c, TemplateForm *form);
bool forms_have_same_parameters(const TemplateForm *first, const TemplateForm *second);

/* Arguments (template/argument.c) */

bool argument_equals(const TemplateArgument *first, const TemplateArgument *second);
bool arguments_equal(TemplateArguments first, TemplateArguments second);
TemplateArguments arguments_copy(Checker *c, TemplateArguments arguments);
/* What is left after the first `count`. */
TemplateArguments arguments_after(TemplateArguments arguments, uint32_t count);
uint32_t argument_hash(uint32_t hash, const TemplateArgument *argument);
TemplateArgument argument_of_pack(Checker *c, TemplateArguments elements);
/* With the elements of a pack in place of the pack. */
TemplateArguments arguments_flatten(Checker *c, TemplateArguments arguments);
void argument_print(Text *text, const TemplateArgument *argument);
void arguments_print(Text *text, TemplateArguments arguments);
/* Declares the parameter's name in the scope, standing for the argument. */
void template_bind_parameter(Checker *c, Scope *scope, const TemplateParameter *parameter,
                             const TemplateArgument *argument);
/* Converts the arguments to the parameters' types, gathers packs and adds the defaults. An argument
 * with no type is missing. Returns the text with the parameters bound, whose scope is null after an
 * error. */
Deferred template_bind(Checker *c, const Template *generic, const TemplateForm *form, Loc loc,
                       TemplateArguments *arguments);

/* Instances (instance.c) */

Instance *instance_intern(Checker *c, Template *generic, TemplateArguments arguments);
/* The instance that these arguments mean once they are bound; null after an error. */
Instance *instance_find(Checker *c, Template *generic, Loc loc, TemplateArguments written);
/* What a struct or a placeholder was made from, or null. */
const Instance *instance_of_type(const Type *type);
const Name *instance_name(Checker *c, const Instance *instance);
/* The type of a pattern. */
const Type *instance_placeholder(Checker *c, Template *generic, TemplateArguments arguments);
/* The type that stands for the parameter in this place of its template. */
const Type *parameter_placeholder(Checker *c, uint32_t index);
/* As check_replay, for one more level of templates inside templates; `loc` is what needs it. */
void replay_nested(Checker *c, Loc loc, Deferred text, Replay *replay);
/* Replays a definition, whose errors count even while a candidate is on trial. */
void replay_definition(Checker *c, const Instantiation *chain, Loc loc, Deferred text,
                       Replay *replay);
/* Gives the named template its arguments, and so makes it a type or a variable. */
void check_apply_template(Checker *c, Named *named, TemplateArguments arguments);
/* A template's name with no `<` after it. It may be meant as another template's argument. */
void check_bare_template(Checker *c, Named *named, bool ends_argument);
/* Defines a struct that is still waiting to be, if it can, and does nothing to any other type. */
void check_instantiate(Checker *c, Loc loc, const Type *type);

/* Specializations of structs and variables (specialization.c) */

void check_specialization(Checker *c, TemplateKind kind, const Declarator *d, TemplateForm *form,
                          bool is_definition);
/* The definition that an instance comes from, bound; its scope is null if there is none. */
Deferred choose_definition(Checker *c, Instance *instance, Loc loc);
/* Gives a complete instance the members that are defined outside its struct. */
void instantiate_members(Checker *c, Instance *instance);

/* Functions (template/function.c) */

/* Null, in silence, if the arguments do not suit the signature. */
Function *check_instantiate_signature(Checker *c, Function *pattern, TemplateArguments arguments);
void check_instantiate_body(Checker *c, Function *function);
/* Whether two instances are one function, whose template was declared twice. */
bool instances_are_redeclarations(const Function *first, const Function *second);
/* What a call passes for a parameter that it leaves out. */
Expr *check_default_argument(Checker *c, Loc loc, const Variable *parameter);

/* Deducing (deduce.c) */

/* The instance of a function template that fits these arguments (without `this`), or null, in
 * silence. Only its signature exists until check_use_function is called. */
Function *check_deduce(Checker *c, Function *pattern, TemplateArguments given, ExprList arguments);
/* Breaks a tie between two candidates: a plain function beats a template's instance, and the
 * instance of a more specialized template beats that of a more general one. */
bool check_is_preferred(Checker *c, const Function *function, const Function *other);
/* Why check_deduce gave null, for a note. */
const char *check_explain_deduction(Checker *c, Function *pattern, TemplateArguments given,
                                    ExprList arguments);
/* Binds the form's own parameters so that its pattern equals these arguments. The scope is null if
 * that cannot be done. */
Deferred deduce_specialization(Checker *c, const Template *generic, const TemplateForm *form,
                               TemplateArguments arguments);
bool form_is_more_specialized(Checker *c, const Template *generic, const TemplateForm *form,
                              const TemplateForm *other);
/* The instance of the pattern that has this signature, or null. */
Function *deduce_from_signature(Checker *c, Function *pattern, TemplateArguments given,
                                const Function *signature);

/* Packs (pack.c) */

/* What the name of a pack means in the element that is being parsed. */
Symbol *check_pack_member(Checker *c, Loc loc, const Symbol *symbol);
/* The pattern before the `...`, or null if the type is no expansion. */
const TemplateArgument *expanded_pattern(const Type *type);

/* Built-in templates (template/builtin.c) */

const Type *builtin_template_apply(Checker *c, const Template *generic, Loc loc,
                                   TemplateArguments arguments, Qualifiers *qualifiers);
/* Whether its name alone is a type, as `Texture2D` is. */
bool builtin_template_has_defaults(const Template *generic);
/* The built-in template that makes this type, or null. */
Template *builtin_template_of(Checker *c, const Type *type);
/* Whether it stands for an array's specialized length, which no parameter can take. */
bool argument_is_formula(const TemplateArgument *argument);
/* Appends the arguments that would make this type of a built-in template; false if none would. */
bool builtin_template_arguments(Checker *c, const Template *generic, const Type *type,
                                TemplateArguments *arguments);
