/* Modules, functions, globals and decorations. */
#include "back/ir/module.h"

#include "back/ir/interned.h"

IrModule *ir_new_module(Context *context)
{
    IrModule *m = NEW(context, IrModule);
    m->context = context;
    m->interned = NEW(context, struct IrInterned);
    VEC_PUSH(context, &m->scopes, (IrScope){0});
    return m;
}

IrFunction *ir_new_function(IrModule *m, const Name *name, Loc loc, const IrType *result)
{
    IrFunction *function = NEW(m->context, IrFunction);
    function->name = name;
    function->loc = loc;
    function->result = result;
    VEC_PUSH(m->context, &m->functions, function);
    return function;
}

IrInst *ir_add_parameter(IrModule *m, IrFunction *function, const IrType *type)
{
    IrInst *parameter = ir_new_inst(m, SpvOpFunctionParameter, type, IR_NO_ARGS);
    parameter->loc = function->loc;
    VEC_PUSH(m->context, &function->parameters, parameter);
    return parameter;
}

IrEntry *ir_new_entry(IrModule *m, SpvExecutionModel model, const Name *name, IrFunction *function)
{
    IrEntry *entry = NEW(m->context, IrEntry);
    entry->model = model;
    entry->name = name;
    entry->function = function;
    VEC_PUSH(m->context, &m->entries, entry);
    return entry;
}

IrInst *ir_new_inst(IrModule *m, uint32_t op, const IrType *type, uint32_t count,
                    IrInst *const *args)
{
    IrInst *inst = arena_allocate_raw(m->context, sizeof(IrInst) + count * sizeof(IrInst *));
    prefetch(inst, ARENA_AHEAD, sizeof *inst);
    IrInst **own = (IrInst **)(inst + 1);
    *inst =
        (IrInst){.id = m->inst_count++, .arg_count = count, .type = type, .args = own, .bits = 0};
    ir_set_op(m, inst, op);
    for (uint32_t i = 0; i < count; i++)
        own[i] = args[i];
    return inst;
}

IrInst *ir_global(IrModule *m, SpvStorageClass storage, const IrType *type, const Name *name)
{
    IrInst *global = ir_new_inst(m, SpvOpVariable, ir_pointer_type(m, storage, type), IR_NO_ARGS);
    ir_details(m, global)->name = name;
    VEC_PUSH(m->context, &m->globals, global);
    return global;
}

IrInst *ir_spec_constant(IrModule *m, Scalar value, const Name *name)
{
    IrInst *inst = ir_new_inst(m, SpvOpSpecConstant, ir_scalar_type(m, value.format), IR_NO_ARGS);
    inst->bits = value.bits;
    ir_details(m, inst)->name = name;
    VEC_PUSH(m->context, &m->globals, inst);
    return inst;
}

IrDetails *ir_details(IrModule *m, IrInst *inst)
{
    if (!inst->details)
        inst->details = NEW(m->context, IrDetails);
    return inst->details;
}

void ir_add_decoration(IrModule *m, IrDecorations *decorations, uint32_t kind, uint32_t count,
                       IrInst *const *operands)
{
    IrDecoration decoration = {.kind = kind, .operands = {.count = count, .capacity = count}};
    if (count)
        decoration.operands.items = arena_copy(m->context, operands, count * sizeof(IrInst *));
    VEC_PUSH(m->context, decorations, decoration);
}

void ir_add_word_decoration(IrModule *m, IrDecorations *decorations, uint32_t kind, uint32_t word)
{
    ir_add_decoration(m, decorations, kind, IR_ARGS(ir_literal(m, word)));
}

const IrDecoration *ir_find_decoration(const IrDecorations *decorations, uint32_t kind)
{
    VEC_FOR (i, decorations) {
        if (decorations->items[i].kind == kind)
            return &decorations->items[i];
    }
    return NULL;
}

const IrDecoration *ir_decoration_of(const IrInst *inst, SpvDecoration decoration)
{
    return inst->details ? ir_find_decoration(&inst->details->decorations, decoration) : NULL;
}

void ir_decorate(IrModule *m, IrInst *inst, SpvDecoration decoration)
{
    IrDecorations *decorations = &ir_details(m, inst)->decorations;
    if (!ir_find_decoration(decorations, decoration))
        ir_add_decoration(m, decorations, decoration, IR_NO_ARGS);
}

void ir_decorate_word(IrModule *m, IrInst *inst, SpvDecoration decoration, uint32_t word)
{
    ir_add_word_decoration(m, &ir_details(m, inst)->decorations, decoration, word);
}

void ir_require_capability(IrModule *m, uint32_t capability)
{
    VEC_FOR (i, &m->capabilities) {
        if (m->capabilities.items[i] == capability)
            return;
    }
    VEC_PUSH(m->context, &m->capabilities, capability);
}

void ir_require_extension(IrModule *m, const Name *extension)
{
    VEC_FOR (i, &m->extensions) {
        if (m->extensions.items[i] == extension)
            return;
    }
    VEC_PUSH(m->context, &m->extensions, extension);
}
