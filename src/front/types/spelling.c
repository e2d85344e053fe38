/* Types as their author would write them, for diagnostics, dumps and reports. */
#include "front/types/type.h"

/* Inline SPIR-V types are cut short past this length. If each of a chain of them names the one
 * before it twice, the spelling doubles at every step. */
enum { LONGEST_SPELLING = 1024 };

static void spell(Text *text, const Type *type);

static void spell_numeric(Text *text, const Type *type)
{
    if (type_is_long_vector(type)) {
        text_format(text, "vector<%s, %u>", scalar_kind_name(type->scalar), type->columns);
        return;
    }
    text_append(text, scalar_kind_name(type->scalar));
    if (type->kind == TYPE_MATRIX) {
        text_append_char(text, (char)('0' + type->rows));
        text_append_char(text, 'x');
    }
    if (type->kind != TYPE_SCALAR)
        text_append_char(text, (char)('0' + type->columns));
}

static void spell_object(Text *text, const Type *type)
{
    text_append(text, object_info(type->object)->name);
    if (type->element) {
        text_append_char(text, '<');
        if (type->element_qualifiers & QUALIFIER_UNORM)
            text_append(text, "unorm ");
        if (type->element_qualifiers & QUALIFIER_SNORM)
            text_append(text, "snorm ");
        spell(text, type->element);
        if (type->count)
            text_format(text, ", %u", type->count);
        text_append_char(text, '>');
    } else if (object_info(type->object)->arguments == ARGUMENTS_FLAGS) {
        text_format(text, "<%u%s>", type->count & ~(uint32_t)QUERY_ALLOWS_MICROMAPS,
                    type->count & QUERY_ALLOWS_MICROMAPS ? ", 1" : "");
    }
}

static void spell_spirv(Text *text, const SpirvType *spirv)
{
    if (spirv->size)
        text_format(text, "vk::SpirvType<%u, %u, %u", spirv->opcode, spirv->size, spirv->alignment);
    else
        text_format(text, "vk::SpirvOpaqueType<%u", spirv->opcode);
    for (uint32_t i = 0; i < spirv->operand_count; i++) {
        text_append(text, ", ");
        if (text->length > LONGEST_SPELLING) {
            text_append(text, "...");
            break;
        }
        if (spirv->operands[i].kind == SPIRV_OPERAND_TYPE)
            spell(text, spirv->operands[i].type);
        else
            scalar_print(text, spirv->operands[i].value);
    }
    text_append_char(text, '>');
}

static void spell_array(Text *text, const Type *type)
{
    spell(text, type_innermost(type));
    for (; type->kind == TYPE_ARRAY; type = type->element) {
        if (type->length)
            text_format(text, "[%s]", type->length->spelling->text);
        else if (type->count)
            text_format(text, "[%u]", type_written_count(type));
        else
            text_append(text, "[]");
    }
}

static void spell(Text *text, const Type *type)
{
    switch (type->kind) {
    case TYPE_ERROR: text_append(text, "<error>"); break;
    case TYPE_VOID: text_append(text, "void"); break;
    case TYPE_STRING: text_append(text, "string"); break;
    case TYPE_PLACEHOLDER: text_append(text, "<template parameter>"); break;
    case TYPE_SCALAR:
    case TYPE_VECTOR:
    case TYPE_MATRIX: spell_numeric(text, type); break;
    case TYPE_ENUM:
    case TYPE_STRUCT:
        text_append(text, type->record->name ? type->record->name->text : "<unnamed>");
        break;
    case TYPE_ARRAY: spell_array(text, type); break;
    case TYPE_OBJECT: spell_object(text, type); break;
    case TYPE_SPIRV: spell_spirv(text, type->spirv); break;
    }
}

const char *type_spelling(Context *context, const Type *type)
{
    Text text = {.context = context};
    spell(&text, type);
    return text_string(&text);
}

const char *qualifier_spelling(Qualifiers qualifier)
{
    switch (qualifier) {
    case QUALIFIER_CONST: return "const";
    case QUALIFIER_STATIC: return "static";
    case QUALIFIER_UNIFORM: return "uniform";
    case QUALIFIER_EXTERN: return "extern";
    case QUALIFIER_GROUPSHARED: return "groupshared";
    case QUALIFIER_EXPORT: return "export";
    case QUALIFIER_IN: return "in";
    case QUALIFIER_OUT: return "out";
    case QUALIFIER_IN | QUALIFIER_OUT: return "inout";
    case QUALIFIER_ROW_MAJOR: return "row_major";
    case QUALIFIER_COLUMN_MAJOR: return "column_major";
    case QUALIFIER_PRECISE: return "precise";
    case QUALIFIER_UNORM: return "unorm";
    case QUALIFIER_SNORM: return "snorm";
    case QUALIFIER_COHERENT: return "globallycoherent";
    case QUALIFIER_LINEAR: return "linear";
    case QUALIFIER_CENTROID: return "centroid";
    case QUALIFIER_NOINTERPOLATION: return "nointerpolation";
    case QUALIFIER_NOPERSPECTIVE: return "noperspective";
    case QUALIFIER_SAMPLE: return "sample";
    case QUALIFIER_POINT: return "point";
    case QUALIFIER_LINE: return "line";
    case QUALIFIER_TRIANGLE: return "triangle";
    case QUALIFIER_LINEADJ: return "lineadj";
    case QUALIFIER_TRIANGLEADJ: return "triangleadj";
    case QUALIFIER_VERTICES: return "vertices";
    case QUALIFIER_INDICES: return "indices";
    case QUALIFIER_PRIMITIVES: return "primitives";
    case QUALIFIER_MUTABLE: return "mutable";
    case QUALIFIER_PAYLOAD: return "payload";
    default: return NULL;
    }
}
