/* Reads the commands and plays them. */
#include "player.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    void (*play)(void);
} commands[] = {
    {"extensions", print_extensions},
    /* These four answer with the number of a new object. */
    {"buffer", make_buffer},   /* texel-format-or-0 data */
    {"image", make_image},     /* view-type format width height depth-or-layers data */
    {"sampler", make_sampler}, /* filter compare-op-or-0 */
    {"scene", make_scene},     /* data: the vertices of triangles */
    {"read", print_object},    /* object */
    /* These describe a job. */
    {"shader", add_shader},       /* stage entry data */
    {"bind", add_binding},        /* set binding type count, then an object and a sampler each */
    {"constant", add_constant},   /* id data */
    {"push", set_push_constants}, /* data */
    {"attribute", add_attribute}, /* location format stride buffer */
    {"target", add_target},       /* image */
    {"capture", add_capture},     /* buffer counter */
    {"repeat", set_repeats},      /* how many more times a dispatch runs, for a benchmark */
    /* These run it. */
    {"dispatch", run_dispatch}, /* x y z */
    {"heaps", run_with_heaps},  /* two strides, a count, then a slot, a type and an object each */
    {"draw", run_draw},         /* topology patch-size vertices instances */
    {"mesh", run_mesh},         /* x y z */
    {"trace", run_trace},       /* width height */
};

void die(const char *message, const char *detail)
{
    printf("error: %s: %s\n", message, detail);
    fflush(stdout);
    _Exit(EXIT_FAILURE);
}

void check_result(VkResult result, const char *call)
{
    if (result < 0)
        die("Vulkan refused", call);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        die("out of memory", "calloc");
    return memory;
}

uint32_t next_index(uint32_t *count, uint32_t capacity)
{
    if (*count == capacity)
        die("too many items", "raise the player's limits");
    return (*count)++;
}

char *read_word(void)
{
    int c = getchar();
    while (isspace(c))
        c = getchar();
    if (c == EOF)
        _Exit(EXIT_SUCCESS);

    size_t capacity = 16;
    char *word = allocate(capacity, 1);
    for (size_t length = 0; c != EOF && !isspace(c); c = getchar()) {
        if (length == capacity) {
            char *longer = memcpy(allocate(capacity *= 2, 1), word, length);
            free(word);
            word = longer;
        }
        word[length++] = (char)c;
    }
    return word;
}

uint32_t read_number(void)
{
    char *word = read_word();
    uint32_t number = (uint32_t)strtoul(word, NULL, 10);
    free(word);
    return number;
}

Data read_data(void)
{
    char *word = read_word();
    Data data = {.size = strlen(word) / 2};
    data.bytes = allocate(data.size, 1);
    for (size_t i = 0; i < data.size; i++)
        data.bytes[i] = (uint8_t)strtoul((char[]){word[2 * i + 1], word[2 * i + 2], 0}, NULL, 16);
    free(word);
    return data;
}

void print_data(Data data)
{
    for (size_t i = 0; i < data.size; i++)
        printf("%02x", data.bytes[i]);
}

/* A benchmark passes --no-validation, so that it times the driver alone. */
int main(int argc, char **argv)
{
    open_device(argc < 2 || strcmp(argv[1], "--no-validation") != 0);
    for (;;) {
        char *name = read_word();
        uint32_t i = 0;
        while (i < COUNT_OF(commands) && strcmp(commands[i].name, name) != 0)
            i++;
        if (i == COUNT_OF(commands))
            die("unknown command", name);
        free(name);
        commands[i].play();
        putchar('\n');
        fflush(stdout);
    }
}
