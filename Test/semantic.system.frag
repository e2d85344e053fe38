// hlspv: -T ps_6_4 -fvk-use-dx-position-w
[earlydepthstencil]
void main(float4 position : SV_Position, bool front : SV_IsFrontFace, inout uint mask : SV_Coverage,
          float2 clip : SV_ClipDistance, out float depth : SV_DepthLessEqual,
          out uint stencil : SV_StencilRef)
{
    depth = position.w + clip.y;
    stencil = front;
    mask &= 3;
}
