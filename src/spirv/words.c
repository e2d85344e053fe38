/* Putting instructions into a module's sections. */
#include "spirv/emitter.h"

#include <string.h>

void push_words(Emitter *e, uint32_t count, const uint32_t *words)
{
    for (uint32_t i = 0; i < count; i++)
        push(e, words[i]);
}

void push_string(Emitter *e, const char *text, size_t length)
{
    for (size_t start = 0; start <= length; start += 4) {
        uint32_t word = 0;
        for (size_t i = 0; i < 4 && start + i < length; i++)
            word |= (uint32_t)(unsigned char)text[start + i] << 8 * i;
        push(e, word);
    }
}

void put_words(Emitter *e, Section section, uint32_t op, uint32_t count, const uint32_t *words)
{
    LIMIT_CHECK(e->context, INSTRUCTION_WORDS, count + 1, e->loc);
    Words *out = &e->sections[section];
    VEC_RESERVE(e->context, out, out->count + count + 1);
    uint32_t *instruction = out->items + out->count;
    out->count += count + 1;
    instruction[0] = (count + 1) << 16 | op;
    for (uint32_t i = 0; i < count; i++)
        instruction[i + 1] = words[i];
    bool is_plain = op < COUNT_OF(e->plain_counts) && count < e->plain_counts[op];
    if (section > SECTION_EXTENSIONS && !is_plain)
        require_instruction(e, instruction);
}

void put(Emitter *e, Section section, uint32_t op, uint32_t start)
{
    put_words(e, section, op, mark(e) - start, e->operands.items + start);
    e->operands.count = start;
}

typedef struct {
    uint32_t op, count;
    const uint32_t *operands;
    Id id;
} Interned;

static bool is_same_instruction(const void *item, const void *key)
{
    const Interned *a = item;
    const Interned *b = key;
    return a->op == b->op && a->count == b->count &&
           !memcmp(a->operands, b->operands, a->count * sizeof(uint32_t));
}

Id put_interned(Emitter *e, Section section, uint32_t op, uint32_t start, uint32_t result_index)
{
    Interned key = {op, mark(e) - start, e->operands.items + start, 0};
    size_t size = key.count * sizeof(uint32_t);
    uint32_t hash = hash_combine(hash_bytes(key.operands, size), op);
    const Interned *earlier = set_find(&e->interned, hash, is_same_instruction, &key);
    if (earlier) {
        e->operands.count = start;
        return earlier->id;
    }
    key.operands = arena_copy(e->context, key.operands, size);
    key.id = e->operands.items[start + result_index] = new_id(e);
    set_add(e->context, &e->interned, hash, arena_copy(e->context, &key, sizeof key));
    put(e, section, op, start);
    return key.id;
}
