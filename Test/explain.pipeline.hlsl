// hlspv: explain --stage vs_6_0 vertex explain.pipeline.hlsl --stage ps_6_0 pixel explain.pipeline.hlsl
struct Base { float4 position : SV_Position; float2 clip : SV_ClipDistance; };
struct Vertex : Base { float2x2 turn : TURN; float fog : FOG; };
struct Light { float3 colour; uint kind : 3; uint flags : 5; float2 size; float3 direction; };

[[vk::constant_id(2)]] const float gain = 1.5;
cbuffer Scene : register(b1, space1) {
    float2x3 view : packoffset(c1);
    float time : packoffset(c0.y);
};
RWStructuredBuffer<Light> lights : register(u2);
RWTexture2D<float2> history;

Vertex vertex(float4 position : POSITION)
{
    Vertex output = { position, position.xy, (float2x2)view, time };
    return output;
}

float4 pixel(Base base, float2x2 turn : TURN) : SV_Target
{
    history[base.position.xy] = turn[1] * time + base.clip;
    return lights[lights.IncrementCounter()].kind * gain;
}
