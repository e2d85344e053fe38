// hlspv: -T cs_6_5 -fspv-target-env=vulkan1.2
// A ray query is never copied: these are all names for one variable.
RaytracingAccelerationStructure scene;
RWStructuredBuffer<uint> results;

RayQuery<RAY_FLAG_NONE> start()
{
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 255, (RayDesc)1);
    return query;
}

bool advance(RayQuery<RAY_FLAG_NONE> query) { return query.Proceed(); }

[numthreads(1, 1, 1)]
void main()
{
    RayQuery<RAY_FLAG_NONE> first = start();
    RayQuery<RAY_FLAG_NONE> second;
    second = first;
    results[0] = advance(second);
}
