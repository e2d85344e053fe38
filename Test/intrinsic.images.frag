// hlspv: -T ps_6_8 -E main
// Each image instruction, with the operands that its arguments become.
Texture1DArray<half2> strips;
TextureCubeArray cubes;
Texture3D<int> volume;
Texture2D<float> shadow;
Texture2DMSArray<float3> samples;
RWTexture2DMS<float4> storage;
[[vk::input_attachment_index(0)]] SubpassInputMS<float4> earlier;
SamplerState linear_sampler;
SamplerComparisonState comparer;

float4 main(float4 uv : UV, nointerpolation int2 offset : OFFSET) : SV_Target
{
    uint status, width, height, layers, count;
    float4 sum = cubes.Sample(linear_sampler, uv, 2.0, status);
    sum.xy += strips.SampleBias(linear_sampler, uv.xy, uv.z, -1);
    sum.x += volume.Load(int4(offset, 1, 2), int3(1, 2, 3));
    sum.y += shadow.SampleCmp(comparer, uv.xy, uv.z);
    sum.z += shadow.SampleCmpGrad(comparer, uv.xy, uv.z, uv.xx, uv.yy, int2(1, 1), uv.w);
    sum.w += CheckAccessFullyMapped(status);
    sum += shadow.GatherCmpRed(comparer, uv.xy, uv.z, offset, 0, 1, 2, status) * status;
    samples.GetDimensions(width, height, layers, count);
    sum.xyz += samples.sample[count - 1][uint3(width, height, layers) / 2];
    storage.sample[1][offset] = earlier.SubpassLoad(1);
    return sum;
}
