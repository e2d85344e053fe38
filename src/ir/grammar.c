/* The tables of grammar.def. They hold offsets, not pointers, so the loader has nothing to do. */
#include "ir/grammar.h"

typedef struct {
    char NONE[1];
#define EXTENSION(name) char name[sizeof #name];
#define ROW(kind, value, name, ...) char kind##_##value[sizeof #name];
#include "ir/grammar.def"
#undef EXTENSION
#undef ROW
} Names;

static const Names names = {
    "",
#define EXTENSION(name) #name,
#define ROW(kind, value, name, ...) #name,
#include "ir/grammar.def"
#undef EXTENSION
#undef ROW
};

#define O(kind) OPERAND_##kind
#define LIST(...) __VA_ARGS__

typedef struct {
#define ROW(kind, value, name, version, extension, capabilities, operands) \
    uint8_t kind##_##value[sizeof((uint8_t[]){LIST operands}) + 1];
#include "ir/grammar.def"
#undef ROW
} OperandLists;

static const OperandLists operand_lists = {
#define ROW(kind, value, name, version, extension, capabilities, operands) {LIST operands},
#include "ir/grammar.def"
#undef ROW
};

_Static_assert(MAX(sizeof names, sizeof operand_lists) <= UINT16_MAX,
               "a row's offsets are 16 bits");

/* Sorted by kind, then by value. These two lie apart from the rows, so that a search touches little
 * memory. */
static const uint8_t kinds[] = {
#define ROW(kind, ...) OPERAND_##kind,
#include "ir/grammar.def"
#undef ROW
};

static const uint32_t values[] = {
#define ROW(kind, value, ...) value,
#include "ir/grammar.def"
#undef ROW
};

static const GrammarRow rows[] = {
#define NEVER GRAMMAR_NEVER
#define ROW(kind, value, name, version, extension, capabilities, operands) \
    {offsetof(Names, kind##_##value),                                      \
     offsetof(Names, extension),                                           \
     offsetof(OperandLists, kind##_##value),                               \
     {LIST capabilities},                                                  \
     version},
#include "ir/grammar.def"
#undef ROW
};

static const bool masks[OPERAND_KIND_COUNT] = {
#define KIND(name, is_mask) [OPERAND_##name] = (is_mask),
#include "ir/grammar.def"
#undef KIND
};

static const uint16_t extensions[] = {
#define EXTENSION(name) offsetof(Names, name),
#include "ir/grammar.def"
#undef EXTENSION
};

static uint64_t key_of(uint32_t kind, uint32_t value)
{
    return (uint64_t)kind << 32 | value;
}

const GrammarRow *grammar_find(OperandKind kind, uint32_t value)
{
    uint64_t key = key_of(kind, value);
    size_t at = 0;
    for (size_t count = COUNT_OF(rows); count > 1; count -= count / 2) {
        size_t middle = at + count / 2;
        at = key_of(kinds[middle], values[middle]) <= key ? middle : at;
    }
    return key_of(kinds[at], values[at]) == key ? &rows[at] : NULL;
}

const char *grammar_name(const GrammarRow *row)
{
    return (const char *)&names + row->name;
}

const char *grammar_extension(const GrammarRow *row)
{
    return row->extension ? (const char *)&names + row->extension : NULL;
}

const uint8_t *grammar_operands(const GrammarRow *row)
{
    static const uint8_t none = OPERAND_NONE;
    return row ? (const uint8_t *)&operand_lists + row->operands : &none;
}

bool grammar_is_mask(OperandKind kind)
{
    return masks[kind];
}

const char *grammar_extension_at(uint32_t index)
{
    return index < COUNT_OF(extensions) ? (const char *)&names + extensions[index] : NULL;
}

const char *spirv_enumerant_name(OperandKind kind, uint32_t value)
{
    const GrammarRow *row = grammar_find(kind, value);
    return row ? grammar_name(row) : NULL;
}

const char *spirv_op_name(uint32_t op)
{
    return spirv_enumerant_name(OPERAND_Op, op);
}

const char *spirv_glsl_name(uint32_t op)
{
    return spirv_enumerant_name(OPERAND_Glsl, op);
}
