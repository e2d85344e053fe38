/* The flags of glslang and of glslc, as far as they bear on HLSL. */

#include "driver/command/flag.h"

#include <string.h>

static Stage read_stage(const FlagUse *use)
{
    Stage stage = stage_from_word(use->operands[0]);
    if (!stage)
        flag_reject(use, use->operands[0], "vert, tesc, tese, geom, frag, comp, task or mesh");
    return stage;
}

static void set_stage(FlagUse *use)
{
    *(Stage *)flag_field(use) = read_stage(use);
}

static void set_stage_of_later_files(FlagUse *use)
{
    FileFlags flags = {.first_path = use->command->paths.count, .stage = read_stage(use)};
    VEC_PUSH(use->command->context, &use->command->file_flags, flags);
}

static void set_entry_of_later_files(FlagUse *use)
{
    FileFlags flags = {.first_path = use->command->paths.count, .entry = use->operands[0]};
    VEC_PUSH(use->command->context, &use->command->file_flags, flags);
}

/* Removes the macro that a definition names from a list of definitions or names. */
static bool drop_macro(Strings *list, const char *definition)
{
    size_t length = strcspn(definition, "=(");
    uint32_t kept = 0, count = list->count;
    VEC_FOR (i, list) {
        const char *item = list->items[i];
        if (strcspn(item, "=(") != length || strncmp(item, definition, length) != 0)
            list->items[kept++] = item;
    }
    list->count = kept;
    return kept < count;
}

/* hlspv applies every -U after every -D, but in glslang the later flag wins. So a definition
 * cancels an earlier -U of its macro, and the definitions before that. */
static void add_definition(Command *command, const char *definition)
{
    if (drop_macro(&command->options.undefines, definition))
        drop_macro(&command->options.defines, definition);
    VEC_PUSH(command->context, &command->options.defines, definition);
}

static void define_macro(FlagUse *use)
{
    add_definition(use->command, use->operands[0]);
}

/* A bare -D says that the language is HLSL. */
static void define_or_choose_hlsl(FlagUse *use)
{
    const char *definition = use->rest[-1] + strlen("-D");
    if (*definition)
        add_definition(use->command, definition);
    else
        use->command->is_hlsl = true;
}

static void set_source_language(FlagUse *use)
{
    use->command->is_hlsl = flag_read_choice(use, use->operands[0], "glsl|hlsl") == 1;
}

static void set_client(FlagUse *use)
{
    if (strncmp(use->operands[0], "opengl", strlen("opengl")) == 0)
        flag_reject(use, use->operands[0], "vulkan100, since hlspv does not compile for OpenGL");
    use->command->wants_module = true;
}

/* Sets the version of Vulkan or of SPIR-V. The two may come in either order, so a Vulkan version
 * does not override a SPIR-V version that was named. */
static void set_target(FlagUse *use)
{
    Options *options = &use->command->options;
    const char *name = use->operands[0];
    const char *minor = strrchr(name, '.');
    if (strncmp(name, "spirv1.", strlen("spirv1.")) == 0 ||
        strncmp(name, "spv1.", strlen("spv1.")) == 0) {
        options->spirv = SPIRV_VERSION(1, flag_read_number(use, minor + 1, 6));
        use->command->names_spirv_version = true;
        return;
    }
    uint32_t spirv = options->spirv;
    use->command->wants_module = true;
    flag_target(use);
    if (use->command->names_spirv_version)
        options->spirv = spirv;
}

static bool number_follows(const FlagUse *use, uint32_t ahead)
{
    const char *next = ahead < use->rest_count ? use->rest[ahead] : "";
    return *next && next[strspn(next, "0123456789")] == '\0';
}

static Stage take_stage(FlagUse *use)
{
    Stage stage = use->rest_count ? stage_from_word(use->rest[0]) : STAGE_NONE;
    if (stage)
        flag_take(use);
    return stage;
}

static uint32_t take_number(FlagUse *use)
{
    return flag_read_number(use, use->rest_count ? flag_take(use) : "", INT32_MAX);
}

/* shift = [ stage ] ( number | number set { number set } ) */
static void add_shifts(FlagUse *use)
{
    StageShift shift = {{(char)use->flag->value, 0, ALL_SPACES}, take_stage(use)};
    do {
        shift.shift.amount = (int32_t)take_number(use);
        shift.shift.space = number_follows(use, 0) ? take_number(use) : ALL_SPACES;
        VEC_PUSH(use->command->context, &use->command->shifts, shift);
    } while (number_follows(use, 0));
}

static bool placement_follows(const FlagUse *use)
{
    return number_follows(use, 1) && number_follows(use, 2) && use->rest[0][0] &&
           strchr("btsu", ascii_lower(use->rest[0][0]));
}

/* placement = [ stage ] ( set | register set binding { register set binding } ) */
static void place_resources(FlagUse *use)
{
    Command *command = use->command;
    StagePlacement placement = {.stage = take_stage(use)};
    if (!placement_follows(use)) {
        placement.binding.set = take_number(use);
        VEC_PUSH(command->context, &command->placements, placement);
    }
    while (placement_follows(use)) {
        const char *name = flag_take(use);
        placement.binding.kind = ascii_lower(name[0]);
        placement.binding.number = flag_read_number(use, name + 1, INT32_MAX);
        placement.binding.set = take_number(use);
        placement.binding.binding = take_number(use);
        VEC_PUSH(command->context, &command->placements, placement);
    }
}

static void add_rich_debug(FlagUse *use)
{
    DebugOptions *debug = &use->command->options.debug;
    debug->lines = debug->rich = true;
    debug->source |= use->flag->value != 0;
}

static void set_module_format(FlagUse *use)
{
    static const Encoding encodings[] = {ENCODING_BINARY, ENCODING_NUMBERS, ENCODING_INITIALIZER};
    use->command->outputs.encoding =
        encodings[flag_read_choice(use, use->operands[0], use->flag->operands)];
}

static void print_assembly_file(FlagUse *use)
{
    use->command->outputs.encoding = ENCODING_ASSEMBLY;
    use->command->outputs.names_by_source = true;
}

/* glslc drops names whenever it optimizes without -g. */
static void set_glslc_optimization(FlagUse *use)
{
    use->command->options.no_optimization = !use->flag->value;
    use->command->strips_unless_debugging = use->flag->value;
}

/* glslc prints GLSL's resource limits and compiles nothing. hlspv has none of those limits, and
 * prints a topic of help that says so. */
static void show_limits(FlagUse *use)
{
    use->command->help_topic = "glslc-limits";
}

static void print_bare_version(FlagUse *use)
{
    use->command->prints_version = use->command->prints_only_number = true;
}

#define SHIFT "[STAGE] N [SET]..."

/* clang-format off */
const Flag glslang_flags[] = {
    TOPIC("glslang", "hlspv glslang: glslang's flags and mapping"),
    {"-D*", "", CALL(define_or_choose_hlsl), "alone, the files are HLSL; -DNAME[=VALUE] defines a macro"},
    {"--define-macro", "NAME[=VALUE]", CALL(define_macro), "define a macro"},
    {"--D", "NAME[=VALUE]", CALL(define_macro), NULL},
    {"-U", "NAME", APPEND(options.undefines), "remove a macro"},
    {"--undef-macro", "NAME", APPEND(options.undefines), NULL},
    {"--U", "NAME", APPEND(options.undefines), NULL},
    {"-P", "TEXT", APPEND(options.preamble), "a line to read before the file"},
    {"--preamble-text", "TEXT", APPEND(options.preamble), NULL},
    {"--P", "TEXT", APPEND(options.preamble), NULL},
    {"-I", "FOLDER", APPEND(options.include_folders), "look for included files here"},
    {"-S", "STAGE", CALL_ON(set_stage, options.stage),
     "vert, tesc, tese, geom, frag or comp; else the file's ending decides"},
    {"-e", "NAME", STRING(options.module_entry), "the entry's name in the module, and by default in the source"},
    {"--entry-point", "NAME", STRING(options.module_entry), NULL},
    {"--source-entrypoint", "NAME", STRING(options.entry), "its name in the source"},
    {"--sep", "NAME", STRING(options.entry), NULL},
    {"--stdin", "", SET(reads_input), "compile standard input"},
    {"-V", "", SET(wants_module), "write a module; the default name is the stage's, such as frag.spv"},
    {"-V100", "", SET(wants_module), NULL},
    {"--client", "vulkan100", CALL(set_client), NULL},
    {"--target-env", "NAME", CALL(set_target), "vulkan1.0 to vulkan1.4, or spirv1.0 to spirv1.6"},
    {"-o", "FILE", STRING(outputs.module), "where the module goes"},
    {"-x", "", CHOOSE(outputs.encoding, ENCODING_NUMBERS), "write its words in hexadecimal"},
    {"--variable-name", "NAME", STRING(outputs.variable), "write a C header with this array of uint32_t"},
    {"--vn", "NAME", STRING(outputs.variable), NULL},
    {"-H", "", SET(outputs.prints_assembly), "print its assembly too"},
    {"--spirv-dis", "", SET(outputs.prints_assembly), NULL},
    {"-E", "", SET(only_preprocesses), "only preprocess"},
    {"--depfile", "FILE", STRING(outputs.depfile), "write a rule for Make"},
    {"-Od", "", SET(options.no_optimization), "optimize only as far as a valid module requires"},
    {"-g", "", CALL(flag_debug), "add line numbers and the source text"},
    {"-gV", "", CALL_WITH(add_rich_debug, false), "add scopes and variables"},
    {"-gVS", "", CALL_WITH(add_rich_debug, true), "add those and the source text"},
    {"-g0", "", SET(options.debug.strip_names), "leave names out"},
    {"-w", "", SET(options.front.warnings.are_silenced), "report no warnings"},
    {"--suppress-warnings", "", SET(options.front.warnings.are_silenced), NULL},
    {"-W", "GROUP", CALL_WITH(flag_warning, REQUEST_ON),
     "hlspv's own: report a group of warnings, such as glslang-values"},
    {"-Wno-", "GROUP", CALL_WITH(flag_warning, REQUEST_OFF), "hlspv's own: silence a group"},
    {"-Werror=", "GROUP", CALL_WITH(flag_warning, REQUEST_ERROR), "hlspv's own: treat a group as errors"},
    {"--auto-map-bindings", "", SET(options.resources.auto_map), "give bindings to resources that have no register"},
    {"--auto-map-binding", "", SET(options.resources.auto_map), NULL},
    {"--amb", "", SET(options.resources.auto_map), NULL},
    {"--hlsl-iomap", "", SET(options.resources.hlsl_iomap), "shift by the class of register"},
    {"--hlsl-iomapper", "", SET(options.resources.hlsl_iomap), NULL},
    {"--hlsl-iomapping", "", SET(options.resources.hlsl_iomap), NULL},
    {"--shift-sampler-binding", SHIFT, CALL_WITH(add_shifts, 's'), "add N to the bindings of samplers"},
    {"--shift-sampler-bindings", SHIFT, CALL_WITH(add_shifts, 's'), NULL},
    {"--ssb", SHIFT, CALL_WITH(add_shifts, 's'), NULL},
    {"--shift-texture-binding", SHIFT, CALL_WITH(add_shifts, 't'), "of textures"},
    {"--shift-texture-bindings", SHIFT, CALL_WITH(add_shifts, 't'), NULL},
    {"--stb", SHIFT, CALL_WITH(add_shifts, 't'), NULL},
    {"--shift-image-binding", SHIFT, CALL_WITH(add_shifts, 'i'), "of storage images"},
    {"--shift-image-bindings", SHIFT, CALL_WITH(add_shifts, 'i'), NULL},
    {"--sib", SHIFT, CALL_WITH(add_shifts, 'i'), NULL},
    {"--shift-cbuffer-binding", SHIFT, CALL_WITH(add_shifts, 'b'), "of constant buffers"},
    {"--shift-cbuffer-bindings", SHIFT, CALL_WITH(add_shifts, 'b'), NULL},
    {"--shift-ubo-binding", SHIFT, CALL_WITH(add_shifts, 'b'), NULL},
    {"--shift-ubo-bindings", SHIFT, CALL_WITH(add_shifts, 'b'), NULL},
    {"--scb", SHIFT, CALL_WITH(add_shifts, 'b'), NULL},
    {"--sub", SHIFT, CALL_WITH(add_shifts, 'b'), NULL},
    {"--shift-ssbo-binding", SHIFT, CALL_WITH(add_shifts, 'o'), "of storage buffers"},
    {"--shift-ssbo-bindings", SHIFT, CALL_WITH(add_shifts, 'o'), NULL},
    {"--sbb", SHIFT, CALL_WITH(add_shifts, 'o'), NULL},
    {"--shift-uav-binding", SHIFT, CALL_WITH(add_shifts, 'u'), "of u registers, under --hlsl-iomap"},
    {"--shift-uav-bindings", SHIFT, CALL_WITH(add_shifts, 'u'), NULL},
    {"--suavb", SHIFT, CALL_WITH(add_shifts, 'u'), NULL},
    {"--shift-combined-sampler-binding", SHIFT, CALL_WITH(add_shifts, 'c'),
     "of combined image samplers, which otherwise go with textures"},
    {"--shift-combined-sampler-bindings", SHIFT, CALL_WITH(add_shifts, 'c'), NULL},
    {"--scsb", SHIFT, CALL_WITH(add_shifts, 'c'), NULL},
    {"--shift-as-binding", SHIFT, CALL_WITH(add_shifts, 'a'),
     "of acceleration structures, which otherwise go with textures"},
    {"--shift-as-bindings", SHIFT, CALL_WITH(add_shifts, 'a'), NULL},
    {"--sab", SHIFT, CALL_WITH(add_shifts, 'a'), NULL},
    {"--bindings-per-resource-type", "", SET(options.resources.numbers_classes_apart),
     "number each of these classes by itself"},
    {"--resource-set-binding", "[STAGE] SET|{REGISTER SET BINDING}", CALL(place_resources),
     "the default set, or the set and binding of each register"},
    {"--resource-set-bindings", "[STAGE] SET|{REGISTER SET BINDING}", CALL(place_resources), NULL},
    {"--rsb", "[STAGE] SET|{REGISTER SET BINDING}", CALL(place_resources), NULL},
    {"--auto-sampled-textures", "", SET(options.resources.combined_samplers),
     "textures become combined image samplers"},
    {"--flatten-uniform-arrays", "", SET(options.resources.flatten_arrays),
     "give each element of an array of resources a binding"},
    {"--flatten-uniform-array", "", SET(options.resources.flatten_arrays), NULL},
    {"--fua", "", SET(options.resources.flatten_arrays), NULL},
    {"--no-storage-format", "", SET(options.resources.unknown_image_format),
     "do not guess the formats of storage images"},
    {"--nsf", "", SET(options.resources.unknown_image_format), NULL},
    {"--invert-y", "", SET(options.varyings.invert_y), "negate the y of the position that is written"},
    {"--iy", "", SET(options.varyings.invert_y), NULL},
    {"--hlsl-dx-position-w", "", SET(options.varyings.dx_position_w), "a pixel's SV_Position.w is w, not 1/w"},
    {"--hlsl-enable-16bit-types", "", SET(options.front.native_16bit), "make half and the min16 types 16 bits wide"},
    {"--hlsl-dx9-compatible", "", SET(options.front.direct3d9), "accept Direct3D 9's samplers and semantics"},
    {"-fhlsl_functionality1", "", SET(options.reflect_decorations), "record semantics in Google's decorations"},
    {"--hlsl-functionality1", "", SET(options.reflect_decorations), NULL},
    {"-v", "", SET(prints_version), "print the version"},
    {"-dumpversion", "", CALL(print_bare_version), "print only the version of glslang that hlspv follows"},
    {"-dumpfullversion", "", CALL(print_bare_version), NULL},
    {"-h", "[TOPIC]", CALL(flag_help), "the same as --help"},
    {"--auto-map-locations", "", IGNORE, "accepted, and of no effect"},
    {"--aml", "", IGNORE, NULL},
    {"--hlsl-offsets", "", IGNORE, NULL},
    {"--keep-uncalled", "", IGNORE, NULL},
    {"--ku", "", IGNORE, NULL},
    {"--nan-clamp", "", IGNORE, NULL},
    {"--spirv-val", "", IGNORE, NULL},
    {"--validate-io", "", IGNORE, NULL},
    {"--quiet", "", IGNORE, NULL},
    {"--enhanced-msgs", "", IGNORE, NULL},
    {"--error-column", "", IGNORE, NULL},
    {"--absolute-path", "", IGNORE, NULL},
    {"--discard-is-terminate", "", IGNORE, NULL},
    {"--relaxed-errors", "", IGNORE, NULL},
    {"--relax-set-binding-limits", "", IGNORE, NULL},
    {"--lto", "", IGNORE, NULL},
    {"--glsl-version", "VERSION", IGNORE, NULL},
    {"--uniform-base", "N", IGNORE, NULL},
    {"--set-default-uniform-block", "NAME SET BINDING", IGNORE, NULL},
    {"--sdub", "NAME SET BINDING", IGNORE, NULL},
    {"--set-atomic-counter-block", "NAME SET", IGNORE, NULL},
    {"--sacb", "NAME SET", IGNORE, NULL},
    {"--set-block-storage", "NAME KIND", IGNORE, NULL},
    {"--sbs", "NAME KIND", IGNORE, NULL},
    {"--reflect-*", "", IGNORE, NULL},
    {"-O", "", IGNORE, NULL},
    {"-Os", "", IGNORE, NULL},
    {"-R", "", IGNORE, NULL},
    {"-d", "", IGNORE, NULL},
    {"-u", "NAME:LOCATION", IGNORE, NULL},
    {"-C", "", IGNORE, NULL},
    {"-l", "", IGNORE, NULL},
    {"-r", "", IGNORE, NULL},
    {"-s", "", IGNORE, NULL},
    {"-t", "", IGNORE, NULL},
    {"-G", "", REFUSE, "not supported: hlspv compiles for Vulkan, not OpenGL"},
    {"-i", "", REFUSE, "not supported: 'hlspv dump' prints the AST"},
    {"-q", "", REFUSE, "not supported: --reflect writes the interface as JSON"},
    END_OF_FLAGS,
};

const Flag glslc_flags[] = {
    TOPIC("glslc", "hlspv glslc: glslc's flags and mapping"),
    {"-x", "hlsl", CALL(set_source_language), "the files are HLSL, whatever their ending"},
    {"-fshader-stage", "STAGE", CALL(set_stage_of_later_files),
     "of the files after it: vertex, fragment and so on; else #pragma shader_stage or the ending decides"},
    {"--default-stage", "STAGE", CALL_ON(set_stage, default_stage),
     "hlspv's own: the stage of a file that has no such flag or pragma"},
    {"-fentry-point", "NAME", CALL(set_entry_of_later_files),
     "the entry function of the files after it; the default is main"},
    {"-D", "NAME[=VALUE]", APPEND(options.defines), "define a macro"},
    {"-I", "FOLDER", APPEND(options.include_folders), "look for included files here"},
    {"--target-env", "NAME", CALL(set_target), "vulkan1.0 to vulkan1.4"},
    {"--target-spv", "NAME", CALL(set_target), "spv1.0 to spv1.6"},
    {"-o", "FILE", STRING(outputs.module), "where the module goes; the default is a.spv"},
    {"-c", "", SET(outputs.names_by_source), "name each module after its source"},
    {"-S", "", CALL(print_assembly_file), "write assembly"},
    {"-mfmt", "bin|num|c", CALL(set_module_format), "write words as they are, in hexadecimal, or as a C initializer"},
    {"-E", "", SET(only_preprocesses), "only preprocess"},
    {"-M", "", SET(only_lists_dependencies), "only list the files that the shader reads, as a rule for Make"},
    {"-MM", "", SET(only_lists_dependencies), NULL},
    {"-MD", "", SET(outputs.wants_depfile), "write that rule as well as the module"},
    {"-MF", "FILE", STRING(outputs.depfile), "where the rule goes"},
    {"-MT", "TARGET", STRING(outputs.dependency_target), "the rule's target"},
    {"-O", "", CALL_WITH(set_glslc_optimization, true), "optimize, and leave names out"},
    {"-Os", "", CALL_WITH(set_glslc_optimization, true), NULL},
    {"-O0", "", CALL_WITH(set_glslc_optimization, false), "optimize only as far as a valid module requires"},
    {"-g", "", CALL(flag_debug), "add line numbers and the source text"},
    {"-w", "", SET(options.front.warnings.are_silenced), "report no warnings"},
    {"-Werror", "", SET(options.front.warnings.are_errors), "treat warnings as errors"},
    {"-W", "GROUP", CALL_WITH(flag_warning, REQUEST_ON),
     "hlspv's own: report a group of warnings, such as glslang-values"},
    {"-Wno-", "GROUP", CALL_WITH(flag_warning, REQUEST_OFF), "hlspv's own: silence a group"},
    {"-Werror=", "GROUP", CALL_WITH(flag_warning, REQUEST_ERROR), "hlspv's own: treat a group as errors"},
    {"-fauto-bind-uniforms", "", SET(options.resources.auto_map), "give bindings to resources that have no register"},
    {"-fhlsl-iomap", "", SET(options.resources.hlsl_iomap), "shift by the class of register"},
    {"-fsampler-binding-base", "[STAGE] N", CALL_WITH(add_shifts, 's'), "add N to the bindings of samplers"},
    {"-ftexture-binding-base", "[STAGE] N", CALL_WITH(add_shifts, 't'), "of textures"},
    {"-fimage-binding-base", "[STAGE] N", CALL_WITH(add_shifts, 'i'), "of storage images"},
    {"-fcbuffer-binding-base", "[STAGE] N", CALL_WITH(add_shifts, 'b'), "of constant buffers"},
    {"-fubo-binding-base", "[STAGE] N", CALL_WITH(add_shifts, 'b'), NULL},
    {"-fssbo-binding-base", "[STAGE] N", CALL_WITH(add_shifts, 'o'), "of storage buffers"},
    {"-fuav-binding-base", "[STAGE] N", CALL_WITH(add_shifts, 'u'), "of u registers, under -fhlsl-iomap"},
    {"-fresource-set-binding", "[STAGE] {REGISTER SET BINDING}", CALL(place_resources),
     "the set and binding of each register"},
    {"-fauto-combined-image-sampler", "", SET(options.resources.combined_samplers),
     "textures become combined image samplers"},
    {"-fpreserve-bindings", "", SET(options.resources.preserve), "keep resources that are not used"},
    {"-finvert-y", "", SET(options.varyings.invert_y), "negate the y of the position that is written"},
    {"-fhlsl-16bit-types", "", SET(options.front.native_16bit), "make half and the min16 types 16 bits wide"},
    {"-fhlsl-functionality1", "", SET(options.reflect_decorations), "record semantics in Google's decorations"},
    {"-fhlsl_functionality1", "", SET(options.reflect_decorations), NULL},
    {"-h", "[TOPIC]", CALL(flag_help), "the same as --help"},
    {"-fauto-map-locations", "", IGNORE, "accepted, and of no effect"},
    {"-fhlsl-offsets", "", IGNORE, NULL},
    {"-fnan-clamp", "", IGNORE, NULL},
    {"-fmax-id-bound", "N", IGNORE, NULL},
    {"-std", "VERSION", IGNORE, NULL},

    TOPIC("glslc-limits", "hlspv glslc: GLSL's resource limits, of which hlspv has none"),
    {"--show-limits", "", CALL(show_limits), "print this, and compile nothing"},
    {"-flimit", "SETTINGS", IGNORE, "accepted, and of no effect"},
    {"-flimit-file", "FILE", IGNORE, NULL},
    END_OF_FLAGS,
};
/* clang-format on */
