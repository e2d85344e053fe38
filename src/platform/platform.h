/* All that hlspv asks of the operating system. Paths are UTF-8. The library only reads files; the
 * rest is for the programs. A function that can fail returns a "problem": null for success, and
 * otherwise a phrase for the user, such as "the disk is full". */
#pragma once

#include "platform/atomic.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_DEVICE } FileKind;

typedef struct {
    FileKind kind;
    uint64_t size, modified; /* in bytes, and as platform_now tells the time */
    uint64_t changed;        /* when its contents or its status last changed: POSIX's ctime */
    uint64_t volume, number; /* the device and the inode, which identify the file */
    uint32_t name_count;     /* the count of hard links to it */
    uint32_t permissions, owner, group; /* as POSIX has them */
} FileFacts;

/* The problems that callers may want to tell from the others. Compare them by address. */
extern const char platform_absent[], platform_denied[], platform_busy[];

/* ---- Reading ---- */

FileFacts platform_examine(const char *path);
/* Reads up to `*size` bytes of a regular file, and sets `*size` to how many there were. */
const char *platform_read(const char *path, uint64_t offset, void *bytes, size_t *size);
/* Calls `visit` with each name in the folder, in no order. Returns false if the folder cannot be
 * listed. */
bool platform_list(const char *folder, void (*visit)(void *user, const char *name), void *user);
/* Corrects, in place, each part of the path from the offset `start` on that exists only in another
 * letter case. Returns false if some part exists in none. */
bool platform_correct_case(char *path, size_t start);

/* Whether the system's usual file system ignores letter case. */
#if defined(_WIN32) || defined(__APPLE__)
enum { NAMES_IGNORE_CASE = true };
#else
enum { NAMES_IGNORE_CASE = false };
#endif

/* The separator that the system's own programs write between folders. */
#ifdef _WIN32
enum { NATIVE_SEPARATOR = '\\' };
#else
enum { NATIVE_SEPARATOR = '/' };
#endif

/* ---- Writing ---- */

/* On POSIX, any other file descriptor may be cast to a Stream too. */
typedef enum { STREAM_OUTPUT = 1, STREAM_ERRORS = 2 } Stream;

/* A lock that keeps other writers from a temporary file. It ends with the process at the latest. */
typedef intptr_t FileLock;

/* Makes a file that does not exist yet, and leaves none if it fails. */
const char *platform_create(const char *path, const void *bytes, size_t size);
/* Makes and locks the temporary file that will be renamed over `model`, with the permissions and
 * the owner of `model`. A file that a dead process left at the path is replaced. One that is still
 * locked gives platform_busy. */
const char *platform_create_temporary(const char *path, const void *bytes, size_t size,
                                      const FileFacts *model, FileLock *lock);
void platform_unlock(FileLock lock);
/* Overwrites a regular file in place. The file is grown before any old byte is changed, so that a
 * full disk leaves it as it was. */
const char *platform_rewrite(const char *path, const void *bytes, size_t size);
/* Writes to a device or a pipe. A deferred interrupt ends the wait for its reader. */
const char *platform_write_device(const char *path, const void *bytes, size_t size);
/* Renames atomically, whether or not `to` exists. */
const char *platform_rename(const char *from, const char *to);
const char *platform_remove(const char *path);
void platform_make_folder(const char *path);
/* Returns the target of a symbolic link, to be freed, or null if the path is no link. The target
 * need not exist. */
char *platform_follow_link(const char *path);

const char *platform_print(Stream stream, const void *bytes, size_t size);
/* Reads up to `*size` bytes of standard input, and sets `*size` to how many there were. It reads
 * fewer only at the end of the input. */
const char *platform_read_input(void *bytes, size_t *size);
/* Waits for standard input, and returns how many bytes had arrived: zero at its end. */
size_t platform_await_input(void *bytes, size_t room);
/* Whether platform_await_input would return at once. False if that cannot be told. */
bool platform_has_input(void);
/* Whether the stream is a terminal that obeys escape sequences. */
bool platform_is_terminal(Stream stream);

/* ---- The process ---- */

/* Call this first in `main`. It returns the arguments in UTF-8, and makes a write to a closed pipe
 * fail instead of killing the process. */
char **platform_start(int *count, char **arguments);
/* Examines the running executable. Its kind is FILE_MISSING if the system does not say where it is.
 */
FileFacts platform_examine_program(void);
/* The value of an environment variable, to be freed; null if it is unset or empty. */
char *platform_variable(const char *name);
/* These make an hlspv_allocator, and ignore `user`. On Linux a large block is mapped in huge pages,
 * which take far fewer page faults, and goes back to the system when it is freed. */
void *platform_allocate(void *user, size_t size);
void platform_free(void *user, void *memory);
/* Replaces this process with another program, as execvp does, after removing `variable` from the
 * environment. The arguments end with a null. It returns only if it fails. */
const char *platform_exec(char **arguments, const char *variable);
/* Returns the time in nanoseconds, on the clock that gives files their times. */
uint64_t platform_now(void);

/* Between the first two calls an interrupt, such as Ctrl-C, is only noted, so that no output is
 * left half written. If one was noted, the second call ends the process. */
void platform_defer_interrupts(void);
void platform_allow_interrupts(void);
bool platform_is_interrupted(void);

/* ---- Threads ---- */

typedef struct Monitor Monitor; /* a lock, and a condition to wait on */

uint32_t platform_core_count(void);
/* Runs `work` on up to `count` threads, of which the caller's is one, and waits for all. */
void platform_run_threads(uint32_t count, void (*work)(void *user, Monitor *monitor), void *user);
void monitor_enter(Monitor *monitor);
void monitor_leave(Monitor *monitor);
void monitor_wait(Monitor *monitor);
void monitor_wake_all(Monitor *monitor);

enum { MOST_THREADS = 256, THREAD_STACK_BYTES = 8 << 20 };
