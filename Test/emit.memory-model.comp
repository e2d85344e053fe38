// hlspv: -T cs_6_0 -fspv-target-env=vulkan1.3 -fspv-use-vulkan-memory-model
globallycoherent RWStructuredBuffer<uint> seen;
globallycoherent RWTexture2D<uint> image;
RWStructuredBuffer<uint> plain;
groupshared uint total;

[numthreads(2, 1, 1)]
void main(uint index : SV_GroupIndex)
{
    total = seen[index] + image[index.xx];
    AllMemoryBarrierWithGroupSync();
    seen[0] = image[uint2(0, 0)] = plain[0] = total;
    InterlockedAdd(plain[1], 1);
}
