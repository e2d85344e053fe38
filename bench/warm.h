/* What the two in-process benchmarks share. Each compiles one shader until its library is warm, and
 * prints the median CPU seconds of a compilation, reading the files included. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WARMING_RUNS = 2, TIMED_RUNS = 7 };

static inline double cpu_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static inline int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Returns an exit status. */
static inline int time_warm(bool compile(int argc, char **argv), int argc, char **argv)
{
    double times[WARMING_RUNS + TIMED_RUNS];
    for (int i = 0; i < WARMING_RUNS + TIMED_RUNS; i++) {
        double start = cpu_seconds();
        if (!compile(argc, argv))
            return 1;
        times[i] = cpu_seconds() - start;
    }
    qsort(times + WARMING_RUNS, TIMED_RUNS, sizeof(double), compare_times);
    printf("%.9f\n", times[WARMING_RUNS + TIMED_RUNS / 2]);
    return 0;
}
