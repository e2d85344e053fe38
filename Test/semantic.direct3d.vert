// hlspv: -T vs_6_0 -fvk-invert-y -fvk-support-nonzero-base-vertex -fvk-support-nonzero-base-instance
precise float4 main(uint vertex : SV_VertexID, int instance : SV_InstanceID) : SV_Position
{
    return float4(0, vertex, instance, 1);
}
