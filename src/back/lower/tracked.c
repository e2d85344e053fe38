/* Tracked locals, whose values lowering remembers so that most never reach the IR as variables.
 *
 * A load gives the value that was last stored or loaded, if that is sure to be current: its region
 * is still being built, and no loop has begun since. A store is only noted. The first load that
 * finds no such value makes the variable and puts the noted stores where they belong, and from then
 * on stores are emitted at once. So `promote` is left with the constants, and the values that cross
 * a join.
 *
 * Each member of a struct is tracked by itself, and so a tracked local has no pointer. A member
 * that is an array, a matrix or a resource is an ordinary variable. */
#include "back/ir/edit.h"
#include "back/lower/lowerer.h"

typedef struct NotedStore {
    IrInst *value;
    IrRegion *region;
    IrInst *after;            /* the instruction that it follows; null at the region's start */
    uint32_t construct_count; /* of the region, at the time */
    Loc loc;
    struct NotedStore *earlier;
} NotedStore;

/* A tracked local, or a member of one. */
typedef struct Tracked {
    const IrType *type;
    const Name *name;
    bool is_relaxed;
    struct Tracked *members; /* of a struct, once one is used */
    IrInst *variable;        /* null until it is needed */
    NotedStore *stores;      /* the latest first; there are none once it has a variable */
    /* The latest value, and the region in which it was stored or loaded. */
    IrInst *value;
    const IrRegion *region;
} Tracked;

static bool is_one_value(const IrType *type)
{
    return ir_is_scalar_or_vector(type) && !ir_is_long_vector(type);
}

static Tracked *members_of(Lowerer *l, Tracked *whole)
{
    if (whole->members)
        return whole->members;
    l->builder.function->has_split_locals = true;
    whole->members = NEW_ARRAY(l->context, Tracked, whole->type->count);
    for (uint32_t i = 0; i < whole->type->count; i++) {
        whole->members[i].type = whole->type->members[i].type;
        whole->members[i].name = whole->name;
        whole->members[i].is_relaxed = ir_member_is_relaxed(whole->type, i);
    }
    return whole->members;
}

static IrInst *variable_of(Lowerer *l, Tracked *tracked)
{
    if (tracked->variable)
        return tracked->variable;
    IrInst *variable = tracked->variable = ir_local(&l->builder, tracked->type, tracked->name);
    variable->flags |= tracked->is_relaxed ? IR_RELAXED : 0;
    for (const NotedStore *noted = tracked->stores; noted; noted = noted->earlier) {
        IrInst *store = ir_new_inst(l->module, SpvOpStore, NULL, IR_ARGS(variable, noted->value));
        store->loc = noted->loc;
        ir_place(noted->region, noted->after ? noted->after->next : noted->region->first, store);
    }
    return variable;
}

/* A constant is left for `promote` to find. Lowering skips the dead side of a branch on one, and so
 * an error there would be reported only where tracking is off, as it is at -O0. */
static void remember(const IrBuilder *b, Tracked *tracked, IrInst *value)
{
    tracked->value = ir_is_constant(value) ? NULL : value;
    tracked->region = b->region;
}

static IrInst *load(Lowerer *l, Tracked *tracked)
{
    IrBuilder *b = &l->builder;
    if (tracked->value && !tracked->region->is_finished && tracked->region->loop == b->region->loop)
        return tracked->value;
    if (tracked->type->op != SpvOpTypeStruct) {
        IrInst *value = ir_load(b, variable_of(l, tracked));
        if (is_one_value(tracked->type))
            remember(b, tracked, value);
        return value;
    }
    Tracked *members = members_of(l, tracked);
    IrInst **values = NEW_ARRAY(l->context, IrInst *, tracked->type->count);
    for (uint32_t i = 0; i < tracked->type->count; i++)
        values[i] = load(l, &members[i]);
    return ir_construct(b, tracked->type, tracked->type->count, values);
}

/* A store takes the place of the one before if no control flow lies between the two. */
static void note_store(Lowerer *l, Tracked *tracked, IrInst *value)
{
    IrRegion *region = l->builder.region;
    assert(!l->builder.before);
    NotedStore *earlier = tracked->stores;
    if (earlier && earlier->region == region && earlier->construct_count == region->construct_count)
        earlier = earlier->earlier;
    else
        tracked->stores = arena_allocate_raw(l->context, sizeof(NotedStore));
    *tracked->stores =
        (NotedStore){value, region, region->last, region->construct_count, l->builder.loc, earlier};
}

static void store(Lowerer *l, Tracked *tracked, IrInst *value)
{
    IrBuilder *b = &l->builder;
    if (!ir_is_reachable(b))
        return;
    if (tracked->type->op == SpvOpTypeStruct) {
        Tracked *members = members_of(l, tracked);
        for (uint32_t i = 0; i < tracked->type->count; i++)
            store(l, &members[i], ir_extract(b, value, i));
        return;
    }
    if (tracked->variable || !is_one_value(tracked->type))
        ir_store(b, variable_of(l, tracked), value);
    else
        note_store(l, tracked, value);
    if (is_one_value(tracked->type))
        remember(b, tracked, value);
}

static IrInst *load_tracked(Lowerer *l, const Place *place)
{
    l->core->tracked_uses++;
    return load(l, (Tracked *)place->data);
}

static void store_tracked(Lowerer *l, const Place *place, IrInst *value)
{
    l->core->tracked_uses++;
    store(l, (Tracked *)place->data, value);
}

/* The `data` of a bit field's place. */
typedef struct {
    Tracked *slot;
    const Field *field;
} TrackedBits;

static IrInst *load_bits(Lowerer *l, const Place *place)
{
    const TrackedBits *bits = place->data;
    return bit_field_extract(l, load(l, bits->slot), bits->field);
}

static void store_bits(Lowerer *l, const Place *place, IrInst *value)
{
    const TrackedBits *bits = place->data;
    store(l, bits->slot, bit_field_insert(l, load(l, bits->slot), bits->field, value));
}

static const PlaceKind TRACKED_BITS = {.load = load_bits, .store = store_bits};

static Place tracked_member(Lowerer *l, const Place *place, uint32_t index);

static const PlaceKind TRACKED = {load_tracked, store_tracked, tracked_member, NULL, NULL};

static Place tracked_member(Lowerer *l, const Place *place, uint32_t index)
{
    const Field *field = &place->type->record->fields.items[index];
    Tracked *slot = &members_of(l, (Tracked *)place->data)[field->slot];
    l->core->tracked_uses++;
    if (field->bit_width) {
        TrackedBits *bits = NEW(l->context, TrackedBits);
        *bits = (TrackedBits){slot, field};
        return (Place){.kind = &TRACKED_BITS, .type = field->type, .data = bits};
    }
    if (slot->type->op != SpvOpTypeStruct && !is_one_value(slot->type))
        return place_in_memory(variable_of(l, slot), field->type, NULL);
    return (Place){.kind = &TRACKED, .type = field->type, .data = slot};
}

/* Inline SPIR-V may ask for a pointer to any local. A debugger, -O0 and --keep-faults are to see
 * each access. */
static bool may_hide_locals(const Lowerer *l)
{
    const Options *options = l->context->options;
    return !l->collected->unit->has_inline_spirv && !options->debug.rich &&
           !options->no_optimization && !options->keeps_faults;
}

/* Takes one from the budget for each member at every level, and tells whether it sufficed. */
static bool has_few_members(const IrType *type, uint32_t *budget)
{
    if (type->count > *budget)
        return false;
    *budget -= type->count;
    for (uint32_t i = 0; i < type->count; i++) {
        const IrType *member = type->members[i].type;
        if (member->op == SpvOpTypeStruct && !has_few_members(member, budget))
            return false;
    }
    return true;
}

bool can_track(Lowerer *l, const Type *type)
{
    /* A load or a store of a whole struct costs an instruction for each member, even an empty one.
     * A larger struct is left to `split`, which weighs that against how often members are used. */
    enum { MOST_TRACKED_LEAVES = 512, MOST_TRACKED_MEMBERS = 128 };
    if (!may_hide_locals(l) || (type->holds & ~HOLDS_RESOURCE) != HOLDS_NUMBERS)
        return false;
    if (type->kind != TYPE_STRUCT)
        return is_one_value(lower_type(l, type));
    uint32_t budget = MOST_TRACKED_MEMBERS;
    return type->leaf_count <= MOST_TRACKED_LEAVES && !type->is_specialized &&
           has_few_members(lower_type(l, type), &budget);
}

Place place_new_tracked(Lowerer *l, const Type *type, const Name *name)
{
    Tracked *tracked = NEW(l->context, Tracked);
    tracked->type = lower_type(l, type);
    tracked->name = name;
    tracked->is_relaxed = scalar_kind_is_relaxed(type->scalar);
    l->core->tracked_uses++;
    return (Place){
        .kind = &TRACKED, .type = type, .data = tracked, .local = NEW(l->context, Local)};
}

bool place_is_tracked(const Place *place)
{
    return place->kind == &TRACKED;
}
