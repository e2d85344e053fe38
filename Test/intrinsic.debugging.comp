// hlspv: -T cs_6_0 -E main
[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    printf("%v3u at %lu, %f", id, vk::ReadClock(vk::SubgroupScope), 0.5);
    DebugBreak();
}
