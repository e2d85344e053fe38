/* Declares functions and methods, matches definitions with prototypes, and opens and closes the
 * checking of their bodies.
 *
 * A body is not always checked where it stands. A method's is deferred to the closing brace of its
 * struct, so that it can name later members. That of a template's instance is deferred until a call
 * uses it. */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/lint/lint.h"
#include "front/check/sighting.h"
#include "front/check/template/template.h"

#include <string.h>

Variable *check_parameter(Checker *c, const Declarator *d, Expr *default_value)
{
    Variable *parameter = variable_new(c, d, STORAGE_PARAMETER);
    Qualifiers qualifiers = check_qualifiers(c, d, SUBJECT_PARAMETER);
    if (qualifiers & QUALIFIER_GROUPSHARED) /* `inout` binds shared memory by reference */
        qualifiers |= DIRECTIONS;
    if (!(qualifiers & QUALIFIER_OUT))
        qualifiers |= QUALIFIER_IN;
    parameter->qualifiers = check_orient(c, d->type, qualifiers);
    parameter->annotations = check_annotations(c, &d->annotations, SUBJECT_PARAMETER);
    lint_dxc_parameter(c, d);

    /* A method may take the struct that is being defined, so completeness waits for the body. */
    if (d->type->kind != TYPE_STRUCT)
        parameter->type = check_value_type(c, d);
    else if (!c->scope->is_dependent)
        check_instantiate(c, d->loc, d->type);
    if (d->is_auto)
        diag_error(c->context, d->loc, "a parameter cannot have the type 'auto'");

    if (default_value && (qualifiers & QUALIFIER_OUT)) {
        diag_warning(c->context, WARNING_IGNORED_INITIALIZER, default_value->loc,
                     "the default of an output parameter is ignored");
    } else if (default_value) {
        parameter->initializer = expr_failed(default_value) || type_is_unknown(parameter->type)
                                     ? default_value
                                     : check_initializer(c, &parameter->type, default_value);
    }
    const Type *type = parameter->type;
    if (type_is_unsized(type) && !(type->holds & HOLDS_RESOURCE)) {
        diag_error(c->context, d->loc, "an array parameter needs a length");
        parameter->type = type_error();
    }
    return parameter;
}

VariableList function_written_parameters(const Function *function)
{
    VariableList parameters = function->parameters;
    if (function->has_this) {
        parameters.items++;
        parameters.capacity = --parameters.count;
    }
    return parameters;
}

static void set_parameters(Checker *c, Function *function, VariableList written)
{
    if (!function->has_this) {
        function->parameters = written;
        return;
    }
    if (!c->this_name)
        c->this_name = name_of(c->context, "this");
    Declarator d = {
        .loc = function->loc, .name = c->this_name, .type = function->state->home->type};
    Variable *object = variable_new(c, &d, STORAGE_PARAMETER);
    object->qualifiers = QUALIFIER_IN | QUALIFIER_OUT;
    if (function->state->is_const && has_rule(c->context, RULE_CONST_METHODS))
        object->qualifiers |= QUALIFIER_CONST;
    function->parameters = (VariableList){0};
    VEC_PUSH(c->context, &function->parameters, object);
    VEC_FOR (i, &written)
        VEC_PUSH(c->context, &function->parameters, written.items[i]);
}

void check_begin_trailing_result(Checker *c, const Declarator *d, VariableList parameters)
{
    check_language(c, d->loc, RULE_DEDUCED_RESULTS, "results after '->'");
    if (!d->is_auto)
        diag_error(c->context, d->loc, "a function with a '->' must begin with 'auto'");
    check_begin_scope(c);
    VEC_FOR (i, &parameters) {
        Variable *parameter = parameters.items[i];
        if (!parameter->name)
            continue;
        /* In a template's pattern the parameter is a value of which nothing is known. */
        SymbolKind kind = type_is_unknown(parameter->type) ? SYMBOL_CONSTANT : SYMBOL_VARIABLE;
        Symbol *symbol = scope_add(c, c->scope, kind, parameter->name, parameter->loc);
        symbol->type = type_error();
        symbol->variable = parameter;
        check_instantiate(c, parameter->loc, parameter->type);
    }
}

Function *check_signature(Checker *c, const Declarator *d, VariableList parameters, bool is_const)
{
    Scope *home = scope_home(c->scope);
    Function *function = NEW(c->context, Function);
    function->state = NEW(c->context, FunctionState);
    function->state->home = home;
    function->state->is_const = is_const;
    function->state->is_constexpr = d->is_constexpr;
    function->state->deduces_result = d->is_auto;
    function->name = d->name;
    function->full_name = scope_full_name(c, home, d->name);
    function->loc = d->loc;
    function->result = d->type;
    function->qualifiers = check_orient(c, d->type, check_qualifiers(c, d, SUBJECT_FUNCTION));
    function->annotations = check_annotations(c, &d->annotations, SUBJECT_FUNCTION);
    function->has_this = home->kind == SCOPE_STRUCT && !(d->qualifiers & QUALIFIER_STATIC);
    set_parameters(c, function, parameters);
    if (is_const && !function->has_this && has_rule(c->context, RULE_CONST_METHODS))
        diag_error(c->context, d->loc, "only a method that is not static can be 'const'");

    if (!c->scope->is_dependent)
        check_instantiate(c, d->loc, d->type);
    if (d->defined_struct)
        lint_dxc_extension(c, d->defined_struct->loc,
                           "structs that are defined as a function's result");
    if (d->is_auto) {
        check_language(c, d->loc, RULE_DEDUCED_RESULTS, "results of the type 'auto'");
    } else if (type_is_unsized(d->type)) {
        diag_error(c->context, d->loc, "the array that '%s' returns needs a length", d->name->text);
        function->result = type_error();
    }
    return function;
}

bool same_parameters(const Function *first, const Function *second)
{
    VariableList a = function_written_parameters(first);
    VariableList b = function_written_parameters(second);
    if (a.count != b.count)
        return false;
    VEC_FOR (i, &a) {
        if (a.items[i]->type != b.items[i]->type ||
            ((a.items[i]->qualifiers ^ b.items[i]->qualifiers) &
             (QUALIFIER_OUT | QUALIFIER_GROUPSHARED)))
            return false;
    }
    return true;
}

/* Whether two declarations are of one function. This is the equality of Checker.signatures. */
static bool same_signature(const void *item, const void *key)
{
    const Function *a = item;
    const Function *b = key;
    VEC_FOR (i, &a->parameters) {
        if (a->parameters.items[i]->type->kind == TYPE_ERROR)
            return false;
    }
    return a->name == b->name && a->state->home == b->state->home &&
           a->state->is_const == b->state->is_const && same_parameters(a, b);
}

static uint32_t hash_signature(const Function *function)
{
    uint32_t hash = hash_combine(function->name->id, (uintptr_t)function->state->home);
    VariableList parameters = function_written_parameters(function);
    VEC_FOR (i, &parameters)
        hash = hash_combine(hash, (uintptr_t)parameters.items[i]->type);
    return hash;
}

static Annotations *copy_annotations(Checker *c, const Annotations *annotations)
{
    Annotations *copy = NEW(c->context, Annotations);
    if (annotations)
        *copy = *annotations;
    VEC_COPY(c->context, &copy->attributes);
    return copy;
}

/* The attributes of an earlier declaration still hold, but not its semantic. */
static const Annotations *merge_annotations(Checker *c, const Annotations *earlier,
                                            const Annotations *later)
{
    if (!earlier || !earlier->attributes.count)
        return later;
    Annotations *merged = copy_annotations(c, later);
    VEC_FOR (i, &earlier->attributes) {
        if (!attribute_find(later, earlier->attributes.items[i].kind))
            VEC_PUSH(c->context, &merged->attributes, earlier->attributes.items[i]);
    }
    return merged;
}

void check_add_function_attributes(Checker *c, const Annotations *annotations)
{
    if (!annotations || !annotations->attributes.count)
        return;
    Annotations *all = copy_annotations(c, c->function->annotations);
    VEC_FOR (i, &annotations->attributes) {
        const Attribute *attribute = &annotations->attributes.items[i];
        LIMIT_CHECK(c->context, ANNOTATIONS, all->attributes.count + 1, attribute->loc);
        VEC_PUSH(c->context, &all->attributes, *attribute);
    }
    c->function->annotations = all;
}

void check_adopt_signature(Checker *c, Function *function, const Function *signature)
{
    VariableList earlier = function_written_parameters(function);
    VariableList later = function_written_parameters(signature);
    VEC_FOR (i, &earlier) {
        Variable *parameter = later.items[i];
        if (!parameter->initializer)
            parameter->initializer = earlier.items[i]->initializer;
        parameter->annotations =
            merge_annotations(c, earlier.items[i]->annotations, parameter->annotations);
        earlier.items[i] = parameter;
    }
    function->annotations = merge_annotations(c, function->annotations, signature->annotations);
    function->qualifiers |= signature->qualifiers & (QUALIFIER_EXPORT | QUALIFIER_PRECISE);
    function->loc = signature->loc;
}

static void check_defaults(Checker *c, const Function *function)
{
    const Variable *defaulted = NULL;
    VEC_FOR (i, &function->parameters) {
        const Variable *parameter = function->parameters.items[i];
        if (parameter->initializer) {
            defaulted = parameter;
        } else if (defaulted && !expanded_pattern(parameter->type)) {
            diag_error(c->context, parameter->loc,
                       "this parameter needs a default, because an earlier one has one");
            diag_note(c->context, defaulted->loc, "this one has a default");
            return;
        }
    }
}

static void check_operator(Checker *c, const Function *function)
{
    const char *spelling = function->name->text + strlen("operator");
    uint32_t operands = function->parameters.count;
    uint32_t least = strchr("+-!~", spelling[0]) && !spelling[1] ? 1 : 2;
    uint32_t most = strchr("!~", spelling[0]) && !spelling[1] ? 1 : 2;
    if (spelling[0] != '(' && (operands < least || operands > most)) {
        diag_error(c->context, function->loc, "'%s' cannot have %u operand%s%s",
                   function->name->text, operands, operands == 1 ? "" : "s",
                   function->has_this ? ", counting 'this'" : "");
    }
    if (function->state->home->kind != SCOPE_STRUCT)
        lint_dxc_extension(c, function->loc, "operators outside a struct");
}

static bool is_operator(const Name *name)
{
    size_t length = strlen("operator");
    return name->length > length && !memcmp(name->text, "operator", length) &&
           strchr("+-*/%&|^~!<>=([,", name->text[length]);
}

static bool is_conversion(const Name *name)
{
    return !strncmp(name->text, "operator ", strlen("operator "));
}

void check_add_overload(Checker *c, Function *function)
{
    Scope *home = function->state->home;
    scope_add_function(c, home, function->loc, function);
    if (function->has_this && !(function->parameters.items[0]->qualifiers & QUALIFIER_CONST))
        home->can_change_itself = true;
    check_defaults(c, function);
    if (is_operator(function->name))
        check_operator(c, function);
    if (function->has_this && is_conversion(function->name))
        VEC_PUSH(c->context, &home->type->record->conversions, function);
}

/* Adds the function to the Unit, so that the later steps see it. */
static void list_function(Checker *c, Function *function)
{
    function->state->is_listed = true;
    function->id = c->unit->functions.count;
    VEC_PUSH(c->context, &c->unit->functions, function);
}

static Function *redeclare(Checker *c, Function *function, Function *signature, bool has_body)
{
    FunctionState *state = function->state;
    if (function->result != signature->result && !type_is_unknown(function->result) &&
        !type_is_unknown(signature->result)) {
        diag_error(c->context, signature->loc, "'%s' returns '%s' here but '%s' before",
                   function->full_name->text, type_spelling(c->context, signature->result),
                   type_spelling(c->context, function->result));
        diag_note(c->context, function->loc, "the earlier declaration has the same parameters");
        return signature;
    }
    /* `template <> void S<int>::f() {...}` replaces what the struct's template gave. */
    bool may_replace = state->body.token && in_explicit_specialization(c->scope);
    if (has_body && state->is_defined && !may_replace) {
        report_redefinition(c, function->full_name, signature->loc, function->loc);
        return signature;
    }
    if (has_body || !state->is_defined) {
        check_adopt_signature(c, function, signature);
        check_defaults(c, function);
    }
    state->is_defined |= has_body;
    return function;
}

/* Whether two functions with equal parameter types spell one differently, as `min16float` and
 * `half` under -enable-16bit-types. Both may then be defined. */
static bool differ_in_written_scalar(const Function *first, const Function *second)
{
    VariableList a = function_written_parameters(first);
    VariableList b = function_written_parameters(second);
    VEC_FOR (i, &a) {
        uint8_t one = a.items[i]->written_scalar;
        uint8_t other = b.items[i]->written_scalar;
        if (one && other && one != other)
            return true;
    }
    return false;
}

Function *check_declare_function(Checker *c, const Declarator *d, Function *signature,
                                 bool has_body)
{
    uint32_t hash = hash_signature(signature);
    Function *earlier = set_find(&c->signatures, hash, same_signature, signature);
    if (earlier && earlier->state->is_defined && has_body && !d->qualifier &&
        differ_in_written_scalar(earlier, signature)) {
        earlier->state->has_twin = signature->state->has_twin = true;
    } else if (earlier) {
        SIGHT(c, SIGHTING_SIGNATURE, d->loc, d->name, .function = earlier);
        return redeclare(c, earlier, signature, has_body);
    }
    if (d->qualifier) {
        if (d->qualifier != c->unknown) {
            diag_error(c->context, d->loc, "'%s' was not declared with these parameters",
                       signature->full_name->text);
        }
        return signature;
    }

    signature->state->is_defined = has_body;
    if (!earlier)
        set_add(c->context, &c->signatures, hash, signature);
    check_add_overload(c, signature);
    if (!c->around.in_instance)
        list_function(c, signature);
    return signature;
}

void check_declare_local_function(Checker *c, const Declarator *d, Function *signature)
{
    Scope *home = c->scope;
    while (home->kind != SCOPE_NAMESPACE)
        home = home->parent;
    signature->state->home = home;
    signature->full_name = scope_full_name(c, home, d->name);
    Function *function = check_declare_function(c, d, signature, false);
    scope_add_function(c, c->scope, d->loc, function);
}

/* The type of a call to an `auto` function is found by checking its body now. */
static void require_deduced_result(Checker *c, Loc loc, Function *function)
{
    FunctionState *state = function->state;
    if (!state->first_use)
        state->first_use = diag_new_instantiation(c->context, loc, function->full_name);
    if (!function->has_this || state->home->type->record->is_complete)
        check_instantiate_body(c, function);
    if (!state->has_returned) {
        diag_error(c->context, loc, "'%s' is called before the type of its result is known",
                   function->full_name->text);
    }
}

void check_deduce_result(Checker *c, Loc loc, Expr *value)
{
    Function *function = c->function;
    const Type *type = type_void();
    if (value && value->kind == EXPR_BRACES)
        type = expr_reject(c, loc, "the type of a result cannot be deduced from braces")->type;
    else if (value)
        type = check_default_type(c, value)->type;
    if (!function->state->has_returned) {
        function->state->has_returned = true;
        function->result = type;
        function->qualifiers = check_orient(c, type, function->qualifiers);
    } else if (type != function->result && !type_is_unknown(type) &&
               !type_is_unknown(function->result)) {
        diag_error(c->context, loc, "this returns '%s', but an earlier 'return' gave '%s'",
                   spelling_of(c, type), spelling_of(c, function->result));
    }
}

void check_use_function(Checker *c, Loc loc, Function *function)
{
    function->state->is_named = true;
    SIGHT(c, SIGHTING_CALL, loc, function->name, .function = function);
    if (function->state->deduces_result && !function->state->has_returned)
        require_deduced_result(c, loc, function);
    /* Recursion is found through `callees`. A `constexpr` function is left out, because it may
     * recurse while it is evaluated at compile time. */
    if (c->function && !c->around.unevaluated && !function->state->is_constexpr)
        PUSH_IMMUTABLE(c->context, &c->function->callees, function);
    if (function->state->is_listed)
        return;
    /* This is the first use of a template's instance. Its signature only named its types, and the
     * call needs them to be complete. */
    check_instantiate(c, loc, function->result);
    VEC_FOR (i, &function->parameters)
        check_instantiate(c, loc, function->parameters.items[i]->type);
    if (c->around.unevaluated || function->state->is_listed)
        return;
    if (function->state->instance && function->result->kind == TYPE_ARRAY)
        lint_dxc_extension(c, loc, "templates that return arrays");
    list_function(c, function);
    function->state->first_use = diag_new_instantiation(c->context, loc, function->full_name);
    VEC_PUSH(c->context, &c->wanted, function);
}

bool check_defer_body(Checker *c, Function *function, uint32_t token)
{
    if (!c->around.in_instance && !c->around.open_structs)
        return false;
    function->state->body = check_defer(c, token);
    if (!c->around.in_instance)
        VEC_PUSH(c->context, &c->around.methods, function);
    return true;
}

void check_instance_body(Checker *c, Function *function, uint32_t token)
{
    function->state->body = check_defer(c, token);
}

void check_replay_body(Checker *c, Function *function)
{
    Replay replay = {.kind = REPLAY_BODY, .function = function};
    if (function->state->body.token) /* zero if an earlier call has had it checked */
        check_replay(c, function->state->body, &replay);
}

void check_begin_body(Checker *c, Function *function)
{
    frame_push(c);
    c->function = function;
    c->enclosure = (EnclosingSyntax){0};
    function->state->body.token = 0;
    function->state->is_being_checked = true;
    function->state->earlier_errors = errors_so_far(c);
    if (function->result->kind == TYPE_STRUCT &&
        !check_complete(c, function->loc, function->result))
        function->result = type_error();

    Scope *scope = scope_push(c, SCOPE_BLOCK);
    VariableList parameters = function_written_parameters(function);
    VEC_FOR (i, &parameters) {
        Variable *parameter = parameters.items[i];
        Declarator d = {.loc = parameter->loc, .name = parameter->name, .type = parameter->type};
        parameter->type = check_value_type(c, &d);
        if (!parameter->name)
            continue;
        lint_shadowing(c, d.loc, d.name);
        Symbol *symbol = scope_declare(c, scope, SYMBOL_VARIABLE, d.name, d.loc);
        symbol->variable = parameter;
        symbol->owner = function;
    }
}

void check_end_body(Checker *c, Function *function, Stmt *body, Loc end)
{
    if (function->state->deduces_result && !function->state->has_returned)
        check_deduce_result(c, end, NULL);
    check_end_scope(c);
    function->body = body;
    if (!diag_failed(c->context))
        lint_uninitialized(c, function, function->state->unset, end);
    if (function->result->kind == TYPE_VOID || function->result->kind == TYPE_ERROR ||
        errors_so_far(c) != function->state->earlier_errors || !statement_can_finish(c, body))
        return;
    diag_warning(c->context, WARNING_RETURN_TYPE, end, "'%s' can end without returning a value",
                 function->full_name->text);
}
