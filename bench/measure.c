/* measure COMMAND...: runs a command, and prints its CPU time in seconds and its peak memory in
 * bytes. This is a small program of its own because a child's peak memory starts at its parent's,
 * so a compiler that Python started would seem at least as large as Python. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

    pid_t child = 0;
    int status = 0;
    struct rusage used;
    if (posix_spawnp(&child, argv[1], &quiet, NULL, argv + 1, environ) ||
        wait4(child, &status, 0, &used) < 0 || status)
        return 1;
    printf("%.6f %ld\n", seconds(used.ru_utime) + seconds(used.ru_stime), used.ru_maxrss * 1024);
    return 0;
}
