/* The flags that every syntax accepts: hlspv's own, and a few that it borrows from DXC and
 * Clang. */

#include "driver/command/flag.h"

#include <string.h>

/* -spirv turns the native persona into LIKE_DXC. glslang's and glslc's syntaxes accept it too, so
 * that it can be given once for all the lines of a batch list. */
static void ask_for_spirv(FlagUse *use)
{
    Command *command = use->command;
    command->asks_for_spirv = true;
    if (command->options.front.persona != PERSONA_NATIVE)
        return;
    command->options.front.persona = PERSONA_LIKE_DXC;
    if (!command->names_target)
        options_set_target(&command->options, persona_info(PERSONA_LIKE_DXC)->target);
}

static void add_stage(FlagUse *use)
{
    ShaderRequest shader = {.entry = use->operands[1], .path = use->operands[2]};
    profile_parse(use->command->context, use->operands[0], &shader);
    VEC_PUSH(use->command->context, &use->command->shaders, shader);
    use->command->is_pipeline = true;
}

static void set_dumped(FlagUse *use)
{
    static const hlspv_text_kind parts[] = {HLSPV_TEXT_AST, HLSPV_TEXT_IR, HLSPV_TEXT_INTERFACE,
                                            HLSPV_TEXT_SPIRV};
    use->command->dumped = parts[flag_read_choice(use, use->operands[0], use->flag->operands)];
}

static void set_bindings(FlagUse *use)
{
    use->command->options.resources.unique =
        flag_read_choice(use, use->operands[0], use->flag->operands) == 1;
}

static void force_include(FlagUse *use)
{
    const char *name = use->operands[0];
    if (*name && !strpbrk(name, "\"\r\n"))
        flag_append(use);
    else
        flag_reject(use, name, "a name that #include could take");
}

static void add_include_root(FlagUse *use)
{
    const char *root = use->operands[0];
    if (*root != '=' && strchr(root, '='))
        flag_append(use);
    else
        flag_reject(use, root, "PREFIX=FOLDER, as in /Engine=shaders");
}

static void add_stream(FlagUse *use)
{
    VaryingOptions *varyings = &use->command->options.varyings;
    for (uint32_t i = 0; i < COUNT_OF(varyings->stream_output); i++) {
        if (!varyings->stream_output[i]) {
            varyings->stream_output[i] = use->operands[0];
            return;
        }
    }
    diag_error(use->command->context, NO_LOC, "%s is given for more than four streams",
               use->flag->name);
}

static void set_stride(FlagUse *use)
{
    VaryingOptions *varyings = &use->command->options.varyings;
    uint32_t last = COUNT_OF(varyings->stream_output_strides) - 1;
    uint32_t buffer = flag_read_number(use, use->operands[0], last);
    varyings->stream_output_strides[buffer] = flag_read_number(use, use->operands[1], INT32_MAX);
}

static void set_patch_size(FlagUse *use)
{
    uint32_t points = flag_read_number(use, use->operands[0], INT32_MAX);
    if (!diag_failed(use->command->context) && (points < 1 || points > 32))
        flag_reject(use, use->operands[0], "1 to 32 control points");
    use->command->options.varyings.passthrough_points = points;
}

/* An unknown format is only a warning, so that it cannot stop a build. */
static void set_message_format(FlagUse *use)
{
    static const char *const names[] = {[MESSAGES_CLANG] = "clang",
                                        [MESSAGES_MSVC] = "msvc",
                                        [MESSAGES_JSON] = "json",
                                        [MESSAGES_SARIF] = "sarif"};
    const char *name = strcmp(use->operands[0], "msvc-fallback") == 0 ? "msvc" : use->operands[0];
    for (MessageFormat format = 0; format < COUNT_OF(names); format++) {
        if (ascii_equal_any_case(name, names[format])) {
            use->command->message_format = format;
            return;
        }
    }
    diag_warning(use->command->context, WARNING_UNUSED_ARGUMENT, NO_LOC,
                 "-fdiagnostics-format takes clang, msvc, json or sarif, so '%s' is ignored", name);
}

/* As in Clang, zero asks for no limit. */
static void set_error_limit(FlagUse *use)
{
    uint32_t limit = flag_read_number(use, use->operands[0], INT32_MAX);
    use->command->options.front.warnings.error_limit = limit ? limit : INT32_MAX;
}

/* The command reads these flags itself, and the compiler has no use for them. */
static void pass_over(FlagUse *use)
{
    if (use->command->verb != VERB_RUN)
        diag_error(use->command->context, NO_LOC,
                   "%s is not a flag of the compiler, but of a command such as 'hlspv run'",
                   use->flag->name);
}

/* clang-format off */
const Flag own_flags[] = {
    TOPIC("extras", "Beyond the other compilers"),
    {"-spirv", "", CALL(ask_for_spirv),
     "make DXC's choices: Vulkan 1.0, guessed image formats, its capabilities, and bindings that may clash"},
    {"--reflect", "FILE", STRING(outputs.reflection), "write the interface as JSON"},
    {"--host-header", "FILE", STRING(outputs.host_header),
     "write the buffers' structs and the interface's numbers for C and C++, or for Rust if it ends in .rs"},
    {"-include", "FILE", CALL_ON(force_include, options.forced_includes), "read a header before the shader"},
    {"--include-root", "PREFIX=FOLDER", CALL_ON(add_include_root, options.include_roots),
     "find the included file PREFIX/a.h as FOLDER/a.h"},
    {"--bindings", "dxc|unique", CALL(set_bindings), "unique: no two resources share a binding"},
    {"--combined-samplers", "", SET(options.resources.combined_samplers),
     "every texture that is sampled becomes a combined image sampler"},
    {"--variable-texel-offsets", "", SET(options.variable_offsets),
     "let Sample take an offset that varies, which needs the device feature maintenance8"},
    {"--locations", "FILE", STRING(options.varyings.locations_path), "fixed locations, one 'SEMANTIC location' a line"},
    {"--stream-output", "DECLARATION", CALL(add_stream),
     "transform feedback, such as \"0:SV_Position; 1:TEXCOORD1.xy\"; repeat it for each stream"},
    {"--stream-output-stride", "BUFFER BYTES", CALL(set_stride),
     "a capture buffer's stride; the default is the sum of its entries"},
    {"--strict-capabilities", "", SET(options.strict_capabilities),
     "declare every capability that the Vulkan specification requires, even those that DXC leaves "
     "out; the default without -spirv"},
    {"--keep-faults", "", SET(options.keeps_faults),
     "with -O0, fold nothing that would hide a fault from 'hlspv run', such as a read of an unset component"},
    {"--strip-names", "", SET(options.debug.strip_names), "leave the names of variables and types out of the module"},
    {"--glslang-names", "", SET(options.debug.glslang_names), "name blocks and varyings as glslang does, not as DXC"},
    {"--check", "", SET(only_checks), "report what is wrong, and write nothing"},
    {"--tests", "", SET(options.compiles_tests),
     "make a library whose entry points are the file's tests, as 'hlspv test' does"},
    {"--dxc-warnings", "", SET(options.front.warnings.are_dxcs),
     "give hlspv's own warnings only where a -W flag asks; the default under the name dxc"},
    {"--must-fail", "", IGNORE, "marks a case of 'hlspv golden' that is meant not to compile; a batch skips it"},
    {"--print", "", SET(outputs.prints_by_default),
     "with no output flag, print the assembly; the default, but not in a batch or the library"},
    {"-fcolor-diagnostics", "", SET(in_colour),
     "colour the messages; the default on a terminal, unless NO_COLOR is set"},
    {"-fno-color-diagnostics", "", CLEAR(in_colour), "do not colour the messages"},
    {"-fdiagnostics-format", "clang|msvc|json|sarif", CALL(set_message_format), "the form of the messages"},
    {"-ferror-limit", "N", CALL(set_error_limit), "stop after N errors, not 50; zero for no limit"},
    {"--help", "[TOPIC]", CALL(flag_help), "describe the flags of a topic, or all"},
    {"--version", "", SET(prints_version), "print the version"},

    TOPIC("replay", "What HLSPV_RECORD adds to a line that would not otherwise give the engine's bytes"),
    {"--replay-include", "INCLUDER NAME FILE", APPEND(options.replay.includes),
     "an #include of NAME in INCLUDER finds FILE, or nothing if that is empty"},
    {"--replay-name", "FILE NAME", APPEND(options.replay.names), "debug information and __FILE__ have NAME for FILE"},
    {"--replay-flags", "TEXT", STRING(options.replay.flags), "debug information has TEXT for the flags"},

    TOPIC("link", "hlspv link: the stages of a pipeline, matched by semantic"),
    {"--stage", "PROFILE ENTRY FILE", CALL(add_stage), "one stage; dump and explain take these too"},
    {"--passthrough-hull", "N", CALL(set_patch_size), "generate the hull shader, for patches of N points"},
    {"--tess-levels", "LEVELS", STRING(options.varyings.tess_levels),
     "its tessellation levels: O0,O1,O2,O3,I0,I1 or push:OFFSET"},
    {"--partitioning", "NAME", STRING(options.varyings.partitioning), "its partitioning, as in HLSL's attribute"},
    {"--output-topology", "NAME", STRING(options.varyings.output_topology), "its topology, as in HLSL's attribute"},

    TOPIC("dump", "hlspv dump: modes, AST, linker objects and SPIR-V as text"),
    {"--only", "ast|ir|interface|spirv", CALL(set_dumped), "print one part"},
    {"--by-file", "", SET(options.dumps_by_file), "set each header's part apart, with only what the shader reaches"},

    TOPIC("explain", "hlspv explain: why each location, binding and offset is what it is"),
    {"--html", "FILE", STRING(outputs.html), "write the explanation as one HTML page, with diagrams"},
    {"--semantic", "NAME", STRING(semantic), "describe a semantic at every signature point, with no shader"},

    TOPIC("run", "hlspv run: a shader on the CPU"),
    {"--set", "NAME=VALUES", CALL(pass_over),
     "the scalars of a uniform, a buffer or a vertex input; or @FILE, for bytes or a PNG"},
    {"--elements", "NAME=N", CALL(pass_over), "the length of a buffer that starts as zeros"},
    {"--seed", "N", CALL(pass_over), "fill the inputs with random values, as 'hlspv compare' does"},
    {"--seed-as", "NAME=OTHER", CALL(pass_over), "give a resource the seeded values of another name"},
    {"--seed-by-order", "", CALL(pass_over), "seed members by their order, and not by their names"},
    {"--dispatch", "X,Y,Z", CALL(pass_over), "how many groups run"},
    {"--size", "WxH", CALL(pass_over), "the target's pixels"},
    {"--vertices", "N", CALL(pass_over), "how many to draw"},
    {"--instances", "N", CALL(pass_over), "how many times to draw them"},
    {"--strip", "", CALL(pass_over), "draw a strip of triangles, not a list"},
    {"--depth", "", CALL(pass_over), "keep the nearest surface"},
    {"--image", "FILE", CALL(pass_over), "write the render target, or the storage texture, as a PNG"},
    {"--trace", "X,Y,Z", CALL(pass_over), "list each value that this thread or pixel gives a variable"},
    {"--json", "", CALL(pass_over), "print what was written as JSON"},
    {"--apart", "", CALL(pass_over), "link the stages by location, as if they were compiled apart"},
    {"--wave-size", "N", CALL(pass_over), "the lanes of a wave, from 4 to 128; the default is 32"},
    {"--allow", "KIND", CALL(pass_over), "go on past a kind of fault"},
    {"--max-steps", "N", CALL(pass_over), "stop once a wave has run N instructions"},
    {"--max-memory", "MB", CALL(pass_over), "stop if the run needs more memory"},
    {"-j", "N", CALL(pass_over), "use N threads of the host"},

    TOPIC("test", "hlspv test: each TEST of <hlspv/test.h>; it takes --wave-size, --allow and the limits of run too"),
    {"--filter", "PATTERN", CALL(pass_over), "only the tests with this in their FILE:NAME; * stands for anything"},
    {"--junit", "FILE", CALL(pass_over), "write the results as JUnit XML"},
    END_OF_FLAGS,
};
/* clang-format on */
