/* The features and limits that a module's varyings and resources ask for. */
#include "mapping/interface/entry.h"
#include "mapping/interface/resource.h"
#include "report/needs/needs.h"

/* Vulkan's "Required Limits": what every device offers. */
enum {
    PROMISED_DISTANCES = 8,
    PROMISED_VERTEX_ATTRIBUTES = 16,
    PROMISED_COLOUR_ATTACHMENTS = 4,
    PROMISED_COMPONENTS = 64,
    PROMISED_INVOCATIONS = 128,
    PROMISED_GROUP_DEPTH = 64,
    PROMISED_SETS = 4,
    PROMISED_PUSH_BYTES = 128,
    PROMISED_UNIFORM_BYTES = 16384,
};

/* Vulkan requires the feature if the resource is writable, even if the code never writes it. */
static void add_stores(Needs *needs, Stage stage, const Resource *resource)
{
    const char *feature = NULL;
    switch (stage) {
    case STAGE_VERTEX:
    case STAGE_HULL:
    case STAGE_DOMAIN:
    case STAGE_GEOMETRY: feature = "vertexPipelineStoresAndAtomics"; break;
    case STAGE_PIXEL: feature = "fragmentStoresAndAtomics"; break;
    default: return;
    }
    needs_add(needs, feature,
              string_format(needs->context, "because the %s shader can write '%s'",
                            stage_name(stage), resource->name->text));
}

static void add_resource(Needs *needs, const Interface *interface, const Resource *resource)
{
    for (uint32_t i = 0; resource->is_writable && i < interface->entries.count; i++)
        add_stores(needs, interface->entries.items[i]->stage, resource);
    if (resource->kind == RESOURCE_INPUT_ATTACHMENT && !resource->attachment_index.reason)
        needs_add(needs, "dynamicRenderingLocalRead",
                  string_format(needs->context, "because '%s' has no attachment index",
                                resource->name->text));
    if (resource->set.reason)
        needs_add_limit(needs, "maxBoundDescriptorSets", (uint64_t)resource->set.value + 1,
                        PROMISED_SETS);
    if (resource->kind == RESOURCE_PUSH_CONSTANTS)
        needs_add_limit(needs, "maxPushConstantsSize", resource->layout->size, PROMISED_PUSH_BYTES);
    if (resource->kind == RESOURCE_UNIFORM_BUFFER)
        needs_add_limit(needs, "maxUniformBufferRange", resource->layout->size,
                        PROMISED_UNIFORM_BYTES);
}

static uint32_t distance_count(const Entry *entry, bool is_output, SpvBuiltIn builtin)
{
    const Varying *varying = entry_find_builtin(entry, is_output, builtin);
    return varying && varying->is_live ? varying->type->leaf_count : 0;
}

static void add_distances(Needs *needs, const Entry *entry, bool is_output)
{
    uint32_t clip = distance_count(entry, is_output, SpvBuiltInClipDistance);
    uint32_t cull = distance_count(entry, is_output, SpvBuiltInCullDistance);
    needs_add_limit(needs, "maxClipDistances", clip, PROMISED_DISTANCES);
    needs_add_limit(needs, "maxCullDistances", cull, PROMISED_DISTANCES);
    needs_add_limit(needs, "maxCombinedClipAndCullDistances", clip + cull, PROMISED_DISTANCES);
}

/* How many locations there are at a signature point, up to the last that is used. */
static uint64_t location_span(const Entry *entry, SigPoint point)
{
    uint64_t end = 0;
    VEC_FOR (i, &entry->varyings) {
        const Varying *varying = entry->varyings.items[i];
        if (varying->point == point && varying->is_live && varying->location.reason)
            end = MAX(end, varying->location.value + location_count(varying->type));
    }
    return end;
}

static void add_locations(Needs *needs, const Entry *entry)
{
    static const struct {
        uint8_t point, per_location, promised;
        const char *limit;
    } limits[] = {
        {SIG_VERTEX_IN, 1, PROMISED_VERTEX_ATTRIBUTES, "maxVertexInputAttributes"},
        {SIG_VERTEX_OUT, 4, PROMISED_COMPONENTS, "maxVertexOutputComponents"},
        {SIG_DOMAIN_OUT, 4, PROMISED_COMPONENTS, "maxTessellationEvaluationOutputComponents"},
        {SIG_GEOMETRY_OUT, 4, PROMISED_COMPONENTS, "maxGeometryOutputComponents"},
        {SIG_PIXEL_IN, 4, PROMISED_COMPONENTS, "maxFragmentInputComponents"},
        {SIG_PIXEL_OUT, 1, PROMISED_COLOUR_ATTACHMENTS, "maxColorAttachments"},
    };
    for (uint32_t i = 0; i < COUNT_OF(limits); i++)
        needs_add_limit(needs, limits[i].limit,
                        location_span(entry, (SigPoint)limits[i].point) * limits[i].per_location,
                        limits[i].promised);
}

static void add_views(Needs *needs, Stage stage)
{
    const char *feature = NULL;
    switch (stage) {
    case STAGE_HULL:
    case STAGE_DOMAIN: feature = "multiviewTessellationShader"; break;
    case STAGE_GEOMETRY: feature = "multiviewGeometryShader"; break;
    case STAGE_MESH: feature = "multiviewMeshShader"; break;
    default: return;
    }
    needs_add(needs, feature,
              string_format(needs->context, "for SV_ViewID in a %s shader", stage_name(stage)));
}

static void add_shading_rate(Needs *needs, const Entry *entry)
{
    const Varying *viewport = entry_find_builtin(entry, true, SpvBuiltInViewportIndex);
    needs_add(needs, "primitiveFragmentShadingRate", "for writing SV_ShadingRate");
    if (entry->stage == STAGE_MESH)
        needs_add(needs, "primitiveFragmentShadingRateMeshShader",
                  "for writing SV_ShadingRate in a mesh shader");
    if (viewport && viewport->is_live)
        needs_add(needs, "primitiveFragmentShadingRateWithMultipleViewports",
                  "for writing SV_ShadingRate and SV_ViewportArrayIndex");
}

static void add_varying(Needs *needs, const Entry *entry, const Varying *varying)
{
    if (varying->blend_index.value)
        needs_add(needs, "dualSrcBlend",
                  string_format(needs->context, "because '%s' is the blender's second input",
                                varying_label(varying)));
    if (varying_is(varying, SpvBuiltInPrimitiveShadingRateKHR))
        add_shading_rate(needs, entry);
    if (varying_is(varying, SpvBuiltInViewIndex))
        add_views(needs, entry->stage);
}

static void add_group_size(Needs *needs, const Entry *entry)
{
    const Mode *size = entry_find_mode(entry, SpvExecutionModeLocalSize);
    if (!size || entry->stage != STAGE_COMPUTE)
        return;
    needs_add_limit(needs, "maxComputeWorkGroupInvocations",
                    (uint64_t)size->operands[0] * size->operands[1] * size->operands[2],
                    PROMISED_INVOCATIONS);
    needs_add_limit(needs, "maxComputeWorkGroupSize[2]", size->operands[2], PROMISED_GROUP_DEPTH);
}

void needs_of_interface(Needs *needs, const Interface *interface)
{
    VEC_FOR (i, &interface->entries) {
        const Entry *entry = interface->entries.items[i];
        VEC_FOR (j, &entry->varyings) {
            if (entry->varyings.items[j]->is_live)
                add_varying(needs, entry, entry->varyings.items[j]);
        }
        add_distances(needs, entry, false);
        add_distances(needs, entry, true);
        add_locations(needs, entry);
        add_group_size(needs, entry);
    }
    VEC_FOR (i, &interface->resources) {
        if (interface->resources.items[i]->is_live)
            add_resource(needs, interface, interface->resources.items[i]);
    }
}
