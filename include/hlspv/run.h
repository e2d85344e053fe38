/* Runs SPIR-V on the CPU, and finds the faults that a GPU hides. docs/running.md is the manual.
 *
 * A runner loads modules as programs, and runs them on memory that the caller owns. Results are the
 * same on every machine and with any number of threads. One runner serves one thread at a time.
 * Where a field holds a Vulkan enumeration, its comment names that. */
#ifndef HLSPV_RUN_H
#define HLSPV_RUN_H

#include "hlspv.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hlspv_runner hlspv_runner;
typedef struct hlspv_program hlspv_program;

/* ---- Faults ---- */

typedef enum {
    HLSPV_FAULT_REFUSED, /* the module or the request is invalid, or uses what is not run */
    HLSPV_FAULT_LIMIT,   /* too many steps, or too much memory */
    HLSPV_FAULT_CANCELLED,
    HLSPV_FAULT_INDEX,      /* an index is out of the bounds of an array, vector or matrix */
    HLSPV_FAULT_OUTSIDE,    /* an access is outside a buffer or an image, as Direct3D allows */
    HLSPV_FAULT_UNSET,      /* an unset value decides a branch, an address or an output */
    HLSPV_FAULT_RACE,       /* two threads reach one word with no barrier between them */
    HLSPV_FAULT_BARRIER,    /* some threads of a group miss a barrier */
    HLSPV_FAULT_DIVISION,   /* an integer is divided by zero */
    HLSPV_FAULT_NON_UNIFORM /* a descriptor's index varies, and is not marked so */
} hlspv_fault_kind;

typedef struct {
    const char *file; /* null if the module has no line information */
    uint32_t line, column;
    uint32_t thread[3]; /* a compute thread's dispatch id, a pixel, or a vertex and its instance */
    int is_vertex;      /* the thread is a vertex shader's */
} hlspv_run_site;

typedef struct {
    hlspv_fault_kind kind;
    const char *message;
    const hlspv_run_site *site;  /* null if no thread is to blame */
    const hlspv_run_site *other; /* the earlier access of a race, or null */
} hlspv_fault;

/* ---- Programs ---- */

typedef enum {
    HLSPV_RUN_BOOL,
    HLSPV_RUN_SIGNED,
    HLSPV_RUN_UNSIGNED,
    HLSPV_RUN_FLOAT,
    HLSPV_RUN_VECTOR,
    HLSPV_RUN_MATRIX, /* its elements are SPIR-V's columns, which are HLSL's rows */
    HLSPV_RUN_ARRAY,
    HLSPV_RUN_STRUCT,
    HLSPV_RUN_ADDRESS
} hlspv_run_type_kind;

typedef struct hlspv_run_member {
    const char *name;
    const struct hlspv_run_type *type;
    uint32_t offset;
} hlspv_run_member;

/* A type as it lies in memory. One that has no layout, as a varying's, is packed tightly. */
typedef struct hlspv_run_type {
    hlspv_run_type_kind kind;
    uint32_t size;   /* in bytes, without the elements of an array of no fixed length */
    uint32_t count;  /* of elements or members; zero for an array of no fixed length */
    uint32_t stride; /* between elements; a vector in a row-major matrix has the matrix's stride */
    const struct hlspv_run_type *element;
    const hlspv_run_member *members;
    uint32_t first_bit, bit_count; /* of a bit field, within its `size` bytes; otherwise zero */
} hlspv_run_type;

typedef enum {
    HLSPV_RUN_UNIFORM_BUFFER,
    HLSPV_RUN_STORAGE_BUFFER,
    HLSPV_RUN_PUSH_CONSTANTS,
    HLSPV_RUN_SAMPLER,
    HLSPV_RUN_SAMPLED_IMAGE, /* a texel buffer too, by its `dimension` */
    HLSPV_RUN_COMBINED_IMAGE,
    HLSPV_RUN_STORAGE_IMAGE,
    HLSPV_RUN_INPUT,
    HLSPV_RUN_OUTPUT,
    HLSPV_RUN_SPECIALIZATION
} hlspv_run_variable_kind;

/* A resource, varying or specialization constant that the entry point uses. */
typedef struct {
    hlspv_run_variable_kind kind;
    const char *name;           /* empty if the module has none */
    const hlspv_run_type *type; /* of a block, a varying or a texel; null for a sampler */
    uint32_t set, binding;
    uint32_t count;    /* of descriptors: 1 if it is no array, and 0 for an array of any length */
    uint32_t location; /* of a varying, or UINT32_MAX for a built-in; a constant's id */
    uint32_t component;
    uint32_t dimension, format; /* of an image: SPIR-V's Dim and Image Format */
    int is_arrayed, is_written;
    uint32_t
        built_in; /* of a varying with no location: SPIR-V's BuiltIn, or 0x7FFFFFFF for a block */
} hlspv_run_variable;

typedef struct {
    uint32_t id;
    uint64_t bits;
} hlspv_specialization;

/* ---- Resources ---- */

/* Texels are packed tightly: each mip level in turn, and within one, layers, slices and rows. */
typedef struct {
    void *texels;
    size_t size;
    uint32_t format;                               /* VkFormat */
    uint32_t width, height, depth, layers, levels; /* each at least 1; a cube has six layers */
} hlspv_run_image;

/* As VkSamplerCreateInfo. */
typedef struct {
    uint32_t mag_filter, min_filter, mipmap_mode, address_modes[3], border_colour;
    int compares;
    uint32_t compare_op;
    float lod_bias, min_lod, max_lod;
} hlspv_run_sampler;

/* What is null reads as a null descriptor does. A texel buffer is an image with one row. */
typedef struct {
    uint32_t set, binding, element;
    void *bytes;
    size_t size;
    const hlspv_run_image *image;
    const hlspv_run_sampler *sampler;
} hlspv_run_descriptor;

/* Memory that a shader can reach by its address. */
typedef struct {
    uint64_t address;
    void *bytes;
    size_t size;
} hlspv_run_region;

/* One value that the traced thread gave a variable. `bytes` are laid out as `type` says. */
typedef struct {
    hlspv_run_site site;
    const char *name;
    const hlspv_run_type *type;
    const void *bytes;
} hlspv_run_assignment;

/* A kind of result that Vulkan leaves open. An output that changes when those are disturbed depends
 * on one. */
typedef enum {
    HLSPV_NOISE_NONE,
    HLSPV_NOISE_ROUNDING, /* an inexact float moves by up to 1 + seed % 16 in its last place */
    /* With the rest, such a result becomes a number that the seed chooses. */
    HLSPV_NOISE_NOT_FINITE, /* a NaN or an infinity that is computed; and -0 becomes 0 */
    HLSPV_NOISE_UNSET,
    HLSPV_NOISE_INDEX,
    HLSPV_NOISE_DIVISION,
    HLSPV_NOISE_CLAMP /* the lower bound is above the upper */
} hlspv_noise_kind;

/* What a run works on. All zeros is no resource, every check, and the default of each limit. */
typedef struct {
    const hlspv_run_descriptor *descriptors;
    size_t descriptor_count;
    const hlspv_run_region *regions;
    size_t region_count;
    const void *push_constants;
    size_t push_constant_size;

    uint32_t wave_size;    /* a power of two from 4 to 128; the default is 32 */
    uint32_t thread_count; /* of the host */
    uint32_t allowed;      /* the bit `1 << kind` lets the shader go on past a fault of that kind */
    uint64_t most_steps;   /* instructions of one wave */
    uint64_t most_bytes;   /* of the runner's own memory */

    /* Null, or a counter for each block of the program, to which each wave that enters it adds one.
     * Such a run has one program, and takes one thread of the host. */
    uint64_t *block_entries;
    hlspv_noise_kind noise; /* acts only after hlspv_runner_expect_noise */
    uint32_t noise_seed;

    /* Each callback may be null, and is called on the caller's thread, in a fixed order. */
    void *user;
    void (*print)(void *user, const hlspv_run_site *site, const char *text);
    void (*trace)(void *user, const hlspv_run_assignment *assignment);
    uint32_t traced_thread[3];
    int (*progress)(void *user, uint64_t done, uint64_t total); /* nonzero cancels the run */
} hlspv_run_state;

/* ---- Drawing ---- */

typedef struct {
    uint32_t location, format; /* VkFormat */
    const void *bytes;         /* from the first vertex's value on */
    size_t size, stride;
    int is_per_instance;
} hlspv_run_attribute;

/* Receives an output of the vertex shader: a value of its type for each vertex of each instance in
 * turn, as far as there is room. What the shader leaves unset is zero. */
typedef struct {
    const hlspv_run_variable *variable;
    void *bytes;
    size_t size;
} hlspv_run_capture;

typedef struct {
    /* Null to cover the area with the pixel shader alone. The first three elements of any
     * attributes are then its inputs at the top left, and at twice the width and the height from
     * there. */
    const hlspv_program *vertex;
    const hlspv_program *pixel; /* may be null */
    const hlspv_run_attribute *attributes;
    size_t attribute_count;
    uint32_t topology; /* VkPrimitiveTopology */
    uint32_t vertex_count, first_vertex, instance_count, first_instance;
    const hlspv_run_image *targets[8], *depth; /* each may be null */
    uint32_t depth_compare;                    /* VkCompareOp */
    int writes_depth, is_front_clockwise;
    float viewport[6];      /* as VkViewport */
    uint32_t width, height; /* of the area that is drawn */
    float corner_depths[3]; /* at those three places, if there is no vertex shader */
    float cover_w;          /* the clip-space w of that surface; 0 stands for 1 */
    uint32_t cover_primitive;
    int is_cover_back;
    const hlspv_run_capture *captures;
    size_t capture_count;
} hlspv_run_draw;

/* ---- The runner ---- */

/* Null if there is no memory. Destroying it frees its programs and faults. */
HLSPV_API hlspv_runner *hlspv_runner_create(void);
HLSPV_API void hlspv_runner_destroy(hlspv_runner *runner);

/* Loads an entry point, or with a null name the module's only one. The words are copied. The result
 * is null, and there is a fault, if the module is damaged or uses what the runner does not run. */
HLSPV_API const hlspv_program *hlspv_runner_load(hlspv_runner *runner, const uint32_t *words,
                                                 size_t word_count, const char *entry,
                                                 const hlspv_specialization *constants,
                                                 size_t constant_count);
/* The programs that are loaded from now on heed a state's `noise`, and are slower for it. */
HLSPV_API void hlspv_runner_expect_noise(hlspv_runner *runner);
/* The blocks of the functions that the entry point reaches, and the steps in one of them. An
 * instruction takes about one step. */
HLSPV_API uint32_t hlspv_program_block_count(const hlspv_program *program);
HLSPV_API uint32_t hlspv_program_block_size(const hlspv_program *program, uint32_t block);
/* SPIR-V's Execution Model. */
HLSPV_API uint32_t hlspv_program_model(const hlspv_program *program);
/* The threads of a compute shader's group, along each axis. */
HLSPV_API void hlspv_program_group_size(const hlspv_program *program, uint32_t size[3]);
/* Null past the last. */
HLSPV_API const hlspv_run_variable *hlspv_program_variable_at(const hlspv_program *program,
                                                              size_t index);

/* These stop at the first fault that is not allowed, and return it; null means success. */
HLSPV_API const hlspv_fault *hlspv_runner_dispatch(hlspv_runner *runner,
                                                   const hlspv_program *program,
                                                   const hlspv_run_state *state, uint32_t x,
                                                   uint32_t y, uint32_t z);
HLSPV_API const hlspv_fault *hlspv_runner_draw(hlspv_runner *runner, const hlspv_run_draw *draw,
                                               const hlspv_run_state *state);
/* The fault of the latest load or run, or null. It lives until the next. */
HLSPV_API const hlspv_fault *hlspv_runner_fault(const hlspv_runner *runner);

#ifdef __cplusplus
}
#endif

#endif
