/* The rules on the types of an instruction's arguments and result, for the verifier. They are
 * SPIR-V's, for the instructions that the compiler itself chooses. */
#include "back/ir/effects.h"
#include "back/ir/grammar.h"
#include "back/ir/module.h"

static bool involves_inline_type(const IrInst *inst)
{
    bool found = inst->type && inst->type->is_inline;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        found |= inst->args[i]->type && inst->args[i]->type->is_inline;
    return found;
}

static bool is_of_class(const IrType *type, OpTraits traits)
{
    switch (format_class(type->format)) {
    case CLASS_FLOAT: return traits & OP_ON_FLOATS;
    case CLASS_BOOL: return traits & OP_ON_BOOLS;
    default: return traits & OP_ON_INTEGERS;
    }
}

static bool has_same_shape(const IrType *a, const IrType *b)
{
    return ir_component_count(a) == ir_component_count(b);
}

/* Whether the operands of a component-wise operation have the class that its opcode wants, and the
 * shape and width of its result. */
static bool operands_fit(const IrInst *inst, OpTraits traits)
{
    const IrType *first = inst->args[0]->type;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const IrType *type = inst->args[i]->type;
        if (!ir_is_scalar_or_vector(type) || !is_of_class(type, traits) ||
            !has_same_shape(type, inst->type))
            return false;
        if (!(traits & OP_SHIFT) && format_width(type->format) != format_width(first->format))
            return false;
    }
    if (traits & OP_COMPARISON)
        return inst->type->format == FORMAT_BOOL;
    return traits & OP_CONVERSION ||
           (is_of_class(inst->type, traits) &&
            format_width(inst->type->format) == format_width(first->format));
}

/* Whether an access chain's indices lead from its base to the type that it points to. */
static bool leads_to_result(const IrInst *chain)
{
    const IrType *type = chain->args[0]->type->element;
    for (uint32_t i = 1; type && i < chain->arg_count; i++) {
        const IrInst *index = chain->args[i];
        if (index->type->op != SpvOpTypeInt)
            return false;
        if (type->op == SpvOpTypeStruct &&
            (index->op != SpvOpConstant || index->bits >= type->count))
            return false;
        type = ir_part_type(type, (uint32_t)index->bits);
    }
    return type == chain->type->element;
}

static bool parts_fit(const IrInst *construct)
{
    const IrType *type = construct->type;
    bool is_vector = type->op == SpvOpTypeVector;
    uint32_t count = 0;
    for (uint32_t i = 0; i < construct->arg_count && count <= type->count; i++) {
        const IrType *part = construct->args[i]->type;
        if (is_vector ? part->format != type->format
                      : i >= type->count || part != ir_part_type(type, i))
            return false;
        count += is_vector ? ir_component_count(part) : 1;
    }
    /* An array has no count if its length is specialized, and then no list of parts fits it. */
    return count == type->count && (count || type->op == SpvOpTypeStruct);
}

static bool is_part(const IrType *part, const IrType *whole, const IrInst *index)
{
    bool exists = whole->op != SpvOpTypeStruct || index->bits < whole->count;
    return exists && part == ir_part_type(whole, (uint32_t)index->bits);
}

static bool fits_signature(const IrInst *call)
{
    const IrFunction *callee = call->args[0]->function;
    bool fits = call->type == callee->result && call->arg_count == callee->parameters.count + 1;
    for (uint32_t i = 1; fits && i < call->arg_count; i++)
        fits = call->args[i]->type == callee->parameters.items[i - 1]->type;
    return fits;
}

static uint32_t size_of(const IrType *type)
{
    return type->op == SpvOpTypePointer ? 64
                                        : ir_component_count(type) * format_width(type->format);
}

static const char *unless(bool holds, const char *rule)
{
    return holds ? NULL : rule;
}

const char *ir_broken_type_rule(const IrInst *inst)
{
    if (involves_inline_type(inst))
        return NULL;
    IrInst *const *args = inst->args;
    const IrType *type = inst->type;
    switch (inst->op) {
    case IR_IF: return unless(args[0]->type->op == SpvOpTypeBool, "a condition is one bool");
    case IR_SWITCH: return unless(args[0]->type->op == SpvOpTypeInt, "a selector is one integer");
    case IR_GLSL:
    case IR_INTERPOLATE:
        return unless(spirv_glsl_name((uint32_t)args[0]->bits), "GLSL.std.450 has the instruction");
    case SpvOpLoad:
        return unless(args[0]->type->element == type, "a load gives its variable's type");
    case SpvOpStore:
        return unless(args[0]->type->element == args[1]->type,
                      "a stored value has its variable's type");
    case SpvOpAccessChain:
        return unless(leads_to_result(inst), "indices lead to the result's type");
    case SpvOpCompositeConstruct: return unless(parts_fit(inst), "parts make up the whole");
    case SpvOpCompositeExtract:
        return unless(is_part(type, args[0]->type, args[1]), "a part has its own type");
    case SpvOpCompositeInsert:
        return unless(type == args[1]->type && is_part(args[0]->type, type, args[2]),
                      "a part is replaced by one of its type");
    case SpvOpVectorShuffle:
        return unless(inst->arg_count == type->count + 2 &&
                          args[0]->type->element == type->element &&
                          args[1]->type->element == type->element,
                      "a shuffle takes each component from a vector of its kind");
    case SpvOpSelect:
        return unless(args[0]->type->format == FORMAT_BOOL && args[1]->type == type &&
                          args[2]->type == type,
                      "a select chooses by bools between values of its type");
    case SpvOpBitcast:
        return unless(size_of(type) == size_of(args[0]->type), "a bitcast keeps the size");
    case SpvOpFunctionCall: return unless(fits_signature(inst), "a call fits its function");
    default: break;
    }
    OpTraits traits = op_traits(inst->op);
    return unless(!(traits & (OP_ON_FLOATS | OP_ON_INTEGERS | OP_ON_BOOLS)) ||
                      operands_fit(inst, traits),
                  "operands are of the opcode's class, and fit the result");
}
