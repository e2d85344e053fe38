/* Where a program is, and files that many processes add to. Only the command and libdxcompiler link
 * this. Problems are as in platform.h. */
#pragma once

#include "platform/platform.h"

/* The names of DXC's own files, once they have been renamed to stay beside ours. */
#ifdef _WIN32
#define PROGRAM_ENDING ".exe"
#define DXC_LIBRARY(suffix) "dxcompiler" suffix ".dll"
#elif defined(__APPLE__)
#define PROGRAM_ENDING ""
#define DXC_LIBRARY(suffix) "libdxcompiler" suffix ".dylib"
#else
#define PROGRAM_ENDING ""
#define DXC_LIBRARY(suffix) "libdxcompiler" suffix ".so"
#endif
#define REAL_DXC_COMMAND "dxc-real" PROGRAM_ENDING
#define REAL_DXC_LIBRARY DXC_LIBRARY("-real")

/* The absolute path of something that exists, to be freed; or null. On POSIX it has no links. */
char *platform_resolve(const char *path);
/* The path by which the running program was started, which may be a link's, or else that of its
 * file. To be freed, and null if the system does not say. */
char *platform_program_path(bool follows_links);

/* Opens a file, which it makes if need be, and waits until no other thread or process holds it.
 * Readers are not kept out. */
const char *platform_lock(const char *path, FileLock *lock);
const char *platform_write_at(FileLock lock, uint64_t offset, const void *bytes, size_t size);
void platform_release(FileLock lock);
