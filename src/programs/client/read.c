/* Reads text through a job of the library, so that a list or a golden file is decoded just as a
 * shader is. */

#include "programs/client/read.h"
#include "platform/platform.h"

#include <stdlib.h>
#include <string.h>

/* The limit is a little above the library's own, so that the library reports an input that is too
 * long. */
enum { MOST_INPUT = 65 << 20, INPUT_PIECE = 16 << 10 };
enum { MOST_BYTES = 1 << 30 };

hlspv_answer read_standard_input(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    if (request->includer ||
        (strcmp(request->name, "-") != 0 && strcmp(request->name, "/dev/stdin") != 0))
        return HLSPV_FILE_ON_DISK;
    String *input = user;
    char piece[INPUT_PIECE];
    for (size_t size = input->bytes ? 0 : 1; size && input->length < MOST_INPUT;) {
        size = sizeof piece;
        if (platform_read_input(piece, &size))
            return HLSPV_FILE_MISSING;
        string_add(input, piece, size);
    }
    hlspv_add_file(job, "<stdin>", input->bytes, input->length);
    return HLSPV_FILE_ADDED;
}

char *read_text(const char *path, String *errors)
{
    String input = {0};
    hlspv_job *job = hlspv_create(NULL);
    hlspv_set_reader(job, read_standard_input, &input);
    const char *text = hlspv_read_text(job, path);
    size_t size = text ? strlen(text) + 1 : 0;
    char *copy = text ? memcpy(must_reallocate(NULL, size), text, size) : NULL;
    if (!text) {
        hlspv_run(job);
        string_print(errors, "%s", hlspv_messages(job));
    }
    hlspv_destroy(job);
    string_free(&input);
    return copy;
}

const char *read_bytes(const char *path, String *bytes)
{
    FileFacts facts = platform_examine(path);
    if (facts.kind == FILE_DEVICE)
        return "it is not a regular file";
    if (facts.size > MOST_BYTES)
        return "it is too large";
    size_t size = (size_t)facts.size + 1;
    char *whole = must_reallocate(NULL, size);
    const char *problem = platform_read(path, 0, whole, &size);
    string_add(bytes, whole, problem ? 0 : size);
    free(whole);
    return problem;
}
