/* Reads a script's words. Enumerations are Vulkan's numbers, and data is "x" and then hexadecimal
 * bytes. */
#include "vkrun.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("vkrun_cpu: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _Exit(1);
}

void refuse(const char *feature)
{
    die("refused: the runner does not run %s", feature);
}

/* The memory is cleared, and has one more byte, which ends it as a string. */
void *allocate(size_t size)
{
    void *memory = calloc(size + 1, 1);
    if (!memory)
        die("out of memory");
    return memory;
}

size_t below(size_t index, size_t limit)
{
    if (index >= limit)
        die("%zu is past the limit of %zu", index, limit);
    return index;
}

ScriptData read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    long size = file && !fseek(file, 0, SEEK_END) ? ftell(file) : -1;
    if (size < 0 || fseek(file, 0, SEEK_SET))
        die("cannot read %s", path);
    ScriptData data = {allocate((size_t)size), (size_t)size};
    if (fread(data.bytes, 1, data.size, file) != data.size || fclose(file))
        die("cannot read %s", path);
    return data;
}

char *next_command(ScriptPlayer *p)
{
    char *word = p->script + strspn(p->script, " \n");
    p->script = word + strcspn(word, " \n");
    if (*p->script)
        *p->script++ = '\0';
    return *word ? word : NULL;
}

char *next_word(ScriptPlayer *p)
{
    char *word = next_command(p);
    if (!word)
        die("the script ends inside a command");
    return word;
}

uint32_t next_number(ScriptPlayer *p)
{
    return (uint32_t)strtoul(next_word(p), NULL, 10);
}

float next_float(ScriptPlayer *p)
{
    return strtof(next_word(p), NULL);
}

ScriptObject *next_object(ScriptPlayer *p)
{
    return &p->objects[below(next_number(p), MOST_OBJECTS)];
}

static unsigned hex_digit(char c)
{
    return (unsigned)(c <= '9' ? c - '0' : c - 'a' + 10);
}

/* The bytes take the place of their digits, so they last as long as the script. */
ScriptData next_data(ScriptPlayer *p)
{
    char *digits = next_word(p) + 1;
    ScriptData data = {(uint8_t *)digits, strlen(digits) / 2};
    for (size_t i = 0; i < data.size; i++)
        data.bytes[i] = (uint8_t)(hex_digit(digits[2 * i]) << 4 | hex_digit(digits[2 * i + 1]));
    return data;
}

void next_data_into(ScriptPlayer *p, void *to, size_t size)
{
    ScriptData data = next_data(p);
    memcpy(to, data.bytes, below(data.size, size + 1));
}
