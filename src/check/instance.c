/* Makes the instances of templates, each once, by replaying their tokens. */
#include "check/template.h"

/* Nested instances can double their names at each level. */
enum { LONGEST_INSTANCE_NAME = 512 };
/* How many of the nested instantiations around an error are shown. */
enum { MOST_INSTANCE_NOTES = 4 };

bool arguments_equal(TemplateArguments first, TemplateArguments second)
{
    if (first.count != second.count)
        return false;
    VEC_FOR (i, &first) {
        const TemplateArgument *a = &first.items[i];
        const TemplateArgument *b = &second.items[i];
        if (a->type != b->type || a->qualifiers != b->qualifiers || a->is_value != b->is_value ||
            a->value.bits != b->value.bits)
            return false;
    }
    return true;
}

static bool same_instance(const void *item, const void *key)
{
    const Instance *a = item;
    const Instance *b = key;
    return a->generic == b->generic && arguments_equal(a->arguments, b->arguments);
}

static uint32_t hash_instance(const Instance *key)
{
    uint32_t hash = hash_combine(0, (uintptr_t)key->generic);
    VEC_FOR (i, &key->arguments) {
        hash = hash_combine(hash, (uintptr_t)key->arguments.items[i].type);
        hash = hash_combine(hash, key->arguments.items[i].value.bits);
    }
    return hash;
}

Instance *instance_intern(Checker *c, Template *generic, TemplateArguments arguments)
{
    Instance key = {.generic = generic, .arguments = arguments};
    uint32_t hash = hash_instance(&key);
    Instance *instance = set_find(&c->instances, hash, same_instance, &key);
    if (instance)
        return instance;

    LIMIT_CHECK(c->context, TEMPLATE_INSTANCES, c->instances.count + 1,
                generic ? generic->loc : NO_LOC);
    instance = arena_copy(c->context, &key, sizeof key);
    instance->arguments.items =
        arena_copy(c->context, arguments.items, arguments.count * sizeof *arguments.items);
    instance->arguments.capacity = arguments.count;
    set_add(c->context, &c->instances, hash, instance);
    return instance;
}

/* One way of writing an instance: without its defaults, or with values of other types. */
typedef struct {
    Instance key;
    Instance *instance;
} Mention;

/* Null after an error. Each way of writing the arguments is bound once, so that defaults which
 * mention further templates cannot multiply the work. */
static Instance *find_instance(Checker *c, Template *generic, Loc loc, TemplateArguments written)
{
    Mention mention = {.key = {.generic = generic, .arguments = written}};
    uint32_t hash = hash_instance(&mention.key);
    const Mention *earlier = set_find(&c->mentions, hash, same_instance, &mention.key);
    if (earlier)
        return earlier->instance;

    TemplateArguments arguments = written;
    Deferred text = template_bind(c, generic, &generic->declaration, loc, &arguments);
    if (!text.scope)
        return NULL;
    mention.instance = instance_intern(c, generic, arguments);
    mention.instance->text = text;
    set_add(c->context, &c->mentions, hash, arena_copy(c->context, &mention, sizeof mention));
    return mention.instance;
}

const Type *instance_placeholder(Checker *c, Template *generic, TemplateArguments arguments)
{
    Instance *instance = instance_intern(c, generic, arguments);
    if (instance->type)
        return instance->type;
    /* Deduction walks a pattern as a tree, so its depth and its size are limited. */
    Type *type = (Type *)type_new_placeholder(c->context, instance);
    type->leaf_count = 1;
    VEC_FOR (i, &arguments) {
        const Type *part = arguments.items[i].type;
        type->depth = (uint8_t)MAX(type->depth, part->depth + 1);
        type->leaf_count += part->kind == TYPE_PLACEHOLDER ? part->leaf_count : 1;
        LIMIT_CHECK(c->context, TYPE_DEPTH, type->depth, arguments.items[i].loc);
        LIMIT_CHECK(c->context, PATTERN_PARTS, type->leaf_count, arguments.items[i].loc);
    }
    return instance->type = type;
}

static const Name *instance_name(Checker *c, const Instance *instance)
{
    Text text = {.context = c->context};
    text_format(&text, "%s<", instance->generic->full_name->text);
    VEC_FOR (i, &instance->arguments) {
        const TemplateArgument *argument = &instance->arguments.items[i];
        if (i)
            text_append(&text, ", ");
        if (text.length > LONGEST_INSTANCE_NAME) {
            text.length = LONGEST_INSTANCE_NAME;
            text_append(&text, "...");
            break;
        }
        if (argument->is_value)
            scalar_print(&text, argument->value);
        else
            text_append(&text, type_spelling(c->context, argument->type));
    }
    text_append_char(&text, '>');
    return name_intern(c->context, text.bytes, text.length);
}

static void replay_nested(Checker *c, Loc loc, Deferred text, Replay *replay)
{
    LIMIT_CHECK(c->context, TEMPLATE_DEPTH, ++c->template_depth, loc);
    check_replay(c, text, replay);
    c->template_depth--;
}

static void note_instance(Checker *c, uint32_t earlier_errors, Loc loc, const Name *name)
{
    if (c->context->diagnostics.error_count > earlier_errors &&
        c->template_depth < MOST_INSTANCE_NOTES)
        diag_note(c->context, loc, "in '%s', which is needed here", name->text);
}

/* A definition is made once, so its errors are reported even while a candidate is on trial. */
static void replay_definition(Checker *c, const Instance *instance, Loc loc, Deferred text,
                              Replay *replay)
{
    Diagnostics *diagnostics = &c->context->diagnostics;
    uint32_t trial_depth = diagnostics->trial_depth;
    uint32_t errors = diagnostics->error_count;
    diagnostics->trial_depth = 0;
    replay_nested(c, loc, text, replay);
    if (diagnostics->error_count > errors)
        note_instance(c, errors, loc, instance_name(c, instance));
    diagnostics->trial_depth = trial_depth;
}

static TemplateArgument replay_argument(Checker *c, ReplayKind kind, Deferred text, uint32_t token,
                                        Loc loc)
{
    Replay replay = {.kind = kind};
    text.token = token;
    replay_nested(c, loc, text, &replay);
    return replay.argument;
}

static bool convert_argument(Checker *c, const Template *generic,
                             const TemplateParameter *parameter, Deferred text,
                             TemplateArgument *argument)
{
    if (type_is_unknown(argument->type))
        return argument->type->kind != TYPE_ERROR || generic->kind == TEMPLATE_ALIAS;
    if (argument->is_value != (parameter->type_token != 0)) {
        diag_error(c->context, argument->loc, "this argument of '%s' must be a %s",
                   generic->full_name->text, argument->is_value ? "type" : "constant");
        diag_note(c->context, parameter->loc, "its parameter is declared here");
        return false;
    }
    if (!argument->is_value)
        return true;

    const Type *type =
        replay_argument(c, REPLAY_TYPE, text, parameter->type_token, argument->loc).type;
    if (type_is_unknown(type))
        return type->kind != TYPE_ERROR;
    if (type->kind != TYPE_SCALAR && type->kind != TYPE_ENUM) {
        diag_error(c->context, parameter->loc,
                   "a template's parameter must be an integer, a bool or an enum, not '%s'",
                   type_spelling(c->context, type));
        return false;
    }
    argument->type = type;
    argument->value = scalar_convert(argument->value, type_format(type));
    return true;
}

static void bind_parameter(Checker *c, Scope *scope, const TemplateParameter *parameter,
                           const TemplateArgument *argument)
{
    if (!parameter->name)
        return;
    SymbolKind kind = parameter->type_token ? SYMBOL_CONSTANT : SYMBOL_TYPE;
    Symbol *symbol = scope_add(c, scope, kind, parameter->name, parameter->loc);
    symbol->type = argument->type;
    symbol->qualifiers = argument->qualifiers;
    if (kind == SYMBOL_CONSTANT)
        symbol->value = argument->value;
}

static Deferred report_missing_argument(Checker *c, const Template *generic, Loc loc,
                                        const TemplateParameter *parameter)
{
    diag_error(c->context, loc, "'%s' needs more template arguments", generic->full_name->text);
    diag_note(c->context, parameter->loc, "this parameter has no default");
    return (Deferred){0};
}

Deferred template_bind(Checker *c, const Template *generic, const TemplateForm *form, Loc loc,
                       TemplateArguments *arguments)
{
    TemplateArguments given = *arguments;
    uint32_t count = form->parameters.count;
    if (given.count > count) {
        diag_error(c->context, given.items[count].loc, "'%s' has only %u template parameter%s",
                   generic->full_name->text, count, count == 1 ? "" : "s");
        diag_note(c->context, generic->loc, "it is declared here");
        return (Deferred){0};
    }

    Deferred text = form->text;
    text.scope = scope_new(c, SCOPE_TEMPLATE, text.scope);
    TemplateArgument *bound = NEW_ARRAY(c->context, TemplateArgument, count);
    for (uint32_t i = 0; i < count; i++) {
        const TemplateParameter *parameter = &form->parameters.items[i];
        if (i < given.count && given.items[i].type)
            bound[i] = given.items[i];
        else if (parameter->default_token)
            bound[i] = replay_argument(c, REPLAY_ARGUMENT, text, parameter->default_token, loc);
        else
            return report_missing_argument(c, generic, loc, parameter);
        if (!convert_argument(c, generic, parameter, text, &bound[i]))
            return (Deferred){0};
        bind_parameter(c, text.scope, parameter, &bound[i]);
    }
    *arguments = (TemplateArguments){bound, count, count};
    return text;
}

/* The definition that an instance comes from, bound; its scope is null if there is none. */
static Deferred choose_definition(Checker *c, const Instance *instance, Loc loc)
{
    const Template *generic = instance->generic;
    const TemplateForm *best = instance->specialization;
    TemplateArguments arguments = {0};
    VEC(const TemplateForm *) fitting = {0};
    for (uint32_t i = 0; !instance->specialization && i < generic->partials.count; i++) {
        const TemplateForm *form = generic->partials.items[i];
        TemplateArguments deduced = {0};
        if (!deduce_specialization(c, generic, form, instance->arguments, &deduced))
            continue;
        VEC_PUSH(c->context, &fitting, form);
        if (!best || form_is_more_specialized(c, form, best)) {
            best = form;
            arguments = deduced;
        }
    }
    VEC_FOR (i, &fitting) {
        if (fitting.items[i] != best && !form_is_more_specialized(c, best, fitting.items[i])) {
            diag_error(c->context, loc, "several partial specializations fit '%s' equally well",
                       instance_name(c, instance)->text);
            break;
        }
    }
    if (!best) {
        best = &generic->definition;
        arguments = instance->arguments;
    }
    return best->text.token ? template_bind(c, generic, best, loc, &arguments) : (Deferred){0};
}

void check_instantiate_member(Checker *c, const Instance *instance, const TemplateForm *member)
{
    TemplateArguments arguments = {0};
    if (instance->specialization ||
        !deduce_specialization(c, instance->generic, member, instance->arguments, &arguments))
        return;
    Loc loc = instance->generic->loc;
    Deferred text = template_bind(c, instance->generic, member, loc, &arguments);
    Replay replay = {.kind = REPLAY_MEMBER};
    if (text.scope)
        replay_definition(c, instance, loc, text, &replay);
}

void check_instantiate(Checker *c, Loc loc, const Type *type)
{
    Instance *instance = type->kind == TYPE_STRUCT ? type->record->instance : NULL;
    if (!instance || instance->is_started)
        return;
    Template *generic = instance->generic;
    Deferred text = choose_definition(c, instance, loc);
    if (!text.scope || instance->is_started)
        return;
    instance->is_started = true;

    /* Inside the instance, the template's bare name means the instance. */
    Symbol *own_name = scope_add(c, text.scope, SYMBOL_TEMPLATE, generic->name, generic->loc);
    own_name->generic = generic;
    own_name->type = type;
    type->record->scope->parent = text.scope;
    type->record->notes = generic->notes;

    Replay replay = {.kind = REPLAY_STRUCT, .argument.type = type};
    replay_definition(c, instance, loc, text, &replay);
    VEC_PUSH(c->context, &generic->instances, instance);
    VEC_FOR (i, &generic->members)
        check_instantiate_member(c, instance, generic->members.items[i]);
}

static const Type *struct_instance(Checker *c, Instance *instance)
{
    const Template *generic = instance->generic;
    if (!instance->type) {
        instance->type = struct_new(c, generic->declaration.text.scope, instance_name(c, instance),
                                    generic->loc);
        instance->type->record->instance = instance;
    }
    return instance->type;
}

static Variable *variable_instance(Checker *c, Instance *instance, Loc loc)
{
    if (instance->is_started) {
        if (!instance->variable && !diag_failed(c->context)) {
            diag_error(c->context, loc, "the value of '%s' depends on itself",
                       instance_name(c, instance)->text);
        }
        return instance->variable;
    }
    instance->is_started = true;
    Deferred text = choose_definition(c, instance, loc);
    Replay replay = {.kind = REPLAY_VARIABLE};
    if (text.scope)
        replay_definition(c, instance, loc, text, &replay);
    if (replay.variable)
        replay.variable->full_name = instance_name(c, instance);
    return instance->variable = replay.variable;
}

static void apply_alias(Checker *c, Named *named, Instance *instance)
{
    const Template *generic = instance->generic;
    Deferred text = instance->text;
    named->notes = generic->notes;
    if (!instance->type || instance->type->kind == TYPE_ERROR) {
        uint32_t errors = c->context->diagnostics.error_count;
        TemplateArgument result = replay_argument(c, REPLAY_TYPE, text, text.token, named->loc);
        note_instance(c, errors, named->loc, generic->full_name);
        instance->type = result.type;
        instance->qualifiers = result.qualifiers;
    }
    named->type = instance->type;
    named->qualifiers = instance->qualifiers;
}

static bool any_is(TemplateArguments arguments, TypeKind kind)
{
    VEC_FOR (i, &arguments) {
        if (arguments.items[i].type->kind == kind)
            return true;
    }
    return false;
}

void check_apply_template(Checker *c, Named *named, TemplateArguments arguments)
{
    Template *generic = named->symbol->generic;
    named->type = type_error();
    if (generic->kind != TEMPLATE_ALIAS && any_is(arguments, TYPE_PLACEHOLDER)) {
        if (generic->kind != TEMPLATE_VARIABLE)
            named->type = instance_placeholder(c, generic, arguments);
        return;
    }
    if (generic->kind >= TEMPLATE_VECTOR) {
        if (!any_is(arguments, TYPE_ERROR))
            named->type =
                builtin_template_apply(c, generic, named->loc, arguments, &named->qualifiers);
        return;
    }

    Instance *instance = find_instance(c, generic, named->loc, arguments);
    if (!instance)
        return;
    if (generic->kind == TEMPLATE_ALIAS) {
        apply_alias(c, named, instance);
    } else if (generic->kind == TEMPLATE_STRUCT) {
        named->type = struct_instance(c, instance);
    } else {
        named->variable = variable_instance(c, instance, named->loc);
        if (named->variable)
            named->type = NULL;
    }
}

static bool has_error(const Function *function)
{
    VEC_FOR (i, &function->parameters) {
        if (function->parameters.items[i]->type->kind == TYPE_ERROR)
            return true;
    }
    return function->result->kind == TYPE_ERROR;
}

Function *check_instantiate_signature(Checker *c, Function *pattern, TemplateArguments arguments)
{
    Template *generic = pattern->generic;
    uint32_t trial = diag_begin_trial(c->context);
    Instance *instance = find_instance(c, generic, generic->loc, arguments);
    Replay replay = {.kind = REPLAY_SIGNATURE};
    if (instance && !instance->function)
        replay_nested(c, generic->loc, instance->text, &replay);
    if (!diag_end_trial(c->context, trial) || !instance)
        return NULL;

    if (replay.function && !has_error(replay.function)) {
        instance->function = replay.function;
        instance->function->full_name = instance_name(c, instance);
        instance->function->state->instance = instance;
        instance->function->state->pattern = pattern;
    }
    return instance->function;
}

/* The definition may have followed a prototype, with other names for everything. */
static void find_template_body(Checker *c, Function *function)
{
    const Instance *instance = function->state->instance;
    const Template *generic = instance->generic;
    if (!generic->definition.text.token ||
        generic->definition.text.token == generic->declaration.text.token)
        return;
    TemplateArguments arguments = instance->arguments;
    Deferred text = template_bind(c, generic, &generic->definition, function->loc, &arguments);
    Replay replay = {.kind = REPLAY_SIGNATURE};
    if (text.scope)
        replay_nested(c, function->loc, text, &replay);
    if (replay.function) {
        check_adopt_signature(c, function, replay.function);
        function->state->body = replay.function->state->body;
    }
}

void check_instantiate_body(Checker *c, Function *function)
{
    FunctionState *state = function->state;
    uint32_t errors = c->context->diagnostics.error_count;
    if (state->instance && !state->is_defined)
        find_template_body(c, function);
    if (!function->body && state->body.token)
        check_replay_body(c, function);
    note_instance(c, errors, state->first_use, function->full_name);
}
