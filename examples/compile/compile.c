/* The least program that embeds hlspv. It compiles a shader and writes the module:
 *
 *     cc -std=c11 -O2 -DNDEBUG -I. compile.c hlspv.c -pthread -o compile
 *     ./compile shader.spv -T ps_6_0 shader.hlsl */
#include "hlspv.h"

#include <stdio.h>

static int write_module(const hlspv_module *module, const char *path)
{
    FILE *file = fopen(path, "wb");
    size_t written = file ? fwrite(module->words, sizeof(uint32_t), module->word_count, file) : 0;
    if (file && fclose(file) == 0 && written == module->word_count)
        return 0;
    perror(path);
    return 2;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: compile OUTPUT FLAGS... SHADER\n", stderr);
        return 2;
    }
    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_arguments(job, (size_t)argc - 2, (const char *const *)argv + 2);
    int status = (int)hlspv_run(job);
    fputs(hlspv_messages(job), stderr);
    if (status == HLSPV_OK && hlspv_module_at(job, 0))
        status = write_module(hlspv_module_at(job, 0), argv[1]);
    hlspv_destroy(job);
    return status;
}
