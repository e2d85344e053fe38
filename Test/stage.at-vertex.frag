// hlspv: -T ps_6_1
float4 main(nointerpolation float2 corner[2] : CORNER,
            noperspective float3 weights : SV_Barycentrics) : SV_Target
{
    return float4(corner[0], GetAttributeAtVertex(corner[1], 2) * weights.z);
}
