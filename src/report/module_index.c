/* Builds a ModuleIndex in two passes. Definitions are read first, because the names and decorations
 * that refer to them come earlier in a module. */
#include "report/module_index.h"

#include "base/byte_order.h"

uint32_t instruction_word(const uint32_t *instruction, uint32_t at)
{
    return at < instruction_length(instruction) ? instruction[at] : 0;
}

static IndexedId *find(const ModuleIndex *index, uint32_t id)
{
    return &index->ids[id < index->bound ? id : 0];
}

const IndexedId *indexed_operand(const ModuleIndex *index, const uint32_t *instruction, uint32_t at)
{
    return find(index, instruction_word(instruction, at));
}

const IndexedId *indexed_type(const ModuleIndex *index, const uint32_t *instruction, uint32_t at)
{
    return find(index, indexed_operand(index, instruction, at)->type);
}

static void define(Context *context, const ModuleIndex *index, const uint32_t *instruction)
{
    const uint8_t *kinds = grammar_operands(grammar_find(OPERAND_Op, instruction_op(instruction)));
    bool has_type = kinds[0] == OPERAND_TYPE;
    if (kinds[has_type] != OPERAND_RESULT)
        return;
    IndexedId *id = find(index, instruction_word(instruction, 1 + has_type));
    if (id == index->ids)
        return;
    id->words = instruction;
    id->type = has_type ? instruction[1] : 0;
    if (instruction_op(instruction) == SpvOpTypeStruct)
        id->members = NEW_ARRAY(context, IndexedMember, instruction_length(instruction) - 2);
}

const char *instruction_string(Context *context, const uint32_t *instruction, uint32_t at)
{
    if (!HOST_IS_BIG_ENDIAN)
        return (const char *)(instruction + at);
    uint32_t count = instruction_length(instruction) - at;
    return copy_le(NEW_ARRAY(context, uint32_t, count), instruction + at, count, sizeof(uint32_t));
}

static void describe_member(Context *context, IndexedMember *member, const uint32_t *instruction)
{
    if (instruction_op(instruction) == SpvOpMemberName)
        member->name = instruction_string(context, instruction, 3);
    else if (instruction[3] == SpvDecorationOffset)
        member->offset = instruction_word(instruction, 4);
    else if (instruction[3] == SpvDecorationMatrixStride)
        member->matrix_stride = instruction_word(instruction, 4);
    else if (instruction[3] == SpvDecorationRowMajor)
        member->is_row_major = true;
}

static void describe(Context *context, const ModuleIndex *index, const uint32_t *instruction)
{
    IndexedId *id = find(index, instruction_word(instruction, 1));
    switch (instruction_op(instruction)) {
    case SpvOpName: id->name = instruction_string(context, instruction, 2); break;
    case SpvOpDecorate:
        id->is_block |= instruction[2] == SpvDecorationBlock;
        id->is_buffer_block |= instruction[2] == SpvDecorationBufferBlock;
        id->is_non_readable |= instruction[2] == SpvDecorationNonReadable;
        id->is_non_writable |= instruction[2] == SpvDecorationNonWritable;
        if (instruction[2] == SpvDecorationArrayStride)
            id->array_stride = instruction_word(instruction, 3);
        break;
    case SpvOpMemberName:
    case SpvOpMemberDecorate:
        if (id->members && instruction[2] < instruction_length(id->words) - 2)
            describe_member(context, &id->members[instruction[2]], instruction);
        break;
    default: break;
    }
}

ModuleIndex module_index(Context *context, const Words *words)
{
    enum { BOUND_WORD = 3 };
    static const uint32_t nothing = SpvOpNop;
    ModuleIndex index = {.words = words, .bound = words->items[BOUND_WORD]};
    index.ids = NEW_ARRAY(context, IndexedId, index.bound);
    for (uint32_t id = 0; id < index.bound; id++)
        index.ids[id].words = &nothing;
    for (const uint32_t *in = first_instruction(words); in; in = next_instruction(words, in))
        define(context, &index, in);
    for (const uint32_t *in = first_instruction(words); in; in = next_instruction(words, in)) {
        if (instruction_op(in) == SpvOpFunction)
            break;
        describe(context, &index, in);
    }
    return index;
}
