/* Makes the bytes of each kind of output: a module in binary or as text, a C header, a depfile, or
 * a report. outputs.c decides which are wanted, and their names. */

#include "base/byte_order.h"
#include "base/path.h"
#include "driver/job.h"

#include <string.h>

static void append_hex(Text *text, uint32_t value, uint32_t digits)
{
    char spelling[sizeof "0x12345678,"] = "0x";
    for (uint32_t i = 0; i < digits; i++)
        spelling[2 + i] = "0123456789abcdef"[value >> 4 * (digits - 1 - i) & 0xF];
    text_append_bytes(text, spelling, 2 + digits);
}

/* Appends the module as hexadecimal numbers of `size` bytes each, 1 or 4, with commas between. */
static void append_numbers(Text *text, const Words *words, uint32_t size)
{
    uint32_t per_word = 4 / size, per_line = size == 1 ? 16 : 8;
    for (uint32_t i = 0; i < words->count * per_word; i++) {
        text_append(text, i == 0 ? "    " : i % per_line ? ", " : ",\n    ");
        append_hex(text, words->items[i / per_word] >> 8 * (i % per_word), 2 * size);
    }
    text_append_char(text, '\n');
}

static void append_array_name(Text *text, const Command *command, const Compilation *c)
{
    const char *variable = command->outputs.variable;
    text_append(text, variable ? variable : "g_");
    for (const char *e = c->options.entry; !variable && *e; e++) {
        bool is_letter = ascii_lower(*e) >= 'a' && ascii_lower(*e) <= 'z';
        text_append_char(text, (char)(is_letter || ascii_is_digit(*e) ? *e : '_'));
    }
    if (command->is_pipeline)
        text_format(text, "_%s", stage_info(c->options.stage)->extension);
}

/* The header of -Fh. Its array is of bytes, as DXC's is, so that the application's `sizeof` and
 * casts need not change. */
static void append_byte_array(Text *text, const Command *command, const Compilation *c)
{
    text_append(text, "/* A SPIR-V module, written by hlspv. It is aligned for uint32_t. */\n"
                      "#if defined(_MSC_VER)\n__declspec(align(4))\n"
                      "#else\n__attribute__((aligned(4)))\n#endif\n"
                      "const unsigned char ");
    append_array_name(text, command, c);
    text_append(text, "[] = {\n");
    append_numbers(text, &c->words, 1);
    text_append(text, "};\n");
}

static void append_assembly(Text *text, Compilation *c)
{
    text_append(text, text->length ? "\n" : "");
    text_append(text, describe(c->context, (CompilationList){&c, 1, 1}, HLSPV_TEXT_SPIRV));
}

/* glslang and glslc can spell the main output as text. */
static void append_module(Text *text, const Command *command, Compilation *c)
{
    const OutputRequest *request = &command->outputs;
    if (command->options.syntax == SYNTAX_GLSLANG && request->variable) {
        text_format(text, "#pragma once\nconst uint32_t %s[] = {\n", request->variable);
        append_numbers(text, &c->words, 4);
        text_append(text, "};\n");
    } else if (request->encoding == ENCODING_ASSEMBLY) {
        append_assembly(text, c);
    } else if (request->encoding != ENCODING_BINARY) {
        text_append(text, request->encoding == ENCODING_INITIALIZER ? "{\n" : "");
        append_numbers(text, &c->words, 4);
        text_append(text, request->encoding == ENCODING_INITIALIZER ? "}\n" : "");
    }
}

/* Appends a path, escaped as Make and Ninja read it. Neither has a way to write a line break in a
 * name. */
static void append_for_make(Text *text, const char *path)
{
    if (strpbrk(path, "\r\n"))
        diag_error(text->context, NO_LOC, "a depfile cannot name '%s', which has a line break",
                   path);
    for (uint32_t backslashes = 0; *path; path++) {
        bool is_drive = *path == ':' && path_is_separator(path[1]);
        if (*path == ' ' || *path == '\t')
            text_repeat(text, '\\', backslashes + 1);
        else if (*path == '#' || (*path == ':' && !is_drive))
            text_append_char(text, '\\');
        else if (*path == '$')
            text_append_char(text, '$');
        text_append_char(text, *path);
        backslashes = *path == '\\' ? backslashes + 1 : 0;
    }
}

static void append_rule(Text *text, hlspv_job *job, const Compilation *c)
{
    const Strings *paths = &(c->dependencies ? c->dependencies : &job->files.dependencies)->paths;
    if (job->command.outputs.dependency_target)
        text_append(text, job->command.outputs.dependency_target);
    else
        append_for_make(text, job_target(job, c));
    text_append_char(text, ':');
    VEC_FOR (i, paths) {
        const char *dependency = paths->items[i];
        if (dependency[0] == '<') /* standard input */
            continue;
        text_append(text, " \\\n  ");
        append_for_make(text, dependency);
    }
    text_append_char(text, '\n');
}

static hlspv_text_kind description_asked_for(const Command *command)
{
    if (command->verb == VERB_DUMP)
        return (hlspv_text_kind)command->dumped;
    return command->outputs.html ? HLSPV_TEXT_EXPLANATION_HTML : HLSPV_TEXT_EXPLANATION;
}

static void append_part(Text *text, hlspv_job *job, hlspv_output_kind kind, Compilation *c)
{
    switch (kind) {
    case HLSPV_OUTPUT_MODULE: append_module(text, &job->command, c); break;
    case HLSPV_OUTPUT_ASSEMBLY: append_assembly(text, c); break;
    case HLSPV_OUTPUT_HEADER: append_byte_array(text, &job->command, c); break;
    case HLSPV_OUTPUT_DEPENDENCIES: append_rule(text, job, c); break;
    default: preprocessed_print(c->context, &c->preprocessed, text); break;
    }
}

/* A module's file is little-endian, so that every host writes the same one. */
static const void *module_bytes(Context *context, const Words *words)
{
    if (!HOST_IS_BIG_ENDIAN)
        return words->items;
    uint32_t *bytes = NEW_ARRAY(context, uint32_t, words->count);
    return copy_le(bytes, words->items, words->count, sizeof *bytes);
}

void job_fill_output(hlspv_job *job, hlspv_output *output, CompilationList about)
{
    Context *context = &job->context;
    Text text = {.context = context};
    switch (output->kind) {
    case HLSPV_OUTPUT_REFLECTION:
        text_append(&text, describe(context, about, HLSPV_TEXT_REFLECTION));
        break;
    case HLSPV_OUTPUT_HOST_HEADER: describe_for_host(context, about, output->path, &text); break;
    case HLSPV_OUTPUT_TEXT:
        text_append(&text, describe(context, about, description_asked_for(&job->command)));
        break;
    default: VEC_FOR (i, &about) append_part(&text, job, output->kind, about.items[i]);
    }
    const Words *words = &about.items[0]->words;
    bool is_binary = output->kind == HLSPV_OUTPUT_MODULE && !text.length;
    output->bytes = is_binary ? module_bytes(context, words) : text_string(&text);
    output->size = is_binary ? words->count * sizeof *words->items : text.length;
}
