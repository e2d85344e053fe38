/* A program as a user of 0.1.0 wrote it. It calls every function, and is never to be edited. */
#include <hlspv/hlspv.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int failures;

static void expect(int holds, const char *what)
{
    if (!holds)
        failures += printf("wrong: %s\n", what) > 0;
}
#define EXPECT(condition) expect(!!(condition), #condition)

static void *allocate(void *blocks, size_t size)
{
    ++*(int *)blocks;
    return malloc(size);
}

static void release(void *blocks, void *memory)
{
    --*(int *)blocks;
    free(memory);
}

static hlspv_answer read_file(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    if (strcmp(request->name, "grey.h") != 0)
        return HLSPV_FILE_ON_DISK;
    EXPECT(request->depth == 1 && !request->is_angled && !strcmp(request->includer, "a.hlsl"));
    hlspv_add_file(job, request->path, user, strlen(user));
    return HLSPV_FILE_ADDED;
}

static void compile_from_memory(const hlspv_allocator *allocator)
{
    static char header[] = "#define GREY 0.5\n";
    const char source[] = "#include \"grey.h\"\nfloat4 main() : SV_Target { return GREY; }\n";
    const char *arguments[] = {"-T", "ps_6_0", "-Fo", "a.spv"};
    hlspv_job *job = hlspv_create(allocator);
    hlspv_add_arguments(job, 4, arguments);
    hlspv_add_file(job, "a.hlsl", source, strlen(source));
    hlspv_set_reader(job, read_file, header);
    EXPECT(hlspv_run(job) == HLSPV_OK);

    const hlspv_module *module = hlspv_module_at(job, 0);
    const hlspv_output *output = hlspv_output_at(job, 0);
    EXPECT(module->words[0] == 0x07230203 && !hlspv_module_at(job, 1));
    EXPECT(!strcmp(module->stage, "pixel") && !strcmp(module->entry, "main"));
    EXPECT(!strcmp(module->target, "vulkan1.0"));
    EXPECT(!strcmp(output->path, "a.spv") && output->size == 4 * module->word_count);
    EXPECT(!strcmp(hlspv_dependency_at(job, 1), "grey.h") && !hlspv_dependency_at(job, 2));
    EXPECT(strstr(hlspv_text(job, HLSPV_TEXT_REFLECTION, HLSPV_ALL_MODULES), "\"version\": 1"));
    EXPECT(strstr(hlspv_text(job, HLSPV_TEXT_EXPLANATION, 0), "SV_Target"));
    const hlspv_listing *listing = hlspv_trace(job, HLSPV_TEXT_SPIRV, 0);
    EXPECT(strstr(listing->text, "OpEntryPoint Fragment") && listing->line_count);
    hlspv_destroy(job);
}

static void fail_from_disk(const hlspv_allocator *allocator, hlspv_cache *cache)
{
    hlspv_job *job = hlspv_create(allocator);
    hlspv_set_cache(job, cache);
    hlspv_set_folder(job, "shaders");
    hlspv_add_command_line(job, "-T ps_6_0 -E PS -D LIGHT=missing 'lit.hlsl'");
    EXPECT(strstr(hlspv_read_text(job, "common.hlsli"), "cbuffer Frame"));
    EXPECT(hlspv_run(job) == HLSPV_SHADER_ERROR);

    const hlspv_diagnostic *error = hlspv_diagnostic_at(job, 0);
    EXPECT(error->severity == HLSPV_ERROR && strstr(error->message, "'missing'") && !error->group);
    EXPECT(!strcmp(error->path, "lit.hlsl") && error->line == 15 && error->column == 71);
    EXPECT(strstr(hlspv_messages(job), "lit.hlsl:15:71: error: "));
    hlspv_destroy(job);
}

int main(void)
{
    int blocks = 0;
    hlspv_allocator allocator = {allocate, release, &blocks};
    hlspv_cache *cache = hlspv_cache_create(&allocator);
    compile_from_memory(&allocator);
    fail_from_disk(&allocator, cache);
    fail_from_disk(NULL, cache);
    hlspv_cache_destroy(cache);
    EXPECT(blocks == 0 && strchr(hlspv_version(), '.'));
    return failures != 0;
}
