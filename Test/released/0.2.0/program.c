/* A program as a user of 0.2.0 wrote it. It calls every function that 0.2.0 added, and is never to
 * be edited. */
#include <hlspv/hlspv.h>

#include <stdio.h>
#include <string.h>

static int failures;

static void expect(int holds, const char *what)
{
    if (!holds)
        failures += printf("wrong: %s\n", what) > 0;
}
#define EXPECT(condition) expect(!!(condition), #condition)

static hlspv_job *start(const char *line, const char *source)
{
    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_command_line(job, line);
    if (source)
        hlspv_add_file(job, "a.hlsl", source, strlen(source));
    return job;
}

static void plan(void)
{
    hlspv_job *job = start("-T ps_6_0 absent.hlsl -Fo a.spv --host-header a.h", NULL);
    EXPECT(hlspv_plan(job) == HLSPV_OK && !hlspv_is_for_dxil(job));
    EXPECT(!strcmp(hlspv_source_at(job, 0), "absent.hlsl") && !hlspv_source_at(job, 1));
    EXPECT(hlspv_output_at(job, 0)->kind == HLSPV_OUTPUT_MODULE && !hlspv_output_at(job, 0)->size);
    EXPECT(hlspv_output_at(job, 1)->kind == HLSPV_OUTPUT_HOST_HEADER);
    hlspv_destroy(job);
}

static hlspv_answer resolve(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    EXPECT(!strcmp(request->name, "grey.h") && !request->ignores_case);
    hlspv_add_file(job, "lib/grey.h", user, strlen(user));
    return HLSPV_FILE_ADDED;
}

static void resolve_and_mend(void)
{
    static char header[] = "static const float grey = 0.5;\n";
    hlspv_job *job = start("", "#include <grey.h>\nfloat4 main() : SV_Target { return gray; }\n");
    hlspv_add_defaults(job, "-T ps_6_0");
    hlspv_set_resolver(job, resolve, header);
    EXPECT(hlspv_run(job) == HLSPV_SHADER_ERROR);
    const hlspv_extent *extent = hlspv_extent_at(job, 0);
    EXPECT(hlspv_diagnostic_at(job, 0)->column == 36 && extent->end_column == 40);
    EXPECT(!strcmp(extent->fix, "grey") && extent->fix_column == 36);
    hlspv_destroy(job);
}

static void forget(void)
{
    hlspv_cache *cache = hlspv_cache_create(NULL);
    for (int round = 0; round < 2; round++) {
        hlspv_job *job =
            start("-T ps_6_0 -I shaders",
                  "#include \"common.hlsli\"\nfloat4 main() : SV_Target { return 1; }");
        hlspv_set_cache(job, cache);
        EXPECT(hlspv_run(job) == HLSPV_OK && !strcmp(hlspv_missing_at(job, 0), "common.hlsli"));
        hlspv_destroy(job);
        hlspv_cache_forget(cache, "shaders/common.hlsli");
    }
    hlspv_cache_destroy(cache);
}

static int always(void *user)
{
    return user == NULL;
}

static void cancel(void)
{
    hlspv_job *job = start("-T ps_6_0", "float4 main() : SV_Target { return 1; }");
    hlspv_set_canceller(job, always, NULL);
    EXPECT(hlspv_run(job) == HLSPV_CANCELLED);
    hlspv_destroy(job);
}

int main(void)
{
    plan();
    resolve_and_mend();
    forget();
    cancel();
    EXPECT(hlspv_version_number() >= HLSPV_VERSION_NUMBER);
    return failures != 0;
}
