float4 main(float4 position : POSITION) : SV_Position
{
    if (position.w < 0)
        discard;
    return position;
}
