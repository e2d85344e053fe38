/* Makes the instances of struct, alias and variable templates, each once, by replaying their
 * tokens. Naming `S<int>` only makes an incomplete struct. As in C++, its body is replayed when
 * something first needs it to be complete. */
#include "front/check/declaration/declaration.h"
#include "front/check/template/template.h"

/* Stricter than argument_equals: an instance keeps its arguments' types and every qualifier. */
static bool same_instance(const void *item, const void *key)
{
    const Instance *first = item;
    const Instance *second = key;
    if (first->generic != second->generic || first->arguments.count != second->arguments.count)
        return false;
    VEC_FOR (i, &first->arguments) {
        const TemplateArgument *a = &first->arguments.items[i];
        const TemplateArgument *b = &second->arguments.items[i];
        if (a->type != b->type || a->qualifiers != b->qualifiers || !argument_equals(a, b))
            return false;
    }
    return true;
}

static uint32_t hash_instance(const Instance *key)
{
    uint32_t hash = hash_combine(0, (uintptr_t)key->generic);
    VEC_FOR (i, &key->arguments)
        hash = argument_hash(hash, &key->arguments.items[i]);
    return hash;
}

Instance *instance_intern(Checker *c, Template *generic, TemplateArguments arguments)
{
    Instance key = {.generic = generic, .arguments = arguments};
    uint32_t hash = hash_instance(&key);
    Instance *instance = set_find(&c->instances, hash, same_instance, &key);
    if (instance)
        return instance;

    LIMIT_CHECK(c->context, TEMPLATE_INSTANCES, c->instances.count - c->failed_instances + 1,
                generic ? generic->loc : NO_LOC);
    instance = arena_copy(c->context, &key, sizeof key);
    instance->arguments = arguments_copy(c, arguments);
    set_add(c->context, &c->instances, hash, instance);
    return instance;
}

static bool any_is(TemplateArguments arguments, TypeKind kind)
{
    VEC_FOR (i, &arguments) {
        const TemplateArgument *argument = &arguments.items[i];
        if (argument->kind == ARGUMENT_PACK ? any_is(argument->pack->arguments, kind)
                                            : argument->type->kind == kind)
            return true;
    }
    return false;
}

/* One way of writing an instance: without its defaults, or with values of other types. */
typedef struct {
    Instance key;
    Instance *instance;
} Mention;

/* Caches the result for each way of writing the arguments. Otherwise defaults that name further
 * templates would be replayed at every mention, which can take exponential time. */
Instance *instance_find(Checker *c, Template *generic, Loc loc, TemplateArguments written)
{
    Mention mention = {.key = {.generic = generic, .arguments = written}};
    uint32_t hash = hash_instance(&mention.key);
    const Mention *earlier = set_find(&c->mentions, hash, same_instance, &mention.key);
    if (earlier)
        return earlier->instance;

    TemplateArguments arguments = mention.key.arguments = arguments_copy(c, written);
    uint32_t errors = errors_so_far(c);
    Deferred text = template_bind(c, generic, &generic->declaration, loc, &arguments);
    if (!text.scope || errors_so_far(c) != errors ||
        (generic->kind != TEMPLATE_ALIAS && any_is(arguments, TYPE_ERROR)))
        return NULL;
    mention.instance = instance_intern(c, generic, arguments);
    mention.instance->text = text;
    set_add(c->context, &c->mentions, hash, arena_copy(c->context, &mention, sizeof mention));
    return mention.instance;
}

const Instance *instance_of_type(const Type *type)
{
    if (type->kind == TYPE_PLACEHOLDER)
        return type->placeholder;
    return type->kind == TYPE_STRUCT ? type->record->instance : NULL;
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
        LIMIT_CHECK(c->context, TYPE_DEPTH, part->depth + 1, arguments.items[i].loc);
        type->depth = (uint8_t)MAX(type->depth, part->depth + 1);
        type->leaf_count += part->kind == TYPE_PLACEHOLDER ? part->leaf_count : 1;
        LIMIT_CHECK(c->context, PATTERN_PARTS, type->leaf_count, arguments.items[i].loc);
    }
    return instance->type = type;
}

const Type *parameter_placeholder(Checker *c, uint32_t index)
{
    TemplateArgument argument = {.kind = ARGUMENT_VALUE,
                                 .type = type_scalar(c->context, SCALAR_UINT),
                                 .value = scalar_from_integer(FORMAT_U32, index)};
    return instance_placeholder(c, NULL, (TemplateArguments){&argument, 1, 1});
}

static Text spell_instance(Checker *c, const Instance *instance)
{
    Text text = {.context = c->context};
    text_append(&text, instance->generic->full_name->text);
    text_append_char(&text, '<');
    arguments_print(&text, instance->arguments);
    text_append_char(&text, '>');
    return text;
}

const Name *instance_name(Checker *c, const Instance *instance)
{
    Text text = spell_instance(c, instance);
    return name_intern(c->context, text.bytes, text.length);
}

void replay_nested(Checker *c, Loc loc, Deferred text, Replay *replay)
{
    LIMIT_CHECK(c->context, TEMPLATE_DEPTH, ++c->template_depth, loc);
    check_replay(c, text, replay);
    c->template_depth--;
}

void replay_definition(Checker *c, const Instantiation *chain, Loc loc, Deferred text,
                       Replay *replay)
{
    Diagnostics *diagnostics = &c->context->diagnostics;
    uint32_t trial_depth = diagnostics->trial_depth;
    diagnostics->trial_depth = 0;
    const Instantiation *outer = diag_set_instantiation(c->context, chain);
    replay_nested(c, loc, text, replay);
    diag_set_instantiation(c->context, outer);
    diagnostics->trial_depth = trial_depth;
}

static void define_struct(Checker *c, Loc loc, const Type *type, Deferred text)
{
    Replay replay = {.kind = REPLAY_STRUCT, .argument.type = type};
    const Instantiation *chain = diag_new_instantiation(c->context, loc, type->record->name);
    replay_definition(c, chain, loc, text, &replay);
}

static void instantiate_struct(Checker *c, Loc loc, Instance *instance)
{
    Template *generic = instance->generic;
    Deferred text = choose_definition(c, instance, loc);
    if (!text.scope || instance->is_started)
        return;
    instance->is_started = true;

    /* Inside the instance, the template's bare name means the instance. */
    Scope *scope = instance->type->record->scope;
    scope->own_name = scope_add(c, text.scope, SYMBOL_TEMPLATE, generic->name, generic->loc);
    scope->own_name->generic = generic;
    scope->own_name->type = instance->type;
    scope->parent = text.scope;
    scope->is_dependent = text.scope->is_dependent;
    instance->type->record->annotations = generic->annotations;

    define_struct(c, loc, instance->type, text);
    instantiate_members(c, instance);
}

bool check_defer_struct(Checker *c, const Type *type, uint32_t token)
{
    if (!c->around.in_instance || !c->scope->is_dependent || !type->record->name)
        return false;
    type->record->scope->body = check_defer(c, token);
    return true;
}

void check_instantiate(Checker *c, Loc loc, const Type *type)
{
    if (type->kind != TYPE_STRUCT || type->record->scope->is_defined)
        return;
    Record *record = type->record;
    if (record->instance && !record->instance->is_started)
        instantiate_struct(c, loc, record->instance);
    else if (record->scope->body.token)
        define_struct(c, loc, type, record->scope->body);
}

static const Type *struct_instance(Checker *c, Instance *instance)
{
    const Template *generic = instance->generic;
    if (!instance->type) {
        Text text = spell_instance(c, instance);
        const Name *name = name_unlisted(c->context, text.bytes, text.length);
        instance->type = struct_new(c, generic->declaration.text.scope, name, generic->loc);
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
    const Name *name = instance_name(c, instance);
    Deferred text = choose_definition(c, instance, loc);
    Replay replay = {.kind = REPLAY_VARIABLE};
    if (text.scope)
        replay_definition(c, diag_new_instantiation(c->context, loc, name), loc, text, &replay);
    if (replay.variable)
        replay.variable->full_name = name;
    return instance->variable = replay.variable;
}

/* A failure is not cached: one that a trial has hidden must still be reported at a later use. */
static void apply_alias(Checker *c, Named *named, Instance *instance)
{
    named->annotations = instance->generic->annotations;
    if (!instance->type) {
        uint32_t errors = errors_so_far(c);
        Replay replay = {.kind = REPLAY_TYPE};
        const Instantiation *outer = diag_set_instantiation(
            c->context,
            diag_new_instantiation(c->context, named->loc, instance->generic->full_name));
        replay_nested(c, named->loc, instance->text, &replay);
        diag_set_instantiation(c->context, outer);
        if (errors_so_far(c) != errors)
            return;
        instance->type = replay.argument.type;
        instance->qualifiers = replay.argument.qualifiers;
    }
    named->type = instance->type;
    named->qualifiers = instance->qualifiers;
}

/* Applies a template to arguments that hold no placeholder, or an alias to any. */
static void apply_to_known(Checker *c, Named *named, TemplateArguments arguments)
{
    Template *generic = named->symbol->generic;
    if (template_is_builtin(generic)) {
        named->type = builtin_template_apply(c, generic, named->loc, arguments, &named->qualifiers);
        return;
    }
    Instance *instance = instance_find(c, generic, named->loc, arguments);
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

/* The pattern of `Parameter<arguments>`. */
static const Type *apply_parameter(Checker *c, const Symbol *parameter, TemplateArguments arguments)
{
    TemplateArguments parts = {0};
    VEC_PUSH(c->context, &parts, (TemplateArgument){.type = parameter->type});
    VEC_FOR (i, &arguments)
        VEC_PUSH(c->context, &parts, arguments.items[i]);
    return instance_placeholder(c, parameter->generic, parts);
}

/* The pattern of `generic<arguments>`. Values are converted to the types of their parameters, so
 * that they compare equal to an instance's. */
static const Type *struct_pattern(Checker *c, Template *generic, TemplateArguments arguments)
{
    const TemplateParameters *parameters = &generic->declaration.parameters;
    for (uint32_t i = 0; i < MIN(arguments.count, parameters->count); i++) {
        TemplateArgument *argument = &arguments.items[i];
        const Type *type = parameters->items[i].type;
        if (argument->kind == ARGUMENT_VALUE && type && type_is_numeric(type))
            argument->value = scalar_convert(argument->value, type_format(type));
    }
    return instance_placeholder(c, generic, arguments);
}

void check_apply_template(Checker *c, Named *named, TemplateArguments arguments)
{
    Template *generic = named->symbol->generic;
    bool has_placeholder = any_is(arguments, TYPE_PLACEHOLDER);
    bool has_error = any_is(arguments, TYPE_ERROR);
    bool is_alias = generic->kind == TEMPLATE_ALIAS;
    c->omissions += has_error || (has_placeholder && is_alias);
    named->type = type_error();
    if (generic->kind == TEMPLATE_APPLIED)
        named->type = apply_parameter(c, named->symbol, arguments);
    else if (is_alias || (!has_placeholder && !has_error))
        apply_to_known(c, named, arguments);
    else if (has_placeholder && generic->kind != TEMPLATE_VARIABLE)
        named->type = struct_pattern(c, generic, arguments);
}

static bool needs_arguments(const Template *generic)
{
    if (template_is_builtin(generic))
        return !builtin_template_has_defaults(generic);
    return !generic->declaration.parameters.items[0].default_token;
}

void check_bare_template(Checker *c, Named *named, bool ends_argument)
{
    const Template *generic = named->symbol->generic;
    named->is_bare_template = ends_argument && generic->kind != TEMPLATE_VARIABLE;
    if (named->symbol->type)
        named->type = named->symbol->type;
    else if (!named->is_bare_template || !needs_arguments(generic))
        check_apply_template(c, named, (TemplateArguments){0});
}

TemplateArgument check_template_as_argument(const Named *named)
{
    return (TemplateArgument){.loc = named->loc,
                              .kind = named->type ? ARGUMENT_TYPE : ARGUMENT_TEMPLATE,
                              .qualifiers = named->qualifiers,
                              .type = named->type ? named->type : type_void(),
                              .generic = named->symbol->generic};
}

void check_explicit_instance(Checker *c, TemplateArgument type)
{
    check_instantiate(c, type.loc, type.type);
}
