/* The file of --locations, for each kind of stage that reads one. */
#include "oracle.h"
#include "pipeline.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const lines[] = {
        "--locations map -T vs_6_0 -E vertex",
        "--locations map -T ds_6_0 -E domain",
        "--locations map -T ps_6_0",
    };
    run_trial(&(Trial){.command_line = lines[size % 3],
                       .shader = bytes_of(pipeline),
                       .other = {(const char *)data, size}});
    return 0;
}
