/* The whole compiler again, but an input that is refused earns nothing. So the corpus stays valid
 * HLSL, and the time goes to lowering, the passes and the emitter. */
#include "oracle.h"

#include <string.h>

/* NOLINTNEXTLINE: the linker names the bounds of libFuzzer's counters */
extern uint8_t __start___sancov_cntrs[], __stop___sancov_cntrs[];

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!run_golden_shader((Bytes){(const char *)data, size}))
        memset(__start___sancov_cntrs, 0, (size_t)(__stop___sancov_cntrs - __start___sancov_cntrs));
    return 0;
}
