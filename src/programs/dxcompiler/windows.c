/* The system, for Windows. */

#include "programs/dxcompiler/system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#define WIN32_NO_STATUS
#include <windows.h>

#include <objbase.h>
#include <sys/stat.h>

enum { LONGEST_PATH = 4096 };

long system_add(long *number, long amount)
{
    return InterlockedExchangeAdd(number, amount) + amount;
}

void *system_allocate_for_caller(size_t size)
{
    return CoTaskMemAlloc(size);
}

FILE *system_open(Wide path, size_t *size)
{
    struct _stat64 facts;
    if (_wstat64(path, &facts) != 0 || !(facts.st_mode & _S_IFREG))
        return NULL;
    *size = (size_t)facts.st_size;
    return _wfopen(path, L"rbN");
}

bool system_names_dxc(void)
{
    return GetEnvironmentVariableW(L"HLSPV_DXCOMPILER", NULL, 0) > 1;
}

CreateInstance *system_load_dxc(void)
{
    wchar_t path[LONGEST_PATH];
    DWORD length = GetEnvironmentVariableW(L"HLSPV_DXCOMPILER", path, LONGEST_PATH);
    /* So that it finds the dxil.dll beside it. */
    HMODULE library = length && length < LONGEST_PATH
                          ? LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH)
                          : NULL;
    return library ? (CreateInstance *)(void (*)(void))GetProcAddress(library, "DxcCreateInstance")
                   : NULL;
}

#endif
