// hlspv: -fspv-target-env=vulkan1.3
float4 main(float4 color : COLOR) : SV_Target
{
    if (color.a < 0.5)
        discard;
    return color;
}
