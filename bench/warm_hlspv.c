/* warm_hlspv FLAGS FILE: the library as an engine calls it, with no cache of included files. */
#include "warm.h"

#include <hlspv/hlspv.h>

static bool compile(int argc, char **argv)
{
    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_arguments(job, (size_t)argc - 1, (const char *const *)argv + 1);
    bool is_compiled = hlspv_run(job) == HLSPV_OK;
    hlspv_destroy(job);
    return is_compiled;
}

int main(int argc, char **argv)
{
    return time_warm(compile, argc, argv);
}
