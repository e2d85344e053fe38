/* Puts a function's blocks in structured order: each construct's blocks come before its merge
 * block, and a loop's body before its continue target. A wave always runs the lowest block at which
 * lanes wait, so in this order lanes reconverge as early as SPIR-V's maximal reconvergence says. */
#include "runner/machine/decoding.h"

static bool ends_block(uint32_t op)
{
    return (op >= SpvOpBranch && op <= SpvOpUnreachable) || op == SpvOpTerminateInvocation;
}

/* The words of one case of a switch: its literal and its label. */
static uint32_t case_length(Decoder *decoder, const uint32_t *terminator)
{
    const RunType *selector = load_id(decoder->loader, terminator, 1)->type;
    load_require(decoder->loader, terminator,
                 selector && selector->op == SpvOpTypeInt && instruction_length(terminator) >= 3);
    return selector->rows + 1;
}

uint32_t decode_target_count(Decoder *decoder, const uint32_t *terminator)
{
    switch (instruction_op(terminator)) {
    case SpvOpBranch: return 1;
    case SpvOpBranchConditional: return 2;
    case SpvOpSwitch:
        return 1 + (instruction_length(terminator) - 3) / case_length(decoder, terminator);
    default: return 0;
    }
}

uint32_t decode_target_word(Decoder *decoder, const uint32_t *terminator, uint32_t target)
{
    if (instruction_op(terminator) == SpvOpSwitch)
        return 2 + target * case_length(decoder, terminator);
    return instruction_op(terminator) == SpvOpBranch ? 1 : 2 + target;
}

uint32_t decode_block_at(Decoder *decoder, const uint32_t *instruction, uint32_t index)
{
    const struct DecoderState *state = decoder->state;
    const RunId *label = load_id(decoder->loader, instruction, index);
    uint32_t block = state->ids[instruction[index]].block - 1;
    load_require(decoder->loader, instruction,
                 block < state->block_count && state->blocks[block].label == label->words);
    return block;
}

static void find_blocks(Decoder *decoder, const uint32_t *at)
{
    struct DecoderState *state = decoder->state;
    const uint32_t *end = decoder->program->module.end;
    RunBlock *open = NULL;
    uint32_t room = 0;
    state->blocks = NULL;
    state->block_count = 0;
    for (; at < end && instruction_op(at) != SpvOpFunctionEnd; at += instruction_length(at)) {
        uint32_t op = instruction_op(at);
        if (op == SpvOpLabel) {
            if (open)
                break;
            state->blocks = decode_grow(decoder, state->blocks, &room, state->block_count + 1,
                                        sizeof(RunBlock));
            open = &state->blocks[state->block_count++];
            open->label = at;
            state->ids[at[1]].block = state->block_count;
        } else if (open && (op == SpvOpLoopMerge || op == SpvOpSelectionMerge)) {
            open->merge = at;
        } else if (open && ends_block(op)) {
            open->terminator = at;
            open = NULL;
        }
    }
    if (at == end)
        load_refuse(decoder->loader, "the module is damaged: it ends inside a function");
    if (open)
        load_require(decoder->loader, open->label, false);
}

/* A block's successors, counting first its merge block and continue target. What a depth-first
 * search visits first comes last in reverse postorder. False past the last. */
static bool find_successor(Decoder *decoder, const RunBlock *block, uint32_t index, uint32_t *found)
{
    uint32_t declared = !block->merge ? 0 : instruction_op(block->merge) == SpvOpLoopMerge ? 2 : 1;
    if (index < declared) {
        *found = decode_block_at(decoder, block->merge, 1 + index);
        return true;
    }
    uint32_t count = decode_target_count(decoder, block->terminator);
    if (index - declared >= count)
        return false;
    uint32_t word = decode_target_word(decoder, block->terminator, count - 1 - (index - declared));
    *found = decode_block_at(decoder, block->terminator, word);
    return true;
}

static void sort_blocks(Decoder *decoder)
{
    struct DecoderState *state = decoder->state;
    uint32_t count = state->block_count, first = count, depth = 1;
    RunBlock *sorted = load_allocate(decoder->loader, count, sizeof *sorted);
    uint32_t *stack = load_allocate(decoder->loader, count, sizeof *stack);
    /* How many successors of each block have been tried, plus one once it is on the stack. */
    uint32_t *tried = load_allocate(decoder->loader, count, sizeof *tried);
    tried[0] = 1;
    while (depth) {
        uint32_t block = stack[depth - 1], next;
        if (!find_successor(decoder, &state->blocks[block], tried[block]++ - 1, &next)) {
            sorted[--first] = state->blocks[block];
            depth--;
        } else if (!tried[next]) {
            tried[next] = 1;
            stack[depth++] = next;
        }
    }
    state->blocks = sorted + first;
    state->block_count = count - first;
    for (uint32_t i = 0; i < state->block_count; i++)
        state->ids[state->blocks[i].label[1]].block = i + 1;
}

/* Goes backwards, with a stack of the back edges that span the block in hand. */
static void find_loop_ends(Decoder *decoder)
{
    struct DecoderState *state = decoder->state;
    struct {
        uint32_t header, end;
    } *loops = load_allocate(decoder->loader, state->block_count, sizeof *loops);
    uint32_t depth = 0;
    for (uint32_t i = state->block_count; i-- > 0;) {
        const uint32_t *terminator = state->blocks[i].terminator;
        while (depth && loops[depth - 1].header > i)
            depth--;
        uint32_t header = UINT32_MAX;
        for (uint32_t k = decode_target_count(decoder, terminator); k-- > 0;) {
            uint32_t target =
                decode_block_at(decoder, terminator, decode_target_word(decoder, terminator, k));
            header = MIN(header, target);
        }
        if (header <= i) {
            loops[depth].header = header;
            loops[depth++].end = i;
        }
        state->blocks[i].loop_end = depth ? loops[depth - 1].end : UINT32_MAX;
    }
}

static void note_use(Decoder *decoder, uint32_t id, uint32_t block)
{
    DecodedId *ids = decoder->state->ids;
    if (id < decoder->program->module.bound)
        ids[id].last_use = MAX(ids[id].last_use, block);
}

/* A literal that looks like an id counts as a use, which costs at worst a copy. A phi uses each
 * value at the end of the block that the value comes from. */
static void find_last_uses(Decoder *decoder)
{
    struct DecoderState *state = decoder->state;
    for (uint32_t i = 0; i < state->block_count; i++) {
        const RunBlock *block = &state->blocks[i];
        for (const uint32_t *at = block->label; at <= block->terminator;
             at += instruction_length(at)) {
            for (uint32_t word = 1; word < instruction_length(at); word++)
                note_use(decoder, at[word], i);
            for (uint32_t word = 4; instruction_op(at) == SpvOpPhi && word < instruction_length(at);
                 word += 2) {
                load_id(decoder->loader, at, word);
                note_use(decoder, at[word - 1], state->ids[at[word]].block - 1);
            }
        }
    }
}

void decode_order_blocks(Decoder *decoder, const uint32_t *first_label)
{
    find_blocks(decoder, first_label);
    sort_blocks(decoder);
    find_loop_ends(decoder);
    find_last_uses(decoder);
}
