// hlspv: -T cs_6_5 -fspv-target-env=vulkan1.2 -E ray_query
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void ray_query()
{
    RayQuery<RAY_FLAG_NONE> a, b;
    if (results[0])
        a = b;
    results[1] = a.Proceed();
}
