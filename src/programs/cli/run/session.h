/* One run of `hlspv run`, and its steps in order: read the flags, load the shaders, make the
 * resources, run, and report. A step that fails says why in the outcome, and returns false. */
#pragma once

#include "programs/cli/run/run.h"

/* The numbers of SPIR-V that the runner's API hands out. */
enum { RUN_MODEL_VERTEX = 0, RUN_MODEL_PIXEL = 4, RUN_MODEL_COMPUTE = 5 };
enum { RUN_DIM_1D, RUN_DIM_2D, RUN_DIM_3D, RUN_DIM_CUBE, RUN_DIM_RECT, RUN_DIM_BUFFER };

/* A flag's NAME=VALUE. */
typedef struct {
    const char *name, *value;
    bool is_used;
} RunSetting;

typedef struct {
    RunSetting *items;
    size_t count;
} RunSettings;

typedef struct {
    const char *profile, *entry, *path;
} RunStage;

/* The seeds from 0 on go through the styles of input. A seeded array of resources that is only read
 * has a few different ones, over and over. */
enum { MOST_SEEDS = 8, SEED_STYLE_COUNT = 11, SEEDED_DESCRIPTORS = 3 };

typedef struct {
    uint32_t number, favoured;
    bool favours; /* many of its scalars are `favoured` */
} RunSeed;

typedef struct {
    StringList compiler; /* the arguments that are not the runner's */
    RunStage stages[2];  /* from --stage */
    uint32_t stage_count;
    RunSettings values, lengths, images; /* --set, --elements and --image */
    uint32_t groups[3], size[3];         /* zeros if they are not given */
    uint32_t vertex_count, instance_count;
    RunSeed seeds[MOST_SEEDS];
    uint32_t seed_count;
    RunSettings aliases; /* --seed-as */
    bool seeds_by_order;
    bool is_json, is_apart, is_strip, tests_depth, traces;
} RunRequest;

typedef struct {
    uint32_t *words;
    size_t word_count;
    const char *entry;      /* may be null */
    const char *reflection; /* empty for a module that was not compiled here */
    const hlspv_program *program;
} RunShader;

/* A buffer, image, sampler, vertex input or render target. The flags and the report see each as
 * `bytes` of `type`; an image is an array of texels there, with channels of 32 or 64 bits. */
typedef struct {
    const char *name;
    const char *alias; /* a vertex input's path in the source, or null */
    const RunShader *shader;
    const hlspv_run_variable *variable;
    hlspv_run_type type, texel;
    unsigned char *bytes;
    size_t size;
    size_t offset; /* of the value of `type` in `bytes` */
    bool is_written, has_default_length, is_saved;
    bool
        is_captured; /* an output of a vertex shader that runs alone; the draw gives it its bytes */
    uint32_t location; /* of a render target */
    hlspv_run_image image;
    hlspv_run_sampler sampler;
} RunResource;

/* A resource as the lines of a report divide it. One that is no open array is a single element. */
typedef struct {
    const hlspv_run_type *type;
    unsigned char *bytes;
    size_t count, stride;
} ResourceElements;

/* The text of the source file that was last asked for. */
typedef struct {
    const char *folder;
    char *path, *text;
} SourceLines;

/* What resources were filled with, for other runs that have the same seeds. All zeros is empty. */
typedef struct {
    HashMap places; /* from all else that decides the bytes, to their place in the list, from 1 */
    StringList contents;
} SeededBytes;

typedef struct {
    const char *folder;
    hlspv_reader *reader;
    hlspv_cache *cache;
    SeededBytes *seeded; /* may be null */
    bool is_console;     /* it prints as it goes, and writes files */
    bool is_silent;      /* printf prints nothing */
    RunOutcome outcome;
    RunRequest request;
    StringList memory; /* all that is freed at the end */
    uint64_t data_size;

    hlspv_runner *runner;
    RunShader shaders[2];
    uint32_t shader_count;
    const RunShader *compute, *vertex, *pixel;
    uint64_t thread_count; /* of the shaders: threads, pixels or vertices */

    RunResource **resources;
    size_t resource_count;
    hlspv_run_descriptor *descriptors;
    hlspv_run_region *regions;
    hlspv_run_state state;

    SourceLines traced;
    uint64_t progress_time;
    bool shows_progress, has_traced;
} RunSession;

/* ---- run.c ---- */

/* Frees all but the outcome. */
void run_session_free(RunSession *session);

/* ---- session.c ---- */

/* Reports a wrong command line, and returns false. */
bool run_refuse(RunSession *session, const char *format, ...) PRINTF_LIKE(2, 3);
/* Reports the runner's latest fault, and returns false. */
bool run_blame(RunSession *session);
/* Hands memory from malloc to the session, and returns it. */
void *run_keep(RunSession *session, void *memory);
/* Zeros for the data of the resource `name`. It fails, with null, past the limit on memory. */
void *run_allocate(RunSession *session, const char *name, uint64_t count, uint64_t size);
/* Where a path of the command line is on disk. */
const char *run_path(RunSession *session, const char *path);
/* Null on failure. */
void *run_read_file(RunSession *session, const char *path, size_t *size);
/* On a console, prints what has been said so far. */
void run_flush(RunSession *session);
/* Returns the last setting of the name, and marks all of them as used; or returns null. */
const RunSetting *settings_find(const RunSettings *settings, const char *name);

/* ---- flags.c ---- */

bool run_parse(RunSession *session, size_t count, char *const *arguments);
/* Reads up to three numbers, as in `4,2` or `8x8`. Those that are missing become `least`. */
bool parse_extent(const char *text, uint32_t least, uint32_t extent[3]);

/* ---- shaders.c ---- */

bool run_load_shaders(RunSession *session);
/* The latter part of that, for `shaders` that have their words. */
bool run_load_programs(RunSession *session);
/* Makes a loaded shader the session's compute, vertex or pixel shader. */
void run_give_stage(RunSession *session, const RunShader *shader);

/* ---- names.c ---- */

/* A module calls a varying `in.var.` or `out.var.` and its semantic. */
const char *without_varying_prefix(const char *name);
const char *variable_name(RunSession *session, const hlspv_run_variable *variable);
/* The path in the source of the vertex input, such as `input.normal`, or null. */
const char *input_path(RunSession *session, const RunShader *shader, uint32_t location);
/* How many channels the source gives the texels of an image; 4 if that is not known. */
uint32_t declared_channels(const RunShader *shader, const char *name);
/* If the text begins with a name of the resource, returns the rest, as `[2].x`; or else null. */
const char *after_resource_name(const RunResource *resource, const char *text);

/* ---- views.c ---- */

/* A hash of the variable's type, whatever its layout. */
uint64_t variable_shape(const hlspv_run_variable *variable);
/* How much of its name is that of the resource. */
size_t viewed_name_length(const hlspv_run_variable *variable);
/* Of two variables of one shader. */
bool variables_share_memory(const hlspv_run_variable *first, const hlspv_run_variable *second);
/* Whether the shader may write it, by any view. */
bool is_memory_written(const RunShader *shader, const hlspv_run_variable *variable);

/* ---- resources.c ---- */

bool run_make_resources(RunSession *session);
bool resource_is_image(const RunResource *resource);
/* An image that is not a texel buffer. */
bool resource_is_picture(const RunResource *resource);
/* The array of no fixed length that ends a type, or null. Its place is added to `offset`. */
const hlspv_run_type *open_array(const hlspv_run_type *type, size_t *offset);
ResourceElements resource_elements(const RunResource *resource);
/* The last --set that gives the whole of the resource, or null. */
const RunSetting *whole_setting(const RunSession *session, const RunResource *resource);
/* The --elements that gives its length or its size, or null. */
const RunSetting *length_setting(const RunSession *session, const RunResource *resource);
/* Allocates the bytes of a resource whose type is set, choosing the length of an open array. */
bool resource_allocate(RunSession *session, RunResource *resource);

/* ---- seeds.c ---- */

bool run_parse_seeds(RunSession *session, const char *text);
/* A number that depends only on the first seed and the resource's name, for choosing its size. */
uint64_t resource_luck(const RunSession *session, const RunResource *resource);
/* Returns false if a specialization constant is to keep its default, as with an even first seed. */
bool constant_seed(RunSession *session, const hlspv_run_variable *variable, uint64_t *bits);
/* Fills an input that no --set gives whole. There must be a seed. */
void resource_seed(const RunSession *session, RunResource *resource);
void seeded_bytes_free(SeededBytes *seeded);

/* ---- textures.c ---- */

/* Gives an image or a target its size and its first texels. */
bool texture_make(RunSession *session, RunResource *resource);
/* Makes `image` from `bytes`, with its mip levels. */
bool texture_upload(RunSession *session, RunResource *resource);
/* Makes `bytes` from `image`. */
void texture_download(RunResource *resource);
/* Encodes the first layer. It returns null on failure. */
void *texture_to_png(RunSession *session, const RunResource *resource, size_t *size);

/* ---- formats.c ---- */

/* How the channels of a texel are packed, from the lowest bit on. */
typedef struct {
    uint32_t vulkan_format;
    hlspv_run_type_kind kind;
    bool is_normalized;
    uint8_t bits[4];
} ChannelLayout;

/* The layout of SPIR-V's Image Format, or null for Unknown. */
const ChannelLayout *channel_layout(uint32_t image_format);
uint32_t channel_count(const ChannelLayout *layout);
uint32_t packed_size(const ChannelLayout *layout);
/* The type of one channel in a resource's `bytes`. */
const hlspv_run_type *channel_type(hlspv_run_type_kind kind, uint32_t size);
/* The VkFormat of `count` scalars of 16, 32 or 64 bits. */
uint32_t plain_format(const hlspv_run_type *scalar, uint32_t count);
/* These are for layouts whose channels have at most 16 bits. The others need no packing. */
void channels_pack(const ChannelLayout *layout, const unsigned char *wide, unsigned char *packed);
void channels_unpack(const ChannelLayout *layout, const unsigned char *packed, unsigned char *wide);

/* ---- png.c ---- */

/* Four bytes to a pixel, row by row. */
typedef struct {
    unsigned char *pixels;
    uint32_t width, height;
} PngPicture;

bool picture_read(RunSession *session, const char *path, PngPicture *picture);
void *picture_encode(RunSession *session, const PngPicture *picture, size_t *size);

/* ---- assign.c ---- */

/* The words of a value, between its commas or spaces. */
StringList split_values(const char *text);
/* Parses a word of the setting, or reports that it is no such scalar. */
bool assign_scalar(RunSession *session, const RunSetting *setting, const char *word,
                   const hlspv_run_type *type, void *bytes);
bool run_assign(RunSession *session);

/* ---- scalars.c ---- */

bool type_is_number(const hlspv_run_type *type);
double number_load(const hlspv_run_type *type, const void *bytes);
/* In bits. */
uint32_t number_width(const hlspv_run_type *type);
/* Stores as many of the bits as fit, and leaves the neighbours of a bit field as they are. */
void number_store_bits(const hlspv_run_type *type, void *bytes, uint64_t bits);
/* For an integer type, the value must be in range. */
void number_store(const hlspv_run_type *type, void *bytes, double value);
bool number_parse(const hlspv_run_type *type, const char *word, void *bytes);
void number_print(String *text, const hlspv_run_type *type, const void *bytes, bool is_json);

/* ---- values.c ---- */

/* How many elements or members a value has that lies in `size` bytes. */
size_t part_count(const hlspv_run_type *type, size_t size);
/* The type of one of them, whose place is added to `offset`. */
const hlspv_run_type *part_at(const hlspv_run_type *type, size_t index, size_t *offset);
/* Calls `visit` for each scalar in the source's order. */
void value_visit(const hlspv_run_type *type, unsigned char *bytes, size_t size,
                 void (*visit)(void *user, const hlspv_run_type *type, unsigned char *bytes),
                 void *user);
/* A scalar of a value. Its key is a hash of the way to it, which no layout changes: of the members'
 * names and the indices, or else of how many scalars come before it. */
typedef struct {
    const hlspv_run_type *type;
    size_t offset;
    uint64_t key;
} KeyedScalar;

typedef struct {
    KeyedScalar *items; /* in the source's order; the caller frees them */
    size_t count;
} KeyedScalars;

KeyedScalars list_scalars(const hlspv_run_type *type, size_t size, bool by_order);
/* Adds the type to a hash, with its layout and its members' names. */
uint64_t hash_add_type(uint64_t hash, const hlspv_run_type *type);
/* Without those of an array of no fixed length. */
size_t scalar_count(const hlspv_run_type *type);
void value_print_json(String *text, const hlspv_run_type *type, const void *bytes, size_t size);
/* Appends text from a shader, without the control characters that a terminal would obey. */
void print_visible(String *text, const char *words, size_t length);

/* ---- faults.c ---- */

/* The line of the site, which does not end in a zero; or null if its file cannot be read. */
const char *source_line(SourceLines *lines, const hlspv_run_site *site, size_t *length);
void source_lines_free(SourceLines *lines);
/* What --allow calls a kind of fault, or null if it cannot be allowed. */
const char *fault_word(hlspv_fault_kind kind);

/* ---- execute.c ---- */

/* Settles the groups and the size that the flags leave open. */
bool run_choose_extents(RunSession *session);
bool run_execute(RunSession *session);

/* ---- report.c ---- */

/* Finds the image of each --image, so that a wrong name is reported before the run. */
bool run_choose_images(RunSession *session);
/* Brings the `bytes` of the images that are written up to date. */
void run_download(RunSession *session);
/* Prints the place of some elements in a row, as `[2]` or `[0..3, 1]`. */
void print_element_index(String *text, const RunResource *resource, size_t first, size_t last);
bool run_report(RunSession *session);
