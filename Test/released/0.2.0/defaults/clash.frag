cbuffer Frame : register(b0) { float4 tint; };
Texture2D albedo : register(t0);
SamplerState smooth : register(s1);

float4 main(float2 uv : TEXCOORD0) : SV_Target { return tint * albedo.Sample(smooth, uv); }
