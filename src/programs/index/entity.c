/* Turns the checker's symbols into the entities that an editor shows. */
#include "programs/index/index.h"

#include "front/check/declaration/declaration.h"
#include "front/check/expression/expression.h"
#include "front/check/template/template.h"

const EntityInfo *entity_info(EntityKind kind)
{
    static const EntityInfo rows[] = {
#define ENTITY(id, ...) {__VA_ARGS__},
#include "programs/index/entities.def"
#undef ENTITY
    };
    return &rows[kind];
}

const char *entity_word(EntityKind kind)
{
    return entity_info(kind)->word;
}

Entity entity_of_function(const Index *index, const Function *function)
{
    const Function *written = function->state->pattern ? function->state->pattern : function;
    bool is_method = function->state->home->kind == SCOPE_STRUCT;
    return (Entity){is_method ? ENTITY_METHOD : ENTITY_FUNCTION, function->name,
                    index_spelling(index, written->loc), function->result, .function = function};
}

static void fill_variable(Entity *entity, const Variable *variable)
{
    entity->kind = variable->storage == STORAGE_PARAMETER ? ENTITY_PARAMETER : ENTITY_VARIABLE;
    entity->type = variable->type;
    entity->qualifiers = variable->qualifiers;
    entity->annotations = variable->annotations;
    entity->value = type_is_numeric(variable->type) && variable->type->leaf_count == 1
                        ? variable->constant
                        : NULL;
    entity->is_local = !variable->is_global;
}

static Entity entity_of_field(const Index *index, const Symbol *symbol)
{
    const Record *record = symbol->type->record;
    if (symbol->through) {
        const Symbol *unnamed = scope_find(record->scope, symbol->through);
        return entity_member(index, record->fields.items[unnamed->field].type, symbol->name);
    }
    const Field *field = &record->fields.items[symbol->field];
    return (Entity){ENTITY_FIELD, field->name,       index_spelling(index, field->loc),
                    field->type,  field->qualifiers, .annotations = field->annotations};
}

static EntityKind kind_of_template(const Template *generic)
{
    if (generic->kind == TEMPLATE_STRUCT)
        return ENTITY_STRUCT;
    return generic->kind == TEMPLATE_VARIABLE ? ENTITY_VARIABLE : ENTITY_TYPE;
}

Entity entity_of_symbol(const Index *index, const Symbol *symbol, const Scope *scope)
{
    Entity entity = {ENTITY_TYPE, symbol->name, symbol->loc, .type = symbol->type};
    entity.is_local = scope && (scope->kind == SCOPE_BLOCK || scope->kind == SCOPE_TEMPLATE);
    switch (symbol->kind) {
    case SYMBOL_FUNCTIONS: return entity_of_function(index, symbol->functions.items[0]);
    case SYMBOL_FIELD: return entity_of_field(index, symbol);
    case SYMBOL_VARIABLE:
        fill_variable(&entity, symbol->variable);
        entity.loc = symbol->variable->loc;
        break;
    case SYMBOL_CONSTANT:
        entity.kind = ENTITY_CONSTANT;
        entity.value = type_is_unknown(symbol->type) ? NULL : &symbol->value;
        break;
    case SYMBOL_TYPE:
        entity.members = symbol->type->record ? symbol->type->record->scope : NULL;
        if (symbol->is_tag) {
            entity.kind = symbol->type->kind == TYPE_ENUM ? ENTITY_ENUM : ENTITY_STRUCT;
            entity.loc = symbol->type->record->loc;
        } else if (scope && scope->kind == SCOPE_TEMPLATE) {
            entity.kind = ENTITY_TYPE_PARAMETER;
        }
        break;
    case SYMBOL_TEMPLATE:
        entity =
            (Entity){kind_of_template(symbol->generic), symbol->name, .loc = symbol->generic->loc};
        break;
    case SYMBOL_NAMESPACE:
        entity.kind = ENTITY_NAMESPACE;
        entity.members = symbol->scope;
        break;
    case SYMBOL_INTRINSIC: entity.kind = ENTITY_FUNCTION; break;
    case SYMBOL_PREDECLARED: entity.kind = ENTITY_CONSTANT; break;
    default: break;
    }
    entity.loc = index_spelling(index, entity.loc);
    return entity;
}

Checker *index_checker(const Index *index, const LocalSighting *local)
{
    if (!local && index->sightings.count)
        local = index->sightings.items;
    return local ? local->checker : index->job->compilations.items[0]->unit->checker;
}

const Scope *scope_holding(const LocalSighting *local, const Symbol *symbol)
{
    const Scope *scope = local ? local->sighting->scope : NULL;
    while (scope && scope_find(scope, symbol->name) != symbol)
        scope = scope->parent;
    return scope;
}

Entity entity_named(const Index *index, const LocalSighting *local, Scope *qualifier,
                    const Name *name)
{
    Checker *c = index_checker(index, local);
    if (!c || qualifier == c->unknown)
        return (Entity){0};
    frame_push(c);
    c->scope = local ? local->sighting->scope : c->global;
    const Symbol *symbol = scope_lookup(c, qualifier, name, LOOKUP_ANY);
    frame_pop(c);
    return symbol ? entity_of_symbol(index, symbol, scope_holding(local, symbol)) : (Entity){0};
}

const Type *type_behind_dot(const Type *object)
{
    return type_is_family(object, FAMILY_CONSTANTS) ? object->element : object;
}

/* The checker decides whether the name is a swizzle. Its errors are muted while an index lives. */
static const Type *swizzle_type(const Index *index, const Type *object, const Name *name)
{
    Checker *c = index_checker(index, NULL);
    if (!type_is_numeric(object))
        return type_error();
    return check_data_member(c, NO_LOC, expr_new(c, EXPR_PREVIOUS, NO_LOC, object), name)->type;
}

Entity entity_member(const Index *index, const Type *object, const Name *name)
{
    object = type_behind_dot(object);
    if (object->kind == TYPE_OBJECT) {
        Entity method = {ENTITY_METHOD, name, NO_LOC, .type = object};
        return entity_overloads(index, &method).count ? method : (Entity){0};
    }
    if (object->kind != TYPE_STRUCT) {
        const Type *type = swizzle_type(index, object, name);
        return type->kind == TYPE_ERROR ? (Entity){0}
                                        : (Entity){ENTITY_FIELD, name, NO_LOC, .type = type};
    }
    for (const Record *record = object->record;; record = record->fields.items[0].type->record) {
        const Symbol *symbol = scope_find(record->scope, name);
        if (symbol)
            return entity_of_symbol(index, symbol, NULL);
        if (!record->has_base)
            return (Entity){0};
    }
}
