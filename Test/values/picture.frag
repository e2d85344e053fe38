// hlspv: run --stage vs_6_0 VS picture.frag --stage ps_6_0 PS picture.frag --size 5x4
// Every build of the runner must draw these very bits: a clipped triangle in perspective, with
// derivatives, and samples between mip levels and across a cube's edges.
Texture2D pattern;
TextureCube sky;
SamplerState smooth;

struct Varyings {
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
};

[shader("vertex")]
Varyings VS(uint index : SV_VertexID)
{
    static const float4 corners[3] = {{-1.3, -1.1, 0.2, 1}, {7.1, -2.3, 1, 2.3}, {-0.7, 2.9, -0.1, 0.7}};
    Varyings result = {corners[index], index % 2 * 1.7, index / 2 * 0.9};
    return result;
}

[shader("pixel")]
float4 PS(Varyings input) : SV_Target
{
    clip(input.position.x + input.position.y - 1.5);
    return float4(pattern.Sample(smooth, input.uv).r, pattern.SampleLevel(smooth, input.uv, 0.3).b,
                  sky.Sample(smooth, float3(input.uv, 0.4)).g, fwidth(input.uv.x) + input.position.z);
}
