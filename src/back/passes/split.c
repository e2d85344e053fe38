/* Split: gives the parts of a local struct, array or matrix variables of their own, and turns an
 * access to a vector's component into one to the whole vector, so that `promote` can take them.
 * An array with a variable index stays in memory unless it holds handles, which memory cannot:
 * then each access selects among its elements. */
#include "back/passes/pass.h"

/* Splitting makes an instruction of each part at each use of the whole. These bound that cost. */
enum { MOST_UNUSED_PARTS = 64, PARTS_FOR_EACH_USE = 16, FREE_PARTS = 256 };

/* A local or a part of one. Children are made as they are asked for. */
typedef struct Node {
    const IrType *type;
    const struct Node *parent;
    uint32_t index;   /* within its parent */
    IrInst *local;    /* that it is a part of */
    IrInst *variable; /* that holds it from now on, unless it is split */
    Map children;
    uint32_t whole_uses, part_uses;
    uint32_t
        unused_parts; /* into which it and its ancestors are split, with no use to ask for it */
    bool is_pinned;   /* must stay in one piece, in memory */
    bool is_relaxed;  /* it lies in a member of relaxed precision */
    bool is_decided, is_split;
} Node;

/* What is left of the indices from a local to the place accessed. */
typedef struct {
    IrInst *const *indices;
    uint32_t count;
} Path;

typedef struct {
    IrInst *inst;
    IrRegion *region;
} LocalUse;

typedef VEC(LocalUse) LocalUses;

typedef struct {
    IrModule *module;
    IrFunction *function;
    IrTable nodes;  /* of the locals */
    IrList indices; /* of the latest path */
    IrBuilder builder;
} Splitter;

static Path rest(Path path)
{
    return (Path){path.indices + 1, path.count - 1};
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

static Path path_to(Splitter *s, const IrInst *pointer)
{
    gather_indices(s, pointer);
    return (Path){s->indices.items, s->indices.count};
}

static inline Node *node_of(const Splitter *s, IrInst *value)
{
    const IrInst *root = ir_pointer_root(value);
    return root->op == SpvOpVariable ? ir_table_get(&s->nodes, root) : NULL;
}

static Node *child_of(Splitter *s, Node *node, uint32_t index)
{
    Node *child = map_get(&node->children, MAP_KEY(index));
    if (!child) {
        child = NEW(s->module->context, Node);
        *child = (Node){.type = ir_part_type(node->type, index), .parent = node, .index = index};
        child->local = node->local;
        child->is_relaxed = node->is_relaxed || ir_member_is_relaxed(node->type, index);
        map_put(s->module->context, &node->children, MAP_KEY(index), child);
    }
    return child;
}

static bool is_in_range(const Node *node, const IrInst *index)
{
    return index->op == SpvOpConstant && index->bits < node->type->count;
}

/* `is_pointer` for a use that is neither a load nor a store. */
static void count_use(Splitter *s, Node *node, Path path, bool is_pointer)
{
    *(path.count ? &node->part_uses : &node->whole_uses) += 1;
    if (!path.count || node->type->op == SpvOpTypeVector) {
        node->is_pinned |= is_pointer;
    } else if (is_in_range(node, path.indices[0])) {
        count_use(s, child_of(s, node, (uint32_t)path.indices[0]->bits), rest(path), is_pointer);
    } else if (node->type->holds_handle && !is_pointer) {
        LIMIT_CHECK(s->module->context, VALUE_COMPONENTS, node->type->count, node->local->loc);
        for (uint32_t i = 0; i < node->type->count; i++)
            count_use(s, child_of(s, node, i), rest(path), false);
    } else {
        node->is_pinned = true;
    }
}

static bool is_access(const IrInst *inst, uint32_t arg)
{
    return arg == 0 && (inst->op == SpvOpLoad || inst->op == SpvOpStore);
}

/* Says whether it takes a pointer into a local that has a Node. */
static bool count_uses(Splitter *s, IrInst *inst)
{
    if (ir_pointer_root(inst) != inst)
        return node_of(s, inst) != NULL;
    bool is_user = false;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Node *node = node_of(s, inst->args[i]);
        if (node)
            count_use(s, node, path_to(s, inst->args[i]), !is_access(inst, i));
        is_user |= node != NULL;
    }
    return is_user;
}

static bool has_parts(const IrType *type)
{
    return !type->is_inline && (type->op == SpvOpTypeStruct || type->op == SpvOpTypeMatrix ||
                                (type->op == SpvOpTypeArray && type->count));
}

static bool is_worth_splitting(Node *node)
{
    uint64_t count = node->type->count;
    node->unused_parts = node->parent ? node->parent->unused_parts : 1;
    node->whole_uses += node->parent ? node->parent->whole_uses : 0;
    if (node->type->holds_handle)
        return true;
    if (node->part_uses)
        return count * node->whole_uses <=
               FREE_PARTS + PARTS_FOR_EACH_USE * ((uint64_t)node->whole_uses + node->part_uses);
    /* Members that meet one by one where branches join can be constant or dead one by one. */
    node->unused_parts *= (uint32_t)count;
    return node->type->op == SpvOpTypeStruct && node->unused_parts <= MOST_UNUSED_PARTS;
}

static bool is_split(Node *node)
{
    if (!node->is_decided)
        node->is_split = has_parts(node->type) && !node->is_pinned && is_worth_splitting(node);
    node->is_decided = true;
    return node->is_split;
}

static bool is_by_component(const Node *node)
{
    return node->type->op == SpvOpTypeVector && node->part_uses && !node->is_pinned;
}

static void add_debug_path(IrModule *m, const Node *node, IrList *path)
{
    if (node->parent) {
        add_debug_path(m, node->parent, path);
        VEC_PUSH(m->context, path, ir_uint(m, node->index));
    } else {
        VEC_FOR (i, &node->local->details->debug_path)
            VEC_PUSH(m->context, path, node->local->details->debug_path.items[i]);
    }
}

static IrInst *new_part(Splitter *s, const Node *node)
{
    const IrDetails *whole = node->local->details;
    IrInst *variable = ir_local(&s->builder, node->type, whole ? whole->name : NULL);
    variable->flags = node->local->flags | (node->is_relaxed ? IR_RELAXED : 0);
    if (whole && whole->debug_variable) {
        ir_details(s->module, variable)->debug_variable = whole->debug_variable;
        add_debug_path(s->module, node, &variable->details->debug_path);
    }
    return variable;
}

static IrInst *pointer_to(Splitter *s, Node *node, Path path)
{
    for (; is_split(node); path = rest(path))
        node = child_of(s, node, (uint32_t)path.indices[0]->bits);
    if (!node->variable)
        node->variable = new_part(s, node);
    IrInst *pointer = node->variable;
    for (uint32_t i = 0; i < path.count; i++)
        pointer = ir_access(&s->builder, pointer, path.indices[i]);
    return pointer;
}

static IrInst *is_index(Splitter *s, IrInst *index, uint32_t number)
{
    return ir_binary(&s->builder, OPERATOR_EQUAL, index, ir_number(s->module, index->type, number));
}

static IrInst *load(Splitter *s, Node *node, Path path)
{
    IrBuilder *b = &s->builder;
    if (is_by_component(node) && path.count)
        return ir_emit(b, SpvOpVectorExtractDynamic, node->type->element,
                       IR_ARGS(load(s, node, (Path){0}), path.indices[0]));
    if (!is_split(node))
        return ir_load(b, pointer_to(s, node, path));

    uint32_t count = node->type->count;
    if (!path.count) {
        IrInst **parts = NEW_ARRAY(s->module->context, IrInst *, count);
        for (uint32_t i = 0; i < count; i++)
            parts[i] = load(s, child_of(s, node, i), path);
        return ir_construct(b, node->type, count, parts);
    }
    IrInst *index = path.indices[0];
    if (is_in_range(node, index))
        return load(s, child_of(s, node, (uint32_t)index->bits), rest(path));

    IrInst *value = load(s, child_of(s, node, 0), rest(path));
    for (uint32_t i = 1; i < count; i++) {
        IrInst *element = load(s, child_of(s, node, i), rest(path));
        value = ir_select(b, is_index(s, index, i), element, value);
    }
    return value;
}

static void store(Splitter *s, Node *node, Path path, IrInst *value)
{
    IrBuilder *b = &s->builder;
    if (is_by_component(node) && path.count) {
        IrInst *whole = ir_emit(b, SpvOpVectorInsertDynamic, node->type,
                                IR_ARGS(load(s, node, (Path){0}), value, path.indices[0]));
        store(s, node, (Path){0}, whole);
    } else if (!is_split(node)) {
        ir_store(b, pointer_to(s, node, path), value);
    } else if (!path.count) {
        for (uint32_t i = 0; i < node->type->count; i++)
            store(s, child_of(s, node, i), path, ir_follow(ir_extract(b, value, i)));
    } else if (is_in_range(node, path.indices[0])) {
        store(s, child_of(s, node, (uint32_t)path.indices[0]->bits), rest(path), value);
    } else {
        for (uint32_t i = 0; i < node->type->count; i++) {
            Node *child = child_of(s, node, i);
            IrInst *old = load(s, child, rest(path));
            store(s, child, rest(path), ir_select(b, is_index(s, path.indices[0], i), value, old));
        }
    }
}

static Node *changing_node_of(const Splitter *s, IrInst *value)
{
    Node *node = node_of(s, value);
    return node && (node->is_split || (is_by_component(node) && value != node->local)) ? node
                                                                                       : NULL;
}

static void rewrite_use(Splitter *s, IrRegion *region, IrInst *inst, uint32_t arg, Node *node)
{
    s->builder = builder_before(s->module, region, inst);
    s->builder.function = s->function;
    s->builder.flags = inst->flags & IR_PRECISE;
    Path path = path_to(s, inst->args[arg]);
    if (!is_access(inst, arg)) {
        inst->args[arg] = pointer_to(s, node, path);
    } else if (inst->op == SpvOpLoad) {
        ir_replace(region, inst, load(s, node, path));
    } else {
        store(s, node, path, inst->args[1]);
        ir_remove(region, inst);
    }
}

static void rewrite(Splitter *s, IrRegion *region, IrInst *inst)
{
    ir_follow_args(inst);
    if (ir_pointer_root(inst) != inst) {
        if (changing_node_of(s, inst))
            ir_remove(region, inst);
        return;
    }
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Node *node = changing_node_of(s, inst->args[i]);
        if (node)
            rewrite_use(s, region, inst, i, node);
    }
}

/* Takes those that are split off the function's list, and says whether any local changes. */
static bool decide(Splitter *s, IrList *locals)
{
    bool is_any_changing = false;
    uint32_t kept = 0;
    VEC_FOR (i, locals) {
        Node *node = ir_table_get(&s->nodes, locals->items[i]);
        is_any_changing |= node && (is_split(node) || is_by_component(node));
        if (!node || !node->is_split)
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
    Splitter s = {.module = m, .function = function, .nodes = ir_table_begin(m)};
    VEC_FOR (i, &function->locals) {
        IrInst *local = function->locals.items[i];
        const IrType *type = local->type->element;
        if (!is_plain_local(local) || !(has_parts(type) || type->op == SpvOpTypeVector))
            continue;
        Node *node = NEW(m->context, Node);
        *node = (Node){.type = type, .local = local, .variable = local};
        ir_table_put(&s.nodes, local, node);
    }
    if (!s.nodes.items.count)
        return false;
    LocalUses uses = find_uses(&s);
    if (!decide(&s, &function->locals))
        return false;
    VEC_FOR (i, &uses) {
        ir_prefetch(uses.items[i].inst, IR_AHEAD);
        rewrite(&s, uses.items[i].region, uses.items[i].inst);
    }
    ir_follow_region(m, &function->body);
    return true;
}
