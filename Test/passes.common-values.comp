// hlspv: dump --only ir -T cs_6_0
// The uniform and the product are computed once. The barrier makes the second load necessary.
RWStructuredBuffer<uint> data;
uint factor;
groupshared uint slots[8];

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex)
{
    slots[id] = id * factor;
    uint before = slots[id];
    GroupMemoryBarrierWithGroupSync();
    data[factor * id] = before + slots[id];
}
