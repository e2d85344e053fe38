/* The commands that describe a pipeline, and the two that run one. */
#include "vkrun.h"

#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

enum { MOST_CONSTANTS = 1024 };

static void print_site(const char *role, const hlspv_run_site *site)
{
    if (site)
        fprintf(stderr, "%s %s:%u, thread %u %u %u\n", role, site->file ? site->file : "(no file)",
                site->line, site->thread[0], site->thread[1], site->thread[2]);
}

static void stop_at(const hlspv_fault *fault)
{
    if (!fault)
        return;
    fprintf(stderr, "vkrun_cpu: %s: %s\n", fault->kind == HLSPV_FAULT_REFUSED ? "refused" : "fault",
            fault->message);
    print_site("at", fault->site);
    print_site("after", fault->other);
    _Exit(1);
}

/* pipeline: starts a description, which `compute` or `graphics` ends */
void play_pipeline(ScriptPlayer *p)
{
    ScriptPipeline *pipeline = &p->pipeline;
    pipeline->compute = NULL;
    pipeline->draw = (hlspv_run_draw){.attributes = pipeline->attributes};
    pipeline->descriptor_count = pipeline->target_count = pipeline->viewport_count = 0;
    memset(pipeline->streams, 0, sizeof pipeline->streams);
    memset(pipeline->push_constants, 0, sizeof pipeline->push_constants);
}

/* shader STAGE FILE ENTRY COUNT (CONSTANT_ID DATA)... */
void play_shader(ScriptPlayer *p)
{
    uint32_t stage = next_number(p);
    ScriptData code = read_file(next_word(p));
    const char *entry = next_word(p);
    hlspv_specialization constants[MOST_CONSTANTS] = {0};
    size_t count = below(next_number(p), MOST_CONSTANTS + 1);
    for (size_t i = 0; i < count; i++) {
        constants[i].id = next_number(p);
        next_data_into(p, &constants[i].bits, sizeof constants[i].bits);
    }
    const hlspv_program *program = hlspv_runner_load(p->runner, (const void *)code.bytes,
                                                     code.size / 4, entry, constants, count);
    free(code.bytes);
    if (!program)
        stop_at(hlspv_runner_fault(p->runner));
    switch (stage) {
    case VK_SHADER_STAGE_COMPUTE_BIT: p->pipeline.compute = program; break;
    case VK_SHADER_STAGE_VERTEX_BIT: p->pipeline.draw.vertex = program; break;
    case VK_SHADER_STAGE_FRAGMENT_BIT: p->pipeline.draw.pixel = program; break;
    default: refuse("tessellation or geometry shaders");
    }
}

static void point_at(hlspv_run_descriptor *descriptor, uint32_t type, const ScriptObject *resource)
{
    if (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) {
        descriptor->bytes = resource->memory.bytes;
        descriptor->size = resource->view_size;
    } else if (resource->image.texels) {
        descriptor->image = &resource->image;
    }
}

/* bind SET BINDING DESCRIPTOR_TYPE IMAGE_VIEW_TYPE COUNT (RESOURCE SAMPLER)...
 * The runner takes the view's type from the shader. */
void play_bind(ScriptPlayer *p)
{
    ScriptPipeline *pipeline = &p->pipeline;
    uint32_t set = next_number(p);
    uint32_t binding = next_number(p);
    uint32_t type = next_number(p);
    next_number(p);
    uint32_t count = next_number(p);
    for (uint32_t i = 0; i < count; i++) {
        hlspv_run_descriptor *descriptor =
            &pipeline->descriptors[below(pipeline->descriptor_count++, MOST_DESCRIPTORS)];
        *descriptor = (hlspv_run_descriptor){.set = set, .binding = binding, .element = i};
        point_at(descriptor, type, next_object(p));
        const ScriptObject *sampler = next_object(p);
        if (sampler->kind == OBJECT_SAMPLER)
            descriptor->sampler = &sampler->sampler;
    }
}

/* push DATA */
void play_push(ScriptPlayer *p)
{
    next_data_into(p, p->pipeline.push_constants, PUSH_CONSTANT_BYTES);
}

/* stream SLOT BUFFER STRIDE */
void play_stream(ScriptPlayer *p)
{
    ScriptStream *stream = &p->pipeline.streams[below(next_number(p), MOST_STREAMS)];
    stream->buffer = next_object(p);
    stream->stride = next_number(p);
}

/* attribute LOCATION SLOT FORMAT OFFSET: after the stream of its slot */
void play_attribute(ScriptPlayer *p)
{
    ScriptPipeline *pipeline = &p->pipeline;
    hlspv_run_attribute *attribute =
        &pipeline->attributes[below(pipeline->draw.attribute_count++, MOST_ATTRIBUTES)];
    *attribute = (hlspv_run_attribute){.location = next_number(p)};
    const ScriptStream *stream = &pipeline->streams[below(next_number(p), MOST_STREAMS)];
    attribute->format = next_number(p);
    attribute->stride = stream->stride;
    uint32_t offset = next_number(p);
    if (stream->buffer && offset < stream->buffer->memory.size) {
        attribute->bytes = stream->buffer->memory.bytes + offset;
        attribute->size = stream->buffer->memory.size - offset;
    }
}

static const hlspv_run_image *next_attachment(ScriptPlayer *p)
{
    const ScriptObject *object = next_object(p);
    return object->kind == OBJECT_IMAGE ? &object->image : NULL;
}

/* target IMAGE: the next colour attachment; object 0 leaves a gap */
void play_target(ScriptPlayer *p)
{
    size_t slot = below(p->pipeline.target_count++, MOST_TARGETS);
    p->pipeline.draw.targets[slot] = next_attachment(p);
}

/* depth IMAGE COMPARE_OP HAS_BOUNDS MIN MAX */
void play_depth(ScriptPlayer *p)
{
    hlspv_run_draw *draw = &p->pipeline.draw;
    draw->depth = next_attachment(p);
    draw->depth_compare = next_number(p);
    draw->writes_depth = true;
    if (next_number(p))
        refuse("the test of depth bounds");
    next_float(p);
    next_float(p);
}

/* viewport X Y WIDTH HEIGHT
 * Only the first counts, since the runner refuses a shader that chooses another. */
void play_viewport(ScriptPlayer *p)
{
    float viewport[6] = {[5] = 1};
    for (int i = 0; i < 4; i++)
        viewport[i] = next_float(p);
    if (p->pipeline.viewport_count++ == 0)
        memcpy(p->pipeline.draw.viewport, viewport, sizeof viewport);
}

/* compute */
void play_compute(ScriptPlayer *p)
{
    if (!p->pipeline.compute)
        die("the pipeline has no compute shader");
}

/* graphics TOPOLOGY PATCH_POINTS FRONT_FACE SAMPLES SAMPLE_MASK WIDTH HEIGHT LAYERS */
void play_graphics(ScriptPlayer *p)
{
    hlspv_run_draw *draw = &p->pipeline.draw;
    draw->topology = next_number(p);
    if (next_number(p))
        refuse("tessellation");
    draw->is_front_clockwise = next_number(p) == VK_FRONT_FACE_CLOCKWISE;
    if (next_number(p) != 1)
        refuse("multisampling");
    if (!(next_number(p) & 1))
        refuse("a sample mask");
    draw->width = next_number(p);
    draw->height = next_number(p);
    next_number(p);
}

static hlspv_run_state bound_state(const ScriptPlayer *p)
{
    hlspv_run_state state = p->settings;
    state.descriptors = p->pipeline.descriptors;
    state.descriptor_count = p->pipeline.descriptor_count;
    state.push_constants = p->pipeline.push_constants;
    state.push_constant_size = PUSH_CONSTANT_BYTES;
    return state;
}

/* dispatch X Y Z */
void play_dispatch(ScriptPlayer *p)
{
    uint32_t x = next_number(p);
    uint32_t y = next_number(p);
    uint32_t z = next_number(p);
    hlspv_run_state state = bound_state(p);
    play_compute(p);
    stop_at(hlspv_runner_dispatch(p->runner, p->pipeline.compute, &state, x, y, z));
}

/* draw VERTICES INSTANCES */
void play_draw(ScriptPlayer *p)
{
    hlspv_run_draw *draw = &p->pipeline.draw;
    draw->vertex_count = next_number(p);
    draw->instance_count = next_number(p);
    hlspv_run_state state = bound_state(p);
    stop_at(hlspv_runner_draw(p->runner, draw, &state));
}
