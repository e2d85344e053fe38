// hlspv: -T ps_6_0 -HV 2016 -Gec
float4 main(float2 pixel : VPOS, out float depth : DEPTH) : COLOR1
{
    depth = pixel.y;
    return pixel.x;
}
