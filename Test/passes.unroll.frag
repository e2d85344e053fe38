// hlspv: dump --only ir -T ps_6_0
// The first loop has no hint, but its offsets must be constants. The second has no known end.
Texture2D image;
SamplerState linearClamp;
int count;

float4 main(float2 uv : TEXCOORD) : SV_Target
{
    float4 sum = 0;
    for (int i = -1; i <= 1; i += 2)
        sum += image.Sample(linearClamp, uv, int2(i, 0));
    [unroll] for (int j = 0; j < count; j++)
        sum *= sum;
    return sum;
}
