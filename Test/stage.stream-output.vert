// hlspv: -T vs_6_0 --stream-output "SV_Position; $SKIP.x; color.xw; 1:UV1" --stream-output-stride 1 16
void main(inout float4 position : SV_Position, out float4 colour : COLOR, out float2 uv[2] : UV)
{
    colour = float4(1, 2, 3, 4);
    uv[0] = 5;
    uv[1] = 6;
}
