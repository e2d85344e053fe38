/* Runs one job: the library does the work, and this supplies standard input and the files. */

#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

/* A little past what the library accepts, so that it is the one to name the limit. */
enum { MOST_INPUT = 65 << 20, INPUT_PIECE = 16 << 10 };

bool is_first_word(const char *argument, size_t length)
{
    static const char words[][8] = {"dump", "explain", "link", "dxc", "glslang", "glslc"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strlen(words[i]) == length && strncmp(argument, words[i], length) == 0)
            return true;
    }
    return false;
}

ExitStatus exit_status(hlspv_status status)
{
    return status == HLSPV_OK ? EXIT_OK : status == HLSPV_SHADER_ERROR ? EXIT_WRONG : EXIT_USAGE;
}

/* Keeps standard input in `user`, since several stages may name it. */
static hlspv_answer read_standard_input(void *user, hlspv_job *job,
                                        const hlspv_file_request *request)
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
    char *copy = text ? format_new("%s", text) : NULL;
    if (!text) {
        hlspv_run(job);
        string_print(errors, "%s", hlspv_messages(job));
    }
    hlspv_destroy(job);
    string_free(&input);
    return copy;
}

static bool names_a_file(const hlspv_job *job)
{
    const hlspv_output *output;
    for (size_t i = 0; (output = hlspv_output_at(job, i)) != NULL; i++) {
        if (output->path)
            return true;
    }
    return false;
}

static void *allocate(void *user, size_t size)
{
    (void)user;
    return platform_allocate(size);
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

ExitStatus compile_main(const char *program, size_t count, char **arguments)
{
    String input = {0}, errors = {0};
    hlspv_job *job = hlspv_create(&(hlspv_allocator){allocate, release, NULL});
    hlspv_set_reader(job, read_standard_input, &input);

    size_t first_words = 0;
    while (!program && first_words < count &&
           is_first_word(arguments[first_words], strlen(arguments[first_words])))
        first_words++;
    hlspv_add_arguments(job, program != NULL, &program);
    hlspv_add_arguments(job, first_words, (const char *const *)arguments);
    hlspv_add_command_line(job,
                           wants_colour(STREAM_ERRORS) ? "--print -fcolor-diagnostics" : "--print");
    hlspv_add_arguments(job, count - first_words, (const char *const *)arguments + first_words);

    ExitStatus status = exit_status(hlspv_run(job));
    print_errors(hlspv_messages(job));
    if (names_a_file(job))
        platform_defer_interrupts();
    if (!write_outputs(job, false, &errors))
        status = EXIT_USAGE;
    platform_allow_interrupts();
    print_errors(string_text(&errors));

    hlspv_destroy(job);
    string_free(&input);
    string_free(&errors);
    return status;
}
