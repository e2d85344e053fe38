// Deferred lighting, for a number of LIGHTS at a QUALITY from 0 to 2.
#include "lights.hlsli"

cbuffer Frame : register(b0) {
    float3 eye;
    Light lights[LIGHTS];
};
Texture2D positions : register(t1);
Texture2D normals : register(t2);
Texture2D materials : register(t3);
SamplerState nearest : register(s4);

float4 main(float2 uv : TEXCOORD) : SV_Target
{
    Surface surface = {positions.Sample(nearest, uv).xyz, normals.Sample(nearest, uv).xyz,
                       materials.Sample(nearest, uv)};
    float3 toEye = normalize(eye - surface.position), colour = 0;
    [unroll] for (int i = 0; i < LIGHTS; i++)
        colour += shade(lights[i], surface, toEye);
    return float4(colour, 1);
}
