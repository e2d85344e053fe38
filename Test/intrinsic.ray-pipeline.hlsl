// hlspv: -T lib_6_3 -fspv-target-env=vulkan1.2
struct Payload { float3 color; };
struct Sphere { float3 normal; };
RaytracingAccelerationStructure scene;

[shader("intersection")]
void intersect()
{
    Sphere sphere = {mul(ObjectToWorld3x4(), float4(ObjectRayOrigin(), 1))};
    ReportHit(RayTMin(), 0, sphere);
}

[shader("anyhit")]
void any_hit(inout Payload payload, Sphere sphere)
{
    payload.color = sphere.normal;
    if (InstanceID() == 0)
        IgnoreHit();
    AcceptHitAndEndSearch();
}

[shader("miss")]
void miss(inout Payload payload)
{
    RayDesc ray = {WorldRayOrigin(), 0, -WorldRayDirection(), 10};
    TraceRay(scene, RayFlags(), 1, 2, 3, 4, ray, payload);
    CallShader(5, payload);
}
