Texture2D image;
SamplerState plain;
SamplerComparisonState comparer;

float4 main(float2 uv : UV) : SV_Position
{
    GroupMemoryBarrierWithGroupSync();
    Barrier(UAV_MEMORY, GROUP_SYNC);
    clip(uv);
    float4 sum = image.Sample(plain, uv);
    sum += image.GatherCmpBlue(comparer, uv, 0);
    sum += WaveGetLaneIndex();
    return sum + RayTMin();
}
