/* Expands grammar.def into tables, and finds a row by binary search. */
#include "back/ir/grammar.h"

#define O(kind) OPERAND_##kind
#define LIST(...) __VA_ARGS__

enum {
#define EXTENSION(name) EXTENSION_##name,
#include "back/ir/grammar.def"
#undef EXTENSION
    EXTENSION_NONE
};

/* The rows are sorted by kind, then by value. These keys are kept apart from the rows, so that a
 * search touches little memory. */
static const uint8_t kinds[] = {
#define ROW(kind, ...) OPERAND_##kind,
#include "back/ir/grammar.def"
#undef ROW
};

static const uint32_t values[] = {
#define ROW(kind, value, ...) value,
#include "back/ir/grammar.def"
#undef ROW
};

static const GrammarRow rows[] = {
#define NEVER GRAMMAR_NEVER
#define ROW(kind, value, name, version, extension, capabilities, operands) \
    {{LIST operands, OPERAND_NONE}, EXTENSION_##extension, {LIST capabilities}, version},
#include "back/ir/grammar.def"
#undef ROW
};

/* The explicit zero makes the C compiler report a name that fills its room. */
static const char names[][68] = {
#define ROW(kind, value, name, ...) #name "\0",
#include "back/ir/grammar.def"
#undef ROW
};

static const bool masks[OPERAND_KIND_COUNT] = {
#define KIND(name, is_mask) [OPERAND_##name] = (is_mask),
#include "back/ir/grammar.def"
#undef KIND
};

static const char *const extensions[] = {
#define EXTENSION(name) #name,
#include "back/ir/grammar.def"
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
    return names[row - rows];
}

const char *grammar_extension(const GrammarRow *row)
{
    return grammar_extension_at(row->extension);
}

const uint8_t *grammar_operands(const GrammarRow *row)
{
    static const uint8_t none = OPERAND_NONE;
    return row ? row->operands : &none;
}

bool grammar_is_mask(OperandKind kind)
{
    return masks[kind];
}

const char *grammar_extension_at(uint32_t index)
{
    return index < COUNT_OF(extensions) ? extensions[index] : NULL;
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
