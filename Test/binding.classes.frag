// One resource of each class, with and without a register.
struct Light { float range; float3 colour; float2 cone; };

float4 ambient;
Texture2D albedo;
Texture2D normals : register(t3);
Texture2D unused : register(t4);
Texture2D layers[3];
SamplerState linearSampler;
SamplerState pointSampler : register(s2, space1);
cbuffer Camera : register(b1) { float exposure; }
tbuffer Table { float entries[4]; }
ConstantBuffer<Light> sun;
StructuredBuffer<Light> lights;
RWStructuredBuffer<uint> tally : register(u2);
AppendStructuredBuffer<float2> sparks;
RWTexture2D<float4> history;
Buffer<float4> palette;
RWBuffer<float> depths;
ByteAddressBuffer bytes;
[[vk::binding(7, 2)]] RWByteAddressBuffer scratch;

float4 main(float2 uv : TEXCOORD) : SV_Target
{
    sparks.Append(uv);
    scratch.Store(0, tally[tally.IncrementCounter()] + bytes.Load(0));
    return ambient + albedo.Sample(linearSampler, uv) + normals.Sample(pointSampler, uv) +
           layers[1].Sample(linearSampler, uv) + exposure + entries[1] + sun.range +
           lights[0].range + history[uint2(0, 0)] + palette[0] + depths[0];
}
