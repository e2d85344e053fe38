/* measure RUNS OUTPUT COMMAND...: prints the median CPU time, wall time (both in seconds) and peak
 * memory (in bytes) of a command. Its output is removed before each run, as in a clean build.
 * This is a small program of its own because a child's peak memory starts at its parent's, which
 * would hide a small compiler behind Python. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_RUNS = 101, CPU = 0, WALL, MEMORY, FIGURES };

extern char **environ;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    long runs = argc > 3 ? strtol(argv[1], NULL, 10) : 0;
    if (runs < 1 || runs > MOST_RUNS)
        return 2;

    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

    double figures[FIGURES][MOST_RUNS];
    for (long i = 0; i < runs; i++) {
        unlink(argv[2]);
        double start = now();
        pid_t child = 0;
        int status = 0;
        struct rusage used;
        if (posix_spawn(&child, argv[3], &quiet, NULL, argv + 3, environ) ||
            wait4(child, &status, 0, &used) < 0 || status)
            return 1;
        figures[CPU][i] = seconds(used.ru_utime) + seconds(used.ru_stime);
        figures[WALL][i] = now() - start;
        figures[MEMORY][i] = (double)used.ru_maxrss * 1024;
    }
    for (int i = 0; i < FIGURES; i++) {
        qsort(figures[i], (size_t)runs, sizeof(double), compare);
        printf("%.6f\n", figures[i][runs / 2]);
    }
    return 0;
}
