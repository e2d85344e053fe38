struct Light { float3 direction; float strength; };
cbuffer Frame : register(b0) { float4x4 transform; Light lights[2]; };
Texture2D albedo : register(t1);
SamplerState smooth : register(s2);
struct Varyings { float4 position : SV_Position; float2 uv : TEXCOORD0; float3 normal : NORMAL; };
