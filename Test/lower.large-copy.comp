// A large array moves between layouts by a loop.
struct Block { bool flags[200]; };
ConstantBuffer<Block> source;
RWStructuredBuffer<Block> target;

[numthreads(1, 1, 1)]
void main()
{
    target[0].flags = source.flags;
}
