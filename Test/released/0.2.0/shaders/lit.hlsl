// hlspv: -T vs_6_0 -E VS
// hlspv: -T ps_6_0 -E PS -D LIGHT=1
// hlspv: link --stage vs_6_0 VS lit.hlsl --stage ps_6_0 PS lit.hlsl -D LIGHT=0
#include "common.hlsli"

Varyings VS(float3 position : POSITION, float2 uv : TEXCOORD0, float3 normal : NORMAL)
{
    Varyings result = {mul(transform, float4(position, 1)), uv, normal};
    return result;
}

#ifdef LIGHT
float4 PS(Varyings input) : SV_Target
{
    return albedo.Sample(smooth, input.uv) * dot(input.normal, lights[LIGHT].direction);
}
#endif
