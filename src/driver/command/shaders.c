/* Decides which of the arguments are the shaders to compile, and the stage and entry point of
 * each. */

#include "base/diagnostic/advice.h"
#include "driver/command/command.h"

#include <string.h>

enum { MODEL_OF_TESTS = 68 };

static bool has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && ascii_equal_any_case(dot, ending);
}

static void report_no_stage(const Command *command, const char *path)
{
    diag_error(command->context, NO_LOC, "the stage of '%s' is not known", path);
    diag_help(command->context, "give it with %s", advised_flag(command->context, ADVICE_STAGE));
}

void command_obey_pragmas(const Command *command, ShaderRequest *shader, Tokens pragmas)
{
    Context *context = command->context;
    VEC_FOR (i, &pragmas) {
        const Token *word = &pragmas.items[i];
        Stage stage = stage_from_word(token_spelling(word));
        if (!stage) {
            diag_error(context, word->loc, "expected a stage, as in shader_stage(fragment)");
        } else if (i && stage != shader->stage) {
            diag_error(context, word->loc, "this contradicts an earlier '#pragma shader_stage'");
            diag_note(context, pragmas.items[i - 1].loc, "here is that one");
        }
        shader->stage = stage;
    }
    if (!shader->stage && !pragmas.count)
        report_no_stage(command, shader->path);
}

/* glslc's -fshader-stage and -fentry-point apply to the files after them. One that follows the last
 * file applies to all the files that have no other. */
static void apply_file_flags(const Command *command, uint32_t index, ShaderRequest *shader)
{
    shader->stage = STAGE_NONE;
    VEC_FOR (i, &command->file_flags) {
        const FileFlags *flags = &command->file_flags.items[i];
        bool precedes = flags->first_path <= index;
        bool is_last = flags->first_path == command->paths.count;
        if (flags->stage && (precedes || (is_last && !shader->stage)))
            shader->stage = flags->stage;
        if (flags->entry && (precedes || (is_last && !shader->entry)))
            shader->entry = flags->entry;
    }
    shader->yields_to_pragma = !shader->stage;
    if (!shader->stage)
        shader->stage = command->default_stage;
}

static void add_shader(Command *command, const char *path, uint32_t index)
{
    Context *context = command->context;
    if (command->options.syntax != SYNTAX_DXC && !command->is_hlsl && !has_ending(path, ".hlsl")) {
        diag_error(context, NO_LOC, "'%s' would be GLSL, and hlspv compiles only HLSL", path);
        diag_help(context, "keep glslang or glslc for GLSL shaders; if this is HLSL, pass %s",
                  advised_flag(command->context, ADVICE_HLSL));
        return;
    }

    ShaderRequest shader = {.path = path,
                            .stage = command->options.stage,
                            .shader_model = command->options.shader_model};
    if (command->options.syntax == SYNTAX_GLSLC)
        apply_file_flags(command, index, &shader);
    if (command->options.compiles_tests) {
        shader.stage = STAGE_LIBRARY;
        shader.shader_model = shader.shader_model ? shader.shader_model : MODEL_OF_TESTS;
    }
    if (!shader.stage)
        shader.stage = stage_from_path(context, path);
    if (!shader.stage && (command->only_preprocesses || command->only_lists_dependencies))
        shader.stage = STAGE_LIBRARY;
    if (!shader.stage && !shader.yields_to_pragma) {
        files_require(command->files, path);
        report_no_stage(command, path);
    }
    if (!shader.shader_model)
        shader.shader_model = stage_info(shader.stage)->shader_model;
    VEC_PUSH(context, &command->shaders, shader);
}

/* Of two paths, the one that directly follows -Po is where the preprocessed text goes. */
static void take_output_of_po(Command *command, Strings *paths)
{
    if (paths->count != 2 || command->outputs.preprocessed)
        return;
    if (paths->items[0] == command->after_po)
        command->outputs.preprocessed = *paths->items++;
    else if (paths->items[1] == command->after_po)
        command->outputs.preprocessed = paths->items[1];
    if (command->outputs.preprocessed)
        paths->count--;
}

/* DXC compiles the last argument that is not a flag and ignores the others, so build scripts can
 * have stray words. Those that name no file are dropped with a warning, unless they look like a
 * misspelt command, which is an error. */
static void drop_stray_words(Command *command, Strings *paths)
{
    for (; paths->count > 1 && !files_exist(command->files, paths->items[0]); paths->count--) {
        Speller speller = {.word = *paths->items++};
        command_offer_words(&speller);
        if (speller.best)
            diag_error(command->context, NO_LOC, "'%s' is neither a command nor a file",
                       speller.word);
        else
            diag_warning(command->context, WARNING_UNUSED_ARGUMENT, NO_LOC,
                         "'%s' is neither a flag nor a file, and is ignored", speller.word);
        diag_suggest(command->context, &speller);
    }
}

/* glslang reads limits from a .conf file, and none of them is checked for HLSL. */
static void drop_configurations(Strings *paths)
{
    uint32_t kept = 0;
    VEC_FOR (i, paths) {
        if (!has_ending(paths->items[i], ".conf"))
            paths->items[kept++] = paths->items[i];
    }
    paths->count = kept;
}

/* Several files are allowed only where each gets an output of its own, or none is written. */
static bool takes_several_files(const Command *command)
{
    if (command->options.syntax == SYNTAX_DXC || command->outputs.module)
        return false;
    return command->options.syntax == SYNTAX_GLSLANG || command->outputs.names_by_source ||
           command->only_preprocesses || command->only_lists_dependencies;
}

void command_find_shaders(Command *command, const LoadedFile *first_added)
{
    Context *context = command->context;
    Strings paths = command->paths;
    if (command->is_pipeline || command->verb == VERB_LINK) {
        if (paths.count || !command->is_pipeline)
            diag_error(context, NO_LOC,
                       "name each stage of a pipeline with --stage PROFILE ENTRY FILE");
        else if (command->verb == VERB_COMPILE)
            diag_error(context, NO_LOC, "--stage is for 'hlspv link', 'dump' and 'explain'");
        return;
    }
    if (command->options.syntax == SYNTAX_GLSLANG)
        drop_configurations(&paths);
    if (command->reads_input)
        VEC_PUSH(context, &paths, "-");
    if (!paths.count && first_added)
        VEC_PUSH(context, &paths, first_added->path);

    if (command->options.syntax == SYNTAX_DXC) {
        take_output_of_po(command, &paths);
        drop_stray_words(command, &paths);
    }
    if (diag_failed(context))
        return;
    if (paths.count == 0) {
        diag_error(context, NO_LOC, "there is no file to compile");
        diag_help(context, "'hlspv --help' shows how to name one");
    } else if (paths.count > 1 && !takes_several_files(command)) {
        diag_error(context, NO_LOC, "both '%s' and '%s' are given as the file to compile",
                   paths.items[0], paths.items[1]);
        diag_help(context, "'hlspv batch' compiles many files, and 'hlspv link' a pipeline");
    } else {
        VEC_FOR (i, &paths)
            add_shader(command, paths.items[i], i);
    }
}
