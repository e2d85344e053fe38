/* Declares types, constants and globals. Each is declared when its id is first asked for, after
 * those that it refers to. That gives the order which SPIR-V needs, and leaves nothing unused. */
#include "back/spirv/emitter.h"

#include <string.h>

static Id declare_type(Emitter *e, uint32_t op, uint32_t count, const uint32_t *operands)
{
    uint32_t start = mark(e);
    push(e, 0);
    push_words(e, count, operands);
    return put_interned(e, SECTION_DECLARATIONS, op, start, 0);
}

Id void_type_id(Emitter *e)
{
    return declare_type(e, SpvOpTypeVoid, 0, NULL);
}

Id scalar_type_id(Emitter *e, ScalarFormat format)
{
    static const uint8_t capabilities[FORMAT_COUNT] = {
        [FORMAT_I8] = SpvCapabilityInt8,     [FORMAT_U8] = SpvCapabilityInt8,
        [FORMAT_I16] = SpvCapabilityInt16,   [FORMAT_U16] = SpvCapabilityInt16,
        [FORMAT_I64] = SpvCapabilityInt64,   [FORMAT_U64] = SpvCapabilityInt64,
        [FORMAT_F16] = SpvCapabilityFloat16, [FORMAT_F64] = SpvCapabilityFloat64,
    };
    Id *id = &e->scalar_type_ids[format];
    if (*id)
        return *id;
    if (capabilities[format])
        require_capability(e, capabilities[format]);
    ScalarClass scalar = format_class(format);
    uint32_t width = format_width(format);
    if (scalar == CLASS_BOOL)
        return *id = declare_type(e, SpvOpTypeBool, 0, NULL);
    if (scalar == CLASS_FLOAT)
        return *id = declare_type(e, SpvOpTypeFloat, WORDS(width));
    return *id = declare_type(e, SpvOpTypeInt, WORDS(width, scalar == CLASS_SIGNED));
}

/* An id that a decoration names, such as a buffer's counter, must be declared before the
 * decoration's target. The operands are pushed only to declare them, and dropped again. */
static void declare_decoration_operands(Emitter *e, const IrDecorations *decorations)
{
    uint32_t start = mark(e);
    VEC_FOR (i, decorations) {
        VEC_FOR (j, &decorations->items[i].operands)
            push_operand(e, decorations->items[i].operands.items[j]);
    }
    e->operands.count = start;
}

/* Arrays that differ only in stride are different types, so they are not interned by words. */
static Id declare_array(Emitter *e, const IrType *type)
{
    Id element = type_id(e, type->element);
    Id length = type->count ? uint_id(e, type->count) : 0;
    if (type->operands.count)
        length = value_id(e, type->operands.items[0]);
    declare_decoration_operands(e, &type->decorations);
    Id id = new_id(e);
    put_words(e, SECTION_DECLARATIONS, type->op, length ? 3 : 2, (Id[]){id, element, length});
    emit_name(e, id, type->name);
    emit_decorations(e, id, &type->decorations);
    if (type->stride)
        put_words(e, SECTION_DECORATIONS, SpvOpDecorate,
                  WORDS(id, SpvDecorationArrayStride, type->stride));
    return id;
}

static Id declare_struct(Emitter *e, const IrType *type)
{
    LIMIT_CHECK(e->context, STRUCT_MEMBERS, type->count, e->loc);
    uint32_t start = mark(e);
    Id id = new_id(e);
    push(e, id);
    e->struct_depth++;
    for (uint32_t i = 0; i < type->count; i++)
        push(e, type_id(e, type->members[i].type));
    e->struct_depth--;
    put(e, SECTION_DECLARATIONS, SpvOpTypeStruct, start);

    emit_name(e, id, type->name);
    emit_decorations(e, id, &type->decorations);
    for (uint32_t i = 0; i < type->count; i++)
        emit_member(e, id, i, &type->members[i]);
    return id;
}

/* A member that is a buffer address may point to its own struct. So within a struct such a pointer
 * gets an OpTypeForwardPointer, and is completed once the outermost struct has been declared. */
static Id declare_pointer(Emitter *e, const IrType *type)
{
    if (e->struct_depth && type->storage == SpvStorageClassPhysicalStorageBuffer &&
        type->element->op == SpvOpTypeStruct && !e->type_ids[type->element->id]) {
        Id id = new_id(e);
        put_words(e, SECTION_DECLARATIONS, SpvOpTypeForwardPointer, WORDS(id, type->storage));
        VEC_PUSH(e->context, &e->forward_pointers, type);
        return id;
    }
    Id target = type_id(e, type->element);
    Id announced = e->type_ids[type->id];
    return announced ? announced : declare_type(e, SpvOpTypePointer, WORDS(type->storage, target));
}

static void complete_forward_pointers(Emitter *e)
{
    e->struct_depth++;
    while (e->forward_pointers.count) {
        const IrType *pointer = VEC_POP(&e->forward_pointers);
        Id target = type_id(e, pointer->element);
        put_words(e, SECTION_DECLARATIONS, SpvOpTypePointer,
                  WORDS(e->type_ids[pointer->id], pointer->storage, target));
    }
    e->struct_depth--;
}

/* DXC's name for a type that a descriptor or a ray query has; null for any other. */
static const Name *opaque_type_name(Context *context, const IrType *type)
{
    static const char *const dimensions[] = {
        [SpvDim1D] = "1d",     [SpvDim2D] = "2d",         [SpvDim3D] = "3d",
        [SpvDimCube] = "cube", [SpvDimBuffer] = "buffer", [SpvDimSubpassData] = "subpass"};
    switch (type->is_inline ? SpvOpNop : type->op) {
    case SpvOpTypeImage:
        return name_format(context, "type.%s.image%s", dimensions[type->image.dim],
                           type->image.arrayed ? ".array" : "");
    case SpvOpTypeSampledImage: return name_of(context, "type.sampled.image");
    case SpvOpTypeSampler: return name_of(context, "type.sampler");
    case SpvOpTypeAccelerationStructureKHR: return name_of(context, "accelerationStructureNV");
    case SpvOpTypeRayQueryKHR: return name_of(context, "rayQueryKHR");
    default: return NULL;
    }
}

static Id declare_image(Emitter *e, const IrType *type)
{
    const IrImage *image = &type->image;
    require_for_image(e, type);
    Id texel = type_id(e, type->element);
    return declare_type(e, SpvOpTypeImage,
                        WORDS(texel, image->dim, image->depth, image->arrayed, image->multisampled,
                              image->sampled, image->format));
}

static Id declare_inline_type(Emitter *e, const IrType *type)
{
    uint32_t start = mark(e);
    push(e, 0);
    VEC_FOR (i, &type->operands)
        push_operand(e, type->operands.items[i]);
    return put_interned(e, SECTION_DECLARATIONS, type->op, start, 0);
}

static Id declare_any_type(Emitter *e, const IrType *type)
{
    if (type->is_inline)
        return declare_inline_type(e, type);
    switch (type->op) {
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat: return scalar_type_id(e, type->format);
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        if (ir_is_long_vector(type))
            require_capability(e, SPV_CAPABILITY_LONG_VECTOR);
        return declare_type(e, type->op, WORDS(type_id(e, type->element), type->count));
    case SpvOpTypeSampledImage: return declare_type(e, type->op, WORDS(type_id(e, type->element)));
    case SPV_OP_TYPE_NODE_PAYLOAD_ARRAY:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: return declare_array(e, type);
    case SpvOpTypeStruct: return declare_struct(e, type);
    case SpvOpTypePointer: return declare_pointer(e, type);
    case SpvOpTypeImage: return declare_image(e, type);
    default: assert(!own_op_name(type->op)); return declare_type(e, type->op, 0, NULL);
    }
}

Id type_id(Emitter *e, const IrType *type)
{
    if (!e->type_ids[type->id]) {
        Id id = declare_any_type(e, type);
        e->type_ids[type->id] = id;
        emit_name(e, id, opaque_type_name(e->context, type));
        if (!e->struct_depth)
            complete_forward_pointers(e);
    }
    return e->type_ids[type->id];
}

void push_scalar(Emitter *e, Scalar value)
{
    /* A narrow signed number fills its word with its sign. */
    bool is_signed = format_class(value.format) == CLASS_SIGNED;
    uint64_t bits = is_signed ? (uint64_t)scalar_integer(value) : value.bits;
    push(e, (uint32_t)bits);
    if (format_width(value.format) == 64)
        push(e, (uint32_t)(bits >> 32));
}

/* Pushes the operands of a scalar constant, and returns its opcode. `ops` has those for false, for
 * true and for a number. */
static uint32_t push_constant(Emitter *e, Scalar value, Id id, const uint16_t ops[3])
{
    push(e, scalar_type_id(e, value.format));
    push(e, id);
    if (value.format == FORMAT_BOOL)
        return ops[value.bits ? 1 : 0];
    push_scalar(e, value);
    return ops[2];
}

Id scalar_id(Emitter *e, Scalar value)
{
    static const uint16_t ops[] = {SpvOpConstantFalse, SpvOpConstantTrue, SpvOpConstant};
    uint32_t start = mark(e);
    return put_interned(e, SECTION_DECLARATIONS, push_constant(e, value, 0, ops), start, 1);
}

Id uint_id(Emitter *e, uint32_t value)
{
    return scalar_id(e, (Scalar){FORMAT_U32, value});
}

static Id declare_spec_constant(Emitter *e, const IrInst *constant)
{
    static const uint16_t ops[] = {SpvOpSpecConstantFalse, SpvOpSpecConstantTrue,
                                   SpvOpSpecConstant};
    uint32_t start = mark(e);
    Id id = new_id(e);
    Scalar value = {constant->type->format, constant->bits};
    put(e, SECTION_DECLARATIONS, push_constant(e, value, id, ops), start);
    emit_details(e, id, constant);
    return id;
}

static Id declare_constant(Emitter *e, const IrInst *constant)
{
    uint32_t start = mark(e);
    push(e, type_id(e, constant->type));
    push(e, 0);
    for (uint32_t i = 0; i < constant->arg_count; i++)
        push_operand(e, constant->args[i]);
    return put_interned(e, SECTION_DECLARATIONS, constant->op, start, 1);
}

Id string_id(Emitter *e, const char *text, size_t length)
{
    uint32_t start = mark(e);
    push(e, 0);
    push_string(e, text, length);
    return put_interned(e, SECTION_STRINGS, SpvOpString, start, 0);
}

static Id declare_node_name(Emitter *e, const Name *name)
{
    uint32_t start = mark(e);
    push(e, 0);
    push_string(e, name->text, name->length);
    return put_interned(e, SECTION_DECLARATIONS, SPV_OP_CONSTANT_STRING, start, 0);
}

Id import_id(Emitter *e, const char *instruction_set)
{
    static const char prefix[] = "NonSemantic.";
    if (!strncmp(instruction_set, prefix, sizeof prefix - 1) &&
        e->options->spirv < SPIRV_VERSION(1, 6))
        require_extension(e, "SPV_KHR_non_semantic_info", instruction_set);
    if (!strncmp(instruction_set, "SPV_", 4))
        require_extension(e, instruction_set, instruction_set);
    uint32_t start = mark(e);
    push(e, 0);
    push_string(e, instruction_set, strlen(instruction_set));
    return put_interned(e, SECTION_IMPORTS, SpvOpExtInstImport, start, 0);
}

void declare_variable(Emitter *e, ModuleSection section, const IrInst *variable)
{
    uint32_t start = mark(e);
    Id id = e->ids[variable->id] = new_id(e);
    push(e, type_id(e, variable->type));
    push(e, id);
    push(e, variable->type->storage);
    if (variable->arg_count)
        push_operand(e, variable->args[0]);
    put(e, section, SpvOpVariable, start);
    emit_details(e, id, variable);
}

static Id declare_global(Emitter *e, const IrInst *global)
{
    assert(global->type->storage != SpvStorageClassFunction);
    Loc use = e->loc;
    e->loc = global->loc ? global->loc : use;
    require_for_global(e, global);
    if (global->details)
        declare_decoration_operands(e, &global->details->decorations);
    declare_variable(e, SECTION_DECLARATIONS, global);
    if (e->debug)
        debug_global(e, global);
    e->loc = use;
    return e->ids[global->id];
}

static Id declare_value(Emitter *e, const IrInst *value)
{
    switch (value->op) {
    case SpvOpConstant:
        return value->arg_count ? declare_constant(e, value) : scalar_id(e, ir_scalar_value(value));
    case SpvOpSpecConstant: return declare_spec_constant(e, value);
    case SpvOpVariable:
        return is_native_heap(e, value) ? declare_heap(e, value) : declare_global(e, value);
    case SpvOpString: return string_id(e, value->text->text, value->text->length);
    case IR_NODE_NAME: return declare_node_name(e, value->text);
    case SpvOpExtInstImport: return import_id(e, value->text->text);
    case IR_TYPE: return type_id(e, value->type);
    case IR_FUNCTION: return function_use(e, value->function)->id;
    default:
        assert(value->op == SpvOpUndef || op_is(value->op, OP_CONSTANT));
        return declare_constant(e, value);
    }
}

Id value_id(Emitter *e, const IrInst *value)
{
    if (!e->ids[value->id]) {
        Id id = declare_value(e, value);
        e->ids[value->id] = id;
    }
    return e->ids[value->id];
}

void push_operand(Emitter *e, const IrInst *operand)
{
    if (operand->op == IR_LITERAL) {
        push(e, (uint32_t)operand->bits);
    } else if (operand->op == IR_STRING) {
        push_string(e, operand->text->text, operand->text->length);
    } else {
        push(e, value_id(e, operand));
    }
}
