/* A Command is a job's arguments, parsed: the shaders to compile, their options, and the outputs to
 * make. */
#pragma once

#include "base/language/options.h"
#include "driver/files/files.h"

/* `run` and `test` are the command's own. The library only compiles what they would run, so that an
 * editor can take such a line as it is. */
typedef enum { VERB_COMPILE, VERB_DUMP, VERB_EXPLAIN, VERB_LINK, VERB_RUN, VERB_TEST } Verb;

typedef enum { MESSAGES_CLANG, MESSAGES_MSVC, MESSAGES_JSON, MESSAGES_SARIF } MessageFormat;

/* How the main output spells a module. */
typedef enum {
    ENCODING_BINARY,
    ENCODING_ASSEMBLY,
    ENCODING_NUMBERS,     /* words in hexadecimal, with commas */
    ENCODING_INITIALIZER, /* the same, in braces */
} Encoding;

/* One shader that the arguments name. */
typedef struct {
    const char *path;
    const char *entry; /* null to use the entry in the options */
    Stage stage;
    uint32_t shader_model;
    /* No flag gave the stage, so glslc's `#pragma shader_stage` may. Until then it may be none. */
    bool yields_to_pragma;
} ShaderRequest;

/* glslc's -fshader-stage or -fentry-point, which holds for the paths from index `first_path` on. */
typedef struct {
    uint32_t first_path;
    const char *entry;
    Stage stage;
} FileFlags;

/* glslang's shifts may be for one stage alone. */
typedef struct {
    BindingShift shift;
    Stage stage; /* or STAGE_NONE */
} StageShift;

/* One item of glslang's --resource-set-binding. If `binding.kind` is zero, it only sets the default
 * descriptor set. */
typedef struct {
    RegisterBinding binding;
    Stage stage; /* or STAGE_NONE */
} StagePlacement;

/* A null path is a file that was not asked for, and "-" is standard output. */
typedef struct {
    const char *module, *assembly, *header, *preprocessed, *depfile, *reflection, *html, *messages;
    const char *host_header, *variable, *dependency_target;
    uint32_t encoding; /* an Encoding */
    bool wants_depfile, prints_assembly, prints_by_default, names_by_source;
} OutputRequest;

/* A flag with its operands, as they were written. */
typedef struct {
    const struct Flag *flag;
    const char *const *arguments;
    uint32_t count;
} AppliedFlag;

typedef struct {
    Context *context;
    Files *files;
    Verb verb;
    Options options;      /* what all the shaders share */
    Strings paths;        /* the arguments that are not flags */
    const char *after_po; /* the argument that directly follows -Po */
    VEC(ShaderRequest) shaders;
    VEC(FileFlags) file_flags;
    Stage default_stage; /* --default-stage */
    VEC(StageShift) shifts;
    VEC(StagePlacement) placements;
    OutputRequest outputs;
    VEC(AppliedFlag) applied;
    Strings warning_groups; /* the groups that -W flags name, to be checked once all are read */
    MessageFormat message_format;
    bool lists_includes;  /* -H */
    bool is_for_editor;   /* set before the arguments are read: keep an index, and write nothing */
    bool only_parses;     /* also set by an editor, which has no use for a module */
    uint32_t dumped;      /* an hlspv_text_kind */
    const char *semantic; /* explain --semantic */
    const char *help_topic; /* null unless help was asked for */
    bool strips_debug;      /* -Oconfig=--strip-debug, whatever the other flags ask for */
    bool asks_for_spirv;    /* -spirv */
    bool names_target;      /* a flag has chosen the version of Vulkan */
    bool is_for_dxil;       /* hlspv acts as DXC, and -spirv is missing */
    bool is_pipeline;       /* the shaders came from --stage */
    bool prints_version, only_preprocesses, only_lists_dependencies, only_checks, in_colour;
    /* Only glslang's and glslc's flags set these. */
    bool prints_only_number, is_hlsl, reads_input, wants_module, names_spirv_version,
        strips_unless_debugging;
} Command;

/* Applies the default flags and then the arguments, and reports what is wrong with them. */
void command_parse(Command *command, Strings defaults, Strings arguments);
/* Offers each word that may begin a command line, as a suggestion for a misspelt one. */
void command_offer_words(Speller *speller);
/* The options for one of its shaders. */
Options command_options_for(const Command *command, const ShaderRequest *shader);

/* shaders.c: fills the list of shaders from the paths, or with none from the file first added. */
void command_find_shaders(Command *command, const LoadedFile *first_added);
/* Gives the shader the stage that its `#pragma shader_stage` lines name. Reports an error if it is
 * left with none. */
void command_obey_pragmas(const Command *command, ShaderRequest *shader, Tokens pragmas);

/* arguments.c: splits text as a response file is split, and appends the pieces. */
void arguments_split(Context *context, const char *text, Strings *arguments);
/* Replaces each `@FILE` with the arguments in the file. */
Strings arguments_expand(Files *files, Strings arguments);

/* profile.c */
/* Such as `ps_6_0`. Reports one that is wrong. */
void profile_parse(Context *context, const char *profile, ShaderRequest *shader);
/* `vert` or `vertex`, and so on, as glslang and glslc name them. STAGE_NONE for another word. */
Stage stage_from_word(const char *word);
/* From an ending such as `.vert` or `.vert.hlsl`. */
Stage stage_from_path(Context *context, const char *path);

/* help.c */
void help_print(const Command *command, Text *text);
/* What --version prints. Under another compiler's name, the first number is that compiler's. */
const char *help_version(const Command *command);
