/* Finds the capabilities and extensions that an instruction needs, by reading its words against
 * SPIR-V's grammar: the opcode has a row there, and so has each operand that is an enumerant. Every
 * instruction comes here as it is written, so inline SPIR-V is no special case.
 *
 * A module repeats a few forms of instruction thousands of times, and a form that has been read
 * once can need nothing new. Two caches in the Emitter recognize such forms:
 *
 * - `enumerant_positions` says, by opcode, which word holds the first enumerant. An instruction
 *   that ends before that word, such as an OpLoad with no memory operands, has none.
 * - `enumerants_met` holds the instructions that have one enumerant, such as the Offset of an
 *   OpMemberDecorate. It is a direct-mapped cache: a collision overwrites.
 *
 * Debug builds read the instruction on a hit too, and assert that it needed nothing new. */
#include "back/spirv/emitter.h"
#include "back/spirv/operands.h"

/* The position for an opcode that never has an enumerant. Zero is for one not yet read. */
enum { NO_ENUMERANT = UINT8_MAX };

/* The first word has the opcode and the length. */
static uint64_t enumerant_key(uint32_t first_word, uint32_t enumerant)
{
    return (uint64_t)first_word << 32 | enumerant;
}

static uint64_t *cache_slot(Emitter *e, uint64_t key)
{
    return &e->enumerants_met[hash_combine((uint32_t)(key >> 32), (uint32_t)key) %
                              COUNT_OF(e->enumerants_met)];
}

static bool was_met(Emitter *e, uint64_t key)
{
    return *cache_slot(e, key) == key;
}

/* Nothing is cached after an error, so that an enumerant which the target lacks is reported at each
 * of its uses. */
static void note_met(Emitter *e, uint64_t key)
{
    if (!diag_failed(e->context))
        *cache_slot(e, key) = key;
}

/* A built-in or a dimension has several capabilities, and features.c picks one by the stage or by
 * the type of the image. */
static bool is_left_to_features(const Operand *operand)
{
    return operand->kind == OPERAND_BuiltIn || operand->kind == OPERAND_Dim;
}

/* Returns the word of the last enumerant that was looked up, or else the instruction's first. */
static const uint32_t *require_enumerants(Emitter *e, const GrammarRow *row,
                                          const uint32_t *instruction)
{
    const uint32_t *last = instruction;
    OperandReader reader = operands_begin(row, instruction);
    for (Operand operand; operands_next(&reader, &operand);) {
        if (!operand_is_enumerant(operand.kind) || is_left_to_features(&operand))
            continue;
        last = operand.words;
        if (!grammar_is_mask(operand.kind)) {
            require_row(e, grammar_find(operand.kind, *last));
            continue;
        }
        for (uint32_t rest = *last; rest; rest &= rest - 1)
            require_row(e, grammar_find(operand.kind, rest & (0 - rest)));
    }
    return last;
}

static uint8_t first_enumerant_position(const GrammarRow *row)
{
    const uint8_t *kinds = grammar_operands(row);
    for (uint32_t i = 0; kinds[i] != OPERAND_NONE; i++) {
        if (operand_is_enumerant(kinds[i]))
            return (uint8_t)(i + 1);
    }
    return NO_ENUMERANT;
}

static void read_instruction(Emitter *e, const uint32_t *instruction)
{
    uint32_t op = instruction_op(instruction);
    const GrammarRow *row = grammar_find(OPERAND_Op, op);
    require_row(e, row);
    uint8_t position = first_enumerant_position(row);
    if (op < COUNT_OF(e->enumerant_positions))
        e->enumerant_positions[op] = position;
    if (position != NO_ENUMERANT &&
        require_enumerants(e, row, instruction) == instruction + position)
        note_met(e, enumerant_key(instruction[0], instruction[position]));
}

static bool is_cached(Emitter *e, const uint32_t *instruction)
{
    uint32_t op = instruction_op(instruction);
    uint32_t position = op < COUNT_OF(e->enumerant_positions) ? e->enumerant_positions[op] : 0;
    return position && (position >= instruction_length(instruction) ||
                        was_met(e, enumerant_key(instruction[0], instruction[position])));
}

#ifndef NDEBUG
/* Checks a hit in the caches, by requiring the row and the enumerants of the instruction, which may
 * be null. After an error that would only repeat messages. */
static bool needs_nothing_new(Emitter *e, const GrammarRow *row, const uint32_t *instruction)
{
    if (diag_failed(e->context))
        return true;
    uint32_t before = e->capability_count + e->extensions.count;
    require_row(e, row);
    if (instruction && first_enumerant_position(row) != NO_ENUMERANT)
        require_enumerants(e, row, instruction);
    return e->capability_count + e->extensions.count == before && !diag_failed(e->context);
}
#endif

void require_instruction(Emitter *e, const uint32_t *instruction)
{
    if (is_cached(e, instruction))
        assert(needs_nothing_new(e, grammar_find(OPERAND_Op, instruction_op(instruction)),
                                 instruction));
    else
        read_instruction(e, instruction);
}

void require_glsl(Emitter *e, uint32_t op)
{
    /* No instruction has a length of zero, so this key is unlike those of require_instruction. */
    uint64_t key = enumerant_key(SpvOpExtInst, op);
    if (was_met(e, key)) {
        assert(needs_nothing_new(e, grammar_find(OPERAND_Glsl, op), NULL));
        return;
    }
    require_row(e, grammar_find(OPERAND_Glsl, op));
    note_met(e, key);
}
