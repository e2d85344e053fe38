/* Removes IR_REINTERPRET, a pointer cast. SPIR-V cannot cast a pointer into a buffer or into
 * groupshared memory, but two kinds of atomic need one: a 64-bit atomic on a buffer of 32-bit
 * words, and an atomic that compares the bits of a float.
 *
 * A buffer gets a second variable on the same binding, an array of the wanted type, which is
 * indexed by the pointer's byte offset. A groupshared variable cannot be aliased, so its floats
 * become uints, and its other loads and stores get bit casts. */
#include "back/ir/edit.h"
#include "back/ir/effects.h"
#include "back/ir/walk.h"
#include "back/lower/resource/resource.h"
#include "mapping/bind/bind.h"

/* Buffers */

static uint32_t decoration_word(const IrDecorations *decorations, SpvDecoration kind)
{
    const IrDecoration *decoration = ir_find_decoration(decorations, kind);
    return decoration ? (uint32_t)decoration->operands.items[0]->bits : 0;
}

/* How far an access chain into a buffer has come, as its indices are followed to compute a byte
 * offset. */
typedef struct {
    const IrType *type;
    const IrDecorations *member; /* the latest member's decorations, which give a matrix's layout */
    uint32_t component_stride;   /* inside a matrix's column; otherwise zero */
    IrInst *descriptor;          /* the index into an array of buffers, or null */
    IrInst *offset;              /* in bytes; null while the walk is outside the block */
} BufferPosition;

/* Steps into an array, matrix or vector, and returns the stride of the index that does so. */
static uint32_t enter_element(BufferPosition *path)
{
    const IrType *type = path->type;
    uint32_t width = format_width(type->format) / 8;
    path->type = type->element;
    if (type->op == SpvOpTypeVector)
        return path->component_stride ? path->component_stride : width;
    if (type->op != SpvOpTypeMatrix)
        return type->stride;
    uint32_t stride = decoration_word(path->member, SpvDecorationMatrixStride);
    bool is_row_major = ir_find_decoration(path->member, SpvDecorationRowMajor);
    path->component_stride = is_row_major ? stride : width;
    return is_row_major ? width : stride;
}

static void follow_index(IrBuilder *b, BufferPosition *path, IrInst *index)
{
    if (!path->offset && path->type->op != SpvOpTypeStruct) {
        path->descriptor = index;
        path->type = path->type->element;
        return;
    }
    IrInst *step = NULL;
    if (path->type->op == SpvOpTypeStruct) {
        const IrMember *member = &path->type->members[index->bits];
        uint32_t offset;
        ir_member_offset(member, &offset);
        step = ir_uint(b->module, offset);
        path->member = &member->decorations;
        path->type = member->type;
    } else {
        IrInst *stride = ir_uint(b->module, enter_element(path));
        step = ir_binary(b, OPERATOR_MULTIPLY, ir_convert(b, index, FORMAT_U32), stride);
    }
    path->offset = path->offset ? ir_binary(b, OPERATOR_ADD, path->offset, step) : step;
}

static BufferPosition path_to(IrBuilder *b, const IrInst *pointer)
{
    if (pointer->op == SpvOpVariable)
        return (BufferPosition){.type = pointer->type->element};
    BufferPosition path = path_to(b, pointer->args[0]);
    for (uint32_t i = 1; i < pointer->arg_count; i++)
        follow_index(b, &path, pointer->args[i]);
    return path;
}

static IrInst *point_through_view(Lowerer *l, IrBuilder *b, const IrInst *cast)
{
    const IrType *word = cast->type->element;
    IrInst *view = descriptor_view(l, ir_pointer_root(cast->args[0]), word);
    BufferPosition path = path_to(b, cast->args[0]);
    IrInst *size = ir_uint(l->module, format_width(word->format) / 8);
    IrInst *args[4] = {view, path.descriptor};
    uint32_t count = path.descriptor ? 2 : 1;
    args[count++] = ir_uint(l->module, 0);
    args[count++] = ir_binary(b, OPERATOR_DIVIDE, path.offset, size);
    b->flags = cast->args[0]->flags & IR_NON_UNIFORM;
    return ir_emit(b, SpvOpAccessChain, cast->type, count, args);
}

/* Groupshared memory */

typedef struct {
    Lowerer *l;
    Map variables; /* the set of variables whose floats have become uints */
    Map structs;   /* from a struct type to its bits_type */
} Retyper;

/* The type with a uint in place of each float. Matrices can only be of floats, and stay so. */
static const IrType *bits_type(Retyper *r, const IrType *type)
{
    IrModule *m = r->l->module;
    if (ir_is_scalar_or_vector(type) && type->format == FORMAT_F32)
        return ir_vector_type(m, FORMAT_U32, ir_component_count(type));
    if (type->op == SpvOpTypeArray)
        return ir_array_type_like(m, type, bits_type(r, type->element));
    if (type->op != SpvOpTypeStruct)
        return type;
    IrType *retyped = map_get(&r->structs, type);
    if (!retyped) {
        retyped = ir_new_struct_type(m, type->name, type->count);
        for (uint32_t i = 0; i < type->count; i++)
            ir_set_member(retyped, i, bits_type(r, type->members[i].type), type->members[i].name);
        map_put(m->context, &r->structs, type, retyped);
    }
    return retyped;
}

static IrInst *cast_parts(IrBuilder *b, IrInst *value, const IrType *type);

/* Casts an array whose length is a specialization constant, and which so cannot be built from its
 * parts. */
static IrInst *cast_by_loop(IrBuilder *b, IrInst *value, const IrType *type)
{
    IrInst *from = ir_local(b, value->type, NULL);
    IrInst *to = ir_local(b, type, NULL);
    ir_store(b, from, value);
    IrCount each = ir_open_count(b, ir_convert(b, type->operands.items[0], FORMAT_U32));
    IrInst *element = cast_parts(b, ir_load(b, ir_access(b, from, each.index)), type->element);
    ir_store(b, ir_access(b, to, each.index), element);
    ir_close_count(b, &each);
    return ir_load(b, to);
}

static IrInst *cast_parts(IrBuilder *b, IrInst *value, const IrType *type)
{
    if (value->type == type || ir_is_scalar_or_vector(type))
        return ir_bitcast(b, value, type);
    if (type->op == SpvOpTypeArray && !type->count)
        return cast_by_loop(b, value, type);
    IrInst **parts = NEW_ARRAY(b->module->context, IrInst *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = cast_parts(b, ir_extract(b, value, i), ir_part_type(type, i));
    return ir_construct(b, type, type->count, parts);
}

static const IrType *chain_type(IrModule *m, const IrInst *chain)
{
    const IrType *type = chain->args[0]->type->element;
    for (uint32_t i = 1; i < chain->arg_count; i++)
        type = ir_part_type(type, type->op == SpvOpTypeStruct ? (uint32_t)chain->args[i]->bits : 0);
    return ir_pointer_type(m, chain->type->storage, type);
}

/* Adapts an instruction whose first argument points into a variable that now holds uints. */
static void retype_use(Lowerer *l, IrFunction *function, IrRegion *region, IrInst *inst)
{
    IrBuilder b = builder_before(l->module, region, inst);
    b.function = function;
    const IrType *held = inst->args[0]->type->element;
    IrInst **last = &inst->args[inst->arg_count - 1];
    if (inst->op == SpvOpAccessChain) {
        inst->type = chain_type(l->module, inst);
    } else if (inst->op == SpvOpStore) {
        inst->args[1] = cast_parts(&b, inst->args[1], held);
    } else if (inst->op == IR_REINTERPRET && held == inst->type->element) {
        ir_replace(region, inst, inst->args[0]);
    } else if (inst->op == SpvOpLoad || inst->op == SpvOpAtomicExchange) {
        if (inst->op == SpvOpAtomicExchange)
            *last = ir_bitcast(&b, *last, held);
        IrInst *bits = ir_emit(&b, inst->op, held, inst->arg_count, inst->args);
        ir_replace(region, inst, cast_parts(&b, bits, inst->type));
    } else if (!op_is(inst->op, OP_ATOMIC) || (inst->type && inst->type != held)) {
        diag_error(l->context, inst->loc,
                   "groupshared floats that an atomic compares bitwise can otherwise only be read "
                   "and written");
    }
}

static void retype_uses(Retyper *r, IrFunction *function)
{
    IR_WALK (at, r->l->module, &function->body) {
        IrInst *inst = at.inst;
        ir_follow_args(inst);
        if (inst->arg_count && map_get(&r->variables, ir_pointer_root(inst->args[0])))
            retype_use(r->l, function, at.region, inst);
    }
}

/* The step itself */

static void resolve_cast(Retyper *r, IrRegion *region, IrInst *cast)
{
    Lowerer *l = r->l;
    IrInst *root = ir_pointer_root(cast->args[0]);
    SpvStorageClass storage = root->type->storage;
    if (root->op == SpvOpVariable && map_get(&l->resources->resources, root)) {
        IrBuilder b = builder_before(l->module, region, cast);
        ir_replace(region, cast, point_through_view(l, &b, cast));
    } else if (root->op != SpvOpVariable || storage != SpvStorageClassWorkgroup) {
        diag_error(l->context, cast->loc, "the bits of this memory cannot be compared atomically");
    } else if (!map_get(&r->variables, root)) {
        root->type = ir_pointer_type(l->module, storage, bits_type(r, root->type->element));
        map_put(l->context, &r->variables, root, root);
    }
}

void resolve_reinterpretations(Lowerer *l)
{
    if (!l->resources->reinterprets)
        return;
    Retyper r = {.l = l};
    VEC_FOR (i, &l->module->functions) {
        IR_WALK (at, l->module, &l->module->functions.items[i]->body) {
            ir_follow_args(at.inst);
            if (at.inst->op == IR_REINTERPRET)
                resolve_cast(&r, at.region, at.inst);
        }
    }
    for (uint32_t i = 0; r.variables.count && i < l->module->functions.count; i++)
        retype_uses(&r, l->module->functions.items[i]);
    if (!diag_failed(l->context))
        ir_verify_module(l->module);
}
