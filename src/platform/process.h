/* Runs another program and waits for it, and measures CPU time. Only the command links this. */
#pragma once

#include "platform/platform.h"

typedef enum {
    PROCESS_EXITED,
    PROCESS_CRASHED,
    PROCESS_TIMED_OUT,
    PROCESS_INTERRUPTED, /* this process was, so it stopped the other */
} ProcessEnding;

typedef struct {
    ProcessEnding ending;
    uint32_t code;     /* the exit status; after a crash, the signal or Windows's exception */
    uint64_t cpu_time; /* in nanoseconds, with that of the programs which it started */
} ProcessResult;

/* Runs the program that the first argument names, with no shell. The arguments end with a null. Its
 * input is empty, and all that it prints goes to the new file `log`. After `seconds` it is killed,
 * with all that it started. There is a problem only if it cannot be started. */
const char *platform_run(char *const *arguments, const char *log, uint32_t seconds,
                         ProcessResult *result);
/* Makes a new folder among the system's temporary files. The path is to be freed. */
const char *platform_make_scratch_folder(char **path);
/* The folder must be empty. */
void platform_remove_folder(const char *path);
/* The nanoseconds of CPU time that the calling thread has used. */
uint64_t platform_thread_time(void);
