// hlspv: -T cs_6_5 -E main -fspv-target-env=vulkan1.2
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float4> results;

[numthreads(1, 1, 1)]
void main()
{
    RayQuery<RAY_FLAG_CULL_OPAQUE> query;
    RayDesc ray = {0, 0, 0, 0.5, 0, 0, 1, 100};
    query.TraceRayInline(scene, RAY_FLAG_SKIP_TRIANGLES, 0xFF, ray);
    while (query.Proceed()) {
        if (query.CandidateProceduralPrimitiveNonOpaque())
            query.CommitProceduralPrimitiveHit(query.CandidateObjectRayOrigin().z);
        else
            query.Abort();
    }
    if (query.CommittedStatus() != COMMITTED_NOTHING)
        results[0] = query.CommittedObjectToWorld3x4()[0];
}
