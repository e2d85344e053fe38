/* The whole compiler. An input is a golden shader. */
#include "oracle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run_golden_shader((Bytes){(const char *)data, size});
    return 0;
}
