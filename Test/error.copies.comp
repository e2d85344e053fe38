// hlspv: -T cs_6_5 -fspv-target-env=vulkan1.2 -E ray_query
// hlspv: -T cs_6_5 -E static_resource
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void ray_query()
{
    RayQuery<RAY_FLAG_NONE> a, b;
    if (results[0])
        a = b;
    results[1] = a.Proceed();
}

static RWStructuredBuffer<uint> current;

[noinline] void clear() { current[0] = 0; }

[numthreads(1, 1, 1)]
void static_resource()
{
    current = results;
    clear();
}
