/* What a host with its own editor gets from a job: extents, fixes, completion and hover. */
#include "programs/index/assist.h"
#include "check.h"

#include <stdbool.h>
#include <string.h>

static hlspv_job *run(const char *source, bool is_prepared)
{
    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_command_line(job, "-T ps_6_0");
    hlspv_add_file(job, "a.hlsl", source, strlen(source));
    if (is_prepared)
        assist_prepare(job);
    hlspv_run(job);
    return job;
}

static const char misspelt[] = "struct S { float glow; };\n"
                               "float4 main(S surface : A) : SV_Target {\n"
                               "/*\xC3\xA9*/ return surface.glwo; }\n";

static void test_an_extent_has_the_end_and_the_fix(void)
{
    hlspv_job *job = run(misspelt, false);
    const hlspv_extent *extent = hlspv_extent_at(job, 0);
    CHECK(hlspv_diagnostic_at(job, 0)->column == 23 && extent->end_column == 27);
    CHECK(!strcmp(extent->fix, "glow") && extent->fix_column == 23 && extent->fix_end_column == 27);
    CHECK(hlspv_extent_at(job, 1)->end_column == 0 && !hlspv_extent_at(job, 1)->fix);
    CHECK(!hlspv_extent_at(job, 2));
    CHECK(!strcmp(assist_complete(job, "a.hlsl", 2, 23), "null")); /* it kept no index */
    hlspv_destroy(job);
}

static void test_completion_after_an_error(void)
{
    hlspv_job *job = run(misspelt, true);
    const char *answer = assist_complete(job, "a.hlsl", 2, 23);
    CHECK(strstr(answer, "\"column\": 21") && strstr(answer, "\"detail\": \"float glow\""));
    CHECK(!strstr(answer, "surface"));
    CHECK(!strcmp(assist_complete(job, "other.hlsl", 0, 0), "null"));
    hlspv_destroy(job);
}

static void test_hover_tells_the_location(void)
{
    hlspv_job *job = run("float4 main(float2 uv : UV) : SV_Target { return uv.x; }", true);
    const char *answer = assist_hover(job, "a.hlsl", 0, 50);
    CHECK(strstr(answer, "float2 uv : UV") && strstr(answer, "**location 0**"));
    CHECK(strstr(answer, "\"column\": 49") && strstr(answer, "\"endColumn\": 51"));
    CHECK(!strcmp(assist_hover(job, "a.hlsl", 9, 0), "null"));
    CHECK(hlspv_module_at(job, 0));
    hlspv_destroy(job);
    CHECK(!strcmp(assist_hover(NULL, "a.hlsl", 0, 0), "null"));
}

static void test_entry_points_are_guessed(void)
{
    hlspv_job *job = run("float4 helper() : SV_Target { return 1; }\n"
                         "#define POSITION SV_Position\n"
                         "float4 place(float4 p : P) : POSITION { return p * helper(); }\n"
                         "[numthreads(1, 1, 1)] void count() { undeclared = 1; }\n",
                         true);
    const char *answer = assist_entries(job);
    const char *vs = strstr(answer, "\"vs\""), *place = strstr(answer, "\"place\"");
    const char *cs = strstr(answer, "\"cs\""), *count = strstr(answer, "\"count\"");
    CHECK(vs && place && cs && count && vs < place && place < cs && cs < count);
    CHECK(count && strstr(count, "\"helper\""));
    hlspv_destroy(job);
    CHECK(!strcmp(assist_entries(NULL), "null"));
}

int main(void)
{
    test_an_extent_has_the_end_and_the_fix();
    test_completion_after_an_error();
    test_hover_tells_the_location();
    test_entry_points_are_guessed();
    return check_status();
}
