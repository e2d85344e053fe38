/* Constants, and operands that are not values. Each is interned, so equal ones are one pointer. */
#include "back/ir/interned.h"
#include "back/ir/module.h"

/* `bits` shares a union with `text` and `function`, so comparing it compares those too. */
static bool same_constant(const void *item, const void *key)
{
    const IrInst *a = item;
    const IrInst *b = key;
    if (a->op != b->op || a->type != b->type || a->bits != b->bits)
        return false;
    for (uint32_t i = 0; i < a->arg_count; i++) {
        if (a->args[i] != b->args[i])
            return false;
    }
    return true;
}

static IrInst *intern(IrModule *m, const IrInst *key)
{
    uint32_t hash = hash_combine(key->op + (key->type ? key->type->id << 16 : 0), key->bits);
    for (uint32_t i = 0; i < key->arg_count; i++)
        hash = hash_combine(hash, key->args[i]->id);

    IrInst *inst = set_find(&m->interned->constants, hash, same_constant, key);
    if (!inst) {
        inst = ir_new_inst(m, key->op, key->type, key->arg_count, key->args);
        inst->bits = key->bits;
        set_add(m->context, &m->interned->constants, hash, inst);
    }
    return inst;
}

static IrInst *intern_text(IrModule *m, uint16_t op, const Name *text)
{
    IrInst key = {.op = op, .bits = 0};
    key.text = text;
    return intern(m, &key);
}

IrInst *ir_constant(IrModule *m, Scalar value)
{
    const IrType *type = ir_scalar_type(m, value.format);
    return intern(m, &(IrInst){.op = SpvOpConstant, .type = type, .bits = value.bits});
}

IrInst *ir_uint(IrModule *m, uint32_t value)
{
    if (value >= SMALL_NUMBERS)
        return ir_constant(m, (Scalar){FORMAT_U32, value});
    if (!m->interned->uints[value])
        m->interned->uints[value] = ir_constant(m, (Scalar){FORMAT_U32, value});
    return m->interned->uints[value];
}

IrInst *ir_int(IrModule *m, int32_t value)
{
    return ir_constant(m, (Scalar){FORMAT_I32, (uint32_t)value});
}

IrInst *ir_bool(IrModule *m, bool value)
{
    return ir_constant(m, (Scalar){FORMAT_BOOL, value});
}

IrInst *ir_constant_composite(IrModule *m, const IrType *type, IrInst *const *parts)
{
    IrInst key = {.op = SpvOpConstantComposite, .type = type, .bits = 0};
    key.arg_count = type->count;
    key.args = (IrInst **)parts;
    return intern(m, &key);
}

IrInst **ir_repeat(IrModule *m, IrInst *value, uint32_t count)
{
    IrInst **parts = NEW_ARRAY(m->context, IrInst *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = value;
    return parts;
}

IrInst *ir_number(IrModule *m, const IrType *type, double value)
{
    IrInst *scalar = ir_constant(m, scalar_from_real(type->format, value));
    if (type->op != SpvOpTypeVector)
        return scalar;
    return ir_constant_composite(m, type, ir_repeat(m, scalar, type->count));
}

IrInst *ir_zero(IrModule *m, const IrType *type)
{
    if (type->op == IR_TYPE_HANDLE)
        return ir_undefined(m, type);
    if (ir_is_scalar_or_vector(type))
        return ir_number(m, type, 0);
    return intern(m, &(IrInst){.op = SpvOpConstantNull, .type = type, .bits = 0});
}

IrInst *ir_undefined(IrModule *m, const IrType *type)
{
    return intern(m, &(IrInst){.op = SpvOpUndef, .type = type, .bits = 0});
}

IrInst *ir_literal(IrModule *m, uint32_t word)
{
    if (word < SMALL_NUMBERS && m->interned->literals[word])
        return m->interned->literals[word];
    IrInst *literal = intern(m, &(IrInst){.op = IR_LITERAL, .bits = word});
    if (word < SMALL_NUMBERS)
        m->interned->literals[word] = literal;
    return literal;
}

IrInst *ir_literal_string(IrModule *m, const Name *text)
{
    return intern_text(m, IR_STRING, text);
}

IrInst *ir_string_id(IrModule *m, const Name *text)
{
    return intern_text(m, SpvOpString, text);
}

IrInst *ir_node_name(IrModule *m, const Name *text)
{
    return intern_text(m, IR_NODE_NAME, text);
}

IrInst *ir_import(IrModule *m, const Name *instruction_set)
{
    return intern_text(m, SpvOpExtInstImport, instruction_set);
}

IrInst *ir_type_operand(IrModule *m, const IrType *type)
{
    return intern(m, &(IrInst){.op = IR_TYPE, .type = type, .bits = 0});
}

IrInst *ir_function_operand(IrModule *m, IrFunction *function)
{
    IrInst key = {.op = IR_FUNCTION, .bits = 0};
    key.function = function;
    return intern(m, &key);
}

Scalar ir_scalar_value(const IrInst *constant)
{
    assert(constant->op == SpvOpConstant);
    return (Scalar){constant->type->format, constant->bits};
}
