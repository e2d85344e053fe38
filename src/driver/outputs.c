/* Decides which output files a command line asks for, and their names. Where no flag gives a name,
 * the default is that of the compiler whose flags are in use. contents.c fills the files. */

#include "base/path.h"
#include "driver/job.h"

#include <string.h>

const char *job_output_path(hlspv_job *job, const char *path)
{
    return path ? disk_path(&job->context, job->output_folder, path) : NULL;
}

static hlspv_output *add_output(hlspv_job *job, hlspv_output_kind kind, const char *path)
{
    Context *context = &job->context;
    if (path && strcmp(path, "-") == 0)
        path = NULL;
    if (!job->first_output && kind != HLSPV_OUTPUT_DEPENDENCIES)
        job->first_output = path;
    path = job_output_path(job, path);
    for (uint32_t i = 0; path && i < job->outputs.count; i++) {
        const char *other = job->outputs.items[i].path;
        if (other && strcmp(path_tidy(context, other), path_tidy(context, path)) == 0)
            diag_error(context, NO_LOC, "two outputs are both named '%s'", path);
    }
    if (path && files_were_read(&job->files, path))
        diag_error(context, NO_LOC, "'%s' is an input, and would be overwritten", path);
    VEC_PUSH(context, &job->outputs, (hlspv_output){path, "", 0, kind});
    return &VEC_LAST(&job->outputs);
}

void job_output_text(hlspv_job *job, const char *path, const char *text)
{
    hlspv_output *output = add_output(job, HLSPV_OUTPUT_TEXT, path);
    output->bytes = text;
    output->size = strlen(text);
}

static void make_output(hlspv_job *job, hlspv_output_kind kind, const char *path,
                        CompilationList about)
{
    hlspv_output *output = add_output(job, kind, path);
    if (!job->only_plans)
        job_fill_output(job, output, about);
}

/* glslc's default name for a module. With -c, it keeps an ending that names a stage and replaces
 * any other: a.vert gives a.vert.spv, and a.hlsl gives a.spv. */
static const char *glslc_module_path(const Command *command, const Compilation *c)
{
    if (!command->outputs.names_by_source && !command->only_lists_dependencies)
        return "a.spv";
    const char *name = path_name(c->shader.path), *dot = strrchr(name, '.');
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
    if (request->module || command->verb != VERB_COMPILE || command->options.syntax == SYNTAX_DXC)
        return request->module;
    if (command->options.syntax == SYNTAX_GLSLC)
        return glslc_module_path(command, c);
    bool is_wanted = command->wants_module || request->prints_assembly;
    return is_wanted ? string_format(c->context, "%s.spv", extension) : NULL;
}

static const char *after_source(const Compilation *c, const char *ending)
{
    return string_format(c->context, "%s%s", path_without_ending(c->context, c->file.path), ending);
}

/* Where no flag names an output, DXC names it after the source, unless that is standard input. */
static bool names_outputs_after_source(const hlspv_job *job)
{
    return persona_has(job->command.options.front.persona, DXC_PROGRAM) &&
           job->compilations.items[0]->file.path[0] != '<';
}

/* The target of the depfile's rule, before the output folder is put in front of it. */
static const char *named_target(const hlspv_job *job, const Compilation *c)
{
    /* With -M, glslc's -o names the rule's own file. */
    if (job->command.options.syntax == SYNTAX_GLSLC && job->command.only_lists_dependencies)
        return glslc_module_path(&job->command, c);
    const char *module = module_path(&job->command, c);
    if (module && c->dependencies)
        return module;
    if (job->first_output)
        return job->first_output;
    /* With no file for the module, DXC's rule is for the source itself. */
    if (names_outputs_after_source(job) && (!module || strcmp(module, "-") == 0))
        return c->file.path;
    return module ? module : after_source(c, ".spv");
}

const char *job_target(hlspv_job *job, const Compilation *c)
{
    return job_output_path(job, named_target(job, c));
}

static const char *depfile_path(hlspv_job *job, const Compilation *c)
{
    const OutputRequest *request = &job->command.outputs;
    if (request->depfile)
        return request->depfile;
    if (!request->wants_depfile)
        return job->command.options.syntax == SYNTAX_GLSLC ? request->module : NULL;
    return names_outputs_after_source(job)
               ? after_source(c, ".d")
               : string_format(&job->context, "%s.d", named_target(job, c));
}

static const char *preprocessed_path(const hlspv_job *job)
{
    const OutputRequest *request = &job->command.outputs;
    if (request->preprocessed || request->module)
        return request->preprocessed ? request->preprocessed : request->module;
    return names_outputs_after_source(job) ? after_source(job->compilations.items[0], ".i") : NULL;
}

static void output_modules(hlspv_job *job)
{
    const OutputRequest *request = &job->command.outputs;
    VEC_FOR (i, &job->compilations) {
        CompilationList one = {job->compilations.items + i, 1, 1};
        const char *path = module_path(&job->command, one.items[0]);
        if (path)
            make_output(job, HLSPV_OUTPUT_MODULE, path, one);
        if (request->header && i + 1 == job->compilations.count)
            make_output(job, HLSPV_OUTPUT_HEADER, request->header, job->compilations);
        if (request->assembly || request->prints_assembly)
            make_output(job, HLSPV_OUTPUT_ASSEMBLY, request->assembly, one);
    }
    if (request->reflection)
        make_output(job, HLSPV_OUTPUT_REFLECTION, request->reflection, job->compilations);
    if (request->host_header)
        make_output(job, HLSPV_OUTPUT_HOST_HEADER, request->host_header, job->compilations);
}

static void output_printed(hlspv_job *job)
{
    const Command *command = &job->command;
    if (command->verb == VERB_DUMP || command->verb == VERB_EXPLAIN)
        make_output(job, HLSPV_OUTPUT_TEXT, command->outputs.html, job->compilations);
    else if (command->outputs.prints_by_default && command->options.syntax == SYNTAX_DXC &&
             !job->outputs.count)
        make_output(job, HLSPV_OUTPUT_ASSEMBLY, NULL, job->compilations);
}

/* Makes the depfiles. A pipeline has one rule, and each unrelated shader has its own. If a flag
 * names the depfile, all the rules go into it. */
static void output_rules(hlspv_job *job)
{
    uint32_t count = job->command.is_pipeline ? 1 : job->compilations.count;
    uint32_t per_file = job->command.outputs.depfile ? count : 1;
    for (uint32_t i = 0; i < count; i += per_file) {
        CompilationList shaders = {job->compilations.items + i, per_file, per_file};
        make_output(job, HLSPV_OUTPUT_DEPENDENCIES, depfile_path(job, shaders.items[0]), shaders);
    }
}

void job_make_outputs(hlspv_job *job, Goal goal)
{
    const Command *command = &job->command;
    if (command->only_preprocesses)
        make_output(job, HLSPV_OUTPUT_PREPROCESSED, preprocessed_path(job), job->compilations);
    if (goal == GOAL_MODULE)
        output_modules(job);
    if (goal != GOAL_TOKENS)
        output_printed(job);
    if (command->only_lists_dependencies || command->outputs.wants_depfile ||
        command->outputs.depfile)
        output_rules(job);
}
