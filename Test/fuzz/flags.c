/* The flags of every syntax. An input is a command line, and a response file after a zero byte. */
#include "oracle.h"
#include "pipeline.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *line = strndup((const char *)data, size);
    size_t length = strlen(line);
    Trial trial = {.command_line = line, .shader = bytes_of(pipeline)};
    if (length < size)
        trial.other = (Bytes){(const char *)data + length + 1, size - length - 1};
    run_trial(&trial);
    free(line);
    return 0;
}
