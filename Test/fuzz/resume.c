/* Resuming, after any part of the language. A golden shader is cut into three headers, and jobs of
 * one cache include some of them. Each must give exactly what it gives alone. */
#include "../unit/random.h"
#include "oracle.h"

#include "base/common.h"
#include "hlspv/hlspv.h"

#include <stdlib.h>
#include <string.h>

enum { HEADERS = 3, PADDING_TOKENS = 400 /* so that every fork earns a snapshot */ };

#define HEADER(number) "#include \"" #number "\"\n#include \"padding\"\n"

/* Each parts from the one before, so the later ones resume after state that others changed. The
 * last is the third of its kind, and so restores a finished unit. */
static const char *const main_files[] = {
    HEADER(0) HEADER(1) HEADER(2), HEADER(0) HEADER(2), HEADER(0) HEADER(1),
    HEADER(0) HEADER(1) HEADER(2), HEADER(0) HEADER(2), HEADER(0) HEADER(1) HEADER(2),
};

typedef struct {
    char *flags;
    Bytes headers[HEADERS];
    char padding[PADDING_TOKENS];
} Tree;

/* The end of the first line after `from` that leaves no brace open, or else of the shader. */
static size_t next_cut(Bytes shader, size_t from)
{
    int depth = 0;
    for (size_t i = 0; i < shader.size; i++) {
        depth += (shader.bytes[i] == '{') - (shader.bytes[i] == '}');
        if (i >= from && shader.bytes[i] == '\n' && depth <= 0)
            return i + 1;
    }
    return shader.size;
}

static void cut_into_headers(Tree *tree, Bytes shader)
{
    uint64_t state = shader.size;
    size_t start = 0;
    for (uint32_t i = 0; i < HEADERS; i++) {
        size_t from = start + below(&state, (uint32_t)(shader.size - start + 1));
        size_t end = i + 1 < HEADERS ? next_cut(shader, from) : shader.size;
        tree->headers[i] = (Bytes){shader.bytes + start, end - start};
        start = end;
    }
}

static hlspv_answer read_file(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    const Tree *tree = user;
    uint32_t number = (uint32_t)request->name[0] - '0';
    if (number < HEADERS)
        hlspv_add_file(job, request->path, tree->headers[number].bytes, tree->headers[number].size);
    else if (strcmp(request->name, "padding") == 0)
        hlspv_add_file(job, request->path, tree->padding, PADDING_TOKENS);
    else
        return HLSPV_FILE_MISSING;
    return HLSPV_FILE_ADDED;
}

static hlspv_job *run(Tree *tree, const char *main_file, hlspv_cache *cache)
{
    hlspv_job *job = hlspv_create(NULL);
    hlspv_set_reader(job, read_file, tree);
    hlspv_set_cache(job, cache);
    hlspv_add_command_line(job, tree->flags);
    hlspv_add_file(job, "shader.hlsl", main_file, strlen(main_file));
    hlspv_run(job);
    return job;
}

static void compare_texts(const char *alone, const char *resumed)
{
    if (alone && resumed ? strcmp(alone, resumed) != 0 : alone != resumed)
        fail("a resumed job has another text", resumed ? resumed : "none");
}

static void compare(hlspv_job *alone, hlspv_job *resumed)
{
    compare_texts(hlspv_messages(alone), hlspv_messages(resumed));
    for (size_t i = 0; hlspv_module_at(alone, i) || hlspv_module_at(resumed, i); i++) {
        const hlspv_module *a = hlspv_module_at(alone, i), *b = hlspv_module_at(resumed, i);
        if (!a || !b || a->word_count != b->word_count ||
            memcmp(a->words, b->words, a->word_count * sizeof *a->words) != 0)
            fail("a resumed job has another module", hlspv_messages(resumed));
    }
    compare_texts(hlspv_text(alone, HLSPV_TEXT_AST, 0), hlspv_text(resumed, HLSPV_TEXT_AST, 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes shader = {(const char *)data, size};
    Tree tree = {.flags = golden_flags(shader)};
    cut_into_headers(&tree, shader);
    memset(tree.padding, ';', PADDING_TOKENS);

    hlspv_cache *cache = hlspv_cache_create(NULL);
    for (uint32_t i = 0; i < COUNT_OF(main_files); i++) {
        hlspv_job *alone = run(&tree, main_files[i], NULL);
        hlspv_job *resumed = run(&tree, main_files[i], cache);
        compare(alone, resumed);
        hlspv_destroy(resumed);
        hlspv_destroy(alone);
    }
    hlspv_cache_destroy(cache);
    free(tree.flags);
    return 0;
}
