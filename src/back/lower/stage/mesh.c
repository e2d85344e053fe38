/* Amplification and mesh shaders, and the payload that the first hands to the second. In
 * SPV_EXT_mesh_shader the payload has a storage class of its own. In SPV_NV_mesh_shader it is a
 * block among the outputs or inputs. */
#include "back/ir/edit.h"
#include "back/lower/stage/stage.h"
#include "base/diagnostic/advice.h"

static Place nv_payload_place(Lowerer *l, const Type *type)
{
    Wrapper *wrapper = l->stages->current;
    const Layout *layout = layout_of(l->collected->interface->layouts, type, 0, MEMORY_STORAGE);
    if (!wrapper->task_payload) {
        if (type->holds & HOLDS_POINTER) {
            diag_error(l->context, l->entry->payload_loc,
                       "with SPV_NV_mesh_shader, a payload cannot hold a pointer");
            diag_help(l->context, "pass its address, or use %s", advised_mesh_flags(l->context));
        }
        const Name *name = name_of(l->context, "payload");
        IrType *block = ir_new_struct_type(l->module, name, 1);
        lower_set_stored_member(l, block, 0, name, layout, 0);
        ir_add_decoration(l->module, &block->decorations, SpvDecorationBlock, IR_NO_ARGS);
        ir_add_decoration(l->module, &block->members[0].decorations, SpvDecorationPerTaskNV,
                          IR_NO_ARGS);
        wrapper->task_payload = ir_global(
            l->module, l->stage == STAGE_MESH ? SpvStorageClassInput : SpvStorageClassOutput, block,
            name);
        ir_decorate(l->module, wrapper->task_payload, SpvDecorationPerTaskNV);
    }
    return place_in_memory(ir_access(&l->builder, wrapper->task_payload, ir_uint(l->module, 0)),
                           type, layout);
}

static Place payload_place(Lowerer *l, const Type *type)
{
    Wrapper *wrapper = l->stages->current;
    if (l->entry->is_nv_mesh)
        return nv_payload_place(l, type);
    if (!wrapper->task_payload)
        wrapper->task_payload = ir_global(l->module, SpvStorageClassTaskPayloadWorkgroupEXT,
                                          lower_type(l, type), name_of(l->context, "payload"));
    return place_in_memory(wrapper->task_payload, type, NULL);
}

Place task_payload_place(Lowerer *l, const Type *type)
{
    Place place = payload_place(l, type);
    place.is_read_only = true;
    return place;
}

static void store_builtin(Lowerer *l, SpvBuiltIn builtin, IrInst *value)
{
    ir_store(&l->builder, varying_variable(l, entry_find_builtin(l->entry, true, builtin)), value);
}

IrInst *lower_set_mesh_output_counts(Lowerer *l, const IntrinsicCall *call)
{
    if (l->stage != STAGE_MESH)
        diag_error(l->context, call->expr->loc,
                   "only a mesh shader can call 'SetMeshOutputCounts'");
    else if (l->entry->is_nv_mesh)
        store_builtin(l, SpvBuiltInPrimitiveCountNV, call->values[1]);
    else
        ir_emit(&l->builder, SpvOpSetMeshOutputsEXT, NULL, 2, call->values);
    return NULL;
}

/* Puts DispatchMesh's argument in the payload. If it is a whole groupshared variable, and the
 * module has no other entry, that variable is adopted as the payload. This spares a copy and its
 * memory; finish_amplification changes the storage class. */
static void publish_payload(Lowerer *l, const Place *source)
{
    Wrapper *wrapper = l->stages->current;
    IrInst *pointer = place_pointer(l, source);
    if (pointer && pointer == wrapper->task_payload)
        return;
    if (pointer && pointer->op == SpvOpVariable &&
        pointer->type->storage == SpvStorageClassWorkgroup && !wrapper->task_payload &&
        !l->entry->is_nv_mesh && l->collected->entries->list.count == 1) {
        wrapper->task_payload = pointer;
        wrapper->adopted_payload = true;
        return;
    }
    Place payload = payload_place(l, source->type);
    place_store(l, &payload, place_load(l, source));
}

static bool is_valid_payload(Lowerer *l, const Type *type, Loc loc)
{
    Entry *entry = l->entry;
    if (type->holds & ~HOLDS_DATA) {
        diag_error(l->context, loc, "a payload can hold only numbers and pointers");
        return false;
    }
    if (entry->payload && entry->payload != type) {
        diag_error(l->context, loc, "an amplification shader has one type of payload");
        diag_note(l->context, entry->payload_loc, "here it is '%s'",
                  type_spelling(l->context, entry->payload));
        return false;
    }
    entry->payload = type;
    entry->payload_loc = loc;
    return true;
}

IrInst *lower_dispatch_mesh(Lowerer *l, const IntrinsicCall *call)
{
    IrBuilder *b = &l->builder;
    IrInst *const *counts = call->values;
    if (l->stage != STAGE_AMPLIFICATION) {
        diag_error(l->context, call->expr->loc,
                   "only an amplification shader can call 'DispatchMesh'");
        return NULL;
    }
    if (!is_valid_payload(l, call->places[3].type, call->expr->loc))
        return NULL;

    IrInst *group = ir_uint(l->module, SpvScopeWorkgroup);
    uint32_t semantics =
        SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask;
    ir_emit(b, SpvOpControlBarrier, NULL, IR_ARGS(group, group, ir_uint(l->module, semantics)));
    publish_payload(l, &call->places[3]);
    if (l->entry->is_nv_mesh) {
        IrInst *layer = ir_binary(b, OPERATOR_MULTIPLY, counts[0], counts[1]);
        store_builtin(l, SpvBuiltInTaskCountNV, ir_binary(b, OPERATOR_MULTIPLY, layer, counts[2]));
    } else {
        ir_emit(b, SpvOpEmitMeshTasksEXT, NULL,
                IR_ARGS(counts[0], counts[1], counts[2], l->stages->current->task_payload));
    }
    return NULL;
}

static void move_to_payload(IrModule *m, IrInst *pointer)
{
    pointer->type =
        ir_pointer_type(m, SpvStorageClassTaskPayloadWorkgroupEXT, pointer->type->element);
}

/* Gives the access chains into an adopted payload its new storage class. */
static void move_accesses(IrModule *m, const IrRegion *region)
{
    IR_FOR (inst, region) {
        if (ir_is_construct(inst)) {
            IR_FOR_REGIONS (inner, inst)
                move_accesses(m, inner);
        } else if (inst->op == SpvOpAccessChain &&
                   inst->args[0]->type->storage == SpvStorageClassTaskPayloadWorkgroupEXT) {
            move_to_payload(m, inst);
        }
    }
}

void finish_amplification(Lowerer *l)
{
    const Wrapper *wrapper = l->stages->current;
    IrInst *zero = ir_uint(l->module, 0);
    /* Every path must end by saying how many groups to launch. */
    if (!l->entry->is_nv_mesh)
        ir_emit(&l->builder, SpvOpEmitMeshTasksEXT, NULL, IR_ARGS(zero, zero, zero));
    if (!wrapper->adopted_payload)
        return;
    move_to_payload(l->module, wrapper->task_payload);
    VEC_FOR (i, &l->module->functions)
        move_accesses(l->module, &l->module->functions.items[i]->body);
}
