/* Inline SPIR-V: the instructions, types, decorations and execution modes that an author spells out
 * with vk::ext_ attributes. They are checked only as far as the compiler's own safety needs. The
 * intrinsics for debugging are here too, since printf builds its operands in the same way. */
#include "back/ir/effects.h"
#include "back/ir/grammar.h"
#include "back/lower/intrinsic/intrinsic.h"
#include "back/lower/resource/resource.h"

static void begin_extended(Lowerer *l, IrList *args, const Name *set, uint32_t instruction)
{
    VEC_PUSH(l->context, args, ir_import(l->module, set));
    VEC_PUSH(l->context, args, ir_literal(l->module, instruction));
}

const Name *constant_string(Lowerer *l, const Expr *expr)
{
    const Expr *string = expr;
    while (string && string->kind == EXPR_VARIABLE)
        string = string->variable->initializer;
    if (string && string->kind == EXPR_STRING)
        return string->string;
    diag_error(l->context, expr->loc, "this string must be a constant");
    return name_of(l->context, "");
}

void emit_printf(Lowerer *l, const Name *format, uint32_t count, IrInst *const *values)
{
    IrList args = {0};
    begin_extended(l, &args, name_of(l->context, "NonSemantic.DebugPrintf"), 1);
    VEC_PUSH(l->context, &args, ir_string_id(l->module, format));
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(l->context, &args, values[i]);
    ir_emit(&l->builder, SpvOpExtInst, ir_void_type(l->module), args.count, args.items);
}

IrInst *lower_printf(Lowerer *l, const IntrinsicCall *call)
{
    const Name *format = constant_string(l, call->expr->intrinsic.arguments.items[0]);
    emit_printf(l, format, call->count - 1, call->values + 1);
    return NULL;
}

IrInst *lower_debug_break(Lowerer *l, const IntrinsicCall *call)
{
    (void)call;
    IrList args = {0};
    begin_extended(l, &args, name_of(l->context, "NonSemantic.DebugBreak"), 1);
    ir_emit(&l->builder, SpvOpExtInst, ir_void_type(l->module), args.count, args.items);
    return NULL;
}

IrInst *lower_read_clock(Lowerer *l, const IntrinsicCall *call)
{
    uint64_t scope = call->values[0]->bits;
    if (scope != SpvScopeSubgroup && scope != SpvScopeDevice)
        diag_error(l->context, call->expr->loc,
                   "the clock must be that of vk::SubgroupScope or vk::DeviceScope");
    return ir_emit(&l->builder, SpvOpReadClockKHR, call->type, call->count, call->values);
}

/* A literal is a word, or two for 64 bits. */
static void push_literal(Lowerer *l, IrList *operands, Scalar value)
{
    if (format_class(value.format) == CLASS_SIGNED && format_width(value.format) < 32)
        value = scalar_convert(value, FORMAT_I32);
    VEC_PUSH(l->context, operands, ir_literal(l->module, (uint32_t)value.bits));
    if (format_width(value.format) == 64)
        VEC_PUSH(l->context, operands, ir_literal(l->module, (uint32_t)(value.bits >> 32)));
}

/* Pushes a constant as a literal operand. */
static void push_known(Lowerer *l, IrList *operands, const IrInst *value, Loc loc)
{
    if (value->op == SpvOpConstant)
        push_literal(l, operands, ir_scalar_value(value));
    else
        diag_error(l->context, loc, "a literal operand must be a constant scalar");
}

static void push_id(Lowerer *l, IrList *operands, IrInst *value, Loc loc)
{
    if (value && op_is(value->op, OP_CONSTANT))
        VEC_PUSH(l->context, operands, value);
    else
        diag_error(l->context, loc, "this operand must be a constant or a specialization constant");
}

IrInst *lower_execution_mode(Lowerer *l, const IntrinsicCall *call)
{
    IrList operands = {0};
    for (uint32_t i = 1; i < call->count; i++) {
        Loc loc = call->expr->intrinsic.arguments.items[i]->loc;
        if (call->variant)
            push_id(l, &operands, call->values[i], loc);
        else
            push_known(l, &operands, call->values[i], loc);
    }
    if (!l->ir_entry) {
        diag_error(l->context, call->expr->loc, "an exported function has no execution modes");
        return NULL;
    }
    uint32_t mode = (uint32_t)call->values[0]->bits;
    VEC_FOR (i, &l->ir_entry->modes) {
        const IrDecoration *stated = &l->ir_entry->modes.items[i];
        bool is_same = stated->kind == mode && stated->operands.count == operands.count;
        for (uint32_t j = 0; is_same && j < operands.count; j++)
            is_same = stated->operands.items[j] == operands.items[j];
        if (is_same)
            return NULL;
    }
    ir_add_decoration(l->module, &l->ir_entry->modes, mode, operands.count, operands.items);
    return NULL;
}

/* Whether an expression lowers to a constant with no instructions. The operand of a decoration
 * must, since it may stand outside every function. */
static bool needs_no_code(const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return expr->variable->storage == STORAGE_SPECIALIZATION;
    if (expr->kind != EXPR_CALL)
        return expr->kind == EXPR_CONSTANT;
    const Attribute *instruction =
        attribute_find(expr->call.function->annotations, ATTRIBUTE_EXT_INSTRUCTION);
    bool is_constant = instruction && instruction->arguments.count == 1 &&
                       op_is((uint32_t)attribute_integer(instruction, 0), OP_CONSTANT);
    VEC_FOR (i, &expr->call.arguments)
        is_constant = is_constant && needs_no_code(expr->call.arguments.items[i]);
    return is_constant;
}

static void add_decoration(Lowerer *l, const Attribute *attribute, IrDecorations *decorations)
{
    IrList operands = {0};
    for (uint32_t i = 1; i < attribute->arguments.count; i++) {
        const Expr *argument = attribute->arguments.items[i];
        if (attribute->kind == ATTRIBUTE_EXT_DECORATE_ID)
            push_id(l, &operands, needs_no_code(argument) ? lower_value(l, argument) : NULL,
                    argument->loc);
        else if (attribute->kind == ATTRIBUTE_EXT_DECORATE_STRING)
            VEC_PUSH(l->context, &operands,
                     ir_literal_string(l->module, attribute_string(attribute, i)));
        else
            push_literal(l, &operands,
                         scalar_from_integer(FORMAT_U32, attribute_integer(attribute, i)));
    }
    ir_add_decoration(l->module, decorations, (uint32_t)attribute_integer(attribute, 0),
                      operands.count, operands.items);
}

static bool is_decoration(const Attribute *attribute)
{
    return attribute->kind == ATTRIBUTE_EXT_DECORATE ||
           attribute->kind == ATTRIBUTE_EXT_DECORATE_ID ||
           attribute->kind == ATTRIBUTE_EXT_DECORATE_STRING;
}

void lower_inline_spirv_annotations(Lowerer *l, const Annotations *annotations,
                                    IrDecorations *decorations)
{
    if (!annotations)
        return;
    VEC_FOR (i, &annotations->attributes) {
        const Attribute *attribute = &annotations->attributes.items[i];
        if (attribute->kind == ATTRIBUTE_EXT_CAPABILITY)
            ir_require_capability(l->module, (uint32_t)attribute_integer(attribute, 0));
        else if (attribute->kind == ATTRIBUTE_EXT_EXTENSION)
            ir_require_extension(l->module, attribute_string(attribute, 0));
        else if (decorations && is_decoration(attribute))
            add_decoration(l, attribute, decorations);
    }
}

/* Any 16-bit number but the IR's own opcodes may be one, since extensions outrun the grammar. */
static bool may_be_opcode(uint32_t op)
{
    return op <= UINT16_MAX && !own_op_name(op);
}

static bool may_declare_type(uint32_t op)
{
    if (!may_be_opcode(op))
        return false;
    const GrammarRow *row = grammar_find(OPERAND_Op, op);
    return !row ||
           (strstr(grammar_name(row), "OpType") && *grammar_operands(row) == OPERAND_RESULT);
}

/* The layout of what an inline pointer into a buffer points to, or null for any other type. */
static const Layout *pointee_layout(Lowerer *l, const Type *type)
{
    const SpirvType *spirv = type->kind == TYPE_SPIRV ? type->spirv : NULL;
    if (!spirv || spirv->opcode != SpvOpTypePointer || spirv->operand_count != 2 ||
        spirv->operands[0].kind != SPIRV_OPERAND_LITERAL ||
        spirv->operands[1].kind != SPIRV_OPERAND_TYPE)
        return NULL;
    uint64_t storage = spirv->operands[0].value.bits;
    const Type *pointee = spirv->operands[1].type;
    bool is_in_buffer =
        storage == SpvStorageClassPhysicalStorageBuffer || storage == SpvStorageClassStorageBuffer;
    return is_in_buffer && pointee->holds & HOLDS_DATA && !(pointee->holds & ~HOLDS_DATA)
               ? layout_of(l->collected->interface->layouts, pointee, 0, MEMORY_STORAGE)
               : NULL;
}

const IrType *lower_inline_spirv_type(Lowerer *l, const Type *type)
{
    const SpirvType *spirv = type->spirv;
    if (!may_declare_type(spirv->opcode)) {
        diag_error(l->context, l->builder.loc,
                   "this type is made by instruction %u, which does not declare one",
                   spirv->opcode);
        context_abandon(l->context);
    }
    const Layout *pointee = pointee_layout(l, type);
    IrList operands = {0};
    for (uint32_t i = 0; i < spirv->operand_count; i++) {
        const SpirvOperand *operand = &spirv->operands[i];
        if (operand->kind == SPIRV_OPERAND_TYPE)
            VEC_PUSH(l->context, &operands,
                     ir_type_operand(l->module, pointee ? lower_storage_type(l, pointee)
                                                        : lower_type(l, operand->type)));
        else if (operand->kind == SPIRV_OPERAND_CONSTANT)
            VEC_PUSH(l->context, &operands, ir_constant(l->module, operand->value));
        else
            push_literal(l, &operands, operand->value);
    }
    return ir_inline_type(l->module, spirv->opcode, operands.count, operands.items);
}

bool is_inline_spirv(const Function *function)
{
    return attribute_find(function->annotations, ATTRIBUTE_EXT_INSTRUCTION) ||
           attribute_find(function->annotations, ATTRIBUTE_EXT_TYPE_DEF);
}

static const Layout *push_reference(Lowerer *l, IrList *operands, const Expr *argument)
{
    Place place = lower_place(l, argument);
    IrInst *pointer = argument->is_place ? place_pointer(l, &place) : NULL;
    if (pointer)
        VEC_PUSH(l->context, operands, pointer);
    else
        diag_error(
            l->context, argument->loc,
            "the argument of a vk::ext_reference parameter must be a variable or a part of one");
    return pointer ? place.layout : NULL;
}

/* Returns the layout of what the operand points to, if that is in a buffer. */
static const Layout *push_argument(Lowerer *l, IrList *operands, const Variable *parameter,
                                   const Expr *argument)
{
    bool is_literal = attribute_find(parameter->annotations, ATTRIBUTE_EXT_LITERAL);
    if (argument->type->kind == TYPE_STRING) {
        const Name *text = constant_string(l, argument);
        VEC_PUSH(l->context, operands,
                 is_literal ? ir_literal_string(l->module, text) : ir_string_id(l->module, text));
    } else if (attribute_find(parameter->annotations, ATTRIBUTE_EXT_TYPE_OPERAND)) {
        VEC_PUSH(l->context, operands, ir_type_operand(l->module, lower_type(l, argument->type)));
    } else if (is_literal) {
        push_known(l, operands, lower_value(l, argument), argument->loc);
    } else if (attribute_find(parameter->annotations, ATTRIBUTE_EXT_REFERENCE) ||
               parameter->qualifiers & QUALIFIER_OUT) {
        return push_reference(l, operands, argument);
    } else {
        IrInst *value = lower_value(l, argument);
        if (type_is_resource(argument->type))
            value = resource_load(l, value, argument->type);
        VEC_PUSH(l->context, operands, value);
        return pointee_layout(l, argument->type);
    }
    return NULL;
}

/* Pushes the operands of a call. A value in a buffer has its storage type, so the value that an
 * OpStore writes there is converted. Returns the layout that an OpLoad's result must be converted
 * from, or null. */
static const Layout *push_operands(Lowerer *l, IrList *operands, uint32_t op, const Expr *call)
{
    const ExprList *arguments = &call->call.arguments;
    const Layout *pointee = NULL;
    VEC_FOR (i, arguments) {
        const Layout *layout = push_argument(l, operands, call->call.function->parameters.items[i],
                                             arguments->items[i]);
        pointee = i ? pointee : layout;
    }
    if (pointee && op == SpvOpStore && operands->count > 1 &&
        operands->items[1]->type == lower_type(l, pointee->type))
        operands->items[1] = value_to_stored(l, operands->items[1], pointee);
    return pointee && op == SpvOpLoad && pointee->type == call->type ? pointee : NULL;
}

/* Why a function cannot stand for this instruction, as the end of a message; or null if it can. */
static const char *objection(uint32_t op, const IrType *type, const IrList *operands)
{
    if (!may_be_opcode(op))
        return "is not an opcode";
    const GrammarRow *row = grammar_find(OPERAND_Op, op);
    OperandKind first = *grammar_operands(row);
    bool is_declaration = first == OPERAND_RESULT; /* a type or a label */
    if (is_declaration || op_is(op, OP_STRUCTURAL))
        return "shapes the module, which only the compiler may do";
    if (row && (first == OPERAND_TYPE) != (type != NULL))
        return type ? "has no result, so the function must return void"
                    : "has a result, so the function cannot return void";
    if (row && first == OPERAND_NONE && operands->count)
        return "has no operands, so the function cannot have parameters";
    VEC_FOR (i, operands) {
        const IrInst *operand = operands->items[i];
        if (op_is(op, OP_CONSTANT) && (!ir_is_placeless(operand) || operand->op == SpvOpVariable))
            return "makes a constant, so its operands must be constants";
    }
    return NULL;
}

/* The passes must recognize a constant or a terminator, so those keep their opcodes. Any other
 * instruction is wrapped in an IR_INLINE, which the passes treat as opaque. */
static IrInst *emit_inline(Lowerer *l, uint32_t op, const IrType *type, const IrList *operands)
{
    if (op_is(op, OP_CONSTANT))
        return ir_new_inst(l->module, op, type, operands->count, operands->items);
    if (op_is(op, OP_TERMINATOR))
        return ir_emit(&l->builder, op, NULL, operands->count, operands->items);
    IrList args = {0};
    VEC_PUSH(l->context, &args, ir_literal(l->module, op));
    VEC_FOR (i, operands)
        VEC_PUSH(l->context, &args, operands->items[i]);
    return ir_emit(&l->builder, IR_INLINE, type, args.count, args.items);
}

NEVER_INLINE IrInst *lower_inline_spirv_call(Lowerer *l, const Expr *call)
{
    const Function *function = call->call.function;
    IrDecorations decorations = {0};
    lower_inline_spirv_annotations(l, function->annotations, &decorations);
    const Attribute *instruction = attribute_find(function->annotations, ATTRIBUTE_EXT_INSTRUCTION);
    if (!instruction) /* a vk::ext_type_def, which the checker has handled */
        return NULL;

    uint32_t op = (uint32_t)attribute_integer(instruction, 0);
    IrList operands = {0};
    if (instruction->arguments.count > 1 && attribute_string(instruction, 1)->length) {
        begin_extended(l, &operands, attribute_string(instruction, 1), op);
        op = SpvOpExtInst;
    }
    const Layout *loaded = push_operands(l, &operands, op, call);

    bool is_void = call->type->kind == TYPE_VOID;
    const IrType *type = is_void && op != SpvOpExtInst ? NULL : lower_type(l, call->type);
    const char *problem = objection(op, type, &operands);
    if (problem)
        diag_error(l->context, instruction->loc, "instruction %u %s", op, problem);
    if (diag_failed(l->context))
        return is_void ? NULL : ir_undefined(l->module, type);

    l->builder.loc = call->loc;
    IrInst *result = emit_inline(l, op, loaded ? lower_storage_type(l, loaded) : type, &operands);
    if (is_void)
        return NULL;
    if (decorations.count)
        ir_details(l->module, result)->decorations = decorations;
    return loaded ? stored_to_value(l, result, loaded) : result;
}
