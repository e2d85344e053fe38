// A function that is shared with a pixel shader compiles where its derivatives go unused.
float2 shade(float x)
{
    return float2(x * 2, ddx(x));
}

float4 main(float x : X) : SV_Position
{
    return shade(x).x;
}
