/* A module that the runner loads and runs on small resources, each in an allocation of its own.
 * The header's word for the generator, which means nothing to the runner, chooses the settings.
 * A module with the entry points VS and PS is drawn with both. */
#include "../unit/random.h"
#include "base/common.h"
#include "load.h"
#include "runner/image/texel.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DESCRIPTORS = 64,
    MOST_BLOCKS = 128,
    MOST_ATTRIBUTES = 8,
    SIDE = 4,
    TRIANGLE_LIST = 3,
    TOPOLOGY_COUNT = 6,
};

typedef struct {
    uint64_t random;
    uint64_t digest; /* of all that the run gave */
    hlspv_run_region blocks[MOST_BLOCKS];
    hlspv_run_image images[MOST_BLOCKS];
    hlspv_run_descriptor descriptors[MOST_DESCRIPTORS];
    hlspv_run_sampler samplers[MOST_DESCRIPTORS];
    hlspv_run_attribute attributes[MOST_ATTRIBUTES];
    const hlspv_program *pixel; /* that follows a vertex shader, or null */
    uint32_t block_count, descriptor_count, attribute_count;
} Bench;

static void digest(Bench *b, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        b->digest = (b->digest ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3U;
}

/* Its words are small integers, which make good indices, and floats near to them. */
static void *new_block(Bench *b, size_t size)
{
    static const uint32_t words[] = {0, 0, 0, 1, 2, 5, 0x3F000000, 0x3F800000, 0xBF800000, ~0U};
    uint8_t *bytes = calloc(size, 1);
    expect(bytes && b->block_count < MOST_BLOCKS, "there is memory");
    for (size_t at = 0; at + 4 <= size; at += 4)
        memcpy(bytes + at, &words[below(&b->random, COUNT_OF(words))], 4);
    b->blocks[b->block_count] = (hlspv_run_region){(uint64_t)b->block_count << 32, bytes, size};
    b->block_count++;
    return bytes;
}

static const hlspv_run_image *new_image(Bench *b, hlspv_run_image shape)
{
    hlspv_run_image *image = &b->images[b->block_count];
    *image = shape;
    image->size = image_size(image);
    image->texels = new_block(b, image->size);
    return image;
}

static uint32_t format_for(const hlspv_run_type *type)
{
    while (type && type->kind == HLSPV_RUN_VECTOR)
        type = type->element;
    return !type || type->kind == HLSPV_RUN_FLOAT ? TEXEL_R32G32B32A32_SFLOAT
           : type->kind == HLSPV_RUN_SIGNED       ? TEXEL_R32_SINT
                                                  : TEXEL_R32_UINT;
}

/* Mostly one that suits the type. */
static uint32_t some_format(Bench *b, const hlspv_run_type *type)
{
    static const uint32_t all[] = {
#define TEXEL(name, ...) TEXEL_##name,
#include "runner/image/formats.def"
#undef TEXEL
    };
    return below(&b->random, 3) ? format_for(type) : all[below(&b->random, COUNT_OF(all))];
}

static const hlspv_run_image *image_for(Bench *b, const hlspv_run_variable *variable)
{
    bool is_row = variable->dimension == SpvDim1D || variable->dimension == SpvDimBuffer;
    uint32_t faces = variable->dimension == SpvDimCube ? 6 : 1;
    return new_image(b, (hlspv_run_image){
                            .format = some_format(b, variable->type),
                            .width = SIDE,
                            .height = is_row ? 1 : SIDE,
                            .depth = variable->dimension == SpvDim3D ? 2 : 1,
                            .layers = faces * (variable->is_arrayed ? 2 : 1),
                            .levels = variable->dimension == SpvDimBuffer ? 1 : 2,
                        });
}

static const hlspv_run_sampler *new_sampler(Bench *b)
{
    hlspv_run_sampler *sampler = &b->samplers[b->descriptor_count];
    *sampler = (hlspv_run_sampler){.max_lod = 1000};
    sampler->mag_filter = sampler->min_filter = below(&b->random, 2);
    sampler->mipmap_mode = below(&b->random, 2);
    for (int i = 0; i < 3; i++)
        sampler->address_modes[i] = below(&b->random, 5);
    sampler->border_colour = below(&b->random, 6);
    sampler->compare_op = below(&b->random, 8);
    sampler->compares = sampler->compare_op != 0;
    return sampler;
}

static void add_descriptor(Bench *b, const hlspv_run_variable *variable, uint32_t element)
{
    hlspv_run_descriptor descriptor = {
        .set = variable->set, .binding = variable->binding, .element = element};
    hlspv_run_variable_kind kind = variable->kind;
    if (b->descriptor_count == MOST_DESCRIPTORS)
        return;
    if (kind == HLSPV_RUN_SAMPLER || kind == HLSPV_RUN_COMBINED_IMAGE)
        descriptor.sampler = new_sampler(b);
    if (kind == HLSPV_RUN_UNIFORM_BUFFER || kind == HLSPV_RUN_STORAGE_BUFFER) {
        descriptor.size = below(&b->random, 4) ? 1024 : 1 + below(&b->random, 64);
        descriptor.bytes = new_block(b, descriptor.size);
    } else if (kind != HLSPV_RUN_SAMPLER) {
        descriptor.image = image_for(b, variable);
    }
    b->descriptors[b->descriptor_count++] = descriptor;
}

static void add_attribute(Bench *b, const hlspv_run_variable *variable)
{
    if (b->attribute_count < MOST_ATTRIBUTES && variable->location != UINT32_MAX)
        b->attributes[b->attribute_count++] = (hlspv_run_attribute){
            variable->location, format_for(variable->type), new_block(b, 80), 80, 16, false};
}

static void bind_variables(Bench *b, const hlspv_program *program)
{
    const hlspv_run_variable *variable;
    for (size_t i = 0; (variable = hlspv_program_variable_at(program, i)); i++) {
        if (variable->kind == HLSPV_RUN_INPUT) {
            add_attribute(b, variable);
        } else if (variable->kind < HLSPV_RUN_INPUT && variable->kind != HLSPV_RUN_PUSH_CONSTANTS) {
            for (uint32_t element = 0; element < (variable->count == 1 ? 1U : 2U); element++)
                add_descriptor(b, variable, element);
        }
    }
}

static void print(void *user, const hlspv_run_site *site, const char *text)
{
    digest(user, site->thread, sizeof site->thread);
    digest(user, text, strlen(text));
}

static void trace(void *user, const hlspv_run_assignment *assignment)
{
    read_text(assignment->name);
    digest(user, assignment->bytes, assignment->type->size);
}

static const hlspv_fault *draw(Bench *b, hlspv_runner *runner, const hlspv_program *program,
                               const hlspv_run_state *state)
{
    hlspv_run_draw request = {.attributes = b->attributes,
                              .attribute_count = b->attribute_count,
                              .topology = below(&b->random, 2) ? TRIANGLE_LIST
                                                               : below(&b->random, TOPOLOGY_COUNT),
                              .vertex_count = 6,
                              .instance_count = 2,
                              .pixel = b->pixel,
                              .writes_depth = true,
                              .viewport = {0, 0, SIDE, SIDE, 0, 1},
                              .width = SIDE - 1,
                              .height = SIDE - 1};
    request.depth_compare = below(&b->random, 2) ? 7 : below(&b->random, 8); /* 7 always passes */
    bool is_vertex = hlspv_program_model(program) == SpvExecutionModelVertex;
    *(is_vertex ? &request.vertex : &request.pixel) = program;
    hlspv_run_image shape = {NULL, 0, some_format(b, NULL), SIDE - 1, SIDE - 1, 1, 1, 1};
    request.targets[0] = new_image(b, shape);
    shape.format = TEXEL_D32_SFLOAT;
    request.depth = new_image(b, shape);
    return hlspv_runner_draw(runner, &request, state);
}

/* Returns a digest of what the shader wrote and printed, or of the fault that stopped it. */
static uint64_t run(hlspv_runner *runner, const hlspv_program *program, const hlspv_program *pixel,
                    uint32_t settings, uint32_t thread_count)
{
    Bench bench = {.random = settings, .pixel = pixel}, *b = &bench;
    bind_variables(b, program);
    if (pixel)
        bind_variables(b, pixel);
    hlspv_run_state state = {.descriptors = b->descriptors,
                             .descriptor_count = b->descriptor_count,
                             .regions = b->blocks,
                             .region_count = b->block_count,
                             .push_constants = new_block(b, 32),
                             .push_constant_size = 32,
                             .thread_count = thread_count,
                             .most_steps = 2000,
                             .most_bytes = 1 << 24,
                             .user = b,
                             .print = print};
    state.wave_size = 4U << below(&b->random, 6);
    state.allowed = below(&b->random, 2) ? ~0U : below(&b->random, 1 << 10);
    state.trace = below(&b->random, 2) ? trace : NULL;
    const hlspv_fault *fault = hlspv_program_model(program) == SpvExecutionModelGLCompute
                                   ? hlspv_runner_dispatch(runner, program, &state, 2, 1, 1)
                                   : draw(b, runner, program, &state);
    if (fault) {
        read_fault(fault);
        digest(b, fault->message, strlen(fault->message));
    }
    for (uint32_t i = 0; i < b->block_count; i++) {
        if (!fault)
            digest(b, b->blocks[i].bytes, b->blocks[i].size);
        free(b->blocks[i].bytes);
    }
    return b->digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    hlspv_runner *runner = hlspv_runner_create();
    const hlspv_program *program = load_module(runner, data, size, NULL), *pixel = NULL;
    if (!program) {
        pixel = load_module(runner, data, size, "PS");
        program = pixel ? load_module(runner, data, size, "VS") : NULL;
    }
    if (program) {
        uint32_t settings;
        memcpy(&settings, data + 2 * sizeof settings, sizeof settings);
        uint64_t alone = run(runner, program, pixel, settings, 1);
        if (settings % 4 == 0)
            expect(run(runner, program, pixel, settings, 2) == alone, "threads change no result");
    }
    hlspv_runner_destroy(runner);
    /* libFuzzer keeps no input that gives -1, so its corpus holds only modules that run. */
    return program ? 0 : -1;
}
