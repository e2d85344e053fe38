// hlspv: dump --only ir -T ps_6_7 -fspv-target-env=vulkan1.3 -fspv-use-descriptor-heap
// An ordered view and a 64-bit atomic, beside a native descriptor heap.
RasterizerOrderedTexture2D<uint> layers;

void main(float4 at : SV_Position, nointerpolation uint index : INDEX)
{
    Texture2D picture = ResourceDescriptorHeap[NonUniformResourceIndex(index)];
    RWByteAddressBuffer bytes = ResourceDescriptorHeap[1];
    SamplerState filter = SamplerDescriptorHeap[0];
    bytes.InterlockedAdd64(8, 1ull);
    layers[at.xy] += picture.Sample(filter, at.zw).r;
}
