// hlspv: run -T cs_6_6 -E lookups --elements results=4
// hlspv: run -T cs_6_6 -E atomics --elements results=4 --elements counts=2x1
// hlspv: run -T cs_6_6 -E waves --elements results=4
// hlspv: run -T cs_6_6 -E arrays --elements results=4
// What every build of the runner gives for images, atomics and waves. These seed its fuzzers too.
RWStructuredBuffer<float4> results;
Texture2DArray layers;
Texture3D volume;
TextureCube sky;
Texture2D<float> shadow, maps[2];
RWTexture2D<uint> counts;
SamplerState smooth;
SamplerComparisonState nearer;
groupshared uint total;

[numthreads(2, 2, 1)]
void lookups(uint i : SV_GroupIndex, uint group : SV_GroupID)
{
    float3 at = float3(0.3 * i, 0.99, 1);
    uint4 size;
    uint status;
    layers.GetDimensions(1, size.x, size.y, size.z, size.w);
    float4 sum = size + layers.GatherGreen(smooth, at, int2(-1, 2)) + sky.Gather(smooth, at);
    sum += layers.GatherRed(smooth, at, int2(0, 1), int2(2, 3), int2(-4, 5), int2(6, -7));
    sum += volume.SampleGrad(smooth, at, 0.02, 0.03) + sky.SampleLevel(smooth, at, 0.5);
    sum += shadow.SampleCmpLevelZero(nearer, at.xy, 0.4) + shadow.GatherCmp(nearer, at.xy, 0.5);
    sum += shadow.CalculateLevelOfDetail(smooth, at.xy) + shadow.Load(int3(i, 1, 0), 0, status);
    results[4 * group + i] = sum + CheckAccessFullyMapped(status);
}

[numthreads(4, 1, 1)]
void atomics(uint i : SV_GroupIndex)
{
    uint3 before;
    if (i == 0)
        total = 3;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(counts[uint2(0, 0)], i, before.x);
    InterlockedCompareExchange(counts[uint2(1, 0)], i, i + 1, before.y);
    InterlockedXor(total, i, before.z);
    GroupMemoryBarrierWithGroupSync();
    results[i] = float4(before, total);
}

[numthreads(4, 1, 1)]
void waves(uint i : SV_GroupIndex, uint group : SV_GroupID)
{
    float x = 0.1 * i;
    printf("%u: %f\n", i, x);
    results[4 * group + i] = float4(WavePrefixSum(x) + WaveActiveMax(x), WaveReadLaneAt(x, i ^ 1),
                                    QuadReadAcrossY(x), WaveActiveCountBits(i > 1));
}

[numthreads(4, 1, 1)]
void arrays(uint i : SV_GroupIndex, uint group : SV_GroupID)
{
    uint count, stride, own[4];
    results.GetDimensions(count, stride);
    if (i % 2)
        own[1] = count;
    own[i & 2] = stride;
    results[4 * group + i] = own[i % 2 ? 1 : i] + maps[NonUniformResourceIndex(i % 2)][uint2(i, 0)];
}
