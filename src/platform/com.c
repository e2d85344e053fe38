/* Loading a library, and COM's allocator, for Windows and for POSIX. */

#define _GNU_SOURCE /* NOLINT: the C library's name */

#include "platform/com.h"

#include "base/path.h"
#include "platform/places.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 4096 };

/* A path of the file with this name that is in the same folder as another. */
static char *find_beside(const char *other, const char *name)
{
    size_t length = other ? (size_t)(path_name(other) - other) : 0, size = strlen(name) + 1;
    char *path = length ? malloc(length + size) : NULL;
    if (!path)
        return NULL;
    memcpy(path, other, length);
    memcpy(path + length, name, size);
    if (platform_examine(path).kind == FILE_REGULAR)
        return path;
    free(path);
    return NULL;
}

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <objbase.h>

LoadedFunction *platform_load_function(const char *library_path, const char *name)
{
    wchar_t path[LONGEST_PATH];
    if (!MultiByteToWideChar(CP_UTF8, 0, library_path, -1, path, LONGEST_PATH))
        return NULL;
    /* The flag lets the library find the others in its folder, as DXC's finds dxil.dll. */
    HMODULE library = LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    return library ? (LoadedFunction *)GetProcAddress(library, name) : NULL;
}

char *platform_find_beside_library(const char *name)
{
    static const wchar_t within_us[] = L"";
    HMODULE library;
    wchar_t wide[LONGEST_PATH];
    char path[LONGEST_PATH];
    DWORD flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    if (!GetModuleHandleExW(flags, within_us, &library) ||
        !GetModuleFileNameW(library, wide, LONGEST_PATH) ||
        !WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, sizeof path, NULL, NULL))
        return NULL;
    char *found = find_beside(path, name), *target = found ? NULL : platform_follow_link(path);
    found = found ? found : find_beside(target, name);
    free(target);
    return found;
}

void *platform_allocate_for_host(size_t size)
{
    return CoTaskMemAlloc(size);
}

#else

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

static char own_path[2 * LONGEST_PATH];

/* A host may load `./libdxcompiler.so` and later change its working folder, so the path is made
 * absolute as the library is loaded. */
__attribute__((constructor)) static void note_own_path(void)
{
    Dl_info info;
    char folder[LONGEST_PATH];
    if (!dladdr(own_path, &info) || !info.dli_fname)
        return;
    if (info.dli_fname[0] == '/')
        snprintf(own_path, sizeof own_path, "%s", info.dli_fname);
    else if (getcwd(folder, sizeof folder))
        snprintf(own_path, sizeof own_path, "%s/%s", folder, info.dli_fname);
}

char *platform_find_beside_library(const char *name)
{
    char *found = find_beside(own_path, name), *target = found ? NULL : platform_resolve(own_path);
    found = found ? found : find_beside(target, name);
    free(target);
    return found;
}

LoadedFunction *platform_load_function(const char *library_path, const char *name)
{
    void *library = dlopen(library_path, RTLD_LAZY);
    void *symbol = library ? dlsym(library, name) : NULL;
    /* ISO C has no cast from a pointer to data to a pointer to a function. */
    LoadedFunction *function;
    memcpy((void *)&function, (const void *)&symbol, sizeof function);
    return function;
}

/* Away from Windows, DXC's headers define CoTaskMemFree as free. */
void *platform_allocate_for_host(size_t size)
{
    return malloc(size);
}

#endif
