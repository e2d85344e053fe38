/* Types as rich debug information describes them. Sizes and offsets are in bits. A type in a buffer
 * has that buffer's offsets and strides, and any other has no padding. */
#include "back/spirv/debug.h"

static const char *const scalar_names[FORMAT_COUNT] = {
    [FORMAT_BOOL] = "bool",     [FORMAT_I8] = "int8_t",    [FORMAT_U8] = "uint8_t",
    [FORMAT_I16] = "int16_t",   [FORMAT_U16] = "uint16_t", [FORMAT_I32] = "int",
    [FORMAT_U32] = "uint",      [FORMAT_I64] = "int64_t",  [FORMAT_U64] = "uint64_t",
    [FORMAT_F16] = "float16_t", [FORMAT_F32] = "float",    [FORMAT_F64] = "double",
};

static const uint8_t encodings[CLASS_COUNT] = {
    [CLASS_FLOAT] = DEBUG(Float),
    [CLASS_SIGNED] = DEBUG(Signed),
    [CLASS_UNSIGNED] = DEBUG(Unsigned),
    [CLASS_BOOL] = DEBUG(Boolean),
};

static uint32_t scalar_size(ScalarFormat format)
{
    return format == FORMAT_BOOL ? 32 : format_width(format);
}

static uint32_t size_of(const IrType *type);

/* A matrix in a buffer has its stride from the member that holds it. */
static uint32_t member_size(const IrMember *member)
{
    const IrDecoration *stride =
        ir_find_decoration(&member->decorations, SpvDecorationMatrixStride);
    const IrType *type = member->type;
    if (!stride || !stride->operands.count || type->is_inline || type->op != SpvOpTypeMatrix)
        return size_of(type);
    bool stores_rows = ir_find_decoration(&member->decorations, SpvDecorationRowMajor);
    return (stores_rows ? type->element->count : type->count) *
           (uint32_t)stride->operands.items[0]->bits * 8;
}

/* `end` is that of the members before it. */
static uint32_t member_start(const IrMember *member, uint32_t end)
{
    uint32_t offset;
    return ir_member_offset(member, &offset) ? offset * 8 : end;
}

static uint32_t end_with(const IrMember *member, uint32_t end)
{
    uint32_t own_end = member_start(member, end) + member_size(member);
    return MAX(end, own_end);
}

static uint32_t size_of(const IrType *type)
{
    uint32_t size = 0;
    switch (type->is_inline ? SpvOpNop : type->op) {
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat: return scalar_size(type->format);
    case SpvOpTypePointer: return 64;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
        return type->count * (type->stride ? type->stride * 8 : size_of(type->element));
    case SpvOpTypeStruct:
        for (uint32_t i = 0; i < type->count; i++)
            size = end_with(&type->members[i], size);
        return size;
    default: return 0;
    }
}

static Id describe(Emitter *e, uint32_t instruction, uint32_t count, const Id *operands)
{
    return debug_put(e, SECTION_DECLARATIONS, instruction, count, operands);
}

static Id describe_scalar(Emitter *e, ScalarFormat format)
{
    Id name = debug_name(e, name_of(e->context, scalar_names[format]));
    Id size = uint_id(e, scalar_size(format));
    Id encoding = uint_id(e, encodings[format_class(format)]);
    return describe(e, DEBUG(DebugTypeBasic), WORDS(name, size, encoding, uint_id(e, 0)));
}

static Id describe_member(Emitter *e, const IrMember *member, uint32_t end)
{
    Id name = debug_name(e, member->name);
    Id type = debug_type(e, member->type);
    DebugPosition at = debug_position(e, NO_LOC);
    Id start = uint_id(e, member_start(member, end));
    Id size = uint_id(e, member_size(member));
    return describe(e, DEBUG(DebugTypeMember),
                    WORDS(name, type, at.source, at.line, at.column, start, size,
                          uint_id(e, DEBUG(FlagIsPublic))));
}

/* A struct or, with no members and a name that begins with @, something opaque. */
static Id describe_composite(Emitter *e, const IrType *type, const Name *name)
{
    enum { FIXED_OPERANDS = 9 };
    uint32_t count = type->op == SpvOpTypeStruct ? type->count : 0;
    Id *operands = NEW_ARRAY(e->context, Id, FIXED_OPERANDS + count);
    uint32_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        operands[FIXED_OPERANDS + i] = describe_member(e, &type->members[i], size);
        size = end_with(&type->members[i], size);
    }
    DebugPosition at = debug_position(e, NO_LOC);
    operands[0] = operands[6] = debug_name(e, name);
    operands[1] = uint_id(e, DEBUG(Structure));
    operands[2] = at.source;
    operands[3] = at.line;
    operands[4] = at.column;
    operands[5] = e->debug->unit;
    operands[7] = uint_id(e, size);
    operands[8] = uint_id(e, DEBUG(FlagIsPublic));
    return describe(e, DEBUG(DebugTypeComposite), FIXED_OPERANDS + count, operands);
}

static Id describe_sequence(Emitter *e, const IrType *type)
{
    Id element = debug_type(e, type->element);
    Id count = uint_id(e, type->count);
    if (type->op == SpvOpTypeMatrix)
        return describe(e, DEBUG(DebugTypeMatrix),
                        WORDS(element, count, scalar_id(e, (Scalar){FORMAT_BOOL, true})));
    bool is_short_vector = type->op == SpvOpTypeVector && !ir_is_long_vector(type);
    return describe(e, is_short_vector ? DEBUG(DebugTypeVector) : DEBUG(DebugTypeArray),
                    WORDS(element, count));
}

static Id describe_any(Emitter *e, const IrType *type)
{
    const char *op_name = spirv_op_name(type->op);
    switch (type->is_inline ? SpvOpNop : type->op) {
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat: return describe_scalar(e, type->format);
    case SpvOpTypePointer: return describe_scalar(e, FORMAT_U64);
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: return describe_sequence(e, type);
    case SpvOpTypeStruct: return describe_composite(e, type, type->name);
    default:
        return describe_composite(e, type,
                                  name_format(e->context, "@%s", op_name ? op_name : "resource"));
    }
}

Id debug_type(Emitter *e, const IrType *type)
{
    Id id = debug_lookup(&e->debug->types, type);
    return id ? id : debug_remember(e, &e->debug->types, type, describe_any(e, type));
}
