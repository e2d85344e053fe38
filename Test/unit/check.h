/* For unit tests. Each file of this folder is a program that ends with `return check_status();`. */
#pragma once

#include <stdio.h>

static int check_count, check_failures;

#define CHECK(condition) check_that((condition) != 0, #condition, __FILE__, __LINE__)

static inline void check_that(int holds, const char *condition, const char *file, int line)
{
    check_count++;
    check_failures += !holds;
    if (!holds)
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
}

static inline int check_status(void)
{
    printf("%d of %d checks hold\n", check_count - check_failures, check_count);
    return check_failures > 0 || check_count == 0;
}
