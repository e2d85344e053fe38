/* Mutates a module by operands and instructions, so that it often gets past the reader. */
#include "../unit/random.h"
#include "base/common.h"

#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

enum { MOST_WORDS = 1 << 14, GENERATOR_WORD = 2, BOUND_WORD = 3, HEADER_WORDS = 5 };

typedef struct {
    uint64_t random;
    uint32_t words[MOST_WORDS], count, room;
    uint32_t starts[MOST_WORDS], instruction_count;
} ModuleMutator;

static uint32_t length_at(const ModuleMutator *m, uint32_t at)
{
    return m->words[at] >> 16;
}

static uint32_t opcode_at(const ModuleMutator *m, uint32_t at)
{
    return m->words[at] & 0xFFFF;
}

static void find_instructions(ModuleMutator *m)
{
    m->instruction_count = 0;
    for (uint32_t at = HEADER_WORDS; at < m->count; at += length_at(m, at)) {
        if (length_at(m, at) == 0 || length_at(m, at) > m->count - at)
            break;
        m->starts[m->instruction_count++] = at;
    }
}

static uint32_t any_instruction(ModuleMutator *m)
{
    return m->starts[below(&m->random, m->instruction_count)];
}

/* One with the same opcode, if a few tries find one. */
static uint32_t similar_instruction(ModuleMutator *m, uint32_t at)
{
    uint32_t other = any_instruction(m);
    for (int i = 0; i < 32 && (other == at || opcode_at(m, other) != opcode_at(m, at)); i++)
        other = any_instruction(m);
    return other;
}

static uint32_t new_operand(ModuleMutator *m, uint32_t at, uint32_t index)
{
    static const uint32_t edges[] = {0,          1,          2,          3,          4,
                                     8,          16,         32,         64,         255,
                                     1024,       0xFFFF,     0x10000,    0x3FFFFFFF, 0x40000000,
                                     0x7F800000, 0x7FC00000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
    uint32_t old = m->words[at + index], other = similar_instruction(m, at);
    switch (below(&m->random, 8)) {
    case 0:
    case 1: return edges[below(&m->random, COUNT_OF(edges))];
    case 2: return old + below(&m->random, 9) - 4;
    case 3: return old ^ 1U << below(&m->random, 32);
    case 4:
    case 5: return below(&m->random, MAX(m->words[BOUND_WORD], 1));
    default: return m->words[other + MIN(index, length_at(m, other) - 1)];
    }
}

/* Opcodes with like operands have numbers that are close. */
static uint32_t new_opcode(ModuleMutator *m, uint32_t at)
{
    switch (below(&m->random, 4)) {
    case 0: return opcode_at(m, any_instruction(m));
    case 1: return below(&m->random, 410);
    default: return (opcode_at(m, at) + below(&m->random, 17) - 8) & 0xFFFF;
    }
}

/* Replaces `removed` words at `at` with `added` others, and returns whether there was room. */
static bool splice(ModuleMutator *m, uint32_t at, uint32_t removed, const uint32_t *words,
                   uint32_t added)
{
    static uint32_t copy[MOST_WORDS];
    if (m->count - removed + added > m->room)
        return false;
    memcpy(copy, words, added * sizeof *words);
    memmove(m->words + at + added, m->words + at + removed,
            (m->count - at - removed) * sizeof *words);
    memcpy(m->words + at, copy, added * sizeof *words);
    m->count += added - removed;
    return true;
}

static void change_length(ModuleMutator *m, uint32_t at)
{
    uint32_t length = length_at(m, at);
    if (length > 1 && below(&m->random, 2)) {
        splice(m, at + length - 1, 1, m->words, 0);
        m->words[at] -= 1 << 16;
    } else {
        uint32_t operand = new_operand(m, at, length - 1);
        if (splice(m, at + length, 0, &operand, 1))
            m->words[at] += 1 << 16;
    }
}

static void mutate(ModuleMutator *m)
{
    uint32_t at = any_instruction(m), length = length_at(m, at);
    uint32_t other = any_instruction(m), index = length > 1 ? 1 + below(&m->random, length - 1) : 0;
    switch (below(&m->random, 16)) {
    case 0: m->words[GENERATOR_WORD] = below(&m->random, 1 << 30); break;
    case 1: splice(m, at, length, m->words, 0); break;
    case 2: splice(m, at, 0, m->words + other, length_at(m, other)); break;
    case 3: change_length(m, at); break;
    case 4:
    case 5:
    case 6: m->words[at] = length << 16 | new_opcode(m, at); break;
    default: m->words[at + index] = new_operand(m, at, index);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    static ModuleMutator mutator;
    ModuleMutator *m = &mutator;
    m->random = seed;
    m->room = (uint32_t)MIN(most / 4, MOST_WORDS);
    m->count = (uint32_t)MIN(size / 4, m->room);
    memcpy(m->words, data, m->count * sizeof *m->words);
    find_instructions(m);
    if (m->instruction_count == 0 || below(&m->random, 16) == 0)
        return LLVMFuzzerMutate(data, size, most);
    mutate(m);
    memcpy(data, m->words, m->count * sizeof *m->words);
    return m->count * sizeof *m->words;
}
