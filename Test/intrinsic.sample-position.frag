// The standard pattern is looked up by the count of samples.
Texture2DMS<float4> samples;

float2 main(uint index : SV_SampleIndex) : SV_Target
{
    return samples.GetSamplePosition(index) * !IsHelperLane();
}
