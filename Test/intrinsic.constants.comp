// min, max and the reinterpretations may stand in a constant expression.
static const uint count = max(min(8, 3), 2);
groupshared float cells[asuint(asfloat(count))];
RWStructuredBuffer<float> result;

[numthreads(count, 1, 1)]
void main(uint lane : SV_GroupIndex)
{
    cells[lane] = asfloat(0x3F800000);
    result[lane] = cells[lane];
}
