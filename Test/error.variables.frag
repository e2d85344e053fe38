void nothing;
in float direction;
static uniform float both;
row_major float4 not_a_matrix;
unorm int not_a_float;
unsigned float negative;
float unsized[];
static float inner[2][] = {1, 2};
static float empty[0];
static void voids[2];
float ignored = 1;
[[vk::constant_id(0)]] static const int hidden = 1;
[[vk::ext_builtin_input(24)]] static uint3 writable;
[[vk::ext_builtin_output(24)]] static uint3 opposite;
typedef float2 dword;
float;
float4 unorm;
cbuffer Block { groupshared float kept; float offset : register(c0[-1]), plain : register(c1[1]); }
vector<float, 5> too_long;
matrix<float2, 2, 2> nested;
Texture2D<float2x2> texel;
ConstantBuffer<float> scalar;
StructuredBuffer<Texture2D> resources;
StructuredBuffer bare;
vk::SpirvOpaqueType<25, 1> value;
vk::Literal<int> literal;

float4 main() : SV_Target
{
    groupshared float shared_here;
    auto unknown;
    auto braces = {1, 2};
    return (const auto)0;
}
