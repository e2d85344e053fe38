/* Loading a library, and COM's allocator, for Windows and for POSIX. */

#include "platform/com.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <objbase.h>

enum { LONGEST_PATH = 4096 };

LoadedFunction *platform_load_function(const char *library_path, const char *name)
{
    wchar_t path[LONGEST_PATH];
    if (!MultiByteToWideChar(CP_UTF8, 0, library_path, -1, path, LONGEST_PATH))
        return NULL;
    /* The flag lets the library find the others in its folder, as DXC's finds dxil.dll. */
    HMODULE library = LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    return library ? (LoadedFunction *)GetProcAddress(library, name) : NULL;
}

void *platform_allocate_for_host(size_t size)
{
    return CoTaskMemAlloc(size);
}

#else

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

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
