/* platform.h for Linux, macOS and other POSIX systems. */

#define _GNU_SOURCE          /* NOLINT: the C library's name */
#define _FILE_OFFSET_BITS 64 /* NOLINT: likewise; a file's number may need them all */

#include "platform/platform.h"
#include "platform/system.h"

#ifndef _WIN32

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

enum { WAIT_MILLISECONDS = 20 };

const char platform_absent[] = "no such file or folder";
const char platform_denied[] = "permission is denied";
const char platform_busy[] = "another program has it open";

/* Describes errno. strerror would not do, since its words depend on the locale. */
const char *system_problem(void)
{
    switch (errno) {
    case ENOENT:
    case ENOTDIR: return platform_absent;
    case EACCES:
    case EPERM: return platform_denied;
    case EROFS: return "the disk is read-only";
    case EISDIR: return "it is a folder";
    case ENOSPC:
    case EDQUOT: return "the disk is full";
    case EFBIG: return "the file would be too large";
    case EPIPE: return "the pipe is closed";
    case ENAMETOOLONG: return "the name is too long";
    case ELOOP: return "its symbolic links go round in a loop";
    case EMFILE:
    case ENFILE: return "too many files are open";
    case EBADF: return "the descriptor is not open for that";
    case EBUSY:
    case ETXTBSY: return platform_busy;
    case ENOMEM: return "out of memory";
    case ENOEXEC: return "it is not a program";
    case EIO: return "the device reported an input or output error";
    default: return "the system refused";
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
        return (FileFacts){.kind = FILE_MISSING};
    FileKind kind = S_ISREG(s.st_mode)   ? FILE_REGULAR
                    : S_ISDIR(s.st_mode) ? FILE_FOLDER
                                         : FILE_DEVICE;
    return (FileFacts){kind,
                       (uint64_t)s.st_size,
                       nanoseconds(s.st_mtim),
                       nanoseconds(s.st_ctim),
                       (uint64_t)s.st_dev,
                       (uint64_t)s.st_ino,
                       (uint32_t)s.st_nlink,
                       s.st_mode & 0777,
                       s.st_uid,
                       s.st_gid};
}

/* Returns whether to repeat a read or a write that has just failed. If another program made the
 * descriptor non-blocking, this first waits a little for it to be ready. */
static bool should_retry(int file, short event)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    poll(&(struct pollfd){file, event, 0}, 1, WAIT_MILLISECONDS);
    return !platform_is_interrupted();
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
        else if (!should_retry(file, POLLIN))
            return system_problem();
    }
    return NULL;
}

const char *platform_read(const char *path, uint64_t offset, void *bytes, size_t *size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return system_problem();
    bool is_at_offset = offset == 0 || lseek(file, (off_t)offset, SEEK_SET) >= 0;
    const char *problem = is_at_offset ? read_all(file, bytes, size) : system_problem();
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
        else if (!should_retry(file, POLLOUT))
            return system_problem();
    }
    return NULL;
}

static const char *write_and_close(int file, const void *bytes, size_t size)
{
    const char *problem = write_all(file, bytes, size);
    return close(file) != 0 && !problem ? system_problem() : problem;
}

const char *platform_create(const char *path, const void *bytes, size_t size)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return system_problem();
    const char *problem = write_and_close(file, bytes, size);
    if (problem)
        unlink(path);
    return problem;
}

/* Locks the open file. Returns false if another writer has the lock, or if the path no longer names
 * this file because another writer has renamed or removed it. */
static bool try_lock(int file, const char *path, struct stat *held)
{
    struct stat named;
    if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return false;
    return fstat(file, held) == 0 && lstat(path, &named) == 0 && held->st_ino == named.st_ino;
}

static void remove_unless_locked(const char *path)
{
    struct stat facts;
    int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return;
    if (try_lock(file, path, &facts))
        unlink(path);
    close(file);
}

static bool copy_owner_and_mode(int file, const struct stat *created, const FileFacts *model)
{
    bool has_owner = created->st_uid == model->owner && created->st_gid == model->group;
    return (has_owner || fchown(file, model->owner, model->group) == 0) &&
           ((created->st_mode & 0777) == model->permissions ||
            fchmod(file, model->permissions) == 0);
}

const char *platform_create_temporary(const char *path, const void *bytes, size_t size,
                                      const FileFacts *model, FileLock *lock)
{
    int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file = open(path, flags, 0666);
    if (file < 0 && errno == EEXIST) {
        remove_unless_locked(path);
        file = open(path, flags, 0666);
    }
    if (file < 0)
        return errno == EEXIST ? platform_busy : system_problem();
    struct stat facts;
    if (!try_lock(file, path, &facts)) {
        close(file);
        return platform_busy;
    }
    /* A network file system may report a full disk only at close. Closing `file` would drop the
     * lock, so a duplicate of it is written and closed. */
    bool is_alike = model->kind == FILE_MISSING || copy_owner_and_mode(file, &facts, model);
    int duplicate = is_alike ? dup(file) : -1;
    const char *problem =
        duplicate < 0 ? system_problem() : write_and_close(duplicate, bytes, size);
    if (problem) {
        unlink(path);
        close(file);
    }
    *lock = file;
    return problem;
}

void platform_unlock(FileLock lock)
{
    close((int)lock);
}

const char *platform_rewrite(const char *path, const void *bytes, size_t size)
{
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return system_problem();
    size_t old_size = (size_t)lseek(file, 0, SEEK_END), common = old_size < size ? old_size : size;
    const char *problem = write_all(file, (const char *)bytes + common, size - common);
    if (ftruncate(file, (off_t)(problem ? old_size : size)) != 0 && !problem)
        problem = system_problem();
    lseek(file, 0, SEEK_SET);
    const char *last_problem = write_and_close(file, bytes, problem ? 0 : common);
    return problem ? problem : last_problem;
}

const char *platform_write_device(const char *path, const void *bytes, size_t size)
{
    struct stat s;
    int file;
    while ((file = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC)) < 0) {
        bool lacks_reader = errno == ENXIO && stat(path, &s) == 0 && S_ISFIFO(s.st_mode);
        if (!lacks_reader)
            return system_problem();
        if (platform_is_interrupted())
            return "nothing reads the pipe";
        poll(NULL, 0, WAIT_MILLISECONDS);
    }
    return write_and_close(file, bytes, size);
}

const char *platform_rename(const char *from, const char *to)
{
    return rename(from, to) == 0 ? NULL : system_problem();
}

const char *platform_remove(const char *path)
{
    return unlink(path) == 0 ? NULL : system_problem();
}

void platform_make_folder(const char *path)
{
    mkdir(path, 0777);
}

char *platform_follow_link(const char *path)
{
    char target[PATH_MAX], *joined;
    ssize_t length = readlink(path, target, sizeof target);
    if (length <= 0)
        return NULL;
    const char *slash = target[0] == '/' ? NULL : strrchr(path, '/');
    int folder_length = slash ? (int)(slash + 1 - path) : 0;
    return asprintf(&joined, "%.*s%.*s", folder_length, path, (int)length, target) < 0 ? NULL
                                                                                       : joined;
}

const char *platform_print(Stream stream, const void *bytes, size_t size)
{
    return write_all((int)stream, bytes, size);
}

size_t platform_await_input(void *bytes, size_t room)
{
    ssize_t count;
    do
        count = read(STDIN_FILENO, bytes, room);
    while (count < 0 && should_retry(STDIN_FILENO, POLLIN));
    return count < 0 ? 0 : (size_t)count;
}

bool platform_has_input(void)
{
    return poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) > 0;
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

FileFacts platform_examine_program(void)
{
#ifdef __APPLE__
    char path[PATH_MAX];
    return platform_examine(_NSGetExecutablePath(path, &(uint32_t){sizeof path}) ? "" : path);
#else
    return platform_examine("/proc/self/exe");
#endif
}

char *platform_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? strdup(value) : NULL;
}

/* The header just before each block, which tells platform_free where the block came from. */
typedef struct {
    _Alignas(max_align_t) void *start;
    size_t mapped; /* zero if it is from malloc */
} BlockHeader;

#ifdef __linux__
enum { HUGE_PAGE = 2 << 20 };

/* Maps one page more than is needed, so that the block can start on a page's boundary.
 * aligned_alloc would not do: glibc cannot fit such a block into the hole that an equal one has
 * left, so a cache that starts afresh now and then would take several times its memory. */
static void *map_huge_pages(size_t size)
{
    size_t whole = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE, mapped = whole + HUGE_PAGE;
    char *start = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    BlockHeader *header = (BlockHeader *)(start + (0 - (uintptr_t)start) % HUGE_PAGE);
    madvise(header, whole, MADV_HUGEPAGE);
    *header = (BlockHeader){start, mapped};
    return header + 1;
}
#endif

void *platform_allocate(void *user, size_t size)
{
    (void)user;
    size += sizeof(BlockHeader);
#ifdef __linux__
    if (size > HUGE_PAGE / 2)
        return map_huge_pages(size);
#endif
    BlockHeader *header = malloc(size);
    if (!header)
        return NULL;
    header->mapped = 0;
    return header + 1;
}

void platform_free(void *user, void *memory)
{
    (void)user;
    BlockHeader *header = (BlockHeader *)memory - 1;
    if (header->mapped)
        munmap(header->start, header->mapped);
    else
        free(header);
}

const char *platform_exec(char **arguments, const char *variable)
{
    unsetenv(variable);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    execvp(arguments[0], arguments);
    return system_problem();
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
