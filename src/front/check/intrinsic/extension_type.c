/* The SPIR-V types that a shader defines for itself. A call of a function with the attribute
 * [[vk::ext_type_def(number, opcode)]] defines a type from the opcode and the call's arguments,
 * and `vk::ext_type<number>` names it. */
#include "front/check/expression/expression.h"
#include "front/check/intrinsic/intrinsic.h"
#include "front/check/template/template.h"

/* A vk::ext_type can be named before the call that defines it, so it is filled in later. */
typedef struct {
    Type type;
    SpirvType spirv;
} ExtensionType;

static ExtensionType *extension_type(Checker *c, uint32_t number)
{
    ExtensionType *extension = map_get(&c->extension_types, MAP_KEY(number));
    if (!extension) {
        extension = NEW(c->context, ExtensionType);
        extension->type = (Type){
            .kind = TYPE_SPIRV, .holds = HOLDS_OPAQUE, .leaf_count = 1, .spirv = &extension->spirv};
        map_put(c->context, &c->extension_types, MAP_KEY(number), extension);
    }
    return extension;
}

const Type *extension_type_find(Checker *c, uint32_t number)
{
    return &extension_type(c, number)->type;
}

static SpirvOperand extension_operand(Checker *c, const Variable *parameter, const Expr *argument)
{
    if (!type_is_numeric(argument->type) ||
        attribute_find(parameter->annotations, ATTRIBUTE_EXT_REFERENCE)) {
        /* An operand's type must be defined already, so that no type can come to contain itself. */
        if (argument->type->kind == TYPE_SPIRV && !argument->type->spirv->opcode)
            diag_error(c->context, argument->loc, "the type of this argument is not defined yet");
        return (SpirvOperand){.type = argument->type};
    }
    const Scalar *value = evaluate(c, argument);
    if (!value || argument->type->leaf_count != 1) {
        diag_error(c->context, argument->loc, "a type's operand must be a constant scalar");
        return (SpirvOperand){.type = argument->type};
    }
    bool is_literal = attribute_find(parameter->annotations, ATTRIBUTE_EXT_LITERAL);
    return (SpirvOperand){is_literal ? SPIRV_OPERAND_LITERAL : SPIRV_OPERAND_CONSTANT,
                          argument->type, *value};
}

Expr *check_extension_type_call(Checker *c, Expr *call)
{
    const Attribute *attribute =
        call->kind == EXPR_CALL
            ? attribute_find(call->call.function->annotations, ATTRIBUTE_EXT_TYPE_DEF)
            : NULL;
    if (!attribute)
        return call;
    SpirvType *spirv = &extension_type(c, (uint32_t)attribute_integer(attribute, 0))->spirv;
    if (!spirv->opcode) {
        const ExprList *arguments = &call->call.arguments;
        SpirvOperand *operands = NEW_ARRAY(c->context, SpirvOperand, arguments->count);
        VEC_FOR (i, arguments)
            operands[i] =
                extension_operand(c, call->call.function->parameters.items[i], arguments->items[i]);
        if (!diag_failed(c->context)) {
            *spirv = (SpirvType){.opcode = (uint32_t)attribute_integer(attribute, 1),
                                 .operand_count = arguments->count,
                                 .operands = operands};
        }
    }
    return expr_constant(c, call->loc, type_scalar(c->context, SCALAR_BOOL),
                         scalar_from_integer(FORMAT_BOOL, 0));
}
