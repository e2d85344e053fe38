/* The system, for Linux, macOS and their kin. */

#define _POSIX_C_SOURCE 200809L /* NOLINT: the C library's name */

#include "dxcompiler/system.h"

#ifndef _WIN32

#include "dxcompiler/text.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
    /* A pipe must not keep it waiting for a writer. */
    int descriptor = name ? open(name, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC) : -1;
    free(name);
    if (descriptor < 0)
        return NULL;
    struct stat facts;
    bool is_file = fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode);
    FILE *file = is_file ? fdopen(descriptor, "rb") : NULL;
    if (file)
        *size = (size_t)facts.st_size;
    else
        close(descriptor);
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
