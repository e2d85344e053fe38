// Multiplies two matrices of 256x256, in tiles of groupshared memory.
static const uint side = 256, tile = 16;

StructuredBuffer<float> left, right;
RWStructuredBuffer<float> product;
groupshared float leftTile[tile][tile], rightTile[tile][tile];

[numthreads(tile, tile, 1)]
void main(uint2 at : SV_DispatchThreadID, uint2 within : SV_GroupThreadID)
{
    float sum = 0;
    for (uint start = 0; start < side; start += tile) {
        leftTile[within.y][within.x] = left[at.y * side + start + within.x];
        rightTile[within.y][within.x] = right[(start + within.y) * side + at.x];
        GroupMemoryBarrierWithGroupSync();
        for (uint k = 0; k < tile; k++)
            sum += leftTile[within.y][k] * rightTile[k][within.x];
        GroupMemoryBarrierWithGroupSync();
    }
    product[at.y * side + at.x] = sum;
}
