/* What the library asks of the system and the C compiler beyond C itself. */
#pragma once

#include "programs/dxcompiler/interfaces.h"

#include <stdio.h>

#ifdef _WIN32
#define SYSTEM_SEPARATOR '\\'
#else
#define SYSTEM_SEPARATOR '/'
#endif

/* Atomically adds, and returns the sum. */
long system_add(long *number, long amount);
/* Memory that the caller frees with CoTaskMemFree. */
void *system_allocate_for_caller(size_t size);
/* Opens a regular file to be read, and gives its size. Null if that cannot be done. */
FILE *system_open(Wide path, size_t *size);
/* Whether HLSPV_DXCOMPILER is set. */
bool system_names_dxc(void);
/* The DxcCreateInstance of the library that it names, which stays loaded; or null. */
CreateInstance *system_load_dxc(void);
