// Nine filtered samples for each texel of a storage image.
Texture2D<float4> source;
SamplerState smooth;
RWTexture2D<float4> target;

[numthreads(8, 8, 1)]
void main(uint2 at : SV_DispatchThreadID)
{
    float4 sum = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += source.SampleLevel(smooth, (at + 1.5 * float2(x, y)) / 256, 0);
    target[at] = sum / 9;
}
