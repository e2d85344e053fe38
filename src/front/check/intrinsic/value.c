/* The values that the language predeclares: named constants such as `RAY_FLAG_NONE`, and the two
 * descriptor heaps. */
#include "front/check/intrinsic/intrinsic.h"
#include "front/check/intrinsic/match.h"

#include <string.h>

static const struct {
    const char *name;
    uint32_t value;
} constants[] = {
    {"RAY_FLAG_NONE", 0},
    {"RAY_FLAG_FORCE_OPAQUE", 0x1},
    {"RAY_FLAG_FORCE_NON_OPAQUE", 0x2},
    {"RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4},
    {"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8},
    {"RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10},
    {"RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20},
    {"RAY_FLAG_CULL_OPAQUE", 0x40},
    {"RAY_FLAG_CULL_NON_OPAQUE", 0x80},
    {"RAY_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"RAY_FLAG_FORCE_OMM_2_STATE", RAY_FLAG_FORCE_MICROMAP_2_STATE},
    {"RAYQUERY_FLAG_NONE", 0},
    {"RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", QUERY_FLAG_ALLOW_MICROMAPS},
    {"RAYTRACING_PIPELINE_FLAG_NONE", 0},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS", 0x400},
    {"CLUSTER_ID_INVALID", UINT32_MAX},
    {"HIT_KIND_NONE", 0},
    {"HIT_KIND_TRIANGLE_FRONT_FACE", 0xFE},
    {"HIT_KIND_TRIANGLE_BACK_FACE", 0xFF},
    {"COMMITTED_NOTHING", 0},
    {"COMMITTED_TRIANGLE_HIT", 1},
    {"COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2},
    {"CANDIDATE_NON_OPAQUE_TRIANGLE", 0},
    {"CANDIDATE_PROCEDURAL_PRIMITIVE", 1},
    {"UAV_MEMORY", BARRIER_UAV_MEMORY},
    {"GROUP_SHARED_MEMORY", BARRIER_GROUP_SHARED_MEMORY},
    {"NODE_INPUT_MEMORY", BARRIER_NODE_INPUT_MEMORY},
    {"NODE_OUTPUT_MEMORY", BARRIER_NODE_OUTPUT_MEMORY},
    {"ALL_MEMORY", BARRIER_ALL_MEMORY},
    {"GROUP_SYNC", BARRIER_GROUP_SYNC},
    {"GROUP_SCOPE", BARRIER_GROUP_SCOPE},
    {"DEVICE_SCOPE", BARRIER_DEVICE_SCOPE},
    {"REORDER_SCOPE", BARRIER_REORDER_SCOPE},
    {"vk::CrossDeviceScope", 0},
    {"vk::DeviceScope", 1},
    {"vk::WorkgroupScope", 2},
    {"vk::SubgroupScope", 3},
    {"vk::InvocationScope", 4},
    {"vk::QueueFamilyScope", 5},
};

void builtin_value_offer_names(Speller *speller)
{
    speller_offer(speller, "ResourceDescriptorHeap");
    speller_offer(speller, "SamplerDescriptorHeap");
    for (uint32_t i = 0; i < COUNT_OF(constants); i++)
        speller_offer(speller, constants[i].name);
}

Expr *check_builtin_value(Checker *c, Loc loc, const Name *name)
{
    if (name_is(name, "ResourceDescriptorHeap"))
        return unfinished_access(c, loc, OBJECT_RESOURCE_HEAP, (ExprList){0});
    if (name_is(name, "SamplerDescriptorHeap"))
        return unfinished_access(c, loc, OBJECT_SAMPLER_HEAP, (ExprList){0});
    for (uint32_t i = 0; i < COUNT_OF(constants); i++) {
        if (constants[i].name[0] == name->text[0] && strcmp(constants[i].name, name->text) == 0) {
            return expr_constant(c, loc, type_scalar(c->context, SCALAR_UINT),
                                 scalar_from_integer(FORMAT_U32, constants[i].value));
        }
    }
    return NULL;
}
