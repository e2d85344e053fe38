/* Jobs that share a cache give exactly what each gives alone, whatever came before them. A seeded
 * tree of headers is edited, and compiled under shuffled macros and flags. */
#include "base/lasting.h"
#include "check.h"
#include "driver/job.h"
#include "random.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { HEADERS = 6, SHADERS = 4, FILES = HEADERS + SHADERS, FILE_BYTES = 1 << 16 };
enum { TREES = 6, JOBS_IN_A_TREE = 120, PIECES = 14 };

typedef struct {
    char text[FILE_BYTES];
    size_t length;
} Writing;

typedef struct {
    uint64_t state;
    uint32_t seeds[FILES][PIECES]; /* an edit changes one */
    Writing files[FILES], asked;
} Tree;

static void put(Writing *writing, const char *format, ...) PRINTF_LIKE(2, 3);

static void put(Writing *writing, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    writing->length += (size_t)vsnprintf(writing->text + writing->length,
                                         FILE_BYTES - writing->length, format, arguments);
    va_end(arguments);
    if (writing->length >= FILE_BYTES)
        abort();
}

/* `@` becomes a name of the piece's own, `?` one of four macros, `` ` `` a digit, and `^` enough
 * spaces to make a passage long. Each defines a function @(float), which the shader calls. */
static const char *const pieces[] = {
    "float @(float x) { return x * ` + SCALE; }\n",
    "#ifdef ?\nfloat @(float x) { return x + ?; }\n#else\nfloat @(float x) { return -x; "
    "}\n#endif\n",
    "float @(float x) {\n#if ? > 1\n x *= `;\n#endif\n return x; }\n",
    "#undef ?\n#define ? `\nfloat @(float x) { return x; }\n",
    "#define ? `\nfloat @(float x) { return TWICE(x) + __LINE__; }\n",
    "static float @s = `; float @(float x) { @s += x; return @s + __COUNTER__; }\n",
    "cbuffer @c { float2x3 @m; }; float @(float x) { return @m[1][2]; }\n",
    "#pragma pack_matrix(row_major)\nfloat @(float x) { return x; }\n",
    "Texture2D<float> @t; float @(float x) { return @t[int2(x, `)]; }\n",
    "float @(float x) { float2 v = float3(x, `, TWICE(SCALE)); return v.y; }\n",
    "#pragma dxc diagnostic ignored \"-Wconversion\"\nfloat @(float x) { return x; }\n",
    "#pragma dxc diagnostic push\n#pragma dxc diagnostic ignored \"-Wconversion\"\n"
    "float @(float x) { return x.xx; }\n#pragma dxc diagnostic pop\n",
    "template <typename T> struct @b { T v; T get() { return v * `; } };\n"
    "float @(float x) { @b<half> b = {x}; return b.get() + common<int>(x); }\n",
    "struct @k { int v; }; namespace all { float pick(@k k) { return `; } }\n"
    "using namespace all; float @(float x) { return pick((@k)x); }\n",
    "#line 7` \"other.h\"\nfloat @(float x) { return __LINE__; }\n",
    "#if __has_include(\"5.h\") && __SHADER_TARGET_STAGE == 5\n#warning compute\n#endif\n"
    "float @(float x) { return x; }\n",
    "#pragma push_macro(\"SCALE\")\n#undef SCALE\n#define SCALE `\n"
    "float @(float x) { return SCALE; }\n#pragma pop_macro(\"SCALE\")\n",
    "float @(float x) { return TWICE\n#include \"parenthesized.h\"\n; }\n",
    "namespace @n {\n#include \"inner.h\"\n}\nfloat @(float x) { return @n::inner; }\n",
    "float @(float x) { return BROKEN(x); }\n",
    "float @(float x) { MANY return x + RECURRING + RECURRING + RECURRING; }\n",
    "float @(float x) {^\n#if ? > 1\n x *= `;^\n#elif ?\n x++;^\n#else\n x--;\n#endif\n return x; "
    "}\n",
    "^\n# /* /* */ undef ?\n^\n#include \"base.h\"\nfloat @(float x) { return x; }\n",
    "float @(float x) { return TWICE(^\n#ifdef ?\nx\n#else\n`\n#endif\n); }\n",
};

static const struct {
    const char *path, *text;
} fixed_files[] = {
    {"parenthesized.h", "(x)"},
    {"inner.h", "static const float inner = SCALE;"},
    {"base.h",
     "#pragma once\n#define TWICE(a) ((a) + (a))\n#ifndef SCALE\n#define SCALE 2\n#endif\n"
     "#if C == 3\n#define BROKEN(a) #b\n#else\n#define BROKEN(a) a\n#endif\n"
     "#define NONE\n#define FEW NONE NONE NONE NONE NONE NONE NONE NONE NONE\n"
     "#define MORE FEW FEW FEW FEW FEW FEW FEW FEW\n"
     "#define MANY MORE MORE MORE MORE MORE MORE MORE MORE\n"
     "#ifndef D\nstatic const float D = 0;\n#endif\n#define RECURRING TWICE(TWICE(SCALE + D))\n"
     "template <typename T> T common(T a) { return a / 3; }\n"},
};

static void put_piece(Writing *file, uint32_t number, uint32_t index, uint64_t seed)
{
    const char *piece = pieces[below(&seed, COUNT_OF(pieces))];
    char macro = (char)('A' + below(&seed, 4));
    for (const char *c = piece; *c; c++) {
        if (*c == '@')
            put(file, "f%u_%u", number, index);
        else if (*c == '`')
            put(file, "%u", 1 + below(&seed, 3));
        else if (*c == '^')
            put(file, "%2100s", "");
        else
            put(file, "%c", *c == '?' ? macro : *c);
    }
}

/* A file includes only headers of lower numbers. */
static void write_file(Tree *tree, uint32_t number)
{
    Writing *file = &tree->files[number];
    uint64_t seed = tree->seeds[number][0];
    file->length = 0;
    put(file, "#ifndef GUARD%u\n#define GUARD%u\n", number, number);
    if (number >= HEADERS && below(&seed, 2))
        put(file, "#ifndef SCALE\n#define SCALE %u\n#endif\n", 2 + below(&seed, 2));
    if (number >= HEADERS)
        put(file, "#if E\n#pragma dxc diagnostic ignored \"-Wconversion\"\n#endif\n");
    put(file, "#include \"base.h\"\n");
    for (uint32_t other = 0; other < MIN(number, HEADERS); other++) {
        if (other == 0 || below(&seed, 2))
            put(file, "#include \"%u.h\"\n", other);
    }
    for (uint32_t i = 1; i < PIECES; i++)
        put_piece(file, number, i, tree->seeds[number][i]);
    put(file, "float sum%u(float x) { return %s", number, number ? "sum0(x)" : "x");
    for (uint32_t i = 1; i < PIECES; i++)
        put(file, " + f%u_%u(x)", number, i);
    put(file, "; }\n#endif\n");
    if (number >= HEADERS)
        put(file,
            "RWBuffer<float> o;\n[numthreads(1, 1, 1)] void cs() { o[0] = sum%u(o[1]); }\n"
            "float4 ps(float x : X) : SV_Target { return sum%u(x); }\n",
            number, number);
}

static hlspv_answer read_file(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    Tree *tree = user;
    const char *text = NULL;
    put(&tree->asked, "%s ", request->path);
    for (uint32_t i = 0; i < COUNT_OF(fixed_files); i++)
        text = strcmp(request->path, fixed_files[i].path) == 0 ? fixed_files[i].text : text;
    if (ascii_is_digit(request->path[0]))
        text = tree->files[request->path[0] - '0'].text;
    if (text)
        hlspv_add_file(job, request->path, text, strlen(text));
    return text ? HLSPV_FILE_ADDED : HLSPV_FILE_MISSING;
}

static void choose_line(uint64_t *state, Writing *line)
{
    static const char *const rare_flags[] = {
        "-Zpr",
        "-enable-16bit-types",
        "-Wno-conversion",
        "-WX",
        "-Zi",
        "-O0",
        "-P",
        "-Wall",
        "-HV 202x",
        "-fspv-debug=vulkan-with-source",
        "-D SCALE=2",
        "-D SCALE=none",
        "-Wunheard-of",
    };
    line->length = 0;
    put(line, "%s %u.h -Fo out.spv -MD -MF out.d --reflect out.json",
        below(state, 2) ? "-T cs_6_2 -E cs" : "-T ps_6_2 -E ps", HEADERS + below(state, SHADERS));
    for (uint32_t i = 0; i < 5; i++) {
        if (below(state, 6) == 0)
            put(line, " -D %c=%u", 'A' + i, 1 + below(state, 3));
    }
    if (below(state, 3) == 0)
        put(line, " %s", rare_flags[below(state, COUNT_OF(rare_flags))]);
}

/* Memory that is released is overwritten, so that nothing can go on pointing into an earlier job.
 */
static void *allocate(void *user, size_t size)
{
    size_t *successes = user, *block;
    if ((*successes)-- == 0)
        return NULL;
    if ((block = malloc(size + 2 * sizeof *block)) == NULL)
        abort();
    block[0] = size;
    return block + 2;
}

static void release(void *user, void *memory)
{
    enum { MOST_OVERWRITTEN = 1 << 19 };
    size_t *block = (size_t *)memory - 2;
    volatile uint64_t *words = memory;
    for (size_t i = 0; i < MIN(block[0], MOST_OVERWRITTEN) / sizeof *words; i++)
        words[i] = UINT64_MAX;
    free(block);
    (void)user;
}

static size_t countdown = SIZE_MAX; /* of allocations, until one fails */
static const hlspv_allocator allocator = {allocate, release, &countdown};

static hlspv_job *run(Tree *tree, const char *line, hlspv_cache *cache)
{
    hlspv_job *job = hlspv_create(&allocator);
    tree->asked.length = 0;
    hlspv_add_command_line(job, line);
    hlspv_set_reader(job, read_file, tree);
    hlspv_set_cache(job, cache);
    hlspv_run(job);
    return job;
}

static bool are_same_texts(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool are_same(hlspv_job *a, hlspv_job *b)
{
    for (size_t i = 0; hlspv_output_at(a, i) || hlspv_output_at(b, i); i++) {
        const hlspv_output *x = hlspv_output_at(a, i), *y = hlspv_output_at(b, i);
        if (!x || !y || x->size != y->size || memcmp(x->bytes, y->bytes, x->size) != 0)
            return false;
    }
    return hlspv_run(a) == hlspv_run(b) && are_same_texts(hlspv_messages(a), hlspv_messages(b)) &&
           are_same_texts(hlspv_text(a, HLSPV_TEXT_AST, 0), hlspv_text(b, HLSPV_TEXT_AST, 0));
}

typedef struct {
    uint32_t compiled, warned, replayed, resumed; /* jobs */
    uint64_t replayed_tokens, resumed_tokens;
} Counts;

/* The job without a cache goes first and is destroyed last, so the two never share an address. */
static void compare(Tree *tree, const char *line, hlspv_cache *cache, Counts *counts)
{
    hlspv_job *alone = run(tree, line, NULL);
    static Writing asked;
    asked = tree->asked;
    hlspv_job *shared = run(tree, line, cache);
    bool is_same = are_same(alone, shared) && strcmp(asked.text, tree->asked.text) == 0;
    CHECK(is_same);
    if (!is_same)
        fprintf(stderr, "%s\n%s\n%s", line, hlspv_messages(alone), hlspv_messages(shared));
    counts->compiled += hlspv_run(alone) == HLSPV_OK;
    counts->warned += hlspv_run(alone) == HLSPV_OK && hlspv_diagnostic_at(alone, 0);
    const Lasting *lasting = shared->context.lasting;
    if (lasting) {
        counts->replayed += lasting->replayed_tokens > counts->replayed_tokens;
        counts->resumed += lasting->resumed_tokens > counts->resumed_tokens;
        counts->replayed_tokens = lasting->replayed_tokens;
        counts->resumed_tokens = lasting->resumed_tokens;
    }
    hlspv_destroy(shared);
    hlspv_destroy(alone);
}

static void plant(Tree *tree, uint64_t seed)
{
    tree->state = seed;
    for (uint32_t number = 0; number < FILES; number++) {
        for (uint32_t i = 0; i < PIECES; i++)
            tree->seeds[number][i] = below(&tree->state, UINT32_MAX);
        write_file(tree, number);
    }
}

static void test_shuffled_jobs(Tree *tree, uint32_t trees)
{
    static Writing line;
    Counts counts = {0};
    hlspv_cache *cache = hlspv_cache_create(&allocator);
    for (uint32_t job = 0; job < trees * JOBS_IN_A_TREE; job++) {
        if (job % JOBS_IN_A_TREE == 0)
            plant(tree, job);
        if (below(&tree->state, 12) == 0) {
            uint32_t number = below(&tree->state, FILES);
            tree->seeds[number][below(&tree->state, PIECES)] += job;
            write_file(tree, number);
        }
        choose_line(&tree->state, &line);
        compare(tree, line.text, cache, &counts);
    }
    hlspv_cache_destroy(cache);
    uint32_t jobs = trees * JOBS_IN_A_TREE;
    printf("of %u jobs, %u compiled, %u warned, %u replayed and %u resumed\n", jobs,
           counts.compiled, counts.warned, counts.replayed, counts.resumed);
    CHECK(counts.compiled > jobs / 2 && counts.compiled < jobs && counts.warned > jobs / 10);
    CHECK(counts.replayed > jobs / 2 && counts.resumed > jobs / 4);
}

static void test_a_live_job_keeps_its_results(Tree *tree)
{
    Counts counts = {0};
    hlspv_cache *cache = hlspv_cache_create(&allocator);
    const char *line = "-T cs_6_2 -E cs 6.h -Fo out.spv";
    hlspv_job *alone = run(tree, line, NULL), *live = run(tree, line, cache);
    compare(tree, "-T ps_6_2 -E ps 7.h -Fo out.spv", cache, &counts);
    CHECK(are_same(alone, live));
    hlspv_destroy(alone);
    hlspv_destroy(live);
    hlspv_cache_destroy(cache);
}

/* A dropped argument gives no token, but moves the Locs of the expansions after it. */
static void test_expansions_that_move(Tree *tree)
{
    Writing *header = &tree->files[0], *shader = &tree->files[HEADERS];
    header->length = shader->length = 0;
    for (uint32_t i = 0; i < 50; i++)
        put(header, "#define WIDE%u v\nfloat2 f%u(float3 v) { return WIDE%u; }\n", i, i, i);
    put(shader, "#define EAT(a)\n#define DROP(a) EAT(a)\n#define ONE 1\n#if B\nDROP(ONE)\n#endif\n"
                "float4 main() : SV_Target { return 0; }\n#include \"0.h\"\n");

    Counts counts = {0};
    hlspv_cache *cache = hlspv_cache_create(&allocator);
    for (uint32_t i = 0; i < 12; i++)
        compare(tree, i / 3 % 2 ? "-T ps_6_0 6.h -D B=1" : "-T ps_6_0 6.h", cache, &counts);
    CHECK(counts.warned == 12 && counts.resumed > 6);
    hlspv_cache_destroy(cache);
}

/* Each job's struct has the name of the header's variable, and no later job may find it. */
static void test_a_struct_that_a_variable_hides(Tree *tree)
{
    Writing *header = &tree->files[0], *shader = &tree->files[HEADERS];
    header->length = shader->length = 0;
    for (uint32_t i = 0; i < 100; i++)
        put(header, "static float v%u = 1;\n", i);
    put(shader, "#include \"0.h\"\nstruct v0 { TYPE a; };\n"
                "float4 main() : SV_Target { struct v0 s = {2}; return s.a * v0; }\n");

    Counts counts = {0};
    hlspv_cache *cache = hlspv_cache_create(&allocator);
    for (uint32_t i = 0; i < 4; i++)
        compare(tree, i % 2 ? "-T ps_6_0 6.h -D TYPE=int" : "-T ps_6_0 6.h -D TYPE=float", cache,
                &counts);
    CHECK(counts.compiled == 4 && counts.resumed == 2);
    hlspv_cache_destroy(cache);
}

/* The second entry's job parses nothing, and the instance that the unit ends with is in place. */
static void test_entries_of_one_file(Tree *tree)
{
    Writing *shader = &tree->files[HEADERS];
    shader->length = 0;
    put(shader, "template <typename T> T first(T a) { return a.xx; }\n");
    for (uint32_t i = 0; i < 40; i++)
        put(shader, "float4 e%u(float x : X) : SV_Target { return first(x) + %u; }\n", i, i);

    Counts counts = {0};
    hlspv_cache *cache = hlspv_cache_create(&allocator);
    compare(tree, "-T ps_6_0 6.h -Fo out.spv -E e1", cache, &counts);
    compare(tree, "-T ps_6_0 6.h -Fo out.spv -E e2", cache, &counts);
    compare(tree, "-T ps_6_0 6.h -Fo out.spv -E absent", cache, &counts);
    compare(tree, "-T ps_6_0 6.h -Fo out.spv -E e3", cache, &counts);
    CHECK(counts.compiled == 3 && counts.warned == 3 && counts.resumed == 3);
    hlspv_cache_destroy(cache);
}

/* The jobs share the header's work, yet each has its own path in warnings and in __FILE__. */
static void test_paths_to_one_header(Tree *tree)
{
    Writing *header = &tree->files[0], *shader = &tree->files[HEADERS];
    header->length = shader->length = tree->files[1].length = 0;
    for (uint32_t i = 0; i < 50; i++)
        put(header, "float2 f%u(float3 v) { return v; }\n", i);
    put(&tree->files[1], "void where() { printf(__FILE__); }\n");
    put(shader, "#if A\n#include \"0/a/h\"\n#include \"1/a/h\"\n"
                "#else\n#include \"0/b/h\"\n#include \"1/b/h\"\n#endif\n"
                "[numthreads(1, 1, 1)] void main() { where(); }\n");

    Counts counts = {0};
    hlspv_cache *cache = hlspv_cache_create(&allocator);
    for (uint32_t i = 0; i < 3; i++)
        compare(tree, i % 2 ? "-T cs_6_0 6.h -Fo out.spv -D A=1" : "-T cs_6_0 6.h -Fo out.spv",
                cache, &counts);
    CHECK(counts.warned == 3 && counts.replayed == 2 && counts.resumed == 1);
    hlspv_cache_destroy(cache);
}

/* It has 800 structs and functions, and 64 for each of `more`. */
static void plant_large_header(Tree *tree, uint32_t more)
{
    Writing *header = &tree->files[0], *shader = &tree->files[HEADERS];
    header->length = shader->length = 0;
    put(header, "#define F(n) struct s##n { float v; }; float n(float x) { s##n s = {x}; "
                "return s.v * SCALE; }\n"
                "#define G(n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7)\n"
                "#define H(n) G(n##0) G(n##1) G(n##2) G(n##3) G(n##4) G(n##5) G(n##6) G(n##7)\n");
    for (uint32_t i = 0; i < 100; i++)
        put(header, "G(f%u_)\n", i);
    for (uint32_t i = 0; i < more; i++)
        put(header, "H(g%u_)\n", i);
    put(shader, "#include \"0.h\"\n"
                "float4 main(float x : X) : SV_Target { return f0_0(x) + f50_3(x) + f99_7(x); }\n");
}

/* Each value of SCALE needs a large snapshot of its own, which takes the memory of an older one. */
static void test_snapshots_that_are_dropped(Tree *tree)
{
    enum { VALUES = 12, ROUNDS = 2 * VALUES };
    plant_large_header(tree, 0);

    static Writing line;
    Counts counts = {0};
    hlspv_cache *cache = hlspv_cache_create(&allocator);
    for (uint32_t i = 0; i < 2 * ROUNDS; i++) {
        line.length = 0;
        put(&line, "-T ps_6_0 6.h -Fo out.spv -D SCALE=%u", i % 2 ? 2 + i / 2 % VALUES : 1);
        compare(tree, line.text, cache, &counts);
    }
    /* The value that keeps coming back stays, and the others are gone before their second turn. */
    CHECK(counts.compiled == 2 * ROUNDS && counts.resumed == ROUNDS - 1);

    /* It even outlasts a run of values that each come once. */
    for (uint32_t i = 0; i < VALUES; i++) {
        line.length = 0;
        put(&line, "-T ps_6_0 6.h -Fo out.spv -D SCALE=%u", 100 + i);
        compare(tree, line.text, cache, &counts);
    }
    compare(tree, "-T ps_6_0 6.h -Fo out.spv -D SCALE=1", cache, &counts);
    CHECK(counts.resumed == ROUNDS);
    hlspv_cache_destroy(cache);
}

/* One job finds too little room for its tokens, and the next too little for checking them. */
static void test_a_shader_that_outgrows_the_bench(Tree *tree)
{
    plant_large_header(tree, 200);
    Counts counts = {0};
    hlspv_cache *cache = hlspv_cache_create(&allocator);
    for (uint32_t i = 0; i < 4; i++)
        compare(tree, "-T ps_6_0 6.h -Fo out.spv -D SCALE=1", cache, &counts);
    CHECK(counts.compiled == 4 && counts.resumed == 1);
    hlspv_cache_destroy(cache);
}

/* Whichever of a cache's and its jobs' allocations fails, later jobs are right. */
static void test_memory_that_runs_out(Tree *tree)
{
    const char *line = "-T cs_6_2 -E cs 9.h -Fo out.spv";
    for (size_t successes = 1; successes < 10; successes++) {
        countdown = successes;
        Counts counts = {0};
        hlspv_cache *cache = hlspv_cache_create(&allocator);
        for (uint32_t i = 0; i < 3; i++)
            hlspv_destroy(run(tree, line, cache));
        countdown = SIZE_MAX;
        for (uint32_t i = 0; i < 3; i++)
            compare(tree, line, cache, &counts);
        CHECK(counts.replayed > 0);
        hlspv_cache_destroy(cache);
    }
}

/* Each job differs from all the others in what its first header reads. */
static void test_memory_is_bounded(Tree *tree)
{
    enum { JOBS = 250 };
    static Writing line;
    hlspv_cache *cache = hlspv_cache_create(&allocator);
    uint32_t fresh_starts = 0;
    for (uint32_t i = 0; i < JOBS; i++) {
        line.length = 0;
        put(&line, "-T cs_6_2 -E cs 9.h -D SCALE=%u", i);
        hlspv_job *job = run(tree, line.text, cache);
        CHECK(job->context.lasting->context.arena.total < 16 << 20);
        fresh_starts += job->context.lasting->job_number == 1;
        hlspv_destroy(job);
    }
    CHECK(fresh_starts > 1);
    hlspv_cache_destroy(cache);
}

/* An argument is the number of trees, for a longer search. */
int main(int argc, char **argv)
{
    static Tree tree;
    test_shuffled_jobs(&tree, argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : TREES);
    plant(&tree, 0);
    test_a_live_job_keeps_its_results(&tree);
    test_memory_that_runs_out(&tree);
    test_memory_is_bounded(&tree);
    test_expansions_that_move(&tree);
    test_a_struct_that_a_variable_hides(&tree);
    test_entries_of_one_file(&tree);
    test_paths_to_one_header(&tree);
    test_snapshots_that_are_dropped(&tree);
    test_a_shader_that_outgrows_the_bench(&tree);
    return check_status();
}
