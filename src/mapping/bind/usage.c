/* Finds which resources the finished code reads and writes, and which members of each buffer.
 *
 * Each operand of each instruction is traced back through its access chains to a resource's
 * variable, and the instruction's access is recorded along that path. A host may skip an upload or
 * a barrier on the strength of this, so an instruction that is not understood counts as reading and
 * writing the whole resource. */
#include "back/ir/module.h"
#include "back/ir/walk.h"
#include "back/lower/resource/resource.h"
#include "mapping/bind/bind.h"

/* Whether the instruction only leads to a resource or to a part of one. Its users do the access. */
static bool only_locates(const IrInst *inst)
{
    switch (inst->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpImageTexelPointer:
    case SpvOpSampledImage:
    case SpvOpImage: return true;
    case SpvOpLoad: return inst->args[0]->type->storage == SpvStorageClassUniformConstant;
    default: return false;
    }
}

enum { NOT_UNDERSTOOD = ACCESS_READ | ACCESS_WRITE | 1 << 2 };

/* What the instruction does to the memory that its first operand leads to. */
static uint32_t access_of(const IrInst *inst)
{
    switch (inst->op) {
    case SpvOpArrayLength:
    case SpvOpImageQuerySizeLod:
    case SpvOpImageQuerySize:
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySamples:
    case SpvOpImageQueryLod:
    case IR_DEBUG_VALUE: return 0;
    case SpvOpLoad:
    case SpvOpAtomicLoad: return ACCESS_READ;
    case SpvOpStore:
    case SpvOpAtomicStore:
    case SpvOpImageWrite: return ACCESS_WRITE;
    default:
        if (op_is(inst->op, OP_READS_TEXELS))
            return ACCESS_READ;
        return op_is(inst->op, OP_ATOMIC) ? ACCESS_READ | ACCESS_WRITE : NOT_UNDERSTOOD;
    }
}

/* Where an access chain has got to. */
typedef struct {
    Usage *usage;
    const IrType *type;
    bool is_outside_contents; /* of a structured buffer, whose block only wraps its array */
} UsagePath;

static Usage *member_usage(Context *context, Usage *whole, const IrMember *member)
{
    uint32_t offset;
    ir_member_offset(member, &offset);
    if (!map_get(&whole->members, MAP_KEY(offset)))
        map_put(context, &whole->members, MAP_KEY(offset), NEW(context, Usage));
    return map_get(&whole->members, MAP_KEY(offset));
}

/* Records the access in everything that holds what the pointer points to. */
static UsagePath follow(Context *context, Resource *buffer, const IrInst *pointer, uint8_t access)
{
    if (pointer->op == SpvOpVariable)
        return (UsagePath){&buffer->usage, pointer->type->element,
                           buffer->layout->type->kind != TYPE_STRUCT};
    UsagePath path = follow(context, buffer, pointer->args[0], access);
    for (uint32_t i = 1; i < pointer->arg_count; i++) {
        if (path.type->op != SpvOpTypeStruct) {
            path.type = path.type->element;
            continue;
        }
        const IrMember *member = &path.type->members[pointer->args[i]->bits];
        if (!path.is_outside_contents)
            path.usage = member_usage(context, path.usage, member);
        path.usage->of_some |= access;
        path.type = member->type;
        path.is_outside_contents = false;
    }
    return path;
}

static void record(Lowerer *l, const IrInst *operand, uint32_t wanted)
{
    const IrInst *root = operand;
    for (; only_locates(root); root = root->args[0]) {
        if (root->op == SpvOpSampledImage)
            record(l, root->args[1], wanted);
    }
    Resource *resource = map_get(&l->resources->resources, root);
    if (!resource)
        return;

    uint8_t access = wanted & (resource->is_writable ? ACCESS_READ | ACCESS_WRITE : ACCESS_READ);
    /* Any other variable is a BufferView, whose words say nothing of the members. */
    bool names_members = resource->layout && wanted != NOT_UNDERSTOOD &&
                         root == map_get(&l->resources->globals, resource);
    Usage *part =
        names_members ? follow(l->context, resource, operand, access).usage : &resource->usage;
    resource->usage.of_some |= access;
    part->of_all |= access;
}

void bind_resource_usage(Lowerer *l)
{
    VEC_FOR (f, &l->module->functions) {
        IR_WALK (at, l->module, &l->module->functions.items[f]->body) {
            if (ir_only_computes(at.inst) || only_locates(at.inst))
                continue;
            for (uint32_t i = 0; i < at.inst->arg_count; i++)
                record(l, at.inst->args[i], access_of(at.inst));
        }
    }
}
