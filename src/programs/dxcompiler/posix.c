/* The system, for Linux, macOS and their kin. */

#define _POSIX_C_SOURCE 200809L /* NOLINT: the C library's name */

#include "programs/dxcompiler/system.h"

#ifndef _WIN32

#include "programs/dxcompiler/text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

long system_add(long *number, long amount) /* NOLINT: the built-in writes to it */
{
    return __atomic_add_fetch(number, amount, __ATOMIC_ACQ_REL);
}

void *system_allocate_for_caller(size_t size)
{
    return malloc(size);
}

FILE *system_open(Wide path, size_t *size)
{
    char *name = utf8_from_wide(NULL, path);
    struct stat facts;
    FILE *file = NULL;
    if (name && stat(name, &facts) == 0 && S_ISREG(facts.st_mode)) {
        *size = (size_t)facts.st_size;
        file = fopen(name, "rbe");
    }
    free(name);
    return file;
}

bool system_names_dxc(void)
{
    const char *path = getenv("HLSPV_DXCOMPILER");
    return path && *path;
}

CreateInstance *system_load_dxc(void)
{
    void *library = system_names_dxc() ? dlopen(getenv("HLSPV_DXCOMPILER"), RTLD_LAZY) : NULL;
    void *symbol = library ? dlsym(library, "DxcCreateInstance") : NULL;
    CreateInstance *create;
    memcpy((void *)&create, (const void *)&symbol, sizeof create); /* ISO C has no cast for this */
    return create;
}

#endif
