/* The declaration of --stream-output, for a vertex shader or a geometry shader's second stream. */
#include "oracle.h"
#include "pipeline.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const lines[] = {
        "-T vs_6_0 -E vertex --stream-output",
        "-T gs_6_0 -E geometry --stream-output-stride 2 64 --stream-output 3:COLOR --stream-output",
    };
    char *declaration = strndup((const char *)data, size);
    run_trial(&(Trial){.command_line = lines[size % 2],
                       .last_argument = declaration,
                       .shader = bytes_of(pipeline)});
    free(declaration);
    return 0;
}
