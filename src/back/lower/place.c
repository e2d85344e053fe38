/* The operations on any place. Each applies the rules that all kinds share, such as those for
 * `precise` and for indices out of range, and then calls the place's kind. This file also has the
 * simplest kind, a place that wraps an SSA value. */
#include "back/ir/effects.h"
#include "back/lower/lowerer.h"

static IrInst *load_value(Lowerer *l, const Place *place)
{
    (void)l;
    return place->value;
}

static Place member_of_value(Lowerer *l, const Place *place, uint32_t field)
{
    return place_of_value(value_member(l, place->value, place->type, field),
                          place->type->record->fields.items[field].type);
}

/* Puts a value in memory, since SPIR-V indexes an array or a matrix by a variable only through a
 * pointer. A constant becomes one private global, which all its uses share. */
static Place spill(Lowerer *l, IrInst *value, const Type *type)
{
    if (!ir_is_constant(value)) {
        Place copy = place_new_local(l, type, NULL);
        place_store(l, &copy, value);
        return copy;
    }
    IrInst *table = map_get(&l->core->tables, value);
    if (!table) {
        const IrType *pointer = ir_pointer_type(l->module, SpvStorageClassPrivate, value->type);
        table = ir_new_inst(l->module, SpvOpVariable, pointer, IR_ARGS(value));
        table->flags |= IR_PURE;
        VEC_PUSH(l->context, &l->module->globals, table);
        map_put(l->context, &l->core->tables, value, table);
    }
    return place_in_memory(table, type, NULL);
}

static Place index_of_value(Lowerer *l, const Place *place, IrInst *index)
{
    if ((index->op == SpvOpConstant && !place->type->length) ||
        place->value->type->op == SpvOpTypeVector) {
        return place_of_value(value_index(l, place->value, place->type, index),
                              type_indexed(l->context, place->type));
    }
    Place copy = spill(l, place->value, place->type);
    return place_index(l, &copy, index);
}

static const PlaceKind VALUE = {load_value, NULL, member_of_value, index_of_value, NULL};

Place place_of_value(IrInst *value, const Type *type)
{
    return (Place){.kind = &VALUE, .type = type, .value = value, .is_read_only = true};
}

bool place_is_value(const Place *place)
{
    return place->kind == &VALUE;
}

Place place_new_local(Lowerer *l, const Type *type, const Name *name)
{
    if (type->holds & HOLDS_RESOURCE)
        refuse_specialized(l, type, "a variable that holds resources");
    Place place = place_in_memory(ir_local(&l->builder, lower_type(l, type), name), type, NULL);
    if (scalar_kind_is_relaxed(type_innermost(type)->scalar))
        place.value->flags |= IR_RELAXED;
    place.local = NEW(l->context, Local);
    return place;
}

Place place_within(const Place *whole, Place part)
{
    if (whole->local)
        part.local = whole->local;
    if (whole->global)
        part.global = whole->global;
    part.is_rvalue |= whole->is_rvalue;
    part.is_borrowed |= whole->is_borrowed;
    part.is_missing |= whole->is_missing;
    part.is_shared |= whole->is_shared;
    part.is_read_only |= whole->is_read_only;
    part.is_write_only |= whole->is_write_only;
    part.is_precise |= whole->is_precise;
    return part;
}

/* A place with `data` may wrap another, as a swizzle wraps its vector. Each inlined call can add
 * such wrappers to an argument, so they count towards the limit on nesting. */
static void enter(Lowerer *l, const Place *place)
{
    if (place->data)
        lower_descend(l, l->builder.loc);
}

static void leave(Lowerer *l, const Place *place)
{
    if (place->data)
        lower_ascend(l);
}

void place_stand_for_copy(Lowerer *l, Place *place)
{
    if (place->loop_after_copy || !place->is_read_only || !place->layout || !place_is_memory(place))
        return;
    /* A driver chooses for itself where to load constants. */
    if (!ir_points_to_constant_buffer(ir_pointer_root(place->value)->type))
        place->loop_after_copy = (uint16_t)(l->core->open_loops.count + 1);
}

/* What enter_copy has set aside. */
typedef struct {
    Place plain; /* the place, without its `loop_after_copy` */
    IrRegion *region;
    IrInst *before;
} CopyAccess;

/* Moves the builder out of the loops that have opened since the place was copied. */
static CopyAccess enter_copy(Lowerer *l, const Place *place)
{
    CopyAccess access = {*place, l->builder.region, l->builder.before};
    access.plain.loop_after_copy = 0;
    if (place->loop_after_copy <= l->core->open_loops.count) {
        const LoopFront *front = &l->core->open_loops.items[place->loop_after_copy - 1];
        l->builder.region = front->region;
        l->builder.before = front->loop;
    }
    return access;
}

static void leave_copy(Lowerer *l, const CopyAccess *access)
{
    l->builder.region = access->region;
    l->builder.before = access->before;
}

static NEVER_INLINE IrInst *load_copy(Lowerer *l, const Place *place)
{
    CopyAccess access = enter_copy(l, place);
    IrInst *value = place_load(l, &access.plain);
    leave_copy(l, &access);
    return value;
}

static NEVER_INLINE Place part_of_copy(Lowerer *l, const Place *place, uint32_t index)
{
    CopyAccess access = enter_copy(l, place);
    Place part = place_part(l, &access.plain, index);
    leave_copy(l, &access);
    part.loop_after_copy = place_is_memory(&part) ? place->loop_after_copy : 0;
    return part;
}

IrInst *place_load(Lowerer *l, const Place *place)
{
    if (place->loop_after_copy)
        return load_copy(l, place);
    if (type_is_unsized(place->type)) {
        diag_error(l->context, l->builder.loc,
                   "an array of resources without a length cannot be copied; index it first");
        context_abandon(l->context);
    }
    enter(l, place);
    IrInst *value = place->kind->load(l, place);
    leave(l, place);
    return value;
}

void refuse_change_to_borrowed(Lowerer *l)
{
    ir_refuse(&l->builder, NULL,
              "this changes a parameter that is a copy, and a hit object or a ray query cannot be "
              "copied; make the parameter 'inout'");
}

void place_store(Lowerer *l, const Place *place, IrInst *value)
{
    if (place->is_borrowed) {
        refuse_change_to_borrowed(l);
        return;
    }
    if (!place->kind->store) {
        diag_error(l->context, l->builder.loc, "this '%s' is read-only",
                   type_spelling(l->context, place->type));
        return;
    }
    if (place->is_missing)
        return;
    if (is_uncopyable(l, place->type)) {
        if (value->op != SpvOpUndef && !hit_object_move(l, place, value)) {
            ir_refuse(&l->builder, NULL,
                      string_format(l->context,
                                    "a '%s' cannot be copied; pass it to a function instead",
                                    type_spelling(l->context, place->type)));
        }
        return;
    }
    uint16_t flags = l->builder.flags;
    if (place->is_precise) {
        mark_precise(l, value);
        l->builder.flags |= IR_PRECISE;
    }
    enter(l, place);
    place->kind->store(l, place, value);
    leave(l, place);
    l->builder.flags = flags;
}

void store_in_local(Lowerer *l, IrInst *local, const Type *type, IrInst *value)
{
    Place place = place_in_memory(local, type, NULL);
    place_store(l, &place, value);
}

Place place_member(Lowerer *l, const Place *place, uint32_t field)
{
    if (place->loop_after_copy)
        return part_of_copy(l, place, field);
    Place member = (place->kind->member ? place->kind->member : part_member)(l, place, field);
    if (place->type->record->fields.items[field].qualifiers & QUALIFIER_PRECISE)
        member.is_precise = true;
    return place_within(place, member);
}

/* The checker refuses a constant index that is out of range, but inlining can make more of them,
 * most often in code that never runs. Those are no error. */
static bool is_out_of_range(const Type *type, const IrInst *index)
{
    if (index->op != SpvOpConstant)
        return false;
    bool is_bounded = !type->length && !type_is_unsized(type);
    uint64_t count = is_bounded ? type_index_count(type) : (uint64_t)INT32_MAX + 1;
    return (uint64_t)scalar_integer(ir_scalar_value(index)) >= count;
}

/* Whether a constant index past the end may be emitted as it is. For a buffer, shared memory or an
 * array of descriptors it may, and then does what a variable index of that value would. */
static bool can_overrun(const Place *place)
{
    if (place->type->kind != TYPE_ARRAY)
        return place_is_memory(place) && place->is_shared && !type_is_long_vector(place->type);
    if (place->type->holds & HOLDS_RESOURCE)
        return !place_is_memory(place) && !place_is_value(place) &&
               type_is_resource(type_innermost(place->type));
    return place_is_memory(place) && (place->is_shared || place->layout);
}

/* The place of an element past the end. A load from it may give anything, so it reads the first
 * element, which also works for objects that have no undefined value. A store to it is dropped. */
static Place missing_element(Lowerer *l, const Place *place)
{
    Place first = place_index(l, place, ir_uint(l->module, 0));
    first.is_missing = true;
    return first;
}

/* Whether lowering may turn an index that is out of range into one that is not, as it does to pick
 * from a swizzle, from a local array of resources, or from a vector of one. */
static bool may_lose_overrun(const Place *place, const IrInst *index)
{
    const Type *type = place->type;
    if (type->length || type_is_unsized(type))
        return false;
    if (index->op == SpvOpConstant)
        return is_out_of_range(type, index) && (is_own_part(type) || !can_overrun(place));
    if (type->holds & HOLDS_RESOURCE)
        return !can_overrun(place);
    return is_own_part(type) ||
           (type_is_numeric(type) && !place_is_memory(place) && !place_is_value(place));
}

/* For --keep-faults: indexes a vector or an array of the same length, only so that the runner
 * checks it. */
static void show_index(Lowerer *l, const Type *type, IrInst *index)
{
    IrBuilder *b = &l->builder;
    const IrType *word = ir_uint(l->module, 0)->type;
    bool is_vector = type->kind == TYPE_VECTOR && !is_own_part(type) && !type_is_long_vector(type);
    const IrType *alike =
        is_vector ? lower_type(l, type) : ir_array_type(l->module, word, type_index_count(type), 0);
    ir_load(b, ir_access(b, ir_local(b, alike, NULL), index));
}

Place place_index(Lowerer *l, const Place *place, IrInst *index)
{
    if (place->loop_after_copy && index->op == SpvOpConstant &&
        !is_out_of_range(place->type, index))
        return part_of_copy(l, place, (uint32_t)index->bits);
    if (l->context->options->keeps_faults && may_lose_overrun(place, index))
        show_index(l, place->type, index);
    if (is_own_part(place->type)) {
        const Type *type = type_indexed(l->context, place->type);
        if (place_is_value(place))
            return place_of_value(place->value, type);
        index = ir_uint(l->module, 0);
        /* A place that is not in memory is loaded whole to change its only row. */
        if (!place_is_memory(place) && !place->is_write_only)
            return place_within(place, part_index(l, place, index));
    }
    if (is_out_of_range(place->type, index) && !can_overrun(place))
        return missing_element(l, place);
    enter(l, place);
    Place element = (place->kind->index ? place->kind->index : part_index)(l, place, index);
    leave(l, place);
    return place_within(place, element);
}

Place place_part(Lowerer *l, const Place *place, uint32_t index)
{
    return place->type->kind == TYPE_STRUCT ? place_member(l, place, index)
                                            : place_index(l, place, ir_uint(l->module, index));
}

IrInst *place_pointer(Lowerer *l, const Place *place)
{
    enter(l, place);
    IrInst *pointer = place->kind->pointer ? place->kind->pointer(l, place) : NULL;
    leave(l, place);
    return pointer;
}
