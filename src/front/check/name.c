/* Turns a name that has been looked up into a type, a scope, a value or a call. */
#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/intrinsic/intrinsic.h"
#include "front/check/lint/lint.h"
#include "front/check/sighting.h"
#include "front/check/template/template.h"

NameMeaning check_meaning(Checker *c, const Name *name, LookupKind kind)
{
    const Symbol *symbol = scope_lookup(c, NULL, name, kind);
    if (!symbol)
        return MEANS_NOTHING;
    if (symbol->kind == SYMBOL_CONSTANT ||
        (symbol->kind == SYMBOL_VARIABLE && symbol->variable->constant))
        return MEANS_CONSTANT;
    return symbol->kind == SYMBOL_EFFECT_TYPE ? MEANS_EFFECT_TYPE : MEANS_OTHER;
}

/* Records the symbol that lookup found, in the name and for an editor. */
static void set_symbol(Checker *c, Named *named, Symbol *symbol)
{
    SIGHT(c, SIGHTING_USE, named->loc, named->name, .symbol = symbol);
    named->symbol = symbol->kind == SYMBOL_PACK ? check_pack_member(c, named->loc, symbol) : symbol;
}

bool check_lookup(Checker *c, Named *named, LookupKind kind)
{
    if (named->qualifier == c->unknown) {
        named->type = type_error();
        return false;
    }
    Symbol *symbol = scope_lookup_written(c, named, kind);
    if (!symbol)
        return scope_lookup_later(c, named).count;
    set_symbol(c, named, symbol);
    SymbolKind found = named->symbol->kind;
    return found == SYMBOL_TEMPLATE || found == SYMBOL_FUNCTIONS || found == SYMBOL_INTRINSIC;
}

static bool is_builtin_number(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_TYPE && !symbol->loc && type_is_numeric(symbol->type);
}

static void resolve_type(Checker *c, Named *named)
{
    const Symbol *symbol = named->symbol;
    named->type = symbol->type;
    named->qualifiers = symbol->qualifiers;
    named->annotations = symbol->annotations;
    if (is_builtin_number(symbol) && type_needs_flag(c, symbol->type))
        lint_dxc_numeric_name(c, named);
}

static void resolve_bare_template(Checker *c, Named *named, bool ends_argument)
{
    static const Annotations bare_image = {.omits_texel = true};
    check_bare_template(c, named, ends_argument);
    if (named->type && type_is_family(named->type, FAMILY_IMAGE) &&
        template_is_builtin(named->symbol->generic))
        named->annotations = &bare_image;
}

void check_resolve(Checker *c, Named *named, const TemplateArguments *arguments, bool ends_argument)
{
    const Symbol *symbol = named->symbol;
    SymbolKind kind = symbol ? symbol->kind : SYMBOL_NOTHING;
    if (kind == SYMBOL_TYPE) {
        resolve_type(c, named);
    } else if (kind == SYMBOL_TEMPLATE && arguments) {
        check_apply_template(c, named, *arguments);
    } else if (kind == SYMBOL_TEMPLATE) {
        resolve_bare_template(c, named, ends_argument);
    } else if (arguments) {
        named->arguments = *arguments;
        named->has_arguments = true;
    }
}

bool check_plain_name(Checker *c, Named *named)
{
    Symbol *symbol = scope_lookup_plain(c, named);
    if (!symbol || symbol->kind == SYMBOL_TEMPLATE || symbol->kind == SYMBOL_PACK)
        return false;
    set_symbol(c, named, symbol);
    check_resolve(c, named, NULL, false);
    return true;
}

bool check_names_type(const Named *named)
{
    if (!named->type || named->type->kind != TYPE_ERROR)
        return named->type;
    const Symbol *symbol = named->symbol;
    if (!symbol)
        return !named->qualifier;
    return symbol->kind != SYMBOL_TEMPLATE || symbol->generic->kind != TEMPLATE_VARIABLE;
}

void check_begin_unevaluated(Checker *c)
{
    c->around.unevaluated++;
}

void check_end_unevaluated(Checker *c)
{
    c->around.unevaluated--;
}

/* As in C++, `decltype` of a name or a field is its declared type, and that of any other place
 * is a reference. As in DXC, a static member that is reached through an object counts as another
 * place. */
Named check_decltype(Checker *c, Expr *operand, OperandForm form)
{
    operand = check_default_type(c, operand);
    Named result = {
        .loc = operand->loc, .name = name_of(c->context, "decltype"), .type = operand->type};
    if (operand->kind == EXPR_VARIABLE && form == OPERAND_PLAIN) {
        result.qualifiers = operand->variable->qualifiers & QUALIFIER_CONST;
    } else if (operand->kind == EXPR_MEMBER && form != OPERAND_PARENTHESIZED) {
        const Field *fields = operand->member.base->type->record->fields.items;
        result.qualifiers = fields[operand->member.field].qualifiers & QUALIFIER_CONST;
    } else if (operand->is_place) {
        result.qualifiers = operand->is_read_only ? QUALIFIER_CONST_REFERENCE : QUALIFIER_REFERENCE;
    }
    return result;
}

void check_missing_typename(Checker *c, const Named *named)
{
    if (named->qualifier == c->unknown && !diag_failed(c->context)) {
        diag_warning(
            c->context, WARNING_NOT_DXC, named->loc,
            "this type depends on a template's parameters, and needs 'typename' before it");
    }
}

/* See Variable.written_scalar. */
static void note_written_scalar(const Checker *c, const Symbol *symbol, Declarator *d)
{
    if (front_options(c->context)->native_16bit && is_builtin_number(symbol))
        d->written_scalar = (uint8_t)scalar_kind_as_written(symbol->name, symbol->type->scalar);
}

const Type *check_type_name(Checker *c, const Named *named, Declarator *d)
{
    if (named->type) {
        d->qualifiers |= named->qualifiers;
        if (named->symbol)
            note_written_scalar(c, named->symbol, d);
        d->annotations.omits_texel = named->annotations && named->annotations->omits_texel;
        for (uint32_t i = 0; named->annotations && i < named->annotations->attributes.count; i++)
            VEC_PUSH(c->context, &d->annotations.attributes,
                     named->annotations->attributes.items[i]);
        LIMIT_CHECK(c->context, ANNOTATIONS, d->annotations.attributes.count, named->loc);
        return named->type;
    }
    if (!named->symbol) {
        report_undeclared(c, named->loc, named->qualifier, named->name, "type");
    } else if (named->is_bare_template) {
        diag_error(c->context, named->loc, "'%s' needs template arguments", named->name->text);
    } else if (named->symbol->kind == SYMBOL_EFFECT_TYPE) {
        diag_error(c->context, named->loc, "the effect type '%s' has no meaning inside a shader",
                   named->name->text);
    } else {
        diag_error(c->context, named->loc, "'%s' is not a type", named->name->text);
        if (named->symbol->loc)
            diag_note(c->context, named->symbol->loc, "it is declared here");
    }
    return type_error();
}

const Type *check_value_placeholder(const Named *named)
{
    const Symbol *symbol = named->symbol;
    return symbol && symbol->kind == SYMBOL_CONSTANT && symbol->type->kind == TYPE_PLACEHOLDER
               ? symbol->type
               : NULL;
}

Scope *check_qualifier(Checker *c, const Named *named)
{
    const Type *type = named->type;
    if (named->symbol && named->symbol->kind == SYMBOL_NAMESPACE)
        return named->symbol->scope;
    if (type && type_is_family(type, FAMILY_HIT))
        return predeclared_scope(c, name_of(c->context, object_info(type->object)->name));
    if (type && type->record) {
        /* A struct's members can be named while it is being defined. */
        if (type->record->scope->is_defined || check_complete(c, named->loc, type))
            return type->record->scope;
    } else if (!type && !named->symbol) {
        report_undeclared(c, named->loc, named->qualifier, named->name, "namespace or struct");
    } else if (!type || !type_is_unknown(type)) {
        diag_error(c->context, named->loc, "'%s' has no members to name with '::'",
                   type ? type_spelling(c->context, type) : named->name->text);
    }
    return c->unknown;
}

Variable *check_this(Checker *c)
{
    return c->function && c->function->has_this ? c->function->parameters.items[0] : NULL;
}

Expr *check_this_value(Checker *c, Loc loc)
{
    Variable *object = check_this(c);
    return object ? check_variable(c, loc, object)
                  : expr_reject(c, loc, "'this' exists only inside a method that is not static");
}

static bool is_or_inherits(const Type *type, const Type *base)
{
    return type == base || type_base_distance(type, base);
}

static Expr *view_as(Checker *c, Loc loc, Expr *object, const Type *base)
{
    return object->type == base ? object : check_base(c, loc, object, base);
}

static Expr *name_field(Checker *c, const Named *named)
{
    Variable *object = check_this(c);
    const Type *owner = named->symbol->type;
    if (!object && c->around.unevaluated && !named->qualifier) /* as in `-> decltype(field)` */
        object = variable_new(
            c, &(Declarator){.loc = named->loc, .name = named->name, .type = owner}, STORAGE_LOCAL);
    if (!object || !is_or_inherits(object->type, owner)) {
        diag_error(c->context, named->loc, "'%s' is a member of '%s', and there is no object here",
                   named->name->text, type_spelling(c->context, owner));
        return expr_error(c, named->loc);
    }
    Expr *base = view_as(c, named->loc, check_variable(c, named->loc, object), owner);
    return check_data_member(c, named->loc, base, named->name);
}

/* The methods of a local struct cannot use the local variables of the function around it. */
static bool is_accessible(const Checker *c, const Symbol *variable)
{
    return !variable->owner || variable->owner == c->function;
}

static Expr *name_variable(Checker *c, const Named *named)
{
    Variable *variable = named->symbol->variable;
    if (variable->type->kind == TYPE_STRING && variable->initializer) {
        Expr *string = expr_copy(c, variable->initializer);
        string->loc = named->loc;
        return string;
    }
    if (type_innermost(variable->type)->kind == TYPE_STRING) {
        diag_error(c->context, named->loc,
                   "'%s' cannot be used: a string must be one literal, given where it is declared",
                   named->name->text);
        return expr_error(c, named->loc);
    }
    if (is_accessible(c, named->symbol))
        return check_variable(c, named->loc, variable);
    if (variable->constant && variable->type->leaf_count == 1)
        return expr_constant(c, named->loc, variable->type, variable->constant[0]);
    diag_error(c->context, named->loc, "'%s' is local to the enclosing function '%s'",
               named->name->text, named->symbol->owner->name->text);
    return expr_error(c, named->loc);
}

bool check_is_plain_variable(Checker *c, const Name *name)
{
    const Symbol *symbol = scope_lookup(c, NULL, name, LOOKUP_ANY);
    return symbol && symbol->kind == SYMBOL_VARIABLE && !symbol->home->is_dependent &&
           is_accessible(c, symbol) &&
           !(symbol->variable->type->holds & (HOLDS_OTHER | HOLDS_POINTER));
}

Expr *check_name(Checker *c, const Named *named)
{
    const Symbol *symbol = named->symbol;
    Loc loc = named->loc;
    if (named->variable)
        return check_variable(c, loc, named->variable);
    if (named->type && named->type->kind == TYPE_ERROR)
        return expr_error(c, loc);
    if (!symbol) {
        report_undeclared(c, loc, named->qualifier, named->name, "name");
        return expr_error(c, loc);
    }

    switch (symbol->kind) {
    case SYMBOL_VARIABLE: return name_variable(c, named);
    case SYMBOL_FIELD: return name_field(c, named);
    case SYMBOL_PREDECLARED: return check_builtin_value(c, loc, symbol->name);
    case SYMBOL_CONSTANT:
        return type_is_unknown(symbol->type) ? expr_error(c, loc)
                                             : expr_constant(c, loc, symbol->type, symbol->value);
    case SYMBOL_FUNCTIONS:
    case SYMBOL_INTRINSIC:
        diag_error(c->context, loc, "'%s' is a function, not a value", named->name->text);
        diag_help(c->context, "call it, as in '%s(...)'", named->name->text);
        break;
    default:
        diag_error(c->context, loc, "'%s' is a %s, not a value", named->name->text,
                   symbol->kind == SYMBOL_NAMESPACE ? "namespace" : "type");
    }
    return expr_error(c, loc);
}

bool check_names_data(const Named *named)
{
    const Symbol *symbol = named->symbol;
    return symbol && (symbol->kind == SYMBOL_FIELD || symbol->kind == SYMBOL_VARIABLE);
}

bool check_names_callee(Checker *c, Named *named)
{
    const Symbol *symbol = named->symbol;
    if (!symbol || symbol->kind == SYMBOL_FUNCTIONS || symbol->kind == SYMBOL_INTRINSIC)
        return true;
    /* In `float length = length(v);` the call cannot mean the variable, so it means the
     * intrinsic that the variable hides, as in FXC and glslang. */
    if (symbol->kind != SYMBOL_VARIABLE || symbol->variable->type->kind == TYPE_STRUCT)
        return false;
    Symbol *builtin = predeclared_find(c, named->name);
    if (!builtin || builtin->kind != SYMBOL_INTRINSIC)
        return false;
    named->symbol = builtin;
    return true;
}

/* Whether a template argument is a placeholder or an error. The call cannot be resolved then,
 * and needs no message. */
static bool has_unknown_argument(const Callee *callee)
{
    VEC_FOR (i, &callee->template_arguments) {
        if (type_is_unknown(callee->template_arguments.items[i].type))
            return true;
    }
    return false;
}

/* An intrinsic such as `Load<T>` needs its type arguments to be complete. */
static void instantiate_arguments(Checker *c, const Callee *callee)
{
    VEC_FOR (i, &callee->template_arguments) {
        const TemplateArgument *argument = &callee->template_arguments.items[i];
        check_instantiate(c, argument->loc, argument->type);
    }
}

Expr *check_method_call(Checker *c, const Callee *callee, ExprList arguments)
{
    const Type *type = callee->object->type;
    if (has_unknown_argument(callee) || type->kind == TYPE_ERROR)
        return expr_error(c, callee->loc);
    if (type->kind != TYPE_STRUCT && name_is(callee->name, "operator()")) {
        diag_error(c->context, callee->loc, "a value of type '%s' cannot be called",
                   type_spelling(c->context, type));
        return expr_error(c, callee->loc);
    }
    if (type->kind == TYPE_OBJECT)
        instantiate_arguments(c, callee);
    return check_call(c, callee, arguments);
}

static bool uses_argument_dependent_lookup(const Named *named)
{
    return !named->qualifier && !named->is_enclosed;
}

/* If no function declared before a template takes a call inside it, this adds those declared
 * after it, with a warning, since DXC does not. */
static void consider_later_functions(Checker *c, const Named *named, Callee *callee,
                                     ExprList arguments, bool is_dependent)
{
    if (c->around.horizon == UINT32_MAX || c->context->diagnostics.trial_depth)
        return;
    FunctionList all = overloads_join(c, callee->candidates, scope_lookup_later(c, named));
    if (uses_argument_dependent_lookup(named) && !is_dependent)
        all = with_associated_functions(c, all, named->name, arguments, true);
    if (all.count == callee->candidates.count || check_can_call(c, callee, arguments))
        return;
    diag_warning(c->context, WARNING_NOT_DXC, named->loc,
                 "the '%s' that this calls is declared after the template", named->name->text);
    diag_help(c->context, "declare it before the template");
    callee->candidates = all;
}

Expr *check_named_call(Checker *c, const Named *named, ExprList arguments, bool is_dependent)
{
    const Symbol *symbol = named->symbol;
    Callee callee = {.loc = named->loc,
                     .name = symbol ? symbol->name : named->name,
                     .template_arguments = named->arguments,
                     .needs_template = named->has_arguments};
    /* While a template is read with placeholders, argument-dependent lookup may yet find a
     * function, so this is no error. */
    if (has_unknown_argument(&callee) || (c->scope->is_dependent && any_failed(arguments)))
        return expr_error(c, named->loc);
    bool is_method = false;
    if (symbol && symbol->kind == SYMBOL_FUNCTIONS) {
        const Function *first = symbol->functions.items[0];
        callee.candidates = symbol->functions;
        is_method = first->state->home->kind == SCOPE_STRUCT;
        if (is_method || named->qualifier)
            callee.name = first->full_name; /* so that no intrinsic competes with it */
    }
    if (uses_argument_dependent_lookup(named) && !is_method)
        callee.candidates =
            with_associated_functions(c, callee.candidates, named->name, arguments, is_dependent);
    if (!is_method)
        consider_later_functions(c, named, &callee, arguments, is_dependent);
    if (!symbol && !callee.candidates.count) {
        report_undeclared(c, named->loc, named->qualifier, named->name, "function");
        return expr_error(c, named->loc);
    }
    if (callee.template_arguments.count && intrinsic_exists(c, callee.name))
        instantiate_arguments(c, &callee);
    return check_extension_type_call(c, check_call(c, &callee, arguments));
}

Expr *check_qualified_member(Checker *c, Expr *object, const Named *named,
                             const ExprList *arguments)
{
    if (object->type->kind == TYPE_ERROR || !named->qualifier || named->qualifier == c->unknown)
        return expr_error(c, named->loc);
    const Type *base = named->qualifier->type;
    if (!base || !is_or_inherits(object->type, base)) {
        diag_error(c->context, named->loc, "'%s' is not a member of '%s' or of one of its bases",
                   scope_full_name(c, named->qualifier, named->name)->text,
                   type_spelling(c->context, object->type));
        return expr_error(c, named->loc);
    }
    object = view_as(c, named->loc, object, base);
    if (!arguments)
        return check_data_member(c, named->loc, object, named->name);
    Callee callee = {.loc = named->loc,
                     .name = named->name,
                     .object = object,
                     .template_arguments = named->arguments,
                     .needs_template = named->has_arguments};
    return check_method_call(c, &callee, *arguments);
}
