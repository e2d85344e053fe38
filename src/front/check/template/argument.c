/* The arguments of templates: comparing and printing them, and binding them to parameters. */
#include "front/check/expression/expression.h"
#include "front/check/template/template.h"

bool argument_equals(const TemplateArgument *first, const TemplateArgument *second)
{
    if (first->kind != second->kind)
        return false;
    switch (first->kind) {
    case ARGUMENT_VALUE: return scalar_integer(first->value) == scalar_integer(second->value);
    case ARGUMENT_TEMPLATE: return first->generic == second->generic;
    case ARGUMENT_PACK: return first->pack == second->pack;
    default:
        return first->type == second->type &&
               !((first->qualifiers ^ second->qualifiers) & DISTINGUISHING_QUALIFIERS);
    }
}

bool arguments_equal(TemplateArguments first, TemplateArguments second)
{
    if (first.count != second.count)
        return false;
    VEC_FOR (i, &first) {
        if (!argument_equals(&first.items[i], &second.items[i]))
            return false;
    }
    return true;
}

TemplateArguments arguments_copy(Checker *c, TemplateArguments arguments)
{
    VEC_COPY(c->context, &arguments);
    return arguments;
}

TemplateArguments arguments_after(TemplateArguments arguments, uint32_t count)
{
    if (count >= arguments.count)
        return (TemplateArguments){0};
    return (TemplateArguments){.items = arguments.items + count, .count = arguments.count - count};
}

uint32_t argument_hash(uint32_t hash, const TemplateArgument *argument)
{
    switch (argument->kind) {
    case ARGUMENT_VALUE: return hash_combine(hash, (uint64_t)scalar_integer(argument->value));
    case ARGUMENT_TEMPLATE: return hash_combine(hash, (uintptr_t)argument->generic);
    case ARGUMENT_PACK: return hash_combine(hash, (uintptr_t)argument->pack);
    default: return hash_combine(hash, (uintptr_t)argument->type);
    }
}

TemplateArgument argument_of_pack(Checker *c, TemplateArguments elements)
{
    const Instance *pack = instance_intern(c, template_of_shape(c, TEMPLATE_PACK), elements);
    return (TemplateArgument){.kind = ARGUMENT_PACK, .type = type_void(), .pack = pack};
}

/* A specialized length is not a number, so it cannot be a value argument. It is encoded as an array
 * of `void` with that length: no shader can write that type, and it is the same type for formulas
 * that are written alike. */
TemplateArgument argument_of_formula(Checker *c, const Formula *length, Loc loc)
{
    return (TemplateArgument){.loc = loc,
                              .type = type_specialized_array(c->context, type_void(), length, loc)};
}

bool argument_is_formula(const TemplateArgument *argument)
{
    return argument->type->length && argument->type->element->kind == TYPE_VOID;
}

TemplateArguments arguments_flatten(Checker *c, TemplateArguments arguments)
{
    if (!arguments.count || VEC_LAST(&arguments).kind != ARGUMENT_PACK)
        return arguments;
    const TemplateArguments *elements = &VEC_POP(&arguments).pack->arguments;
    if (!arguments.count)
        return *elements;
    TemplateArguments flat = {0};
    VEC_RESERVE(c->context, &flat, arguments.count + elements->count);
    VEC_FOR (i, &arguments)
        VEC_PUSH(c->context, &flat, arguments.items[i]);
    VEC_FOR (i, elements)
        VEC_PUSH(c->context, &flat, elements->items[i]);
    return flat;
}

void argument_print(Text *text, const TemplateArgument *argument)
{
    switch (argument->kind) {
    case ARGUMENT_VALUE: scalar_print(text, argument->value); break;
    case ARGUMENT_TEMPLATE: text_append(text, argument->generic->full_name->text); break;
    case ARGUMENT_PACK: arguments_print(text, argument->pack->arguments); break;
    case ARGUMENT_TYPE:
        if (argument->qualifiers & (QUALIFIER_CONST | QUALIFIER_CONST_REFERENCE))
            text_append(text, "const ");
        text_append(text, type_spelling(text->context, argument->type));
        if (argument->qualifiers & QUALIFIER_ANY_REFERENCE)
            text_append(text, " &");
    }
}

void arguments_print(Text *text, TemplateArguments arguments)
{
    /* The names of nested instances can double in length at each level, so long lists are cut
     * short. */
    enum { LONGEST_LIST = 512 };
    VEC_FOR (i, &arguments) {
        const TemplateArgument *argument = &arguments.items[i];
        if (i && (argument->kind != ARGUMENT_PACK || argument->pack->arguments.count))
            text_append(text, ", ");
        if (text->length > LONGEST_LIST) {
            text->length = LONGEST_LIST;
            text_append(text, "...");
            return;
        }
        argument_print(text, argument);
    }
}

TemplateArgument check_value_argument(Checker *c, Expr *value, const char *what)
{
    TemplateArgument argument = {.loc = value->loc, .type = type_error()};
    int64_t number = 0;
    if (check_constant_integer(c, value, what, &number)) {
        bool is_huge = value->type->scalar == SCALAR_UINT64;
        argument.type = type_scalar(c->context, is_huge ? SCALAR_UINT64 : SCALAR_INT64);
        argument.kind = ARGUMENT_VALUE;
        argument.value = scalar_from_integer(type_format(argument.type), number);
    }
    return argument;
}

/* Makes a parameter's symbol stand for the argument, which may be a placeholder. */
static void set_meaning(Checker *c, Symbol *symbol, ArgumentKind kind,
                        const TemplateArgument *argument)
{
    symbol->type = argument->type;
    if (kind == ARGUMENT_TYPE) {
        symbol->kind = SYMBOL_TYPE;
        symbol->qualifiers = argument->qualifiers;
    } else if (kind == ARGUMENT_VALUE) {
        symbol->kind = SYMBOL_CONSTANT;
        symbol->value = argument->value;
    } else if (type_is_unknown(argument->type)) {
        symbol->kind = SYMBOL_TEMPLATE;
        symbol->generic = template_of_shape(c, TEMPLATE_APPLIED);
    } else {
        symbol->kind = SYMBOL_TEMPLATE;
        symbol->generic = argument->generic;
        symbol->type = NULL;
    }
}

static Symbol *new_pack_member(Checker *c, const TemplateParameter *parameter,
                               const TemplateArgument *argument)
{
    Symbol *member = NEW(c->context, Symbol);
    member->name = parameter->name;
    member->loc = parameter->loc;
    set_meaning(c, member, parameter->kind, argument);
    return member;
}

void template_bind_parameter(Checker *c, Scope *scope, const TemplateParameter *parameter,
                             const TemplateArgument *argument)
{
    if (!parameter->name)
        return;
    Symbol *symbol = scope_add(c, scope, SYMBOL_PACK, parameter->name, parameter->loc);
    if (!parameter->is_pack) {
        set_meaning(c, symbol, parameter->kind, argument);
        symbol->has_fixed_type = parameter->kind == ARGUMENT_VALUE && parameter->type;
        return;
    }
    Pack *pack = symbol->pack = NEW(c->context, Pack);
    pack->is_known = argument->kind == ARGUMENT_PACK;
    TemplateArgument any = {.type = parameter_placeholder(c, UINT32_MAX)};
    pack->stand_in = new_pack_member(c, parameter, pack->is_known ? &any : argument);
    for (uint32_t i = 0; pack->is_known && i < argument->pack->arguments.count; i++) {
        Symbol *member = new_pack_member(c, parameter, &argument->pack->arguments.items[i]);
        VEC_PUSH(c->context, &pack->members, member);
    }
}

/* The state of template_bind, as it binds one list of arguments to a form's parameters. */
typedef struct {
    Checker *checker;
    const Template *generic;
    Deferred text; /* with the parameters so far bound */
    TemplateArguments bound;
    Loc loc;
} ArgumentBinder;

static TemplateArgument replay_part(const ArgumentBinder *a, ReplayKind kind, uint32_t token)
{
    Replay replay = {.kind = kind};
    Deferred text = a->text;
    text.token = token;
    replay_nested(a->checker, a->loc, text, &replay);
    return replay.argument;
}

static TemplateArgument replay_default(const ArgumentBinder *a, const TemplateParameter *parameter)
{
    const TemplateForm *form = parameter->default_form;
    ArgumentBinder there = *a;
    if (form) {
        there.text = form->text;
        there.text.scope = scope_new(a->checker, SCOPE_TEMPLATE, form->text.scope);
        VEC_FOR (i, &a->bound) {
            template_bind_parameter(a->checker, there.text.scope, &form->parameters.items[i],
                                    &a->bound.items[i]);
        }
    }
    return replay_part(&there, REPLAY_ARGUMENT, parameter->default_token);
}

static bool convert_value(const ArgumentBinder *a, const TemplateParameter *parameter,
                          TemplateArgument *argument)
{
    Context *context = a->checker->context;
    const Type *type =
        parameter->type ? parameter->type : replay_part(a, REPLAY_TYPE, parameter->type_token).type;
    if (type_is_unknown(type))
        return true;
    if (type->kind != TYPE_SCALAR && type->kind != TYPE_ENUM) {
        diag_error(context, parameter->loc,
                   "a template's parameter must be an integer, a bool or an enum, not '%s'",
                   type_spelling(context, type));
        return false;
    }
    argument->type = type;
    argument->value = scalar_convert(argument->value, type_format(type));
    return true;
}

static bool convert(const ArgumentBinder *a, const TemplateParameter *parameter,
                    TemplateArgument *argument)
{
    static const char *const kinds[] = {
        [ARGUMENT_TYPE] = "type", [ARGUMENT_VALUE] = "constant", [ARGUMENT_TEMPLATE] = "template"};
    if (type_is_unknown(argument->type))
        return true;
    if (parameter->kind == ARGUMENT_TEMPLATE && argument->kind == ARGUMENT_TYPE &&
        argument->generic) {
        argument->kind = ARGUMENT_TEMPLATE;
        argument->type = type_void();
    }
    if (argument->kind != parameter->kind) {
        Context *context = a->checker->context;
        diag_error(context, argument->loc, "this argument of '%s' must be a %s",
                   a->generic->full_name->text, kinds[parameter->kind]);
        diag_note(context, parameter->loc, "its parameter is declared here");
        return false;
    }
    if (argument->kind == ARGUMENT_TYPE)
        argument->generic = NULL;
    return argument->kind != ARGUMENT_VALUE || convert_value(a, parameter, argument);
}

/* A pack takes all the arguments that are left, unless they come as a pack already. */
static bool take_pack(const ArgumentBinder *a, const TemplateParameter *parameter,
                      TemplateArguments *rest, TemplateArgument *pack)
{
    Checker *c = a->checker;
    TemplateArguments given = *rest;
    uint32_t taken = rest->count;
    if (taken && (!rest->items[0].type || rest->items[0].kind == ARGUMENT_PACK)) {
        given = rest->items[0].type ? rest->items[0].pack->arguments : (TemplateArguments){0};
        taken = 1;
    }
    *rest = arguments_after(*rest, taken);
    TemplateArguments elements = {0};
    VEC_FOR (i, &given) {
        VEC_PUSH(c->context, &elements, given.items[i]);
        if (!convert(a, parameter, &VEC_LAST(&elements)))
            return false;
    }
    *pack = argument_of_pack(c, elements);
    return true;
}

static bool take_one(const ArgumentBinder *a, const TemplateParameter *parameter,
                     TemplateArguments *rest, TemplateArgument *argument)
{
    if (rest->count && rest->items[0].type) {
        *argument = rest->items[0];
    } else if (parameter->default_token) {
        *argument = replay_default(a, parameter);
    } else {
        Context *context = a->checker->context;
        diag_error(context, a->loc, "'%s' needs more template arguments",
                   a->generic->full_name->text);
        diag_note(context, parameter->loc, "this parameter has no default");
        return false;
    }
    /* In a pattern, `Ts...` may stand for all the arguments that follow. */
    if (!expanded_pattern(argument->type))
        *rest = arguments_after(*rest, 1);
    return convert(a, parameter, argument);
}

Deferred template_bind(Checker *c, const Template *generic, const TemplateForm *form, Loc loc,
                       TemplateArguments *arguments)
{
    uint32_t count = form->parameters.count;
    ArgumentBinder a = {.checker = c, .generic = generic, .text = form->text, .loc = loc};
    a.text.scope = scope_new(c, SCOPE_TEMPLATE, a.text.scope);
    a.text.scope->is_dependent |= count > 0;
    TemplateArguments rest = *arguments;
    a.bound = (TemplateArguments){NEW_ARRAY(c->context, TemplateArgument, count), 0, count};
    for (; a.bound.count < count; a.bound.count++) {
        const TemplateParameter *parameter = &form->parameters.items[a.bound.count];
        TemplateArgument *argument = &a.bound.items[a.bound.count];
        if (!(parameter->is_pack ? take_pack : take_one)(&a, parameter, &rest, argument))
            return (Deferred){0};
        template_bind_parameter(c, a.text.scope, parameter, argument);
    }
    if (rest.count && !expanded_pattern(rest.items[0].type)) {
        diag_error(c->context, rest.items[0].loc, "'%s' has only %u template parameter%s",
                   generic->full_name->text, count, count == 1 ? "" : "s");
        diag_note(c->context, generic->loc, "it is declared here");
        return (Deferred){0};
    }
    *arguments = a.bound;
    return a.text;
}
