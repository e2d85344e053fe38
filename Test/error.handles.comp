// Uses of resources that only show once calls are inlined.
struct Draw { float depth; };
[[vk::push_constant]] ConstantBuffer<Draw> pushed;
ConstantBuffer<Draw> bound;
[[vk::image_format("r16ui")]] RWTexture2D<uint> narrow;

[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex)
{
    ConstantBuffer<Draw> either = bound;
    if (index)
        either = pushed;
    InterlockedAdd(narrow[uint2(0, 0)], (uint)either.depth);
}
