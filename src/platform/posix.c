/* The platform for Linux, macOS and their kin. */

#define _GNU_SOURCE /* NOLINT: the C library's name */

#include "platform/platform.h"

#ifndef _WIN32

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

/* Not strerror, whose words depend on the locale. */
static const char *latest_problem(void)
{
    switch (errno) {
    case ENOENT:
    case ENOTDIR: return "no such file or folder";
    case EACCES:
    case EPERM: return "permission is denied";
    case EROFS: return "the disk is read-only";
    case EISDIR: return "it is a folder";
    case ENOSPC:
    case EDQUOT: return "the disk is full";
    case EFBIG: return "the file would be too large";
    case EPIPE: return "the pipe is closed";
    case ENAMETOOLONG: return "the name is too long";
    default: return "the system reported an input or output error";
    }
}

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
}

FileFacts platform_examine(const char *path)
{
    struct stat s;
    if (stat(path, &s) != 0)
        return (FileFacts){FILE_MISSING, 0, 0, 0, 0};
    FileKind kind = S_ISREG(s.st_mode)   ? FILE_REGULAR
                    : S_ISDIR(s.st_mode) ? FILE_FOLDER
                                         : FILE_DEVICE;
    return (FileFacts){kind, (uint64_t)s.st_size, nanoseconds(s.st_mtim), (uint64_t)s.st_dev,
                       (uint64_t)s.st_ino};
}

static const char *read_all(int file, char *bytes, size_t *size)
{
    size_t room = *size;
    for (*size = 0; *size < room;) {
        ssize_t count = read(file, bytes + *size, room - *size);
        if (count == 0)
            break;
        if (count > 0)
            *size += (size_t)count;
        else if (errno != EINTR)
            return latest_problem();
    }
    return NULL;
}

const char *platform_read(const char *path, uint64_t offset, void *bytes, size_t *size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return latest_problem();
    bool is_placed = offset == 0 || lseek(file, (off_t)offset, SEEK_SET) >= 0;
    const char *problem = is_placed ? read_all(file, bytes, size) : latest_problem();
    close(file);
    return problem;
}

bool platform_list(const char *folder, void (*visit)(void *user, const char *name), void *user)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(user, entry->d_name);
    }
    closedir(listing);
    return true;
}

static const char *write_all(int file, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return latest_problem();
    }
    return NULL;
}

static const char *write_and_close(int file, const void *bytes, size_t size)
{
    const char *problem = write_all(file, bytes, size);
    return close(file) != 0 && !problem ? latest_problem() : problem;
}

const char *platform_create(const char *path, const void *bytes, size_t size)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return latest_problem();
    const char *problem = write_and_close(file, bytes, size);
    if (problem)
        unlink(path);
    return problem;
}

const char *platform_overwrite(const char *path, const void *bytes, size_t size)
{
    int file = open(path, O_WRONLY | O_CLOEXEC);
    return file < 0 ? latest_problem() : write_and_close(file, bytes, size);
}

const char *platform_rename(const char *from, const char *to)
{
    return rename(from, to) == 0 ? NULL : latest_problem();
}

const char *platform_remove(const char *path)
{
    return unlink(path) == 0 ? NULL : latest_problem();
}

void platform_make_folder(const char *path)
{
    mkdir(path, 0777);
}

char *platform_follow_link(const char *path)
{
    struct stat s;
    return lstat(path, &s) == 0 && S_ISLNK(s.st_mode) ? realpath(path, NULL) : NULL;
}

const char *platform_print(Stream stream, const void *bytes, size_t size)
{
    return write_all((int)stream, bytes, size);
}

const char *platform_read_input(void *bytes, size_t *size)
{
    return read_all(STDIN_FILENO, bytes, size);
}

bool platform_is_terminal(Stream stream)
{
    const char *terminal = getenv("TERM");
    return terminal && strcmp(terminal, "dumb") != 0 && isatty((int)stream);
}

char **platform_start(int *count, char **arguments) /* NOLINT: Windows changes the count */
{
    (void)count;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return arguments;
}

void *platform_allocate(size_t size)
{
#ifdef MADV_HUGEPAGE
    enum { LARGE_PAGE = 2 << 20 };
    if (size >= LARGE_PAGE) {
        size = (size + LARGE_PAGE - 1) / LARGE_PAGE * LARGE_PAGE;
        void *memory = aligned_alloc(LARGE_PAGE, size);
        if (memory)
            madvise(memory, size, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return malloc(size);
}

uint32_t platform_process_id(void)
{
    return (uint32_t)getpid();
}

uint64_t platform_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return nanoseconds(now);
}

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

static void mask_interrupts(int how)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof interrupts / sizeof *interrupts; i++)
        sigaddset(&set, interrupts[i]);
    pthread_sigmask(how, &set, NULL);
}

void platform_defer_interrupts(void)
{
    mask_interrupts(SIG_BLOCK);
}

void platform_allow_interrupts(void)
{
    mask_interrupts(SIG_UNBLOCK);
}

/* A signal that is blocked stays pending even if it is ignored, as under nohup. */
bool platform_is_interrupted(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < sizeof interrupts / sizeof *interrupts; i++) {
        struct sigaction action;
        if (sigismember(&pending, interrupts[i]) && sigaction(interrupts[i], NULL, &action) == 0 &&
            action.sa_handler != SIG_IGN)
            return true;
    }
    return false;
}

struct Monitor {
    pthread_mutex_t lock;
    pthread_cond_t condition;
    void (*work)(void *user, Monitor *monitor);
    void *user;
};

uint32_t platform_core_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

static void *run_thread(void *data)
{
    Monitor *monitor = data;
    monitor->work(monitor->user, monitor);
    return NULL;
}

void platform_run_threads(uint32_t count, void (*work)(void *user, Monitor *monitor), void *user)
{
    Monitor monitor = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, work, user};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);

    pthread_t threads[MOST_THREADS];
    uint32_t started = 0;
    while (started + 1 < count && started < MOST_THREADS &&
           pthread_create(&threads[started], &attributes, run_thread, &monitor) == 0)
        started++;
    run_thread(&monitor);
    while (started)
        pthread_join(threads[--started], NULL);
    pthread_attr_destroy(&attributes);
}

void monitor_enter(Monitor *monitor)
{
    pthread_mutex_lock(&monitor->lock);
}

void monitor_leave(Monitor *monitor)
{
    pthread_mutex_unlock(&monitor->lock);
}

void monitor_wait(Monitor *monitor)
{
    pthread_cond_wait(&monitor->condition, &monitor->lock);
}

void monitor_wake_all(Monitor *monitor)
{
    pthread_cond_broadcast(&monitor->condition);
}

#endif
