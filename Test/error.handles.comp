// Uses of resources that only show once calls are inlined.
struct Draw { float depth; };
[[vk::push_constant]] ConstantBuffer<Draw> pushed;
ConstantBuffer<Draw> bound;
RWBuffer<float> depths;

[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex)
{
    ConstantBuffer<Draw> either = bound;
    if (index)
        either = pushed;
    depths[0] = either.depth;
}
