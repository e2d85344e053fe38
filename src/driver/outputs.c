/* The files that a command line asks for: their names, and their contents. */

#include "base/path.h"
#include "driver/job.h"

#include <string.h>

static void add_output(hlspv_job *job, const char *path, const void *bytes, size_t size)
{
    if (path && strcmp(path, "-") == 0)
        path = NULL;
    for (uint32_t i = 0; path && i < job->outputs.count; i++) {
        if (job->outputs.items[i].path && strcmp(job->outputs.items[i].path, path) == 0)
            diag_error(&job->context, NO_LOC, "two outputs are both named '%s'", path);
    }
    for (uint32_t i = 0; path && i < job->files.dependencies.count; i++) {
        if (strcmp(job->files.dependencies.items[i], path) == 0)
            diag_error(&job->context, NO_LOC, "'%s' is an input, and would be overwritten", path);
    }
    VEC_PUSH(&job->context, &job->outputs, (hlspv_output){path, bytes, size});
}

void job_output_text(hlspv_job *job, const char *path, const char *text)
{
    add_output(job, path, text, strlen(text));
}

static void append_hex(Text *text, uint32_t value, uint32_t digits)
{
    char spelling[sizeof "0x12345678,"] = "0x";
    for (uint32_t i = 0; i < digits; i++)
        spelling[2 + i] = "0123456789abcdef"[value >> 4 * (digits - 1 - i) & 0xF];
    text_append_bytes(text, spelling, 2 + digits);
}

/* The module in pieces of 1 or 4 bytes, with commas between. */
static void append_numbers(Text *text, const Words *words, uint32_t size)
{
    uint32_t per_word = 4 / size, per_line = size == 1 ? 16 : 8;
    for (uint32_t i = 0; i < words->count * per_word; i++) {
        text_append(text, i == 0 ? "    " : i % per_line ? ", " : ",\n    ");
        append_hex(text, words->items[i / per_word] >> 8 * (i % per_word), 2 * size);
    }
    text_append_char(text, '\n');
}

/* Bytes, as DXC writes, so that `sizeof` and the code around the array need not change. */
static const char *byte_header(const Compilation *c, const char *variable)
{
    Text text = {.context = c->context};
    text_append(&text, "/* A SPIR-V module, written by hlspv. It is aligned for uint32_t. */\n"
                       "#if defined(_MSC_VER)\n__declspec(align(4))\n"
                       "#else\n__attribute__((aligned(4)))\n#endif\n"
                       "const unsigned char ");
    text_append(&text, variable ? variable : "g_");
    for (const char *e = c->options.entry; !variable && *e; e++) {
        bool is_letter = ascii_lower(*e) >= 'a' && ascii_lower(*e) <= 'z';
        text_append_char(&text, (char)(is_letter || ascii_is_digit(*e) ? *e : '_'));
    }
    text_append(&text, "[] = {\n");
    append_numbers(&text, &c->words, 1);
    text_append(&text, "};\n");
    return text_string(&text);
}

static const char *assembly(Compilation *c)
{
    return describe(c->context, (CompilationList){&c, 1, 1}, HLSPV_TEXT_SPIRV);
}

static void output_module(hlspv_job *job, Compilation *c, const char *path)
{
    const OutputRequest *request = &job->command.outputs;
    Text text = {.context = c->context};
    if (job->command.syntax == SYNTAX_GLSLANG && request->variable) {
        text_format(&text, "#pragma once\nconst uint32_t %s[] = {\n", request->variable);
        append_numbers(&text, &c->words, 4);
        text_append(&text, "};\n");
    } else if (request->encoding == ENCODING_BINARY) {
        add_output(job, path, c->words.items, c->words.count * sizeof(uint32_t));
        return;
    } else if (request->encoding == ENCODING_ASSEMBLY) {
        text_append(&text, assembly(c));
    } else {
        text_append(&text, request->encoding == ENCODING_INITIALIZER ? "{\n" : "");
        append_numbers(&text, &c->words, 4);
        text_append(&text, request->encoding == ENCODING_INITIALIZER ? "}\n" : "");
    }
    job_output_text(job, path, text_string(&text));
}

/* glslc keeps an ending that names a stage, and replaces any other. */
static const char *glslc_module_path(const Command *command, const Compilation *c)
{
    if (!command->outputs.names_by_source && !command->only_lists_dependencies)
        return "a.spv";
    const char *name = path_name(c->file.path), *dot = strrchr(name, '.');
    return string_format(c->context, "%s.spv%s",
                         dot && stage_from_word(dot + 1) ? name
                                                         : path_without_ending(c->context, name),
                         command->outputs.encoding == ENCODING_ASSEMBLY ? "asm" : "");
}

/* Null if no module is to be written. */
static const char *module_path(const Command *command, const Compilation *c)
{
    const OutputRequest *request = &command->outputs;
    const char *extension = stage_info(c->options.stage)->extension;
    if (request->module && command->is_pipeline)
        return string_format(c->context, "%s.%s.spv", request->module, extension);
    if (request->module || command->verb != VERB_COMPILE || command->syntax == SYNTAX_DXC)
        return request->module;
    if (command->syntax == SYNTAX_GLSLC)
        return glslc_module_path(command, c);
    bool is_wanted = command->wants_module || request->prints_assembly;
    return is_wanted ? string_format(c->context, "%s.spv", extension) : NULL;
}

/* As Make and Ninja read it. Neither has a way to write a line break in a name. */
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

/* The file that a build system knows this run by. */
static const char *main_target(const hlspv_job *job)
{
    const Compilation *first = job->compilations.items[0];
    const char *module = module_path(&job->command, first);
    VEC_FOR (i, &job->outputs) {
        if (job->outputs.items[i].path)
            return job->outputs.items[i].path;
    }
    return module ? module
                  : string_format(first->context, "%s.spv",
                                  path_without_ending(first->context, first->file.path));
}

static void output_dependencies(hlspv_job *job)
{
    Context *context = &job->context;
    const Command *command = &job->command;
    const char *target = main_target(job), *path = command->outputs.depfile;
    Text text = {.context = context};
    if (command->outputs.dependency_target)
        text_append(&text, command->outputs.dependency_target);
    else
        append_for_make(&text, target);
    text_append_char(&text, ':');
    VEC_FOR (i, &job->files.dependencies) {
        const char *dependency = job->files.dependencies.items[i];
        if (dependency[0] == '<') /* standard input */
            continue;
        text_append(&text, " \\\n  ");
        append_for_make(&text, dependency);
    }
    text_append_char(&text, '\n');

    if (!path && command->outputs.wants_depfile)
        path = string_format(context, "%s.d", target);
    else if (!path && command->syntax == SYNTAX_GLSLC)
        path = command->outputs.module;
    job_output_text(job, path, text_string(&text));
}

static void output_preprocessed(hlspv_job *job)
{
    const OutputRequest *request = &job->command.outputs;
    Text text = {.context = &job->context};
    VEC_FOR (i, &job->compilations)
        tokens_print(&job->context, job->compilations.items[i]->tokens, &text);
    job_output_text(job, request->preprocessed ? request->preprocessed : request->module,
                    text_string(&text));
}

static void output_modules(hlspv_job *job)
{
    const Command *command = &job->command;
    const OutputRequest *request = &command->outputs;
    VEC_FOR (i, &job->modules) {
        Compilation *c = job->compilations.items[i];
        const char *path = module_path(command, c);
        if (path)
            output_module(job, c, path);
        if (request->header)
            job_output_text(job, request->header, byte_header(c, request->variable));
        if (request->assembly || request->prints_assembly)
            job_output_text(job, request->assembly, assembly(c));
    }
}

static void output_description(hlspv_job *job, const char *path, hlspv_text_kind kind)
{
    job_output_text(job, path, describe(&job->context, job->compilations, kind));
}

static void output_descriptions(hlspv_job *job)
{
    const Command *command = &job->command;
    const OutputRequest *request = &command->outputs;
    if (request->reflection && job->modules.count)
        output_description(job, request->reflection, HLSPV_TEXT_REFLECTION);
    if (command->verb == VERB_DUMP)
        output_description(job, NULL, (hlspv_text_kind)command->dumped);
    else if (command->verb == VERB_EXPLAIN)
        output_description(job, request->html,
                           request->html ? HLSPV_TEXT_EXPLANATION_HTML : HLSPV_TEXT_EXPLANATION);
    else if (request->prints_by_default && command->syntax == SYNTAX_DXC && !job->outputs.count)
        output_description(job, NULL, HLSPV_TEXT_SPIRV);
}

void job_make_outputs(hlspv_job *job)
{
    const Command *command = &job->command;
    if (command->only_preprocesses) {
        output_preprocessed(job);
    } else if (!command->only_lists_dependencies) {
        output_modules(job);
        output_descriptions(job);
    }
    if (command->only_lists_dependencies || command->outputs.wants_depfile ||
        command->outputs.depfile)
        output_dependencies(job);
}
