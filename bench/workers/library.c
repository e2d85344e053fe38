/* library cached|uncached LIST: compiles shaders one after another through the C library. */
#include <hlspv/hlspv.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_LINE = 1 << 14, MOST_ARGUMENTS = 1 << 10 };

static bool compile(hlspv_cache *cache, char *line)
{
    const char *arguments[MOST_ARGUMENTS];
    size_t count = 0;
    for (char *word = strtok(line, "\t\n"); word && count < MOST_ARGUMENTS;
         word = strtok(NULL, "\t\n"))
        arguments[count++] = word;

    hlspv_job *job = hlspv_create(NULL);
    hlspv_set_cache(job, cache);
    hlspv_add_arguments(job, count, arguments);
    bool is_compiled = hlspv_run(job) == HLSPV_OK;
    if (!is_compiled)
        fputs(hlspv_messages(job), stderr);
    hlspv_destroy(job);
    return is_compiled;
}

int main(int argc, char **argv)
{
    FILE *list = argc == 3 ? fopen(argv[2], "r") : NULL;
    if (!list)
        return 2;
    hlspv_cache *cache = strcmp(argv[1], "cached") == 0 ? hlspv_cache_create(NULL) : NULL;
    static char line[LONGEST_LINE];
    bool is_compiled = true;
    while (is_compiled && fgets(line, sizeof line, list))
        is_compiled = compile(cache, line);
    hlspv_cache_destroy(cache);
    return fclose(list) || !is_compiled;
}
