/* Fetches and shades vertices, and assembles them into primitives. */
#include "runner/draw/drawing.h"

#include "base/byte_order.h"

#include <string.h>

/* In the order of VkPrimitiveTopology. */
typedef enum {
    TOPOLOGY_POINTS,
    TOPOLOGY_LINES,
    TOPOLOGY_LINE_STRIP,
    TOPOLOGY_TRIANGLES,
    TOPOLOGY_TRIANGLE_STRIP,
    TOPOLOGY_TRIANGLE_FAN,
    TOPOLOGY_COUNT
} DrawTopology;

/* The vertices of one primitive, and how many more each further one takes. */
static const struct {
    uint32_t size, step;
} TOPOLOGIES[TOPOLOGY_COUNT] = {{1, 1}, {2, 2}, {2, 1}, {3, 3}, {3, 1}, {3, 1}};

/* ---- Fetching ---- */

static const hlspv_run_attribute *attribute_at(const hlspv_run_draw *request, uint32_t location)
{
    const hlspv_run_attribute *attribute = NULL;
    for (size_t i = 0; i < request->attribute_count; i++) {
        if (request->attributes[i].location == location)
            attribute = &request->attributes[i];
    }
    return attribute;
}

static bool find_attribute(Drawing *drawing, const SignatureScalar *input)
{
    uint32_t location = input->slot / 4;
    const hlspv_run_attribute *attribute = attribute_at(drawing->request, location);
    drawing->attributes[location] = attribute;
    if (attribute && texel_format(attribute->format))
        return true;
    fault_raise(drawing->record, HLSPV_FAULT_REFUSED, NULL, NULL,
                "the vertex input '%s' at location %u has %s", signature_name(input), location,
                attribute ? "a format that is not run" : "no attribute");
    return false;
}

/* Null if the element is not wholly within the attribute's bytes. */
static const void *attribute_element(const hlspv_run_attribute *attribute, size_t size,
                                     uint32_t index)
{
    if (!attribute->bytes || attribute->size < size ||
        (attribute->stride && index > (attribute->size - size) / attribute->stride))
        return NULL;
    return (const unsigned char *)attribute->bytes + index * attribute->stride;
}

/* Null bytes are zeros. */
static uint64_t decode_attribute(const TexelFormat *format, const void *bytes,
                                 const SignatureScalar *input)
{
    static const unsigned char zeros[sizeof(Texel)] = {0};
    Texel texel = texel_decode(format, bytes ? bytes : zeros);
    Scalar value = {format_of(format_class(input->format), 32), texel.bits[input->slot % 4]};
    return value.format == input->format ? value.bits : scalar_convert(value, input->format).bits;
}

static bool fetch_attribute(const Drawing *drawing, const SignatureScalar *input, uint32_t lane)
{
    const Wave *wave = drawing->vertex.wave;
    const hlspv_run_attribute *attribute = drawing->attributes[input->slot / 4];
    const TexelFormat *format = texel_format(attribute->format);
    uint32_t index = wave->threads[lane][attribute->is_per_instance ? 1 : 0];
    const void *bytes = attribute_element(attribute, format->size, index);
    if (!bytes && !machine_allows(wave->machine, HLSPV_FAULT_OUTSIDE)) {
        hlspv_run_site site = signature_site(wave->machine->program, NULL, wave->threads[lane]);
        fault_raise(drawing->record, HLSPV_FAULT_OUTSIDE, &site, NULL,
                    "element %u of the vertex input '%s' at location %u is past its buffer's end; "
                    "Direct3D would read zeros",
                    index, signature_name(input), attribute->location);
        return false;
    }
    signature_put(wave, input, lane, decode_attribute(format, bytes, input));
    return true;
}

static uint32_t vertex_built_in(const Drawing *drawing, uint32_t slot, uint32_t lane)
{
    const Wave *wave = drawing->vertex.wave;
    switch (slot) {
    case SLOT_VERTEX: return wave->threads[lane][0];
    case SLOT_INSTANCE: return wave->threads[lane][1];
    case SLOT_FIRST_VERTEX: return drawing->request->first_vertex;
    case SLOT_FIRST_INSTANCE: return drawing->request->first_instance;
    default: return 0;
    }
}

/* ---- Shading ---- */

static bool shade_vertices(const Drawing *drawing, uint32_t instance, uint32_t first,
                           uint32_t count)
{
    const DrawStage *stage = &drawing->vertex;
    Wave *wave = stage->wave;
    wave_start(wave, lanes_below(count), NO_LANES);
    for (uint32_t lane = 0; lane < count; lane++) {
        wave->threads[lane][0] = drawing->request->first_vertex + first + lane;
        wave->threads[lane][1] = drawing->request->first_instance + instance;
        for (uint32_t i = 0; i < stage->inputs.count; i++) {
            const SignatureScalar *input = &stage->inputs.scalars[i];
            if (input->slot >= SLOT_POSITION)
                signature_put(wave, input, lane, vertex_built_in(drawing, input->slot, lane));
            else if (!fetch_attribute(drawing, input, lane))
                return false;
        }
    }
    return wave_run(wave) == WAVE_ENDED;
}

/* The rasterizer itself uses the built-in outputs. GLSL declares them all in one block, whether the
 * shader writes them or not, so of a block's members only the position must be set. */
static bool require_built_ins(const Drawing *drawing, uint32_t count)
{
    const DrawStage *stage = &drawing->vertex;
    for (uint32_t i = 0; i < stage->outputs.count; i++) {
        const SignatureScalar *output = &stage->outputs.scalars[i];
        bool is_position = output->slot / 4 == SLOT_POSITION / 4;
        bool is_used = output->slot == SLOT_POINT_SIZE
                           ? drawing->request->topology == TOPOLOGY_POINTS
                           : output->slot >= SLOT_POSITION;
        if ((is_position || (is_used && !output->is_member)) &&
            !signature_require_set(stage->wave, output, lanes_below(count),
                                   is_position ? "the position" : "the rasterizer"))
            return false;
    }
    return true;
}

static void keep_vertex(const DrawStage *stage, uint32_t lane, ShadedVertex *vertex)
{
    memcpy(vertex->thread, stage->wave->threads[lane], sizeof vertex->thread);
    for (uint32_t i = 0; i < stage->outputs.count; i++) {
        const SignatureScalar *output = &stage->outputs.scalars[i];
        LaneMask unset = wave_unset_lanes(stage->wave, output->row, signature_rows(output));
        bool is_set = !lanes_have(unset, lane);
        vertex->is_set[output->slot] = is_set;
        vertex->bits[output->slot] = is_set ? signature_get(stage->wave, output, lane) : 0;
    }
}

/* A varying is packed tightly, so its scalars follow one another. */
static void capture_output(const Drawing *drawing, const hlspv_run_capture *capture, uint32_t lane)
{
    const DrawStage *stage = &drawing->vertex;
    uint64_t at = (drawing->done + lane) * capture->variable->type->size;
    for (uint32_t i = 0; i < stage->outputs.count; i++) {
        const SignatureScalar *output = &stage->outputs.scalars[i];
        uint32_t size = format_width(output->format) / 8;
        if (&output->variable->description != capture->variable || at + size > capture->size)
            continue;
        uint64_t bits = signature_get(stage->wave, output, lane);
        store_le((unsigned char *)capture->bytes + at, size, bits);
        at += size;
    }
}

/* ---- Assembling ---- */

/* Where a vertex is kept until its last primitive is drawn. A fan needs its first to the end. */
static ShadedVertex *place_of_vertex(Drawing *drawing, uint32_t index)
{
    bool is_rim = drawing->request->topology == TOPOLOGY_TRIANGLE_FAN && index > 0;
    return &drawing->vertices[is_rim ? 1 + index % 2 : index % 3];
}

/* Draws the primitive that a vertex completes, if there is one. */
static bool assemble(Drawing *drawing, uint32_t last)
{
    uint32_t topology = drawing->request->topology;
    uint32_t size = TOPOLOGIES[topology].size, step = TOPOLOGIES[topology].step;
    uint32_t first = last + 1 - size;
    if (last + 1 < size || first % step)
        return true;

    uint32_t indices[3] = {first, size > 1 ? first + 1 : first, size > 2 ? last : first};
    if (topology == TOPOLOGY_TRIANGLE_FAN)
        memcpy(indices, (uint32_t[]){first + 1, last, 0}, sizeof indices);
    else if (topology == TOPOLOGY_TRIANGLE_STRIP && first % 2) /* so that all face the same way */
        memcpy(indices, (uint32_t[]){first, last, first + 1}, sizeof indices);

    drawing->primitive = (DrawnPrimitive){.vertex_count = size, .index = first / step};
    for (int i = 0; i < 3; i++)
        drawing->primitive.vertices[i] = place_of_vertex(drawing, indices[i]);
    return draw_primitive(drawing);
}

static bool draw_wave(Drawing *drawing, uint32_t instance, uint32_t first, uint32_t count)
{
    if (!drawing_tick(drawing) || !shade_vertices(drawing, instance, first, count))
        return false;
    for (size_t i = 0; i < drawing->request->capture_count; i++) {
        for (uint32_t lane = 0; lane < count; lane++)
            capture_output(drawing, &drawing->request->captures[i], lane);
    }
    bool is_rasterized = drawing->pixel.machine || drawing->depth.format;
    if (is_rasterized && !require_built_ins(drawing, count))
        return false;
    for (uint32_t lane = 0; is_rasterized && lane < count; lane++) {
        keep_vertex(&drawing->vertex, lane, place_of_vertex(drawing, first + lane));
        if (!assemble(drawing, first + lane))
            return false;
    }
    drawing->done += count;
    return true;
}

/* One more than the highest of some slots that the vertex shader has an output for. */
static uint32_t count_outputs(const Drawing *drawing, uint32_t first_slot, uint32_t most)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < drawing->vertex.outputs.count; i++) {
        uint32_t index = drawing->vertex.outputs.scalars[i].slot - first_slot;
        count = index < most ? MAX(count, index + 1) : count;
    }
    return count;
}

static bool set_up_vertices(Drawing *drawing)
{
    if (drawing->request->topology >= TOPOLOGY_COUNT) {
        fault_raise(drawing->record, HLSPV_FAULT_REFUSED, NULL, NULL,
                    "topology %u is not run: patches and adjacency need other stages",
                    drawing->request->topology);
        return false;
    }
    drawing->clip_count = count_outputs(drawing, SLOT_CLIP_DISTANCE, MOST_DISTANCES);
    drawing->cull_count = count_outputs(drawing, SLOT_CULL_DISTANCE, MOST_DISTANCES);
    /* The layer is zero unless the shader says otherwise. */
    for (int i = 0; i < 3; i++)
        drawing->vertices[i].is_set[SLOT_LAYER] = true;

    const StageSignature *inputs = &drawing->vertex.inputs;
    for (uint32_t i = 0; i < inputs->count; i++) {
        if (inputs->scalars[i].slot < SLOT_POSITION &&
            !find_attribute(drawing, &inputs->scalars[i]))
            return false;
    }
    return true;
}

bool draw_vertices(Drawing *drawing)
{
    const hlspv_run_draw *request = drawing->request;
    if (!set_up_vertices(drawing))
        return false;
    drawing->total = (uint64_t)request->vertex_count * request->instance_count;
    while (drawing->done < drawing->total) {
        uint32_t instance = (uint32_t)(drawing->done / request->vertex_count);
        uint32_t first = (uint32_t)(drawing->done % request->vertex_count);
        uint32_t count = MIN(drawing->vertex.wave->lane_count, request->vertex_count - first);
        if (!draw_wave(drawing, instance, first, count))
            return false;
    }
    return true;
}

static const float CORNERS[3][4] = {{0, 0, 0, 1}, {2, 0, 0, 1}, {0, 2, 0, 1}};

/* With no attribute, a float input runs from 0 to 1 across the area in its first component, and
 * down it in its second. Its fourth is 1, so that a colour is opaque, and all else is 0. */
static uint64_t input_at_corner(const Drawing *drawing, const SignatureScalar *input,
                                uint32_t corner)
{
    const hlspv_run_attribute *attribute = attribute_at(drawing->request, input->slot / 4);
    const TexelFormat *format = attribute ? texel_format(attribute->format) : NULL;
    if (format && signature_rows(input) == 1)
        return decode_attribute(format, attribute_element(attribute, format->size, corner), input);
    if (format_class(input->format) != CLASS_FLOAT)
        return 0;
    return scalar_from_real(input->format, CORNERS[corner][input->index % 4]).bits;
}

bool draw_cover(Drawing *drawing)
{
    const StageSignature *inputs = &drawing->pixel.inputs;
    const hlspv_run_draw *request = drawing->request;
    float w = request->cover_w > 0 ? request->cover_w : 1;
    drawing->primitive.vertex_count = 3;
    drawing->primitive.index = request->cover_primitive;
    drawing->total = request->height;
    for (uint32_t corner = 0; corner < 3; corner++) {
        ShadedVertex *vertex = &drawing->vertices[corner];
        const float *values = CORNERS[corner];
        drawing->primitive.vertices[corner] = vertex;
        for (uint32_t slot = 0; slot < CARRIED_SLOT_COUNT; slot++)
            vertex->is_set[slot] = true;
        float position[] = {2 * values[0] - 1, 2 * values[1] - 1, request->corner_depths[corner],
                            1};
        for (uint32_t i = 0; i < 4; i++)
            vertex->bits[SLOT_POSITION + i] = bits_of_float(position[i] * w);
        for (const SignatureScalar *in = inputs->scalars; in < inputs->scalars + inputs->count;
             in++) {
            if (in->slot < SLOT_POSITION)
                vertex->bits[in->slot] = input_at_corner(drawing, in, corner);
        }
    }
    return draw_primitive(drawing);
}
