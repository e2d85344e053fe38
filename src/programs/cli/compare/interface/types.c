/* Describes a type. Its shape is one trait, such as `float32x4[3]`; its strides, its format and its
 * name are others; and the members of a struct are parts. */

#include "programs/cli/compare/interface/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* SPIR-V allows structs to nest 255 deep. */
enum { DEEPEST_TYPE = 256, PART_WORK = 256 };

static void describe_nested(InterfaceReader *reader, InterfacePart *part, uint32_t id,
                            uint32_t depth);

/* Appends a scalar, a vector or a matrix. Of any other type it gives the opcode. */
static void add_numbers(InterfaceReader *reader, String *text, const uint32_t *type)
{
    uint32_t counts[2], rank = 0;
    for (; rank < COUNT_OF(counts) &&
           (instruction_op(type) == SpvOpTypeVector || instruction_op(type) == SpvOpTypeMatrix);
         type = reader_definition(reader, word_at(type, 2)))
        counts[rank++] = word_at(type, 3);
    const char *op = spirv_op_name(instruction_op(type));
    if (instruction_op(type) == SpvOpTypeFloat)
        string_print(text, "float%" PRIu32, word_at(type, 2));
    else if (instruction_op(type) == SpvOpTypeInt)
        string_print(text, "%sint%" PRIu32, word_at(type, 3) ? "" : "u", word_at(type, 2));
    else
        string_print(text, "%s", op + (text_starts_with(op, "OpType") ? strlen("OpType") : 0));
    for (uint32_t i = 0; i < rank; i++)
        string_print(text, "x%" PRIu32, counts[i]);
}

static void describe_image(InterfaceReader *reader, InterfacePart *part, String *shape,
                           const uint32_t *image)
{
    char *dimensions = enumerant_new(OPERAND_Dim, word_at(image, 3));
    string_print(shape, "%s%s%s %s image of ", dimensions, word_at(image, 5) ? " array" : "",
                 word_at(image, 6) ? " multisampled" : "",
                 word_at(image, 7) == 2 ? "storage" : "sampled");
    add_numbers(reader, shape, reader_definition(reader, word_at(image, 2)));
    part_set(part, "format", enumerant_new(OPERAND_ImageFormat, word_at(image, 8)));
    uint32_t depth = word_at(image, 4);
    part_set(part, "depth hint", format_new("%s", depth > 1 ? "unknown" : depth ? "yes" : "no"));
    free(dimensions);
}

static void describe_member(InterfaceReader *reader, InterfacePart *parent, const uint32_t *type,
                            uint32_t index, uint32_t depth)
{
    InterfacePart *part = part_add(parent, "member", reader_name(reader, type[1], index));
    describe_annotations(reader, part, type[1], index);
    const char *offset = part_trait(part, "Offset"), *builtin = part_trait(part, "BuiltIn");
    if (offset || builtin) {
        string_print(&part->slot, "%s %s", builtin ? "built-in" : "offset",
                     builtin ? builtin : offset);
    } else {
        /* With no layout, as in a ray's payload, the order is what two stages must agree on. */
        string_print(&part->slot, "position %" PRIu32, index);
        part_set(part, "position", format_new("%" PRIu32, index));
    }
    describe_nested(reader, part, type[2 + index], depth + 1);
}

static void describe_struct(InterfaceReader *reader, InterfacePart *part, const uint32_t *type,
                            uint32_t depth)
{
    char *name = reader_name(reader, type[1], NO_MEMBER);
    if (*name)
        part_set(part, "type name", name);
    else
        free(name);
    for (uint32_t i = 0; i + 2 < instruction_length(type) && !reader->problem; i++)
        describe_member(reader, part, type, i, depth);
}

/* A buffer's address may lead back to its own struct, so each is shown once for a variable. A later
 * pointer to it says which of those shown it shares. */
static void describe_pointee(InterfaceReader *reader, InterfacePart *part, uint32_t pointee,
                             uint32_t depth)
{
    uint64_t number = hash_map_get(&reader->expanded, pointee);
    if (number) {
        part_set(part, "pointee", format_new("the variable's pointee %" PRIu64, number));
        return;
    }
    hash_map_put(&reader->expanded, pointee, reader->expanded.count + 1);
    describe_nested(reader, part_add(part, "member", format_new("(pointee)")), pointee, depth + 1);
}

/* Appends the lengths of the arrays around a type, and returns that type. */
static const uint32_t *describe_arrays(InterfaceReader *reader, InterfacePart *part,
                                       String *lengths, uint32_t id)
{
    const uint32_t *type = reader_definition(reader, id);
    for (uint32_t op; op = instruction_op(type), op == SpvOpTypeArray ||
                                                     op == SpvOpTypeRuntimeArray ||
                                                     op == SPV_OP_TYPE_NODE_PAYLOAD_ARRAY;) {
        if (!reader_spend(reader, PART_WORK))
            break;
        string_print(lengths, "[");
        if (op == SpvOpTypeArray)
            add_constant(reader, lengths, word_at(type, 3));
        string_print(lengths, "]");
        describe_annotations(reader, part, type[1], NO_MEMBER);
        type = reader_definition(reader, word_at(type, 2));
    }
    return type;
}

static void describe_nested(InterfaceReader *reader, InterfacePart *part, uint32_t id,
                            uint32_t depth)
{
    if (depth > DEEPEST_TYPE && !reader->problem)
        reader->problem = "its types nest too deeply";
    if (!reader_spend(reader, PART_WORK))
        return;
    String shape = {0}, lengths = {0};
    const uint32_t *type = describe_arrays(reader, part, &lengths, id);
    switch (instruction_op(type)) {
    case SpvOpTypeStruct:
        string_print(&shape, "struct");
        describe_annotations(reader, part, type[1], NO_MEMBER);
        describe_struct(reader, part, type, depth);
        break;
    case SpvOpTypeSampledImage:
        string_print(&shape, "sampler and ");
        describe_image(reader, part, &shape, reader_definition(reader, word_at(type, 2)));
        break;
    case SpvOpTypeImage: describe_image(reader, part, &shape, type); break;
    case SpvOpTypePointer:
        string_print(&shape, "pointer");
        describe_pointee(reader, part, word_at(type, 3), depth);
        break;
    default: add_numbers(reader, &shape, type);
    }
    string_print(&shape, "%s", string_text(&lengths));
    part_set(part, "type", shape.bytes);
    string_free(&lengths);
}

void describe_type(InterfaceReader *reader, InterfacePart *part, uint32_t type)
{
    hash_map_free(&reader->expanded);
    describe_nested(reader, part, type, 0);
}
