/* places.h for Windows. */

#include "platform/places.h"
#include "platform/system.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

char *platform_resolve(const char *path)
{
    WidePath wide, full;
    DWORD length = GetFullPathNameW(system_widen(path, &wide), LONGEST_PATH, full.text, NULL);
    bool exists = length && length < LONGEST_PATH && platform_examine(path).kind != FILE_MISSING;
    return exists ? system_narrow(full.text) : NULL;
}

char *platform_program_path(bool follows_links)
{
    WidePath wide;
    char *path =
        GetModuleFileNameW(NULL, wide.text, LONGEST_PATH) ? system_narrow(wide.text) : NULL;
    if (!path || !follows_links)
        return path;
    char *target = platform_follow_link(path);
    free(path);
    return target;
}

/* A lock on Windows keeps readers out too, so it is on a byte far past the end of the file. */
#define LOCKED_BYTE (&(OVERLAPPED){.OffsetHigh = INT32_MAX})

const char *platform_lock(const char *path, FileLock *lock)
{
    HANDLE file = system_open(path, GENERIC_WRITE, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL);
    if (file == INVALID_HANDLE_VALUE)
        return system_problem();
    *lock = (FileLock)file;
    if (LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, LOCKED_BYTE))
        return NULL;
    const char *problem = system_problem();
    CloseHandle(file);
    return problem;
}

const char *platform_write_at(FileLock lock, uint64_t offset, const void *bytes, size_t size)
{
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD count;
    return WriteFile((HANDLE)lock, bytes, (DWORD)size, &count, &place) ? NULL : system_problem();
}

void platform_release(FileLock lock)
{
    UnlockFileEx((HANDLE)lock, 0, 1, 0, LOCKED_BYTE);
    CloseHandle((HANDLE)lock);
}

#endif
