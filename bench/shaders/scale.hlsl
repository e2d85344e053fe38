// Little but loads and stores.
StructuredBuffer<float4> points;
RWStructuredBuffer<float4> results;

[numthreads(64, 1, 1)]
void main(uint i : SV_DispatchThreadID)
{
    results[i] = 3 * points[i] + 1;
}
