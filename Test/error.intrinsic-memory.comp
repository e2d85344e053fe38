RWTexture2D<uint2> pairs;
ByteAddressBuffer bytes;
static uint total;

[numthreads(1, 1, 1)]
void main()
{
    InterlockedAdd(total, 1);
    InterlockedAdd(pairs[uint2(0, 0)].x, 1);
    bytes.Load(0, total);
    vk::ReadClock(vk::WorkgroupScope);
}
