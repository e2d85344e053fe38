/* Templates. A template keeps its tokens, and is parsed again (replayed) for every instance, with
 * its parameters bound to the arguments. So the AST has no dependent types or expressions.
 *
 * Deduction needs something to match against before any instance exists. For that, signatures and
 * partial specializations are also parsed once with a placeholder type for each parameter. The
 * result is a pattern: `vector<T, N>` becomes a placeholder whose Instance has the template
 * `vector` and the placeholders of T and N for arguments.
 *
 * A pattern omits what C++ calls non-deduced contexts, such as `typename T::type` or `N + 1`. The
 * error type stands in their place and matches anything, and a replay checks them afterwards.
 *
 * A TemplateForm is one `template <...>` declaration. A Template gathers the forms of one name. */
#pragma once

#include "front/check/checker.h"

/* The qualifiers that make a template argument distinct: `S<const float>` is not `S<float>`, but
 * `S<unorm float>` is. */
#define DISTINGUISHING_QUALIFIERS (QUALIFIER_CONST | QUALIFIER_ANY_REFERENCE)

typedef VEC(TemplateForm *) TemplateForms;

/* The partial specializations whose patterns have concrete arguments in the same positions, as
 * `S<int, T>` and `S<float, T>` do. See specialization.c. */
typedef struct {
    TemplateArguments pattern; /* of the first of them */
    Map forms;                 /* TemplateForms, by a hash of the concrete arguments */
} PartialShape;

struct Template {
    TemplateKind kind;
    const Name *name, *full_name;
    Loc loc;
    ObjectKind object; /* of TEMPLATE_OBJECT */
    const Annotations *annotations;
    TemplateForm declaration; /* the first declaration, with the defaults of all */
    TemplateForm definition;  /* its token is zero until there is one */
    VEC(PartialShape) partials;
    TemplateForms members;     /* of a struct, defined outside it */
    VEC(Instance *) instances; /* of a struct, once they are complete */
    /* Of a function template: the declarations with equal patterns, which may or may not declare
     * one function. The first of them holds the list. See function.c. */
    Template *first_alike;
    VEC(Template *) alike;
};

/* A template with its arguments, interned. If the arguments hold placeholders it is a pattern, and
 * its `type` is a placeholder that points back here. A template parameter is represented the same
 * way: `generic` is null, and its one argument is the parameter's index. */
struct Instance {
    Template *generic;
    TemplateArguments arguments;        /* one for each parameter; a pattern has them as written */
    Deferred text;                      /* the declaration, with its parameters bound */
    const TemplateForm *specialization; /* the full or partial one that defines it, if any */
    bool is_started; /* its instantiation has begun; for a function, its signature has failed */
    /* What it came to, by the kind of its template. */
    const Type *type;
    Qualifiers qualifiers;
    Function *function;
    Variable *variable;
};

/* The number of errors, including those that a trial hides. Compare two counts to learn whether a
 * step failed. */
static inline uint32_t errors_so_far(const Checker *c)
{
    return c->context->diagnostics.error_count + c->context->diagnostics.trial_errors;
}

/* Declaring (template.c) */

Template *template_new(Checker *c, TemplateKind kind, const Name *name);
/* The one nameless template of a kind from TEMPLATE_ARRAY to TEMPLATE_PACK. These let an Instance
 * represent `T[N]`, `Ts...` and the like. */
Template *template_of_shape(Checker *c, TemplateKind kind);
/* Whether the language provides it, and not the author. */
bool template_is_builtin(const Template *generic);
/* Ends a form's declaration, and records which declarations a replay of it will see. */
void form_close(const Checker *c, TemplateForm *form);
bool forms_have_same_parameters(const TemplateForm *first, const TemplateForm *second);

/* Arguments (template/argument.c) */

bool argument_equals(const TemplateArgument *first, const TemplateArgument *second);
bool arguments_equal(TemplateArguments first, TemplateArguments second);
TemplateArguments arguments_copy(Checker *c, TemplateArguments arguments);
/* The arguments after the first `count`. */
TemplateArguments arguments_after(TemplateArguments arguments, uint32_t count);
uint32_t argument_hash(uint32_t hash, const TemplateArgument *argument);
TemplateArgument argument_of_pack(Checker *c, TemplateArguments elements);
/* An argument that stands for an array's specialized length. No parameter can be deduced as one. */
TemplateArgument argument_of_formula(Checker *c, const Formula *length, Loc loc);
bool argument_is_formula(const TemplateArgument *argument);
/* The arguments, with the elements of a trailing pack in place of the pack. */
TemplateArguments arguments_flatten(Checker *c, TemplateArguments arguments);
void argument_print(Text *text, const TemplateArgument *argument);
void arguments_print(Text *text, TemplateArguments arguments);
/* Declares the parameter's name in the scope, standing for the argument. */
void template_bind_parameter(Checker *c, Scope *scope, const TemplateParameter *parameter,
                             const TemplateArgument *argument);
/* Binds arguments to a form's parameters: converts them to the parameters' types, gathers packs and
 * adds the defaults, all in `*arguments`. An argument with no type counts as missing. Returns the
 * form's text in a scope that has the parameters bound. That scope is null after an error. */
Deferred template_bind(Checker *c, const Template *generic, const TemplateForm *form, Loc loc,
                       TemplateArguments *arguments);

/* Instances (instance.c) */

Instance *instance_intern(Checker *c, Template *generic, TemplateArguments arguments);
/* The instance that these arguments mean once they are bound; null after an error. */
Instance *instance_find(Checker *c, Template *generic, Loc loc, TemplateArguments written);
/* The Instance behind a struct or a placeholder, or null. */
const Instance *instance_of_type(const Type *type);
const Name *instance_name(Checker *c, const Instance *instance);
/* The placeholder type for the pattern `generic<arguments>`. */
const Type *instance_placeholder(Checker *c, Template *generic, TemplateArguments arguments);
/* The placeholder type for a template's parameter with this index. */
const Type *parameter_placeholder(Checker *c, uint32_t index);
/* As check_replay, but counts against the limit on nested instantiations, which is reported at
 * `loc`. */
void replay_nested(Checker *c, Loc loc, Deferred text, Replay *replay);
/* Replays a definition, with `chain` for the notes under its errors. As in C++, those errors are
 * reported even while a candidate is on trial. */
void replay_definition(Checker *c, const Instantiation *chain, Loc loc, Deferred text,
                       Replay *replay);
/* Gives the named template its arguments, and so makes it a type or a variable. */
void check_apply_template(Checker *c, Named *named, TemplateArguments arguments);
/* Resolves a template's name with no `<` after it, which may be meant as another template's
 * argument. */
void check_bare_template(Checker *c, Named *named, bool ends_argument);
/* Instantiates a struct whose definition is still deferred, if it has one. Does nothing to any
 * other type. */
void check_instantiate(Checker *c, Loc loc, const Type *type);

/* Specializations of structs and variables (specialization.c) */

void check_specialization(Checker *c, TemplateKind kind, const Declarator *d, TemplateForm *form,
                          bool is_definition);
/* The definition that an instance comes from, be that the primary template or a specialization,
 * with its parameters bound. Its scope is null if there is none. */
Deferred choose_definition(Checker *c, Instance *instance, Loc loc);
/* Gives a complete instance the members that are defined outside its struct. */
void instantiate_members(Checker *c, Instance *instance);

/* Functions (template/function.c) */

/* Substitutes the arguments in a function template's signature. A failure is not an error (SFINAE),
 * and gives null. */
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
/* Deduces a partial specialization's own parameters, so that its pattern equals these arguments.
 * The scope of the result is null if that cannot be done. */
Deferred deduce_specialization(Checker *c, const Template *generic, const TemplateForm *form,
                               TemplateArguments arguments);
bool form_is_more_specialized(Checker *c, const Template *generic, const TemplateForm *form,
                              const TemplateForm *other);
/* The instance of the pattern that has this signature, or null. */
Function *deduce_from_signature(Checker *c, Function *pattern, TemplateArguments given,
                                const Function *signature);

/* Packs (pack.c) */

/* The member of a pack that its name stands for in the list element being parsed. This also records
 * that the element names the pack. */
Symbol *check_pack_member(Checker *c, Loc loc, const Symbol *symbol);
/* For the pattern of `P...`, returns P. Null for any other type. */
const TemplateArgument *expanded_pattern(const Type *type);

/* Built-in templates (template/builtin.c) */

const Type *builtin_template_apply(Checker *c, const Template *generic, Loc loc,
                                   TemplateArguments arguments, Qualifiers *qualifiers);
/* Whether its name alone is a type, as `Texture2D` is. */
bool builtin_template_has_defaults(const Template *generic);
/* The built-in template that makes this type, or null. */
Template *builtin_template_of(Checker *c, const Type *type);
/* The inverse of builtin_template_apply, for deduction: appends the arguments from which the
 * built-in template would make this type, such as `float, 3` for `float3`. False if there are
 * none. */
bool builtin_template_arguments(Checker *c, const Template *generic, const Type *type,
                                TemplateArguments *arguments);
