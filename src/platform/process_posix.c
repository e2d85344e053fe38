/* process.h for Linux, macOS and other POSIX systems. */

#define _GNU_SOURCE /* NOLINT: the C library's name */

#include "platform/process.h"

#ifndef _WIN32

#include "platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ; /* NOLINT: only glibc's headers declare it */

enum { SECOND = 1000000000, SHORTEST_NAP = SECOND / 4000, LONGEST_NAP = SECOND / 50 };

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

uint64_t platform_thread_time(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* The child leads a process group, so that one signal reaches the compiler behind a wrapper script.
 * It does not inherit the signals that this process blocks or ignores. Returns an errno. */
static int spawn(char *const *arguments, const char *log, pid_t *child)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_EXCL, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);

    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);

    int error = posix_spawnp(child, arguments[0], &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

static uint64_t nanoseconds(struct timeval time)
{
    return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_usec * 1000;
}

/* POSIX has no wait with a time limit, so this polls, with naps of a twentieth of the time so far.
 */
static ProcessResult await(pid_t child, uint32_t seconds)
{
    ProcessResult result = {PROCESS_EXITED, 0, 0};
    struct rusage usage = {0};
    int status = 0;
    uint64_t start = read_clock(CLOCK_MONOTONIC);
    while (wait4(child, &status, WNOHANG, &usage) == 0) {
        uint64_t spent = read_clock(CLOCK_MONOTONIC) - start, nap = SHORTEST_NAP + spent / 20;
        if (spent / SECOND >= seconds || platform_is_interrupted()) {
            result.ending = spent / SECOND >= seconds ? PROCESS_TIMED_OUT : PROCESS_INTERRUPTED;
            kill(-child, SIGKILL);
            kill(child, SIGKILL);
        }
        nanosleep(&(struct timespec){0, nap < LONGEST_NAP ? (long)nap : LONGEST_NAP}, NULL);
    }
    if (WIFSIGNALED(status) && result.ending == PROCESS_EXITED)
        result.ending = PROCESS_CRASHED;
    result.code = (uint32_t)(WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    result.cpu_time = nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime);
    return result;
}

const char *platform_run(char *const *arguments, const char *log, uint32_t seconds,
                         ProcessResult *result)
{
    /* If whoever started this process ignored the signal, no child would leave a status. */
    signal(SIGCHLD, SIG_DFL);
    pid_t child;
    errno = spawn(arguments, log, &child);
    if (errno)
        return system_problem();
    *result = await(child, seconds);
    return NULL;
}

const char *platform_make_scratch_folder(char **path)
{
    const char *parent = getenv("TMPDIR");
    if (asprintf(path, "%s/hlspv-XXXXXX", parent && *parent ? parent : "/tmp") < 0)
        *path = NULL;
    return *path && mkdtemp(*path) ? NULL : system_problem();
}

void platform_remove_folder(const char *path)
{
    rmdir(path);
}

#endif
