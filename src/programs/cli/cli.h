/* What the files of the command share. The command reaches the compiler through the public API
 * alone, so a program that embeds the library can do all that it does. */
#pragma once

#include "base/path.h"
#include "programs/client/hashes.h"
#include "programs/client/print.h"
#include "programs/client/read.h"
#include "programs/client/write.h"

/* ---- switches.c: the flags of `golden`, `batch` and `compare` ---- */

typedef struct {
    const char *name;
    bool *is_given; /* the flag sets whichever of these three is not null */
    const char **text;
    StringList *texts;
} Switch;

typedef struct {
    const char *help;
    const Switch *switches;     /* end with a null name */
    bool keeps_other_flags;     /* among the operands, for the compiler */
    StringList operands, extra; /* the arguments that are not flags, and those after `--` */
    uint32_t thread_count;      /* -j */
} Switches;

/* Returns how many arguments the flag took, or zero if they are something else. */
size_t switch_apply(const Switch *flag, size_t count, char *const *arguments);
/* Returns false if the command should exit now with `status`, because help was printed or a flag is
 * wrong. */
bool switches_parse(Switches *switches, size_t count, char **arguments, ExitStatus *status);
void switches_free(Switches *switches);

/* ---- workers.c ---- */

/* What a thread keeps from one task to the next. */
typedef struct {
    hlspv_cache *cache;
    HashMap stamps;   /* a batch's stamp of each file that the cache may hold */
    Monitor *monitor; /* is held during each call of `next` and `finish` */
    const struct Pool *pool;
} Worker;

/* A source of tasks. `work` runs on many threads at once. `next` and `finish` are called by one
 * thread at a time, and tasks are finished in the order in which `next` gave them. */
typedef struct {
    void *(*next)(void *user); /* null when there are no more */
    void (*work)(void *user, void *task, Worker *worker);
    void (*finish)(void *user, void *task);
    void *user;
} Workload;

/* An interrupt lets the tasks in hand finish, and then ends the process. */
void workload_run(Workload workload, uint32_t thread_count);
/* Waits until the first `count` tasks have finished. The caller must hold the monitor. */
void worker_await(const Worker *worker, uint64_t count);

/* ---- compile.c ---- */

ExitStatus exit_status(hlspv_status status);
/* `subcommand` is the first argument that the program's name implies, or null. */
ExitStatus compile_main(const char *subcommand, size_t count, char **arguments);

ExitStatus run_main(size_t count, char **arguments);
ExitStatus test_main(size_t count, char **arguments);
ExitStatus golden_main(size_t count, char **arguments);
ExitStatus batch_main(size_t count, char **arguments);
ExitStatus compare_main(size_t count, char **arguments);
