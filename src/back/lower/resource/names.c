/* Gives the types and variables of resources the names that DXC does, such as
 * "type.StructuredBuffer.v4float". Reflection libraries and cross compilers pass these on to
 * engines, which use them to tell kinds of buffer apart and to look up blocks. */
#include "back/lower/resource/resource.h"

#include <string.h>

const Name *unqualified_name(Context *context, const Name *name)
{
    if (!name || !strpbrk(name->text, ":<"))
        return name;
    const char *start = name->text;
    uint32_t depth = 0;
    for (const char *c = name->text; *c; c++) {
        if (*c == '<')
            depth++;
        else if (*c == '>')
            depth--;
        if (*c == ':' && !depth)
            start = c + 1;
    }
    return name_intern(context, start, strcspn(start, "<"));
}

/* Null for the 8-bit formats, which DXC has no name for. */
static const char *scalar_word(ScalarKind scalar)
{
    static const char *const words[FORMAT_COUNT] = {
        [FORMAT_BOOL] = "bool",  [FORMAT_I16] = "short", [FORMAT_U16] = "ushort",
        [FORMAT_I32] = "int",    [FORMAT_U32] = "uint",  [FORMAT_I64] = "int64",
        [FORMAT_U64] = "uint64", [FORMAT_F16] = "half",  [FORMAT_F32] = "float",
        [FORMAT_F64] = "double",
    };
    return scalar == SCALAR_HALF ? "half" : words[scalar_kind_format(scalar)];
}

/* As in "S", "v4float" and "mat2v3float". */
static const char *contents_word(Context *context, const Type *type)
{
    if (type->kind == TYPE_STRUCT)
        return type->record->name ? unqualified_name(context, type->record->name)->text : "";
    if (!type_is_numeric(type))
        return "";
    const char *scalar = scalar_word(type->scalar);
    if (type->rows > 1 && type->columns > 1)
        return string_format(context, "mat%uv%u%s", type->rows, type->columns, scalar);
    uint32_t count = type_component_count(type);
    return count > 1 ? string_format(context, "v%u%s", count, scalar) : scalar;
}

const Name *buffer_type_name(Context *context, const Type *buffer)
{
    const char *kind = object_info(buffer->object)->name;
    if (type_is_family(buffer, FAMILY_BYTES)) {
        bool is_writable = object_info(buffer->object)->traits & TRAIT_WRITABLE;
        return name_of(context,
                       is_writable ? "type.RWByteAddressBuffer" : "type.ByteAddressBuffer");
    }
    return name_format(context, "type.%s.%s", kind, contents_word(context, buffer->element));
}

const Name *block_type_name(Context *context, const Resource *block)
{
    if (context->options->debug.glslang_names)
        return unqualified_name(context, block->name);
    if (type_innermost(block->type)->kind == TYPE_OBJECT)
        return buffer_type_name(context, type_innermost(block->type));
    const char *name = block->origin == ORIGIN_VARIABLE
                           ? contents_word(context, block->type)
                           : unqualified_name(context, block->name)->text;
    const char *kind = "";
    if (block->kind == RESOURCE_PUSH_CONSTANTS)
        kind = "PushConstant.";
    else if (block->kind == RESOURCE_SHADER_RECORD)
        kind = options_name_extension(context->options, "SPV_NV_ray_tracing")
                   ? "ShaderRecordBufferNV."
                   : "ShaderRecordBufferKHR.";
    return name_format(context, "type.%s%s", kind, name);
}
