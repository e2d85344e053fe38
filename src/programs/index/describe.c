/* Writes entities as text: their declarations, their overloads and their comments. */
#include "programs/index/index.h"

#include "front/ast/intrinsic.h"
#include "front/check/declaration/declaration.h"
#include "front/check/intrinsic/match.h"

#include <string.h>

/* A type that depends on a template's parameters is unknown, and is shown as `auto`. */
static const char *spell_type(Context *context, const Type *type)
{
    return !type || type_is_unknown(type) ? "auto" : type_spelling(context, type);
}

static void append_typed_name(Text *text, Qualifiers qualifiers, const Type *type, const Name *name)
{
    qualifiers &= ~(Qualifiers)(QUALIFIER_COLUMN_MAJOR | QUALIFIER_UNIFORM);
    Qualifiers direction = qualifiers & (QUALIFIER_IN | QUALIFIER_OUT);
    if (direction & QUALIFIER_OUT)
        text_format(text, "%s ", qualifier_spelling(direction));
    for (Qualifiers rest = qualifiers & ~direction; rest; rest &= rest - 1)
        text_format(text, "%s ", qualifier_spelling(rest & (0 - rest)));
    text_append(text, spell_type(text->context, type ? type_innermost(type) : NULL));
    if (name)
        text_format(text, " %s", name->text);
    for (; type && type->kind == TYPE_ARRAY; type = type->element) {
        if (type->length)
            text_format(text, "[%s]", type->length->spelling->text);
        else if (type_is_unsized(type))
            text_append(text, "[]");
        else
            text_format(text, "[%u]", type_written_count(type));
    }
}

static void append_annotations(Text *text, const Annotations *annotations)
{
    if (annotations && annotations->semantic)
        text_format(text, " : %s", annotations->semantic->text);
    if (!annotations || !annotations->registers.count || !annotations->registers.items[0].kind)
        return;
    const RegisterAnnotation *reg = &annotations->registers.items[0];
    text_format(text, " : register(%c%u", reg->kind, reg->number);
    if (reg->has_space)
        text_format(text, ", space%u", reg->space);
    text_append_char(text, ')');
}

static Overload overload_of_function(Context *context, const Function *function)
{
    Overload overload = {.start =
                             string_format(context, "%s %s", spell_type(context, function->result),
                                           function->full_name->text)};
    VariableList parameters = function_written_parameters(function);
    VEC_FOR (i, &parameters) {
        const Variable *parameter = parameters.items[i];
        Text text = {.context = context};
        append_typed_name(&text, parameter->qualifiers, parameter->type, parameter->name);
        text_append(&text, parameter->initializer ? " = ..." : "");
        VEC_PUSH(context, &overload.parameters, text_string(&text));
    }
    return overload;
}

static const char *role_word(Context *context, Role role)
{
    static const char *const ids[] = {
#define ROLE(id, ...) #id,
#include "front/ast/roles.def"
#undef ROLE
    };
    char *word = arena_string(context, ids[role], strlen(ids[role]));
    for (char *c = word; *c; c++)
        *c = ascii_lower(*c);
    return word;
}

/* Spells the type of an intrinsic's parameter as "T", as a plain type, or as "boolN" for a bool in
 * the shape of T. Returns null if the argument may have any type. */
static const char *spell_role(Context *context, Role role, const Type *object)
{
    if (role_has_scalar_of_t(role))
        return role == ROLE_COMPONENT ? "scalar" : "T";
    const Type *type = role_type(context, role, type_scalar(context, SCALAR_FLOAT), object);
    if (!type)
        return NULL;
    return string_format(context, "%s%s", type_spelling(context, type),
                         role_has_shape_of_t(role) ? "N" : "");
}

/* The role serves as the parameter's name, unless it only repeats the type. */
static const char *spell_parameter(Context *context, Parameter parameter, const Type *object)
{
    const char *type = spell_role(context, parameter.role, object);
    const char *word = role_word(context, parameter.role);
    if (type && !role_has_shape_of_t(parameter.role) && strcmp(type, word) != 0)
        type = string_format(context, "%s %s", type, word);
    return string_format(context, parameter.flags & PARAMETER_OPTIONAL ? "[%s%s]" : "%s%s",
                         parameter.flags & PARAMETER_OUT ? "out " : "", type ? type : word);
}

static Overload overload_of_intrinsic(Context *context, uint32_t row, const Type *object)
{
    Signature signature = intrinsic_signature(row, object);
    const char *result = spell_role(context, signature.result, object);
    Overload overload = {
        .start = string_format(context, "%s %s", result ? result : "auto", intrinsic_name(row))};
    for (uint32_t i = object != NULL; i < signature.count; i++) {
        const char *parameter = spell_parameter(context, signature.parameters[i], object);
        VEC_PUSH(context, &overload.parameters, parameter);
    }
    TypeClass type_class = intrinsic_class(row);
    if (type_class != T_NONE && type_class != T_TYPE)
        overload.remark = string_format(context, "T is %s", type_class_description(type_class));
    return overload;
}

Overloads entity_overloads(const Index *index, const Entity *entity)
{
    Context *context = index->context;
    Overloads overloads = {0};
    if (entity->function) {
        const Function *function = entity->function;
        const Symbol *symbol = scope_find(function->state->home, function->name);
        for (uint32_t i = 0;
             symbol && symbol->kind == SYMBOL_FUNCTIONS && i < symbol->functions.count; i++) {
            const Function *other = symbol->functions.items[i];
            bool is_chosen = other == function || other == function->state->pattern;
            Overload overload = overload_of_function(context, is_chosen ? function : other);
            overload.is_chosen = is_chosen;
            VEC_PUSH(context, &overloads, overload);
        }
    } else if (entity->kind == ENTITY_FUNCTION || entity->kind == ENTITY_METHOD) {
        const Type *object = entity->kind == ENTITY_METHOD ? entity->type : NULL;
        for (uint32_t row = 0; row < INTRINSIC_COUNT; row++) {
            if (!name_is(entity->name, intrinsic_name(row)))
                continue;
            Receivers receivers = intrinsic_receivers(row);
            if (object ? receivers_include(receivers, object) : receivers == ON_NOTHING)
                VEC_PUSH(context, &overloads, overload_of_intrinsic(context, row, object));
        }
    }
    return overloads;
}

const char *overload_text(Context *context, const Overload *overload)
{
    Text text = {.context = context};
    text_format(&text, "%s(", overload->start);
    VEC_FOR (i, &overload->parameters)
        text_format(&text, "%s%s", i ? ", " : "", overload->parameters.items[i]);
    text_append_char(&text, ')');
    return text_string(&text);
}

static const char *declare_function(const Index *index, const Entity *entity)
{
    Overloads overloads = {0};
    if (entity->function)
        VEC_PUSH(index->context, &overloads,
                 overload_of_function(index->context, entity->function));
    else
        overloads = entity_overloads(index, entity);
    return overloads.count ? overload_text(index->context, overloads.items) : entity->name->text;
}

/* Only the first line of a macro's definition is shown. */
static const char *declare_macro(const Index *index, const Entity *entity)
{
    Position at = source_position(index->context, entity->loc);
    if (!at.source)
        return string_format(index->context, "#define %s", entity->name->text);
    return string_format(index->context, "#define %.*s", (int)(at.line_length - (at.column - 1)),
                         at.line_text + at.column - 1);
}

const char *entity_declaration(const Index *index, const Entity *entity)
{
    Text text = {.context = index->context};
    switch (entity->kind) {
    case ENTITY_FUNCTION:
    case ENTITY_METHOD: return declare_function(index, entity);
    case ENTITY_MACRO: return declare_macro(index, entity);
    case ENTITY_VARIABLE:
    case ENTITY_PARAMETER:
    case ENTITY_FIELD:
    case ENTITY_CONSTANT:
        append_typed_name(&text, entity->qualifiers, entity->type, entity->name);
        break;
    case ENTITY_TYPE:
        if (entity->type && entity->loc) {
            text_append(&text, "typedef ");
            append_typed_name(&text, 0, entity->type, entity->name);
        } else {
            text_append(&text, entity->name->text);
        }
        break;
    default: text_format(&text, "%s %s", entity_word(entity->kind), entity->name->text); break;
    }
    append_annotations(&text, entity->annotations);
    if (entity->value) {
        text_append(&text, " = ");
        scalar_print(&text, *entity->value);
    }
    return text_string(&text);
}

static Position line_before(Context *context, const Position *at)
{
    Loc start = at->source->start + (Loc)(at->line_text - at->source->bytes);
    return source_position(context, at->line_in_file > 1 ? start - 1 : NO_LOC);
}

static const char *line_text(Context *context, const Position *at)
{
    const char *text = arena_string(context, at->source ? at->line_text : "", at->line_length);
    return text + strspn(text, " \t");
}

const char *entity_comment(const Index *index, const Entity *entity)
{
    Context *context = index->context;
    Position at = source_position(context, entity->loc);
    if (!at.source || entity->kind == ENTITY_PARAMETER || entity->kind == ENTITY_MACRO)
        return "";
    const char *after = strstr(line_text(context, &at), "//");
    if (after)
        return after + strspn(after, "/< \t");
    const char *comment = "";
    for (at = line_before(context, &at); at.source; at = line_before(context, &at)) {
        const char *text = line_text(context, &at);
        if (text[0] == '[' || strncmp(text, "template", strlen("template")) == 0)
            continue;
        if (strncmp(text, "//", 2) != 0 || strstr(text, "hlspv:"))
            break;
        comment = string_format(context, "%s%s%s", text + strspn(text, "/! \t"),
                                *comment ? "\n" : "", comment);
    }
    return comment;
}
