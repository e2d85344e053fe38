// hlspv: -T ps_6_6 -E main
float4 main(float2 uv : UV, nointerpolation uint material : MATERIAL) : SV_Target
{
    Texture2D albedo = ResourceDescriptorHeap[NonUniformResourceIndex(material)];
    ByteAddressBuffer tints = ResourceDescriptorHeap[0];
    return albedo.Sample(SamplerDescriptorHeap[1], uv) * tints.Load<float>(4);
}
