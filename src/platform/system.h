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
/* The text in UTF-8, to be freed. It is null if there is no memory. */
char *system_narrow(const wchar_t *wide);
/* CreateFileW, sharing the file with all. The result is a HANDLE. */
void *system_open(const char *path, unsigned long access, unsigned long disposition,
                  unsigned long flags);
/* Joins the arguments, which end with a null, for CreateProcessW. The line is to be freed, and is
 * null if there is no memory. */
wchar_t *system_command_line(char *const *arguments);
#endif
