/* Split, or scalar replacement of aggregates: gives the parts of a local struct, array or matrix
 * variables of their own, and turns an access to a vector's component into an access to the whole
 * vector, so that `promote` can take them.
 *
 * Each local has a tree of its parts. A first walk counts the uses of each part, from which
 * is_split decides, and the uses are then rewritten. An array with a variable index stays in
 * memory, unless it holds handles, which memory cannot: each access to that selects among its
 * elements. */
#include "back/passes/pass.h"

/* After splitting, a load or a store of the whole costs an instruction for each part. These bound
 * that cost: see is_worth_splitting. */
enum { MOST_UNUSED_PARTS = 64, PARTS_FOR_EACH_USE = 16, FREE_PARTS = 256 };

/* A local or a part of one. Children are made as they are asked for. */
typedef struct LocalPart {
    const IrType *type;
    const struct LocalPart *parent;
    uint32_t index;   /* within its parent */
    IrInst *local;    /* the local that it is a part of */
    IrInst *variable; /* the variable that now holds it, unless it is split */
    Map children;
    uint32_t whole_uses, part_uses;
    /* How many parts come of splitting it and those of its ancestors that are only used whole. */
    uint32_t unused_parts;
    bool must_stay_whole; /* it has a variable index, or its address is taken */
    bool is_relaxed;      /* it lies in a member of relaxed precision */
    bool is_decided, is_split;
} LocalPart;

/* What is left of the indices from a local to the place accessed. */
typedef struct {
    IrInst *const *indices;
    uint32_t count;
} IndexPath;

typedef struct {
    IrInst *inst;
    IrRegion *region;
} LocalUse;

typedef VEC(LocalUse) LocalUses;

typedef struct {
    IrModule *module;
    IrFunction *function;
    IrTable parts;  /* of the locals */
    IrList indices; /* of the latest path */
    IrBuilder builder;
    bool has_replaced; /* a load has been replaced, so its uses must be followed */
} Splitter;

static IndexPath rest(IndexPath path)
{
    return (IndexPath){path.indices + 1, path.count - 1};
}

static void gather_indices(Splitter *s, const IrInst *pointer)
{
    if (pointer->op == SpvOpVariable) {
        s->indices.count = 0;
        return;
    }
    gather_indices(s, pointer->args[0]);
    for (uint32_t i = 1; i < pointer->arg_count; i++)
        VEC_PUSH(s->module->context, &s->indices, pointer->args[i]);
}

static IndexPath path_to(Splitter *s, const IrInst *pointer)
{
    gather_indices(s, pointer);
    return (IndexPath){s->indices.items, s->indices.count};
}

static inline LocalPart *root_part_of(const Splitter *s, IrInst *value)
{
    const IrInst *root = ir_pointer_root(value);
    return root->op == SpvOpVariable ? ir_table_get(&s->parts, root) : NULL;
}

static LocalPart *child_of(Splitter *s, LocalPart *part, uint32_t index)
{
    LocalPart *child = map_get(&part->children, MAP_KEY(index));
    if (!child) {
        child = NEW(s->module->context, LocalPart);
        *child =
            (LocalPart){.type = ir_part_type(part->type, index), .parent = part, .index = index};
        child->local = part->local;
        child->is_relaxed = part->is_relaxed || ir_member_is_relaxed(part->type, index);
        map_put(s->module->context, &part->children, MAP_KEY(index), child);
    }
    return child;
}

static bool is_in_range(const LocalPart *part, const IrInst *index)
{
    return index->op == SpvOpConstant && index->bits < part->type->count;
}

/* Counts a use of what the path leads to. `is_pointer` means that the use is neither a load nor a
 * store. */
static void count_use(Splitter *s, LocalPart *part, IndexPath path, bool is_pointer)
{
    *(path.count ? &part->part_uses : &part->whole_uses) += 1;
    if (!path.count || part->type->op == SpvOpTypeVector) {
        part->must_stay_whole |= is_pointer;
    } else if (is_in_range(part, path.indices[0])) {
        count_use(s, child_of(s, part, (uint32_t)path.indices[0]->bits), rest(path), is_pointer);
    } else if (part->type->holds_handle && !is_pointer) {
        LIMIT_CHECK(s->module->context, VALUE_COMPONENTS, part->type->count, part->local->loc);
        for (uint32_t i = 0; i < part->type->count; i++)
            count_use(s, child_of(s, part, i), rest(path), false);
    } else {
        part->must_stay_whole = true;
    }
}

static bool is_access(const IrInst *inst, uint32_t arg)
{
    return arg == 0 && (inst->op == SpvOpLoad || inst->op == SpvOpStore);
}

/* Counts an instruction's uses, and returns whether it has a pointer into a local that may be
 * split. */
static bool count_uses(Splitter *s, IrInst *inst)
{
    if (ir_pointer_root(inst) != inst)
        return root_part_of(s, inst) != NULL;
    bool is_user = false;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        LocalPart *part = root_part_of(s, inst->args[i]);
        if (part)
            count_use(s, part, path_to(s, inst->args[i]), !is_access(inst, i));
        is_user |= part != NULL;
    }
    return is_user;
}

static bool has_parts(const IrType *type)
{
    return !type->is_inline && (type->op == SpvOpTypeStruct || type->op == SpvOpTypeMatrix ||
                                (type->op == SpvOpTypeArray && type->count));
}

static bool is_worth_splitting(LocalPart *part)
{
    uint64_t count = part->type->count;
    part->unused_parts = part->parent ? part->parent->unused_parts : 1;
    part->whole_uses += part->parent ? part->parent->whole_uses : 0;
    if (part->type->holds_handle)
        return true;
    if (part->part_uses)
        return count * part->whole_uses <=
               FREE_PARTS + PARTS_FOR_EACH_USE * ((uint64_t)part->whole_uses + part->part_uses);
    /* A struct that is only used whole is still worth splitting if it is small: where branches
     * join, each member can then turn out constant or dead by itself. */
    part->unused_parts *= (uint32_t)count;
    return part->type->op == SpvOpTypeStruct && part->unused_parts <= MOST_UNUSED_PARTS;
}

static bool is_split(LocalPart *part)
{
    if (!part->is_decided)
        part->is_split =
            has_parts(part->type) && !part->must_stay_whole && is_worth_splitting(part);
    part->is_decided = true;
    return part->is_split;
}

/* Whether it is a vector whose accesses to a component become accesses to the whole. */
static bool is_by_component(const LocalPart *part)
{
    return part->type->op == SpvOpTypeVector && part->part_uses && !part->must_stay_whole;
}

static void add_debug_path(IrModule *m, const LocalPart *part, IrList *path)
{
    if (part->parent) {
        add_debug_path(m, part->parent, path);
        VEC_PUSH(m->context, path, ir_uint(m, part->index));
    } else {
        VEC_FOR (i, &part->local->details->debug_path)
            VEC_PUSH(m->context, path, part->local->details->debug_path.items[i]);
    }
}

static IrInst *new_variable(Splitter *s, const LocalPart *part)
{
    const IrDetails *whole = part->local->details;
    IrInst *variable = ir_local(&s->builder, part->type, whole ? whole->name : NULL);
    variable->flags = part->local->flags | (part->is_relaxed ? IR_RELAXED : 0);
    if (whole && whole->debug_variable) {
        ir_details(s->module, variable)->debug_variable = whole->debug_variable;
        add_debug_path(s->module, part, &variable->details->debug_path);
    }
    return variable;
}

/* Follows the path for as long as it leads to parts that have variables of their own. */
static LocalPart *descend(Splitter *s, LocalPart *part, IndexPath *path)
{
    for (; is_split(part) && path->count && is_in_range(part, path->indices[0]);
         *path = rest(*path))
        part = child_of(s, part, (uint32_t)path->indices[0]->bits);
    return part;
}

static IrInst *pointer_to(Splitter *s, LocalPart *part, IndexPath path)
{
    if (!part->variable)
        part->variable = new_variable(s, part);
    IrInst *pointer = part->variable;
    for (uint32_t i = 0; i < path.count; i++)
        pointer = ir_access(&s->builder, pointer, path.indices[i]);
    return pointer;
}

static IrInst *is_index(Splitter *s, IrInst *index, uint32_t number)
{
    return ir_binary(&s->builder, OPERATOR_EQUAL, index, ir_number(s->module, index->type, number));
}

static IrInst *load(Splitter *s, LocalPart *part, IndexPath path)
{
    IrBuilder *b = &s->builder;
    if (is_by_component(part) && path.count)
        return ir_emit(b, SpvOpVectorExtractDynamic, part->type->element,
                       IR_ARGS(load(s, part, (IndexPath){0}), path.indices[0]));
    if (!is_split(part))
        return ir_load(b, pointer_to(s, part, path));

    uint32_t count = part->type->count;
    if (!path.count) {
        IrInst **parts = NEW_ARRAY(s->module->context, IrInst *, count);
        for (uint32_t i = 0; i < count; i++)
            parts[i] = load(s, child_of(s, part, i), path);
        return ir_construct(b, part->type, count, parts);
    }
    IrInst *index = path.indices[0];
    if (is_in_range(part, index))
        return load(s, child_of(s, part, (uint32_t)index->bits), rest(path));

    IrInst *value = load(s, child_of(s, part, 0), rest(path));
    for (uint32_t i = 1; i < count; i++) {
        IrInst *element = load(s, child_of(s, part, i), rest(path));
        value = ir_select(b, is_index(s, index, i), element, value);
    }
    return value;
}

static void store(Splitter *s, LocalPart *part, IndexPath path, IrInst *value)
{
    IrBuilder *b = &s->builder;
    if (is_by_component(part) && path.count) {
        IrInst *whole = ir_emit(b, SpvOpVectorInsertDynamic, part->type,
                                IR_ARGS(load(s, part, (IndexPath){0}), value, path.indices[0]));
        store(s, part, (IndexPath){0}, whole);
    } else if (!is_split(part)) {
        ir_store(b, pointer_to(s, part, path), value);
    } else if (!path.count) {
        for (uint32_t i = 0; i < part->type->count; i++)
            store(s, child_of(s, part, i), path, ir_follow(ir_extract(b, value, i)));
    } else if (is_in_range(part, path.indices[0])) {
        store(s, child_of(s, part, (uint32_t)path.indices[0]->bits), rest(path), value);
    } else {
        for (uint32_t i = 0; i < part->type->count; i++) {
            LocalPart *child = child_of(s, part, i);
            IrInst *old = load(s, child, rest(path));
            store(s, child, rest(path), ir_select(b, is_index(s, path.indices[0], i), value, old));
        }
    }
}

/* The tree of the local that a pointer leads into, if the pointer's uses must be rewritten. */
static LocalPart *changing_part_of(const Splitter *s, IrInst *value)
{
    LocalPart *part = root_part_of(s, value);
    return part && (part->is_split || (is_by_component(part) && value != part->local)) ? part
                                                                                       : NULL;
}

/* The value is nearly always the last instruction built. The load then turns into that, so that its
 * uses need not be found. */
static void replace_load(Splitter *s, IrRegion *region, IrInst *load, IrInst *value)
{
    if (value == load->prev) {
        ir_remove(region, value);
        ir_rewrite(s->module, load, value->op, value->arg_count, value->args);
        load->flags = value->flags;
        load->details = NULL;
    } else {
        ir_replace(region, load, value);
        s->has_replaced = true;
    }
}

static void rewrite_use(Splitter *s, IrRegion *region, IrInst *inst, uint32_t arg, LocalPart *part)
{
    s->builder = builder_before(s->module, region, inst);
    s->builder.function = s->function;
    s->builder.flags = inst->flags & IR_PRECISE;
    IndexPath path = path_to(s, inst->args[arg]);
    part = descend(s, part, &path);
    if (!is_access(inst, arg) || !(is_split(part) || (is_by_component(part) && path.count))) {
        inst->args[arg] = pointer_to(s, part, path);
    } else if (inst->op == SpvOpLoad) {
        replace_load(s, region, inst, load(s, part, path));
    } else {
        store(s, part, path, inst->args[1]);
        ir_remove(region, inst);
    }
}

static void rewrite(Splitter *s, IrRegion *region, IrInst *inst)
{
    if (s->has_replaced)
        ir_follow_args(inst);
    if (ir_pointer_root(inst) != inst) {
        if (changing_part_of(s, inst))
            ir_remove(region, inst);
        return;
    }
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        LocalPart *part = changing_part_of(s, inst->args[i]);
        if (part)
            rewrite_use(s, region, inst, i, part);
    }
}

/* Takes the locals that are split off the function's list, and returns whether any use must be
 * rewritten. */
static bool decide(Splitter *s, IrList *locals)
{
    bool is_any_changing = false;
    uint32_t kept = 0;
    VEC_FOR (i, locals) {
        LocalPart *part = ir_table_get(&s->parts, locals->items[i]);
        is_any_changing |= part && (is_split(part) || is_by_component(part));
        if (!part || !part->is_split)
            locals->items[kept++] = locals->items[i];
    }
    locals->count = kept;
    return is_any_changing;
}

/* Counts the uses of each part, and returns the instructions that will have to be rewritten. */
static LocalUses find_uses(Splitter *s)
{
    LocalUses uses = {0};
    IR_WALK (at, s->module, &s->function->body) {
        if (!ir_only_computes(at.inst) && count_uses(s, at.inst))
            VEC_PUSH(s->module->context, &uses, (LocalUse){at.inst, at.region});
    }
    return uses;
}

bool pass_split(IrModule *m, IrFunction *function)
{
    Splitter s = {.module = m, .function = function, .parts = ir_table_begin(m)};
    VEC_FOR (i, &function->locals) {
        IrInst *local = function->locals.items[i];
        const IrType *type = local->type->element;
        if (!is_plain_local(local) || !(has_parts(type) || type->op == SpvOpTypeVector))
            continue;
        LocalPart *part = NEW(m->context, LocalPart);
        *part = (LocalPart){.type = type, .local = local, .variable = local};
        ir_table_put(&s.parts, local, part);
    }
    if (!s.parts.items.count)
        return false;
    LocalUses uses = find_uses(&s);
    if (!decide(&s, &function->locals))
        return false;
    VEC_FOR (i, &uses) {
        ir_prefetch(uses.items[i].inst, IR_AHEAD);
        rewrite(&s, uses.items[i].region, uses.items[i].inst);
    }
    if (s.has_replaced)
        ir_follow_region(m, &function->body);
    return true;
}
