/* A job needs up to 1 MB of stack, and a Python thread may have as little as 32 kB. */

/* NOLINTNEXTLINE(bugprone-reserved-identifier): pthread_getattr_np needs it. */
#define _GNU_SOURCE

#include "glue.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif

enum { ENOUGH_BYTES = 3 << 19, THREAD_BYTES = 16 << 20 };

typedef struct {
    void (*work)(void *);
    void *argument;
} StackCall;

#ifdef _WIN32

static size_t room_below(const void *place)
{
    MEMORY_BASIC_INFORMATION region;
    if (!VirtualQuery(place, &region, sizeof region))
        return 0;
    return (uintptr_t)place - (uintptr_t)region.AllocationBase;
}

static DWORD WINAPI enter(void *argument)
{
    const StackCall *call = argument;
    call->work(call->argument);
    return 0;
}

static bool call_on_thread(StackCall *call)
{
    HANDLE thread =
        CreateThread(NULL, THREAD_BYTES, enter, call, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!thread)
        return false;
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
    return true;
}

#else

/* Zero if that is not known, as on a coroutine's own stack. */
static size_t room_below(const void *place)
{
    /* These are kept, because for the main thread the C library reads a file to learn them. */
    static _Thread_local void *bottom;
    static _Thread_local size_t size;
#if defined(__linux__)
    pthread_attr_t attributes;
    if (!size && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &bottom, &size);
        pthread_attr_destroy(&attributes);
    }
#endif
    size_t room = (uintptr_t)place - (uintptr_t)bottom;
    return room < size ? room : 0;
}

static void *enter(void *argument)
{
    const StackCall *call = argument;
    call->work(call->argument);
    return NULL;
}

static bool call_on_thread(StackCall *call)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_t thread;
    bool has_started = pthread_attr_setstacksize(&attributes, THREAD_BYTES) == 0 &&
                       pthread_create(&thread, &attributes, enter, call) == 0;
    pthread_attr_destroy(&attributes);
    return has_started && pthread_join(thread, NULL) == 0;
}

#endif

bool call_with_room(void (*work)(void *), void *argument)
{
    StackCall call = {work, argument};
    if (room_below(&call) < ENOUGH_BYTES)
        return call_on_thread(&call);
    work(argument);
    return true;
}
