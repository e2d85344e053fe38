/* The runner's texel formats and sampling, against values worked out from Vulkan's formulas. */
#include "check.h"
#include "runner/image/sample.h"

#include <string.h>

enum { REPEAT, MIRROR, EDGE, BORDER, MIRROR_ONCE };
enum { NEVER, LESS, EQUAL, LESS_EQUAL, GREATER, NOT_EQUAL, GREATER_EQUAL, ALWAYS };

static bool is_near(double value, double wanted)
{
    return value - wanted < 1e-4 && wanted - value < 1e-4;
}

static bool is_colour(Texel texel, double r, double g, double b, double a)
{
    const float *reals = texel.reals;
    return is_near(reals[0], r) && is_near(reals[1], g) && is_near(reals[2], b) &&
           is_near(reals[3], a);
}

static Texel decoded(uint32_t format, uint64_t bits)
{
    return texel_decode(texel_format(format), &bits);
}

static uint64_t encoded(uint32_t format, Texel texel)
{
    uint64_t bits = 0;
    texel_encode(texel_format(format), &texel, &bits);
    return bits;
}

static float real_of(uint32_t bits)
{
    return (Texel){.bits = {bits}}.reals[0];
}

#define INFINITE real_of(0x7F800000)
#define NOT_A_NUMBER real_of(0x7FC00000)

static void check_decoding(void)
{
    CHECK(is_colour(decoded(TEXEL_R8G8B8A8_UNORM, 0xFF663300), 0, 0.2, 0.4, 1));
    CHECK(is_colour(decoded(TEXEL_B8G8R8A8_UNORM, 0xFF663300), 0.4, 0.2, 0, 1));
    CHECK(is_colour(decoded(TEXEL_R8G8B8A8_SNORM, 0x7F818040), 64 / 127.0, -1, -1, 1));
    CHECK(is_colour(decoded(TEXEL_R8G8B8A8_SRGB, 0x80FF0A80), 0.21586, 0.003035, 1, 128 / 255.0));
    CHECK(is_colour(decoded(TEXEL_R5G6B5_UNORM_PACK16, 0xF800 | 21 << 5), 1, 1 / 3.0, 0, 1));
    CHECK(is_colour(decoded(TEXEL_A2B10G10R10_UNORM_PACK32, 0x400003FF), 1, 0, 0, 1 / 3.0));
    CHECK(is_colour(decoded(TEXEL_R16G16_SFLOAT, 0xC1003800), 0.5, -2.5, 0, 1));
    CHECK(is_colour(decoded(TEXEL_X8_D24_UNORM_PACK32, 0xAB333333), 0.2, 0, 0, 1));
    uint32_t small_floats = 15u << 6 | (16u << 6 | 32) << 11 | (14u << 5 | 8) << 22;
    CHECK(is_colour(decoded(TEXEL_B10G11R11_UFLOAT_PACK32, small_floats), 1, 3, 0.625, 1));
    Texel integers = decoded(TEXEL_R16G16_SINT, 0x0007FFFE);
    CHECK(!memcmp(integers.bits, (int32_t[]){-2, 7, 0, 1}, sizeof integers));
    CHECK(decoded(TEXEL_R64_UINT, 0x123456789ABCDEF).wide == 0x123456789ABCDEF);
    CHECK(texel_format_of_spirv(4) == texel_format(TEXEL_R8G8B8A8_UNORM));
    CHECK(!texel_format_of_spirv(0) && !texel_format(0));
}

static void check_encoding(void)
{
    CHECK(encoded(TEXEL_R8G8B8A8_UNORM, (Texel){{-1, 0.25f, 7, NOT_A_NUMBER}}) == 0x00FF4000);
    CHECK(encoded(TEXEL_R8G8B8A8_SNORM, (Texel){{-3, -0.25f, 1, NOT_A_NUMBER}}) == 0x007FE081);
    CHECK(encoded(TEXEL_R8G8B8A8_SRGB, (Texel){{0.5f, 0.001f, 1, 0.25f}}) == 0x40FF03BC);
    CHECK(encoded(TEXEL_R8G8_UINT, (Texel){.bits = {300, 5}}) == 0x05FF);
    CHECK(encoded(TEXEL_R8G8_SINT, (Texel){.bits = {300, (uint32_t)-300}}) == 0x807F);
    CHECK(encoded(TEXEL_B10G11R11_UFLOAT_PACK32, (Texel){{1e9f, -1, INFINITE}}) ==
          (0x7BFu | 31u << 27));
}

/* Each value of a narrow field comes back, but for NaNs and the second code of -1. */
static void check_round_trips(void)
{
    bool all_return = true;
    for (uint64_t code = 0; code < 0x7C00; code++) {
        static const uint32_t formats[] = {TEXEL_R16_UNORM, TEXEL_R16_SNORM, TEXEL_R16_SFLOAT,
                                           TEXEL_R8G8B8A8_SRGB, TEXEL_R5G6B5_UNORM_PACK16};
        for (uint32_t i = 0; i < COUNT_OF(formats); i++)
            all_return &= encoded(formats[i], decoded(formats[i], code)) == code;
    }
    CHECK(all_return);
}

/* ---- Sampling ---- */

static float counting[256];

/* Each texel holds its own index. */
static hlspv_run_image counting_image(uint32_t width, uint32_t height, uint32_t depth,
                                      uint32_t layers, uint32_t levels)
{
    for (uint32_t i = 0; i < COUNT_OF(counting); i++)
        counting[i] = (float)i;
    return (hlspv_run_image){counting, sizeof counting, TEXEL_R32_SFLOAT, width,
                             height,   depth,           layers,           levels};
}

static void check_sizes(void)
{
    hlspv_run_image image = counting_image(5, 2, 1, 3, 3);
    CHECK(image_size(&image) == (10 + 2 + 1) * 3 * 4 && !image_flaw(&image));
    ImageLevel level = image_level(&image, 1);
    CHECK((void *)image_texel(&level, 1, 0, 0, 2) == &counting[30 + 2 * 2 + 1]);
    CHECK(!image_texel(&level, 2, 0, 0, 0) && !image_texel(&level, 0, 0, 0, 3));
    image.width = 100;
    CHECK(image_flaw(&image));
    image.width = image.height = image.depth = 1 << 22;
    CHECK(!image_size(&image));
}

static const hlspv_run_sampler linear = {1, 1, 1, {EDGE, EDGE, EDGE}, .max_lod = 1000};

static float sampled(TextureLookup lookup, float x, float y, float z, float lod)
{
    memcpy(lookup.coordinate, (float[]){x, y, z}, sizeof lookup.coordinate);
    return sample_filtered(&lookup, lod).reals[0];
}

static void check_address_modes(void)
{
    static const char *const texels[] = {"201201201201", "001221001221", "000000001222",
                                         "777777701277", "222221001222"};
    hlspv_run_image image = counting_image(3, 1, 1, 1, 1);
    for (uint32_t mode = REPEAT; mode <= MIRROR_ONCE; mode++) {
        hlspv_run_sampler sampler = {.address_modes = {mode}, .border_colour = 4};
        TextureLookup lookup = {.image = &image, .sampler = &sampler, .axis_count = 1};
        for (int i = 0; i < 12; i++) {
            int wanted = texels[mode][i] == '7' ? 1 : texels[mode][i] - '0';
            CHECK(sampled(lookup, ((float)i - 6.5f) / 3, 0, 0, 0) == (float)wanted);
        }
    }
}

static void check_filters(void)
{
    hlspv_run_image image = counting_image(4, 4, 1, 1, 3);
    hlspv_run_sampler sampler = linear;
    TextureLookup lookup = {.image = &image, .sampler = &sampler, .axis_count = 2};
    CHECK(sampled(lookup, 0.5f, 0.4375f, 0, 0) == 1.5f + 4 * 1.25f);
    CHECK(sampled(lookup, 0.5f, 0.5f, 0, 0.25f) == 0.75f * 7.5f + 0.25f * 17.5f);
    CHECK(sampled(lookup, 0.5f, 0.5f, 0, 9) == 20);
    sampler.mipmap_mode = sampler.min_filter = 0;
    CHECK(sampled(lookup, 0.5f, 0.5f, 0, 0) == 7.5f && sampled(lookup, 0.5f, 0.5f, 0, 0.5f) == 10);
    CHECK(sampled(lookup, 0.5f, 0.5f, 0, 0.51f) == 19);
    lookup.offset[0] = -1, lookup.offset[1] = 1;
    CHECK(sampled(lookup, 0.5f, 0.5f, 0, 0) == 10.5f);

    image = counting_image(2, 2, 2, 1, 1);
    lookup = (TextureLookup){.image = &image, .sampler = &linear, .axis_count = 3};
    CHECK(sampled(lookup, 0.375f, 0.5f, 0.625f, 0) == 0.25f + 2 * 0.5f + 4 * 0.75f);

    image = counting_image(1, 1, 1, 4, 1);
    static const float layers[][2] = {{-3, 0}, {0.5f, 0}, {0.6f, 1}, {1.5f, 2}, {2.5f, 2}, {9, 3}};
    for (uint32_t i = 0; i < COUNT_OF(layers); i++) {
        lookup.layer = layers[i][0];
        CHECK(sampled(lookup, 0, 0, 0, 0) == layers[i][1]);
    }
}

static void check_levels_of_detail(void)
{
    hlspv_run_image image = counting_image(8, 4, 1, 1, 3);
    hlspv_run_sampler sampler = {.lod_bias = 0.5f, .min_lod = 1, .max_lod = 3};
    TextureLookup lookup = {.image = &image, .sampler = &sampler, .axis_count = 2};
    const float none[3] = {0}, slanted[3] = {0.375f, 1, 0}, down[3] = {0, 2, 0};
    CHECK(is_near(lod_of_gradients(&lookup, slanted, none), 2.321928));
    CHECK(is_near(lod_of_gradients(&lookup, slanted, down), 3));
    CHECK(lod_of_gradients(&lookup, none, none) < -100);
    CHECK(lod_biased(&lookup, 1, 2) == 3.5f && lod_biased(&lookup, 1, -99) == -15);
    CHECK(lod_clamped(&lookup, 0, 0) == 1 && lod_clamped(&lookup, 0, 2) == 2);
    CHECK(lod_clamped(&lookup, 9, 0) == 3 && lod_level(&lookup, 3) == 2);

    /* On the face +X, s is (1 - z / x) / 2, which this step of x changes by 1/8 of 4 texels. */
    image = counting_image(4, 4, 1, 6, 1);
    lookup.is_cube = true, lookup.axis_count = 3;
    memcpy(lookup.coordinate, (float[]){2, 0, 1}, sizeof lookup.coordinate);
    CHECK(is_near(lod_of_gradients(&lookup, (float[]){1, 0, 0}, none), -1));
}

static void check_comparisons_and_gathers(void)
{
    hlspv_run_image image = counting_image(2, 2, 1, 1, 1);
    hlspv_run_sampler sampler = linear;
    TextureLookup lookup = {&image, &sampler, 2, .coordinate = {0.5f, 0.5f}, .reference = 1};
    static const float gathered[] = {2, 3, 1, 0};
    for (uint32_t corner = 0; corner < GATHERED_TEXELS; corner++)
        CHECK(sample_gathered(&lookup, 0).reals[corner] == gathered[corner]);
    lookup.compares = true;
    static const float passing[] = {0, 2, 1, 3, 1, 3, 2, 4};
    for (sampler.compare_op = NEVER; sampler.compare_op <= ALWAYS; sampler.compare_op++)
        CHECK(sampled(lookup, 0.5f, 0.5f, 0, 0) == passing[sampler.compare_op] / 4);
}

static void check_cubes(void)
{
    hlspv_run_image image = counting_image(2, 2, 1, 12, 1);
    TextureLookup lookup = {.image = &image, .sampler = &linear, .axis_count = 3, .is_cube = true};
    /* The first texel of each face. */
    static const float firsts[][3] = {{2, 1, 1},   {-2, 1, -1}, {-1, 2, -1},
                                      {-1, -2, 1}, {-1, 1, 2},  {1, 1, -2}};
    for (uint32_t face = 0; face < CUBE_FACES; face++)
        CHECK(sampled(lookup, firsts[face][0], firsts[face][1], firsts[face][2], 0) == 4.0f * face);
    CHECK(sampled(lookup, 1, 0.5f, 1, 0) == (0 + 17) / 2.0f);
    CHECK(is_near(sampled(lookup, 1, 1, 1, 0), (0 + 11 + 17) / 3.0));
    lookup.layer = 1;
    CHECK(sampled(lookup, 2, 1, 1, 0) == 24);

    /* Each of the twelve edges looks the same from both sides. */
    image = counting_image(4, 4, 1, 6, 1);
    for (uint32_t edge = 0; edge < 12; edge++) {
        float v[2][3];
        for (uint32_t side = 0; side < 2; side++) {
            v[side][edge % 3] = 0.3f;
            v[side][(edge + 1) % 3] = (edge / 3 % 2 ? -1.0f : 1.0f) * (side ? 1 : 0.9999999f);
            v[side][(edge + 2) % 3] = (edge / 6 ? -1.0f : 1.0f) * (side ? 0.9999999f : 1);
        }
        CHECK(is_near(sampled(lookup, v[0][0], v[0][1], v[0][2], 0),
                      sampled(lookup, v[1][0], v[1][1], v[1][2], 0)));
    }
}

/* Whatever the numbers, a result is a blend of the image's texels. */
static void check_wild_numbers(void)
{
    const float wild[] = {0, -1e30f, 3e38f, 1e-40f, INFINITE, -INFINITE, NOT_A_NUMBER};
    enum { N = sizeof wild / sizeof *wild };
    hlspv_run_image image = counting_image(3, 3, 1, 6, 2);
    bool all_inside = true;
    for (uint32_t i = 0; i < N * N * N * 10; i++) {
        float x = wild[i % N], y = wild[i / N % N], z = wild[i / N / N % N];
        uint32_t mode = i / (N * N * N);
        hlspv_run_sampler sampler = {1, 1, 1, {mode, mode, mode}, 0, 0, 0, x, y, z};
        TextureLookup lookup = {&image,    &sampler, 3, mode > MIRROR_ONCE,    false,
                                {x, y, z}, y,        z, {INT32_MIN, INT32_MAX}};
        float lod = lod_biased(&lookup, lod_of_gradients(&lookup, &wild[i % 5], &wild[4]), y);
        float value = sample_filtered(&lookup, lod_clamped(&lookup, lod, x)).reals[0];
        all_inside &= value >= 0 && value < 60;
    }
    CHECK(all_inside);
}

int main(void)
{
    check_decoding();
    check_encoding();
    check_round_trips();
    check_sizes();
    check_address_modes();
    check_filters();
    check_levels_of_detail();
    check_comparisons_and_gathers();
    check_cubes();
    check_wild_numbers();
    return check_status();
}
