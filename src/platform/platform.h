/* All that hlspv asks of the operating system. Paths are UTF-8. The library only reads files; the
 * rest is for the command. A function that returns a problem gives null for success, and otherwise
 * a phrase such as "the disk is full". */
#pragma once

#include "platform/atomic.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_DEVICE } FileKind;

typedef struct {
    FileKind kind;
    uint64_t size, modified; /* in bytes, and as platform_now tells the time */
    uint64_t changed;        /* when anything about it last did, be it its name or its other time */
    uint64_t volume, number; /* together, the same for every path to the file */
    uint32_t name_count;     /* above one, it has hard links */
    uint32_t permissions, owner, group; /* as POSIX has them */
} FileFacts;

/* The problems that callers tell from the others, by their addresses. */
extern const char platform_absent[], platform_denied[], platform_busy[];

/* ---- Reading ---- */

FileFacts platform_examine(const char *path);
/* Reads up to `*size` bytes of a regular file, and sets it to how many there were. */
const char *platform_read(const char *path, uint64_t offset, void *bytes, size_t *size);
/* Calls `visit` with each name in the folder, in no order. False if it cannot be listed. */
bool platform_list(const char *folder, void (*visit)(void *user, const char *name), void *user);
/* Respells each part of the path, from `start` on, that exists only in another letter case. False
 * if one has no match. */
bool platform_correct_case(char *path, size_t start);

/* Whether names that differ only in letter case are, as a rule, one file's. */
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

/* On POSIX, any other descriptor is a Stream too. */
typedef enum { STREAM_OUTPUT = 1, STREAM_ERRORS = 2 } Stream;

/* Keeps other writers from a draft, for as long as this process lives. */
typedef intptr_t Hold;

/* Makes a file that does not exist yet, and leaves none if it fails. */
const char *platform_create(const char *path, const void *bytes, size_t size);
/* Makes a file that is to replace `model`, and so has its permissions and owner, and holds it. A
 * file that is there already goes, unless it is held, which is platform_busy. */
const char *platform_create_draft(const char *path, const void *bytes, size_t size,
                                  const FileFacts *model, Hold *hold);
void platform_release(Hold hold);
/* Changes the contents of a regular file where it is. It grows first, so that a full disk leaves
 * it as it was. */
const char *platform_rewrite(const char *path, const void *bytes, size_t size);
/* Writes to a device or a pipe. A deferred interrupt ends the wait for its reader. */
const char *platform_write_device(const char *path, const void *bytes, size_t size);
/* In one step, whether or not `to` exists. */
const char *platform_rename(const char *from, const char *to);
const char *platform_remove(const char *path);
void platform_make_folder(const char *path);
/* What a symbolic link leads to, which need not exist, to be freed; null if the path is no link. */
char *platform_follow_link(const char *path);

const char *platform_print(Stream stream, const void *bytes, size_t size);
/* Reads `*size` bytes of standard input, and sets it to how many there were before its end. */
const char *platform_read_input(void *bytes, size_t *size);
/* Waits for standard input, and returns how many bytes had arrived: zero at its end. */
size_t platform_await_input(void *bytes, size_t room);
/* Whether platform_await_input would return at once. False if that cannot be told. */
bool platform_has_input(void);
/* Whether it is a terminal that obeys escape sequences. */
bool platform_is_terminal(Stream stream);

/* ---- The process ---- */

/* Gives the arguments in UTF-8, and makes a closed pipe an error like any other. */
char **platform_start(int *count, char **arguments);
/* The file that is running, which is missing if the system does not say. */
FileFacts platform_examine_program(void);
/* The value of an environment variable, to be freed; null if it is unset or empty. */
char *platform_variable(const char *name);
/* An allocator that needs no `user`. A large block is asked to be in large pages, which are far
 * cheaper to touch, and goes back to the system when it is released. */
void *platform_allocate(void *user, size_t size);
void platform_free(void *user, void *memory);
/* Runs a command line, which ends with a null, in this program's place and without the environment
 * variable. Returns only with a problem. */
const char *platform_become(char **arguments, const char *variable);
/* In nanoseconds, on the clock that stamps files. */
uint64_t platform_now(void);

/* Between these an interrupt is only noted. The second then ends the process. */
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
