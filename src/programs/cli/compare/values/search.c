/* Chooses inputs that reach more of the code, as a fuzzer does. It tries each style of seed, keeps
 * the seeds that entered a new block, and then varies those. A test such as `mode == 77` is seldom
 * passed by chance, so a new seed also favours a number that the modules compare something with. */

#include "base/module_words.h"
#include "programs/cli/compare/values/contest.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_RUNS = 2 * SEED_STYLE_COUNT, MOST_RUNS = 200, MOST_FRUITLESS_RUNS = 40 };
/* In steps of a wave. */
enum { LEAST_WORK = 600 * 1000, LEAST_SEARCH_WORK = 2000 * 1000, MOST_WORK = 10 * 1000 * 1000 };

/* ---- The numbers that a module compares with ---- */

static void favour(SeedSearch *search, uint32_t number)
{
    enum { LEAST_RARE = 2 };
    for (uint32_t i = 0; i < search->favoured_count; i++) {
        if (search->favoured[i] == number)
            return;
    }
    if (number >= LEAST_RARE && search->favoured_count < MOST_FAVOURED)
        search->favoured[search->favoured_count++] = number;
}

/* The bits of a float are favoured as the whole number nearest above it. */
static void favour_constant(SeedSearch *search, uint32_t op, uint32_t bits)
{
    float real;
    memcpy(&real, &bits, sizeof real);
    bool is_equality = op <= SpvOpINotEqual || (op >= SpvOpFOrdEqual && op <= SpvOpFUnordNotEqual);
    if (op < SpvOpFOrdEqual)
        favour(search, bits + !is_equality);
    else if (real > 0 && real < 1e9F)
        favour(search, (uint32_t)real + !is_equality);
}

static void survey_module(SeedSearch *search, Contender *side)
{
    const RunShader *module = side->loaded.shaders;
    HashMap constants = {0}; /* from an id to the place of its value */
    const uint32_t *words = module->words;
    for (size_t at = MODULE_HEADER_WORDS, length; at < module->word_count; at += length) {
        uint32_t op = instruction_op(words + at);
        length = instruction_length(words + at);
        if (!length || length > module->word_count - at)
            break;
        side->uses_waves |= op == SpvOpCapability && length == 2 &&
                            words[at + 1] >= SpvCapabilityGroupNonUniform &&
                            words[at + 1] < SpvCapabilityGroupNonUniformQuad;
        if (op == SpvOpConstant && length == 4)
            hash_map_put(&constants, hash_add(EMPTY_HASH, &words[at + 2], sizeof *words), at + 3);
        for (size_t i = 3; op == SpvOpSwitch && i < length; i += 2)
            favour(search, words[at + i]);
        for (size_t i = 3; op >= SpvOpIEqual && op <= SpvOpFUnordGreaterThanEqual && i < length;
             i++) {
            uint64_t place =
                hash_map_get(&constants, hash_add(EMPTY_HASH, &words[at + i], sizeof *words));
            if (place)
                favour_constant(search, op, words[place]);
        }
    }
    hash_map_free(&constants);
}

void search_begin(SeedSearch *search, Contest *contest)
{
    *search = (SeedSearch){0};
    survey_module(search, &contest->sides[0]);
    survey_module(search, &contest->sides[1]);
}

/* ---- Coverage ---- */

void count_coverage(const Contender *side, uint32_t *reached, uint32_t *total)
{
    *reached = *total = 0;
    for (uint32_t i = 0; i < side->block_count; i++) {
        uint32_t size = hlspv_program_block_size(side->loaded.shaders->program, i);
        *reached += side->is_reached[i] ? size : 0;
        *total += size;
    }
}

static size_t seed_count_of(const char *seeds)
{
    size_t count = 1;
    for (; *seeds; seeds++)
        count += *seeds == ',';
    return count;
}

void search_learn(SeedSearch *search, Contest *contest, const ValueTrial trials[2])
{
    bool is_fruitful = false;
    for (int side = 0; side < 2; side++) {
        Contender *contender = &contest->sides[side];
        for (uint32_t i = 0; i < contender->block_count; i++) {
            is_fruitful |= trials[side].block_entries[i] && !contender->is_reached[i];
            contender->is_reached[i] |= trials[side].block_entries[i] != 0;
        }
    }
    if (is_fruitful)
        search->last_fruitful = search->tried;
    if (is_fruitful && seed_count_of(contest->seeds) < MOST_SEEDS)
        list_add(&search->fruitful, format_new("%s", contest->seeds));
}

/* ---- The next seeds ---- */

static bool is_all_reached(const Contest *contest)
{
    uint32_t reached[2], total[2];
    for (int side = 0; side < 2; side++)
        count_coverage(&contest->sides[side], &reached[side], &total[side]);
    return reached[0] == total[0] && reached[1] == total[1];
}

/* A selection or a mask has no blocks, so runs go on for a while once every block is reached. */
static bool is_exhausted(const SeedSearch *search, const Contest *contest)
{
    if (search->tried >= MOST_RUNS || contest->work > MOST_WORK)
        return true;
    if (search->has_doubt)
        return false;
    if (is_all_reached(contest))
        return contest->work >= LEAST_WORK &&
               search->tried >= LEAST_RUNS + search->favoured_count / 2;
    return contest->work >= LEAST_SEARCH_WORK &&
           search->tried - search->last_fruitful >= MOST_FRUITLESS_RUNS + search->favoured_count;
}

/* The seeds to vary, or null to start afresh. The latest went furthest, so they get every other
 * turn. The intervals have no factor in common with the numbers of styles and of shapes. */
static const char *choose_parent(const SeedSearch *search, const Contest *contest, uint32_t number)
{
    enum { FRESH_INTERVAL = 5, LATEST = 3 };
    size_t kept = search->fruitful.count;
    bool is_turn = number % FRESH_INTERVAL == 0;
    if (number < SEED_STYLE_COUNT || !kept || is_turn != is_all_reached(contest))
        return NULL;
    return search->fruitful.items[kept - 1 - number / 2 % (number % 2 ? kept : MIN(kept, LATEST))];
}

char *search_next(SeedSearch *search, const Contest *contest)
{
    enum { PLAIN_INTERVAL = 7 };
    if (is_exhausted(search, contest))
        return NULL;
    uint32_t number = search->tried++;
    String seeds = {0};
    const char *parent = choose_parent(search, contest, number);
    string_print(&seeds, "%s%s%u", parent ? parent : "", parent ? "," : "", number);
    if (number >= SEED_STYLE_COUNT && search->favoured_count && number % PLAIN_INTERVAL)
        string_print(&seeds, ":%u",
                     search->favoured[search->favoured_turn++ % search->favoured_count]);
    return seeds.bytes;
}
