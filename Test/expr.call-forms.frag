// hlspv: -T ps_6_5 -E main -fspv-target-env=vulkan1.2
// Casts written as calls, a conversion operator, and a ray query made in place.
struct Metres { float value; operator float() { return value; } };
struct Packet { uint size; float data[1]; };

float4 main(float x : X) : SV_Target
{
    RayQuery<RAY_FLAG_NONE> query = RayQuery<RAY_FLAG_NONE>();
    Packet packet = Packet(1);
    return float4((float)Metres(x), int(x), packet.data[1], 1);
}
