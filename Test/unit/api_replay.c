/* hlspv_make_replay, when its saver or its memory fails. The script `record` tests its lines. */
#include "base/path.h"
#include "budget.h"
#include "check.h"
#include "hlspv/hlspv.h"
#include "platform/platform.h"

#include <stdlib.h>
#include <string.h>

static const char shader[] = "float main() : SV_Target { return 1; }\n";
static char folder[2048], saved[sizeof folder + sizeof "/replayed.hlsl"];

/* `user` is the path to save at, or null to fail. */
static const char *save(void *user, const char *name, const char *text, size_t size, uint32_t copy)
{
    CHECK(strcmp(name, "a.hlsl") == 0 && copy == 0);
    return user && !platform_create(user, text, size) ? user : NULL;
}

static hlspv_job *run(const hlspv_allocator *allocator, const char *line)
{
    platform_remove(saved);
    hlspv_job *job = hlspv_create(allocator);
    hlspv_add_command_line(job, line);
    hlspv_add_file(job, "a.hlsl", shader, strlen(shader));
    hlspv_run(job);
    return job;
}

static void test_a_saver_that_fails_leaves_the_job_whole(void)
{
    hlspv_job *job = run(NULL, "as-dxc -spirv -Tps_6_0");
    CHECK(!hlspv_make_replay(job, folder, save, NULL));
    CHECK(hlspv_run(job) == HLSPV_OK && hlspv_module_at(job, 0));
    const hlspv_replay *replay = hlspv_make_replay(job, folder, save, saved);
    CHECK(replay && replay->is_exact && strcmp(path_name(replay->source), "replayed.hlsl") == 0);
    hlspv_destroy(job);
}

static void test_each_allocation_failing(void)
{
    bool is_made = false;
    for (size_t allowed = 0; !is_made && allowed < 100; allowed++) {
        Budget budget = {allowed, 0};
        hlspv_job *job = run(&(hlspv_allocator){budget_allocate, budget_release, &budget},
                             "as-dxc -spirv -Tps_6_0 -Zi");
        const hlspv_replay *replay = hlspv_make_replay(job, folder, save, saved);
        is_made = replay != NULL;
        CHECK(!replay || replay->is_exact);
        hlspv_destroy(job);
        CHECK(budget.live == 0);
    }
    CHECK(is_made);
}

int main(int count, char **arguments)
{
    (void)count;
    /* Its own folder, in the build, is one that it may write in. CTest gives its absolute path. */
    snprintf(folder, sizeof folder, "%.*s.", (int)(path_name(arguments[0]) - arguments[0]),
             arguments[0]);
    snprintf(saved, sizeof saved, "%s/replayed.hlsl", folder);
    test_a_saver_that_fails_leaves_the_job_whole();
    test_each_allocation_failing();
    platform_remove(saved);
    return check_status();
}
