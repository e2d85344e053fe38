/* The decoder, lexer and preprocessor. What follows a `$$` is the file of `#include "other"`. */
#define _GNU_SOURCE /* NOLINT: for memmem */
#include "oracle.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Trial trial = {.command_line = "-P -MD -MF rule -I folder",
                   .shader = {(const char *)data, size}};
    const char *mark = memmem(data, size, "$$", 2);
    if (mark) {
        trial.shader.size = (size_t)(mark - trial.shader.bytes);
        trial.other = (Bytes){mark + 2, size - trial.shader.size - 2};
    }
    run_trial(&trial);
    return 0;
}
