/* Emits functions, and the instructions that are not control flow, which is in flow.c. The IR's
 * opcodes are SPIR-V's, so an instruction is mostly copied with its operands replaced by their
 * ids. */
#include "back/spirv/emitter.h"

FunctionUse *function_use(Emitter *e, IrFunction *function)
{
    FunctionUse *use = map_get(&e->uses, function);
    if (!use) {
        use = NEW(e->context, FunctionUse);
        *use = (FunctionUse){.function = function, .id = new_id(e)};
        map_put(e->context, &e->uses, function, use);
        VEC_PUSH(e->context, &e->functions, use);
    }
    return use;
}

void record_operands(Emitter *e, const IrInst *inst)
{
    FunctionUse *use = e->current;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        IrInst *argument = inst->args[i];
        if (argument->op == IR_FUNCTION)
            VEC_PUSH(e->context, &use->callees, argument->function);
        else if (argument->op == SpvOpVariable &&
                 argument->type->storage != SpvStorageClassFunction)
            VEC_PUSH(e->context, &use->globals, argument);
    }
}

static uint32_t opcode_of(const IrInst *inst)
{
    if (inst->op == IR_INLINE)
        return (uint16_t)inst->args[0]->bits;
    assert(!own_op_name(inst->op) || ir_is_glsl(inst));
    return ir_is_glsl(inst) ? SpvOpExtInst : inst->op;
}

static void record_use(Emitter *e, const IrInst *inst)
{
    FunctionUse *use = e->current;
    record_operands(e, inst);
    if (!use->derivative && op_is(opcode_of(inst), OP_DERIVATIVE))
        use->derivative = inst;
    use->reads_quads |= op_is(inst->op, OP_QUAD);
    if (inst->op == SpvOpSetMeshOutputsEXT)
        VEC_PUSH(e->context, &use->mesh_counts, inst);
}

void emit_instruction(Emitter *e, const IrInst *inst)
{
    if (inst->op == IR_DEBUG_VALUE) {
        if (e->debug)
            debug_value(e, inst);
        return;
    }
    record_use(e, inst);
    require_for_inst(e, inst);
    if (e->options->resources.native_heaps && (e->ids[inst->id] = emit_heap_access(e, inst)))
        return;

    uint32_t start = mark(e);
    Id id = inst->type ? new_id(e) : 0;
    if (id) {
        push(e, type_id(e, inst->type));
        push(e, id);
    }
    if (ir_is_glsl(inst)) {
        e->glsl = e->glsl ? e->glsl : import_id(e, "GLSL.std.450");
        push(e, e->glsl);
    }
    push_operands(e, inst);
    put(e, SECTION_CODE, opcode_of(inst), start);

    e->ids[inst->id] = id;
    if (id)
        emit_details(e, id, inst);
}

static Id function_type_id(Emitter *e, const IrFunction *function)
{
    uint32_t start = mark(e);
    push(e, 0);
    push(e, type_id(e, function->result));
    VEC_FOR (i, &function->parameters)
        push(e, type_id(e, function->parameters.items[i]->type));
    return put_interned(e, SECTION_DECLARATIONS, SpvOpTypeFunction, start, 0);
}

static void export_function(Emitter *e, const FunctionUse *use)
{
    uint32_t start = mark(e);
    push_words(e, WORDS(use->id, SpvDecorationLinkageAttributes));
    push_string(e, use->function->name->text, use->function->name->length);
    push(e, SpvLinkageTypeExport);
    put(e, SECTION_DECORATIONS, SpvOpDecorate, start);
}

void emit_function(Emitter *e, FunctionUse *use)
{
    const IrFunction *function = use->function;
    e->current = use;
    e->loc = function->loc;
    LIMIT_CHECK(e->context, PARAMETERS, function->parameters.count, e->loc);
    emit_name(e, use->id, function->name);
    emit_decorations(e, use->id, &function->decorations);
    if (function->is_exported)
        export_function(e, use);

    uint32_t control = function->is_noinline ? SpvFunctionControlDontInlineMask : 0;
    Id signature = function_type_id(e, function);
    put_words(e, SECTION_CODE, SpvOpFunction,
              WORDS(type_id(e, function->result), use->id, control, signature));
    VEC_FOR (i, &function->parameters)
        emit_instruction(e, function->parameters.items[i]);

    Id first_label = new_id(e);
    put_words(e, SECTION_CODE, SpvOpLabel, WORDS(first_label));
    VEC_FOR (i, &function->locals)
        declare_variable(e, SECTION_CODE, function->locals.items[i]);
    if (e->debug)
        debug_begin_function(e);
    emit_body(e, &function->body, first_label);
    put_words(e, SECTION_CODE, SpvOpFunctionEnd, 0, NULL);
}
