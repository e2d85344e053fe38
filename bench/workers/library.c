/* The worker of bench/bindings.py for the C library, which the others are measured against. */
#include <hlspv/hlspv.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 16 << 20 };

int main(int argc, char **argv)
{
    static char source[MOST_BYTES];
    FILE *file = argc > 2 ? fopen(argv[2], "rb") : NULL;
    if (!file)
        return 2;
    size_t size = fread(source, 1, sizeof source, file);
    fclose(file);

    bool rereads = strcmp(argv[1], "again") == 0;
    hlspv_cache *cache = hlspv_cache_create(NULL);
    for (char line[32]; fgets(line, sizeof line, stdin);) {
        unsigned long sum = 0;
        for (long left = strtol(line, NULL, 10); left > 0; left--) {
            if (rereads)
                hlspv_cache_forget(cache, NULL);
            hlspv_job *job = hlspv_create(NULL);
            hlspv_set_cache(job, cache);
            hlspv_add_arguments(job, (size_t)argc - 2, (const char *const *)argv + 2);
            hlspv_add_file(job, argv[2], source, size);
            if (hlspv_run(job) != HLSPV_OK) {
                fputs(hlspv_messages(job), stderr);
                return 1;
            }
            const hlspv_module *module = hlspv_module_at(job, 0);
            for (size_t i = 0; left == 1 && i < module->word_count * sizeof *module->words; i++)
                sum += ((const unsigned char *)module->words)[i];
            hlspv_destroy(job);
        }
        printf("%lu\n", sum);
        fflush(stdout);
    }
    hlspv_cache_destroy(cache);
    return 0;
}
