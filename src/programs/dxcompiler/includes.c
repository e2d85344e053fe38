/* Included files as DXC's library names them: to the handler, and in the remarks of -Vi. */

#include "base/path.h"
#include "platform/platform.h"
#include "programs/dxcompiler/classes.h"
#include "programs/dxcompiler/text.h"

#include <string.h>

/* Include handlers compare paths as text, so a path is spelled exactly as DXC spells it. A relative
 * one begins with `./`, and each run of separators becomes one native separator, but for two at the
 * start, which may name a server. Writes at most `length` + 2 bytes, and returns their end. */
static char *write_path(char *end, const char *path, size_t length)
{
    if (!path_is_absolute(path) && !(path[0] == '.' && path_is_separator(path[1]))) {
        *end++ = '.';
        *end++ = NATIVE_SEPARATOR;
    }
    for (size_t i = 0; i < length; i++) {
        if (!path_is_separator(path[i]))
            *end++ = path[i];
        else if (i < 2 || !path_is_separator(path[i - 1]))
            *end++ = NATIVE_SEPARATOR;
    }
    return end;
}

wchar_t *path_for_handler(ComInterface *heap, const char *path)
{
    size_t length = strlen(path);
    char *spelled = heap_allocate(heap, length + 2);
    if (!spelled)
        return NULL;
    length = (size_t)(write_path(spelled, path, length) - spelled);
    wchar_t *wide = wide_from_utf8(heap, spelled, length, &length);
    heap_free(heap, spelled);
    return wide;
}

/* The command prints each remark as a comment, on a line that no diagnostic could begin. */
#define COMMENT "; "
#define OPENING "Opening file ["

const char *skip_remarks(const char *messages)
{
    while (strncmp(messages, COMMENT OPENING, strlen(COMMENT OPENING)) == 0)
        messages = strchr(messages, '\n') + 1;
    return messages;
}

char *copy_remarks(ComInterface *heap, const char *messages)
{
    const char *past = skip_remarks(messages);
    /* A path gains at most two bytes, and its line loses the two of COMMENT, so the copy is no
     * longer. */
    char *remarks = heap_allocate(heap, (size_t)(past - messages) + 1), *end = remarks;
    if (!remarks)
        return NULL;
    while (messages < past) {
        const char *path = messages + strlen(COMMENT OPENING);
        messages = strchr(path, '\n') + 1;
        memcpy(end, OPENING, sizeof OPENING);
        end = write_path(end + strlen(OPENING), path, (size_t)(messages - path));
    }
    *end = '\0';
    return remarks;
}
