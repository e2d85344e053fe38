/* Runs a job on files in memory, and aborts if it breaks a promise of the library. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    const char *bytes;
    size_t size;
} Bytes;

/* The disk is never used, whatever the arguments and the shader name. */
typedef struct {
    const char *command_line;
    const char *last_argument; /* or null */
    Bytes shader;              /* every file whose name holds a dot */
    Bytes other;               /* every other file */
} Trial;

_Noreturn void fail(const char *what, const char *detail);
Bytes bytes_of(const char *text);
/* Returns whether there was a module. */
bool run_trial(const Trial *trial);
/* Those of a golden shader, whose first line is `// hlspv: FLAGS`. The caller frees them. */
char *golden_flags(Bytes shader);
/* A trial with those flags. */
bool run_golden_shader(Bytes shader);
