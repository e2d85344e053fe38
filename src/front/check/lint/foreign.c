/* Says what HLSL has in place of a name from GLSL or C++, or that only Direct3D has the thing. The
 * nearest spelling would mislead: whoever writes `mix` does not mean `min`. */
#include "front/check/scope.h"

typedef struct {
    const char *foreign, *own;
} Translation;

/* Those that mean just the same, so that an editor may offer the change. */
static const Translation glsl_names[] = {
    {"vec2", "float2"},
    {"vec3", "float3"},
    {"vec4", "float4"},
    {"ivec2", "int2"},
    {"ivec3", "int3"},
    {"ivec4", "int4"},
    {"uvec2", "uint2"},
    {"uvec3", "uint3"},
    {"uvec4", "uint4"},
    {"bvec2", "bool2"},
    {"bvec3", "bool3"},
    {"bvec4", "bool4"},
    {"mix", "lerp"},
    {"fract", "frac"},
    {"inversesqrt", "rsqrt"},
    {"dFdx", "ddx"},
    {"dFdy", "ddy"},
    {"bitCount", "countbits"},
    {"bitfieldReverse", "reversebits"},
    {"findLSB", "firstbitlow"},
    {"findMSB", "firstbithigh"},
    {"floatBitsToInt", "asint"},
    {"floatBitsToUint", "asuint"},
    {"intBitsToFloat", "asfloat"},
    {"uintBitsToFloat", "asfloat"},
    {"nonuniformEXT", "NonUniformResourceIndex"},
};

/* Those that need more than another word. */
static const Translation other_names[] = {
    {"mat2", "'float2x2', multiplied with 'mul'"},
    {"mat3", "'float3x3', multiplied with 'mul'"},
    {"mat4", "'float4x4', multiplied with 'mul'"},
    {"mod", "'x - y * floor(x / y)'"},
    {"barrier", "'GroupMemoryBarrierWithGroupSync'"},
    {"textureLod", "a texture's method 'SampleLevel'"},
    {"texelFetch", "a texture's method 'Load'"},
    {"gl_Position", "an output marked 'SV_Position'"},
    {"gl_FragCoord", "an input marked 'SV_Position'"},
    {"gl_VertexIndex", "an input marked 'SV_VertexID'"},
    {"gl_InstanceIndex", "an input marked 'SV_InstanceID'"},
    {"gl_GlobalInvocationID", "an input marked 'SV_DispatchThreadID'"},
    {"reinterpret_cast", "'asfloat', 'asint' or 'asuint'"},
};

static const Translation direct3d_features[] = {
    {"FeedbackTexture2D", "sampler feedback"},
    {"FeedbackTexture2DArray", "sampler feedback"},
};

static const char *translate(const Name *name, const Translation *rows, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (name_is(name, rows[i].foreign))
            return rows[i].own;
    }
    return NULL;
}

bool explain_foreign_name(Context *context, Loc loc, const Name *name)
{
    const char *word = translate(name, glsl_names, COUNT_OF(glsl_names));
    const char *other = translate(name, other_names, COUNT_OF(other_names));
    const char *feature = translate(name, direct3d_features, COUNT_OF(direct3d_features));
    if (word) {
        diag_help(context, "GLSL's '%s' is '%s' in HLSL", name->text, word);
        diag_fix(context, loc, name->text, word);
    } else if (other) {
        diag_help(context, "HLSL's way is %s", other);
    } else if (feature) {
        diag_help(context, "Vulkan has no %s", feature);
    }
    return word || other || feature;
}
