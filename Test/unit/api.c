/* The library as a program that embeds it sees it. */
#include "budget.h"
#include "check.h"
#include "hlspv/hlspv.h"
#include "platform/platform.h"

#include <stdlib.h>
#include <string.h>

static const char shader[] =
    "#include \"lib/../Common.h\"\n"
    "Varyings VS(float4 p : POSITION) { Varyings v = {p, p.xy}; return v; }\n"
    "float4 PS(Varyings v) : SV_Target\n"
    "{\n"
    "    return sin(v.uv.xyxy) * tint;\n"
    "}\n";
static const char header[] = "struct Varyings { float4 p : SV_Position; float2 uv : UV; };\n"
                             "cbuffer Frame { float4 tint; };\n";

static hlspv_answer read_header(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    (void)user;
    if (strcmp(request->path, "fx/Common.h") != 0 || strcmp(request->includer, "fx/a.hlsl") != 0 ||
        strcmp(request->name, "lib/../Common.h") != 0 || request->depth != 1 || request->is_angled)
        return HLSPV_FILE_MISSING;
    hlspv_add_file(job, "pack:common", header, strlen(header));
    return HLSPV_FILE_ADDED;
}

static hlspv_job *start(const hlspv_allocator *allocator, const char *line, const char *source)
{
    hlspv_job *job = hlspv_create(allocator);
    hlspv_add_command_line(job, line);
    hlspv_add_file(job, "fx/a.hlsl", source, strlen(source));
    hlspv_set_reader(job, read_header, NULL);
    return job;
}

static bool comes_from_line(const hlspv_listing *listing, const char *word, uint32_t line)
{
    const char *found = strstr(listing->text, word);
    size_t index = 0;
    for (const char *c = listing->text; found && c < found; c++)
        index += *c == '\n';
    return found && index < listing->line_count && listing->source_lines[index] == line;
}

static void test_results(void)
{
    hlspv_job *job = start(NULL, "-T ps_6_0 -E PS -fspv-target-env=vulkan1.2 -Fo a.spv", shader);
    CHECK(hlspv_run(job) == HLSPV_OK && hlspv_run(job) == HLSPV_OK);
    CHECK(strcmp(hlspv_messages(job), "") == 0 && !hlspv_diagnostic_at(job, 0));

    const hlspv_module *module = hlspv_module_at(job, 0);
    CHECK(module->words[0] == 0x07230203 && !hlspv_module_at(job, 1));
    CHECK(strcmp(module->stage, "pixel") == 0 && strcmp(module->entry, "PS") == 0);
    CHECK(strcmp(module->target, "vulkan1.2") == 0);

    const hlspv_output *output = hlspv_output_at(job, 0);
    CHECK(strcmp(output->path, "a.spv") == 0 && output->size == module->word_count * 4);
    CHECK(strcmp(hlspv_dependency_at(job, 1), "pack:common") == 0 && !hlspv_dependency_at(job, 2));

    for (int kind = HLSPV_TEXT_DUMP; kind <= HLSPV_TEXT_EXPLANATION_HTML; kind++)
        CHECK(strstr(hlspv_text(job, (hlspv_text_kind)kind, 0), "PS"));
    CHECK(!hlspv_text(job, HLSPV_TEXT_AST, 1) && !hlspv_text(job, (hlspv_text_kind)99, 0));
    CHECK(comes_from_line(hlspv_trace(job, HLSPV_TEXT_AST, 0), " sin", 5));
    CHECK(comes_from_line(hlspv_trace(job, HLSPV_TEXT_IR, 0), "FMul", 5));
    CHECK(comes_from_line(hlspv_trace(job, HLSPV_TEXT_SPIRV, 0), "OpFMul", 5));
    CHECK(comes_from_line(hlspv_trace(job, HLSPV_TEXT_SPIRV, HLSPV_ALL_MODULES), "OpFMul", 5));
    hlspv_destroy(job);
}

static void test_tracing_with_a_cache(void)
{
    hlspv_cache *cache = hlspv_cache_create(NULL);
    for (int round = 0; round < 3; round++) {
        hlspv_job *job = start(NULL, "-T ps_6_0 -E PS", shader);
        hlspv_set_cache(job, cache);
        CHECK(hlspv_run(job) == HLSPV_OK);
        CHECK(comes_from_line(hlspv_trace(job, HLSPV_TEXT_AST, 0), " sin", 5));
        CHECK(comes_from_line(hlspv_trace(job, HLSPV_TEXT_IR, 0), "FMul", 5));
        CHECK(comes_from_line(hlspv_trace(job, HLSPV_TEXT_SPIRV, 0), "OpFMul", 5));
        hlspv_destroy(job);
    }
    hlspv_cache_destroy(cache);
}

static void test_linking_files_in_memory(void)
{
    const char *arguments[] = {"link",    "--stage", "ps_6_0", "PS",          "fx/a.hlsl",
                               "--stage", "vs_6_0",  "VS",     "./fx\\a.hlsl"};
    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_arguments(job, sizeof arguments / sizeof *arguments, arguments);
    hlspv_add_file(job, "fx/a.hlsl", shader, strlen(shader));
    hlspv_add_file(job, "fx/common.h", header, strlen(header));
    CHECK(hlspv_run(job) == HLSPV_OK);
    CHECK(strcmp(hlspv_module_at(job, 0)->stage, "vertex") == 0);
    CHECK(strcmp(hlspv_module_at(job, 1)->stage, "pixel") == 0);
    const char *both = hlspv_text(job, HLSPV_TEXT_INTERFACE, HLSPV_ALL_MODULES);
    CHECK(strstr(both, "shader VS") && strstr(both, "shader PS"));
    hlspv_destroy(job);
}

static void test_failures(void)
{
    hlspv_job *job = start(NULL, "-T ps_6_0", "\nfloat main() : SV_Target { return nothing; }");
    CHECK(hlspv_run(job) == HLSPV_SHADER_ERROR);
    const hlspv_diagnostic *error = hlspv_diagnostic_at(job, 0);
    CHECK(error->severity == HLSPV_ERROR && strstr(error->message, "'nothing'"));
    CHECK(strcmp(error->path, "fx/a.hlsl") == 0 && error->line == 2 && error->column == 35);
    CHECK(!hlspv_module_at(job, 0) && !hlspv_output_at(job, 0));
    CHECK(!hlspv_text(job, HLSPV_TEXT_DUMP, HLSPV_ALL_MODULES));
    hlspv_destroy(job);

    job = start(NULL, "-T nonsense", shader);
    CHECK(hlspv_run(job) == HLSPV_USAGE_ERROR && !hlspv_diagnostic_at(job, 0)->path);
    hlspv_destroy(job);

    /* This file is on disk, but the reader does not offer it. */
    job = start(NULL, "-P", "#include \"" __FILE__ "\"");
    CHECK(hlspv_run(job) == HLSPV_SHADER_ERROR && strstr(hlspv_messages(job), "cannot find"));
    hlspv_destroy(job);
}

/* Returns whether the job had enough. `filler` bytes are used up before it starts. */
static bool run_within(size_t block_count, size_t filler)
{
    static const char zeros[32 << 10];
    Budget budget = {block_count, 0};
    hlspv_allocator allocator = {budget_allocate, budget_release, &budget};
    hlspv_job *job = start(&allocator, "dump -Tps_6_0 -EPS -Zi", shader);
    for (; filler > sizeof zeros; filler -= sizeof zeros)
        hlspv_add_file(job, "filler", zeros, sizeof zeros);
    hlspv_add_file(job, "filler", zeros, filler);

    hlspv_status status = hlspv_run(job);
    bool is_reported = strstr(hlspv_messages(job), "out of memory") && hlspv_diagnostic_at(job, 0);
    CHECK(status == (is_reported ? HLSPV_OUT_OF_MEMORY : HLSPV_OK));
    CHECK(is_reported == !hlspv_module_at(job, 0));
    hlspv_destroy(job);
    CHECK(budget.live == 0);
    return status == HLSPV_OK;
}

/* The library asks for few blocks. So this finds the fewest that will do, and then leaves less and
 * less room in them, to make memory run out at every point of a compilation. */
static void test_each_allocation_failing(void)
{
    enum { STRIDE = 16 << 10, STEP = 128, SPAN = 128 << 10 };
    size_t block_count = 0, filler = 0;
    while (!run_within(block_count, 0))
        block_count++;
    while (run_within(block_count, filler + STRIDE))
        filler += STRIDE;
    size_t failures = 0;
    for (size_t more = 0; more < SPAN; more += STEP)
        failures += !run_within(block_count, filler + more);
    CHECK(failures >= (SPAN - STRIDE) / STEP);
}

/* Never takes back what is released, so that it bounds all that was ever asked for. */
static void *allocate_bytes(void *user, size_t size)
{
    size_t *remaining = user;
    if (size > *remaining)
        return NULL;
    *remaining -= size;
    return malloc(size);
}

static void release_bytes(void *user, void *memory)
{
    (void)user;
    free(memory);
}

static hlspv_status run_large_shader(const hlspv_allocator *allocator, hlspv_cache *cache)
{
    hlspv_job *job = start(allocator, "-Tps_6_0",
                           "#define A(s) s s s s s s s s s s\n"
                           "float main(float x : X) : SV_Target { A(A(A(x = sin(x) * x + 1;))) "
                           "A(A(A(x = cos(x) * x + 2;))) A(A(A(x = tan(x) * x;))) return x; }");
    hlspv_set_cache(job, cache);
    hlspv_status status = hlspv_run(job);
    hlspv_destroy(job);
    return status;
}

static void test_a_cache_keeps_a_job_within_its_bound(void)
{
    enum { BOUND = 2 << 20 };
    size_t remaining = BOUND, plenty = SIZE_MAX;
    const hlspv_allocator bounded = {allocate_bytes, release_bytes, &remaining};
    const hlspv_allocator unbounded = {allocate_bytes, release_bytes, &plenty};
    CHECK(run_large_shader(&bounded, NULL) == HLSPV_OUT_OF_MEMORY);
    const hlspv_allocator *for_caches[] = {NULL, &unbounded, &bounded};
    for (size_t i = 0; i < sizeof for_caches / sizeof *for_caches; i++) {
        remaining = BOUND;
        hlspv_cache *cache = hlspv_cache_create(for_caches[i]);
        CHECK(run_large_shader(&bounded, cache) == HLSPV_OUT_OF_MEMORY);
        CHECK(run_large_shader(NULL, cache) == HLSPV_OK);
        hlspv_cache_destroy(cache);
    }
}

static hlspv_answer count_map_reads(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    static const char map[] = "UV 3\n";
    if (strcmp(request->name, "map.txt") != 0)
        return HLSPV_FILE_MISSING;
    ++*(int *)user;
    hlspv_add_file(job, "pack:map", map, strlen(map));
    return HLSPV_FILE_ADDED;
}

static void test_shaders_share_one_read_of_the_map(void)
{
    static const char source[] = "float4 main(float4 uv : UV) : SV_Target { return uv; }\n";
    int reads = 0;
    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_command_line(job, "glslc -x hlsl -c --locations map.txt a.frag b.frag");
    hlspv_add_file(job, "a.frag", source, strlen(source));
    hlspv_add_file(job, "b.frag", source, strlen(source));
    hlspv_set_reader(job, count_map_reads, &reads);
    CHECK(hlspv_run(job) == HLSPV_OK && hlspv_module_at(job, 1));
    CHECK(reads == 1);
    hlspv_destroy(job);
}

typedef struct {
    const hlspv_module *expected;
    int same, different;
} Race;

static void compile_repeatedly(void *user, Monitor *monitor)
{
    Race *race = user;
    for (int i = 0; i < 25; i++) {
        hlspv_job *job = start(NULL, "-T ps_6_0 -E PS", shader);
        const hlspv_module *module = hlspv_run(job) == HLSPV_OK ? hlspv_module_at(job, 0) : NULL;
        bool is_same = module && module->word_count == race->expected->word_count &&
                       memcmp(module->words, race->expected->words, module->word_count * 4) == 0;
        hlspv_destroy(job);
        monitor_enter(monitor);
        ++*(is_same ? &race->same : &race->different);
        monitor_leave(monitor);
    }
}

static void test_threads(void)
{
    hlspv_job *job = start(NULL, "-T ps_6_0 -E PS", shader);
    hlspv_run(job);
    Race race = {hlspv_module_at(job, 0), 0, 0};
    platform_run_threads(8, compile_repeatedly, &race);
    CHECK(race.same == 8 * 25 && race.different == 0);
    hlspv_destroy(job);
}

int main(void)
{
    CHECK(strcmp(hlspv_version(), HLSPV_VERSION) == 0);
    test_results();
    test_tracing_with_a_cache();
    test_linking_files_in_memory();
    test_failures();
    test_each_allocation_failing();
    test_a_cache_keeps_a_job_within_its_bound();
    test_shaders_share_one_read_of_the_map();
    test_threads();
    return check_status();
}
