/* Draws on the CPU, and compares the pixels with values that are worked out here by other means. */
#include "check.h"
#include "hlspv/run.h"
#include "random.h"

#include <stdbool.h>
#include <string.h>

enum { SIZE = 16, RGBA32_FLOAT = 109, RG32_FLOAT = 103, RGBA8_UNORM = 37, D32_FLOAT = 126 };
enum { POINTS, LINES, LINE_STRIP, TRIANGLES, STRIP, FAN, PATCHES = 10 };
enum { LESS = 1 };

typedef struct {
    float position[4], value[4];
} TestVertex;

/* One draw, with all that it reads and writes. */
typedef struct {
    float pixels[SIZE][SIZE][4], depths[SIZE][SIZE];
    uint32_t counts[SIZE][SIZE];
    TestVertex vertices[96];
    hlspv_run_image target, depth;
    hlspv_run_attribute attributes[2];
    hlspv_run_descriptor counter;
    hlspv_run_state state;
    hlspv_run_draw draw;
} TestScene;

static hlspv_runner *runner;
static TestScene scene;

static const char passing[] = "void main(float4 p : P, inout float4 v : V,\n"
                              "          out float4 q : SV_Position) { q = p; }";
static const char showing[] = "float4 main(float4 v : V) : SV_Target { return v; }";
#define COUNTING(attribute, rest)                                                          \
    "RWStructuredBuffer<uint> counts;\n" attribute "float4 main(float4 p : SV_Position)\n" \
    "    : SV_Target { InterlockedAdd(counts[uint(p.y) * 16 + uint(p.x)], 1); " rest       \
    " return 1; }"

static const hlspv_program *load(const char *profile, const char *source)
{
    if (!source)
        return NULL;
    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_command_line(job, "-O0 --keep-faults -fspv-debug=line -fspv-target-env=vulkan1.3");
    hlspv_add_command_line(job, "-enable-16bit-types");
    hlspv_add_command_line(job, profile);
    hlspv_add_file(job, "a.hlsl", source, strlen(source));
    const hlspv_module *module = hlspv_run(job) == HLSPV_OK ? hlspv_module_at(job, 0) : NULL;
    const hlspv_program *program =
        module ? hlspv_runner_load(runner, module->words, module->word_count, NULL, NULL, 0) : NULL;
    if (!program)
        fprintf(stderr, "%s\n", module ? hlspv_runner_fault(runner)->message : hlspv_messages(job));
    CHECK(program);
    hlspv_destroy(job);
    return program;
}

static void begin(const char *vertex, const char *pixel, uint32_t topology)
{
    memset(&scene, 0, sizeof scene);
    scene.target =
        (hlspv_run_image){scene.pixels, sizeof scene.pixels, RGBA32_FLOAT, SIZE, SIZE, 1, 1, 1};
    scene.depth =
        (hlspv_run_image){scene.depths, sizeof scene.depths, D32_FLOAT, SIZE, SIZE, 1, 1, 1};
    for (uint32_t i = 0; i < 2; i++)
        scene.attributes[i] = (hlspv_run_attribute){i,
                                                    RGBA32_FLOAT,
                                                    (char *)scene.vertices + 16 * i,
                                                    sizeof scene.vertices - 16 * i,
                                                    sizeof(TestVertex),
                                                    0};
    scene.counter = (hlspv_run_descriptor){.bytes = scene.counts, .size = sizeof scene.counts};
    scene.state = (hlspv_run_state){.descriptors = &scene.counter, .descriptor_count = 1};
    scene.draw = (hlspv_run_draw){.vertex = load("-T vs_6_6", vertex),
                                  .pixel = load("-T ps_6_6", pixel),
                                  .attributes = scene.attributes,
                                  .attribute_count = vertex ? 2 : 0,
                                  .topology = topology,
                                  .instance_count = 1,
                                  .targets = {&scene.target},
                                  .viewport = {0, 0, SIZE, SIZE, 0, 1},
                                  .width = SIZE,
                                  .height = SIZE};
}

/* Adds a vertex that lands at (x, y) of the target, at depth z. */
static void add(float x, float y, float z, float w, float value)
{
    scene.vertices[scene.draw.vertex_count++] =
        (TestVertex){{(x / 8 - 1) * w, (y / 8 - 1) * w, z * w, w}, {value, x, y, 1}};
}

static void add_cover(float z, float value)
{
    add(0, 0, z, 1, value);
    add(2 * SIZE, 0, z, 1, value);
    add(0, 2 * SIZE, z, 1, value);
}

static void use_depth(float cleared)
{
    for (int i = 0; i < SIZE * SIZE; i++)
        scene.depths[i / SIZE][i % SIZE] = cleared;
    scene.draw.depth = &scene.depth;
    scene.draw.depth_compare = LESS;
    scene.draw.writes_depth = 1;
}

static bool draws(void)
{
    const hlspv_fault *fault = hlspv_runner_draw(runner, &scene.draw, &scene.state);
    if (fault)
        fprintf(stderr, "%s\n", fault->message);
    return !fault;
}

/* A line of zero stands for any. */
static bool faults(hlspv_fault_kind kind, const char *words, uint32_t line)
{
    const hlspv_fault *fault = hlspv_runner_draw(runner, &scene.draw, &scene.state);
    return fault && fault->kind == kind && strstr(fault->message, words) &&
           (!line || (fault->site && fault->site->line == line));
}

static bool is_near(double value, double expected)
{
    return value - expected < 1e-5 && expected - value < 1e-5;
}

/* The condition sees a pixel's x and y, its centre cx and cy, and its colour. */
#define CHECK_PIXELS(condition)                            \
    do {                                                   \
        bool holds = true;                                 \
        for (int i = 0; i < SIZE * SIZE; i++) {            \
            int x = i % SIZE, y = i / SIZE;                \
            double cx = x + 0.5, cy = y + 0.5;             \
            const float *colour = scene.pixels[y][x];      \
            (void)cx, (void)cy, (void)colour;              \
            holds = holds && (condition);                  \
        }                                                  \
        check_that(holds, #condition, __FILE__, __LINE__); \
    } while (0)

/* The square's sides and its diagonal all run through pixels' centres. */
static void test_fill_rule(void)
{
    begin(passing, showing, TRIANGLES);
    add(2.5F, 2.5F, 0, 1, 1), add(9.5F, 2.5F, 0, 1, 1), add(9.5F, 9.5F, 0, 1, 1);
    add(2.5F, 2.5F, 0, 1, 2), add(2.5F, 9.5F, 0, 1, 2), add(9.5F, 9.5F, 0, 1, 2);
    CHECK(draws());
    CHECK_PIXELS(colour[0] == (x < 2 || x > 8 || y < 2 || y > 8 ? 0 : x >= y ? 1 : 2));
}

/* The rim is outside the target, and in some rounds beyond the guard band. */
static void test_fans_cover_each_pixel_once(void)
{
    static const float rim[9][2] = {{-1, -1}, {0, -1}, {1, -1}, {1, 0},  {1, 1},
                                    {0, 1},   {-1, 1}, {-1, 0}, {-1, -1}};
    uint64_t seed = 1;
    begin(passing, COUNTING("", ""), FAN);
    for (uint32_t round = 0; round < 60; round++) {
        float reach = round % 3 ? 16 : 3e6F;
        scene.draw.vertex_count = 0;
        scene.state.wave_size = 4U << round % 6;
        add((float)below(&seed, 32) / 2, (float)below(&seed, 32) / 2, 0, 1, 0);
        for (int i = 0; i < 8; i++)
            add(8 + rim[i][0] * reach + (float)below(&seed, 8) / 2,
                8 + rim[i][1] * reach + (float)below(&seed, 8) / 2, 0, 1, 0);
        scene.vertices[scene.draw.vertex_count++] = scene.vertices[1];
        CHECK(draws());
        CHECK_PIXELS(scene.counts[y][x] == round + 1);
    }
}

/* The right corner has a w of 4, and the far plane cuts it off in the second round. */
static void test_interpolation(void)
{
    begin("void main(float4 p : P, float4 v : V, out float3 q[1] : A, out float b : B,\n"
          "          out float c : C, out float4 at : SV_Position)\n"
          "{ at = p; q[0] = v.yyy; b = v.y; c = v.x; }",
          "float4 main(float3 q[1] : A, noperspective float b : B, nointerpolation float c : C,\n"
          "            float4 at : SV_Position) : SV_Target { return float4(q[0].z, b, c, at.w); }",
          TRIANGLES);
    for (int round = 0; round < 2; round++) {
        scene.draw.vertex_count = 0;
        memset(scene.pixels, 0, sizeof scene.pixels);
        add(0, 0, 0, 1, 7), add(32, 0, round ? 4 : 0, 4, 8), add(0, 32, 0, 1, 9);
        CHECK(draws());
        CHECK_PIXELS(round && x >= 8 ? colour[2] == 0
                                     : is_near(colour[0], cx / 4 / (1 - cx * 3 / 128)) &&
                                           is_near(colour[1], cx) && colour[2] == 7 &&
                                           is_near(colour[3], 1 - cx * 3 / 128));
    }
}

static void test_interpolation_elsewhere(void)
{
    begin(
        passing,
        "float4 main(float4 v : V) : SV_Target { return float4(\n"
        "    EvaluateAttributeSnapped(v, int2(4, -8)).yz, EvaluateAttributeCentroid(v).y, v.z); }",
        TRIANGLES);
    add_cover(0, 0);
    CHECK(draws());
    CHECK_PIXELS(is_near(colour[0], cx + 0.25) && is_near(colour[1], cy - 0.5) &&
                 is_near(colour[2], cx) && is_near(colour[3], cy));
}

/* A floor one unit below the eye, which runs behind it. Its value is the distance ahead. */
static void test_corner_behind_the_eye(void)
{
    begin(passing, showing, TRIANGLES);
    scene.vertices[0] = (TestVertex){{-64, 1, 0.25F, 32}, {32}};
    scene.vertices[1] = (TestVertex){{64, 1, 0.25F, 32}, {32}};
    scene.vertices[2] = (TestVertex){{0, 1, 0.25F, -32}, {-32}};
    scene.draw.vertex_count = 3;
    CHECK(draws());
    CHECK_PIXELS(y < 8 ? colour[0] == 0 : is_near(colour[0], 8 / (cy - 8)));
}

static void test_distances(void)
{
    begin("void main(float4 p : P, inout float4 v : V, out float4 q : SV_Position,\n"
          "          out float2 clip : SV_ClipDistance, out float cull : SV_CullDistance)\n"
          "{ q = p; clip = float2(v.y - 3, 10 - v.z); cull = v.x; }",
          "float4 main(float2 clip : SV_ClipDistance) : SV_Target { return clip.xyxy; }",
          TRIANGLES);
    add_cover(0, -1);
    CHECK(draws());
    CHECK_PIXELS(colour[0] == 0);
    scene.vertices[2].value[0] = 0;
    CHECK(draws());
    CHECK_PIXELS(x >= 3 && y < 10 ? is_near(colour[0], cx - 3) && is_near(colour[1], 10 - cy)
                                  : colour[0] == 0);
}

static void test_strips_instances_and_facing(void)
{
    begin(
        "void main(float4 p : P, float4 v : V, uint vertex : SV_VertexID,\n"
        "          uint instance : SV_InstanceID, out uint2 ids : I, out float4 q : SV_Position)\n"
        "{ q = p + float4(0, v.x, 0, 0); ids = uint2(vertex, instance); }",
        "float4 main(uint2 ids : I, uint primitive : SV_PrimitiveID, bool front : SV_IsFrontFace)"
        "    : SV_Target { return float4(ids, primitive, front); }",
        STRIP);
    add(99, 99, 0, 1, 99);
    for (int i = 0; i <= SIZE; i++)
        add((float)i, 0, 0, 1, (float)i), add((float)i, 8, 0, 1, 1);
    scene.attributes[1].is_per_instance = 1;
    scene.draw.first_vertex = scene.draw.first_instance = 1;
    scene.draw.vertex_count--;
    scene.draw.instance_count = 2;
    scene.state.wave_size = 4;
    CHECK(draws());
    CHECK_PIXELS(colour[2] == 2 * x + (y % 8 >= 4) && colour[0] == colour[2] + 1 &&
                 colour[1] == 1 + (y >= 8) && colour[3] == 1);
    scene.draw.is_front_clockwise = 1;
    CHECK(draws());
    CHECK_PIXELS(colour[3] == 0);
}

static void test_viewport(void)
{
    begin(passing,
          "float4 main(float4 v : V, float4 p : SV_Position) : SV_Target\n"
          "{ return float4(v.z, p.xyz); }",
          TRIANGLES);
    add_cover(0.5F, 0);
    memcpy(scene.draw.viewport, (float[]){4, 12, 16, -8, 0.5F, 1}, sizeof scene.draw.viewport);
    CHECK(draws());
    CHECK_PIXELS(x >= 4 && y >= 4 && y < 12
                     ? is_near(colour[0], 2 * (12 - cy)) && colour[1] == cx && colour[2] == cy &&
                           colour[3] == 0.75F
                     : colour[3] == 0);
}

static void test_points_and_lines(void)
{
    begin(passing, showing, POINTS);
    add(3.5F, 4.5F, 0, 1, 1), add(7.25F, 1.75F, 0, 1, 2), add(9.5F, 9.5F, 2, 1, 3);
    CHECK(draws());
    CHECK_PIXELS(colour[0] == (x == 3 && y == 4 ? 1 : x == 7 && y == 1 ? 2 : 0));
    begin(passing, showing, LINES);
    add(2, 1.5F, 0, 1, 2), add(12, 1.5F, 0, 1, 12), add(5.5F, 4, 0, 1, 4), add(5.5F, 12, 2, 1, 12);
    CHECK(draws());
    CHECK_PIXELS(is_near(colour[0], y == 1 && x >= 2 && x < 12 ? cx
                                    : x == 5 && y / 4 == 1     ? cy
                                                               : 0));
}

static void test_depth(void)
{
    begin(passing, showing, TRIANGLES);
    use_depth(1);
    add_cover(0.75F, 1), add_cover(0.25F, 2), add_cover(0.5F, 3), add_cover(0.25F, 4);
    CHECK(draws());
    CHECK_PIXELS(colour[0] == 2 && scene.depths[y][x] == 0.25F);

    begin(passing, NULL, TRIANGLES);
    use_depth(1);
    add_cover(0.5F, 1);
    CHECK(draws());
    CHECK_PIXELS(colour[0] == 0 && scene.depths[y][x] == 0.5F);

    begin(NULL, "float4 main(float u : U, out float z : SV_Depth) : SV_Target { z = u; return 1; }",
          TRIANGLES);
    use_depth(0.5F);
    CHECK(draws());
    CHECK_PIXELS(colour[0] == (x < 8) && scene.depths[y][x] == (x < 8 ? cx / SIZE : 0.5));
}

/* An early test spares the hidden triangle its shader, and writes depth despite the discard. */
static void test_early_depth(void)
{
    for (uint32_t is_early = 0; is_early < 2; is_early++) {
        begin(passing,
              is_early ? COUNTING("[earlydepthstencil] ", "discard;") : COUNTING("", "discard;"),
              TRIANGLES);
        use_depth(1);
        add_cover(0.25F, 1), add_cover(0.5F, 1);
        CHECK(draws());
        CHECK_PIXELS(scene.counts[y][x] == 2 - is_early && colour[0] == 0 &&
                     scene.depths[y][x] == (is_early ? 0.25F : 1));
    }
}

static void test_helper_lanes(void)
{
    begin(passing,
          "float4 main(float4 v : V) : SV_Target\n"
          "{ return float4(ddx(v.y), ddy(3 * v.z), QuadReadAcrossX(uint(IsHelperLane())), 1); }",
          TRIANGLES);
    add(5, 5, 0, 1, 0), add(6.25F, 5, 0, 1, 0), add(5, 6.25F, 0, 1, 0);
    CHECK(draws());
    CHECK_PIXELS(x == 5 && y == 5 ? is_near(colour[0], 1) && is_near(colour[1], 3) && colour[2] == 1
                                  : colour[3] == 0);
}

static void test_corners_of_a_pixel_shader_alone(void)
{
    begin(NULL,
          "float4 main(float u : U, float4 p : SV_Position) : SV_Target\n"
          "{ return float4(u, p.z, 0, 1); }",
          TRIANGLES);
    scene.draw.attribute_count = 1;
    for (int i = 0; i < 3; i++)
        scene.vertices[i].position[0] = (float[]){5, 5 + 2 * SIZE, 5 + 6 * SIZE}[i];
    scene.draw.corner_depths[2] = 1;
    CHECK(draws());
    CHECK_PIXELS(is_near(colour[0], 5 + cx + 3 * cy) && is_near(colour[1], cy / (2 * SIZE)));
}

static void test_pixel_shader_alone(void)
{
    uint8_t second[SIZE][SIZE][4] = {0};
    hlspv_run_image image = {second, sizeof second, RGBA8_UNORM, SIZE, SIZE, 1, 1, 1};
    begin(NULL,
          "void main(float2 uv : UV, out float4 a : SV_Target0, out float4 b : SV_Target2)\n"
          "{ if (uv.x < 0.2) discard; a = float4(uv, ddx(uv.x), 1); b = float4(2, -1, 0.2, 1); }",
          TRIANGLES);
    scene.draw.targets[2] = &image;
    scene.draw.width = 15;
    scene.draw.height = 5;
    CHECK(draws());
    CHECK_PIXELS(x >= 3 && x < 15 && y < 5
                     ? is_near(colour[0], cx / 15) && is_near(colour[1], cy / 5) &&
                           is_near(colour[2], 1.0 / 15) &&
                           !memcmp(second[y][x], "\xff\0\x33\xff", 4)
                     : colour[3] == 0 && second[y][x][3] == 0);
}

static void test_layers_and_coverage(void)
{
    uint8_t layers[2][SIZE][SIZE][4] = {0};
    begin("void main(float4 p : P, float4 v : V, out float4 q : SV_Position,\n"
          "          out uint layer : SV_RenderTargetArrayIndex) { q = p; layer = v.x; }",
          "float4 main(float4 p : SV_Position, uint layer : SV_RenderTargetArrayIndex,\n"
          "            out uint mask : SV_Coverage) : SV_Target { mask = p.x; return layer; }",
          TRIANGLES);
    scene.target = (hlspv_run_image){layers, sizeof layers, RGBA8_UNORM, SIZE, SIZE, 1, 2, 1};
    add_cover(0, 1), add_cover(0, 2);
    CHECK(draws());
    CHECK_PIXELS(layers[0][y][x][0] == 0 && layers[1][y][x][0] == (x % 2 ? 255 : 0));
}

static void test_values_at_vertices(void)
{
    begin(passing,
          "float4 main(nointerpolation float4 v : V, float3 b : SV_Barycentrics) : SV_Target\n"
          "{ return float4(b.yz, GetAttributeAtVertex(v, 1).y, GetAttributeAtVertex(v, 2).z); }",
          TRIANGLES);
    add(0, 0, 0, 1, 0), add(32, 0, 0, 1, 0), add(0, 64, 0, 1, 0);
    CHECK(draws());
    CHECK_PIXELS(is_near(colour[0], cx / 32) && is_near(colour[1], cy / 64) && colour[2] == 32 &&
                 colour[3] == 64);
}

/* The pixel shader takes apart what the vertex shader declares whole. */
static void test_stages_meet_by_location(void)
{
    begin("void main(float4 p : P, half4 v : V, [[vk::location(3)]] out float2x2 m : M,\n"
          "          [[vk::location(1)]] out half h : H, [[vk::location(0)]] out int16_t i : I,\n"
          "          out float4 q : SV_Position) { q = p; m = float2x2(v); h = v.y; i = -3; }",
          "half4 main([[vk::location(4)]] float z : Z, [[vk::location(0)]] int16_t i : I,\n"
          "           [[vk::location(1)]] half h : H, [[vk::location(3)]] float2 xy : XY)\n"
          "    : SV_Target { return half4(xy.x, h, z, i); }",
          TRIANGLES);
    add_cover(0, 5);
    CHECK(draws());
    CHECK_PIXELS(colour[0] == 5 && colour[1] == cx && colour[2] == cy && colour[3] == -3);
}

static int cancel(void *user, uint64_t done, uint64_t total)
{
    (void)user;
    return done > 0 && done < total;
}

static void test_cancelling(void)
{
    begin(passing, showing, TRIANGLES);
    add_cover(0, 1);
    scene.draw.instance_count = UINT32_MAX;
    scene.state.progress = cancel;
    CHECK(faults(HLSPV_FAULT_CANCELLED, "cancelled", 0));
}

static void test_unset_values(void)
{
    static const char half_set[] = "void main(float4 p : P, float4 v : V, out float4 w : V,\n"
                                   "          out float4 q : SV_Position) { q = p; float4 u;\n"
                                   "    u.xy = v.xy;\n"
                                   "    w = u;\n"
                                   "}";
    begin(half_set, "float4 main(float4 v : V) : SV_Target { return v.xyxy; }", TRIANGLES);
    add_cover(0, 1);
    CHECK(draws());

    begin(half_set, "float4 main(float4 v : V) : SV_Target\n{\n    return v;\n}", TRIANGLES);
    add_cover(0, 1);
    CHECK(faults(HLSPV_FAULT_UNSET, "the vertex shader left component 2", 3));
    const hlspv_fault *fault = hlspv_runner_fault(runner);
    CHECK(fault && fault->other && fault->other->line == 1);
    scene.state.allowed = 1U << HLSPV_FAULT_UNSET;
    CHECK(draws());
    scene.state.allowed = 0;
    scene.target.format = RG32_FLOAT;
    CHECK(draws());

    begin("float4 main(float4 p : P) : SV_Position { float4 q; q.xyz = p.xyz;\n return q; }", NULL,
          TRIANGLES);
    add_cover(0, 1);
    use_depth(1);
    CHECK(faults(HLSPV_FAULT_UNSET, "position", 2));
}

static void test_refusals(void)
{
    begin(passing, showing, PATCHES);
    CHECK(faults(HLSPV_FAULT_REFUSED, "topology", 0));
    begin(passing, showing, TRIANGLES);
    add_cover(0, 1);
    scene.draw.width = SIZE + 1;
    CHECK(faults(HLSPV_FAULT_REFUSED, "smaller", 0));
    scene.draw.width = SIZE;
    scene.attributes[0].size = 2 * sizeof(TestVertex);
    CHECK(faults(HLSPV_FAULT_OUTSIDE, "location 0", 0));
    scene.draw.attribute_count = 1;
    CHECK(faults(HLSPV_FAULT_REFUSED, "location 1", 0));
    scene.draw.vertex = scene.draw.pixel;
    CHECK(faults(HLSPV_FAULT_REFUSED, "vertex shader", 0));
}

int main(void)
{
    runner = hlspv_runner_create();
    test_fill_rule();
    test_fans_cover_each_pixel_once();
    test_interpolation();
    test_interpolation_elsewhere();
    test_corner_behind_the_eye();
    test_distances();
    test_strips_instances_and_facing();
    test_viewport();
    test_points_and_lines();
    test_depth();
    test_early_depth();
    test_helper_lanes();
    test_pixel_shader_alone();
    test_corners_of_a_pixel_shader_alone();
    test_layers_and_coverage();
    test_values_at_vertices();
    test_stages_meet_by_location();
    test_cancelling();
    test_unset_values();
    test_refusals();
    hlspv_runner_destroy(runner);
    return check_status();
}
