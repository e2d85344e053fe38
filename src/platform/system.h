/* What posix.c and windows.c lend to the other files of this folder. */
#pragma once

#include <stddef.h>

/* Describes errno, or GetLastError, as a problem. */
const char *system_problem(void);

#ifdef _WIN32
enum { LONGEST_PATH = 4096 };

typedef struct {
    wchar_t text[LONGEST_PATH];
} WidePath;

const wchar_t *system_widen(const char *path, WidePath *wide);
/* Joins the arguments, which end with a null, for CreateProcessW. The line is to be freed, and is
 * null if there is no memory. */
wchar_t *system_command_line(char *const *arguments);
#endif
