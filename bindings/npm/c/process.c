/* The process of platform.h, in WebAssembly: it has one thread and no signals, and can start no
 * other program. */

#include "platform/process.h"
#include "host.h"
#include "platform/places.h"

#include <stdlib.h>

static const char starts_nothing[] = "the WebAssembly build cannot start another program";

char **platform_start(int *count, char **arguments)
{
    (void)count;
    return arguments;
}

char *platform_program_path(bool follows_links)
{
    (void)follows_links;
    return host_program();
}

FileFacts platform_examine_program(void)
{
    char *path = host_program();
    FileFacts facts = path ? platform_examine(path) : (FileFacts){.kind = FILE_MISSING};
    free(path);
    return facts;
}

char *platform_variable(const char *name)
{
    return host_variable(name);
}

void *platform_allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

void platform_free(void *user, void *memory)
{
    (void)user;
    free(memory);
}

uint64_t platform_now(void)
{
    return (uint64_t)(host_milliseconds() * 1e6);
}

/* JavaScript has no clock of a thread's CPU time, so this is the time that has passed. */
uint64_t platform_thread_time(void)
{
    return platform_now();
}

const char *platform_exec(char **arguments, const char *variable)
{
    (void)arguments, (void)variable;
    return starts_nothing;
}

const char *platform_run(char *const *arguments, const char *log, uint32_t seconds,
                         ProcessResult *result)
{
    (void)arguments, (void)log, (void)seconds, (void)result;
    return starts_nothing;
}

/* Only what starts a program wants such a folder. */
const char *platform_make_scratch_folder(char **path)
{
    *path = NULL;
    return starts_nothing;
}

void platform_remove_folder(const char *path)
{
    (void)path;
}

void platform_defer_interrupts(void)
{
}

void platform_allow_interrupts(void)
{
}

bool platform_is_interrupted(void)
{
    return false;
}

uint32_t platform_core_count(void)
{
    return 1;
}

void platform_run_threads(uint32_t count, void (*work)(void *user, Monitor *monitor), void *user)
{
    (void)count;
    work(user, NULL);
}

void monitor_enter(Monitor *monitor)
{
    (void)monitor;
}

void monitor_leave(Monitor *monitor)
{
    (void)monitor;
}

void monitor_wait(Monitor *monitor)
{
    (void)monitor;
}

void monitor_wake_all(Monitor *monitor)
{
    (void)monitor;
}
