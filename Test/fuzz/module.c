/* A module for the runner's reader. */
#include "load.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    hlspv_runner *runner = hlspv_runner_create();
    load_module(runner, data, size, NULL);
    hlspv_runner_destroy(runner);
    return 0;
}
