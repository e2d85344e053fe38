/* Appends instructions to a module's sections, as emitter.h describes. Interning makes each type,
 * constant and string once: SPIR-V forbids most duplicate types. */
#include "back/spirv/emitter.h"

#include <string.h>

void push_words(Emitter *e, uint32_t count, const uint32_t *words)
{
    for (uint32_t i = 0; i < count; i++)
        push(e, words[i]);
}

static uint32_t string_words(size_t length)
{
    return (uint32_t)(length / 4 + 1);
}

static void write_string(uint32_t *words, const char *text, size_t length)
{
    for (; length >= 4; text += 4, length -= 4)
        *words++ = load_le32(text);
    uint32_t last = 0;
    while (length)
        last = last << 8 | (unsigned char)text[--length];
    *words = last;
}

void push_string(Emitter *e, const char *text, size_t length)
{
    VEC_RESERVE(e->context, &e->operands, mark(e) + string_words(length));
    write_string(e->operands.items + mark(e), text, length);
    e->operands.count += string_words(length);
}

/* As VEC_RESERVE, but the new memory is not cleared, since every word will be written. */
static void grow_section(Emitter *e, Words *section, uint32_t count)
{
    enum { FIRST_WORDS = 64 };
    section->capacity = MAX(2 * (section->count + count), FIRST_WORDS);
    uint32_t *items = arena_allocate_raw(e->context, section->capacity * sizeof *items);
    if (section->count)
        memcpy(items, section->items, section->count * sizeof *items);
    section->items = items;
}

/* Appends an instruction's first word, and returns where its `count` operands go. */
static inline uint32_t *add_instruction(Emitter *e, ModuleSection section, uint32_t op,
                                        uint32_t count)
{
    LIMIT_CHECK(e->context, INSTRUCTION_WORDS, count + 1, e->loc);
    Words *out = &e->sections[section];
    if (out->capacity - out->count <= count)
        grow_section(e, out, count + 1);
    uint32_t *instruction = out->items + out->count;
    out->count += count + 1;
    instruction[0] = (count + 1) << 16 | op;
    return instruction + 1;
}

void put_words(Emitter *e, ModuleSection section, uint32_t op, uint32_t count,
               const uint32_t *words)
{
    uint32_t *operands = add_instruction(e, section, op, count);
    for (size_t i = 0; i < count; i++)
        operands[i] = words[i];
    /* These two sections are the list of requirements, which is complete when they are written. */
    if (section != SECTION_CAPABILITIES && section != SECTION_EXTENSIONS)
        require_instruction(e, operands - 1);
}

void put_name(Emitter *e, uint32_t op, uint32_t count, const uint32_t *target, const Name *name)
{
    /* Names past this are cut, so that a generated one cannot overflow its instruction. */
    enum { LONGEST_NAME = 1024 };
    if (!name || e->options->debug.strip_names)
        return;
    size_t length = MIN(name->length, LONGEST_NAME);
    uint32_t *operands = add_instruction(e, SECTION_NAMES, op, count + string_words(length));
    for (uint32_t i = 0; i < count; i++)
        operands[i] = target[i];
    write_string(operands + count, name->text, length);
}

void put(Emitter *e, ModuleSection section, uint32_t op, uint32_t start)
{
    put_words(e, section, op, mark(e) - start, e->operands.items + start);
    e->operands.count = start;
}

typedef struct {
    uint32_t op, count;
    const uint32_t *operands;
    Id id;
} InternedInstruction;

static bool is_same_instruction(const void *item, const void *key)
{
    const InternedInstruction *a = item;
    const InternedInstruction *b = key;
    return a->op == b->op && a->count == b->count &&
           !memcmp(a->operands, b->operands, a->count * sizeof(uint32_t));
}

Id put_interned(Emitter *e, ModuleSection section, uint32_t op, uint32_t start,
                uint32_t result_index)
{
    InternedInstruction key = {op, mark(e) - start, e->operands.items + start, 0};
    size_t size = key.count * sizeof(uint32_t);
    uint32_t hash = hash_combine(hash_bytes(key.operands, size), op);
    const InternedInstruction *earlier = set_find(&e->interned, hash, is_same_instruction, &key);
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
