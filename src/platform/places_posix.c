/* places.h for Linux, macOS and other POSIX systems. */

#define _GNU_SOURCE          /* NOLINT: the C library's name */
#define _FILE_OFFSET_BITS 64 /* NOLINT: likewise */

#include "platform/places.h"
#include "platform/system.h"

#include <stdlib.h>
#include <string.h>

#ifndef _WIN32

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/file.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#elif defined(__linux__)
#include <sys/auxv.h>
#endif

char *platform_resolve(const char *path)
{
    return realpath(path, NULL);
}

/* The first argument is not asked, since whoever starts a program may put anything there. */
char *platform_program_path(bool follows_links)
{
#ifdef __APPLE__
    char buffer[PATH_MAX];
    const char *path = _NSGetExecutablePath(buffer, &(uint32_t){sizeof buffer}) ? NULL : buffer;
#elif defined(__linux__)
    const char *path = (const char *)getauxval(AT_EXECFN); /* NOLINT: it is an address */
#else
    const char *path = NULL;
#endif
    return !path ? NULL : follows_links ? platform_resolve(path) : strdup(path);
}

/* Unlike fcntl's locks, flock's belong to one opening of the file, and so keep threads apart. */
const char *platform_lock(const char *path, FileLock *lock)
{
    int file = open(path, O_WRONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0666);
    if (file < 0)
        return system_problem();
    *lock = file;
    while (flock(file, LOCK_EX) != 0) {
        if (errno != EINTR) {
            const char *problem = system_problem();
            close(file);
            return problem;
        }
    }
    return NULL;
}

const char *platform_write_at(FileLock lock, uint64_t offset, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pwrite((int)lock, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR)
            return system_problem();
        done += count > 0 ? (size_t)count : 0;
    }
    return NULL;
}

/* Closing alone would leave the lock with a child that the host has just forked. */
void platform_release(FileLock lock)
{
    flock((int)lock, LOCK_UN);
    close((int)lock);
}

#endif
