// hlspv: dump --only ir -T lib_6_9 -fspv-target-env=vulkan1.3
// A hit object is traced, reordered on and invoked.
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> results;
struct [raypayload] Payload { float x : read(caller) : write(closesthit, miss); };

[shader("raygeneration")] void main()
{
    RayDesc ray = {float3(0, 0, 0), 0, float3(0, 0, 1), 100};
    Payload payload;
    dx::HitObject hit = dx::HitObject::TraceRay(scene, 0, 0xFF, 0, 1, 0, ray, payload);
    dx::MaybeReorderThread(hit, 1, 1);
    dx::HitObject::Invoke(hit, payload);
    results[0] = payload.x + hit.GetRayTCurrent();
}
