/* Chooses inputs that reach more of the code, as a fuzzer does. It tries each style of seed, keeps
 * the seeds that entered a new block, and then varies those. A test such as `mode == 77` is seldom
 * passed by chance, so a new seed also favours a number that the modules compare something with. */

#include "base/module_words.h"
#include "programs/cli/compare/values/contest.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_RUNS = 2 * SEED_STYLE_COUNT, MOST_RUNS = 160, MOST_FRUITLESS_RUNS = 32 };
enum { MOST_WORK = 8 * 1000 * 1000, FRESH_INTERVAL = 4 };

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

/* A selection has no blocks, so some runs are made even once every block is reached. */
static bool is_exhausted(const SeedSearch *search, const Contest *contest)
{
    if (search->tried >= MOST_RUNS || contest->work > MOST_WORK)
        return true;
    uint32_t reached[2], total[2];
    for (int side = 0; side < 2; side++)
        count_coverage(&contest->sides[side], &reached[side], &total[side]);
    if (reached[0] == total[0] && reached[1] == total[1])
        return search->tried >= LEAST_RUNS + search->favoured_count / 2;
    return search->tried - search->last_fruitful >= MOST_FRUITLESS_RUNS + search->favoured_count;
}

char *search_next(SeedSearch *search, const Contest *contest)
{
    if (is_exhausted(search, contest))
        return NULL;
    uint32_t number = search->tried++;
    String seeds = {0};
    size_t kept = search->fruitful.count;
    /* The latest seeds went furthest, so every other variation is of one of the last three. The
     * numbers of the fresh seeds go through all the styles. */
    if (number >= SEED_STYLE_COUNT && kept && number % (FRESH_INTERVAL + 1))
        string_print(
            &seeds, "%s,",
            search->fruitful.items[kept - 1 - number / 2 % (number % 2 ? kept : MIN(kept, 3))]);
    string_print(&seeds, "%u", number);
    if (number >= SEED_STYLE_COUNT && search->favoured_count && number % 7)
        string_print(&seeds, ":%u",
                     search->favoured[(number - number / 7) % search->favoured_count]);
    return seeds.bytes;
}
