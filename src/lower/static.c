/* Static variables. They are locals of the entry, so that the passes can see through them, unless
 * a [noinline] function may share them.
 *
 * Headers declare many that a shader never uses. One whose initializer gives the same value
 * whenever it runs is made on first use, at the top of the function. The others are "ordered": a
 * global one is initialized before the entry's body, and a local one when it is first reached. */
#include "lower/lowerer.h"

static bool is_timeless(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_CONSTANT:
    case EXPR_STRING: return true;
    case EXPR_VARIABLE:
        return expr->variable->constant || expr->variable->storage == STORAGE_UNIFORM ||
               expr->variable->storage == STORAGE_SPECIALIZATION;
    case EXPR_MEMBER: return is_timeless(expr->member.base);
    case EXPR_SWIZZLE: return is_timeless(expr->swizzle.base);
    case EXPR_UNARY:
    case EXPR_CONVERT: return is_timeless(expr->unary.operand);
    case EXPR_INDEX:
    case EXPR_BINARY: return is_timeless(expr->binary.left) && is_timeless(expr->binary.right);
    case EXPR_CONSTRUCT:
        VEC_FOR (i, &expr->list) {
            if (!is_timeless(expr->list.items[i]))
                return false;
        }
        return true;
    default: return false;
    }
}

static bool is_ordered(const Variable *variable)
{
    return variable->initializer && !variable->constant && !is_timeless(variable->initializer);
}

/* Whether every function of an entry must see the same memory. */
static bool is_private(const Lowerer *l, const Variable *variable)
{
    return l->core->has_real_calls && (variable->is_written || is_ordered(variable)) &&
           !(variable->type->holds & (HOLDS_RESOURCE | HOLDS_OPAQUE));
}

void statics_begin(Lowerer *l)
{
    const Unit *unit = l->collected->unit;
    VEC_FOR (i, &unit->globals) {
        Variable *variable = unit->globals.items[i];
        if (variable->storage != STORAGE_STATIC || variable->constant)
            continue;
        /* A private variable can start as a constant, but any other value must be stored. */
        if (is_ordered(variable) || (variable->initializer && is_private(l, variable)))
            VEC_PUSH(l->context, &l->core->ordered_statics, variable);
    }
}

static Place *remember(Lowerer *l, Map *map, const Variable *variable, Place place)
{
    Place *kept = arena_copy(l->context, &place, sizeof place);
    map_put(l->context, map, variable, kept);
    return kept;
}

/* Memory that starts as zeros. The builder is at the top of the function. */
static Place new_memory(Lowerer *l, const Type *type, const Name *name, bool is_global)
{
    const IrType *held = lower_type(l, type);
    if (is_global) {
        const IrType *pointer = ir_pointer_type(l->module, SpvStorageClassPrivate, held);
        IrInst *global =
            ir_new_inst(l->module, SpvOpVariable, pointer, IR_ARGS(ir_zero(l->module, held)));
        ir_details(l->module, global)->name = name;
        VEC_PUSH(l->context, &l->module->globals, global);
        return place_in_memory(global, type, NULL);
    }
    IrInst *local = ir_local(&l->builder, held, name);
    if (!(type->holds & ~HOLDS_NUMBERS))
        ir_store(&l->builder, local, ir_zero(l->module, held));
    return place_in_memory(local, type, NULL);
}

/* Returns the builder to restore. */
static IrBuilder move_to_top(Lowerer *l)
{
    IrBuilder builder = l->builder;
    l->builder.region = &builder.function->body;
    l->builder.before = builder.function->body.first;
    l->builder.scope = 0;
    l->builder.flags = 0;
    return builder;
}

static Place new_timeless(Lowerer *l, const Variable *variable)
{
    Place source = lower_place(l, variable->initializer);
    bool stays_cheap =
        !place_is_value(&source) || type_is_numeric(variable->type) || ir_is_constant(source.value);
    if (!variable->is_written && source.is_read_only && stays_cheap)
        return source;
    IrInst *value = place_load(l, &source);
    IrInst *local = ir_local(&l->builder, value->type, variable->full_name);
    store_in_local(l, local, variable->type, value);
    return place_in_memory(local, variable->type, NULL);
}

static Place new_static(Lowerer *l, const Variable *variable)
{
    if (variable->initializer && !is_ordered(variable) && !is_private(l, variable))
        return new_timeless(l, variable);
    if (l->core->routine.is_callee && !is_private(l, variable) &&
        (variable->is_written || variable->initializer)) {
        diag_error(l->context, l->builder.loc, "a [noinline] function cannot use the static '%s'",
                   variable->name->text);
        diag_help(l->context, "it holds a resource or a ray query; remove [noinline]");
    }
    return new_memory(l, variable->type, variable->full_name, is_private(l, variable));
}

Place static_place(Lowerer *l, const Variable *variable)
{
    Place *binding = &l->core->bindings[variable->id];
    if (variable->constant) {
        IrInst *value = lower_constant(l, variable->type, variable->constant);
        *binding = place_of_value(value, variable->type);
        IrBuilder builder = move_to_top(l);
        debug_declare(l, variable, binding, 0);
        l->builder = builder;
        return *binding;
    }
    const Place *known = map_get(&l->core->routine.statics, variable);
    if (known)
        return *known;

    note_coherence(l, variable->type, variable->qualifiers);
    IrBuilder builder = move_to_top(l);
    Place place = new_static(l, variable);
    if (!is_private(l, variable))
        debug_declare(l, variable, &place, 0);
    l->builder = builder;
    place.is_precise = variable->qualifiers & QUALIFIER_PRECISE;
    if (is_private(l, variable))
        return *binding = place;
    return *remember(l, &l->core->routine.statics, variable, place);
}

void statics_initialize(Lowerer *l)
{
    VEC_FOR (i, &l->core->ordered_statics)
        variable_initialize(l, l->core->ordered_statics.items[i]);
}

static Place initialized_flag(Lowerer *l, const Variable *variable)
{
    bool is_global = is_private(l, variable);
    Map *flags = is_global ? &l->core->static_flags : &l->core->routine.static_flags;
    const Place *known = map_get(flags, variable);
    if (known)
        return *known;
    IrBuilder builder = move_to_top(l);
    Place flag = new_memory(l, type_scalar(l->context, SCALAR_BOOL), NULL, is_global);
    l->builder = builder;
    return *remember(l, flags, variable, flag);
}

void static_local_define(Lowerer *l, const Variable *variable)
{
    if (!variable->initializer || !(is_ordered(variable) || is_private(l, variable)))
        return;
    Place flag = initialized_flag(l, variable);
    IrOpen once = ir_open(&l->builder, IR_IF, place_load(l, &flag));
    ir_enter(&l->builder, &once);
    ir_enter(&l->builder, &once);
    variable_initialize(l, variable);
    place_store(l, &flag, ir_bool(l->module, true));
    ir_close(&l->builder, &once);
}
