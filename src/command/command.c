/* From arguments to a Command: the first word, the flags, the defaults that depend on them, and the
 * checks that need them all. */

#include "command/flag.h"

#include <string.h>

static const struct {
    char word[8];
    Verb verb;
    Syntax syntax;
} first_words[] = {
    {"dump", VERB_DUMP, SYNTAX_DXC},           {"explain", VERB_EXPLAIN, SYNTAX_DXC},
    {"link", VERB_LINK, SYNTAX_DXC},           {"dxc", VERB_COMPILE, SYNTAX_DXC},
    {"glslang", VERB_COMPILE, SYNTAX_GLSLANG}, {"glslc", VERB_COMPILE, SYNTAX_GLSLC},
};

/* A verb, a syntax, or both, as in `dump glslang`. Returns how many arguments that was. */
static uint32_t read_first_words(Command *command, Strings arguments)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < COUNT_OF(first_words) && count < arguments.count; i++) {
        if (strcmp(arguments.items[count], first_words[i].word) != 0)
            continue;
        count++;
        if (first_words[i].verb == VERB_COMPILE) {
            command->syntax = first_words[i].syntax;
            break;
        }
        command->verb = first_words[i].verb;
    }
    return count;
}

static bool has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && ascii_equal_any_case(dot, ending);
}

static void report_no_stage(const Command *command, const char *path)
{
    static const char *const stage_flags[] = {
        [SYNTAX_DXC] = "-T, as in -T ps_6_0",
        [SYNTAX_GLSLANG] = "-S, as in -S frag",
        [SYNTAX_GLSLC] = "-fshader-stage, as in -fshader-stage=fragment",
    };
    diag_error(command->context, NO_LOC, "the stage of '%s' is not known", path);
    diag_help(command->context, "give it with %s", stage_flags[command->syntax]);
}

void command_obey_pragmas(const Command *command, Shader *shader, Tokens pragmas)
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

/* A flag of glslc's is for the files after it. One that no file follows is for all that lack one.
 */
static void apply_file_flags(const Command *command, uint32_t index, Shader *shader)
{
    shader->stage = STAGE_NONE;
    VEC_FOR (i, &command->file_flags) {
        const FileFlags *flags = &command->file_flags.items[i];
        bool precedes = flags->first_path <= index,
             is_last = flags->first_path == command->paths.count;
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
    if (command->syntax != SYNTAX_DXC && !command->is_hlsl && !has_ending(path, ".hlsl")) {
        diag_error(context, NO_LOC, "'%s' would be GLSL, and hlspv compiles only HLSL", path);
        diag_help(context, "keep glslang or glslc for GLSL shaders; if this is HLSL, pass %s",
                  command->syntax == SYNTAX_GLSLC ? "-x hlsl" : "-D");
        return;
    }

    Shader shader = {.path = path,
                     .stage = command->options.stage,
                     .shader_model = command->options.shader_model};
    if (command->syntax == SYNTAX_GLSLC)
        apply_file_flags(command, index, &shader);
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

/* DXC compiles the last word that is not a flag, so scripts carry stray ones unnoticed. A first
 * word that is nearly a command is no such thing. */
static void drop_stray_words(Command *command, Strings *paths)
{
    for (; paths->count > 1 && !files_exist(command->files, paths->items[0]); paths->count--) {
        Speller speller = {.word = *paths->items++};
        for (uint32_t i = 0; i < COUNT_OF(first_words); i++)
            speller_offer(&speller, first_words[i].word);
        speller_offer(&speller, "golden");
        speller_offer(&speller, "batch");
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

static void find_shaders(Command *command, const LoadedFile *first_added)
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
    if (command->syntax == SYNTAX_GLSLANG)
        drop_configurations(&paths);
    if (command->reads_input)
        VEC_PUSH(context, &paths, "-");
    if (!paths.count && first_added)
        VEC_PUSH(context, &paths, first_added->path);

    /* DXC's older spelling is -P OUTPUT INPUT. */
    bool is_dxc = command->syntax == SYNTAX_DXC;
    if (is_dxc && command->only_preprocesses && paths.count == 2 &&
        !command->outputs.preprocessed) {
        command->outputs.preprocessed = *paths.items++;
        paths.count--;
    }
    if (is_dxc)
        drop_stray_words(command, &paths);
    if (diag_failed(context))
        return;
    if (paths.count == 0) {
        diag_error(context, NO_LOC, "there is no file to compile");
        diag_help(context, "'hlspv --help' shows how to name one");
    } else if (paths.count > 1 &&
               (is_dxc || command->outputs.module || command->outputs.depfile ||
                (command->syntax == SYNTAX_GLSLC && !command->outputs.names_by_source))) {
        diag_error(context, NO_LOC, "both '%s' and '%s' are given as the file to compile",
                   paths.items[0], paths.items[1]);
        diag_help(context, "'hlspv batch' compiles many files, and 'hlspv link' a pipeline");
    } else {
        VEC_FOR (i, &paths)
            add_shader(command, paths.items[i], i);
    }
}

static bool is_identifier(const char *name)
{
    for (const char *c = name; *c; c++) {
        bool is_letter = (ascii_lower(*c) >= 'a' && ascii_lower(*c) <= 'z') || *c == '_';
        if (!is_letter && (c == name || !ascii_is_digit(*c)))
            return false;
    }
    return *name != '\0';
}

static void check_combinations(const Command *command)
{
    Context *context = command->context;
    const Options *options = &command->options;
    const OutputRequest *outputs = &command->outputs;
    if (command->is_pipeline && outputs->module && strcmp(outputs->module, "-") == 0)
        diag_error(context, NO_LOC,
                   "a pipeline has several modules, so -Fo takes a stem for their names");
    if (command->is_pipeline && (outputs->assembly || command->only_preprocesses))
        diag_error(context, NO_LOC, "-Fc and -P are for one shader, not for a pipeline");
    if (options->varyings.passthrough_points && !command->is_pipeline)
        diag_error(context, NO_LOC, "--passthrough-hull is for 'hlspv link'");
    if (command->dumped != HLSPV_TEXT_DUMP && command->verb != VERB_DUMP)
        diag_error(context, NO_LOC, "--only is for 'hlspv dump'");
    if ((outputs->html || command->semantic) && command->verb != VERB_EXPLAIN)
        diag_error(context, NO_LOC, "--html and --semantic are for 'hlspv explain'");
    if (outputs->variable && !is_identifier(outputs->variable))
        diag_error(context, NO_LOC, "'%s' cannot name an array in C", outputs->variable);
    if (command->syntax != SYNTAX_DXC)
        return;
    if (options->resources.registers.count && command->shifts.count)
        diag_error(context, NO_LOC,
                   "-fvk-bind-register cannot be used with the -fvk-*-shift flags");
    if (options->native_16bit && !language_has_rule(options->language, RULE_NATIVE_16_BITS))
        diag_error(context, NO_LOC, "-enable-16bit-types needs -HV 2018 or later");
}

static bool has_argument(Strings arguments, const char *wanted)
{
    VEC_FOR (i, &arguments) {
        if (strcmp(arguments.items[i], wanted) == 0)
            return true;
    }
    return false;
}

/* Preprocessing is the same for either target, but for a few macros. */
static void refuse_dxil(Command *command)
{
    static const char macros[][24] = {"__spirv__", "__SPIRV_MAJOR_VERSION__",
                                      "__SPIRV_MINOR_VERSION__"};
    Context *context = command->context;
    command->is_for_dxil = true;
    for (uint32_t i = 0; i < COUNT_OF(macros); i++)
        VEC_PUSH(context, &command->options.undefines, macros[i]);
    if (command->only_preprocesses || command->only_lists_dependencies)
        return;
    diag_error(context, NO_LOC,
               "without -spirv, DXC's arguments ask for DXIL, and hlspv makes only SPIR-V");
    diag_help(context,
              "add -spirv, or have such requests passed to DXC: set HLSPV_DXC to its command, "
              "or HLSPV_DXCOMPILER to its library");
}

void command_parse(Command *command, Strings defaults, Strings arguments)
{
    static const Flag *const tables[] = {
        [SYNTAX_DXC] = dxc_flags, [SYNTAX_GLSLANG] = glslang_flags, [SYNTAX_GLSLC] = glslc_flags};
    const LoadedFile *first_added = command->files->first_added;
    arguments = arguments_expand(command->files, arguments);
    uint32_t skipped = read_first_words(command, arguments);

    Options *options = &command->options;
    *options = (Options){.language = LANGUAGE_2021, .vulkan = 10, .spirv = SPIRV_VERSION(1, 0)};
    options->is_named_dxc = skipped && strcmp(arguments.items[skipped - 1], "dxc") == 0;
    options->keeps_index = command->only_checks = command->is_for_editor;
    command->context->options = options;
    if (command->syntax != SYNTAX_DXC) {
        /* glslang ties nothing to a shader model. */
        options->language = LANGUAGE_GLSLANG;
        options->shader_model = 68;
    }
    flags_apply(command, tables[command->syntax], defaults.items, defaults.count);
    if (skipped < arguments.count)
        flags_apply(command, tables[command->syntax], arguments.items + skipped,
                    arguments.count - skipped);
    if (command->help_topic || command->prints_version)
        return;
    if (options->is_named_dxc && command->verb == VERB_COMPILE &&
        !has_argument(arguments, "-spirv"))
        refuse_dxil(command);
    if (diag_failed(command->context))
        return;

    VEC_FOR (i, &command->warning_groups)
        warning_check_group(command->context, NO_LOC, command->warning_groups.items[i]);
    if (options->vulkan_memory_model && options->extensions.count)
        VEC_PUSH(command->context, &options->extensions, "SPV_KHR_vulkan_memory_model");
    if (!command->semantic)
        find_shaders(command, first_added);
    if (!diag_failed(command->context))
        check_combinations(command);
}

static void add_stage_bindings(const Command *command, Stage stage, ResourceOptions *resources)
{
    VEC_FOR (i, &command->shifts) {
        const StageShift *shift = &command->shifts.items[i];
        if (!shift->stage || shift->stage == stage)
            VEC_PUSH(command->context, &resources->shifts, shift->shift);
    }
    VEC_FOR (i, &command->placements) {
        const StagePlacement *placement = &command->placements.items[i];
        if (placement->stage && placement->stage != stage)
            continue;
        if (placement->binding.kind)
            VEC_PUSH(command->context, &resources->registers, placement->binding);
        else
            resources->default_space = placement->binding.set;
    }
}

Options command_options_for(const Command *command, const Shader *shader)
{
    Options options = command->options;
    options.stage = shader->stage;
    options.shader_model = shader->shader_model;
    if (shader->entry)
        options.entry = shader->entry;
    if (!options.entry && command->syntax == SYNTAX_GLSLANG)
        options.entry = options.module_entry;
    if (!options.entry)
        options.entry = "main";
    if (language_has_rule(options.language, RULE_FLIP_WHERE_POSSIBLE) &&
        !stage_is(shader->stage, STAGE_FEEDS_RASTERIZER))
        options.varyings.invert_y = false;
    if (command->strips_debug)
        options.debug = (DebugOptions){.strip_names = true};
    options.debug.strip_names |= command->strips_unless_debugging && !options.debug.lines;
    if (options.debug.tool || options.debug.rich)
        options.debug.command_line = replay_line(command, &options);
    add_stage_bindings(command, shader->stage, &options.resources);
    return options;
}
