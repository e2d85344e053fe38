// hlspv: -T ps_6_0 -Zi
// hlspv: -T ps_6_0 -fspv-debug=vulkan-with-source
struct Light { float2x2 turn; float power[2]; };
Light light;
SamplerState smooth;
Texture2D albedo;

float twice(float value)
{
    float sum = value + value;
    return sum;
}

float4 main(float2 uv : TEXCOORD) : SV_Target
{
    bool is_left = uv.x < light.power[1];
    if (is_left) {
        uv.x = twice(uv.y);
    }
#line 100 "generated.hlsl"
    return albedo.Sample(smooth, uv);
}
