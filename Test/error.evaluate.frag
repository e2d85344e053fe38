// hlspv: -T ps_6_1
float2 main(float smooth : SMOOTH) : SV_Target
{
    float doubled = smooth * 2;
    return float2(EvaluateAttributeCentroid(doubled),
                  GetAttributeAtVertex(smooth, 1));
}
