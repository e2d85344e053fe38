/* Checks that words are a module, and indexes what defines and what annotates each id. */

#include "programs/cli/compare/interface/reader.h"

#include <stdlib.h>
#include <string.h>

/* Types that share members unfold into a tree that may be vastly larger than the module. */
enum { LEAST_WORK = 1 << 24, WORK_PER_WORD = 256 };

const char interface_too_large[] = "its interface is too large to compare";

bool reader_spend(InterfaceReader *reader, uint64_t work)
{
    if (work > reader->work_left && !reader->problem)
        reader->problem = interface_too_large;
    reader->work_left -= MIN(work, reader->work_left);
    return !reader->problem;
}

static void annotate(InterfaceReader *reader, uint32_t target, uint32_t member, const uint32_t *at)
{
    reader->annotations =
        grow_array(reader->annotations, reader->annotation_count, sizeof *reader->annotations);
    reader->annotations[reader->annotation_count++] = (Annotation){target, member, at};
}

static void index_annotation(InterfaceReader *reader, const uint32_t *at)
{
    switch (instruction_op(at)) {
    case SpvOpName:
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: annotate(reader, word_at(at, 1), NO_MEMBER, at); break;
    case SpvOpMemberName:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString: annotate(reader, word_at(at, 1), word_at(at, 2), at); break;
    case SpvOpGroupDecorate:
        for (uint32_t i = 2; i < instruction_length(at); i++)
            annotate(reader, at[i], NO_MEMBER, at);
        break;
    case SpvOpGroupMemberDecorate:
        for (uint32_t i = 2; i + 1 < instruction_length(at); i += 2)
            annotate(reader, at[i], at[i + 1], at);
        break;
    default: break;
    }
}

static void index_definition(InterfaceReader *reader, const uint32_t *at, uint32_t bound)
{
    const uint8_t *kinds = grammar_operands(grammar_find(OPERAND_Op, instruction_op(at)));
    uint32_t index = kinds[0] == OPERAND_TYPE ? 2 : 1, id = word_at(at, index);
    if (kinds[index - 1] != OPERAND_RESULT)
        return;
    if (!id || id >= bound || hash_map_get(&reader->definitions, id))
        reader->problem = "an id is out of range, or is defined twice";
    hash_map_put(&reader->definitions, id, (uint64_t)(at - reader->first) + 1);
}

static uint64_t annotation_key(const Annotation *annotation)
{
    return (uint64_t)annotation->target << 32 | annotation->member;
}

static int order_annotations(const void *left, const void *right)
{
    const Annotation *a = left, *b = right;
    if (annotation_key(a) != annotation_key(b))
        return annotation_key(a) < annotation_key(b) ? -1 : 1;
    return (a->instruction > b->instruction) - (a->instruction < b->instruction);
}

void reader_start(InterfaceReader *reader, const uint32_t *words, size_t word_count)
{
    *reader = (InterfaceReader){.work_left = LEAST_WORK + (uint64_t)word_count * WORK_PER_WORD};
    if (word_count < MODULE_HEADER_WORDS || words[0] != SpvMagicNumber) {
        reader->problem = "it is not SPIR-V";
        return;
    }
    reader->first = words + MODULE_HEADER_WORDS;
    reader->end = words + word_count;
    bool has_model = false, is_in_function = false;
    for (const uint32_t *at = reader->first; at < reader->end; at += instruction_length(at)) {
        uint32_t op = instruction_op(at);
        if (!instruction_length(at) || instruction_length(at) > (size_t)(reader->end - at)) {
            reader->problem = "an instruction is cut short";
            return;
        }
        has_model |= op == SpvOpMemoryModel;
        is_in_function = op == SpvOpFunction || (is_in_function && op != SpvOpFunctionEnd);
        index_definition(reader, at, words[3]);
        index_annotation(reader, at);
    }
    if (!has_model || is_in_function)
        reader->problem = "it is cut short";
    if (reader->annotations)
        qsort(reader->annotations, reader->annotation_count, sizeof(Annotation), order_annotations);
}

void reader_free(InterfaceReader *reader)
{
    hash_map_free(&reader->definitions);
    hash_map_free(&reader->expanded);
    free(reader->annotations);
}

const uint32_t *reader_definition(InterfaceReader *reader, uint32_t id)
{
    static const uint32_t nothing[] = {1 << 16 | SpvOpNop};
    uint64_t distance = id ? hash_map_get(&reader->definitions, id) : 0;
    if (!distance && !reader->problem)
        reader->problem = "it uses an id that nothing defines";
    return distance ? reader->first + distance - 1 : nothing;
}

static const Annotation *annotation_at(InterfaceReader *reader, size_t index, uint64_t key)
{
    bool is_found =
        index < reader->annotation_count && annotation_key(&reader->annotations[index]) == key;
    return is_found && reader_spend(reader, 1) ? &reader->annotations[index] : NULL;
}

const Annotation *annotation_first(InterfaceReader *reader, uint32_t id, uint32_t member)
{
    uint64_t key = annotation_key(&(Annotation){id, member, NULL});
    size_t low = 0, high = reader->annotation_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (annotation_key(&reader->annotations[middle]) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return annotation_at(reader, low, key);
}

const Annotation *annotation_next(InterfaceReader *reader, const Annotation *annotation)
{
    return annotation_at(reader, (size_t)(annotation - reader->annotations) + 1,
                         annotation_key(annotation));
}

uint32_t add_literal(InterfaceReader *reader, String *text, const uint32_t *instruction,
                     uint32_t index)
{
    String bytes = {0};
    for (char byte; (byte = (char)(word_at(instruction, index + (uint32_t)bytes.length / 4) >>
                                   bytes.length % 4 * 8)) != '\0';)
        string_add(&bytes, &byte, 1);
    string_add_printable(text, string_text(&bytes), "");
    reader_spend(reader, bytes.length);
    index += (uint32_t)bytes.length / 4 + 1;
    string_free(&bytes);
    return index;
}

char *reader_name(InterfaceReader *reader, uint32_t id, uint32_t member)
{
    String name = {0};
    string_add(&name, "", 0);
    for (const Annotation *a = annotation_first(reader, id, member); a && !name.length;
         a = annotation_next(reader, a)) {
        uint32_t op = instruction_op(a->instruction);
        if (op == SpvOpName || op == SpvOpMemberName)
            add_literal(reader, &name, a->instruction, op == SpvOpName ? 2 : 3);
    }
    return name.bytes;
}
