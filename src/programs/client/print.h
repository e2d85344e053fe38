/* What a program says on its standard streams, and the status with which it exits. */
#pragma once

#include "base/common.h"
#include "platform/platform.h"

/* The values are the process's exit codes, and rise with the gravity of the failure. */
typedef enum {
    EXIT_OK = 0,
    EXIT_FAILED = 1, /* a shader has an error, or a test failed */
    EXIT_USAGE = 2,  /* the command could not do its work: a bad flag, or a file it cannot write */
} ExitStatus;

/* Takes a line of progress off a terminal. */
#define ERASE_LINE "\r\033[K"

/* Prints "hlspv: error: ..." and returns EXIT_USAGE. */
ExitStatus fail_with(const char *format, ...) PRINTF_LIKE(1, 2);
/* Prints to standard output. If that fails, it says why and returns EXIT_USAGE. */
ExitStatus print_output(const char *text);
void print_errors(const char *text);
/* Whether the stream is a terminal, and NO_COLOR is not set. */
bool wants_colour(Stream stream);
