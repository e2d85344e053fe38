/* What a long-lived host asks of the library: plans, cancelling, and files that come and go. */
#include "base/path.h"
#include "check.h"
#include "hlspv/hlspv.h"

#include <stdlib.h>
#include <string.h>

static const char shader[] =
    "#include \"reloaded.h\"\nfloat4 main() : SV_Target { return GAIN; }\n";

static bool is(const char *text, const char *wanted)
{
    return text && strcmp(text, wanted) == 0;
}

static hlspv_job *start(const char *line, const char *source)
{
    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_command_line(job, line);
    hlspv_add_file(job, "fx/a.frag", source, strlen(source));
    hlspv_add_file(job, "lib/reloaded.h", "#define GAIN 2", strlen("#define GAIN 2"));
    return job;
}

static void test_version(void)
{
    uint32_t number = hlspv_version_number();
    char text[32];
    snprintf(text, sizeof text, "%u.%u.%u", number / 10000, number / 100 % 100, number % 100);
    CHECK(is(hlspv_version(), text));
}

static void test_a_plan_reads_no_shader(void)
{
    hlspv_job *job =
        start("link --stage vs_6_0 V none.hlsl --stage ps_6_0 P b.hlsl -Fo x -Fh x.h", "");
    CHECK(hlspv_plan(job) == HLSPV_OK && !hlspv_module_at(job, 0) && !hlspv_is_for_dxil(job));
    CHECK(is(hlspv_source_at(job, 1), "b.hlsl") && !hlspv_source_at(job, 2));
    CHECK(is(hlspv_output_at(job, 1)->path, "x.frag.spv") && hlspv_output_at(job, 1)->size == 0);
    CHECK(hlspv_output_at(job, 2)->kind == HLSPV_OUTPUT_HEADER && !hlspv_output_at(job, 3));
    hlspv_destroy(job);

    job = start("as-dxc -Tps_6_0", "");
    CHECK(hlspv_plan(job) == HLSPV_USAGE_ERROR && hlspv_is_for_dxil(job));
    hlspv_destroy(job);
}

static void test_defaults_give_way(void)
{
    hlspv_job *job = start("as-dxc -spirv -Fo mine.spv -MD", shader);
    hlspv_add_defaults(job, "-Fo default.spv -I lib");
    CHECK(hlspv_run(job) == HLSPV_OK && is(hlspv_output_at(job, 0)->path, "mine.spv"));
    CHECK(hlspv_output_at(job, 0)->kind == HLSPV_OUTPUT_MODULE);
    CHECK(hlspv_output_at(job, 1)->kind == HLSPV_OUTPUT_DEPENDENCIES);
    CHECK(is(hlspv_missing_at(job, 0), "fx/reloaded.h") && !hlspv_missing_at(job, 1));
    hlspv_destroy(job);
}

static void test_an_ast_needs_no_module(void)
{
    hlspv_job *job = start("-I lib -E absent", shader);
    CHECK(hlspv_run(job) == HLSPV_SHADER_ERROR && !hlspv_text(job, HLSPV_TEXT_SPIRV, 0));
    const hlspv_listing *listing = hlspv_trace(job, HLSPV_TEXT_AST, 0);
    CHECK(listing && strstr(listing->text, "main") &&
          is(hlspv_text(job, HLSPV_TEXT_AST, 0), listing->text));
    hlspv_destroy(job);

    job = start("", "float4 main(");
    CHECK(hlspv_run(job) == HLSPV_SHADER_ERROR && !hlspv_text(job, HLSPV_TEXT_AST, 0));
    hlspv_destroy(job);
}

static int count_down(void *user)
{
    int *remaining = user;
    return (*remaining)-- == 0;
}

/* Cancels at each question in turn, with a cache that must be none the worse for it. */
static void test_cancelling(void)
{
    static const char long_shader[] =
        "#include \"reloaded.h\"\nfloat main(float x : X) : SV_Target"
        "{ [unroll] for (int i = 0; i < 1000; i++) x = sin(x * GAIN + i) * cos(x); return x; }";
    hlspv_cache *cache = hlspv_cache_create(NULL);
    hlspv_status status = HLSPV_CANCELLED;
    int questions = 0;
    for (; status == HLSPV_CANCELLED; questions++) {
        int remaining = questions;
        hlspv_job *job = start("-I lib -Fo a.spv", long_shader);
        hlspv_set_cache(job, cache);
        hlspv_set_canceller(job, count_down, &remaining);
        status = hlspv_run(job);
        bool is_cancelled = remaining < 0;
        CHECK(status == (is_cancelled ? HLSPV_CANCELLED : HLSPV_OK) && remaining >= -1);
        CHECK(is_cancelled == !hlspv_output_at(job, 0));
        CHECK(is_cancelled == (strstr(hlspv_messages(job), "cancelled") != NULL));
        hlspv_destroy(job);
    }
    CHECK(questions > 10);
    hlspv_cache_destroy(cache);
}

static bool says(hlspv_cache *cache, const char *folder, const char *part)
{
    hlspv_job *job = start("-I .", shader);
    hlspv_set_folder(job, folder);
    hlspv_set_cache(job, cache);
    hlspv_run(job);
    bool is_there = strstr(hlspv_messages(job), part) != NULL;
    hlspv_destroy(job);
    return is_there;
}

static void save(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    CHECK(file && fputs(text, file) >= 0);
    if (file)
        fclose(file);
}

static void test_forgetting(const char *folder)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/reloaded.h", folder);
    remove(path);
    hlspv_cache *cache = hlspv_cache_create(NULL);
    CHECK(says(cache, folder, "cannot find"));
    save(path, "#error first");
    hlspv_cache_forget(cache, "other.h");
    CHECK(says(cache, folder, "cannot find"));
    hlspv_cache_forget(cache, path);
    CHECK(says(cache, folder, "first"));
    save(path, "#error second");
    CHECK(says(cache, folder, "first"));
    hlspv_cache_forget(cache, NULL);
    CHECK(says(cache, folder, "second"));
    /* Only reading the whole of these tells them apart. */
    for (int i = 0; i < 3; i++) {
        char version[512];
        snprintf(version, sizeof version, "#error number%d\n%400s", i, "");
        save(path, version);
        hlspv_cache_forget(cache, path);
        *strchr(version, '\n') = '\0';
        CHECK(says(cache, folder, version) && says(cache, folder, version));
    }
    hlspv_cache_destroy(cache);
    remove(path);
}

int main(int count, char **arguments)
{
    (void)count;
    test_version();
    test_a_plan_reads_no_shader();
    test_defaults_give_way();
    test_an_ast_needs_no_module();
    test_cancelling();
    /* Its own folder, in the build, is one that it may write in. */
    char folder[2048];
    snprintf(folder, sizeof folder, "%.*s.", (int)(path_name(arguments[0]) - arguments[0]),
             arguments[0]);
    test_forgetting(folder);
    return check_status();
}
