// hlspv: -T cs_6_5 -E main -fspv-target-env=vulkan1.1
RWStructuredBuffer<uint> data;

[numthreads(32, 1, 1)]
void main(uint lane : SV_GroupIndex)
{
    uint4 peers = WaveMatch(data[lane]);
    data[lane] = WaveMultiPrefixSum(lane, peers);
}
