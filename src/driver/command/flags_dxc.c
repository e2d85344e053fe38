/* The flags of DXC's command line, which is hlspv's default syntax. Those that hlspv adds to every
 * syntax, and -spirv, are in flags_own.c. */

#include "back/ir/grammar.h"
#include "driver/command/flag.h"

#include <string.h>

static void set_profile(FlagUse *use)
{
    ShaderRequest shader = {0};
    profile_parse(use->command->context, use->operands[0], &shader);
    use->command->options.stage = shader.stage;
    use->command->options.shader_model = shader.shader_model;
}

static void set_language(FlagUse *use)
{
    static const Language languages[] = {LANGUAGE_2016, LANGUAGE_2017, LANGUAGE_2018, LANGUAGE_2021,
                                         LANGUAGE_202X};
    uint32_t index = flag_read_choice(use, use->operands[0], "2016|2017|2018|2021|202x");
    use->command->options.front.language = languages[index];
}

/* Whether the next argument is the output or the source is known only once all have been read. */
static void preprocess_into(FlagUse *use)
{
    use->command->only_preprocesses = true;
    use->command->after_po = use->rest_count ? use->rest[0] : NULL;
}

/* Here and below, a choice's index is its place among the words in the flag's row. */
static void set_denormals(FlagUse *use)
{
    static const Denormals modes[] = {DENORMALS_ANY, DENORMALS_PRESERVE, DENORMALS_FLUSH};
    use->command->options.denormals =
        modes[flag_read_choice(use, use->operands[0], use->flag->operands)];
}

static void set_io_order(FlagUse *use)
{
    use->command->options.varyings.alphabetical =
        flag_read_choice(use, use->operands[0], use->flag->operands) == 1;
}

static void set_packing(FlagUse *use)
{
    Packing *packing = &use->command->options.resources.packing;
    if (*packing != PACKING_DEFAULT && *packing != use->flag->value)
        diag_error(use->command->context, NO_LOC, "%s contradicts an earlier layout flag",
                   use->flag->name);
    *packing = (Packing)use->flag->value;
}

/* -fspv-debug overrules -Zi, whichever comes first, so its first use clears what -Zi has set. The
 * kinds then add up. `line` brings the source text with it, as in DXC. */
static void add_debug(FlagUse *use)
{
    enum { FILES, SOURCE, LINE, TOOL, RICH, RICH_SOURCE, VULKAN, VULKAN_SOURCE };
    uint32_t kind = flag_read_choice(use, use->operands[0],
                                     "file|source|line|tool|rich|rich-with-source|vulkan|"
                                     "vulkan-with-source");
    DebugOptions *debug = &use->command->options.debug;
    if (!debug->is_itemized)
        debug->lines = debug->source = debug->tool = false;
    debug->is_itemized = true;
    debug->files |= kind == FILES;
    debug->tool |= kind == TOOL;
    bool is_rich = kind == RICH || kind == RICH_SOURCE || kind == VULKAN || kind == VULKAN_SOURCE;
    debug->lines |= kind == LINE || is_rich;
    debug->source |= kind == SOURCE || kind == LINE || kind == RICH_SOURCE || kind == VULKAN_SOURCE;
    debug->rich |= is_rich;
}

/* hlspv has no such list of passes. Only in DXC's place does it heed the one that strips names. */
static void read_optimizer_passes(FlagUse *use)
{
    Options *options = &use->command->options;
    if (persona_has(options->front.persona, DXC_PROGRAM) &&
        strstr(use->operands[0], "--strip-debug"))
        use->command->strips_debug = true;
}

/* The names that -fspv-extension accepts, by index, and null past the last. `others` holds those
 * that SPIR-V's grammar lacks. */
static const char *known_extension(uint32_t index)
{
    static const char *const others[] = {
        "KHR",
        "SPV_KHR_non_semantic_info",
        "SPV_AMD_gpu_shader_half_float",
        "SPV_AMD_shader_enqueue",
        "SPV_NV_compute_shader_derivatives",
        "SPV_NV_shader_subgroup_partitioned",
    };
    return index < COUNT_OF(others) ? others[index]
                                    : grammar_extension_at(index - COUNT_OF(others));
}

static void allow_extension(FlagUse *use)
{
    Speller speller = {.word = use->operands[0]};
    for (uint32_t i = 0; known_extension(i); i++) {
        if (strcmp(speller.word, known_extension(i)) == 0) {
            flag_append(use);
            return;
        }
    }
    for (uint32_t i = 0; known_extension(i); i++)
        speller_offer(&speller, known_extension(i));
    diag_error(use->command->context, NO_LOC, "unknown SPIR-V extension '%s'", speller.word);
    diag_suggest(use->command->context, &speller);
}

static uint32_t read_index(const FlagUse *use, uint32_t operand)
{
    return flag_read_number(use, use->operands[operand], INT32_MAX);
}

static void add_shift(FlagUse *use)
{
    bool is_negative = use->operands[0][0] == '-';
    int32_t amount = (int32_t)flag_read_number(use, use->operands[0] + is_negative, INT32_MAX);
    uint32_t space =
        ascii_equal_any_case(use->operands[1], "all") ? ALL_SPACES : read_index(use, 1);
    StageShift shift = {{(char)use->flag->value, is_negative ? -amount : amount, space},
                        STAGE_NONE /* for every stage */};
    VEC_PUSH(use->command->context, &use->command->shifts, shift);
}

static void bind_register(FlagUse *use)
{
    const char *name = use->operands[0];
    if (!name[0] || !strchr("btsu", ascii_lower(name[0]))) {
        flag_reject(use, name, "a register such as b0, t1, s2 or u3");
        return;
    }
    RegisterBinding binding = {.kind = ascii_lower(name[0])};
    binding.number = flag_read_number(use, name + 1, INT32_MAX);
    binding.space = read_index(use, 1);
    binding.binding = read_index(use, 2);
    binding.set = read_index(use, 3);
    VEC_PUSH(use->command->context, &use->command->options.resources.registers, binding);
}

static void bind_fixed(FlagUse *use)
{
    FixedBinding *fixed = flag_field(use);
    fixed->is_given = true;
    fixed->binding = read_index(use, 0);
    fixed->set = read_index(use, 1);
}

/* clang-format off */
const Flag dxc_flags[] = {
    TOPIC("basics", "What to compile"),
    {"-T", "PROFILE", CALL(set_profile), "the stage and shader model, such as ps_6_0; else the file's ending decides"},
    {"-E", "NAME", STRING(options.entry), "the entry function; the default is main"},
    {"-D", "NAME[=VALUE]", APPEND(options.defines), "define a macro"},
    {"-U", "NAME", APPEND(options.undefines), "remove a macro that is predefined or given by -D"},
    {"-I", "FOLDER", APPEND(options.include_folders), "look for included files here"},
    {"-HV", "YEAR", CALL(set_language), "the language: 2016, 2017, 2018, 2021 (the default) or 202x"},
    {"-enable-16bit-types", "", SET(options.front.native_16bit), "make half and the min16 types 16 bits wide"},
    {"-Gec", "", SET(options.front.direct3d9), "accept Direct3D 9's semantics, such as COLOR for a render target"},
    {"-flegacy-macro-expansion", "", SET(options.front.expands_before_pasting),
     "expand a macro's arguments before ## joins them, as FXC does"},
    {"-ignore-line-directives", "", SET(options.front.ignores_line_directives),
     "give the real files and lines, whatever #line says"},
    {"-help", "[TOPIC]", CALL(flag_help), "the same as --help"},
    {"-?", "[TOPIC]", CALL(flag_help), NULL},
    {"-h", "[TOPIC]", CALL(flag_help), NULL},

    TOPIC("output", "What to write; the file - is standard output"),
    {"-Fo", "FILE", STRING(outputs.module), "the module; with no output flag, its assembly is printed"},
    {"-Fc", "FILE", STRING(outputs.assembly), "its assembly"},
    {"-Fh", "FILE", STRING(outputs.header), "a C header with its bytes, aligned for uint32_t"},
    {"-Vn", "NAME", STRING(outputs.variable), "the array in that header; the default is g_ and the entry's name"},
    {"-Fre", "FILE", STRING(outputs.reflection), "the same as --reflect"},
    {"-Fe", "FILE", STRING(outputs.messages), "the errors and warnings, which are printed too"},
    {"-P", "", SET(only_preprocesses), "only preprocess"},
    {"-Po", "[FILE]", CALL(preprocess_into), "the same, into FILE if another argument names the source"},
    {"-Fi", "FILE", STRING(outputs.preprocessed), "where -P writes; the default is standard output"},
    {"-M", "", SET(only_lists_dependencies), "only list the files that the shader reads, as a rule for Make"},
    {"-MD", "", SET(outputs.wants_depfile), "write that rule as well as the module"},
    {"-MF", "FILE", STRING(outputs.depfile), "where the rule goes; implies -MD"},
    {"-MT", "TARGET", STRING(outputs.dependency_target), "the rule's target; the default is the output"},

    TOPIC("target", "The module"),
    {"-fspv-target-env", "NAME", CALL(flag_target),
     "vulkan1.0 to vulkan1.4, vulkan1.1spirv1.4 or universal1.5; the default is vulkan1.1, or with -spirv vulkan1.0"},
    {"-fspv-extension", "NAME", CALL_ON(allow_extension, options.extensions),
     "allow only the extensions named; KHR names all of Khronos's"},
    {"-fspv-entrypoint-name", "NAME", STRING(options.module_entry), "the entry's name in the module"},
    {"-fspv-reflect", "", SET(options.reflect_decorations), "record semantics and types in Google's decorations"},
    {"-fspv-use-vulkan-memory-model", "", SET(options.vulkan_memory_model), "use the Vulkan memory model"},
    {"-fspv-enable-maximal-reconvergence", "", SET(options.maximal_reconvergence), "ask for maximal reconvergence"},
    {"-O0", "", SET(options.no_optimization), "optimize only as far as a valid module requires"},
    {"-Od", "", SET(options.no_optimization), NULL},
    {"-fcgl", "", SET(options.no_optimization), NULL},
    {"-O3", "", CLEAR(options.no_optimization), "optimize, which is the default"},
    {"-O", "", CLEAR(options.no_optimization), NULL},
    {"-O2", "", CLEAR(options.no_optimization), NULL},
    {"-O1", "", CLEAR(options.no_optimization), NULL},
    {"-O4", "", CLEAR(options.no_optimization), NULL},
    {"-Gis", "", SET(options.ieee_strict), "keep IEEE arithmetic strictly"},
    {"-ffinite-math-only", "", SET(options.finite_math), "assume that there are no NaNs or infinities"},
    {"-fno-finite-math-only", "", CLEAR(options.finite_math), "allow for NaNs and infinities, which is the default"},
    {"-denorm", "any|preserve|ftz", CALL(set_denormals), "what happens to denormal 32-bit floats"},
    {"-Zi", "", CALL(flag_debug), "add line numbers, the source text and the command line"},
    {"-fspv-debug", "KIND", CALL(add_debug),
     "in place of -Zi: add file, source, line or tool; vulkan or rich adds variables, and with "
     "-with-source the text too"},

    TOPIC("bindings", "Descriptor sets and bindings"),
    {"-fvk-b-shift", "N SPACE|all", CALL_WITH(add_shift, 'b'), "add N to the bindings of b registers in that space"},
    {"-fvk-t-shift", "N SPACE|all", CALL_WITH(add_shift, 't'), "the same for t registers"},
    {"-fvk-s-shift", "N SPACE|all", CALL_WITH(add_shift, 's'), "the same for s registers"},
    {"-fvk-u-shift", "N SPACE|all", CALL_WITH(add_shift, 'u'), "the same for u registers"},
    {"-fvk-auto-shift-bindings", "", SET(options.resources.auto_shift), "shift resources that have no register too"},
    {"-fvk-bind-register", "REGISTER SPACE BINDING SET", CALL(bind_register),
     "give one register its binding and set; every register then needs this flag"},
    {"-vkbr", "REGISTER SPACE BINDING SET", CALL(bind_register), NULL},
    {"-fvk-bind-globals", "BINDING SET", CALL_ON(bind_fixed, options.resources.globals),
     "the binding and set of $Globals"},
    {"-fvk-bind-resource-heap", "BINDING SET", CALL_ON(bind_fixed, options.resources.resource_heap),
     "the binding and set of ResourceDescriptorHeap"},
    {"-fvk-bind-sampler-heap", "BINDING SET", CALL_ON(bind_fixed, options.resources.sampler_heap),
     "the binding and set of SamplerDescriptorHeap"},
    {"-fvk-bind-counter-heap", "BINDING SET", CALL_ON(bind_fixed, options.resources.counter_heap),
     "the binding and set of the resource heap's counters"},
    {"-fspv-use-descriptor-heap", "", SET(options.resources.native_heaps),
     "the heaps are those of SPV_EXT_descriptor_heap"},
    {"-fvk-resource-heap-stride", "BYTES", NUMBER(options.resources.resource_heap_stride),
     "the size of a slot of that resource heap"},
    {"-fvk-sampler-heap-stride", "BYTES", NUMBER(options.resources.sampler_heap_stride),
     "the size of a slot of that sampler heap"},
    {"-auto-binding-space", "SET", NUMBER(options.resources.default_space), "the set of resources that name no space"},
    {"-fspv-preserve-bindings", "", SET(options.resources.preserve), "keep resources that are not used"},
    {"-fspv-flatten-resource-arrays", "", SET(options.resources.flatten_arrays),
     "give each element of an array of resources a binding"},
    {"-fspv-use-unknown-image-format", "", SET(options.resources.unknown_image_format),
     "do not guess the formats of images, even with -spirv"},

    TOPIC("layout", "The layout of buffers"),
    {"-fvk-use-dx-layout", "", CALL_WITH(set_packing, PACKING_DX), "Direct3D's offsets"},
    {"-fvk-use-gl-layout", "", CALL_WITH(set_packing, PACKING_GL), "strict std140 and std430"},
    {"-fvk-use-scalar-layout", "", CALL_WITH(set_packing, PACKING_SCALAR), "everything aligned as its scalars are"},
    {"-Zpr", "", SET(options.front.row_major), "matrices are row-major"},
    {"-Zpc", "", CLEAR(options.front.row_major), "matrices are column-major, which is the default"},
    {"-fspv-use-legacy-buffer-matrix-order", "", SET(options.resources.legacy_matrix_order),
     "matrices in byte-address buffers are row-major"},

    TOPIC("stages", "Inputs and outputs"),
    {"-fvk-stage-io-order", "decl|alpha", CALL(set_io_order),
     "number locations as declared, the default, or by semantic"},
    {"-pack-optimized", "", SET(options.varyings.packed), "let small varyings share a location"},
    {"-pack_optimized", "", SET(options.varyings.packed), NULL},
    {"-fspv-preserve-interface", "", SET(options.varyings.preserve), "keep inputs and outputs that are not used"},
    {"-fvk-invert-y", "", SET(options.varyings.invert_y), "negate the y of the SV_Position that is written"},
    {"-fvk-use-dx-position-w", "", SET(options.varyings.dx_position_w), "a pixel's SV_Position.w is w, not 1/w"},
    {"-fvk-support-nonzero-base-vertex", "", SET(options.varyings.nonzero_base_vertex),
     "SV_VertexID leaves out the draw's first vertex"},
    {"-fvk-support-nonzero-base-instance", "", SET(options.varyings.nonzero_base_instance),
     "SV_InstanceID leaves out the draw's first instance"},

    TOPIC("warnings", "Warnings"),
    {"-WX", "", SET(options.front.warnings.are_errors), "treat warnings as errors"},
    {"-Werror", "", SET(options.front.warnings.are_errors), NULL},
    {"-no-warnings", "", SET(options.front.warnings.are_silenced), "report no warnings"},
    {"-w", "", SET(options.front.warnings.are_silenced), NULL},
    {"-W", "", IGNORE, "accepted with no group"},
    {"-W", "GROUP", CALL_WITH(flag_warning, REQUEST_ON), "report a group of warnings, such as all, shadow or undef"},
    {"-Wno-", "GROUP", CALL_WITH(flag_warning, REQUEST_OFF),
     "silence a group; each warning ends with the name of its own"},
    {"-Werror=", "GROUP", CALL_WITH(flag_warning, REQUEST_ERROR), "treat a group of warnings as errors"},
    {"-Wno-error=", "GROUP", CALL_WITH(flag_warning, REQUEST_NO_ERROR), "do not treat a group as errors"},
    {"-Wno-error", "", CLEAR(options.front.warnings.are_errors), "undo -WX"},
    {"-H", "", SET(lists_includes), "name each included file among the messages"},
    {"-Vi", "", SET(lists_includes), NULL},

    TOPIC("accepted", "Accepted, so that one list of flags serves DXC too"),
    {"-Qembed_debug", "", IGNORE, "these are about DXIL and its container"},
    {"-Qstrip_*", "", IGNORE, NULL},
    {"-Qsource_in_debug_module", "", IGNORE, NULL},
    {"-Qkeep_reflect_in_dxil", "", IGNORE, NULL},
    {"-Zs", "", IGNORE, NULL},
    {"-Zss", "", IGNORE, NULL},
    {"-Zsb", "", IGNORE, NULL},
    {"-Fd", "FILE", IGNORE, NULL},
    {"-Frs", "FILE", IGNORE, NULL},
    {"-Fsh", "FILE", IGNORE, NULL},
    {"-Vd", "", IGNORE, NULL},
    {"-validator-version", "VERSION", IGNORE, NULL},
    {"-rootsig-define", "NAME", IGNORE, NULL},
    {"-force-rootsig-ver", "VERSION", IGNORE, NULL},
    {"-force_rootsig_ver", "VERSION", IGNORE, NULL},
    {"-setrootsignature", "FILE", IGNORE, NULL},
    {"-setprivate", "FILE", IGNORE, NULL},
    {"-Qpdb_in_private", "", IGNORE, NULL},
    {"-exports", "NAMES", IGNORE, NULL},
    {"-precise-output", "SEMANTIC", IGNORE, NULL},
    {"-ignore-semdef", "NAME", IGNORE, NULL},
    {"-override-semdef", "NAME=VALUE", IGNORE, NULL},
    {"-ignore-opt-semdefs", "", IGNORE, NULL},
    {"-import-binding-table", "FILE", IGNORE, NULL},
    {"-binding-table-define", "NAME", IGNORE, NULL},
    {"-force-zero-store-lifetimes", "", IGNORE, NULL},
    {"-preserve-intermediate-values", "", IGNORE, NULL},
    {"-pack-prefix-stable", "", IGNORE, NULL},
    {"-pack_prefix_stable", "", IGNORE, NULL},
    {"-all-resources-bound", "", IGNORE, NULL},
    {"-all_resources_bound", "", IGNORE, NULL},
    {"-res-may-alias", "", IGNORE, NULL},
    {"-res_may_alias", "", IGNORE, NULL},
    {"-enable_unbounded_descriptor_tables", "", IGNORE, NULL},
    {"-flegacy-resource-reservation", "", IGNORE, NULL},
    {"-no-legacy-cbuf-layout", "", IGNORE, NULL},
    {"-not_use_legacy_cbuf_load", "", IGNORE, NULL},
    {"-enable-lifetime-markers", "", IGNORE, NULL},
    {"-disable-lifetime-markers", "", IGNORE, NULL},
    {"-export-shaders-only", "", IGNORE, NULL},
    {"-default-linkage", "KIND", IGNORE, NULL},
    {"-Ges", "", IGNORE, NULL},
    {"-Gfa", "", IGNORE, NULL},
    {"-Gfp", "", IGNORE, NULL},
    {"-fspv-reduce-load-size", "", IGNORE, "these steer DXC's optimizer"},
    {"-fspv-fix-func-call-arguments", "", IGNORE, NULL},
    {"-fvk-allow-rwstructuredbuffer-arrays", "", IGNORE, NULL},
    {"-fnew-inlining-behavior", "", IGNORE, NULL},
    {"-fdisable-loc-tracking", "", IGNORE, NULL},
    {"-fspv-max-id", "N", IGNORE, NULL},
    {"-opt-select", "NAME VALUE", IGNORE, NULL},
    {"-memdep-block-scan-limit", "N", IGNORE, NULL},
    {"-ffp-contract", "MODE", IGNORE, NULL},
    {"-funroll-loops", "", IGNORE, NULL},
    {"-fno-unroll-loops", "", IGNORE, NULL},
    {"-freroll-loops", "", IGNORE, NULL},
    {"-opt-enable", "NAME", IGNORE, NULL},
    {"-opt-disable", "NAME", IGNORE, NULL},
    {"-Oconfig", "PASSES", CALL(read_optimizer_passes),
     "a list of spirv-opt's passes; only --strip-debug acts, and only under the name dxc"},
    {"-fspv-use-emulated-heap", "", IGNORE, "heaps are arrays of descriptors, which is the default"},
    {"-enable-payload-qualifiers", "", SET(options.enables_payload_qualifiers),
     "whether DXC would want qualifiers on a ray's payload, for -Wnot-dxc"},
    {"-disable-payload-qualifiers", "", SET(options.disables_payload_qualifiers), NULL},
    {"-fdiagnostics-color", "", SET(in_colour), "the same as -fcolor-diagnostics"},
    {"-fno-diagnostics-color", "", CLEAR(in_colour), "the same as -fno-color-diagnostics"},
    {"-nologo", "", IGNORE, "these steer what DXC prints"},
    {"-encoding", "NAME", IGNORE, NULL},
    {"-fdiagnostics-show-option", "", IGNORE, NULL},
    {"-fno-diagnostics-show-option", "", IGNORE, NULL},
    {"-Qunused-arguments", "", IGNORE, NULL},
    {"-ftime-trace*", "", IGNORE, NULL},
    {"-fspv-print-all", "", IGNORE, NULL},
    {"-print-before-all", "", IGNORE, NULL},
    {"-print-after-all", "", IGNORE, NULL},
    {"-print-before", "PASS", IGNORE, NULL},
    {"-print-after", "PASS", IGNORE, NULL},
    {"-verbose", "", IGNORE, NULL},
    {"-v", "", IGNORE, NULL},
    {"--all-warnings", "", IGNORE, NULL},
    {"-fansi-escape-codes", "", IGNORE, NULL},
    {"-fno-caret-diagnostics", "", IGNORE, NULL},
    {"-fno-spell-checking", "", IGNORE, NULL},
    {"-fshow-column", "", IGNORE, NULL},
    {"-fno-show-column", "", IGNORE, NULL},
    {"-disable-exception-handling", "", IGNORE, NULL},
    {"-ftime-report", "", IGNORE, NULL},
    {"-Cc", "", IGNORE, NULL},
    {"-Ni", "", IGNORE, NULL},
    {"-No", "", IGNORE, NULL},
    {"-Lx", "", IGNORE, NULL},
    {"-ast-dump", "", REFUSE, "not supported: 'hlspv dump' prints the AST"},
    END_OF_FLAGS,
};
/* clang-format on */
