/* What the flags ask for. All zeros is DXC's default unless a comment says otherwise. */
#pragma once

#include "base/language/front_options.h"
#include "base/language/stage.h"
#include "base/vector.h"

typedef enum { PACKING_DEFAULT, PACKING_DX, PACKING_GL, PACKING_SCALAR } Packing;

#define SPIRV_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)
#define ALL_SPACES UINT32_MAX

typedef struct {
    char kind; /* 'b', 't', 's' or 'u'; glslang has more: see glslang_class */
    int32_t amount;
    uint32_t space; /* or ALL_SPACES */
} BindingShift;

typedef struct {
    bool is_given;
    uint32_t binding, set;
} FixedBinding;

typedef struct {
    char kind;
    uint32_t number, space, binding, set;
} RegisterBinding;

typedef struct {
    VEC(BindingShift) shifts;       /* -fvk-b-shift and kin, in the order given */
    VEC(RegisterBinding) registers; /* -fvk-bind-register */
    FixedBinding globals, resource_heap, sampler_heap, counter_heap;
    uint32_t default_space;                             /* -auto-binding-space */
    uint32_t resource_heap_stride, sampler_heap_stride; /* zero leaves one to the device */
    bool native_heaps;                                  /* -fspv-use-descriptor-heap */
    bool auto_shift;                                    /* -fvk-auto-shift-bindings */
    bool unique;                                        /* --bindings=unique */
    bool preserve;                                      /* -fspv-preserve-bindings */
    bool flatten_arrays;                                /* -fspv-flatten-resource-arrays */
    bool combined_samplers; /* --combined-samplers, --auto-sampled-textures */
    bool unknown_image_format;
    bool legacy_matrix_order;   /* -fspv-use-legacy-buffer-matrix-order */
    bool auto_map;              /* glslang's --auto-map-bindings */
    bool hlsl_iomap;            /* glslang's --hlsl-iomap */
    bool numbers_classes_apart; /* glslang's --bindings-per-resource-type */
    Packing packing;
} ResourceOptions;

/* Texts are as the user wrote them; src/mapping/interface parses them. */
typedef struct {
    bool alphabetical; /* -fvk-stage-io-order=alpha */
    bool preserve;     /* -fspv-preserve-interface */
    bool packed;       /* -pack-optimized */
    bool invert_y, dx_position_w, nonzero_base_vertex, nonzero_base_instance;
    const char *locations_path; /* --locations */
    const char *stream_output[4];
    uint32_t stream_output_strides[4]; /* zero where not given */
    uint32_t passthrough_points;       /* --passthrough-hull; zero for none */
    const char *tess_levels, *partitioning, *output_topology;
} VaryingOptions;

typedef struct {
    bool files;               /* the files' names, which each of the next three implies */
    bool lines;               /* OpLine */
    bool source;              /* the files' text */
    bool rich;                /* NonSemantic.Shader.DebugInfo.100: scopes and variables */
    bool tool;                /* the command line, in OpModuleProcessed */
    bool strip_names;         /* no OpName */
    bool glslang_names;       /* of blocks and varyings, in place of DXC's */
    bool is_itemized;         /* by -fspv-debug, which overrules -Zi */
    const char *command_line; /* with `tool` or `rich`: the flags that compile it again */
} DebugOptions;

/* What a recorded line says, so that it compiles just as the engine's call did. */
typedef struct {
    Strings includes;  /* in threes: a file, a name that it includes, and the path or "" */
    Strings names;     /* in pairs: a path, and the name that the module has for it */
    const char *flags; /* in place of DebugOptions.command_line, or null */
} ReplayOptions;

typedef enum { DENORMALS_ANY, DENORMALS_PRESERVE, DENORMALS_FLUSH } Denormals;

typedef struct Options {
    FrontOptions front;
    Syntax syntax; /* the persona's */
    Stage stage;
    uint32_t shader_model;    /* 60 for 6.0, and 70 for 6.10 */
    const char *entry;        /* never null: "main" by default */
    const char *module_entry; /* -fspv-entrypoint-name, or null */
    bool compiles_tests;      /* --tests */
    uint32_t vulkan;          /* 10 to 14; zero for universal1.5 */
    uint32_t spirv;           /* never zero: a SPIRV_VERSION */
    Strings defines;          /* NAME or NAME=VALUE */
    Strings preamble;         /* lines that come before the main file */
    Strings undefines, include_folders;
    Strings forced_includes;  /* -include */
    Strings include_roots;    /* --include-root: each is PREFIX=FOLDER */
    Strings extensions;       /* -fspv-extension; empty allows all */
    bool dumps_by_file;       /* --by-file */
    bool no_optimization;     /* -O0, -Od */
    bool keeps_faults;        /* --keep-faults */
    bool ieee_strict;         /* -Gis */
    bool finite_math;         /* -ffinite-math-only */
    bool strict_capabilities; /* --strict-capabilities */
    bool reflect_decorations; /* -fspv-reflect */
    bool vulkan_memory_model, maximal_reconvergence;
    bool enables_payload_qualifiers, disables_payload_qualifiers;
    bool variable_offsets; /* --variable-texel-offsets */
    Denormals denormals;
    ResourceOptions resources;
    VaryingOptions varyings;
    DebugOptions debug;
    ReplayOptions replay;
} Options;

static_assert(offsetof(Options, front) == 0, "front_options in context.h relies on this");

/* Sets the Shader Model, and with it the tier that the checker sees. */
void options_set_shader_model(Options *options, uint32_t model);
/* Whether -fspv-extension named this extension itself. */
bool options_name_extension(const Options *options, const char *extension);
bool options_allow_extension(const Options *options, const char *extension);
/* Sets the versions of Vulkan and SPIR-V from a name such as "vulkan1.2", if it is one. */
bool options_set_target(Options *options, const char *name);
/* What debug information and __FILE__ call the file at this path. */
const char *options_file_name(const Options *options, const char *path);
/* The path that --replay-include gives for an #include: empty for no file, null if it gives none.
 */
const char *options_replayed_include(const Options *options, const char *includer,
                                     const char *name);
