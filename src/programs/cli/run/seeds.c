/* Seeded inputs. A scalar's value depends only on the seeds and on the names and indices that lead
 * to it, so modules that differ in bindings and layout get the same values.
 *
 * Real shaders take counts and indices from their inputs, and end only if those are small. They
 * also keep floats and flags in words. No one mixture suits them all, so each seed has a style. */

#include "base/byte_order.h"
#include "base/small_float.h"
#include "programs/cli/run/session.h"

#include <stdlib.h>
#include <string.h>

/* The shares are in sixteenths. */
typedef struct {
    uint16_t integer_bound, float_bound;
    uint8_t zeros, negatives;
    uint8_t large_floats;     /* the others are fractions */
    uint8_t any_bits;         /* of unsigned integers: 32 random bits, or as often fewer */
    uint8_t floats_in_words;  /* of a buffer or an image of unsigned integers alone */
    uint8_t floats_in_fields; /* of other unsigned integers */
} SeedStyle;

static const SeedStyle styles[SEED_STYLE_COUNT] = {
    {4, 1, 0, 0, 0, 0, 0, 0},     /* everything is small and positive */
    {16, 4, 0, 2, 5, 0, 0, 0},    /* indices of modest arrays */
    {2, 2, 0, 2, 5, 0, 8, 0},     /* switches */
    {40, 32, 0, 2, 5, 0, 4, 0},   /* sizes among fractions */
    {4, 1, 0, 1, 0, 0, 8, 5},     /* packed floats */
    {8, 2, 0, 8, 5, 4, 4, 2},     /* signs, and some flags */
    {3, 1, 6, 2, 0, 0, 2, 0},     /* many zeros */
    {300, 8, 0, 1, 5, 2, 14, 8},  /* raw buffers of floats */
    {64, 24, 0, 0, 14, 0, 8, 0},  /* sizes as floats too */
    {16, 2, 1, 4, 5, 12, 0, 0},   /* bit fields */
    {2000, 500, 0, 1, 4, 6, 2, 0} /* real sizes */
};

static uint64_t mixed(uint64_t key, uint64_t more)
{
    key = (key ^ more) * UINT64_C(0x9E3779B97F4A7C15) + 1;
    key = (key ^ key >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    key = (key ^ key >> 27) * UINT64_C(0x94D049BB133111EB);
    return key ^ key >> 31;
}

bool run_parse_seeds(RunSession *session, const char *text)
{
    RunRequest *request = &session->request;
    for (const char *at = text; ascii_is_digit(*at) && request->seed_count < MOST_SEEDS; at++) {
        uint64_t number, favoured = 0;
        at = read_decimal(at, &number);
        bool favours = *at == ':' && ascii_is_digit(at[1]);
        if (favours)
            at = read_decimal(at + 1, &favoured);
        if (number > UINT32_MAX || favoured > UINT32_MAX || (*at && *at != ','))
            break;
        request->seeds[request->seed_count++] =
            (RunSeed){(uint32_t)number, (uint32_t)favoured, favours};
        if (!*at)
            return true;
    }
    return run_refuse(session, "--seed takes up to %d numbers, as in 7 or 7,12:300, not '%s'",
                      MOST_SEEDS, text);
}

/* ---- One scalar ---- */

/* Takes four random bits, and is true for `share` of their sixteen values. */
static bool chance(uint64_t *bits, uint32_t share)
{
    bool is_met = (*bits & 15) < share;
    *bits >>= 4;
    return is_met;
}

/* The first seed gives every scalar, and each later one gives a quarter or a sixteenth anew. */
static const RunSeed *seed_of(const RunRequest *request, uint64_t key)
{
    uint32_t latest = 0;
    for (uint32_t i = 1; i < request->seed_count; i++) {
        uint32_t number = request->seeds[i].number;
        latest = mixed(~key, number) & (number % 3 ? 3 : 15) ? latest : i;
    }
    return &request->seeds[latest];
}

/* A fraction as a float, whose lower 16 bits are a fraction as a half. */
static uint32_t packed_fractions(double fraction, uint64_t bits)
{
    uint32_t word;
    memcpy(&word, &(float){(float)fraction}, sizeof word);
    return (word & 0xFFFF0000) | small_float_bits((double)(bits & 255) / 256, 10);
}

static void seed_scalar(const RunRequest *request, uint64_t key, bool is_raw,
                        const hlspv_run_type *type, void *bytes)
{
    const RunSeed *seed = seed_of(request, key);
    const SeedStyle *style = &styles[seed->number % SEED_STYLE_COUNT];
    uint64_t bits = mixed(mixed(key, 0), seed->number), whole = bits >> 32;
    double fraction = (double)(bits >> 40) / (1 << 24);
    uint32_t favoured_share = !seed->favours ? 0 : seed == request->seeds ? 5 : 11;
    bool is_favoured = chance(&bits, favoured_share), is_zero = chance(&bits, style->zeros);
    bool is_negative = chance(&bits, style->negatives), is_plain = type->kind != HLSPV_RUN_UNSIGNED;
    if (type->kind == HLSPV_RUN_FLOAT) {
        fraction *=
            (is_negative ? -1 : 1) * (chance(&bits, style->large_floats) ? style->float_bound : 1);
        number_store(type, bytes, is_favoured ? seed->favoured : is_zero ? 0 : fraction);
        return;
    }
    uint32_t floats = is_raw ? style->floats_in_words : style->floats_in_fields;
    if (is_favoured || is_zero)
        whole = is_favoured ? seed->favoured : 0;
    else if (!is_plain && chance(&bits, floats))
        whole = packed_fractions(fraction, bits);
    else if (!is_plain && chance(&bits, style->any_bits))
        whole >>= chance(&bits, 8) ? 0 : bits % 32;
    else
        whole = whole % style->integer_bound *
                (is_negative && type->kind == HLSPV_RUN_SIGNED ? UINT64_MAX : 1);
    number_store_bits(type, bytes, whole);
}

/* ---- Resources ---- */

/* The elements of an array of resources repeat, as they do where they share their memory. */
static uint64_t name_key(const RunRequest *request, const char *name)
{
    size_t length = strcspn(name, "[");
    uint64_t key = hash_add(EMPTY_HASH, name, length), element = 0;
    for (size_t i = 0; i < request->aliases.count; i++) {
        const RunSetting *alias = &request->aliases.items[i];
        if (strlen(alias->name) == length && memcmp(alias->name, name, length) == 0)
            key = hash_add(EMPTY_HASH, alias->value, strlen(alias->value));
    }
    if (name[length])
        read_decimal(name + length + 1, &element);
    return mixed(key, element % SEEDED_DESCRIPTORS);
}

uint64_t resource_luck(const RunSession *session, const RunResource *resource)
{
    return mixed(name_key(&session->request, resource->name), session->request.seeds[0].number);
}

bool constant_seed(RunSession *session, const hlspv_run_variable *variable, uint64_t *bits)
{
    const RunRequest *request = &session->request;
    if (!request->seed_count || request->seeds[0].number % 2 == 0)
        return false;
    unsigned char bytes[sizeof *bits] = {0};
    seed_scalar(request, name_key(request, variable_name(session, variable)), false, variable->type,
                bytes);
    *bits = load_le(bytes, sizeof bytes);
    *bits &= variable->type->kind == HLSPV_RUN_BOOL ? 1 : UINT64_MAX;
    return true;
}

static void seed_sampler(hlspv_run_sampler *sampler, uint64_t bits)
{
    enum { ADDRESS_MODES = 3 }; /* wrap, mirror and clamp; a border would hide the texels */
    sampler->mag_filter = sampler->min_filter = sampler->mipmap_mode = !chance(&bits, 4);
    for (size_t i = 0; i < COUNT_OF(sampler->address_modes); i++)
        sampler->address_modes[i] = (uint32_t)(bits % ADDRESS_MODES);
}

static void seed_elements(const RunRequest *request, uint64_t key, bool is_raw,
                          ResourceElements elements)
{
    KeyedScalars scalars = list_scalars(elements.type, elements.stride, request->seeds_by_order);
    for (size_t i = 0; i < elements.count; i++) {
        uint64_t element_key = mixed(key, i);
        for (size_t j = 0; j < scalars.count; j++) {
            const KeyedScalar *scalar = &scalars.items[j];
            seed_scalar(request, element_key ^ scalar->key, is_raw, scalar->type,
                        elements.bytes + i * elements.stride + scalar->offset);
        }
    }
    free(scalars.items);
}

/* Seeding can take longer than a run, and a comparison makes several with each set of seeds. */
static void seed_or_copy(SeededBytes *seeded, const RunRequest *request, uint64_t key, bool is_raw,
                         ResourceElements elements)
{
    uint64_t traits[] = {key, is_raw, request->seeds_by_order, elements.count, elements.stride};
    uint64_t hash = hash_add_type(hash_add(EMPTY_HASH, traits, sizeof traits), elements.type);
    size_t place = (size_t)hash_map_get(&seeded->places, hash);
    size_t size = elements.count * elements.stride;
    if (place) {
        memcpy(elements.bytes, seeded->contents.items[place - 1], size);
        return;
    }
    seed_elements(request, key, is_raw, elements);
    list_add(&seeded->contents, memcpy(must_reallocate(NULL, size + 1), elements.bytes, size));
    hash_map_put(&seeded->places, hash, seeded->contents.count);
}

void resource_seed(const RunSession *session, RunResource *resource)
{
    const RunRequest *request = &session->request;
    if (resource->variable->kind == HLSPV_RUN_OUTPUT || whole_setting(session, resource))
        return;
    uint64_t key = name_key(request, resource->name);
    seed_sampler(&resource->sampler, resource_luck(session, resource));
    ResourceElements elements = resource_elements(resource);
    if (!elements.count)
        return;
    bool is_raw = type_is_number(elements.type) || resource_is_image(resource);
    if (session->seeded)
        seed_or_copy(session->seeded, request, key, is_raw, elements);
    else
        seed_elements(request, key, is_raw, elements);
}

void seeded_bytes_free(SeededBytes *seeded)
{
    hash_map_free(&seeded->places);
    list_free(&seeded->contents);
    *seeded = (SeededBytes){0};
}
