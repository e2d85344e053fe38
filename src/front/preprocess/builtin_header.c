/* The headers that come with the compiler. Their text is in the folder `headers`. */
#include "base/path.h"
#include "front/preprocess/preprocessor.h"

#include <string.h>

/* Each header's name, then its text, each ended by a zero. An empty name follows the last. */
static const unsigned char headers[] = {
#include "headers.inc"
    0};

const LoadedFile *builtin_header_find(Context *context, const char *name)
{
    name = path_tidy(context, name);
    for (const char *entry = (const char *)headers; *entry;) {
        const char *text = entry + strlen(entry) + 1;
        size_t length = strlen(text);
        if (strcmp(entry, name) == 0) {
            LoadedFile *file = NEW(context, LoadedFile);
            file->text = (FileText){arena_string(context, text, length), length};
            file->path = file->identity = string_format(context, "<built-in>/%s", name);
            return file;
        }
        entry = text + length + 1;
    }
    return NULL;
}
