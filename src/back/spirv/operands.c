/* Steps through the operands of an instruction's words. The opcode's row of the grammar gives their
 * kinds, and the last kind may repeat. An enumerant may bring operands of its own, as the Offset
 * decoration brings a number, and those are queued to be read next. */
#include "back/spirv/operands.h"

bool operand_is_enumerant(OperandKind kind)
{
    switch (kind) {
#define KIND(name, is_mask) case OPERAND_##name:
#include "back/ir/grammar.def"
#undef KIND
        return kind != OPERAND_Op;
    default: return false;
    }
}

OperandReader operands_begin(const GrammarRow *row, const uint32_t *instruction)
{
    return (OperandReader){.next = instruction + 1,
                           .end = instruction + instruction_length(instruction),
                           .kinds = grammar_operands(row),
                           .case_words = 1,
                           .last_kind = OPERAND_WORD};
}

static void expect_kind(OperandReader *r, uint8_t kind)
{
    if (r->waiting_count < COUNT_OF(r->waiting))
        r->waiting[r->waiting_count++] = kind;
}

static void expect_parameters(OperandReader *r, OperandKind kind, uint32_t value)
{
    const GrammarRow *row = grammar_find(kind, value);
    for (const uint8_t *parameter = grammar_operands(row); *parameter; parameter++)
        expect_kind(r, *parameter);
    /* The parameters of an unknown enumerant are unknown too, so the rest is read as plain
     * words. */
    if (!row)
        r->last_kind = OPERAND_WORD;
}

/* An OpSpecConstantOp goes on with the operands of the instruction that it names. */
static void expect_operation(OperandReader *r, uint32_t op)
{
    const uint8_t *kinds = grammar_operands(grammar_find(OPERAND_Op, op));
    r->last_kind = OPERAND_WORD;
    if (kinds[0] == OPERAND_TYPE && kinds[1] == OPERAND_RESULT)
        r->kinds = kinds + 2;
}

static OperandKind take_kind(OperandReader *r)
{
    if (r->waiting_taken < r->waiting_count)
        return (OperandKind)r->waiting[r->waiting_taken++];
    r->waiting_taken = r->waiting_count = 0;
    if (*r->kinds)
        r->last_kind = *r->kinds++;
    return (OperandKind)r->last_kind;
}

/* A string ends in the first word whose top byte is zero. */
static uint32_t string_words(const OperandReader *r)
{
    const uint32_t *last = r->next;
    while (last + 1 < r->end && *last >> 24)
        last++;
    return (uint32_t)(last - r->next) + 1;
}

bool operands_next(OperandReader *r, Operand *operand)
{
    if (r->next >= r->end)
        return false;
    OperandKind kind = take_kind(r);
    uint32_t count = 1;
    if (kind == OPERAND_STRING) {
        count = string_words(r);
    } else if (kind == OPERAND_NUMBER) {
        count = (uint32_t)(r->end - r->next);
    } else if (kind == OPERAND_CASE) {
        count = r->case_words;
        expect_kind(r, OPERAND_ID);
    } else if (kind == OPERAND_Op) {
        expect_operation(r, *r->next);
    } else if (grammar_is_mask(kind)) {
        for (uint32_t rest = *r->next; rest; rest &= rest - 1)
            expect_parameters(r, kind, rest & (0 - rest));
    } else if (operand_is_enumerant(kind)) {
        expect_parameters(r, kind, *r->next);
    }
    *operand = (Operand){kind, r->next, count};
    r->next += count;
    return true;
}
