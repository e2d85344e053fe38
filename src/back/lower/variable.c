/* Binds each variable to the place that it names. A local that is never written needs no memory: it
 * is bound to its initializer's value, or to the read-only place that it would be a copy of. Most
 * other locals are tracked: see tracked.c. */
#include "back/lower/lowerer.h"
#include "back/lower/resource/resource.h"
#include "back/lower/stage/stage.h"

VariableState *variable_state(Lowerer *l, const Variable *variable)
{
    VariableState **state = &l->core->variables[variable->id];
    if (!*state)
        *state = NEW(l->context, VariableState);
    return *state;
}

static Place undefined(Lowerer *l, const Variable *variable)
{
    return place_of_value(ir_undefined(l->module, lower_type(l, variable->type)), variable->type);
}

/* Declares a groupshared variable, or one with [[vk::ext_storage_class]]. */
static Place global_in(Lowerer *l, const Variable *variable, SpvStorageClass storage)
{
    if (variable->type->holds & HOLDS_RESOURCE) {
        diag_error(l->context, variable->loc, "'%s' cannot hold a resource in this kind of memory",
                   variable->name->text);
        return undefined(l, variable);
    }
    IrInst *global =
        ir_global(l->module, storage, lower_type(l, variable->type), variable->full_name);
    global->loc = variable->loc;
    if (variable->annotations)
        lower_inline_spirv_annotations(l, variable->annotations,
                                       &ir_details(l->module, global)->decorations);
    Place place = place_in_memory(global, variable->type, NULL);
    place.global = variable;
    place.is_shared = true;
    place.is_precise = variable->qualifiers & QUALIFIER_PRECISE;
    return place;
}

/* The storage class is Function, unless the variable is groupshared or has
 * [[vk::ext_storage_class]]. */
static SpvStorageClass stated_storage(const Variable *variable)
{
    if (variable->storage == STORAGE_GROUPSHARED)
        return SpvStorageClassWorkgroup;
    const Attribute *stated = attribute_find(variable->annotations, ATTRIBUTE_EXT_STORAGE_CLASS);
    return stated ? (SpvStorageClass)attribute_integer(stated, 0) : SpvStorageClassFunction;
}

NEVER_INLINE Place variable_place(Lowerer *l, const Variable *variable)
{
    Place *binding = binding_of(l, variable);
    if (binding->kind)
        return *binding;
    if (attribute_find(variable->annotations, ATTRIBUTE_EXT_BUILTIN_INPUT) ||
        attribute_find(variable->annotations, ATTRIBUTE_EXT_BUILTIN_OUTPUT))
        return stage_builtin_variable(l, variable);
    if (variable->storage == STORAGE_UNIFORM || variable->storage == STORAGE_SPECIALIZATION)
        return resource_place(l, variable);

    SpvStorageClass storage = stated_storage(variable);
    if (storage != SpvStorageClassFunction)
        return *binding = global_in(l, variable, storage);
    if (variable->storage == STORAGE_STATIC)
        return static_place(l, variable);
    return undefined(l, variable); /* a local in its own initializer */
}

NEVER_INLINE Place variable_allocate(Lowerer *l, const Variable *variable)
{
    bool is_annotated = variable->annotations && variable->storage == STORAGE_LOCAL;
    /* A call that is not inlined takes a pointer to the copy of an `out` argument. */
    bool needs_pointer = is_annotated || (variable->qualifiers & QUALIFIER_OUT);
    Place place = !needs_pointer && can_track(l, variable->type)
                      ? place_new_tracked(l, variable->type, variable->name)
                      : place_new_local(l, variable->type, variable->name);
    place.is_precise = variable->qualifiers & QUALIFIER_PRECISE;
    if (is_annotated) {
        lower_inline_spirv_annotations(l, variable->annotations,
                                       &ir_details(l->module, place.value)->decorations);
    }
    return *binding_of(l, variable) = place;
}

NEVER_INLINE void variable_initialize(Lowerer *l, const Variable *variable)
{
    if (!variable->initializer && (variable->type->holds & HOLDS_HIT)) {
        Place place = variable_place(l, variable);
        hit_object_clear(l, &place);
    }
    if (!variable->initializer)
        return;
    IrInst *value = lower_value(l, variable->initializer);
    Place place = variable_place(l, variable);
    l->builder.loc = variable->loc;
    place_store(l, &place, value);
}

static bool may_be_indexed(const Type *type)
{
    return type->kind == TYPE_ARRAY || (type->kind == TYPE_STRUCT && type->depth > 1);
}

static NEVER_INLINE void bind_unwritten(Lowerer *l, const Variable *variable, const Place *source)
{
    Place *binding = binding_of(l, variable);
    const Type *type = variable->type;
    if (source->is_read_only && !place_is_value(source) && !type_is_numeric(type)) {
        *binding = *source;
        place_stand_for_copy(l, binding);
        return;
    }
    IrInst *value = place_load(l, source);
    if (!may_be_indexed(type) || ir_is_constant(value)) {
        *binding = place_of_value(value, type);
        return;
    }
    /* A variable index needs memory. One copy here spares a copy at each such index. */
    Place copy = variable_allocate(l, variable);
    place_store(l, &copy, value);
    binding->is_read_only = true;
}

static void define_unwritten(Lowerer *l, const Variable *variable)
{
    Place source;
    *binding_of(l, variable) = (Place){0};
    lower_place_into(l, variable->initializer, &source);
    bind_unwritten(l, variable, &source);
}

/* A ray query cannot be copied, so a variable that is given one becomes another name for it. */
NEVER_INLINE void variable_alias(Lowerer *l, const Variable *variable, const Expr *original)
{
    Place place = lower_place(l, original);
    if (!place_is_value(&place) || type_is_family(place.type, FAMILY_NODE)) {
        *binding_of(l, variable) = place;
    } else if (place.value->op == SpvOpLoad) { /* as a function returns it */
        *binding_of(l, variable) = place_in_memory(place.value->args[0], place.type, NULL);
    } else {
        Place fresh = variable_allocate(l, variable);
        place_store(l, &fresh, place.value);
    }
}

static bool needs_memory(const Variable *variable)
{
    return variable->is_written || (variable->type->holds & HOLDS_OPAQUE) ||
           !variable->initializer || variable->annotations ||
           (variable->qualifiers & QUALIFIER_PRECISE);
}

void note_coherence(Lowerer *l, const Type *type, Qualifiers qualifiers)
{
    if (!(type->holds & HOLDS_RESOURCE))
        return;
    type = type_innermost(type);
    if (type->kind == TYPE_STRUCT) {
        VEC_FOR (i, &type->record->fields) {
            const Field *field = &type->record->fields.items[i];
            note_coherence(l, field->type, qualifiers | field->qualifiers);
        }
    } else if (qualifiers & QUALIFIER_COHERENT) {
        resource_note_coherent(l, type);
    }
}

bool shows_unset(const Lowerer *l, const Variable *variable)
{
    return l->context->options->keeps_faults && variable->type->holds == HOLDS_NUMBERS &&
           !type_is_unsized(variable->type);
}

NEVER_INLINE void variable_unset(Lowerer *l, const Variable *variable)
{
    if (shows_unset(l, variable))
        place_store(l, binding_of(l, variable), undefined(l, variable).value);
}

void variable_define(Lowerer *l, const Variable *variable)
{
    note_coherence(l, variable->type, variable->qualifiers);
    variable_state(l, variable)->depth = l->builder.depth;
    if (variable->storage == STORAGE_STATIC) {
        static_local_define(l, variable);
    } else if (variable->storage != STORAGE_LOCAL) {
        return;
    } else if (stated_storage(variable) != SpvStorageClassFunction) {
        variable_initialize(l, variable);
    } else if (variable->initializer && is_bound_by_name(variable->type)) {
        variable_alias(l, variable, variable->initializer);
    } else if (needs_memory(variable)) {
        variable_allocate(l, variable);
        debug_declare(l, variable, binding_of(l, variable), 0);
        if (l->core->open_loops.count && !variable->initializer)
            variable_unset(l, variable); /* its memory holds what the turn before left there */
        variable_initialize(l, variable);
    } else {
        define_unwritten(l, variable);
        debug_declare(l, variable, binding_of(l, variable), 0);
    }
}
