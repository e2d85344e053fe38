/* Parses arguments into a Command. The first words choose a verb and a persona, and so a table of
 * flags. The flags are applied next, and last come the defaults and checks that depend on all of
 * them. */

#include "driver/command/flag.h"
#include "platform/places.h"

#include <string.h>

static const struct {
    const char *word;
    Verb verb;
} verbs[] = {{"run", VERB_RUN},
             {"test", VERB_TEST},
             {"dump", VERB_DUMP},
             {"explain", VERB_EXPLAIN},
             {"link", VERB_LINK}};

/* Reads a verb, a persona's word, or both, as in `dump glslang`. Returns how many arguments it
 * read. */
static uint32_t read_first_words(Command *command, Strings arguments)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < COUNT_OF(verbs) && count < arguments.count; i++) {
        if (strcmp(arguments.items[count], verbs[i].word) == 0) {
            command->verb = verbs[i].verb;
            count++;
        }
    }
    for (Persona persona = 0; persona < PERSONA_COUNT && count < arguments.count; persona++) {
        const char *word = persona_info(persona)->word;
        if (word && strcmp(arguments.items[count], word) == 0) {
            command->options.front.persona = persona;
            return count + 1;
        }
    }
    return count;
}

void command_offer_words(Speller *speller)
{
    for (uint32_t i = 0; i < COUNT_OF(verbs); i++)
        speller_offer(speller, verbs[i].word);
    for (Persona persona = 0; persona < PERSONA_COUNT; persona++) {
        const char *word = persona_info(persona)->word;
        if (word)
            speller_offer(speller, word);
    }
    speller_offer(speller, "golden");
    speller_offer(speller, "batch");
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
    if (options->dumps_by_file && command->verb != VERB_DUMP)
        diag_error(context, NO_LOC, "--by-file is for 'hlspv dump'");
    if ((outputs->html || command->semantic) && command->verb != VERB_EXPLAIN)
        diag_error(context, NO_LOC, "--html and --semantic are for 'hlspv explain'");
    if (outputs->variable && !is_identifier(outputs->variable))
        diag_error(context, NO_LOC, "'%s' cannot name an array in C", outputs->variable);
    if (options->syntax != SYNTAX_DXC)
        return;
    if (options->resources.registers.count && command->shifts.count)
        diag_error(context, NO_LOC,
                   "-fvk-bind-register cannot be used with the -fvk-*-shift flags");
    if (options->front.native_16bit &&
        !language_has_rule(options->front.language, RULE_NATIVE_16_BITS))
        diag_error(context, NO_LOC, "-enable-16bit-types needs -HV 2018 or later");
}

/* Without -spirv, DXC's arguments ask for DXIL, which hlspv cannot make. It can still preprocess
 * for that target, which differs only in lacking SPIR-V's macros. */
static void refuse_dxil(Command *command)
{
    static const char *const macros[] = {"__spirv__", "__SPIRV_MAJOR_VERSION__",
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
              "add -spirv, or have such requests passed to DXC: rename its "
              "dxc" PROGRAM_ENDING " to " REAL_DXC_COMMAND
              ", and its " DXC_LIBRARY("") " to " REAL_DXC_LIBRARY
                                           ", each in the folder of hlspv's file that replaces it");
    diag_help(context, "or set HLSPV_DXC to its command, and HLSPV_DXCOMPILER to its library");
}

void command_parse(Command *command, Strings defaults, Strings arguments)
{
    static const Flag *const tables[] = {
        [SYNTAX_DXC] = dxc_flags, [SYNTAX_GLSLANG] = glslang_flags, [SYNTAX_GLSLC] = glslc_flags};
    const LoadedFile *first_added = command->files->first_added;
    arguments = arguments_expand(command->files, arguments);

    Options *options = &command->options;
    *options = (Options){0};
    uint32_t skipped = read_first_words(command, arguments);
    options->syntax = persona_info(options->front.persona)->syntax;
    options->front.language = persona_info(options->front.persona)->language;
    options->front.keeps_index = command->only_checks = command->is_for_editor;
    command->context->options = options;
    if (options->syntax != SYNTAX_DXC)
        options->shader_model = 68; /* glslang ties nothing to a shader model */
    options_set_target(options, persona_info(options->front.persona)->target);
    options->compiles_tests = command->verb == VERB_TEST;
    flags_apply(command, tables[options->syntax], defaults.items, defaults.count);
    if (skipped < arguments.count)
        flags_apply(command, tables[options->syntax], arguments.items + skipped,
                    arguments.count - skipped);
    if (command->help_topic || command->prints_version)
        return;
    options->strict_capabilities |= persona_has(options->front.persona, STRICT_CAPABILITIES);
    if (persona_has(options->front.persona, DXC_PROGRAM) && command->verb == VERB_COMPILE &&
        !command->asks_for_spirv)
        refuse_dxil(command);
    if (diag_failed(command->context))
        return;

    VEC_FOR (i, &command->warning_groups)
        warning_check_group(command->context, NO_LOC, command->warning_groups.items[i]);
    if (options->vulkan_memory_model && options->extensions.count)
        VEC_PUSH(command->context, &options->extensions, "SPV_KHR_vulkan_memory_model");
    if (!command->semantic)
        command_find_shaders(command, first_added);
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

Options command_options_for(const Command *command, const ShaderRequest *shader)
{
    Options options = command->options;
    options.stage = shader->stage;
    options_set_shader_model(&options, shader->shader_model);
    if (shader->entry)
        options.entry = shader->entry;
    if (!options.entry && options.syntax == SYNTAX_GLSLANG)
        options.entry = options.module_entry;
    if (!options.entry || !*options.entry)
        options.entry = "main";
    if (language_has_rule(options.front.language, RULE_FLIP_WHERE_POSSIBLE) &&
        !stage_is(shader->stage, STAGE_FEEDS_RASTERIZER))
        options.varyings.invert_y = false;
    if (command->strips_debug)
        options.debug = (DebugOptions){.strip_names = true};
    options.debug.strip_names |= command->strips_unless_debugging && !options.debug.lines;
    if (options.debug.tool || options.debug.rich)
        options.debug.command_line = recorded_command_line(command, &options);
    add_stage_bindings(command, shader->stage, &options.resources);
    return options;
}
