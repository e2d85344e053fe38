// hlspv: -T lib_6_3 -fspv-target-env=vulkan1.2
struct Payload { float2 value; };

[shader("anyhit")]
void hit(inout Payload payload, Payload attributes)
{
    payload.value = attributes.value;
    IgnoreHit();
}

[shader("miss")] void miss(inout Payload payload) { payload.value.x = 1; }
[shader("callable")] void call(inout Payload data) { data.value.y = 2; }
