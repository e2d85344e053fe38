/* Turns decorations and execution modes into traits. They are spelt from SPIR-V's grammar, so one
 * that this file has never heard of is compared too. */

#include "programs/cli/compare/interface/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TRAIT_WORK = 64, DEEPEST_OPERATION = 8 };

char *enumerant_new(OperandKind kind, uint32_t value)
{
    const char *name = spirv_enumerant_name(kind, value);
    return name ? format_new("%s", name) : format_new("%" PRIu32, value);
}

static void add_number(InterfaceReader *reader, String *text, const uint32_t *constant)
{
    const uint32_t *type = reader_definition(reader, word_at(constant, 1));
    uint64_t bits = word_at(constant, 3) | (uint64_t)word_at(constant, 4) << 32;
    uint32_t width = word_at(type, 2), low = (uint32_t)bits;
    float single;
    double whole;
    memcpy(&single, &low, sizeof single);
    memcpy(&whole, &bits, sizeof whole);
    if (instruction_op(type) != SpvOpTypeFloat && word_at(type, 3))
        string_print(text, "%" PRId64, width > 32 ? (int64_t)bits : (int32_t)low);
    else if (instruction_op(type) != SpvOpTypeFloat)
        string_print(text, "%" PRIu64, bits);
    else if (width == 32)
        string_print(text, "%.9g", (double)single);
    else if (width == 64)
        string_print(text, "%.17g", whole);
    else
        string_print(text, "0x%" PRIx32, low);
}

/* Appends what tells this id from others in any module, which its number does not. */
static void add_identity(InterfaceReader *reader, String *text, uint32_t id)
{
    for (const Annotation *a = annotation_first(reader, id, NO_MEMBER); a;
         a = annotation_next(reader, a)) {
        const uint32_t *at = a->instruction;
        if (instruction_op(at) == SpvOpDecorate && word_at(at, 2) == SpvDecorationSpecId) {
            string_print(text, "constant %" PRIu32, word_at(at, 3));
            return;
        }
    }
    string_print(text, "computed");
}

static void add_operand(InterfaceReader *reader, String *text, uint32_t id, uint32_t depth);

/* A size may be computed from specialization constants, as in `OpIMul(constant 0, 2)`. */
static void add_operation(InterfaceReader *reader, String *text, const uint32_t *at, uint32_t depth)
{
    uint32_t op = word_at(at, 3);
    bool has_literals =
        op == SpvOpCompositeExtract || op == SpvOpCompositeInsert || op == SpvOpVectorShuffle;
    if (has_literals || depth == DEEPEST_OPERATION) {
        string_print(text, "computed");
        return;
    }
    char *name = enumerant_new(OPERAND_Op, op);
    string_print(text, "%s(", name);
    free(name);
    for (uint32_t i = 4; i < instruction_length(at) && reader_spend(reader, TRAIT_WORK); i++) {
        string_print(text, "%s", i > 4 ? ", " : "");
        add_operand(reader, text, at[i], depth + 1);
    }
    string_print(text, ")");
}

static void add_operand(InterfaceReader *reader, String *text, uint32_t id, uint32_t depth)
{
    const uint32_t *at = reader_definition(reader, id);
    switch (instruction_op(at)) {
    case SpvOpConstant: add_number(reader, text, at); break;
    case SpvOpConstantTrue: string_print(text, "true"); break;
    case SpvOpConstantFalse: string_print(text, "false"); break;
    case SpvOpConstantNull: string_print(text, "0"); break;
    case SPV_OP_CONSTANT_STRING: add_literal(reader, text, at, 2); break;
    case SpvOpSpecConstantOp: add_operation(reader, text, at, depth); break;
    case SpvOpVariable: {
        char *name = reader_name(reader, id, NO_MEMBER);
        string_print(text, "%s", *name ? name : "a variable");
        free(name);
        break;
    }
    default: add_identity(reader, text, id);
    }
}

void add_constant(InterfaceReader *reader, String *text, uint32_t id)
{
    add_operand(reader, text, id, 0);
}

char *default_value_new(InterfaceReader *reader, const uint32_t *constant)
{
    if (instruction_op(constant) != SpvOpSpecConstant)
        return format_new("%s",
                          instruction_op(constant) == SpvOpSpecConstantTrue ? "true" : "false");
    String text = {0};
    add_number(reader, &text, constant);
    return text.bytes;
}

/* Spells the operands from this word on, which the row's kinds describe. */
static char *operands_new(InterfaceReader *reader, const uint32_t *at, uint32_t index,
                          const uint8_t *kinds)
{
    String text = {0};
    string_print(&text, "%s", index < instruction_length(at) ? "" : "present");
    for (; index < instruction_length(at) && reader_spend(reader, 1); kinds += *kinds != 0) {
        string_print(&text, "%s", text.length ? " " : "");
        if (*kinds == OPERAND_STRING) {
            index = add_literal(reader, &text, at, index);
        } else if (*kinds == OPERAND_ID) {
            add_constant(reader, &text, at[index++]);
        } else if (*kinds > OPERAND_Op && !grammar_is_mask(*kinds)) {
            char *name = enumerant_new(*kinds, at[index++]);
            string_print(&text, "%s", name);
            free(name);
        } else {
            string_print(&text, "%" PRIu32, at[index++]);
        }
    }
    return text.bytes;
}

/* The decoration or mode is the instruction's word at this index. */
static void describe_one(InterfaceReader *reader, InterfacePart *part, OperandKind kind,
                         const uint32_t *at, uint32_t index)
{
    uint32_t value = word_at(at, index);
    bool is_size = kind == OPERAND_ExecutionMode && value == SpvExecutionModeLocalSizeId;
    char *trait = enumerant_new(kind, is_size ? SpvExecutionModeLocalSize : value);
    if (reader_spend(reader, TRAIT_WORK))
        part_set(part, trait,
                 operands_new(reader, at, index + 1, grammar_operands(grammar_find(kind, value))));
    free(trait);
}

static void describe_group(InterfaceReader *reader, InterfacePart *part, uint32_t group)
{
    for (const Annotation *a = annotation_first(reader, group, NO_MEMBER); a;
         a = annotation_next(reader, a)) {
        if (instruction_op(a->instruction) == SpvOpDecorate)
            describe_one(reader, part, OPERAND_Decoration, a->instruction, 2);
    }
}

void describe_annotations(InterfaceReader *reader, InterfacePart *part, uint32_t id,
                          uint32_t member)
{
    for (const Annotation *a = annotation_first(reader, id, member); a;
         a = annotation_next(reader, a)) {
        const uint32_t *at = a->instruction;
        switch (instruction_op(at)) {
        case SpvOpName:
        case SpvOpMemberName: break;
        case SpvOpGroupDecorate:
        case SpvOpGroupMemberDecorate: describe_group(reader, part, word_at(at, 1)); break;
        case SpvOpExecutionMode:
        case SpvOpExecutionModeId: describe_one(reader, part, OPERAND_ExecutionMode, at, 2); break;
        default: describe_one(reader, part, OPERAND_Decoration, at, member == NO_MEMBER ? 2 : 3);
        }
    }
}
