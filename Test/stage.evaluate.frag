// An input can be evaluated again through calls, copies and swizzles.
struct Input { float4 colour : COLOR; float2x2 basis : BASIS; };

float2 atCentre(float2 value) { return EvaluateAttributeCentroid(value); }

float4 main(Input input, uint index : SV_SampleIndex) : SV_Target
{
    input.colour.w = 0;
    float2 sampled = EvaluateAttributeAtSample(input.basis, index)[1];
    return float4(atCentre(input.colour.zx) + sampled, EvaluateAttributeSnapped(input.colour.xy, int2(-8, 12)));
}
