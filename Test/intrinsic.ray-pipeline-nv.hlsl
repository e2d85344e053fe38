// hlspv: -T lib_6_3 -fspv-extension=SPV_NV_ray_tracing
// NVIDIA's instructions name a payload by its location.
struct Payload { float distance; };
RaytracingAccelerationStructure scene;

[shader("closesthit")]
void closest_hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes)
{
    payload.distance = RayTCurrent();
    TraceRay(scene, 0, 1, 2, 3, 4, (RayDesc)0, payload);
    CallShader(5, payload);
}

[shader("anyhit")]
void any_hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes)
{
    IgnoreHit();
}
