// What the passes cannot make legal is an error only if it is used.
Texture2D image;
SamplerState linearClamp;

float4 main(float2 uv : TEXCOORD, int2 offset : OFFSET) : SV_Target
{
    Texture2D unassigned;
    float4 unused = unassigned.Sample(linearClamp, uv, offset);
    float4 first = unassigned.Sample(linearClamp, uv);
    return first + image.Sample(linearClamp, uv, offset);
}
