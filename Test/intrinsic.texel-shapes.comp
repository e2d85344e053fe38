// A texel has four components in SPIR-V, whatever its type in HLSL.
Buffer<bool2> flags;
RWBuffer<float> single;

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    single[id.x] = flags[id.x].y;
    DeviceMemoryBarrier();
    single[id.y] += 1;
    AllMemoryBarrierWithGroupSync();
}
