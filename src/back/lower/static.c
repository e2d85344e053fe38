/* Static variables. Each starts as a local of the entry's function, so that the passes can promote
 * it. It becomes a private global only when an outlined function uses it.
 *
 * Headers declare many statics that a shader never uses. So one whose initializer gives the same
 * value whenever it runs is made on first use, at the top of the function. The others are
 * "ordered": a global one is initialized before the entry's body, and a local one when it is first
 * reached. */
#include "back/ir/edit.h"
#include "back/lower/lowerer.h"

static bool is_constant(const Variable *variable)
{
    return variable->constant && !variable->is_provisional;
}

/* Whether a static's initializer has no effects and reads nothing that changes, so that it can run
 * at the top of the function. A local static that reads a buffer is excluded, since that buffer
 * need be valid only where the declaration is reached. */
static bool is_order_independent(const Variable *variable, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_CONSTANT:
    case EXPR_STRING: return true;
    case EXPR_VARIABLE:
        if (expr->variable->storage == STORAGE_UNIFORM)
            return variable->is_global || !(variable->type->holds & HOLDS_DATA);
        return is_constant(expr->variable) || expr->variable->storage == STORAGE_SPECIALIZATION;
    case EXPR_MEMBER: return is_order_independent(variable, expr->member.base);
    case EXPR_SWIZZLE: return is_order_independent(variable, expr->swizzle.base);
    case EXPR_UNARY:
    case EXPR_CONVERT: return is_order_independent(variable, expr->unary.operand);
    case EXPR_INDEX:
    case EXPR_BINARY:
        return is_order_independent(variable, expr->binary.left) &&
               is_order_independent(variable, expr->binary.right);
    case EXPR_CONSTRUCT:
        VEC_FOR (i, &expr->list) {
            if (!is_order_independent(variable, expr->list.items[i]))
                return false;
        }
        return true;
    default: return false;
    }
}

static bool is_ordered(const Variable *variable)
{
    return variable->initializer && !is_constant(variable) &&
           !is_order_independent(variable, variable->initializer);
}

void statics_begin(Lowerer *l)
{
    const Unit *unit = l->collected->unit;
    VEC_FOR (i, &unit->globals) {
        Variable *variable = unit->globals.items[i];
        if (variable->storage == STORAGE_STATIC && is_ordered(variable))
            VEC_PUSH(l->context, &l->core->ordered_statics, variable);
    }
}

static Place *remember(Lowerer *l, Map *map, const Variable *variable, Place place)
{
    Place *kept = arena_copy(l->context, &place, sizeof place);
    map_put(l->context, map, variable, kept);
    return kept;
}

/* Points the builder at the start of a function. Returns the builder to restore afterwards. */
static IrBuilder move_to_top(Lowerer *l, IrFunction *function)
{
    IrBuilder builder = l->builder;
    l->builder = (IrBuilder){.module = l->module,
                             .function = function,
                             .region = &function->body,
                             .before = function->body.first,
                             .loc = builder.loc};
    return builder;
}

/* Zeroes a place. A resource or an opaque object has no zero, so an aggregate that holds one is
 * cleared part by part. */
static void clear(Lowerer *l, const Place *place)
{
    const Type *type = place->type;
    lower_count_step(l);
    if (!(type->holds & ~HOLDS_NUMBERS)) {
        place_store(l, place, ir_zero(l->module, lower_type(l, type)));
    } else if (!(type->holds & ~HOLDS_DATA)) {
        const Type *word = type_scalar(l->context, SCALAR_UINT);
        place_store(l, place, lower_convert(l, ir_uint(l->module, 0), word, type));
    } else if (type_is_aggregate(type) && (type->holds & HOLDS_DATA)) {
        if (type->length)
            refuse_specialized(l, type, "a static that holds more than numbers");
        for (uint32_t i = 0; i < type_part_count(type); i++) {
            Place part = place_part(l, place, i);
            clear(l, &part);
        }
    }
}

static Place new_zeros(Lowerer *l, const Type *type, const Name *name)
{
    if (type->holds & HOLDS_RESOURCE)
        refuse_specialized(l, type, "a variable that holds resources");
    Place place = place_in_memory(ir_local(&l->builder, lower_type(l, type), name), type, NULL);
    clear(l, &place);
    return place;
}

/* Runs the initializer. A static that is never written becomes an alias of its initializer's value
 * or read-only place, and any other gets a variable. */
static Place new_order_independent(Lowerer *l, const Variable *variable)
{
    Place source = lower_place(l, variable->initializer);
    source.loop_after_copy = 0; /* a static is used where other loops are open, or none */
    bool stays_cheap =
        !place_is_value(&source) || type_is_numeric(variable->type) || ir_is_constant(source.value);
    if (!variable->is_written && source.is_read_only && stays_cheap)
        return source;
    IrInst *value = place_load(l, &source);
    IrInst *local = ir_local(&l->builder, value->type, variable->full_name);
    store_in_local(l, local, variable->type, value);
    return place_in_memory(local, variable->type, NULL);
}

/* Makes a static of the root function visible to the function being built, by turning its local
 * into a private global. The `resolve` pass corrects the storage class of earlier pointers into it.
 * A resource cannot be in a global, so a function that uses such a static must be inlined. */
static Place share(Lowerer *l, const Place *place)
{
    IrInst *variable = place->value;
    if (l->builder.function == l->core->root.function || !is_local(variable))
        return *place;
    if (place->type->holds & (HOLDS_RESOURCE | HOLDS_OPAQUE)) {
        l->core->inline_only_count++;
        return *place;
    }
    variable->type = ir_pointer_type(l->module, SpvStorageClassPrivate, variable->type->element);
    VEC_PUSH(l->context, &l->module->globals, variable);
    return *place;
}

static Place constant_place(Lowerer *l, const Variable *variable)
{
    Place *binding = binding_of(l, variable);
    *binding =
        place_of_value(lower_constant(l, variable->type, variable->constant), variable->type);
    IrBuilder builder = move_to_top(l, l->builder.function);
    debug_declare(l, variable, binding, 0);
    l->builder = builder;
    return *binding;
}

Place static_place(Lowerer *l, const Variable *variable)
{
    if (is_constant(variable))
        return constant_place(l, variable);
    /* A static that never changes is made again in each function, which is cheaper than a
     * global. */
    bool is_shared =
        variable->is_written || is_ordered(variable) || variable->type->holds & HOLDS_OPAQUE;
    Map *statics = is_shared ? &l->core->root.statics : &l->core->current.statics;
    Place *place = map_get(statics, variable);
    if (!place) {
        note_coherence(l, variable->type, variable->qualifiers);
        IrBuilder builder =
            move_to_top(l, is_shared ? l->core->root.function : l->builder.function);
        bool has_own_start = variable->initializer && !is_ordered(variable);
        place = remember(l, statics, variable,
                         has_own_start ? new_order_independent(l, variable)
                                       : new_zeros(l, variable->type, variable->full_name));
        debug_declare(l, variable, place, 0);
        if (!place->is_read_only)
            place->global = variable;
        place->is_precise = variable->qualifiers & QUALIFIER_PRECISE;
        l->builder = builder;
    }
    return is_shared ? share(l, place) : *place;
}

void statics_initialize(Lowerer *l)
{
    VEC_FOR (i, &l->core->ordered_statics)
        variable_initialize(l, l->core->ordered_statics.items[i]);
}

void statics_end(Lowerer *l)
{
    IrList *locals = &l->core->root.function->locals;
    uint32_t kept = 0;
    VEC_FOR (i, locals) {
        if (is_local(locals->items[i]))
            locals->items[kept++] = locals->items[i];
    }
    locals->count = kept;
}

static Place initialized_flag(Lowerer *l, const Variable *variable)
{
    RootFunction *root = &l->core->root;
    const Place *flag = map_get(&root->static_flags, variable);
    if (!flag) {
        IrBuilder builder = move_to_top(l, root->function);
        flag = remember(l, &root->static_flags, variable,
                        new_zeros(l, type_scalar(l->context, SCALAR_BOOL), NULL));
        l->builder = builder;
    }
    return share(l, flag);
}

/* Emits `if (!initialized) { variable = ...; initialized = true; }` for an ordered local static. */
NEVER_INLINE void static_local_define(Lowerer *l, const Variable *variable)
{
    if (!is_ordered(variable))
        return;
    Place flag = initialized_flag(l, variable);
    IrOpen once = ir_open(&l->builder, IR_IF, place_load(l, &flag));
    ir_enter(&l->builder, &once);
    ir_enter(&l->builder, &once);
    variable_initialize(l, variable);
    place_store(l, &flag, ir_bool(l->module, true));
    ir_close(&l->builder, &once);
}
